"""A case for each instruction and modifier. The expected values are worked out from Microsoft's pages.

A case is ``(version, code, expected)``. The code leaves its result in r0, which starts at zero from model 2 on.
"""

import math

FLOAT_MAX = 3.4028234e38

# What every shader finds in its constants.
FLOATS = [
    (1, 2, 3, 4),  # c0
    (-2, 0.5, 8, -0.25),  # c1
    (0.5, 0.25, -0.75, 1),  # c2
    (0, 0, 0, 0),  # c3
    (0.75, 0.5, 0.25, 0.125),  # c4
    (0.125, 0.25, 0.5, 0.625),  # c5
    (1, 1, 1, 1),  # c6
    (-1.5, 2.5, 1.4, 2.6),  # c7
    (math.inf, -math.inf, math.nan, 2),  # c8
]
INTS = [(3, 1, 2, 0), (2, 0, 1, 0), (0, 0, 1, 0), (1000, 0, 0, 0)]
BOOLS = [1, 0]

# The vertices' attributes, and the textures of each stage.
COLORS = [(0.2, 0.4, 0.6, 0.8), (1.0, 0.0, 0.2, 0.4)]
TEXCOORDS = [(0.375, 0.625, 0.125, 0.5), (0.125, 0.25, 0.5, 0.25), (0.5, 0.75, 0.25, 0.125), (1.5, -0.5, 0.75, 0.5)]
SIZE = 16


def texel(u, v, level=0):
    """Stages 0 to 2 have a texture whose texels hold their own corner's u and v, and a blue that tells the level."""
    size = SIZE >> level
    return (math.floor(u % 1 * size) / size, math.floor(v % 1 * size) / size, (level + 1) / 4, 0.75)


def voxel(u, v, w):
    """Stage 3 has a volume whose texels hold their own corner's u, v and w."""
    return (*(math.floor(x % 1 * SIZE) / SIZE for x in (u, v, w)), 1)


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=False))


def reflected(normal, eye):
    return [2 * dot(normal, eye) / dot(normal, normal) * n - e for n, e in zip(normal, eye, strict=False)]


def splat(x):
    return (x, x, x, x)


BUMP_MATRIX = {"00": 0.5, "01": 0.25, "10": -0.125, "11": 0.75}
BUMP_SCALE, BUMP_OFFSET = 2.0, 0.25


def bumped(u, v, du, dv):
    m = BUMP_MATRIX
    return u + m["00"] * du + m["10"] * dv, v + m["01"] * du + m["11"] * dv


