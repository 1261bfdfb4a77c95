"""The state itself. A device's is complete; a state block's has only the entries and attributes that the block holds.

It holds what draws need of an object, such as a texture's storage. The interfaces stay in the front end.
"""

from __future__ import annotations

import struct
from itertools import islice
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from d3d2gl.api.names import *
from d3d2gl.state import dirty, tables

if TYPE_CHECKING:
    from d3d2gl.backend.buffers import Buffer, IndexBuffer
    from d3d2gl.backend.textures import Image, Texture
    from d3d2gl.translate.layout import Layout
    from d3d2gl.translate.programmable import Translation

    #: A stream's buffer, offset and stride.
    StreamSource = tuple[Buffer | None, int, int]

IDENTITY = struct.pack("<f16xf16xf16xf", 1, 1, 1, 1)
#: What ``LightEnable`` gives to an index that was never set.
DEFAULT_LIGHT = bytes(D3DLIGHT9(D3DLIGHT_DIRECTIONAL, D3DCOLORVALUE(1, 1, 1, 0), Direction=D3DVECTOR(0, 0, 1)))
_NO_MATERIAL = bytes(D3DMATERIAL9())
_SHINING_TYPES = tuple(struct.pack("<I", kind) for kind in (D3DLIGHT_POINT, D3DLIGHT_SPOT, D3DLIGHT_DIRECTIONAL))
_type_bytes = itemgetter(slice(4))
_KEPT_PARTS = 4096
NO_STREAM = None, 0, 0
HARDWARE_VERTEX_CONSTANTS = 256
SOFTWARE_VERTEX_CONSTANTS = 8192
PIXEL_CONSTANTS = 224
INTEGER_CONSTANTS = 16


