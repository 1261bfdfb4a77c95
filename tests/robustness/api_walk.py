"""A seeded walk over the whole public API, which finds the calls by introspection.

For a long campaign: ``PYTHONPATH=tests python -m robustness.api_walk FIRST_SEED LAST_SEED``.
"""

import collections
import contextlib
import functools
import inspect
import random
import re
import reprlib
import sys
import tempfile
import traceback
import warnings
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np
from robustness import api_values
from robustness.api_values.direct3d import BEHAVIOURS
from robustness.api_values.wrong import wrong_value
from robustness.draw_bounds import checked_draws
from robustness.drawing_kit import *

import d3d2gl
import d3d2gl.d3dx
from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.window import desktop

#: Waiting for as long as it is told is all that ``Sleep`` does. A program implements ``ID3DXInclude`` itself.
#: ``memmove`` and ``memset`` trust a bare address, as ctypes' own do.
LEFT_OUT = {"Sleep", "ID3DXInclude", "memmove", "memset"}
if not all(map(find_spec, ["fontTools", "manifold3d"])):  # Where they are missing, test_mesh_text.py says so.
    LEFT_OUT |= {"D3DXCreateText", "D3DXCreateTextA", "D3DXCreateTextW"}
#: Their other methods without a capital are for d3d2gl itself.
EXTENSIONS = {"counters", "reset_counters", "glsl", "set_merging", "pump", "poll", "post", "resize", "destroy"}
#: How d3d2gl's own messages read. They may name an argument in words, as "the file name".
_OWN_WORDING = r" must be .+, not \w+$|out parameters are returned"
#: Wrong values that an object keeps without a look, and that a later call finds.
_KEPT_FROM_EARLIER = r"state manager|frame's|container|each link of|the (mesh|skin) must"
_KEPT_OF_A_KIND = 12
_KEPT_WITHOUT_REFERENCES = (
    Window, D3DXFRAME, ID3DXAllocateHierarchy, ID3DXLoadUserData, ID3DXSaveUserData, ID3DXAnimationCallbackHandler
)  # fmt: skip
#: How many more turns the calls get that lead to deep states.
_EXTRA_TURNS = {
    **dict.fromkeys(["SetRenderState", "SetTextureStageState", "SetSamplerState", "SetTexture", "StretchRect"], 12),
    **dict.fromkeys(["DrawPrimitive", "DrawIndexedPrimitive", "DrawPrimitiveUP", "DrawIndexedPrimitiveUP"], 4),
    **dict.fromkeys(["SetRenderTarget", "SetDepthStencilSurface", "CreateTexture", "CreateRenderTarget"], 5),
    **dict.fromkeys(["SetStreamSource", "SetFVF", "SetIndices", "EndStateBlock", "Clear", "Issue", "ColorFill"], 4),
    **dict.fromkeys(["UpdateSurface", "UpdateTexture", "GetRenderTargetData", "CreateOffscreenPlainSurface"], 4),
    **dict.fromkeys(["GetSurfaceLevel", "UnlockRect", "ProcessVertices", "Begin", "Draw", "Flush"], 3),
    **dict.fromkeys(["BeginPass", "CommitChanges", "EndPass", "End", "AdvanceTime", "Face", "EndScene"], 3),
}


class Call(NamedTuple):
    interface: type | None
    name: str
    function: object

    def __str__(self):
        return f"{self.interface.__name__}.{self.name}" if self.interface else self.name


@functools.cache
def public_calls():
    names = {name: getattr(module, name) for module in (d3d2gl, d3d2gl.d3dx) for name in module.__all__}
    calls = []
    for name, value in sorted(names.items()):
        if name in LEFT_OUT:
            continue
        if inspect.isfunction(value):
            calls.append(Call(None, name, value))
        elif inspect.isclass(value) and name.startswith(("IUnknown", "IDirect", "ID3DX", "Window")):
            methods = inspect.getmembers(value, inspect.isfunction)
            calls += [Call(value, *method) for method in methods if method[0][0].isupper() or method[0] in EXTENSIONS]
    return calls


def drawing_calls():
    """The part of the API that changes what a draw does, for walks that go deeper."""
    starts = "Set", "Draw", "Create", "Clear", "Light", "Process", "EndStateBlock", "GetSurfaceLevel", "Stretch"
    interfaces = IDirect3DDevice9, IDirect3DTexture9
    return [call for call in public_calls() if call.interface in interfaces and call.name.startswith(starts)]


