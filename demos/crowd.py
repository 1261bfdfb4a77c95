"""A crowd that walks, stops and waves at you. All share a skinned mesh and a skeleton; each has a controller."""

import itertools
import math
import random

import numpy as np

import _character as character
from _common import OPAQUE, TRANSLUCENT, gradient, material, noise, square, sunlight
from _sample import WALKING, Sample, walker
from d3d2gl import *
from d3d2gl.d3dx import *

WALK, WAVE = range(2)  # The tracks
WALK_SECONDS, STOP_SECONDS, FADE_SECONDS = 6.0, 3.5, 0.6
CYCLE_SECONDS = WALK_SECONDS + STOP_SECONDS
RINGS = {2.3: 6, 3.9: 10, 5.5: 13}  # How many walk round at each distance from the middle
TO_SUN, HAZE = (-0.75, 1, -0.6), 0xFFCFE3F2
FLATTEN = D3DXMatrixShadow((*TO_SUN, 0), (0, 1, 0, -0.01))
SKINS = (1, 0.8, 0.66), (0.9, 0.66, 0.48), (0.68, 0.46, 0.3), (0.45, 0.3, 0.2)
HAIRS = (0.12, 0.09, 0.08), (0.38, 0.22, 0.1), (0.92, 0.74, 0.35), (0.72, 0.28, 0.1), (0.8, 0.8, 0.82)
SHIRTS = itertools.cycle(
    [
        (0.9, 0.3, 0.25),
        (0.2, 0.62, 0.7),
        (1, 0.78, 0.25),
        (0.95, 0.95, 0.92),
        (0.55, 0.4, 0.75),
        (1, 0.55, 0.25),
        (0.3, 0.5, 0.9),
    ]
)
TROUSERS = (0.16, 0.24, 0.45), (0.22, 0.22, 0.26), (0.72, 0.62, 0.45), (0.25, 0.4, 0.6)


class Person:
    def __init__(self, radius, share, direction):
        """``share`` is how far round the ring it starts, and also how far through its walking and waving."""
        self.radius, self.direction, self.size = radius, direction, chance.uniform(0.9, 1.08)
        colours = chance.choice(SKINS), next(SHIRTS), chance.choice(TROUSERS), chance.choice(HAIRS)
        self.paints = [material(colour) for colour in (*colours, (0.1, 0.08, 0.1))]
        self.controller = demo.own(model_controller.CloneAnimationController(len(frames), 2, 2, 8))
        self.controller.SetTrackDesc(WALK, (D3DXPRIORITY_LOW, 1, 1, start := chance.random(), True))
        self.controller.SetTrackDesc(WAVE, (D3DXPRIORITY_LOW, 0, 1, chance.random(), True))
        self.next_cycle, self.turn = 0.0, None
        self.advance(head_start := (share + radius) % 1 * CYCLE_SECONDS)
        self.first_angle = share * math.tau - self.angle_after(start + head_start * WALK_SECONDS / CYCLE_SECONDS)

    def angle_after(self, walked_seconds):
        return walked_seconds * character.WALKING_SPEED / self.radius

    def fade(self, time, waving):
        self.controller.KeyTrackWeight(WAVE, waving, time, FADE_SECONDS, D3DXTRANSITION_EASEINEASEOUT)
        self.controller.KeyTrackWeight(WALK, 1 - waving, time, FADE_SECONDS, D3DXTRANSITION_EASEINEASEOUT)
        self.controller.KeyTrackSpeed(WALK, 1 - waving, time, FADE_SECONDS, D3DXTRANSITION_EASEINEASEOUT)

    def advance(self, seconds):
        """Poses the skeleton, which is this person's until the next one advances."""
        while (left := self.next_cycle - self.controller.GetTime()) <= seconds:
            self.controller.AdvanceTime(max(left, 0.0), None)
            seconds -= left
            self.next_cycle += CYCLE_SECONDS
            self.fade(self.next_cycle - STOP_SECONDS - FADE_SECONDS, 1)
            self.fade(self.next_cycle - FADE_SECONDS, 0)
        self.controller.AdvanceTime(seconds, None)

    def world(self):
        """The walking track's position says how far it has come, so it slows down as its legs do."""
        walk = self.controller.GetTrackDesc(WALK)
        angle = self.direction * (self.first_angle + self.angle_after(walk.Position))
        x, z = self.radius * math.sin(angle), self.radius * math.cos(angle)
        eye = camera.GetEyePt()
        heading, to_eye = angle + self.direction * math.pi / 2, math.atan2(eye.x - x, eye.z - z)
        # Which way to turn is settled as the turn begins, since the shorter way may change during it.
        if walk.Weight == 1 or self.turn is None:
            self.turn = math.remainder(to_eye - heading, math.tau)
        turning = D3DXMatrixRotationY(heading + self.turn * (1 - walk.Weight))
        return D3DXMatrixScaling(*[self.size] * 3) * turning * D3DXMatrixTranslation(x, 0, z)

    def bone_matrices(self):
        worlds: dict[str | None, D3DXMATRIX] = {None: self.world()}
        for name, (parent, _) in character.JOINTS.items():
            worlds[name] = frames[name].TransformationMatrix * worlds[parent]
        return [skin.GetBoneOffsetMatrix(bone) * worlds[skin.GetBoneName(bone)] for bone in range(skin.GetNumBones())]


