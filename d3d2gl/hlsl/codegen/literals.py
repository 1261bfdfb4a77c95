"""Packs a shader's literal numbers into the constant registers that its uniforms leave free."""

import struct
from collections.abc import Iterator, Sequence
from ctypes import c_float

from d3d2gl.bytecode.form import Bank, Register
from d3d2gl.hlsl.codegen.lines import Read
from d3d2gl.hlsl.codegen.swizzles import Swizzle
from d3d2gl.hlsl.uniforms import first_gap

_SEARCHED = 32
"""How many of the newest registers are tried, besides one that has the number. ps_2_0 has no more."""

_Contents = dict[int, int]
"""The bits in each component that is taken."""
_Placed = tuple[_Contents, list[dict[int, int]]]
"""A register's new contents, and for each source the component that each lane reads."""


def _bits(number: float) -> int:
    return int.from_bytes(struct.pack("<f", c_float(number).value + 0.0), "little")


class Literals:
    def __init__(self, taken: set[Register]) -> None:
        self.contents: dict[Register, _Contents] = {}
        self._taken = taken
        self._floats: list[Register] = []
        self._newest: dict[Bank, Register] = {}
        self._holders: dict[int, Register] = {}
        self._counts: dict[float, Register] = {}

    def count(self, rounds: float) -> Register:
        if rounds not in self._counts:
            self.contents[self._counts.setdefault(rounds, self._new(Bank.INT))] = {0: int(rounds)}
        return self._counts[rounds]

    def place(self, reads: Sequence[Read], swizzles: Sequence[Swizzle] | None) -> None:
        """Puts an instruction's literals in one register if they fit, since it can read only one.

        They are read by one of ``swizzles``, or else by any.
        """
        wanted = [{lane: _bits(number) for lane, number in (read.numbers or {}).items()} for read in reads]
        numbers = {bits for each in wanted for bits in each.values()}
        best: tuple[int, Register, _Placed] | None = None
        for register in dict.fromkeys([*filter(None, map(self._holders.get, numbers)), *self._floats[-_SEARCHED:]]):
            contents = self.contents[register]
            least = len(numbers.difference(contents.values()))
            if least + len(contents) > 4 or (best and least >= best[0]):
                continue
            if placed := _fitted(contents, wanted, swizzles):
                if not best or len(placed[0]) - len(contents) < best[0]:
                    best = len(placed[0]) - len(contents), register, placed
        if best:
            _, register, placed = best
        elif placed := _fitted({}, wanted, swizzles):
            self._floats.append(register := self._new(Bank.FLOAT))
        else:
            self.place(reads[:-1], swizzles)
            self.place(reads[-1:], swizzles)
            return
        self.contents[register] = placed[0]
        self._holders |= dict.fromkeys(numbers, register)
        for read, components in zip(reads, placed[1], strict=True):
            read.register, read.components, read.numbers = register, components, None

    def _new(self, bank: Bank) -> Register:
        start = self._newest[bank].number + 1 if bank in self._newest else 0
        register = self._newest[bank] = Register(bank, first_gap(self._taken, bank, 1, start))
        return register


def _fitted(contents: _Contents, wanted: list[dict[int, int]], swizzles: Sequence[Swizzle] | None) -> _Placed | None:
    """The way that takes the fewest new components."""
    if not wanted:
        return contents, []
    ways = [
        (rest[0], [components, *rest[1]])
        for grown, components in _ways(contents, wanted[0], swizzles)
        if (rest := _fitted(grown, wanted[1:], swizzles))
    ]
    return min(ways, key=lambda way: len(way[0]), default=None)


def _ways(
    contents: _Contents, wanted: dict[int, int], swizzles: Sequence[Swizzle] | None
) -> Iterator[tuple[_Contents, dict[int, int]]]:
    if swizzles is None:
        places = {bits: component for component, bits in contents.items()}
        free = [component for component in range(4) if component not in contents]
        if len(missing := dict.fromkeys(bits for bits in wanted.values() if bits not in places)) <= len(free):
            places |= zip(missing, free, strict=False)
            components = {lane: places[bits] for lane, bits in wanted.items()}
            yield contents | {places[bits]: bits for bits in missing}, components
        return
    for swizzle in swizzles:
        grown = dict(contents)
        if all(grown.setdefault(swizzle[lane], bits) == bits for lane, bits in wanted.items()):
            yield grown, {lane: swizzle[lane] for lane in wanted}
