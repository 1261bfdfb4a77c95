"""``D3DXCreateText``: outlines made solid."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl import IDirect3DDevice9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Text
from d3d2gl.api.errors import invalid_call
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.drawing2d.font import ID3DXFont
from d3d2gl.d3dx.drawing2d.names import D3DXFONT_DESC
from d3d2gl.d3dx.meshes.geometry import Indices, unit
from d3d2gl.d3dx.meshes.mesh import ID3DXMesh
from d3d2gl.d3dx.meshes.shapes import MAX_SHAPE_VERTICES, build_shape, read_lengths
from d3d2gl.d3dx.meshes.text.gdi import GLYPHMETRICSFLOAT, LOGFONT, POINTFLOAT, DeviceContext, font_of

if TYPE_CHECKING:
    from d3d2gl.d3dx.meshes.text.outlines import Outline

__all__ = ["D3DXCreateText", "D3DXCreateTextA", "D3DXCreateTextW"]

_SHARPEST_CURVE = math.cos(math.radians(35))


class _Solid(NamedTuple):
    """A character of depth 1, from z = -1 to 0."""

    points: NDArray[Any]
    normals: NDArray[Any]
    faces: Indices


def _in_layer(flat: NDArray[Any], z: float) -> NDArray[Any]:
    return np.column_stack([flat, np.full(len(flat), z)])


def _wall(contour: NDArray[Any]) -> _Solid:
    """A point on a curve has one normal, and a corner one for each side."""
    leaving = unit(np.roll(contour, -1, 0) - contour) @ np.array([[0, -1], [1, 0]])
    arriving = np.roll(leaving, 1, 0)
    is_corner = (arriving * leaving).sum(1) < _SHARPEST_CURVE
    # Each side counts by its length, so that a straight stem stays flat where it runs into a curve.
    sides = leaving * np.linalg.norm(np.roll(contour, -1, 0) - contour, axis=1, keepdims=True)
    starts = np.cumsum(1 + is_corner) - 1
    ends = starts - is_corner
    points = np.repeat(contour, 1 + is_corner, 0)
    normals = np.repeat(unit(sides + np.roll(sides, 1, 0)), 1 + is_corner, 0)
    normals[starts[is_corner]], normals[ends[is_corner]] = leaving[is_corner], arriving[is_corner]
    a, b, count = starts, np.roll(ends, -1), len(points)
    faces = np.c_[a, b, b + count, a, b + count, a + count].reshape(-1, 3)
    return _Solid(np.r_[_in_layer(points, -1), _in_layer(points, 0)], np.tile(_in_layer(normals, 0), (2, 1)), faces)


def _joined(solids: list[_Solid]) -> _Solid:
    starts = np.cumsum([0, *(len(solid.points) for solid in solids)])
    faces = np.vstack([solid.faces + start for solid, start in zip(solids, starts, strict=False)])
    return _Solid(np.vstack([each.points for each in solids]), np.vstack([each.normals for each in solids]), faces)


def _solid(outline: "Outline") -> _Solid:
    flat = np.vstack(outline.contours)
    front = _Solid(_in_layer(flat, -1), _in_layer(0 * flat, -1), outline.triangles[:, ::-1])
    back = _Solid(_in_layer(flat, 0), _in_layer(0 * flat, 1), outline.triangles)
    return _joined([*map(_wall, outline.contours), back, front])


def _metrics(outline: "Outline") -> GLYPHMETRICSFLOAT:
    flat = np.vstack(outline.contours or [np.zeros(2)])
    (left, bottom), (right, top) = flat.min(0), flat.max(0)
    return GLYPHMETRICSFLOAT(right - left, top - bottom, POINTFLOAT(left, top), outline.advance, 0)


@explained
def D3DXCreateText(
    pDevice: IDirect3DDevice9,
    hDC: DeviceContext | ID3DXFont | LOGFONT | D3DXFONT_DESC | str | Null,
    pText: Text,
    Deviation: float,
    Extrusion: float,
) -> tuple[ID3DXMesh, ID3DXBuffer, list[GLYPHMETRICSFLOAT]]:
    """Returns ``mesh, adjacency, glyph_metrics``.

    The text stands on the x axis, in a line of height 1, and reaches from z = 0 to ``-Extrusion``.
    """
    from d3d2gl.d3dx.meshes.text.outlines import outline  # Its libraries are slow to import.

    font, text = font_of(hDC), arguments.string(pText, "pText").partition("\0")[0]
    deviation, depth = read_lengths(Deviation=Deviation, Extrusion=Extrusion)
    outlines = {character: outline(font, character, deviation) for character in dict.fromkeys(text)}
    solids = {character: _solid(each) for character, each in outlines.items() if each.contours}
    if not solids:
        raise invalid_call("pText has no character with any ink, and a mesh needs faces")
    if sum(len(solids[character].points) for character in text if character in solids) > MAX_SHAPE_VERTICES:
        raise invalid_call(f"the text needs more than the limit of {MAX_SHAPE_VERTICES:,} vertices")
    pens = np.cumsum([0, *(outlines[character].advance for character in text)])
    placed = [(solids[character], pen) for character, pen in zip(text, pens, strict=False) if character in solids]
    points, normals, faces = _joined([solid._replace(points=solid.points + (pen, 0, 0)) for solid, pen in placed])
    # Characters that touch are still solids of their own.
    joints = np.c_[points, np.repeat(np.arange(len(placed)), [len(solid.points) for solid, _pen in placed])]
    mesh, adjacency = build_shape(pDevice, points * (1, 1, depth), normals, faces, joints=joints)
    return mesh, adjacency, [_metrics(outlines[character]) for character in text]


D3DXCreateTextA = D3DXCreateTextW = D3DXCreateText