def draw_people(poses, shadow=None):
    demo.set_states({D3DRS_VERTEXBLEND: influences - 1, D3DRS_INDEXEDVERTEXBLENDENABLE: True})
    for person, bones in poses:
        for index, combination in enumerate(combinations):
            for place, bone in enumerate(combination.BoneId):
                if bone != UNUSED32:
                    device.SetTransform(D3DTS_WORLDMATRIX(place), bones[bone])
            device.SetMaterial(shadow or person.paints[combination.AttribId])
            mesh.DrawSubset(index)
    demo.set_states({D3DRS_VERTEXBLEND: D3DVBF_DISABLE, D3DRS_INDEXEDVERTEXBLENDENABLE: False})


def plaza(size=1024):
    """Rings of paving stones on a lawn, from -8 to 8."""
    x, y = square(size)
    distance, grain = 8 * np.hypot(x, y), noise(size, 1.1)
    course = np.floor(distance / 0.4)
    along = (np.arctan2(y, x) / math.tau + 0.37 * course) * (4 * course + 4)
    joints = np.minimum(abs(distance / 0.4 % 1 - 0.5) * -0.8 + 0.4, abs(along % 1 - 0.5) * -1.2 + 0.6)
    shade = np.sin(course * 12.9 + np.floor(along % (4 * course + 4)) * 78.2) * 437.5 % 1
    stone = gradient(shade, {0: (0.9, 0.82, 0.7), 1: (1, 0.94, 0.84)})
    stone *= np.where((course % 4 == 3)[..., None], (0.92, 0.68, 0.56), 1) * np.clip(0.74 + 6 * joints, 0, 1)[..., None]
    lawn = gradient(0.5 + (grain - 0.5) * np.clip(8 - distance, 0, 1), {0: (0.36, 0.56, 0.24), 1: (0.56, 0.74, 0.34)})
    return np.where(((1.2 < distance) & (distance < 6.4))[..., None], stone * (0.92 + 0.1 * grain[..., None]), lawn)


def trees():
    """The mesh, world matrix and material of each trunk and crown."""
    places = [(9 + 9 * chance.random(), angle / 11) for angle in range(-14, 15)]
    for distance, angle in [(0, 0), *places]:
        size = chance.uniform(1.1, 1.6) if distance else 0.95
        place = D3DXMatrixScaling(size, size, size) * D3DXMatrixTranslation(0, 0, distance) * D3DXMatrixRotationY(angle)
        upright = D3DXMatrixRotationX(-math.pi / 2) * D3DXMatrixTranslation(0, 0.9, 0)
        yield trunk, upright * place, material((0.45, 0.32, 0.22))
        leaves = material(
            (chance.uniform(0.25, 0.5), chance.uniform(0.55, 0.68), 0.25) if distance else (1, 0.68, 0.76)
        )
        for x, y, z, radius in (0, 2.45, 0, 0.8), (0.55, 2, -0.2, 0.58), (-0.55, 2.05, -0.1, 0.62), (0, 1.95, 0.5, 0.6):
            yield (
                crown,
                D3DXMatrixScaling(radius, radius * 0.9, radius) * D3DXMatrixTranslation(x, y, z) * place,
                leaves,
            )


