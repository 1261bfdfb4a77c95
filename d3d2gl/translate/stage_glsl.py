"""The texture stage cascade as GLSL."""

from d3d2gl.api.names import *
from d3d2gl.translate.keys import Operation, PixelKey
from d3d2gl.translate.needs import Body, Needs
from d3d2gl.translate.templates import block, render

BUMP_OPERATIONS = D3DTOP_BUMPENVMAP, D3DTOP_BUMPENVMAPLUMINANCE

#: Each operation on four channels. ``{0}`` to ``{2}`` are its arguments.
OPERATIONS = {
    D3DTOP_SELECTARG1: "{1}",
    D3DTOP_SELECTARG2: "{2}",
    D3DTOP_MODULATE: "{1} * {2}",
    D3DTOP_MODULATE2X: "{1} * {2} * 2.0",
    D3DTOP_MODULATE4X: "{1} * {2} * 4.0",
    D3DTOP_ADD: "{1} + {2}",
    D3DTOP_ADDSIGNED: "{1} + {2} - 0.5",
    D3DTOP_ADDSIGNED2X: "({1} + {2} - 0.5) * 2.0",
    D3DTOP_SUBTRACT: "{1} - {2}",
    D3DTOP_ADDSMOOTH: "{1} + {2} * (1.0 - {1})",
    D3DTOP_BLENDDIFFUSEALPHA: "mix({2}, {1}, in_color0.a)",
    D3DTOP_BLENDTEXTUREALPHA: "mix({2}, {1}, texel.a)",
    D3DTOP_BLENDFACTORALPHA: "mix({2}, {1}, u_texture_factor.a)",
    D3DTOP_BLENDTEXTUREALPHAPM: "{1} + {2} * (1.0 - texel.a)",
    D3DTOP_BLENDCURRENTALPHA: "mix({2}, {1}, current.a)",
    D3DTOP_PREMODULATE: "{1}",
    D3DTOP_MODULATEALPHA_ADDCOLOR: "{1} + {1}.a * {2}",
    D3DTOP_MODULATECOLOR_ADDALPHA: "{1} * {2} + {1}.a",
    D3DTOP_MODULATEINVALPHA_ADDCOLOR: "(1.0 - {1}.a) * {2} + {1}",
    D3DTOP_MODULATEINVCOLOR_ADDALPHA: "(1.0 - {1}) * {2} + {1}.a",
    **dict.fromkeys(BUMP_OPERATIONS, "current"),
    D3DTOP_DOTPRODUCT3: "vec4(4.0 * dot({1}.rgb - 0.5, {2}.rgb - 0.5))",
    D3DTOP_MULTIPLYADD: "{0} + {1} * {2}",
    D3DTOP_LERP: "mix({2}, {1}, {0})",
}

_SOURCES = {
    D3DTA_DIFFUSE: "in_color0",
    D3DTA_CURRENT: "current",
    D3DTA_TEXTURE: "texel",
    D3DTA_TFACTOR: "u_texture_factor",
    D3DTA_SPECULAR: "in_color1",
    D3DTA_TEMP: "temp",
    D3DTA_CONSTANT: "u_stage_constants[{stage}]",
}


def used_arguments(operation: int) -> list[int]:
    return [index for index in range(3) if f"{{{index}}}" in OPERATIONS[operation]]


def takes(operation: Operation | None, source: int) -> bool:
    """Whether one of the arguments that count is this ``D3DTA``."""
    arguments = operation.arguments if operation else ()
    return any(argument is not None and argument & D3DTA_SELECTMASK == source for argument in arguments)


def _argument(argument: int | None, stage: int) -> str:
    if argument is None:
        return ""
    text = _SOURCES.get(argument & D3DTA_SELECTMASK, "current").format(stage=stage)
    text += ".aaaa" if argument & D3DTA_ALPHAREPLICATE else ""
    return f"(1.0 - {text})" if argument & D3DTA_COMPLEMENT else text


def _expression(operation: Operation, stage: int) -> str:
    return OPERATIONS[operation.code].format(*(_argument(argument, stage) for argument in operation.arguments))


def _sample(key: PixelKey, index: int, needs: Needs) -> list[str]:
    """Fetches the stage's texel, and applies what the stage before asked of it."""
    coordinate = f"{needs.project(index)}(in_texcoord{index})" if index in key.projected else f"in_texcoord{index}"
    color, alpha, _ = key.stages[index - 1] if index else (None, None, None)
    if color and color.code in BUMP_OPERATIONS:
        offset = f"vec4({needs.bump_matrix(index - 1)} * texel.rg, 0.0, 0.0)"
        luminance = f" * luminance({index - 1}, texel.b)" if color.code == D3DTOP_BUMPENVMAPLUMINANCE else ""
        return [f"texel = {needs.sample(index)}({coordinate} + {offset}){luminance};"]
    lines = [f"texel = {needs.sample(index)}({coordinate});"]
    if any(sampler.register == index and sampler.kind for sampler in key.samplers):
        for channels, operation in (("rgb", color), ("a", alpha)):
            if operation and operation.code == D3DTOP_PREMODULATE:
                lines.append(f"current.{channels} *= texel.{channels};")
    return lines


def _stage(key: PixelKey, index: int, needs: Needs) -> list[str]:
    stage = key.stages[index]
    result = "temp" if stage.to_temp else "current"
    color = _expression(stage.color, index)
    alpha = _expression(stage.alpha, index) if stage.alpha else result
    value = color if color == alpha else f"vec4(({color}).rgb, ({alpha}).a)"
    sample = _sample(key, index, needs) if any(sampler.register == index for sampler in key.samplers) else []
    write = [] if stage.color.code in BUMP_OPERATIONS else [f"{result} = saturate({value});"]
    return ["", f"// Stage {index}: {D3DTOP.name_of(stage.color.code)}", *sample, *write]


def cascade_glsl(key: PixelKey) -> Body:
    needs = Needs()
    operations = [operation for stage in key.stages for operation in (stage.color, stage.alpha) if operation]
    glsl = render(
        "fixed_pixel.glsl",
        stages=block([line for index in range(len(key.stages)) for line in _stage(key, index, needs)]),
        adds_specular=key.adds_specular,
        uses_factor=any(op.code == D3DTOP_BLENDFACTORALPHA or takes(op, D3DTA_TFACTOR) for op in operations),
        uses_constants=any(takes(operation, D3DTA_CONSTANT) for operation in operations),
        uses_bump=needs.bump,
    )
    return Body(glsl, needs)
