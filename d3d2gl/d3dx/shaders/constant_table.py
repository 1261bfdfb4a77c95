"""``ID3DXConstantTable``: sets a compiled shader's constants by their names in HLSL."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Numbers
from d3d2gl.api.errors import failure, invalid_call, wrong_type
from d3d2gl.api.names import D3D_OK
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.shaders.compiled import find_comment, read_shader
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.packing import Given, Packing, untyped_numbers
from d3d2gl.d3dx.shaders.variables import Variable, read_table
from d3d2gl.d3dx.unknown import Unknown

if TYPE_CHECKING:
    from d3d2gl import IDirect3DDevice9

__all__ = ["D3DXHANDLE", "D3DXGetShaderConstantTable", "D3DXGetShaderConstantTableEx", "ID3DXConstantTable"]

_STEP = re.compile(r"\.([^.\[\]]+)|\[([0-9]{1,9})\]")
_PATH = re.compile(f"(?:{_STEP.pattern})+")
_SETTER_SUFFIXES = {D3DXRS_BOOL: "B", D3DXRS_INT4: "I", D3DXRS_FLOAT4: "F"}
_NUMBERS_EACH = {Given.PACKED: 1, Given.VECTORS: 4, Given.MATRICES: 16, Given.TRANSPOSED: 16}


class D3DXHANDLE:
    """A constant, or a member or element of one. It has a variable for each register set that holds it."""

    def __init__(self, owner: object, variables: Iterable[Variable]) -> None:
        self.owner = owner
        self.variables = tuple(variables)
        self.name = self.variables[0].name
        self._elements: dict[int, D3DXHANDLE] = {}
        self._packings: dict[Given, list[Packing]] = {}

    def __repr__(self) -> str:
        return f"<D3DXHANDLE of {self.name}>"

    @cached_property
    def members(self) -> list["D3DXHANDLE"]:
        in_each_set = zip(*(variable.members() for variable in self.variables), strict=False)
        return [D3DXHANDLE(self.owner, variables) for variables in in_each_set]

    def element(self, index: int) -> "D3DXHANDLE | None":
        count = self.variables[0].type.elements or 1
        if index >= count:
            return None
        if count > 1 and index not in self._elements:
            self._elements[index] = D3DXHANDLE(self.owner, (variable.element(index) for variable in self.variables))
        return self._elements.get(index, self)

    def packings(self, given: Given) -> list[Packing]:
        if given not in self._packings:
            numeric = [variable for variable in self.variables if variable.register_set != D3DXRS_SAMPLER]
            if not numeric:
                raise invalid_call(f"{self.name} is a sampler; give its GetSamplerIndex to SetTexture")
            self._packings[given] = [Packing(variable, given) for variable in numeric]
        return self._packings[given]


HandleOrName = D3DXHANDLE | str | bytes | None
"""As in C, a constant's name does for its handle."""


