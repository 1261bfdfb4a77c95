"""Sampler states as OpenGL sampler objects."""

from d3d2gl.api.arguments import bits_to_float
from d3d2gl.api.names import *
from d3d2gl.backend.context import Context
from d3d2gl.backend.gl import floats
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.objects import Handle
from d3d2gl.backend.textures import Sampling
from d3d2gl.state.tables import HELD_SAMPLER_STATES
from d3d2gl.translate.keys import CUBE, SHADOW
from d3d2gl.translate.uniforms import color_values

_CACHED_SAMPLERS = 256
_AXES = {D3DSAMP_ADDRESSU: GL_TEXTURE_WRAP_S, D3DSAMP_ADDRESSV: GL_TEXTURE_WRAP_T, D3DSAMP_ADDRESSW: GL_TEXTURE_WRAP_R}
_ADDRESS_MODES = {
    D3DTADDRESS_MIRROR: GL_MIRRORED_REPEAT,
    D3DTADDRESS_CLAMP: GL_CLAMP_TO_EDGE,
    D3DTADDRESS_BORDER: GL_CLAMP_TO_BORDER,
    D3DTADDRESS_MIRRORONCE: GL_CLAMP_TO_EDGE,  # The shader mirrors.
}
#: By mip filter, then by whether the minifying filter is linear.
_MINIFYING_FILTERS = {
    D3DTEXF_NONE: (GL_NEAREST, GL_LINEAR),
    D3DTEXF_POINT: (GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST),
    D3DTEXF_LINEAR: (GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR),
}


class Samplers(dict[tuple[bytes, Sampling], Handle]):
    """By the bytes of a sampler's words, and the texture's ``sampling``."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def add(self, key: tuple[bytes, Sampling]) -> Handle:
        if len(self) >= _CACHED_SAMPLERS:
            self.clear()
        states = dict(zip(HELD_SAMPLER_STATES, memoryview(key[0]).cast("I"), strict=True))
        sampler = self[key] = self._create(states, *key[1])
        return sampler

    def _create(self, states: dict[int, int], kind: str, swizzle: str, lod: int) -> Handle:
        context, gl = self._context, self._context.gl
        context.sync("sampler")
        sampler = context.objects.generate("Samplers")
        for state, axis in _AXES.items():
            mode = GL_CLAMP_TO_EDGE if kind == CUBE else _ADDRESS_MODES.get(states[state], GL_REPEAT)
            gl.SamplerParameteri(sampler, axis, mode)
        minify, magnify = states[D3DSAMP_MINFILTER], states[D3DSAMP_MAGFILTER]
        mip_filter = min(states[D3DSAMP_MIPFILTER], D3DTEXF_LINEAR)
        gl.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, _MINIFYING_FILTERS[mip_filter][minify >= D3DTEXF_LINEAR])
        gl.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_LINEAR if magnify >= D3DTEXF_LINEAR else GL_NEAREST)
        gl.SamplerParameterf(sampler, GL_TEXTURE_LOD_BIAS, bits_to_float(states[D3DSAMP_MIPMAPLODBIAS]))
        if mip_filter and states[D3DSAMP_MAXMIPLEVEL] > lod:
            gl.SamplerParameterf(sampler, GL_TEXTURE_MIN_LOD, min(states[D3DSAMP_MAXMIPLEVEL], 32) - lod)
        anisotropy = min(states[D3DSAMP_MAXANISOTROPY], context.driver.max_anisotropy)
        if D3DTEXF_ANISOTROPIC in (minify, magnify) and anisotropy > 1:
            gl.SamplerParameterf(sampler, GL_TEXTURE_MAX_ANISOTROPY, anisotropy)
        # The border is swizzled like a texel, so each channel goes where the swizzle looks for it.
        border = color_values(states[D3DSAMP_BORDERCOLOR])
        stored_border = (border[swizzle.index(channel)] if channel in swizzle else 0 for channel in "rgba")
        gl.SamplerParameterfv(sampler, GL_TEXTURE_BORDER_COLOR, floats(*stored_border))
        if kind == SHADOW:
            gl.SamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE)
        return sampler