def buffer_calls():
    """The calls that settle which bytes a draw reads, and enough others to keep draws apart."""
    pattern = r"Buffer9\.(Lock|Unlock|PreLoad)$|Device9\.(Draw\w*Primitive|Process|Create\w+Buffer|CreateVertexDecl|"
    pattern += r"SetStream|SetIndices|SetFVF|SetVertex(Declaration|Shader)$|SetTransform|EndStateBlock)"
    return [call for call in public_calls() if re.search(pattern, str(call))]


def object_calls():
    """The methods of D3DX's and DirectInput's objects, whose states take many calls to reach."""
    has_state = ("ID3DXEffect", "ID3DXAnimationController", "ID3DXRenderTo", "IDirectInputDevice8")
    return [call for call in public_calls() if str(call).startswith(has_state)]


@functools.cache
def parameters_of(call):
    """Each positional parameter, and what makes its right values."""
    if call.interface is ID3DXTextureShader and hasattr(ID3DXConstantTable, call.name):  # It passes them on.
        signature = inspect.signature(getattr(ID3DXConstantTable, call.name))
        listed = [p for p in signature.parameters.values() if p.name != "pDevice"]
    else:
        listed = list(inspect.signature(call.function).parameters.values())
    inputs = [p for p in listed[bool(call.interface) :] if p.kind <= p.POSITIONAL_OR_KEYWORD and p.name != "c_style"]
    return [(p, api_values.right_values(call, p)) for p in inputs]


def _numpy_settings(call, values):
    """D3DX's maths computes with floats as they come. If they are numpy's, so are the warnings for an overflow."""
    floats = [value for (p, _), value in zip(parameters_of(call), values, strict=False) if p.annotation is float]
    is_maths = call.function.__module__.startswith("d3d2gl.d3dx.maths")
    return {"all": "ignore"} if is_maths and any(isinstance(v, (np.generic, np.ndarray)) for v in floats) else {}


def _place(error):
    frames = traceback.extract_tb(error.__traceback__)
    where = [frames[0], *(frame for frame in frames if frame.filename.startswith(d3d2gl.__path__[0]))][-1]
    return f"{where.filename}:{where.lineno}"


def _describe(value):
    with contextlib.suppress(Exception):
        return reprlib.repr(value)
    return type(value).__name__


