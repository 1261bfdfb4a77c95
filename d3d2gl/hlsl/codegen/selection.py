"""Chooses the instructions for each step."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from d3d2gl.api.names import *
from d3d2gl.bytecode.form import XYZW, Bank, Destination, Register, Source
from d3d2gl.hlsl.codegen.literals import Literals
from d3d2gl.hlsl.codegen.schedule import Step
from d3d2gl.hlsl.interface import Port
from d3d2gl.hlsl.ir import Home, Instruction, Opaque, Operand, Value, is_flag, unsigned
from d3d2gl.hlsl.targets import Target
from d3d2gl.source.files import SourceError

_BY_COMPONENT = frozenset(("mov", "add", "mul", "mad", "min", "max", "abs", "frc", "dsx", "dsy"))
_SCALAR = frozenset(("rcp", "rsq", "exp", "log", "pow"))
_FOR_EVERY_TARGET = _BY_COMPONENT - {"dsx", "dsy"} | _SCALAR | {"dot", "cmp"}
_SOURCE_NAMES = {
    "dsx": "ddx or fwidth",
    "dsy": "ddy or fwidth",
    "texld": "sampling without a level of detail; use tex2Dlod in vs_3_0",
    "texldb": "tex2Dbias or its like",
    "texldp": "tex2Dproj or its like",
    "texldd": "tex2Dgrad or its like",
    "texldl": "tex2Dlod or its like",
    "noise": "noise; only texture shaders have",
}
# D3DSINCOSCONST1 and D3DSINCOSCONST2, the series that model 2 must be given.
_SINE_SERIES = ((-1.5500992e-6, -2.1701389e-5, 0.0026041667, 0.00026041668), (-0.020833334, -0.125, 1.0, 0.5))
_ADDRESS = Register(Bank.ADDRESS, 0)

_Operands = Mapping[int, Operand]
"""By the component that each is for."""


class Line(NamedTuple):
    """An instruction, before the version is known that gives its name a code."""

    name: str
    destination: Destination | None
    sources: tuple[Source, ...]


class Selector:
    def __init__(self, target: Target, literals: Literals, temporaries: int) -> None:
        self.lines: list[Line] = []
        self._target = target
        self._literals = literals
        self._first_scratch = self._next_scratch = temporaries
        self._gathered: dict[tuple[tuple[int, Operand], ...], Register] = {}
        self._address: Operand | None = None

    def step(self, step: Step) -> None:
        op, reads, instruction = step
        self._release_scratch()
        if instruction is None:
            self._flow(op, *reads[:1])
        elif op == "copy":
            pairs = zip(instruction.results, reads, strict=True)
            self._move(_register(instruction), {value.component: read for value, read in pairs if read is not value})
        elif op not in _FOR_EVERY_TARGET and op not in self._target.ops:
            raise SourceError(instruction.place, f"{self._target.name} has no {_SOURCE_NAMES[op]}")
        elif any(isinstance(read, Opaque) for read in reads):
            raise SourceError(instruction.place, "an object cannot be chosen while the shader runs")
        elif instruction.is_whole:
            self._whole(instruction)
        else:
            self._by_component(op, _register(instruction), instruction.results)

    def output(self, port: Port) -> None:
        self._release_scratch()
        lanes = dict(enumerate(port.values))
        if self._target.is_pixel:  # Its outputs are written once, and whole.
            self._emit("mov", Destination(_register(port)), self._source(lanes))
        elif _register(port).bank is Bank.RASTER_OUT and port.usage != "position":
            self._emit("mov", Destination(_register(port)), self._scalar(port.values[0]))
        else:
            self._move(_register(port), lanes)

    def kill(self, tested: Operand) -> None:
        self._move(register := self._scratch(), dict.fromkeys(range(4), tested))
        self._emit("texkill", Destination(register))

    def _emit(self, name: str, destination: Destination | None, *sources: Source) -> None:
        if len(sources) > 1 and name != "sincos":
            sources = tuple(self._within_read_ports(sources))
        self.lines.append(Line(name, destination, sources))

    def _within_read_ports(self, sources: tuple[Source, ...]) -> Iterator[Source]:
        """Hardware lets an instruction read only one constant register, and only one input of each kind."""
        read: dict[Bank, Register] = {}
        for source in sources:
            register = source.register
            if register.bank is Bank.TEMP or read.setdefault(register.bank, register) == register:
                yield source
            else:
                mask = "".join(letter for letter in XYZW if letter in source.swizzle)
                self._emit("mov", Destination(copy := self._scratch(), mask), Source(register))
                yield Source(copy, source.swizzle, source.modifier)

    def _flow(self, op: str, operand: Operand = 0.0) -> None:
        self._address = None
        if op == "rep":
            count = (
                _register(operand.home)
                if isinstance(operand, Value)
                else self._literals.exactly(Bank.INT, (operand, 0, 0, 0))
            )
            self._emit(op, None, Source(count))
        elif op == "if" and isinstance(operand, Value) and is_flag(operand):
            self._emit(op, None, Source(_register(operand.home)))
        elif op in ("if", "break"):
            self._emit("if_ne" if op == "if" else "break_eq", None, self._scalar(operand), self._scalar(0.0))
        else:
            self._emit(op, None)

    def _by_component(self, op: str, register: Register, results: list[Value]) -> None:
        if op in _SCALAR or op == "dot":
            for value in results:
                target = _destination(register, [value.component])
                if op == "dot":
                    self._dot(target, value.operands[::2], value.operands[1::2])
                else:
                    self._emit(op, target, *map(self._scalar, value.operands))
            return
        if op == "cmp" and any(is_flag(value.operands[0]) for value in results):
            results = self._choose_by_flags(register, results)
        if not results:
            return
        operands = [{value.component: value.operands[n] for value in results} for n in range(len(results[0].operands))]
        target = _destination(register, list(operands[0]), D3DSPDM_SATURATE * (op == "sat"))
        if op == "cmp" and not self._target.is_pixel:
            self._choose_by_products(target, *operands)
        else:
            self._emit("mov" if op == "sat" else op, target, *map(self._source, operands))

    def _dot(self, target: Destination, left: Sequence[Operand], right: Sequence[Operand]) -> None:
        if len(left) > 2 or (len(left) == 2 and self._target.is_pixel):
            sources = [self._source(dict(enumerate(side))) for side in (left, right)]
            sources += [self._scalar(0.0)] if len(left) == 2 else []
            self._emit("dp2add" if len(left) == 2 else f"dp{len(left)}", target, *sources)
            return
        self._emit("mul", target, self._scalar(left[0]), self._scalar(right[0]))
        if len(left) == 2:
            so_far = Source(target.register, target.mask * 4)
            self._emit("mad", target, self._scalar(left[1]), self._scalar(right[1]), so_far)

    def _choose_by_flags(self, register: Register, results: list[Value]) -> list[Value]:
        """Returns the results that do not depend on a boolean register. The others test its negation."""
        by_test: dict[Value, list[Value]] = {}
        for value in results:
            if isinstance(test := value.operands[0], Value) and is_flag(test):
                by_test.setdefault(unsigned(test), []).append(value)
        for flag, values in by_test.items():
            self._move(register, {value.component: value.operands[1] for value in values})
            self._flow("if", flag)
            self._move(register, {value.component: value.operands[2] for value in values})
            self._flow("endif")
        return [value for value in results if not is_flag(value.operands[0])]

    def _choose_by_products(
        self, target: Destination, test: _Operands, if_not_negative: _Operands, otherwise: _Operands
    ) -> None:
        """Vertex shaders have no ``cmp``. This is exact, since zero times anything is zero there."""
        sides = [
            (name, side) for name, side in (("sge", if_not_negative), ("slt", otherwise)) if set(side.values()) != {0}
        ]
        tested, zero = self._source(test), self._scalar(0.0)
        if len(sides) == 1 and set(sides[0][1].values()) == {1}:
            self._emit(sides[0][0], target, tested, zero)
            return
        weight = self._scratch()
        for position, (name, side) in enumerate(sides):
            self._emit(name, Destination(weight, target.mask), tested, zero)
            so_far = [Source(target.register)] * position
            self._emit("mad" if position else "mul", target, Source(weight), self._source(side), *so_far)

    def _whole(self, instruction: Instruction) -> None:
        op, operands, register = instruction.op, instruction.results[0].operands, _register(instruction)
        target = _destination(register, [value.component for value in instruction.results])
        if instruction.span:
            if self._address is not operands[0]:
                self._address = operands[0]
                self._emit("mova", Destination(_ADDRESS, "x"), self._scalar(operands[0]))
            self._emit("mov", target, Source(_register(instruction.span[0]), index=Source(_ADDRESS, "xxxx")))
        elif op == "sincos":
            series = [
                Source(self._literals.exactly(Bank.FLOAT, each)) for each in _SINE_SERIES if not self._target.is_model_3
            ]
            self._emit(op, target, self._scalar(operands[0]), *series)
        elif op == "nrm":
            self._emit(op, target, self._source(dict(enumerate(operands))))
        else:
            self._sample(op, Destination(register), *operands)

    def _sample(self, op: str, target: Destination, sampler: Operand, *numbers: Operand) -> None:
        assert isinstance(sampler, Value)
        size = len(numbers) // 3 if op == "texldd" else len(numbers)
        point, *gradients = (self._source(dict(enumerate(numbers[n : n + size]))) for n in range(0, len(numbers), size))
        # Microsoft's compiler passes an input on whole, which shows where tex1D is used on a taller texture.
        if op == "texld" and size == 1 and isinstance(x := numbers[0], Value) and (x.op, x.component) == ("input", 0):
            point = Source(point.register)
        self._emit(op, target, point, Source(_register(sampler.home)), *gradients)

    def _scratch(self) -> Register:
        """A temporary that is free until the next step."""
        self._next_scratch += 1
        return Register(Bank.TEMP, self._next_scratch - 1)

    def _release_scratch(self) -> None:
        self._next_scratch = self._first_scratch
        self._gathered.clear()

    def _scalar(self, operand: Operand) -> Source:
        return self._swizzled({0: operand})

    def _source(self, lanes: _Operands) -> Source:
        """Operands that lie in several registers are gathered in one first."""
        if len(_by_register(lanes)) == 1:
            return self._swizzled(lanes)
        if (key := tuple(lanes.items())) not in self._gathered:
            self._move(self._gathered.setdefault(key, self._scratch()), lanes)
        return Source(self._gathered[key])

    def _move(self, register: Register, lanes: _Operands) -> None:
        for group in _by_register(lanes):
            self._emit("mov", _destination(register, list(group)), self._swizzled(group))

    def _swizzled(self, lanes: _Operands) -> Source:
        """For operands that are all literals, or all in one register with one sign."""
        values = [operand for operand in lanes.values() if isinstance(operand, Value)]
        if values:
            register, components = _register(values[0].home), [unsigned(value).component for value in values]
        else:
            register, components = self._literals.holding([x for x in lanes.values() if not isinstance(x, Value)])
        by_lane = dict(zip(lanes, components, strict=True))
        swizzle, component = "", by_lane[min(by_lane)]
        for lane in range(4):
            swizzle += XYZW[component := by_lane.get(lane, component)]
        if len(by_lane) > 1 and all(lane == component for lane, component in by_lane.items()):
            swizzle = XYZW
        return Source(register, swizzle, D3DSPSM_NEG if values and values[0].op == "neg" else D3DSPSM_NONE)


def _register(home: Home) -> Register:
    assert home.register
    return home.register


def _destination(register: Register, components: list[int], modifiers: int = D3DSPDM_NONE) -> Destination:
    return Destination(register, "".join([XYZW[component] for component in sorted(components)]), modifiers)


def _by_register(lanes: _Operands) -> list[_Operands]:
    groups: dict[tuple[Register | None, bool] | None, dict[int, Operand]] = {}
    for lane, operand in lanes.items():
        key = (operand.home.register, operand.op == "neg") if isinstance(operand, Value) else None
        groups.setdefault(key, {})[lane] = operand
    return list(groups.values())
