"""What a shader's bytecode says of itself: its inputs and outputs and, if it was compiled, its constants' names."""

import functools
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl import bytecode
from d3d2gl.api.names import *
from d3d2gl.bytecode.form import Bank
from d3d2gl.d3dx.shaders.compiled import find_comment
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.variables import Variable, read_table
from d3d2gl.translate import programmable

MATRIX_CLASSES = D3DXPC_MATRIX_ROWS, D3DXPC_MATRIX_COLUMNS
_KINDS = {D3DXRS_BOOL: "B", D3DXRS_INT4: "I", D3DXRS_FLOAT4: "F"}
#: How many registers the second source of each of these stands for
_MATRIX_ROWS = {D3DSIO_M4x4: 4, D3DSIO_M4x3: 3, D3DSIO_M3x4: 4, D3DSIO_M3x3: 3, D3DSIO_M3x2: 2}
#: The boolean registers around an instruction, each with the value that lets it run
Switches = frozenset[tuple[int, bool]]


class RegisterRange(NamedTuple):
    stage: str
    #: "F", "I" or "B", as in the names of the device's methods
    kind: str
    first: int
    length: int

    def read(self, device: Any) -> NDArray[Any]:
        """A row for each register."""
        get = getattr(device, f"Get{self.stage.title()}ShaderConstant{self.kind}")
        return np.reshape(get(self.first, self.length), (self.length, -1))

    def write(self, device: Any, values: NDArray[Any]) -> None:
        getattr(device, f"Set{self.stage.title()}ShaderConstant{self.kind}")(self.first, values, self.length)


@dataclass(frozen=True)
class Reflection:
    code: bytes
    #: "vertex" or "pixel"
    stage: str
    #: Semantics, such as "texcoord0"
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    #: The ``D3DSTT_*`` of each sampler that it reads, by the number that ``SetTexture`` takes
    samplers: dict[int, int]
    sampler_names: dict[int, str]
    #: Those of its constant table, but for the samplers
    constants: tuple[Variable, ...]
    #: For each float register that the application must set, the switches of each instruction that reads it
    reads: dict[int, set[Switches]]

    def skips(self, device: Any, variable: Variable) -> bool:
        """Whether the boolean constants turn off every instruction that reads this one."""
        if variable.register_set != D3DXRS_FLOAT4:
            return False
        numbers = range(variable.first_register, variable.first_register + variable.register_count)
        ways = [switches for number in numbers for switches in self.reads.get(number, ())]
        read = getattr(device, f"Get{self.stage.title()}ShaderConstantB")
        return bool(ways) and all(any(read(number, 1).any() != wanted for number, wanted in way) for way in ways)

    def range_of(self, variable: Variable) -> RegisterRange:
        kind = _KINDS[variable.register_set]
        return RegisterRange(self.stage, kind, variable.first_register, variable.register_count)

    @functools.cached_property
    def ranges(self) -> dict[str, list[RegisterRange]]:
        """The registers of each constant, by its name. Without a table, each float register stands for itself."""
        if not self.constants:
            return {f"c{number}": [RegisterRange(self.stage, "F", number, 1)] for number in sorted(self.reads)}
        found: dict[str, list[RegisterRange]] = {}
        for variable in self.constants:
            found.setdefault(variable.name, []).append(self.range_of(variable))
        return found


def _variables(shader: bytecode.Shader) -> list[Variable]:
    with suppress(D3DError):  # The device runs a shader whose table is damaged.
        if table := find_comment(shader, b"CTAB"):
            return [variable for variable in read_table(table).variables if variable.register_count]
    return []


def _float_reads(shader: bytecode.Shader) -> dict[int, set[Switches]]:
    defined = {each.destination.register for each in shader.instructions if each.values and each.destination}
    reads: defaultdict[int, set[Switches]] = defaultdict(set)
    branches: list[tuple[int, bool] | None] = []  # None for one that no boolean constant decides
    for instruction in shader.instructions:
        code, sources = instruction.opcode.code, instruction.sources
        for index, source in enumerate(sources):
            if source.register.bank is Bank.FLOAT:
                for row in range(_MATRIX_ROWS.get(code, 1) if index == 1 else 1):
                    reads[source.register.number + row].add(frozenset(filter(None, branches)))
        if code in (D3DSIO_IF, D3DSIO_IFC):
            register = sources[0].register
            is_switch = register.bank is Bank.BOOL and register not in defined
            branches.append((register.number, sources[0].modifier != D3DSPSM_NOT) if is_switch else None)
        elif code == D3DSIO_ELSE and (switch := branches[-1]):
            branches[-1] = switch[0], not switch[1]
        elif code == D3DSIO_ENDIF:
            branches.pop()
    own = {register.number for register in defined if register.bank is Bank.FLOAT}
    return {number: ways for number, ways in reads.items() if number not in own}


@functools.lru_cache(maxsize=256)
def reflect(code: bytes) -> Reflection:
    shader = bytecode.decode(code)
    translation, variables = programmable.translate(shader), _variables(shader)
    first_sampler = 0 if shader.is_pixel else D3DVERTEXTEXTURESAMPLER0
    sampler_names = {
        first_sampler + variable.first_register + index: variable.name + f"[{index}]" * (variable.type.elements > 1)
        for variable in variables
        if variable.register_set == D3DXRS_SAMPLER
        for index in range(variable.register_count)
    }
    return Reflection(
        code,
        "pixel" if shader.is_pixel else "vertex",
        tuple(translation.inputs),
        tuple(translation.outputs),
        {first_sampler + number: kind for number, kind in translation.samplers.items()},
        sampler_names,
        tuple(variable for variable in variables if variable.register_set != D3DXRS_SAMPLER),
        _float_reads(shader),
    )
