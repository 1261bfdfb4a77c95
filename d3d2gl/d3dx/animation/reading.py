"""Reads the skins and the animation sets of a ``.x`` file, as exporters write them."""

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.errors import D3DError
from d3d2gl.d3dx.animation.influences import Bone, remap
from d3d2gl.d3dx.animation.keys import KEY_WIDTHS, Animation, Keys, no_keys
from d3d2gl.d3dx.animation.poses import CONJUGATE, ROTATION, SCALE, TRANSLATION, by_shorter_ways, decomposed
from d3d2gl.d3dx.animation.sets import D3DXCreateCompressedAnimationSet, KeyedSet, keyframed_set
from d3d2gl.d3dx.meshes.xfile.parts import Part
from d3d2gl.d3dx.results import D3DXFERR_BADARRAYSIZE, D3DXFERR_BADVALUE
from d3d2gl.d3dx.xfile.errors import BadFile
from d3d2gl.d3dx.xfile.fields import Fields
from d3d2gl.d3dx.xfile.tree import Node

DEFAULT_TICKS_PER_SECOND = 4800

#: The ``keyType`` of each channel. Microsoft documents 3 for matrices, and exporters write 4.
KEY_TYPES = {ROTATION: 0, SCALE: 1, TRANSLATION: 2}
_CHANNELS = {key_type: channel for channel, key_type in KEY_TYPES.items()}
_MATRIX_TYPES = (3, 4)


def read_bones(mesh: Node, part: Part) -> list[Bone]:
    """The copies that were made of a vertex for its normals get its weights."""
    bones = []
    for node in mesh.find("skinweights"):
        fields = Fields(node)
        vertices = fields.dwords(fields.count(), "vertex indices", part.source_count)
        with np.errstate(all="ignore"):
            weights = fields.rows(len(vertices), 1, "weights")[:, 0].astype(np.float32)
            offset = fields.rows(4, 4, "matrix rows").astype(np.float32)
        fields.finish()
        bones.append(Bone(node.string(0), offset.tobytes(), vertices, weights))
    remap(bones, part.sources)
    return bones


def _timed_values(node: Node, fields: Fields, needed: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    count = fields.count()
    width = int(fields.indices(fields.remaining[1:2], 17, "counts of values").sum()) if count else needed
    rows = fields.rows(count, 2 + width, "keys")
    fields.finish()
    if width < needed or (rows[:, 1] != width).any():
        raise BadFile(f"{node} has keys that do not hold {needed} values each", D3DXFERR_BADARRAYSIZE)
    return rows[:, 0], rows[:, 2 : 2 + needed]


def _channels(node: Node) -> dict[int, Keys]:
    fields = Fields(node)
    key_type = fields.count()
    if key_type in _MATRIX_TYPES:
        ticks, values = _timed_values(node, fields, 16)
        order = np.argsort(ticks, kind="stable")
        ticks, pose = ticks[order], decomposed(np.nan_to_num(values[order]).reshape(-1, 4, 4))
        planes = {
            SCALE: pose[SCALE, :, :3],
            ROTATION: by_shorter_ways(pose[ROTATION]) * CONJUGATE,
            TRANSLATION: pose[TRANSLATION, :, :3],
        }
    elif (channel := _CHANNELS.get(key_type)) is not None:
        ticks, values = _timed_values(node, fields, KEY_WIDTHS[channel] - 1)
        planes = {channel: np.roll(values, -1, 1) if channel == ROTATION else values}  # A file has w first.
    else:
        raise BadFile(f"{node} has keys of type {key_type}; 0 to 4 exist", D3DXFERR_BADVALUE)
    return {channel: np.column_stack([ticks, values]).astype(np.float32) for channel, values in planes.items()}


def _animations(nodes: list[Node], frame_names: dict[str, str]) -> list[Animation]:
    """Some exporters write an ``Animation`` for each channel of a frame. The frame need not be in the file."""
    by_frame: dict[str, list[Keys]] = {}
    for node in nodes:
        targets = (frame_names.get(child.guid) or child.name for child in node.children if child.kind in ("", "frame"))
        if name := next(targets, ""):
            channels = by_frame.setdefault(name, no_keys())
            for key_list in node.find("animationkey"):
                for channel, keys in _channels(key_list).items():
                    channels[channel] = keys if len(keys) else channels[channel]
    return [Animation(name, channels) for name, channels in by_frame.items()]


def _compressed_set(node: Node) -> KeyedSet:
    fields = Fields(node)
    size, rate, playback = fields.count(), float(fields.rows(1, 1, "rates")[0, 0]), fields.count()
    data = fields.dwords(fields.count(), "DWORDs").astype("<u4").tobytes()[:size]
    try:
        return D3DXCreateCompressedAnimationSet(node.name, rate, playback, data, 0)
    except D3DError as error:
        raise BadFile(f"{node}: {error.message.partition(': ')[2]}", error.hresult) from None


def _rate(nodes: list[Node], otherwise: float) -> float:
    rates = (rate for node in nodes if node.kind == "animtickspersecond" for rate in node.numbers()[:1].tolist())
    return next((rate for rate in rates if 0 < rate < np.inf), otherwise)


def read_sets(root: Node) -> list[KeyedSet]:
    """In the file's order. A set has the rate that was last given before it or, failing that, the first after it."""
    objects = list(root.descendants())
    frame_names = {node.guid: node.name for node in objects if node.kind == "frame" and node.guid}
    rate, sets = _rate(root.children, DEFAULT_TICKS_PER_SECOND), list[KeyedSet]()
    with np.errstate(all="ignore"):  # A file may hold infinities and NaNs.
        for node in objects:
            if node.kind == "animationset":
                animations = _animations(node.find("animation"), frame_names)
                sets.append(keyframed_set(node.name, _rate(node.children, rate), animations))
            elif node.kind == "compressedanimationset":
                sets.append(_compressed_set(node))
            else:
                rate = _rate([node], rate)
        if loose := [node for node in root.find("animation") if not node.referenced]:
            sets.append(keyframed_set("", rate, _animations(loose, frame_names)))
    return sets
