"""Compiles HLSL and runs it on the shader tests' rig, in either stage."""

import functools

import numpy as np
from hlsl.machine import Machine
from hlsl.rules import broken_rules
from shaders.rig import PASS_ON, Rig

from d3d2gl.d3dx import *
from d3d2gl.hlsl.listening import Listener, listening
from d3d2gl.hlsl.validator import validate

_VERTEX_MAIN = """
void entry(inout float4 position : POSITION, inout float4 t : TEXCOORD0) { t = result(t); }
"""
_PIXEL_MAIN = """
float4 entry(float4 t : TEXCOORD0) : COLOR { return result(t); }
"""


class Checks(Listener):
    def __init__(self):
        self.misfits = []

    def after_pass(self, name, code):
        validate(code, counts_uses=name != "lowering")

    def misfit(self, place, cause):
        self.misfits.append(cause)


def compiled(source, profile="ps_3_0", entry="main", flags=0, checks=None):
    """The intermediate form is validated after each pass."""
    with listening(checks or Checks()):
        return D3DXCompileShader(source, len(source), None, None, entry, profile, flags)


def machine_for(source, profile, entry="main"):
    """Its bytecode must keep the profile's rules."""
    machine = Machine(compiled(source, profile, entry)[0])
    assert not broken_rules(machine.shader, profile)
    return machine


def misfits(source, profile):
    compiled(source, profile, checks=(checks := Checks()))
    return " ".join(checks.misfits)


def listing(code):
    return bytes(D3DXDisassembleShader(code)).rstrip(b"\0").decode()


@functools.cache
def rig():
    return Rig()


@functools.cache
def _partner(profile):
    stage = "ps" if profile.startswith("vs") else "vs"
    return D3DXAssembleShader(PASS_ON[f"{stage}_{max(profile[3], '2')}"])[0]


class Program:
    """A shader with the entry point ``main``, or one made around ``float4 result(float4 t)``."""

    def __init__(self, source, profile, flags=0):
        has_main = "main(" in source
        source += "" if has_main else _VERTEX_MAIN if profile.startswith("vs") else _PIXEL_MAIN
        self.code, _, self.table = compiled(source, profile, "main" if has_main else "entry", flags)
        self._profile = profile

    def __call__(self, **uniforms):
        """Uniforms that the compiler dropped are passed over."""
        device = rig().device
        self.table.SetDefaults(device)
        for name, value in uniforms.items():
            if self.table.GetConstantByName(None, name):
                self.table.SetFloatArray(device, name, np.ravel(value).astype("f4"), np.size(value))
        return np.array(rig().run(self.code, _partner(self._profile)))


def literal(value):
    return "{" + ", ".join(map(repr, np.ravel(value).astype(float).tolist())) + "}"


def padded(value):
    """As a ``float4`` holds it: a scalar is repeated, and a short vector ends in zeros."""
    value = np.ravel(value).astype(float)
    return np.full(4, value[0]) if value.size == 1 else np.pad(value, (0, 4 - value.size))
