"""The numbers that shaders take from the state. Each uniform block of the templates has a row here."""

import struct
from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from d3d2gl.api.arguments import bits_to_float
from d3d2gl.api.names import *
from d3d2gl.state import dirty
from d3d2gl.state.device_state import DeviceState
from d3d2gl.state.tables import MAX_POINT_SIZE
from d3d2gl.state.words import render_index
from d3d2gl.translate.vertex_key import enabled_clip_planes

#: Given the state and the block's size, returns its bytes. Missing ones at the end are zeros.
Reader = Callable[[DeviceState, int], bytes]

_vec4 = struct.Struct("<4f").pack
_bits4 = struct.Struct("<4I").pack
_LEVELS = [level / 255 for level in range(256)]
_FLOAT_MAX = 3e38
#: It moves the light's type to the end of a vec4, so that its colours each have one of their own.
_BEFORE_LIGHT = bytes(8)
_read_ambient = struct.Struct("<I16x").pack
_read_last_column = struct.Struct("<12xf12xf12xf12xf").unpack
_read_bump = itemgetter(*range(D3DTSS_BUMPENVMAT00, D3DTSS_BUMPENVMAT11 + 1))
_read_luminance = itemgetter(D3DTSS_BUMPENVLSCALE, D3DTSS_BUMPENVLOFFSET)
_read_point_scale = itemgetter(D3DRS_POINTSCALE_A, D3DRS_POINTSCALE_B, D3DRS_POINTSCALE_C)
_read_fog = itemgetter(*map(render_index, (D3DRS_FOGSTART, D3DRS_FOGEND, D3DRS_FOGDENSITY, D3DRS_FOGTABLEMODE)))
_AMBIENT, _ALPHAREF = render_index(D3DRS_AMBIENT), render_index(D3DRS_ALPHAREF)


class Uniforms(NamedTuple):
    dirty: int
    read: Reader


def color_values(color: int) -> tuple[float, float, float, float]:
    """A ``D3DCOLOR`` as red, green, blue and alpha."""
    return _LEVELS[color >> 16 & 255], _LEVELS[color >> 8 & 255], _LEVELS[color & 255], _LEVELS[color >> 24]


def _color(render_state: int) -> Reader:
    index = render_index(render_state)

    def read(state: DeviceState, _: int) -> bytes:
        blue, green, red, alpha = state.words[index].to_bytes(4, "little")
        return _vec4(_LEVELS[red], _LEVELS[green], _LEVELS[blue], _LEVELS[alpha])

    return read


def _bits(render_state: int) -> Reader:
    index = render_index(render_state)
    return lambda state, _: _bits4(state.words[index], 0, 0, 0)


