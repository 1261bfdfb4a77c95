"""From a program's key to its GLSL.

Each stage is a wrapper around a ``run_shader()`` that is either fixed function or translated bytecode. That function
reads ``in_<semantic>`` and writes ``out_<semantic>``; the wrapper does what Direct3D does around any shader.
"""

from typing import NamedTuple

from d3d2gl.api.names import *
from d3d2gl.state.device_state import HARDWARE_VERTEX_CONSTANTS
from d3d2gl.translate.fixed_vertex_glsl import fixed_vertex_glsl, fog_glsl
from d3d2gl.translate.keys import GeometryKey, PixelKey, ProgramKey, SamplerKey
from d3d2gl.translate.needs import Needs
from d3d2gl.translate.records import Record, vertex_record
from d3d2gl.translate.sampler_glsl import sampler_glsl
from d3d2gl.translate.shapes import LINES, POINTS
from d3d2gl.translate.stage_glsl import cascade_glsl
from d3d2gl.translate.templates import block, render

_COMPARISONS = {
    D3DCMP_NEVER: "false",
    D3DCMP_LESS: "alpha < reference",
    D3DCMP_EQUAL: "alpha == reference",
    D3DCMP_LESSEQUAL: "alpha <= reference",
    D3DCMP_GREATER: "alpha > reference",
    D3DCMP_NOTEQUAL: "alpha != reference",
    D3DCMP_GREATEREQUAL: "alpha >= reference",
    D3DCMP_ALWAYS: "",
}
_UNWRITTEN_OUTPUTS = {"color0": "vec4(1.0)", "color1": "vec4(0.0)"}
_UNWRITTEN = "vec4(0.0, 0.0, 0.0, 1.0)"
# An input that the declaration lacks. The documentation is silent; Gallium Nine found four zeros on Windows.
_ABSENT = "vec4(0.0)"
_SPRITE_COORDINATES = "vec4(gl_PointCoord.x, 1.0 - gl_PointCoord.y, 0.0, 1.0)"  # Rows are flipped.
_THREE_COMPONENT_TYPES = D3DDECLTYPE_UDEC3, D3DDECLTYPE_DEC3N


class Sources(NamedTuple):
    """The GLSL of one program."""

    vertex: str
    geometry: str | None
    fragment: str | None


def _stage_header(
    stage: str, samplers: tuple[SamplerKey, ...], needs: Needs, floats: int, record: Record | None
) -> str:
    """What a vertex or pixel stage's body can call."""
    look_ups = [line for key in samplers for line in sampler_glsl(key, stage, needs.look_ups[key.register])]
    return render(
        "common.glsl",
        stage=stage,
        Stage=stage.title(),
        gathers=any(sampler.gathered for sampler in samplers),
        samplers="\n".join(look_ups),
        uses_floats=needs.floats,
        record_size=record and record.size,
        record_capacity=record and record.capacity,
        instance="gl_InstanceID" if record and record.capacity > 1 else "0",
        float_count=max(floats, 1),
        floats_in_table=floats > HARDWARE_VERTEX_CONSTANTS,
        uses_ints=needs.ints,
        uses_bools=needs.bools,
    )


def _is_flat(key: ProgramKey, varying: str) -> bool:
    return key.flat and varying.startswith("color")


def _varyings(key: ProgramKey) -> str:
    centroid = key.pixel.shader.centroid_inputs if key.pixel and key.pixel.shader else frozenset()

    def qualifier(name: str) -> str:
        return "flat " if _is_flat(key, name) else "centroid " if name in centroid else ""

    return block([f"{qualifier(name)}vec4 {name};" for name in key.varyings])


def _attribute(location: int, semantic: str, element_type: int) -> str:
    if element_type not in _THREE_COMPONENT_TYPES:
        return f"layout(location = {location}) in vec4 in_{semantic};"
    return (
        f"layout(location = {location}) in vec3 packed_{semantic};\n#define in_{semantic} vec4(packed_{semantic}, 1.0)"
    )


