"""A device's OpenGL context, and the one place that sends the waiting calls."""

from __future__ import annotations

import gc
import weakref
from collections import deque
from collections.abc import Hashable
from contextlib import suppress
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from d3d2gl import process
from d3d2gl.api.errors import failure
from d3d2gl.api.names import *
from d3d2gl.backend import native
from d3d2gl.backend.batcher import Batcher
from d3d2gl.backend.calls import CALL_COST, Call, CallList
from d3d2gl.backend.counters import Counters
from d3d2gl.backend.draw_state import DrawState
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.index_parts import IndexParts
from d3d2gl.backend.lease import Lease
from d3d2gl.backend.objects import Handle, Ledger
from d3d2gl.backend.output import Output
from d3d2gl.current_context import NativeContext, Screen, entered
from d3d2gl.state import dirty
from d3d2gl.translate.uniforms import BLOCKS

if TYPE_CHECKING:
    from d3d2gl.backend.framebuffers import Framebuffer

# Texture units 0 to 15 are the pixel samplers.
FIRST_VERTEX_UNIT, TABLE_UNIT, SCRATCH_UNIT = 16, 20, 21

#: What lies in the burst, and so must be sent again with the next.
_IN_THE_BURST = reduce(or_, (each.dirty for each in BLOCKS.values()), dirty.OBJECT | dirty.VERTEX_CONSTANTS)
_LARGE_ALLOCATION = 1 << 20
#: A driver keeps deleted objects until the work that used them is done, and may not start it before the frame ends.
_ALLOCATED_BETWEEN_WAITS = 64 << 20
_CONTEXTS_BEFORE_COLLECTING = 8
_open_contexts: weakref.WeakSet[Context] = weakref.WeakSet()
#: Contexts of devices that were never released. The collector may run at any moment, so it only leaves them here.
_abandoned: deque[tuple[NativeContext, Any, Ledger]] = deque()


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
    def __init__(self, state: DrawState, screen: Screen | None, multithreaded: bool) -> None:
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
        self.framebuffers: dict[Hashable, Framebuffer] = {}
        self.index_parts = IndexParts()
        self._allocated = 0
        self._is_open = True
        _open_contexts.add(self)
        self.lease.take()
        self.calls = CallList(self.mgl, gl, self.objects, self.driver.is_software)
        self.batcher = Batcher(gl, self.calls, self.driver)
        self.output = Output(gl, self.calls, state)
        gl.Disable(GL_PRIMITIVE_RESTART)
        gl.Disable(GL_TEXTURE_CUBE_MAP_SEAMLESS)
        gl.Enable(GL_PROGRAM_POINT_SIZE)
        gl.Enable(GL_SCISSOR_TEST)
        gl.ProvokingVertex(GL_FIRST_VERTEX_CONVENTION)
        gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1)

    def queue(self, reason: str, *calls: Call, size: int = 0) -> None:
        """Adds work other than a draw, which carries ``size`` bytes."""
        waiting = self.calls
        self.batcher.end(reason)
        waiting += calls
        waiting.budget -= CALL_COST + (size >> 2)
        if waiting.budget <= 0:
            self.send_burst()

    def sync(self, reason: str) -> None:
        """Precedes every direct use of OpenGL: to create something, or to read."""
        if not self.lease.is_held:
            self.lease.take()
        self.batcher.end(reason)
        if calls := self.calls:
            self.state.dirty |= _IN_THE_BURST
            self.counters.bytes_uploaded += len(calls.vertices.data) + len(calls.indices.data)
            calls.run()
        if self.objects.dropped:
            self.objects.delete_dropped()

    def send_burst(self) -> None:
        self.sync("batch full")
        self.gl.Flush()  # Only now do the driver's threads, or the GPU, start on it.

    def activate(self, unit: int) -> None:
        self.calls.append((self.gl.ActiveTexture, GL_TEXTURE0 + unit))
        self.active_unit = unit

    def bind_texture(self, unit: int, target: int, texture: Handle | None, reason: str) -> None:
        """For a unit that no draw samples."""
        self.batcher.end(reason)
        if unit != self.active_unit:
            self.activate(unit)
        self.calls.append((self.gl.BindTexture, target, texture))

    def forget_what_is_set(self) -> None:
        """Follows an exception, which may have come between a call and the note of it."""
        self.state.dirty, self.active_unit = dirty.EVERYTHING, -1
        self.calls.forget()
        self.output.forget()
        self.batcher.end("error")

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
        return self.batcher.add_counts(self.counters)

    def reset_counters(self) -> None:
        self.sync("counters")
        self.batcher.reset_counts()
        self.counters = Counters()

    def destroy(self) -> None:
        self._is_open = self.lease.in_scene = False
        _open_contexts.discard(self)
        self.calls.clear()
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
