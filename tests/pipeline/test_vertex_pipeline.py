"""Declaration types, vertex blending, tweening, lighting and fog."""

import math

import pytest
from drawing import *

POSITION = 0, 0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION, 0


def cover(device, fvf, *rest, z=0.5):
    draw(device, fvf, [(floats(x, y, z), rest) for x, y in CORNERS])


def numbers(dtype, *values):
    return np.array(values, dtype).tobytes()


@pytest.mark.parametrize(
    ("kind", "data", "expected"),
    [
        (D3DDECLTYPE_FLOAT1, numbers("f4", 0.25), (0.25, 0, 0, 1)),
        (D3DDECLTYPE_FLOAT2, numbers("f4", 0.25, 0.5), (0.25, 0.5, 0, 1)),
        (D3DDECLTYPE_FLOAT3, numbers("f4", 0.25, 0.5, -2), (0.25, 0.5, -2, 1)),
        (D3DDECLTYPE_FLOAT4, numbers("f4", 0.25, 0.5, -2, 3), (0.25, 0.5, -2, 3)),
        (D3DDECLTYPE_D3DCOLOR, pack(0x33FF6600), (1, 0.4, 0, 0.2)),
        (D3DDECLTYPE_UBYTE4, bytes([1, 2, 200, 4]), (1, 2, 200, 4)),
        (D3DDECLTYPE_SHORT2, numbers("i2", -300, 2), (-300, 2, 0, 1)),
        (D3DDECLTYPE_SHORT4, numbers("i2", -300, 2, 3, 4), (-300, 2, 3, 4)),
        (D3DDECLTYPE_UBYTE4N, bytes([255, 102, 0, 51]), (1, 0.4, 0, 0.2)),
        (D3DDECLTYPE_SHORT2N, numbers("i2", -32767, 16384), (-1, 0.5, 0, 1)),
        (D3DDECLTYPE_SHORT4N, numbers("i2", -32767, 16384, 0, 32767), (-1, 0.5, 0, 1)),
        (D3DDECLTYPE_USHORT2N, numbers("u2", 65535, 13107), (1, 0.2, 0, 1)),
        (D3DDECLTYPE_USHORT4N, numbers("u2", 65535, 13107, 0, 26214), (1, 0.2, 0, 0.4)),
        (D3DDECLTYPE_UDEC3, pack(1023 | 2 << 10 | 600 << 20 | 2 << 30), (1023, 2, 600, 1)),
        (D3DDECLTYPE_DEC3N, pack(511 | (-511 & 1023) << 10 | 100 << 20), (1, -1, 100 / 511, 1)),
        (D3DDECLTYPE_FLOAT16_2, numbers("f2", 0.25, -8), (0.25, -8, 0, 1)),
        (D3DDECLTYPE_FLOAT16_4, numbers("f2", 0.25, -8, 3, 4), (0.25, -8, 3, 4)),
    ],
)
def test_declaration_types_expand_to_four_floats(device, kind, data, expected):
    # vs_2_0: dcl_position v0; dcl_texcoord v1; mov oPos, v0; mov oT0, v1. ps_2_0: dcl t0; mov oC0, t0.
    declared = 0x0200001F, 0x80000000, 0x900F0000, 0x0200001F, 0x80000005, 0x900F0001
    moves = 0x02000001, 0xC00F0000, 0x90E40000, 0x02000001, 0xE00F0000, 0x90E40001
    shown = 0x0200001F, 0x80000000, 0xB00F0000, 0x02000001, 0x800F0800, 0xB0E40000
    device.SetVertexShader(device.CreateVertexShader(pack(0xFFFE0200, declared, moves, 0xFFFF)))
    device.SetPixelShader(device.CreatePixelShader(pack(0xFFFF0200, shown, 0xFFFF)))
    device.SetRenderTarget(0, new_target(device, pixel_format=D3DFMT_A32B32G32R32F))
    declare(device, POSITION, (0, 12, kind, D3DDECLUSAGE_TEXCOORD, 0))
    cover(device, None, data)
    assert read(device, dtype="f4")[8, 32:36].tolist() == pytest.approx(expected, abs=1e-3)


def test_a_vertex_comes_from_several_streams(device):
    render_states(device, LIGHTING=False)
    declare(device, POSITION, (3, 4, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 0))
    device.SetStreamSource(0, vertex_buffer(device, [floats(x, y, 0.5) for x, y in CORNERS]), 0, 12)
    device.SetStreamSource(3, vertex_buffer(device, [RED, RED, [RED, GREEN] * 4]), 8, 8)
    device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)
    assert colors(device) == {GREEN}
    device.SetStreamSource(3, vertex_buffer(device, [RED, BLUE]), 0, 0)  # Every vertex reads the same bytes.
    device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)
    assert colors(device) == {BLUE}


