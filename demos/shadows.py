"""Effects: a temple in the evening sun, with shadow mapping, and normal maps that texture shaders make."""

import math
from pathlib import Path

import numpy as np

from _common import knot
from _sample import WALKING, Sample, walker
from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut import *

EFFECT_FILE = Path(__file__).with_suffix(".fx")
COLUMNS = 8
LIGHTING = {"Soft edges (F)": "Lit", "Softer (F)": "SoftlyLit", "Hard edges (F)": "HarshlyLit"}
TANGENT_FRAME = [
    D3DVERTEXELEMENT9(0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0),
    D3DVERTEXELEMENT9(0, 12, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_NORMAL, 0),
    D3DVERTEXELEMENT9(0, 24, D3DDECLTYPE_FLOAT2, 0, D3DDECLUSAGE_TEXCOORD, 0),
    D3DVERTEXELEMENT9(0, 32, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_TANGENT, 0),
    D3DVERTEXELEMENT9(0, 44, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_BINORMAL, 0),
    D3DDECL_END(),
]


def surface(x, y, z):
    """A grid with the tangents that normal maps need."""
    mesh = demo.own(demo.grid(x, y, z).CloneMesh(D3DXMESH_MANAGED, TANGENT_FRAME, device))
    D3DXComputeTangent(mesh, 0, 0, 0, False, None)
    return mesh


def turned(*outline, sides=48, rows=120):
    """What a line through these (radius, height) points sweeps out, with its texture spread evenly."""
    points = np.array(outline, float)
    along = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
    radius, height = (np.interp(np.linspace(0, along[-1], rows), along, each)[:, None] for each in points.T)
    angle = np.linspace(0, 2 * np.pi, sides + 1)
    return surface(radius * np.cos(angle), height, radius * np.sin(angle))


def maps(function):
    """The colours and heights that one of the file's functions gives, and the normals of those heights."""
    code, _, table = D3DXCompileShaderFromFile(EFFECT_FILE, None, None, function, "tx_1_0", 0)
    shader = demo.own(D3DXCreateTextureShader(demo.own(code)))
    table.Release()
    heights, normals = (
        demo.own(D3DXCreateTexture(device, 256, 256, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)) for _ in "hn"
    )
    D3DXFillTextureTX(heights, shader)
    D3DXComputeNormalMap(normals, heights, None, 0, D3DX_CHANNEL_ALPHA, 7.0)
    for texture in heights, normals:
        D3DXFilterTexture(texture, None, 0, D3DX_FILTER_BOX)
    return heights, normals


def material(textures, albedo, tiling, gloss=0.1, metal=0.0):
    """A parameter block, which sets all of these in one call."""
    effect.BeginParameterBlock()
    effect.SetTexture("HeightMap", textures[0])
    effect.SetTexture("NormalMap", textures[1])
    effect.SetVector("Albedo", albedo)
    effect.SetVector("Tiling", tiling)
    effect.SetFloat("Gloss", gloss)
    effect.SetFloat("Metal", metal)
    return effect.EndParameterBlock()


def draw(technique, objects):
    effect.SetTechnique(technique)
    for index in range(effect.Begin(0)):
        effect.BeginPass(index)
        for mesh, block, world in objects:
            effect.ApplyParameterBlock(block)
            effect.SetMatrix("World", world)
            effect.CommitChanges()
            mesh.DrawSubset(0)
        effect.EndPass()
    effect.End()


def reset(width, height):
    global shadow_targets, screen_targets
    size = effect.GetInt("ShadowMap@Size")
    shadow_map = device.CreateTexture(size, size, 1, D3DUSAGE_RENDERTARGET, D3DFMT_R32F, D3DPOOL_DEFAULT)
    shadow_targets = (
        shadow_map.GetSurfaceLevel(0),
        device.CreateDepthStencilSurface(size, size, D3DFMT_D24X8, 0, 0, True),
    )
    screen_targets = device.GetRenderTarget(0), device.GetDepthStencilSurface()
    for each in shadow_map, *shadow_targets, *screen_targets:
        demo.until_reset(each)
    effect.SetTexture("ShadowMap", shadow_map)


