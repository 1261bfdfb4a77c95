"""Animation sets and the controller, without any file. Expected values are worked out from the keys."""

import ctypes
from types import SimpleNamespace

import numpy as np
import pytest
from animated_files import array_of, moved, turned
from drawing import refused

from d3d2gl import *
from d3d2gl.d3dx import *

LINEAR, EASED = D3DXTRANSITION_LINEAR, D3DXTRANSITION_EASEINEASEOUT


def turn(angle):
    """A key's value for a rotation about z, which is the conjugate."""
    return 0, 0, -np.sin(angle / 2), np.cos(angle / 2)


def new_set(name="set", playback=D3DXPLAY_LOOP, callbacks=(), **frames):
    """Ten ticks a second. Each frame has dictionaries of scale, rotation and translation by tick."""
    made = D3DXCreateKeyframedAnimationSet(name, 10, playback, len(frames), len(callbacks), list(callbacks))
    for frame, channels in frames.items():
        made.RegisterAnimationSRTKeys(frame, *map(len, channels), *(list(keys.items()) for keys in channels))
    return made


def slide(**options):
    return new_set(a=({}, {}, {0: (0, 0, 0), 20: (20, 0, 0)}), **options)


def still(name, x, angle=0.0, frame="a"):
    return new_set(name, **{frame: ({}, {0: turn(angle)}, {0: (x, 0, 0)})})


def playing(*sets, events=8):
    controller = D3DXCreateAnimationController(2, len(sets), len(sets), events)
    outputs = SimpleNamespace(a=D3DXMatrixTranslation(-1, 0, 0), b=D3DXMatrixTranslation(-1, 0, 0))
    for name, matrix in vars(outputs).items():
        controller.RegisterAnimationOutput(name, matrix, None, None, None)
    for track, each in enumerate(sets):
        controller.RegisterAnimationSet(each)
        controller.SetTrackAnimationSet(track, each)
        controller.SetTrackDesc(track, D3DXTRACK_DESC(D3DXPRIORITY_LOW, 1, 1, 0, True))
    return controller, outputs


def heard(controller, *steps):
    calls = []
    for step in steps:
        controller.AdvanceTime(step, SimpleNamespace(HandleCallback=lambda track, data: calls.append(data)))
    return calls


def test_channels_with_keys_at_their_own_times():
    generator = np.random.default_rng(1)
    channels = [
        dict(
            zip(np.sort(generator.choice(40, 5, False)).tolist(), map(tuple, generator.random((5, 3)) + 1), strict=True)
        )
        for _ in range(4)
    ]
    controller, out = playing(
        new_set(playback=D3DXPLAY_ONCE, a=(channels[0], {}, channels[1]), b=(channels[2], {}, channels[3]))
    )
    for step in range(1, 60):
        controller.AdvanceTime(0.07, None)
        values = [
            [np.interp(0.7 * step, list(keys), axis) for axis in zip(*keys.values(), strict=True)] for keys in channels
        ]
        assert array_of(out.a) == pytest.approx(np.diag([*values[0], 1]) @ moved(*values[1]), abs=1e-5)
        assert array_of(out.b) == pytest.approx(np.diag([*values[2], 1]) @ moved(*values[3]), abs=1e-5)


def test_rotation_takes_the_shorter_way_and_comes_between_scale_and_translation():
    far_side = tuple(np.negative(turn(1.2)))
    controller, out = playing(made := new_set(a=({0: (2, 3, 4)}, {0: turn(0.2), 10: far_side}, {0: (5, 6, 7)})))
    controller.AdvanceTime(0.5, None)
    assert array_of(out.a) == pytest.approx(np.diag([2, 3, 4, 1]) @ turned(0.7) @ moved(5, 6, 7), abs=1e-6)
    assert list(made.GetSRT(0.5, 0)[1]) == pytest.approx([0, 0, np.sin(0.35), np.cos(0.35)])
    assert out.b._41 == -1  # No set moves it.


