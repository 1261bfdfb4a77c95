"""Scripts of animation calls, each of which yields what it sees.

``d3dx/animation_answers.json`` has what they saw under Microsoft's D3DX9_43.dll. To record again, run this where
``d3d2gl`` is a binding of that library: it prints the answers.
"""

import functools
import json
import math
import random
from types import SimpleNamespace

import numpy as np

from d3d2gl import *
from d3d2gl.d3dx import *

LINEAR, EASED = D3DXTRANSITION_LINEAR, D3DXTRANSITION_EASEINEASEOUT
LOW, HIGH = D3DXPRIORITY_LOW, D3DXPRIORITY_HIGH
SCRIPTS = {}


def script(function):
    SCRIPTS[function.__name__] = function
    return function


def answers(name):
    return [float(f"{number:.5g}") for seen in SCRIPTS[name]() for number in np.ravel(seen)]


def turn(angle, axis=(0, 0, 1)):
    return *(np.divide(axis, math.hypot(*axis)) * math.sin(angle / 2)), math.cos(angle / 2)


def new_set(playback=D3DXPLAY_LOOP, callbacks=(), **frames):
    """Eight ticks a second. Each frame has dictionaries of scale, rotation and translation by tick."""
    made = D3DXCreateKeyframedAnimationSet("set", 8.0, playback, len(frames), len(callbacks), list(callbacks))
    for name, channels in frames.items():
        rows = [np.array([(tick, *value) for tick, value in keys.items()], "f4") if keys else None for keys in channels]
        made.RegisterAnimationSRTKeys(name, *map(len, channels), *rows)
    return made


def slide(distance=16, **options):
    return new_set(a=({}, {}, {0: (0, 0, 0), 16: (distance, 0, 0)}), **options)


def playing(*sets, names="a"):
    controller = D3DXCreateAnimationController(3, len(sets), len(sets), 16)
    outputs = np.full((len(names), 16), 7, "f4")
    for name, matrix in zip(names, outputs, strict=True):
        controller.RegisterAnimationOutput(name, matrix, None, None, None)
    for track, each in enumerate(sets):
        controller.RegisterAnimationSet(each)
        controller.SetTrackAnimationSet(track, each)
        controller.SetTrackDesc(track, D3DXTRACK_DESC(LOW, 1, 1, 0, True))
    return controller, outputs


def track(controller, index=0):
    desc = controller.GetTrackDesc(index)
    return desc.Priority, desc.Weight, desc.Speed, desc.Position, desc.Enable


def listener(heard):
    return SimpleNamespace(HandleCallback=lambda track, data: heard.append(10 * track + data))


@script
def blends_take_the_shorter_way():
    for first, second in (2.8, -2.8), (0.3, 0.9 + 2 * math.pi), (-1.0, 5.0):
        controller, outputs = playing(*(new_set(a=({}, {0: turn(angle, (1, 2, 3))}, {})) for angle in (first, second)))
        controller.SetTrackWeight(1, 3.0)
        controller.AdvanceTime(0.0, None)
        yield outputs
        controller.SetTrackPriority(1, HIGH)
        controller.SetPriorityBlend(0.25)
        controller.AdvanceTime(0.0, None)
        yield outputs


@script
def keys_take_the_way_that_their_signs_say():
    turns = {2: turn(2.9), 6: turn(-1.0), 8: turn(1, (1, 0, 0))}
    controller, outputs = playing(new_set(a=({0: (1, 2, 3), 8: (3, 1, 2)}, turns, {4: (1, 2, 3)})))
    for _ in range(5):
        controller.AdvanceTime(0.1875, None)
        yield outputs


@script
def outputs_may_come_and_change_after_the_first_step():
    made = new_set(a=({}, {}, {0: (0, 0, 0), 16: (8, 0, 0)}), b=({0: (2, 3, 4)}, {0: turn(1)}, {0: (0, 5, 0)}))
    controller, outputs = playing(made)
    controller.AdvanceTime(0.5, None)
    other, replacement = np.zeros((2, 16), "f4")
    controller.RegisterAnimationOutput("b", other, None, None, None)
    controller.AdvanceTime(0.5, None)
    yield from (outputs, other)
    controller.RegisterAnimationOutput("a", replacement, None, None, None)
    parts = np.zeros(3, "f4"), np.zeros(4, "f4"), np.zeros(3, "f4")
    controller.RegisterAnimationOutput("b", None, *parts)
    controller.AdvanceTime(0.5, None)
    yield from (outputs, replacement, *parts)