# Both stages have these, from model 2 on.
ARITHMETIC = [
    ("mov r0, c0.wzyx", (4, 3, 2, 1)),
    ("nop  mov r0.yw, -c1", (0, -0.5, 0, 0.25)),
    ("add r0, c0, c1", (-1, 2.5, 11, 3.75)),
    ("sub r0, c0, -c1.y", (1.5, 2.5, 3.5, 4.5)),
    ("mul r0, c0, c1", (-2, 1, 24, -1)),
    ("mad r0, c0, c1, c2", (-1.5, 1.25, 23.25, 0)),
    ("lrp r0, c4, c0, c1", (0.25, 1.25, 6.75, 0.28125)),
    ("dp3 r0.xy, c0, c1  dp4 r0.zw, c0, c1", (23, 23, 22, 22)),
    ("min r0, c0, c1", (-2, 0.5, 3, -0.25)),
    ("max r0, c0, c1", (1, 2, 8, 4)),
    ("abs r0, c1", (2, 0.5, 8, 0.25)),
    ("frc r0, c7", (0.5, 0.5, 0.4, 0.6)),
    ("rcp r0.x, c0.x  rcp r0.y, c1.w  rcp r0.z, c3.x  rcp r0.w, c8.x  min r0.z, r0, c1", (1, -4, 8, 0)),
    ("rsq r0.x, c0.w  rsq r0.y, c1.w  rsq r0.z, c3.x  rsq r0.w, c0.x  min r0.z, r0, c1", (0.5, 2, 8, 1)),
    ("exp r0.x, c0.z  exp r0.y, c1.x  exp r0.z, c3.x  exp r0.w, c1.y", (8, 0.25, 1, math.sqrt(2))),
    ("log r0.x, c1.z  log r0.y, c1.w  log r0.z, c3.x  log r0.w, c0.x  max r0.z, r0, c1.x", (3, -2, -2, 0)),
    ("pow r0.x, c0.y, c0.z  pow r0.y, c1.x, c0.z  pow r0.z, c3.x, c3.x  pow r0.w, c3.x, c0.y", (8, 8, 1, 0)),
    ("crs r0.xyz, c0, c1", (14.5, -14, 4.5, 0)),
    ("nrm r0, c0", [x / math.sqrt(14) for x in (1, 2, 3, 4)]),
    ("nrm r0, c3", splat(0)),
    ("m4x4 r0, c0, c1", (22, 2.75, 0, 3)),
    ("m4x3 r0.xyz, c0, c4", (3, 4.625, 10, 0)),
    ("m3x4 r0, c0, c1", (23, -1.25, 0, 2.5)),
    ("m3x3 r0.xyz, c0, c4", (2.5, 2.125, 6, 0)),
    ("mov r1, c1  mov r2, c2  m3x2 r0.xy, c0, r1", (23, -1.25, 0, 0)),
    # Zero times anything is zero.
    ("mul r0, c3, c8", splat(0)),
    ("mad r0.xy, c8.xz, c3, c0  dp4 r0.z, c8, c3  dp3 r0.w, c3, c8", (1, 2, 0, 0)),
    ("def c0, 9, -8.5, 1e-3, .25f  mov r0, c0", (9, -8.5, 0.001, 0.25)),
]

# Both stages have these in model 3.
FLOW = [
    ("if b0  mov r0.x, c0  else  mov r0.y, c0  endif  if b1  mov r0.z, c0  else  mov r0.w, c0  endif", (1, 0, 0, 4)),
    ("defb b0, false  defb b1, true  if b0  mov r0.x, c0  endif  if b1  mov r0.y, c0  endif", (0, 2, 0, 0)),
    ("rep i0  add r0.x, r0, c6  endrep  rep i2  add r0.y, r0, c6  endrep", (3, 0, 0, 0)),
    ("rep i3  add r0, r0, c6  endrep", splat(255)),
    ("defi i0, 5, 0, 0, 0  rep i0  rep i1  add r0, r0, c6  endrep  endrep", splat(10)),
    ("loop aL, i0  add r0, r0, c0  endloop", (3, 6, 9, 12)),
    ("rep i0  add r0, r0, c6  break  endrep", splat(1)),
    ("rep i3  add r0, r0, c6  setp_ge p0, r0, c0  breakp p0.z  endrep", splat(3)),
    ("rep i3  add r0, r0, c6  setp_lt p0, r0, c0  breakp !p0.w  endrep", splat(4)),
    ("setp_gt p0, c0, c1  (p0) mov r0, c0  (!p0) mov r0, c1", (1, 2, 8, 4)),
    ("setp_gt p0, c0, c1  (p0.z) mov r0.xy, c0  (p0.x) dp3 r0.zw, c0, c6  (!p0.z) mov r0.x, c1", (-2, 0, 6, 6)),
    ("setp_gt p0, c0, c1  if p0.x  mov r0.x, c0  endif  if p0.z  mov r0.y, c0  endif", (1, 0, 0, 0)),
    ("call l1  call l1 @ ret  label l1  add r0, r0, c6  call l7  ret  label l7  add r0, r0, r0  ret", splat(6)),
    (
        "setp_gt p0, c0, c1  callnz l0, b0  callnz l1, b1  callnz l0, !b1  callnz l1, p0.z  callnz l0, !p0.z @"
        "ret  label l0  add r0.x, r0, c6  ret  label l1  add r0.y, r0, c6  ret",
        (3, 0, 0, 0),
    ),
    ("sincos r0.xy, c1.y", (math.cos(0.5), math.sin(0.5), 0, 0)),
    ("mov r0.xy, c1_abs  mov r0.zw, -c1_abs", (2, 0.5, -8, -0.25)),
    ("mov_sat r0, c1", (0, 0.5, 1, 0)),
]
# Whether each comparison holds for 1, 2 and 3 against 2, by setp, if and break.
for _name, _truths in {"gt": "001", "eq": "010", "ge": "011", "lt": "100", "ne": "101", "le": "110"}.items():
    _code = f"setp_{_name} p0, c0, c0.y  (p0) mov r0.xyz, c6"
    for _c in "xyz":
        _code += f"  if_{_name} c0.{_c}, c0.y  add r0.{_c}, r0, c0.y  endif"
        _code += f"  rep i1  break_{_name} c0.{_c}, c0.y  add r0.{_c}, r0, -c0.w  endrep"
    FLOW.append((_code, (*(3 if truth == "1" else -8 for truth in _truths), 0)))

