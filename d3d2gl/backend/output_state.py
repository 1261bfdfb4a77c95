"""Render states as OpenGL settings.

Each function gives only the settings that matter, so that changing a state without effect breaks no batch. Unknown
values get the default's behaviour.
"""

import functools
from array import array
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from d3d2gl.api.names import *
from d3d2gl.backend.gl import GL
from d3d2gl.backend.gl_enums import *
from d3d2gl.state.device_state import VIEWPORT_FIELDS, DeviceState
from d3d2gl.state.tables import CLIP_PLANE_COUNT
from d3d2gl.state.words import render_index
from d3d2gl.translate.shapes import LINES, TRIANGLES
from d3d2gl.translate.uniforms import color_values

#: A piece of OpenGL state, the function that sets it, and that function's arguments.
Setting = tuple[object, str, tuple[Any, ...]]
Settings = frozenset[Setting]
#: A setting that holds a number, which may be new for each draw. It gives the arguments of ``CallList.set``.
Number = Callable[[GL, "array[int]"], tuple[Any, ...]]
Render = Mapping[int, int]

_BLEND_FACTORS = {
    D3DBLEND_ZERO: GL_ZERO,
    D3DBLEND_ONE: GL_ONE,
    D3DBLEND_SRCCOLOR: GL_SRC_COLOR,
    D3DBLEND_INVSRCCOLOR: GL_ONE_MINUS_SRC_COLOR,
    D3DBLEND_SRCALPHA: GL_SRC_ALPHA,
    D3DBLEND_INVSRCALPHA: GL_ONE_MINUS_SRC_ALPHA,
    D3DBLEND_DESTALPHA: GL_DST_ALPHA,
    D3DBLEND_INVDESTALPHA: GL_ONE_MINUS_DST_ALPHA,
    D3DBLEND_DESTCOLOR: GL_DST_COLOR,
    D3DBLEND_INVDESTCOLOR: GL_ONE_MINUS_DST_COLOR,
    D3DBLEND_SRCALPHASAT: GL_SRC_ALPHA_SATURATE,
    D3DBLEND_BLENDFACTOR: GL_CONSTANT_COLOR,
    D3DBLEND_INVBLENDFACTOR: GL_ONE_MINUS_CONSTANT_COLOR,
}
#: Source factors that set the destination's too.
_BOTH_FACTORS = {
    D3DBLEND_BOTHSRCALPHA: (GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA),
    D3DBLEND_BOTHINVSRCALPHA: (GL_ONE_MINUS_SRC_ALPHA, GL_SRC_ALPHA),
}
_BLEND_OPERATIONS = {
    D3DBLENDOP_SUBTRACT: GL_FUNC_SUBTRACT,
    D3DBLENDOP_REVSUBTRACT: GL_FUNC_REVERSE_SUBTRACT,
    D3DBLENDOP_MIN: GL_MIN,
    D3DBLENDOP_MAX: GL_MAX,
}
_COMPARISONS = {
    D3DCMP_NEVER: GL_NEVER,
    D3DCMP_LESS: GL_LESS,
    D3DCMP_EQUAL: GL_EQUAL,
    D3DCMP_LESSEQUAL: GL_LEQUAL,
    D3DCMP_GREATER: GL_GREATER,
    D3DCMP_NOTEQUAL: GL_NOTEQUAL,
    D3DCMP_GREATEREQUAL: GL_GEQUAL,
    D3DCMP_ALWAYS: GL_ALWAYS,
}
_STENCIL_OPERATIONS = {
    D3DSTENCILOP_ZERO: GL_ZERO,
    D3DSTENCILOP_REPLACE: GL_REPLACE,
    D3DSTENCILOP_INCRSAT: GL_INCR,
    D3DSTENCILOP_DECRSAT: GL_DECR,
    D3DSTENCILOP_INVERT: GL_INVERT,
    D3DSTENCILOP_INCR: GL_INCR_WRAP,
    D3DSTENCILOP_DECR: GL_DECR_WRAP,
}
# Rows are flipped, so Direct3D's clockwise triangles are OpenGL's counter-clockwise front faces.
_CULLED_FACES = {D3DCULL_CW: GL_FRONT, D3DCULL_CCW: GL_BACK}
_FILL_MODES = {D3DFILL_POINT: GL_POINT, D3DFILL_WIREFRAME: GL_LINE}
_CLOCKWISE_STENCIL = D3DRS_STENCILFAIL, D3DRS_STENCILZFAIL, D3DRS_STENCILPASS
_COUNTER_CLOCKWISE_STENCIL = D3DRS_CCW_STENCILFAIL, D3DRS_CCW_STENCILZFAIL, D3DRS_CCW_STENCILPASS
_WRITE_MASKS = D3DRS_COLORWRITEENABLE, D3DRS_COLORWRITEENABLE1, D3DRS_COLORWRITEENABLE2, D3DRS_COLORWRITEENABLE3
_EVERYWHERE = 0, 0, 1 << 29, 1 << 29
_BLENDING, _TESTS = "blending", "depth or stencil state"
#: By the first five letters of a setting's function, or by its switch.
_LABELS = {
    **dict.fromkeys(("Blend", GL_BLEND), _BLENDING),
    **dict.fromkeys(("Depth", "Stenc", GL_DEPTH_TEST, GL_STENCIL_TEST), _TESTS),
    "Color": "write mask",
}
_BLENDFACTOR, _MULTISAMPLEMASK, SCISSORTESTENABLE = map(
    render_index, (D3DRS_BLENDFACTOR, D3DRS_MULTISAMPLEMASK, D3DRS_SCISSORTESTENABLE)
)
_read_stencil_test = itemgetter(
    *map(render_index, (D3DRS_STENCILREF, D3DRS_STENCILMASK, D3DRS_STENCILFUNC, D3DRS_CCW_STENCILFUNC))
)