def test_outputs_for_the_parts():
    controller, out = playing(new_set(b=({0: (2, 3, 4)}, {0: turn(0), 10: turn(2)}, {0: (5, 6, 7)})))
    scale, rotation, translation = D3DXVECTOR3(), D3DXQUATERNION(), np.zeros(3, "f4")
    controller.RegisterAnimationOutput("b", 0, ctypes.byref(scale), rotation, translation)
    controller.AdvanceTime(0.5, 0)
    assert [*scale, *rotation, *translation] == pytest.approx([2, 3, 4, 0, 0, np.sin(0.5), np.cos(0.5), 5, 6, 7])
    assert out.b._41 == -1  # It has been replaced.
    with refused("all 2 outputs are in use"):
        controller.RegisterAnimationOutput("c", out.b)
    with refused("pMatrix has 128 bytes"):
        controller.RegisterAnimationOutput("b", np.zeros(32, "f4"))


@pytest.mark.parametrize(
    ("playback", "places"),
    [(D3DXPLAY_LOOP, [15, 10, 5]), (D3DXPLAY_ONCE, [15, 20, 20]), (D3DXPLAY_PINGPONG, [15, 10, 5])],
)
def test_playback(playback, places):
    controller, out = playing(made := slide(playback=playback))
    assert [controller.AdvanceTime(1.5, None) or out.a._41 for _ in places] == places
    assert made.GetSRT(made.GetPeriodicPosition(2.5), 0)[2].x == {D3DXPLAY_LOOP: 5, D3DXPLAY_ONCE: 20}.get(playback, 15)


def test_weights_count_among_the_tracks_that_move_a_frame():
    controller, out = playing(still("one", 4, 0.4), still("two", 8, 0.4 + 2 * np.pi), still("other", 3, frame="b"))
    for track, weight in enumerate((0.1, 0.3, 0.01)):
        controller.SetTrackWeight(track, weight)
    controller.AdvanceTime(0, None)
    assert (array_of(out.a), out.b._41) == (pytest.approx(turned(0.4) @ moved(7), abs=1e-6), pytest.approx(3))


def test_priorities():
    controller, out = playing(still("low", 4), still("high", 8), still("high too", 12), still("other", 3, frame="b"))
    for track in (1, 2, 3):
        controller.SetTrackPriority(track, D3DXPRIORITY_HIGH)
    for blend, x in (0, 4), (0.25, 5.5), (1, 10):
        controller.SetPriorityBlend(blend), controller.AdvanceTime(0, None)
        assert (out.a._41, out.b._41) == pytest.approx((x, 3))


@pytest.mark.parametrize("steps", [1, 7, 100])
def test_events_do_not_depend_on_the_frame_rate(steps):
    controller, _out = playing(slide())
    controller.KeyTrackPosition(0, 10.0, 0.25)
    controller.KeyTrackSpeed(0, 3.0, 1.0, 2.0, EASED)
    controller.KeyTrackEnable(0, False, 3.5)
    controller.KeyTrackWeight(0, 0.0, 3.0, 4.0, EASED)
    controller.KeyPriorityBlend(1.0, 0.0, 8.0, LINEAR)
    for _ in range(steps):
        controller.AdvanceTime(4 / steps, None)
    desc = controller.GetTrackDesc(0)
    # The ramp's mean speed is 2, and a quarter of the way through an eased one is 3/16 - 2/64 of the change.
    assert (desc.Position, desc.Speed, desc.Enable) == (pytest.approx(10 + 0.75 + 4 + 1.5), 3, False)
    assert (desc.Weight, controller.GetPriorityBlend()) == pytest.approx((1 - 3 / 16 + 2 / 64, 0.5))


def test_an_event_takes_over_from_a_running_one():
    controller, _out = playing(slide())
    second = controller.KeyTrackWeight(0, 1.0, 1.0, 2.0, LINEAR)
    first = controller.KeyTrackWeight(0, 0.0, 0.0, 2.0, LINEAR)
    controller.AdvanceTime(2.0, None)
    assert (controller.GetTrackDesc(0).Weight, controller.GetCurrentTrackEvent(0, D3DXEVENT_TRACKWEIGHT)) == (
        0.75,
        second,
    )
    with refused(code=E_FAIL):
        controller.ValidateEvent(first)