SINCOS_2 = ("sincos r0.xy, c1.x, c3, c4", (math.cos(-2), math.sin(-2), 0, 0))

VERTEX = [
    ("vs_1_1", "slt r0, c0, c0.y", (1, 0, 0, 0)),
    ("vs_1_1", "sge r0, c0, c0.y", (0, 1, 1, 1)),
    ("vs_1_1", "dst r0, c0, c1", (1, 1, 3, -0.25)),
    ("vs_1_1", "lit r0, c0.xyzz", (1, 1, 8, 1)),
    ("vs_1_1", "lit r0, c1", (1, 0, 0, 1)),
    ("vs_1_1", "lit r0, c1.yxzw", (1, 0.5, 0, 1)),
    ("vs_1_1", "def c9, 1, 1.01, 0, 500  lit r0, c9", (1, 1, 1.01**127.9961, 1)),
    ("vs_1_1", "expp r0, c7.y", (4, 0.5, 2**2.5, 1)),
    ("vs_2_0", "expp r0, c7.y", splat(2**2.5)),
    ("vs_1_1", "logp r0, c1.w", splat(-2)),
    ("vs_1_1", "rcp r0, c0", splat(0.25)),
    ("vs_2_0", "sgn r0.xyz, c1, r1, r2  sgn r0.w, c3, r1, r2", (-1, 1, 1, 0)),
    ("vs_2_0", *SINCOS_2),
    ("vs_1_1", "mov a0.x, c7.w  mov r0.xy, c[a0.x]  mov a0.x, c7.x  mov r0.zw, c[a0.x + 2]", (0.5, 0.25, 3, 4)),
    ("vs_2_0", "mova a0, c7  mov r0.xy, c[a0.z]  mov r0.zw, -c1[a0.w]", (-2, 0.5, -0.25, -0.125)),
    ("vs_2_0", "def c2, 5, 6, 7, 8  mova a0.x, c0.x  m3x2 r0.xy, c6, c[a0.x]", (6.5, 18, 0, 0)),
    ("vs_2_0", "def c9, -5, 9000, 0, 0  mova a0, c9  add r0, c[a0.x], c[a0.y]  add r0, r0, c6", splat(1)),
    ("vs_2_0", "loop aL, i0  add r0, r0, c[aL]  endloop", (-1.875, 0.75, 8.5, 0.375)),
    ("vs_2_0", "loop aL, i1  loop aL, i0  nop  endloop  add r0, r0, c[aL]  endloop", (-1, 2.5, 11, 3.75)),
    ("vs_2_0", "loop aL, i1  call l0  endloop @ ret  label l0  add r0, r0, c4[aL]  ret", (0.875, 0.75, 0.75, 0.75)),
    ("vs_2_x", "setp_gt p0, c1, c3  mova a0, c3  (p0) mova a0, c0  add r0, c[a0.x], c[a0.y]", (1.5, 2.25, 2.25, 5)),
    ("vs_3_0", "dcl_texcoord1 v2  dcl_color v3  loop aL, i1  add r0, r0, v2[aL]  endloop", (0.325, 0.65, 1.1, 1.05)),
    ("vs_3_0", "dcl_2d s0  def c9, 0.6, 0.3, 0, 1  texldl r0, c9, s0", texel(0.6, 0.3, 1)),
    ("vs_3_0", "dcl_2d s0  def c9, 0.6, 0.3, 0, 0  texldl r0, c9, s0.wzyx", texel(0.6, 0.3)[::-1]),
]

