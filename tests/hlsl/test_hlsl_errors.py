"""Wrong source, and source past the limits, raises ``D3DError`` with its place and its cause."""

import gc
import sys

import pytest
from hlsl.running import Checks, compiled, listing

from d3d2gl import D3DError
from d3d2gl.d3dx import *


def pixel_shader(body, before=""):
    return f"{before}\nfloat4 main(float4 t : TEXCOORD) : COLOR {{ {body} }}"


def test_an_error_shows_its_line():
    with pytest.raises(D3DError) as raised:
        compiled("float4 colour;\nfloat4 main() : COLOR\n{\n\treturn color;\n}")
    assert raised.value.hresult == D3DXERR_INVALIDDATA
    assert raised.value.message.splitlines() == [
        "D3DXCompileShader: memory(4,9): error: undeclared identifier 'color'; did you mean 'colour'?",
        "     return color;",
        "            ^",
    ]


def test_each_function_has_its_error_reported():
    with pytest.raises(D3DError, match=r"(?s)\(1,.*'x'.*\(2,.*'y'"):
        compiled(pixel_shader("return y;", "float f() { return x; }"))


def test_warnings_come_back_in_errors():
    assert compiled(pixel_shader("return t;"))[1] is None
    errors = compiled(pixel_shader("float2 a = t; return a.x;"))[1]
    assert bytes(errors).startswith(b"memory(2,55): warning: float4 is truncated to float2\n")


@pytest.mark.parametrize(
    ("before", "body", "cause"),
    [
        ("", "return 1", "expected ';'"),
        ("", 'return "a;', "does not end on its line"),
        ("", "return 1x;", "not a number"),
        ("", "flaot4 a;", "unknown type 'flaot4'; did you mean 'float4'"),
        ("", "return tex2d(1, 2);", "did you mean 'tex2D'"),
        ("", "return lerp(t, t);", "takes 3 arguments"),
        ("", "return t.xg;", "no member or swizzle"),
        ("", "t.xx = 1;", "repeats a component"),
        ("", "const float a = 1; a++;", "is const"),
        ("", "float a; float a;", "declared twice"),
        ("", "float3 a = t.xy;", "cannot convert float2 to float3"),
        ("", "return float4(t.xyz);", "4 components, but 3"),
        ("", "float a[t.x];", "must be a constant"),
        ("", "return t[4];", "outside float4"),
        ("float a[2];", "return a[2];", "index 2 is outside"),
        ("", "if (t) t++;", "must be a scalar"),
        ("", "break;", "outside any loop"),
        ("row_major column_major float2x2 m;", "", "both row_major"),
        ("", "vector<float, 5> v;", "expected vector<"),
        ("", "float a[2][];", "left out only first"),
        ("", "float a[0];", "must be positive"),
        ("struct S { float a, a; };", "", "'a' is declared twice"),
        ("", "const float a;", "needs a value"),
        ("void f(out const float x) {}", "", "cannot be const"),
        ("", "float2 a[] = {1, 2, 3};", "do not fill"),
        ("float a : register(s0);", "", "sampler register"),
        ("", "return ~t;", "needs a whole number"),
        ("", "return t & 1;", "needs whole numbers"),
        ("", "return t[t];", "index must be a scalar"),
        ("void f() : COLOR {}", "", "cannot have a semantic"),
        ("", "[branch] [flatten] if (t.x) t++;", "exclude each other"),
        ("", "switch (1) { case 1: break; case 1: break; }", "already has this case"),
        ("int f(); float f() { return 1; }", "", "declared before to return"),
        ("void f() {} void f() {}", "", "defined twice"),
        ("sampler a, b;", "return tex2D(t.x ? a : b, t.xy);", "sampler must be known"),
        ("#if 1\n#else\n#else\n#endif", "", "follows #else"),
        ("#define F(a) a\nF(1, 2)", "", "takes 1 arguments"),
        ("", "if (t.x) return 1;", "not every path"),
        ("", "switch (1) { case 1: t++; case 2: break; }", "must end in break"),
        ("", "return (int)t.x & 1;", "only on constants"),
        ("", "return asfloat(1);", "needs shader model 4"),
        ("", "return noise(t);", "only texture shaders"),
        ("float f(float x) { return f(x); }", "return f(1);", "no recursion"),
        ("float f();", "return f();", "has no body"),
        ("void f(out float x) { x = 1; }", "f(1);", "not a variable"),
        ("void f(int a, float b) {} void f(float a, int b) {}", "f(1, 1);", "ambiguous"),
        ("sampler s[2];", "return tex2D(s[t.x], 0);", "known while compiling"),
        ("sampler s;", "return tex2D(s, 0) + texCUBE(s, 0);", "both as 2D and as CUBE"),
        ("float a : register(c3), b : register(c3);", "return a + b;", "both use c3"),
        ("sampler s : register(s16);", "return tex2D(s, 0);", "only 16 samplers"),
        ("sampler s : register(c0);", "return tex2D(s, 0);", "needs a register of the set s, not c"),
        ("float a : register(b0);", "return a;", "needs a register of the set c, not b"),
        ("", "float a[] = 1;", "needs a list in braces"),
        ("struct S { uniform float a; };", "", "a member cannot be 'uniform'"),
        ("typedef static float F;", "", "a typedef cannot be 'static'"),
        ("typedef float F = 1;", "", "a typedef cannot have a value"),
        ("typedef const float C; typedef C D;", "D d = 1; d = 2;", "is const"),
        ("row_major float4 a;", "", "not a matrix"),
        ("", "float a : COLOR;", "cannot have a semantic"),
        ("", "bool b = true; b++;", "cannot be used on bool"),
        ("void f() {}", "return float4(f(), t);", "this is void"),
        ("void f(static float a) {}", "", "a parameter cannot be 'static'"),
        ("void f(float a = 1, float b) {}", "", "'b' needs a default"),
        ("void f(float a, float b = a) {}", "", "cannot depend on another parameter"),
        ("void f(out float a = 1) {}", "", "cannot have a default"),
        ("uniform float f() { return 1; }", "", "a function cannot be 'uniform'"),
        ("float f; void f() {}", "", "already the name of a variable"),
        ("void f() {} float f;", "", "already the name of a function"),
        pytest.param("", f"return {'(' * 5000}t;", "nested more than 1024", id="parentheses"),
        ("", "float a[999][999];", "more than 65535 components"),
        ("", "for (int i = 0; i < 1e6; i++) t *= t; return t;", "more than 65025 rounds"),
        ("", "while (t.x < 9) " * 5 + "t *= t; return t;", "nested more than 4 deep"),
    ],
)
def test_faults(before, body, cause):
    with pytest.raises(D3DError, match=rf"memory\(\d,\d+\): error: .*{cause}"):
        compiled(pixel_shader(body, before))


