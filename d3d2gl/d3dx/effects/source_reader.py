"""Describes an effect from its checked HLSL. Every fault is found now, but shaders are compiled when first used."""

import dataclasses
import struct
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from d3d2gl.api import arguments
from d3d2gl.d3dx.effects import conversions, states
from d3d2gl.d3dx.effects.description import *
from d3d2gl.d3dx.effects.formulas import preshader_of
from d3d2gl.d3dx.effects.lookups import suggestion
from d3d2gl.d3dx.effects.names import D3DX_PARAMETER_ANNOTATION, D3DX_PARAMETER_SHARED
from d3d2gl.d3dx.effects.states import OBJECT_BASES, State, Takes
from d3d2gl.d3dx.shaders.assembly import assembled_block
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.sources import source_errors
from d3d2gl.hlsl import Unit, checked, syntax, types
from d3d2gl.hlsl.jobs import run_job
from d3d2gl.source.files import Place, SourceError

_NUMBER_BASES = {"bool": D3DXPT_BOOL, "int": D3DXPT_INT, "uint": D3DXPT_INT}
_CLASSES = {"scalar": D3DXPC_SCALAR, "vector": D3DXPC_VECTOR, "matrix": D3DXPC_MATRIX_ROWS}
# A sampler that also serves Direct3D 10 has these beside its own.
_DIRECT3D_10_STATES = {"filter", "comparisonfunc", "minlod", "maxlod", "miplodbias"}
_SAMPLER_STATES = {name: each for name, each in states.BY_NAME.items() if each.method in states.SAMPLER_METHODS}
_DWORD, _FLOAT = Type(D3DXPC_SCALAR, D3DXPT_INT, 1, 1), Type(D3DXPC_SCALAR, D3DXPT_FLOAT, 1, 1)


def read_source(unit: Unit, origin: str) -> Description:
    with source_errors():
        return run_job(Place(unit.files[0], 0), lambda: _Reader(unit).description(origin))


def _described(kind: types.Type, elements: int = 0) -> Type | None:
    """None for Direct3D 10's objects. An array of arrays is one array."""
    if isinstance(kind, types.Array):
        return _described(kind.element, (elements or 1) * kind.length)
    if isinstance(kind, types.Numeric):
        return Type(_CLASSES[kind.shape], _NUMBER_BASES.get(kind.base, D3DXPT_FLOAT), kind.rows, kind.columns, elements)
    if isinstance(kind, types.Object):
        return Type(D3DXPC_OBJECT, BASE_NAMES.index(kind.kind), 0, 0, elements) if kind.kind in BASE_NAMES else None
    members = [Member(each.name, each.semantic, found) for each in kind.fields if (found := _described(each.type))]
    return (
        Type(D3DXPC_STRUCT, D3DXPT_VOID, 0, 0, elements, tuple(members)) if len(members) == len(kind.fields) else None
    )


def _packed(base: int, numbers: Sequence[float]) -> bytes:
    if base == D3DXPT_FLOAT:
        return arguments.number_array(list(numbers), "f4", "a value").tobytes()
    return b"".join(conversions.number_bytes(base, number) for number in numbers)


def _wording(node: Any) -> object:
    """Equal for pieces of syntax that say the same, wherever they stand."""
    if isinstance(node, syntax.Node):
        return type(node), *(_wording(getattr(node, field.name)) for field in dataclasses.fields(node)[1:])
    return tuple(map(_wording, node)) if isinstance(node, list) else node


def _items(value: syntax.Expression) -> Iterator[syntax.Expression]:
    for item in value.items if isinstance(value, syntax.InitializerList) else ():
        yield from _items(item) if isinstance(item, syntax.InitializerList) else [item]


