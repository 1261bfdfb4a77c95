"""The functions through which a shader reads its textures."""

from d3d2gl.translate.keys import FLAT, SHADOW, SamplerKey
from d3d2gl.translate.needs import Level

#: A look-up's further parameters, and its GLSL call.
_LOOK_UPS = {
    Level.AUTOMATIC: ("", "texture({sampler}, {coordinate})"),
    Level.BIASED: (", float bias", "texture({sampler}, {coordinate}, bias)"),
    Level.GIVEN: (", float lod", "textureLod({sampler}, {coordinate}, lod)"),
    Level.FROM_GRADIENTS: (", vec4 dx, vec4 dy", "textureGrad({sampler}, {coordinate}, dx.{axes}, dy.{axes})"),
}
_NO_TEXTURE = "vec4(0.0, 0.0, 0.0, 1.0)"


def sampler_glsl(key: SamplerKey, stage: str, levels: list[Level]) -> list[str]:
    """Declares a sampler, and a function for each way in which it is read."""
    name, axes = f"{stage}_sampler{key.register}", "xy" if key.kind in (FLAT, SHADOW) else "xyz"
    lines = [f"uniform sampler{key.kind} {name};"] if key.kind else []
    mirror = "".join(f"coord.{axis} = abs(coord.{axis}); " for axis in key.mirror_once if axis in axes)
    coordinate = "coord.xyz" if key.kind == SHADOW else f"coord.{axes}"
    for level in levels:
        parameters, call = _LOOK_UPS[level]
        texel = call.format(sampler=name, coordinate=coordinate, axes=axes) if key.kind else _NO_TEXTURE
        if key.gathered:
            texel = f"fetch4({name}, coord.xy, {'rgba'.index(key.gathered)})"
        elif key.kind == SHADOW:
            texel = f"vec4({texel})"
        lines.append(f"vec4 sample{key.register}{level.value}(vec4 coord{parameters}) {{ {mirror}return {texel}; }}")
    return lines
