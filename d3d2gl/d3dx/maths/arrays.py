"""The ``Array`` forms, which transform many vectors that lie a stride apart, such as those in a vertex buffer."""

import ctypes
import functools
from collections.abc import Callable
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Null, Numbers, Struct
from d3d2gl.api.errors import invalid_call
from d3d2gl.d3dx.maths.algebra import Floats
from d3d2gl.d3dx.maths.forms import both_forms, wrong_count
from d3d2gl.d3dx.maths.projections import from_screen, to_screen
from d3d2gl.d3dx.maths.values import D3DXPLANE, D3DXVECTOR2, D3DXVECTOR3, D3DXVECTOR4, read_matrix
from d3d2gl.observer import tolerate

__all__ = [
    "D3DXPlaneTransformArray", "D3DXVec2TransformArray", "D3DXVec2TransformCoordArray", "D3DXVec2TransformNormalArray",
    "D3DXVec3ProjectArray", "D3DXVec3TransformArray", "D3DXVec3TransformCoordArray", "D3DXVec3TransformNormalArray",
    "D3DXVec3UnprojectArray", "D3DXVec4TransformArray",
]  # fmt: skip

_P = ParamSpec("_P")
_V = TypeVar("_V", bound=ctypes.Structure)
_Out = TypeVar("_Out", bound=Data)


class ArrayForm(Protocol[_P, _V]):
    """Returns a new array. Given C's ``pOut`` and ``OutStride`` first, it writes to ``pOut`` and returns that."""

    @overload
    def __call__(self, *values: _P.args, **keywords: _P.kwargs) -> "ctypes.Array[_V]": ...
    @overload
    def __call__(
        self, OutStride: int, /, *values: _P.args, **keywords: _P.kwargs
    ) -> "ctypes.Array[_V] | bytearray": ...
    @overload
    def __call__(self, pOut: _Out, OutStride: int, /, *values: _P.args, **keywords: _P.kwargs) -> _Out: ...


def _rows(data: memoryview, stride: int, count: int, width: int, name: str) -> NDArray[np.float32]:
    stride, count = arguments.unsigned(stride, f"the stride of {name}"), arguments.unsigned(count, "the count")
    if count > 1 and stride < 4 * width:
        tolerate("stride", f"the stride of {name} is {stride} bytes and each vector takes {4 * width}, so they overlap")
    needed = (count - 1) * stride + 4 * width if count else 0
    if needed > len(data):
        raise invalid_call(f"{name} holds {len(data)} bytes; {count} vectors, {stride} bytes apart, need {needed}")
    return np.ndarray((count, width), np.float32, data, strides=(stride if count > 1 else 0, 4))


def read_vectors(source: Any, stride: int, count: int, width: int, name: str) -> NDArray[np.float32]:
    """The first ``width`` floats of each element of a buffer or a sequence."""
    return _rows(arguments.number_array(source, "f4", name).data.cast("B"), stride, count, width, name)


def _transform(vectors: NDArray[np.float32], m: Floats, w: float = 1.0, project: bool = False) -> NDArray[Any]:
    """Vectors that are short of four components have z = 0 and this w."""
    rows, width = np.reshape(m, (4, 4)), vectors.shape[1]
    with np.errstate(all="ignore"):
        product: NDArray[Any] = vectors @ rows[:width] + (w * rows[3] if width < 4 else 0)
        return (product / product[:, 3:] if project else product).astype(np.float32)


