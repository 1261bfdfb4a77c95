"""The preprocessor's macros: their definitions and their expansion."""

import re
from collections.abc import Callable
from typing import NamedTuple

from d3d2gl.source.files import Place, SourceError, SourceFile
from d3d2gl.source.lexer import Token, spelled, token_lines

MAX_NESTING = 64
"""Of macros within macros."""
_LETTERS_PER_STEP = 32
_QUOTES = {"#": '"', "#@": "'"}
_BUILT_IN = ("__LINE__", "__FILE__")


class _Macro(NamedTuple):
    parameters: list[str] | None
    body: list[Token]


class _Spent(Token):
    """A macro's name within its own expansion, which C never expands again."""


class Macros:
    def __init__(self, lexicon: re.Pattern[str], count: Callable[[int, Place], None]) -> None:
        """``count`` is told of all tokens that are made, and raises when they are too many."""
        self._lexicon = lexicon
        self._count = count
        self._macros = dict.fromkeys(_BUILT_IN, _Macro(None, []))
        self._active: list[str] = []
        self._recursive: dict[str, bool] = {}
        self.line_shifts: dict[SourceFile, int] = {}
        """What ``#line`` adds to ``__LINE__``."""

    def __contains__(self, name: str) -> bool:
        return name in self._macros

    def define(self, line: list[Token], place: Place) -> None:
        if not line or not line[0].text.isidentifier():
            raise SourceError(place, "#define needs a name")
        name, body, parameters = line[0].text, line[1:], None
        if body and body[0].text == "(" and not body[0].follows_space:
            rest: list[Token | None] = [*reversed(body)]
            parameters = [spelled(argument) for argument in self._arguments(rest, line[0]) if argument]
            body = body[len(body) - len(rest) :]
            if not all(parameter.isidentifier() for parameter in parameters):
                raise SourceError(line[0], f"the parameters of {name} must be names")
        self._macros[name] = _Macro(parameters, body)
        self._recursive.clear()

    def undefine(self, name: str) -> None:
        self._macros.pop(name, None)
        self._recursive.clear()

    def _names_itself(self, use: Token) -> bool:
        """Microsoft's preprocessor leaves such a macro as it is, where C's would expand it once."""
        if use.text not in self._recursive:
            pending, named = [use.text], set[str]()
            while pending:
                parameters, body = self._macros[pending.pop()]
                self._count(len(body) // 8, use)
                fresh = {token.text for token in body if token.text in self._macros} - named - {*(parameters or ())}
                named |= fresh
                pending += fresh
            self._recursive[use.text] = use.text in named
        return self._recursive[use.text]

    def expand(self, tokens: list[Token], depth: int = 0, in_condition: bool = False) -> list[Token]:
        result: list[Token] = []
        coming: list[Token | None] = [*reversed(tokens)]  # None marks the end of a macro's replacement.
        while coming:
            if (token := coming.pop()) is None:
                self._active.pop()
            elif (macro := self._macros.get(token.text)) is None or isinstance(token, _Spent):
                result.append(token)
            elif in_condition and _follows_defined(result):
                result.append(token)
            elif token.text in self._active or self._names_itself(token):
                result.append(_Spent(token.file, token.offset, token.text, token.follows_space))
            elif token.text in _BUILT_IN:
                line = token.line + self.line_shifts.get(token.file, 0)
                result.append(token.respelled(str(line) if token.text == "__LINE__" else _quoted(token.file.name)))
            elif macro.parameters is not None and not _opens_arguments(coming):
                result.append(token)
            elif len(self._active) + depth >= MAX_NESTING:
                raise SourceError(token, f"macros are nested more than {MAX_NESTING} deep")
            else:
                arguments = [] if macro.parameters is None else self._arguments(coming, token)
                coming += [None, *reversed(self._substitute(token, macro, arguments, depth))]
                self._active.append(token.text)
        return result

    def _arguments(self, coming: list[Token | None], use: Token) -> list[list[Token]]:
        """Takes the list in parentheses that comes next."""
        arguments: list[list[Token]] = [[]]
        depth = 0
        while coming:
            if (token := coming.pop()) is None:
                self._active.pop()
                continue
            depth += (token.text == "(") - (token.text == ")")
            if depth == 0:
                self._count(sum(map(len, arguments)), use)
                return arguments
            if depth == 1 and token.text == ",":
                arguments.append([])
            elif depth > 1 or token.text != "(":
                arguments[-1].append(token)
        raise SourceError(use, f"the ')' of {use.text} is missing")

    def _substitute(self, use: Token, macro: _Macro, arguments: list[list[Token]], depth: int) -> list[Token]:
        parameters = macro.parameters or []
        if len(arguments) != len(parameters) and (parameters or arguments != [[]]):
            raise SourceError(use, f"{use.text} takes {len(parameters)} arguments, not {len(arguments)}")
        given = dict(zip(parameters, arguments, strict=False))
        texts = ["", *(token.text for token in macro.body), ""]
        result: list[Token] = []
        has_left = False  # Whether ## has a token on its left, as an empty argument gives none.
        for before, token, after in zip(texts, macro.body, texts[2:], strict=False):
            if token.text == "##" or (token.text in _QUOTES and after.isidentifier()):
                continue
            if before in _QUOTES and token.text.isidentifier():
                text = spelled(self.expand(given[token.text], depth + 1)) if token.text in given else token.text
                piece = [use.respelled(_quoted(text, _QUOTES[before]))]
                self._count(len(piece[0].text), use)  # Quoting a string doubles its backslashes.
            elif token.text not in given:
                piece = [Token(use.file, use.offset, token.text, token.follows_space if result else use.follows_space)]
            else:  # Unlike C's preprocessor, Microsoft's also expands an argument that it pastes or quotes.
                piece = self.expand(given[token.text], depth + 1)
            if before == "##" and has_left and piece:
                piece = [*self._pasted(result.pop(), piece[0]), *piece[1:]]
            has_left = bool(piece) or (has_left and before == "##")
            self._count(1 + len(piece) + sum([len(each.text) for each in piece]) // _LETTERS_PER_STEP, use)
            result += piece
        return result

    def _pasted(self, left: Token, right: Token) -> list[Token]:
        text = left.text + right.text
        self._count(len(text), left)
        lines = token_lines(SourceFile(left.file.name, text), self._lexicon)
        return [left.respelled(token.text) for line in lines for token in line]


def _opens_arguments(coming: list[Token | None]) -> bool:
    return next((token.text for token in reversed(coming) if token), "") == "("


def _follows_defined(earlier: list[Token]) -> bool:
    last = [token.text for token in earlier[-2:]]
    return last[-1:] == ["defined"] or last == ["defined", "("]


def _quoted(text: str, quote: str = '"') -> str:
    return quote + text.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote
