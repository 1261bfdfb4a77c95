"""The parser's position among the tokens, and which names are types, since that decides how a line reads."""

import bisect
from collections.abc import Callable
from typing import TypeVar

from d3d2gl.hlsl.types import built_in_type
from d3d2gl.source.files import SourceError, SourceFile
from d3d2gl.source.lexer import Token
from d3d2gl.source.preprocessor import PACKING_PRAGMAS

MAX_NESTING = 1024
"""Of blocks, parentheses and operators within each other. Each ``else if``, and each ``+`` of a sum, is a level."""

MODIFIERS = frozenset(
    """const static extern uniform shared groupshared volatile inline precise row_major column_major in out inout
    nointerpolation typedef snorm unorm""".split()
)
SOFT_MODIFIERS = frozenset("linear centroid noperspective sample point line triangle lineadj triangleadj".split())
"""These also serve as names."""
KEYWORDS = MODIFIERS | frozenset(
    """asm break case cbuffer class compile continue default discard do else false for if interface namespace
    packoffset register return sampler_state stateblock_state struct switch tbuffer technique true void while
    auto catch char const_cast delete dynamic_cast enum explicit friend goto long mutable new operator private protected
    public reinterpret_cast short signed sizeof static_cast template throw try typename union unsigned using
    virtual""".split()
)

_T = TypeVar("_T")


class Cursor:
    def __init__(self, tokens: list[Token], file: SourceFile) -> None:
        self._tokens: list[Token] = []
        self._pragmas: list[tuple[int, bool | None]] = [(0, None)]
        for token in tokens:
            if token.text in PACKING_PRAGMAS:
                self._pragmas.append((len(self._tokens), PACKING_PRAGMAS[token.text]))
            else:
                self._tokens.append(token)
        self._tokens.append(tokens[-1].respelled("") if tokens else Token(file, 0, ""))
        self._position = 0
        self.token = self._tokens[0]
        """The next token. Its text is empty at the end."""
        self.depth = 0
        self._is_type: dict[str, bool] = {}
        self._hidden: list[list[tuple[str, bool]]] = [[]]

    def peek(self, ahead: int = 1) -> str:
        return self._tokens[min(self._position + ahead, len(self._tokens) - 1)].text

    def take(self) -> Token:
        token = self.token
        if token.text:
            self._position += 1
            self.token = self._tokens[self._position]
        return token

    def accept(self, text: str) -> bool:
        return self.token.text == text and bool(self.take())

    def expect(self, text: str) -> Token:
        if self.token.text == text:
            return self.take()
        error = self.expected(f"'{text}'")
        previous = self._tokens[max(self._position - 1, 0)]
        if text == ";" and previous.line != self.token.line:
            error.place = previous
        raise error

    def expected(self, what: str) -> SourceError:
        found = ascii(self.token.text) if self.token.text else "the end of the file"
        return SourceError(self.token, f"expected {what}, not {found}")

    def at_name(self, ahead: int = 0) -> bool:
        text = self.peek(ahead)
        return text.isidentifier() and text.isascii() and text not in KEYWORDS

    def name(self, what: str = "a name") -> str:
        if not self.at_name():
            raise self.expected(what)
        return self.take().text

    def qualified_name(self, what: str = "a name") -> str:
        name = "" if self.token.text == "::" else self.name(what)
        while self.accept("::"):
            name += f"::{self.name()}"
        return name

    def list_until(self, closer: str, item: Callable[[], _T]) -> list[_T]:
        """Items between commas, and then the closer. Only braces allow a last comma."""
        items: list[_T] = []
        while not self.accept(closer):
            if items and not self.accept(","):
                raise self.expected(f"',' or '{closer}'")
            if not (items and closer == self.token.text == "}"):
                items.append(item())
        return items

    def braced_tokens(self) -> list[Token]:
        """Takes a block without reading it, and returns it with its braces."""
        tokens, depth = [self.expect("{")], 1
        while depth:
            if not self.token.text:
                raise SourceError(tokens[0], "this '{' has no '}'")
            tokens.append(token := self.take())
            depth += (token.text == "{") - (token.text == "}")
        return tokens

    def descend(self) -> None:
        """Enters a level of the tree. The caller puts ``depth`` back."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise SourceError(self.token, f"the code is nested more than {MAX_NESTING} deep")

    def packs_rows(self) -> bool | None:
        return self._pragmas[bisect.bisect_right(self._pragmas, self._position, key=lambda pragma: pragma[0]) - 1][1]

    def is_type(self, name: str) -> bool:
        if name not in self._is_type:
            self._is_type[name] = built_in_type(name) is not None
        return self._is_type[name]

    def type_length(self, ahead: int = 0) -> int:
        """How many tokens the name of a type takes here, with its namespaces; 0 if there is none."""
        length = 1
        while self.peek(ahead + length) == "::":
            length += 2
        return length if self.is_type(self.peek(ahead + length - 1)) else 0

    def declare(self, name: str, is_type: bool) -> None:
        self._hidden[-1].append((name, self.is_type(name)))
        self._is_type[name] = is_type

    def open_scope(self) -> None:
        self._hidden.append([])

    def close_scope(self) -> None:
        self._is_type.update(reversed(self._hidden.pop()))
