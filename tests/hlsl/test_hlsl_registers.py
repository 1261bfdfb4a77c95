"""Programs set constants and samplers by number, so they must land where Microsoft's compiler puts them."""

import numpy as np
import pytest
from hlsl.running import Program, compiled, listing

from d3d2gl.bytecode import decode
from d3d2gl.d3dx import *


def places(declarations, body, profile="ps_3_0", parameters=""):
    source = f"{declarations} float4 main(float4 t : TEXCOORD{parameters}) : COLOR {{ {body} }}"
    table = compiled(source, profile)[2]
    descriptions = [table.GetConstantDesc(table.GetConstant(None, n))[0] for n in range(table.GetDesc().Constants)]
    return " ".join(
        f"{each.Name}={'bics'[each.RegisterSet]}{each.RegisterIndex}+{each.RegisterCount}"
        for group in descriptions
        for each in group
    )


@pytest.mark.parametrize(
    ("declarations", "body", "expected"),
    [
        ("float b, unused, a;", "return a + b;", "a=c1+1 b=c0+1"),
        ("float a; float2x2 b; float4x4 c;", "return a + b._22 + c._44;", "a=c6+1 b=c4+2 c=c0+4"),
        ("float4x4 m; float a[9];", "return m._12 + a[2];", "a=c0+3 m=c3+2"),
        ("float a : register(c1); float b[2], c;", "return b[1] + c;", "b=c2+2 c=c0+1"),
        ("float a : register(c1) : register(ps, c7) : register(vs, c9);", "return a;", "a=c7+1"),
        ("sampler x : register(s0), b, a;", "return tex2D(a, t.xy) + tex2D(b, t.xy);", "a=s2+1 b=s1+1"),
        ("float a, b; static const bool off = false;", "return off && t.x ? a : b + 0 * a;", "b=c0+1"),
        ("bool on; int n;", "if (!on) for (int i = 0; i < n; i++) t *= t; return t;", "n=i0+1 on=b0+1"),
        ("bool on; int n;", "return on ? n : t;", "n=c1+1 on=c0+1"),
        ("bool on : register(b3);", "return on ? 1 : t;", "on=b3+1"),
        ("bool on : register(c3);", "if (on) t++; return t;", "on=c3+1"),
        ("bool2 on[2];", "if (on[1].y) t++; return t;", "on=c0+2"),
        ("struct S { float a; float2 b; sampler s; }; S x;", "return tex2D(x.s, x.b);", "x=c0+2 x=s0+1"),
    ],
)
def test_places(declarations, body, expected):
    assert places(declarations, body) == expected


def test_a_uniform_parameter_is_named_with_a_dollar():
    assert places("", "return k;", parameters=", uniform float k") == "$k=c0+1"
    assert places("", "return tex2D(s, t.xy);", parameters=", sampler s") == "s=s0+1"


def test_the_table_has_types_and_defaults():
    source = "float scale = 2; int2 pair = {3, 4 * scale}; sampler s;"
    table = compiled(source + "float4 main() : COLOR { return texCUBE(s, pair.xyy); }")[2]
    (pair,), (sampler,) = (table.GetConstantDesc(name)[0] for name in ("pair", "s"))
    assert (pair.Class, pair.Type, pair.Columns, sampler.Type) == (D3DXPC_VECTOR, D3DXPT_INT, 2, D3DXPT_SAMPLERCUBE)
    assert np.frombuffer(pair.DefaultValue, "f4").tolist() == [3, 8, 0, 0]


def test_a_vertex_shader_reads_an_array_through_the_address_register():
    source = "float4x3 bones[60]; float4 main(int i : BLENDINDICES, float4 p : POSITION) : POSITION"
    text = listing(compiled(source + "{ return mul(p, bones[i]).xyzz; }", "vs_2_0")[0])
    assert text.count("mova") == 1 and "c2[a0." in text and len(text.splitlines()) < 25


