"""What the frame around a shader does, and the edges of fixed function."""

import pytest
from drawing import *

from d3d2gl.d3dx import D3DXAssembleShader

RGBA32F = D3DFMT_A32B32G32R32F


def use(device, *sources):
    for source in sources:
        code, _ = D3DXAssembleShader(source.replace("; ", "\n"))
        if source.startswith("vs"):
            device.SetVertexShader(device.CreateVertexShader(code))
        else:
            device.SetPixelShader(device.CreatePixelShader(code))


def drawn(device, fvf=D3DFVF_XYZ, *rest):
    device.SetRenderTarget(0, new_target(device, pixel_format=RGBA32F))
    draw(device, fvf, [(floats(x, y, 0.5), rest) for x, y in CORNERS])
    return surface_to_array(device, floats=True)[8, 8].tolist()


VS_2 = "vs_2_0; def c0, 2, -1, 0.5, 0.25; dcl_position v0; mov oPos, v0"
VS_3 = "vs_3_0; def c0, 2, -1, 0.5, 0.25; dcl_position v0; dcl_position o0; mov o0, v0"


@pytest.mark.parametrize(
    ("vertex", "pixel_source", "expected"),
    [
        (f"{VS_2}; mov oD0, c0", "ps_2_0; dcl v0; mov oC0, v0", [1, 0, 0.5, 0.25]),
        (f"{VS_2}; mov oD1, c0", "ps_2_0; dcl v1; mov oC0, v1", [1, 0, 0.5, 0.25]),
        (f"{VS_2}; mov oT0, c0", "ps_2_0; dcl t0; mov oC0, t0", [2, -1, 0.5, 0.25]),
        (
            VS_3.replace("; mov", "; dcl_color o1; mov o1, c0; mov"),
            "ps_3_0; dcl_color v0; mov oC0, v0",
            [2, -1, 0.5, 0.25],
        ),
        (VS_2, "ps_2_0; dcl v0; mov oC0, v0", [1, 1, 1, 1]),
        (VS_2, "ps_2_0; dcl v1; mov oC0, v1", [0, 0, 0, 0]),
        (f"{VS_2}; mov oT0.x, c0.x", "ps_2_0; dcl t0; mov oC0, t0", [2, 0, 0, 1]),
        (VS_2, "ps_2_0; dcl t0; dcl_2d s0; texld r0, t0, s0; mov oC0, r0", [0, 0, 0, 1]),
    ],
)
def test_colours_are_clamped_before_model_3_and_what_is_missing_has_a_default(device, vertex, pixel_source, expected):
    use(device, vertex, pixel_source)
    assert drawn(device) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("writes", "clearness"), [("mov oFog, c0.w", 0.25), ("mov oFog, c0.x", 1), ("mov oD1, c0.z", 0.5)]
)
def test_a_vertex_shader_gives_fog_by_its_output_or_its_specular_alpha(device, writes, clearness):
    use(device, f"{VS_2}; {writes}")
    render_states(device, FOGENABLE=True, FOGCOLOR=BLUE)
    assert drawn(device) == pytest.approx([clearness, clearness, 1, 1])


def test_model_3_has_no_fixed_fog(device):
    use(device, VS_3, "ps_3_0; def c0, 1, 0, 0, 1; mov oC0, c0")
    render_states(device, FOGENABLE=True, FOGCOLOR=BLUE, FOGTABLEMODE=D3DFOG_EXP)
    assert drawn(device) == [1, 0, 0, 1]


@pytest.mark.parametrize(
    ("state", "edge", "expected"),
    [("FOGTABLEMODE", 0.75, WHITE), ("FOGTABLEMODE", 0.25, BLUE), ("FOGVERTEXMODE", 0.75, BLUE)],
)
def test_with_start_at_end_table_fog_is_a_wall_and_vertex_fog_is_everywhere(device, state, edge, expected):
    render_states(device, LIGHTING=False, FOGENABLE=True, FOGCOLOR=BLUE, FOGSTART=edge, FOGEND=edge)
    render_states(device, **{state: D3DFOG_LINEAR})
    assert rgba(*drawn(device)) == expected


def test_vertex_fog_behind_a_right_handed_camera(device):
    device.SetTransform(D3DTS_VIEW, np.diag([1, 1, -1, 1]))
    device.SetTransform(D3DTS_PROJECTION, np.diag([1, 1, -1, 1]))
    render_states(device, LIGHTING=False, FOGENABLE=True, FOGVERTEXMODE=D3DFOG_LINEAR, FOGEND=2.0)
    assert drawn(device) == pytest.approx([0.75, 0.75, 0.75, 1])


