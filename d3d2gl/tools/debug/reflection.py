"""What a shader's bytecode says of itself: its inputs and outputs and, if it was compiled, its constants' names."""

import functools
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl import bytecode
from d3d2gl.api.names import *
from d3d2gl.d3dx.shaders.compiled import find_comment
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.variables import Variable, read_table
from d3d2gl.translate import programmable

MATRIX_CLASSES = D3DXPC_MATRIX_ROWS, D3DXPC_MATRIX_COLUMNS
_GETTER_SUFFIXES = {D3DXRS_BOOL: "B", D3DXRS_INT4: "I", D3DXRS_FLOAT4: "F"}


class Reflection(NamedTuple):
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

    def registers(self, device: Any, variable: Variable) -> NDArray[Any]:
        """What the device holds for a constant, a row for each register."""
        read = getattr(device, f"Get{self.stage.title()}ShaderConstant{_GETTER_SUFFIXES[variable.register_set]}")
        return np.reshape(read(variable.first_register, variable.register_count), (variable.register_count, -1))


def _variables(shader: bytecode.Shader) -> list[Variable]:
    with suppress(D3DError):  # The device runs a shader whose table is damaged.
        if table := find_comment(shader, b"CTAB"):
            return [variable for variable in read_table(table).variables if variable.register_count]
    return []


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
    )
