"""Joins neighbouring draws into one OpenGL draw.

A draw is added to the call list as if it were alone. The next one joins it if no call has come between them: as one
more range of the same vertex array or, if only its record differs, as one more instance. The batch's call then replaces
the first draw's. Either way it is the same program, so merging cannot change a pixel.
"""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from typing import TYPE_CHECKING

from d3d2gl.backend.calls import CALL_COST, CallList
from d3d2gl.backend.counters import Counters
from d3d2gl.backend.draw_calls import SLICE, DrawCalls, Range, ranges_after
from d3d2gl.backend.gl import GL
from d3d2gl.backend.native import Driver
from d3d2gl.backend.primitives import Primitive
from d3d2gl.translate.records import BLOCK_SIZE

if TYPE_CHECKING:
    from d3d2gl.backend.meshes import Copy
    from d3d2gl.backend.vertex_arrays import VertexArray

RECORD_BINDING = 0
_START = "start"
_RANGE_COST = 4


class Batcher:
    _primitive: Primitive

    def __init__(self, gl: GL, calls: CallList, driver: Driver) -> None:
        self.merges = True
        self._calls, self._draw_calls = calls, DrawCalls(gl, calls, driver)
        self._records, self._bind_record = calls.records.data, calls.records.buffer.mglo.bind_to_uniform_block
        #: Where the last batch's call ends in the list. The batch is open while the list ends there too.
        self._end = -1
        #: The last batch's, for as long as OpenGL has it bound.
        self._array: VertexArray | None = None
        # What the last batch draws: more ranges or more instances, but never both.
        self._range: Range = 0, 0, 0
        self._more_ranges: list[Range] = []
        self._instances = 1
        #: The counts of the copies that ``extend`` has put after its last range, their stride or 0, and the length of
        #: the stream at which they have used up the budget.
        self._run: list[int] = []
        self._run_stride = self._run_limit = 0
        #: Whether its call must be replaced.
        self._is_unfinished = False
        self._needs_indices = self._draw_calls.needs_indices
        self._vertices, self._indices = calls.vertices.data, calls.indices.data
        self.reset_counts()

    def extend(self, primitive: Primitive, count: int, vertices: bytes | bytearray, stride: int) -> bool:
        """Joins a copy without indices to the open batch, if that ends in another. The state must be unchanged."""
        held = self._vertices
        if len(self._calls) != self._end or primitive is not self._primitive:
            return False
        if stride != self._run_stride:
            if not (self._array and stride == self._array.run_stride and self._instances == 1 and self.merges):
                return False
            self._run_stride, self._run_limit, self._is_unfinished = stride, len(held) + 4 * self._calls.budget, True
        if len(held) >= self._run_limit:
            self._calls.budget = 0
            return False
        held += vertices
        self._run.append(count)
        return True

    def _end_run(self) -> None:
        self._calls.budget -= sum(self._run) * self._run_stride >> 2
        self._run, self._run_stride = [], 0

    def _list_run(self) -> None:
        self._more_ranges += ranges_after(self._more_ranges[-1] if self._more_ranges else self._range, self._run)
        self._end_run()

    def put(self, array: VertexArray, copy: Copy, has_new_record: bool) -> tuple[int, int]:
        """Returns where the copy's indices start, and its base. A repeat is not put again, so it can be an instance."""
        vertices, stride, indices, index_size, lowest = copy
        may_repeat, held = has_new_record and array is self._array, self._vertices
        if array.padding:
            vertices = vertices + array.padding
        if not (may_repeat and held.endswith(vertices)):
            if len(held) % stride:
                held += bytes(-len(held) % stride)
            held += vertices
            self._calls.budget -= len(vertices) >> 2
        base = (len(held) - len(vertices)) // stride
        if not index_size:
            return 0, base
        held = self._indices
        if not (may_repeat and held.endswith(indices)):
            if len(held) % index_size:
                held += bytes(-len(held) % index_size)
            held += indices
        return (len(held) - len(indices)) // index_size, base - lowest

    def add(self, array: VertexArray, primitive: Primitive, count: int, first: int, base: int, is_new: bool) -> None:
        """Without indices, ``base`` is the first vertex. ``is_new`` says whether the record may have changed."""
        calls, part = self._calls, (count, first, base)
        if len(calls) != self._end:
            reason = calls.label if self._array else self._ended_by
        elif array is not self._array:
            reason = "shader" if calls.label == "shader" else "vertex source"
        elif primitive is not self._primitive:
            reason = "primitive type"
        elif not self.merges:
            reason = "merging"
        elif (
            is_new and part == self._range and self._instances < array.capacity and not (self._more_ranges or self._run)
        ):
            self._records += array.record
            self._instances += 1
            self._is_unfinished = True
            calls.budget -= count + CALL_COST
            return
        elif self._instances > 1 or (is_new and not self._records.endswith(array.record)):
            reason = array.record_name
        elif self._run and not is_new:
            self._run.append(count)
            return
        else:
            if self._run:
                self._list_run()
            self._is_unfinished = True
            self._more_ranges.append(part)
            calls.budget -= count + _RANGE_COST
            return

        if self._is_unfinished:
            self._finish()
        try:
            self._breaks[reason] += 1
        except KeyError:
            self._breaks[reason] = 1
        calls.label = "uniform"
        if is_new:
            calls.append((self._bind_record, RECORD_BINDING, len(self._records), BLOCK_SIZE))
            self._records += array.record
        if not array.index_size:
            calls.append((array.render, primitive.mode, count, base, 1))
            self._is_unfinished = primitive is self._needs_indices
        elif not base:
            calls.append((array.render, primitive.mode, count, first, 1))
        else:
            if array is not self._array:
                calls += array.binding
            calls.append(self._draw_calls.with_base(array.index_size, primitive.mode, count, first, base, 1))
        self._array, self._primitive, self._range = array, primitive, part
        self._end = len(calls)
        calls.budget -= count + CALL_COST

    def add_instanced(
        self, instances: int, array: VertexArray, primitive: Primitive, count: int, first: int, base: int, is_new: bool
    ) -> None:
        """For the application's own instances, which stand alone."""
        self.end("instancing")
        self.add(array, primitive, count, first, base, is_new)
        self._calls[-1:] = self._draw_calls.for_range(array, primitive, self._range, instances)
        self._end, self._array, self._ended_by = -1, None, "instancing"

    def end(self, reason: str) -> None:
        """Precedes sending the list, and any call that binds another program or vertex array."""
        if self._array:
            if self._is_unfinished or (self._range[0] > SLICE and self._end >= 0):
                self._finish()
            self._end, self._array, self._ended_by = -1, None, reason

    def _finish(self) -> None:
        assert self._array
        if self._more_ranges:
            self._list_run()
            calls = self._draw_calls.for_ranges(self._array, self._primitive, [self._range, *self._more_ranges])
        elif self._run:
            calls = self._draw_calls.for_run(self._array, self._primitive, self._range, self._run)
            self._joined += len(self._run)
            self._end_run()
        else:
            calls = self._draw_calls.for_range(self._array, self._primitive, self._range, self._instances)
        if self._instances > 1:  # The next draw may count on the last one's record.
            calls.append((self._bind_record, RECORD_BINDING, len(self._records) - len(self._array.record), BLOCK_SIZE))
        self._joined += len(self._more_ranges) + self._instances - 1
        self._calls[self._end - 1 : self._end] = calls
        self._more_ranges, self._instances, self._is_unfinished, self._end = [], 1, False, -1
        self._run_stride = 0

    def add_counts(self, counters: Counters) -> Counters:
        """Returns a copy. The waiting draws count as sent."""
        breaks = defaultdict(int, self._breaks)
        gl_draws = sum(breaks.values())
        breaks["" if self._array else self._ended_by] += 1
        return dataclasses.replace(
            counters,
            draw_calls=gl_draws + self._joined + len(self._run) + len(self._more_ranges) + self._instances - 1,
            gl_draws=gl_draws,
            batch_breaks={reason: count for reason, count in breaks.items() if reason not in ("", _START)},
        )

    def reset_counts(self) -> None:
        """No batch may be open."""
        #: For each reason, how many OpenGL draws began because of it.
        self._breaks: dict[str, int] = {}
        self._ended_by, self._joined = _START, 0
