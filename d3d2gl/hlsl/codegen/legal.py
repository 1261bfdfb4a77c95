"""Makes lines keep their profile's rules for swizzles, read ports, addresses and particular operands."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from d3d2gl.api.names import *
from d3d2gl.bytecode.form import Bank, Register
from d3d2gl.hlsl.codegen.lines import UNSHARED_SOURCES, Line, Read, literal
from d3d2gl.hlsl.codegen.literals import Literals
from d3d2gl.hlsl.codegen.swizzles import IDENTITY, PS_2_0_SWIZZLES, swizzle_for
from d3d2gl.hlsl.targets import Target

# D3DSINCOSCONST1 and D3DSINCOSCONST2, the series that model 2 must be given.
_SINE_SERIES = ((-1.5500992e-6, -2.1701389e-5, 0.0026041667, 0.00026041668), (-0.020833334, -0.125, 1.0, 0.5))
_ADDRESS = Register(Bank.ADDRESS, 0)
_ONE_PORT = (Bank.FLOAT, Bank.INPUT, Bank.TEXTURE)
"""An instruction can read only one register of each."""


def legalised(lines: list[Line], target: Target, literals: Literals, kept_copies: int) -> list[Line]:
    """A constant that was copied to a temporary is read from there again, if it is among the last ``kept_copies``."""
    legaliser = _Legaliser(lines, target, literals, kept_copies)
    for line in lines:
        legaliser.add(line)
    return legaliser.lines


def _rivals(line: Line, bank: Bank) -> list[Read]:
    """The sources that compete for this bank's port, if more than one register does."""
    reads = [read for read in line.sources if read.register.bank is bank]
    return reads if len(reads) > 1 and len({_identity(read) for read in reads}) > 1 else []


def _identity(read: Read) -> object:
    return (read.register, read.index.register, read.index.components[0]) if read.index else read.register


