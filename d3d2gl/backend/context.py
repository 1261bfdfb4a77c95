"""A device's OpenGL context, and the one place that decides when pending draws are sent."""

import gc
import os
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from d3d2gl import process
from d3d2gl.api.errors import failure
from d3d2gl.api.names import *
from d3d2gl.backend import native
from d3d2gl.backend.counters import Counters
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.objects import Ledger
from d3d2gl.current_context import NativeContext, Screen, enter, entered
from d3d2gl.state import dirty
from d3d2gl.state.device_state import DeviceState

#: A piece of OpenGL state, the function that sets it, and that function's arguments.
Setting = tuple[object, str, tuple[Any, ...]]

# Texture units 0 to 15 are the pixel samplers.
FIRST_VERTEX_UNIT, TABLE_UNIT, SCRATCH_UNIT = 16, 20, 21

_LARGE_ALLOCATION = 1 << 20
_CONTEXTS_BEFORE_COLLECTING = 8
_open_contexts: weakref.WeakSet["Context"] = weakref.WeakSet()
#: Contexts of devices that were never released. The collector may run at any moment, so it only leaves them here.
_abandoned: deque[tuple[NativeContext, Any, Ledger]] = deque()


class _Held:
    """Releases the context of a thread that ends, as no other thread could enter it afterwards."""

    def __init__(self, context: NativeContext) -> None:
        self.context, self.owner = context, (os.getpid(), threading.get_ident())

    def __del__(self) -> None:
        if not sys.is_finalizing() and self.owner == (os.getpid(), threading.get_ident()) and self.context.is_current():
            self.context.release()


_thread = threading.local()


def release_current() -> None:
    _thread.held = None


def _hold(context: NativeContext) -> None:
    release_current()
    enter(context)
    _thread.held = _Held(context)


def switch(capability: int, on: object) -> Setting:
    return capability, "Enable" if on else "Disable", (capability,)


def setting(function: str, *arguments: Any) -> Setting:
    """For state that only this function sets."""
    return function, function, arguments


def color_mask(target: int, *channels: int) -> Setting:
    return ("ColorMaski", target), "ColorMaski", (target, *channels)


def bind_framebuffer(target: int, framebuffer: object) -> Setting:
    return target, "BindFramebuffer", (target, framebuffer)


def _destroy(native_context: NativeContext, mgl: Any, ledger: Ledger) -> None:
    with suppress(D3DError), entered(native_context):  # The thread that dropped it may still hold it.
        ledger.delete_all()  # Objects in the windows' share group would outlive the context.
        mgl.release()
    native_context.destroy()


def destroy_abandoned() -> None:
    for _ in range(len(_abandoned)):
        try:
            _destroy(*_abandoned.popleft())
        except IndexError:  # Another thread was quicker.
            return


class Context:
    def __init__(self, state: DeviceState, screen: Screen | None) -> None:
        self._is_open = False
        if len(_open_contexts) >= _CONTEXTS_BEFORE_COLLECTING:
            gc.collect()  # A dropped device is a small cycle that holds much memory, which Python cannot see.
        destroy_abandoned()
        self.native, self.mgl, gl, self.driver = native.open_context(screen)
        _hold(self.native)
        self.windowed = screen is not None
        self.state = state
        self.gl = gl
        self.objects = Ledger(gl)
        self._dropped = self.objects.dropped
        self._active_unit = -1
        self.counters = Counters()
        #: Sends the pending draws, given the reason. None while there are none.
        self.pending: Callable[[str], None] | None = None
        self._settings: dict[object, Setting] = {}
        self._is_open = True
        _open_contexts.add(self)
        gl.Disable(GL_PRIMITIVE_RESTART)
        gl.Disable(GL_TEXTURE_CUBE_MAP_SEAMLESS)
        gl.Enable(GL_PROGRAM_POINT_SIZE)
        gl.ProvokingVertex(GL_FIRST_VERTEX_CONVENTION)
        gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1)

    def sync(self, reason: str) -> None:
        """Precedes every OpenGL call: whatever could observe a pending draw, or change what it reads, comes after."""
        if not self.native.is_current():
            _hold(self.native)
        if self.pending:
            self.pending(reason)
        if self._dropped:
            self.objects.delete_dropped()

    def apply(self, settings: Iterable[Setting], reason: str) -> None:
        """Makes the settings that are not in force yet. If there are none, the pending batch goes on."""
        in_force = self._settings
        for wanted in settings:
            if in_force.get(wanted[0]) != wanted:
                self.sync(reason)
                slot, function, arguments = in_force[wanted[0]] = wanted
                getattr(self.gl, function)(*arguments)

    def borrow(self, settings: Iterable[Setting], reason: str) -> None:
        """Settings for work other than the program's draws. The next draw restores its own."""
        self.sync(reason)
        self.apply(settings, reason)
        self.state.dirty |= dirty.OUTPUT

    def bind_texture(self, unit: int, target: int, texture: object, reason: str) -> None:
        self.sync(reason)
        if unit != self._active_unit:
            self._active_unit = unit
            self.gl.ActiveTexture(GL_TEXTURE0 + unit)
        self.gl.BindTexture(target, texture)

    def check_memory(self, size: int, what: str) -> None:
        """Asking waits for the driver's thread, so small allocations are trusted."""
        if size >= _LARGE_ALLOCATION and self.gl.GetError() == GL_OUT_OF_MEMORY:
            raise failure(D3DERR_OUTOFVIDEOMEMORY, f"the driver has no memory left for {what}")

    def destroy(self) -> None:
        self._is_open, self.pending = False, None
        _open_contexts.discard(self)
        _destroy(self.native, self.mgl, self.objects)

    def __del__(self) -> None:
        if self._is_open:
            _abandoned.append((self.native, self.mgl, self.objects))


def _forget_parents_contexts() -> None:
    for context in _open_contexts:
        context._is_open = False
    _abandoned.clear()


process.in_forked_child(_forget_parents_contexts)
