"""``D3DXAssembleShader``: preprocesses, parses, encodes, and then checks the result as a device would."""

import bisect
import contextlib
import os
import struct
from collections.abc import Iterable, Iterator
from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.errors import failure, wrong_type
from d3d2gl.api.names import D3DSIO_END
from d3d2gl.bytecode import BytecodeError, decode
from d3d2gl.bytecode.encoder import encode
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.files import FileName
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.shaders.lexer import Place, SourceError, Token
from d3d2gl.d3dx.shaders.names import D3DXSHADER_SKIPVALIDATION
from d3d2gl.d3dx.shaders.parser import Parser
from d3d2gl.d3dx.shaders.preprocessor import Preprocessor
from d3d2gl.d3dx.shaders.sources import ID3DXInclude, Includes, SourceFile, open_file, source_text

__all__ = [
    "D3DXAssembleShader", "D3DXAssembleShaderFromFile", "D3DXAssembleShaderFromFileA", "D3DXAssembleShaderFromFileW",
    "ID3DXInclude",
]  # fmt: skip

Defines = Iterable[tuple[Any, Any]] | None


@explained
def D3DXAssembleShader(
    pSrcData: Any,
    SrcDataLen: int | None = None,
    pDefines: Defines = None,
    pInclude: ID3DXInclude | None = None,
    Flags: int = 0,
) -> tuple[ID3DXBuffer, None]:
    """Returns ``(shader, errors)``. A fault raises ``D3DError`` with its line, so ``errors`` is always None."""
    length = None if SrcDataLen is None else arguments.unsigned(SrcDataLen, "SrcDataLen")
    return _assemble(SourceFile("memory", source_text(pSrcData, length, "pSrcData")), pDefines, pInclude, Flags), None


@explained
def D3DXAssembleShaderFromFile(
    pSrcFile: FileName, pDefines: Defines = None, pInclude: ID3DXInclude | None = None, Flags: int = 0
) -> tuple[ID3DXBuffer, None]:
    """Like ``D3DXAssembleShader``. Without ``pInclude``, includes are found beside the file."""
    return _assemble(open_file(pSrcFile), pDefines, pInclude, Flags), None


D3DXAssembleShaderFromFileA = D3DXAssembleShaderFromFileW = D3DXAssembleShaderFromFile


def _assemble(file: SourceFile, defines: Defines, handler: ID3DXInclude | None, flags: int) -> ID3DXBuffer:
    validate = not arguments.dword(flags, "Flags") & D3DXSHADER_SKIPVALIDATION
    if handler is not None and not (hasattr(handler, "Open") and hasattr(handler, "Close")):
        raise wrong_type("pInclude", "an object with the methods Open and Close", handler)
    try:
        with contextlib.closing(Includes(handler)) as includes:
            preprocessor = Preprocessor(includes.open)
            for name, definition in _macros(defines):
                preprocessor.define(name, definition)
            preprocessor.run(file)
        return ID3DXBuffer(_bytecode(preprocessor.output, Place(file.name, 1), validate))
    except SourceError as error:
        raise failure(D3DXERR_INVALIDDATA, str(error)) from None


def _macros(defines: Defines) -> Iterator[tuple[str, str]]:
    if defines is not None and not isinstance(defines, (list, tuple)):
        raise wrong_type("pDefines", "a list of D3DXMACRO, or None", defines)
    for macro in defines or ():
        if not isinstance(macro, (tuple, list)) or len(macro) != 2:
            raise wrong_type("each of pDefines", "a D3DXMACRO or a (name, definition) pair", macro)
        if macro[0] is None:
            return
        yield os.fsdecode(macro[0]), os.fsdecode(macro[1] if macro[1] is not None else "")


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
