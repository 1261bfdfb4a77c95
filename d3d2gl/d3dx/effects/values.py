"""``ID3DXBaseEffect``: gets and sets parameters, with D3DX's conversions.

Some setters are called for every object. Those store floats that fit as they come, and convert only the rest.
"""

import ctypes
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Numbers
from d3d2gl.api.errors import invalid_call, wrong_type
from d3d2gl.api.names import D3D_OK, D3DMATRIX
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.effects import conversions
from d3d2gl.d3dx.effects.lookups import HandleOrName
from d3d2gl.d3dx.effects.parameters import Parameter
from d3d2gl.d3dx.effects.storage import Storage, unfit
from d3d2gl.d3dx.maths.values import D3DXMATRIX, D3DXVECTOR4
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.packing import untyped_numbers
from d3d2gl.d3dx.shaders.types import Type

__all__ = ["ID3DXBaseEffect"]

_ANY_SIZE = 0xFFFFFFFF  # D3DX_DEFAULT
_Structure = ctypes.Structure
_pack_float, _pack_vector = struct.Struct("<f").pack, struct.Struct("<4f").pack


def _single(parameter: Parameter) -> Type:
    kind = parameter.type
    if not kind.is_numeric or kind.size != 4 or kind.elements:
        raise unfit(parameter, "a single number")
    return kind


def _is_colour(parameter: Parameter) -> bool:
    """Whether ``SetInt`` and ``GetInt`` take it for a ``D3DCOLOR``."""
    kind = parameter.type
    return kind.base == D3DXPT_FLOAT and not kind.elements and kind.size in (12, 16) and 1 in (kind.rows, kind.columns)


def _given(values: Any, dtype: str, count: int, name: str) -> NDArray[Any]:
    """All the numbers there are, which must be at least ``count``."""
    is_bool = isinstance(values, np.ndarray) and values.dtype == bool
    numbers = arguments.number_array(values.astype(dtype) if is_bool else values, dtype, name) if count else np.zeros(0)
    if len(numbers) < count:
        raise invalid_call(f"{name} holds {len(numbers)} numbers; {count} are needed")
    return numbers


