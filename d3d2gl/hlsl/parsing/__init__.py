"""Reads tokens into the syntax tree, by recursive descent. Each module's parser extends the one before:
``cursor``, ``expressions``, ``declarations``, ``statements`` and ``effects``."""

from d3d2gl.hlsl import syntax
from d3d2gl.hlsl.parsing.effects import EffectParser
from d3d2gl.source.files import SourceFile
from d3d2gl.source.lexer import Token


def parse(tokens: list[Token], file: SourceFile) -> list[syntax.Item]:
    return EffectParser(tokens, file).items("")