def draw_frame(seconds):
    global angle
    angle += seconds * spin.value
    objects = [*temple, (sculpture, gold, D3DXMatrixRotationY(angle) * D3DXMatrixTranslation(0, 2.8, 0))]
    x, y, z = sun.GetLightDirection()
    to_sun = D3DXVec3Normalize((x, max(y, 0.1), z))  # It does not set.
    sun_view = D3DXMatrixLookAtLH(to_sun * 12 + (0, 2.2, 0), (0, 2.2, 0), (0, 1, 0))
    effect.SetMatrix("SunViewProjection", sun_view * D3DXMatrixOrthoLH(11, 11, 1, 40))
    effect.SetVector("ToSun", D3DXVECTOR4(to_sun, 0))
    effect.SetMatrix("ViewProjection", camera.GetViewMatrix() * camera.GetProjMatrix())
    effect.SetVector("Eye", D3DXVECTOR4(camera.GetEyePt(), 1))
    effect.SetFloat("Relief", relief.value)

    for (target, depth), technique in (shadow_targets, "Depth"), (screen_targets, LIGHTING[edges.GetSelectedData()]):
        device.SetRenderTarget(0, target)
        device.SetDepthStencilSurface(depth)
        device.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0xFFFFFFFF, 1.0, 0)
        draw(technique, objects)
    draw("Backdrop", [(dome, plain, still)])
    if sun.IsBeingDragged():
        sun.OnRender9(0xFFFFE080, camera.GetViewMatrix(), camera.GetProjMatrix(), camera.GetEyePt())


camera, sun, angle = walker((1.8, 4.3, -13), (1.3, 1.3, 0), reach=20, lowest=1), CDXUTDirectionWidget(), 0.0
sun.SetLightDirection(D3DXVec3Normalize((-0.955, 0.48, 0.3)))
sun.SetRadius(6)
with Sample("Shadows and relief", camera, f"{WALKING}. The right button moves the sun.", far=150) as demo:
    device, demo.light = demo.device, sun
    effect = demo.own(D3DXCreateEffectFromFile(device, EFFECT_FILE, None, None, 0, None)[0])
    masonry, still = maps("Masonry"), D3DXMatrixIdentity()
    ground = surface(np.linspace(-70, 70, 9), 0.0, np.linspace(-70, 70, 9)[:, None])
    steps = turned((4.6, 0), (4.6, 0.25), (4.1, 0.25), (4.1, 0.5), (3.6, 0.5), (3.6, 0.75), (2.4, 0.75))
    floor = turned((2.4, 0.75), (0.9, 0.75), (0.9, 0.95), (0.6, 1.0), (0.45, 1.3), (0.7, 1.45), (0.01, 1.45))
    ring = turned((2.65, 4.3), (3.4, 4.3), (3.4, 4.7), (3.55, 4.75), (3.55, 4.95), (2.65, 4.95), (2.65, 4.3))
    column = turned((0.4, 0.75), (0.4, 0.9), (0.3, 1.0), (0.24, 4.0), (0.36, 4.15), (0.36, 4.3), sides=20, rows=60)
    marble, plain = material(maps("Flutes"), (0.85, 0.78, 0.68), (1, 2)), material(masonry, (0.9, 0.8, 0.68), (9, 1))
    temple = [
        (ground, material(masonry, (0.62, 0.5, 0.42), (40, 28), gloss=0.25), still),
        (steps, plain, still),
        (ring, plain, still),
        (floor, material(masonry, (0.7, 0.42, 0.32), (4, 1)), still),
    ]
    for bearing in np.linspace(0, 2 * math.pi, COLUMNS, endpoint=False):
        temple.append((column, marble, D3DXMatrixTranslation(3, 0, 0) * D3DXMatrixRotationY(bearing + 0.26)))
    sculpture = surface(*np.moveaxis(0.36 * knot(2, 3, 0.5), -1, 0))
    gold = material(maps("Hammered"), (1.0, 0.5, 0.1), (1, 12), gloss=2.5, metal=1.0)
    dome = turned((60, -1), (60, 20), (0.01, 60), sides=24, rows=8)

    edges = demo.choice(LIGHTING, "F")
    relief = demo.dial("Relief: {:.0%}", 0, 3, 1, step=0.05)
    spin = demo.dial("Spin: {:.1f} rad/s", -3, 3, 0.5, step=0.1)
    demo.run(draw_frame, reset)