class ID3DXBaseEffect(Storage):
    """Getters of arrays return numpy arrays."""

    def SetValue(self, hParameter: HandleOrName, pData: object, Bytes: int = _ANY_SIZE) -> int:
        """A buffer has the parameter's own types. Plain numbers are converted; objects come alone or in a list."""
        parameter = self._parameter(hParameter)
        kind = parameter.type
        if kind.kind == D3DXPC_OBJECT:
            return self._set_objects(parameter, pData)
        if isinstance(pData, _Structure):
            data = bytes(pData)
        elif (numbers := untyped_numbers(pData)) is None:
            data = arguments.leading_bytes(pData, kind.size, "pData")
        else:
            data = b"".join(
                conversions.packed(leaf.base, numbers[offset // 4 : (offset + leaf.size) // 4].tolist())
                for offset, leaf in kind.leaves()
            )
        if (size := min(arguments.dword(Bytes, "Bytes"), len(data))) < kind.size:
            raise invalid_call(f"{parameter} takes {kind.size} bytes, but {size} were given")
        if kind.base == D3DXPT_BOOL:
            data = conversions.converted(D3DXPT_BOOL, np.frombuffer(data, "i4", kind.size // 4)).tobytes()
        return self._store(parameter, data[: kind.size])

    @explained
    def GetValue(self, hParameter: HandleOrName, pData: Data | list[Any], Bytes: int = _ANY_SIZE) -> int:
        """Fills a writable buffer or, for objects, a list."""
        parameter = self._parameter(hParameter)
        kind = parameter.type
        if kind.kind == D3DXPC_OBJECT:
            if not isinstance(pData, list):
                raise wrong_type("pData", f"a list, to be filled with the objects of {parameter}", pData)
            pData[:] = [self._object(parameter.element(index) or parameter) for index in range(kind.elements or 1)]
            return D3D_OK
        view = arguments.writable(pData, "pData")
        if (size := min(arguments.dword(Bytes, "Bytes"), len(view))) < kind.size:
            raise invalid_call(f"{parameter} takes {kind.size} bytes, but pData holds {size}")
        view[: kind.size] = parameter.data
        return D3D_OK

    def SetBool(self, hParameter: HandleOrName, b: int) -> int:
        return self._set_single(self._parameter(hParameter), arguments.integer(b, "b") != 0)

    @explained
    def GetBool(self, hParameter: HandleOrName) -> bool:
        """Returns the value."""
        return bool(self._get_single(self._parameter(hParameter)))

    def SetInt(self, hParameter: HandleOrName, n: int) -> int:
        """A ``float3`` or ``float4`` takes it as a ``D3DCOLOR``."""
        parameter = self._parameter(hParameter)
        number = conversions.whole(arguments.dword(n, "n"))
        if _is_colour(parameter):
            return self._store(parameter, _pack_vector(*conversions.channels_of(number))[: parameter.type.size])
        return self._set_single(parameter, number)

    @explained
    def GetInt(self, hParameter: HandleOrName) -> int:
        """Returns the value; of a ``float3`` or ``float4``, a ``D3DCOLOR``."""
        parameter = self._parameter(hParameter)
        if _is_colour(parameter):
            return conversions.whole(conversions.colour_of(parameter.type.layout.unpack(parameter.data)))
        return conversions.whole(self._get_single(parameter))

    def SetFloat(self, hParameter: HandleOrName, f: float) -> int:
        parameter = self._parameter(hParameter)
        if type(f) is not float or not -3e38 < f < 3e38:
            f = arguments.real(f, "f")
        return self._store(parameter, _pack_float(f)) if parameter.floats == 1 else self._set_single(parameter, f)

    @explained
    def GetFloat(self, hParameter: HandleOrName) -> float:
        """Returns the value."""
        return float(self._get_single(self._parameter(hParameter)))

    def SetBoolArray(self, hParameter: HandleOrName, pb: Numbers, Count: int) -> int:
        return self._set_numbers(hParameter, pb, "i4", Count, "pb")

    @explained
    def GetBoolArray(self, hParameter: HandleOrName, Count: int) -> NDArray[np.int32]:
        """Returns a numpy array, as every getter of an array does."""
        return self._numbers(hParameter, D3DXPT_BOOL, Count)

    def SetIntArray(self, hParameter: HandleOrName, pn: Numbers, Count: int) -> int:
        return self._set_numbers(hParameter, pn, "i4", Count, "pn")

    @explained
    def GetIntArray(self, hParameter: HandleOrName, Count: int) -> NDArray[np.int32]:
        """Returns a numpy array."""
        return self._numbers(hParameter, D3DXPT_INT, Count)

    def SetFloatArray(self, hParameter: HandleOrName, pf: Numbers, Count: int) -> int:
        return self._set_numbers(hParameter, pf, "f4", Count, "pf")

    @explained
    def GetFloatArray(self, hParameter: HandleOrName, Count: int) -> NDArray[np.float32]:
        """Returns a numpy array."""
        return self._numbers(hParameter, D3DXPT_FLOAT, Count)

    def SetVector(self, hParameter: HandleOrName, pVector: Numbers) -> int:
        """An ``int`` takes it as a colour. C++ code casts shorter vectors, so one that fills the parameter does."""
        parameter = self._parameter(hParameter)
        data = bytes(pVector) if isinstance(pVector, _Structure) else arguments.number_bytes(pVector, "f4", "pVector")
        kind = parameter.type
        if 0 < parameter.floats <= 4 and len(data) >= kind.size:
            return self._store(parameter, data[: kind.size])
        self._elements(parameter, False, None)
        is_colour = kind.base == D3DXPT_INT and kind.size == 4
        numbers = _given(data, "f4", 4 if is_colour else kind.columns, "pVector")
        if is_colour:
            return self._set_single(parameter, conversions.colour_of(numbers.tolist()))
        return self._store(parameter, conversions.converted(kind.base, numbers[: kind.columns]).tobytes())

    @explained
    def GetVector(self, hParameter: HandleOrName) -> D3DXVECTOR4:
        """Returns the vector, filled up with zeros."""
        parameter = self._parameter(hParameter)
        grid = self._grids(parameter, False, None)
        if parameter.type.base == D3DXPT_INT and parameter.type.size == 4:
            return D3DXVECTOR4(*conversions.channels_of(self.GetInt(parameter)))
        return D3DXVECTOR4.from_buffer_copy(grid.tobytes())

    def SetVectorArray(self, hParameter: HandleOrName, pVector: Numbers, Count: int) -> int:
        parameter = self._parameter(hParameter)
        count = self._elements(parameter, False, Count)
        vectors = _given(pVector, "f4", 4 * count, "pVector")[: 4 * count].reshape(count, 1, 4)
        return self._store(parameter, conversions.cropped(parameter.type, vectors))

    @explained
    def GetVectorArray(self, hParameter: HandleOrName, Count: int) -> NDArray[np.float32]:
        """Returns a numpy array of ``Count`` by 4."""
        return self._grids(self._parameter(hParameter), False, Count)[:, 0]

    def SetMatrix(self, hParameter: HandleOrName, pMatrix: Numbers) -> int:
        parameter = self._parameter(hParameter)
        data = bytes(pMatrix) if isinstance(pMatrix, D3DMATRIX) else arguments.matrix_bytes(pMatrix, "pMatrix")
        return self._store(parameter, data) if parameter.floats == 16 else self._set_matrix(parameter, data, False)

    @explained
    def GetMatrix(self, hParameter: HandleOrName) -> D3DXMATRIX:
        """Returns the matrix, filled up with zeros."""
        return D3DXMATRIX.from_buffer_copy(self._grids(self._parameter(hParameter), True, None).tobytes())

    def SetMatrixArray(self, hParameter: HandleOrName, pMatrix: Numbers, Count: int) -> int:
        return self._set_matrices(self._parameter(hParameter), pMatrix, Count)

    @explained
    def GetMatrixArray(self, hParameter: HandleOrName, Count: int) -> NDArray[np.float32]:
        """Returns a numpy array of ``Count`` by 4 by 4."""
        return self._grids(self._parameter(hParameter), True, Count)

    def SetMatrixPointerArray(self, hParameter: HandleOrName, ppMatrix: Sequence[Numbers], Count: int) -> int:
        """``ppMatrix`` is a sequence of matrices."""
        matrices = arguments.items(ppMatrix, "ppMatrix", arguments.unsigned(Count, "Count"))
        return self.SetMatrixArray(hParameter, matrices, Count)

    @explained
    def GetMatrixPointerArray(self, hParameter: HandleOrName, Count: int) -> list[D3DXMATRIX]:
        """Returns a list of matrices."""
        return [D3DXMATRIX.from_buffer_copy(grid) for grid in self.GetMatrixArray(hParameter, Count)]

    def SetMatrixTranspose(self, hParameter: HandleOrName, pMatrix: Numbers) -> int:
        parameter = self._parameter(hParameter)
        return self._set_matrix(parameter, arguments.matrix_bytes(pMatrix, "pMatrix"), True)

    @explained
    def GetMatrixTranspose(self, hParameter: HandleOrName) -> D3DXMATRIX:
        """As in D3DX, a number or a vector comes in the first row."""
        parameter = self._parameter(hParameter)
        if parameter.type.is_matrix:
            return D3DXMATRIX.from_buffer_copy(self._grids(parameter, True, None)[0].T.tobytes())
        return D3DXMATRIX.from_buffer_copy(self._grids(parameter, False, None).tobytes() + bytes(48))

    def SetMatrixTransposeArray(self, hParameter: HandleOrName, pMatrix: Numbers, Count: int) -> int:
        return self._set_matrices(self._parameter(hParameter), pMatrix, Count, True)

    @explained
    def GetMatrixTransposeArray(self, hParameter: HandleOrName, Count: int) -> NDArray[np.float32]:
        """Returns a numpy array of ``Count`` by 4 by 4."""
        return self.GetMatrixArray(hParameter, Count).transpose(0, 2, 1).copy()

    def SetMatrixTransposePointerArray(self, hParameter: HandleOrName, ppMatrix: Sequence[Numbers], Count: int) -> int:
        matrices = arguments.items(ppMatrix, "ppMatrix", arguments.unsigned(Count, "Count"))
        return self.SetMatrixTransposeArray(hParameter, matrices, Count)

    @explained
    def GetMatrixTransposePointerArray(self, hParameter: HandleOrName, Count: int) -> list[D3DXMATRIX]:
        """Returns a list of matrices."""
        return [D3DXMATRIX.from_buffer_copy(grid) for grid in self.GetMatrixTransposeArray(hParameter, Count)]

    def _get_single(self, parameter: Parameter) -> Any:
        return _single(parameter).layout.unpack(parameter.data)[0]

    def _set_single(self, parameter: Parameter, number: float) -> int:
        data = conversions.number_bytes(_single(parameter).base, number)
        # Switches and indices are often set to what they are, and would have a shader set again with all its constants.
        is_same = data == parameter.data and self._recording is None and not parameter.cell.was_never_set
        return D3D_OK if is_same else self._store(parameter, data)

    def _numeric(self, handle: HandleOrName) -> Parameter:
        parameter = self._parameter(handle)
        if not parameter.type.is_numeric:
            raise unfit(parameter, "made of numbers alone")
        return parameter

    def _numbers(self, handle: HandleOrName, base: int, Count: int) -> NDArray[Any]:
        parameter, count = self._parameter(handle), arguments.unsigned(Count, "Count")
        numbers = conversions.as_array(self._numeric(parameter).type, parameter.data).ravel() if count else np.zeros(0)
        return conversions.converted(base, numbers[:count])

    def _set_numbers(self, handle: HandleOrName, values: Any, dtype: str, Count: int, name: str) -> int:
        parameter = self._numeric(handle)
        kind = parameter.type
        count, each = min(arguments.unsigned(Count, "Count"), kind.size // 4), kind.rows * kind.columns
        numbers = conversions.converted(kind.base, _given(values, dtype, count, name)[: kind.size // 4])
        start = count - count % each
        if not kind.is_matrix or start == count or len(numbers) < start + each:
            return self._store(parameter, numbers[:count].tobytes())
        # D3DX counts its way through a matrix by columns, which shows when the count ends within one.
        self._store(parameter, numbers[:start].tobytes())
        for column, row in (divmod(number, kind.rows) for number in range(count - start)):
            position = start + row * kind.columns + column
            self._store(parameter, numbers[position].tobytes(), 4 * position)
        return D3D_OK

    def _elements(self, parameter: Parameter, of_matrices: bool, Count: int | None) -> int:
        """How many vectors or matrices a call is about. ``Count`` is None for one that is not in an array."""
        kind, one, many = parameter.type, *(("a matrix", "matrices") if of_matrices else ("a vector", "vectors"))
        is_fit = kind.is_numeric and kind.is_matrix == of_matrices and (Count is None) != bool(kind.elements)
        if not is_fit or (Count is not None and kind.kind == D3DXPC_SCALAR):
            raise unfit(parameter, one if Count is None else f"an array of {many}")
        if (count := 1 if Count is None else arguments.unsigned(Count, "Count")) > (kind.elements or 1):
            raise invalid_call(f"Count is {count}, which is more than {parameter} has")
        return count

    def _grids(self, parameter: Parameter, of_matrices: bool, Count: int | None) -> NDArray[Any]:
        if Count is not None and not arguments.unsigned(Count, "Count"):
            return np.zeros((0, 4 if of_matrices else 1, 4), np.float32)
        count = self._elements(parameter, of_matrices, Count)
        return conversions.padded(parameter.type, parameter.data, 4 if of_matrices else 1)[:count]

    def _set_matrix(self, parameter: Parameter, data: bytes, transposed: bool) -> int:
        kind = parameter.type
        if kind.elements or not kind.is_matrix:
            raise unfit(parameter, "a matrix")
        data = conversions.matrix_cropper(kind.rows, kind.columns, transposed)(data)
        is_float = kind.base == D3DXPT_FLOAT
        return self._store(
            parameter, data if is_float else conversions.converted(kind.base, np.frombuffer(data, "f4")).tobytes()
        )

    def _set_matrices(self, parameter: Parameter, values: Any, Count: int, transposed: bool = False) -> int:
        count = self._elements(parameter, True, Count)
        grids = _given(values, "f4", 16 * count, "pMatrix")[: 16 * count].reshape(count, 4, 4)
        return self._store(
            parameter, conversions.cropped(parameter.type, grids.swapaxes(1, 2) if transposed else grids)
        )
