"""Which pixels triangles, lines and points cover, and what is interpolated across them."""

import random

import pytest
from drawing import *


def white(*points):
    return [(at(*point), WHITE) for point in points]


def by_top_left_rule(corners):
    (ax, ay), (bx, by), (cx, cy) = corners
    if (bx - ax) * (cy - ay) < (by - ay) * (cx - ax):
        corners = corners[::-1]

    def is_inside(x, y, start, end):
        dx, dy = end[0] - start[0], end[1] - start[1]
        side = dx * (y - start[1]) - dy * (x - start[0])
        return side > 0 or (side == 0 and (dy < 0 or (dy == 0 and dx > 0)))

    return {(x, y) for x, y in area(*WHOLE) if all(is_inside(x, y, corners[n - 1], corners[n]) for n in range(3))}


@pytest.mark.parametrize("steps_per_pixel", [1, 2, 4])
def test_triangles_follow_the_top_left_rule(device, steps_per_pixel):
    numbers = random.Random(steps_per_pixel)
    render_states(device, CULLMODE=D3DCULL_NONE)
    for _ in range(40):
        corners = [[numbers.randint(0, 15 * steps_per_pixel) / steps_per_pixel for _ in "xy"] for _ in range(3)]
        clear(device)
        draw(device, COLORED, white(*corners))
        assert covered(device) == by_top_left_rule(corners), corners


def test_transformed_vertices_follow_the_same_rule(device):
    render_states(device, LIGHTING=False)
    draw(device, D3DFVF_XYZ, [floats(x / 8 - 1, 1 - y / 8, 0.5) for y in (3, 9) for x in (2, 7)])
    assert covered(device) == area(2, 3, 7, 9)


@pytest.mark.parametrize(
    ("kind", "corners"),
    [
        (D3DPT_TRIANGLELIST, [(1, 1), (6, 1), (1, 6), (6, 1), (6, 6), (1, 6)]),
        (D3DPT_TRIANGLESTRIP, [(1, 6), (1, 1), (3, 6), (3, 1), (6, 6), (6, 1)]),
        (D3DPT_TRIANGLEFAN, [(1, 1), (6, 1), (6, 3), (6, 6), (1, 6)]),
    ],
)
@pytest.mark.parametrize("cull", [D3DCULL_NONE, D3DCULL_CCW, D3DCULL_CW])
def test_clockwise_triangles_tile_without_overlap_unless_culled(device, kind, corners, cull):
    render_states(device, CULLMODE=cull, ALPHABLENDENABLE=True, DESTBLEND=D3DBLEND_ONE)
    draw(device, COLORED, [(at(*corner), 0x10) for corner in corners], kind)
    assert covered(device) == covered(device, BLACK | 0x10) == (set() if cull == D3DCULL_CW else area(1, 1, 6, 6))


@pytest.mark.parametrize(
    ("kind", "corners", "expected"),
    [
        (D3DPT_TRIANGLESTRIP, [(0, 0), (16, 0), (0, 16), (16, 16)], {(2, 2): RED, (13, 13): GREEN}),
        (D3DPT_TRIANGLEFAN, [(0, 0), (16, 0), (16, 16), (0, 16)], {(13, 2): GREEN, (2, 13): BLUE}),
        (D3DPT_LINESTRIP, [(1, 1), (9, 1), (9, 9), (1, 9)], {(5, 1): RED, (9, 5): GREEN, (5, 9): BLUE}),
    ],
)
@pytest.mark.parametrize("repeats", [1, 3])
def test_flat_shading_takes_the_first_vertex_and_in_a_fan_the_second(device, kind, corners, expected, repeats):
    render_states(device, SHADEMODE=D3DSHADE_FLAT)
    for _ in range(repeats):
        draw(device, COLORED, [(at(*xy), c) for xy, c in zip(corners, (RED, GREEN, BLUE, WHITE), strict=True)], kind)
    assert {xy: pixel(device, *xy) for xy in expected} == expected


def test_rhw_gives_perspective(device):
    draw(device, COLORED, [(at(x, y, 0.5, rhw), c) for y in (0, 16) for x, rhw, c in ((0, 1, BLACK), (16, 3, WHITE))])
    assert pixel(device, 8, 8) == near(grey(3 / (1 + 3)))


@pytest.mark.parametrize("step", [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)])
@pytest.mark.parametrize("last_pixel", [True, False])
def test_a_line_has_its_last_pixel_only_when_asked(device, step, last_pixel):
    points = [(8 + n * step[0], 8 + n * step[1]) for n in range(6)]
    render_states(device, LASTPIXEL=last_pixel)
    draw(device, COLORED, white(points[0], points[-1]), D3DPT_LINELIST)
    assert covered(device) == set(points if last_pixel else points[:-1])


def test_a_sloping_line_takes_the_nearest_pixel_of_each_column(device):
    draw(device, COLORED, white((1, 2), (13, 6)), D3DPT_LINELIST)
    assert covered(device) == {(1 + n, 2 + round(n / 3)) for n in range(13)}


