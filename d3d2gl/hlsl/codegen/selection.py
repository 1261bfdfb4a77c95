"""Turns each step into lines: none for a copy that has vanished, and several if its sources lie apart."""

from collections.abc import Hashable, Iterable, Iterator

from d3d2gl.bytecode.form import Register
from d3d2gl.hlsl.codegen.lines import Line, Read, literal
from d3d2gl.hlsl.codegen.steps import Step, Term
from d3d2gl.hlsl.ir import Instruction, Value


class Selector:
    def __init__(self, temporaries: dict[Value, Register]) -> None:
        self._temporaries = temporaries

    def lines(self, step: Step) -> Iterator[Line]:
        target = self._register(step.results[0]) if step.results else None
        lanes = [value.component for value in step.results]
        if not step.is_vector:
            yield Line(step.name, target, lanes, [self._read(enumerate(each)) for each in step.sources], step.saturates)
            return
        is_copy = step.name == "mov" and not step.saturates
        parts: dict[Hashable, list[int]] = {}
        for index, lane in enumerate(lanes):
            origins = tuple([self._origin(source[index]) for source in step.sources])
            value = step.sources[0][index].value
            if not (
                is_copy and origins[0] == (target, 0, None) and isinstance(value, Value) and value.component == lane
            ):
                parts.setdefault(origins, []).append(index)
        for part in parts.values():
            sources = [self._read([(lanes[index], source[index]) for index in part]) for source in step.sources]
            yield Line(step.name, target, [lanes[index] for index in part], sources, step.saturates, is_vector=True)

    def _register(self, value: Value) -> Register:
        if value in self._temporaries:
            return self._temporaries[value]
        home = value.home
        register = (home.span[0] if isinstance(home, Instruction) and home.span else home).register
        assert register
        return register

    def _origin(self, term: Term) -> Hashable:
        return (self._register(term.value), term.modifier, term.address) if isinstance(term.value, Value) else None

    def _read(self, lanes: Iterable[tuple[int, Term]]) -> Read:
        """For terms that are all literals, or all in one register with one modifier."""
        terms = dict(lanes)
        value, modifier, address = next(iter(terms.values()))
        if not isinstance(value, Value):
            return literal({lane: term.value for lane, term in terms.items() if not isinstance(term.value, Value)})
        components = {lane: term.value.component for lane, term in terms.items() if isinstance(term.value, Value)}
        return Read(self._register(value), components, modifier, self._read([(0, address)]) if address else None)
