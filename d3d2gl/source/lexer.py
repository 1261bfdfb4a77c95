"""Cuts shader source into lines of tokens that know where they came from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from d3d2gl.source.files import Place, SourceError, SourceFile

# In Shift-JIS and GBK a character's second byte may be a backslash, which must not escape a quote or join lines.
OPEN_STRING = r'"(?:[\udc80-\udcff]\\|\\.|[^"\n])*+'
"""A string without its closing quote."""


def _lexicon(comment: str, words: str) -> re.Pattern[str]:
    return re.compile(
        rf"""
        (?P<space> (?: [^\S\n]+ | \\[^\S\n]*\n | {comment} | /\*.*?\*/ | \ufeff )*+ )
        (?P<token>
            {words}
            | {OPEN_STRING}"?
            | /\* | \#[\#@] | && | \|\| | . | $
        )
        """,
        re.VERBOSE | re.DOTALL | re.ASCII,
    )


_NUMBER = r"1\.\#[A-Z]+0* | 0[xX]\w+ | (?: \d+ (?: \.(?![xr]) \d* )? | \.\d+ ) (?:[eE][-+]?\d+)? \w*"

ASSEMBLY = _lexicon(r"(?://|;)[^\n]*", rf"[vVpP][sS]\.\d\.\w+ | [A-Za-z_]\w* | {_NUMBER} | << | >> | [<>=!]=")
HLSL = _lexicon(
    r"//[^\n]* (?: (?<=[\x00-\x7f]\\)\n[^\n]* )*",
    rf"[A-Za-z_]\w* | {_NUMBER} | '\\?[^'\n]' | <<=? | >>=? | [-+*/%&|^<>=!]= | \+\+ | -- | ::",
)


@dataclass(slots=True, eq=False)
class Token(Place):
    text: str
    follows_space: bool = False

    def respelled(self, text: str) -> "Token":
        return Token(self.file, self.offset, text, self.follows_space)


def token_lines(file: SourceFile, lexicon: re.Pattern[str]) -> Iterator[list[Token]]:
    """Each line that has tokens. Comments are dropped, and a backslash joins two lines."""
    if "\0" in file.text:
        raise SourceError(Place(file, 0), "the source holds NUL bytes: it is binary, or UTF-16 with no byte order mark")
    tokens: list[Token] = []
    for match in lexicon.finditer(file.text):
        space, text = match.groups()
        if text == "/*":
            raise SourceError(Place(file, match.start(2)), "the comment that starts here has no */")
        if text and text != "\n":
            tokens.append(Token(file, match.start(2), text, bool(space) or not tokens))
        elif tokens:
            yield tokens
            tokens = []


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
        self.place = self._tokens[self._position]
        self._position += 1
        return text

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.take(text))

    def expect(self, text: str) -> None:
        if (found := self.take(f"'{text}'")) != text:
            raise self.error(f"expected '{text}', not '{found}'")

    def error(self, cause: str) -> SourceError:
        return SourceError(self.place, cause)
