"""The debug layer: it watches an application's calls, and explains the classic mistakes."""

from d3d2gl.tools.debug.layer import DebugLayer, enable_debug_layer
from d3d2gl.tools.debug.reports import DebugWarning

__all__ = ["DebugLayer", "DebugWarning", "enable_debug_layer"]
