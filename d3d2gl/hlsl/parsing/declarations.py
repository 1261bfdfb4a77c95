"""Parses types, variables and functions."""

import re
from abc import abstractmethod

from d3d2gl.hlsl import syntax
from d3d2gl.hlsl.parsing.cursor import MODIFIERS, SOFT_MODIFIERS
from d3d2gl.hlsl.parsing.expressions import ExpressionParser
from d3d2gl.source.expressions import integer_literal
from d3d2gl.source.files import SourceError

_STRUCT_KEYWORDS = ("struct", "class", "interface")
_REGISTER = re.compile(r"([a-z])([0-9]{0,9})")
_RESERVED_TYPES = frozenset("bool int uint half float double vector matrix string sampler texture".split())


class DeclarationParser(ExpressionParser):
    @abstractmethod
    def block(self) -> syntax.Block: ...

    @abstractmethod
    def state_block(self) -> syntax.Expression: ...

    def at_declaration(self) -> bool:
        text = self.token.text
        if text in MODIFIERS or text in _STRUCT_KEYWORDS or text == "unsigned":
            return True
        if length := self.type_length():
            return self.peek(length) != "("
        return self.at_name() and self.at_name(1)  # Of an unknown type, which the checker names.

    def type_name(self) -> syntax.TypeName:
        modifiers = self._modifiers()
        place, definition = self.token, None
        arguments: list[syntax.TypeName | syntax.Expression] = []
        self.descend()
        if place.text in _STRUCT_KEYWORDS:
            self.take()
            name = self.name() if self.token.text != "{" else ""
            if self.token.text in ("{", ":"):
                self.declare(name, is_type=bool(name))
                definition = self._struct_definition()
        elif self.accept("unsigned"):
            name = "u" + (self.take().text if self.token.text.startswith("int") and self.type_length() else "int")
        else:
            name = self.take().text if place.text == "void" else self.qualified_name("a type")
            if self.accept("<"):
                arguments = self.list_until(">", self._type_argument)
        self.depth -= 1
        return syntax.TypeName(place, name, modifiers | self._modifiers(), arguments, definition, self.packs_rows())

    def _modifiers(self) -> frozenset[str]:
        words = []
        while self.token.text in MODIFIERS or (self.token.text in SOFT_MODIFIERS and self.peek().isidentifier()):
            if self.token.text in words:
                raise SourceError(self.token, f"'{self.token.text}' is given twice")
            words.append(self.take().text)
        return frozenset(words)

    def _type_argument(self) -> syntax.TypeName | syntax.Expression:
        return self.type_name() if self.at_declaration() else self.arithmetic()

    def _struct_definition(self) -> syntax.StructDefinition:
        definition = syntax.StructDefinition(self.token, self.qualified_name() if self.accept(":") else None, [], [])
        self.expect("{")
        self.open_scope()
        while not self.accept("}"):
            if not self.accept(";"):
                member = self.declaration_or_function()
                if isinstance(member, syntax.Function):
                    definition.methods.append(member)
                else:
                    definition.fields.append(member)
        self.close_scope()
        return definition

    def declaration_or_function(self) -> syntax.Declaration | syntax.Function:
        kind = self.type_name()
        ahead = 1
        while self.peek(ahead) == "::":
            ahead += 2
        if self.at_name() and self.peek(ahead) == "(":
            return self._function(kind)
        return self.declaration(kind)

    def declaration(self, kind: syntax.TypeName) -> syntax.Declaration:
        """What follows the type, through the semicolon."""
        declarators = []
        if not (kind.definition and self.token.text == ";"):
            declarators.append(self._declarator(kind))
            while self.accept(","):
                declarators.append(self._declarator(kind))
        self.expect(";")
        return syntax.Declaration(kind.place, kind, declarators)

    def _declarator(self, kind: syntax.TypeName) -> syntax.Declarator:
        place = self.token
        if place.text in _RESERVED_TYPES:
            raise self.expected("a name")
        name, dimensions = self.qualified_name(), self.dimensions()
        self.declare(name, is_type="typedef" in kind.modifiers)
        semantic, reservations = self._bindings()
        annotations = self.annotations()
        if annotations and not semantic and not reservations:
            semantic, reservations = self._bindings()
        initializer = None
        if self.accept("="):
            initializer = self.initializer()
        elif self.token.text == "{":
            initializer = self.state_block()
        return syntax.Declarator(place, name, dimensions, semantic, reservations, annotations, initializer)

    def _bindings(self) -> tuple[str | None, list[syntax.Reservation]]:
        """The semantic and the registers, each after a colon."""
        semantic, reservations = None, []
        while self.accept(":"):
            if self.accept("register"):
                reservations.append(self.reservation())
            elif self.accept("packoffset"):
                self.arguments()  # Constant buffers have no layout before model 4.
            else:
                semantic = self.name("a semantic")
        return semantic, reservations

    def reservation(self) -> syntax.Reservation:
        self.expect("(")
        profile = None
        if self.peek() == ",":
            profile = self.name("a profile")
            self.take()
        place = self.token
        if not (match := _REGISTER.fullmatch(place.text.lower())):
            raise self.expected("a register, such as c4 or s0")
        self.take()
        number = int(match[2] or 0)
        if self.accept("["):
            if (offset := integer_literal(self.token.text)) is None:
                raise self.expected("a whole number")
            number += offset
            self.take()
            self.expect("]")
        self.expect(")")
        return syntax.Reservation(place, profile, match[1], number)

    def annotations(self) -> list[syntax.Declaration]:
        annotations = []
        if self.accept("<"):
            self.descend()
            self.open_scope()
            while not self._accept_closing_angle():
                if not self.accept(";"):
                    annotations.append(self.declaration(self.type_name()))
            self.close_scope()
            self.depth -= 1
        return annotations

    def _accept_closing_angle(self) -> bool:
        if self.token.text == ">=":  # The annotations end and the initialiser starts.
            self.token = self.token.respelled("=")
            return True
        return self.accept(">")

    def _function(self, result: syntax.TypeName) -> syntax.Function:
        place, name = self.token, self.qualified_name()
        self.declare(name, is_type=False)
        self.expect("(")
        if self.token.text == "void" and self.peek() == ")":
            self.take()
        self.open_scope()
        parameters = self.list_until(")", self._parameter)
        semantic, reservations = self._bindings()
        if reservations:
            raise SourceError(reservations[0].place, "a function cannot have a register")
        self.annotations()
        body = None if self.accept(";") else self.block()
        self.close_scope()
        return syntax.Function(place, name, result, parameters, semantic, body)

    def _parameter(self) -> syntax.Declaration:
        kind = self.type_name()
        return syntax.Declaration(kind.place, kind, [self._declarator(kind)])
