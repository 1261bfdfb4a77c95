"""``D3DXCreateText``, with a font whose shapes are known."""

import numpy as np
import pytest
from mesh_arrays import faces_of, triangles_of, vertices_of, volume_of
from pytest import approx
from system_tools import require_packages

from d3d2gl import *
from d3d2gl.d3dx import *

require_packages("fontTools", "manifold3d")

from fontTools.fontBuilder import FontBuilder  # noqa: E402
from fontTools.pens.ttGlyphPen import TTGlyphPen  # noqa: E402


def glyph(*boxes, arch=False):
    """Boxes as left, bottom, right and top. One whose left and right are swapped is a hole."""
    pen = TTGlyphPen(None)
    for left, bottom, right, top in boxes:
        pen.moveTo((left, bottom))
        for point in (left, top), (right, top), (right, bottom):
            pen.lineTo(point)
        pen.closePath()
    if arch:
        pen.moveTo((0, 0))
        pen.qCurveTo((500, 1000), (1000, 0))
        pen.closePath()
    return pen.glyph()


@pytest.fixture(scope="module")
def face(tmp_path_factory):
    """Its cell is 1000 units high."""
    glyphs = {
        ".notdef": glyph((0, 0, 100, 100)),
        "space": glyph(),
        "o": glyph((0, 0, 500, 500), (400, 100, 100, 400)),
        "t": glyph((0, 200, 600, 300), (200, -100, 300, 500)),
        "n": glyph(arch=True),
    }
    builder, path = FontBuilder(800), tmp_path_factory.mktemp("fonts") / "blocks.ttf"
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(" "): "space"} | {ord(name): name for name in "otn"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (700, 0)))
    builder.setupHorizontalHeader(ascent=750, descent=-250)
    builder.setupNameTable({"familyName": "Test Blocks", "styleName": "Regular"})
    builder.setupOS2(usWinAscent=750, usWinDescent=250)
    builder.setupPost()
    builder.save(path)
    AddFontResource(path)
    yield "Test Blocks"
    RemoveFontResource(path)


def test_text_is_solid_with_holes_and_without_overlaps(device, face):
    mesh, adjacency, metrics = D3DXCreateText(device, face, "o t", 0.001, 0.5)
    assert (mesh.GetFVF(), mesh.GetOptions()) == (D3DFVF_XYZ | D3DFVF_NORMAL, D3DXMESH_MANAGED)
    assert volume_of(mesh) == approx(0.5 * (0.25 - 0.09 + 0.06 + 0.06 - 0.01), rel=1e-5)
    points = vertices_of(mesh)[:, :3]
    assert [*points.min(0), *points.max(0)] == approx([0, -0.1, -0.5, 2, 0.5, 0])
    assert UNUSED32 not in np.frombuffer(adjacency, "u4") and D3DXValidMesh(mesh, adjacency) is None
    a, b, c = triangles_of(mesh).swapaxes(0, 1)
    flat = np.cross(b - a, c - a)
    assert (vertices_of(mesh)[faces_of(mesh), 3:] * flat[:, None]).sum(2) / np.linalg.norm(flat, axis=1)[
        :, None
    ] == approx(1)
    assert np.frombuffer(metrics[2], "f4") == approx([0.6, 0.6, 0, 0.5, 0.7, 0])
    assert np.frombuffer(metrics[1], "f4") == approx([0, 0, 0, 0, 0.7, 0])


@pytest.mark.parametrize("deviation", [0.01, 0.001, 0])
def test_a_curve_is_kept_within_the_deviation_and_is_smooth(device, face, deviation):
    mesh = D3DXCreateText(device, face, "n", deviation, 1)[0]
    longest = np.diff(np.unique(vertices_of(mesh)[:, 0])).max()
    assert (deviation or 0.001) / 2 < longest**2 / 2 < (deviation or 0.001) * 1.001  # The sag of y = 2x(1 - x)
    x, y, _z, nx, ny, nz = vertices_of(mesh).T
    on_wall = (y > 0.001) & (nz == 0)
    assert -nx[on_wall] / ny[on_wall] == approx(2 - 4 * x[on_wall], abs=1e-3)


def test_the_gdi_lines_of_a_sample_choose_the_font(device, face):
    hdc = CreateCompatibleDC(0)
    height = -MulDiv(11, GetDeviceCaps(hdc, LOGPIXELSY), 72)
    font = CreateFont(height, 0, 0, 0, FW_BOLD, True, False, False, DEFAULT_CHARSET, 0, CLIP_DEFAULT_PRECIS, 0, 0, face)
    old = SelectObject(hdc, font)
    bold_italic = D3DXCreateText(device, hdc, "o", 0.001, 1)
    assert SelectObject(hdc, old) is font and DeleteObject(font) and DeleteDC(hdc) and height == -15
    assert volume_of(bold_italic[0]) > 0.2 and bold_italic[2][0].gmfBlackBoxX > bold_italic[2][0].gmfBlackBoxY + 0.1
    SelectObject(hdc, CreateFontIndirect(LOGFONT(lfFaceName=face)))
    for context in (hdc, D3DXCreateFontIndirect(device, D3DXFONT_DESC(FaceName=face))):
        assert volume_of(D3DXCreateText(device, context, b"o", 0.001, 1)[0]) == approx(0.16)
    assert (MulDiv(-5, 1, 2), MulDiv(1, 1, 0), MulDiv(1 << 30, 4, 2)) == (-3, -1, -1)


def test_real_letters_are_closed_and_a_missing_one_comes_from_another_face(device, face):
    mesh, adjacency, _metrics = D3DXCreateText(device, None, "Direct3D Åç&@8%", 0.001, 0.4)
    assert UNUSED32 not in np.frombuffer(adjacency, "u4") and volume_of(mesh) > 0
    assert D3DXCreateText(device, face, "H", 0, 0)[2][0].gmfBlackBoxY == approx(0.69 * 0.8, abs=0.01)


@pytest.mark.parametrize(
    ("text", "depth", "cause"), [("  ", 1, "no character with any ink"), ("o", -1, "Extrusion is -1")]
)
def test_bad_calls_are_named(device, face, text, depth, cause):
    with pytest.raises(D3DError, match=cause):
        D3DXCreateText(device, face, text, 0, depth)


def test_the_gdi_lines_of_a_sample_turn_points_into_pixels():
    hdc = GetDC(0)
    assert (-MulDiv(18, GetDeviceCaps(hdc, LOGPIXELSY), 72), ReleaseDC(0, hdc), ReleaseDC(0, None)) == (-24, 1, 0)
