"""Effects: a sunset in high dynamic range, with adaptation, bloom and tone mapping. Hold Space to clip instead."""

import math
import struct
from pathlib import Path

from _common import HEIGHT, WIDTH, Demo
from d3d2gl import *
from d3d2gl.d3dx import *

# Each ball's orbit (radius, starting angle and height), and its radius, colour and glow
BALLS = [
    ((0.0, 0.0, 1.35), 1.15, (0.95, 0.95, 0.95), 0),
    ((2.3, 3.3, 0.85), 0.65, (1.0, 0.75, 0.35), 0),
    ((2.3, 6.1, 0.7), 0.5, (0.95, 0.5, 0.4), 0),
    ((1.9, 3.9, 2.3), 0.16, (0.1, 0.55, 1.0), 25),
    ((1.9, 5.0, 0.45), 0.13, (1.0, 0.12, 0.45), 40),
]


class Target:
    """A texture to draw to."""

    def __init__(self, width, height, kind=D3DFMT_A16B16G16R16F):
        self.texture = demo.own(device.CreateTexture(width, height, 1, D3DUSAGE_RENDERTARGET, kind, D3DPOOL_DEFAULT))
        self.surface = demo.own(self.texture.GetSurfaceLevel(0))
        self.texel = 1 / width, 1 / height
        device.ColorFill(self.surface, None, 0)


def draw_scene(seconds):
    for index, ((reach, start, height), radius, colour, glow) in enumerate(BALLS):
        angle = start + seconds / 4
        centre = reach * math.cos(angle) - 0.5, height + 0.1 * math.sin(seconds + index), reach * math.sin(angle)
        effect.SetValue(f"Balls[{index}]", struct.pack("8f", *centre, radius, *colour, glow), 32)
    eye = 1.5 * math.sin(seconds / 5), 1.5, -8.0
    effect.SetMatrix("ViewProjection", demo.look(eye, (0, 1.05, 0)))
    effect.SetVector("Eye", eye)
    effect.SetFloat("Time", seconds)
    effect.SetTechnique("Scene")
    effect.Begin(0)
    effect.BeginPass(0)
    for index in range(len(BALLS)):
        effect.SetInt("Which", index)
        effect.CommitChanges()
        sphere.DrawSubset(0)
    effect.EndPass()
    effect.BeginPass(1)
    sphere.DrawSubset(0)
    effect.EndPass()
    effect.End()


def run_filter(technique, source, surface):
    device.SetRenderTarget(0, surface)
    size = surface.GetDesc()
    corners = [(u * size.Width - 0.5, v * size.Height - 0.5, 0, 1, u, v) for v in (0, 1) for u in (0, 1)]
    effect.SetTexture("Source", source.texture)
    effect.SetVector("Texel", source.texel)
    effect.SetTechnique(technique)
    effect.Begin(0)
    effect.BeginPass(0)
    device.SetFVF(D3DFVF_XYZRHW | D3DFVF_TEX1)
    device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, b"".join(struct.pack("6f", *corner) for corner in corners), 24)
    effect.EndPass()
    effect.End()


with Demo("High dynamic range", stretch=True, depth=False) as demo:
    device = demo.device
    effect = demo.own(D3DXCreateEffectFromFile(device, Path(__file__).with_suffix(".fx"), None, None, 0, None)[0])
    sphere = demo.shape(D3DXCreateSphere, 1.0, 64, 48)
    scene, small, across, bloom = (Target(WIDTH // n, HEIGHT // n) for n in (1, 4, 4, 4))
    adapted, next_adapted = (Target(1, 1, D3DFMT_R32F) for _ in range(2))
    back_buffer = demo.own(device.GetRenderTarget(0))
    device.SetDepthStencilSurface(demo.own(device.CreateDepthStencilSurface(WIDTH, HEIGHT, D3DFMT_D24X8, 0, 0, True)))
    device.SetRenderState(D3DRS_ZENABLE, D3DZB_TRUE)
    effect.SetTexture("Adapted", adapted.texture)
    effect.SetTexture("Bloom", bloom.texture)
    before = -math.inf

    for seconds in demo.frames(0):
        device.SetRenderTarget(0, scene.surface)
        device.Clear(0, None, D3DCLEAR_ZBUFFER, 0, 1.0, 0)
        draw_scene(seconds)
        run_filter("Shrink", scene, small.surface)

        effect.SetFloat("Adaptation", 1 - math.exp(2 * (before - seconds)))
        run_filter("Adapt", small, next_adapted.surface)
        adapted, next_adapted, before = next_adapted, adapted, seconds
        effect.SetTexture("Adapted", adapted.texture)

        run_filter("BlurAcross", small, across.surface)
        run_filter("BlurDown", across, bloom.surface)
        run_filter("Clipped" if GetAsyncKeyState(VK_SPACE) else "ToneMapped", scene, back_buffer)
