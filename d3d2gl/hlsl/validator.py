"""The rules of the intermediate form. The tests hold the result of every pass to them."""

from collections import Counter
from collections.abc import Iterable

from d3d2gl.hlsl.ir import Block, Branch, Code, Instruction, Loop, Operand, Value, is_flag, unsigned
from d3d2gl.hlsl.operations import Form, Op


class BrokenRule(AssertionError):
    """A fault of the compiler, never of the source."""


def validate(code: Code, counts_uses: bool = True) -> None:
    """``counts_uses`` is for code whose unused values have been removed, as they are after each pass."""
    validator = _Validator()
    validator.block(code.block, None)
    validator.read(code.results())
    for value in validator.defined if counts_uses else ():
        _require(value.uses == validator.uses[value] > 0, "a value's count of uses is right, and not zero", value)


def _require(holds: object, rule: str, value: Value | None = None) -> None:
    if not holds:
        home = value and value.home
        where = f", in the {home.op} from line {home.place.line}" if isinstance(home, Instruction) else ""
        raise BrokenRule(f"broken rule: {rule}{where}")


class _Validator:
    def __init__(self) -> None:
        self.defined: set[Value] = set()
        self.uses: Counter[Value] = Counter()
        self._visible: set[Value] = set()

    def read(self, operands: Iterable[Operand], may_be_flag: bool = False) -> None:
        for operand in operands:
            if not isinstance(operand, Value):
                _require(isinstance(operand, float), "an operand is a value or a float")
                continue
            self.uses[value := unsigned(operand)] += 1
            _require(value.op is not Op.NEG, "a negation is not negated", value)
            _require(operand.home is value.home, "a negation shares its operand's home", value)
            _require(may_be_flag or not is_flag(value), "only if and the test of cmp read a boolean register", value)
            _require(value.op is not Op.UNKNOWN, "no unknown value reaches the code")
            is_there = value.op.form is Form.GIVEN or value in self._visible
            _require(is_there, "a value is read after it is made, and not outside its loop", value)

    def block(self, block: Block, within: Branch | Loop | None) -> None:
        for item in block:
            _require(item.within is within, "an item knows the branch or loop that holds it")
            if isinstance(item, Instruction):
                _require(item.op is not Op.CARRIED, "only a loop has variables")
                for value in item.results:
                    self.read(value.operands[:1], may_be_flag=item.op is Op.CMP)
                    self.read(value.operands[1:])
                self._define(item)
            elif isinstance(item, Branch):
                self.read([item.condition], may_be_flag=True)
                self.block(item.if_true + item.if_false, item)
            else:
                self._loop(item)

    def _loop(self, loop: Loop) -> None:
        variables = [value for each in loop.variables for value in each.results]
        self.read([loop.count, *(value.operands[0] for value in variables)])
        for each in loop.variables:
            _require(each.op is Op.CARRIED and each.within is loop, "a loop's variables are carried by it")
            self._define(each)
        self.read([loop.goes_on])
        outer = set(self._visible)
        self.block(loop.body, loop)
        self.read(value.operands[1] for value in variables)
        self._visible = outer

    def _define(self, instruction: Instruction) -> None:
        op, results = instruction.op, instruction.results
        _require(1 <= len(results) <= 4, "an instruction has one to four results")
        for value in results:
            _require(op.form is not Form.GIVEN, "no instruction makes a given value", value)
            _require(value not in self.defined, "a value is made once", value)
            _require(value.op is op and value.home is instruction, "a value knows its instruction", value)
            _require(len(value.operands) in op.operand_counts, "an operation has its number of operands", value)
            _require((op is Op.LOAD) == bool(instruction.span), "just a load has a span", value)
            if op.form is Form.WHOLE:
                is_alone = [each.component for each in results].count(value.component) == 1
                _require(is_alone and value.operands == results[0].operands, "a whole has one set of operands", value)
            self.defined.add(value)
            self._visible.add(value)
