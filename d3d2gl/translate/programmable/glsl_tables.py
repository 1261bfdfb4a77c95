"""The GLSL for each instruction and modifier.

In a template, ``{a}`` to ``{d}`` are the sources. ``{a:x}`` is one component of a source, after its swizzle, and
``{a:xy}`` two. ``{d3d_mul}`` and its kin are the functions of shaders/bytecode.glsl. The other fields are described by
``_Fields`` in glsl_writer.py.
"""

from enum import Enum, auto
from typing import NamedTuple

from d3d2gl.api.names import *
from d3d2gl.bytecode.form import XYZW


class Result(Enum):
    MASKED = auto()
    """Each component is computed apart, so only those in the write mask are spelled out."""
    VECTOR = auto()
    """A vec4, from which the write mask selects."""
    SCALAR = auto()
    """A float, which goes to every component in the write mask."""


class Formula(NamedTuple):
    result: Result
    template: str
    writes: str = XYZW
    """The components that the instruction has a result for."""


def _masked(template: str) -> Formula:
    return Formula(Result.MASKED, template)


def _vector(template: str, writes: str = XYZW) -> Formula:
    return Formula(Result.VECTOR, template, writes)


def _scalar(template: str) -> Formula:
    return Formula(Result.SCALAR, template)


def _matrix(dot: str, rows: int) -> Formula:
    products = [f"{{{dot}}}({{a}}, {{row{row}}})" for row in range(rows)]
    return _vector(f"vec4({', '.join(products + ['0.0'] * (4 - rows))})", XYZW[:rows])


_COMPARISONS = {
    "gt": (">", "greaterThan"),
    "eq": ("==", "equal"),
    "ge": (">=", "greaterThanEqual"),
    "lt": ("<", "lessThan"),
    "ne": ("!=", "notEqual"),
    "le": ("<=", "lessThanEqual"),
}

# A texm3x*pad leaves its row's product in its own register, where the last row finds it.
_ROW = "dot({coord}.xyz, {a:xyz})"
_NORMAL = f"vec3({{pad2}}.x, {{pad1}}.x, {_ROW})"
_BUMPED = "{sample}({project}({coord}) + vec4({bump} * {a:xy}, 0.0, 0.0))"

# An instruction that takes a scalar reads the last component, which is w where vs_1_1 gives no swizzle.
FORMULAS = {
    "mov": _masked("{a}"),
    "mova": _vector("{d3d_round}({a})"),
    "add": _masked("{a} + {b}"),
    "sub": _masked("{a} - {b}"),
    "mul": _vector("{d3d_mul}({a}, {b})"),
    "mad": _vector("{d3d_mul}({a}, {b}) + {c}"),
    "lrp": _vector("{d3d_mul}({a}, {b} - {c}) + {c}"),
    "dp3": _scalar("{d3d_dp3}({a}, {b})"),
    "dp4": _scalar("{d3d_dp4}({a}, {b})"),
    "dp2add": _scalar("{d3d_dp2}({a}, {b}) + {c:w}"),
    "rcp": _scalar("{d3d_rcp}({a:w})"),
    "rsq": _scalar("{d3d_rsq}({a:w})"),
    "exp": _scalar("exp2({a:w})"),
    "expp": _scalar("exp2({a:w})"),
    "log": _scalar("{d3d_log}({a:w})"),
    "logp": _scalar("{d3d_log}({a:w})"),
    "pow": _scalar("{d3d_pow}({a:w}, {b:w})"),
    "min": _masked("min({a}, {b})"),
    "max": _masked("max({a}, {b})"),
    "slt": _vector("vec4(lessThan({a}, {b}))"),
    "sge": _vector("vec4(greaterThanEqual({a}, {b}))"),
    "cmp": _vector("{d3d_cmp}({a}, {b}, {c})"),
    "cnd": _vector("{d3d_cnd}({a}, {b}, {c})"),
    "lit": _vector("{d3d_lit}({a})"),
    "dst": _vector("vec4(1.0, {d3d_mul}({a}, {b}).y, {a:z}, {b:w})"),
    "frc": _masked("fract({a})"),
    "abs": _masked("abs({a})"),
    "sgn": _masked("sign({a})"),
    "crs": _vector("vec4(cross({a:xyz}, {b:xyz}), 0.0)", "xyz"),
    "nrm": _vector("{d3d_nrm}({a})"),
    "sincos": _vector("vec4(cos({a:w}), sin({a:w}), 0.0, 0.0)", "xy"),
    "m4x4": _matrix("d3d_dp4", 4),
    "m4x3": _matrix("d3d_dp4", 3),
    "m3x4": _matrix("d3d_dp3", 4),
    "m3x3": _matrix("d3d_dp3", 3),
    "m3x2": _matrix("d3d_dp3", 2),
    "dsx": _masked("dFdx({a})"),
    "dsy": _masked("dFdy({a})"),
    **{f"setp_{name}": _vector(f"vec4({test}({{a}}, {{b}}))") for name, (_, test) in _COMPARISONS.items()},
    "texld": _vector("{sample}({a}){texel_swizzle}"),
    "texldp": _vector("{sample}({a} / {a:w}){texel_swizzle}"),
    "texldb": _vector("{sample_bias}({a}, {a:w}){texel_swizzle}"),
    "texldl": _vector("{sample_lod}({a}, {a:w}){texel_swizzle}"),
    "texldd": _vector("{sample_grad}({a}, {c}, {d}){texel_swizzle}"),
    "texcrd": _masked("{a}"),
    "bem": _vector("{a} + vec4({bump} * {b:xy}, 0.0, 0.0)", "xy"),
    "tex": _vector("{sample}({project}({coord}))"),
    "texcoord": _vector("vec4(clamp({coord}.xyz, 0.0, 1.0), 1.0)"),
    "texbem": _vector(_BUMPED),
    "texbeml": _vector(_BUMPED + " * dot({luminance}, vec2({a:z}, 1.0))"),
    "texreg2ar": _vector("{sample}(vec4({a:wx}, 0.0, 1.0))"),
    "texreg2gb": _vector("{sample}(vec4({a:yz}, 0.0, 1.0))"),
    "texreg2rgb": _vector("{sample}(vec4({a:xyz}, 1.0))"),
    "texdp3": _scalar(_ROW),
    "texdp3tex": _vector(f"{{sample}}(vec4({_ROW}, 0.0, 0.0, 1.0))"),
    "texm3x2pad": _scalar(_ROW),
    "texm3x2tex": _vector(f"{{sample}}(vec4({{pad1}}.x, {_ROW}, 0.0, 1.0))"),
    "texm3x3pad": _scalar(_ROW),
    "texm3x3": _vector(f"vec4({_NORMAL}, 1.0)"),
    "texm3x3tex": _vector(f"{{sample}}(vec4({_NORMAL}, 1.0))"),
    "texm3x3spec": _vector(f"{{sample}}({{d3d_reflect}}({_NORMAL}, {{b:xyz}}))"),
    "texm3x3vspec": _vector(f"{{sample}}({{d3d_reflect}}({_NORMAL}, {{eye}}))"),
}

