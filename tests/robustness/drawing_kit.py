"""Devices, small resources and shaders that the robustness tests share."""

import functools
import subprocess
import sys
from pathlib import Path

import numpy as np

from d3d2gl import *
from d3d2gl.d3dx import D3DXAssembleShader

SIDE = 32
SCREEN_FVF = D3DFVF_XYZRHW | D3DFVF_DIFFUSE
SCREEN_VERTEX = np.dtype([("position", "f4", 4), ("colour", "u4")])
RED, GREEN, BLUE, BLACK = 0xFFFF0000, 0xFF00FF00, 0xFF0000FF, 0xFF000000

VERTEX_SHADERS = [
    "vs_1_1\ndcl_position v0\ndcl_color v1\ndcl_texcoord v2\nm4x4 oPos, v0, c0\nmul oD0, v1, c4\nmov oT0, v2",
    "vs_2_0\ndcl_position v0\ndcl_color v1\ndcl_texcoord1 v2\nadd oPos, v0, v2\nmova a0.x, c5.x\n"
    "mov r0, v1\nif b0\nmul r0, r0, c[a0.x + 1]\nendif\nmov oD0, r0\nmov oT0, v0",
]
PIXEL_SHADERS = [
    "ps_1_1\ntex t0\nmad r0, t0, v0, c0",
    "ps_2_0\ndcl v0\nmul r0, v0, c1\nmov oC0, r0\nmov oC1, c0",
]


@functools.cache
def assembled(source):
    return bytes(D3DXAssembleShader(source)[0])


def parameters(**changes):
    fields = {
        "BackBufferWidth": SIDE,
        "BackBufferHeight": SIDE,
        "BackBufferFormat": D3DFMT_A8R8G8B8,
        "SwapEffect": D3DSWAPEFFECT_DISCARD,
        "Windowed": True,
        "EnableAutoDepthStencil": True,
        "AutoDepthStencilFormat": D3DFMT_D24S8,
    }
    return D3DPRESENT_PARAMETERS(**fields | changes)


def new_device(flags=D3DCREATE_HARDWARE_VERTEXPROCESSING):
    return Direct3DCreate9(D3D_SDK_VERSION).CreateDevice(0, D3DDEVTYPE_HAL, None, flags, parameters())


def gl_error(device):
    def read():
        device._context.sync("test")
        return device._context.gl.GetError()

    return device._gate.admit("test", read)


def filled(buffer, data):
    memcpy(buffer.Lock(0, 0, 0), data)
    buffer.Unlock()
    return buffer


def vertex_buffer(device, data, usage=0, fvf=0):
    return filled(device.CreateVertexBuffer(memoryview(data).nbytes, usage, fvf, D3DPOOL_DEFAULT), data)


def index_buffer(device, indices, dtype="u2", usage=0):
    data, index_format = np.array(indices, dtype), {"u2": D3DFMT_INDEX16, "u4": D3DFMT_INDEX32}[dtype]
    return filled(device.CreateIndexBuffer(data.nbytes, usage, index_format, D3DPOOL_DEFAULT), data)


def quad(colour, left=0, top=0, right=SIDE, bottom=SIDE):
    """A strip that covers exactly these pixels."""
    corners = [((x - 0.5, y - 0.5, 0.5, 1), colour) for y in (top, bottom) for x in (left, right)]
    return np.array(corners, SCREEN_VERTEX)


def draw_quad(device, colour, *edges):
    device.SetFVF(SCREEN_FVF)
    device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, quad(colour, *edges), SCREEN_VERTEX.itemsize)


def clear(device, colour=BLACK):
    device.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, colour, 1.0, 0)


def colours(source):
    """The pixels as ``D3DCOLOR``s."""
    return surface_to_array(source).take([2, 1, 0, 3], axis=2).view("u4")[..., 0]


def assert_draws(device):
    """With default states, the device draws a known picture."""
    clear(device, BLUE)
    draw_quad(device, RED, 4, 8, 20, 16)
    expected = np.full_like(colours(device), BLUE)
    expected[8:16, 4:20] = RED
    assert np.array_equal(colours(device), expected)
    assert gl_error(device) == 0


def run_program(source):
    """In a process of its own, with this module's names."""
    start = f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r}); from drawing_kit import *\n"
    command = [sys.executable, "-X", "faulthandler", "-W", "error", "-c", start + source]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)