@dataclass(frozen=True, eq=False)
class TargetTraits:
    #: Up to the last bound target, the channels that a draw may write.
    channels: tuple[int, ...]
    has_depth: bool
    has_stencil: bool
    is_multisampled: bool


@dataclass(frozen=True, eq=False)
class ProgramTraits:
    written_targets: tuple[int, ...]
    clip_planes: int
    alpha_to_coverage: bool
    is_pretransformed: bool


# Equal traits are one object, which is quick to hash.
target_traits, program_traits = functools.cache(TargetTraits), functools.cache(ProgramTraits)


def switch(capability: int, on: object) -> Setting:
    return capability, "Enable" if on else "Disable", (capability,)


def setting(function: str, *arguments: Any) -> Setting:
    """For state that only this function sets."""
    return function, function, arguments


def color_mask(target: int, channels: int) -> Setting:
    return ("ColorMaski", target), "ColorMaski", (target, *(channels >> bit & 1 for bit in range(4)))


def overridden(settings: Iterable[Setting], others: Iterable[Setting]) -> Settings:
    return frozenset({each[0]: each for each in (*settings, *others)}.values())


def label(changes: Settings) -> str:
    labels = (_LABELS.get(slot if type(slot) is int else function[:5]) for slot, function, _ in changes)
    return min(filter(None, labels), default="rasteriser state")


#: Clears obey these, and Direct3D's do not. Blits should not, but Wine has met drivers where they do. Bytes are written
#: as they are, into sRGB storage too.
UNMASKED = frozenset({
    *(color_mask(target, 0xF) for target in range(D3D_MAX_SIMULTANEOUS_RENDERTARGETS)),
    setting("DepthMask", 1),
    setting("StencilMask", 0xFF),
    switch(GL_DITHER, False),
    switch(GL_FRAMEBUFFER_SRGB, False),
})  # fmt: skip


def _factors(source: int, destination: int) -> tuple[int, int]:
    return _BOTH_FACTORS.get(source) or (_BLEND_FACTORS.get(source, GL_ONE), _BLEND_FACTORS.get(destination, GL_ZERO))


def _blend_color(gl: GL, words: "array[int]") -> tuple[Any, ...]:
    return "BlendColor", _BLENDING, (gl.BlendColor, *color_values(words[_BLENDFACTOR]))


def _blend(render: Render, topology: int, numbers: list[Number]) -> list[Setting]:
    blends = render[D3DRS_ALPHABLENDENABLE]
    draws_lines = topology == LINES or (topology == TRIANGLES and render[D3DRS_FILLMODE] == D3DFILL_WIREFRAME)
    # Coverage goes into alpha, so without blending it would only widen the line.
    smooths = draws_lines and blends and render[D3DRS_ANTIALIASEDLINEENABLE]
    settings = [switch(GL_BLEND, blends), switch(GL_LINE_SMOOTH, smooths)]
    if blends:
        color = alpha = render[D3DRS_BLENDOP], render[D3DRS_SRCBLEND], render[D3DRS_DESTBLEND]
        if render[D3DRS_SEPARATEALPHABLENDENABLE]:
            alpha = render[D3DRS_BLENDOPALPHA], render[D3DRS_SRCBLENDALPHA], render[D3DRS_DESTBLENDALPHA]
        factors = *_factors(*color[1:]), *_factors(*alpha[1:])
        operations = (_BLEND_OPERATIONS.get(operation, GL_FUNC_ADD) for operation in (color[0], alpha[0]))
        settings += setting("BlendFuncSeparate", *factors), setting("BlendEquationSeparate", *operations)
        if {GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_COLOR} & set(factors):
            numbers.append(_blend_color)
    return settings


