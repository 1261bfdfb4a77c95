"""Reads the states of an effect's source, with the shaders and samplers that they and parameters are set to."""

import dataclasses
import struct
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from d3d2gl.d3dx.effects import numbers, states
from d3d2gl.d3dx.effects.description import *
from d3d2gl.d3dx.effects.formulas import preshader_of
from d3d2gl.d3dx.effects.lookups import suggestion
from d3d2gl.d3dx.effects.states import BY_NAME, State
from d3d2gl.d3dx.shaders.assembly import assembled_block
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.sources import source_errors
from d3d2gl.d3dx.shaders.types import *
from d3d2gl.hlsl import Unit, checked, syntax, types
from d3d2gl.source.budget import current_budget
from d3d2gl.source.files import Place, SourceError

_NUMBER_BASES = {"bool": D3DXPT_BOOL, "int": D3DXPT_INT, "uint": D3DXPT_INT}
_CLASSES = {"scalar": D3DXPC_SCALAR, "vector": D3DXPC_VECTOR, "matrix": D3DXPC_MATRIX_ROWS}
_MAX_WARNINGS = 100


def described(kind: types.Type, elements: int = 0) -> Type | None:
    """None for state blocks, fragments and Direct3D 10's objects. An array of arrays is one array."""
    if isinstance(kind, types.Array):
        return described(kind.element, (elements or 1) * kind.length)
    if isinstance(kind, types.Numeric):
        return Type(_CLASSES[kind.shape], _NUMBER_BASES.get(kind.base, D3DXPT_FLOAT), kind.rows, kind.columns, elements)
    if isinstance(kind, types.Object):
        is_known = kind.kind in BASE_NAMES[:D3DXPT_PIXELFRAGMENT]
        return Type(D3DXPC_OBJECT, BASE_NAMES.index(kind.kind), 0, 0, elements) if is_known else None
    members = tuple(Member(each.name, each.semantic, found) for each in kind.fields if (found := described(each.type)))
    return Type(D3DXPC_STRUCT, D3DXPT_VOID, 0, 0, elements, members) if len(members) == len(kind.fields) else None