class _Legaliser:
    def __init__(self, lines: list[Line], target: Target, literals: Literals, kept_copies: int) -> None:
        self.lines: list[Line] = []
        self._target, self._literals, self._kept_copies = target, literals, kept_copies
        self._is_vs_1 = target.profiles[0].version < (2, 0)
        self._is_ps_2 = target.is_pixel and not target.is_model_3
        self._numbers = itertools.count(-1, -1)
        self._contested = Counter(
            read.register for line in lines if len(line.sources) > 1 for read in _rivals(line, Bank.FLOAT)
        )
        self._copies: dict[Register, Line] = {}
        self._addresses: dict[int, tuple[Register, int]] = {}
        """What each component of a0 was loaded from."""
        self._last_load: Line | None = None

    def add(self, line: Line) -> None:
        if line.name == "frc" and self._is_vs_1:
            self._fraction(line)
        elif line.is_vector and not self._target.has_any_swizzle and not self._has_swizzles(line, line.lanes):
            for lanes in self._parts(line):
                self.add(replace(line, lanes=lanes, sources=[_narrowed(read, lanes) for read in line.sources]))
        else:
            self._place_literals(line)
            if not line.is_vector or line.name in UNSHARED_SOURCES:
                line.sources = [self._allowed(line, index, read) for index, read in enumerate(line.sources)]
            if line.name == "sincos" and not self._target.is_model_3:
                for series in _SINE_SERIES:
                    self._literals.place([read := literal(dict(enumerate(series)))], [IDENTITY])
                    line.sources.append(read)
            elif len(line.sources) > 1:
                self._share_ports(line)
            self._append(line)

    def _temporary(self) -> Register:
        return Register(Bank.TEMP, next(self._numbers))

    def _append(self, line: Line) -> None:
        for read in line.sources:
            if read.index and read.index.register != _ADDRESS:
                read.index = Read(_ADDRESS, {0: self._address(read.index)})
        self.lines.append(line)
        if line.is_flow:
            self._copies.clear()
            self._addresses.clear()
            self._last_load = None
        elif self._addresses:
            written = [(line.target, lane) for lane in line.lanes]
            self._addresses = {lane: source for lane, source in self._addresses.items() if source not in written}
            if self._last_load and self._last_load.sources[0].register == line.target:
                self._last_load = None

    def _address(self, index: Read) -> int:
        """The component of a0 that has this value."""
        source = register, component = index.register, index.components[0]
        lane = 0 if self._is_vs_1 else component
        if self._addresses.get(lane) != source:
            last = self._last_load
            if last and last.sources[0].register == register and lane not in last.lanes:
                last.lanes.append(lane)
                last.sources[0].components[lane] = component
            else:
                self._last_load = Line("mova", _ADDRESS, [lane], [Read(register, {lane: component})], is_vector=True)
                self.lines.append(self._last_load)
                self._addresses.clear()  # Lanes may be added to this load, so no earlier one is relied on.
            self._addresses[lane] = source
        return lane

    def _fraction(self, line: Line) -> None:
        """In vs_1_1, ``frc`` takes three slots and writes only x and y. The y of ``expp`` is the same."""
        (source,) = line.sources
        for lane in line.lanes:
            scalar = replace(source, components={0: source.components[lane]})
            if lane == 1 and line.target and line.target.bank is Bank.TEMP:
                self.add(Line("expp", line.target, [1], [scalar]))
            else:
                self.add(Line("expp", temporary := self._temporary(), [1], [scalar]))
                self.add(Line("mov", line.target, [lane], [Read(temporary, {lane: 1})], is_vector=True))

    def _has_swizzles(self, line: Line, lanes: list[int]) -> bool:
        parts = (tuple([(lane, read.components[lane]) for lane in lanes]) for read in line.sources)
        return all(swizzle_for(part, False) for part in parts)

    def _parts(self, line: Line) -> Iterator[list[int]]:
        """The fewest sets of lanes that each have their swizzles."""
        subsets = [list(each) for size in (3, 2, 1) for each in itertools.combinations(line.lanes, size)]
        legal = [lanes for lanes in subsets if self._has_swizzles(line, lanes)]
        for count in range(2, 5):
            for parts in itertools.combinations(legal, count):
                if sorted(itertools.chain(*parts)) == sorted(line.lanes):
                    yield from parts
                    return

    def _place_literals(self, line: Line) -> None:
        if not (reads := [read for read in line.sources if read.numbers]):
            return
        if line.name == "rep":
            line.sources = [
                Read(self._literals.count(each), dict(enumerate(IDENTITY)))
                for each in (reads[0].numbers or {}).values()
            ]
        elif self._is_ps_2 and line.target and line.target.bank is Bank.COLOR_OUT:
            self._literals.place(reads, [IDENTITY])
        else:
            self._literals.place(reads, None if self._target.has_any_swizzle else PS_2_0_SWIZZLES)

    def _allowed(self, line: Line, index: int, read: Read) -> Read:
        """The source, or a copy of it if the instruction cannot read it as it is."""
        bank, has_any_swizzle = read.register.bank, self._target.has_any_swizzle
        is_straight = all(lane == component for lane, component in read.components.items())
        if bank is Bank.SAMPLER or line.name in ("rep", "if"):
            return replace(read, components=dict(enumerate(IDENTITY)))
        if line.name == "texkill":
            is_allowed = is_straight and not read.modifier and bank in (Bank.TEMP, Bank.TEXTURE)
        elif line.name.startswith("texld"):
            has_bank = bank in (Bank.TEMP, Bank.TEXTURE) or not self._is_ps_2
            is_allowed = has_bank and not read.modifier and (is_straight or has_any_swizzle)
        elif self._is_ps_2 and line.target and line.target.bank is Bank.COLOR_OUT:
            is_allowed = is_straight and not read.modifier
        else:
            is_shared = read.register == line.target and index in UNSHARED_SOURCES.get(line.name, ())
            is_allowed = not is_shared and bool(swizzle_for(tuple(read.components.items()), has_any_swizzle))
        return read if is_allowed else self._copied(read)

    def _copied(self, read: Read) -> Read:
        lanes = list(read.components)
        self.add(Line("mov", temporary := self._temporary(), lanes, [replace(read)], is_vector=True))
        return Read(temporary, {lane: lane for lane in lanes})

    def _share_ports(self, line: Line) -> None:
        for bank in _ONE_PORT:
            while reads := _rivals(line, bank):
                self._read_from_copy(line, max(reads, key=self._gain_of_copying))
        if not self._target.is_model_3 and sum(read.register.bank is Bank.FLOAT for read in line.sources) > 2:
            self._read_from_copy(line, line.sources[0])

    def _gain_of_copying(self, read: Read) -> tuple[bool, bool, float]:
        is_literal = read.register in self._literals.contents
        return not read.index, read.register in self._copies, 1.5 if is_literal else self._contested[read.register]

    def _read_from_copy(self, line: Line, read: Read) -> None:
        copy = None if read.index else self._copies.pop(read.register, None)
        if not copy:
            copy = Line("mov", self._temporary(), [], [Read(read.register, {}, index=read.index)], is_vector=True)
            self._append(copy)
        if not read.index:
            self._copies[read.register] = copy
            if len(self._copies) > self._kept_copies:
                del self._copies[next(iter(self._copies))]
        assert copy.target
        for each in [each for each in line.sources if _identity(each) == _identity(read)]:
            copy.sources[0].components |= {component: component for component in each.components.values()}
            each.register, each.index = copy.target, None
        copy.lanes = list(copy.sources[0].components)


def _narrowed(read: Read, lanes: list[int]) -> Read:
    if read.numbers:
        return literal({lane: read.numbers[lane] for lane in lanes})
    return replace(read, components={lane: read.components[lane] for lane in lanes})
