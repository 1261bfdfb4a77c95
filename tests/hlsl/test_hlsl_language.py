"""Entry points, semantics and other features that need a device. ``language/`` has the rest."""

import numpy as np
import pytest
from hlsl.running import Program, compiled, listing, padded
from shaders.rig import BACKGROUND

from d3d2gl.d3dx import *
from shaders import cases


@pytest.mark.parametrize("profile", ["vs_1_1", "ps_3_0"])
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("float2 s[2] = {0, 0, 0, 0}; s[one][0] = 5; s[one - 1].y += 2; return float4(s);", [0, 2, 5, 0]),
        ("float s[1] = {v.z}; const int n = 1; if (n > 1) return s[1]; return s[0] + s.Length;", 4),
        ("float2 p, q; float4(q, p) = v; return float4(p, q);", [3, 4, 1, 2]),
        ("float s = 0; [loop] for (int i = 0; i < 600; i++) s += v.y; return s;", 1200),
        ("return float4(-2147483648 < 0, 2147483648 > 0, 0, 0);", [1, 1]),
        ("if (one) v *= 2; return v;", [2, 4, 6, 8]),
        ("static int first = 1; static int second = first++; return first;", 2),
        ("static float k = t.x * 0 + v.z; return k;", 3),
        ("float x; if (one > 1) x = 5; return x + 1.xxxx;", 1),
    ],
)
def test_what_older_compilers_or_later_models_take(body, expected, profile):
    program = Program(f"float4 v = {{1, 2, 3, 4}}; int one = 1; float4 result(float4 t) {{ {body} }}", profile)
    np.testing.assert_allclose(program(), padded(expected), atol=1e-4)


def test_model_3_divides_every_int_exactly():
    program = Program("float4 n, d; float4 result(float4 t) { return (int4)n / (int4)d; }", "ps_3_0")
    for n, d in np.random.default_rng(0).integers([[2**23], [1]], [[2**24], [12]], (20, 2, 4)):
        assert program(n=-n, d=d).tolist() == (-(n // d)).tolist()


@pytest.mark.parametrize("drop", ["clip(t.xy - limit);", "if (t.x < limit) discard;"])
def test_pixels_can_be_dropped(drop):
    program = Program(f"float limit; float4 main(float4 t : TEXCOORD) : COLOR {{ {drop} return 3; }}", "ps_2_0")
    assert program(limit=0.3).tolist() == [3] * 4
    assert program(limit=0.4).tolist() == list(BACKGROUND)


def test_semantics_in_structures_arrays_and_their_later_spellings():
    source = """
    struct Inner { float2 pair[2] : TEXCOORD1; };
    struct Input { float4 position : SV_Position; Inner inner; float4 tint : COLOR1; float face : VFACE; };
    void main(Input input, out float4 colour : SV_Target) {
        colour = float4(input.inner.pair[1].y, input.tint.z, input.position.y, input.face);
    }"""
    np.testing.assert_allclose(Program(source, "ps_3_0")(), [cases.TEXCOORDS[2][1], cases.COLORS[1][2], 2, 1], 1e-5)


def test_a_loop_over_samplers_may_have_its_count_in_a_uniform():
    body = "float4 sum = 0; for (int i = 0; i < count; i++) sum += tex2D(layers[i], t.xy); return sum;"
    program = Program(f"sampler layers[3]; int count; float4 result(float4 t) {{ {body} }}", "ps_3_0")
    for count in range(4):
        np.testing.assert_allclose(program(count=count), count * np.array(cases.texel(*cases.TEXCOORDS[0][:2])))


def test_several_targets_and_depth():
    source = "void main(out float4 c[2] : COLOR0, out float d : SV_Depth) { c[0] = 1; c[1] = 2; d = 0.5; }"
    assert listing(compiled(source)[0]).splitlines()[-3:] == [
        "    mov oC0, c0.x",
        "    mov oC1, c0.y",
        "    mov oDepth, c0.z",
    ]


def test_a_matrix_input_takes_a_register_for_each_column():
    source = "float4 main(float2x3 m : TEXCOORD0) : COLOR { return m._11_21_12_13; }"
    t = cases.TEXCOORDS
    np.testing.assert_allclose(Program(source, "ps_2_0")(), [t[0][0], t[0][1], t[1][0], t[2][0]], 1e-5)


@pytest.mark.parametrize(
    ("before", "flags", "is_by_rows"),
    [
        ("", 0, False),
        ("", D3DXSHADER_PACKMATRIX_ROWMAJOR, True),
        ("column_major", D3DXSHADER_PACKMATRIX_ROWMAJOR, False),
        ("#pragma pack_matrix(row_major)\n", 0, True),
    ],
)
def test_matrix_packing(before, flags, is_by_rows):
    code, _, table = compiled(f"{before} float2x4 m; float4 main() : COLOR {{ return m[1]; }}", flags=flags)
    (description,), _ = table.GetConstantDesc("m")
    assert (description.Class, description.RegisterCount) == ((2, 2) if is_by_rows else (3, 4))
    assert ("mov oC0, c1" in listing(code)) == is_by_rows


def test_ps_1_x_is_compiled_as_ps_2_0():
    assert D3DXGetShaderVersion(compiled("float4 main() : COLOR { return 1; }", "ps_1_4")[0]) == 0xFFFF0200


def test_direct3d_10_code_beside_the_entry_point_is_passed_over():
    source = """
    Texture2D<float4> picture; BlendState Adding { BlendEnable[0] = TRUE; };
    struct V { float4 p : SV_Position; };
    float4 Fetch(V v) : SV_Target { return picture.Load(asint(v.p.xyz)); }
    [maxvertexcount(3)] void Copy(triangle V input[3], inout TriangleStream<V> stream) { stream.Append(input[0]); }
    PixelShader later = CompileShader(ps_4_0, Fetch());
    technique10 Later { pass { SetPixelShader(CompileShader(ps_4_0, Fetch())); } }
    float4 main() : COLOR { return 2; }"""
    assert Program(source, "ps_2_0")().tolist() == [2] * 4