@pytest.mark.parametrize(
    ("source", "profile", "cause"),
    [
        ("float4 mian() : COLOR { return 0; }", "ps_2_0", "no entry point 'main'; did you mean 'mian'"),
        ("float4 main() : COLOR { return 0; }", "ps_4_0", "not a profile"),
        ("float4 main() { return 0; }", "ps_2_0", "the result of the entry point has no semantic"),
        ("float3 main() : COLOR { return 0; }", "ps_2_0", "four components"),
        ("float4 main() : COLOR { return 0; }", "vs_2_0", "must have the output POSITION0"),
        ("float4 main(float4 p : POSITION) : COLOR { return p; }", "ps_3_0", "VPOS has the pixel's position"),
        ("float4 main(float4 n : NORMAL) : COLOR { return n; }", "ps_2_0", "NORMAL0 cannot be an input"),
        ("float4 main(float4 t : TEXCOORD) : COLOR { return ddx(t); }", "ps_2_0", "has no ddx"),
        ("void main(inout float4 p : POSITION, out float2 f : FOG) { f = 0; }", "vs_2_0", "FOG0 must have one"),
        ("void main(out float4 c : COLOR) { c.rgb = 1; }", "ps_2_0", "'c', of line 1, is used before"),
        ("void main(inout float4 p : POSITION, out float4 c : COLOR) { c += p; }", "vs_2_0", "'c', of line 1"),
        ("float4 main() : COLOR { float4 c = c + 1; return c; }", "ps_2_0", "'c', of line 1"),
        ("sampler s; float4 main() : POSITION { return tex2D(s, 0); }", "vs_3_0", "use tex2Dlod"),
    ],
)
def test_faults_of_the_entry_point(source, profile, cause):
    with pytest.raises(D3DError, match=cause):
        compiled(source, profile)


def test_inlining_cannot_grow_without_end(monkeypatch):
    monkeypatch.setattr("d3d2gl.source.budget.MAX_STEPS", 2000)
    doubling = "void f0() {}" + "".join(f"void f{n + 1}() {{ f{n}(); f{n}(); }}" for n in range(50))
    with pytest.raises(D3DError, match="more than 2000 steps: inlining"):
        compiled(pixel_shader("f50(); return t;", doubling))


def test_deep_code_compiles_and_leaves_python_as_it_was():
    before = sys.getrecursionlimit(), gc.isenabled()
    assert compiled(pixel_shader(f"return {'(' * 900}t{')' * 900};"))[0] == compiled(pixel_shader("return t;"))[0]
    assert (sys.getrecursionlimit(), gc.isenabled()) == before


def test_quoting_cannot_grow_without_end():
    with pytest.raises(D3DError, match="the source is too long"):
        compiled("#define S(a) #a\n#define Q(a) S(a)\n" + "Q(" * 30 + "a" + ")" * 30)


def test_long_tokens_count_by_their_length():
    doubling = "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(14))
    with pytest.raises(D3DError, match="the source is too long"):
        compiled(f'#define A0 "{"x" * 100_000}"\n{doubling} string s = A14;')


def test_ordinary_source_leaves_python_alone_meanwhile():
    class Watcher(Checks):
        def after_pass(self, name, code):
            seen.add((sys.getrecursionlimit(), gc.isenabled()))

    seen = set()
    compiled(pixel_shader("return " + " + ".join(["t"] * 100) + ";"), checks=Watcher())
    assert seen == {(sys.getrecursionlimit(), True)}


def test_abandoned_unrolling_does_not_use_the_budget_up(monkeypatch):
    monkeypatch.setattr("d3d2gl.source.budget.MAX_STEPS", 12_000)
    code = compiled(pixel_shader("for (int i = 0; i < 250; i++) t = sin(t) * t.yzwx;" * 6 + "return t;"))[0]
    assert listing(code).count("endrep") == 6


def test_an_effect_has_one_budget_but_its_ordinary_shaders_are_free(monkeypatch):
    monkeypatch.setattr("d3d2gl.source.budget.MAX_STEPS", 5000)
    costly = "float f(float x) { for (int i = 0; i < 40; i++) x = x * x + 1e-3; return x; }"
    defaults = "".join(f"float k{n} = f(0.{n});" for n in range(30))
    with pytest.raises(D3DError, match="more than 5000 steps"):
        D3DXCreateEffectCompiler(costly + defaults + "technique T { pass {} }")
    passes = "pass { PixelShader = compile ps_3_0 main(); }" * 30
    source = pixel_shader("return f(t.x);", costly) + f"technique T {{ {passes} }}"
    assert len(D3DXCreateEffectCompiler(source)[0].CompileEffect(0)[0])