@pytest.mark.parametrize("last_pixel", [True, False])
def test_a_line_is_shaded_from_end_to_end(device, last_pixel):
    render_states(device, LASTPIXEL=last_pixel)
    draw(device, COLORED, [(at(2, 4), 0xFF000020), (at(6, 4), 0xFF0000E0)], D3DPT_LINELIST)
    assert read(device)[4, 2:6].tolist() == [near(BLACK | level) for level in (0x20, 0x50, 0x80, 0xB0)]


def test_a_closed_line_strip_without_last_pixels_touches_each_pixel_once(device):
    render_states(device, LASTPIXEL=False, ALPHABLENDENABLE=True, DESTBLEND=D3DBLEND_ONE)
    draw(device, COLORED, [(at(*xy), 0x10) for xy in ((2, 2), (9, 2), (9, 9), (2, 9), (2, 2))], D3DPT_LINESTRIP)
    assert covered(device, BLACK | 0x10) == area(2, 2, 10, 10) - area(3, 3, 9, 9)


def test_an_antialiased_line_has_partly_covered_pixels(device):
    render_states(device, ALPHABLENDENABLE=True, SRCBLEND=D3DBLEND_SRCALPHA, DESTBLEND=D3DBLEND_INVSRCALPHA)
    render_states(device, ANTIALIASEDLINEENABLE=True)
    draw(device, COLORED, white((1, 2), (14, 7)), D3DPT_LINELIST)
    assert any(40 < color & 255 < 215 for color in colors(device))


def test_wireframe_draws_the_edges_of_unculled_triangles(device):
    render_states(device, FILLMODE=D3DFILL_WIREFRAME)
    draw(device, COLORED, white((2, 2), (10, 2), (2, 10), (14, 14), (14, 8), (8, 14)), D3DPT_TRIANGLELIST)
    assert covered(device) == {xy for n in range(9) for xy in ((2 + n, 2), (2, 2 + n), (2 + n, 10 - n))}


def test_point_fill_draws_the_corners(device):
    render_states(device, FILLMODE=D3DFILL_POINT)
    draw(device, COLORED, white((2, 2), (10, 2), (2, 10)))
    assert covered(device) == {(2, 2), (10, 2), (2, 10)}


@pytest.mark.parametrize(
    ("states", "expected"),
    [
        ({}, (8, 8, 9, 9)),
        ({"POINTSIZE": 3.0}, (7, 7, 10, 10)),
        ({"POINTSIZE": 4.0}, (6, 6, 10, 10)),
        ({"POINTSIZE": 9.0, "POINTSIZE_MAX": 5.0}, (6, 6, 11, 11)),
        ({"POINTSIZE": 1.0, "POINTSIZE_MIN": 3.0}, (7, 7, 10, 10)),
        ({"POINTSIZE": 3.0, "CULLMODE": D3DCULL_CW, "FILLMODE": D3DFILL_WIREFRAME}, (7, 7, 10, 10)),
        ({"POINTSIZE": 3.0, "POINTSCALEENABLE": True}, (7, 7, 10, 10)),  # Pretransformed points do not scale.
    ],
)
def test_a_point_is_a_square(device, states, expected):
    render_states(device, **states)
    draw(device, COLORED, white((8, 8)), D3DPT_POINTLIST)
    assert covered(device) == area(*expected)


def test_a_vertex_has_its_own_point_size(device):
    render_states(device, POINTSIZE=7.0)
    draw(device, COLORED | D3DFVF_PSIZE, [(at(2, 2), 1.0, WHITE), (at(9, 9), 3.0, WHITE)], D3DPT_POINTLIST)
    assert covered(device) == {(2, 2)} | area(8, 8, 11, 11)


def test_a_point_whose_centre_is_outside_is_clipped_and_not_dropped(device):
    render_states(device, POINTSIZE=7.0)
    draw(device, COLORED, white((-2, 8)), D3DPT_POINTLIST)
    assert covered(device) == area(0, 5, 2, 12)


@pytest.mark.parametrize(("a", "b", "c"), [(4.0, 0.0, 0.0), (0.0, 8.0, 0.0), (0.0, 0.0, 16.0), (1.0, 4.0, 4.0)])
def test_point_scale_is_viewport_height_times_size_over_root_of_attenuation(device, a, b, c):
    render_states(device, LIGHTING=False, POINTSCALEENABLE=True, POINTSIZE=10 / 16)
    render_states(device, POINTSCALE_A=a, POINTSCALE_B=b, POINTSCALE_C=c)  # Each sums to 4 at a distance of 0.5.
    draw(device, D3DFVF_XYZ, [floats(0, 0, 0.5)], D3DPT_POINTLIST)
    assert covered(device) == area(6, 6, 11, 11)


@pytest.mark.parametrize(("sprites", "expected"), [(True, [RED, GREEN, BLUE, YELLOW]), (False, [GREEN] * 4)])
def test_a_sprite_shows_its_whole_texture_upright(device, sprites, expected):
    device.SetTexture(0, new_texture(device, [[RED, GREEN], [BLUE, YELLOW]]))
    render_states(device, POINTSPRITEENABLE=sprites, POINTSIZE=12.0)
    draw(device, TEXTURED, [(at(8, 8), 0.75, 0.25)], D3DPT_POINTLIST)
    assert quarters(device) == expected