def _stencil_test(gl: GL, words: "array[int]") -> tuple[Any, ...]:
    reference, mask, function, _ = _read_stencil_test(words)
    test = gl.StencilFuncSeparate, GL_FRONT_AND_BACK, _COMPARISONS.get(function, GL_ALWAYS), reference & 255, mask & 255
    return "StencilFunc", _TESTS, test


def _two_sided_stencil_test(gl: GL, words: "array[int]") -> tuple[Any, ...]:
    reference, mask, _, function = _read_stencil_test(words)
    test = gl.StencilFuncSeparate, GL_BACK, _COMPARISONS.get(function, GL_ALWAYS), reference & 255, mask & 255
    return *_stencil_test(gl, words), test


def _depth_stencil(render: Render, targets: TargetTraits, numbers: list[Number]) -> list[Setting]:
    tests_depth = targets.has_depth and render[D3DRS_ZENABLE]
    tests_stencil = targets.has_stencil and render[D3DRS_STENCILENABLE]
    settings = [switch(GL_DEPTH_TEST, tests_depth), switch(GL_STENCIL_TEST, tests_stencil)]
    if tests_depth:
        settings.append(setting("DepthFunc", _COMPARISONS.get(render[D3DRS_ZFUNC], GL_LEQUAL)))
        settings.append(setting("DepthMask", int(bool(render[D3DRS_ZWRITEENABLE]))))
    if tests_stencil:
        is_two_sided = render[D3DRS_TWOSIDEDSTENCILMODE]
        numbers.append(_two_sided_stencil_test if is_two_sided else _stencil_test)
        settings.append(setting("StencilMask", render[D3DRS_STENCILWRITEMASK] & 0xFF))
        back = _COUNTER_CLOCKWISE_STENCIL if is_two_sided else _CLOCKWISE_STENCIL
        for face, operations in ((GL_FRONT, _CLOCKWISE_STENCIL), (GL_BACK, back)):
            actions = face, *(_STENCIL_OPERATIONS.get(render[operation], GL_KEEP) for operation in operations)
            settings.append((("actions", face), "StencilOpSeparate", actions))
    return settings


def _sample_mask(gl: GL, words: "array[int]") -> tuple[Any, ...]:
    return "SampleMask", "rasteriser state", (gl.SampleMaski, 0, words[_MULTISAMPLEMASK])


def _raster(render: Render, topology: int, is_multisampled: bool, numbers: list[Number]) -> list[Setting]:
    # Points become triangles in a geometry shader, and those must not be culled or outlined.
    culled = _CULLED_FACES.get(render[D3DRS_CULLMODE]) if topology == TRIANGLES else None
    fill_mode = _FILL_MODES.get(render[D3DRS_FILLMODE], GL_FILL) if topology == TRIANGLES else GL_FILL
    settings = [
        switch(GL_CULL_FACE, culled),
        setting("PolygonMode", GL_FRONT_AND_BACK, fill_mode),
        switch(GL_DITHER, render[D3DRS_DITHERENABLE]),
        switch(GL_FRAMEBUFFER_SRGB, render[D3DRS_SRGBWRITEENABLE]),  # It reaches only targets held as sRGB.
        switch(GL_MULTISAMPLE, is_multisampled and render[D3DRS_MULTISAMPLEANTIALIAS]),
        switch(GL_SAMPLE_MASK, is_multisampled),
    ]
    if culled:
        settings.append(setting("CullFace", culled))
    if is_multisampled:
        numbers.append(_sample_mask)
    return settings


def for_draws(
    render: Render, targets: TargetTraits, program: ProgramTraits, topology: int
) -> tuple[Settings, tuple[Number, ...]]:
    numbers: list[Number] = []
    settings = [
        *_raster(render, topology, targets.is_multisampled, numbers),
        *_depth_stencil(render, targets, numbers),
        *_blend(render, topology, numbers),
        *(
            color_mask(n, render[_WRITE_MASKS[n]] & channels if n in program.written_targets else 0)
            for n, channels in enumerate(targets.channels)
        ),
        *(switch(GL_CLIP_DISTANCE0 + n, n < program.clip_planes) for n in range(CLIP_PLANE_COUNT)),
        switch(GL_SAMPLE_ALPHA_TO_COVERAGE, program.alpha_to_coverage),
    ]
    return frozenset(settings), tuple(numbers)


def drawn_area(state: DeviceState) -> tuple[int, int, int, int]:
    """The left, top, right and bottom of what draws and clears can reach."""
    left, top, width, height, _, _ = VIEWPORT_FIELDS.unpack(state.viewport)
    right, bottom = left + width, top + height
    x1, y1, x2, y2 = state.scissor if state.words[SCISSORTESTENABLE] else _EVERYWHERE
    return (
        x1 if x1 > left else left,
        y1 if y1 > top else top,
        x2 if x2 < right else right,
        y2 if y2 < bottom else bottom,
    )