class StateReader:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._names = {variable.name for variable in unit.parameters}
        self._shaders: dict[object, ShaderCode] = {}
        self._state_blocks: dict[int, tuple[Assignment, ...] | None] = {}
        self.indexed_statics: dict[checked.Variable, None] = {}
        """A pass can choose only from a parameter, so a static array that it chooses from becomes one."""

    def assignments(self, nodes: Iterable[syntax.State], in_sampler: bool = False) -> tuple[Assignment, ...]:
        """As in D3DX, a state that is set again is set only there."""
        found: dict[tuple[str, int], Assignment] = {}
        for node in nodes:
            for assignment in self._statement(node, in_sampler):
                found.pop(key := (assignment.state.name, assignment.slot), None)
                found[key] = assignment
        return tuple(found.values())

    def object(self, value: Any, base: int) -> str | ShaderCode | SamplerBlock | None:
        if not isinstance(value, syntax.Node):
            return None
        if isinstance(value, syntax.String) and base == D3DXPT_STRING:
            return value.value
        if isinstance(value, syntax.StateBlock) and base in SAMPLERS:
            return SamplerBlock(self.assignments(value.states, in_sampler=True))
        if isinstance(value, (syntax.Compile, syntax.Assembly)) and base in SHADERS:
            return self._shader(value, base)
        raise SourceError(value.place, f"this is no value for a {BASE_NAMES[base]}")

    def _shader(self, value: syntax.Compile | syntax.Assembly, base: int) -> ShaderCode:
        if isinstance(value, syntax.Assembly):
            shader = ShaderCode.of(assembled_block(value.text, value.place))
            is_pixel = shader.is_pixel
        else:
            if (wording := _wording(value)) not in self._shaders:
                self._unit.check(value)
                self._shaders[wording] = ShaderCode(partial(_compiled, self._unit, value))
            shader, is_pixel = self._shaders[wording], value.profile.lower().startswith("ps")
        if is_pixel != (base == D3DXPT_PIXELSHADER):
            found, wanted = ("pixel", "vertex") if is_pixel else ("vertex", "pixel")
            raise SourceError(value.place, f"this is a {found} shader, where a {wanted} shader is needed")
        return shader

    def _statement(self, node: syntax.State, in_sampler: bool) -> Sequence[Assignment]:
        name, value = node.name.lower(), node.value.target if isinstance(node.value, syntax.Reference) else node.value
        if name == "stateblock" and not in_sampler and node.index is None:
            return self._state_block(value)
        if name in states.DIRECT3D_10_SAMPLER_STATES and in_sampler:
            self._warn(node.place, f"Direct3D 9 has no state {node.name}, so it has no effect")
            return ()
        if name == "filter":
            return self._filters(self._slot(node, states.FILTERS[0], in_sampler), value)
        known = states.OF_SAMPLERS if in_sampler else BY_NAME
        if (state := known.get(name)) is None:
            hint = suggestion(node.name, (each.name for each in known.values()))
            raise SourceError(node.place, f"a {'sampler' if in_sampler else 'pass'} has no state '{node.name}'{hint}")
        if other := states.MISDIRECTED.get(state.name):
            self._warn(
                node.place, f"as in D3DX, {state.name} sets {other}; SetRenderState sets the state that it names"
            )
        slot = self._slot(node, state, in_sampler)
        if not state.form.bases:
            return [self._numeric(state, slot, value)]
        kind = Type(D3DXPC_OBJECT, state.form.bases[0])
        found = self._object_value(state, kind, value)
        if kind.base in SAMPLERS and not isinstance(found, (Reference, Selection)):  # D3DX loads only those two.
            return [each._replace(slot=slot) for each in found.assignments] if found else ()
        return [Assignment(state, slot, kind, found)]

    def _slot(self, node: syntax.State, state: State, in_sampler: bool) -> int:
        slot = 0 if node.index is None or in_sampler else self._whole_constant(node.index)
        if slot is None or not 0 <= slot < state.slots:
            limit = f"a constant index below {state.slots}" if state.slots > 1 else "no index"
            raise SourceError(node.place, f"{node.name} takes {limit}")
        return slot

    def _warn(self, place: Place, cause: str) -> None:
        warnings = self._unit.warnings
        if len(warnings) < _MAX_WARNINGS and (message := place.message("warning", cause)) not in warnings:
            warnings.append(message)

    def _state_block(self, value: syntax.Expression) -> Sequence[Assignment]:
        """Its states stand where it is named."""
        if self._is_null(value):
            return ()
        block: Any = value
        if isinstance(value, syntax.Name) and (variable := self._unit.variable(value.name)):
            block = variable.type == types.STATE_BLOCK and (self._unit.default(variable) or [None])[0]
        if not isinstance(block, syntax.StateBlock):
            raise SourceError(value.place, "StateBlock takes a stateblock_state, or a stateblock that is set to one")
        if id(block) not in self._state_blocks:
            self._state_blocks[id(block)] = None
            self._state_blocks[id(block)] = self.assignments(block.states)
        if (assignments := self._state_blocks[id(block)]) is None:
            raise SourceError(value.place, "this stateblock contains itself")
        current_budget().spend(len(assignments), value.place, "its state blocks hold too many states")
        return assignments

    def _filters(self, slot: int, value: syntax.Expression) -> list[Assignment]:
        """``Filter`` sets all three, to one value or to what a word of Direct3D 10 says of each."""
        word = value.name.upper() if isinstance(value, syntax.Name) else ""
        if (modes := states.FILTER_WORDS.get(word.removeprefix("COMPARISON_"))) is None:
            return [self._numeric(state, slot, value) for state in states.FILTERS]
        if word.startswith("COMPARISON_"):
            self._warn(value.place, "Direct3D 9 has no comparison filters, so this one only filters")
        return [_constant(state, slot, D3DXPT_INT, [[mode]]) for state, mode in zip(states.FILTERS, modes, strict=True)]

    def _numeric(self, state: State, slot: int, value: syntax.Expression) -> Assignment:
        if (number := self._word_value(state, value)) is not None:
            return _constant(state, slot, D3DXPT_INT if state.form is states.AS_DWORD else state.form.base, [[number]])
        value, wanted = self._without_words(state, value), None
        if isinstance(value, syntax.InitializerList):
            kinds = [self._checked_type(state, item) for item in _items(value)]
            if not (size := sum(each.size // 4 for each in kinds)):
                raise SourceError(value.place, f"{state.name} cannot be set to an empty list")
            is_whole = state.form.base == D3DXPT_INT and all(each.base == D3DXPT_INT for each in kinds)
            kind = Type(D3DXPC_SCALAR, D3DXPT_INT if is_whole else D3DXPT_FLOAT, 1, 1, size)
            wanted = types.Array(types.INT if is_whole else types.FLOAT, size)
        else:
            kind = self._checked_type(state, value)
            if kind.elements and state.form.columns:
                self._warn(value.place, f"{state.name} takes only the first element of this array")
        arrange = partial(_columns, state, kind, wanted is not None)
        if (known := self._unit.constant(value, wanted)) is not None:
            return _constant(state, slot, kind.base, arrange(known))
        graph, nodes = preshader_of(self._unit.formula(value, wanted))
        return numbers.computed(state, slot, kind.base, arrange(nodes), graph)

    def _word_value(self, state: State, value: syntax.Expression) -> int | None:
        """The value of words and whole numbers, such as ``Red | Green``. HLSL knows neither the words nor ``|``."""
        if isinstance(value, syntax.Name):
            # As in D3DX, a number that is called Wrap hides the word Wrap.
            variable = self._unit.variable(value.name)
            is_hidden = variable and isinstance(variable.type, types.Numeric) and variable.type.size == 1
            return None if is_hidden else states.words(state.prefixes).get(value.name.upper())
        if isinstance(value, syntax.Literal) and value.base in _NUMBER_BASES:
            return int(value.value)
        if isinstance(value, syntax.Binary) and value.operator in ("|", "+"):
            left, right = self._word_value(state, value.left), self._word_value(state, value.right)
            if left is not None and right is not None:
                return left | right if value.operator == "|" else left + right
        return None

    def _without_words(self, state: State, value: syntax.Expression) -> syntax.Expression:
        """With numbers for the words in a choice such as ``mirrored ? CW : CCW``."""
        if isinstance(value, syntax.Conditional):
            results = (self._without_words(state, each) for each in (value.if_true, value.if_false))
            return syntax.Conditional(value.place, value.condition, *results)
        if isinstance(value, syntax.Binary) and value.operator == "|":  # So that an error names the unknown word.
            sides = (self._without_words(state, each) for each in (value.left, value.right))
            return syntax.Binary(value.place, "|", *sides)
        number = self._word_value(state, value) if state.prefixes else None
        return value if number is None else syntax.Literal(value.place, number, "int")

    def _checked_type(self, state: State, value: syntax.Expression) -> Type:
        if isinstance(value, syntax.Name) and self._unit.variable(value.name) is None:
            words = [word.title() for word in states.words(state.prefixes)]
            hint = suggestion(value.name, [*words, *self._names]) or suggestion(value.name.rpartition("_")[2], words)
            raise SourceError(value.place, f"'{value.name}' is neither a value of {state.name} nor a variable{hint}")
        found = self._unit.type_of(value)
        kind = described(found)
        if kind is None or not state.accepts(kind) or (kind.elements and state.form.bases):
            raise SourceError(value.place, f"{state.name} cannot be set to a {found}")
        return kind

    def _is_null(self, value: syntax.Expression) -> bool:
        if isinstance(value, syntax.Name):
            return value.name.upper() == "NULL" and value.name not in self._names
        return isinstance(value, syntax.Literal) and not value.value

    def _object_value(self, state: State, kind: Type, value: syntax.Expression) -> Any:
        if isinstance(value, (syntax.Compile, syntax.Assembly, syntax.StateBlock)):
            return self.object(value, kind.base)
        if self._is_null(value):
            return None
        self._checked_type(state, value)
        if path := self._path(value):
            return Reference(path)
        if isinstance(value, syntax.Index) and (array := self._array_path(flat := self._flattened(value))):
            return Selection(array, preshader_of(self._unit.formula(flat.index, types.FLOAT))[0])
        static = self._unit.variable(value.name) if isinstance(value, syntax.Name) else None
        if (objects := self._unit.default(static) if static else self._unit.constant(value)) is None:
            raise SourceError(value.place, f"{state.name} takes a parameter, or an element of one that is an array")
        return self.object(objects[0], kind.base)

    def _flattened(self, value: syntax.Index) -> syntax.Index:
        """``a[i][j]`` with a single index, as an effect has an array of arrays as one array."""
        row = self._unit.type_of(value.operand)
        if not isinstance(value.operand, syntax.Index) or not isinstance(row, types.Array):
            return value
        outer, place = self._flattened(value.operand), value.place
        whole = syntax.Cast(place, syntax.TypeName(place, "int", frozenset(), [], None, None), [], outer.index)
        start = syntax.Binary(place, "*", whole, syntax.Literal(place, row.length, "int"))
        return syntax.Index(place, outer.operand, syntax.Binary(place, "+", start, value.index))

    def _whole_constant(self, value: syntax.Expression) -> int | None:
        known: Any = self._unit.constant(value, types.INT)
        return None if known is None else int(known[0])

    def _path(self, value: syntax.Expression) -> str | None:
        """If the expression is a parameter, or a member or fixed element of one, its path."""
        if isinstance(value, syntax.Name):
            return value.name if value.name in self._names else None
        if not isinstance(value, (syntax.Member, syntax.Index)) or (start := self._path(value.operand)) is None:
            return None
        whole = self._unit.type_of(value.operand)
        if isinstance(value, syntax.Member):
            return f"{start}.{value.name}" if isinstance(whole, types.Struct) else None
        if not isinstance(whole, types.Array) or isinstance(whole.element, types.Array):
            return None
        index = self._whole_constant(value.index)
        return None if index is None else f"{start}[{index}]"

    def _array_path(self, element: syntax.Index) -> str | None:
        array = element.operand
        if (path := self._path(array)) or not isinstance(array, syntax.Name):
            return path
        if not (static := self._unit.variable(array.name)) or self._whole_constant(element.index) is not None:
            return None
        self.indexed_statics[static] = None
        return static.name


def _columns(state: State, kind: Type, is_list: bool, items: Sequence[Any]) -> list[Sequence[Any]]:
    """A list fills column after column, and so a transform in braces is transposed, as in D3DX."""
    if is_list:
        return numbers.runs_of(4, items)
    if state.form.columns:
        items = items[: kind.element.size // 4]
    if len(items) == 1 and kind.base != D3DXPT_INT and state.setter.has_fields:
        return [[items[0]] * 4]
    return numbers.columns_of(kind, items)


def _constant(state: State, slot: int, base: int, columns: Sequence[Sequence[float]]) -> Assignment:
    """In the state's own base, as D3DX's compiler writes it and as other loaders expect it."""
    if state.form in (states.AS_DWORD, states.AS_COLOUR):
        value = state.form.argument(*numbers.fitted(state, base, columns, 0.0))
        columns = [struct.unpack("<4f", value) if isinstance(value, bytes) else [value]]
    return numbers.constant(state, slot, state.form.base, columns)


def _wording(node: Any) -> object:
    """Equal for pieces of syntax that say the same, wherever they stand."""
    if isinstance(node, syntax.Node):
        return type(node), *(_wording(getattr(node, field.name)) for field in dataclasses.fields(node)[1:])
    return tuple(map(_wording, node)) if isinstance(node, list) else node


def _items(value: syntax.Expression) -> Iterator[syntax.Expression]:
    for item in value.items if isinstance(value, syntax.InitializerList) else ():
        yield from _items(item) if isinstance(item, syntax.InitializerList) else [item]


def _compiled(unit: Unit, value: syntax.Compile) -> bytes:
    with source_errors():
        return unit.compile(value)
