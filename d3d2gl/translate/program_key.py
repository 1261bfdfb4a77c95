"""From the device's state to the key of a whole program, and a quick way to know that it has been seen before."""

from collections.abc import Hashable
from itertools import compress
from operator import itemgetter

from d3d2gl.api.names import *
from d3d2gl.state import dirty, tables
from d3d2gl.state.device_state import DeviceState, light_type
from d3d2gl.translate.keys import GeometryKey, ProgramKey
from d3d2gl.translate.pixel_key import gathered, has_perspective, pixel_inputs, pixel_key, uses_alpha_to_coverage
from d3d2gl.translate.shapes import LINES, POINTS, TRIANGLES
from d3d2gl.translate.vertex_key import vertex_key

_read_render_states = itemgetter(*(s for s, entry in tables.RENDER_STATES.items() if entry.dirty & dirty.PROGRAM))
_read_stage_states = itemgetter(*(s for s, entry in tables.STAGE_STATES.items() if entry.dirty & dirty.STAGES))
_read_sampler_states = itemgetter(D3DSAMP_ADDRESSU, D3DSAMP_ADDRESSV, D3DSAMP_ADDRESSW)


def _stages_fingerprint(state: DeviceState) -> Hashable:
    return tuple(map(_read_stage_states, state.stages.values()))


def _sampling_fingerprint(state: DeviceState) -> Hashable:
    samplers, textures = state.samplers, state.textures
    return tuple([
        (n, texture.kind, _read_sampler_states(samplers[n]), texture.gathered and gathered(texture, samplers[n]))
        for n, texture in compress(textures.items(), textures.values())  # Most are None.
        if texture
    ])  # fmt: skip


def _other_fingerprint(state: DeviceState) -> Hashable:
    first_frequency, *other_frequencies = state.frequencies.values()
    return (
        _read_render_states(state.render),
        tuple(map(light_type, state.active_lights())) if state.lit else (),
        state.render[D3DRS_FOGTABLEMODE] and has_perspective(state),
        uses_alpha_to_coverage(state),
        state.depth_stencil is None,
        first_frequency & (D3DSTREAMSOURCE_INDEXEDDATA | D3DSTREAMSOURCE_INSTANCEDATA),
        *other_frequencies,
        state.software_vertex_processing,
    )


#: By dirty flag. With the layout and the shaders, these are all that a draw's program and vertex input depend on,
#: unprocessed. They take a tenth of the time of the key.
FINGERPRINTS = {
    dirty.PROGRAM: _other_fingerprint,
    dirty.STAGES: _stages_fingerprint,
    dirty.SAMPLING: _sampling_fingerprint,
}


def _geometry_key(state: DeviceState, topology: int, varyings: set[str]) -> GeometryKey | None:
    render = state.render
    if topology == POINTS:
        return GeometryKey(POINTS, bool(render[D3DRS_POINTSPRITEENABLE]), last_pixel=False, wraps=())
    wraps = []
    for index in range(len(tables.WRAP_STATES)):
        # Fixed function wraps the vertex's coordinate set, whichever stage then takes it.
        is_routed = index < tables.STAGE_COUNT and not state.vertex_shader
        coordinate_set = state.stages[index][D3DTSS_TEXCOORDINDEX] & 15 if is_routed else index
        if (flags := render[tables.WRAP_STATES[coordinate_set]] & 15) and f"texcoord{index}" in varyings:
            wraps.append((f"texcoord{index}", flags))
    last_pixel = topology == LINES and bool(render[D3DRS_LASTPIXEL])
    return GeometryKey(topology, False, last_pixel, tuple(wraps)) if wraps or last_pixel else None


def program_key(state: DeviceState, topology: int) -> ProgramKey:
    fills_points = topology == TRIANGLES and state.render[D3DRS_FILLMODE] == D3DFILL_POINT
    pixel = pixel_key(state, fills_points)
    varyings = pixel_inputs(pixel)
    sizes_points = topology == POINTS or fills_points
    return ProgramKey(
        vertex_key(state, varyings, sizes_points),
        _geometry_key(state, topology, varyings),
        pixel,
        tuple(sorted(varyings)),
        flat=state.render[D3DRS_SHADEMODE] == D3DSHADE_FLAT,
    )


def capture_key(state: DeviceState, outputs: set[str]) -> ProgramKey:
    """The key of a program that only processes vertices, and writes these outputs in sorted order."""
    return ProgramKey(vertex_key(state, outputs, "psize0" in outputs), None, None, tuple(sorted(outputs)), flat=False)
