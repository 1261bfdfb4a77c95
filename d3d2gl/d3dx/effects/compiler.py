"""``ID3DXEffectCompiler``: turns an effect's source into an ``fx_2_0`` binary, or its functions into shaders."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import D3D_OK
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.effects.description import Variable
from d3d2gl.d3dx.effects.lookups import HandleOrName
from d3d2gl.d3dx.effects.names import D3DX_PARAMETER_LITERAL
from d3d2gl.d3dx.effects.parameters import Parameter
from d3d2gl.d3dx.effects.values import ID3DXBaseEffect
from d3d2gl.d3dx.files import FileName
from d3d2gl.d3dx.shaders.compiler import analysed, compiled, warnings_of
from d3d2gl.d3dx.shaders.names import D3DXSHADER_PACKMATRIX_COLUMNMAJOR, D3DXSHADER_PACKMATRIX_ROWMAJOR
from d3d2gl.d3dx.shaders.sources import Defines, ID3DXInclude, main_file, memory_file
from d3d2gl.source.budget import one_budget

if TYPE_CHECKING:
    from d3d2gl.d3dx.shaders.constant_table import ID3DXConstantTable
    from d3d2gl.hlsl import Unit
    from d3d2gl.source.files import SourceFile

__all__ = [
    "D3DXCreateEffectCompiler", "D3DXCreateEffectCompilerFromFile", "D3DXCreateEffectCompilerFromFileA",
    "D3DXCreateEffectCompilerFromFileW", "ID3DXEffectCompiler",
]  # fmt: skip

# No other flag changes what a shader means.
_PACKING = D3DXSHADER_PACKMATRIX_ROWMAJOR | D3DXSHADER_PACKMATRIX_COLUMNMAJOR


class ID3DXEffectCompiler(ID3DXBaseEffect):
    """What is set on it becomes the defaults of the effects that it compiles."""

    def __init__(self, file: SourceFile, defines: Defines, include: Any, flags: int) -> None:
        from d3d2gl.d3dx.effects.source_reader import read_source

        self._analyse = functools.cache(functools.partial(analysed, file, defines, include))
        self._packing = arguments.dword(flags, "Flags") & _PACKING
        with one_budget():
            self._unit = unit = self._analyse(self._packing)
            super().__init__(read_source(unit, file.name)._replace(functions=tuple(unit.function_names)))

    def SetLiteral(self, hParameter: HandleOrName, Literal: int) -> int:
        """A literal parameter is compiled as a constant, with the value that it has then."""
        parameter = self._parameter(hParameter)
        if parameter not in self._parameters or parameter.is_shared or not parameter.type.holds_only_numbers:
            raise invalid_call(f"{parameter} cannot be literal: only whole parameters of numbers can, unless shared")
        literal = D3DX_PARAMETER_LITERAL if arguments.integer(Literal, "Literal") else 0
        parameter.flags = parameter.flags & ~D3DX_PARAMETER_LITERAL | literal
        return D3D_OK

    @explained
    def GetLiteral(self, hParameter: HandleOrName) -> bool:
        """Returns whether it is literal."""
        return bool(self._parameter(hParameter).flags & D3DX_PARAMETER_LITERAL)

    @explained
    def CompileEffect(self, Flags: int = 0) -> tuple[ID3DXBuffer, ID3DXBuffer | None]:
        """Returns ``(effect, errors)``, where ``errors`` holds the warnings or is None."""
        from d3d2gl.d3dx.effects.binary_writer import obstacles, write_binary
        from d3d2gl.d3dx.effects.source_reader import read_source

        with one_budget():
            unit = self._as_set(Flags)
            description = read_source(unit, self._description.origin)
            parameters = tuple(map(_with_values, description.parameters, self._parameters))
            binary = write_binary(description._replace(parameters=parameters))
        for cause in obstacles(description):
            if (warning := f"{description.origin}: warning: Windows will refuse it: {cause}") not in unit.warnings:
                unit.warnings.append(warning)
        return ID3DXBuffer(binary), warnings_of(unit)

    @explained
    def CompileShader(
        self, hFunction: HandleOrName, pTarget: str | bytes, Flags: int = 0
    ) -> tuple[ID3DXBuffer, ID3DXBuffer | None, ID3DXConstantTable]:
        """Returns ``(shader, errors, table)``, as ``D3DXCompileShader`` does."""
        function = self._one_of(self._functions, hFunction, "function")
        return compiled(self._as_set(Flags), function.name or "", pTarget)

    def _as_set(self, Flags: int) -> Unit:
        literals = [each for each in self._parameters if each.flags & D3DX_PARAMETER_LITERAL]
        values = {each.name: list(each.type.layout.unpack(each.data)) for each in literals}
        return self._analyse(arguments.dword(Flags, "Flags") & _PACKING or self._packing).with_literals(values)


def _with_values(variable: Variable, handle: Parameter) -> Variable:
    strings = {offset: value for offset, value in handle.cell.objects.items() if isinstance(value, str)}
    annotations = tuple(map(_with_values, variable.annotations, handle.annotations))
    return variable._replace(
        data=handle.data, objects=variable.objects | strings, flags=handle.flags, annotations=annotations
    )


def _create(file: SourceFile, defines: Defines, include: Any, flags: int) -> tuple[ID3DXEffectCompiler, Any]:
    compiler = ID3DXEffectCompiler(file, defines, include, flags)
    return compiler, warnings_of(compiler._unit)


@explained
def D3DXCreateEffectCompiler(
    pSrcData: Data | str,
    SrcDataLen: int | None = None,
    pDefines: Defines = None,
    pInclude: ID3DXInclude | None = None,
    Flags: int = 0,
) -> tuple[ID3DXEffectCompiler, ID3DXBuffer | None]:
    """Returns ``(compiler, errors)``. It needs no device."""
    return _create(memory_file(pSrcData, SrcDataLen), pDefines, pInclude, Flags)


@explained
def D3DXCreateEffectCompilerFromFile(
    pSrcFile: FileName, pDefines: Defines = None, pInclude: ID3DXInclude | None = None, Flags: int = 0
) -> tuple[ID3DXEffectCompiler, ID3DXBuffer | None]:
    """Returns ``(compiler, errors)``."""
    return _create(main_file(pSrcFile, pInclude), pDefines, pInclude, Flags)


D3DXCreateEffectCompilerFromFileA = D3DXCreateEffectCompilerFromFileW = D3DXCreateEffectCompilerFromFile
