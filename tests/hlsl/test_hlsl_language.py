"""The language's features, each run as a vertex shader without flow control and as a pixel shader with it."""

import functools

import numpy as np
import pytest
from hlsl.running import Program, compiled, listing, padded
from shaders.rig import BACKGROUND

from d3d2gl.d3dx import *
from shaders import cases

GLOBALS = """
float4 v = {1, 2, 3, 4};
float3x3 m = {1, 2, 3, 4, 5, 6, 7, 8, 9};
int one = 1, three = 3;
bool yes = true, no = false;
struct Light { float3 direction; float2 range[2]; };
Light lights[2] = {1, 2, 3, 4, 5, 6, 7, {8, 9, 10}, {{11, 12}, {13, 14}}};
float2x2 turns[3] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
"""
# Each has declarations, the body of a function that returns a float4, and what that is by the rules of the language.
FEATURES = {
    "swizzles": ("", "return v.wzyx + v.rrgg * 10;", [14, 13, 22, 21]),
    "swizzles of scalars": ("", "float s = v.y; return s.xxxx + 1.xxxx + 0.5.r + (2).x;", 5.5),
    "masked writes": ("", "float4 r = 0; r.wx = v.xy; r.yz.y = 7; return r;", [2, 0, 7, 1]),
    "matrix swizzles": ("", "return float4(m._m01_m20, m._33_12);", [2, 7, 9, 2]),
    "matrix writes": ("", "float2x2 r = 0; r._12_21 = v.zw; r[1][1] = 9; return (float4)r;", [0, 3, 4, 9]),
    "truncation": ("", "float2 s = v; float2x2 c = m; return float4(s, c[1]);", [1, 2, 4, 5]),
    "mixed sizes": ("", "return float4(v * m[1], 0);", [4, 10, 18, 0]),
    "promotion": ("", "return float4(three / 2, three / 2.0, yes + yes, -three / 2);", [1, 1.5, 2, -1]),
    "conversions": ("", "int i = v.z / 2; bool b = v.y; int k = 5; k *= 0.5; return float4(i, b, k, 0);", [1, 1, 2]),
    "literals": ("", "return float4(0x10, 010, 1.5e1f + .5h, 'A');", [16, 8, 15.5, 65]),
    "constant bit operations": ("", "return float4(6 & 3, 6 ^ 3, ~5, -8 >> 1);", [2, 5, -6, -4]),
    "templates": ("", "vector<int, 2> i = v.xy * 1.6; matrix<half, 1, 2> h = v.zw; return vector(i, h);", [1, 3, 3, 4]),
    "typedefs": ("typedef float2 Pair[2];", "Pair p = {v}; return float4(p[1], p[0]);", [3, 4, 1, 2]),
    "casts of structures": (
        "struct Mixed { int i; float3 f; };",
        "Mixed z = (Mixed)2.5, w = (Mixed)(v * 1.5); return (float4)z + (float4)w;",
        [3, 5.5, 7, 8.5],
    ),
    "lists": ("", "float a[][2] = {v.xy, {5, 6}, m[0].yz}; return float4(a[2], a[1][0], a.Length);", [2, 3, 5, 3]),
    "structures in arrays": ("", "return float4(lights[1].range[0], lights[0].direction.yz);", [11, 12, 2, 3]),
    "variable indices": (
        "",
        "return float4(lights[one].range[one].x, m[one][one + 1], v[three], turns[one + 1]._21);",
        [13, 6, 4, 11],
    ),
    "writes by variable indices": (
        "",
        "float2 a[2] = {0, 0, 0, 0}; a[one][0] = 5; a[one - 1].y += 2; return float4(a);",
        [0, 2, 5, 0],
    ),
    "an index that is not reached may be too large": (
        "float sum(float a[1], int n) { if (n > 1) return a[0] + a[1]; return a[0]; }",
        "float a[1] = {v.z}; return sum(a, 1);",
        3,
    ),
    "shared functions": ("shared float f() { return v.z; }", "return f();", 3),
    "the smallest int": ("", "return float4(-2147483648 < 0, 2147483648 > 0, 0, 0);", [1, 1]),
    "a bool is nearer to an int": ("float f(float x) { return 1; } float f(int x) { return 2; }", "return f(yes);", 2),
    "a cast can be assigned to": ("", "float4 r = v; (float2)r *= 5; return r;", [5, 10, 3, 4]),
    "increments": ("", "float x = v.x; float a = x++, b = ++x, c = x--; return float4(a, b, c, x);", [1, 3, 3, 2]),
    "an index in an update": ("", "float4 r = v; int i = 0; r[i++] += 10; r.w = i; return r;", [12, 2, 3, 2]),
    "chained assignment, and commas": ("", "float a, b; a = b = v.z; return (a += 1, float4(a, b, 0, 0));", [4, 3]),
    "both sides are evaluated": (
        "",
        "int n = 0; bool b = no && ++n; float x = yes ? n++ : n++; return float4(n, b, x, 0);",
        [3, 0, 1],
    ),
    "a constructor as a target": ("", "float2 a, b; float4(b, a) = v; return float4(a, b);", [3, 4, 1, 2]),
    "overloads": (
        "float kind(float x) { return 1; } float kind(int x) { return 2; } float kind(float3 x) { return 3; }",
        "return float4(kind(v.x), kind(one), kind(v.xyz), kind(1.0h));",
        [1, 2, 3, 1],
    ),
    "overloading an intrinsic": (
        "float max(float3 x) { return max(x.x, max(x.y, x.z)); }",
        "return max(v.xyz);",
        3,
    ),
    "default arguments and prototypes": (
        "void add(inout float x, float y = 10); float twice(float x) { add(x); add(x, 1); return x; }"
        "void add(inout float total, float more) { total += more; }",
        "return twice(v.x);",
        12,
    ),
    "out parameters": (
        "void split(in float x, out int whole, in out float2 rest) { whole = x; x -= whole; rest.y += x; }",
        "float4 r = v; split(2.5, r.x, r.wz); return r;",
        [2, 2, 3.5, 4],
    ),
    "statics": (
        "static float total = v.y * 2; float next() { static int calls; total += 1; return ++calls; }",
        "float a = next(), b = next(); return float4(a, b, total, 0);",
        [1, 2, 6],
    ),
    "a static from an argument": ("float same(float x) { static float k = x; return k; }", "return same(v.z);", 3),
    "static members": ("struct Limits { static const int most = 5; };", "return Limits::most;", 5),
    "statics with side effects": ("static int s1 = 1; static int s2 = s1++;", "return s1;", 2),
    "writing to a global": ("float g = 3; void bump() { g *= 2; }", "if (yes) bump(); return g;", 6),
    "constant sizes": ("static const int N = 1 + 1;", "const int K = N * 2; float a[K] = {v}; return a[K - 1];", 4),
    "scopes": ("", "float x = 1; { float x = 2; x++; } if (yes) { float v = 5; x += v; } return x + v.y;", 8),
    "a loop's variable after it": (
        "",
        "float s = 0; for (int i = 0; i < 3; i++) s += i; s += i; for (int i = 9; i < 10; i++); return s + i;",
        16,
    ),
    "else if": ("", "if (v.x > 1) return 1; else if (!no && v.y > 1) return 2; return 3;", 2),
    "while and do": ("", "int n = 0, k = 0; while (n * n < v.w + 6) n++; do k += 5; while (no); return n + k;", 9),
    "break and continue": (
        "",
        "float s = 0; for (int i = 0; i < 9; i++) { if (i == one) continue; if (i > three) break; s += i; } return s;",
        5,
    ),
    "a count in a uniform": ("", "float s = 1; for (int i = 0; i < three; ++i) s *= 2 + i; return s;", 24),
    "return from loops": (
        "float2 find(float x) { [loop] for (int r = 0; r < three; r++) for (int c = 0; c < 3; c++)"
        "if (m[r][c] == x) return float2(r, c); return -1; }",
        "return float4(find(v.w + 2), find(v.w * 5));",
        [1, 2, -1, -1],
    ),
    "swapping in a loop": (
        "",
        "float a = 0, b = 1; for (int i = 0; i < three * 2; i++) { float c = a + b; a = b; b = c; } return a;",
        8,
    ),
    "more than 255 rounds": ("", "float s = 0; [loop] for (int i = 0; i < 600; i++) s += v.y; return s;", 1200),
    "fractional steps": ("", "float n = 0; for (float f = 0; f < 1; f += 0.1) n++; return n;", 11),
    "a limit on unrolling": ("", "float s = 0; [unroll(2)] for (int i = 0; i < three; i++) s++; return s;", 2),
    "branch attributes": ("", "float s = 0; [branch] if (v.x > 0) s = 1; [flatten] if (no) s = 2; return s;", 1),
    "switch": (
        "float pick(int i) { float r = 9; switch (i) { case 0: case 1: r = 1; break; default: r = 7; break;"
        "case 3: if (yes) return 3; r = 4; break; } return r; }",
        "return float4(pick(one), pick(three), pick(one + 1), pick(0));",
        [1, 3, 7, 1],
    ),
    "methods": (
        "struct Counter { float n; float read() { return n * 2; } float add(float x) { n += x; return read(); } };",
        "Counter c = {1}; float r = c.add(v.z); return float4(r, c.n, 0, 0);",
        [8, 4],
    ),
    "namespaces": (
        "namespace A { static float k = 2; struct S { float x; }; float f(S s) { return s.x * k; } }",
        "A::S s = {v.z}; return A::f(s) + A::k;",
        8,
    ),
    "constant buffers": ("cbuffer Frame : register(b0) { float inside : packoffset(c0) = 6; };", "return inside;", 6),
    "macros": (
        "\n#define GLUE(a, b) a##b\n#define CALL TWICE\n#define TWICE(x) ((x) * 2)\n"
        "#if defined(GLUE) && (2 > 1 ? 1 : 0)\n#define PICK GLUE(v., w)\n#endif\n",
        "return CALL(CALL(PICK));",
        16,
    ),
}  # fmt: skip
_BATCH = 11


@functools.cache
def _program(profile, batch):
    features = list(FEATURES.values())[batch * _BATCH :][:_BATCH]
    functions = "\n".join(f"{before} float4 case{n}() {{ {body} }}" for n, (before, body, _) in enumerate(features))
    calls = " ".join(f"if (which == {n}) r = case{n}();" for n in range(len(features)))
    return Program(
        f"{GLOBALS} int which; {functions} float4 result(float4 t) {{ float4 r; {calls} return r; }}", profile
    )


@pytest.mark.parametrize("profile", ["vs_1_1", "ps_3_0"])
@pytest.mark.parametrize("feature", FEATURES)
def test_feature(feature, profile):
    batch, which = divmod(list(FEATURES).index(feature), _BATCH)
    np.testing.assert_allclose(_program(profile, batch)(which=which), padded(FEATURES[feature][2]), atol=1e-4)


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
