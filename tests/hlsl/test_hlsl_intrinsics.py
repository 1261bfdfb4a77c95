"""Each intrinsic and operator against numpy: computed in both stages, and folded while compiling."""

import functools

import numpy as np
import pytest
from hlsl.running import Program, compiled, listing, literal, padded

from d3d2gl.hlsl.intrinsics import INTRINSICS
from shaders import cases

a, b, p = np.array([[-1.75, 0.3, 2.6, -0.4], [0.6, -2.2, 1.1, -0.4], [0.2, 0.7, 1.5, 3.0]])
u = np.array([-0.9, -0.2, 0.35, 0.8])
i, j = np.array([[7, -7, 49, -9], [2, 2, 49, -4]])
m = np.array([[1, 2, 0.5, -1], [0, 3, 1, 2], [-2, 1, 4, 0.25], [1, -1, 2, 3]])
n = np.array([[0.5, 1, -1], [2, 0, 3], [1, 1, 0.25], [-3, 2, 1]])
normal = np.array([0.6, 0, -0.8])
INPUTS = {
    "float4 a": a, "float4 b": b, "float4 p": p, "float4 u": u, "int4 i": i, "int4 j": j, "float3 normal": normal,
    "float4x4 m": m, "row_major float4x3 n": n,
}  # fmt: skip


def _smoothstep(t):
    return np.clip(t, 0, 1) ** 2 * (3 - 2 * np.clip(t, 0, 1))


def _refracted(ray, ratio):
    cosine = ray @ normal
    return ratio * ray - (ratio * cosine + np.sqrt(1 - ratio**2 * (1 - cosine**2))) * normal