VS_1_FORMULAS = {"expp": _vector("{d3d_expp}({a:w})")}
VS_1_ADDRESS = _masked("floor({a})")

# Nothing is infinite in ps_1_x, so its products need no care.
PS_1_FORMULAS = {
    "mul": _masked("{a} * {b}"),
    "mad": _masked("{a} * {b} + {c}"),
    "lrp": _masked("mix({c}, {b}, {a})"),
    "dp3": _scalar("dot({a:xyz}, {b:xyz})"),
    "dp4": _scalar("dot({a}, {b})"),
    "texld": _vector("{sample}({a})"),
}
# Before ps_1_4, a cnd that is co-issued to the colour channels ignores its condition on Windows.
PS_1_PAIRED_CND = _masked("{b}")

# Instructions without a result. A line that starts with } or ends with { sets the indentation.
STATEMENTS = {
    "nop": "",
    "phase": "",
    "call": "{label}();",
    "callnz": "if ({condition}) {label}();",
    "if": "if ({condition}) {{",
    **{f"if_{name}": f"if ({{a:x}} {test} {{b:x}}) {{{{" for name, (test, _) in _COMPARISONS.items()},
    "else": "}} else {{",
    "endif": "}}",
    "rep": "for (int left = {d3d_trips}({counter}); left > 0; --left) {{",
    "endrep": "}}",
    "loop": (
        "{{\nint outer_aL = {aL};\naL = {counter}.y;\n"
        "for (int left = {d3d_trips}({counter}); left > 0; --left, aL += {counter}.z) {{"
    ),
    "endloop": "}}\naL = outer_aL;\n}}",
    "break": "break;",
    **{f"break_{name}": f"if ({{a:x}} {test} {{b:x}}) break;" for name, (test, _) in _COMPARISONS.items()},
    "breakp": "if ({condition}) break;",
    "texkill": "if (any(lessThan({tested}, vec4(0.0)))) {killed} = true;",
    "texdepth": "{depth}.x = {d3d_depth}({target}.x, {target}.y);",
    "texm3x2depth": f"{{depth}}.x = {{d3d_depth}}({{pad1}}.x, {_ROW});",
}

SOURCE_MODIFIERS = {
    D3DSPSM_NONE: "{}",
    D3DSPSM_NEG: "-{}",
    D3DSPSM_BIAS: "({} - 0.5)",
    D3DSPSM_BIASNEG: "(0.5 - {})",
    D3DSPSM_SIGN: "(2.0 * {} - 1.0)",
    D3DSPSM_SIGNNEG: "(1.0 - 2.0 * {})",
    D3DSPSM_COMP: "(1.0 - {})",
    D3DSPSM_X2: "(2.0 * {})",
    D3DSPSM_X2NEG: "(-2.0 * {})",
    D3DSPSM_ABS: "abs({})",
    D3DSPSM_ABSNEG: "-abs({})",
}
DIVISORS = {D3DSPSM_DZ: 2, D3DSPSM_DW: 3}
