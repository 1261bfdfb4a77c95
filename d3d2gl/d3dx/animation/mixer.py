"""Mixes the poses of a controller's tracks, and writes the result into the application's matrices."""

import math
import struct
from typing import NamedTuple

import numpy as np

from d3d2gl.d3dx.animation import poses
from d3d2gl.d3dx.animation.players import Player
from d3d2gl.d3dx.animation.poses import Pose
from d3d2gl.d3dx.animation.timeline import Track

_MAX_PLANS = 64


class Output(NamedTuple):
    """The bytes that the application gave to be written."""

    matrix: memoryview | None
    scale: memoryview | None
    rotation: memoryview | None
    translation: memoryview | None


class _Plan:
    """How some sets fit the outputs. It has a row for each output that any of them moves; the others are left alone."""

    def __init__(self, players: tuple[Player, ...], outputs: dict[str, Output]) -> None:
        indices = [{name: index for index, name in reversed(list(enumerate(player.names)))} for player in players]
        names = [name for name in outputs if any(name in known for known in indices)]
        chosen = [[known.get(name, -1) for name in names] for known in indices]
        self.selections = [player.select(rows) for player, rows in zip(players, chosen, strict=True)]
        self.presences = [np.repeat(np.array(rows)[:, None] >= 0, 4, 1).astype(np.float64) for rows in chosen]
        self._matrices = [outputs[name].matrix or memoryview(bytearray(64)) for name in names]
        self._split = struct.Struct("64s" * len(names)).unpack
        self._parts = [
            (view, plane, row) for row, name in enumerate(names) for plane, view in enumerate(outputs[name][1:]) if view
        ]

    def write(self, pose: Pose) -> None:
        for view, data in zip(self._matrices, self._split(poses.matrices(pose).data)):  # noqa: B905
            view[:] = data
        if self._parts:
            floats = poses.normalised(pose).astype(np.float32)
            for view, plane, row in self._parts:
                view[:] = floats[plane, row].tobytes()[: len(view)]


class Mixer:
    def __init__(self, outputs: dict[str, Output]) -> None:
        self.outputs = outputs
        self._plans: dict[tuple[Player, ...], _Plan] = {}

    def register(self, name: str, output: Output) -> None:
        self.outputs[name] = output
        self._plans.clear()

    def _new_plan(self, players: tuple[Player, ...]) -> _Plan:
        if len(self._plans) >= _MAX_PLANS:
            self._plans.clear()
        plan = self._plans[players] = _Plan(players, self.outputs)
        return plan

    def mix(self, tracks: list[Track], priority_blend: float) -> None:
        """Weights count relative to those of the other tracks of the same priority that move the same frame."""
        active = [t for t in tracks if t.enabled and 0 < t.weight < math.inf and t.animation_set is not None]
        if not active:
            return
        players = tuple([track.player for track in active])
        plan = self._plans.get(players) or self._new_plan(players)
        if len(active) == 1:
            plan.write(players[0].pose(active[0].position, plan.selections[0]))
            return
        groups = []
        for priority in sorted({track.priority for track in active}):
            members = [index for index, track in enumerate(active) if track.priority == priority]
            sampled = [players[index].pose(active[index].position, plan.selections[index]) for index in members]
            groups.append(poses.mixed(sampled, [active[index].weight * plan.presences[index] for index in members]))
        if len(groups) == 1:
            plan.write(groups[0][0])
            return
        (low, low_weight), (high, high_weight) = groups
        share = np.where(low_weight > 0, min(1.0, max(0.0, priority_blend)), 1.0) * (high_weight > 0)
        plan.write(poses.mixed([low, high], [1 - share, share])[0])
