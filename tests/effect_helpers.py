"""Loads effects for tests, from source and through a binary."""

import contextlib

import numpy as np
import pytest

from d3d2gl import *
from d3d2gl.d3dx import *


def compiled(source):
    return bytes(D3DXCreateEffectCompiler(source)[0].CompileEffect(0)[0])


@pytest.fixture(params=["source", "binary"])
def load(request, device):
    """Makes an effect. A test that uses it runs for source, and again for that source compiled to a binary."""

    def load(source, pool=None, flags=0, skip=None):
        data = source.encode() if request.param == "source" else compiled(source)
        return D3DXCreateEffectEx(device, data, len(data), None, None, skip, flags, pool)[0]

    return load


@contextlib.contextmanager
def in_pass(effect, index=0, flags=0):
    effect.Begin(flags)
    effect.BeginPass(index)
    yield effect
    effect.EndPass()
    effect.End()


def floats_of(value):
    return np.frombuffer(value, "f4").tolist()


def new_texture(device, pool=D3DPOOL_MANAGED):
    return device.CreateTexture(1, 1, 1, 0, D3DFMT_A8R8G8B8, pool)


def references(interface):
    interface.AddRef()
    return interface.Release()


class Recorder:
    """A state manager that notes each call and passes it on."""

    def __init__(self, device):
        self.device, self.calls = device, []

    def __getattr__(self, name):
        if not name.startswith(("Set", "Light")):
            raise AttributeError(name)
        return lambda *values: self.calls.append((name, *values)) or getattr(self.device, name)(*values)

    def take(self):
        calls, self.calls = self.calls, []
        return calls
