"""From the device's state to the key of the vertex stage."""

from typing import TYPE_CHECKING

from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.state import words
from d3d2gl.state.device_state import HARDWARE_VERTEX_CONSTANTS, SOFTWARE_VERTEX_CONSTANTS, DeviceState
from d3d2gl.state.tables import CLIP_PLANE_COUNT, STAGE_COUNT
from d3d2gl.translate.keys import FixedVertexKey, LightingKey, TexcoordKey, VertexKey
from d3d2gl.translate.layout import ELEMENT_TYPES, Layout
from d3d2gl.translate.pixel_key import sampler_key
from d3d2gl.translate.program_state import ProgramState

if TYPE_CHECKING:
    from d3d2gl.translate.programmable import Translation

_MATERIAL_SOURCE_STATES = (
    D3DRS_DIFFUSEMATERIALSOURCE,
    D3DRS_AMBIENTMATERIALSOURCE,
    D3DRS_SPECULARMATERIALSOURCE,
    D3DRS_EMISSIVEMATERIALSOURCE,
)
_COLOR_INPUTS = {D3DMCS_COLOR1: "color0", D3DMCS_COLOR2: "color1"}
_GENERATED_FROM_NORMAL = {D3DTSS_TCI_CAMERASPACENORMAL, D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR, D3DTSS_TCI_SPHEREMAP}
_MAX_ATTRIBUTES = 16


class NoPosition(D3DError):
    """A draw's vertices are nowhere. Windows lets that pass."""

    def __init__(self, cause: str) -> None:
        super().__init__(D3DERR_INVALIDCALL, invalid_call(cause).message)
        self.cause = cause


def _texcoord_key(state: DeviceState, layout: Layout, stage: int) -> TexcoordKey:
    index, flags = state.stages[stage][D3DTSS_TEXCOORDINDEX], state.stages[stage][D3DTSS_TEXTURETRANSFORMFLAGS]
    generation, element = index & 0xFFFF0000, layout.by_semantic.get(f"texcoord{index & 0xFFFF}")
    if layout.pretransformed or generation > D3DTSS_TCI_SPHEREMAP:
        generation = D3DTSS_TCI_PASSTHRU
    if generation:
        source, components = None, 3
    else:
        source, components = (element.semantic, ELEMENT_TYPES[element.type].components) if element else (None, 0)
    count = flags & ~D3DTTFF_PROJECTED
    # Windows' drivers leave a vertex's own coordinates alone under D3DTTFF_COUNT1.
    has_count = (D3DTTFF_COUNT1 if generation else D3DTTFF_COUNT2) <= count <= D3DTTFF_COUNT4
    transformed = has_count and not layout.pretransformed
    projected = bool(flags & D3DTTFF_PROJECTED)
    return TexcoordKey(
        stage, generation, source, components, transformed, count if has_count else components, projected
    )


def _lighting_key(state: DeviceState, layout: Layout, varyings: set[str]) -> LightingKey:
    render = state.render
    sources = [_COLOR_INPUTS.get(render[source]) for source in _MATERIAL_SOURCE_STATES]
    return LightingKey(
        state.light_types(),
        tuple(source if render[D3DRS_COLORVERTEX] and source in layout.by_semantic else None for source in sources),
        specular=bool(render[D3DRS_SPECULARENABLE]) and "color1" in varyings,
    )


def _fixed_key(state: DeviceState, layout: Layout, varyings: set[str], sizes_points: bool) -> FixedVertexKey:
    render = state.render
    if "position0" not in layout.by_semantic:
        raise NoPosition("the vertex format has no position, which drawing without a vertex shader needs")
    texcoords = tuple(_texcoord_key(state, layout, n) for n in range(STAGE_COUNT) if f"texcoord{n}" in varyings)
    fogs = render[D3DRS_FOGENABLE] and "fog0" in varyings
    if layout.pretransformed:
        return FixedVertexKey(True, texcoords=texcoords, fog=D3DFOG_NONE if fogs else None)
    blend, fog = render[D3DRS_VERTEXBLEND], None
    weights = blend if blend <= D3DVBF_3WEIGHTS else 0
    indexed = render[D3DRS_INDEXEDVERTEXBLENDENABLE] and (weights or blend == D3DVBF_0WEIGHTS)
    if fogs:
        fog = render[D3DRS_FOGVERTEXMODE] if render[D3DRS_FOGVERTEXMODE] <= D3DFOG_LINEAR else D3DFOG_NONE
    lighting = _lighting_key(state, layout, varyings) if render[D3DRS_LIGHTING] else None
    uses_normal = lighting is not None or any(key.generation in _GENERATED_FROM_NORMAL for key in texcoords)
    return FixedVertexKey(
        pretransformed=False,
        weights=weights,
        indexed=bool(indexed) and "blendindices0" in layout.by_semantic,
        tweens=blend == D3DVBF_TWEENING and "position1" in layout.by_semantic,
        normalizes=uses_normal and bool(render[D3DRS_NORMALIZENORMALS]),
        local_viewer=uses_normal and bool(render[D3DRS_LOCALVIEWER]),
        lighting=lighting,
        texcoords=texcoords,
        fog=fog,
        range_fog=bool(fog and render[D3DRS_RANGEFOGENABLE]),
        scales_points=sizes_points and bool(render[D3DRS_POINTSCALEENABLE]),
    )