def test_finding_and_unkeying_events():
    controller, _out = playing(slide(), slide(), events=5)
    late, early = controller.KeyTrackPosition(0, 0.5, 3.0), controller.KeyTrackSpeed(0, 2.0, 1.0, 4.0, EASED)
    other, blend = controller.KeyTrackEnable(1, True, 2.0), controller.KeyPriorityBlend(0.5, 1.0, 9.0, LINEAR)
    assert [controller.GetUpcomingTrackEvent(0, after) for after in (None, early, late)] == [early, late, 0]
    assert (controller.GetUpcomingPriorityBlend(0), controller.GetCurrentPriorityBlend()) == (blend, 0)
    assert (controller.KeyTrackEnable(2, True, 0.0), controller.GetEventDesc(other).Enable) == (0, True)
    assert controller.KeyTrackEnable(1, True, 9.0) and not controller.KeyTrackEnable(1, True, 9.0)
    controller.AdvanceTime(1.5, None), controller.ResetTime()
    desc = controller.GetEventDesc(early)
    assert (desc.Type, desc.StartTime, desc.Duration, desc.Transition, desc.Speed) == (
        D3DXEVENT_TRACKSPEED,
        -0.5,
        4,
        EASED,
        2,
    )
    assert (controller.GetCurrentPriorityBlend(), controller.GetEventDesc(late).Position) == (blend, 0.5)
    controller.UnkeyAllTrackEvents(0), controller.UnkeyAllPriorityBlends()
    assert (controller.GetCurrentTrackEvent(0, D3DXEVENT_TRACKSPEED), controller.GetCurrentPriorityBlend()) == (0, 0)
    assert (controller.GetUpcomingTrackEvent(0, 0), controller.UnkeyEvent(other)) == (0, D3D_OK)
    with refused("UnkeyEvent"):
        controller.UnkeyEvent(other)


CALLBACKS = [
    D3DXKEY_CALLBACK(0, "start"),
    D3DXKEY_CALLBACK(5, "left"),
    D3DXKEY_CALLBACK(5, "too"),
    D3DXKEY_CALLBACK(20, "end"),
]


@pytest.mark.parametrize(
    ("playback", "speed", "expected"),
    [
        (D3DXPLAY_LOOP, 1, "start left too end start left too"),
        (D3DXPLAY_ONCE, 1, "start left too end"),
        (D3DXPLAY_PINGPONG, 1, "start left too end left too"),
        (D3DXPLAY_LOOP, -1, "start end too left start end too left"),
    ],
)
def test_every_callback_comes_once(playback, speed, expected):
    controller, _out = playing(slide(playback=playback, callbacks=CALLBACKS))
    controller.SetTrackSpeed(0, speed)
    assert heard(controller, *[0.1] * 37, *[0.0] * 3) == expected.split()


def test_callbacks_come_a_step_late_and_not_from_unheard_steps():
    controller, _out = playing(slide(callbacks=CALLBACKS))
    controller.AdvanceTime(1.0, None)
    assert (heard(controller, 1.2), heard(controller, 0.0)) == ([], ["end"])
    controller.SetTrackPosition(0, 1.0)
    assert heard(controller, 0.1, 0.1) == []


def test_searching_for_callbacks():
    made = slide(callbacks=[D3DXKEY_CALLBACK(15, "right"), D3DXKEY_CALLBACK(5, "left")])
    after, behind = D3DXCALLBACK_SEARCH_EXCLUDING_INITIAL_POSITION, D3DXCALLBACK_SEARCH_BEHIND_INITIAL_POSITION
    found = [made.GetCallback(2.5, flags) for flags in (0, after, behind, after | behind)]
    assert found == [(2.5, "left"), (3.5, "right"), (2.5, "left"), (1.5, "right")]
    with refused(code=D3DERR_NOTFOUND):
        slide(playback=D3DXPLAY_ONCE, callbacks=CALLBACKS).GetCallback(2.0, after)