class ID3DXConstantTable(Unknown):
    def __init__(self, data: bytes, is_pixel: bool) -> None:
        self._data = data
        self._table = read_table(data)
        stage = "Pixel" if is_pixel else "Vertex"
        self._setters = {kind: f"Set{stage}ShaderConstant{suffix}" for kind, suffix in _SETTER_SUFFIXES.items()}
        by_name: dict[str, list[Variable]] = {}
        for variable in self._table.variables:
            by_name.setdefault(variable.name, []).append(variable)
        self._constants = [D3DXHANDLE(self._table, variables) for variables in by_name.values()]
        self._by_name = {constant.name: constant for constant in self._constants}

    def GetBufferPointer(self) -> memoryview:
        return memoryview(self._data)

    def GetBufferSize(self) -> int:
        return len(self._data)

    @explained
    def GetDesc(self) -> D3DXCONSTANTTABLE_DESC:
        """Returns the description."""
        return D3DXCONSTANTTABLE_DESC(self._table.creator, self._table.version, len(self._constants))

    @explained
    def GetConstantDesc(self, hConstant: HandleOrName) -> tuple[list[D3DXCONSTANT_DESC], int]:
        """One description for each register set that holds the constant, and their count."""
        variables = self._require(hConstant).variables
        return [variable.describe() for variable in variables], len(variables)

    def GetSamplerIndex(self, hConstant: HandleOrName) -> int:
        """0xFFFFFFFF if there is no such sampler."""
        constant = self._find(hConstant)
        samplers = [each for each in constant.variables if each.register_set == D3DXRS_SAMPLER] if constant else []
        return samplers[0].first_register if samplers else 0xFFFFFFFF

    def GetConstant(self, hConstant: HandleOrName, Index: int) -> D3DXHANDLE | None:
        """A member of a structure or, for None, one of the table's constants."""
        constants, index = self._scope(hConstant), arguments.dword(Index, "Index")
        return constants[index] if index < len(constants) else None

    def GetConstantByName(self, hConstant: HandleOrName, pName: str | bytes | None) -> D3DXHANDLE | None:
        """The name may lead into structures and arrays, as ``lights[2].colour`` does."""
        if arguments.optional(pName) is None:
            return None
        path = "." + arguments.string(pName, "pName")
        if not _PATH.fullmatch(path):
            return None
        found, scope = None, self._scope(hConstant)
        for name, index in _STEP.findall(path):
            found = found.element(int(index)) if found and index else next((c for c in scope if c.name == name), None)
            scope = found.members if found else []
        return found

    def GetConstantElement(self, hConstant: HandleOrName, Index: int) -> D3DXHANDLE | None:
        constant = self._find(hConstant)
        return constant and constant.element(arguments.dword(Index, "Index"))

    def SetDefaults(self, pDevice: "IDirect3DDevice9") -> int:
        for variable in self._table.variables:
            if variable.default and variable.register_set != D3DXRS_SAMPLER:
                values = np.frombuffer(variable.default, "f4" if variable.register_set == D3DXRS_FLOAT4 else "i4")
                self._send(pDevice, variable, values.reshape(-1, variable.register_width))
        return D3D_OK

    def SetValue(self, pDevice: "IDirect3DDevice9", hConstant: HandleOrName, pData: Numbers | float, Bytes: int) -> int:
        """A buffer has the constant's own types, row after row. Plain numbers are converted to them."""
        size = arguments.unsigned(Bytes, "Bytes")
        if (numbers := untyped_numbers(pData)) is not None:
            return self._set(
                pDevice, hConstant, _numbers(numbers, "f8", size // 4, Given.PACKED, "pData"), Given.PACKED
            )
        data = arguments.readable(pData, "pData")
        if size > len(data):
            raise invalid_call(f"Bytes is {size}, but pData holds {len(data)}")
        return self._set(pDevice, hConstant, np.frombuffer(data, "i4", size // 4), Given.PACKED, is_raw=True)

    def SetBool(self, pDevice: "IDirect3DDevice9", hConstant: HandleOrName, b: int) -> int:
        return self._set(pDevice, hConstant, np.array([arguments.dword(b, "b") != 0], "i4"), Given.PACKED)

    def SetBoolArray(self, pDevice: "IDirect3DDevice9", hConstant: HandleOrName, pb: Numbers, Count: int) -> int:
        values = pb.astype("i4") if isinstance(pb, np.ndarray) and pb.dtype == bool else pb
        return self._set(pDevice, hConstant, _numbers(values, "i4", Count, Given.PACKED, "pb") != 0, Given.PACKED)

    def SetInt(self, pDevice: "IDirect3DDevice9", hConstant: HandleOrName, n: int) -> int:
        return self._set(pDevice, hConstant, np.array([arguments.dword(n, "n")], "u4").view("i4"), Given.PACKED)

    def SetIntArray(self, pDevice: "IDirect3DDevice9", hConstant: HandleOrName, pn: Numbers, Count: int) -> int:
        return self._set(pDevice, hConstant, _numbers(pn, "i4", Count, Given.PACKED, "pn"), Given.PACKED)

    def SetFloat(self, pDevice: "IDirect3DDevice9", hConstant: HandleOrName, f: float) -> int:
        return self._set(pDevice, hConstant, np.array([arguments.real(f, "f")], "f4"), Given.PACKED)

    def SetFloatArray(self, pDevice: "IDirect3DDevice9", hConstant: HandleOrName, pf: Numbers, Count: int) -> int:
        return self._set_floats(pDevice, hConstant, pf, Count, Given.PACKED, "pf")

    def SetVector(self, pDevice: "IDirect3DDevice9", hConstant: HandleOrName, pVector: Numbers) -> int:
        """C++ code casts a ``D3DXVECTOR3`` for a ``float3``, so a shorter vector does if it fills the constant."""
        numbers, constant = arguments.number_array(pVector, "f4", "pVector"), self._require(hConstant)
        kind = constant.variables[0].type
        if kind.kind == D3DXPC_VECTOR and kind.columns <= len(numbers) < 4:
            return self._set(pDevice, constant, numbers[: kind.columns], Given.PACKED)
        return self._set_floats(pDevice, constant, numbers, 1, Given.VECTORS, "pVector")

    def SetVectorArray(self, pDevice: "IDirect3DDevice9", hConstant: HandleOrName, pVector: Numbers, Count: int) -> int:
        return self._set_floats(pDevice, hConstant, pVector, Count, Given.VECTORS, "pVector")

    def SetMatrix(self, pDevice: "IDirect3DDevice9", hConstant: HandleOrName, pMatrix: Numbers) -> int:
        return self._set_floats(pDevice, hConstant, pMatrix, 1, Given.MATRICES, "pMatrix")

    def SetMatrixArray(self, pDevice: "IDirect3DDevice9", hConstant: HandleOrName, pMatrix: Numbers, Count: int) -> int:
        return self._set_floats(pDevice, hConstant, pMatrix, Count, Given.MATRICES, "pMatrix")

    def SetMatrixPointerArray(
        self, pDevice: "IDirect3DDevice9", hConstant: HandleOrName, ppMatrix: Sequence[Numbers], Count: int
    ) -> int:
        matrices = arguments.items(ppMatrix, "ppMatrix", arguments.unsigned(Count, "Count"))
        return self._set_floats(pDevice, hConstant, matrices, Count, Given.MATRICES, "ppMatrix")

    def SetMatrixTranspose(self, pDevice: "IDirect3DDevice9", hConstant: HandleOrName, pMatrix: Numbers) -> int:
        return self._set_floats(pDevice, hConstant, pMatrix, 1, Given.TRANSPOSED, "pMatrix")

    def SetMatrixTransposeArray(
        self, pDevice: "IDirect3DDevice9", hConstant: HandleOrName, pMatrix: Numbers, Count: int
    ) -> int:
        return self._set_floats(pDevice, hConstant, pMatrix, Count, Given.TRANSPOSED, "pMatrix")

    def SetMatrixTransposePointerArray(
        self, pDevice: "IDirect3DDevice9", hConstant: HandleOrName, ppMatrix: Sequence[Numbers], Count: int
    ) -> int:
        matrices = arguments.items(ppMatrix, "ppMatrix", arguments.unsigned(Count, "Count"))
        return self._set_floats(pDevice, hConstant, matrices, Count, Given.TRANSPOSED, "ppMatrix")

    def _find(self, handle: HandleOrName) -> D3DXHANDLE | None:
        if isinstance(handle, D3DXHANDLE):
            return handle if handle.owner is self._table else None
        if arguments.optional(handle) is None:
            return None
        name = arguments.string(handle, "hConstant")
        return self._by_name.get(name) or self.GetConstantByName(None, name)

    def _scope(self, handle: HandleOrName) -> list[D3DXHANDLE]:
        if arguments.optional(handle) is None:
            return self._constants
        return parent.members if (parent := self._find(handle)) else []

    def _require(self, handle: HandleOrName) -> D3DXHANDLE:
        if constant := self._find(handle):
            return constant
        if isinstance(handle, D3DXHANDLE):
            raise invalid_call(f"the handle of {handle.name} belongs to another constant table")
        names = ", ".join(self._by_name) or "none"
        raise invalid_call(f"there is no constant {handle!r} (the compiler drops unused ones); the shader has: {names}")

    def _set_floats(self, device: Any, handle: HandleOrName, values: Any, count: int, given: Given, name: str) -> int:
        return self._set(device, handle, _numbers(values, "f4", count, given, name), given)

    def _set(self, device: Any, handle: HandleOrName, numbers: NDArray[Any], given: Given, is_raw: bool = False) -> int:
        for packing in self._require(handle).packings(given):
            self._send(device, packing.variable, packing.registers(numbers, is_raw))
        return D3D_OK

    def _send(self, device: Any, variable: Variable, registers: NDArray[Any]) -> None:
        if device is None:
            raise invalid_call("pDevice is None")
        if not (setter := getattr(device, self._setters[variable.register_set], None)):
            raise wrong_type("pDevice", "an IDirect3DDevice9", device)
        if len(registers):
            setter(variable.first_register, registers, len(registers))


def _numbers(values: Any, dtype: str, count: int, given: Given, name: str) -> NDArray[Any]:
    numbers = arguments.number_array(values, dtype, name)
    needed = arguments.unsigned(count, "Count") * _NUMBERS_EACH[given]
    if len(numbers) < needed:
        raise invalid_call(f"{name} holds {len(numbers)} numbers; {needed} are needed")
    return numbers[:needed]


@explained
def D3DXGetShaderConstantTable(pFunction: Numbers) -> ID3DXConstantTable:
    """Returns the table."""
    shader = read_shader(pFunction)
    if (data := find_comment(shader, b"CTAB")) is None:
        raise failure(D3DXERR_INVALIDDATA, "the shader has no constant table; only the HLSL compiler writes one")
    return ID3DXConstantTable(data, shader.is_pixel)


@explained
def D3DXGetShaderConstantTableEx(pFunction: Numbers, Flags: int = 0) -> ID3DXConstantTable:
    """The only flag concerns how C tells a handle from a name, so names work with or without it."""
    arguments.dword(Flags, "Flags")
    return D3DXGetShaderConstantTable(pFunction)
