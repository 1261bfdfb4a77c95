"""Shader bytecode, models 1 to 3: ``decode`` checks it and gives a typed form, which ``encoder`` writes back."""

from d3d2gl.bytecode.decoder import decode
from d3d2gl.bytecode.form import BytecodeError, Shader

__all__ = ["BytecodeError", "Shader", "decode"]