def _vertex(program: ProgramKey, alignment: int, edge_margin: float) -> str:
    key, varyings = program.vertex, program.varyings
    record = vertex_record(key, alignment)
    body, needs = key.shader.body if key.shader else fixed_vertex_glsl(key, varyings)
    written = key.shader.outputs if key.shader else ("color0", "color1", "fog0")
    absent = set(key.shader.inputs if key.shader else ()) - dict(key.attributes).keys()
    outputs = sorted({"position0", "color1", "psize0", *written, *varyings})
    # Fixed function's fog factor is clamped per pixel, so that it stays linear across large triangles.
    clamped = ("color0", "color1", "fog0") if key.shader else ("color0", "color1")
    unwritten = _UNWRITTEN_OUTPUTS | ({"psize0": "u_point_size[0]"} if key.sizes_points else {})
    return render(
        "vertex.glsl",
        viewport=render("viewport.glsl"),
        header=_stage_header("vertex", key.samplers, needs, key.constant_count, record),
        attributes="\n".join(_attribute(location, *attribute) for location, attribute in enumerate(key.attributes)),
        absent_inputs="\n".join(f"const vec4 in_{name} = {_ABSENT};" for name in sorted(absent)),
        outputs=", ".join(f"out_{name}" for name in outputs),
        unwritten=block([f"out_{name} = {unwritten.get(name, _UNWRITTEN)};" for name in outputs]),
        varyings=_varyings(program),
        body=body,
        fog_from_specular="fog0" in varyings and "fog0" not in written and key.clamps_outputs,
        passes=block([
            f"next.{name} = {f'saturate(out_{name})' if key.clamps_outputs and name in clamped else f'out_{name}'};"
            for name in varyings
        ]),
        sizes_points=key.sizes_points,
        clip_planes=key.clip_planes,
        clip_point="clip_point" if key.fixed else "out_position0",
        plane_space="Eye" if key.fixed else "Clip",
        ignores_depth=key.ignores_depth,
        adds_depth_bias=key.adds_depth_bias,
        depth_span="1.0" if key.fixed and key.fixed.pretransformed else "max(u_depth_range.y - u_depth_range.x, 0.001)",
        edge_margin=edge_margin,
    )  # fmt: skip


def _geometry(program: ProgramKey, key: GeometryKey) -> str:
    def wrapped(name: str, flags: int) -> str:
        axes = "".join(axis for bit, axis in enumerate("xyzw") if flags >> bit & 1)
        return f"next.{name}.{axes} -= round(corners[corner].{name}.{axes} - corners[0].{name}.{axes});"

    planes = range(program.vertex.clip_planes)
    sprite_coordinates = [name for name in program.varyings if key.point_sprites and name.startswith("texcoord")]
    return render(
        "geometry.glsl",
        viewport=render("viewport.glsl"),
        points=key.topology == POINTS,
        lines=key.topology == LINES,
        last_pixel=key.last_pixel,
        varyings=_varyings(program),
        copies=block([f"next.{n} = corners[{0 if _is_flat(program, n) else 'corner'}].{n};" for n in program.varyings]),
        wraps=block([wrapped(*wrap) for wrap in key.wraps]),
        sprite_coordinates=block([f"next.{name} = vec4(uv, 0.0, 1.0);" for name in sprite_coordinates], 2),
        fills_points=key.topology != POINTS and program.vertex.sizes_points,
        # A loop would need the size of gl_in's array, which GLSL 3.30 has no way to declare.
        clip_distances=block([f"gl_ClipDistance[{n}] = gl_in[corner].gl_ClipDistance[{n}];" for n in planes]),
    )


def color_outputs(key: PixelKey) -> list[int]:
    """The render targets that the pixel stage writes."""
    written = key.shader.outputs if key.shader else ()
    return [index for index in range(D3D_MAX_SIMULTANEOUS_RENDERTARGETS) if not index or f"color{index}" in written]


def _pixel_input(key: PixelKey, name: str) -> str:
    is_sprite = key.corner_sprites and name.startswith("texcoord")
    return f"#define in_{name} {_SPRITE_COORDINATES if is_sprite else f'previous.{name}'}"


def _pixel(program: ProgramKey, key: PixelKey) -> str:
    body, needs = key.shader.body if key.shader else cascade_glsl(key)
    projections = [
        f"vec4 project{n}(vec4 coord) {{ return {'coord / coord.w' if n in key.projected else 'coord'}; }}"
        for n in sorted(needs.projections)
    ]
    return render(
        "pixel.glsl",
        header=_stage_header("pixel", key.samplers, needs, key.shader.float_constant_count if key.shader else 0, None),
        varyings=_varyings(program),
        inputs="\n".join(_pixel_input(key, name) for name in program.varyings),
        outputs="\n".join(f"layout(location = {n}) out vec4 out_color{n};" for n in color_outputs(key)),
        writes_depth=key.shader and "depth0" in key.shader.outputs,
        projections="\n".join(projections),
        uses_bump=needs.bump,
        uses_position=needs.position,
        uses_face=needs.face,
        body=body,
        alpha_test=_COMPARISONS[key.alpha_function],
        fogs=key.fog is not None,
        table_fog=fog_glsl(key.fog) if key.fog else "",
    )


def program_sources(key: ProgramKey, alignment: int, edge_margin: float) -> Sources:
    """``alignment`` is the driver's for uniform buffers. Vertices are moved ``edge_margin`` short of half a pixel."""
    return Sources(
        _vertex(key, alignment, edge_margin),
        _geometry(key, key.geometry) if key.geometry else None,
        _pixel(key, key.pixel) if key.pixel else None,
    )
