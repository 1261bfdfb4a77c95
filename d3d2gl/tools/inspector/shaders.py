"""A draw's shaders: their text, and their constants by name."""

import functools
import os
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.d3dx import D3DXDisassembleShader
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.types import Type
from d3d2gl.d3dx.shaders.variables import Variable
from d3d2gl.hlsl import origin_of
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.reflection import MATRIX_CLASSES, Reflection
from d3d2gl.tools.inspector.pool import Pool
from d3d2gl.tools.inspector.states import matrix_text, vector_text

_BASE_NAMES = {D3DXPT_BOOL: "bool", D3DXPT_INT: "int"}
_REGISTER_LETTERS = {D3DXRS_BOOL: "b", D3DXRS_INT4: "i", D3DXRS_FLOAT4: "c"}


@functools.lru_cache(maxsize=256)
def _assembly(code: bytes) -> str:
    return bytes(D3DXDisassembleShader(code).GetBufferPointer()).rstrip(b"\0").decode(errors="replace")


def _type_text(kind: Type) -> str:
    size = f"{kind.rows}x{kind.columns}" if kind.kind in MATRIX_CLASSES else str(kind.columns)
    return _BASE_NAMES.get(kind.base, "float") + size * (kind.kind != D3DXPC_SCALAR)


def _leaves(variable: Variable, name: str) -> Iterator[tuple[str, Variable]]:
    """The scalars, vectors and matrices within that have registers, each with its name in HLSL."""
    if variable.type.elements > 1:
        for index in range(min(variable.type.elements, variable.register_count)):
            yield from _leaves(variable.element(index), f"{name}[{index}]")
    elif variable.type.members:
        for member in variable.members():
            yield from _leaves(member, f"{name}.{member.name}")
    elif variable.register_count:
        yield name, variable


def _value_text(leaf: Variable, registers: NDArray[Any]) -> str:
    """As HLSL sees it. A matrix lacks the rows or columns that the compiler dropped."""
    kind = leaf.type
    if leaf.register_set == D3DXRS_BOOL:
        values = registers.reshape(1, -1)
    else:
        values = registers[:, : kind.rows].T if kind.kind == D3DXPC_MATRIX_COLUMNS else registers[:, : kind.columns]
    if kind.base == D3DXPT_BOOL:
        return ", ".join("true" if value else "false" for value in values.ravel())
    return matrix_text(values.tolist()) if len(values) > 1 else vector_text(values[0].tolist())


def _register_text(leaf: Variable) -> str:
    first, last = leaf.first_register, leaf.first_register + leaf.register_count - 1
    return f"{_REGISTER_LETTERS[leaf.register_set]}{first}" + f"–{last}" * (last > first)


class ShaderReader:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._texts: dict[str, int] = {}
        #: The last value of each constant, and its rows in the pool
        self._constants: dict[Variable, tuple[bytes, int]] = {}

    def text(self, text: str) -> int:
        if text not in self._texts:
            self._texts[text] = self._pool.add(text)
        return self._texts[text]

    def files(self, code: bytes) -> dict[str, int]:
        """The HLSL that a shader was compiled from, by the name of each file."""
        origin = origin_of(code)
        return {name: self.text(text) for name, text in origin.files.items()} if origin else {}

    def texts(self, draw: Draw) -> int:
        """For each stage, its HLSL if that is known, its assembly, and the GLSL."""
        found: list[dict[str, Any]] = []
        for shader in draw.reflections.values():
            title = f"{shader.stage.title()} shader"
            if origin := origin_of(shader.code):
                source = {"files": self.files(shader.code), "file": origin.file, "line": origin.line}
                found.append({"title": f"{title} {origin.entry}, {os.path.basename(origin.file)}", **source})
            found.append(
                {"title": f"{title}'s assembly", "text": self.text(_assembly(shader.code)), "open": not origin}
            )
        for stage, text in draw.device.glsl(draw.primitive_type)._asdict().items():
            is_open = stage != "vertex" and not draw.reflections
            found += [{"title": f"GLSL {stage} stage", "text": self.text(text), "open": is_open}] if text else []
        return self._pool.add(found)

    def constants(self, draw: Draw) -> int:
        """For each shader that names its constants, a title and each constant's rows."""
        return self._pool.add(
            [
                [f"{shader.stage.title()} shader", [self._constant(draw, shader, each) for each in shader.constants]]
                for shader in draw.reflections.values()
                if shader.constants
            ]
        )

    def _constant(self, draw: Draw, shader: Reflection, variable: Variable) -> int:
        registers = shader.range_of(variable).read(draw.device)
        if self._constants.get(variable, (None,))[0] != registers.tobytes():
            rows = []
            for name, leaf in _leaves(variable, variable.name):
                own = np.asarray(registers[leaf.first_register - variable.first_register :][: leaf.register_count])
                rows.append([name, _value_text(leaf, own), f"{_type_text(leaf.type)}, {_register_text(leaf)}"])
            self._constants[variable] = registers.tobytes(), self._pool.add(rows)
        return self._constants[variable][1]