_AT = "dcl_2d s0  def c9, 0.6, 0.3, 0, 2  "
PIXEL = [
    ("ps_2_0", "cmp r0, c1, c0, c2  cmp r0.w, c3, c0, c2", (0.5, 2, 3, 4)),
    ("ps_2_0", "dp2add r0, c0, c1, c2.z", splat(-1.75)),
    ("ps_2_0", *SINCOS_2),
    ("ps_2_0", "rcp r0.x, c3.x  rsq r0.y, c3.x  log r0.z, c3.x", (FLOAT_MAX, FLOAT_MAX, -FLOAT_MAX, 0)),
    ("ps_2_0", "add_sat_pp r0, c1, c2", (0, 0.75, 1, 0.75)),
    ("ps_2_0", "dcl v1  dcl_centroid t3  add r0, v1, t3", (2.5, -0.5, 0.95, 0.9)),
    ("ps_2_0", _AT + "texld r0, c9, s0", texel(0.6, 0.3)),
    ("ps_2_0", _AT + "texldp r0, c9, s0", texel(0.3, 0.15)),
    ("ps_2_0", "dcl_volume s3  def c9, 0.6, 0.3, 0.9, 0  texld r0, c9, s3", voxel(0.6, 0.3, 0.9)),
    ("ps_2_x", _AT + "def c10, 0.25, 0, 0, 0  texldd r0, c9, s0, c10, c10.yx", texel(0.6, 0.3, 2)),
    ("ps_3_0", _AT + "texldl r0, c9, s0", texel(0.6, 0.3, 2)),
    (
        "ps_3_0",  # One texel to a pixel, so that the level is the bias.
        _AT + "dcl vPos.xy  def c10, 0.0625, 0.0625, 0, 0  mad r1, vPos.xy, c10, c9  texldb r0, r1, s0",
        texel(0.6 + 1 / 16, 0.3 + 2 / 16, 2),
    ),
    ("ps_3_0", "dcl vPos.xy  dcl vFace  mov r0.xy, vPos  cmp r0.z, vFace, c0.x, c0.y", (1, 2, 1, 0)),
    ("ps_3_0", "dcl vPos.xy  mul r1.xy, vPos, c0.zw  dsx r0.xy, r1  dsy r0.zw, r1.xyxy", (3, 0, 0, 4)),
    ("ps_3_0", "dcl_texcoord0 v0.xy  dcl_texcoord1 v0.zw  mov r0, v0", (0.375, 0.625, 0.5, 0.25)),
    ("ps_3_0", "dcl_texcoord1 v2  dcl_color v3  loop aL, i1  add r0, r0, v2[aL]  endloop", (0.325, 0.65, 1.1, 1.05)),
    # None means that the pixel is killed.
    ("ps_2_0", "mov r0, c1.yzyw  texkill r0", None),
    ("ps_2_0", "mov r0, c1.yzyw  texkill r0.xyz", (0.5, 8, 0.5, -0.25)),
    ("ps_3_0", "mov r0, c1  setp_gt p0, c1, c3  (p0.x) texkill r0", FLOATS[1]),
    ("ps_1_1", "texkill t3  mov r0, c4", None),
    ("ps_1_1", "texkill t0  mov r0, c4", FLOATS[4]),
    ("ps_1_4", "mov r1, c2  phase  texkill r1  mov r0, c4", None),
    ("ps_1_4", "mov r1, c4  mov r1.a, c1  phase  texkill r1  mov r0, c4", FLOATS[4]),
]