def _texture_matrices(state: DeviceState, size: int) -> bytes:
    if size == 64:
        return state.transforms[D3DTS_TEXTURE0]
    return b"".join([state.transforms[D3DTS_TEXTURE0 + stage] for stage in range(size // 64)])


def _lights(state: DeviceState, _: int) -> bytes:
    """Applications move lights for each object, so they go up as they are."""
    parts = [_read_ambient(state.words[_AMBIENT])]
    for index in state.shining:
        parts.append(state.lights[index])
    return _BEFORE_LIGHT.join(parts)


def _clip_space_planes(state: DeviceState, _: int) -> bytes:
    return b"".join(state.clip_planes[index] for index in enabled_clip_planes(state))


def _fog(state: DeviceState, _: int) -> bytes:
    start, end, density, is_table_fog = _read_fog(state.words)
    span = bits_to_float(end) - bits_to_float(start)
    if abs(span) > 1 / _FLOAT_MAX:
        scale = 1 / span
    else:  # With start and end equal, table fog is a wall, and vertex fog covers everything.
        scale = _FLOAT_MAX if is_table_fog else 0.0
    has_perspective = is_table_fog and _read_last_column(state.transforms[D3DTS_PROJECTION]) != (0, 0, 0, 1)
    return struct.pack("<IfIf", end, scale, density, has_perspective)


def _eye_space_planes(state: DeviceState, size: int) -> bytes:
    """Fixed function's planes are given in world space."""
    planes = np.frombuffer(_clip_space_planes(state, size), "f4").reshape(-1, 4)
    view = np.frombuffer(state.transforms[D3DTS_VIEW], "f4").reshape(4, 4).astype(float)
    try:
        with np.errstate(all="ignore"):
            return np.linalg.solve(view, planes.T).T.astype("f4").tobytes()
    except np.linalg.LinAlgError:
        return planes.tobytes()


def _point_size(state: DeviceState, _: int) -> bytes:
    render = state.render
    largest = min(bits_to_float(render[D3DRS_POINTSIZE_MAX]), MAX_POINT_SIZE)
    sizes = struct.pack("<IIf4x", render[D3DRS_POINTSIZE], render[D3DRS_POINTSIZE_MIN], largest)
    return sizes + _bits4(*_read_point_scale(render), 0)


def _bump(state: DeviceState, _: int) -> bytes:
    return b"".join(_bits4(*_read_bump(s)) + _bits4(*_read_luminance(s), 0, 0) for s in state.stages.values())


def _stage_constants(state: DeviceState, _: int) -> bytes:
    return b"".join(_vec4(*color_values(stage[D3DTSS_CONSTANT])) for stage in state.stages.values())


def _world_matrices(state: DeviceState, size: int) -> bytes:
    return b"".join((state.world.data, state.bones.data[: size - 64]))


BLOCKS = {
    "Viewport": Uniforms(dirty.VIEWPORT, lambda state, _: state.viewport),
    "Camera": Uniforms(
        dirty.VIEW | dirty.PROJECTION,
        lambda state, _: state.transforms[D3DTS_VIEW] + state.transforms[D3DTS_PROJECTION],
    ),
    "BlendMatrices": Uniforms(dirty.BLEND_MATRICES, _world_matrices),
    "TextureMatrices": Uniforms(dirty.TEXTURE_MATRICES, _texture_matrices),
    "Tween": Uniforms(dirty.POINT_SIZE_AND_TWEEN, _bits(D3DRS_TWEENFACTOR)),
    "Lights": Uniforms(dirty.LIGHTS, _lights),
    "EyePlanes": Uniforms(dirty.CLIP_PLANES | dirty.VIEW, _eye_space_planes),
    "ClipPlanes": Uniforms(dirty.CLIP_PLANES, _clip_space_planes),
    "PointSize": Uniforms(dirty.POINT_SIZE_AND_TWEEN, _point_size),
    "DepthBias": Uniforms(dirty.DEPTH_BIAS, _bits(D3DRS_DEPTHBIAS)),
    "Fog": Uniforms(dirty.FOG | dirty.PROJECTION, _fog),
    "FogColor": Uniforms(dirty.FOG, _color(D3DRS_FOGCOLOR)),
    "TextureFactor": Uniforms(dirty.TEXTURE_FACTOR, _color(D3DRS_TEXTUREFACTOR)),
    "StageConstants": Uniforms(dirty.STAGE_NUMBERS, _stage_constants),
    "Bump": Uniforms(dirty.STAGE_NUMBERS, _bump),
    # Only the low byte of the reference counts.
    "AlphaReference": Uniforms(dirty.ALPHA_REFERENCE, lambda state, _: _vec4(state.words[_ALPHAREF] & 255, 0, 0, 0)),
    "VertexInts": Uniforms(dirty.WHOLE_CONSTANTS, lambda state, _: state.vertex_ints.data.tobytes()),
    "VertexBools": Uniforms(dirty.WHOLE_CONSTANTS, lambda state, _: state.vertex_bools.data.tobytes()),
    "PixelFloats": Uniforms(dirty.PIXEL_CONSTANTS, lambda state, size: state.pixel_floats.data[:size].tobytes()),
    "PixelInts": Uniforms(dirty.WHOLE_CONSTANTS, lambda state, _: state.pixel_ints.data.tobytes()),
    "PixelBools": Uniforms(dirty.WHOLE_CONSTANTS, lambda state, _: state.pixel_bools.data.tobytes()),
}

#: Arrays too long for a block, which shaders read from a buffer texture. A program has at most one.
TABLES = {
    "u_matrix_table": Uniforms(dirty.BLEND_MATRICES, lambda state, _: _world_matrices(state, 256 * 64)),
    "u_constant_table": Uniforms(dirty.VERTEX_CONSTANTS, lambda state, _: state.vertex_floats.data.tobytes()),
}
