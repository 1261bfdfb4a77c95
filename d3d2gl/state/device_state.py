"""The state's plain values. A device's is complete; a recording has only the entries and attributes that were set."""

import struct
from array import array
from itertools import islice
from typing import NamedTuple

from d3d2gl.api.names import *
from d3d2gl.state import dirty, tables, words

IDENTITY = struct.pack("<f16xf16xf16xf", 1, 1, 1, 1)
#: What ``LightEnable`` gives to an index that was never set.
DEFAULT_LIGHT = bytes(D3DLIGHT9(D3DLIGHT_DIRECTIONAL, D3DCOLORVALUE(1, 1, 1, 0), Direction=D3DVECTOR(0, 0, 1)))
_NO_MATERIAL = bytes(D3DMATERIAL9())
#: By the first bytes of a ``D3DLIGHT9``.
_SHINING_TYPES = {struct.pack("<I", kind): kind for kind in (D3DLIGHT_POINT, D3DLIGHT_SPOT, D3DLIGHT_DIRECTIONAL)}
NOT_SET = -(1 << 62)
HARDWARE_VERTEX_CONSTANTS = 256
SOFTWARE_VERTEX_CONSTANTS = 8192
PIXEL_CONSTANTS = 224
INTEGER_CONSTANTS = 16

VIEWPORT_FIELDS = struct.Struct("<4I2f")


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
        #: In a recording, a 1 for each value that it holds.
        self.held = bytearray(count)
        #: By count and start, the parts of a device's bank that have been written, and their sizes.
        self.parts: dict[int, dict[int, tuple[memoryview, int]]] = {}

    def read(self, start: int, count: int = 1) -> bytes:
        return self.data[start * self.item_size : (start + count) * self.item_size].tobytes()


