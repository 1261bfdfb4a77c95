"""Parses statements."""

from d3d2gl.hlsl import syntax
from d3d2gl.hlsl.parsing.declarations import DeclarationParser
from d3d2gl.source.files import SourceError


class StatementParser(DeclarationParser):
    def block(self) -> syntax.Block:
        block = syntax.Block(self.expect("{"), [])
        self.open_scope()
        while not self.accept("}"):
            if not self.token.text:
                raise SourceError(block.place, "this '{' has no '}'")
            block.statements.append(self._statement())
        self.close_scope()
        return block

    def attributes(self) -> syntax.Attributes:
        attributes = {}
        while self.accept("["):
            name = self.name("an attribute").lower()
            attributes[name] = self.arguments() if self.token.text == "(" else []
            self.expect("]")
        return attributes

    def _statement(self) -> syntax.Statement:
        self.descend()
        attributes = self.attributes()
        statement: syntax.Statement
        match self.token.text:
            case "{":
                statement = self.block()
            case "if":
                statement = self._if(attributes)
            case "for":
                statement = self._for(attributes)
            case "while":
                statement = syntax.Loop(self.take(), attributes, None, self._condition(), None, self._body())
            case "do":
                statement = self._do(attributes)
            case "switch":
                statement = self._switch(attributes)
            case "return" | "break" | "continue" | "discard":
                statement = self._jump()
            case _:
                statement = self._simple_statement()
        self.depth -= 1
        return statement

    def _body(self) -> syntax.Statement:
        """What it declares is its own, even without braces."""
        statement = self._statement()
        return syntax.Block(statement.place, [statement]) if isinstance(statement, syntax.Declaration) else statement

    def _simple_statement(self) -> syntax.Statement:
        if self.token.text == ";":
            return syntax.Block(self.take(), [])
        if self.at_declaration():
            return self.declaration(self.type_name())
        statement = syntax.Evaluate(self.token, self.expression())
        self.expect(";")
        return statement

    def _condition(self) -> syntax.Expression:
        self.expect("(")
        condition = self.expression()
        self.expect(")")
        return condition

    def _if(self, attributes: syntax.Attributes) -> syntax.If:
        place, condition, if_true = self.take(), self._condition(), self._body()
        return syntax.If(place, attributes, condition, if_true, self._body() if self.accept("else") else None)

    def _for(self, attributes: syntax.Attributes) -> syntax.Loop:
        place = self.take()
        self.expect("(")
        start = self._simple_statement()
        condition = None if self.token.text == ";" else self.expression()
        self.expect(";")
        step = None if self.token.text == ")" else self.expression()
        self.expect(")")
        return syntax.Loop(place, attributes, start, condition, step, self._body())

    def _do(self, attributes: syntax.Attributes) -> syntax.Loop:
        place, body = self.take(), self._body()
        self.expect("while")
        condition = self._condition()
        self.expect(";")
        return syntax.Loop(place, attributes, None, condition, None, body, tests_first=False)

    def _switch(self, attributes: syntax.Attributes) -> syntax.Switch:
        switch = syntax.Switch(self.take(), attributes, self._condition(), [])
        self.expect("{")
        while not self.accept("}"):
            case = syntax.Case(self.token, [], [])
            while self.token.text in ("case", "default"):
                case.labels.append(self.expression() if self.take().text == "case" else None)
                self.expect(":")
            if not case.labels:
                raise self.expected("'case' or 'default'")
            while self.token.text not in ("case", "default", "}"):
                case.statements.append(self._statement())
            switch.cases.append(case)
        return switch

    def _jump(self) -> syntax.Jump:
        keyword = self.take()
        value = self.expression() if keyword.text == "return" and self.token.text != ";" else None
        self.expect(";")
        return syntax.Jump(keyword, keyword.text, value)
