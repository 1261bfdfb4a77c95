"""One draw call and what it reads, whichever of the four it is, found through the public API."""

import functools
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.d3dx.effects.activity import ActivePass, active_pass
from d3d2gl.observer import Call
from d3d2gl.state.tables import STAGE_COUNT
from d3d2gl.tools.debug.objects import borrowed, depth_surface, render_targets
from d3d2gl.tools.debug.reflection import Reflection, reflect
from d3d2gl.translate import shapes
from d3d2gl.translate.layout import ELEMENT_TYPES, MAX_STRIDE, Element, Layout, declaration_layout
from d3d2gl.translate.stage_operations import BUMP_OPERATIONS, OPERATIONS, used_arguments

#: What reading a draw raises if its arguments are wrong. The call itself will say so.
BAD_CALL = D3DError, TypeError

_PARAMETERS = {
    "DrawPrimitive": ("type", "base", "count"),
    "DrawIndexedPrimitive": ("type", "base", "least", "span", "start", "count"),
    "DrawPrimitiveUP": ("type", "count", "vertices", "stride"),
    "DrawIndexedPrimitiveUP": ("type", "least", "span", "count", "indices", "format", "vertices", "stride"),
}
DRAW_CALLS = _PARAMETERS.keys()
WRITE_MASKS = D3DRS_COLORWRITEENABLE, D3DRS_COLORWRITEENABLE1, D3DRS_COLORWRITEENABLE2, D3DRS_COLORWRITEENABLE3
_COLOR_STATES = D3DTSS_COLOROP, D3DTSS_COLORARG0, D3DTSS_COLORARG1, D3DTSS_COLORARG2
_ALPHA_STATES = D3DTSS_ALPHAOP, D3DTSS_ALPHAARG0, D3DTSS_ALPHAARG1, D3DTSS_ALPHAARG2
_ALWAYS_SAMPLING = {D3DTOP_BLENDTEXTUREALPHA, D3DTOP_BLENDTEXTUREALPHAPM, *BUMP_OPERATIONS}
_MOST_SAMPLED = 3072
_FREQUENCY_BITS = ~(D3DSTREAMSOURCE_INDEXEDDATA | D3DSTREAMSOURCE_INSTANCEDATA)
_layouts: weakref.WeakKeyDictionary[Any, Layout] = weakref.WeakKeyDictionary()


class StreamSource(NamedTuple):
    buffer: Any  # None for user memory
    offset: int
    stride: int


class PixelInputs(NamedTuple):
    samplers: tuple[int, ...]
    shows_diffuse: bool


@contextmanager
def _bytes_of(buffer: Any, user_memory: Any) -> Iterator[NDArray[np.uint8]]:
    data = buffer.Lock(0, 0, D3DLOCK_READONLY) if buffer else arguments.readable(user_memory, "the data")
    try:
        yield np.frombuffer(data, np.uint8)
    finally:
        if buffer:
            buffer.Unlock()


