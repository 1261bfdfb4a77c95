"""The frame inspector: it records one frame, call by call, and writes it as a page."""

from d3d2gl.tools.inspector.page import render_page
from d3d2gl.tools.inspector.recorder import Recorder

__all__ = ["Recorder", "render_page"]
