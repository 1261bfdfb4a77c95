"""What a debugger needs: the source behind a shader, and a variant of it that shows what each statement computed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from d3d2gl import observer
from d3d2gl.bytecode.form import Bank
from d3d2gl.hlsl import entry, syntax
from d3d2gl.hlsl.checked import Function, Operation, Variable
from d3d2gl.hlsl.entry import Entry
from d3d2gl.hlsl.interface import Port, is_readable
from d3d2gl.hlsl.ir import Components, Value
from d3d2gl.hlsl.jobs import run_job
from d3d2gl.hlsl.lanes import Lanes
from d3d2gl.hlsl.lowering import ShaderLowering
from d3d2gl.hlsl.types import FLOAT, FLOAT4, Array, Numeric, Struct, Type, vector
from d3d2gl.hlsl.uniforms import Slot, Storage
from d3d2gl.source.files import Place, SourceFile, printable

MAX_ORIGINS = 4096
_MAX_WATCHED_ELEMENTS = 16
#: The operations that have no finite result if their last operand is zero
_FAIL_ON_ZERO = frozenset("/ % fmod rcp rsqrt log log2 log10 normalize".split())

_origins: dict[bytes, "Origin"] = {}


class Watch(NamedTuple):
    """A scalar or a vector that a statement computes."""

    file: str
    line: int
    name: str
    """What is assigned to, or ``return``, ``if``, ``loop`` or ``clip``. ``()`` starts a call, and ``(/)`` is
    the last operand of ``/``, or of another operation that fails on zero."""
    type: str
    calls: tuple[tuple[str, str, int], ...]
    """The calls that lead here from the entry point: each one's function, and the file and line that call it."""


class Trace(NamedTuple):
    """A pixel shader that shows one of the values that the real one computes, in the order in which it does.

    With ``(n, 0)`` in the float constant ``selector``, its colour is the n-th value. With ``(n, 1)``, its red is that
    value's index in ``watches``, or -1 past the last. It drops no pixel, and has the real shader's constants, samplers
    and depth.
    """

    code: bytes
    selector: int
    watches: list[Watch]


@dataclass(frozen=True)
class Origin:
    entry: str
    file: str
    line: int
    files: dict[str, str]
    """The text of each file, by its name."""
    _request: Entry
    _storages: list[Storage]

    def traced(self) -> Trace:
        """For a pixel shader. It leaves out the values that need a uniform or an input that the real one lacks."""
        return run_job(self._request.function.place, self._traced)

    def _traced(self) -> Trace:
        request = self._request
        trial = _Tracer(request, set())
        entry.lower(request, trial)
        tracer = _Tracer(request, trial.unknowable(self._storages))
        interface = entry.lower(request, tracer)
        interface.outputs = {key: port for key, port in interface.outputs.items() if key[0] != "color" or not key[1]}
        interface.outputs["color", 0].values = tracer.colour()
        tracer.values[tracer.clipped] = (0.0,)
        code = entry.finish(request, tracer, interface, self._storages).bytecode
        selector = next(each.first for each in tracer.uniforms.used() if each.variable is tracer.selector)
        return Trace(code, selector, list(tracer.watches))


def origin_of(code: bytes) -> Origin | None:
    """For bytecode that was compiled while a tool was observing."""
    return _origins.get(bytes(code))


def remember(code: bytes, request: Entry, files: list[SourceFile], storages: list[Storage]) -> None:
    if observer.observers:
        if len(_origins) >= MAX_ORIGINS:
            del _origins[next(iter(_origins))]
        function = request.function
        texts = {file.name: printable(file.text) for file in files}
        _origins[code] = Origin(function.name, function.place.file.name, function.place.line, texts, request, storages)


