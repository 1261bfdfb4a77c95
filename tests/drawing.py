"""Helpers for pixel tests. They draw through Direct3D's own calls only, and colours are ``0xAARRGGBB``."""

import contextlib
import functools
import struct

import numpy as np
import pytest

import d3d2gl
from d3d2gl import *

SIZE = 16
WHOLE = 0, 0, SIZE, SIZE
BLACK, WHITE, RED, GREEN, BLUE = 0xFF000000, 0xFFFFFFFF, 0xFFFF0000, 0xFF00FF00, 0xFF0000FF
YELLOW, CYAN, MAGENTA = 0xFFFFFF00, 0xFF00FFFF, 0xFFFF00FF
COLORED = D3DFVF_XYZRHW | D3DFVF_DIFFUSE
TEXTURED = D3DFVF_XYZRHW | D3DFVF_TEX1
#: A clockwise strip that covers the viewport under identity transforms, with room to spare.
CORNERS = (-1.5, 1.5), (1.5, 1.5), (-1.5, -1.5), (1.5, -1.5)

_devices_in_use = []


def parameters(**changes):
    fields = {
        "BackBufferWidth": SIZE, "BackBufferHeight": SIZE, "BackBufferFormat": D3DFMT_A8R8G8B8, "Windowed": True,
        "SwapEffect": D3DSWAPEFFECT_DISCARD, "EnableAutoDepthStencil": True, "AutoDepthStencilFormat": D3DFMT_D24S8,
    }  # fmt: skip
    return D3DPRESENT_PARAMETERS(**fields | changes)


def new_device(flags=D3DCREATE_HARDWARE_VERTEXPROCESSING, **changes):
    device = Direct3DCreate9(D3D_SDK_VERSION).CreateDevice(0, D3DDEVTYPE_HAL, None, flags, parameters(**changes))
    _devices_in_use.append(device)
    return device


#: Which of the ways in ``drivers`` the devices take.
driver_paths = "own paths"
_kept_device = functools.cache(lambda _paths: new_device())


def reused_device():
    """One device serves test after test, so that each shader is compiled once."""
    device = _kept_device(driver_paths)
    device.Reset(parameters())
    _devices_in_use.append(device)
    return device


@pytest.fixture
def device():
    """A 16x16 device in its default state, cleared to black."""
    device = reused_device()
    clear(device)
    return device


def _opengl_error(context):
    context.sync("test")
    return context.gl.GetError()


@pytest.fixture(autouse=True)
def no_opengl_error():
    yield
    devices, _devices_in_use[:] = _devices_in_use[:], []
    for device in devices:
        if device._count:
            assert device._gate.admit("test", _opengl_error, device._context) == 0


class near:
    """Equal to the colours within ``tolerance`` steps of this one in every channel."""

    def __init__(self, color, tolerance=1):
        self.color, self.tolerance = color, tolerance

    def __eq__(self, other):
        return all(abs(a - b) <= self.tolerance for a, b in zip(channels(self.color), channels(other), strict=True))

    def __repr__(self):
        return f"near({self.color:#010x} = {self.color})"


def channels(color):
    """Alpha, red, green and blue."""
    return tuple(int(color).to_bytes(4, "big"))


def rgba(red, green, blue, alpha=1.0):
    return D3DCOLOR_RGBA(*(round(255 * min(max(value, 0), 1)) for value in (red, green, blue, alpha)))


def grey(level):
    return rgba(level, level, level)


@contextlib.contextmanager
def refused(*words, code=D3DERR_INVALIDCALL):
    """The calls within must fail with this code, and a message that has these words."""
    with pytest.raises(D3DError) as caught:
        yield
    assert caught.value.hresult == code
    assert not [word for word in words if word not in str(caught.value)], str(caught.value)


def pack(*values):
    """Floats as floats, ints as DWORDs, bytes as they are, and sequences item by item."""
    return b"".join(map(_packed, values))


def _packed(value):
    if isinstance(value, (tuple, list)):
        return pack(*value)
    return value if isinstance(value, bytes) else struct.pack("<f" if isinstance(value, float) else "<I", value)


def floats(*values):
    return tuple(map(float, values))


def at(x, y, z=0.5, rhw=1):
    """A pretransformed position."""
    return floats(x, y, z, rhw)


def translation(x=0, y=0, z=0):
    matrix = np.eye(4)
    matrix[3, :3] = x, y, z
    return matrix


def render_states(device, **states):
    for name, value in states.items():
        device.SetRenderState(getattr(d3d2gl, f"D3DRS_{name}"), value)


def stage_states(device, stage, **states):
    for name, value in states.items():
        device.SetTextureStageState(stage, getattr(d3d2gl, f"D3DTSS_{name}"), value)


def sampler_states(device, sampler=0, **states):
    for name, value in states.items():
        device.SetSamplerState(sampler, getattr(d3d2gl, f"D3DSAMP_{name}"), value)


def declare(device, *elements):
    """Sets a declaration of (stream, offset, type, usage, usage index) elements."""
    listed = [D3DVERTEXELEMENT9(*element[:3], D3DDECLMETHOD_DEFAULT, *element[3:]) for element in elements]
    device.SetVertexDeclaration(device.CreateVertexDeclaration([*listed, D3DDECL_END()]))


def clear(device, color=BLACK, z=1.0, stencil=0):
    device.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, color, z, stencil)


