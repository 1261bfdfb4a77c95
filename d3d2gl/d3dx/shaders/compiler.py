"""``D3DXCompileShader`` and ``D3DXPreprocessShader``. The compiler itself is imported when it is first needed."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, FileName, Text
from d3d2gl.api.errors import invalid_call
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.shaders.constant_table import D3DXGetShaderConstantTable, ID3DXConstantTable
from d3d2gl.d3dx.shaders.names import D3DXSHADER_PACKMATRIX_COLUMNMAJOR, D3DXSHADER_PACKMATRIX_ROWMAJOR
from d3d2gl.d3dx.shaders.sources import Defines, ID3DXInclude, Includes, macros, main_file, memory_file, source_errors
from d3d2gl.source.budget import one_budget
from d3d2gl.source.files import SourceFile

if TYPE_CHECKING:
    from d3d2gl.hlsl import Unit

__all__ = [
    "D3DXCompileShader", "D3DXCompileShaderFromFile", "D3DXCompileShaderFromFileA", "D3DXCompileShaderFromFileW",
    "D3DXPreprocessShader", "D3DXPreprocessShaderFromFile", "D3DXPreprocessShaderFromFileA",
    "D3DXPreprocessShaderFromFileW",
]  # fmt: skip

Compiled = tuple[ID3DXBuffer, ID3DXBuffer | None, ID3DXConstantTable]


@explained
def D3DXCompileShader(
    pSrcData: Text | Data,
    SrcDataLen: int | None,
    pDefines: Defines,
    pInclude: ID3DXInclude | None,
    pFunctionName: str,
    pProfile: str,
    Flags: int = 0,
) -> Compiled:
    """Returns ``(shader, errors, constant table)``. A fault raises ``D3DError``, so ``errors`` has only warnings."""
    with one_budget():
        return compiled(analysed(memory_file(pSrcData, SrcDataLen), pDefines, pInclude, Flags), pFunctionName, pProfile)


@explained
def D3DXCompileShaderFromFile(
    pSrcFile: FileName,
    pDefines: Defines,
    pInclude: ID3DXInclude | None,
    pFunctionName: str,
    pProfile: str,
    Flags: int = 0,
) -> Compiled:
    """Like ``D3DXCompileShader``. Without ``pInclude``, includes are found beside the file."""
    with one_budget():
        return compiled(analysed(main_file(pSrcFile, pInclude), pDefines, pInclude, Flags), pFunctionName, pProfile)


@explained
def D3DXPreprocessShader(
    pSrcData: Text | Data,
    SrcDataSize: int | None = None,
    pDefines: Defines = None,
    pInclude: ID3DXInclude | None = None,
) -> tuple[ID3DXBuffer, None]:
    """Returns ``(text, errors)``. The text ends in a NUL, as in C."""
    return _preprocessed(memory_file(pSrcData, SrcDataSize), pDefines, pInclude), None


@explained
def D3DXPreprocessShaderFromFile(
    pSrcFile: FileName, pDefines: Defines = None, pInclude: ID3DXInclude | None = None
) -> tuple[ID3DXBuffer, None]:
    """Like ``D3DXPreprocessShader``. Without ``pInclude``, includes are found beside the file."""
    return _preprocessed(main_file(pSrcFile, pInclude), pDefines, pInclude), None


D3DXCompileShaderFromFileA = D3DXCompileShaderFromFileW = D3DXCompileShaderFromFile
D3DXPreprocessShaderFromFileA = D3DXPreprocessShaderFromFileW = D3DXPreprocessShaderFromFile


def analysed(file: SourceFile, defines: Defines, handler: ID3DXInclude | None, flags: int) -> Unit:
    """The file, read and checked. Of the flags, only those for matrix packing change what a shader means."""
    from d3d2gl.hlsl import Unit

    flags = arguments.dword(flags, "Flags")
    if flags & D3DXSHADER_PACKMATRIX_ROWMAJOR and flags & D3DXSHADER_PACKMATRIX_COLUMNMAJOR:
        raise invalid_call("Flags asks for both row-major and column-major matrices")
    with source_errors(), contextlib.closing(Includes(handler)) as includes:
        return Unit(file, macros(defines), includes.open, bool(flags & D3DXSHADER_PACKMATRIX_ROWMAJOR))


def warnings_of(unit: Unit) -> ID3DXBuffer | None:
    return ID3DXBuffer("\n".join(unit.warnings).encode() + b"\n\0") if unit.warnings else None


def compiled(unit: Unit, function: str, profile: str | bytes) -> Compiled:
    function, profile = arguments.string(function, "pFunctionName"), arguments.string(profile, "pProfile")
    with source_errors():
        if profile.lower().startswith("tx_"):
            from d3d2gl.d3dx.effects.formulas import texture_shader_code

            formula = unit.texture_formula(function)
            code, table = texture_shader_code(formula), ID3DXConstantTable(formula.table, is_pixel=True)
        else:
            table = D3DXGetShaderConstantTable(code := unit.compile_function(function, profile))
    return ID3DXBuffer(code), warnings_of(unit), table


def _preprocessed(file: SourceFile, defines: Defines, handler: ID3DXInclude | None) -> ID3DXBuffer:
    from d3d2gl.source.lexer import HLSL
    from d3d2gl.source.preprocessor import preprocess, preprocessed_text

    with source_errors(), contextlib.closing(Includes(handler)) as includes:
        text = preprocessed_text(preprocess(file, macros(defines), includes.open, HLSL))
    return ID3DXBuffer(text.encode(errors="surrogateescape") + b"\0")