class Viewport(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    min_z: float
    max_z: float


class ConstantBank:
    """Numbered values of one size, in one buffer: a shader's constants of one type, matrices, or just the material."""

    __slots__ = ("count", "data", "dirty_flag", "dtype", "held", "item_size", "parts")

    def __init__(self, count: int, dtype: str, item_size: int, dirty_flag: int, data: memoryview | None = None) -> None:
        self.count, self.dtype, self.item_size, self.dirty_flag = count, dtype, item_size, dirty_flag
        self.data = memoryview(bytearray(item_size * count)) if data is None else data[: item_size * count]
        #: In a state block, a 1 for each value that it holds.
        self.held = bytearray(count)
        #: By start and count, the parts of a device's bank that were written before. Finding one proves it valid.
        self.parts: dict[tuple[int, int], memoryview] = {}

    def read(self, start: int, count: int = 1) -> bytes:
        return self.data[start * self.item_size : (start + count) * self.item_size].tobytes()


class DeviceState:
    __slots__ = (
        "bones", "clip_planes", "depth_stencil", "dirty", "frequencies", "indices", "is_recording", "layout",
        "light_enabled", "lights", "lit", "material", "npatch_segments", "palette", "palettes", "pixel_bools",
        "pixel_floats", "pixel_ints", "pixel_shader", "render", "samplers", "scissor", "software_vertex_processing",
        "stages", "streams", "targets", "textures", "transforms", "vertex_bools", "vertex_floats", "vertex_ints",
        "vertex_shader", "viewport", "world", "world_and_material",
    )  # fmt: skip

    viewport: Viewport
    scissor: bytes  # a RECT
    palette: int
    npatch_segments: float

    def __init__(self, vertex_constant_count: int, is_recording: bool = False) -> None:
        self.dirty = dirty.EVERYTHING
        self.is_recording = is_recording
        self.render: dict[int, int] = {}
        self.stages: dict[int, dict[int, int]] = {stage: {} for stage in range(tables.STAGE_COUNT)}
        self.samplers: dict[int, dict[int, int]] = {sampler: {} for sampler in tables.SAMPLERS}
        #: All but the world matrices.
        self.transforms: dict[int, bytes] = {}
        #: Side by side, as shaders read them, with room for any driver's padding.
        self.world_and_material = both = memoryview(bytearray(16 * HARDWARE_VERTEX_CONSTANTS))
        self.world = ConstantBank(1, "f4", len(IDENTITY), dirty.OBJECT | dirty.BLEND_MATRICES, both)
        self.material = ConstantBank(1, "f4", len(_NO_MATERIAL), dirty.OBJECT, both[len(IDENTITY) :])
        #: ``D3DTS_WORLDMATRIX(1)`` and those after it.
        self.bones = ConstantBank(tables.BONE_COUNT, "f4", len(IDENTITY), dirty.BLEND_MATRICES)
        self.lights: dict[int, bytes] = {}
        self.light_enabled: dict[int, bool] = {}
        self.clip_planes: dict[int, bytes] = {}
        self.frequencies: dict[int, int] = {}
        self.vertex_floats = ConstantBank(vertex_constant_count, "f4", 16, dirty.VERTEX_CONSTANTS)
        self.vertex_ints = ConstantBank(INTEGER_CONSTANTS, "i4", 16, dirty.WHOLE_CONSTANTS)
        self.vertex_bools = ConstantBank(INTEGER_CONSTANTS, "i4", 4, dirty.WHOLE_CONSTANTS)
        self.pixel_floats = ConstantBank(PIXEL_CONSTANTS, "f4", 16, dirty.PIXEL_CONSTANTS)
        self.pixel_ints = ConstantBank(INTEGER_CONSTANTS, "i4", 16, dirty.WHOLE_CONSTANTS)
        self.pixel_bools = ConstantBank(INTEGER_CONSTANTS, "i4", 4, dirty.WHOLE_CONSTANTS)

        self.textures: dict[int, Texture | None] = {}
        self.streams: dict[int, StreamSource] = {}
        self.indices: IndexBuffer | None = None
        self.layout: Layout | None = None
        self.vertex_shader: Translation | None = None
        self.pixel_shader: Translation | None = None

        # No state block holds the rest.
        self.lit: dict[int, None] = {}  # the enabled lights, as an ordered set
        self.targets: list[Image | None] = [None] * D3D_MAX_SIMULTANEOUS_RENDERTARGETS
        self.depth_stencil: Image | None = None
        self.palettes: dict[int, bytes] = {}
        self.software_vertex_processing = False

    def new_recording(self) -> DeviceState:
        return DeviceState(self.vertex_floats.count, is_recording=True)

    @property
    def vertex_banks(self) -> list[ConstantBank]:
        return [self.vertex_floats, self.vertex_ints, self.vertex_bools]

    @property
    def pixel_banks(self) -> list[ConstantBank]:
        return [self.pixel_floats, self.pixel_ints, self.pixel_bools]

    @property
    def banks(self) -> list[ConstantBank]:
        return [*self.vertex_banks, *self.pixel_banks, self.world, self.bones, self.material]

    def forget_objects(self) -> None:
        self.textures.update(dict.fromkeys(tables.SAMPLERS))
        self.streams.update(dict.fromkeys(range(tables.STREAM_COUNT), NO_STREAM))
        self.indices = self.layout = self.vertex_shader = self.pixel_shader = self.depth_stencil = None
        self.targets = [None] * len(self.targets)

    def restore_defaults(self, has_depth: bool) -> None:
        """Tables and banks change in place, because programs and state blocks hold on to them."""
        self.forget_objects()
        self.dirty = dirty.EVERYTHING
        self.render.update(tables.defaults(tables.HELD_RENDER_STATES) | {D3DRS_ZENABLE: int(has_depth)})
        for stage, states in self.stages.items():
            states.update(tables.stage_defaults(stage))
        sampler_defaults = tables.defaults(tables.HELD_SAMPLER_STATES)
        for states in self.samplers.values():
            states.update(sampler_defaults)
        self.transforms.update(dict.fromkeys(tables.TRANSFORMS, IDENTITY))
        self.world.data[:], self.bones.data[:] = IDENTITY, IDENTITY * self.bones.count
        for light_table in (self.lights, self.light_enabled, self.lit):
            light_table.clear()
        self.clip_planes.update(dict.fromkeys(range(D3DMAXUSERCLIPPLANES), bytes(16)))
        self.frequencies.update(dict.fromkeys(range(tables.STREAM_COUNT), 1))
        self.material.data[:], self.palette, self.npatch_segments = _NO_MATERIAL, 0, 0.0
        for bank in (*self.vertex_banks, *self.pixel_banks):
            bank.data[:] = bytes(len(bank.data))

    def write(self, bank: ConstantBank, start: int, data: bytes) -> None:
        """``data`` is whole values, which fit in this state's bank."""
        count = len(data) // bank.item_size
        part = bank.data[start * bank.item_size : (start + count) * bank.item_size]
        self.dirty |= bank.dirty_flag
        part[:] = data
        if self.is_recording:
            bank.held[start : start + count] = b"\1" * count
        elif len(bank.parts) < _KEPT_PARTS:
            bank.parts[start, count] = part

    def enable_light(self, index: int, enabled: bool) -> None:
        self.light_enabled[index] = enabled
        if enabled:
            self.lit[index] = None
        else:
            self.lit.pop(index, None)
        self.dirty |= dirty.LIGHTS | dirty.PROGRAM

    def active_lights(self) -> list[bytes]:
        """The lights that shine. Those enabled past the limit wait until others are disabled."""
        lights = sorted(map(self.lights.__getitem__, islice(self.lit, tables.ACTIVE_LIGHT_COUNT)), key=_type_bytes)
        return [light for light in lights if light.startswith(_SHINING_TYPES)]


def light_type(light: bytes) -> int:
    return int.from_bytes(light[:4], "little")