def test_with_a_vertex_shader_clip_planes_are_in_clip_space(device):
    use(device, VS_2)
    device.SetTransform(D3DTS_VIEW, translation(5))
    device.SetClipPlane(3, (1, 0, 0, -0.45))
    for clipping, expected in (True, area(12, 0, SIZE, SIZE)), (False, area(*WHOLE)):
        render_states(device, CLIPPLANEENABLE=1 << 3, CLIPPING=clipping)
        draw(device, D3DFVF_XYZ, [floats(x, y, 0.5) for x, y in CORNERS])
        assert covered(device) == expected


@pytest.mark.parametrize(("version", "u"), [("ps_1_1; tex t0; mov r0, t0", 0), ("ps_1_4; texld r0, t0", 1)])
def test_the_projected_flag_reaches_shaders_before_1_4(device, version, u):
    use(device, version)
    device.SetTexture(0, new_texture(device, [[RED, GREEN]]))
    stage_states(device, 0, TEXTURETRANSFORMFLAGS=D3DTTFF_COUNT3 | D3DTTFF_PROJECTED)
    assert rgba(*drawn(device, D3DFVF_XYZ | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE3(0), 0.75, 0.0, 2.0)) == (RED, GREEN)[u]


def test_a_line_of_no_length_is_its_last_pixel(device):
    draw(device, COLORED, [(at(5, 6), WHITE)] * 2, D3DPT_LINELIST)
    assert covered(device) == {(5, 6)}


def test_a_centroid_input_stays_inside_its_triangle(device):
    device.Reset(parameters(MultiSampleType=D3DMULTISAMPLE_4_SAMPLES))
    corners = [(at(x, y), floats(x - 4.2, 0)) for y in (-1, SIZE) for x in (4.2, 12)]
    for modifier, is_outside in ("", True), ("_centroid", False):
        use(device, f"ps_2_0; def c0, 0, 1, 0, 0; dcl{modifier} t0; cmp r0, t0.x, c0.x, c0.y; mov oC0, r0")
        clear(device)
        draw(device, TEXTURED, corners)
        assert surface_to_array(device)[8, 4, 0].any() == is_outside


def test_the_glsl_of_a_shader_is_indented_by_its_blocks(device):
    use(device, "vs_2_0; dcl_position v0; if b0; mov oPos, v0; endif")
    device.SetFVF(D3DFVF_XYZ)
    assert "\n    if (bool_constant(0)) {\n        // mov oPos, v0\n" in device.glsl().vertex


def processed(device, element_type, values, size):
    """What ``ProcessVertices`` makes of a shader's output in an element of this type."""
    use(device, f"{VS_2}; mov oT0, c1")
    device.SetVertexShaderConstantF(1, values, 1)
    device.SetFVF(D3DFVF_XYZ)
    device.SetStreamSource(0, vertex_buffer(device, [floats(0, 0, 0)]), 0, 12)
    elements = (
        (0, 0, D3DDECLTYPE_FLOAT4, 0, D3DDECLUSAGE_POSITIONT, 0),
        (0, 16, element_type, 0, D3DDECLUSAGE_TEXCOORD, 0),
    )
    layout = device.CreateVertexDeclaration([*(D3DVERTEXELEMENT9(*each) for each in elements), D3DDECL_END()])
    output = device.CreateVertexBuffer(16 + size, 0, 0, D3DPOOL_SYSTEMMEM)
    device.ProcessVertices(0, 0, 1, output, layout, 0)
    return bytes(output.Lock()[16:])


@pytest.mark.parametrize(
    ("element_type", "values", "expected"),
    [
        (D3DDECLTYPE_FLOAT16_2, (0.25, -8, 0, 0), np.array([0.25, -8], "f2")),
        (D3DDECLTYPE_D3DCOLOR, (2, 0.4, -1, 0.2), pack(0x33FF6600)),
        (D3DDECLTYPE_UBYTE4, (1, 300, -4, 7), bytes([1, 255, 0, 7])),
        (D3DDECLTYPE_SHORT2N, (-1, 0.25, 0, 0), np.array([-32767, 8192], "i2")),
        (D3DDECLTYPE_USHORT4N, (0.2, 2, 0, 1), np.array([13107, 65535, 0, 65535], "u2")),
        (D3DDECLTYPE_UDEC3, (2000, 2, 600, 0), pack(1023 | 2 << 10 | 600 << 20)),
        (D3DDECLTYPE_DEC3N, (1, -3, 100 / 511, 0), pack(511 | (-511 & 1023) << 10 | 100 << 20)),
    ],
)
def test_processed_values_are_packed_and_clamped(device, element_type, values, expected):
    assert processed(device, element_type, values, len(bytes(expected))) == bytes(expected)