def test_a_shader_that_outgrows_its_version_still_runs():
    """It has 40 values alive at once, and more literals than ps_2_0 has constants."""
    values = "".join(f"float4 v{n} = k * float4({n}.25, {n}.5, {n}.75, {n}.125);" for n in range(40))
    total = " + ".join(f"v{n} * v{39 - n}" for n in range(40))
    program = Program(f"float k; float4 main() : COLOR {{ {values} return {total}; }}", "ps_2_0")
    rows = 2 * (np.arange(40)[:, None] + [0.25, 0.5, 0.75, 0.125])
    np.testing.assert_allclose(program(k=2), (rows * rows[::-1]).sum(0), 1e-5)


def test_an_instruction_reads_one_constant_register():
    code = compiled("float4 a, b; float4 main() : POSITION { return a * b + 2; }", "vs_1_1")[0]
    for instruction in decode(bytes(code)).instructions:
        assert len({source.register for source in instruction.sources if source.register.bank.prefix == "c"}) <= 1


def test_sampling_stays_outside_a_branch_that_neighbours_may_not_take():
    def branches(sample):
        body = f"[branch] if (t.x > 0) t = {sample}; return t;"
        return "if_" in listing(compiled(f"sampler s; float4 main(float4 t : TEXCOORD) : COLOR {{ {body} }}")[0])

    assert branches("tex2Dlod(s, t * 2)") and not branches("tex2D(s, t.xy * 2)")


def test_sampling_stays_outside_a_branch_on_what_a_loop_computes():
    body = "float x = 1; for (int i = 0; i < n; i++) { [branch] if (x > 0) t = tex2D(s, t.xy); x = t.x; } return t;"
    text = listing(compiled(f"sampler s; int n; float4 main(float4 t : TEXCOORD) : COLOR {{ {body} }}")[0])
    assert "rep" in text and "if_" not in text


@pytest.mark.parametrize(
    ("parameter", "value", "profile", "declaration"),
    [
        ("float2 t : TEXCOORD3", "tex1D(s, t.y)", "ps_2_0", "dcl_2d s0"),
        ("float3 t : TEXCOORD3", "tex3D(s, t)", "ps_2_0", "dcl_volume s0"),
        ("float3 t : TEXCOORD3", "texCUBE(s, t)", "ps_2_0", "dcl_cube s0"),
        ("float t : TEXCOORD3", "tex1D(s, t)", "ps_2_0", "dcl t3.xy"),
        ("float4 t : TEXCOORD3_centroid", "t", "ps_2_0", "dcl_centroid t3"),
        ("centroid float4 t : TEXCOORD3", "t", "ps_3_0", "dcl_texcoord3_centroid v0"),
        ("float4 t : SPECULAR", "t", "ps_2_0", "dcl v1"),
        ("float4 t : NORMAL2", "t", "ps_3_0", "dcl_normal2 v0"),
    ],
)
def test_declarations(parameter, value, profile, declaration):
    code = compiled(f"sampler s; float4 main({parameter}) : COLOR {{ return {value}; }}", profile)[0]
    assert f"    {declaration}" in listing(code).splitlines()


def test_model_2_gives_sincos_the_series_of_the_reference():
    shader = decode(bytes(compiled("float4 main(float t : TEXCOORD) : COLOR { return sin(t); }", "ps_2_0")[0]))
    literals = {each.destination.register: each.values for each in shader.instructions if each.opcode.name == "def"}
    sincos = next(each for each in shader.instructions if each.opcode.name == "sincos")
    given = np.array([literals[source.register] for source in sincos.sources[1:]], "u4").view("f4")
    expected = [[-1 / (5040 * 128), -1 / (720 * 64), 1 / (24 * 16), 1 / (120 * 32)], [-1 / (6 * 8), -1 / 8, 1, 0.5]]
    np.testing.assert_allclose(given, expected, 1e-6)
