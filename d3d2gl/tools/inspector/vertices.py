"""All of a draw's vertices: their bytes, which vertices.js decodes, their places on the screen and their matrices."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.probes import clip_positions
from d3d2gl.tools.debug.state_values import names_in
from d3d2gl.tools.inspector.pool import Pool
from d3d2gl.translate.layout import ELEMENT_TYPES, Element

#: Past this, only the draws at an examined pixel keep their vertices, for as much again.
VERTEX_BUDGET = 48 << 20
#: Later instances are left out once a draw has so many vertices in all.
_MOST_INSTANCED = 1 << 18
_PACKED_INDICES = D3DDECLTYPE_UBYTE4, D3DDECLTYPE_UBYTE4N, D3DDECLTYPE_D3DCOLOR, D3DDECLTYPE_FLOAT1
_JOINS = {D3DPT_LINESTRIP: "strip", D3DPT_TRIANGLESTRIP: "strip", D3DPT_TRIANGLEFAN: "fan"}


class Blend(NamedTuple):
    """A row for each vertex: the numbers of its world matrices, and their weights."""

    matrices: NDArray[np.uint8]
    weights: NDArray[np.float32]


def _element(draw: Draw, semantic: str) -> Element | None:
    element = draw.layout.by_semantic.get(semantic)
    return element if element and element.stream in draw.streams else None


def _four_floats(draw: Draw, element: Element, numbers: NDArray[np.int64]) -> NDArray[np.float32]:
    stored = draw.values(element, numbers)
    if element.type == D3DDECLTYPE_D3DCOLOR:
        stored = stored.view(np.uint8)[:, [2, 1, 0, 3]]
    floats = np.tile(np.array([0, 0, 0, 1], np.float32), (len(numbers), 1))
    floats[:, : stored.shape[1]] = stored / ELEMENT_TYPES[element.type].scale
    return floats


def existing_vertices(draw: Draw) -> NDArray[np.int64]:
    """The number of each vertex that the draw reads and its streams hold, once."""
    numbers = np.unique(draw.numbers)
    return np.asarray(numbers[draw.has_vertices(numbers)])


@np.errstate(all="ignore")
def blend_of(draw: Draw) -> Blend | None:
    """For ``existing_vertices``, if fixed function blends them."""
    mode, is_indexed = draw.state(D3DRS_VERTEXBLEND), draw.state(D3DRS_INDEXEDVERTEXBLENDENABLE)
    if draw.vertex_shader or draw.layout.pretransformed:
        return None
    if not (D3DVBF_1WEIGHTS <= mode <= D3DVBF_3WEIGHTS or (mode == D3DVBF_0WEIGHTS and is_indexed)):
        return None
    numbers, count = existing_vertices(draw), 1 if mode == D3DVBF_0WEIGHTS else mode + 1
    matrices = np.tile(np.arange(4, dtype=np.uint8), (len(numbers), 1))
    weights = np.zeros((len(numbers), 4), np.float32)
    if element := _element(draw, "blendweight0"):
        weights = _four_floats(draw, element, numbers)
    if is_indexed and (element := _element(draw, "blendindices0")):
        is_packed = element.type in _PACKED_INDICES
        stored = draw.values(element, numbers).view(np.uint8) if is_packed else _four_floats(draw, element, numbers)
        matrices = stored.astype(np.int64).astype(np.uint8)
    weights[:, count - 1] = 1 - weights[:, : count - 1].sum(axis=1)
    weights[abs(weights) < 1e-6] = 0  # What rounding leaves of the last weight
    return Blend(matrices[:, :count], weights[:, :count])


@np.errstate(all="ignore")
def _places(draw: Draw, numbers: NDArray[np.int64], instances: int) -> NDArray[np.float32] | None:
    """Pixel coordinates and depth, all times w, and w. So a corner may lie behind the camera."""
    if not (position := _element(draw, "position0")) and not draw.vertex_shader:
        return None
    if position and draw.layout.pretransformed:
        places = _four_floats(draw, position, numbers)
        places[:, 3] = 1
        return places
    port = draw.device.GetViewport()
    places = clip_positions(draw, np.tile(numbers, instances), np.repeat(np.arange(instances), len(numbers)))
    places[:, :2] *= port.Width / 2, -port.Height / 2
    places[:, :2] += places[:, 3:] * (port.X + port.Width / 2, port.Y + port.Height / 2)
    return places


def _winner(draw: Draw) -> str:
    """Which of the primitives at one pixel is left."""
    if draw.tests_depth and draw.state(D3DRS_ZWRITEENABLE):
        if draw.state(D3DRS_ZFUNC) in (D3DCMP_LESS, D3DCMP_LESSEQUAL):
            return "nearest"
        if draw.state(D3DRS_ZFUNC) in (D3DCMP_GREATER, D3DCMP_GREATEREQUAL):
            return "farthest"
    return "last"


def _format(draw: Draw) -> dict[str, Any]:
    """What many draws have in common."""
    fvf, divisors = draw.device.GetFVF(), draw.instance_divisors
    return {
        "name": f"FVF 0x{fvf:X}" if fvf else "Declaration",
        "streams": {
            number: {"stride": stride, "offset": offset, "size": draw.extent(number), "divisor": divisors.get(number)}
            for number, (_, offset, stride) in draw.streams.items()
        },
        "elements": [
            {
                "semantic": each.semantic,
                "type": names_in(D3DDECLTYPE)[each.type].removeprefix("D3DDECLTYPE_"),
                "stream": each.stream,
                "offset": each.offset,
                "dtype": ELEMENT_TYPES[each.type].dtype,
                "items": ELEMENT_TYPES[each.type].items,
            }
            for each in draw.layout.elements
        ],
        "corners": draw.topology,
        "joins": _JOINS.get(draw.primitive_type, "list"),
        "pretransformed": draw.layout.pretransformed,
        "shaded": bool(draw.vertex_shader),
        "culls": {D3DCULL_CW: "clockwise", D3DCULL_CCW: "counter-clockwise"}.get(draw.state(D3DRS_CULLMODE)),
        "winner": _winner(draw),
    }


def describe_vertices(draw: Draw, blend: Blend | None, pool: Pool, is_examined: bool) -> dict[str, Any]:
    """A vertex is stored once. Its data is pooled apart from its place, since a mesh is often drawn again."""
    numbers, found = existing_vertices(draw), {"format": pool.add(_format(draw)), "total": len(draw.numbers)}
    instances = min(draw.instance_count, max(_MOST_INSTANCED // max(len(numbers), 1), 1))
    size = 4 * len(draw.numbers) + len(numbers) * (16 * instances + sum(map(draw.extent, draw.streams)))
    if pool.array_bytes + size > VERTEX_BUDGET * (1 + is_examined):
        return found | {"note": "The page has no space left for this draw's vertices. Inspect one of its pixels."}
    if not len(numbers):
        return found | {"note": "The draw's vertices all lie past the end of their data."}
    streams = {}
    for stream in draw.streams:
        rows = np.arange(instances) if stream in draw.instance_divisors else numbers
        streams[stream] = pool.add_array(draw.raw(stream, 0, draw.extent(stream), rows, instances=rows))
    rows = np.where(draw.has_vertices(draw.numbers), np.searchsorted(numbers, draw.numbers), -1)
    arrays: dict[str, NDArray[Any]] = {"numbers": numbers.astype(np.uint32), "order": rows.astype(np.int32)}
    arrays |= blend._asdict() if blend else {}
    if (places := _places(draw, numbers, instances)) is not None:
        arrays["places"] = places
    if draw.instance_count > 1:
        found |= {"instances": draw.instance_count, "storedInstances": instances}
    return found | {"streams": streams} | {name: pool.add_array(array) for name, array in arrays.items()}
