"""Lets a tool or a test follow the compiler at work."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

from d3d2gl.hlsl.ir import Code
from d3d2gl.source.files import Place


class Listener:
    def after_pass(self, name: str, code: Code) -> None:
        """The code changes again once this returns."""

    def misfit(self, place: Place, cause: str) -> None:
        """A shader has compiled and runs here, but is not what Windows takes for its profile."""


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
current_listener = _listener.get


@contextlib.contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
