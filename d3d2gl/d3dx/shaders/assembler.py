"""``D3DXAssembleShader``. The assembler itself is imported when it is first needed."""

import contextlib

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Text
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.files import FileName
from d3d2gl.d3dx.shaders.names import D3DXSHADER_SKIPVALIDATION
from d3d2gl.d3dx.shaders.sources import Defines, ID3DXInclude, Includes, macros, main_file, memory_file, source_errors
from d3d2gl.source.files import Place, SourceFile

__all__ = [
    "D3DXAssembleShader", "D3DXAssembleShaderFromFile", "D3DXAssembleShaderFromFileA", "D3DXAssembleShaderFromFileW",
    "ID3DXInclude",
]  # fmt: skip


@explained
def D3DXAssembleShader(
    pSrcData: Text | Data,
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
    return _assemble(main_file(pSrcFile, pInclude), pDefines, pInclude, Flags), None


D3DXAssembleShaderFromFileA = D3DXAssembleShaderFromFileW = D3DXAssembleShaderFromFile


def _assemble(file: SourceFile, defines: Defines, handler: ID3DXInclude | None, flags: int) -> ID3DXBuffer:
    from d3d2gl.d3dx.shaders.assembly import assembled
    from d3d2gl.source.lexer import ASSEMBLY
    from d3d2gl.source.preprocessor import preprocess

    validate = not arguments.dword(flags, "Flags") & D3DXSHADER_SKIPVALIDATION
    with source_errors(), contextlib.closing(Includes(handler)) as includes:
        tokens = preprocess(file, macros(defines), includes.open, ASSEMBLY)
        return ID3DXBuffer(assembled(tokens, Place(file, 0), validate))
