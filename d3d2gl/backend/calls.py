"""OpenGL calls that wait to be made in one burst, and the data that goes with them. Adding one needs no context."""

from collections import deque
from ctypes import addressof, c_char, c_ssize_t, c_void_p
from itertools import chain, starmap
from operator import call, setitem
from typing import Any

from d3d2gl.backend.gl import GL
from d3d2gl.backend.gl_enums import GL_ARRAY_BUFFER, GL_STREAM_DRAW
from d3d2gl.backend.objects import Ledger
from d3d2gl.translate.records import BLOCK_SIZE
from d3d2gl.translate.uniforms import BLOCKS

#: A C function of moderngl's or of ``GL``, then its arguments. No OpenGL object is deleted while calls wait.
Call = tuple[Any, ...]
#: A burst's budget, in vertices. It bounds the memory, and lets the driver start while the application is calling.
#: llvmpipe shades vertices on the calling thread, and its other threads only get their pixels after a burst.
_BUDGET, _SOFTWARE_BUDGET = 400_000, 12_000
#: What a draw, a clear or a copy takes of the budget, beside its data.
CALL_COST = 128
#: The range that is bound must be as long as the shader's block, for the last record too.
_AFTER_RECORDS = bytes(BLOCK_SIZE)
_NO_BLOCKS: list[bytes | None] = [None] * (1 + len(BLOCKS))


class Stream:
    """Bytes for one burst. Each burst gives them fresh memory in the buffer, so that no write waits for a draw."""

    __slots__ = ("buffer", "data", "handle")

    def __init__(self, mgl: Any, objects: Ledger) -> None:
        self.data = bytearray()
        self.buffer = mgl.buffer(reserve=4, dynamic=True)
        self.handle = objects.adopt(self.buffer)


class CallList(list[Call]):
    __slots__ = (
        "_clearing", "_first_budget", "_full_budget", "_gl", "_in_force", "_streams", "blocks", "budget", "indices",
        "label", "records", "uniforms", "uploads", "vertices",
    )  # fmt: skip

    def __init__(self, mgl: Any, gl: GL, objects: Ledger, is_software: bool) -> None:
        self._gl = gl
        #: The burst is full when this is used up.
        self.budget = self._full_budget = _SOFTWARE_BUDGET if is_software else _BUDGET
        #: After a burst that was waited for, llvmpipe's threads are idle, and should get the next one soon.
        self._first_budget = self.budget // 4 if is_software else self.budget
        #: What the last change of state was about, unless it was only a uniform. Only the counters read it.
        self.label = "uniform"
        self._streams = [Stream(mgl, objects) for _ in range(5)]
        self.records, self.uniforms, self.vertices, self.indices, self.uploads = self._streams
        #: By binding point, the uniforms that are bound after these calls.
        self.blocks = list(_NO_BLOCKS)
        self._in_force: dict[object, tuple[Call, ...]] = {}
        self._clearing: list[Call] = [(self.clear,), *((stream.data.clear,) for stream in self._streams)]
        self._clearing.append((setitem, self.blocks, slice(None), _NO_BLOCKS))

    def put(self, stream: Stream, data: bytes | bytearray | memoryview, unit: int) -> int:
        """Returns where the data lies, as a multiple of ``unit``."""
        held = stream.data
        if len(held) % unit:
            held += bytes(-len(held) % unit)
        place = len(held) // unit
        held += data
        self.budget -= len(data) >> 2
        return place

    def set(self, slot: object, label: str, *calls: Call) -> None:
        """Adds the calls for one piece of OpenGL's state, unless they were the last for it."""
        if self._in_force.get(slot) != calls:
            self += calls
            self._in_force[slot], self.label = calls, label

    def forget(self) -> None:
        self._in_force.clear()
        self.blocks[:] = _NO_BLOCKS

    def run(self) -> None:
        """The context must be current."""
        if self.records.data:
            self.records.data += _AFTER_RECORDS
        for stream in self._streams:
            if stream is self.uploads and stream.data:  # moderngl copies from it, and so must know its size.
                stream.buffer.orphan(len(stream.data))
            if stream.data:
                # moderngl takes two calls for this, and the second has Mesa copy the data twice.
                self._gl.BindBuffer(GL_ARRAY_BUFFER, stream.handle)
                address = c_void_p(addressof(c_char.from_buffer(stream.data)))
                self._gl.BufferData(GL_ARRAY_BUFFER, c_ssize_t(len(stream.data)), address, GL_STREAM_DRAW)
        # The loop runs in C and empties the lists itself, so an interrupt finds the calls all made or all waiting.
        deque(starmap(call, chain(self, self._clearing)), maxlen=0)
        self.budget = self._first_budget if self.budget > 0 else self._full_budget