class _Reader:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._names = {variable.name for variable in unit.parameters}
        self._shaders: dict[object, ShaderCode] = {}
        self._indexed_statics: dict[checked.Variable, None] = {}

    def description(self, origin: str) -> Description:
        unit = self._unit
        techniques = tuple(
            Technique(each.name, self._annotations(each), tuple(map(self._pass, each.passes)))
            for each in unit.techniques
        )
        # The techniques come first, since they may add parameters.
        parameters = self._variables(unit.parameters, 0) + self._variables(list(self._indexed_statics), 0)
        return Description(origin, parameters, techniques)

    def _pass(self, node: syntax.Pass) -> Pass:
        return Pass(node.name, self._annotations(node), tuple(map(self._assignment, node.states)))

    def _annotations(self, owner: syntax.Technique | syntax.Pass | checked.Variable) -> tuple[Variable, ...]:
        return self._variables(self._unit.annotations(owner.annotations), D3DX_PARAMETER_ANNOTATION)

    def _variables(self, variables: Sequence[checked.Variable], flags: int) -> tuple[Variable, ...]:
        return tuple(self._variable(each, kind, flags) for each in variables if (kind := _described(each.type)))

    def _variable(self, variable: checked.Variable, kind: Type, flags: int) -> Variable:
        default: Any = self._unit.default(variable)
        data, objects = bytearray(kind.size), {}
        for offset, leaf in kind.leaves() if default else ():
            if leaf.is_numeric:
                data[offset : offset + leaf.size] = _packed(leaf.base, default[offset // 4 : (offset + leaf.size) // 4])
            elif (value := self._object(default[offset // 4], leaf.base)) is not None:
                objects[offset] = value
        flags |= D3DX_PARAMETER_SHARED * ("shared" in variable.modifiers)
        annotations = self._annotations(variable) if variable.annotations else ()
        return Variable(variable.name, variable.semantic, kind, bytes(data), objects, flags, annotations, bool(default))

    def _object(self, value: object, base: int) -> str | ShaderCode | SamplerBlock | None:
        if not isinstance(value, syntax.Node):
            return None
        if isinstance(value, syntax.String) and base == D3DXPT_STRING:
            return value.value
        if isinstance(value, syntax.StateBlock) and base in SAMPLERS:
            own = (state for state in value.states if state.name.lower() not in _DIRECT3D_10_STATES)
            return SamplerBlock(tuple(self._assignment(state, in_sampler=True) for state in own))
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
                is_for_software = value.profile in ("vs_2_sw", "vs_3_sw")
                self._shaders[wording] = ShaderCode(partial(_compiled, self._unit, value), is_for_software)
            shader, is_pixel = self._shaders[wording], value.profile.lower().startswith("ps")
        if is_pixel != (base == D3DXPT_PIXELSHADER):
            found, wanted = ("pixel", "vertex") if is_pixel else ("vertex", "pixel")
            raise SourceError(value.place, f"this is a {found} shader, where a {wanted} shader is needed")
        return shader

    def _assignment(self, node: syntax.State, in_sampler: bool = False) -> Assignment:
        known = _SAMPLER_STATES if in_sampler else states.BY_NAME
        if (state := known.get(node.name.lower())) is None:
            hint = suggestion(node.name, (each.name for each in known.values()))
            raise SourceError(node.place, f"a {'sampler' if in_sampler else 'pass'} has no state '{node.name}'{hint}")
        slot = 0 if node.index is None or in_sampler else self._whole_constant(node.index)
        if slot is None or not 0 <= slot < state.slots:
            limit = f"a constant index below {state.slots}" if state.slots > 1 else "no index"
            raise SourceError(node.place, f"{state.name} takes {limit}")
        value = node.value.target if isinstance(node.value, syntax.Reference) else node.value
        if state.takes in OBJECT_BASES:
            kind = Type(D3DXPC_OBJECT, OBJECT_BASES[state.takes][0])
            return Assignment(state, slot, kind, self._object_value(state, kind, value))
        if (number := self._word_value(state, value)) is not None:
            return Assignment(state, slot, *_constant(state, _DWORD, [number]))
        return Assignment(state, slot, *self._numeric_value(state, self._without_words(state, value)))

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
        numbers: Any = self._unit.constant(value, types.INT)
        return None if numbers is None else int(numbers[0])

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
        """A pass can choose only from a parameter, so a static array that it chooses from becomes one."""
        array = element.operand
        if (path := self._path(array)) or not isinstance(array, syntax.Name):
            return path
        if not (static := self._unit.variable(array.name)) or self._whole_constant(element.index) is not None:
            return None
        self._indexed_statics[static] = None
        return static.name

    def _checked_type(self, state: State, value: syntax.Expression) -> Type:
        if isinstance(value, syntax.Name) and self._unit.variable(value.name) is None:
            words = [word.title() for word in states.words(state.prefixes)]
            hint = suggestion(value.name, [*words, *self._names]) or suggestion(value.name.rpartition("_")[2], words)
            raise SourceError(value.place, f"'{value.name}' is neither a value of {state.name} nor a variable{hint}")
        found = self._unit.type_of(value)
        kind = _described(found)
        if kind is None or not state.accepts(kind) or (kind.elements and state.takes in OBJECT_BASES):
            raise SourceError(value.place, f"{state.name} cannot be set to a {found}")
        return kind

    def _object_value(self, state: State, kind: Type, value: syntax.Expression) -> Any:
        if isinstance(value, (syntax.Compile, syntax.Assembly, syntax.StateBlock)):
            return self._object(value, kind.base)
        is_null = isinstance(value, syntax.Name) and value.name.upper() == "NULL" and value.name not in self._names
        if is_null or (isinstance(value, syntax.Literal) and not value.value):
            return None
        self._checked_type(state, value)
        if path := self._path(value):
            return Reference(path)
        if isinstance(value, syntax.Index) and (array := self._array_path(flat := self._flattened(value))):
            return Selection(array, preshader_of(self._unit.formula(flat.index, types.INT)))
        static = self._unit.variable(value.name) if isinstance(value, syntax.Name) else None
        if (objects := self._unit.default(static) if static else self._unit.constant(value)) is None:
            raise SourceError(value.place, f"{state.name} takes a parameter, or an element of one that is an array")
        return self._object(objects[0], kind.base)

    def _numeric_value(self, state: State, value: syntax.Expression) -> tuple[Type, Any]:
        wanted: types.Type | None = None
        if isinstance(value, syntax.InitializerList):
            items = list(_items(value))
            size = sum(self._checked_type(state, item).size // 4 for item in items)
            if not size:
                raise SourceError(value.place, f"{state.name} cannot be set to an empty list")
            if state.takes is Takes.REGISTERS and not state.method.endswith("B"):
                items += [syntax.Literal(value.place, 0, "int")] * (-size % 4)
                wanted = types.Array(types.FLOAT4, -(-size // 4))
            else:
                wanted = types.Array(types.FLOAT, size)
            value, kind = syntax.InitializerList(value.place, items), _described(wanted)
            assert kind
        else:
            kind = self._checked_type(state, value)
        numbers: Any = self._unit.constant(value, wanted)
        if numbers is not None:
            return _constant(state, kind, numbers)
        if path := self._path(value):
            return kind, Reference(path)
        return kind, preshader_of(self._unit.formula(value, wanted))


def _constant(state: State, kind: Type, numbers: Sequence[float]) -> tuple[Type, bytes]:
    """A constant in the state's own type, as D3DX's compiler writes it."""
    if state.takes is Takes.REGISTERS:
        return kind, _packed(kind.base, numbers)
    value = states.argument(state, kind, numbers)
    if isinstance(value, bytes):
        shape = (D3DXPC_MATRIX_ROWS, 4, 4) if state.size == 16 else (int(state.size > 1), 1, state.size)
        return Type(shape[0], D3DXPT_FLOAT, *shape[1:]), value
    return (
        (_FLOAT, _packed(D3DXPT_FLOAT, [value])) if state.takes is Takes.FLOAT else (_DWORD, struct.pack("<I", value))
    )


def _compiled(unit: Unit, value: syntax.Compile) -> bytes:
    with source_errors():
        return unit.compile(value)