def test_a_sprite_needs_no_texture_coordinates(device):
    device.SetTexture(0, new_texture(device, [[RED, GREEN], [BLUE, YELLOW]]))
    render_states(device, POINTSPRITEENABLE=True, POINTSIZE=12.0, LIGHTING=False)
    draw(device, D3DFVF_XYZ, [floats(0, 0, 0.5)], D3DPT_POINTLIST)
    assert quarters(device) == [RED, GREEN, BLUE, YELLOW]


def test_the_viewport_places_transformed_vertices_and_only_clips_pretransformed_ones(device):
    device.SetViewport((4, 2, 8, 12, 0.0, 1.0))
    render_states(device, LIGHTING=False)
    fill(device, RED, (0, 0, 6, 6))
    draw(device, D3DFVF_XYZ, [floats(x, y, 0.5) for y in (0, -5) for x in (0, 5)])
    assert covered(device, RED) == area(4, 2, 6, 6)
    assert covered(device, WHITE) == area(8, 8, 12, 14)


@pytest.mark.parametrize("enabled", [True, False])
def test_scissor(device, enabled):
    device.SetScissorRect((3, 1, 7, 12))
    render_states(device, SCISSORTESTENABLE=enabled)
    fill(device, RED)
    assert covered(device) == (area(3, 1, 7, 12) if enabled else area(*WHOLE))


def test_clip_planes_are_in_world_space(device):
    device.SetTransform(D3DTS_WORLD, translation(x=0.25))
    device.SetTransform(D3DTS_VIEW, translation(x=-0.5))
    device.SetClipPlane(1, (1, 0, 0, 1 / 16))
    device.SetClipPlane(5, (0, 1, 0, -1 / 16))
    device.SetClipPlane(2, (0, 0, 0, -1))  # Not enabled
    render_states(device, LIGHTING=False, CLIPPLANEENABLE=D3DCLIPPLANE1 | D3DCLIPPLANE5)
    draw(device, D3DFVF_XYZ, [floats(x, y, 0.5) for x, y in CORNERS])
    assert covered(device) == area(4, 0, 16, 8)


def test_clip_planes_cut_lines_and_points(device):
    device.SetClipPlane(0, (1, 0, 0, 1 / 16))
    render_states(device, LIGHTING=False, CLIPPLANEENABLE=1)
    draw(device, D3DFVF_XYZ, [floats(-0.5, 0.5, 0.5), floats(0.5, 0.5, 0.5)], D3DPT_POINTLIST)
    draw(device, D3DFVF_XYZ, [floats(-0.75, 0, 0.5), floats(2, 0, 0.5)], D3DPT_LINELIST)
    assert covered(device) - {(7, 8)} == {(12, 4)} | area(8, 8, 16, 9)  # The cut lies on pixel 7's edge.


def test_point_fill_keeps_its_size_with_wrapping(device):
    render_states(device, FILLMODE=D3DFILL_POINT, POINTSIZE=3.0, WRAP0=D3DWRAP_U)
    device.SetTexture(0, new_texture(device, [[WHITE]]))
    draw(device, TEXTURED, [(at(x, y), floats(0, 0)) for x, y in ((2, 2), (12, 2), (2, 12))])
    assert covered(device) == area(1, 1, 4, 4) | area(11, 1, 14, 4) | area(1, 11, 4, 14)


def test_clip_planes_need_no_block_that_glsl_330_cannot_declare(device):
    render_states(device, CLIPPLANEENABLE=3)
    device.SetFVF(D3DFVF_XYZ)
    geometry = device.glsl(D3DPT_POINTLIST).geometry
    assert "gl_ClipDistance[1]" in geometry
    assert "gl_PerVertex" not in geometry  # Mesa accepts it, but it came with GLSL 4.10.


def test_the_corners_of_point_fill_can_be_sprites(device):
    render_states(device, FILLMODE=D3DFILL_POINT, POINTSIZE=4.0, POINTSPRITEENABLE=True)
    device.SetTexture(0, new_texture(device, [[RED, GREEN], [BLUE, WHITE]]))
    draw(device, D3DFVF_XYZRHW, [at(3.5, 3.5), at(11.5, 3.5), at(3.5, 11.5)])
    assert read(device)[2:6:3, 2:6:3].tolist() == [[RED, GREEN], [BLUE, WHITE]]


def test_a_wireframe_is_antialiased_like_a_line(device):
    render_states(device, FILLMODE=D3DFILL_WIREFRAME, ANTIALIASEDLINEENABLE=True, ALPHABLENDENABLE=True)
    render_states(device, SRCBLEND=D3DBLEND_SRCALPHA, DESTBLEND=D3DBLEND_INVSRCALPHA)
    draw(device, COLORED, [(at(1, 1), WHITE), (at(14, 5), WHITE), (at(4, 14), WHITE)])
    assert len(colors(device)) > 4
