"""Which of the states that are set play no part in a draw."""

import re
from collections.abc import Callable

from d3d2gl.api.names import *
from d3d2gl.state.tables import STAGE_COUNT
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.inspector.states import sampler_name, transform_name
from d3d2gl.tools.inspector.vertices import Blend

_REGISTER_LETTERS = {"F": "c", "I": "i", "B": "b"}


def _unit(name: str) -> str:
    """The stage or the sampler in a row's name."""
    return name.partition("[")[2].removesuffix("]")


def _used_transforms(draw: Draw, blend: Blend | None) -> set[str]:
    used = {D3DTS_PROJECTION} if draw.state(D3DRS_FOGENABLE) else set()  # It decides between z and w for fog.
    if not (draw.vertex_shader or draw.layout.pretransformed):
        worlds = set(blend.matrices[blend.weights != 0].tolist()) if blend else {0}
        used |= {D3DTS_VIEW, D3DTS_PROJECTION, *(D3DTS_WORLD + number for number in worlds)}
        flags = (draw.device.GetTextureStageState(n, D3DTSS_TEXTURETRANSFORMFLAGS) for n in range(STAGE_COUNT))
        used |= {D3DTS_TEXTURE0 + stage for stage, flag in enumerate(flags) if flag & ~D3DTTFF_PROJECTED}
    return set(map(transform_name, used))


def _stage_test(draw: Draw) -> Callable[[str], object]:
    if draw.pixel_shader:
        return lambda name: not re.match("D3DTSS_(COLOR|ALPHA|RESULT|CONSTANT)", name)
    operations = [draw.device.GetTextureStageState(stage, D3DTSS_COLOROP) for stage in range(STAGE_COUNT)]
    last = [*operations, D3DTOP_DISABLE].index(D3DTOP_DISABLE)
    return lambda name: int(_unit(name)) <= last


def _constant_test(draw: Draw, stage: str) -> Callable[[str], object]:
    """Without a table, any register may be reached through an index."""
    if (shader := draw.reflections.get(stage)) is None or not shader.constants:
        return lambda name: shader
    ranges = [each for ranges in shader.ranges.values() for each in ranges]
    names = {f"{_REGISTER_LETTERS[each.kind]}{each.first + n}" for each in ranges for n in range(each.length)}
    return names.__contains__


def _test(draw: Draw, blend: Blend | None, title: str) -> Callable[[str], object]:
    """Whether the draw uses a row of that section, by the row's name."""
    match title:
        case "Transforms":
            return _used_transforms(draw, blend).__contains__
        case "Material" | "Lights":
            is_lit = draw.state(D3DRS_LIGHTING) and not (draw.vertex_shader or draw.layout.pretransformed)
            return lambda name: is_lit
        case "Texture stages":
            return _stage_test(draw)
        case "Samplers":
            read = {*draw.pixel_inputs.samplers, *(n for each in draw.reflections.values() for n in each.samplers)}
            return lambda name: _unit(name) in map(sampler_name, read)
        case "Vertex shader constants" | "Pixel shader constants":
            return _constant_test(draw, title.split()[0].lower())
    return lambda name: True


def unused_rows(draw: Draw, blend: Blend | None, names: dict[str, list[str]]) -> dict[str, list[int]]:
    """For each section's row names, the places of those that the draw does not use."""
    tests = {title: _test(draw, blend, title) for title in names}
    unused = {title: [at for at, name in enumerate(rows) if not tests[title](name)] for title, rows in names.items()}
    return {title: places for title, places in unused.items() if places}
