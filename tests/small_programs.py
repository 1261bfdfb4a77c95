"""The start of the small programs that the debug layer and the inspector are tested on."""

import textwrap
from contextlib import contextmanager

from d3d2gl.observer import add_observer, remove_observer
from d3d2gl.tools.inspector import Recorder

#: A 64x64 device with lighting off, and a camera at z = -3 that looks at the origin.
PRELUDE = '''
import struct
from contextlib import contextmanager

from d3d2gl import *
from d3d2gl.d3dx import *

parameters = D3DPRESENT_PARAMETERS(
    64, 64, D3DFMT_A8R8G8B8, SwapEffect=D3DSWAPEFFECT_DISCARD, Windowed=True,
    EnableAutoDepthStencil=True, AutoDepthStencilFormat=D3DFMT_D24S8, Flags=D3DPRESENTFLAG_LOCKABLE_BACKBUFFER,
)
d3d = Direct3DCreate9(D3D_SDK_VERSION)
device = d3d.CreateDevice(0, D3DDEVTYPE_HAL, None, D3DCREATE_HARDWARE_VERTEXPROCESSING, parameters)
state = device.SetRenderState
state(D3DRS_LIGHTING, False)
device.SetTransform(D3DTS_VIEW, D3DXMatrixLookAtLH((0, 0, -3), (0, 0, 0), (0, 1, 0)))
device.SetTransform(D3DTS_PROJECTION, D3DXMatrixPerspectiveFovLH(1, 1, 1, 100))
EVERYTHING = D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL
CORNERS = (0, 0), (1, 0), (0, 1), (1, 1)
WHITE = D3DMATERIAL9((1, 1, 1, 1), (1, 1, 1, 1))
draw = device.DrawPrimitiveUP


@contextmanager
def frame(clear=EVERYTHING, z=1.0):
    device.Clear(0, None, clear, 0xFF000040, z, 0)
    device.BeginScene()
    yield
    device.EndScene()
    device.Present()


def sprite(x=7.5, y=7.5, side=16, colour=0xFFFFFFFF, z=0.5, rhw=1, corners=CORNERS):
    """Sets the FVF, and returns the arguments of DrawPrimitiveUP."""
    device.SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1)
    data = b"".join(struct.pack("4fI2f", x + u * side, y + v * side, z, rhw, colour, u, v) for u, v in corners)
    return D3DPT_TRIANGLESTRIP, 2, data, 28


def wall(x=0, z=0, side=1, colour=0xFFFFFFFF, corners=CORNERS):
    """The same for a square in the world, without normals."""
    device.SetFVF(D3DFVF_XYZ | D3DFVF_DIFFUSE)
    data = b"".join(struct.pack("3fI", x + (u - 0.5) * side, (0.5 - v) * side, z, colour) for u, v in corners)
    return D3DPT_TRIANGLESTRIP, 2, data, 16


BACKWARDS = (1, 0), (0, 0), (1, 1), (0, 1)


def new_texture(side=16, colour=0xFFFFFFFF):
    texture = device.CreateTexture(side, side, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    texture.LockRect(0).pBits[:] = struct.pack("I", colour) * side * side
    texture.UnlockRect(0)
    return texture


def assemble(source):
    """Sets a vertex or a pixel shader."""
    code, _ = D3DXAssembleShader(source, len(source), None, None, 0)
    stage = "Vertex" if source.startswith("vs") else "Pixel"
    getattr(device, f"Set{stage}Shader")(getattr(device, f"Create{stage}Shader")(code))


def compile_pixel_shader(source, profile="ps_3_0"):
    """Sets it, and returns its constant table."""
    code, _, table = D3DXCompileShader(source, len(source), None, None, "main", profile, 0)
    device.SetPixelShader(device.CreatePixelShader(code))
    return table


def new_effect():
    source = """
        float4x4 place;
        texture skin;
        sampler skin_sampler = sampler_state { Texture = <skin>; AddressU = Clamp; };
        float4 move(float4 at : POSITION) : POSITION { return mul(at, place); }
        float4 paint() : COLOR { return tex2D(skin_sampler, 0.5); }
        technique Plain { pass Only { VertexShader = compile vs_2_0 move(); PixelShader = compile ps_2_0 paint(); } }
    """
    return D3DXCreateEffect(device, source, len(source), None, None, 0, None)[0]


def new_buffer(arguments, usage=D3DUSAGE_WRITEONLY):
    _, _, data, stride = arguments
    buffer = device.CreateVertexBuffer(len(data), usage, device.GetFVF(), D3DPOOL_DEFAULT)
    buffer.Lock()[:] = data
    buffer.Unlock()
    device.SetStreamSource(0, buffer, 0, stride)
    return buffer
'''


def program(body):
    return PRELUDE + textwrap.dedent(body)


def marked_lines(source):
    """The numbers of the lines that end in ``# here``."""
    return [number for number, line in enumerate(source.splitlines(), 1) if line.endswith("# here")]


def messages(caught):
    return [f"{each.lineno}: {each.message}" for each in caught]


def execute(source, name="game.py"):
    variables = {"__name__": "game"}
    exec(compile(source, name, "exec"), variables)
    return variables


@contextmanager
def recording_frame(frame=1, pixels=()):
    """The inspector's recorder, watching a frame."""
    recorder = Recorder(frame, pixels)
    add_observer(recorder.layer)
    add_observer(recorder)
    try:
        yield recorder
    finally:
        remove_observer(recorder)
        recorder.layer.close()
