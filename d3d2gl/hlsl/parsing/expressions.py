"""Parses expressions."""

import math
import re
from abc import ABC, abstractmethod

from d3d2gl.hlsl import syntax
from d3d2gl.hlsl.parsing.cursor import MODIFIERS, Cursor
from d3d2gl.source.expressions import integer_literal
from d3d2gl.source.files import SourceError
from d3d2gl.source.lexer import OPEN_STRING, Token

_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS, 1) for operator in operators.split()}
_ASSIGNMENTS = frozenset("= += -= *= /= %= <<= >>= &= |= ^=".split())
_FLOAT = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(f|h|lf?)?", re.IGNORECASE | re.ASCII)
_SPECIAL_FLOATS = {"1.#INF": math.inf, "1.#IND": math.nan, "1.#QNAN": math.nan}
_ESCAPE = re.compile(r"(?<![\udc80-\udcff])\\(x[0-9a-fA-F]{1,2}|[0-7]{1,3}|.)", re.DOTALL)
_ESCAPED = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "\n": ""}


class ExpressionParser(Cursor, ABC):
    @abstractmethod
    def type_name(self) -> syntax.TypeName: ...

    @abstractmethod
    def effect_value(self) -> syntax.Expression | None:
        """``compile``, ``asm`` or ``sampler_state``, if one comes next."""

    def expression(self) -> syntax.Expression:
        depth = self.depth
        result = self.assignment()
        while self.token.text == ",":
            self.descend()
            result = syntax.Binary(self.take(), ",", result, self.assignment())
        self.depth = depth
        return result

    def initializer(self) -> syntax.Expression:
        if self.token.text != "{":
            return self.assignment()
        self.descend()
        result = syntax.InitializerList(self.take(), self.list_until("}", self.initializer))
        self.depth -= 1
        return result

    def assignment(self) -> syntax.Expression:
        depth = self.depth
        self.descend()
        result = self.binary(1)
        token = self.token
        if token.text == "?":
            self.take()
            if_true = self.expression()
            self.expect(":")
            result = syntax.Conditional(token, result, if_true, self.assignment())
        elif token.text in _ASSIGNMENTS:
            result = syntax.Assignment(self.take(), token.text[:-1], result, self.assignment())
        self.depth = depth
        return result

    def binary(self, level: int) -> syntax.Expression:
        """Takes the longest expression whose operators bind at least as tightly as ``level``."""
        depth = self.depth
        result = self._unary()
        while (own_level := _PRECEDENCE.get(self.token.text, 0)) >= level:
            self.descend()
            token = self.take()
            result = syntax.Binary(token, token.text, result, self.binary(own_level + 1))
        self.depth = depth
        return result

    def arithmetic(self) -> syntax.Expression:
        """An expression that a ``>`` ends."""
        return self.binary(_PRECEDENCE["+"])

    def arguments(self) -> list[syntax.Expression]:
        self.expect("(")
        return self.list_until(")", self.assignment)

    def dimensions(self) -> list[syntax.Expression | None]:
        dimensions: list[syntax.Expression | None] = []
        while self.accept("["):
            dimensions.append(None if self.token.text == "]" else self.expression())
            self.expect("]")
        return dimensions

    def _unary(self) -> syntax.Expression:
        token = self.token
        if token.text == "-" and self.peek() == str(2**31):  # Without its sign, it is too large for an int.
            return syntax.Literal(self.take(), -float(self.take().text), "int")
        if token.text in ("-", "+", "!", "~"):
            self.descend()
            return syntax.Unary(self.take(), token.text, self._unary())
        if token.text in ("++", "--"):
            self.descend()
            return syntax.Increment(self.take(), token.text[0], self._unary(), is_postfix=False)
        if token.text == "(" and self._at_cast():
            self.descend()
            self.take()
            kind, dimensions = self.type_name(), self.dimensions()
            self.expect(")")
            return syntax.Cast(token, kind, dimensions, self._unary())
        return self._postfix(self._primary())

    def _at_cast(self) -> bool:
        if self.peek() in MODIFIERS or self.peek() in ("struct", "unsigned"):
            return True
        ahead = 1 + self.type_length(1)
        if ahead > 1 and self.peek(ahead) == "<":
            while self.peek(ahead) not in (">", ""):
                ahead += 1
            ahead += 1
        return ahead > 1 and self.peek(ahead) in (")", "[")

    def _postfix(self, result: syntax.Expression) -> syntax.Expression:
        while (token := self.token).text in (".", "[", "++", "--"):
            self.descend()
            self.take()
            if token.text == ".":
                place, name = self.token, self.name("a member or a swizzle")
                is_call = self.token.text == "("
                result = (
                    syntax.Call(place, name, self.arguments(), result)
                    if is_call
                    else syntax.Member(place, result, name)
                )
            elif token.text == "[":
                result = syntax.Index(token, result, self.expression())
                self.expect("]")
            else:
                result = syntax.Increment(token, token.text[0], result, is_postfix=True)
        return result

    def _primary(self) -> syntax.Expression:
        token = self.token
        text = token.text
        if text == "(":
            self.take()
            result = self.expression()
            self.expect(")")
            return result
        if text[:1].isdigit() or (text[:1] == "." and text != "."):
            return _number(self.take())
        if text in ("true", "false"):
            return syntax.Literal(self.take(), float(text == "true"), "bool")
        if text[:1] == '"':
            return self._string()
        if text[:1] == "'" and len(text) > 2:
            return syntax.Literal(self.take(), float(ord(_unescaped(text)[-1:] or "\0")), "int")
        if value := self.effect_value():
            return value
        if (length := self.type_length()) and self.peek(length) in ("(", "<"):
            return syntax.Constructor(token, self.type_name(), self.arguments())
        name = self.qualified_name("an expression")
        return syntax.Call(token, name, self.arguments()) if self.token.text == "(" else syntax.Name(token, name)

    def _string(self) -> syntax.String:
        place, parts = self.token, []
        while self.token.text[:1] == '"':
            if not re.fullmatch(OPEN_STRING + '"', self.token.text, re.DOTALL):
                raise SourceError(self.token, "the string that starts here does not end on its line")
            parts.append(_unescaped(self.take().text))
        return syntax.String(place, "".join(parts))


def _number(token: Token) -> syntax.Literal:
    if (whole := integer_literal(token.text)) is not None:
        is_unsigned = "u" in token.text.lower() or whole >= 2**31
        return syntax.Literal(token, float(whole % 2**32), "uint" if is_unsigned else "int")
    if match := _FLOAT.fullmatch(token.text):
        return syntax.Literal(token, float(match[1]), "half" if match[2] in ("h", "H") else "float")
    if (special := token.text.rstrip("0")) in _SPECIAL_FLOATS:
        return syntax.Literal(token, _SPECIAL_FLOATS[special], "float")
    raise SourceError(token, f"'{token.text}' is not a number")


def _unescaped(quoted: str) -> str:
    def character(match: re.Match[str]) -> str:
        code = match[1]
        if code[0] == "x" and len(code) > 1:
            return chr(int(code[1:], 16))
        return chr(int(code, 8)) if code[0] in "01234567" else _ESCAPED.get(code, code)

    return _ESCAPE.sub(character, quoted[1:-1])
