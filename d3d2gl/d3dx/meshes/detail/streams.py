"""A progressive mesh as bytes: a signature, the length of a JSON heading, the heading, and the history's arrays."""

import json
import math
import struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.errors import failure
from d3d2gl.api.names import D3DDECL_END, D3DMATERIAL9, D3DVERTEXELEMENT9
from d3d2gl.d3dx.meshes.declarations import read_elements, vertex_size
from d3d2gl.d3dx.meshes.definitions import D3DXEFFECTDEFAULT, D3DXEFFECTINSTANCE, D3DXMATERIAL
from d3d2gl.d3dx.meshes.detail.history import NEVER, History, Lineage
from d3d2gl.d3dx.meshes.geometry import Geometry
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA

_SIGNATURE = b"d3d2gl pmesh 1\n\0"
_LENGTH = struct.Struct("<I")
_PIECE = 1 << 24


class Saved(NamedTuple):
    history: History
    materials: list[D3DXMATERIAL]
    effects: list[D3DXEFFECTINSTANCE]


def to_bytes(saved: Saved) -> bytes:
    history, finest = saved.history, saved.history.finest
    heading = {
        "counts": [len(finest.faces), len(finest.vertices), len(history.point_positions), history.coarsest],
        "elements": [bytes(element).hex() for element in finest.elements],
        "materials": [[bytes(material.MatD3D).hex(), material.pTextureFilename] for material in saved.materials],
        "effects": [
            [effect.pEffectFilename, [[each.pParamName, each.Type, each.pValue.hex()] for each in effect.pDefaults]]
            for effect in saved.effects
        ],
    }
    text = json.dumps(heading).encode()
    numbers = finest.faces, finest.subsets, history.face_ends, *history.vertices, history.vertex_points, *history.points
    reals = history.point_positions, history.errors
    arrays = finest.vertices, *(array.astype("<u4") for array in numbers), *(array.astype("<f4") for array in reals)
    return b"".join([_SIGNATURE, _LENGTH.pack(len(text)), text, *(array.tobytes() for array in arrays)])


def _take(stream: Any, size: int) -> bytearray:
    """Piece by piece, so that a damaged count reserves no memory."""
    data = bytearray()
    while len(data) < size:
        if not (piece := stream.read(min(size - len(data), _PIECE))):
            raise ValueError("it ends too early")
        data += piece
    return data


def _read(stream: Any) -> Saved:
    if _take(stream, len(_SIGNATURE)) != _SIGNATURE:
        raise ValueError("it was not written by this library's ID3DXPMesh.Save")
    heading = json.loads(_take(stream, *_LENGTH.unpack(_take(stream, _LENGTH.size))))
    faces, vertices, points, collapses = heading["counts"]
    listed = [D3DVERTEXELEMENT9.from_buffer_copy(bytes.fromhex(text)) for text in heading["elements"]]
    elements = read_elements([*listed, D3DDECL_END()])

    def array(dtype: str, *shape: int) -> NDArray[Any]:
        return np.frombuffer(_take(stream, math.prod(shape) * np.dtype(dtype).itemsize), dtype).reshape(shape)

    def below(limit: int, *shape: int) -> NDArray[np.int64]:
        numbers = array("<u4", *shape).astype(np.int64)
        if numbers.max() >= limit:
            raise ValueError(f"it refers to number {numbers.max()} of {limit}")
        return numbers

    data = array("u1", vertices, vertex_size(elements))
    finest = Geometry(elements, data, below(vertices, faces, 3), below(NEVER + 1, faces))
    face_ends, lineage = below(NEVER + 1, faces), Lineage(below(NEVER + 1, vertices), below(vertices, vertices))
    vertex_points, point_lineage = below(points, vertices), Lineage(below(NEVER + 1, points), below(points, points))
    positions, errors = array("<f4", points, 3), array("<f4", collapses)
    history = History(finest, face_ends, lineage, point_lineage, vertex_points, positions, errors)
    if face_ends.max() <= collapses or lineage.ends.max() <= collapses:
        raise ValueError("its coarsest level is empty")
    materials = [
        D3DXMATERIAL(D3DMATERIAL9.from_buffer_copy(bytes.fromhex(c)), name) for c, name in heading["materials"]
    ]
    effects = [
        D3DXEFFECTINSTANCE(
            file, [D3DXEFFECTDEFAULT(name, kind, bytes.fromhex(value)) for name, kind, value in defaults]
        )
        for file, defaults in heading["effects"]
    ]
    return Saved(history.trimmed(0, collapses)[0], materials, effects)


def from_stream(stream: Any) -> Saved:
    """Leaves the stream just after the mesh."""
    try:
        return _read(stream)
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise failure(D3DXERR_INVALIDDATA, f"pStream holds no progressive mesh: {error}") from None
