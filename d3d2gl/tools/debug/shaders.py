"""Shaders whose textures or inputs are missing, or of the wrong kind."""

from d3d2gl.api.names import *
from d3d2gl.state.tables import STAGE_COUNT
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.influence import missed_sampler
from d3d2gl.tools.debug.reflection import Reflection
from d3d2gl.tools.debug.reports import Mistake, listed

_SAMPLER_TYPES = {
    D3DSTT_2D: ("sampler2D", D3DRTYPE_TEXTURE),
    D3DSTT_CUBE: ("samplerCUBE", D3DRTYPE_CUBETEXTURE),
    D3DSTT_VOLUME: ("sampler3D", D3DRTYPE_VOLUMETEXTURE),
}


def _sampler_text(shader: Reflection, number: int) -> str:
    register = f"s{number % D3DVERTEXTEXTURESAMPLER0}"
    name = f"{shader.sampler_names[number]} ({register})" if number in shader.sampler_names else register
    return f"the {shader.stage} shader samples {name}"


def _set_texture(draw: Draw, number: int) -> str:
    if draw.effect_pass and number in draw.effect_pass.textures:
        return f'SetTexture("{draw.effect_pass.textures[number]}", texture) on the effect'
    index = number - D3DVERTEXTEXTURESAMPLER0
    return f"SetTexture({number if index < 0 else f'D3DVERTEXTEXTURESAMPLER{index}'}, texture)"


def check_textures(draw: Draw) -> Mistake | None:
    """It tries the draw out, so no state block may be recording."""
    readers = {number: shader for shader in draw.reflections.values() for number in shader.samplers}
    empty = {number: shader.samplers[number] for number, shader in readers.items() if not draw.texture(number)}
    if not empty or (number := missed_sampler(draw, empty)) is None:
        return None
    cause = f"{_sampler_text(readers[number], number)}, which has no texture, so it reads black"
    return Mistake("no-texture", cause, f"call {_set_texture(draw, number)}")


def check_sampler_types(draw: Draw) -> Mistake | None:
    for shader in draw.reflections.values():
        for number, kind in shader.samplers.items():
            texture = draw.texture(number)
            if texture and kind in _SAMPLER_TYPES and texture.GetType() != _SAMPLER_TYPES[kind][1]:
                return Mistake(
                    "sampler-type",
                    f"{_sampler_text(shader, number)} as a {_SAMPLER_TYPES[kind][0]}, "
                    f"but its texture is an {type(texture).__name__}",
                    f"call {_set_texture(draw, number)} with a texture of that kind, or change the sampler's type",
                )
    return None


def _fixed_function_outputs(draw: Draw) -> set[str]:
    """Colours always have a value. A stage hands on the coordinates that it selects or generates."""
    given = {"color0", "color1", "fog0", *draw.layout.by_semantic}
    for stage in range(STAGE_COUNT):
        index = draw.device.GetTextureStageState(stage, D3DTSS_TEXCOORDINDEX)
        if index > 0xFFFF or f"texcoord{index}" in draw.layout.by_semantic:
            given.add(f"texcoord{stage}")
    return given


def check_vertex_inputs(draw: Draw) -> Mistake | None:
    shader, given = draw.reflections.get("vertex"), draw.layout.by_semantic
    if missing := [name.upper() for name in shader.inputs if name not in given] if shader else []:
        return Mistake(
            "missing-input",
            f"the vertex shader reads {listed(missing)}, but the vertices have only "
            f"{listed(element.semantic.upper() for element in draw.layout.elements)}",
            "add it to the declaration or the FVF (CloneMesh does that for a mesh), or change the shader's semantic",
        )
    return None


def check_pixel_inputs(draw: Draw) -> Mistake | None:
    vertex, pixel = draw.reflections.get("vertex"), draw.reflections.get("pixel")
    if pixel is None:
        return None
    given = set(vertex.outputs) if vertex else _fixed_function_outputs(draw)
    missing = [
        name.upper()
        for name in pixel.inputs
        if name not in given and not (draw.is_point_sprite and name.startswith("texcoord"))
    ]
    if not missing:
        return None
    if vertex:
        cause = f"the vertex shader writes only {listed(map(str.upper, vertex.outputs))}"
        fix = "give the vertex shader's output and the pixel shader's input the same semantic"
    else:
        cause = "there is no vertex shader, and the vertices do not have it"
        fix = "add it to the vertices, or set a vertex shader that writes it"
    return Mistake("missing-input", f"the pixel shader reads {listed(missing)}, but {cause}", fix)
