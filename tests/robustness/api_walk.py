"""A seeded walk over the whole public API, which finds the calls by introspection.

For a long campaign: ``PYTHONPATH=tests python -m robustness.api_walk FIRST_SEED LAST_SEED``.
"""

import collections
import contextlib
import functools
import inspect
import random
import reprlib
import sys
import tempfile
import traceback
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
from robustness import api_values
from robustness.drawing_kit import *
from shaders.ctab import EVERY_KIND, shader_with

import d3d2gl
import d3d2gl.d3dx
from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.window import desktop

#: Waiting for as long as it is told is all that ``Sleep`` does. A program implements ``ID3DXInclude`` itself.
LEFT_OUT = {"Sleep", "ID3DXInclude"}
_KEPT_OF_A_KIND = 12
#: How many more turns the calls get that lead to deep states.
_EXTRA_TURNS = {
    **dict.fromkeys(["SetRenderState", "SetTextureStageState", "SetSamplerState", "SetTexture", "StretchRect"], 12),
    **dict.fromkeys(["DrawPrimitive", "DrawIndexedPrimitive", "DrawPrimitiveUP", "DrawIndexedPrimitiveUP"], 4),
    **dict.fromkeys(["SetRenderTarget", "SetDepthStencilSurface", "CreateTexture", "CreateRenderTarget"], 5),
    **dict.fromkeys(["SetStreamSource", "SetFVF", "SetIndices", "EndStateBlock", "Clear", "Issue", "ColorFill"], 4),
    **dict.fromkeys(["UpdateSurface", "UpdateTexture", "GetRenderTargetData", "CreateOffscreenPlainSurface"], 4),
    **dict.fromkeys(["GetSurfaceLevel", "UnlockRect", "ProcessVertices", "Begin", "Draw", "Flush"], 3),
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
        elif inspect.isclass(value) and name.startswith(("IUnknown", "IDirect3D", "ID3DX", "Window")):
            methods = inspect.getmembers(value, inspect.isfunction)
            is_public = (lambda n: n[0] != "_") if value in (IDirect3DDevice9, Window) else (lambda n: n[0].isupper())
            calls += [Call(value, method, function) for method, function in methods if is_public(method)]
    return calls


def drawing_calls():
    """The part of the API that changes what a draw does, for walks that go deeper."""
    starts = "Set", "Draw", "Create", "Clear", "Light", "Process", "EndStateBlock", "GetSurfaceLevel", "Stretch"
    interfaces = IDirect3DDevice9, IDirect3DTexture9
    return [call for call in public_calls() if call.interface in interfaces and call.name.startswith(starts)]


@functools.cache
def parameters_of(call):
    """Each positional parameter, and what makes its right values."""
    listed = list(inspect.signature(call.function).parameters.values())[bool(call.interface) :]
    return [(p, api_values.right_values(call.name, p)) for p in listed if p.kind is p.POSITIONAL_OR_KEYWORD]


def stock(device):
    """One or more of every interface, in the pools and usages that the copying calls need."""
    vertices = np.random.default_rng(0).uniform(-1, 9, 1024).astype("f4")
    kinds = [(0, D3DPOOL_MANAGED), (0, D3DPOOL_SYSTEMMEM), (D3DUSAGE_RENDERTARGET, D3DPOOL_DEFAULT)]
    textures = [device.CreateTexture(8, 8, 0, usage, D3DFMT_A8R8G8B8, pool) for usage, pool in kinds]
    volume = device.CreateVolumeTexture(8, 8, 4, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    return [
        *textures,
        *(texture.GetSurfaceLevel(0) for texture in textures),
        *(volume, volume.GetVolumeLevel(0), device.CreateCubeTexture(8, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)),
        *(vertex_buffer(device, vertices, usage, SCREEN_FVF) for usage in (0, D3DUSAGE_DYNAMIC)),
        *(index_buffer(device, np.arange(512) % 7, dtype) for dtype in ("u2", "u4")),
        device.CreateOffscreenPlainSurface(SIDE, SIDE, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM),
        device.CreateDepthStencilSurface(SIDE, SIDE, D3DFMT_D24S8),
        device.CreateVertexDeclaration(fvf_to_declaration(D3DFVF_XYZ | D3DFVF_DIFFUSE)),
        device.CreateVertexShader(assembled(VERTEX_SHADERS[0])),
        device.CreatePixelShader(assembled(PIXEL_SHADERS[0])),
        *(device.CreateQuery(D3DQUERYTYPE_OCCLUSION), device.GetSwapChain(0), Direct3DCreate9()),
        *(D3DXCreateSprite(device), D3DXCreateLine(device), D3DXCreateMatrixStack(0), *D3DXCreateBox(device, 1, 1, 1)),
        D3DXCreateFontIndirect(device, D3DXFONT_DESC(Height=10)),
        *(D3DXCreateBuffer(16), D3DXGetShaderConstantTable(shader_with(EVERY_KIND)), Window(SIDE, SIDE)),
    ]


def write_files(device):
    """The files that the loading calls are given, in the current folder."""
    flat, *_, volume, _, cube = stock(device)[:9]
    D3DXSaveTextureToFile("flat.png", D3DXIFF_PNG, flat)
    for name, texture in {"flat.dds": flat, "cube.dds": cube, "volume.dds": volume}.items():
        D3DXSaveTextureToFile(name, D3DXIFF_DDS, texture)
    Path("mesh.x").write_bytes(api_values.X_FILE)
    Path("shader.vsh").write_text(VERTEX_SHADERS[0])


def _numpy_settings(call, values):
    """D3DX's maths computes with floats as they come. If they are numpy's, so are the warnings for an overflow."""
    floats = [value for (p, _), value in zip(parameters_of(call), values, strict=False) if p.annotation is float]
    is_maths = call.function.__module__.startswith("d3d2gl.d3dx.maths")
    return {"all": "ignore"} if is_maths and any(isinstance(v, (np.generic, np.ndarray)) for v in floats) else {}


def _describe(value):
    with contextlib.suppress(Exception):
        return reprlib.repr(value)
    return type(value).__name__


class Walk:
    def __init__(self, seed, wrong_share=0.4, flags=None):
        self.seed, self.random, self._wrong_share = seed, random.Random(seed), wrong_share
        self.device = new_device(flags or self.random.choice(api_values.BEHAVIOURS))
        self._defaults = self.device.CreateStateBlock(D3DSBT_ALL)
        for _ in range(1000):  # The walk releases this device too, which must outlast it.
            self.device.AddRef()
        write_files(self.device)
        self._objects, self._strangers, self._views = collections.defaultdict(list), stock(new_device()), []
        self._keep([*stock(self.device), self.device.CreateStateBlock(D3DSBT_ALL)])
        self.device.SetFVF(SCREEN_FVF)
        self.device.SetStreamSource(0, self.pick(IDirect3DVertexBuffer9), 0, 64)
        self.succeeded, self.faults = set(), {}
        #: The arguments made so far for the call, and the calls made so far.
        self.earlier, self.history = [], []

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
        elif hasattr(result, "Release") or isinstance(result, Window):
            is_foreign = getattr(result, "_device", self.device) is not self.device
            kept = self._strangers if is_foreign else self._objects[type(result)]
            if result not in kept:
                kept.append(result)
            if len(kept) > _KEPT_OF_A_KIND and not is_foreign:
                kept.pop(self.random.randrange(len(kept)))

    def _arguments(self, call):
        values = self.earlier = []
        for _, make in parameters_of(call):
            values.append(make(self))
        if values and self.random.random() < self._wrong_share:
            for index in set(self.random.choices(range(len(values)), k=self.random.choice([1, 1, 1, 2]))):
                values[index] = api_values.wrong_value(self, values[index])
        if self.random.random() < self._wrong_share / 20:
            return self.random.choice([values[:-1], [*values, api_values.wrong_value(self, None)]])
        return values

    def step(self, call):
        function = call.function
        if call.interface:
            receiver = self.pick(call.interface)
            if not isinstance(receiver, call.interface):
                return
            function = getattr(receiver, call.name)
        values = self._arguments(call)
        self.history.append((call, values))
        try:
            with warnings.catch_warnings(action="error"), np.errstate(**_numpy_settings(call, values)):
                self._keep(function(*values))
            self.succeeded.add(call)
        except D3DError as error:
            if error.hresult == D3DERR_DRIVERINTERNALERROR:  # Invalid GLSL is an OpenGL error too.
                self._fault("the driver refused a shader", error.message)
        except TypeError:
            pass
        except Exception as error:
            where = [frame for frame in traceback.extract_tb(error.__traceback__) if "d3d2gl" in frame.filename][-1]
            self._fault(f"{type(error).__name__} at {where.filename}:{where.lineno}", str(error))
        if self._views and self.random.random() < 0.1:
            view = self.random.choice(self._views)
            if not view.readonly:
                np.frombuffer(view, "u1")[:256:4] = self.random.choice([0, 1, 5, 63, 255])
        # Asking sends the pending batch, so odd seeds ask seldom and let batches grow.
        if (self.seed % 2 == 0 or self.random.random() < 0.02) and (error := gl_error(self.device)):
            self._fault(f"OpenGL error {error:#x} after {call.name}", "")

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
            walk.run(drawing_calls() * 2)
            for kind in walk.faults.keys() - seen:
                print(f"{kind}\n    {walk.faults[kind]}", flush=True)
            seen |= walk.faults.keys()
            walk.assert_still_draws()


if __name__ == "__main__":
    campaign(range(int(sys.argv[1]), int(sys.argv[2]) + 1))
