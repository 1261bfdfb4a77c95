"""Checks types and variables."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace

from d3d2gl.hlsl import syntax
from d3d2gl.hlsl.checked import Constant, Expression, Join, Read, SideEffects, Variable
from d3d2gl.hlsl.checking.calls import CallChecker
from d3d2gl.hlsl.checking.expressions import root_of
from d3d2gl.hlsl.checking.modifiers import check_modifiers
from d3d2gl.hlsl.ir import Opaque, opaque
from d3d2gl.hlsl.lowering import constant_value
from d3d2gl.hlsl.types import (
    FLOAT,
    INT,
    STATE_BLOCK,
    VOID,
    Array,
    Field,
    Numeric,
    Object,
    Struct,
    Type,
    built_in_type,
    innermost,
    leaves,
    numeric,
)
from d3d2gl.source.files import Place, SourceError

MAX_COMPONENTS = 65535
"""Of one variable."""
MAX_TYPE_DEPTH = 32

_COMMON_TYPES = "bool int half float float2 float3 float4 float3x3 float4x4 sampler2D samplerCUBE texture".split()


class DeclarationChecker(CallChecker):
    def __init__(self, packs_rows: bool) -> None:
        super().__init__()
        self._packs_rows = packs_rows
        self._const_types: set[str] = set()
        self._depths: dict[Type, int] = {}
        self._weights: dict[Type, int] = {}
        """Their sizes, with one for each empty structure."""
        self.initializer_effects: dict[Variable, SideEffects] = {}
        """Of the statics."""
        self.undefined_members: dict[str, Variable] = {}
        """The static members that wait for a definition outside their structure."""
        self.loop_variables: set[Variable] = set()
        """They stay in scope after their loops, where they may be declared again."""

    @abstractmethod
    def define_methods(self, owner: Struct, methods: list[syntax.Function]) -> None: ...

    def is_type_name(self, name: str) -> bool:
        return built_in_type(name) is not None

    def whole_number(self, node: syntax.Expression, what: str) -> int:
        value = self.expression(node)
        numbers = constant_value(self.convert(value, INT)) if self.number(value, what).size == 1 else None
        if not numbers or not isinstance(numbers[0], float):
            raise SourceError(node.place, f"{what} must be a constant scalar")
        return int(numbers[0])

    def resolve_type(self, name: syntax.TypeName, dimensions: Sequence[syntax.Expression | None] = ()) -> Type:
        return self._with_dimensions(name.place, self._base_type(name), dimensions)

    def _base_type(self, name: syntax.TypeName) -> Type:
        meaning = self._struct(name, name.definition) if name.definition else self.find(name.name)
        kind = meaning if isinstance(meaning, (Numeric, Array, Struct, Object)) else built_in_type(name.name)
        if kind is None:
            raise self.unknown_name(
                name.place, "unknown type", name.name, [*_COMMON_TYPES, *(each.name for each in self.methods)]
            )
        if name.arguments and isinstance(kind, Object):
            texel = name.arguments[0]
            kind = Object(kind.kind, self.resolve_type(texel) if isinstance(texel, syntax.TypeName) else None)
        elif name.arguments:
            kind = self._template(name)
        majorities = name.modifiers & {"row_major", "column_major"}
        if len(majorities) > 1:
            raise SourceError(name.place, "a matrix cannot be both row_major and column_major")
        if majorities:
            if not (isinstance(leaf := innermost(kind), Numeric) and leaf.shape == "matrix"):
                raise SourceError(name.place, f"{kind} is not a matrix, so it cannot be {min(majorities)}")
            if leaf.row_major == ("column_major" in majorities):
                raise SourceError(name.place, "a matrix cannot be both row_major and column_major")
            return _packed(kind, "row_major" in majorities)
        # The pragma reaches a typedef, but not an array that an earlier typedef made. The flags come last.
        if name.packs_rows is not None and not isinstance(kind, Array):
            return _packed(kind, name.packs_rows)
        return kind if "typedef" in name.modifiers else _packed(kind, self._packs_rows)

    def _template(self, name: syntax.TypeName) -> Numeric:
        first, *rest = name.arguments
        base = self.resolve_type(first) if isinstance(first, syntax.TypeName) else None
        sizes = [self.whole_number(each, "a size") for each in rest if isinstance(each, syntax.Expression)]
        if isinstance(base, Numeric) and base.shape == "scalar" and all(1 <= size <= 4 for size in sizes):
            if name.name == "vector" and len(sizes) == len(rest) == 1:
                return numeric(base.base, "vector", 1, *sizes)
            if name.name == "matrix" and len(sizes) == len(rest) == 2:
                return numeric(base.base, "matrix", *sizes)
        raise SourceError(name.place, "expected vector<scalar, 1 to 4> or matrix<scalar, 1 to 4, 1 to 4>")

    def _with_dimensions(self, place: Place, kind: Type, dimensions: Sequence[syntax.Expression | None]) -> Type:
        for dimension in reversed(dimensions):
            if dimension is None:
                raise SourceError(place, "an array's size can be left out only first, and with an initialiser")
            if (length := self.whole_number(dimension, "the size of an array")) < 1:
                raise SourceError(dimension.place, f"the size of an array must be positive, not {length}")
            kind = self._limited(place, Array(kind, length), [kind])
        return kind

    def _limited(self, place: Place, kind: Array | Struct, parts: list[Type]) -> Type:
        self._depths[kind] = 1 + max((self._depths.get(each, 0) for each in parts), default=0)
        if self._depths[kind] > MAX_TYPE_DEPTH:
            raise SourceError(place, f"arrays and structures are nested more than {MAX_TYPE_DEPTH} deep")
        weight = sum(self._weights.get(each, each.size) for each in parts)
        self._weights[kind] = max(weight, 1) * (kind.length if isinstance(kind, Array) else 1)
        if self._weights[kind] > MAX_COMPONENTS:
            raise SourceError(place, f"{kind} has more than {MAX_COMPONENTS} components")
        if isinstance(kind, Array) and not kind.size:
            raise SourceError(place, f"there can be no array of {kind.element}, which holds nothing")
        return kind

    def _struct(self, name: syntax.TypeName, definition: syntax.StructDefinition) -> Struct:
        parent = self.find(definition.base) if definition.base else Struct("", ())
        if not isinstance(parent, Struct):
            raise SourceError(definition.place, f"'{definition.base}' is not a structure")
        fields: dict[str, Field] = {}
        offset = parent.size
        for declaration in definition.fields:
            check_modifiers(declaration.type, "member")
            if "static" in declaration.type.modifiers:
                with self.within(f"{self.namespace}{name.name}::"):
                    members = self.declare(declaration)
                self.undefined_members |= {
                    each.name: each for each in members if not each.initializer and self.at_top_level
                }
                continue
            base = self._base_type(declaration.type)
            for declarator in declaration.declarators:
                if declarator.name in fields:
                    raise SourceError(declarator.place, f"the member '{declarator.name}' is declared twice")
                if declarator.initializer or base == VOID:
                    raise SourceError(declarator.place, "a member cannot be void or have an initialiser")
                kind = self._with_dimensions(declarator.place, base, declarator.dimensions)
                modifiers = declaration.type.modifiers
                fields[declarator.name] = Field(declarator.name, kind, offset, declarator.semantic, modifiers)
                offset += kind.size
        struct = Struct(name.name, (*parent.fields, *fields.values()))
        self._limited(name.place, struct, [member.type for member in struct.fields])
        if name.name:
            self._bind_new(name.place, name.name, struct)
        self.methods[struct] = dict(self.methods.get(parent, {}))
        self.define_methods(struct, definition.methods)
        return struct

    def _bind_new(self, place: Place, name: str, meaning: Variable | Type) -> None:
        earlier = self.declared_here(name)
        if earlier and not any(
            isinstance(each, Variable) and each in self.loop_variables for each in (earlier, meaning)
        ):
            raise SourceError(place, f"'{name}' is declared twice")
        if (
            self.at_top_level
            and isinstance(built_in_type(name), Numeric)
            and name[-1].isdigit()
            and isinstance(meaning, Variable)
        ):
            raise SourceError(place, f"'{name}' is already the name of a type")
        if self.at_top_level and self.full_name(name) in self.functions:
            raise SourceError(place, f"'{name}' is already the name of a function")
        self.bind(name, meaning)

    def _modifiers(self, name: syntax.TypeName) -> frozenset[str]:
        return name.modifiers | ({"const"} if name.name in self._const_types else set())

    def _define_types(self, node: syntax.Declaration) -> None:
        check_modifiers(node.type, "typedef")
        base, is_const = self._base_type(node.type), "const" in self._modifiers(node.type)
        for each in node.declarators:
            if each.initializer or each.semantic or each.reservations:
                raise SourceError(each.place, "a typedef cannot have a value, a semantic or a register")
            self._bind_new(each.place, each.name, self._with_dimensions(each.place, base, each.dimensions))
            (self._const_types.add if is_const else self._const_types.discard)(each.name)

    def declare(self, node: syntax.Declaration, starts_loop: bool = False) -> list[Variable]:
        """Brings global or local variables, or types, into scope."""
        modifiers = node.type.modifiers
        if "typedef" in modifiers:
            self._define_types(node)
            return []
        check_modifiers(node.type, "global variable" if self.at_top_level else "local variable")
        variables = []
        for variable in self.variables(node):
            if "::" in variable.name:
                self._define_member(variable)
                continue
            variable.is_global = self.at_top_level or ("static" in modifiers and not self._needs_locals(variable))
            if "const" in variable.modifiers and not (variable.initializer or variable.is_global):
                raise SourceError(variable.place, f"the const variable '{variable.name}' needs a value")
            if not self.at_top_level and "static" not in modifiers and variable.semantic:
                raise SourceError(variable.place, "a local variable cannot have a semantic")
            self.loop_variables |= {variable} if starts_loop else set()
            self._bind_new(variable.place, variable.name, variable)
            variable.name = self.full_name(variable.name)
            if variable.initializer and not variable.is_uniform:
                variable.initializer = self.with_uniform_samplers(variable, variable.initializer)
            self.globals += [variable] if variable.is_global else []
            variables.append(variable)
        return variables

    def _define_member(self, definition: Variable) -> None:
        """``static const int K::n = 3;``"""
        place, name = definition.place, definition.name
        if not self.at_top_level or not (member := self.undefined_members.pop(self.full_name(name), None)):
            raise SourceError(place, f"'{name}' is not a static member that waits for its definition")
        if member.type != definition.type:
            raise SourceError(place, f"'{name}' was declared as {member.type}")
        member.initializer = definition.initializer
        if definition in self.initializer_effects:
            self.initializer_effects[member] = self.initializer_effects.pop(definition)

    def with_uniform_samplers(self, holder: Variable, value: Expression) -> Expression:
        """Only a uniform has a register, so one is declared for the ``sampler_state`` of any other variable."""
        if not _is_sampler_state(value) or value.type == STATE_BLOCK:
            return value
        name = holder.name if holder.is_global and self.at_top_level else f"{holder.name}${len(self.globals)}"
        uniform = replace(holder, name=name, modifiers=frozenset(), initializer=value, is_global=True)
        self.globals.append(uniform)
        return Read(value.place, value.type, uniform)

    def _needs_locals(self, static: Variable) -> bool:
        """Such a static cannot be initialised before the shader starts, so it is a plain local."""
        effects = self.initializer_effects.get(static)
        if not (effects and effects.reads_locals and static.initializer) or constant_value(static.initializer):
            return False
        del self.initializer_effects[static]
        return True

    def parameter(self, node: syntax.Declaration) -> Variable:
        check_modifiers(node.type, "parameter")
        (variable,) = self.variables(node, is_parameter=True)
        if variable.initializer and not variable.is_input:
            raise SourceError(variable.place, "an out parameter cannot have a default")
        if variable.is_output and (variable.modifiers & {"const", "uniform"}):
            raise SourceError(variable.place, "an out parameter cannot be const or uniform")
        self._bind_new(variable.place, variable.name, variable)
        return variable

    def annotations(self, nodes: Sequence[syntax.Declaration]) -> list[Variable]:
        found: dict[str, Variable] = {}
        for node in nodes:
            check_modifiers(node.type, "annotation")
            for variable in self.variables(node):
                if found.setdefault(variable.name, variable) is not variable:
                    raise SourceError(variable.place, f"the annotation '{variable.name}' is declared twice")
        return list(found.values())

    def variables(self, node: syntax.Declaration, is_parameter: bool = False) -> Iterator[Variable]:
        """One at a time, since each may be used by the next."""
        base = self._base_type(node.type)
        modifiers = self._modifiers(node.type)
        for each in node.declarators:
            if base == VOID:
                raise SourceError(each.place, f"'{each.name}' cannot be void")
            self.annotations(each.annotations)
            with self.side_effects() as effects:
                kind, value = self._typed_value(each, base)
            if is_parameter and effects.reads_locals:
                raise SourceError(each.place, "a parameter's default cannot depend on another parameter")
            self.count_components(each.place, kind)
            _check_reservations(each, kind)
            details = each.semantic, each.reservations, each.annotations, value
            variable = self.numbered(Variable(each.place, each.name, kind, modifiers, *details))
            if "static" in modifiers and (effects.writes or effects.calls or effects.reads_locals):
                self.initializer_effects[variable] = effects
            yield variable

    def _typed_value(self, node: syntax.Declarator, base: Type) -> tuple[Type, Expression | None]:
        """The type and the initialiser, which may give an array its length."""
        is_open = bool(node.dimensions) and node.dimensions[0] is None and node.initializer is not None
        kind = self._with_dimensions(node.place, base, node.dimensions[is_open:])
        leaf = innermost(kind)
        if node.initializer is None or (isinstance(leaf, Object) and leaf.is_later and not is_open):
            return kind, None  # Direct3D 10's objects are passed over.
        if leaf == STATE_BLOCK and isinstance(block := node.initializer, syntax.StateBlock) and not node.dimensions:
            return kind, Constant(block.place, kind, (opaque(block),))
        if is_open:
            given = [self.expression(item).type for item in _flattened(node.initializer)]
            if not (isinstance(node.initializer, syntax.InitializerList) or isinstance(given[0], (Array, Object))):
                raise SourceError(node.initializer.place, "an array without a size needs a list in braces")
            count = sum(each.size for each in given)
            if not count or not kind.size or count % kind.size:
                raise SourceError(node.initializer.place, f"{count} components do not fill an array of {kind}")
            kind = self._limited(node.place, Array(kind, count // kind.size), [kind])
        with self.scope():
            if not self.find(node.name):  # As in `Output result = (Output)result;`, which leaves it uninitialised.
                self.bind(node.name, self.numbered(Variable(node.place, node.name, kind)))
            return kind, self.value(node.initializer, kind, f"'{node.name}'")

    def value(self, node: syntax.Expression, kind: Type | None, what: str = "") -> Expression:
        """An expression or a list in braces, as this type. Without a type, a list is an array of floats."""
        if not isinstance(node, syntax.InitializerList):
            return self.convert(self.expression(node), kind, what) if kind else self.expression(node)
        items = [self.expression(item) for item in _flattened(node)]
        return self.join(node.place, items, kind or Array(FLOAT, sum(item.type.size for item in items)))


def _flattened(node: syntax.Expression) -> list[syntax.Expression]:
    """Inner braces mean nothing."""
    if isinstance(node, syntax.InitializerList):
        return [leaf for item in node.items for leaf in _flattened(item)]
    return [node]


def _is_sampler_state(value: Expression) -> bool:
    if isinstance(root := root_of(value), Join):
        return bool(root.items) and all(map(_is_sampler_state, root.items))
    parts = root.values if isinstance(root, Constant) else ()
    return any(isinstance(each, Opaque) and isinstance(each.payload, syntax.StateBlock) for each in parts)


def _packed(kind: Type, row_major: bool) -> Type:
    if isinstance(kind, Array):
        return Array(_packed(kind.element, row_major), kind.length)
    if isinstance(kind, Numeric) and kind.shape == "matrix" and kind.row_major is None:
        return replace(kind, row_major=row_major)
    return kind


def _check_reservations(node: syntax.Declarator, kind: Type) -> None:
    for reservation in node.reservations:
        if reservation.bank == "s" and all(isinstance(leaf, Numeric) for leaf in leaves(kind)):
            raise SourceError(reservation.place, f"'{node.name}' is {kind}, so it cannot be in a sampler register")
