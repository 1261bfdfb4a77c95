"""The texture stage cascade as GLSL."""

from d3d2gl.api.names import *
from d3d2gl.translate.keys import Operation, PixelKey
from d3d2gl.translate.needs import Body, Needs
from d3d2gl.translate.stage_operations import BUMP_OPERATIONS, OPERATIONS, takes
from d3d2gl.translate.templates import block, render

_SOURCES = {
    D3DTA_DIFFUSE: "in_color0",
    D3DTA_CURRENT: "current",
    D3DTA_TEXTURE: "texel",
    D3DTA_TFACTOR: "u_texture_factor",
    D3DTA_SPECULAR: "in_color1",
    D3DTA_TEMP: "temp",
    D3DTA_CONSTANT: "u_stage_constants[{stage}]",
}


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