def _fixed_inputs(key: FixedVertexKey, varyings: set[str], sizes_points: bool) -> set[str | None]:
    lights = key.lighting and key.lighting.light_types
    uses_normal = lights or any(texcoord.generation in _GENERATED_FROM_NORMAL for texcoord in key.texcoords)
    optional = {
        "color0": "color0" in varyings and not key.lighting,
        "color1": "color1" in varyings or key.fog == D3DFOG_NONE,
        "normal0": uses_normal,
        "normal1": uses_normal and key.tweens,
        "position1": key.tweens,
        "blendweight0": key.weights,
        "blendindices0": key.indexed,
        "psize0": sizes_points,
    }
    return {
        "position0",
        *(semantic for semantic, needed in optional.items() if needed),
        *(texcoord.source for texcoord in key.texcoords),
        *(key.lighting.sources if key.lighting else ()),
        # Pretransformed vertices reach a pixel shader under any semantic.
        *(varyings - {f"texcoord{texcoord.stage}" for texcoord in key.texcoords} if key.pretransformed else ()),
    }


def _constant_count(state: DeviceState, shader: "Translation") -> int:
    limit = SOFTWARE_VERTEX_CONSTANTS if state.words[words.SOFTWARE_VERTEX_PROCESSING] else HARDWARE_VERTEX_CONSTANTS
    if shader.float_constant_count > limit:
        raise invalid_call(
            f"the vertex shader reads c{shader.float_constant_count - 1}, and hardware vertex processing has {limit} "
            "constants; call SetSoftwareVertexProcessing(True)"
        )
    return limit if shader.relative_constants else shader.float_constant_count


def enabled_clip_planes(state: DeviceState) -> list[int]:
    mask = state.render[D3DRS_CLIPPLANEENABLE] if state.render[D3DRS_CLIPPING] else 0
    return [index for index in range(CLIP_PLANE_COUNT) if mask >> index & 1]


def vertex_key(state: ProgramState, varyings: set[str], sizes_points: bool, is_biased: bool = False) -> VertexKey:
    layout = state.required_layout()
    shader = None if layout.pretransformed else state.vertex_shader
    fixed = None if shader else _fixed_key(state, layout, varyings, sizes_points)
    inputs = _fixed_inputs(fixed, varyings, sizes_points) if fixed else set(shader.inputs if shader else ())
    attributes = tuple((name, e.type) for name, e in sorted(layout.by_semantic.items()) if name in inputs)
    if len(attributes) > _MAX_ATTRIBUTES:
        raise invalid_call(f"the draw reads {len(attributes)} vertex elements; at most {_MAX_ATTRIBUTES} are possible")
    registers = sorted(shader.samplers) if shader else []
    return VertexKey(
        shader,
        fixed,
        attributes,
        samplers=tuple(sampler_key(state, register, D3DVERTEXTEXTURESAMPLER0) for register in registers),
        clamps_outputs=not shader or shader.version < (3, 0),
        constant_count=_constant_count(state, shader) if shader else 0,
        clip_planes=0 if layout.pretransformed else len(enabled_clip_planes(state)),
        sizes_points=sizes_points,
        ignores_depth=layout.pretransformed and not (state.render[D3DRS_ZENABLE] and state.words[words.HAS_DEPTH]),
        adds_depth_bias=is_biased and bool(state.words[words.BIASES_VERTICES]),
        stream_instancing=bool(state.words[words.FREQUENCIES[0]] & D3DSTREAMSOURCE_INDEXEDDATA),
    )