def _array_of(kind: type[_V]) -> Callable[[Callable[_P, NDArray[Any]]], ArrayForm[_P, _V]]:
    """Decorator for a function that gives a row for each vector, which starts with a ``kind``'s components."""
    size = ctypes.sizeof(kind)

    def decorate(function: Callable[_P, NDArray[Any]]) -> ArrayForm[_P, _V]:
        inputs = function.__code__.co_argcount

        @functools.wraps(function)
        def as_array(*values: _P.args, **keywords: _P.kwargs) -> "ctypes.Array[_V]":
            rows = function(*values, **keywords)
            return (kind * len(rows)).from_buffer_copy(rows[:, : size // 4].tobytes())

        def in_c_form(short_form: Callable[..., Any], values: tuple[Any, ...]) -> Any:
            if len(values) > inputs + 2:
                raise wrong_count(function, 2, values)
            target, stride = (None, *values[:-inputs])[-2:]
            results, stride = short_form(*values[-inputs:]), arguments.unsigned(stride, "OutStride")
            if arguments.optional(target) is None:
                target = results if stride == size else bytearray(len(results) * max(stride, size))
            rows = np.ndarray((len(results), size // 4), np.float32, results)
            _rows(arguments.writable(target, "pOut"), stride, len(rows), size // 4, "pOut")[:] = rows
            return target

        return cast("ArrayForm[_P, _V]", both_forms(as_array, in_c_form, ArrayForm.__doc__ or ""))

    return decorate


@_array_of(D3DXVECTOR4)
def D3DXVec2TransformArray(pV: Numbers, VStride: int, pM: Numbers, n: int) -> NDArray[Any]:
    return _transform(read_vectors(pV, VStride, n, 2, "pV"), read_matrix(pM, "pM"))


@_array_of(D3DXVECTOR2)
def D3DXVec2TransformCoordArray(pV: Numbers, VStride: int, pM: Numbers, n: int) -> NDArray[Any]:
    return _transform(read_vectors(pV, VStride, n, 2, "pV"), read_matrix(pM, "pM"), project=True)


@_array_of(D3DXVECTOR2)
def D3DXVec2TransformNormalArray(pV: Numbers, VStride: int, pM: Numbers, n: int) -> NDArray[Any]:
    return _transform(read_vectors(pV, VStride, n, 2, "pV"), read_matrix(pM, "pM"), w=0.0)


@_array_of(D3DXVECTOR4)
def D3DXVec3TransformArray(pV: Numbers, VStride: int, pM: Numbers, n: int) -> NDArray[Any]:
    return _transform(read_vectors(pV, VStride, n, 3, "pV"), read_matrix(pM, "pM"))


@_array_of(D3DXVECTOR3)
def D3DXVec3TransformCoordArray(pV: Numbers, VStride: int, pM: Numbers, n: int) -> NDArray[Any]:
    return _transform(read_vectors(pV, VStride, n, 3, "pV"), read_matrix(pM, "pM"), project=True)


@_array_of(D3DXVECTOR3)
def D3DXVec3TransformNormalArray(pV: Numbers, VStride: int, pM: Numbers, n: int) -> NDArray[Any]:
    return _transform(read_vectors(pV, VStride, n, 3, "pV"), read_matrix(pM, "pM"), w=0.0)


@_array_of(D3DXVECTOR4)
def D3DXVec4TransformArray(pV: Numbers, VStride: int, pM: Numbers, n: int) -> NDArray[Any]:
    return _transform(read_vectors(pV, VStride, n, 4, "pV"), read_matrix(pM, "pM"))


@_array_of(D3DXPLANE)
def D3DXPlaneTransformArray(pP: Numbers, PStride: int, pM: Numbers, n: int) -> NDArray[Any]:
    return _transform(read_vectors(pP, PStride, n, 4, "pP"), read_matrix(pM, "pM"))


@_array_of(D3DXVECTOR3)
def D3DXVec3ProjectArray(
    pV: Numbers,
    VStride: int,
    pViewport: Struct | Null,
    pProjection: Numbers | Null,
    pView: Numbers | Null,
    pWorld: Numbers | Null,
    n: int,
) -> NDArray[Any]:
    m = to_screen(pViewport, pProjection, pView, pWorld)
    return _transform(read_vectors(pV, VStride, n, 3, "pV"), m, project=True)


@_array_of(D3DXVECTOR3)
def D3DXVec3UnprojectArray(
    pV: Numbers,
    VStride: int,
    pViewport: Struct | Null,
    pProjection: Numbers | Null,
    pView: Numbers | Null,
    pWorld: Numbers | Null,
    n: int,
) -> NDArray[Any]:
    m = from_screen(pViewport, pProjection, pView, pWorld)
    return _transform(read_vectors(pV, VStride, n, 3, "pV"), m, project=True)
