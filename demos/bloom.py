"""HLSL: an iridescent knot with travelling pulses of light, then a bloom that blurs its brightest parts over it."""

import math
import struct
from pathlib import Path

import numpy as np

from _common import ADDITIVE, OPAQUE, Demo, knot
from d3d2gl import *
from d3d2gl.d3dx import *

SHADERS = Path(__file__).with_name("bloom.hlsl")
SMALL = (160, 120)


def compile_shader(create, function, profile):
    """Returns the shader, and the table that sets its constants by name."""
    code, _, constants = D3DXCompileShaderFromFile(SHADERS, None, None, function, profile, 0)
    shader = demo.own(create(code))
    code.Release()
    return shader, demo.own(constants)


def render_target():
    texture = demo.own(device.CreateTexture(*SMALL, 1, D3DUSAGE_RENDERTARGET, D3DFMT_X8R8G8B8, D3DPOOL_DEFAULT))
    return texture, demo.own(texture.GetSurfaceLevel(0))


def fill(target, texture):
    """Covers a surface with a texture."""
    device.SetTexture(0, texture)
    device.SetRenderTarget(0, target)
    size = target.GetDesc()
    corners = [(u * size.Width - 0.5, v * size.Height - 0.5, 0, 1, u, v) for v in (0, 1) for u in (0, 1)]
    device.SetFVF(D3DFVF_XYZRHW | D3DFVF_TEX1)
    device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, b"".join(struct.pack("6f", *corner) for corner in corners), 24)


def blur(target, texture, x, y, threshold):
    blur_constants.SetFloatArray(device, "stride", (1.5 * x / SMALL[0], 1.5 * y / SMALL[1]), 2)
    blur_constants.SetFloat(device, "threshold", threshold)
    fill(target, texture)


with Demo("Shaders and bloom", stretch=True) as demo:
    device = demo.device
    mesh = demo.grid(*np.moveaxis(knot(3, 4, 0.2, rows=481), -1, 0))
    knot_vertices, knot_constants = compile_shader(device.CreateVertexShader, "knot_vertex", "vs_2_0")
    knot_pixels, _ = compile_shader(device.CreatePixelShader, "knot_pixel", "ps_2_0")
    blur_pixels, blur_constants = compile_shader(device.CreatePixelShader, "blur_pixel", "ps_2_0")
    (glow, glow_surface), (scratch, scratch_surface) = render_target(), render_target()
    back_buffer, depth_buffer = demo.own(device.GetRenderTarget(0)), demo.own(device.GetDepthStencilSurface())

    for seconds in demo.frames(0xFF05030F):
        world = D3DXMatrixRotationYawPitchRoll(0.5 * math.sin(seconds / 2), 0.3, seconds / 5)
        knot_constants.SetMatrix(device, "world", world)
        knot_constants.SetMatrix(device, "worldViewProjection", world * demo.look((0, 0, -9.5), (0, 0, 0)))
        knot_constants.SetFloat(device, "seconds", seconds)
        device.SetVertexShader(knot_vertices)
        device.SetPixelShader(knot_pixels)
        demo.set_states(OPAQUE | {D3DRS_ZENABLE: D3DZB_TRUE})
        mesh.DrawSubset(0)

        device.SetVertexShader(None)
        device.SetPixelShader(blur_pixels)
        device.SetRenderState(D3DRS_ZENABLE, D3DZB_FALSE)
        device.SetDepthStencilSurface(None)  # It is multisampled, and the small targets are not.
        device.SetSamplerState(0, D3DSAMP_ADDRESSU, D3DTADDRESS_CLAMP)
        device.SetSamplerState(0, D3DSAMP_ADDRESSV, D3DTADDRESS_CLAMP)
        device.StretchRect(back_buffer, None, glow_surface, None, D3DTEXF_LINEAR)
        blur(scratch_surface, glow, 1, 0, threshold=0.35)
        blur(glow_surface, scratch, 0, 1, threshold=0)

        device.SetPixelShader(None)
        demo.set_states(ADDITIVE)
        fill(back_buffer, glow)
        device.SetTexture(0, None)
        device.SetDepthStencilSurface(depth_buffer)
