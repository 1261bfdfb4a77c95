"""Shader keys: what a program must do, and nothing else. Numbers stay out of them, in uniforms."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from d3d2gl.translate.programmable import Translation

#: What a sampler is bound to. These are also the endings of GLSL's sampler types.
FLAT, CUBE, VOLUME, SHADOW = "2D", "Cube", "3D", "2DShadow"


class SamplerKey(NamedTuple):
    register: int
    kind: str | None  # None without a texture
    mirror_once: str = ""  # the axes, such as "xy"
    gathered: str = ""  # with Fetch4, the channel


class Operation(NamedTuple):
    """A ``D3DTOP`` and the ``D3DTA`` of arguments 0 to 2, with None for those that it ignores."""

    code: int
    arguments: tuple[int | None, ...]


class StageKey(NamedTuple):
    color: Operation
    alpha: Operation | None  # None leaves the alpha as it is
    to_temp: bool


class PixelKey(NamedTuple):
    shader: "Translation | None"
    stages: tuple[StageKey, ...]
    adds_specular: bool
    samplers: tuple[SamplerKey, ...]
    projected: frozenset[int]
    alpha_function: int
    fog: int | None  # None is off; D3DFOG_NONE takes the factor from the vertices
    alpha_to_coverage: bool
    corner_sprites: bool  # The corners that D3DFILL_POINT draws are point sprites.


class TexcoordKey(NamedTuple):
    stage: int
    generation: int  # a D3DTSS_TCI_*
    source: str | None  # the input that is passed through
    components: int  # that the source has
    transformed: bool
    results: int  # how many components come out
    projected: bool


class LightingKey(NamedTuple):
    light_types: tuple[int, ...]
    sources: tuple[str | None, ...]  # the inputs that replace the diffuse, ambient, specular and emissive material
    specular: bool


class FixedVertexKey(NamedTuple):
    pretransformed: bool
    weights: int = 0
    indexed: bool = False
    tweens: bool = False
    normalizes: bool = False
    local_viewer: bool = False
    lighting: LightingKey | None = None
    texcoords: tuple[TexcoordKey, ...] = ()
    fog: int | None = None  # None is off; D3DFOG_NONE takes the factor from the specular alpha
    range_fog: bool = False
    scales_points: bool = False


class VertexKey(NamedTuple):
    shader: "Translation | None"
    fixed: FixedVertexKey | None
    attributes: tuple[tuple[str, int], ...]  # semantic and D3DDECLTYPE, in the order of their locations
    samplers: tuple[SamplerKey, ...]
    clamps_outputs: bool
    constant_count: int
    clip_planes: int
    sizes_points: bool
    ignores_depth: bool
    adds_depth_bias: bool
    stream_instancing: bool


class GeometryKey(NamedTuple):
    """Only for what needs a whole primitive: sized points, a line's last pixel, and wrapping."""

    topology: int
    point_sprites: bool
    last_pixel: bool
    wraps: tuple[tuple[str, int], ...]  # varying and D3DWRAPCOORD flags


class ProgramKey(NamedTuple):
    vertex: VertexKey
    geometry: GeometryKey | None
    pixel: PixelKey | None  # None captures the vertices instead
    varyings: tuple[str, ...]
    flat: bool