def draw_shadows(poses):
    """Everything again, flattened onto the ground. The stencil buffer lets each pixel be darkened only once."""
    device.SetTransform(D3DTS_VIEW, FLATTEN * device.GetTransform(D3DTS_VIEW))
    demo.set_states(TRANSLUCENT | {D3DRS_STENCILENABLE: True, D3DRS_STENCILFUNC: D3DCMP_EQUAL})
    device.SetRenderState(D3DRS_STENCILPASS, D3DSTENCILOP_INCR)
    for shape, world, _ in scenery:
        demo.draw(shape, world, shadow)
    draw_people(poses, shadow)
    demo.set_states(OPAQUE | {D3DRS_STENCILENABLE: False})


def draw_frame(seconds):
    poses = []
    for person in people[: round(count.value)]:
        person.advance(seconds * speed.value)
        poses.append((person, person.bone_matrices()))

    device.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, HAZE, 1.0, 0)
    demo.set_states({D3DRS_AMBIENT: 0xFF8088A0, D3DRS_NORMALIZENORMALS: True, D3DRS_FOGENABLE: True})
    demo.set_states({D3DRS_FOGTABLEMODE: D3DFOG_LINEAR, D3DRS_FOGSTART: 13.0, D3DRS_FOGEND: 48.0})
    device.SetRenderState(D3DRS_FOGCOLOR, HAZE)
    device.SetLight(0, sunlight(-D3DXVECTOR3(TO_SUN), (0.68, 0.6, 0.45)))
    device.LightEnable(0, True)

    device.SetTexture(0, paving)
    device.SetTransform(D3DTS_TEXTURE0, onto_plaza)
    device.SetTextureStageState(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT2)
    for state in (D3DSAMP_ADDRESSU, D3DSAMP_ADDRESSV):
        device.SetSamplerState(0, state, D3DTADDRESS_CLAMP)
    demo.draw(ground, D3DXMatrixIdentity(), material((1, 1, 1)))
    device.SetTexture(0, None)
    for thing in scenery:
        demo.draw(*thing)
    device.SetRenderState(D3DRS_FILLMODE, D3DFILL_WIREFRAME if wireframe.GetChecked() else D3DFILL_SOLID)
    draw_people(poses)
    device.SetRenderState(D3DRS_FILLMODE, D3DFILL_SOLID)
    if shadows.GetChecked():
        draw_shadows(poses)


camera = walker((0, 3.3, -10.2), (0, 0.55, -1), reach=20, lowest=0.6)
with Sample("Crowd", camera, WALKING, far=120) as demo:
    device, chance, frames = demo.device, random.Random(4), character.skeleton()
    body, skin = map(demo.own, character.body(device))
    *_, influences, _, combinations, mesh = skin.ConvertToIndexedBlendedMesh(body, D3DXMESH_MANAGED, len(frames), None)
    demo.own(mesh)

    model_controller = demo.own(D3DXCreateAnimationController(len(frames), 2, 2, 8))
    D3DXFrameRegisterNamedMatrices(frames["Hips"], model_controller)
    motions = (character.walking, character.STEP_SECONDS), (character.waving, character.WAVE_SECONDS)
    for track, (motion, seconds) in enumerate(motions):
        model_controller.RegisterAnimationSet(animation := demo.own(character.animation_set(motion, seconds)))
        model_controller.SetTrackAnimationSet(track, animation)
    people = [Person(r, n / size, (-1) ** ring) for ring, (r, size) in enumerate(RINGS.items()) for n in range(size)]

    x, y = square(2)
    ground, paving = demo.grid(80 * x, 0, 80 * y, repeats=10), demo.texture(plaza())
    trunk, crown = demo.shape(D3DXCreateCylinder, 0.15, 0.09, 1.8, 10, 1), demo.shape(D3DXCreateSphere, 1, 14, 9)
    scenery, shadow = list(trees()), material((0, 0, 0), glow=(0.06, 0.08, 0.22), alpha=0.38)
    onto_plaza = D3DXMatrixIdentity()
    onto_plaza._31 = onto_plaza._32 = -4.5  # The texture covers the middle tenth of the ground, and its edge the rest.

    count = demo.dial("People: {:.0f}", 1, len(people), len(people), step=1)
    speed = demo.dial("Speed: {:.2f}", 0, 3, 1, step=0.05)
    shadows, wireframe = demo.switch("Shadows", True), demo.switch("Wireframe (F)", False, "F")
    demo.run(draw_frame)
