"""Feeds: functions that give a value as the device takes it, computing it again only after a change."""

import struct
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from d3d2gl.d3dx.effects import conversions
from d3d2gl.d3dx.effects.evaluation import as_function
from d3d2gl.d3dx.effects.numbers import result_places
from d3d2gl.d3dx.effects.parameters import Cell, Parameter
from d3d2gl.d3dx.effects.preshader import LEAVES, Preshader, Table, damaged
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.packing import Given, Packing
from d3d2gl.d3dx.shaders.types import Type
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
    sources = packing.sources(kind.size // 4)  # Floats are only moved about.
    if sources == list(range(len(sources))):
        used = slice(offset, offset + 4 * len(sources))
        return lambda: cell.data[used]
    return _of_cell(cell, conversions.gatherer(sources, offset, kind.size))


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


def _input(variable: Variable, parameter: Parameter | None) -> tuple[Constants, str]:
    """A preshader's registers for a parameter, and their format. Ints come as doubles, which keep all their bits."""
    if parameter is None or all(leaf.base != D3DXPT_INT for _, leaf in parameter.type.leaves()):
        registers = variable_registers(variable, parameter)
        return registers, f"{4 * registers.size}f"
    layout = parameter.type.layout
    sources = Packing(variable, Given.PACKED).sources(len(layout.unpack(parameter.data)))
    doubles = struct.Struct(f"<{len(sources)}d")

    def convert(data: bytes) -> bytes:
        numbers = *layout.unpack_from(data, parameter.offset), 0
        return doubles.pack(*[numbers[source] for source in sources])

    feed = Feed(_of_cell(parameter.cell, convert), (parameter,))
    return Constants(D3DXRS_FLOAT4, variable.first_register, len(sources) // 4, feed), f"{len(sources)}d"


class Results:
    """A preshader, bound to an effect's parameters."""

    def __init__(self, graph: Preshader, find: Find) -> None:
        self._graph, self._work = graph, 0
        floats = (variable for variable in graph.variables if variable.register_set == D3DXRS_FLOAT4)
        self._inputs = [_input(variable, find(variable.name)) for variable in floats]
        holders = {
            register: 1 << index
            for index, (each, _) in enumerate(self._inputs)
            for register in range(each.first, each.first + each.size)
        }
        self._needs: list[int] = []  # For each node, a bit for each input that it depends on
        for name, *operands in graph.nodes:
            needs = holders.get(operands[0] // 4, 0) if name == "constant" else 0
            for operand in () if name in LEAVES else operands:
                needs |= self._needs[operand]
            self._needs.append(needs)

    def numbers(self, kind: Type, finish: Callable[[Sequence[float]], Any]) -> Feed:
        """What ``finish`` makes of the results of a state's expression or an index."""
        places = result_places(kind)
        precision = "f" if kind.base == D3DXPT_FLOAT else "d"
        unpack = struct.Struct(f"<{len(places)}{precision}").unpack
        if precision == "f":
            return self._feed(places, lambda data: finish(unpack(data)))
        return self._feed(places, lambda data: finish([conversions.whole(round(n, 0)) for n in unpack(data)]), "d")

    def registers(self) -> Iterator[Constants]:
        """The results as a shader's constants, in runs that depend on the same parameters."""
        for table, register_set in _RESULT_SETS.items():
            step = 4 if register_set == D3DXRS_BOOL else 1  # A bool is the first number of its register.
            needs: dict[int, int] = {}
            for (result_table, offset), node in self._graph.results.items():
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

    def _feed(self, places: Sequence[tuple[int, int]], finish: Callable[[bytes], Any], precision: str = "f") -> Feed:
        graph, needs = self._graph, 0
        roots = [graph.results[place] if place in graph.results else graph.zero for place in places]
        for root in roots:
            needs |= self._needs[root]
        needed = [each for index, each in enumerate(self._inputs) if needs >> index & 1]
        inputs = [each for each, _ in needed]
        offsets = [offset for each in inputs for offset in range(4 * each.first, 4 * (each.first + each.size))]
        self._work += len(offsets) + sum(len(graph.nodes[number]) for number in graph.needed_for(roots))
        if self._work > _MOST_WORK:
            raise damaged("its results take too much work")
        compute = as_function(graph, roots, {offset: position for position, offset in enumerate(offsets)}, precision)
        unpack = struct.Struct("<" + "".join(code for _, code in needed)).unpack
        reads = [each.feed.read for each in inputs]
        parameters = [parameter for each in inputs for parameter in each.feed.parameters]
        return remembered(parameters, lambda: finish(compute(unpack(b"".join([read() for read in reads])))))


_FINISHES: dict[int, Callable[[bytes], bytes]] = {
    D3DXRS_FLOAT4: bytes,
    D3DXRS_INT4: lambda data: conversions.converted(D3DXPT_INT, np.rint(np.frombuffer(data, "f4"))).tobytes(),
    D3DXRS_BOOL: lambda data: conversions.converted(D3DXPT_BOOL, np.frombuffer(data, "f4")).tobytes(),
}