def point_lands_at(device, fvf, *vertex):
    """In pixels from the centre, where one pixel is 1/8."""
    clear(device)
    render_states(device, LIGHTING=False)
    draw(device, fvf, [vertex], D3DPT_POINTLIST)
    return [(x - 8, 8 - y) for x, y in covered(device)]


def test_world_view_and_projection_apply_in_that_order(device):
    device.SetTransform(D3DTS_WORLD, translation(x=0.25))
    device.SetTransform(D3DTS_VIEW, [[0, 1, 0, 0], [-1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    device.SetTransform(D3DTS_PROJECTION, np.diag([1, 4, 1, 2]))
    assert point_lands_at(device, D3DFVF_XYZ, floats(0, 0.5, 0.5)) == [(-2, 4)]


@pytest.mark.parametrize(
    ("fvf", "weights", "expected"),
    [(D3DFVF_XYZB1, [0.75], (6, 2)), (D3DFVF_XYZB2, [0.5, 0.25], (2, 2)), (D3DFVF_XYZB3, [0.5, 0.25, 0.125], (3, 1))],
)
def test_the_last_blend_weight_is_what_the_others_leave(device, fvf, weights, expected):
    for index, offset in enumerate([(1, 0), (0, 1), (-1, 0), (0, -1)]):
        device.SetTransform(D3DTS_WORLDMATRIX(index), translation(*offset))
    render_states(device, VERTEXBLEND=len(weights))
    assert point_lands_at(device, fvf, floats(0, 0, 0.5), weights) == [expected]


@pytest.mark.parametrize(
    ("blend", "fvf", "betas", "expected"),
    [
        (D3DVBF_0WEIGHTS, D3DFVF_XYZB1 | D3DFVF_LASTBETA_UBYTE4, [bytes([200, 7, 0, 0])], (4, 0)),
        (D3DVBF_1WEIGHTS, D3DFVF_XYZB2 | D3DFVF_LASTBETA_UBYTE4, [0.25, bytes([200, 7, 0, 0])], (1, 3)),
        (D3DVBF_3WEIGHTS, D3DFVF_XYZB4 | D3DFVF_LASTBETA_UBYTE4, [0.25, 0.25, 0.25, bytes([7, 255, 7, 200])], (-1, 2)),
    ],
)
def test_indexed_blending_picks_from_256_matrices(device, blend, fvf, betas, expected):
    for index, offset in {200: (0.5, 0), 7: (0, 0.5), 255: (-1, 0)}.items():
        device.SetTransform(D3DTS_WORLDMATRIX(index), translation(*offset))
    render_states(device, VERTEXBLEND=blend, INDEXEDVERTEXBLENDENABLE=True)
    assert point_lands_at(device, fvf, floats(0, 0, 0.5), betas) == [expected]
    device.SetTransform(D3DTS_WORLDMATRIX(200), translation(0.5, 0, 99))
    assert point_lands_at(device, fvf, floats(0, 0, 0.5), betas) == []


@pytest.mark.parametrize("factor", [0.0, 0.25, 1.0])
def test_tweening_mixes_positions(device, factor):
    declare(device, POSITION, (0, 12, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION, 1))
    render_states(device, VERTEXBLEND=D3DVBF_TWEENING, TWEENFACTOR=factor)
    assert point_lands_at(device, None, floats(-0.5, 0, 0.5, 0.5, 0.5, 0.5)) == [(8 * factor - 4, 4 * factor)]


def light_up(device, index=0, level=1.0, **fields):
    """A grey light, by default along the view, on a white material."""
    color = D3DCOLORVALUE(level, level, level, 1)
    defaults = {"Type": D3DLIGHT_DIRECTIONAL, "Diffuse": color, "Direction": D3DVECTOR(0, 0, 1), "Range": 100}
    device.SetMaterial(D3DMATERIAL9(Diffuse=D3DCOLORVALUE(1, 1, 1, 1)))
    device.SetLight(index, D3DLIGHT9(**defaults | fields))
    device.LightEnable(index, True)


def lit(device, normal=(0, 0, -1), fvf=0, rest=()):
    """The colour of one vertex at (0, 0, 0.5)."""
    draw(device, D3DFVF_XYZ | D3DFVF_NORMAL | fvf, [(floats(0, 0, 0.5, *normal), rest)], D3DPT_POINTLIST)
    return pixel(device)


def test_tweening_mixes_normals(device):
    usages = [(usage, index) for usage in (D3DDECLUSAGE_POSITION, D3DDECLUSAGE_NORMAL) for index in (0, 1)]
    declare(device, *((0, 12 * n, D3DDECLTYPE_FLOAT3, *usage) for n, usage in enumerate(usages)))
    light_up(device)
    render_states(device, VERTEXBLEND=D3DVBF_TWEENING, TWEENFACTOR=0.25)
    draw(device, None, [floats(x, y, 0.5, x, y, 0.5, 0, 0, -1, 1, 0, 0) for x, y in CORNERS])
    assert pixel(device) == near(grey(0.75))


def test_eight_of_any_number_of_lights_shine(device):
    for index in range(1000, 1100):
        light_up(device, index, level=0.1)
        device.LightEnable(index, index % 13 == 0)
    assert lit(device) == near(grey(0.8))
    device.LightEnable(1001, False)
    assert lit(device) == near(grey(0.7))


@pytest.mark.parametrize(("reach", "expected"), [(2.1, 1 / (0.5 + 0.25 * 2 + 0.375 * 4)), (1.9, 0)])
def test_a_point_light_fades_and_ends_at_its_range(device, reach, expected):
    fading = {"Attenuation0": 0.5, "Attenuation1": 0.25, "Attenuation2": 0.375}
    light_up(device, Type=D3DLIGHT_POINT, Position=D3DVECTOR(0, 0, -1.5), Range=reach, **fading)
    assert lit(device) == near(grey(expected))


@pytest.mark.parametrize("angle", [0.1, 0.5, 0.9])
def test_a_spot_light_falls_off_between_its_cones(device, angle):
    aim = {"Position": D3DVECTOR(0, 0, -1), "Direction": D3DVECTOR(math.sin(angle), 0, math.cos(angle))}
    light_up(device, Type=D3DLIGHT_SPOT, Attenuation0=1, Theta=0.4, Phi=1.6, Falloff=2, **aim)
    between = (math.cos(angle) - math.cos(0.8)) / (math.cos(0.2) - math.cos(0.8))
    assert lit(device) == near(grey(min(max(between, 0), 1) ** 2))


@pytest.mark.parametrize(("normalize", "expected"), [(False, 0.25), (True, 1)])
def test_normals_go_through_the_inverse_transpose(device, normalize, expected):
    light_up(device)
    device.SetTransform(D3DTS_WORLD, np.diag([1, 1, 4, 1]) @ translation(z=-1.5))
    render_states(device, NORMALIZENORMALS=normalize)
    assert lit(device) == near(grey(expected))


@pytest.mark.parametrize(
    ("states", "expected"),
    [
        ({}, RED),
        ({"EMISSIVEMATERIALSOURCE": D3DMCS_COLOR1}, GREEN),
        ({"EMISSIVEMATERIALSOURCE": D3DMCS_COLOR2}, BLUE),
        ({"EMISSIVEMATERIALSOURCE": D3DMCS_COLOR2, "COLORVERTEX": False}, RED),
        ({"AMBIENTMATERIALSOURCE": D3DMCS_COLOR2, "AMBIENT": 0x404040}, RED | 0x40),
    ],
)
def test_material_sources(device, states, expected):
    device.SetMaterial(D3DMATERIAL9(Diffuse=D3DCOLORVALUE(0, 0, 0, 1), Emissive=D3DCOLORVALUE(1, 0, 0, 0)))
    render_states(device, **states)
    assert lit(device, fvf=D3DFVF_DIFFUSE | D3DFVF_SPECULAR, rest=(GREEN, BLUE)) == expected


def test_specular_highlights_take_the_halfway_vector(device):
    light_up(device, level=0, Specular=D3DCOLORVALUE(1, 1, 1, 1), Direction=D3DVECTOR(math.sin(1), 0, math.cos(1)))
    device.SetMaterial(D3DMATERIAL9(Diffuse=D3DCOLORVALUE(0, 0, 0, 1), Specular=D3DCOLORVALUE(1, 1, 1, 1), Power=5))
    assert lit(device) == BLACK
    render_states(device, SPECULARENABLE=True)
    assert lit(device) == near(grey(math.cos(0.5) ** 5))


FOG_CURVES = {
    D3DFOG_LINEAR: lambda depth: (4 - depth) / (4 - 0.25),
    D3DFOG_EXP: lambda depth: math.exp(-0.5 * depth),
    D3DFOG_EXP2: lambda depth: math.exp(-((0.5 * depth) ** 2)),
}
#: Takes a camera-space z of 2 to w = 2 and a depth of 0.5.
PERSPECTIVE = [[2, 0, 0, 0], [0, 2, 0, 0], [0, 0, 1, 1], [0, 0, -1, 0]]
ORTHOGRAPHIC = np.diag([1, 1, 0.25, 1])


@pytest.fixture
def foggy(device):
    render_states(device, LIGHTING=False, FOGENABLE=True, FOGCOLOR=0, FOGSTART=0.25, FOGEND=4.0, FOGDENSITY=0.5)
    return device


@pytest.mark.parametrize("mode", FOG_CURVES)
@pytest.mark.parametrize(
    ("state", "projection", "by_range", "depth"),
    [
        pytest.param("FOGVERTEXMODE", ORTHOGRAPHIC, False, 2, id="vertex"),
        pytest.param("FOGVERTEXMODE", ORTHOGRAPHIC, True, math.hypot(1.5, 1.5, 2), id="range"),
        pytest.param("FOGTABLEMODE", ORTHOGRAPHIC, False, 0.5, id="table by z"),
        pytest.param("FOGTABLEMODE", PERSPECTIVE, False, 2, id="table by w"),
    ],
)
def test_fog(foggy, mode, state, projection, by_range, depth):
    foggy.SetTransform(D3DTS_PROJECTION, projection)
    render_states(foggy, RANGEFOGENABLE=by_range, **{state: mode})
    cover(foggy, D3DFVF_XYZ, z=2)
    assert pixel(foggy) == near(grey(FOG_CURVES[mode](depth)))


@pytest.mark.parametrize(("projection", "depth"), [(ORTHOGRAPHIC, 0.75), (PERSPECTIVE, 2.5)])
def test_table_fog_of_pretransformed_vertices_follows_the_projection(foggy, projection, depth):
    foggy.SetTransform(D3DTS_PROJECTION, projection)
    render_states(foggy, FOGTABLEMODE=D3DFOG_LINEAR, FOGVERTEXMODE=D3DFOG_EXP)
    draw(foggy, D3DFVF_XYZRHW, quad(z=0.75, rhw=0.4))
    assert pixel(foggy) == near(grey(FOG_CURVES[D3DFOG_LINEAR](depth)))


def test_without_a_formula_fog_comes_from_specular_alpha_and_leaves_alpha_alone(foggy):
    render_states(foggy, FOGCOLOR=0xFF0000FF)
    cover(foggy, D3DFVF_XYZ | D3DFVF_DIFFUSE | D3DFVF_SPECULAR, 0x80FF0000, 0x40000000)
    assert pixel(foggy) == near(0x804000BF)


def test_fixed_function_ignores_the_w_of_a_position(device):
    assert point_lands_at(device, D3DFVF_XYZW, floats(0.5, 0.25, 0.5, 2)) == [(4, 2)]


def test_blended_normals_are_lit(device):
    light_up(device)
    device.SetTransform(D3DTS_WORLDMATRIX(1), np.diag([-1, 1, -1, 1]) @ translation(z=1))
    render_states(device, VERTEXBLEND=D3DVBF_1WEIGHTS)
    draw(device, D3DFVF_XYZB1 | D3DFVF_NORMAL, [floats(0, 0, 0.5, 0.8, 0, 0, -1)], D3DPT_POINTLIST)
    assert pixel(device) == near(grey(0.8 - 0.2))


def test_a_fifth_beta_holds_the_indices_without_a_flag(device):
    device.SetTransform(D3DTS_WORLDMATRIX(7), translation(0.5, 0))
    device.SetTransform(D3DTS_WORLDMATRIX(60), translation(0, 1))
    render_states(device, VERTEXBLEND=D3DVBF_3WEIGHTS, INDEXEDVERTEXBLENDENABLE=True)
    betas = floats(0.5, 0, 0, 0), bytes([7, 1, 2, 60])
    assert point_lands_at(device, D3DFVF_XYZB5, floats(0, 0, 0.5), betas) == [(2, 4)]


def test_fog_sees_the_true_distance_under_a_world_matrix_that_scales_w(device):
    render_states(device, LIGHTING=False, FOGENABLE=True, FOGVERTEXMODE=D3DFOG_LINEAR, FOGEND=2.0)
    device.SetTransform(D3DTS_WORLD, 2 * np.eye(4))
    cover(device, D3DFVF_XYZ, z=0.5)
    assert pixel(device) == near(grey(0.75))
