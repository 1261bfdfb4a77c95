"""Fences, timestamps and sample counts. Issuing one only adds to the call list. A result is None until it is ready.

Only llvmpipe is waited for. Polling would take a core from it, and headless pictures would depend on timing.
"""

import ctypes
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from d3d2gl.backend.context import Context
from d3d2gl.backend.gl import ints
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.objects import Handle

_NAMES_AT_ONCE = 256


class Fence:
    def __init__(self, context: Context) -> None:
        self._context, gl, made = context, context.gl, list[int]()
        self._made = made
        self._handle = context.objects.own(None, lambda: list(map(gl.DeleteSync, made)))
        # The map calls the function only when its turn in the burst comes.
        context.queue("query", (made.extend, map(gl.FenceSync, [GL_SYNC_GPU_COMMANDS_COMPLETE], [0])))

    def result(self) -> int | None:
        self._context.sync("query")
        patience = GL_TIMEOUT_IGNORED if self._context.driver.is_llvmpipe else 0
        status = self._context.gl.ClientWaitSync(self._made[0], GL_SYNC_FLUSH_COMMANDS_BIT, patience)
        return None if status == GL_TIMEOUT_EXPIRED else 1


class Mark:
    """A point among the draws, with the time there, or with all the samples that were counted up to it."""

    __slots__ = ("_pool", "value")

    def __init__(self, pool: "_Pool", value: int | None = None) -> None:
        self._pool, self.value = pool, value

    def result(self) -> int | None:
        if self.value is None:
            self._pool.collect(self)
        return self.value


class _Pool:
    """OpenGL's query objects of one kind. They finish in order, and each is used again once it has been read."""

    def __init__(self, context: Context, adds_up: bool) -> None:
        self._context, self._adds_up, self._total = context, adds_up, 0
        self._free: list[int] = []
        self._handles: list[Handle] = []
        self._issued: deque[tuple[int, Mark]] = deque()

    def take(self) -> int:
        if not self._free:
            self.collect()
        if not self._free:
            gl, names = self._context.gl, ints(*[0] * _NAMES_AT_ONCE)
            gl.GenQueries(len(names), names)
            self._handles.append(self._context.objects.own(None, lambda: gl.DeleteQueries(len(names), names)))
            self._free += names
        return self._free.pop()

    def issued(self, name: int) -> Mark:
        mark = Mark(self)
        self._issued.append((name, mark))
        return mark

    def collect(self, wanted: Mark | None = None) -> None:
        """Reads all that have finished, so that asking for the others takes no context."""
        context, issued, value = self._context, self._issued, (ctypes.c_uint64 * 1)()
        context.sync("query")
        waits = wanted is not None and context.driver.is_llvmpipe
        while issued:
            name, mark = issued[0]
            if not waits:
                context.gl.GetQueryObjectui64v(name, GL_QUERY_RESULT_AVAILABLE, value)
                if not value[0]:
                    context.gl.Flush()  # Polling must end even if the application never asks for a flush.
                    return
            context.gl.GetQueryObjectui64v(name, GL_QUERY_RESULT, value)
            if mark.value is None:
                mark.value = self._total = value[0] + self._total * self._adds_up
            self._free.append(issued.popleft()[0])
            waits = waits and mark is not wanted


class SampleCount:
    """The samples that passed between pairs of marks."""

    __slots__ = ("marks",)

    def __init__(self, start: Mark) -> None:
        self.marks = [start]

    def result(self) -> int | None:
        if self.marks[-1].result() is None:
            return None
        totals = [mark.value or 0 for mark in self.marks]
        return sum(totals[1::2]) - sum(totals[::2])


class Queries:
    """Direct3D's occlusion queries may overlap and OpenGL's may not, so each begin or end starts a new one."""

    def __init__(self, context: Context) -> None:
        self._context, self._gl = context, context.gl
        self._times, self._samples = _Pool(context, adds_up=False), _Pool(context, adds_up=True)
        self._open: set[SampleCount] = set()
        self._set_aside: set[SampleCount] = set()
        #: The query that is counting, or 0, and the end of the last one.
        self._counting, self._last = 0, Mark(self._samples, 0)

    def timestamp(self) -> Mark:
        """In nanoseconds."""
        name = self._times.take()
        self._context.queue("query", (self._gl.QueryCounter, name, GL_TIMESTAMP))
        return self._times.issued(name)

    def _stop(self) -> Mark:
        name, self._counting = self._counting, 0
        if name:
            self._context.calls += [(self._gl.EndQuery, GL_SAMPLES_PASSED)]
            self._last = self._samples.issued(name)
        return self._last

    def _go_on(self) -> None:
        if self._open:
            name = self._samples.take()
            self._context.calls += [(self._gl.BeginQuery, GL_SAMPLES_PASSED, name)]
            self._counting = name
        self._context.queue("query")

    def begin(self) -> SampleCount:
        count = SampleCount(self._stop())
        self._open.add(count)
        self._go_on()
        return count

    def end(self, count: SampleCount) -> None:
        if len(count.marks) % 2:
            count.marks.append(self._stop())
        self.abandon(count)
        if not self._counting:
            self._go_on()

    def abandon(self, count: SampleCount) -> None:
        """Any thread may call it."""
        self._open.discard(count)
        self._set_aside.discard(count)

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._stop()
        yield
        self._go_on()

    def set_aside(self, aside: bool) -> None:
        """Stops the open counts, or lets them go on."""
        source, target = (self._open, self._set_aside) if aside else (self._set_aside, self._open)
        mark = self._stop()
        for count in list(source):
            count.marks.append(mark)
        target |= source
        source.clear()
        self._go_on()