def process(device, source_fvf, vertex, target_fvf, flags=0):
    device.SetFVF(source_fvf)
    device.SetStreamSource(0, vertex_buffer(device, [vertex]), 0, len(pack(vertex)))
    output = device.CreateVertexBuffer(fvf_dtype(target_fvf).itemsize, 0, target_fvf, D3DPOOL_SYSTEMMEM)
    device.ProcessVertices(0, 0, 1, output, None, flags)
    return np.frombuffer(output.Lock(), fvf_dtype(target_fvf))[0]


def test_processed_positions_go_through_the_viewport_or_stay_in_clip_space(device):
    device.SetTransform(D3DTS_PROJECTION, np.diag([1, 1, 1, 2]))
    device.SetViewport((2, 4, 8, 12, 0.25, 0.75))
    vertex = floats(1, 0.5, 1.5)
    assert process(device, D3DFVF_XYZ, vertex, D3DFVF_XYZRHW)["position"].tolist() == [8, 8.5, 0.625, 0.5]
    assert process(device, D3DFVF_XYZ, vertex, D3DFVF_XYZW)["position"].tolist() == [1, 0.5, 1.5, 2]


@pytest.mark.parametrize(
    ("position", "codes"),
    [
        ((0.9, -0.9, 0.9), 0),
        ((-2, 2, -1), D3DCS_LEFT | D3DCS_TOP | D3DCS_FRONT),
        ((2, -2, 2), D3DCS_RIGHT | D3DCS_BOTTOM | D3DCS_BACK),
    ],
)
def test_clip_codes(device, position, codes):
    device.SetClipStatus(D3DCLIPSTATUS9(0, 0xFFFFFFFF))
    process(device, D3DFVF_XYZ, floats(*position), D3DFVF_XYZRHW)
    status = device.GetClipStatus()
    assert (status.ClipUnion, status.ClipIntersection) == (codes, codes)


def test_without_copying_only_what_is_computed_is_written(device):
    rest = D3DFVF_DIFFUSE | D3DFVF_SPECULAR | D3DFVF_TEX2
    vertex = floats(0, 0, 0.75), RED, GREEN, floats(1, 2, 3, 4)

    def written(flags=D3DPV_DONOTCOPYDATA):
        result = process(device, D3DFVF_XYZ | rest, vertex, D3DFVF_XYZRHW | rest, flags)
        return [result[name].tolist() for name in ("diffuse", "specular", "texcoord0", "texcoord1")]

    render_states(device, LIGHTING=False)
    assert written(0) == [RED, GREEN, [1, 2], [3, 4]]
    assert written() == [0, 0, [0, 0], [0, 0]]
    render_states(device, LIGHTING=True, EMISSIVEMATERIALSOURCE=D3DMCS_COLOR2)
    stage_states(device, 1, TEXCOORDINDEX=0)
    assert written() == [GREEN, 0, [0, 0], [1, 2]]
    render_states(device, FOGENABLE=True, FOGVERTEXMODE=D3DFOG_LINEAR)
    assert written()[1] >> 24 == 64
    render_states(device, FOGTABLEMODE=D3DFOG_LINEAR)
    assert written()[1] == 0


def test_vertices_with_no_specular_alpha_are_not_fogged(device):
    render_states(device, FOGENABLE=True, FOGCOLOR=BLUE)
    fill(device, RED)
    assert pixel(device) == RED


@pytest.mark.parametrize(("corners", "sign"), [(CORNERS, 1), ([(-x, y) for x, y in CORNERS], -1)])
def test_the_face_register_is_positive_for_clockwise_triangles(device, corners, sign):
    use(device, VS_3, "ps_3_0; dcl vFace; mov oC0, vFace")
    render_states(device, CULLMODE=D3DCULL_NONE)
    device.SetRenderTarget(0, new_target(device, pixel_format=RGBA32F))
    draw(device, D3DFVF_XYZ, [floats(x, y, 0.5) for x, y in corners])
    assert np.sign(surface_to_array(device, floats=True)[8, 8, 0]) == sign