class _Tracer(ShaderLowering):
    """Its hidden variables merge at branches and loops as any do, so only statements that ran are counted."""

    def __init__(self, request: Entry, left_out: set[Watch]) -> None:
        place = request.function.place
        super().__init__(request.target, place, request.globals)
        self.watches: dict[Watch, int] = {}
        self.selector = Variable(place, "selector", vector("float", 2))
        self._left_out, self._entry_point = left_out, request.function
        self._path: tuple[tuple[str, str, int], ...] = ()
        self._seen: list[tuple[Watch, Components]] = []
        self._counter, self._watch_index = Variable(place, "count", FLOAT), Variable(place, "index", FLOAT)
        self._shown = Variable(place, "shown", FLOAT4)
        self.hidden += [self._counter, self._watch_index, self._shown]
        self.values[self._watch_index] = (-1.0,)

    def run(self, function: Function, arguments: list[Components | None], place: Place) -> Components:
        outer = self._path
        if function is not self._entry_point:
            self._path += ((function.name, place.file.name, place.line),)
            self.computed(function.place, "()", FLOAT, (0.0,))
            for parameter, values in zip(function.parameters, arguments, strict=True):
                if values:
                    self.computed(parameter.place, parameter.name, parameter.type, values)
        result = super().run(function, arguments, place)
        self._path = outer
        return result

    def unset(self, variable: Variable) -> Components:
        """What the real shader ignores is shown too."""
        return (0.0,) * variable.type.size

    def _operation(self, node: Operation) -> Components:
        def watched(*operands: Lanes) -> Lanes:
            last = operands[-1].items
            if len(last) <= 4 and any(isinstance(value, Value) or not value for value in last):
                self.computed(node.place, f"({node.name})", vector("float", len(last)), last)
            return node.formula(*operands)

        return super()._operation(replace(node, formula=watched) if node.name in _FAIL_ON_ZERO else node)

    def computed(self, place: Place, name: syntax.Expression | str, kind: Type, values: Components) -> None:
        builder = self.builder
        for label, part, start in _vectors(name if isinstance(name, str) else _spelled(name), kind, 0):
            if (watch := Watch(place.file.name, place.line, label, str(part), self._path)) in self._left_out:
                continue
            self._seen.append((watch, shown := values[start : start + part.size]))
            index = float(self.watches.setdefault(watch, len(self.watches)))
            count = Lanes(builder, self.read(self._counter))
            (is_wanted,) = count.equals(Lanes(builder, self.uniforms.components(self.selector)[:1])).items
            self.values[self._shown] = builder.select(is_wanted, (*shown, 0.0, 0.0, 0.0)[:4], self.read(self._shown))
            self.values[self._watch_index] = builder.select(is_wanted, (index,), self.read(self._watch_index))
            self.values[self._counter] = (count + 1).items

    def colour(self) -> Components:
        wants_index = self.uniforms.components(self.selector)[1]
        return self.builder.select(wants_index, self.read(self._watch_index) * 4, self.read(self._shown))

    def unknowable(self, storages: list[Storage]) -> set[Watch]:
        """The watches that depend on a register that the application does not set, or on an unreadable input."""
        given = {(each.variable, each.bank): each.count for each in storages}
        users: dict[Value, list[Value]] = {}
        pending = [value for _, values in self._seen for value in values if isinstance(value, Value)]
        users |= {value: [] for value in pending}
        while pending:
            for operand in (value := pending.pop()).operands:
                if isinstance(operand, Value):
                    pending += [] if operand in users else [operand]
                    users.setdefault(operand, []).append(value)
        lacking = {value for value in users if self._is_lacking(value, given)}
        pending = list(lacking)
        while pending:
            fresh = set(users[pending.pop()]) - lacking
            lacking |= fresh
            pending += fresh
        return {watch for watch, values in self._seen if not lacking.isdisjoint(values)}

    def _is_lacking(self, value: Value, given: dict[tuple[Variable, Bank], int]) -> bool:
        home, target = value.home, self.builder.target
        if isinstance(home, Slot):
            return home.offset >= given.get((home.storage.variable, home.storage.bank), 0)
        if isinstance(home, Port):
            return not is_readable(home, target)
        return bool(value.op.feature) and value.op not in target.ops


def _vectors(name: str, kind: Type, start: int) -> Iterator[tuple[str, Numeric, int]]:
    """Each scalar or vector within a value: its name, its type and its first component."""
    if isinstance(kind, Struct):
        for member in kind.fields:
            yield from _vectors(f"{name}.{member.name}", member.type, start + member.offset)
    elif isinstance(kind, Array):
        for index in range(min(kind.length, _MAX_WATCHED_ELEMENTS)):
            yield from _vectors(f"{name}[{index}]", kind.element, start + index * kind.element.size)
    elif isinstance(kind, Numeric) and kind.shape == "matrix":
        yield from _vectors(name, Array(vector(kind.base, kind.columns), kind.rows), start)
    elif isinstance(kind, Numeric):
        yield name, kind, start


def _spelled(node: syntax.Expression) -> str:
    match node:
        case syntax.Name():
            return node.name
        case syntax.Member():
            return f"{_spelled(node.operand)}.{node.name}"
        case syntax.Index():
            return f"{_spelled(node.operand)}[{_spelled(node.index)}]"
        case syntax.Literal():
            return f"{node.value:g}"
        case syntax.Binary():
            return f"{_spelled(node.left)} {node.operator} {_spelled(node.right)}"
    return "..."
