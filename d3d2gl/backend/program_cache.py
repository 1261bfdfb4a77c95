"""Finds the program for the device's state, and decides how long programs are kept."""

from __future__ import annotations

import random
from collections import Counter, deque
from collections.abc import Hashable
from typing import TYPE_CHECKING

from d3d2gl.backend.blocks import Blocks
from d3d2gl.backend.context import Context
from d3d2gl.backend.meshes import Meshes
from d3d2gl.backend.programs import Program
from d3d2gl.backend.vertex_arrays import Pipeline
from d3d2gl.state import words
from d3d2gl.translate.keys import ProgramKey
from d3d2gl.translate.program_key import program_key

if TYPE_CHECKING:
    from d3d2gl.translate.programmable import Translation

_CACHED_PROGRAMS = 4096
_CACHED_CHOICES = 16384
#: Some applications create, use and release their shaders in every frame.
_RELEASED_SHADERS_KEPT = 4


def _shaders(key: ProgramKey) -> tuple[Translation | None, Translation | None]:
    return key.vertex.shader, key.pixel.shader if key.pixel else None


class ProgramCache:
    def __init__(self, context: Context, meshes: Meshes, edge_margin: float) -> None:
        self._context, self._state, self._meshes, self._edge_margin = context, context.state, meshes, edge_margin
        self._blocks = Blocks(context)
        self._by_key: dict[ProgramKey, Program] = {}
        #: By program, layout and frequencies.
        self._pipelines: dict[Hashable, Pipeline] = {}
        #: By the raw state, which is a hundred times as quick to look up as the key is to make.
        self._choices: dict[Hashable, Pipeline] = {}
        self._living_shaders: Counter[Translation] = Counter()
        self._unused_shaders: list[Translation] = []
        #: Gets the translation of each shader that dies, on whatever thread.
        self.released_shaders: deque[Translation] = deque()
        self._dice = random.Random(0)

    def find(self, topology: int) -> Pipeline:
        state = self._state
        raw = (
            state.fingerprint.tobytes(),
            topology,
            state.layout,
            state.vertex_shader,
            state.pixel_shader,
            state.captured,
        )
        pipeline = self._choices.get(raw)
        if pipeline is None:
            frequencies = tuple(state.words[index] for index in words.FREQUENCIES)
            parts = self._program(program_key(state, topology)), state.required_layout(), frequencies
            if len(self._choices) >= _CACHED_CHOICES:
                self._keep_choices(dict(list(self._choices.items())[::2]))
            pipeline = self._choices[raw] = self._pipelines.setdefault(parts, Pipeline(*parts))
        return pipeline

    def _program(self, key: ProgramKey) -> Program:
        if key not in self._by_key:
            self.free_unused()
            if len(self._by_key) >= _CACHED_PROGRAMS:
                # By chance: dropping the oldest would miss every time in a cycle just longer than the cache.
                self._drop({self._dice.choice(list(self._by_key.values()))})
            self._by_key[key] = Program(self._context, self._blocks, key, self._edge_margin)
        return self._by_key[key]

    def _keep_choices(self, choices: dict[Hashable, Pipeline]) -> None:
        kept = set(choices.values())
        self._choices, self._pipelines = choices, {key: each for key, each in self._pipelines.items() if each in kept}

    def shader_created(self, shader: Translation) -> None:
        self._living_shaders[shader] += 1
        if shader in self._unused_shaders:
            self._unused_shaders.remove(shader)

    def free_unused(self) -> None:
        """Drops the programs of shaders that the application no longer has."""
        while self.released_shaders:
            shader = self.released_shaders.popleft()
            self._living_shaders[shader] -= 1
            if not self._living_shaders[shader]:
                del self._living_shaders[shader]
                self._unused_shaders.append(shader)
        if gone := set(self._unused_shaders[:-_RELEASED_SHADERS_KEPT]):
            del self._unused_shaders[:-_RELEASED_SHADERS_KEPT]
            self._drop({program for key, program in self._by_key.items() if not gone.isdisjoint(_shaders(key))})

    def _drop(self, programs: set[Program]) -> None:
        for program in programs:
            del self._by_key[program.key]
        if programs:
            self._keep_choices({raw: each for raw, each in self._choices.items() if each.program not in programs})
            self._meshes.drop(programs)
