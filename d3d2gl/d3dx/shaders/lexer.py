"""Cuts shader source into lines of tokens that know where they came from."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_MAX_CAUSE_LENGTH = 1000  # A cause may quote a token, which can be as long as the source.
_TOKEN = re.compile(
    r"""
    (?P<skip> [^\S\n]+ | \\[^\S\n]*\n | (?://|;)[^\n]* | /\*.*?\*/ )
    | (?P<unclosed> /\* )
    | [vVpP][sS]\.\d\.\w+
    | [A-Za-z_]\w*
    | 1\.\#[A-Z]+0* | 0[xX]\w+ | (?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\w*
    | "[^"\n]*"
    | \#\# | && | \|\| | << | >> | [<>=!]=
    | .
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)


class Place(NamedTuple):
    file: str
    line: int


class Token(NamedTuple):
    text: str
    place: Place
    follows_space: bool = False


class SourceError(ValueError):
    """A fault in shader source, worded as compilers word it, so that editors can jump to it."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(f"{place.file}({place.line}): error: {cause[:_MAX_CAUSE_LENGTH]}")


def token_lines(source: str, file: str) -> Iterator[list[Token]]:
    """Each line that has tokens. Comments are dropped, and a backslash joins two lines."""
    # C strings and DOS files may bring their terminator along.
    source = source.rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in source:
        raise SourceError(Place(file, 1), "the source holds NUL bytes: it is UTF-16 or binary; save it as UTF-8")
    tokens: list[Token] = []
    place, follows_space = Place(file, 1), False
    for match in _TOKEN.finditer(source + "\n"):
        text = match[0]
        if match["unclosed"]:
            raise SourceError(place, "the comment that starts here has no */")
        is_space = text.isspace() or bool(match["skip"])
        if not is_space:
            tokens.append(Token(text, place, follows_space))
        elif text == "\n" and tokens:
            yield tokens
            tokens = []
        if "\n" in text:
            place = Place(file, place.line + text.count("\n"))
        follows_space = is_space
    if tokens:
        yield tokens


def spelled(tokens: list[Token]) -> str:
    return "".join(" " * token.follows_space + token.text for token in tokens).strip()


class TokenStream:
    def __init__(self, tokens: list[Token], start: Place) -> None:
        self._tokens = tokens
        self._position = 0
        self.place = start
        """Where the token that was taken last lies."""

    def peek(self, ahead: int = 0) -> str:
        """A coming token's text, or "" at the end."""
        position = self._position + ahead
        return self._tokens[position].text if position < len(self._tokens) else ""

    def take(self, what: str) -> str:
        if not (text := self.peek()):
            raise self.error(f"{what} is missing")
        self.place = self._tokens[self._position].place
        self._position += 1
        return text

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.take(text))

    def expect(self, text: str) -> None:
        if (found := self.take(f"'{text}'")) != text:
            raise self.error(f"expected '{text}', not '{found}'")

    def error(self, cause: str) -> SourceError:
        return SourceError(self.place, cause)
