"""Shader bytecode, models 1 to 3: ``decode`` checks it and gives a typed form, which ``translate`` writes as GLSL."""

from d3d2gl.translate.bytecode.decoder import decode
from d3d2gl.translate.bytecode.form import BytecodeError, Shader
from d3d2gl.translate.bytecode.glsl_writer import Translation, translate

__all__ = ["BytecodeError", "Shader", "Translation", "decode", "translate"]
