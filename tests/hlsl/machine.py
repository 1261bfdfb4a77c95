"""Runs bytecode of models 2 and 3, and vs_1_1, in Python, as Microsoft's reference describes each instruction.

A draw costs the driver a compilation, which is too slow for thousands of shaders. A test holds this to the device.
"""

import math
import operator
import struct
from ctypes import c_float

from d3d2gl.api.names import *
from d3d2gl.bytecode import decode
from d3d2gl.bytecode.form import Bank
from d3d2gl.d3dx import D3DXGetShaderConstantTable
from shaders import cases

_FIXED_NAMES = {"v": "color", "t": "texcoord", "oD": "color", "oT": "texcoord", "oC": "color"}
_NUMBER_TYPES = {Bank.BOOL: "i", Bank.INT: "4i", Bank.FLOAT: "4f"}


def _mul(a, b):
    return a * b if a and b else 0.0


def _dot(a, b, size):
    return sum(map(_mul, a[:size], b[:size]))


def _rsq(x):
    return abs(x) ** -0.5 if x else cases.FLOAT_MAX


def _log(x):
    return math.log2(abs(x)) if x else -cases.FLOAT_MAX


def _exp(x):
    return math.inf if x > 128 else 2.0**x


def _frc(x):
    return x % 1 if math.isfinite(x) else math.nan


_BY_COMPONENT = {
    "mov": lambda a: a,
    "mova": lambda a: math.floor(a + 0.5) if math.isfinite(a) else a,
    "add": operator.add,
    "sub": operator.sub,
    "mul": _mul,
    "mad": lambda a, b, c: _mul(a, b) + c,
    "lrp": lambda a, b, c: _mul(a, b - c) + c,
    "min": min,
    "max": max,
    "abs": abs,
    "frc": _frc,
    "sge": operator.ge,
    "slt": operator.lt,
    "sgn": lambda a, *_: (a > 0) - (a < 0),
    "cmp": lambda a, b, c: b if a >= 0 else c,
    "dsx": lambda _: 0.0,
    "dsy": lambda _: 0.0,
}
_SCALAR = {
    "rcp": lambda a: 1 / a[3] if a[3] else cases.FLOAT_MAX,
    "rsq": lambda a: _rsq(a[3]),
    "exp": lambda a: _exp(a[3]),
    "log": lambda a: _log(a[3]),
    "pow": lambda a, b: _exp(_mul(b[3], _log(a[3]))),
    "dp3": lambda a, b: _dot(a, b, 3),
    "dp4": lambda a, b: _dot(a, b, 4),
    "dp2add": lambda a, b, c: _dot(a, b, 2) + c[3],
}
_WHOLE = {
    "nrm": lambda a: [_mul(x, _rsq(_dot(a, a, 3))) for x in a],
    "sincos": lambda a, *_: [math.cos(a[3]), math.sin(a[3]), 0, 0] if abs(a[3]) < 3.2 else [math.nan] * 4,
    "expp": lambda a: [_exp(a[3] - _frc(a[3])), _frc(a[3]), _exp(a[3]), 1],
    "lit": lambda a: [1, max(a[0], 0), _exp(a[3] * _log(a[1])) if min(a[:2]) > 0 else 0, 1],
    "dst": lambda a, b: [1, _mul(a[1], b[1]), a[2], b[3]],
}


class Dropped(Exception):
    """By ``texkill``."""