class Spin:
    """An application's own set, without even reference counts."""

    def GetName(self):
        return "spin"

    def GetNumAnimations(self):
        return 1

    def GetAnimationNameByIndex(self, index):
        return "a"

    def GetPeriodicPosition(self, position):
        return position % 4

    def GetSRT(self, position, index):
        return (1, 1, 1), D3DXQuaternionRotationAxis((0, 0, 1), position), (2, 0, 0)

    def GetCallback(self, position, flags):
        return np.floor(position) + 1, "tick"


def test_an_applications_own_set_is_mixed_with_the_others():
    controller, out = playing(Spin(), still("still", 4))
    assert heard(controller, 4.6, *[0.0] * 6) == ["tick"] * 4
    assert array_of(out.a) == pytest.approx(turned(0.3) @ moved(3), abs=1e-6)


def test_a_clone_goes_its_own_way():
    controller, out = playing(made := slide())
    controller.KeyTrackSpeed(0, 0.0, 1.0, 0.0, LINEAR), controller.AdvanceTime(0.5, None)
    clone = controller.CloneAnimationController(2, 1, 3, 1)
    controller.UnkeyAllTrackEvents(0)
    assert [each.AdvanceTime(1.0, None) or out.a._41 for each in (clone, controller)] == [10, 15]
    assert (controller.Release(), clone.Release(), made.Release()) == (0, 0, 0)
    with refused("MaxNumAnimationOutputs is 1"):
        playing(slide())[0].CloneAnimationController(1, 1, 1, 1)


def test_sets_by_name_and_unregistering():
    controller, out = playing(walk := still("Walk", 1), shout := still("WALK", 2))
    assert [controller.GetAnimationSetByName(name) for name in ("walk", "WALK", "run")] == [walk, shout, None]
    controller.UnregisterAnimationSet(walk), controller.AdvanceTime(0, None)
    assert (controller.GetTrackAnimationSet(0), controller.GetAnimationSet(0), out.a._41) == (None, shout, 2)
    with refused("RegisterAnimationSet"):
        controller.SetTrackAnimationSet(0, walk)
    with refused("SetTrackSpeed: Track is 2"):
        controller.SetTrackSpeed(2, 1)
    with refused("negative speed"):
        controller.AdvanceTime(-1, None)


def test_edited_keys_are_played():
    controller, out = playing(made := slide(callbacks=CALLBACKS))
    controller.AdvanceTime(1.0, None)
    key = made.GetTranslationKey(0, 1)
    key.Value.x, key.Time = 80, 40
    (
        made.SetTranslationKey(0, 1, key),
        made.SetCallbackKey(1, D3DXKEY_CALLBACK(7, "new")),
        controller.AdvanceTime(0, None),
    )
    assert (out.a._41, made.GetPeriod(), made.GetCallback(0.6, 0)) == (20, 4, (0.7, "new"))
    made.UnregisterTranslationKey(0, 0), controller.AdvanceTime(0, None)
    assert (out.a._41, made.GetTranslationKeys(0), made.GetNumScaleKeys(0)) == (80, [key], 0)
    with refused("GetRotationKey: Key is 0"):
        made.GetRotationKey(0, 0)
    with refused("the set is full"):
        made.RegisterAnimationSRTKeys("b", 0, 0, 0, None, None, None)
    made.UnregisterAnimation(0)
    assert made.RegisterAnimationSRTKeys(
        "b", 0, 0, 1, 0, 0, np.array([[0, 9.0, 0, 0]])
    ) == made.GetAnimationIndexByName("b")
    assert controller.AdvanceTime(0, None) or out.b._41 == 9


def test_query_interface():
    made = slide()
    assert made.QueryInterface(IID_ID3DXKeyframedAnimationSet) is made.QueryInterface(ID3DXAnimationSet) is made
    with refused(code=E_NOINTERFACE):
        made.QueryInterface(IID_ID3DXCompressedAnimationSet)


