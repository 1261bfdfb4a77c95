"""Shaders keep their profile's limits where they can, and are reported where they cannot."""

import pytest
from hlsl.running import compiled, listing, machine_for, misfits

from d3d2gl.d3dx import D3DXGetShaderVersion


def pixel_shader(body, before="sampler s;"):
    return f"{before} float4 main(float4 t : TEXCOORD) : COLOR {{ {body} }}"


def vertex_shader(body, before=""):
    return f"{before} float4 main(float4 t : POSITION) : POSITION {{ {body} }}"


def names(source, profile):
    instructions = machine_for(source, profile).shader.instructions
    return " ".join(each.opcode.name for each in instructions if each.opcode.name not in ("dcl", "def", "defi"))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return tex2D(s, t.xy).bgra;", "texld mov mov mov mov"),
        ("float4 c = tex2D(s, t.xy); c.a *= t.z; return c;", "texld mul mov"),
        ("return tex2D(s, t.xy + float2(0, 0.1));", "add texld mov"),
        ("return saturate(t * 2 - 1);", "mad mov"),
        ("return clamp(t * t, 0, 1);", "mul mov"),
        ("return lerp(t, tex2D(s, t.xy), t.w);", "texld lrp mov"),
        ("return t.r * 0.3 + t.g * 0.6 + t.b * 0.1;", "dp3 mov"),
        ("return float4(t.x * t.x, t.y * t.y, t.z * t.z, 1);", "mul mov mov"),
        ("return t * 3 * 5;", "mul mov"),
        ("clip(t.x - 1); return t;", "add texkill mov"),
    ],
)
def test_ps_2_0_takes_no_needless_instruction(body, expected):
    assert names(pixel_shader(body), "ps_2_0") == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return mul(float4(t.xyz, 1), m);", "mad dp4 dp4 dp4 dp4"),
        ("return t > t.yzwx;", "slt"),
        ("return k[t.x] * t.y + k[t.z] * t.w;", "frc add mova mul mad"),
    ],
)
def test_vs_2_0_takes_no_needless_instruction(body, expected):
    assert names(vertex_shader(body, "float4x4 m; float4 k[9];"), "vs_2_0") == expected


_TAPS = "float4 c = 0; for (int i = 0; i < {}; i++) c += tex2D(s, t.xy + i * 0.01); return c;"
_AHEAD = (
    "float4 k[20], c = 0; for (int i = 0; i < 20; i++) k[i] = t * (i + 2); for (i = 0; i < 20; i++) c = c * k[i] + t;"
)


@pytest.mark.parametrize(
    ("source", "profile"),
    [
        (pixel_shader("t *= t;" * 63 + "return t;"), "ps_2_0"),
        (pixel_shader(_TAPS.format(30)), "ps_2_0"),
        (pixel_shader("t = tex2D(s, t.xy);" * 4 + "return t;"), "ps_2_0"),
        (pixel_shader(_AHEAD + "return c;"), "ps_2_0"),
        (vertex_shader("for (int i = 0; i < 30; i++) t.xy = sin(t.x + t.y); return t;"), "vs_2_0"),
        (vertex_shader("return t * 3;", "float4 unread[256] : register(c0);"), "vs_2_0"),
        (vertex_shader("for (int i = 0; i < n - 1; i++) t += k[i]; return t;", "int n; float4 k[4];"), "vs_2_0"),
    ],
    ids=["slots", "taps", "dependent reads", "reordered", "a loop kept", "reserved constants", "a loop over an array"],
)
def test_a_shader_at_its_limits_fits(source, profile):
    assert misfits(source, profile) == ""


@pytest.mark.parametrize(
    ("source", "profile", "cause"),
    [
        (pixel_shader("t *= t;" * 64 + "return t;"), "ps_2_0", "65 arithmetic slots, where 64 is the limit"),
        (pixel_shader("t = normalize(t.xyz).xyzz;" * 22 + "return t;"), "ps_2_0", "arithmetic slots"),
        (pixel_shader(_TAPS.format(33)), "ps_2_0", "33 texture slots"),
        (pixel_shader("t = tex2D(s, t.xy);" * 5 + "return t;"), "ps_2_0", "4 orders of dependent reads"),
        (pixel_shader("while (t.x < 9) t *= t; return t;"), "ps_2_0", "ps_2_x"),
        (pixel_shader("while (t.x < 9) t *= t; return t;"), "ps_2_a", "levels of loops"),
        (pixel_shader("return t;"), "ps_1_1", "written as ps_2_0"),
        (vertex_shader("t.x = exp2(t.x);" * 13 + "return t;"), "vs_1_1", "slots, where 128"),
        (vertex_shader("return k[t.x];", "float4 k[300];"), "vs_2_0", "300 constants"),
    ],
    ids=lambda value: value[:20],
)
def test_a_shader_past_its_limits_compiles_and_is_reported(source, profile, cause):
    assert cause in misfits(source, profile)
    assert compiled(source, profile)[1] is None  # Applications often stop if there is any text.


@pytest.mark.parametrize(
    "element", ["k[i]", "i < t.z ? k[i] : 0", "i < t.z && k[i] > 0", "0; if (i < t.z) t.y += k[i]"]
)
def test_only_an_unguarded_index_ends_a_loop(element):
    source = vertex_shader(f"for (int i = 0; i < t.x; i++) {{ t.w++; t.y += {element}; }} return t;", "float k[2];")
    machine = machine_for(source, "vs_2_0")
    assert [machine.run({"position0": [n, 0, 2, 0]})["position0"][3] for n in (0, 1, 2, 5)] == [
        0,
        1,
        2,
        2 if element == "k[i]" else 5,
    ]


def test_vs_1_1_that_outgrows_its_version_keeps_its_fractions():
    source = vertex_shader("while (t.x < 9) t.x *= 2; return frac(t);")
    assert D3DXGetShaderVersion(compiled(source, "vs_1_1")[0]) == 0xFFFE0201
    assert machine_for(source, "vs_1_1").run({"position0": [1.3125, 2.5, -0.25, 4]})["position0"] == [0.5, 0.5, 0.75, 0]


def test_an_entry_point_may_leave_out_all_but_its_main_output():
    machine = machine_for("void main(inout float4 p : POSITION, out float4 c : COLOR) { c.y = 2; }", "vs_2_0")
    assert machine.run({"position0": [1, 2, 3, 4]})["color0"] == [0, 2, 0, 0]


def test_an_input_is_declared_as_far_as_it_is_read():
    source = "float4 main(float4 t : TEXCOORD, float face : VFACE) : COLOR { return t.y * face; }"
    assert "dcl_texcoord v0.xy\n" in listing(compiled(source)[0])
    assert names(source, "ps_3_0") == "cmp mul"
