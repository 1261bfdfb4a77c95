import numpy as np
import pytest
from d3dx_pictures import DrawCounter, drawn, ink_box

from d3d2gl import *
from d3d2gl.d3dx import *

WHITE = 0xFFFFFFFF


@pytest.fixture
def line(device):
    return D3DXCreateLine(device)


def strip(device, line, *points, colour=WHITE):
    return drawn(device, lambda: line.Draw(points, len(points), colour))


def test_a_closed_strip_covers_each_pixel_of_its_outline_once(device, line):
    corners = [D3DXVECTOR2(x, y) for x, y in ((2, 3), (12, 3), (12, 9), (2, 9), (2, 3))]
    expected = np.zeros((64, 64))
    expected[3:10, 2:13], expected[4:9, 3:12] = 102, 0
    assert np.array_equal(strip(device, line, *corners, colour=0x66FFFFFF)[..., 0], expected)


def test_width(device, line):
    line.SetWidth(5)
    assert line.GetWidth() == 5
    assert ink_box(strip(device, line, (10, 20), (30, 20))) == (10, 18, 30, 23)


@pytest.mark.parametrize("scale", [1, 2])
def test_the_pattern_runs_on_round_a_corner(device, line, scale):
    line.SetPattern(0x0000F0C5)
    line.SetPatternScale(scale)
    lit = strip(device, line, (0, 0), (10, 0), (10, 60))[..., 0] // 255
    assert [*lit[0, :10], *lit[:60, 10]] == [0x0000F0C5 >> pixel // scale % 32 & 1 for pixel in range(70)]
    assert (line.GetPattern(), line.GetPatternScale()) == (0x0000F0C5, scale)


@pytest.mark.parametrize("width, column", [(1, [0, 191, 64, 0]), (2, [64, 255, 191, 0]), (0.5, [0, 128, 0, 0])])
def test_a_smooth_line_shades_pixels_by_their_coverage(device, line, width, column):
    line.SetAntialias(True)
    line.SetWidth(width)
    assert strip(device, line, (0, 10.25), (40, 10.25))[9:13, 20, 0] == pytest.approx(column, abs=2)


@pytest.mark.parametrize("is_gl_style, thickness", [(False, 10), (True, 8)])
def test_opengl_lines_measure_their_width_straight_up(device, line, is_gl_style, thickness):
    line.SetWidth(8)
    line.SetGLLines(is_gl_style)
    assert strip(device, line, (10, 10.3), (50, 40.3))[:, 30].any(axis=1).sum() == thickness


def test_transformed_lines_are_cut_at_the_near_plane(device, line):
    projection = D3DXMatrixPerspectiveLH(2, 2, 1, 100)
    points = [D3DXVECTOR3(0.5, 0, 4), D3DXVECTOR3(0.5, 0, -4), D3DXVECTOR3(3, 3, -4)]
    assert ink_box(drawn(device, lambda: line.DrawTransform(points, 3, projection, WHITE))) == (36, 32, 48, 33)


def test_a_long_strip_is_one_draw(device):
    counter = DrawCounter(device)
    points = np.array([(x / 20, 30 + x % 2) for x in range(1000)], "f4")
    assert drawn(device, lambda: D3DXCreateLine(counter).Draw(points, 1000, WHITE)).any()
    assert counter.draws == 1


def test_points_that_repeat_or_are_not_numbers_draw_nothing(device, line):
    assert ink_box(strip(device, line, (np.nan, 0), (1, 1), (1, 1), (5, 1), (np.inf, 1))) == (1, 1, 5, 2)


def test_bad_calls_are_refused(line):
    with pytest.raises(D3DError, match="count is 3.*holds 2"):
        line.Draw([(0, 0), (1, 1)], 3, WHITE)
    with pytest.raises(D3DError, match="fWidth is 0"):
        line.SetWidth(0)
    with pytest.raises(D3DError, match="not begun"):
        line.End()


def test_perspective_does_not_squeeze_the_pattern(device, line):
    line.SetPattern(0x0F0F0F0F)
    points, projection = [(-2, 0, 2), (20, 0, 20)], D3DXMatrixPerspectiveLH(2, 2, 1, 100)
    lit = drawn(device, lambda: line.DrawTransform(points, 2, projection, WHITE))[32, :, 0] // 255
    assert lit.tolist() == [1, 1, 1, 1, 0, 0, 0, 0] * 8