def test_compression_trades_size_for_a_bounded_error():
    ticks = np.arange(400)
    made = new_set(
        a=(
            dict.fromkeys(ticks, (1, 1, 1)),
            {t: turn(np.sin(t / 50)) for t in ticks},
            {t: (50 * np.cos(t / 70), 0, 0) for t in ticks},
        )
    )
    chain, sizes = D3DXFRAME("a", pFrameFirstChild=D3DXFRAME("b")), []
    for lossiness, hierarchy, bound in (0, None, 1e-7), (0.4, chain, 0.002), (0.4, None, 0.004), (1, None, 0.01):
        sizes.append(len(data := made.Compress(D3DXCOMPRESS_DEFAULT, lossiness, hierarchy)))
        small = D3DXCreateCompressedAnimationSet("small", 10, D3DXPLAY_ONCE, data, 1, CALLBACKS[1:])
        for time in np.linspace(0, 39.9, 40):
            (_, rotation, place), (_, wanted_rotation, wanted_place) = small.GetSRT(time, 0), made.GetSRT(time, 0)
            assert list(rotation) == pytest.approx(list(wanted_rotation), abs=bound)
            assert place.x == pytest.approx(wanted_place.x, abs=100 * bound)
    assert sizes == sorted(sizes, reverse=True) and sizes[0] > 5 * sizes[2]
    assert (small.GetPeriod(), small.GetCallbackKeys(), small.GetCompressedData()) == (39.9, CALLBACKS[1:2], data)
    for damaged in (data[:-5], bytes(len(data))):
        with refused("cannot be read", code=D3DXERR_INVALIDDATA):
            D3DXCreateCompressedAnimationSet("", 10, D3DXPLAY_LOOP, damaged, 0, None)


def test_a_clone_neither_hears_nor_takes_the_originals_callbacks():
    controller, _out = playing(slide(callbacks=[(5, "step")]))
    assert heard(controller, 1.0) == []
    clone = controller.CloneAnimationController(2, 1, 1, 8)
    assert (heard(clone, 0.1), heard(controller, 0.1)) == ([], ["step"])


def test_a_clone_plays_an_applications_own_set():
    controller, out = playing(spin := Spin())
    controller.SetTrackAnimationSet(0, None)
    clone = controller.CloneAnimationController(2, 1, 1, 8)
    clone.SetTrackAnimationSet(0, spin)
    clone.AdvanceTime(4.6, None)
    assert array_of(out.a) == pytest.approx(turned(0.6) @ moved(2), abs=1e-6)


def test_of_events_at_one_time_the_last_keyed_wins():
    controller, out = playing(slide())
    controller.KeyTrackPosition(0, 0.5, 1.0), controller.KeyTrackPosition(0, 0.25, 1.0)
    controller.AdvanceTime(1.5, None)
    assert out.a._41 == 7.5


@pytest.mark.parametrize(("blend", "x"), [(-1, 2), (3, 6)])
def test_a_priority_blend_out_of_range_does_not_overshoot(blend, x):
    controller, out = playing(still("low", 2), still("high", 6))
    controller.SetTrackPriority(1, D3DXPRIORITY_HIGH), controller.SetPriorityBlend(blend)
    controller.AdvanceTime(0, None)
    assert out.a._41 == x


def test_a_track_without_weight_moves_nothing():
    controller, out = playing(still("faded", 2), still("other", 6, frame="b"))
    controller.SetTrackWeight(0, 0.0), controller.AdvanceTime(0, None)
    assert (out.a._41, out.b._41) == (-1, 6)


def test_a_callback_key_may_change_while_its_set_plays():
    controller, _out = playing(made := slide(callbacks=[(5, "old")]))
    controller.AdvanceTime(0.1, None)
    made.SetCallbackKey(0, D3DXKEY_CALLBACK(7, "new"))
    assert heard(controller, 1.0, 0.1) == ["new"]


def test_changing_a_tracks_weight_through_its_description_loses_no_callback():
    controller, _out = playing(slide(callbacks=[(5, "step")]))
    heard(controller, 1.0)
    desc = controller.GetTrackDesc(0)
    desc.Weight = 0.5
    controller.SetTrackDesc(0, desc)
    assert heard(controller, 0.1) == ["step"]


def test_an_output_may_point_into_an_array():
    (controller, _out), bones = playing(still("pose", 3)), (D3DXMATRIX * 3)()
    controller.RegisterAnimationOutput("a", ctypes.byref(bones[1]))
    controller.AdvanceTime(0, None)
    assert [bone._41 for bone in bones] == [0, 3, 0]
