"""What ``ProcessVertices`` asks of the vertex stage, and how its results are stored."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *
from d3d2gl.state.device_state import DeviceState, Viewport
from d3d2gl.state.tables import STAGE_COUNT
from d3d2gl.translate.layout import ELEMENT_TYPES, Element, Layout
from d3d2gl.translate.program_state import ProgramState

Vectors = NDArray[np.float32]


def _fixed_outputs(state: DeviceState, source: Layout, copies: bool) -> set[str]:
    render = state.render
    made = {
        "color0": render[D3DRS_LIGHTING],
        "color1": (render[D3DRS_LIGHTING] and render[D3DRS_SPECULARENABLE]) or _fogs_vertices(state),
        "psize0": render[D3DRS_POINTSCALEENABLE],
    }
    for index in range(STAGE_COUNT):
        stage = state.stages[index]
        made[f"texcoord{index}"] = stage[D3DTSS_TEXCOORDINDEX] != index or stage[D3DTSS_TEXTURETRANSFORMFLAGS]
    return {name for name, is_made in made.items() if is_made or (copies and name in source.by_semantic)}


def _fogs_vertices(state: DeviceState) -> bool:
    render = state.render
    return bool(render[D3DRS_FOGENABLE] and render[D3DRS_FOGVERTEXMODE] and not render[D3DRS_FOGTABLEMODE])


def wanted_outputs(state: ProgramState, source: Layout, destination: Layout, copies: bool) -> set[str]:
    """``copies`` says whether data that passes through unchanged is written too."""
    shader = None if source.pretransformed else state.vertex_shader
    available = set(shader.outputs) if shader else _fixed_outputs(state, source, copies)
    wanted = {"position0"} | available & destination.by_semantic.keys()
    fogs = "fog0" in available if shader else _fogs_vertices(state)
    return wanted | {"fog0"} if fogs and destination.by_semantic.keys() & {"color1", "fog0"} else wanted


def clip_codes(positions: Vectors) -> NDArray[Any]:
    x, y, z, w = positions.T
    outside = {
        D3DCS_LEFT: x < -w,
        D3DCS_RIGHT: x > w,
        D3DCS_TOP: y > w,
        D3DCS_BOTTOM: y < -w,
        D3DCS_FRONT: z < 0,
        D3DCS_BACK: z > w,
    }
    return np.array([flag * where for flag, where in outside.items()]).sum(axis=0)  # type: ignore[no-any-return]


def _to_screen(positions: Vectors, port: Viewport) -> Vectors:
    rhw = 1 / positions[:, 3:]
    scale = port.width / 2, -port.height / 2, port.max_z - port.min_z
    centre = port.x + port.width / 2, port.y + port.height / 2, port.min_z
    return np.hstack([positions[:, :3] * rhw * scale + centre, rhw]).astype(np.float32)


def _packed(values: Vectors, element_type: int) -> Any:
    kind = ELEMENT_TYPES[element_type]
    if kind.dtype[0] == "f":
        return values[:, : kind.items].astype(kind.dtype)
    whole = np.nan_to_num(np.rint(values * kind.scale))
    if element_type == D3DDECLTYPE_D3DCOLOR:
        return whole[:, [2, 1, 0, 3]].clip(0, 255).astype("u1")
    if kind.items == 1:  # Three fields of ten bits
        least, most = (-511, 511) if element_type == D3DDECLTYPE_DEC3N else (0, 1023)
        fields = whole[:, :3].clip(least, most).astype("i4") & 1023
        return (fields << (0, 10, 20)).sum(axis=1, keepdims=True).astype("u4")
    return whole[:, : kind.items].clip(np.iinfo(kind.dtype).min, np.iinfo(kind.dtype).max).astype(kind.dtype)


def _values(outputs: dict[str, Vectors], element: Element, port: Viewport) -> Vectors:
    values = outputs[element.semantic]
    stays_in_clip_space = element.usage == D3DDECLUSAGE_POSITION and element.type == D3DDECLTYPE_FLOAT4  # D3DFVF_XYZW
    if element.semantic == "position0" and not stays_in_clip_space:
        return _to_screen(values, port)
    if element.semantic == "color1" and "fog0" in outputs:  # Where a draw of pretransformed vertices looks for it
        return np.hstack([values[:, :3], outputs["fog0"][:, :1]])
    return values


@np.errstate(all="ignore")
def write(outputs: dict[str, Vectors], port: Viewport, layout: Layout, memory: memoryview) -> None:
    vertices = np.frombuffer(memory, np.uint8).reshape(-1, layout.size)
    for element in layout.elements:
        if element.semantic in outputs:
            packed = np.ascontiguousarray(_packed(_values(outputs, element, port), element.type))
            vertices[:, element.offset : element.end] = packed.view(np.uint8)
