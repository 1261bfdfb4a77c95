"""From the device's state to the key of the pixel stage."""

from collections.abc import Mapping

from d3d2gl.api.names import *
from d3d2gl.state import words
from d3d2gl.state.tables import STAGE_COUNT
from d3d2gl.state.vendor_codes import ALPHA_TO_COVERAGE, ATOC, FETCH4
from d3d2gl.translate.keys import CUBE, Operation, PixelKey, SamplerKey, StageKey
from d3d2gl.translate.program_state import ProgramState
from d3d2gl.translate.stage_operations import BUMP_OPERATIONS, OPERATIONS, takes, used_arguments

_COLOR_STATES = D3DTSS_COLOROP, D3DTSS_COLORARG0, D3DTSS_COLORARG1, D3DTSS_COLORARG2
_ALPHA_STATES = D3DTSS_ALPHAOP, D3DTSS_ALPHAARG0, D3DTSS_ALPHAARG1, D3DTSS_ALPHAARG2
_AXES = {"x": D3DSAMP_ADDRESSU, "y": D3DSAMP_ADDRESSV, "z": D3DSAMP_ADDRESSW}
_TEXTURE_OPERATIONS = {D3DTOP_BLENDTEXTUREALPHA, D3DTOP_BLENDTEXTUREALPHAPM, *BUMP_OPERATIONS}
_KEEP_CURRENT = Operation(D3DTOP_SELECTARG1, (None, D3DTA_CURRENT, None))


def sampler_key(state: ProgramState, register: int, first_sampler: int = 0) -> SamplerKey:
    (kind, channel), states = state.texture_traits(first_sampler + register), state.samplers[first_sampler + register]
    if kind is None:
        return SamplerKey(register, None)
    mirror_once = "".join(axis for axis, address in _AXES.items() if states[address] == D3DTADDRESS_MIRRORONCE)
    gathers = states[FETCH4] and states[D3DSAMP_MAGFILTER] == D3DTEXF_POINT
    return SamplerKey(register, kind, "" if kind == CUBE else mirror_once, channel if gathers else "")


def _operation(stage: Mapping[int, int], states: tuple[int, ...]) -> Operation | None:
    code, *values = (stage[state] for state in states)
    if code not in OPERATIONS:
        return None
    return Operation(code, tuple(value if n in used_arguments(code) else None for n, value in enumerate(values)))


def _cascade(state: ProgramState) -> tuple[StageKey, ...]:
    stages = []
    for index, stage in state.stages.items():
        color, alpha = _operation(stage, _COLOR_STATES), _operation(stage, _ALPHA_STATES)
        has_texture = state.texture_traits(index)[0] is not None
        if color is None or (not has_texture and takes(color, D3DTA_TEXTURE)):
            break
        if not has_texture and takes(alpha, D3DTA_TEXTURE):
            alpha = _KEEP_CURRENT
        if color.code == D3DTOP_DOTPRODUCT3:
            alpha = color
        elif color.code in BUMP_OPERATIONS:
            alpha = None  # A bump stage writes nothing, whatever its other states say.
        stages.append(StageKey(color, alpha, stage[D3DTSS_RESULTARG] == D3DTA_TEMP))
    return tuple(stages)


def _sampled_stages(stages: tuple[StageKey, ...]) -> list[int]:
    sampled, premodulated = [], False
    for index, stage in enumerate(stages):
        operations = [operation for operation in (stage.color, stage.alpha) if operation]
        if premodulated or any(op.code in _TEXTURE_OPERATIONS or takes(op, D3DTA_TEXTURE) for op in operations):
            sampled.append(index)
        premodulated = any(operation.code == D3DTOP_PREMODULATE for operation in operations)
    return sampled


def uses_alpha_to_coverage(state: ProgramState) -> bool:
    """By AMD's convention or by NVIDIA's. As in DXVK, it takes the alpha test's place, and only when multisampling."""
    render = state.render
    is_on = render[ALPHA_TO_COVERAGE] or (render[D3DRS_ADAPTIVETESS_Y] == ATOC and render[D3DRS_ALPHATESTENABLE])
    return bool(is_on and state.words[words.IS_MULTISAMPLED] and render[D3DRS_MULTISAMPLEANTIALIAS])


def pixel_key(state: ProgramState, fills_points: bool) -> PixelKey:
    render, shader = state.render, state.pixel_shader
    stages = () if shader else _cascade(state)
    registers = sorted(shader.samplers) if shader else _sampled_stages(stages)
    projectable = [n for n in registers if n < STAGE_COUNT] if not shader or shader.version < (1, 4) else []
    fog = None
    if render[D3DRS_FOGENABLE] and (not shader or shader.version < (3, 0)):
        fog = render[D3DRS_FOGTABLEMODE] if render[D3DRS_FOGTABLEMODE] <= D3DFOG_LINEAR else D3DFOG_NONE
    tests_alpha = render[D3DRS_ALPHATESTENABLE] and D3DCMP_NEVER <= render[D3DRS_ALPHAFUNC] <= D3DCMP_ALWAYS
    alpha_to_coverage = uses_alpha_to_coverage(state)
    return PixelKey(
        shader,
        stages,
        adds_specular=not shader and bool(render[D3DRS_SPECULARENABLE]),
        samplers=tuple(sampler_key(state, register) for register in registers),
        projected=frozenset(
            n for n in projectable if state.stages[n][D3DTSS_TEXTURETRANSFORMFLAGS] & D3DTTFF_PROJECTED
        ),
        alpha_function=render[D3DRS_ALPHAFUNC] if tests_alpha and not alpha_to_coverage else D3DCMP_ALWAYS,
        fog=fog,
        alpha_to_coverage=alpha_to_coverage,
        corner_sprites=fills_points and bool(render[D3DRS_POINTSPRITEENABLE]),
    )


def pixel_inputs(key: PixelKey) -> set[str]:
    """The varyings that this pixel stage reads."""
    if key.shader:
        inputs = set(key.shader.inputs)
    else:
        inputs = {"color0", *(f"texcoord{sampler.register}" for sampler in key.samplers)}
        if key.adds_specular or any(takes(op, D3DTA_SPECULAR) for stage in key.stages for op in stage[:2]):
            inputs.add("color1")
    if key.fog is not None:
        inputs.add("fog0" if key.fog == D3DFOG_NONE else "position0")
    return inputs
