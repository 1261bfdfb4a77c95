"""What each texture stage operation computes, and from which of its arguments."""

from d3d2gl.api.names import *
from d3d2gl.translate.keys import Operation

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


def used_arguments(operation: int) -> list[int]:
    return [index for index in range(3) if f"{{{index}}}" in OPERATIONS[operation]]


def takes(operation: Operation | None, source: int) -> bool:
    """Whether one of the arguments that count is this ``D3DTA``."""
    arguments = operation.arguments if operation else ()
    return any(argument is not None and argument & D3DTA_SELECTMASK == source for argument in arguments)