@script
def ramps():
    """Speed is eased only from rest. From any other, Microsoft's library moves a track further at each step."""
    for transition in LINEAR, EASED:
        controller, outputs = playing(slide(), slide(-32))
        controller.SetTrackPriority(1, HIGH)
        controller.KeyTrackWeight(0, 3.0, 0.25, 1.0, transition)
        controller.SetTrackSpeed(0, float(transition == LINEAR))
        controller.KeyTrackSpeed(0, -2.0, 0.125, 1.0, transition)
        controller.KeyPriorityBlend(0.75, 0.0, 1.25, transition)
        for _ in range(5):
            controller.AdvanceTime(0.3125, None)
            yield from (track(controller), controller.GetPriorityBlend(), outputs[0, 12])


@script
def a_clone_has_events_and_tracks_of_its_own():
    controller, outputs = playing(slide(), slide(4))
    controller.SetPriorityBlend(0.5)
    controller.KeyTrackWeight(0, 5.0, 0.0, 2.0, LINEAR)
    controller.KeyTrackSpeed(0, 3.0, 1.0, 1.0, LINEAR)
    controller.AdvanceTime(0.5, None)
    clone = controller.CloneAnimationController(3, 2, 3, 16)
    yield clone.GetTime(), clone.GetPriorityBlend(), *track(clone, 2)
    controller.SetTrackSpeed(0, -1.0)
    controller.ResetTime()
    for step in 0.75, 0.25, 1.0:
        for each in clone, controller:
            each.AdvanceTime(step, None)
            yield each.GetTime(), *track(each), outputs[0, 12]


@script
def frames_that_only_some_tracks_move():
    both = new_set(a=({}, {}, {0: (1, 0, 0)}), b=({0: (3, 3, 3)}, {}, {0: (0, 2, 0)}))
    only_a, only_b = new_set(a=({}, {}, {0: (5, 0, 0)})), new_set(b=({}, {}, {0: (0, 10, 0)}))
    controller, outputs = playing(both, only_a, only_b, names="abc")
    controller.SetTrackWeight(0, 0.25)
    for priorities in (LOW, LOW, LOW), (LOW, HIGH, LOW), (HIGH, LOW, HIGH):
        for index, priority in enumerate(priorities):
            controller.SetTrackPriority(index, priority)
        controller.SetPriorityBlend(0.25)
        controller.AdvanceTime(0.0, None)
        yield outputs[:, [0, 12, 13]]
    controller.SetTrackEnable(0, False)
    controller.AdvanceTime(1.0, None)
    yield from (outputs[:, [0, 12, 13]], track(controller))


@script
def playback():
    for kind in D3DXPLAY_LOOP, D3DXPLAY_ONCE, D3DXPLAY_PINGPONG:
        controller, outputs = playing(made := slide(playback=kind))
        yield made.GetPeriod()
        for position in -4.5, -0.25, 0.5, 2.5, 3.75, 8.25:
            controller.SetTrackPosition(0, position)
            controller.AdvanceTime(0.0, None)
            yield made.GetPeriodicPosition(position), outputs[0, 12]
        controller.ResetTime()
        yield track(controller)


@script
def callbacks():
    keys = [D3DXKEY_CALLBACK(tick, number) for number, tick in enumerate((3.0, 9.0, 13.0), 1)]
    for kind, speed in (D3DXPLAY_LOOP, 1.0), (D3DXPLAY_LOOP, -1.0), (D3DXPLAY_ONCE, 1.0):
        (controller, _), heard = playing(slide(), made := slide(playback=kind, callbacks=keys)), []
        controller.SetTrackSpeed(1, speed)
        for _ in range(14):
            controller.AdvanceTime(0.25, listener(heard))
            heard.append(0)
        yield heard
        yield [made.GetCallback(1.125, flags) for flags in range(4)]


