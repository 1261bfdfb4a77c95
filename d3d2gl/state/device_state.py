"""The state itself. A device's is complete; a state block's has only the entries that the block holds."""

from __future__ import annotations

import struct
from typing import Any, NamedTuple, Protocol, TypedDict

import numpy as np

from d3d2gl.api.names import *
from d3d2gl.state import dirty, tables

IDENTITY = np.eye(4, dtype="f4").tobytes()
#: What ``LightEnable`` gives to an index that was never set.
DEFAULT_LIGHT = bytes(D3DLIGHT9(D3DLIGHT_DIRECTIONAL, D3DCOLORVALUE(1, 1, 1, 0), Direction=D3DVECTOR(0, 0, 1)))
HARDWARE_VERTEX_CONSTANTS = 256
SOFTWARE_VERTEX_CONSTANTS = 8192
PIXEL_CONSTANTS = 224
INTEGER_CONSTANTS = 16


class Bindable(Protocol):
    """A front-end object that state can hold. ``_storage`` is what translation and the back end know it by."""

    _storage: Any

    def _bind(self) -> None: ...

    def _unbind(self) -> None: ...


def rebind(old: Bindable | None, new: Bindable | None) -> None:
    """Accounts for one object replacing another in a slot, which keeps a released object alive."""
    if new is not None:
        new._bind()
    if old is not None:
        old._unbind()


class Viewport(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    min_z: float
    max_z: float


class Values(TypedDict, total=False):
    """The states of which there is just one."""

    viewport: Viewport
    scissor: tuple[int, int, int, int]
    material: bytes
    palette: int
    npatch_segments: float


#: The keys of ``DeviceState.objects``, with the dirty flags that each raises.
OBJECT_SLOTS = {
    "declaration": dirty.PROGRAM | dirty.STREAMS,
    "indices": 0,
    "vertex_shader": dirty.PROGRAM,
    "pixel_shader": dirty.PROGRAM,
}


class Registers:
    """One bank of shader constants. ``held`` marks the registers that the state has."""

    def __init__(self, count: int, dtype: str, width: int, dirty_flag: int) -> None:
        self.count, self.dtype, self.width, self.dirty_flag = count, dtype, width, dirty_flag
        self.data = bytearray(4 * width * count)
        self.held = bytearray(count)

    def array(self) -> np.ndarray[Any, Any]:
        return np.frombuffer(self.data, self.dtype).reshape(self.count, self.width)


class DeviceState:
    def __init__(self, vertex_constant_count: int) -> None:
        self.dirty = dirty.EVERYTHING
        self.render: dict[int, int] = {}
        #: The same values as the program gave them, so that setting one again is noticed with no conversion.
        self.render_as_given: dict[int, int | float] = {}
        self.stages: dict[int, dict[int, int]] = {stage: {} for stage in range(tables.STAGE_COUNT)}
        self.samplers: dict[int, dict[int, int]] = {sampler: {} for sampler in tables.SAMPLERS}
        self.transforms: dict[int, bytes] = {}
        self.lights: dict[int, bytes] = {}
        self.light_enabled: dict[int, bool] = {}
        self.clip_planes: dict[int, bytes] = {}
        self.stream_layouts: dict[int, tuple[int, int]] = {}  # offset and stride
        self.frequencies: dict[int, int] = {}
        self.values: Values = {}
        # These three hold Bindables, or None.
        self.textures: dict[int, Any] = {}
        self.stream_buffers: dict[int, Any] = {}
        self.objects: dict[str, Any] = {}
        self.constants = {
            "vertex_float": Registers(vertex_constant_count, "f4", 4, dirty.VERTEX_CONSTANTS),
            "vertex_int": Registers(INTEGER_CONSTANTS, "i4", 4, dirty.VERTEX_CONSTANTS),
            "vertex_bool": Registers(INTEGER_CONSTANTS, "i4", 1, dirty.VERTEX_CONSTANTS),
            "pixel_float": Registers(PIXEL_CONSTANTS, "f4", 4, dirty.PIXEL_CONSTANTS),
            "pixel_int": Registers(INTEGER_CONSTANTS, "i4", 4, dirty.PIXEL_CONSTANTS),
            "pixel_bool": Registers(INTEGER_CONSTANTS, "i4", 1, dirty.PIXEL_CONSTANTS),
        }
        #: The same tables again, for state blocks to walk. So they are changed in place, never replaced.
        self.plain_tables: list[Any] = [
            self.render, self.transforms, self.lights, self.light_enabled, self.clip_planes, self.stream_layouts,
            self.frequencies, self.values, *self.stages.values(), *self.samplers.values(),
        ]  # fmt: skip
        self.binding_tables: list[Any] = [self.textures, self.stream_buffers, self.objects]
        # No state block holds the rest.
        self.lit: dict[int, None] = {}  # the enabled lights, as an ordered set
        self.targets: list[Any] = [None] * D3D_MAX_SIMULTANEOUS_RENDERTARGETS
        self.depth_stencil: Any = None
        self.palettes: dict[int, bytes] = {}
        self.software_vertex_processing = False

    def empty_copy(self) -> DeviceState:
        return DeviceState(self.constants["vertex_float"].count)

    def unbind_all(self) -> None:
        for table in self.binding_tables:
            for slot, bound in table.items():
                table[slot] = None
                rebind(bound, None)
        for bound in (*self.targets, self.depth_stencil):
            rebind(bound, None)
        self.targets, self.depth_stencil = [None] * len(self.targets), None

    def restore_defaults(self, has_depth: bool) -> None:
        self.unbind_all()
        self.dirty = dirty.EVERYTHING
        self.render.update(tables.defaults(tables.RENDER_STATES) | {D3DRS_ZENABLE: int(has_depth)})
        self.render_as_given.update(self.render)
        for stage, states in self.stages.items():
            states.update(tables.stage_defaults(stage))
        sampler_defaults = tables.defaults(tables.SAMPLER_STATES)
        for states in self.samplers.values():
            states.update(sampler_defaults)
        self.transforms.update(dict.fromkeys(tables.TRANSFORMS, IDENTITY))
        for light_table in (self.lights, self.light_enabled, self.lit):
            light_table.clear()
        self.clip_planes.update(dict.fromkeys(range(D3DMAXUSERCLIPPLANES), bytes(16)))
        self.stream_layouts.update(dict.fromkeys(range(tables.STREAM_COUNT), (0, 0)))
        self.frequencies.update(dict.fromkeys(range(tables.STREAM_COUNT), 1))
        self.values.update({"material": bytes(D3DMATERIAL9()), "palette": 0, "npatch_segments": 0.0})
        self.textures.update(dict.fromkeys(tables.SAMPLERS))
        self.stream_buffers.update(dict.fromkeys(range(tables.STREAM_COUNT)))
        self.objects.update(dict.fromkeys(OBJECT_SLOTS))
        for bank in self.constants.values():
            bank.data[:], bank.held[:] = bytes(len(bank.data)), b"\1" * bank.count

    def enable_light(self, index: int, enabled: bool) -> None:
        self.light_enabled[index] = enabled
        if enabled:
            self.lit[index] = None
        else:
            self.lit.pop(index, None)

    def active_lights(self) -> list[bytes]:
        """The lights that shine. Those enabled past the limit wait until others are disabled."""
        indices = (index for index, _ in zip(self.lit, range(tables.ACTIVE_LIGHT_COUNT), strict=False))
        return sorted((self.lights[index] for index in indices), key=light_type)


def light_type(light: bytes) -> int:
    return int(struct.unpack_from("<I", light)[0])
