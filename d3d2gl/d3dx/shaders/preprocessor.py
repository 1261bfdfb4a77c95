"""The C preprocessor that D3DX runs before it assembles: macros, conditions and includes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from d3d2gl.d3dx.shaders.expressions import evaluate
from d3d2gl.d3dx.shaders.lexer import Place, SourceError, Token, TokenStream, spelled, token_lines
from d3d2gl.d3dx.shaders.sources import SourceFile

MAX_NESTING = 64
"""Of includes, and of macros within macros."""
MAX_TOKENS = 1 << 20
"""That are read or come from macros. The largest shader that a device takes has about half as many."""

Includer = Callable[[str, bool, SourceFile, Place], SourceFile]
"""Opens an include, given its name, whether that was in angle brackets, the including file and the line."""


class _Macro(NamedTuple):
    parameters: list[str] | None
    body: list[Token]


@dataclass
class _Condition:
    place: Place
    is_active: bool
    was_taken: bool
    has_else: bool = False


@dataclass
class Preprocessor:
    include: Includer
    output: list[Token] = field(default_factory=list)
    _macros: dict[str, _Macro] = field(default_factory=dict)
    _once: set[str] = field(default_factory=set)
    _token_count: int = 0

    def define(self, name: str, definition: str) -> None:
        for line in token_lines(f"{name} {definition}".replace("\n", " "), f"the definition of {name}"):
            self._define(line, line[0].place)

    def run(self, file: SourceFile, depth: int = 0) -> None:
        """Adds a file's tokens to ``output``."""
        conditions: list[_Condition] = []
        pending: list[Token] = []  # A macro's arguments may run over several lines.
        for line in token_lines(file.text, file.name):
            self._count(len(line), line[0].place)
            is_active = not conditions or conditions[-1].is_active
            if line[0].text != "#":
                pending += line if is_active else []
            elif len(line) > 1:
                self.output += self._expand(pending)
                pending = []
                directive, rest = line[1], line[2:]
                if directive.text in ("if", "ifdef", "ifndef"):
                    is_true = is_active and self._test(directive, rest)
                    conditions.append(_Condition(directive.place, is_true, is_true or not is_active))
                elif directive.text in ("elif", "else", "endif"):
                    self._continue_condition(directive, rest, conditions)
                elif is_active:
                    self._obey(directive, rest, file, depth)
        if conditions:
            raise SourceError(conditions[-1].place, "this #if has no #endif")
        self.output += self._expand(pending)

    def _count(self, tokens: int, place: Place) -> None:
        self._token_count += tokens
        if self._token_count > MAX_TOKENS:
            raise SourceError(place, f"the source comes to more than {MAX_TOKENS} tokens")

    def _continue_condition(self, directive: Token, rest: list[Token], conditions: list[_Condition]) -> None:
        if not conditions:
            raise SourceError(directive.place, f"#{directive.text} has no #if")
        condition = conditions[-1]
        if directive.text == "endif":
            conditions.pop()
            return
        if condition.has_else:
            raise SourceError(directive.place, f"#{directive.text} follows #else")
        condition.has_else = directive.text == "else"
        condition.is_active = not condition.was_taken and (condition.has_else or self._test(directive, rest))
        condition.was_taken |= condition.is_active

    def _test(self, directive: Token, rest: list[Token]) -> bool:
        stream = TokenStream(rest, directive.place)
        if directive.text in ("ifdef", "ifndef"):
            return (stream.take("a name") in self._macros) == (directive.text == "ifdef")
        tokens = []
        while stream.peek():
            text = stream.take("a token")
            if text == "defined":
                is_enclosed = stream.accept("(")
                text = str(int(stream.take("a name") in self._macros))
                if is_enclosed:
                    stream.expect(")")
            tokens.append(Token(text, directive.place))
        numbers = [token._replace(text="0") if token.text.isidentifier() else token for token in self._expand(tokens)]
        stream = TokenStream(numbers, directive.place)
        value = evaluate(stream)
        if stream.peek():
            raise stream.error(f"'{stream.peek()}' is left over after the condition")
        return bool(value)

    def _obey(self, directive: Token, rest: list[Token], file: SourceFile, depth: int) -> None:
        place = directive.place
        match directive.text:
            case "define":
                self._define(rest, place)
            case "undef":
                self._macros.pop(TokenStream(rest, place).take("a name"), None)
            case "include":
                self._include(rest, file, depth, place)
            case "error":
                raise SourceError(place, f"#error {spelled(rest)}")
            case "pragma" if spelled(rest) == "once":
                self._once.add(file.name)
            case "pragma" | "line":
                pass  # Neither changes the code, and errors name the line that the user can open.
            case unknown:
                raise SourceError(place, f"#{unknown} is not a directive")

    def _include(self, rest: list[Token], file: SourceFile, depth: int, place: Place) -> None:
        name = spelled(self._expand(rest) if len(rest) == 1 else rest)
        if len(name) < 3 or name[0] + name[-1] not in ('""', "<>"):
            raise SourceError(place, '#include needs a "name" or a <name>')
        if depth == MAX_NESTING:
            raise SourceError(place, f"includes are nested more than {MAX_NESTING} deep; does {name} include itself?")
        included = self.include(name[1:-1], name[0] == "<", file, place)
        self._count(16 + len(included.text) // 16, place)  # Opening files and skipping comments take time too.
        if included.name not in self._once:
            self.run(included, depth + 1)

    def _define(self, line: list[Token], place: Place) -> None:
        if not line or not line[0].text.isidentifier():
            raise SourceError(place, "#define needs a name")
        name, body, parameters = line[0].text, line[1:], None
        if body and body[0].text == "(" and not body[0].follows_space:
            arguments, end = _arguments(body, 0)
            parameters, body = [spelled(argument) for argument in arguments], body[end:]
        self._macros[name] = _Macro(parameters, body)

    def _expand(self, tokens: list[Token], active: tuple[str, ...] = ()) -> list[Token]:
        """``active`` has the macros that are being expanded, which C does not expand again."""
        result: list[Token] = []
        position = 0
        while position < len(tokens):
            token = tokens[position]
            position += 1
            macro = None if token.text in active else self._macros.get(token.text)
            is_called = position < len(tokens) and tokens[position].text == "("
            if not macro or (macro.parameters is not None and not is_called):
                result.append(token)
                continue
            if len(active) >= MAX_NESTING:
                raise SourceError(token.place, f"macros are nested more than {MAX_NESTING} deep")
            arguments: list[list[Token]] = []
            if macro.parameters is not None:
                start = position
                arguments, position = _arguments(tokens, start)
                self._count(position - start, token.place)
            result += self._expand(self._substitute(token, macro, arguments, active), (*active, token.text))
        return result

    def _substitute(
        self, use: Token, macro: _Macro, arguments: list[list[Token]], active: tuple[str, ...]
    ) -> list[Token]:
        parameters = macro.parameters or []
        if len(arguments) != len(parameters):
            raise SourceError(use.place, f"{use.text} takes {len(parameters)} arguments, not {len(arguments)}")
        given = dict(zip(parameters, arguments, strict=True))
        texts = ["", *(token.text for token in macro.body), ""]
        result: list[Token] = []
        for before, token, after in zip(texts, macro.body, texts[2:], strict=False):
            piece = given.get(token.text, [token._replace(place=use.place)])
            if token.text in given and "##" not in (before, after):
                piece = self._expand(piece, (*active, ""))
            if before == "##" and result and piece:
                piece = [use._replace(text=result.pop().text + piece[0].text), *piece[1:]]
                self._count(len(piece[0].text), use.place)
            self._count(1 + len(piece), use.place)
            result += piece if token.text != "##" else []
        return result


def _arguments(tokens: list[Token], start: int) -> tuple[list[list[Token]], int]:
    """The list in the parentheses that open at ``start``, and the position after them."""
    arguments: list[list[Token]] = [[]]
    depth = 1
    for position in range(start + 1, len(tokens)):
        token = tokens[position]
        depth += (token.text == "(") - (token.text == ")")
        if depth == 0:
            return ([] if arguments == [[]] else arguments), position + 1
        if depth == 1 and token.text == ",":
            arguments.append([])
        else:
            arguments[-1].append(token)
    raise SourceError(tokens[start].place, "')' is missing")