CASES = {
    "abs(a)": abs(a),
    "acos(u)": np.arccos(u),
    "float4(all(a), all(a.xy * float2(1, 0)), all(m), 0)": [1, 0, 0, 0],
    "float4(any(a), any(a - a), any(m), 0)": [1, 0, 1, 0],
    "asin(u)": np.arcsin(u),
    "atan(a)": np.arctan(a),
    "atan2(a, b)": np.arctan2(a, b),
    "ceil(a)": np.ceil(a),
    "clamp(a, -0.5, p)": np.clip(a, -0.5, p),
    "cos(a * 5)": np.cos(a * 5),
    "cosh(a)": np.cosh(a),
    "float4(cross(a.xyz, b.xyz), 0)": np.cross(a[:3], b[:3]),
    "D3DCOLORtoUBYTE4(abs(u))": np.trunc(abs(u)[[2, 1, 0, 3]] * 255.001953),
    "degrees(a)": np.degrees(a),
    "float4(determinant(m), determinant((float3x3)m), determinant((float2x2)m), 0)": [
        np.linalg.det(m[:size, :size]) for size in (4, 3, 2)
    ],
    "distance(a, b)": np.linalg.norm(a - b),
    "float4(dot(a, b), dot(a.xyz, b.xyz), dot(a.xy, b.xy), dot(a.x, b))": [
        a @ b, a[:3] @ b[:3], a[:2] @ b[:2], a[0] * b.sum()
    ],
    "dst(a, b)": [1, a[1] * b[1], a[2], b[3]],
    "exp(a)": np.exp(a),
    "exp2(a)": np.exp2(a),
    "faceforward(p, a, b) + 2 * faceforward(u, a, -b)": -p * np.sign(a @ b) + 2 * u * np.sign(a @ b),
    "floor(a)": np.floor(a),
    "fmod(a, b + 0.01)": np.fmod(a, b + 0.01),
    "frac(a)": a % 1,
    "frexp(a, x) + 10 * x": np.frexp(a)[0] + 10 * np.frexp(a)[1],
    "isfinite(a)": 1,
    "isinf(1 / (a - b))": [0, 0, 0, 1],
    "isnan(a)": 0,
    "ldexp(a, b)": a * 2**b,
    "float4(length(a), length(a.xy), length(a.x), 0)": [np.linalg.norm(a), np.linalg.norm(a[:2]), abs(a[0])],
    "lerp(a, b, u)": a + (b - a) * u,
    "lit(p.x, p.y, p.w)": [1, p[0], p[1] ** p[3], 1],
    "lit(a.x, p.y, p.w)": [1, 0, 0, 1],
    "log(p)": np.log(p),
    "log10(p)": np.log10(p),
    "log2(p)": np.log2(p),
    "mad(a, b, p)": a * b + p,
    "max(a, b)": np.maximum(a, b),
    "min(a, b)": np.minimum(a, b),
    "modf(a, x) + 10 * x": np.modf(a)[0] + 10 * np.modf(a)[1],
    "mul(a, m)": a @ m,
    "mul(m, a)": m @ a,
    "float4(mul(a, n), 0)": a @ n,
    "mul(n, a.xyz)": n @ a[:3],
    "float4(mul(m, n)[2], 0)": (m @ n)[2],
    "mul(m, m)[1]": (m @ m)[1],
    "mul(transpose(n), m)[1]": (n.T @ m)[1],
    "mul(a.xyz, m)": a[:3] @ m[:3],
    "mul(a, b) + mul(2, a)": a @ b + 2 * a,
    "normalize(a)": a / np.linalg.norm(a),
    "float4(normalize(a.xyz), 0)": a[:3] / np.linalg.norm(a[:3]),
    "pow(p, a)": p**a,
    "pow(a, 3)": a**3,
    "radians(a)": np.radians(a),
    "rcp(a)": 1 / a,
    "float4(reflect(a.xyz, normal), 0)": a[:3] - 2 * (a[:3] @ normal) * normal,
    "float4(refract(u.xyz, normal, 0.7), 0)": _refracted(u[:3], 0.7),
    "float4(refract(u.yzw * 0.1, normal, 3), 0)": 0,
    "round(a)": np.round(a),
    "rsqrt(p)": p**-0.5,
    "saturate(a)": np.clip(a, 0, 1),
    "sign(a - b)": np.sign(a - b),
    "sin(a * 5)": np.sin(a * 5),
    "(sincos(a, x, y), x + 10 * y)": np.sin(a) + 10 * np.cos(a),
    "sinh(a)": np.sinh(a),
    "smoothstep(-0.5, p, a)": _smoothstep((a + 0.5) / (p + 0.5)),
    "sqrt(p)": np.sqrt(p),
    "step(a, b)": b >= a,
    "tan(u)": np.tan(u),
    "tanh(a * 40)": np.tanh(a * 40),
    "transpose(m)[1]": m.T[1],
    "trunc(a)": np.trunc(a),
    # Operators
    "-a + b * p - u / p": -a + b * p - u / p,
    "a % p": np.fmod(a, p),
    "i / j": np.trunc(i / j),
    "i % j": np.fmod(i, j),
    "(a < b) + 2 * (a <= b) + 4 * (a == b)": (a < b) + 2 * (a <= b) + 4 * (a == b),
    "(a > b) + 2 * (a >= b) + 4 * (a != b)": (a > b) + 2 * (a >= b) + 4 * (a != b),
    "(a > 0 && b > 0) + 2 * (a > 0 || b > 0)": ((a > 0) & (b > 0)) + 2 * ((a > 0) | (b > 0)),
    "!(a - b)": a == b,
    "a < b ? p : u": np.where(a < b, p, u),
    "(int4)a": np.trunc(a),
    "(bool4)(a - b)": a != b,
    "(m * m)[3]": m[3] ** 2,
}  # fmt: skip
_BATCH = 24


@functools.cache
def _program(profile, batch):
    """Cases share a shader, since the driver's compiler is the slow part."""
    declarations = [f"static const {name} = {literal(INPUTS[name])};" for name in INPUTS]
    if profile != "folded":
        declarations = [f"{name} = {literal(INPUTS[name])};" for name in INPUTS]
    results = ", ".join(f"(float4)({case})" for case in list(CASES)[batch * _BATCH :][:_BATCH])
    body = f"float4 x, y; float4 results[] = {{ {results} }}; return results[which];"
    source = f"int which; {' '.join(declarations)} float4 result(float4 t) {{ {body} }}"
    return Program(source, "ps_3_0" if profile == "folded" else profile)


@pytest.mark.parametrize("profile", ["vs_1_1", "ps_2_0", "folded"])
def test_every_case_agrees_with_numpy(profile):
    for number, (case, expected) in enumerate(CASES.items()):
        batch, which = divmod(number, _BATCH)
        np.testing.assert_allclose(_program(profile, batch)(which=which), padded(expected), 1e-3, 2e-4, err_msg=case)


