"""Uniform blocks. Their numbers lie in the burst and belong to no program, so changing programs sends nothing again."""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import Any

from d3d2gl.backend.context import TABLE_UNIT, Context
from d3d2gl.backend.gl_enums import *
from d3d2gl.state.dirty import Update
from d3d2gl.translate.uniforms import BLOCKS, TABLES, Uniforms

#: The records have 0, so that place in ``CallList.blocks`` is free for a table.
BINDINGS = {name: binding for binding, name in enumerate(BLOCKS, 1)}
_TABLE = 0

#: The name and the size of each block that a program reads. A table's size is 0.
BlockSizes = tuple[tuple[str, int], ...]


def flags_of(blocks: Iterable[tuple[str, int]]) -> int:
    return reduce(or_, ((BLOCKS if size else TABLES)[name].dirty for name, size in blocks), 0)


class Block:
    __slots__ = ("_bind", "_calls", "_read", "_sent", "_size", "_span", "_state", "_stream", "binding", "dirty")

    def __init__(self, context: Context, uniforms: Uniforms, binding: int, size: int) -> None:
        self._calls, self._state = context.calls, context.state
        self._sent, self._stream = context.calls.blocks, context.calls.uniforms.data
        self._bind = context.calls.uniforms.buffer.mglo.bind_to_uniform_block
        self.dirty, self._read = uniforms
        self.binding, self._size = binding, size
        #: With the padding that lets the next one be bound.
        self._span = size + -size % context.driver.uniform_alignment

    def send(self) -> None:
        read = self._read  # Called as a method, it would be slower.
        data = read(self._state, self._size)
        if data != self._sent[self.binding]:
            stream = self._stream
            place = len(stream)
            stream += data.ljust(self._span, b"\0")
            self._calls.append((self._bind, self.binding, place, self._span))
            self._sent[self.binding] = data


class Table(Block):
    """A buffer texture, which stands in for a block too long for some drivers."""

    __slots__ = ("_buffer",)

    def __init__(self, context: Context, uniforms: Uniforms, buffer: Any) -> None:
        super().__init__(context, uniforms, _TABLE, 0)
        self._buffer = buffer.mglo

    def send(self) -> None:
        data, calls = self._read(self._state, 0), self._calls
        if data != calls.blocks[_TABLE]:
            calls += (self._buffer.orphan, len(data)), (self._buffer.write, data, 0)
            calls.blocks[_TABLE] = data
            calls.budget -= len(data) >> 5


class Blocks:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._table_buffer: Any = None

    def updates(self, sizes: BlockSizes) -> list[Update]:
        """The context must be current."""
        context = self._context
        blocks = [
            Block(context, BLOCKS[name], BINDINGS[name], size) if size else Table(context, TABLES[name], self._table())
            for name, size in sizes
        ]
        return [(block.dirty, block.send) for block in blocks]

    def _table(self) -> Any:
        context = self._context
        if not self._table_buffer:
            buffer, texture = context.mgl.buffer(reserve=16, dynamic=True), context.objects.generate("Textures")
            self._handles = context.objects.adopt(buffer), texture
            context.bind_texture(TABLE_UNIT, GL_TEXTURE_BUFFER, texture, "uniform")
            context.queue("uniform", (context.gl.TexBuffer, GL_TEXTURE_BUFFER, GL_RGBA32F, buffer.glo))
            self._table_buffer = buffer
        return self._table_buffer
