"""A device's OpenGL context, and the one place that sends the waiting calls."""

import gc
import weakref
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from d3d2gl import process
from d3d2gl.api.errors import failure
from d3d2gl.api.names import *
from d3d2gl.backend import native
from d3d2gl.backend.calls import Call, CallList
from d3d2gl.backend.counters import Counters
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.lease import Lease
from d3d2gl.backend.objects import Ledger
from d3d2gl.current_context import NativeContext, Screen, entered
from d3d2gl.state import dirty
from d3d2gl.state.device_state import DeviceState

#: A piece of OpenGL state, the function that sets it, and that function's arguments.
Setting = tuple[object, str, tuple[Any, ...]]

# Texture units 0 to 15 are the pixel samplers.
FIRST_VERTEX_UNIT, TABLE_UNIT, SCRATCH_UNIT = 16, 20, 21

#: The draw path makes these calls by itself, so what ``apply`` last made of them says nothing.
_NEVER_IN_FORCE = {"UseProgram", "BindVertexArray", "Scissor"}
_LARGE_ALLOCATION = 1 << 20
#: A driver keeps deleted objects until the work that used them is done, and may not start it before the frame ends.
_ALLOCATED_BETWEEN_WAITS = 64 << 20
_CONTEXTS_BEFORE_COLLECTING = 8
_open_contexts: weakref.WeakSet["Context"] = weakref.WeakSet()
#: Contexts of devices that were never released. The collector may run at any moment, so it only leaves them here.
_abandoned: deque[tuple[NativeContext, Any, Ledger]] = deque()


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
    def __init__(self, state: DeviceState, screen: Screen | None, multithreaded: bool) -> None:
        """Takes the lease."""
        self._is_open = False
        if len(_open_contexts) >= _CONTEXTS_BEFORE_COLLECTING:
            gc.collect()  # A dropped device is a small cycle that holds much memory, which Python cannot see.
        destroy_abandoned()
        self.native, self.mgl, gl, self.driver = native.open_context(screen)
        self.state, self.gl = state, gl
        self.lease = Lease(self.native, multithreaded)
        self.objects = Ledger(gl)
        self.counters = Counters()
        self.active_unit = -1
        #: Set when what the draw path remembers of OpenGL's state may be wrong, until it has forgotten it.
        self.is_in_doubt = False
        #: By slot, the settings that OpenGL has after the waiting calls.
        self.in_force: dict[object, Setting] = {}
        self._allocated = 0
        self._is_open = True
        _open_contexts.add(self)
        self.lease.take()
        self.calls = CallList(gl, self.objects, self.driver.is_software)
        gl.Disable(GL_PRIMITIVE_RESTART)
        gl.Disable(GL_TEXTURE_CUBE_MAP_SEAMLESS)
        gl.Enable(GL_PROGRAM_POINT_SIZE)
        gl.ProvokingVertex(GL_FIRST_VERTEX_CONVENTION)
        gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1)

    def sync(self, reason: str) -> None:
        """Precedes every direct OpenGL call: whatever could observe a waiting draw, or change what it reads."""
        if not self.lease.is_held:
            self.lease.take()
        if self.calls.waiting:
            self.calls.end_batch(reason)
            self.calls.run()
        if self.objects.dropped:
            self.objects.delete_dropped()

    def send_burst(self) -> None:
        self.sync("batch full")
        self.gl.Flush()  # Only now do the driver's threads, or the GPU, start on it.

    def apply(self, settings: Iterable[Setting], reason: str) -> None:
        """Adds calls for the settings that are not in force yet. If there are none, the batch goes on."""
        for wanted in settings:
            if self.in_force.get(wanted[0]) != wanted:
                self.in_force.pop(wanted[0], None)  # So that an interrupt leaves it unknown, and not wrong.
                self.calls.add(self.call_for(wanted), reason)
                if wanted[1] not in _NEVER_IN_FORCE:
                    self.in_force[wanted[0]] = wanted

    def call_for(self, wanted: Setting) -> Call:
        _, function, arguments = wanted
        return getattr(self.gl, function), *arguments

    def borrow(self, settings: Iterable[Setting], reason: str) -> None:
        """Makes settings for work other than the program's draws, at once. The next draw restores its own."""
        self.state.dirty |= dirty.BORROWED
        self.apply(settings, reason)
        self.sync(reason)

    def bind_texture(self, unit: int, target: int, texture: object, reason: str) -> None:
        """At once, for a unit that no draw samples."""
        self.sync(reason)
        if unit != self.active_unit:
            self.active_unit = unit
            self.gl.ActiveTexture(GL_TEXTURE0 + unit)
        self.gl.BindTexture(target, texture)

    def forget_what_is_set(self) -> None:
        """Follows an exception, which may have come between a call and the note of it."""
        self.state.dirty, self.is_in_doubt, self.active_unit = dirty.EVERYTHING, True, -1
        self.in_force.clear()
        self.calls.end_batch("error")
        self.calls.has_record = False

    def check_memory(self, size: int, what: str) -> None:
        """Follows an allocation. Asking waits for the driver's thread, so small ones are trusted."""
        self._allocated += size
        if self._allocated >= _ALLOCATED_BETWEEN_WAITS:
            self._allocated = 0
            self.gl.Finish()
        if size >= _LARGE_ALLOCATION and self.gl.GetError() == GL_OUT_OF_MEMORY:
            raise failure(D3DERR_OUTOFVIDEOMEMORY, f"the driver has no memory left for {what}")

    def read_counters(self) -> Counters:
        self.counters.gl_objects = len(self.objects.live) - len(self.objects.dropped)
        return self.calls.add_counts(self.counters)

    def reset_counters(self) -> None:
        self.sync("counters")
        self.calls.reset_counts()
        self.counters = Counters()

    def destroy(self) -> None:
        self._is_open = self.lease.in_scene = False
        _open_contexts.discard(self)
        self.calls.waiting.clear()
        if self.lease.is_held:
            self.lease.give_back()
        _destroy(self.native, self.mgl, self.objects)

    def __del__(self) -> None:
        if self._is_open:
            _abandoned.append((self.native, self.mgl, self.objects))


def _forget_parents_contexts() -> None:
    for context in _open_contexts:
        context._is_open = False
    _abandoned.clear()


process.in_forked_child(_forget_parents_contexts)
