"""C's integer expressions, for ``#if`` and for register indices."""

import operator
import re
from collections.abc import Callable

from d3d2gl.source.lexer import TokenStream

_MAX_DEPTH = 64
_INTEGER = re.compile(r"(0x[0-9a-f]{1,16}|[0-9]{1,19})(?:u?l{0,2}|l{1,2}u)", re.IGNORECASE)


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_UNARY: dict[str, Callable[[int], int]] = {"+": operator.pos, "-": operator.neg, "~": operator.inv, "!": operator.not_}
_LEVELS: tuple[dict[str, Callable[[int, int], int]], ...] = (
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"<<": lambda a, b: a << (b & 63), ">>": lambda a, b: a >> (b & 63)},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": _quotient, "%": lambda a, b: a - b * _quotient(a, b)},
)
_BINARY = {symbol: (level, apply) for level, row in enumerate(_LEVELS) for symbol, apply in row.items()}


def integer_literal(text: str) -> int | None:
    match = _INTEGER.fullmatch(text)
    if not match:
        return None
    return int(match[1], 16 if "x" in text.lower() else 8 if re.fullmatch("0[0-7]+", match[1]) else 10)


def evaluate(stream: TokenStream, level: int = 0, depth: int = 0) -> int:
    """Takes the longest expression whose operators bind at least as tightly as ``level``."""
    value = _operand(stream, depth)
    while stream.peek() in _BINARY and _BINARY[stream.peek()][0] >= level:
        own_level, apply = _BINARY[stream.take("an operator")]
        try:
            value = apply(value, evaluate(stream, own_level + 1, depth + 1))
        except ZeroDivisionError:
            raise stream.error("division by zero") from None
        value = (value + 2**63) % 2**64 - 2**63
    if level == 0 and stream.accept("?"):
        if_true = evaluate(stream, 0, depth + 1)
        stream.expect(":")
        if_false = evaluate(stream, 0, depth + 1)
        return if_true if value else if_false
    return value


def product(stream: TokenStream) -> int:
    """Takes one term of a sum."""
    return evaluate(stream, _BINARY["*"][0])


def _operand(stream: TokenStream, depth: int) -> int:
    if depth > _MAX_DEPTH:
        raise stream.error(f"the expression is nested more than {_MAX_DEPTH} deep")
    text = stream.take("a number")
    if text in _UNARY:
        return int(_UNARY[text](_operand(stream, depth + 1)))
    if text == "(":
        value = evaluate(stream, 0, depth + 1)
        stream.expect(")")
        return value
    if len(text) == 3 and text[0] == text[2] == "'":
        return ord(text[1])
    if (number := integer_literal(text)) is None:
        raise stream.error(f"expected a whole number, not '{text}'")
    return number
