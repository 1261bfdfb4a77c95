"""Parses a whole file, with the syntax that effects add. Any shader may be compiled out of an effect's file."""

import itertools

from d3d2gl.hlsl import syntax
from d3d2gl.hlsl.parsing.statements import StatementParser

_LATER_TECHNIQUES = ("technique10", "technique11", "fxgroup")


class EffectParser(StatementParser):
    def items(self, closer: str) -> list[syntax.Item]:
        items: list[syntax.Item] = []
        self.descend()
        while not self.accept(closer):
            word = self.token.text
            if word.lower() == "technique":
                items.append(self._technique())
            elif word.lower() in _LATER_TECHNIQUES:
                self._heading()
                self.braced_tokens()
            elif word in ("cbuffer", "tbuffer") or (word == "shared" and self.peek() == "cbuffer"):
                items += self._constant_buffer()
            elif word == "namespace":
                place, name = self.take(), self.name()
                self.expect("{")
                items.append(syntax.Namespace(place, name, self.items("}")))
            elif not self.accept(";"):
                self.attributes()
                items.append(self.declaration_or_function())
        self.depth -= 1
        return items

    def effect_value(self) -> syntax.Expression | None:
        word = self.token.text.lower()
        if word in ("sampler_state", "stateblock_state") and self.peek() == "{":
            self.take()
            return self.state_block()
        if self.token.text in ("compile", "compile_fragment"):
            return syntax.Compile(self.take(), self.name("a profile"), self.qualified_name(), self.arguments())
        if word == "decl" and self.peek() == "{":  # Direct3D 8's vertex declaration, which asm follows.
            self.take()
            self.braced_tokens()
            word = self.token.text.lower()
        if word == "asm" and self.peek() == "{":
            return self._assembly()
        return None

    def state_block(self) -> syntax.Expression:
        place = self.token
        self.descend()
        block: syntax.Expression
        if self.peek() == "{":  # An array of Direct3D 10's state objects.
            block = syntax.InitializerList(self.take(), self.list_until("}", self.state_block))
        else:
            block = syntax.StateBlock(place, self._states())
        self.depth -= 1
        return block

    def _constant_buffer(self) -> list[syntax.Item]:
        """Before model 4, its members are plain globals."""
        self.accept("shared")
        self.take()
        if self.at_name():
            self.take()
        if self.accept(":"):
            self.expect("register")
            self.reservation()
        self.annotations()
        self.expect("{")
        return self.items("}")

    def _heading(self) -> tuple[str | None, list[syntax.Declaration]]:
        """The name and the annotations that follow a keyword."""
        self.take()
        return self.take().text if self.token.text.isidentifier() else None, self.annotations()

    def _technique(self) -> syntax.Technique:
        technique = syntax.Technique(self.token, *self._heading(), [])
        self.expect("{")
        while not self.accept("}"):
            if self.token.text.lower() == "pass":
                technique.passes.append(syntax.Pass(self.token, *self._heading(), self._states()))
            elif not self.accept(";"):
                raise self.expected("'pass' or '}'")
        return technique

    def _states(self) -> list[syntax.State]:
        states = []
        self.expect("{")
        while not self.accept("}"):
            if not self.accept(";"):
                states.append(self._state())
        return states

    def _state(self) -> syntax.State:
        place, name, index = self.token, self.name("a state or '}'"), None
        if self.accept("["):
            index = self.expression()
            self.expect("]")
        self.expect("=")
        value: syntax.Expression
        if self.token.text == "<":
            value = syntax.Reference(self.take(), self.arithmetic())
            self.expect(">")
        elif self.token.text.lower()[1:] == "weights":  # As in VertexBlend = 2Weights
            value = syntax.Name(self.token, self.take().text)
        else:
            value = self.initializer()
        self.expect(";")
        return syntax.State(place, name, index, value)

    def _assembly(self) -> syntax.Assembly:
        self.take()
        tokens = self.braced_tokens()[:-1]
        parts = []
        for before, token in itertools.pairwise(tokens):
            breaks = max(token.line - before.line, 0) if token.file is before.file else 1
            parts.append(("\n" * breaks or " " * token.follows_space) + token.text)
        return syntax.Assembly(tokens[0], "".join(parts))
