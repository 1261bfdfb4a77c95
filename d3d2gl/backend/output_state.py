"""Render states as OpenGL settings.

Each function gives only the settings that matter, so that changing a state without effect breaks no batch. Unknown
values get the default's behaviour.
"""

import struct
from functools import lru_cache
from operator import itemgetter

from d3d2gl.api.arguments import bits_to_float
from d3d2gl.api.names import *
from d3d2gl.backend.context import Setting, color_mask, setting, switch
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.regions import Box
from d3d2gl.state import dirty
from d3d2gl.state.device_state import DeviceState, Viewport
from d3d2gl.state.tables import RENDER_STATES
from d3d2gl.translate.shapes import LINES, TRIANGLES
from d3d2gl.translate.uniforms import color_values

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
_LARGEST_VIEWPORT = 1 << 30  # OpenGL takes it as a signed number, and then clamps it.
_CLOCKWISE_STENCIL = D3DRS_STENCILFUNC, D3DRS_STENCILFAIL, D3DRS_STENCILZFAIL, D3DRS_STENCILPASS
_COUNTER_CLOCKWISE_STENCIL = D3DRS_CCW_STENCILFUNC, D3DRS_CCW_STENCILFAIL, D3DRS_CCW_STENCILZFAIL, D3DRS_CCW_STENCILPASS


def _states(flag: int) -> tuple[int, ...]:
    return tuple(state for state, entry in RENDER_STATES.items() if entry.dirty & flag)


# The functions below are cached by the values that these read.
_BLEND_STATES, _DEPTH_STATES, _RASTER_STATES = map(_states, (dirty.BLEND, dirty.DEPTH_STENCIL, dirty.RASTER))
read_blend, read_depth_stencil, read_raster = (itemgetter(*s) for s in (_BLEND_STATES, _DEPTH_STATES, _RASTER_STATES))
read_rect = struct.Struct("<4i").unpack
read_write_masks = itemgetter(*_states(dirty.WRITE_MASKS))


def _factors(source: int, destination: int) -> tuple[int, int]:
    return _BOTH_FACTORS.get(source) or (_BLEND_FACTORS.get(source, GL_ONE), _BLEND_FACTORS.get(destination, GL_ZERO))


@lru_cache(maxsize=256)
def write_masks(masks: tuple[int, ...], writable: tuple[int, ...]) -> list[Setting]:
    """``writable`` has, up to the last bound target, the channels that a draw may write."""
    kept = [mask & channels for mask, channels in zip(masks, writable, strict=False)]
    return [color_mask(index, *(mask >> bit & 1 for bit in range(4))) for index, mask in enumerate(kept)]


@lru_cache(maxsize=256)
def blend(values: tuple[int, ...], topology: int) -> list[Setting]:
    render = dict(zip(_BLEND_STATES, values, strict=True))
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
            settings.append(setting("BlendColor", *color_values(render[D3DRS_BLENDFACTOR])))
    return settings


@lru_cache(maxsize=256)
def depth_stencil(values: tuple[int, ...], has_depth: bool, has_stencil: bool) -> list[Setting]:
    render = dict(zip(_DEPTH_STATES, values, strict=True))
    tests_depth, tests_stencil = has_depth and render[D3DRS_ZENABLE], has_stencil and render[D3DRS_STENCILENABLE]
    settings = [switch(GL_DEPTH_TEST, tests_depth), switch(GL_STENCIL_TEST, tests_stencil)]
    if tests_depth:
        settings.append(setting("DepthFunc", _COMPARISONS.get(render[D3DRS_ZFUNC], GL_LEQUAL)))
        settings.append(setting("DepthMask", int(bool(render[D3DRS_ZWRITEENABLE]))))
    if tests_stencil:
        settings.append(setting("StencilMask", render[D3DRS_STENCILWRITEMASK] & 0xFF))
        back = _COUNTER_CLOCKWISE_STENCIL if render[D3DRS_TWOSIDEDSTENCILMODE] else _CLOCKWISE_STENCIL
        for face, (function, *operations) in ((GL_FRONT, _CLOCKWISE_STENCIL), (GL_BACK, back)):
            comparison = _COMPARISONS.get(render[function], GL_ALWAYS)
            test = face, comparison, render[D3DRS_STENCILREF] & 0xFF, render[D3DRS_STENCILMASK] & 0xFF
            actions = face, *(_STENCIL_OPERATIONS.get(render[operation], GL_KEEP) for operation in operations)
            settings += (("test", face), "StencilFuncSeparate", test), (("actions", face), "StencilOpSeparate", actions)
    return settings


@lru_cache(maxsize=256)
def raster(values: tuple[int, ...], topology: int, multisampled: bool, depth_unit: float) -> list[Setting]:
    """``depth_unit`` is what one unit of OpenGL's polygon offset adds to depth."""
    render = dict(zip(_RASTER_STATES, values, strict=True))
    # Points become triangles in a geometry shader, and those must not be culled, outlined or biased.
    culled = _CULLED_FACES.get(render[D3DRS_CULLMODE]) if topology == TRIANGLES else None
    fill_mode = _FILL_MODES.get(render[D3DRS_FILLMODE], GL_FILL) if topology == TRIANGLES else GL_FILL
    slope, bias = bits_to_float(render[D3DRS_SLOPESCALEDEPTHBIAS]), bits_to_float(render[D3DRS_DEPTHBIAS])
    if topology != TRIANGLES:
        slope = bias = 0.0
    offset_modes = GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT
    settings = [
        switch(GL_CULL_FACE, culled),
        setting("PolygonMode", GL_FRONT_AND_BACK, fill_mode),
        switch(GL_DITHER, render[D3DRS_DITHERENABLE]),
        switch(GL_FRAMEBUFFER_SRGB, render[D3DRS_SRGBWRITEENABLE]),  # It reaches only targets held as sRGB.
        switch(GL_MULTISAMPLE, multisampled and render[D3DRS_MULTISAMPLEANTIALIAS]),
        switch(GL_SAMPLE_MASK, multisampled),
        *(switch(mode, slope or bias) for mode in offset_modes),
    ]
    if culled:
        settings.append(setting("CullFace", culled))
    if slope or bias:
        settings.append(setting("PolygonOffset", slope, bias / depth_unit))
    if multisampled:
        settings.append(setting("SampleMaski", 0, render[D3DRS_MULTISAMPLEMASK]))
    return settings


def viewport_area(state: DeviceState) -> Box:
    x, y, width, height, _, _ = state.viewport
    return Box(x, y, x + width, y + height)


def drawn_area(state: DeviceState) -> Box:
    """What draws and clears can reach."""
    area = viewport_area(state)
    return area.intersection(Box(*read_rect(state.scissor))) if state.render[D3DRS_SCISSORTESTENABLE] else area


def viewport(port: Viewport, pretransformed: bool) -> list[Setting]:
    # Windows gives an empty or reversed depth range a width of 0.001. A pretransformed z is final.
    far = port.max_z if port.max_z > port.min_z else port.min_z + 0.001
    depth_range = (0.0, 1.0) if pretransformed else (port.min_z, far)
    area = (min(number, _LARGEST_VIEWPORT) for number in port[:4])
    return [setting("Viewport", *area), setting("DepthRange", *depth_range), switch(GL_SCISSOR_TEST, True)]