class Walk:
    def __init__(self, seed, wrong_share=0.4, flags=None):
        self.seed, self.random, self._wrong_share = seed, random.Random(seed), wrong_share
        with checked_draws() as self.reads_outside:
            self.device = new_device(flags or self.random.choice(BEHAVIOURS))
        self._defaults = self.device.CreateStateBlock(D3DSBT_ALL)
        for _ in range(1000):  # The walk releases this device too, which must outlast it.
            self.device.AddRef()
        api_values.write_files(self.device)
        self._objects, self._strangers, self._views = collections.defaultdict(list), api_values.stock(new_device()), []
        for each in api_values.stock(self.device):
            self._keep(each)
            if hasattr(each, "AddRef") and self.random.random() > wrong_share:
                each.AddRef()  # A walk with few wrong arguments is to get deep, so most of its objects last.
        self.device.SetFVF(SCREEN_FVF)
        self.device.SetStreamSource(0, self.pick(IDirect3DVertexBuffer9), 0, 64)
        self.succeeded, self.faults = set(), {}
        #: For the makers: the call, the object that it is a method of, and its arguments so far.
        self.call, self.receiver, self.earlier = None, None, []
        self.history = []

    def pick(self, interface):
        if interface is IDirect3DDevice9 and self.random.random() < 0.97:
            return self.device
        found = [each for kind, kept in self._objects.items() if issubclass(kind, interface) for each in kept]
        return self.random.choice(found or [self.device])

    def pick_any(self):
        """Of any interface: living, released, or of another device."""
        return self.random.choice(self._strangers) if self.random.random() < 0.5 else self.pick(object)

    def _keep(self, result):
        if isinstance(result, memoryview):
            self._views = [*self._views[-20:], result]
        elif isinstance(result, (tuple, list)):
            for item in result[:40]:
                self._keep(item)
        elif hasattr(result, "Release") or isinstance(result, _KEPT_WITHOUT_REFERENCES):
            is_foreign = getattr(result, "_device", self.device) is not self.device
            kept = self._strangers if is_foreign else self._objects[type(result)]
            if result not in kept:
                kept.append(result)
            if len(kept) > _KEPT_OF_A_KIND and not is_foreign:
                kept.pop(self.random.randrange(len(kept)))

    def _arguments(self, call):
        """The values, and the names of the parameters that were given wrong ones."""
        values, parameters, wrong = [], parameters_of(call), []
        self.earlier = values
        for _, make in parameters:
            values.append(make(self))
        values = [self.random.choice([None, 0]) if value is None else value for value in values]
        if values and self.random.random() < self._wrong_share:
            for index in set(self.random.choices(range(len(values)), k=self.random.choice([1, 1, 1, 2]))):
                values[index] = wrong_value(self, values[index])
                wrong.append(parameters[index][0].name)
        if self.random.random() < self._wrong_share / 20:
            return self.random.choice([values[:-1], [*values, wrong_value(self, None)]]), ["argument"]
        return values, wrong

    def step(self, call):
        self.call, self.receiver, function = call, None, call.function
        if call.interface:
            self.receiver = self.pick(call.interface)
            if not isinstance(self.receiver, call.interface):
                return
            function = getattr(self.receiver, call.name)
        values, wrong = self._arguments(call)
        self.history.append((call, values))
        try:
            with warnings.catch_warnings(action="error"), np.errstate(**_numpy_settings(call, values)):
                self._keep(function(*values))
                if call.interface is IDirect3DDevice9 and call.name.startswith("Draw"):
                    self._draw_again(function, values)
            self.succeeded.add(call)
        except D3DError as error:
            if error.hresult == D3DERR_DRIVERINTERNALERROR:  # Invalid GLSL is an OpenGL error too.
                self._fault("the driver refused a shader", error.message)
        except TypeError as error:
            self._judge(error, wrong)
        except Exception as error:
            self._fault(f"{type(error).__name__} at {_place(error)}", str(error))
        if self._views and self.random.random() < 0.1:
            view = self.random.choice(self._views)
            if not view.readonly:
                np.frombuffer(view, "u1")[:256:4] = self.random.choice([0, 1, 5, 63, 255])
        # Asking sends the pending batch, so odd seeds ask seldom and let batches grow.
        if (self.seed % 2 == 0 or self.random.random() < 0.02) and (error := gl_error(self.device)):
            self._fault(f"OpenGL error {error:#x} after {call.name}", "")
        if self.reads_outside:
            self._fault("a read outside a buffer, by this call or a draw that waited", self.reads_outside.pop())

    def _draw_again(self, draw, values):
        """Repeated draws are the ones that merge, into one call or into instances."""
        moves = self.random.random() < 0.5
        for _ in range(self.random.choice([0, 0, 3])):
            if moves:
                self.device.SetTransform(D3DTS_WORLD, D3DXMatrixRotationZ(self.random.random()))
            draw(*values)

    def _judge(self, error, wrong):
        if not wrong and not re.search(_KEPT_FROM_EARLIER, str(error)):
            self._fault(f"TypeError for right arguments at {_place(error)}", str(error))
        is_a_callbacks_own = any(map(callable, self.history[-1][1]))
        if wrong and not is_a_callbacks_own and not re.search("|".join([*wrong, _OWN_WORDING]), str(error)):
            self._fault(f"TypeError that names none of {wrong} at {_place(error)}", str(error))

    def _fault(self, kind, detail):
        call, values = self.history[-1]
        described = f"{call}({', '.join(map(_describe, values))})"
        self.faults.setdefault(kind, f"seed {self.seed}, step {len(self.history)}: {described} {detail[:200]}")

    def run(self, calls=None):
        """Makes every call at least once, in a random order."""
        deck = [call for call in calls or public_calls() for _ in range(1 + _EXTRA_TURNS.get(call.name, 0))]
        self.random.shuffle(deck)
        for call in deck:
            self.step(call)

    def assert_still_draws(self):
        """With no ``Reset``, which could hide damage."""
        device = self.device
        with contextlib.suppress(D3DError):
            device.EndStateBlock()
        self._defaults.Apply()
        for index in range(1, 4):
            device.SetRenderTarget(index, None)
        device.SetRenderTarget(0, device.CreateRenderTarget(SIDE, SIDE, D3DFMT_A8R8G8B8))
        device.SetDepthStencilSurface(device.CreateDepthStencilSurface(SIDE, SIDE, D3DFMT_D24S8))
        assert_draws(device)
        assert not self.reads_outside


@contextlib.contextmanager
def scratch_surroundings():
    """A folder for whatever the calls write, and windows that never show."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), desktop.virtual_desktop():
        yield


def campaign(seeds):
    seen = set()
    for seed in seeds:
        with scratch_surroundings():
            walk = Walk(seed, wrong_share=(0.7, 0.4, 0.1)[seed % 3])
            walk.run()
            walk.run(drawing_calls() + object_calls() * 2 + buffer_calls() * 4)
            for kind in walk.faults.keys() - seen:
                print(f"{kind}\n    {walk.faults[kind]}", flush=True)
            seen |= walk.faults.keys()
            walk.assert_still_draws()


if __name__ == "__main__":
    campaign(range(int(sys.argv[1]), int(sys.argv[2]) + 1))