def test_constants_leave_no_arithmetic():
    code = compiled("float4 main() : COLOR { return float4(acos(-1), 7 / 2, sqrt(9), 1 << 4 | 3); }")[0]
    assert listing(code).splitlines()[-2:] == ["    def c0, 3.1415927, 3, 19, 0", "    mov oC0, c0.xyyz"]


_T = np.array(cases.TEXCOORDS[0])
_SAMPLES = {
    "tex1D(flat, t.y)": cases.texel(_T[1], _T[1]),
    "tex1D(flat, t.y, 0.25, 0)": cases.texel(_T[1], _T[1], 2),
    "tex1Dgrad(flat, t.y, 0.25, 0)": cases.texel(_T[1], _T[1], 2),
    "tex1Dbias(flat, float4(t.xx, 0, 0))": cases.texel(_T[0], _T[0]),
    "tex1Dlod(flat, float4(t.xx, 0, 1))": cases.texel(_T[0], _T[0], 1),
    "tex1Dproj(flat, t.xxxw)": cases.texel(0.75, 0.75),
    "tex2D(flat, t.xy)": cases.texel(*_T[:2]),
    "tex2D(flat, t.xy, float2(0.125, 0), 0)": cases.texel(*_T[:2], 1),
    "tex2Dgrad(flat, t.xy, float2(0.25, 0), 0)": cases.texel(*_T[:2], 2),
    "tex2Dbias(flat, float4(pixel / 16, 0, 1))": cases.texel(1 / 16, 2 / 16, 1),
    "tex2Dlod(flat, float4(t.xy, 0, 2))": cases.texel(*_T[:2], 2),
    "tex2Dproj(flat, t)": cases.texel(0.75, 1.25),
    "tex3D(volume, t.xyz)": cases.voxel(*_T[:3]),
    "tex3Dgrad(volume, t.xyz, 0, 0)": cases.voxel(*_T[:3]),
    "tex3Dbias(volume, t)": cases.voxel(*_T[:3]),
    "tex3Dlod(volume, t)": cases.voxel(*_T[:3]),
    "tex3Dproj(volume, t)": cases.voxel(0.75, 1.25, 0.25),
    "picture.Sample(state, t.xy)": cases.texel(*_T[:2]),
    "picture.SampleLevel(state, t.xy, 1)": cases.texel(*_T[:2], 1),
    "float4(ddx(pixel * 3), 0, 0)": (3, 0, 0, 0),
    "float4(ddy(pixel * 3), 0, 0)": (0, 3, 0, 0),
    "fwidth(pixel.x * 2 - pixel.y * 3)": (5, 5, 5, 5),
}


def test_sampling_and_derivatives():
    program = Program(
        f"""int which; sampler flat; sampler3D volume : register(s3); Texture2D picture; SamplerState state;
        float4 main(float4 t : TEXCOORD, float2 pixel : VPOS) : COLOR {{
            float4 results[] = {{ {", ".join(f"(float4){case}" for case in _SAMPLES)} }};
            return results[which];
        }}""",
        "ps_3_0",
    )
    assert program.table.GetSamplerIndex("state+picture") == 1
    for which, (case, expected) in enumerate(_SAMPLES.items()):
        np.testing.assert_allclose(program(which=which), expected, atol=1e-5, err_msg=case)


@pytest.mark.parametrize(
    ("call", "instruction"),
    [
        ("texCUBE(s, t.xyz)", "texld r0, v0, s0"),
        ("texCUBEbias(s, t)", "texldb r0, v0, s0"),
        ("texCUBElod(s, t)", "texldl r0, v0, s0"),
        ("texCUBEproj(s, t)", "texldp r0, v0, s0"),
        ("texCUBEgrad(s, t.xyz, t.x, t.y)", "texldd r0, v0, s0, v0.x, v0.y"),
    ],
)
def test_cube_maps(call, instruction):
    text = listing(compiled(f"samplerCUBE s; float4 main(float4 t : TEXCOORD) : COLOR {{ return {call}; }}")[0])
    assert "dcl_cube s0" in text and instruction in text


def test_no_intrinsic_lacks_a_case():
    text = " ".join([*CASES, *_SAMPLES])
    untested = {name for name in INTRINSICS if f"{name}(" not in text and not name.startswith("texCUBE")}
    assert untested == {"noise"}  # It is the texture shaders' own, and is tested with them.
