"""The crowd's character, made from numbers: a skeleton, a skinned body, a walk and a wave. It faces along z."""

import numpy as np

from _common import grid_faces, grid_normals
from d3d2gl import *
from d3d2gl.d3dx import *

SKIN, SHIRT, TROUSERS, HAIR, DARK = range(5)  # The subsets
STEP_SECONDS, WAVE_SECONDS = 1.0, 0.7
WALKING_SPEED = 1.15
SIDES = {"Left": -1, "Right": 1}

#: Each joint's parent, and where it is while the character stands with its arms hanging.
JOINTS = {"Hips": (None, (0, 0.8, 0)), "Chest": ("Hips", (0, 0.98, 0)), "Head": ("Chest", (0, 1.33, 0))}
for side, x in SIDES.items():
    JOINTS[side + "Arm"] = "Chest", (0.225 * x, 1.23, 0)
    JOINTS[side + "Forearm"] = side + "Arm", (0.225 * x, 0.99, 0)
    JOINTS[side + "Thigh"] = "Hips", (0.095 * x, 0.76, 0)
    JOINTS[side + "Shin"] = side + "Thigh", (0.095 * x, 0.42, 0)
    JOINTS[side + "Foot"] = side + "Shin", (0.095 * x, 0.09, 0)
BONES = list(JOINTS)


def offset_from_parent(name):
    parent, place = JOINTS[name]
    return np.subtract(place, JOINTS[parent][1] if parent else 0)


def skeleton():
    frames = {name: D3DXFRAME(name, D3DXMatrixTranslation(*offset_from_parent(name))) for name in JOINTS}
    for name, (parent, _) in JOINTS.items():
        if parent:
            D3DXFrameAppendChild(frames[parent], frames[name])
    return frames


def turned(heights, radii, x=0.0, z=0.0, depth=1.0, columns=13):
    """The grid of points on a shape that is turned round an upright axis, from its bottom up."""
    around = np.linspace(0, 2 * np.pi, columns)
    radii, heights = np.asarray(radii)[:, None], np.asarray(heights)[:, None]
    return np.stack(np.broadcast_arrays(x + radii * np.cos(around), heights, z + depth * radii * np.sin(around)), -1)


def ball(centre, radii, rows=7, columns=11):
    angles = np.linspace(0.02, np.pi - 0.02, rows)
    return turned(-np.cos(angles), np.sin(angles), columns=columns) * radii + centre


def limb(bottom, top, radii, x=0.0, depth=1.0, rows=8, columns=11):
    """A tube with rounded ends, whose radius goes through these values from the bottom up."""
    shares, cap = np.linspace(0, 1, rows), np.array([1.55, 1.0, 0.5])
    lower, upper = min(radii[0], 0.09), min(radii[-1], 0.09)
    heights = np.r_[bottom - lower * np.sin(cap), bottom + shares * (top - bottom), top + upper * np.sin(cap[::-1])]
    middle = np.interp(shares, np.linspace(0, 1, len(radii)), radii)
    return turned(heights, np.r_[radii[0] * np.cos(cap), middle, radii[-1] * np.cos(cap[::-1])], x, 0, depth, columns)


def body_parts():
    """Each part's subset, its points, and the bones that run down through it, from the top."""
    yield SHIRT, limb(0.86, 1.21, (0.185, 0.17, 0.19, 0.2), depth=0.7, rows=6, columns=15), ["Chest", "Hips"]
    yield TROUSERS, ball((0, 0.79, 0), (0.18, 0.13, 0.122)), ["Hips"]
    yield SKIN, limb(1.26, 1.38, (0.055, 0.055), rows=2, columns=9), ["Head"]
    yield SKIN, ball((0, 1.5, 0.01), (0.165, 0.175, 0.16), 11, 17), ["Head"]
    yield SKIN, ball((0, 1.48, 0.168), (0.025, 0.022, 0.025), 5, 7), ["Head"]
    yield HAIR, ball((0, 1.555, -0.03), (0.18, 0.158, 0.18), 11, 17), ["Head"]
    smile = ball((0, 0, 0), (0.009, 0.05, 0.009), 9, 5)[..., [1, 2, 0]]
    yield DARK, smile + (0, 1.418, 0.15) + smile[..., :1] ** 2 * (0, 8, 0), ["Head"]
    for side, x in SIDES.items():
        arm, leg = [side + "Arm", side + "Forearm"], [side + "Thigh", side + "Shin"]
        yield DARK, ball((0.06 * x, 1.52, 0.153), (0.018, 0.026, 0.014), 5, 7), ["Head"]
        yield SHIRT, limb(0.84, 1.22, (0.048, 0.056, 0.068), 0.225 * x), arm
        yield SKIN, ball((0.225 * x, 0.755, 0), (0.05, 0.07, 0.042)), arm[1:]
        yield TROUSERS, limb(0.13, 0.76, (0.06, 0.07, 0.09), 0.095 * x, rows=12), leg
        yield DARK, ball((0.095 * x, 0.055, 0.045), (0.068, 0.058, 0.135)), [side + "Foot"]


