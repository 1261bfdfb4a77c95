"""The numbers that shaders take from the state. Every uniform is an array of vec4, given here as bytes."""

import math
import struct
from array import array
from collections.abc import Callable
from functools import lru_cache, partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.arguments import bits_to_float
from d3d2gl.api.names import *
from d3d2gl.state import dirty
from d3d2gl.state.device_state import ConstantBank, DeviceState
from d3d2gl.state.tables import MAX_POINT_SIZE
from d3d2gl.translate.vertex_key import enabled_clip_planes

_vec4 = struct.Struct("<4f").pack
_bits4 = struct.Struct("<4I").pack
_read_light, _read_matrix = struct.Struct("<4x48s13f").unpack, struct.Struct("<16f").unpack
_LEVELS = [level / 255 for level in range(256)]
_FLOAT_MAX = 3e38
_read_bump = itemgetter(*range(D3DTSS_BUMPENVMAT00, D3DTSS_BUMPENVMAT11 + 1))
_read_luminance = itemgetter(D3DTSS_BUMPENVLSCALE, D3DTSS_BUMPENVLOFFSET)
_read_point_scale = itemgetter(D3DRS_POINTSCALE_A, D3DRS_POINTSCALE_B, D3DRS_POINTSCALE_C)


class Uniform(NamedTuple):
    dirty: int
    read: Callable[[DeviceState], bytes]


def color_values(color: int) -> tuple[float, float, float, float]:
    """A ``D3DCOLOR`` as red, green, blue and alpha."""
    return _LEVELS[color >> 16 & 255], _LEVELS[color >> 8 & 255], _LEVELS[color & 255], _LEVELS[color >> 24]


def _color(render_state: int) -> Callable[[DeviceState], bytes]:
    def read(state: DeviceState) -> bytes:
        blue, green, red, alpha = state.render[render_state].to_bytes(4, "little")
        return _vec4(_LEVELS[red], _LEVELS[green], _LEVELS[blue], _LEVELS[alpha])

    return read


_ambient = _color(D3DRS_AMBIENT)


def _matrices(first: int, count: int) -> Callable[[DeviceState], bytes]:
    if count == 1:
        return lambda state: state.transforms[first]
    read = itemgetter(*range(first, first + count))
    return lambda state: b"".join(read(state.transforms))


def _matrix(data: bytes) -> NDArray[np.float64]:
    return np.frombuffer(data, "f4").reshape(4, 4).astype(float)


def _half_angle_cosine(angle: float) -> float:
    return math.cos(angle / 2) if math.isfinite(angle) else math.nan


@lru_cache(maxsize=1024)
def _light(data: bytes, view_data: bytes) -> bytes:
    """One light in camera space, as ``lighting.glsl`` reads it. Programs move lights for each object, so no numpy."""
    colors, x, y, z, dx, dy, dz, reach, falloff, *attenuation, theta, phi = _read_light(data)
    view = _read_matrix(view_data)
    columns = view[0::4], view[1::4], view[2::4]
    position = [x * a + y * b + z * c + d for a, b, c, d in columns]
    direction = [dx * a + dy * b + dz * c for a, b, c, _ in columns]
    length = math.hypot(*direction) or 1
    numbers = (
        *position, reach,
        direction[0] / length, direction[1] / length, direction[2] / length, falloff,
        *attenuation, 0,
        _half_angle_cosine(theta), _half_angle_cosine(phi), 0, 0,
    )  # fmt: skip
    return b"".join((colors, array("f", numbers)))  # Unlike struct, an array lets a number overflow.


def _lights(state: DeviceState) -> bytes:
    view = state.transforms[D3DTS_VIEW]
    return _ambient(state) + b"".join([_light(light, view) for light in state.active_lights()])


def _clip_space_planes(state: DeviceState) -> bytes:
    return b"".join(state.clip_planes[index] for index in enabled_clip_planes(state))


@np.errstate(all="ignore")
def _eye_space_planes(state: DeviceState) -> bytes:
    """Fixed function's planes are given in world space."""
    planes = np.frombuffer(_clip_space_planes(state), "f4").reshape(-1, 4)
    try:
        return np.linalg.solve(_matrix(state.transforms[D3DTS_VIEW]), planes.T).T.astype("f4").tobytes()
    except np.linalg.LinAlgError:
        return planes.tobytes()


