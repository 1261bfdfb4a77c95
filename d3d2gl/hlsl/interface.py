"""Connects an entry point's parameters and result to the shader's inputs and outputs, by their semantics."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from d3d2gl.api.names import *
from d3d2gl.bytecode.form import USAGE_NAMES, Bank, Register, Semantic
from d3d2gl.hlsl.builder import Builder
from d3d2gl.hlsl.checked import Variable
from d3d2gl.hlsl.ir import Components, Home, Operand, Value
from d3d2gl.hlsl.lanes import Lanes
from d3d2gl.hlsl.operations import Op
from d3d2gl.hlsl.targets import Target
from d3d2gl.hlsl.types import Array, Field, Numeric, Object, Struct, Type
from d3d2gl.hlsl.uniforms import vectors_of
from d3d2gl.source.files import Place, SourceError

_SEMANTIC = re.compile(r"(.*?)(\d{0,9})((?:_centroid|_pp)*)")
_OTHER_SPELLINGS = {
    "sv_position": ("position", 0),
    "sv_target": ("color", 0),
    "sv_depth": ("depth", 0),
    "sv_isfrontface": ("vface", 0),
    "diffuse": ("color", 0),
    "specular": ("color", 1),
}
# Where a version has no dcl to give a register its meaning: the first register, and how many there are.
_Fixed = dict[str, tuple[Register, int]]
_PIXEL_POSITION: _Fixed = {"vpos": (Register(Bank.MISC, 0), 1), "vface": (Register(Bank.MISC, 1), 1)}
_PS_2_INPUTS: _Fixed = {"color": (Register(Bank.INPUT, 0), 2), "texcoord": (Register(Bank.TEXTURE, 0), 8)}
_PIXEL_OUTPUTS: _Fixed = {"color": (Register(Bank.COLOR_OUT, 0), 4), "depth": (Register(Bank.DEPTH_OUT, 0), 1)}
_VS_2_OUTPUTS: _Fixed = {
    "position": (Register(Bank.RASTER_OUT, D3DSRO_POSITION), 1),
    "fog": (Register(Bank.RASTER_OUT, D3DSRO_FOG), 1),
    "psize": (Register(Bank.RASTER_OUT, D3DSRO_POINT_SIZE), 1),
    "color": (Register(Bank.ATTRIBUTE_OUT, 0), 2),
    "texcoord": (Register(Bank.TEXCOORD_OUT, 0), 8),
}


@dataclass(slots=True, eq=False, repr=False)
class Port(Home):
    """An input or output register."""

    place: Place
    usage: str
    number: int
    values: Components = ()
    is_centroid: bool = False
    semantic: Semantic | None = None
    """What its ``dcl`` says, if it needs to say anything."""

    def __str__(self) -> str:
        return f"{self.usage.upper()}{self.number}"


class _Vector(NamedTuple):
    """The components of a parameter that share one register."""

    port: Port
    indices: list[int]
    base: str


class Interface:
    def __init__(self, target: Target) -> None:
        self._target = target
        self.main_output = "color" if target.is_pixel else "position"
        self.inputs: dict[tuple[str, int], Port] = {}
        self.outputs: dict[tuple[str, int], Port] = {}

    def read(self, variable: Variable, builder: Builder) -> Components:
        values: list[Operand] = [0.0] * variable.type.size
        for port, indices, base in self._vectors(variable, is_input=True):
            port = self.inputs.setdefault((port.usage, port.number), port)
            port.values = port.values or tuple(Value(Op.INPUT, (), port, component) for component in range(4))
            given = port.values
            if port.usage == "vface":
                if len(indices) > 1 and self._target.is_model_3:
                    raise SourceError(port.place, "VFACE must have one component")
                given = Lanes(builder, given[:1]).by_sign(1.0, 0.0 if base == "bool" else -1.0).items * 4
            elif port.usage == "vpos":
                given = (*given[:2], 0.0, 0.0)
            elif base == "bool":
                given = Lanes(builder, given).differs(0.0).items
            for index, value in zip(indices, given, strict=False):
                values[index] = value
        return tuple(values)

    def write(self, variable: Variable, values: Components) -> None:
        for port, indices, _ in self._vectors(variable, is_input=False):
            if self.outputs.setdefault((port.usage, port.number), port) is not port:
                raise SourceError(port.place, f"two outputs have the semantic {port}")
            port.values = tuple(values[index] for index in indices)

    def _vectors(self, variable: Variable, is_input: bool) -> Iterator[_Vector]:
        """An array, a matrix or a structure with a semantic takes that one and those that follow it."""
        covered: Counter[Variable | Field] = Counter()
        for owner, kind, start in _leaves(variable, variable.type, 0):
            if isinstance(kind, Object) or not owner.semantic:
                name = "the result" if owner.name == "return" else f"'{owner.name}'"
                fault = f"is {kind}, so it must be uniform" if isinstance(kind, Object) else "has no semantic"
                raise SourceError(variable.place, f"{name} of the entry point {fault}")
            for indices in vectors_of(kind):
                port = self._port(variable.place, owner.semantic, is_input)
                port.number += covered[owner]
                port.is_centroid |= "centroid" in owner.modifiers
                covered[owner] += 1
                yield _Vector(port, [start + index for index in indices], kind.base)

    def _port(self, place: Place, text: str, is_input: bool) -> Port:
        match = _SEMANTIC.fullmatch(text.lower())
        assert match
        usage, first = _OTHER_SPELLINGS.get(match[1], (match[1], 0))
        if match[1] == "sv_position" and is_input and self._target.is_pixel:
            usage = "vpos"
        return Port(place, usage, first + int(match[2] or 0), is_centroid="_centroid" in match[3])

    def used_inputs(self) -> list[Port]:
        return [port for port in self.inputs.values() if any(isinstance(v, Value) and v.uses for v in port.values)]

    def allocate(self, place: Place) -> None:
        """Gives the ports their registers. An input that is not read gets none, so its semantic may be anything."""
        target = self._target
        inputs, outputs = self.used_inputs(), list(self.outputs.values())
        if target.is_pixel and target.is_model_3:
            self._place(inputs, "an input", _PIXEL_POSITION, Bank.INPUT)
        elif target.is_pixel:
            self._place(inputs, "an input", _PS_2_INPUTS)
        else:
            self._place(inputs, "an input", {}, Bank.INPUT)
        if target.is_pixel or not target.is_model_3:
            self._place(outputs, "an output", _PIXEL_OUTPUTS if target.is_pixel else _VS_2_OUTPUTS)
        else:
            self._place(outputs, "an output", {}, Bank.OUTPUT)
        main = self.main_output
        if (main, 0) not in self.outputs:
            raise SourceError(place, f"a shader for {target.name} must have the output {main.upper()}0")
        for port in self.outputs.values():
            is_whole = port.usage == main and (target.is_pixel or port.number == 0)
            scalars = ("depth",) if target.is_pixel else ("psize",) if target.is_model_3 else ("psize", "fog")
            if (is_whole and len(port.values) != 4) or (port.usage in scalars and port.values[1:]):
                raise SourceError(port.place, f"{port} must have {'four components' if is_whole else 'one component'}")

    def _place(self, ports: list[Port], role: str, fixed: _Fixed, declared: Bank | None = None) -> None:
        count = 0
        for port in ports:
            is_position = self._target.is_pixel and (port.usage, port.number) == ("position", 0)
            if port.usage in fixed and port.number < fixed[port.usage][1]:
                bank, first = fixed[port.usage][0]
                port.register = Register(bank, first + port.number)
            elif declared and port.usage in USAGE_NAMES and port.number <= MAXD3DDECLUSAGEINDEX and not is_position:
                port.register, count = Register(declared, count), count + 1
                port.semantic = Semantic(USAGE_NAMES.index(port.usage), port.number)
            else:
                advice = "; VPOS has the pixel's position, in ps_3_0" if is_position else ""
                raise SourceError(port.place, f"{port} cannot be {role} in {self._target.name}{advice}")


def _leaves(
    owner: Variable | Field, kind: Type, start: int
) -> Iterator[tuple[Variable | Field, Numeric | Object, int]]:
    """Each with the declaration whose semantic counts, which is the outermost that has one, and its first component."""
    if isinstance(kind, Array):
        for index in range(kind.length):
            yield from _leaves(owner, kind.element, start + index * kind.element.size)
    elif isinstance(kind, Struct):
        for member in kind.fields:
            yield from _leaves(owner if owner.semantic else member, member.type, start + member.offset)
    elif kind.size:
        yield owner, kind, start


def is_readable(port: Port, target: Target) -> bool:
    """Whether a pixel shader has this input."""
    if target.is_model_3:
        return port.usage in (*_PIXEL_POSITION, *USAGE_NAMES) and (port.usage, port.number) != ("position", 0)
    return port.usage in _PS_2_INPUTS and port.number < _PS_2_INPUTS[port.usage][1]
