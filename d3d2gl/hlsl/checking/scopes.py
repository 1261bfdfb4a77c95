"""What the checker knows as it goes: the names in scope, what the code so far writes and calls, and the warnings."""

import contextlib
import difflib
from collections.abc import Iterable, Iterator

from d3d2gl.hlsl.checked import Expression, Function, SideEffects, Variable
from d3d2gl.hlsl.operations import Op
from d3d2gl.hlsl.types import Type
from d3d2gl.source.budget import current_budget
from d3d2gl.source.files import Place, SourceError

MAX_WARNINGS = 100

Meaning = Variable | Type | Expression
"""Within a method, a field's name means an expression."""


class LaterFeature(SourceError):
    def __init__(self, place: Place, feature: str) -> None:
        super().__init__(place, f"{feature} needs shader model 4, which Direct3D 9 does not have")


class Scopes:
    def __init__(self) -> None:
        self.globals: list[Variable] = []
        self.functions: dict[str, list[Function]] = {}
        self.warnings: list[str] = []
        self.namespace = ""
        """What precedes the names that are declared here, such as ``Outer::Inner::``."""
        self.function: Function | None = None
        """The one whose body is being checked."""
        self._scopes: list[dict[str, Meaning]] = [{}]
        self._effects = SideEffects()
        self._serial = 0

    def warn(self, place: Place, cause: str) -> None:
        if len(self.warnings) < MAX_WARNINGS and (message := place.message("warning", cause)) not in self.warnings:
            self.warnings.append(message)

    def count_components(self, place: Place, kind: Type) -> None:
        current_budget().spend(kind.size // 2, place, "the file declares and converts too many components")

    @property
    def at_top_level(self) -> bool:
        return len(self._scopes) == 1

    @contextlib.contextmanager
    def scope(self) -> Iterator[None]:
        self._scopes.append({})
        try:
            yield
        finally:
            self._scopes.pop()

    @contextlib.contextmanager
    def within(self, namespace: str) -> Iterator[None]:
        outer, self.namespace = self.namespace, namespace
        try:
            yield
        finally:
            self.namespace = outer

    def spellings(self, name: str) -> Iterator[str]:
        """The full names that a name may stand for, from the innermost namespace outwards."""
        parts = [] if name.startswith("::") else self.namespace.split("::")[:-1]
        for length in range(len(parts), -1, -1):
            yield "::".join([*parts[:length], name.removeprefix("::")])

    def find(self, name: str) -> Meaning | None:
        for scope in self._scopes[:0:-1]:
            if name in scope:
                return scope[name]
        outermost = self._scopes[0]
        return next((outermost[full] for full in self.spellings(name) if full in outermost), None)

    def declared_here(self, name: str) -> Meaning | None:
        return self._scopes[-1].get(self.full_name(name))

    def full_name(self, name: str) -> str:
        return self.namespace + name if self.at_top_level else name

    def bind(self, name: str, meaning: Meaning) -> None:
        self._scopes[-1][self.full_name(name)] = meaning

    def numbered(self, variable: Variable) -> Variable:
        self._serial += 1
        variable.serial = self._serial
        return variable

    def unknown_name(self, place: Place, what: str, name: str, others: Iterable[str] | None = None) -> SourceError:
        names = [known for scope in self._scopes for known in scope] if others is None else list(others)
        nearest = difflib.get_close_matches(name, names, 1, 0.7)
        return SourceError(place, f"{what} '{name}'" + (f"; did you mean '{nearest[0]}'?" if nearest else ""))

    def note_read(self, variable: Variable) -> None:
        self._effects.reads_locals |= not variable.is_global
        if variable.reservations and self.function:
            self.function.reserved[variable] = None

    def note_sampler_array(self, length: int) -> None:
        self._effects.sampler_count = max(self._effects.sampler_count, length)

    def note_write(self, variable: Variable) -> None:
        self._effects.writes[variable] = None

    def note_need(self, op: Op | None) -> None:
        if op and self.function:
            self.function.needs.add(op)

    def note_doubt(self) -> None:
        if self.function:
            self.function.is_doubtful = True

    def note_call(self, function: Function) -> None:
        self._effects.calls[function] = None

    @contextlib.contextmanager
    def side_effects(self) -> Iterator[SideEffects]:
        """Collects those of the code that is checked meanwhile, but for writes to its own variables."""
        outer, last_serial = self._effects, self._serial
        inner = self._effects = SideEffects()
        try:
            yield inner
        finally:
            inner.writes = {each: None for each in inner.writes if each.serial <= last_serial or each.is_global}
            outer.writes |= inner.writes
            outer.calls |= inner.calls
            outer.sampler_count = max(outer.sampler_count, inner.sampler_count)
            self._effects = outer
