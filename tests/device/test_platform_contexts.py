"""What differs in other platforms' headless contexts, against a model of their binding."""

import ctypes
import sys
from types import SimpleNamespace

import glcontext

from d3d2gl.backend import native


def test_windows_lets_go_of_a_released_context(monkeypatch):
    thread = SimpleNamespace(current=None)

    class WglContext:
        """As glcontext's: born current, and its exit restores what its enter found."""

        def __init__(self, **settings):
            thread.current = self

        def __enter__(self):
            self.found, thread.current = thread.current, self

        def __exit__(self, *error):
            thread.current = self.found

    opengl32 = SimpleNamespace(wglMakeCurrent=lambda dc, context: setattr(thread, "current", context))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(glcontext, "default_backend", lambda: WglContext)
        patch.setattr(ctypes, "WinDLL", {"opengl32": opengl32}.get, raising=False)
        context = native._HeadlessContext()
    context.make_current()
    assert thread.current is not None
    context.release()
    assert thread.current is None
