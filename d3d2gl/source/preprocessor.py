"""The C preprocessor that D3DX runs before it assembles or compiles: conditions, includes and pragmas."""

import itertools
import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from d3d2gl.source.budget import current_budget
from d3d2gl.source.expressions import evaluate
from d3d2gl.source.files import Place, SourceError, SourceFile
from d3d2gl.source.lexer import Token, TokenStream, spelled, token_lines
from d3d2gl.source.macros import Macros

MAX_INCLUDE_DEPTH = 64

PACKING_PRAGMAS = {"#row_major": True, "#column_major": False, "#unset": None}
"""The tokens that ``#pragma pack_matrix`` leaves in the output, and whether each asks for rows."""

_PREDEFINED = {"D3DX": "", "DIRECT3D": "", "D3DX_VERSION": "0xa2b", "HLSL_VERSION": "0x2"}
"""As in the D3DX of June 2010."""

Includer = Callable[[str, bool, SourceFile, Place], SourceFile]
"""Opens an include, given its name, whether that was in angle brackets, the including file and the line."""


def preprocess(
    file: SourceFile, defines: Iterable[tuple[str, str]], include: Includer, lexicon: re.Pattern[str]
) -> list[Token]:
    preprocessor = _Preprocessor(include, lexicon)
    for name, definition in (*_PREDEFINED.items(), *defines):
        preprocessor.define(name, definition)
    preprocessor.run(file, 0)
    return preprocessor.output


def preprocessed_text(tokens: list[Token]) -> str:
    """Source that reads as these tokens again."""
    lines = []
    for (_, _, is_pragma), group in itertools.groupby(tokens, lambda t: (t.file, t.line, t.text in PACKING_PRAGMAS)):
        line = list(group)
        # Tokens that a macro put side by side could run together.
        texts = [" " * (b.offset != a.offset + len(a.text)) + b.text for a, b in itertools.pairwise(line)]
        order = "" if PACKING_PRAGMAS.get(line[-1].text) is None else line[-1].text[1:]
        lines.append(f"#pragma pack_matrix({order})" if is_pragma else line[0].text + "".join(texts))
    return "\n".join([*lines, ""])


@dataclass
class _Condition:
    place: Place
    is_active: bool
    was_taken: bool
    has_else: bool = False


class _Preprocessor:
    def __init__(self, include: Includer, lexicon: re.Pattern[str]) -> None:
        self.output: list[Token] = []
        self._open = include
        self._lexicon = lexicon
        self._macros = Macros(lexicon, self._count)
        self._once: set[Hashable] = set()
        self._budget = current_budget()

    def define(self, name: str, definition: str) -> None:
        file = SourceFile(f"the definition of {name}", f"{name} {definition}".replace("\n", " "))
        for line in token_lines(file, self._lexicon):
            self._macros.define(line, line[0])

    def run(self, file: SourceFile, depth: int) -> None:
        """Adds a file's tokens to ``output``."""
        conditions: list[_Condition] = []
        pending: list[Token] = []  # A macro's arguments may run over several lines, and over conditions.
        for line in token_lines(file, self._lexicon):
            self._count(len(line), line[0])
            is_active = not conditions or conditions[-1].is_active
            if line[0].text != "#":
                pending += line if is_active else []
            elif len(line) > 1:
                directive, rest = line[1], line[2:]
                if directive.text in ("if", "ifdef", "ifndef"):
                    is_true = is_active and self._test(directive, rest)
                    conditions.append(_Condition(directive, is_true, is_true or not is_active))
                elif directive.text in ("elif", "else", "endif"):
                    self._continue_condition(directive, rest, conditions)
                elif is_active:
                    self.output += self._macros.expand(pending)
                    pending = []
                    self._obey(directive, rest, file, depth)
        if conditions:
            raise SourceError(conditions[-1].place, "this #if has no #endif")
        self.output += self._macros.expand(pending)

    def _count(self, tokens: int, place: Place) -> None:
        self._budget.spend(tokens, place, "with its includes and macros expanded, the source is too long")

    def _continue_condition(self, directive: Token, rest: list[Token], conditions: list[_Condition]) -> None:
        if not conditions:
            raise SourceError(directive, f"#{directive.text} has no #if")
        condition = conditions[-1]
        if directive.text == "endif":
            conditions.pop()
            return
        if condition.has_else:
            raise SourceError(directive, f"#{directive.text} follows #else")
        condition.has_else = directive.text == "else"
        condition.is_active = not condition.was_taken and (condition.has_else or self._test(directive, rest))
        condition.was_taken |= condition.is_active

    def _test(self, directive: Token, rest: list[Token]) -> bool:
        if directive.text in ("ifdef", "ifndef"):
            return (TokenStream(rest, directive).take("a name") in self._macros) == (directive.text == "ifdef")
        tokens = self._answer_defined(self._macros.expand(rest, in_condition=True))
        stream = TokenStream([t.respelled("0") if t.text.isidentifier() else t for t in tokens], directive)
        value = evaluate(stream)
        if stream.peek():
            raise stream.error(f"'{stream.peek()}' is left over after the condition")
        return bool(value)

    def _answer_defined(self, tokens: list[Token]) -> list[Token]:
        result = []
        coming = iter(tokens)
        for token in coming:
            if token.text == "defined":
                name = next(coming, token)
                if name.text == "(":
                    name = next(coming, token)
                    if next(coming, token).text != ")":
                        raise SourceError(name, "expected ')' after the name")
                if name is token or not name.text.isidentifier():
                    raise SourceError(token, "'defined' needs a name")
                token = token.respelled(str(int(name.text in self._macros)))
            result.append(token)
        return result

    def _obey(self, directive: Token, rest: list[Token], file: SourceFile, depth: int) -> None:
        match directive.text:
            case "define":
                self._macros.define(rest, directive)
            case "undef":
                self._macros.undefine(TokenStream(rest, directive).take("a name"))
            case "include":
                self._include(rest, file, depth, directive)
            case "error":
                raise SourceError(directive, f"#error {spelled(rest)}")
            case "pragma":
                self._pragma([token.text for token in rest], file, directive)
            case "line":  # Errors still name the line that the user can open.
                if number := re.match(r"\d{1,9}\b", spelled(self._macros.expand(rest))):
                    self._macros.line_shifts[file] = int(number[0]) - directive.line - 1
            case unknown:
                raise SourceError(directive, f"#{unknown} is not a directive")

    def _pragma(self, words: list[str], file: SourceFile, directive: Token) -> None:
        """The other pragmas do not change the code."""
        match words:
            case ["once"]:
                self._once.add(file.identity)
            case ["pack_matrix", "(", ")", *_]:
                self.output.append(directive.respelled("#unset"))
            case ["pack_matrix", "(", order, ")", *_] if f"#{order}" in PACKING_PRAGMAS:
                self.output.append(directive.respelled(f"#{order}"))

    def _include(self, rest: list[Token], file: SourceFile, depth: int, place: Place) -> None:
        text = spelled(self._macros.expand(rest) if rest and rest[0].text.isidentifier() else rest)
        if not (match := re.match(r'"[^"]+"|<[^>]+>', text)):
            raise SourceError(place, '#include needs a "name" or a <name>')
        name = match[0]
        if depth == MAX_INCLUDE_DEPTH:
            raise SourceError(place, f"includes are nested more than {depth} deep; does {name} include itself?")
        included = self._open(name[1:-1], name[0] == "<", file, place)
        self._count(16 + len(included.text) // 16, place)  # Opening files and skipping comments take time too.
        if included.identity not in self._once:
            self.run(included, depth + 1)
