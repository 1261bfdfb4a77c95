"""The lifetime of OpenGL objects.

Each is deleted when Python drops its ``Handle``. That can happen on any thread and under any context, so the deletion
waits in a queue until its own context is entered.
"""

import sys
import weakref
from collections import deque
from collections.abc import Callable
from typing import Any

from d3d2gl.backend.gl import GL, ints


class Handle:
    """Owns one object. ctypes takes it in place of the object's name."""

    __slots__ = ("__weakref__", "_as_parameter_", "name")

    def __init__(self, name: Any) -> None:
        self.name = self._as_parameter_ = name


class Ledger:
    """All the objects of one context."""

    def __init__(self, gl: GL) -> None:
        self._gl = gl
        self.live: dict[weakref.ref[Handle], Callable[[], object]] = {}
        self.dropped: deque[weakref.ref[Handle]] = deque()

    def own(self, name: Any, delete: Callable[[], object]) -> Handle:
        handle = Handle(name)
        self.live[weakref.ref(handle, self.dropped.append)] = delete  # Unlike a __del__, this cannot be interrupted.
        return handle

    def adopt(self, made: Any) -> Handle:
        """Takes over an object of moderngl's, whose own collection would release it under any context."""
        return self.own(made.glo, made.release)

    def generate(self, kind: str) -> Handle:
        """A new object from ``glGen<kind>``, such as ``"Textures"``."""
        names, delete = ints(0), getattr(self._gl, sys.intern("Delete" + kind))
        getattr(self._gl, sys.intern("Gen" + kind))(1, names)
        return self.own(names[0], lambda: delete(1, names))

    def delete_dropped(self) -> None:
        while self.dropped:
            if delete := self.live.pop(self.dropped.popleft(), None):
                delete()

    def delete_all(self) -> None:
        while self.live:
            self.live.popitem()[1]()
