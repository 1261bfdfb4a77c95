"""From the device's state to the key of a whole program.

It may depend only on the fingerprint's words, the layout, the shaders and the topology, since it is cached by those.
"""

from d3d2gl.api.names import *
from d3d2gl.state import tables
from d3d2gl.translate.keys import GeometryKey, ProgramKey
from d3d2gl.translate.pixel_key import pixel_inputs, pixel_key
from d3d2gl.translate.program_state import ProgramState
from d3d2gl.translate.shapes import LINES, POINTS, TRIANGLES
from d3d2gl.translate.vertex_key import vertex_key


def _geometry_key(state: ProgramState, topology: int, varyings: set[str]) -> GeometryKey | None:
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


def program_key(state: ProgramState, topology: int) -> ProgramKey:
    if outputs := set(state.captured):  # The program only processes vertices, and writes these in sorted order.
        return ProgramKey(vertex_key(state, outputs, "psize0" in outputs), None, None, tuple(sorted(outputs)), False)
    fills_points = topology == TRIANGLES and state.render[D3DRS_FILLMODE] == D3DFILL_POINT
    pixel = pixel_key(state, fills_points)
    varyings = pixel_inputs(pixel)
    sizes_points = topology == POINTS or fills_points
    return ProgramKey(
        vertex_key(state, varyings, sizes_points, is_biased=topology == TRIANGLES),
        _geometry_key(state, topology, varyings),
        pixel,
        tuple(sorted(varyings)),
        flat=state.render[D3DRS_SHADEMODE] == D3DSHADE_FLAT,
    )