@script
def finding_events():
    controller, _ = playing(slide(), slide())
    handles = [
        controller.KeyTrackSpeed(0, 2.0, 2.0, 1.0, EASED), controller.KeyTrackWeight(0, 0.5, 0.5, 1.0, LINEAR),
        controller.KeyTrackPosition(1, 0.25, 0.75), controller.KeyTrackEnable(1, False, 1.25),
        controller.KeyPriorityBlend(1.0, 0.25, 2.0, LINEAR), 0,
    ]  # fmt: skip
    desc = controller.GetEventDesc(handles[0])
    yield desc.Type, desc.Track, desc.StartTime, desc.Duration, desc.Transition
    for step in range(4):
        found = (
            controller.GetCurrentTrackEvent(0, D3DXEVENT_TRACKWEIGHT), controller.GetCurrentPriorityBlend(),
            controller.GetUpcomingTrackEvent(0, 0), controller.GetUpcomingTrackEvent(1, 0),
            controller.GetUpcomingPriorityBlend(0),
        )  # fmt: skip
        yield from ([handles.index(each) for each in found], track(controller), track(controller, 1))
        if step == 2:
            controller.UnkeyAllTrackEvents(0)
        controller.AdvanceTime(0.59375, None)


@script
def events_that_overlap():
    spans = (0, 2, 1, 2), (1, 2, 0.5, 1), (0, 1, 1, 1), (0, 2, 1, 0), (1, 1, 1, 1), (0, 1, -2, 1)
    for wait in 0.0, 0.25:
        for span in spans:
            controller, _ = playing(slide())
            controller.KeyTrackWeight(0, 5.0, *span[:2], LINEAR)
            if wait:
                controller.AdvanceTime(wait, None)
            controller.KeyTrackWeight(0, 0.0, *span[2:], LINEAR)
            for _ in range(4):
                controller.AdvanceTime(0.375, None)
                yield track(controller)[1]


def random_calls(seed):
    """Three sets of random keys, and random calls between the steps."""
    dice = random.Random(seed)

    def number(least, most):
        return least + int(dice.random() * (most - least) * 16) / 16

    def curve(value):
        return {tick: value() for tick in (0, number(1, 7), number(8, 16))}

    def channels():
        return (
            curve(lambda: [number(0.5, 2) for _ in "xyz"]),
            curve(lambda: turn(number(-1, 1), (number(-1, 1), number(-1, 1), 1))),
            curve(lambda: [number(-5, 5) for _ in "xyz"]),
        )

    controller, outputs = playing(*(new_set(kind, a=channels()) for kind in range(3)))
    for step in range(12):
        index, soon, transition = int(dice.random() * 3), controller.GetTime() + number(0, 0.5), step % 2
        call, *values = (
            ("SetTrackSpeed", index, number(-2, 2)), ("SetTrackPosition", index, number(-3, 3)),
            ("SetTrackPriority", index, HIGH), ("SetPriorityBlend", number(0, 1)),
            ("KeyTrackWeight", index, number(0.25, 2), soon, number(0.25, 1), transition),
            ("KeyTrackSpeed", index, number(-2, 2), soon, number(0.25, 1), LINEAR),
            ("KeyTrackPosition", index, number(0, 2), soon),
        )[int(dice.random() * 7)]  # fmt: skip
        getattr(controller, call)(*values)
        controller.AdvanceTime(number(0, 0.5) + 1 / 1024, None)
        yield from (outputs[0, [0, 1, 6, 8, 12, 13]], track(controller, index)[1:4])


SCRIPTS |= {f"random_calls_{seed}": functools.partial(random_calls, seed) for seed in range(6)}


@script
def software_skinning():
    skin = D3DXCreateSkinInfoFVF(4, D3DFVF_XYZ | D3DFVF_NORMAL, 3)
    for bone, (vertices, weights) in enumerate([([0, 1, 2], [1, 0.5, 0.25]), ([1, 2], [0.5, 0.0625]), ([2], [0.5])]):
        skin.SetBoneInfluence(bone, len(vertices), np.array(vertices, "u4"), np.array(weights, "f4"))
    bones, others = np.cos(np.arange(96.0) ** 2).astype("f4").reshape(2, 3, 4, 4)
    bones[:, :, 3] = others[:, :, 3] = 0, 0, 0, 1
    source, target = np.sin(np.arange(48.0)).astype("f4").reshape(2, 4, 6)
    for for_normals, least in (None, 0.0), (others, 0.0), (None, 0.125):
        skin.SetMinBoneInfluence(least)
        skin.UpdateSkinnedMesh(bones, for_normals, source, target)
        yield from (target, skin.GetMaxVertexInfluences())


if __name__ == "__main__":
    print("{\n" + ",\n".join(f'"{name}": {json.dumps(answers(name))}' for name in SCRIPTS) + "\n}")
