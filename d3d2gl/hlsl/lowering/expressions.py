"""Lowers expressions to their components."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from d3d2gl.bytecode.form import Bank
from d3d2gl.hlsl import checked, syntax
from d3d2gl.hlsl.builder import Builder
from d3d2gl.hlsl.checked import Variable
from d3d2gl.hlsl.ir import Components, Operand, Value
from d3d2gl.hlsl.lanes import Lanes
from d3d2gl.hlsl.lowering.flow import Flow
from d3d2gl.hlsl.operations import Op
from d3d2gl.hlsl.operators import converted
from d3d2gl.hlsl.types import FLOAT, Numeric, Type, component_types
from d3d2gl.hlsl.uniforms import Slot, Uniforms
from d3d2gl.source.files import Place, SourceError


class Location(NamedTuple):
    """What can be assigned to. An index that is not constant gives several choices, each with its condition."""

    variable: Variable
    choices: list[tuple[Operand, Sequence[int]]]
    is_cast: bool = False
    """What is stored must be converted back to the types of the variable's components."""


class ExpressionLowering(Flow, ABC):
    def __init__(self, builder: Builder, uniforms: Uniforms) -> None:
        super().__init__(builder)
        self.uniforms = uniforms
        self.clipped = Variable(builder.place, "clip", FLOAT)
        """The pixel is dropped if this ends up negative."""
        self.hidden.append(self.clipped)
        self.indexings = 0
        self.overruns: list[tuple[int, int]] = []
        """The counts of guards and of exits, wherever an index was past the end of its array."""
        self._returned: Components = ()

    @abstractmethod
    def run(self, function: checked.Function, arguments: list[Components | None], place: Place) -> Components:
        """Lowers a function's body in place."""

    def computed(self, place: Place, name: syntax.Expression | str, kind: Type, values: Components) -> None:
        """Told what each statement computes, for the debugger."""

    def evaluate(self, node: checked.Expression) -> Components:
        match node:
            case checked.Read():
                return self.read(node.variable)
            case checked.Constant():
                return node.values
            case checked.Part():
                return _picked(self.evaluate(node.operand), node.indices)
            case checked.Operation():
                return self._operation(node)
            case checked.Convert():
                return self._converted(self.evaluate(node.operand), node.operand.type, node.type)
            case checked.Assign():
                return self._assign(node)
            case checked.Join():
                return self._join(node)
            case checked.Returned():
                return self._returned
            case checked.Call():
                return self._call(node)
            case checked.Element():
                return self._element(node)
            case checked.Series():
                return [self.evaluate(item) for item in node.items][-1]
            case checked.Combine():
                (sampler,), (texture,) = self.evaluate(node.sampler), self.evaluate(node.texture)
                return self.uniforms.combined(sampler, texture, node.place)
        assert isinstance(node, checked.Clip)
        return self._clip(node)

    def _lanes(self, *items: Operand) -> Lanes:
        return Lanes(self.builder, items)

    def _operation(self, node: checked.Operation) -> Components:
        builder = self.builder
        self.guards += (is_guard := node.name in ("?:", "&&", "||"))
        operands = [Lanes(builder, self.evaluate(operand)) for operand in node.operands]
        self.guards -= is_guard
        builder.place = node.place
        result = node.formula(*operands)
        if isinstance(node.type, Numeric) and node.type.base in ("int", "uint"):
            result = converted(result, "int", node.type.base)
        return result.items

    def _converted(self, values: Components, source: Type, target: Type) -> Components:
        if isinstance(source, Numeric) and isinstance(target, Numeric):
            return converted(Lanes(self.builder, values), source.base, target.base).items
        return self._each_converted(values, component_types(source), component_types(target))

    def _join(self, node: checked.Join) -> Components:
        parts = [(self.evaluate(item), item.type) for item in node.items]
        if isinstance(target := node.type, Numeric):
            if all(isinstance(kind, Numeric) for _, kind in parts):
                return tuple(value for values, kind in parts for value in self._converted(values, kind, target))
        kinds = [each for _, kind in parts for each in component_types(kind)]
        return self._each_converted([value for values, _ in parts for value in values], kinds, component_types(target))

    def _each_converted(self, values: Sequence[Operand], kinds: Sequence[Type], wanted: Sequence[Type]) -> Components:
        self.builder.spend(len(values) // 4)
        return tuple(
            self._converted((value,), old, new)[0] if isinstance(new, Numeric) and old is not new else value
            for value, old, new in zip(values, kinds, wanted, strict=False)
        )

    def _clip(self, node: checked.Clip) -> Components:
        tested = self.evaluate(node.operand)
        self.builder.place = node.place
        if not self.builder.target.is_pixel:
            raise SourceError(node.place, "only a pixel shader can clip or discard")
        self.computed(node.place, "clip", node.operand.type, tested)
        so_far = self.read(self.clipped)
        self.values[self.clipped] = self._lanes(*tested, *(() if so_far == (0.0,) else so_far)).reduced(Op.MIN).items
        return ()

    def _call(self, node: checked.Call) -> Components:
        """As in Microsoft's compiler, an ``out`` argument's indices are evaluated after the call, even if again."""
        parameters, arguments, receivers = node.function.parameters, [], {}
        for parameter, argument in zip(parameters, node.arguments, strict=True):
            if parameter.name == "this" and argument.copy_back:
                location = receivers[parameter] = self._locate(argument.copy_back.target)
                arguments.append(self._chosen(self.read(location.variable), location.choices) or None)
            else:
                arguments.append(self.evaluate(argument.value) if argument.value else None)
        result = self.run(node.function, arguments, node.place)
        finals = [self.values[parameter] for parameter in parameters]
        for parameter, argument, self._returned in zip(parameters, node.arguments, finals, strict=True):
            if copy := argument.copy_back:
                values = self.evaluate(copy.value)
                self._store(copy, receivers.get(parameter) or self._locate(copy.target), values)
        return result

    def _assign(self, node: checked.Assign) -> Components:
        old = self.evaluate(node.target) if node.yields_old_value else None
        target = None if node.value_first else self._locate(node.target)
        new = self.evaluate(node.value)
        self._store(node, target or self._locate(node.target), new)
        return old or new

    def _locate(self, node: checked.Expression) -> Location:
        if isinstance(node, checked.Read):
            return Location(node.variable, [(1.0, range(node.type.size))])
        if isinstance(node, checked.Assign):
            self.evaluate(node)
            return self._locate(node.target)
        if isinstance(node, checked.Element):
            inner = self._choices(node, self._index(node))
        else:
            assert isinstance(node, (checked.Part, checked.Convert))
            inner = [(1.0, node.indices if isinstance(node, checked.Part) else range(node.type.size))]
        variable, outer, is_cast = self._locate(node.operand)
        choices: list[tuple[Operand, Sequence[int]]] = [
            (self.builder.choose(first, second, 0.0) if first != 1.0 else second, [among[index] for index in indices])
            for first, among in outer
            for second, indices in inner
        ]
        return Location(variable, choices, is_cast or isinstance(node, checked.Convert))

    def _store(self, node: checked.Assign, location: Location, new: Components) -> None:
        values = list(self.read(location.variable))
        self.builder.spend(len(values) // 256)
        for condition, indices in location.choices:
            chosen = new
            if location.is_cast:
                kinds = component_types(location.variable.type)
                chosen = self._each_converted(new, component_types(node.type), [kinds[index] for index in indices])
            if condition != 1.0:
                chosen = self.builder.select(condition, chosen, _picked(values, indices))
            for index, value in zip(indices, chosen, strict=True):
                values[index] = value
        self.values[location.variable] = tuple(values)
        if node.spelling:
            self.computed(node.place, node.spelling, node.type, new)

    def _index(self, node: checked.Element) -> Operand:
        self.indexings += 1
        return self.evaluate(node.index)[0]

    def _choices(self, node: checked.Element, index: Operand) -> list[tuple[Operand, Sequence[int]]]:
        size = node.type.size
        spans = range(0, node.operand.type.size, size)
        if isinstance(index, Value):
            tests = self._lanes(*map(float, range(len(spans)))).equals(self._lanes(index)).items
            return [(test, range(start, start + size)) for test, start in zip(tests, spans, strict=True)]
        if 0 <= index < len(spans):
            return [(1.0, range(start := spans[int(index)], start + size))]
        # In a loop, a test may well keep this from being reached.
        if not any(region.keyword == "continue" for region in self.regions):
            raise SourceError(node.place, f"the index {index:.0f} is outside {node.operand.type}")
        self.overruns.append((self.guards, len(self.exits)))
        return [(0.0, range(size))]

    def _chosen(self, values: Components, choices: list[tuple[Operand, Sequence[int]]]) -> Components:
        result = _picked(values, choices[0][1])
        for condition, indices in choices[1:]:
            result = self.builder.select(condition, _picked(values, indices), result)
        return result

    def _element(self, node: checked.Element) -> Components:
        index, values = self._index(node), self.evaluate(node.operand)  # In the order of Microsoft's compiler
        self.builder.place = node.place
        if isinstance(index, Value) and Op.LOAD in self.builder.target.ops:
            self.builder.spend(len(values) // 64)
            if loaded := self._addressed(values, node.type.size, index):
                return loaded
        return self._chosen(values, self._choices(node, index))

    def _addressed(self, values: Components, size: int, index: Value) -> Components | None:
        """Reads through the address register, if the elements lie evenly spaced in constant registers."""
        slots = [value.home for value in values if isinstance(value, Value) and value.op is Op.UNIFORM]
        if len(slots) < max(len(values), size + 1):
            return None
        places = [
            (slot.storage, slot.offset, value.component)
            for slot, value in zip(slots, values, strict=True)
            if isinstance(slot, Slot) and isinstance(value, Value)
        ]
        stride = places[size][1] - places[0][1]
        moved = [(storage, offset + stride, component) for storage, offset, component in places[:-size]]
        if (
            stride <= 0
            or moved != places[size:]
            or any(storage.bank is not Bank.FLOAT for storage, *_ in places[:size])
        ):
            return None
        address = (self._lanes(index) * stride).items
        return tuple(
            self.builder.whole(Op.LOAD, address, 4, (first, last))[component]
            for first, last, (*_, component) in zip(slots[:size], slots[-size:], places, strict=False)
        )


def _picked(values: Sequence[Operand], indices: Sequence[int]) -> Components:
    if isinstance(indices, range):
        return tuple(values[indices.start : indices.stop])
    return tuple([values[index] for index in indices])
