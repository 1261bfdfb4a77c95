"""Lays the intermediate form out in a line of steps, with every copy that it may need spelled out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from d3d2gl.api.names import *
from d3d2gl.bytecode.form import Bank, Register
from d3d2gl.hlsl.interface import Port
from d3d2gl.hlsl.ir import MAX_ROUNDS, Block, Branch, Code, Home, Instruction, Loop, Opaque, Operand, Value, is_flag
from d3d2gl.hlsl.operations import Form, Op
from d3d2gl.source.files import SourceError


class Term(NamedTuple):
    """One component of a source."""

    value: Operand
    modifier: int = D3DSPSM_NONE
    address: "Term | None" = None
    """For a ``load``, which is read where it lies. It has no modifier or address of its own."""


@dataclass(slots=True, eq=False)
class Step:
    """What becomes one instruction, if its values end up in the right registers."""

    name: str
    results: list[Value]
    sources: list[list[Term]]
    is_vector: bool = False
    """Each source has a term for each result. Otherwise its terms are its x, y, z and w."""
    saturates: bool = False
    is_pinned: bool = False
    """Its results have their components already."""
    variables: Sequence[Value] = ()
    """Of the loop that this ``rep``, ``break_eq`` or ``endrep`` belongs to."""


@dataclass(slots=True, eq=False, repr=False)
class Gathered(Home):
    """Values that were copied to lie side by side: in a temporary or, if it has a register, in an output."""

    values: list[Value] = field(default_factory=list)


def is_temporary(operand: Operand) -> bool:
    if not isinstance(operand, Value):
        return False
    home = operand.home
    return not home.span if isinstance(home, Instruction) else isinstance(home, Gathered) and not home.register


def steps_of(code: Code) -> list[Step]:
    writer = _Writer(code)
    writer.block(code.block)
    if isinstance(code.clipped, Value) or code.clipped < 0:
        writer.fixed(Op.TEXKILL, [], [[code.clipped] * 4], is_plain=True)
    for port in code.outputs:
        writer.output(port)
    return _forwarded(writer.steps)


class _Writer:
    def __init__(self, code: Code) -> None:
        self.steps: list[Step] = []
        self._target = code.target
        self._inlines_abs = code.target.is_model_3
        self._gathered: dict[tuple[Term, ...], list[Term]] = {}
        self._addresses: dict[Home, Term] = {}

    def _term(self, operand: Operand) -> Term:
        """It looks through what a source can do by itself."""
        if not isinstance(operand, Value):
            return Term(operand)
        if operand.op is Op.NEG:
            value, modifier, address = self._term(operand.operands[0])
            return Term(value, D3DSPSM_ABSNEG if modifier else D3DSPSM_NEG, address)
        if operand.op is Op.LOAD:
            return Term(operand, address=self._addresses[operand.home])
        if self._inlines_abs and isinstance(operand.home, Instruction) and self._is_inlined(operand.home):
            value, _, address = self._term(operand.operands[0])
            return Term(value, D3DSPSM_ABS, address)
        return Term(operand)

    def _terms(self, operands: Iterable[Operand]) -> list[Term]:
        return [self._term(operand) for operand in operands]

    def _is_inlined(self, instruction: Instruction) -> bool:
        if instruction.op is Op.ABS:
            return self._inlines_abs and not instruction.saturates
        return instruction.op is Op.LOAD

    def block(self, block: Block) -> None:
        for item in block:
            if isinstance(item, Instruction):
                self._instruction(item)
            elif isinstance(item, Branch):
                self._if(item.condition)
                self.block(item.if_true)
                if item.if_false:
                    self._flow("else")
                    self.block(item.if_false)
                self._flow("endif")
            else:
                self._loop(item)

    def _flow(self, name: str, *operands: Operand, variables: Sequence[Value] = ()) -> None:
        self._gathered.clear()
        self.steps.append(Step(name, [], [[self._term(operand)] for operand in operands], variables=variables))

    def _if(self, condition: Value) -> None:
        if is_flag(condition):
            self._flow("if", self._term(condition).value)
        else:
            self._flow("if_ne", condition, 0.0)

    def _move(self, results: list[Value], terms: list[Term], is_pinned: bool = False) -> None:
        self.steps.append(Step("mov", results, [terms], is_vector=True, is_pinned=is_pinned))

    def _loop(self, loop: Loop) -> None:
        variables = [value for each in loop.variables for value in each.results]
        counts = [loop.count] if isinstance(loop.count, Value) or loop.count <= MAX_ROUNDS else [float(MAX_ROUNDS)] * 2
        for each in loop.variables:
            self._move(each.results, self._terms(each.columns()[0]))
        for count in counts:
            self._flow("rep", count, variables=variables)
            if isinstance(loop.goes_on, Value):
                self._flow("break_eq", loop.goes_on, 0.0, variables=variables)
        self.block(loop.body)
        own = set(variables)
        following = [
            [self._saved(self._term(value.operands[1]), value, own) for value in each.results]
            for each in loop.variables
        ]
        for each, terms in zip(loop.variables, following, strict=True):
            self._move(each.results, terms)
        for _ in counts:
            self._flow("endrep", variables=variables)

    def _saved(self, term: Term, variable: Value, variables: set[Value]) -> Term:
        """The variables take their next values one after another, so what comes from one of them is copied first."""
        if not term.address and (term.value is variable or term.value not in variables):
            return term
        return self._copied(term)

    def _copied(self, term: Term) -> Term:
        self._move([copy := Value(Op.MOV, (), Gathered())], [term])
        return Term(copy)

    def _instruction(self, instruction: Instruction) -> None:
        op, results = instruction.op, instruction.results
        if op.feature and op not in self._target.ops:
            raise SourceError(instruction.place, f"{self._target.name} has no {op.feature}")
        if any(isinstance(operand, Opaque) for value in results for operand in value.operands):
            raise SourceError(instruction.place, "an object cannot be chosen while the shader runs")
        if op is Op.LOAD:
            index = self._term(results[0].operands[0])
            self._addresses[instruction] = self._copied(index) if index.modifier or index.address else index
        if self._is_inlined(instruction):
            return
        if op.form is Form.VECTOR:
            self._vector(instruction)
        elif op.samples:
            self._sample(op, results, *results[0].operands)
        elif op.form is Form.WHOLE:
            self.fixed(op, results, [results[0].operands]).is_pinned = True
        else:
            for value in results:
                if op is Op.DOT:
                    step = self.fixed(f"dp{len(value.operands) // 2}", [value], self._sides(value.operands))
                else:
                    step = self.fixed(op, [value], [[operand] for operand in value.operands])
                step.saturates = instruction.saturates

    def _vector(self, instruction: Instruction) -> None:
        op = instruction.op
        by_flag: dict[Operand | None, list[Value]] = {}
        for value in instruction.results:
            by_flag.setdefault(value.operands[0] if op is Op.CMP and is_flag(value.operands[0]) else None, []).append(
                value
            )
        for flag, results in by_flag.items():
            sources = [self._terms(column) for column in zip(*[value.operands for value in results], strict=True)]
            if isinstance(flag, Value):  # The test is the flag's negation.
                self._move(results, sources[1])
                self._if(flag)
                self._move(results, sources[2])
                self._flow("endif")
            else:
                name = "mov" if op is Op.SAT else op
                self.steps.append(Step(name, results, sources, True, instruction.saturates or op is Op.SAT))

    def _sides(self, operands: Sequence[Operand]) -> list[Sequence[Operand]]:
        """Those of a dot product. Its terms go in the order of the side whose components are fixed already."""
        pairs = list(zip(operands[::2], operands[1::2], strict=True))
        for side in (0, 1):
            values = [self._term(pair[side]).value for pair in pairs]
            fixed = {value.home: None for value in values if isinstance(value, Value) and _has_component(value)}
            if len(fixed) == 1 and all(isinstance(value, Value) and value.home in fixed for value in values):
                components = [value.component for value in values if isinstance(value, Value)]
                pairs = [pair for _, pair in sorted(zip(components, pairs, strict=True), key=lambda each: each[0])]
                break
        return list(zip(*pairs, strict=True))

    def _sample(self, op: Op, results: list[Value], sampler: Operand, *numbers: Operand) -> None:
        size = len(numbers) // 3 if op is Op.TEXLDD else len(numbers)
        vectors = [numbers[start : start + size] * (2 if size == 1 else 1) for start in range(0, len(numbers), size)]
        # Microsoft's compiler passes an input on whole, which shows where tex1D is used on a taller texture.
        if op is Op.TEXLD and size == 1 and isinstance(x := numbers[0], Value) and isinstance(x.home, Port):
            vectors = [x.home.values[:2]] if x is x.home.values[0] else vectors
        # It writes all four components, whether they are used or not.
        used = {value.component: value for value in results}
        texel = [used.get(lane) or Value(op, (), results[0].home, lane) for lane in range(4)]
        step = self.fixed(op, texel, vectors, is_plain=not self._target.has_any_swizzle)
        step.sources.insert(1, [Term(sampler)])
        step.is_pinned = True

    def fixed(
        self, name: str, results: list[Value], vectors: Iterable[Sequence[Operand]], is_plain: bool = False
    ) -> Step:
        """A step that cannot be split. ``is_plain`` says that it cannot swizzle either."""
        sources = [self._together(self._terms(vector), is_plain) for vector in vectors]
        self.steps.append(step := Step(name, results, sources))
        return step

    def _together(self, terms: list[Term], is_plain: bool) -> list[Term]:
        origins = {(_origin(value), modifier, address) for value, modifier, address in terms}
        if len(origins) == 1 and not (is_plain and is_temporary(terms[0].value)):
            return terms
        if (key := tuple(terms)) not in self._gathered:
            self._gathered[key] = [Term(value) for value in self._gather(terms, None)]
        return self._gathered[key]

    def _gather(self, terms: list[Term], register: Register | None) -> list[Value]:
        home = Gathered(register=register)
        home.values = [Value(Op.MOV, (), home, lane) for lane in range(len(terms))]
        self._move(list(home.values), terms, is_pinned=True)
        return home.values

    def output(self, port: Port) -> None:
        assert port.register
        is_scalar = port.register.bank in (Bank.RASTER_OUT, Bank.DEPTH_OUT) and port.usage != "position"
        terms = self._terms(port.values[:1] * 4 if is_scalar else port.values)
        if self._target.is_pixel and not self._target.is_model_3:  # It takes one mov, and nothing else.
            home = Gathered(register=port.register)
            results = [Value(Op.MOV, (), home, lane) for lane in range(4)]
            source = terms[:1] if is_scalar else self._together(terms, is_plain=True)
            self.steps.append(Step("mov", results, [source], is_pinned=True))
        else:
            self._gather(terms, port.register)


def _has_component(value: Value) -> bool:
    return value.op.form in (Form.GIVEN, Form.WHOLE)


def _origin(operand: Operand) -> object:
    """Equal for operands that are sure to lie in one register."""
    if not isinstance(operand, Value):
        return None
    is_alone = operand.op.form is Form.SCALAR or (operand.op is Op.CMP and is_flag(operand.operands[0]))
    return operand if is_alone else operand.home


def _forwarded(steps: list[Step]) -> list[Step]:
    """Lets a step write straight to where its results are gathered, if nothing else reads them."""
    terms = [term for step in steps for source in step.sources for term in source]
    reads = Counter([term.value for term in terms] + [term.address.value for term in terms if term.address])
    makers: dict[Operand, Step | None] = {}
    for step in steps:
        if step.is_pinned and step.is_vector:
            for maker in dict.fromkeys(makers.get(term.value) for term in step.sources[0]):
                if maker:
                    _forward(maker, step, reads)
        for value in step.results:
            makers[value] = None if value in makers or step.is_pinned or value.op is Op.CARRIED else step
    return [step for step in steps if step.results or not step.is_vector]


def _forward(maker: Step, copy: Step, reads: Counter[Operand]) -> None:
    lanes = list(zip(copy.results, copy.sources[0], strict=True))
    taken = {result: term.value for result, term in lanes if term.value in maker.results and not term.modifier}
    needs_temporary = maker.name in (Op.LRP, Op.POW) and copy.results[0].home.register
    if needs_temporary or len(taken) != sum(reads[value] for value in maker.results):
        return
    if maker.is_vector:
        order = [maker.results.index(value) for value in taken.values() if isinstance(value, Value)]
        maker.sources = [[source[index] for index in order] for source in maker.sources]
        for source in maker.sources:  # They may be read more often than before.
            reads.update(source[n].value for n, index in enumerate(order) if index in order[:n])
    maker.results, maker.is_pinned = list(taken), True
    copy.results = [result for result, _ in lanes if result not in taken]
    copy.sources = [[term for result, term in lanes if result not in taken]]
