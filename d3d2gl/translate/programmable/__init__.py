"""Writes decoded shader bytecode as GLSL."""

from d3d2gl.translate.programmable.glsl_writer import Translation, translate

__all__ = ["Translation", "translate"]