def draw(device, fvf, vertices, kind=D3DPT_TRIANGLESTRIP):
    """With None for ``fvf``, the current declaration stays."""
    n = len(vertices)
    counts = {D3DPT_POINTLIST: n, D3DPT_LINELIST: n // 2, D3DPT_LINESTRIP: n - 1, D3DPT_TRIANGLELIST: n // 3}
    if fvf is not None:
        device.SetFVF(fvf)
    device.DrawPrimitiveUP(kind, counts.get(kind, n - 2), pack(vertices), len(pack(vertices[0])))


def quad(rect=WHOLE, z=0.5, rhw=1):
    """A clockwise strip whose edges lie between pixels."""
    left, top, right, bottom = rect
    return [at(x - 0.5, y - 0.5, z, rhw) for y in (top, bottom) for x in (left, right)]


def colored_quad(color, rect=WHOLE, z=0.5):
    return [(corner, color) for corner in quad(rect, z)]


def fill(device, color, rect=WHOLE, z=0.5):
    draw(device, COLORED, colored_quad(color, rect, z))


def show(device, texture, uv=(0, 0, 1, 1), rect=WHOLE):
    """Draws the part ``uv`` (left, top, right, bottom) of a texture."""
    coordinates = [floats(u, v) for v in uv[1::2] for u in uv[::2]]
    device.SetTexture(0, texture)
    draw(device, TEXTURED, list(zip(quad(rect), coordinates, strict=True)))


def sample(device, texture, *coordinates):
    """The colour that a texture has at three coordinates."""
    device.SetTexture(0, texture)
    draw(device, TEXTURED | D3DFVF_TEXCOORDSIZE3(0), [(corner, floats(*coordinates)) for corner in quad()])
    return pixel(device)


def write_rows(locked, rows):
    """Rows of colours, or of bytes, into a locked rectangle."""
    for y, row in enumerate(map(pack, rows)):
        locked.pBits[y * locked.Pitch : y * locked.Pitch + len(row)] = row


def paint(texture, rows, level=0, rect=None, flags=0):
    write_rows(texture.LockRect(level, rect, flags), rows)
    texture.UnlockRect(level)


def solid(color, width, height=None):
    return [[color] * width] * (height or width)


def new_texture(device, rows, pool=D3DPOOL_MANAGED, usage=0):
    texture = device.CreateTexture(len(rows[0]), len(rows), 1, usage, D3DFMT_A8R8G8B8, pool)
    paint(texture, rows)
    return texture


def new_surface(device, rows, pool=D3DPOOL_SYSTEMMEM):
    surface = device.CreateOffscreenPlainSurface(len(rows[0]), len(rows), D3DFMT_A8R8G8B8, pool)
    write_rows(surface.LockRect(None, 0), rows)
    surface.UnlockRect()
    return surface


def new_target(device, size=SIZE, pixel_format=D3DFMT_A8R8G8B8, samples=0):
    return device.CreateRenderTarget(size, size, pixel_format, samples, 0, False)


def target_texture(device, size=SIZE, levels=1, usage=0, pixel_format=D3DFMT_A8R8G8B8):
    return device.CreateTexture(size, size, levels, D3DUSAGE_RENDERTARGET | usage, pixel_format, D3DPOOL_DEFAULT)


def rewrite(buffer, data, offset=0, flags=0):
    buffer.Lock(offset, len(data), flags)[:] = data
    buffer.Unlock()
    return buffer


def vertex_buffer(device, vertices, usage=0, pool=D3DPOOL_DEFAULT):
    return rewrite(device.CreateVertexBuffer(len(pack(vertices)), usage, 0, pool), pack(vertices))


def index_buffer(device, indices, dtype="u2", pool=D3DPOOL_DEFAULT):
    data, index_format = np.array(indices, dtype).tobytes(), D3DFMT_INDEX16 if dtype == "u2" else D3DFMT_INDEX32
    return rewrite(device.CreateIndexBuffer(len(data), 0, index_format, pool), data)


def contents(surface, dtype="u4"):
    """The rows of a lockable surface."""
    height, locked = surface.GetDesc().Height, surface.LockRect(None, D3DLOCK_READONLY)
    rows = np.frombuffer(bytes(locked.pBits), dtype).reshape(height, -1)
    surface.UnlockRect()
    return rows


def read(device, surface=None, dtype="u4"):
    """The rows of a render target, by default the current one."""
    surface = surface or device.GetRenderTarget(0)
    described = surface.GetDesc()
    copy = device.CreateOffscreenPlainSurface(described.Width, described.Height, described.Format, D3DPOOL_SYSTEMMEM)
    device.GetRenderTargetData(surface, copy)
    return contents(copy, dtype)


def pixel(device, x=SIZE // 2, y=SIZE // 2):
    return int(read(device)[y, x])


def colors(device, surface=None):
    return set(read(device, surface).ravel().tolist())


def quarters(device):
    """The colours at the centres of the target's quarters, row by row."""
    return read(device)[SIZE // 4 :: SIZE // 2, SIZE // 4 :: SIZE // 2].ravel().tolist()


def covered(device, color=None):
    """The (x, y) of the pixels that have this colour, or any but black."""
    rows = read(device)
    return {(x, y) for y, x in np.argwhere(rows != BLACK if color is None else rows == color).tolist()}


def area(left, top, right, bottom):
    return {(x, y) for x in range(left, right) for y in range(top, bottom)}
