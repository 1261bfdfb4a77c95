"""Finds the program for the device's state, and decides how long programs are kept."""

from __future__ import annotations

import random
from collections import Counter, deque
from collections.abc import Hashable
from functools import lru_cache
from typing import TYPE_CHECKING

from d3d2gl.backend.context import Context
from d3d2gl.backend.meshes import VertexInput, vertex_input
from d3d2gl.backend.programs import Program
from d3d2gl.state.dirty import PROGRAM, SAMPLING, STAGES
from d3d2gl.translate.keys import ProgramKey
from d3d2gl.translate.program_key import FINGERPRINTS, program_key
from d3d2gl.translate.vertex_key import required_layout

if TYPE_CHECKING:
    from d3d2gl.translate.programmable import Translation

_CACHED_PROGRAMS = 4096
_CACHED_CHOICES = 16384
#: Some programs create, use and release their shaders in every frame.
_RELEASED_SHADERS_KEPT = 4

Choice = tuple[Program, VertexInput]


@lru_cache(maxsize=_CACHED_CHOICES)
def _token(fingerprint: Hashable) -> object:
    """Stands for a fingerprint, and is much quicker to hash."""
    return object()


def _shaders(key: ProgramKey) -> tuple[Translation | None, Translation | None]:
    return key.vertex.shader, key.pixel.shader if key.pixel else None


class ProgramCache:
    def __init__(self, context: Context, edge_margin: float) -> None:
        self._context, self._state, self._edge_margin = context, context.state, edge_margin
        self._by_key: dict[ProgramKey, Program] = {}
        self._choices: dict[Hashable, Choice] = {}
        self._tokens: dict[int, object] = {}
        self._states: object = None
        self._living_shaders: Counter[Translation] = Counter()
        self._unused_shaders: list[Translation] = []
        #: Gets the translation of each shader that dies, on whatever thread.
        self.released_shaders: deque[Translation] = deque()
        self._dice = random.Random(0)

    def known(self, topology: int) -> Choice | None:
        """Looks again only at the parts of the state that are dirty."""
        state = self._state
        if state.dirty & (PROGRAM | STAGES | SAMPLING):
            for flag, fingerprint in FINGERPRINTS.items():
                if state.dirty & flag:
                    self._tokens[flag] = _token(fingerprint(state))
            self._states = _token(tuple(self._tokens.values()))
        return self._choices.get((self._states, topology, state.layout, state.vertex_shader, state.pixel_shader))

    def find(self, topology: int) -> Choice:
        state = self._state
        if choice := self.known(topology):
            return choice
        choice = self.for_key(program_key(state, topology), topology)
        if len(self._choices) >= _CACHED_CHOICES:
            self._choices = dict(list(self._choices.items())[::2])
        self._choices[self._states, topology, state.layout, state.vertex_shader, state.pixel_shader] = choice
        return choice

    def for_key(self, key: ProgramKey, topology: int) -> Choice:
        program = self._by_key.get(key)
        if program is None:
            self.free_unused()
            if len(self._by_key) >= _CACHED_PROGRAMS:
                # By chance: dropping the oldest would miss every time in a cycle just longer than the cache.
                self._drop([self._dice.choice(list(self._by_key.values()))])
            program = self._by_key[key] = Program(self._context, key, self._edge_margin)
        return program, vertex_input(self._state, required_layout(self._state), program.attributes, topology)

    def shader_created(self, shader: Translation) -> None:
        self._living_shaders[shader] += 1
        if shader in self._unused_shaders:
            self._unused_shaders.remove(shader)

    def free_unused(self) -> None:
        """Drops the programs of shaders that the program no longer has."""
        while self.released_shaders:
            shader = self.released_shaders.popleft()
            self._living_shaders[shader] -= 1
            if not self._living_shaders[shader]:
                del self._living_shaders[shader]
                self._unused_shaders.append(shader)
        if gone := set(self._unused_shaders[:-_RELEASED_SHADERS_KEPT]):
            del self._unused_shaders[:-_RELEASED_SHADERS_KEPT]
            self._drop([program for key, program in self._by_key.items() if not gone.isdisjoint(_shaders(key))])

    def _drop(self, programs: list[Program]) -> None:
        for program in programs:
            del self._by_key[program.key]
        if dropped := set(programs):
            self._choices = {key: choice for key, choice in self._choices.items() if choice[0] not in dropped}
