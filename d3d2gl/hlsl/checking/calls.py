"""Checks calls: of the file's own functions, with overloading, and of intrinsics."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from d3d2gl.hlsl import operators, syntax
from d3d2gl.hlsl.checked import (
    Argument,
    Call,
    Clip,
    Combine,
    Constant,
    Expression,
    Function,
    Operation,
    Read,
    Returned,
    Series,
    Variable,
)
from d3d2gl.hlsl.checking.conversions import TRUNCATED, common_base, conversion_cost, part
from d3d2gl.hlsl.checking.expressions import ExpressionChecker, why_not_writable
from d3d2gl.hlsl.checking.scopes import LaterFeature
from d3d2gl.hlsl.intrinsics import INTRINSICS, LATER_INTRINSICS, Intrinsic
from d3d2gl.hlsl.ir import opaque
from d3d2gl.hlsl.operations import Op
from d3d2gl.hlsl.types import (
    FLOAT,
    FLOAT4,
    NULL,
    SAMPLER,
    VOID,
    Array,
    Numeric,
    Object,
    Struct,
    Type,
    built_in_type,
    numeric,
    vector,
)
from d3d2gl.source.files import Place, SourceError

_SPECIAL_INTRINSICS = {"mul": 2, "transpose": 1, "clip": 1}
_TEXTURE_METHODS = {"Sample": ("", 2), "SampleLevel": ("lod", 3), "SampleBias": ("bias", 3), "SampleGrad": ("grad", 4)}
_COORDINATES = {"1D": 1, "2D": 2, "3D": 3, "CUBE": 3}


class CallChecker(ExpressionChecker):
    def __init__(self) -> None:
        super().__init__()
        self.methods: dict[Struct, dict[str, list[Function]]] = {}

    def call(self, node: syntax.Call) -> Expression:
        if node.name in ("CompileShader", "ConstructGSWithSO"):  # A shader for Direct3D 10 is passed over.
            return Constant(node.place, NULL, (opaque(None),))
        values = [self.expression(argument) for argument in node.arguments]
        if node.receiver:
            return self._method_call(node, self.expression(node.receiver), values)
        this = self.find("this")
        if isinstance(this, Variable):
            scope, _, name = node.name.rpartition("::")  # A method may name its base's.
            owner = self.find(scope) if scope else this.type
            if isinstance(owner, Struct) and name in self.methods[owner] and owner.size <= this.type.size:
                receiver = part(Read(node.place, this.type, this), owner, range(owner.size))
                return self._method_call(replace(node, name=name), receiver, values)
        if isinstance(variable := self.find(node.name), Variable) and not variable.is_global:
            raise SourceError(node.place, f"'{node.name}' is a variable here, so it cannot be called")
        candidates = self.overloads(node.name)
        counts = [len(each.parameters) for each in INTRINSICS.get(node.name, ())]
        counts += [_SPECIAL_INTRINSICS[node.name]] if node.name in _SPECIAL_INTRINSICS else []
        costs = [_cost(function.parameters, values) for function in candidates]
        if len(values) in counts and all(cost is None or cost >= TRUNCATED for cost in costs):
            return self._intrinsic_call(node, values)
        if candidates:
            function = self.best_overload(node.place, {each: each.parameters for each in candidates}, values)
            return self._user_call(node.place, function, values, node.arguments)
        if counts:
            wanted = " or ".join(map(str, counts))
            raise SourceError(
                node.place, f"{node.name} takes {wanted} argument{'s' * (wanted != '1')}, not {len(values)}"
            )
        if node.name in LATER_INTRINSICS:
            raise LaterFeature(node.place, node.name)
        known = [*self.functions, *INTRINSICS, *_SPECIAL_INTRINSICS]
        raise self.unknown_name(node.place, "undeclared function", node.name, known)

    def overloads(self, name: str) -> list[Function]:
        return next((self.functions[full] for full in self.spellings(name) if full in self.functions), [])

    def best_overload(
        self, place: Place, candidates: dict[Function, list[Variable]], values: list[Expression]
    ) -> Function:
        """``candidates`` has the parameters of each function that the values are for."""
        costs = {each: cost for each in candidates if (cost := _cost(candidates[each], values)) is not None}
        best = [function for function, cost in costs.items() if cost == min(costs.values())]
        if len(best) == 1:
            return best[0]
        given = ", ".join(str(value.type) for value in values)
        if best:
            raise SourceError(place, f"a call with ({given}) is ambiguous: it fits {best[0]} and {best[1]}")
        wanted = (f"{each.name}({', '.join(str(p.type) for p in candidates[each])})" for each in candidates)
        raise SourceError(place, f"the arguments ({given}) do not fit {' or '.join(wanted)}")

    def _method_call(self, node: syntax.Call, receiver: Expression, values: list[Expression]) -> Expression:
        if isinstance(kind := receiver.type, Object) and (kind.is_texture or kind.is_later):
            texel = self._texture_method(node, receiver, kind.kind[len("texture") :] * kind.is_texture, values)
            return self.convert(texel, kind.texel or FLOAT4, is_cast=True)
        methods = self.methods[receiver.type] if isinstance(receiver.type, Struct) else {}
        if node.name not in methods:
            raise self.unknown_name(node.place, f"{receiver.type} has no method", node.name, methods)
        function = self.best_overload(node.place, {each: each.parameters[1:] for each in methods[node.name]}, values)
        this = part(receiver, function.parameters[0].type, range(function.parameters[0].type.size))
        return self._user_call(node.place, function, [this, *values], [node.receiver, *node.arguments])

    def _user_call(
        self, place: Place, function: Function, values: list[Expression], spellings: Sequence[syntax.Expression | None]
    ) -> Expression:
        self.note_call(function)
        arguments = []
        for parameter, value, spelling in zip(function.parameters, values, spellings, strict=False):
            copy_back = None
            if parameter.is_output and not (parameter.name == "this" and why_not_writable(value)):
                copy_back = self.assign(value.place, value, Returned(value.place, parameter.type), spelling)
            arguments.append(Argument(self.convert(value, parameter.type) if parameter.is_input else None, copy_back))
        arguments += [Argument(parameter.initializer) for parameter in function.parameters[len(values) :]]
        return Call(place, function.result.type, function, arguments)

    def _intrinsic_call(self, node: syntax.Call, values: list[Expression]) -> Expression:
        if node.name == "mul":
            return self._mul(node.place, *values)
        if node.name == "clip":
            self.note_need(Op.TEXKILL)
            return Clip(node.place, VOID, self.convert(values[0], self.number(values[0], "clip").with_base("float")))
        if node.name == "transpose":
            return self._transpose(values[0])
        intrinsic = next(each for each in INTRINSICS[node.name] if len(each.parameters) == len(values))
        self.note_need(intrinsic.needs)
        generic = self._generic_type(node, intrinsic, values)
        result = _type_of(intrinsic.result, generic)
        inputs = [
            self.convert(value, _type_of(letter, generic), f"argument {position} of {node.name}")
            for position, (letter, value) in enumerate(zip(intrinsic.parameters, values, strict=True), 1)
            if not letter.startswith("out")
        ]
        if len(inputs) == len(values):
            return Operation(node.place, result, node.name, intrinsic.formula, inputs)
        together = Array(generic, len(values) - len(inputs) + (result != VOID))
        operation = Operation(node.place, together, node.name, intrinsic.formula, inputs)
        outputs = list(zip(values, node.arguments, strict=True))[len(inputs) :]
        return self.distribute(operation, outputs, result, result.size, generic)

    def _texture_method(
        self, node: syntax.Call, texture: Expression, kind: str, values: list[Expression]
    ) -> Expression:
        """``Sample`` and its kin, which are the intrinsics with a texture and a sampler for the sampler."""
        suffix, count = _TEXTURE_METHODS.get(node.name, ("", 0))
        if len(values) != count or not kind:
            raise LaterFeature(node.place, f"this call of {node.name}")
        sampler = Combine(node.place, SAMPLER, self.convert(values[0], SAMPLER, node.name), texture)
        point = self.convert(values[1], vector("float", _COORDINATES[kind]), node.name)
        rest = [point, *values[2:]]
        if count == 3:
            zeros = [Constant(node.place, FLOAT, (0.0,))] * (3 - point.type.size)
            rest = [self.join(node.place, [point, *zeros, self.convert(values[2], FLOAT, node.name)], FLOAT4)]
        return self._intrinsic_call(replace(node, name=f"tex{kind}{suffix}"), [sampler, *rest])

    def _generic_type(self, node: syntax.Call, intrinsic: Intrinsic, values: list[Expression]) -> Numeric:
        """What the capital in the signature stands for."""
        letter = intrinsic.parameters[0]
        if len(letter) > 1:
            if matrix := next((each for each in values if getattr(each.type, "shape", "") == "matrix"), None):
                raise SourceError(matrix.place, f"{node.name} takes no matrix")
            return FLOAT
        bound = [value for each, value in zip(intrinsic.parameters, values, strict=True) if each == letter]
        kinds = [self.number(value, node.name) for value in bound]
        # Unlike an operator, it cuts each side to the shortest, and only a true scalar goes with any size.
        shaped = [each for each in kinds if each.shape != "scalar"] or kinds
        rows, columns = min(each.rows for each in shaped), min(each.columns for each in shaped)
        if len({each.shape for each in shaped}) > 1:
            raise SourceError(node.place, f"{node.name} cannot combine a vector and a matrix")
        if (letter in "VW" and shaped[0].shape == "matrix") or (letter == "M" and shaped[0].shape == "vector"):
            raise SourceError(
                node.place, f"{node.name} needs a {'matrix' if letter == 'M' else 'vector'}, not {shaped[0]}"
            )
        if letter == "M":
            rows = columns = min(rows, columns)
        kind = numeric(common_base(kinds), shaped[0].shape, rows, columns)
        if letter in "NW":
            return kind.with_base("int") if kind.base == "bool" else kind
        return kind.with_base("float") if kind.is_integer else kind

    def _transpose(self, value: Expression) -> Expression:
        kind = self.number(value, "transpose")
        if kind.shape == "scalar":
            return value
        if kind.shape == "vector":
            raise SourceError(value.place, f"transpose needs a matrix, not {kind}")
        indices = [row * kind.columns + column for column in range(kind.columns) for row in range(kind.rows)]
        result = numeric(kind.base, "matrix", kind.columns, kind.rows)
        return Series(value.place, result, [part(value, result, indices)])

    def _mul(self, place: Place, left: Expression, right: Expression) -> Expression:
        """A vector is a row on the left and a column on the right. The longer of the inner sides is truncated."""
        a, b = self.number(left, "mul"), self.number(right, "mul")
        if "scalar" in (a.shape, b.shape):
            return self.binary(place, "*", left, right)
        base = common_base((a, b, numeric("int")))
        height, width = b.rows if b.shape == "matrix" else b.size, b.columns if b.shape == "matrix" else 1
        inner = min(a.columns, height)
        right_type = numeric(base, "matrix", inner, width) if b.shape == "matrix" else vector(base, inner)
        operands = [self.convert(left, numeric(base, a.shape, a.rows, inner)), self.convert(right, right_type)]
        result = (
            numeric(base, "matrix", a.rows, width) if a.shape == b.shape == "matrix" else vector(base, a.rows * width)
        )
        return Operation(place, result, "mul", functools.partial(operators.matrix_product, inner), operands)


def _cost(parameters: list[Variable], values: list[Expression]) -> int | None:
    """How far the arguments are from the parameters; None if they do not fit."""
    if len(values) > len(parameters) or any(each.initializer is None for each in parameters[len(values) :]):
        return None
    total = 0
    for parameter, value in zip(parameters, values, strict=False):
        ways = [(value.type, parameter.type)] * parameter.is_input + [
            (parameter.type, value.type)
        ] * parameter.is_output
        if parameter.is_output and parameter.type.size != value.type.size:
            return None
        for source, target in ways:
            if (cost := conversion_cost(source, target)) is None:
                return None
            total += cost
    return total


def _type_of(word: str, generic: Numeric) -> Type:
    """The type that a word of a signature means."""
    if word in ("B", "I"):
        return generic.with_base("bool" if word == "B" else "int")
    return numeric(generic.base) if word == "S" else built_in_type(word) or generic