class Draw:
    """Describes the device as it is before the call, so it must not be kept past it."""

    def __init__(self, call: Call) -> None:
        self.call, self.device = call, call.target
        self.state = self.device.GetRenderState
        self._given = dict(zip(_PARAMETERS[call.name], call.arguments, strict=True))
        self.primitive_type, self.primitive_count = self._number("type"), self._number("count")
        self.declaration = borrowed(self.device.GetVertexDeclaration())
        is_counted = 0 < self.primitive_count <= shapes.MAX_PRIMITIVE_COUNT
        if not (self.declaration and is_counted and self.primitive_type in shapes.PRIMITIVE_TYPES):
            raise invalid_call("the call draws nothing")
        self.topology = shapes.PRIMITIVE_TYPES[self.primitive_type][0]
        self.is_indexed, self.is_from_memory = "Indexed" in call.name, "vertices" in self._given
        if self.declaration not in _layouts:
            _layouts[self.declaration] = declaration_layout(self.declaration.GetDeclaration()[0])
        self.layout = _layouts[self.declaration]

    def _number(self, name: str) -> int:
        return arguments.integer(self._given.get(name, 0), name)

    @functools.cached_property
    def streams(self) -> dict[int, StreamSource]:
        """Those that the vertex format names and that have data."""
        if self.is_from_memory:
            if not 0 < self._number("stride") <= MAX_STRIDE:
                raise invalid_call("the stride is out of range")
            return {0: StreamSource(None, 0, self._number("stride"))}
        sources = {number: self.device.GetStreamSource(number) for number in sorted(self.layout.streams)}
        return {number: StreamSource(*source) for number, source in sources.items() if borrowed(source[0])}

    @functools.cached_property
    def index_buffer(self) -> Any:
        return borrowed(self.device.GetIndices()) if self.is_indexed and not self.is_from_memory else None

    @functools.cached_property
    def instances_wanted(self) -> int:
        """What stream 0's frequency asks for, or 0 if it does not turn instancing on."""
        frequency: int = self.device.GetStreamSourceFreq(0)
        return max(frequency & _FREQUENCY_BITS, 1) if frequency & D3DSTREAMSOURCE_INDEXEDDATA else 0

    @functools.cached_property
    def instance_divisors(self) -> dict[int, int]:
        """For each of the vertex format's streams that has instance data, how many instances share an element."""
        frequencies = {number: self.device.GetStreamSourceFreq(number) for number in self.layout.streams}
        return {
            number: frequency & _FREQUENCY_BITS or 1 << 32
            for number, frequency in frequencies.items()
            if frequency & D3DSTREAMSOURCE_INSTANCEDATA
        }

    @functools.cached_property
    def instance_count(self) -> int:
        """How many are drawn: no more than have data."""
        if not (self.index_buffer and self.instance_divisors and self.instances_wanted):
            return 1
        limits = (self.capacity(number) * divisor for number, divisor in self.instance_divisors.items())
        return max(min(self.instances_wanted, *limits), 1)

    def extent(self, stream_number: int) -> int:
        """How many bytes of each of a stream's vertices the format reads."""
        return max((element.end for element in self.layout.elements if element.stream == stream_number), default=4)

    def capacity(self, stream_number: int) -> int:
        """How many whole vertices a stream holds."""
        stream = self.streams.get(stream_number)
        if not (stream and stream.stride):
            return 1 << 32
        with _bytes_of(stream.buffer, self._given.get("vertices")) as data:
            return max((len(data) - stream.offset - self.extent(stream_number)) // stream.stride + 1, 0)

    def has_vertices(self, numbers: NDArray[np.int64]) -> NDArray[np.bool_]:
        """For each number, whether the streams hold that vertex."""
        counts = (self.capacity(stream) for stream in self.streams if stream not in self.instance_divisors)
        return (numbers >= 0) & (numbers < min(counts, default=0))

    @functools.cached_property
    def numbers(self) -> NDArray[np.int64]:
        """The number of each vertex in its stream, in the order of drawing."""
        count, base = shapes.element_count(self.primitive_type, self.primitive_count), self._number("base")
        if abs(base) > 0xFFFFFFFF:
            raise invalid_call("the first vertex is out of range")
        if not self.is_indexed:
            return np.arange(base, base + count, dtype=np.int64)
        return self.indices.astype(np.int64) + base

    @functools.cached_property
    def indices(self) -> NDArray[np.unsignedinteger[Any]]:
        """Those that an indexed draw reads, as stored. A draw that runs past the last has fewer."""
        count = shapes.element_count(self.primitive_type, self.primitive_count)
        buffer, start = self.index_buffer, self._number("start")
        size = shapes.INDEX_SIZES.get(buffer.GetDesc().Format if buffer else self._number("format"))
        with _bytes_of(buffer, self._given.get("indices")) as data:
            count = min(count, len(data) // size - start) if size and start >= 0 else 0
            if not size or count < self.topology:
                raise invalid_call("the draw reads past its indices")
            return data[start * size : (start + count) * size].view(f"<u{size}").copy()

    @property
    def sample(self) -> NDArray[np.int64]:
        """All of ``numbers``, or an even spread of a large draw's."""
        return self.numbers[:: 1 + len(self.numbers) // _MOST_SAMPLED]

    def primitives(self, most: int = shapes.MAX_PRIMITIVE_COUNT) -> NDArray[np.int64]:
        """A row of vertex numbers for each, as a list of such primitives would have them."""
        count = min(most, shapes.primitives_in(self.primitive_type, len(self.numbers)))
        order = shapes.list_order(self.primitive_type, shapes.element_count(self.primitive_type, count) if count else 0)
        return self.numbers[order].reshape(-1, self.topology)

    def raw(
        self, stream_number: int, start: int, end: int, numbers: NDArray[np.int64], stride: int = 0, instances: Any = 0
    ) -> NDArray[np.uint8]:
        """A row of these bytes of each vertex, at the stream's own stride by default.

        ``instances`` is one number, or one for each vertex.
        """
        stream = self.streams.get(stream_number)
        if stream is None:
            raise invalid_call(f"stream {stream_number} is not set")
        if max(stream.offset, stream.stride) > 0xFFFFFFFF:
            raise invalid_call(f"the offset or the stride of stream {stream_number} is out of range")
        if divisor := self.instance_divisors.get(stream_number):
            numbers = np.zeros_like(numbers) + instances // divisor
        starts = stream.offset + numbers * (stride or stream.stride)
        with _bytes_of(stream.buffer, self._given.get("vertices")) as data:
            if starts.min() < 0 or starts.max() + end > len(data):
                raise invalid_call("the draw reads past its vertices")
            return np.lib.stride_tricks.sliding_window_view(data, end - start)[starts + start]

    def values(self, element: Element, numbers: NDArray[np.int64]) -> NDArray[Any]:
        """A row for each vertex, as stored."""
        return self.raw(element.stream, element.offset, element.end, numbers).view(ELEMENT_TYPES[element.type].dtype)

    def floats(self, semantic: str, count: int, numbers: NDArray[np.int64]) -> NDArray[np.float32] | None:
        """None unless the element is there and holds at least so many floats."""
        element = self.layout.by_semantic.get(semantic)
        if element is None or not D3DDECLTYPE_FLOAT1 + count - 1 <= element.type <= D3DDECLTYPE_FLOAT4:
            return None
        return self.values(element, numbers)[:, :count]

    def matrix(self, state: int) -> NDArray[np.float32]:
        return np.frombuffer(self.device.GetTransform(state), np.float32).reshape(4, 4)

    def texture(self, sampler: int) -> Any:
        return borrowed(self.device.GetTexture(sampler))

    @functools.cached_property
    def vertex_shader(self) -> Any:
        return None if self.layout.pretransformed else borrowed(self.device.GetVertexShader())

    @functools.cached_property
    def pixel_shader(self) -> Any:
        return borrowed(self.device.GetPixelShader())

    @functools.cached_property
    def reflections(self) -> dict[str, Reflection]:
        """Of the shaders that run, by stage."""
        found = (reflect(shader.GetFunction()) for shader in (self.vertex_shader, self.pixel_shader) if shader)
        return {reflection.stage: reflection for reflection in found}

    @functools.cached_property
    def effect_pass(self) -> ActivePass | None:
        return active_pass(self.device)

    @functools.cached_property
    def written_targets(self) -> list[Any]:
        """The render targets that get a colour, and whose mask lets some of it through."""
        outputs = self.reflections["pixel"].outputs if self.pixel_shader else ()
        return [
            surface
            for index, surface in render_targets(self.device).items()
            if self.state(WRITE_MASKS[index]) & 0xF
            and (index == 0 or f"color{index}" in outputs)
            and surface.GetDesc().Format != D3DFMT_NULL
        ]

    @functools.cached_property
    def depth_surface(self) -> Any:
        return depth_surface(self.device)

    @functools.cached_property
    def bounding_surface(self) -> Any:
        """The first target, or the depth surface if that target is a stand-in: D3DFMT_NULL, or 1x1 and masked."""
        target = borrowed(self.device.GetRenderTarget(0))
        size = target.GetDesc()
        is_stand_in = size.Format == D3DFMT_NULL or size.Width * size.Height == 1
        return self.depth_surface if is_stand_in and self.depth_surface and not self.written_targets else target

    @property
    def is_point_sprite(self) -> bool:
        return bool(self.topology == shapes.POINTS and self.state(D3DRS_POINTSPRITEENABLE))

    @property
    def has_perspective(self) -> bool:
        return bool(self.matrix(D3DTS_PROJECTION)[:3, 3].any())

    @property
    def tests_depth(self) -> bool:
        return bool(self.state(D3DRS_ZENABLE) and self.state(D3DRS_ZFUNC) != D3DCMP_ALWAYS and self.depth_surface)

    @property
    def writes_colour(self) -> bool:
        """False in depth and stencil passes, which older applications make by blending."""
        blend = self.state(D3DRS_ALPHABLENDENABLE), self.state(D3DRS_SRCBLEND), self.state(D3DRS_DESTBLEND)
        keeps_target = blend[0] and blend[1:] == (D3DBLEND_ZERO, D3DBLEND_ONE)
        return bool(self.state(D3DRS_COLORWRITEENABLE) & 0x7) and not keeps_target

    def _stage_sources(self, stage: int, states: tuple[int, ...]) -> set[int] | None:
        """The ``D3DTA_*`` that an operation reads, or None if it is off."""
        operation, *values = (self.device.GetTextureStageState(stage, state) for state in states)
        if operation not in OPERATIONS:
            return None
        sources = {values[n] & D3DTA_SELECTMASK for n in used_arguments(operation)}
        return sources | {D3DTA_TEXTURE} if operation in _ALWAYS_SAMPLING else sources

    @functools.cached_property
    def pixel_inputs(self) -> PixelInputs:
        if shader := self.reflections.get("pixel"):
            return PixelInputs(tuple(shader.samplers), "color0" in shader.inputs)
        samplers, from_diffuse = [], {D3DTA_DIFFUSE, D3DTA_CURRENT}
        for stage in range(STAGE_COUNT):
            colour, texture = self._stage_sources(stage, _COLOR_STATES), self.texture(stage)
            if colour is None or (D3DTA_TEXTURE in colour and not texture):
                break
            if texture and D3DTA_TEXTURE in colour | (self._stage_sources(stage, _ALPHA_STATES) or set()):
                samplers.append(stage)
            result = {self.device.GetTextureStageState(stage, D3DTSS_RESULTARG)}
            from_diffuse = from_diffuse | result if colour & from_diffuse else from_diffuse - result
        return PixelInputs(tuple(samplers), D3DTA_CURRENT in from_diffuse)
