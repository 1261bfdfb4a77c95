"""A file that has been read and checked once, and from which any number of shaders and values can be had."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from d3d2gl.hlsl import debugging, entry, syntax
from d3d2gl.hlsl.checked import Expression, Function, Variable
from d3d2gl.hlsl.checking import Checker
from d3d2gl.hlsl.entry import Entry
from d3d2gl.hlsl.formula import Formula, formula_of
from d3d2gl.hlsl.ir import Components, Opaque
from d3d2gl.hlsl.jobs import run_job
from d3d2gl.hlsl.listening import current_listener
from d3d2gl.hlsl.lowering import Evaluator, Globals, ShaderLowering, known
from d3d2gl.hlsl.parsing import parse
from d3d2gl.hlsl.targets import CPU, Target, find_target
from d3d2gl.hlsl.types import Numeric, Type, innermost
from d3d2gl.hlsl.uniforms import Uniforms
from d3d2gl.source.budget import one_budget
from d3d2gl.source.files import Place, SourceError, SourceFile
from d3d2gl.source.lexer import HLSL
from d3d2gl.source.preprocessor import Includer, preprocess

Flat = list[Any]
"""A value's components, row after row: a float for each number, and for each object its syntax or None."""


class Unit:
    """Every method raises ``SourceError`` for a fault in the source. Each is one job, with a budget."""

    def __init__(
        self, file: SourceFile, defines: Iterable[tuple[str, str]], include: Includer, packs_rows: bool = False
    ) -> None:
        self._start = Place(file, 0)
        with one_budget():
            tokens = preprocess(file, defines, include, HLSL)
            self._checker = checker = run_job(self._start, lambda: Checker(packs_rows).check_file(parse(tokens, file)))
        self.files = list(dict.fromkeys([file, *(token.file for token in tokens)]))
        self.warnings = checker.warnings
        self.techniques = checker.techniques
        self.function_names = [name for name, overloads in checker.functions.items() if any(f.body for f in overloads)]
        self.parameters = [variable for variable in checker.globals if variable.is_uniform]
        """``check`` adds one for each ``sampler_state`` among the arguments of a ``compile``."""
        self._arguments: dict[tuple[Place, Variable], Expression] = {}
        self._defaults: dict[Variable, Components] = {}
        eager_statics = [each for each, effects in checker.initializer_effects.items() if effects.variables()]
        self._globals = Globals([each for each in self.parameters if each.reservations], eager_statics, {})

    def with_literals(self, values: Mapping[str, Iterable[float]]) -> "Unit":
        """The same file, but with these parameters compiled as constants."""
        unit = copy.copy(self)
        literals = {each: tuple(map(float, values[each.name])) for each in self.parameters if each.name in values}
        unit._globals = self._globals._replace(literals=literals)
        return unit

    def variable(self, name: str) -> Variable | None:
        return meaning if isinstance(meaning := self._checker.find(name), Variable) else None

    def annotations(self, nodes: Sequence[syntax.Declaration]) -> list[Variable]:
        return run_job(self._start, lambda: self._checker.annotations(nodes))

    def default(self, variable: Variable) -> Flat | None:
        """What its initialiser gives, where other variables have their defaults."""
        return None if (values := self._default(variable)) is None else _flat(values)

    def _default(self, variable: Variable) -> Components | None:
        if variable.initializer is None:
            return None

        def evaluate() -> Components | None:
            return known(Evaluator(Uniforms(CPU), variable.place, self._defaults.get).read(variable))

        if variable not in self._defaults:
            if (values := run_job(variable.place, evaluate)) is None:
                raise SourceError(variable.place, f"the initial value of '{variable.name}' is not a constant")
            self._defaults[variable] = values
        return self._defaults[variable]

    def type_of(self, node: syntax.Expression) -> Type:
        return self._checked(node, None).type

    def constant(self, node: syntax.Expression, kind: Type | None = None) -> Flat | None:
        """None if it depends on a parameter."""
        values = known(run_job(node.place, lambda: self._lowered(node, kind))[1])
        if values is None or any(isinstance(each, Opaque) and isinstance(each.payload, Variable) for each in values):
            return None
        return _flat(values)

    def formula(self, node: syntax.Expression, kind: Type | None = None) -> Formula:
        return run_job(node.place, lambda: formula_of(*self._lowered(node, kind), self._default))

    def _lowered(self, node: syntax.Expression, kind: Type | None) -> tuple[ShaderLowering, Components]:
        lowering = ShaderLowering(CPU, node.place, self._globals)
        return lowering, lowering.evaluate(self._checker.value(node, kind))

    def texture_formula(self, function: str | syntax.Compile) -> Formula:
        """Its results are the four components of the texture shader's ``COLOR``."""
        request = self._entry(function, CPU)

        def job() -> Formula:
            outputs = entry.lower(request, lowering := request.lowering()).outputs
            if list(outputs) != [("color", 0)]:
                raise SourceError(request.function.place, "a texture shader must have COLOR as its only output")
            return formula_of(lowering, (*outputs["color", 0].values, 0.0, 0.0, 0.0)[:4], self._default)

        return run_job(request.function.place, job)

    def check(self, node: syntax.Compile) -> None:
        """Finds what is wrong with the profile, the function or the arguments, for much less than compiling takes."""
        request = self._entry(node, CPU if node.profile == CPU.name else _target(node.profile, node.place))
        run_job(node.place, lambda: entry.check(request))

    def compile(self, node: syntax.Compile) -> bytes:
        return self._bytecode(self._entry(node, _target(node.profile, node.place)))

    def compile_function(self, name: str, profile: str) -> bytes:
        return self._bytecode(self._entry(name, _target(profile, self._start)))

    def _bytecode(self, request: Entry) -> bytes:
        function, profile = request.function, request.target.name
        code, storages, misfits = run_job(function.place, lambda: entry.compile_entry(request))
        if listener := current_listener():
            if profile.startswith("ps_1"):
                listener.misfit(
                    function.place, f"{function.name} is written as ps_2_0: Windows will refuse it as {profile}"
                )
            if misfits:
                needs = "; ".join(misfits.values())
                listener.misfit(function.place, f"Windows will refuse {function.name} as {profile}. It needs {needs}")
        debugging.remember(code, request, self.files, storages)
        return code

    def _checked(self, node: syntax.Expression, kind: Type | None) -> Expression:
        return run_job(node.place, lambda: self._checker.value(node, kind))

    def _entry(self, source: str | syntax.Compile, target: Target) -> Entry:
        name, place = (source, self._start) if isinstance(source, str) else (source.function, source.place)
        checker = self._checker
        if not (functions := [each for each in checker.overloads(name) if each.body or each.later_feature]):
            raise checker.unknown_name(place, "there is no entry point", name, checker.functions)
        function, arguments = (functions[-1], {}) if isinstance(source, str) else self._bound(source, functions)
        if function.is_static and isinstance(source, str):
            raise SourceError(function.place, f"'{name}' is static, so it cannot be an entry point")
        return Entry(function, target, arguments, self._globals, self._default)

    def _bound(self, node: syntax.Compile, functions: list[Function]) -> tuple[Function, dict[Variable, Expression]]:
        """The overload that takes the arguments, and the value of each of its uniform parameters."""
        values = [self._checked(argument, None) for argument in node.arguments]
        candidates = {
            each: [parameter for parameter in each.parameters if _takes_argument(parameter)] for each in functions
        }
        function = self._checker.best_overload(node.place, candidates, values)
        parameters = candidates[function]
        values += [each.initializer for each in parameters[len(values) :] if each.initializer]
        pairs = zip(parameters, values, strict=True)
        return function, {parameter: self._argument(node, parameter, value) for parameter, value in pairs}

    def _argument(self, node: syntax.Compile, parameter: Variable, value: Expression) -> Expression:
        if (key := (node.place, parameter)) not in self._arguments:
            checker, count = self._checker, len(self._checker.globals)
            self._arguments[key] = checker.with_uniform_samplers(parameter, checker.convert(value, parameter.type))
            self.parameters += checker.globals[count:]
        return self._arguments[key]


def _takes_argument(parameter: Variable) -> bool:
    has_no_source = (
        not parameter.semantic and not parameter.is_output and isinstance(innermost(parameter.type), Numeric)
    )
    return entry.is_uniform(parameter) or has_no_source


def _target(profile: str, place: Place) -> Target:
    if target := find_target(profile):
        return target
    raise SourceError(place, f"'{profile}' is not a profile from vs_1_1 to vs_3_0 or from ps_1_1 to ps_3_0")


def _flat(values: Components) -> Flat:
    return [value.payload if isinstance(value, Opaque) else value for value in values]
