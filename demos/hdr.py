"""Effects: a sunset in high dynamic range, with adaptation, bloom and tone mapping. Look away from the sun."""

import math
import struct
from pathlib import Path

from _sample import WALKING, Sample, walker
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
        texture = device.CreateTexture(width, height, 1, D3DUSAGE_RENDERTARGET, kind, D3DPOOL_DEFAULT)
        self.texture, self.surface = demo.until_reset(texture), demo.until_reset(texture.GetSurfaceLevel(0))
        self.texel = 1 / width, 1 / height
        device.ColorFill(self.surface, None, 0)


def draw_scene(seconds):
    for index, ((reach, start, height), radius, colour, glow) in enumerate(BALLS):
        angle = start + seconds / 4
        centre = reach * math.cos(angle) - 0.5, height + 0.1 * math.sin(seconds + index), reach * math.sin(angle)
        effect.SetValue(f"Balls[{index}]", struct.pack("8f", *centre, radius, *colour, glow), 32)
    effect.SetMatrix("ViewProjection", camera.GetViewMatrix() * camera.GetProjMatrix())
    effect.SetVector("Eye", D3DXVECTOR4(camera.GetEyePt(), 1))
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


def reset(width, height):
    global scene, small, across, bloom, adapted, next_adapted, back_buffer, unadapted
    scene, small, across, bloom = (Target(max(width // n, 1), max(height // n, 1)) for n in (1, 4, 4, 4))
    adapted, next_adapted = (Target(1, 1, D3DFMT_R32F) for _ in range(2))
    back_buffer, unadapted = demo.until_reset(device.GetRenderTarget(0)), True
    depth = device.CreateDepthStencilSurface(width, height, D3DFMT_D24X8, 0, 0, True)
    device.SetDepthStencilSurface(demo.until_reset(depth))
    effect.SetTexture("Adapted", adapted.texture)
    effect.SetTexture("Bloom", bloom.texture)


def draw(seconds):
    global adapted, next_adapted, unadapted, clock
    clock += seconds * speed.value
    device.SetRenderTarget(0, scene.surface)
    device.Clear(0, None, D3DCLEAR_ZBUFFER, 0, 1.0, 0)
    draw_scene(clock)
    run_filter("Shrink", scene, small.surface)

    effect.SetFloat("Adaptation", 1.0 if unadapted else (1 - math.exp(-2 * seconds)) * adapts.GetChecked())
    run_filter("Adapt", small, next_adapted.surface)
    adapted, next_adapted, unadapted = next_adapted, adapted, False
    effect.SetTexture("Adapted", adapted.texture)

    effect.SetFloat("Key", 0.23 * 2**exposure.value)
    effect.SetFloat("Glare", glare.value)
    run_filter("BlurAcross", small, across.surface)
    run_filter("BlurDown", across, bloom.surface)
    run_filter("ToneMapped" if tone_maps.GetChecked() else "Clipped", scene, back_buffer)


camera, clock = walker((0, 1.5, -8), (0, 1.05, 0), reach=25, lowest=0.3), 0.0
with Sample("High dynamic range", camera, WALKING, multisample=False) as demo:
    device = demo.device
    effect = demo.own(D3DXCreateEffectFromFile(device, Path(__file__).with_suffix(".fx"), None, None, 0, None)[0])
    sphere = demo.shape(D3DXCreateSphere, 1.0, 64, 48)
    tone_maps, adapts = demo.switch("Tone mapping (T)", True, "T"), demo.switch("The eye adapts", True)
    exposure = demo.dial("Exposure: {:+.1f} stops", -4, 4, 0, step=0.1)
    glare = demo.dial("Bloom: {:.0%}", 0, 1, 0.3, step=0.01)
    speed = demo.dial("Speed: {:.1f}", 0, 8, 1, step=0.1)
    demo.run(draw, reset)
