"""Chooses the component of each value: so that copies vanish, neighbours fit one register, and swizzles exist."""

from d3d2gl.hlsl.codegen.steps import Step, Term, is_temporary
from d3d2gl.hlsl.codegen.swizzles import swizzle_for
from d3d2gl.hlsl.ir import Operand, Value

_OPEN = -1
_Read = tuple[Step, list[Term]]


def choose_components(steps: list[Step], has_any_swizzle: bool) -> None:
    """Readers hand their wishes backwards. Then each step, going forwards, weighs those against its own sources."""
    readers: dict[Operand, list[_Read]] = {}
    makers: dict[Value, Step] = {}
    for step in steps:
        if step.results and not step.is_pinned and makers.setdefault(step.results[0], step) is step:
            for value in step.results:
                value.component = _OPEN
        for source in step.sources:
            values = {term.value for term in source}
            if len(values) > 1 or _is_copy(step):
                for operand in values:
                    readers.setdefault(operand, []).append((step, source))
    for is_final in (False, True):
        for step in makers.values() if is_final else reversed(makers.values()):
            reads = list({id(read[1]): read for value in step.results for read in readers.get(value, ())}.values())
            _choose(step, reads, is_final, has_any_swizzle)


def _is_copy(step: Step) -> bool:
    return step.name == "mov" and step.is_vector and not step.saturates and is_temporary(step.results[0])


def _lanes(step: Step, source: list[Term]) -> list[tuple[int, Value]]:
    lanes = [value.component for value in step.results] if step.is_vector else range(len(source))
    return [(lane, term.value) for lane, term in zip(lanes, source, strict=True) if isinstance(term.value, Value)]


def _choose(step: Step, reads: list[_Read], is_final: bool, has_any_swizzle: bool) -> None:
    results = step.results
    if len(results) == 1 and not reads and not _is_copy(step):
        # Allocation moves a lone scalar to wherever there is a gap, but vs_1_1 gets a fraction in y.
        results[0].component = 1
        return
    wishes = [{value: lane for lane, value in reversed(_lanes(*read)) if lane != _OPEN} for read in reads]
    wishes = [wish for wish in wishes if wish]
    if not (wishes or is_final):
        return
    own = [(step, source) for source in step.sources if step.is_vector]
    if is_final:
        for _, source in own:
            if _is_copy(step) or len({term.value for term in source}) > 1:
                pairs = zip(results, source, strict=True)
                wishes.append({result: term.value.component for result, term in pairs if isinstance(term.value, Value)})
        wishes.append({})
    others = {value.component for read in reads for _, value in _lanes(*read) if value not in results}
    options = list(dict.fromkeys(_completed(results, wish, others) for wish in wishes))

    def take(option: tuple[int, ...]) -> None:
        for value, component in zip(results, option, strict=True):
            value.component = component

    def cost(option: tuple[int, ...]) -> float:
        take(option)
        return sum(_cost(*read, has_any_swizzle) for read in reads + own)

    take(min(options, key=cost) if len(options) > 1 else options[0])


def _completed(results: list[Value], wish: dict[Value, int], others: set[int]) -> tuple[int, ...]:
    """The wish as far as it can be met. The rest get the components that their neighbours leave free."""
    chosen: dict[Value, int] = {}
    for value in results:
        if wish.get(value, _OPEN) not in (_OPEN, *chosen.values()):
            chosen[value] = wish[value]
    if len(chosen) < len(results):
        free = iter(sorted({0, 1, 2, 3} - set(chosen.values()), key=lambda lane: (lane in others, lane)))
        return tuple([chosen[value] if value in chosen else next(free) for value in results])
    return tuple(chosen.values())


def _cost(step: Step, source: list[Term], has_any_swizzle: bool) -> float:
    """About how many more instructions this source will take than it might."""
    lanes = [(lane, value) for lane, value in _lanes(step, source) if value.component != _OPEN]
    temporaries = {value for _, value in lanes if is_temporary(value)}
    cost: float = len(temporaries) - len({value.component for value in temporaries})
    known = tuple([(lane, value.component) for lane, value in lanes if lane != _OPEN])
    if _is_copy(step):
        cost += len(
            {value.home for lane, value in lanes if value in temporaries and lane not in (_OPEN, value.component)}
        )
    if len({component for _, component in known}) > 1:
        cost += 0.1 * any(lane != component for lane, component in known)
        cost += swizzle_for(known, has_any_swizzle) is None
    return cost
