"""Lowers loops. One is unrolled if its rounds are known and it is short or gains by it; otherwise it stays a loop."""

from __future__ import annotations

import math

from d3d2gl.bytecode.flow import MAX_LOOP_DEPTH
from d3d2gl.hlsl import checked, ir
from d3d2gl.hlsl.checked import Variable
from d3d2gl.hlsl.ir import MAX_ROUNDS, Components, Operand, Value
from d3d2gl.hlsl.lanes import Lanes
from d3d2gl.hlsl.lowering.flow import Region
from d3d2gl.hlsl.lowering.statements import StatementLowering
from d3d2gl.hlsl.operations import Op
from d3d2gl.hlsl.types import BOOL, Numeric, component_types
from d3d2gl.source.budget import current_budget
from d3d2gl.source.files import SourceError

# How much of the builder's work an unrolled loop may take. One that indexes arrays gains by unrolling, but drivers
# are slow to compile long code. One that pixels leave at different times while it needs their neighbours must be.
_SHORT_LOOP = 800
_INDEXING_LOOP = 4000
_LONG_LOOP = 24_000


class LoopLowering(StatementLowering):
    unrolls_short_loops = True
    """That makes them quicker, but takes more slots."""
    has_unrolled = False
    _loop_depth = 0
    _open_failures = 0
    """Loops that stayed, though the profile has no instruction for them. Unrolling one around them gains nothing."""

    def loop(self, node: checked.Loop) -> None:
        builder, variables = self.builder, self.written_by(node.effects)
        # In Microsoft's compiler, a loop that it does not unroll starts its variables from zero.
        may_stay = builder.target.has_static_flow and node.hint != "unroll"
        for variable in variables:
            if may_stay or variable not in node.body_effects.writes:
                self.values[variable] = tuple(map(ir.or_zero, self.read(variable)))
        before, first_exit, work = self.snapshot(variables), len(self.exits), builder.work
        unrolled: ir.Block = []
        with builder.inside(builder.within, unrolled), self.region(Region("break", variables)):
            is_done = self._unroll(node, variables)
        if is_done:
            builder.block += unrolled
            self.has_unrolled = True
            return
        if node.limit:
            raise SourceError(node.place, f"unrolled, the loop has more than {_LONG_LOOP} operations")
        if not self._can_roll():
            cause = f"loops are nested more than {MAX_LOOP_DEPTH} deep" if self._loop_depth else "it has no known end"
            raise SourceError(node.place, f"the loop cannot be unrolled, and {cause}")
        builder.abandon(work)
        self.values |= before
        self.is_reachable = True
        del self.exits[first_exit:]
        self._roll(node, variables)

    def _can_roll(self) -> bool:
        return bool(self.builder.target.profiles) and self._loop_depth < MAX_LOOP_DEPTH

    def _test(self, node: checked.Loop) -> Operand:
        condition = self.evaluate(node.condition)
        self.computed(node.place, "loop", BOOL, condition)
        return condition[0]

    def _round(self, node: checked.Loop, variables: list[Variable]) -> None:
        with self.region(Region("continue", variables)):
            self.execute(node.body)
        if node.step and self.is_reachable:
            self.evaluate(node.step)

    def _unroll(self, node: checked.Loop, variables: list[Variable]) -> bool:
        """False if it gives up."""
        builder, samplers = self.builder, node.effects.sampler_count
        work, indexings, gradients, exits = builder.work, self.indexings, builder.gradients, len(self.exits)
        if not (current_budget().allows_trials or node.limit or samplers) and self._can_roll():
            return False
        rounds, is_open, open_failures = 0, False, self._open_failures
        while self.is_reachable and rounds != node.limit:
            if rounds or node.tests_first:
                condition = self._test(node)
                if condition == 0.0:
                    break
                if isinstance(condition, Value):
                    if not (node.limit or self._has_constant_term(node.condition)):
                        # A loop over samplers must be unrolled, and can go no further than their array.
                        if samplers and rounds >= samplers:
                            return True
                        is_open = not samplers
                        if is_open and not (self._cannot_repeat(node) and (self.indexings > indexings or not rounds)):
                            return False
                    self.jump("break", builder.choose(condition, 0.0, 1.0))
            has_exits, indexes = len(self.exits) > exits, self.indexings > indexings
            allowance = self._allowance(node, has_exits, indexes, builder.gradients > gradients)
            if not self._can_roll():
                allowance = _LONG_LOOP if self._loop_depth else math.inf
            elif is_open:
                allowance = _INDEXING_LOOP if self._open_failures == open_failures else 0
            if rounds and builder.work - work > allowance:
                self._open_failures += is_open
                return False
            if is_open and self._overruns(node, variables):
                break
            if not is_open:
                self._round(node, variables)
            self.combine_exits(exits)
            rounds += 1
        return True

    def _allowance(self, node: checked.Loop, has_exits: bool, indexes: bool, has_gradients: bool) -> float:
        """How much of the builder's work it may take."""
        target = self.builder.target
        if node.effects.sampler_count or (has_exits and has_gradients):
            return _LONG_LOOP
        if has_exits and not node.limit and _is_literal(node.condition):
            return 0
        if node.hint == "unroll" or not target.has_static_flow:
            return _LONG_LOOP
        if not self.unrolls_short_loops:
            return 0
        if indexes:
            return _INDEXING_LOOP
        return 0 if node.hint == "loop" or (has_exits and target.has_branches) else _SHORT_LOOP

    def _cannot_repeat(self, node: checked.Loop) -> bool:
        """Whether its end depends on what the shader is given, in a way that the profile has no instruction for."""
        target = self.builder.target
        return bool(target.profiles) and not target.has_branches and not self._count_in_register(node)

    def _count_in_register(self, node: checked.Loop) -> bool:
        before = self.snapshot(self.written_by(node.effects))
        self.values |= {each: (ir.unknown(),) * each.type.size for each in self.written_by(node.body_effects)}
        with self.builder.inside(self.builder.within, []):
            count = self._uniform_count(node)
        self.values |= before
        return count is not None

    def _overruns(self, node: checked.Loop, variables: list[Variable]) -> bool:
        """Lowers a round, but takes it back if it is sure to run off an array: the loop must have ended by then."""
        before, state = self.snapshot(variables), (self.guards, len(self.exits))
        first = len(self.overruns)
        self._round(node, variables)
        if state not in self.overruns[first:]:
            return False
        self.values |= before
        self.is_reachable = True
        del self.exits[state[1] :], self.overruns[first:]
        return True

    def _has_constant_term(self, condition: checked.Expression) -> bool:
        """Whether it is like ``i < 8 && x > 0``, where the first half will end the loop."""
        if isinstance(condition, checked.Operation) and condition.name == "&&":
            return any(map(self._has_constant_term, condition.operands))
        if checked.has_side_effects(condition) or _is_literal(condition):
            return False
        return not isinstance(self.evaluate(condition)[0], Value)

    def _roll(self, node: checked.Loop, variables: list[Variable]) -> None:
        builder = self.builder
        count, is_counted = self._count(node)
        first_exit = len(self.exits)
        goes_on, returned = Variable(node.place, "goes on", BOOL), Variable(node.place, "returned", BOOL)
        self.values[goes_on] = (self._test(node) if node.tests_first and not is_counted else 1.0,)
        loop = ir.Loop(count, builder.within, node.place)
        carried = [*variables, goes_on, returned]
        depth = 2 if isinstance(count, float) and count > MAX_ROUNDS else 1
        self._loop_depth += depth
        self.guards += 1
        with builder.inside(loop, loop.body):
            at_start = {variable: self._carried(variable, loop) for variable in carried}
            self.values |= at_start | {goes_on: (0.0,), returned: (0.0,)}
            with self.region(Region("break", carried, returned)):
                self._round(node, variables)
                if count == math.inf and len(self.exits) == first_exit:
                    raise SourceError(node.place, f"the loop has more than {MAX_ROUNDS**2} rounds")
                if self.is_reachable:
                    self.values[goes_on] = (1.0 if is_counted else self._test(node),)
                if not is_counted and self.values[goes_on] == (1.0,) and len(self.exits) == first_exit:
                    raise SourceError(node.place, "the loop never ends")
            self._close(at_start)
        self._loop_depth -= depth
        self.guards -= 1
        builder.block.append(loop)
        at_end = self.snapshot(carried)
        self.values |= {variable: tuple(map(_after_loop, values)) for variable, values in at_start.items()}
        loop.goes_on = 1.0 if is_counted and at_end[goes_on] == (1.0,) else at_start[goes_on][0]
        if at_end[returned] != (0.0,):
            self.jump("return", at_start[returned][0])

    def _carried(self, variable: Variable, loop: ir.Loop) -> Components:
        values = tuple(
            Value(Op.CARRIED, (ir.or_zero(value),), ir.Home()) if isinstance(kind, Numeric) else value
            for value, kind in zip(self.read(variable), component_types(variable.type), strict=True)
        )
        fresh = [value for value in values if isinstance(value, Value) and value.op is Op.CARRIED]
        self.builder.spend(len(fresh) // 4)
        for start in range(0, len(fresh), 4):
            loop.variables += self.builder.grouped(Op.CARRIED, fresh[start : start + 4])
        return values

    def _close(self, at_start: dict[Variable, Components]) -> None:
        """Gives each of the loop's variables its value for the next round."""
        for variable, values in at_start.items():
            for value, following in zip(values, self.values[variable], strict=True):
                if isinstance(value, Value) and value.op is Op.CARRIED:
                    value.operands += (ir.or_zero(following),)

    def _count(self, node: checked.Loop) -> tuple[Operand, bool]:
        """How often the hardware repeats the body at most, and whether that replaces the loop's condition.

        It finds out by running the condition and the step alone.
        """
        builder, before = self.builder, self.snapshot(self.written_by(node.effects))
        changing = {each: (ir.unknown(),) * each.type.size for each in self.written_by(node.body_effects)}
        with builder.inside(builder.within, []):
            starts_known = not isinstance(self.evaluate(node.condition)[0], Value)
            self.values |= before | changing
            count = self._uniform_count(node) or self._constant_count(node)
        self.values |= before
        if isinstance(count, Value) or (count is not None and count <= MAX_ROUNDS):
            return count, True
        if self._loop_depth + 2 > MAX_LOOP_DEPTH and count:
            raise SourceError(node.place, f"a loop that is nested this deep cannot have more than {MAX_ROUNDS} rounds")
        is_long = starts_known and not _is_literal(node.condition) and self._loop_depth + 2 <= MAX_LOOP_DEPTH
        return count or float(MAX_ROUNDS + is_long), False

    def _constant_count(self, node: checked.Loop) -> float | None:
        """Past ``MAX_ROUNDS``, it tells only whether the count is within the square of that, or infinite."""
        if not node.tests_first or not node.step or checked.has_side_effects(node.condition):
            return None
        for rounds in range(MAX_ROUNDS + 1):
            if (condition := self.evaluate(node.condition)[0]) != 1.0:
                return None if isinstance(condition, Value) else float(rounds)
            earlier = self.snapshot(self.written_by(node.effects))
            self.evaluate(node.step)
        for variable, values in earlier.items():  # Go on in steps of the same size.
            old, new = Lanes(self.builder, values), Lanes(self.builder, self.values[variable])
            if old.is_constant and new.is_constant:
                self.values[variable] = (old + (new - old) * (MAX_ROUNDS**2 - MAX_ROUNDS)).items
        return math.inf if self.evaluate(node.condition) == (1.0,) else float(MAX_ROUNDS**2)

    def _uniform_count(self, node: checked.Loop) -> Value | None:
        """As in Microsoft's compiler, the ``n`` of ``for (int i = 0; i < n; i++)`` goes to an integer register."""
        match node.condition, node.step:
            case (
                checked.Operation(name="<", operands=[counter, bound]),
                checked.Assign(target=checked.Read(variable=variable)) as step,
            ) if _is_read_of(counter, variable) and _adds_one(step) and self.read(variable) == (0.0,):
                self.values[variable] = (ir.unknown(),)
                count = self.uniforms.as_count(self.evaluate(bound)[0])
                self.values[variable] = (0.0,)
                return count
        return None


def _after_loop(value: Operand) -> Operand:
    """What the loop leaves alone is still known."""
    return value.operands[0] if isinstance(value, Value) and value.operands[1:] == (value,) else value


def _unconverted(node: checked.Expression) -> checked.Expression:
    return _unconverted(node.operand) if isinstance(node, checked.Convert) else node


def _is_literal(node: checked.Expression) -> bool:
    return isinstance(_unconverted(node), checked.Constant)


def _is_read_of(node: checked.Expression, variable: Variable) -> bool:
    return isinstance(read := _unconverted(node), checked.Read) and read.variable is variable


def _adds_one(step: checked.Assign) -> bool:
    match _unconverted(step.value), step.target:
        case checked.Operation(name="+", operands=[old, amount]), checked.Read(variable=variable):
            is_one = isinstance(one := _unconverted(amount), checked.Constant) and one.values == (1.0,)
            return is_one and _is_read_of(old, variable)
    return False