def _fog(state: DeviceState) -> bytes:
    render = state.render
    span = bits_to_float(render[D3DRS_FOGEND]) - bits_to_float(render[D3DRS_FOGSTART])
    if abs(span) > 1 / _FLOAT_MAX:
        scale = 1 / span
    else:  # With start and end equal, table fog is a wall, and vertex fog covers everything.
        scale = _FLOAT_MAX if render[D3DRS_FOGTABLEMODE] else 0.0
    return struct.pack("<IfI4x", render[D3DRS_FOGEND], scale, render[D3DRS_FOGDENSITY])


def _point_size(state: DeviceState) -> bytes:
    render = state.render
    largest = min(bits_to_float(render[D3DRS_POINTSIZE_MAX]), MAX_POINT_SIZE)
    sizes = struct.pack("<IIf4x", render[D3DRS_POINTSIZE], render[D3DRS_POINTSIZE_MIN], largest)
    return sizes + _bits4(*_read_point_scale(render), 0)


def _bump(state: DeviceState) -> bytes:
    return b"".join(_bits4(*_read_bump(s)) + _bits4(*_read_luminance(s), 0, 0) for s in state.stages.values())


def _stage_constants(state: DeviceState) -> bytes:
    return b"".join(_vec4(*color_values(stage[D3DTSS_CONSTANT])) for stage in state.stages.values())


def _as_floats(bank: ConstantBank) -> bytes:
    return np.frombuffer(bank.data, bank.dtype).astype("f4").tobytes()


def _world_matrices(count: int, state: DeviceState) -> bytes:
    return b"".join((state.world.data, state.bones.data[: 64 * (count - 1)]))


UNIFORMS = {
    "u_viewport": Uniform(dirty.VIEWPORT, lambda state: _vec4(*state.viewport[:4])),
    "u_view": Uniform(dirty.VIEW, _matrices(D3DTS_VIEW, 1)),
    "u_projection": Uniform(dirty.PROJECTION, _matrices(D3DTS_PROJECTION, 1)),
    "u_blend_matrices": Uniform(dirty.BLEND_MATRICES, partial(_world_matrices, 4)),
    "u_texture_matrices": Uniform(dirty.TEXTURE_MATRICES, _matrices(D3DTS_TEXTURE0, 8)),
    "u_tween_factor": Uniform(
        dirty.POINT_SIZE_AND_TWEEN, lambda state: _bits4(state.render[D3DRS_TWEENFACTOR], 0, 0, 0)
    ),
    "u_lights": Uniform(dirty.LIGHTS | dirty.VIEW, _lights),
    "u_eye_planes": Uniform(dirty.CLIP_PLANES | dirty.VIEW, _eye_space_planes),
    "u_clip_planes": Uniform(dirty.CLIP_PLANES, _clip_space_planes),
    "u_point_size": Uniform(dirty.POINT_SIZE_AND_TWEEN, _point_size),
    "u_fog": Uniform(dirty.FOG, _fog),
    "u_fog_color": Uniform(dirty.FOG, _color(D3DRS_FOGCOLOR)),
    "u_texture_factor": Uniform(dirty.TEXTURE_FACTOR, _color(D3DRS_TEXTUREFACTOR)),
    "u_stage_constants": Uniform(dirty.STAGE_NUMBERS, _stage_constants),
    "u_bump": Uniform(dirty.STAGE_NUMBERS, _bump),
    # Only the low byte of the reference counts.
    "u_alpha_reference": Uniform(
        dirty.ALPHA_REFERENCE, lambda state: _vec4(state.render[D3DRS_ALPHAREF] & 255, 0, 0, 0)
    ),
    "u_vertex_int": Uniform(dirty.WHOLE_CONSTANTS, lambda state: _as_floats(state.vertex_ints)),
    "u_vertex_bool": Uniform(dirty.WHOLE_CONSTANTS, lambda state: _as_floats(state.vertex_bools)),
    "u_pixel_int": Uniform(dirty.WHOLE_CONSTANTS, lambda state: _as_floats(state.pixel_ints)),
    "u_pixel_bool": Uniform(dirty.WHOLE_CONSTANTS, lambda state: _as_floats(state.pixel_bools)),
}

#: Arrays too long for uniforms, which shaders read from a buffer texture. A program has at most one.
TABLES = {
    "u_matrix_table": Uniform(dirty.BLEND_MATRICES, partial(_world_matrices, 256)),
    "u_constant_table": Uniform(dirty.VERTEX_CONSTANTS, lambda state: state.vertex_floats.data.tobytes()),
}


def pixel_floats(state: DeviceState, count: int) -> Uniform:
    """The float constants of a pixel shader that reads this many."""
    constants = state.pixel_floats.data[: 16 * count]
    return Uniform(dirty.PIXEL_CONSTANTS, lambda _: constants.tobytes())