class DeviceState:
    __slots__ = (
        "bones", "clip_planes", "dirty", "fingerprint", "is_recording", "light_enabled", "lights", "lit", "material",
        "npatch_segments", "palette", "palettes", "pixel_bools", "pixel_floats", "pixel_ints", "render", "samplers",
        "scissor", "selection", "shining", "stages", "transforms", "vertex_bools", "vertex_floats", "vertex_ints",
        "viewport", "words", "world", "world_and_material",
    )  # fmt: skip

    viewport: bytes  # a D3DVIEWPORT9
    scissor: tuple[int, ...]  # the fields of a RECT
    palette: int
    npatch_segments: float

    def __init__(self, vertex_constant_count: int, is_recording: bool = False) -> None:
        self.dirty = dirty.EVERYTHING
        self.is_recording = is_recording
        #: The render, stage and sampler states, laid out by ``words``. In a recording they start out as ``NOT_SET``.
        self.words = array("q", [NOT_SET]) * len(words.DEFAULTS) if is_recording else array("I", words.DEFAULTS)
        if not is_recording:
            self.render = words.States(self.words, words.RENDER)
            self.stages = {stage: words.States(self.words, slots) for stage, slots in words.STAGES.items()}
            self.samplers = {sampler: words.States(self.words, slots) for sampler, slots in words.SAMPLERS.items()}
        #: The words that choose a program, and the flags that call for that.
        self.fingerprint, self.selection = memoryview(self.words)[words.FINGERPRINT], dirty.SELECTION
        #: All but the world matrices.
        self.transforms: dict[int, bytes] = {}
        #: Side by side, as shaders read them, with space for any driver's padding.
        self.world_and_material = both = memoryview(bytearray(16 * HARDWARE_VERTEX_CONSTANTS))
        self.world = ConstantBank(1, "f4", len(IDENTITY), dirty.OBJECT | dirty.BLEND_MATRICES, both)
        self.material = ConstantBank(1, "f4", len(_NO_MATERIAL), dirty.OBJECT, both[len(IDENTITY) :])
        #: ``D3DTS_WORLDMATRIX(1)`` and those after it.
        self.bones = ConstantBank(tables.BONE_COUNT, "f4", len(IDENTITY), dirty.BLEND_MATRICES)
        self.lights: dict[int, bytes] = {}
        self.light_enabled: dict[int, bool] = {}
        self.clip_planes: dict[int, bytes] = {}
        self.vertex_floats = ConstantBank(vertex_constant_count, "f4", 16, dirty.VERTEX_CONSTANTS)
        self.vertex_ints = ConstantBank(INTEGER_CONSTANTS, "i4", 16, dirty.WHOLE_CONSTANTS)
        self.vertex_bools = ConstantBank(INTEGER_CONSTANTS, "i4", 4, dirty.WHOLE_CONSTANTS)
        self.pixel_floats = ConstantBank(PIXEL_CONSTANTS, "f4", 16, dirty.PIXEL_CONSTANTS)
        self.pixel_ints = ConstantBank(INTEGER_CONSTANTS, "i4", 16, dirty.WHOLE_CONSTANTS)
        self.pixel_bools = ConstantBank(INTEGER_CONSTANTS, "i4", 4, dirty.WHOLE_CONSTANTS)

        # No state block holds the rest.
        self.lit: dict[int, None] = {}  # the enabled lights, as an ordered set
        self.shining: list[int] = []  # those of them that shine, sorted by type
        self.palettes: dict[int, bytes] = {}

    @property
    def vertex_banks(self) -> list[ConstantBank]:
        return [self.vertex_floats, self.vertex_ints, self.vertex_bools]

    @property
    def pixel_banks(self) -> list[ConstantBank]:
        return [self.pixel_floats, self.pixel_ints, self.pixel_bools]

    @property
    def banks(self) -> list[ConstantBank]:
        return [*self.vertex_banks, *self.pixel_banks, self.world, self.bones, self.material]

    def restore_defaults(self, has_depth: bool) -> None:
        """Tables and banks change in place, because programs and state blocks hold on to them."""
        self.dirty = dirty.EVERYTHING
        memoryview(self.words)[:] = words.DEFAULTS
        self.words[words.render_index(D3DRS_ZENABLE)] = has_depth
        self.transforms.update(dict.fromkeys(tables.TRANSFORMS, IDENTITY))
        self.world.data[:], self.bones.data[:] = IDENTITY, IDENTITY * self.bones.count
        for light_table in (self.lights, self.light_enabled, self.lit, self.shining):
            light_table.clear()
        self.clip_planes.update(dict.fromkeys(range(D3DMAXUSERCLIPPLANES), bytes(16)))
        self.material.data[:], self.palette, self.npatch_segments = _NO_MATERIAL, 0, 0.0
        for bank in (*self.vertex_banks, *self.pixel_banks):
            bank.data[:] = bytes(len(bank.data))

    def set_word(self, index: int, value: int) -> None:
        if self.words[index] != value:
            self.dirty |= words.FLAGS[index]
            self.words[index] = value

    def let_samplers_shape_programs(self) -> None:
        """From the first use of a sampler state that only a shader can carry out. Few applications have one."""
        self.fingerprint = memoryview(self.words)[words.FINGERPRINT_WITH_SAMPLERS]
        self.selection |= dirty.SAMPLER_STATE

    def write(self, bank: ConstantBank, start: int, data: bytes) -> None:
        """``data`` is whole values, which fit in this state's bank."""
        count = len(data) // bank.item_size
        self.dirty |= bank.dirty_flag
        part = bank.data[start * bank.item_size : (start + count) * bank.item_size]
        part[:] = data
        if self.is_recording:
            bank.held[start : start + count] = b"\1" * count
        elif start + count <= HARDWARE_VERTEX_CONSTANTS:  # which bounds the number of parts
            bank.parts.setdefault(count, {})[start] = part, len(part)

    def enable_light(self, index: int, enabled: bool) -> None:
        if not self.is_recording:
            self.lights.setdefault(index, DEFAULT_LIGHT)
            if enabled:
                self.lit[index] = None
            else:
                self.lit.pop(index, None)
            self.sort_lights()
        self.light_enabled[index] = enabled

    def sort_lights(self) -> None:
        """Follows a change of which lights are enabled, or of a type. Those past the limit wait their turn."""
        active = islice(self.lit, tables.ACTIVE_LIGHT_COUNT)
        shining, types = [], 0
        for kind, index in sorted([(_SHINING_TYPES.get(self.lights[index][:4], 0), index) for index in active]):
            if kind:
                shining.append(index)
                types = 4 * types + kind
        self.dirty |= dirty.LIGHTS | dirty.PROGRAM
        self.shining, self.words[words.LIGHT_TYPES] = shining, types

    def light_types(self) -> tuple[int, ...]:
        return tuple(_SHINING_TYPES[self.lights[index][:4]] for index in self.shining)