_T0 = texel(*TEXCOORDS[0][:2])
_ROWS = [dot(_T0[:3], coordinates) for coordinates in TEXCOORDS[1:]]
_PADS = "tex t0  texm3x3pad t1, t0  texm3x3pad t2, t0  "
_BUMPED = texel(*bumped(*TEXCOORDS[1][:2], *_T0[:2]))
PIXEL += [
    ("ps_1_1", "add r0, c4, c5", (0.875, 0.75, 0.75, 0.75)),
    ("ps_1_1", "sub r0, c4, c5.a", (0.125, 0, 0, 0)),
    ("ps_1_1", "mul r0, v0, c4", (0.15, 0.2, 0.15, 0.1)),
    ("ps_1_1", "mad r0, v1, c4, c5", (0.875, 0.25, 0.55, 0.675)),
    ("ps_1_1", "lrp r0, c4, c6, c5", (0.78125, 0.625, 0.625, 0.671875)),
    ("ps_1_1", "dp3 r0, c4, c5", splat(0.34375)),
    ("ps_1_2", "dp4 r0, c4, c5", splat(0.421875)),
    ("ps_1_2", "cmp r0, c2, c4, c5", (0.75, 0.5, 0.5, 0.125)),
    ("ps_1_1", "mov r0, c5  cnd r0, r0.a, c4, c6", FLOATS[4]),
    ("ps_1_4", "cnd r0, c5, c4, c6", (1, 1, 1, 0.125)),
    ("ps_1_1", "mov r0, c4  mov r0.rgb, r0.a  +mov r0.a, r0.b", (0.125, 0.125, 0.125, 0.25)),
    ("ps_1_1", "mov r0.rgb, 1-c4  mov r0.a, c5_bias", (0.25, 0.5, 0.75, 0.125)),
    ("ps_1_1", "mov r0.rgb, -c5_bias  mov r0.a, c5_bx2", (0.375, 0.25, 0, 0.25)),
    ("ps_1_4", "mov r0.rg, -c5_bx2  mov r0.b, c4_x2  add r0.a, c6, -c4_x2", (0.75, 0.5, 0.5, 0.75)),
    ("ps_1_4", "mov_x2 r0.r, c4.a  mov_x4 r0.g, c4.a  mul_x8 r0.b, c4.a, c4.r  mov r0.a, c3", (0.25, 0.5, 0.75, 0)),
    ("ps_1_4", "mov_d2 r0.r, c6  mov_d4 r0.g, c6  mov_d8 r0.ba, c6", (0.5, 0.25, 0.125, 0.125)),
    ("ps_1_1", "mov_x2_sat r1, c2  mad r0, r1, c4, c5", (0.875, 0.5, 0.5, 0.75)),
    # Constants are clamped to one, and results to eight.
    ("ps_1_1", "def c5, 3, -3, 0, 0  mul r1, c0, c4  mad r0, c5, -c4.a, r1", (0.625, 0.625, 0.25, 0.125)),
    ("ps_1_4", "add_x8 r1, c6, c6  mul_d8 r0, r1, c4", FLOATS[4]),
    ("ps_1_1", "texcoord t3  mov r0, t3", (1, 0, 0.75, 1)),
    ("ps_1_1", "tex t0  mov t1, t0  mov r0, t1", _T0),
    ("ps_1_1", "tex t0  texbem t1, t0  mov r0, t1", _BUMPED),
    ("ps_1_1", "tex t0  texbeml t1, t0  mov r0, t1", [x * (_T0[2] * BUMP_SCALE + BUMP_OFFSET) for x in _BUMPED]),
    ("ps_1_1", "tex t0  texreg2ar t1, t0  mov r0, t1", texel(_T0[3], _T0[0])),
    ("ps_1_2", "tex t0  texreg2gb t1, t0  mov r0, t1", texel(_T0[1], _T0[2])),
    ("ps_1_2", "tex t0  texreg2rgb t3, t0  mov r0, t3", voxel(*_T0[:3])),
    ("ps_1_2", "tex t0  texdp3 t1, t0  mov r0, t1", splat(_ROWS[0])),
    ("ps_1_2", "tex t0  texdp3 t2, t0_bx2  mov r0, -t2", splat(-dot([2 * x - 1 for x in _T0[:3]], TEXCOORDS[2]))),
    ("ps_1_2", "tex t0  texdp3tex t1, t0  mov r0, t1", texel(_ROWS[0], 0)),
    ("ps_1_1", "tex t0  texm3x2pad t1, t0  texm3x2tex t2, t0  mov r0, t2", texel(*_ROWS[:2])),
    ("ps_1_2", _PADS + "texm3x3 t3, t0  mov r0, t3", (*_ROWS, 1)),
    ("ps_1_1", _PADS + "texm3x3tex t3, t0  mov r0, t3", voxel(*(x + 1e-9 for x in _ROWS))),
    ("ps_1_1", _PADS + "texm3x3spec t3, t0, c4  mov r0, t3", voxel(*reflected(_ROWS, FLOATS[4]))),
    ("ps_1_1", _PADS + "texm3x3vspec t3, t0  mov r0, t3", voxel(*reflected(_ROWS, [c[3] for c in TEXCOORDS[1:]]))),
    ("ps_1_4", "texcrd r1.rgb, t3  mad_d2 r0.rgb, r1, c4, c5  mov r0.a, c3", (0.625, 0, 0.34375, 0)),
    ("ps_1_4", "texcrd r0.rg, t1_dw.xyw  mov r0.ba, c3", (0.5, 1, 0, 0)),
    ("ps_1_4", "texld r1, t0  mov r0, r1", _T0),
    ("ps_1_4", "texld r0, t0_dw.xyw", texel(0.75, 1.25)),
    ("ps_1_4", "mov r1, c5  phase  texld r0, r1_dz", texel(0.25, 0.5)),
    ("ps_1_4", "mov r1, c4  bem r1.rg, c5, r1  phase  mov r0, r1", (*bumped(0.125, 0.25, 0.75, 0.5), 0.25, 0.125)),
]

