"""OpenGL calls that wait to be made in one burst. A draw only adds to them, and so needs no context."""

import dataclasses
from collections import Counter, deque
from ctypes import addressof, c_char, c_ssize_t, c_void_p
from itertools import chain, starmap
from operator import call
from typing import Any, Protocol, TypeVar

from d3d2gl.backend.counters import Counters
from d3d2gl.backend.gl import GL
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.objects import Ledger
from d3d2gl.translate.records import BLOCK_SIZE

#: A function of ``GL``, then its arguments. It names objects by number: none is deleted while calls wait.
Call = tuple[Any, ...]
#: A burst's size, in streamed vertices. It bounds the memory, and lets the driver start while the program is calling.
#: llvmpipe shades vertices on the calling thread, and its other threads only get their pixels after a burst.
_BURST, _SOFTWARE_BURST = 65536, 2048
#: The range that is bound must be as long as the shader's block, for the last record too.
_AFTER_RECORDS = bytes(BLOCK_SIZE)
_KEPT_RECORD_CALLS = 16384
_MOST_UNCOUNTED_BREAKS = 4096
_START = "start"


class Batch(Protocol):
    """A draw in the list, and those that have joined it."""

    @property
    def size(self) -> int:
        """How many of the program's draws it holds."""

    def finish(self) -> None:
        """Replaces that draw's call by the call for the whole batch."""


_Batch = TypeVar("_Batch", bound=Batch)


class _RecordCalls(dict[int, Call]):
    def __init__(self, gl: GL, buffer: int) -> None:
        self._head = gl.BindBufferRange, GL_UNIFORM_BUFFER, 0, buffer

    def __missing__(self, offset: int) -> Call:
        if len(self) >= _KEPT_RECORD_CALLS:
            self.clear()
        new_call = self[offset] = *self._head, c_ssize_t.from_param(offset), c_ssize_t.from_param(BLOCK_SIZE)
        return new_call


class CallList:
    def __init__(self, gl: GL, objects: Ledger, is_software: bool) -> None:
        self._gl = gl
        #: The burst is full when this is used up.
        self.room = self._burst = _SOFTWARE_BURST if is_software else _BURST
        self.waiting: list[Call] = []
        #: Why the next draw cannot join the last: the first thing to happen since. Empty if nothing has.
        self.change = _START
        #: For each draw that is yet to be counted, the ``change`` that came before it.
        self.changes: list[str] = []
        #: What the last draw drew, and the batch that it has become if others have joined it.
        self.last_draw: object = None
        self.batch: Batch | None = None
        self._batches: list[Batch] = []
        #: The call that bound the vertex array which will be bound after these calls.
        self.vertex_array: Call | None = None
        #: The draws' records, and the data of streamed ones. Each burst gives them fresh memory in these buffers, so
        #: that no write waits for a draw.
        self.records, self.vertices, self.indices = streams = bytearray(), bytearray(), bytearray()
        self._buffers = [(objects.generate("Buffers"), stream) for stream in streams]
        record_buffer, self.vertex_buffer, self.index_buffer = (buffer for buffer, _ in self._buffers)
        #: By its offset, the call that binds a record.
        self._record_calls = _RecordCalls(gl, record_buffer.name)
        #: Whether the record that is bound after these calls is the last one in ``records``.
        self.has_record = False
        self._clearing = [(part.clear,) for part in (self.waiting, *streams)]
        self._breaks = Counter[str]()
        self._joined_draws = self._streamed_bytes = 0

    def add(self, new_call: Call, reason: str) -> None:
        """Adds a change of state."""
        self.waiting.append(new_call)
        self.change = self.change or reason

    def end_batch(self, reason: str) -> None:
        self.change = self.change or reason

    def start_batch(self, batch: _Batch) -> _Batch:
        self._batches.append(batch)
        self.batch = batch
        return batch

    def add_record(self, record: memoryview) -> None:
        """For the next draw, which is to join no other."""
        if record:
            records = self.records
            self.waiting.append(self._record_calls[len(records)])
            records += record
        self.has_record = True

    def run(self) -> None:
        """The context must be current, and the batch ended."""
        self.batch, self.has_record = None, False
        for batch in self._batches:
            batch.finish()
            self._joined_draws += batch.size - 1
        self._batches.clear()
        self._streamed_bytes += len(self.vertices) + len(self.indices)
        if self.records:
            self.records += _AFTER_RECORDS
        for buffer, data in self._buffers:
            if data:
                self._gl.BindBuffer(GL_ARRAY_BUFFER, buffer)
                address = c_void_p(addressof(c_char.from_buffer(data)))
                self._gl.BufferData(GL_ARRAY_BUFFER, c_ssize_t(len(data)), address, GL_STREAM_DRAW)
        # The loop runs in C and empties the lists itself, so an interrupt finds the calls all made or all waiting.
        deque(starmap(call, chain(self.waiting, self._clearing)), maxlen=0)
        self.room = self._burst
        if len(self.changes) > _MOST_UNCOUNTED_BREAKS:
            self._count_breaks()

    def _count_breaks(self) -> None:
        self._breaks.update(self.changes)
        self.changes.clear()

    def add_counts(self, counters: Counters) -> Counters:
        """Returns a copy. The waiting draws count as sent."""
        self._count_breaks()
        gl_draws, breaks = self._breaks.total(), self._breaks + Counter([self.change])
        joined = self._joined_draws + sum(batch.size - 1 for batch in self._batches)
        return dataclasses.replace(
            counters,
            draw_calls=counters.draw_calls + gl_draws + joined,
            gl_draws=gl_draws,
            batch_breaks={reason: count for reason, count in breaks.items() if reason not in ("", _START)},
            bytes_uploaded=counters.bytes_uploaded + self._streamed_bytes,
        )

    def reset_counts(self) -> None:
        """No call may be waiting."""
        self._breaks.clear()
        self.changes.clear()
        self.change, self._joined_draws, self._streamed_bytes = _START, 0, 0