def weights_along(heights, bones):
    """A row for each vertex. Across a joint, the weight passes smoothly from the upper bone to the lower."""
    weights = np.zeros((len(heights), len(BONES)))
    joint = max(bones, key=BONES.index)  # The child's place is where the two meet.
    above = np.clip((heights - JOINTS[joint][1][1]) / 0.14 + 0.5, 0, 1)
    weights[:, BONES.index(bones[0])] += (above := above * above * (3 - 2 * above))
    weights[:, BONES.index(bones[-1])] += 1 - above
    return weights


def body(device):
    """The mesh and its skin."""
    vertices, faces, subsets, weights = [], [], [], []
    for subset, points, bones in body_parts():
        faces.append(grid_faces(*points.shape[:2]) + sum(map(len, vertices)))
        vertices.append(np.concatenate([points, grid_normals(points)], -1).reshape(-1, 6))
        subsets += [subset] * len(faces[-1])
        weights.append(weights_along(vertices[-1][:, 1], bones))
    vertices, weights, fvf = np.concatenate(vertices), np.concatenate(weights), D3DFVF_XYZ | D3DFVF_NORMAL

    mesh = D3DXCreateMeshFVF(len(subsets), len(vertices), D3DXMESH_SYSTEMMEM, fvf, device)
    memcpy(mesh.LockVertexBuffer(0), vertices.astype("f4"))
    memcpy(mesh.LockIndexBuffer(0), np.concatenate(faces))
    memcpy(mesh.LockAttributeBuffer(0), np.array(subsets, "u4"))
    mesh.UnlockVertexBuffer()
    mesh.UnlockIndexBuffer()
    mesh.UnlockAttributeBuffer()

    skin = D3DXCreateSkinInfoFVF(len(vertices), fvf, len(BONES))
    for bone, name in enumerate(BONES):
        moved = np.flatnonzero(weights[:, bone])
        skin.SetBoneName(bone, name)
        skin.SetBoneInfluence(bone, len(moved), moved, weights[moved, bone])
        skin.SetBoneOffsetMatrix(bone, D3DXMatrixTranslation(*np.negative(JOINTS[name][1])))
    return mesh, skin


def walking(phase):
    """Each joint's yaw, pitch and roll, and how far the hips rise."""
    swing = np.sin(phase)
    angles = {"Hips": (-0.1 * swing, 0, 0), "Chest": (0.22 * swing, 0.05, 0), "Head": (-0.1 * swing, -0.04, 0)}
    for side, x in SIDES.items():
        lift = max(0, x * np.cos(phase + 0.5)) ** 2
        angles[side + "Thigh"] = 0, -0.42 * x * swing - 0.2 * lift, 0
        angles[side + "Shin"] = 0, 0.1 + 0.95 * lift, 0
        angles[side + "Foot"] = 0, 0.15 * x * swing - 0.15 * lift, 0
        angles[side + "Arm"] = 0, 0.5 * x * swing, 0.1 * x
        angles[side + "Forearm"] = 0, -0.45 + 0.25 * x * swing, 0
    return angles, -0.035 * swing**2


def waving(phase):
    swing = np.sin(phase)
    angles = {"Chest": (0, -0.03, 0.09 + 0.025 * swing), "Head": (0, -0.16, -0.16)}
    angles |= {"RightArm": (0, 0.15, 2.2 + 0.1 * swing), "RightForearm": (0, 0, 0.6 + 0.5 * swing)}
    angles |= {"LeftArm": (0, 0, -0.25), "LeftForearm": (0, -0.25, 0)}
    angles |= {side + "Thigh": (0, 0, 0.06 * x) for side, x in SIDES.items()}
    return angles, 0


def animation_set(motion, seconds, keys=16):
    made = D3DXCreateKeyframedAnimationSet(motion.__name__, keys / seconds, D3DXPLAY_LOOP, len(BONES), 0, None)
    poses = [motion(2 * np.pi * tick / keys) for tick in range(keys + 1)]
    for name in BONES:
        turns, places = [], []
        for tick, (angles, rise) in enumerate(poses):
            turn = D3DXQuaternionRotationYawPitchRoll(*angles.get(name, (0, 0, 0)))
            turns.append(D3DXKEY_QUATERNION(tick, D3DXQuaternionConjugate(turn)))  # As a .x file has it
            places.append(
                D3DXKEY_VECTOR3(tick, D3DXVECTOR3(offset_from_parent(name) + (0, rise * (name == "Hips"), 0)))
            )
        made.RegisterAnimationSRTKeys(name, 0, len(turns), len(places), None, turns, places)
    return made
