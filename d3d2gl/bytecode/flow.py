"""Checks that blocks balance, that calls lead somewhere, and that the whole has a size that a driver can compile."""

from dataclasses import dataclass, field
from typing import NamedTuple

from d3d2gl.api.names import *
from d3d2gl.bytecode.form import Bank, BytecodeError, Instruction, Register, Shader
from d3d2gl.bytecode.opcodes import VALUE_COUNTS

# The deepest nesting that model 3 allows. Static and dynamic branches have 24 levels each.
MAX_BRANCH_DEPTH = 48
MAX_LOOP_DEPTH = 4
MAX_CALL_DEPTH = 4

_LOOPS = (D3DSIO_LOOP, D3DSIO_REP)
BLOCK_OPENERS = (D3DSIO_IF, D3DSIO_IFC, D3DSIO_ELSE, *_LOOPS)
BLOCK_CLOSERS = {
    D3DSIO_ELSE: (D3DSIO_IF, D3DSIO_IFC),
    D3DSIO_ENDIF: (D3DSIO_IF, D3DSIO_IFC, D3DSIO_ELSE),
    D3DSIO_ENDLOOP: (D3DSIO_LOOP,),
    D3DSIO_ENDREP: (D3DSIO_REP,),
}


@dataclass
class Routine:
    """The main program or a subroutine, without its ``label`` and ``ret``."""

    label: Register | None
    body: list[Instruction] = field(default_factory=list)


class _Cost(NamedTuple):
    """What a routine comes to once its calls are inlined, as every driver inlines them."""

    size: int
    loop_depth: int
    call_depth: int


def check_flow(shader: Shader) -> None:
    """Raises ``BytecodeError`` for the first fault in the shader's flow control."""
    routines = split_routines(shader)
    checker = _Checker(routines)
    for routine in routines:
        checker.cost(routine, ())


def split_routines(shader: Shader) -> list[Routine]:
    """The main program, then each subroutine. Declarations and definitions are left out."""
    routines = [Routine(None)]
    labels = set()
    has_returned = False
    for instruction in shader.instructions:
        code = instruction.opcode.code
        if code == D3DSIO_LABEL:
            label = instruction.sources[0].register
            if label in labels:
                raise BytecodeError(instruction.offset, f"label {label} is defined twice")
            if not has_returned:
                raise BytecodeError(instruction.offset, f"label {label} must follow a ret")
            labels.add(label)
            routines.append(Routine(label))
            has_returned = False
        elif has_returned:
            raise BytecodeError(instruction.offset, f"{instruction.opcode.name} follows ret; only a label can")
        elif code == D3DSIO_RET:
            has_returned = True
        elif code != D3DSIO_DCL and code not in VALUE_COUNTS:
            routines[-1].body.append(instruction)
    if len(routines) > 1 and not has_returned:
        raise BytecodeError(len(shader.code) - 4, f"subroutine {routines[-1].label} has no ret")
    return routines


class _Checker:
    def __init__(self, routines: list[Routine]) -> None:
        self._routines = {routine.label: routine for routine in routines}
        self._costs: dict[Register | None, _Cost] = {}

    def cost(self, routine: Routine, callers: tuple[Register | None, ...]) -> _Cost:
        if routine.label not in self._costs:
            self._costs[routine.label] = self._walk(routine, (*callers, routine.label))
        return self._costs[routine.label]

    def _walk(self, routine: Routine, callers: tuple[Register | None, ...]) -> _Cost:
        blocks: list[Instruction] = []
        size = loop_depth = call_depth = 0
        for instruction in routine.body:
            _follow_blocks(instruction, blocks, in_main=routine.label is None)
            is_call = instruction.opcode.code in (D3DSIO_CALL, D3DSIO_CALLNZ)
            callee = self._callee(instruction, callers) if is_call else _Cost(0, 0, 0)
            size += 1 + callee.size
            loop_depth = max(loop_depth, sum(block.opcode.code in _LOOPS for block in blocks) + callee.loop_depth)
            call_depth = max(call_depth, is_call + callee.call_depth)
            _check_limit(instruction, size, D3DMAX30SHADERINSTRUCTIONS, "instructions, with each call's counted")
            _check_limit(instruction, loop_depth, MAX_LOOP_DEPTH, "nested loops")
            _check_limit(instruction, call_depth, MAX_CALL_DEPTH, "nested calls")
        if blocks:
            raise BytecodeError(blocks[-1].offset, f"{blocks[-1].opcode.name} is not closed before its routine ends")
        return _Cost(size, loop_depth, call_depth)

    def _callee(self, call: Instruction, callers: tuple[Register | None, ...]) -> _Cost:
        label = call.sources[0].register
        if label not in self._routines:
            raise BytecodeError(call.offset, f"label {label} is not defined")
        if label in callers:
            raise BytecodeError(call.offset, f"the call to {label} is recursive")
        _check_limit(call, len(callers), MAX_CALL_DEPTH, "nested calls")
        return self.cost(self._routines[label], callers)


def _follow_blocks(instruction: Instruction, blocks: list[Instruction], in_main: bool) -> None:
    """Keeps ``blocks`` as the instructions whose blocks are open."""
    code, name = instruction.opcode.code, instruction.opcode.name
    if code in BLOCK_CLOSERS:
        if not blocks:
            raise BytecodeError(instruction.offset, f"{name} has no block to close")
        if (opener := blocks.pop().opcode).code not in BLOCK_CLOSERS[code]:
            raise BytecodeError(instruction.offset, f"{name} cannot close the block that {opener.name} opened")
    if code in BLOCK_OPENERS:
        blocks.append(instruction)
        _check_limit(instruction, len(blocks), MAX_BRANCH_DEPTH, "nested blocks")
    open_codes = {block.opcode.code for block in blocks}
    if code in (D3DSIO_BREAK, D3DSIO_BREAKC, D3DSIO_BREAKP) and open_codes.isdisjoint(_LOOPS):
        raise BytecodeError(instruction.offset, f"{name} is outside any loop")
    # A subroutine may read the counter of the loop that calls it.
    if in_main and D3DSIO_LOOP not in open_codes:
        if any(operand.index and operand.index.register.bank is Bank.LOOP for operand in instruction.operands()):
            raise BytecodeError(instruction.offset, f"{name} reads aL outside any loop")


def _check_limit(instruction: Instruction, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise BytecodeError(instruction.offset, f"the shader has more than {limit} {what}")
