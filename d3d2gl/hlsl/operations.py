"""The operations of the intermediate form. All that the compiler knows of one is in its row."""

import math
import operator
from collections.abc import Callable
from enum import Enum, StrEnum, auto
from typing import Self


class Form(Enum):
    """How the values of an operation come about."""

    GIVEN = auto()
    """By no instruction of their own."""
    VECTOR = auto()
    """One instruction makes up to four, each from its own operands."""
    SCALAR = auto()
    """Each takes an instruction."""
    WHOLE = auto()
    """One instruction makes several from the same operands, each in a fixed component."""


def divide(a: float, b: float) -> float:
    return a / b if b else math.copysign(math.inf, a) if a else math.nan


def _product(a: float, b: float) -> float:
    """In Direct3D, zero times infinity is zero."""
    return a * b if a and b else 0.0


def _dot(*pairs: float) -> float:
    return sum(map(_product, pairs[::2], pairs[1::2]))


def _pow(a: float, b: float) -> float:
    return math.pow(abs(a), b) if a or b >= 0 else math.inf


class Op(StrEnum):
    form: Form
    operand_counts: tuple[int, ...]
    fold: Callable[..., float] | None
    """Its result for operands that are all known."""
    feature: str | None
    """What a message calls it, if source can ask for it on a target that lacks it."""
    needs_neighbours: bool
    """It looks at the neighbouring pixels, so all of those must run it."""

    def __new__(
        cls,
        text: str,
        form: Form,
        operand_counts: tuple[int, ...],
        fold: Callable[..., float] | None = None,
        feature: str | None = None,
        needs_neighbours: bool = False,
    ) -> Self:
        op = str.__new__(cls, text)
        op._value_, op.form, op.operand_counts = text, form, operand_counts
        op.fold, op.feature, op.needs_neighbours = fold, feature, needs_neighbours
        return op

    # A component of a register that the shader is given. A flag is a uniform in a boolean register.
    UNIFORM = "uniform", Form.GIVEN, (0,)
    FLAG = "flag", Form.GIVEN, (0,)
    INPUT = "input", Form.GIVEN, (0,)
    # A string, a texture or a shader.
    OBJECT = "object", Form.GIVEN, (0,)
    # What a variable holds until it is assigned to.
    UNSET = "unset", Form.GIVEN, (0,)
    # Stands for any value, while constants are being looked for.
    UNKNOWN = "unknown", Form.GIVEN, (0,)
    # Any instruction can negate what it reads.
    NEG = "neg", Form.GIVEN, (1,), operator.neg
    # A loop's variable. Its operands are its first value and its value for the next round.
    CARRIED = "carried", Form.VECTOR, (2,)

    MOV = "mov", Form.VECTOR, (1,), lambda x: x
    ABS = "abs", Form.VECTOR, (1,), abs
    SAT = "sat", Form.VECTOR, (1,), lambda x: min(max(0.0, x), 1.0)
    FRC = "frc", Form.VECTOR, (1,), lambda x: x - math.floor(x)
    ADD = "add", Form.VECTOR, (2,), operator.add
    MUL = "mul", Form.VECTOR, (2,), _product
    MIN = "min", Form.VECTOR, (2,), min
    MAX = "max", Form.VECTOR, (2,), max
    CMP = "cmp", Form.VECTOR, (3,), lambda test, if_not_negative, otherwise: if_not_negative if test >= 0 else otherwise
    DSX = "dsx", Form.VECTOR, (1,), lambda _: 0.0, "ddx or fwidth", True
    DSY = "dsy", Form.VECTOR, (1,), lambda _: 0.0, "ddy or fwidth", True
    RCP = "rcp", Form.SCALAR, (1,), lambda x: divide(1.0, x)
    RSQ = "rsq", Form.SCALAR, (1,), lambda x: divide(1.0, math.sqrt(abs(x)))
    EXP = "exp", Form.SCALAR, (1,), math.exp2
    LOG = "log", Form.SCALAR, (1,), lambda x: math.log2(abs(x)) if x else -math.inf
    POW = "pow", Form.SCALAR, (2,), _pow
    SIN = "sin", Form.SCALAR, (1,), math.sin
    COS = "cos", Form.SCALAR, (1,), math.cos
    # Its operands are the pairs to multiply.
    DOT = "dot", Form.SCALAR, (2, 4, 6, 8), _dot

    # Lowering makes none of these. The passes do, for shaders alone.
    MAD = "mad", Form.VECTOR, (3,), lambda a, b, c: _product(a, b) + c
    LRP = "lrp", Form.VECTOR, (3,), lambda share, a, b: _product(share, a - b) + b
    SGE = "sge", Form.VECTOR, (2,), operator.ge
    SLT = "slt", Form.VECTOR, (2,), operator.lt

    NRM = "nrm", Form.WHOLE, (3,)
    # The cosine and the sine.
    SINCOS = "sincos", Form.WHOLE, (1,)
    # The constant register at the address that its operand gives.
    LOAD = "load", Form.WHOLE, (1,)
    NOISE = "noise", Form.WHOLE, (1, 2, 3, 4), None, "noise; only texture shaders have"
    # The sampler, the point, and for texldd its two gradients.
    TEXLD = "texld", Form.WHOLE, (2, 3, 4), None, "sampling without a level of detail; use tex2Dlod in vs_3_0", True
    TEXLDB = "texldb", Form.WHOLE, (5,), None, "tex2Dbias or its like", True
    TEXLDP = "texldp", Form.WHOLE, (5,), None, "tex2Dproj or its like", True
    TEXLDD = "texldd", Form.WHOLE, (4, 7, 10), None, "tex2Dgrad or its like"
    TEXLDL = "texldl", Form.WHOLE, (5,), None, "tex2Dlod or its like"
    # Code generation makes it from ``Code.clipped``.
    TEXKILL = "texkill", Form.WHOLE, (4,), None, "clip or discard; only pixel shaders have"

    @property
    def samples(self) -> bool:
        return self.startswith("texld")
