"""Shaders: an iridescent knot with travelling pulses of light, then a bloom that blurs its brightest parts over it."""

import math
import struct

import numpy as np

from _common import ADDITIVE, OPAQUE, Demo, knot
from d3d2gl import *
from d3d2gl.d3dx import *

KNOT_VERTEX_SHADER = """
    vs_2_0                          // c0-c3: world * view * projection; c4-c6: world; c7.x: time
    def c8, 6, 1, 0, 0
    dcl_position v0
    dcl_normal v1
    dcl_texcoord v2
    mul r0.x, v2.y, c8.x            // Six pulses run along the knot
    sub r0.x, r0.x, c7.x
    frc r0.y, r0.x
    sub r0.z, c8.y, r0.y
    mul r0.z, r0.z, r0.y            // and swell it.
    mad r1.xyz, v1, r0.z, v0
    mov r1.w, c8.y
    m4x4 oPos, r1, c0
    m3x3 oT0.xyz, v1, c4
    mov oT1.xy, r0.x
"""
KNOT_PIXEL_SHADER = """
    ps_2_0
    def c0, 0.02, 0.05, 0.2, 1      // Colour when facing the camera
    def c1, 0.8, 0.15, 0.55, 0       // Colour at the rim
    def c2, 0.5, 1.1, 1, 0        // Colour of a pulse
    def c3, -0.4, 0.6, -0.69, 50    // Half vector, and shininess
    def c4, 1, 2, -1, 120
    dcl t0.xyz
    dcl t1.xy
    nrm r0.xyz, t0
    add_sat r1.x, r0.z, c4.x        // The camera looks along z, so this is 1 at the rim.
    mov r2, c0
    mad r2.xyz, c1, r1.x, r2
    dp3_sat r1.x, r0, c3
    pow r3.x, r1.x, c3.w
    add r2.xyz, r2, r3.x
    frc r1.x, t1.x
    mad r1.x, r1.x, c4.y, c4.z
    mad r1.x, r1.x, -r1.x, c4.x
    pow r3.x, r1.x, c4.w
    mad r2.xyz, c2, r3.x, r2
    mov oC0, r2
"""
TAPS = range(-5, 6)
# c0: the threshold. From c1, each tap's offset in xy and its weight in z. Instructions read one constant at a time.
BLUR_PIXEL_SHADER = "ps_2_0 \n def c31, 0, 0, 0, 0 \n dcl t0.xy \n dcl_2d s0 \n mov r2, c31" + "".join(
    f"""
    add r0.xy, t0, c{n}
    texld r1, r0, s0
    sub_sat r1, r1, c0
    mad r2, r1, c{n}.z, r2
    """
    for n in range(1, len(TAPS) + 1)
) + "mov oC0, r2"  # fmt: skip
SMALL = (160, 120)


def assemble(create, source):
    code, _ = D3DXAssembleShader(source, len(source), None, None, 0)
    shader = demo.own(create(code))
    code.Release()
    return shader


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
    taps = [(1.5 * n * x / SMALL[0], 1.5 * n * y / SMALL[1], 0.24 * math.exp(-n * n / 12), 0) for n in TAPS]
    device.SetPixelShaderConstantF(0, np.array([[threshold] * 4, *taps], "f4"), 1 + len(taps))
    fill(target, texture)


with Demo("Shaders and bloom", stretch=True) as demo:
    device = demo.device
    mesh = demo.grid(*np.moveaxis(knot(3, 4, 0.2, rows=481), -1, 0))
    knot_vertices = assemble(device.CreateVertexShader, KNOT_VERTEX_SHADER)
    knot_pixels = assemble(device.CreatePixelShader, KNOT_PIXEL_SHADER)
    blur_pixels = assemble(device.CreatePixelShader, BLUR_PIXEL_SHADER)
    (glow, glow_surface), (scratch, scratch_surface) = render_target(), render_target()
    back_buffer, depth_buffer = demo.own(device.GetRenderTarget(0)), demo.own(device.GetDepthStencilSurface())

    for seconds in demo.frames(0xFF05030F):
        world = D3DXMatrixRotationYawPitchRoll(0.5 * math.sin(seconds / 2), 0.3, seconds / 5)
        device.SetVertexShaderConstantF(0, D3DXMatrixTranspose(world * demo.look((0, 0, -9.5), (0, 0, 0))), 4)
        device.SetVertexShaderConstantF(4, D3DXMatrixTranspose(world), 3)
        device.SetVertexShaderConstantF(7, (seconds / 3, 0, 0, 0), 1)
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
