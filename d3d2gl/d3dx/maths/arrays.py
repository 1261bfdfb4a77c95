"""The ``Array`` forms, which transform many vectors that lie a stride apart, such as those in a vertex buffer."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call
from d3d2gl.d3dx.maths.algebra import Floats
from d3d2gl.d3dx.maths.projections import from_screen, to_screen
from d3d2gl.d3dx.maths.values import D3DXPLANE, D3DXVECTOR2, D3DXVECTOR3, D3DXVECTOR4, Like, read_matrix
from d3d2gl.observer import tolerate

__all__ = [
    "D3DXPlaneTransformArray", "D3DXVec2TransformArray", "D3DXVec2TransformCoordArray", "D3DXVec2TransformNormalArray",
    "D3DXVec3ProjectArray", "D3DXVec3TransformArray", "D3DXVec3TransformCoordArray", "D3DXVec3TransformNormalArray",
    "D3DXVec3UnprojectArray", "D3DXVec4TransformArray",
]  # fmt: skip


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


def _deliver(target: Any, stride: int | None, kind: Any, results: NDArray[Any]) -> Any:
    count, width = len(results), len(kind._fields_)
    stride = 4 * width if stride is None else arguments.unsigned(stride, "OutStride")
    if arguments.optional(target) is None:
        target = (kind * count)() if stride == 4 * width else bytearray(count * max(stride, 4 * width))
    _rows(arguments.writable(target, "pOut"), stride, count, width, "pOut")[:] = results[:, :width]
    return target


def _optional_output(function: Callable[..., Any]) -> Callable[..., Any]:
    """Decorator: ``pOut``, or both it and ``OutStride``, may be left out, and the result is then a new array."""
    total = len(inspect.signature(function).parameters)

    @functools.wraps(function)
    def call(*values: Any, **keywords: Any) -> Any:
        missing = total - len(values) - len(keywords)
        return function(*[None] * (missing if missing <= 2 else 0), *values, **keywords)

    return call


@_optional_output
def D3DXVec2TransformArray(pOut: Any, OutStride: int, pV: Any, VStride: int, pM: Like, n: int) -> Any:
    results = _transform(read_vectors(pV, VStride, n, 2, "pV"), read_matrix(pM, "pM"))
    return _deliver(pOut, OutStride, D3DXVECTOR4, results)


@_optional_output
def D3DXVec2TransformCoordArray(pOut: Any, OutStride: int, pV: Any, VStride: int, pM: Like, n: int) -> Any:
    results = _transform(read_vectors(pV, VStride, n, 2, "pV"), read_matrix(pM, "pM"), project=True)
    return _deliver(pOut, OutStride, D3DXVECTOR2, results)


@_optional_output
def D3DXVec2TransformNormalArray(pOut: Any, OutStride: int, pV: Any, VStride: int, pM: Like, n: int) -> Any:
    results = _transform(read_vectors(pV, VStride, n, 2, "pV"), read_matrix(pM, "pM"), w=0.0)
    return _deliver(pOut, OutStride, D3DXVECTOR2, results)


@_optional_output
def D3DXVec3TransformArray(pOut: Any, OutStride: int, pV: Any, VStride: int, pM: Like, n: int) -> Any:
    results = _transform(read_vectors(pV, VStride, n, 3, "pV"), read_matrix(pM, "pM"))
    return _deliver(pOut, OutStride, D3DXVECTOR4, results)


@_optional_output
def D3DXVec3TransformCoordArray(pOut: Any, OutStride: int, pV: Any, VStride: int, pM: Like, n: int) -> Any:
    results = _transform(read_vectors(pV, VStride, n, 3, "pV"), read_matrix(pM, "pM"), project=True)
    return _deliver(pOut, OutStride, D3DXVECTOR3, results)


@_optional_output
def D3DXVec3TransformNormalArray(pOut: Any, OutStride: int, pV: Any, VStride: int, pM: Like, n: int) -> Any:
    results = _transform(read_vectors(pV, VStride, n, 3, "pV"), read_matrix(pM, "pM"), w=0.0)
    return _deliver(pOut, OutStride, D3DXVECTOR3, results)


@_optional_output
def D3DXVec4TransformArray(pOut: Any, OutStride: int, pV: Any, VStride: int, pM: Like, n: int) -> Any:
    results = _transform(read_vectors(pV, VStride, n, 4, "pV"), read_matrix(pM, "pM"))
    return _deliver(pOut, OutStride, D3DXVECTOR4, results)


@_optional_output
def D3DXPlaneTransformArray(pOut: Any, OutStride: int, pP: Any, PStride: int, pM: Like, n: int) -> Any:
    results = _transform(read_vectors(pP, PStride, n, 4, "pP"), read_matrix(pM, "pM"))
    return _deliver(pOut, OutStride, D3DXPLANE, results)


@_optional_output
def D3DXVec3ProjectArray(
    pOut: Any,
    OutStride: int,
    pV: Any,
    VStride: int,
    pViewport: Like,
    pProjection: Like,
    pView: Like,
    pWorld: Like,
    n: int,
) -> Any:
    m = to_screen(pViewport, pProjection, pView, pWorld)
    return _deliver(pOut, OutStride, D3DXVECTOR3, _transform(read_vectors(pV, VStride, n, 3, "pV"), m, project=True))


@_optional_output
def D3DXVec3UnprojectArray(
    pOut: Any,
    OutStride: int,
    pV: Any,
    VStride: int,
    pViewport: Like,
    pProjection: Like,
    pView: Like,
    pWorld: Like,
    n: int,
) -> Any:
    m = from_screen(pViewport, pProjection, pView, pWorld)
    return _deliver(pOut, OutStride, D3DXVECTOR3, _transform(read_vectors(pV, VStride, n, 3, "pV"), m, project=True))
