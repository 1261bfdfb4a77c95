"""``D3DXAssembleShader``: preprocesses, parses, encodes, and then checks the result as a device would."""

import bisect
import contextlib
import struct
from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.names import D3DSIO_END
from d3d2gl.bytecode import BytecodeError, decode
from d3d2gl.bytecode.encoder import encode
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.files import FileName
from d3d2gl.d3dx.shaders.names import D3DXSHADER_SKIPVALIDATION
from d3d2gl.d3dx.shaders.parser import Parser
from d3d2gl.d3dx.shaders.sources import Defines, ID3DXInclude, Includes, macros, memory_file, open_file, source_errors
from d3d2gl.source.files import Place, SourceError, SourceFile
from d3d2gl.source.lexer import ASSEMBLY, Token, token_lines
from d3d2gl.source.preprocessor import preprocess

__all__ = [
    "D3DXAssembleShader", "D3DXAssembleShaderFromFile", "D3DXAssembleShaderFromFileA", "D3DXAssembleShaderFromFileW",
    "ID3DXInclude",
]  # fmt: skip


@explained
def D3DXAssembleShader(
    pSrcData: Any,
    SrcDataLen: int | None = None,
    pDefines: Defines = None,
    pInclude: ID3DXInclude | None = None,
    Flags: int = 0,
) -> tuple[ID3DXBuffer, None]:
    """Returns ``(shader, errors)``. A fault raises ``D3DError`` with its line, so ``errors`` is always None."""
    return _assemble(memory_file(pSrcData, SrcDataLen), pDefines, pInclude, Flags), None


@explained
def D3DXAssembleShaderFromFile(
    pSrcFile: FileName, pDefines: Defines = None, pInclude: ID3DXInclude | None = None, Flags: int = 0
) -> tuple[ID3DXBuffer, None]:
    """Like ``D3DXAssembleShader``. Without ``pInclude``, includes are found beside the file."""
    return _assemble(open_file(pSrcFile), pDefines, pInclude, Flags), None


D3DXAssembleShaderFromFileA = D3DXAssembleShaderFromFileW = D3DXAssembleShaderFromFile


def assembled_block(text: str, place: Place) -> bytes:
    """For an effect's ``asm`` block, which has been preprocessed and starts on the line of ``place``."""
    block = SourceFile(place.file.name, text)
    try:
        return _bytecode([token for line in token_lines(block, ASSEMBLY) for token in line], Place(block, 0), True)
    except SourceError as error:
        starts = place.file.line_starts
        line = min(place.line + error.place.line - 1, len(starts))
        raise SourceError(Place(place.file, starts[line - 1]), error.cause) from None


def _assemble(file: SourceFile, defines: Defines, handler: ID3DXInclude | None, flags: int) -> ID3DXBuffer:
    validate = not arguments.dword(flags, "Flags") & D3DXSHADER_SKIPVALIDATION
    with source_errors(), contextlib.closing(Includes(handler)) as includes:
        tokens = preprocess(file, macros(defines), includes.open, ASSEMBLY)
        return ID3DXBuffer(_bytecode(tokens, Place(file, 0), validate))


def _bytecode(source: list[Token], start: Place, validate: bool) -> bytes:
    parser = Parser(source, start)
    tokens, offsets, places = [parser.profile.token], [0], [start]
    for instruction, place in parser.instructions():
        offsets.append(4 * len(tokens))
        places.append(place)
        tokens += encode(instruction, parser.profile)
    code = struct.pack(f"<{len(tokens) + 1}I", *tokens, D3DSIO_END)
    if validate:
        try:
            decode(code)
        except BytecodeError as error:
            raise SourceError(places[bisect.bisect_right(offsets, error.offset) - 1], error.cause) from None
    return code
