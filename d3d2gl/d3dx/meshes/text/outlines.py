"""Characters as polygons and triangles. fontTools reads the outlines, and Manifold unites and fills them."""

import functools
import io
import itertools
import math
from typing import Any, NamedTuple

import manifold3d
import numpy as np
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont
from numpy.typing import NDArray

from d3d2gl.api.errors import failure
from d3d2gl.d3dx.drawing2d.faces import Face, fallback_faces, find_face
from d3d2gl.d3dx.drawing2d.names import FW_NORMAL, FW_SEMIBOLD
from d3d2gl.d3dx.meshes.geometry import Indices
from d3d2gl.d3dx.meshes.text.gdi import LOGFONT
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA

_SLANT = 0.21  # The tangent of the usual 12 degrees
_THICKENING = 1 / 48
_FINEST_DEVIATION = 1e-6
_SYMBOL_CODES = 0xF000  # Where a symbol font, such as Wingdings, keeps its characters


class Outline(NamedTuple):
    """In units of the font's cell height. Contours have the ink on their left."""

    contours: list[NDArray[np.float64]]
    triangles: Indices
    advance: float


class _Font:
    def __init__(self, face: Face) -> None:
        font = TTFont(io.BytesIO(face.path.read_bytes()), fontNumber=face.number, lazy=True)
        self.glyphs, self.missing, self.em = font.getGlyphSet(), font.getGlyphName(0), font["head"].unitsPerEm
        self.names: dict[int, str] = font.getBestCmap() or {
            code % _SYMBOL_CODES: name for table in font["cmap"].tables for code, name in table.cmap.items()
        }
        cell = font["OS/2"].usWinAscent + font["OS/2"].usWinDescent if "OS/2" in font else 0
        self.ems_in_cell: float = cell / self.em or 1.0


@functools.lru_cache(maxsize=4)
def _font(face: Face) -> _Font:
    try:
        return _Font(face)
    except Exception as error:  # fontTools has no one class for what a damaged table makes it raise.
        raise failure(D3DXERR_INVALIDDATA, f"{face.path} has no outlines that can be read: {error}") from error


@functools.cache
def _characters(face: Face) -> frozenset[int]:
    try:
        with TTFont(face.path, fontNumber=face.number, lazy=True) as font:
            return frozenset(font.getBestCmap() if {"glyf", "CFF ", "CFF2"} & set(font.keys()) else ())
    except Exception:  # A font that the application did not ask for may not fail its call.
        return frozenset()


class _Flattener(BasePen):  # type: ignore[misc]
    """Replaces each curve by chords that stay within a distance of it."""

    def __init__(self, glyphs: Any, deviation: float) -> None:
        super().__init__(glyphs)
        self._deviation = deviation
        self.contours: list[list[Any]] = []

    def _moveTo(self, point: Any) -> None:
        self.contours.append([point])

    def _lineTo(self, point: Any) -> None:
        self.contours[-1].append(point)

    def _curveToOne(self, *points: Any) -> None:
        control = np.array([self._getCurrentPoint(), *points], float)
        bend = 6 * np.linalg.norm(np.diff(control, 2, 0), axis=1).max()
        t = np.linspace(0, 1, max(math.ceil(math.sqrt(bend / 8 / self._deviation)), 1) + 1)[1:]
        self.contours[-1].extend(np.c_[(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3] @ control)


def _filled(contours: list[list[Any]]) -> Any:
    """TrueType's outlines run clockwise and PostScript's the other way, and a mirrored part turns over."""
    polygons = [np.array(contour, float) for contour in contours if len(contour) > 2]
    return manifold3d.CrossSection.non_zero(polygons) if polygons else manifold3d.CrossSection()


def outline(description: LOGFONT, character: str, deviation: float) -> Outline:
    """What the face lacks comes from another, and a weight or a slant that it lacks is imitated."""
    weight, is_italic, code = description.lfWeight or FW_NORMAL, bool(description.lfItalic), ord(character)
    face = find_face(description.lfFaceName, weight, is_italic, description.lfPitchAndFamily)
    ems_in_cell = _font(face).ems_in_cell
    if code not in _font(face).names and character.isprintable():
        face = next(itertools.chain((each for each in fallback_faces(weight) if code in _characters(each)), [face]))
    font = _font(face)
    cell = font.em * ems_in_cell
    glyph = font.glyphs[font.names.get(code, font.missing)]
    pen = _Flattener(font.glyphs, max(deviation * cell, _FINEST_DEVIATION * cell) if deviation else 1.0)
    glyph.draw(pen)
    shape, advance = _filled(pen.contours), glyph.width
    if weight >= FW_SEMIBOLD > face.weight:
        spread = _THICKENING * font.em
        shape, advance = shape.offset(spread, manifold3d.JoinType.Miter).translate((spread, 0)), advance + 2 * spread
    slant = _SLANT if is_italic and not face.is_italic else 0.0
    contours = [polygon @ np.array([[1, 0], [slant, 1]]) / cell for polygon in shape.to_polygons()]
    triangles = manifold3d.triangulate(contours) if contours else np.empty((0, 3))
    return Outline(contours, triangles.astype(np.int64), advance / cell)