# What these write to the depth buffer.
DEPTHS = [
    ("ps_1_3", "tex t0  texm3x2pad t1, t0  texm3x2depth t2, t0  mov r0, c6", _ROWS[0] / _ROWS[1]),
    ("ps_1_4", "mov r5, c5  phase  texdepth r5  mov r0, c6", 0.5),
    ("ps_2_0", "mov oDepth, c4.z", 0.25),
]

CASES = [
    *((version, *case) for version in ("vs_2_0", "ps_2_0") for case in ARITHMETIC),
    *((version, *case) for version in ("vs_3_0", "ps_3_0") for case in FLOW),
    *VERTEX,
    *PIXEL,
]


def whole_shader(version, code):
    """The case within a shader that hands r0 on. In the code, @ marks where the main program ends."""
    main, _, subroutines = code.partition("@")
    if version.startswith("ps_1"):
        return f"{version} {main}"
    if version.startswith("ps"):
        return f"{version} {main} mov oC0, r0 {subroutines}"
    if version.startswith("vs_3"):
        declarations = "dcl_position v0  dcl_position o0  dcl_texcoord o1"
        return f"{version} {declarations} {main} mov o0, v0  mov o1, r0 {subroutines}"
    return f"{version} dcl_position v0 {main} mov oPos, v0  mov oT0, r0 {subroutines}"
