"""Maps the endless temporaries of the lines to real ones, by a linear scan over their components."""

import itertools

from d3d2gl.bytecode.form import Bank, Register
from d3d2gl.hlsl.codegen.lines import UNSHARED_SOURCES, Line
from d3d2gl.hlsl.targets import Limits

_Spans = dict[int, list[int]]
"""When each component of a temporary is first written and last needed. Line n reads at 2n, and writes at 2n + 1."""


class DependentReads:
    """Follows the order of the dependent read that each component comes from, as the reference on ``texld`` counts it.

    Sampling into a register that was written before is dependent too, so the choice of registers matters.
    """

    def __init__(self) -> None:
        self.highest = 0
        self._orders: dict[tuple[Register, int], int] = {}

    def order(self, line: Line, target: Register) -> int:
        places = [(read.register, component) for read in line.sources for component in read.components.values()]
        if line.name.startswith("texld"):
            return 1 + max(self._orders.get(place, -1) for place in places + [(target, lane) for lane in range(4)])
        return max(self._orders.get(place, 0) for place in places)

    def add(self, line: Line) -> None:
        if not line.target or line.target.bank is not Bank.TEMP:
            return
        if line.is_vector:
            orders = {
                lane: max(self._orders.get((read.register, read.components[lane]), 0) for read in line.sources)
                for lane in line.lanes
            }
        else:
            orders = dict.fromkeys(line.lanes, self.order(line, line.target))
        self._orders |= {(line.target, lane): order for lane, order in orders.items()}
        self.highest = max(self.highest, *orders.values())


def allocate_temporaries(lines: list[Line], limits: Limits) -> None:
    spans, rivals, anchored = _survey(lines)
    dependent = DependentReads() if limits.orders_of_dependent_reads < Limits().orders_of_dependent_reads else None
    busy_until: list[list[int]] = []
    places: dict[Register, tuple[Register, dict[int, int]]] = {}

    def choose(line: Line, temporary: Register) -> tuple[Register, dict[int, int]]:
        own, shunned = (
            spans[temporary],
            {places[each][0].number for each in rivals.get(temporary, ()) if each in places},
        )
        is_loose = len(own) == 1 and temporary not in anchored
        moves = [dict.fromkeys(own, new) for new in (3, 2, 1, 0)] if is_loose else [{lane: lane for lane in own}]
        fitting = (
            (Register(Bank.TEMP, number), move)
            for number, ends in enumerate([*busy_until, [-1] * 4])
            for move in moves
            if number not in shunned and all(ends[move[lane]] < span[0] for lane, span in own.items())
        )
        place = next(fitting)
        if dependent and line.name.startswith("texld"):
            options = [place, *itertools.takewhile(lambda each: each[0].number < limits.temporaries, fitting)]
            place = min(options, key=lambda each: dependent.order(line, each[0]))
        busy_until.extend([[-1] * 4] if place[0].number == len(busy_until) else [])
        for lane, span in own.items():
            busy_until[place[0].number][place[1][lane]] = span[1]
        return place

    for line in lines:
        for read in line.sources:
            if read.register.bank is Bank.TEMP:
                read.register, move = places[read.register]
                read.components = {lane: move[component] for lane, component in read.components.items()}
        if (temporary := line.target) and temporary.bank is Bank.TEMP:
            line.target, move = places[temporary] = places.get(temporary) or choose(line, temporary)
            line.lanes = [move[lane] for lane in line.lanes]
            for read in line.sources if line.is_vector else ():
                read.components = {move[lane]: component for lane, component in read.components.items()}
        if dependent:
            dependent.add(line)


def _survey(lines: list[Line]) -> tuple[dict[Register, _Spans], dict[Register, list[Register]], set[Register]]:
    """Each temporary's spans, those that it must differ from, and those whose components cannot move."""
    spans: dict[Register, _Spans] = {}
    rivals: dict[Register, list[Register]] = {}
    anchored: set[Register] = set()
    loops: list[tuple[int, list[list[int]]]] = []

    def touch(register: Register, component: int, time: int) -> None:
        span = spans.setdefault(register, {}).setdefault(component, [time, time])
        span[1] = time
        for start, outsiders in loops:
            if span[0] < start:  # It must last from one round to the next.
                outsiders.append(span)
                break

    for position, line in enumerate(lines):
        for read in line.sources:
            if read.register.bank is Bank.TEMP:
                for component in read.components.values():
                    touch(read.register, component, 2 * position)
        if line.target and line.target.bank is Bank.TEMP:
            for lane in line.lanes:
                touch(line.target, lane, 2 * position + 1)
            for index in UNSHARED_SOURCES.get(line.name, ()):
                rivals.setdefault(line.target, []).append(other := line.sources[index].register)
                rivals.setdefault(other, []).append(line.target)
            if line.name in ("sincos", "nrm", "expp"):
                anchored.add(line.target)
        if line.name == "rep":
            loops.append((2 * position, []))
        elif line.name == "endrep":
            for span in loops.pop()[1]:
                span[1] = 2 * position
    return spans, {key: [r for r in others if r.bank is Bank.TEMP] for key, others in rivals.items()}, anchored
