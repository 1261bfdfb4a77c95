"""Fences, timestamps and sample counts. A result is None until it is ready.

Only llvmpipe is waited for. Polling would take a core from it, and headless pictures would depend on timing.
"""

import ctypes
import weakref
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from d3d2gl.backend.context import Context
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.objects import Handle


def _result(context: Context, query: Handle) -> int | None:
    value = (ctypes.c_uint64 * 1)()
    context.gl.GetQueryObjectui64v(query, GL_QUERY_RESULT_AVAILABLE, value)
    if not value[0] and not context.driver.is_software:
        context.gl.Flush()  # Polling must end even if the program never asks for a flush.
        return None
    context.gl.GetQueryObjectui64v(query, GL_QUERY_RESULT, value)
    return int(value[0])


class Fence:
    def __init__(self, context: Context) -> None:
        context.sync("query")
        self._context, gl = context, context.gl
        fence = gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)
        self._fence = context.objects.own(fence, lambda: gl.DeleteSync(fence))

    def result(self) -> int | None:
        self._context.sync("query")
        patience = GL_TIMEOUT_IGNORED if self._context.driver.is_software else 0
        status = self._context.gl.ClientWaitSync(self._fence, GL_SYNC_FLUSH_COMMANDS_BIT, patience)
        return None if status == GL_TIMEOUT_EXPIRED else 1


class Timestamp:
    """In nanoseconds."""

    def __init__(self, context: Context) -> None:
        context.sync("query")
        self._context, self._query = context, context.objects.generate("Queries")
        context.gl.QueryCounter(self._query, GL_TIMESTAMP)

    def result(self) -> int | None:
        self._context.sync("query")
        return _result(self._context, self._query)


class SampleCount:
    """The samples that passed between ``SampleCounter.begin`` and ``end``."""

    def __init__(self, context: Context) -> None:
        self._context, self._total = context, 0
        self.segments: deque[Handle] = deque()

    def result(self) -> int | None:
        self._context.sync("query")
        while self.segments:
            samples = _result(self._context, self.segments[0])
            if samples is None:
                return None
            self._total += samples
            self.segments.popleft()
        return self._total


class SampleCounter:
    """Direct3D's occlusion queries may overlap and OpenGL's may not, so each begin or end starts a new segment."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._open: weakref.WeakSet[SampleCount] = weakref.WeakSet()
        self._set_aside: weakref.WeakSet[SampleCount] = weakref.WeakSet()
        self._segment: Handle | None = None

    @contextmanager
    def paused(self) -> Iterator[None]:
        context = self._context
        context.sync("query")
        segment, self._segment = self._segment, None
        if segment:
            context.gl.EndQuery(GL_SAMPLES_PASSED)
            for count in self._open:
                if len(count.segments) > 16:
                    count.result()  # Adds up the finished segments, so that a query left open holds few.
                count.segments.append(segment)
        yield
        self._segment = context.objects.generate("Queries") if self._open else None
        if self._segment:
            context.gl.BeginQuery(GL_SAMPLES_PASSED, self._segment)

    def begin(self) -> SampleCount:
        with self.paused():
            count = SampleCount(self._context)
            self._open.add(count)
        return count

    def end(self, count: SampleCount) -> None:
        with self.paused():
            self._open.discard(count)
            self._set_aside.discard(count)

    def set_aside(self, aside: bool) -> None:
        """Stops the open counts, or lets them go on."""
        with self.paused():
            source, target = (self._open, self._set_aside) if aside else (self._set_aside, self._open)
            target |= source
            source.clear()
