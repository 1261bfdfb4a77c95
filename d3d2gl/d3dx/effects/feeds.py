"""Feeds: functions that give a value as the device takes it, computing it again only after a change."""

import struct
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from d3d2gl.d3dx.effects import conversions
from d3d2gl.d3dx.effects.description import Type
from d3d2gl.d3dx.effects.evaluation import as_function
from d3d2gl.d3dx.effects.parameters import Cell, Parameter
from d3d2gl.d3dx.effects.preshader import LEAVES, Preshader, Table, damaged
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.packing import Given, Packing
from d3d2gl.d3dx.shaders.variables import Variable

Find = Callable[[str], Parameter | None]

_RESULT_SETS = {Table.FLOAT_RESULT: D3DXRS_FLOAT4, Table.INT_RESULT: D3DXRS_INT4, Table.BOOL_RESULT: D3DXRS_BOOL}
_MOST_WORK = 1 << 20


class Feed(NamedTuple):
    read: Callable[[], Any]
    parameters: tuple[Parameter, ...] = ()
    """Those that the value depends on."""


class Constants(NamedTuple):
    register_set: int
    first: int
    size: int
    feed: Feed


def fixed(value: object) -> Feed:
    return Feed(lambda: value)


def remembered(parameters: Sequence[Parameter], compute: Callable[[], Any]) -> Feed:
    cells = list(dict.fromkeys(parameter.cell for parameter in parameters))
    seen: list[bytes] | None = None
    value = None

    def read() -> Any:
        nonlocal seen, value
        if (now := [cell.data for cell in cells]) != seen:
            value, seen = compute(), now
        return value

    return Feed(read, tuple(parameters))


def _of_cell(cell: Cell, convert: Callable[[bytes], bytes]) -> Callable[[], bytes]:
    seen, value = None, b""

    def read() -> bytes:
        nonlocal seen, value
        if cell.data is not seen:
            seen = cell.data
            value = convert(seen)
        return value

    return read


def variable_registers(variable: Variable, parameter: Parameter | None) -> Constants:
    """A parameter in the registers that a shader or preshader has for it. Without one, they have their default."""
    width = 4 * variable.register_width
    if parameter is None:
        feed, size = fixed(variable.default or bytes(width * variable.register_count)), variable.register_count
    else:
        feed = Feed(_packed(Packing(variable, Given.PACKED), parameter), (parameter,))
        size = len(feed.read()) // width
    return Constants(variable.register_set, variable.first_register, size, feed)


def _packed(packing: Packing, parameter: Parameter) -> Callable[[], bytes]:
    cell, kind, offset = parameter.cell, parameter.type, parameter.offset
    floats_only = all(leaf.base == D3DXPT_FLOAT for _, leaf in kind.leaves())
    if not floats_only or packing.variable.register_set != D3DXRS_FLOAT4:
        return _of_cell(cell, _converter(packing, kind, offset))
    # Floats are only moved about. Packing their own positions shows where each one goes; 0 is for padding.
    sources = packing.registers(np.arange(1, kind.size // 4 + 1, dtype="f4")).astype(int).ravel()
    if np.array_equal(sources, np.arange(1, len(sources) + 1)):
        used = slice(offset, offset + 4 * len(sources))
        return lambda: cell.data[used]
    return _of_cell(cell, conversions.gatherer((sources - 1).tolist(), offset, kind.size))


def _converter(packing: Packing, kind: Type, offset: int) -> Callable[[bytes], bytes]:
    known: dict[bytes, bytes] = {}

    def convert(data: bytes) -> bytes:
        value = data[offset : offset + kind.size]
        if value not in known:  # Switches and counts go back and forth between a few values.
            if len(known) * kind.size > 1024:
                known.clear()
            known[value] = packing.registers(np.array(kind.layout.unpack(value), "f8")).tobytes()
        return known[value]

    return convert


class Results:
    """A preshader, bound to an effect's parameters."""

    def __init__(self, program: Preshader, find: Find) -> None:
        self._program, self._work = program, 0
        floats = (variable for variable in program.variables if variable.register_set == D3DXRS_FLOAT4)
        self._inputs = [variable_registers(variable, find(variable.name)) for variable in floats]
        holders = {
            register: 1 << index
            for index, each in enumerate(self._inputs)
            for register in range(each.first, each.first + each.size)
        }
        self._needs: list[int] = []  # For each node, a bit for each input that it depends on
        for name, *operands in program.nodes:
            needs = holders.get(operands[0] // 4, 0) if name == "constant" else 0
            for operand in () if name in LEAVES else operands:
                needs |= self._needs[operand]
            self._needs.append(needs)

    def numbers(self, count: int) -> Feed:
        """The first results of a state's expression or an index, as a tuple."""
        places = [(Table.FLOAT_RESULT, offset) for offset in range(count)]
        return self._feed(places, struct.Struct(f"<{count}f").unpack)

    def registers(self) -> Iterator[Constants]:
        """The results as a shader's constants, in runs that depend on the same parameters."""
        for table, register_set in _RESULT_SETS.items():
            step = 4 if register_set == D3DXRS_BOOL else 1  # A bool is the first number of its register.
            needs: dict[int, int] = {}
            for (result_table, offset), node in self._program.results.items():
                if result_table == table:
                    needs[offset // 4] = needs.get(offset // 4, 0) | self._needs[node]
            runs: list[list[int]] = []
            for register in sorted(needs):
                if needs.get(register - 1) != needs[register]:
                    runs.append([])
                runs[-1].append(register)
            for run in runs:
                places = [(table, offset) for offset in range(4 * run[0], 4 * run[-1] + 4, step)]
                yield Constants(register_set, run[0], len(run), self._feed(places, _FINISHES[register_set]))

    def _feed(self, places: Sequence[tuple[int, int]], finish: Callable[[bytes], Any]) -> Feed:
        program, needs = self._program, 0
        roots = [program.results[place] if place in program.results else program.zero for place in places]
        for root in roots:
            needs |= self._needs[root]
        inputs = [each for index, each in enumerate(self._inputs) if needs >> index & 1]
        offsets = [offset for each in inputs for offset in range(4 * each.first, 4 * (each.first + each.size))]
        self._work += len(offsets) + sum(len(program.nodes[number]) for number in program.needed_for(roots))
        if self._work > _MOST_WORK:
            raise damaged("its results take too much work")
        compute = as_function(program, roots, {offset: position for position, offset in enumerate(offsets)})
        unpack, reads = struct.Struct(f"<{len(offsets)}f").unpack, [each.feed.read for each in inputs]
        parameters = [parameter for each in inputs for parameter in each.feed.parameters]
        return remembered(parameters, lambda: finish(compute(unpack(b"".join([read() for read in reads])))))


_FINISHES: dict[int, Callable[[bytes], bytes]] = {
    D3DXRS_FLOAT4: bytes,
    D3DXRS_INT4: lambda data: conversions.converted(D3DXPT_INT, np.rint(np.frombuffer(data, "f4"))).tobytes(),
    D3DXRS_BOOL: lambda data: conversions.converted(D3DXPT_BOOL, np.frombuffer(data, "f4")).tobytes(),
}
