"""The classic mistakes with shaders and effects."""

from collections.abc import Iterable

from d3d2gl.api.names import *
from d3d2gl.d3dx.effects.activity import ActivePass
from d3d2gl.state.tables import STAGE_COUNT
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.reflection import MATRIX_CLASSES, Reflection
from d3d2gl.tools.debug.reports import Mistake
from d3d2gl.tools.debug.sampling import missed_sampler

_SAMPLER_TYPES = {
    D3DSTT_2D: ("sampler2D", D3DRTYPE_TEXTURE),
    D3DSTT_CUBE: ("samplerCUBE", D3DRTYPE_CUBETEXTURE),
    D3DSTT_VOLUME: ("sampler3D", D3DRTYPE_VOLUMETEXTURE),
}


def _listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def check_commit(draw: Draw) -> Mistake | None:
    if not (draw.effect_pass and (names := draw.effect_pass.uncommitted)):
        return None
    return Mistake(
        "uncommitted",
        f"{_listed(names)} changed after BeginPass, but the device still has the old value{'s' * (len(names) > 1)}",
        "call CommitChanges between setting a parameter and drawing",
    )


def _is_switched_off(draw: Draw, name: str) -> bool:
    shaders = draw.reflections.values()
    skips = [shader.skips(draw.device, each) for shader in shaders for each in shader.constants if each.name == name]
    return bool(skips) and all(skips)


def _unset_parameters(draw: Draw, active: ActivePass) -> list[str]:
    """These may reach a shader only through a preshader or a state."""
    matrices = (name for name in active.never_set if active.effect.GetParameterDesc(name).Class in MATRIX_CLASSES)
    return [name for name in matrices if not _is_switched_off(draw, name)]


def check_matrices(draw: Draw) -> Mistake | None:
    if draw.effect_pass and (names := _unset_parameters(draw, draw.effect_pass)):
        cause = f"the pass uses {_listed(names)}, which the program has never set, so all is zero there"
        return Mistake("unset-matrix", cause, f'call SetMatrix("{names[0]}", matrix) on the effect')
    if draw.effect_pass and draw.effect_pass.uncommitted:
        return None  # The value is on its way.
    for shader in draw.reflections.values():
        matrices = (each for each in shader.constants if each.type.kind in MATRIX_CLASSES)
        empty = (each for each in matrices if not shader.registers(draw.device, each).any())
        if zeros := [each.name for each in empty if not shader.skips(draw.device, each)]:
            return Mistake(
                "unset-matrix",
                f"the {shader.stage} shader reads {_listed(zeros)}, which is all zeros, as if it was never set",
                f'call SetMatrix for "{zeros[0]}" before drawing, and check the matrix that it gets',
            )
    return None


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
            f"the vertex shader reads {_listed(missing)}, but the vertices have only "
            f"{_listed(element.semantic.upper() for element in draw.layout.elements)}",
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
        cause = f"the vertex shader writes only {_listed(map(str.upper, vertex.outputs))}"
        fix = "give the vertex shader's output and the pixel shader's input the same semantic"
    else:
        cause = "there is no vertex shader, and the vertices do not have it"
        fix = "add it to the vertices, or set a vertex shader that writes it"
    return Mistake("missing-input", f"the pixel shader reads {_listed(missing)}, but {cause}", fix)