class Machine:
    """A temporary holds NaN until it is written, so that reading it too early shows."""

    def __init__(self, code):
        self.shader = decode(bytes(code))
        self.table = D3DXGetShaderConstantTable(code)
        self._partners, opened = {}, []
        for position, instruction in enumerate(self.shader.instructions):
            name = instruction.opcode.name
            if name in ("else", "endif", "endrep", "endloop"):
                self._partners[opened.pop()] = position
            if name.startswith(("if", "else", "rep", "loop")):
                opened.append(position)

    def constants(self):
        for number in range(self.table.GetDesc().Constants):
            yield from self.table.GetConstantDesc(self.table.GetConstant(None, number))[0]

    def run(self, inputs, uniforms=()):
        """Inputs and outputs go by names such as ``texcoord0``. ``uniforms`` has rows, in place of defaults."""
        self._registers, self._inputs, self._samplers = {}, inputs, {}
        for each in self.constants():
            if each.RegisterSet == 3:
                self._samplers |= {each.RegisterIndex + n: (each.Name, n) for n in range(each.RegisterCount)}
                continue
            bank = [*_NUMBER_TYPES][each.RegisterSet]
            default = struct.iter_unpack(_NUMBER_TYPES[bank], bytes(each.DefaultValue or b""))
            rows = uniforms[each.Name, bank] if (each.Name, bank) in uniforms else default
            for number, row in zip(range(each.RegisterCount), rows, strict=False):
                self._registers[bank, each.RegisterIndex + number] = [*row, 0, 0, 0][:4]
        self._declared, self._outputs = [], {}
        self._block(0, len(self.shader.instructions))
        for name, (bank, number), mask in self._declared:
            values = self._registers.get((bank, number), [math.nan] * 4)
            self._outputs[name] = [x if axis in mask else math.nan for axis, x in zip("xyzw", values, strict=True)]
        return self._outputs

    def sample(self, sampler, name, point):
        return cases.texel(*point[:2]) if all(map(math.isfinite, point[:2])) else [math.nan] * 4

    def _block(self, position, end):
        """Whether ``break`` ended it."""
        instructions = self.shader.instructions
        while position < end:
            instruction = instructions[position]
            name, _, comparison = instruction.opcode.name.partition("_")
            sources = [self._read(source) for source in instruction.sources]
            if name in ("if", "break"):
                holds = getattr(operator, comparison)(sources[0][3], sources[1][3]) if comparison else True
                holds = holds and bool(comparison or not sources or sources[0][0])
            if name == "break" and holds:
                return True
            if name == "else" or (name == "if" and not holds):
                position = self._partners[position]
            elif name in ("rep", "loop"):
                self._repeat(position, name == "loop", *sources[-1][:3])
                position = self._partners[position]
            elif instruction.destination:
                self._execute(instruction, name, sources)
            position += 1
        return False

    def _repeat(self, position, counts, rounds, start, step):
        outer = self._registers.get((Bank.LOOP, 0), [0] * 4)
        for count in range(rounds):
            self._registers[Bank.LOOP, 0] = [start + count * step] * 4 if counts else outer
            if self._block(position + 1, self._partners[position]):
                break
        self._registers[Bank.LOOP, 0] = outer

    def _read(self, source):
        bank, number = source.register
        number += self._read(source.index)[0] if source.index else 0
        values = self._registers.get((bank, number), [0.0 if bank is Bank.FLOAT else math.nan] * 4)
        values = [values["xyzw".index(axis)] for axis in source.swizzle]
        values = [abs(x) for x in values] if source.modifier in (D3DSPSM_ABS, D3DSPSM_ABSNEG) else values
        return [-x for x in values] if source.modifier in (D3DSPSM_NEG, D3DSPSM_ABSNEG) else values

    def _execute(self, instruction, name, sources):
        target = instruction.destination
        bank, number = register = target.register
        fixed = f"{_FIXED_NAMES[bank.prefix]}{number}" if bank.prefix in _FIXED_NAMES else str(register)
        label = str(instruction.semantic or fixed).replace("oPos", "position0")
        values = self._registers.setdefault(register, [math.nan] * 4)
        if name.startswith("def"):
            bits = struct.pack("<4I", *(value % 2**32 for value in (*instruction.values, 0, 0, 0)[:4]))
            values[:] = struct.unpack("<4f" if name == "def" else "<4i", bits)
            return
        if name == "texkill":
            assert not any(map(math.isnan, values)), "texkill reads all four components"
            if min(values) < 0:
                raise Dropped
            return
        if name == "dcl" and bank in (Bank.OUTPUT, Bank.SAMPLER):
            self._declared += [(label, register, target.mask)] * (bank is Bank.OUTPUT)
            return
        result = self._inputs[label] if name == "dcl" else self._result(instruction, name, sources)
        for lane in map("xyzw".index, target.mask):
            value = c_float(result[lane]).value
            values[lane] = min(max(0.0, value), 1.0) if target.modifiers & D3DSPDM_SATURATE else value
        if bank in (Bank.RASTER_OUT, Bank.ATTRIBUTE_OUT, Bank.TEXCOORD_OUT, Bank.COLOR_OUT, Bank.DEPTH_OUT):
            self._outputs[label] = values

    def _result(self, instruction, name, sources):
        if name in _BY_COMPONENT:
            return list(map(_BY_COMPONENT[name], *sources))
        if name in _SCALAR:
            return [_SCALAR[name](*sources)] * 4
        if name in _WHOLE:
            return _WHOLE[name](*sources)
        point = [_mul(x, _SCALAR["rcp"](sources[0])) for x in sources[0]] if name == "texldp" else sources[0]
        sampler = instruction.sources[1]
        texel = self.sample(self._samplers[sampler.register.number], name, point)
        return [texel["xyzw".index(axis)] for axis in sampler.swizzle]
