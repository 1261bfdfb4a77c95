"""Mistakes in a draw's vertices and their format."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *
from d3d2gl.state.tables import STAGE_COUNT
from d3d2gl.tools.debug.draws import BAD_CALL, Draw
from d3d2gl.tools.debug.probes import on_screen
from d3d2gl.tools.debug.reports import Mistake
from d3d2gl.translate.layout import Element, fvf_layout
from d3d2gl.translate.shapes import TRIANGLES

HALF_PIXEL = Mistake(
    "half-pixel",
    "texels are mapped one to one to pixels, but the corners lie on whole coordinates. Direct3D 9 has pixel centres "
    "there, so each pixel samples between four texels, and the picture blurs or slips",
    "subtract 0.5 from each vertex's x and y on the screen",
)
#: By the size of an index that the draw names
_WIDE_INDICES = {
    2: Mistake(
        "index-size",
        "every other index is 0, as when wider indices are read as D3DFMT_INDEX16, so the triangles are garbled",
        "make the array of WORD or np.uint16, or use D3DFMT_INDEX32 with DWORD or np.uint32",
    ),
    4: Mistake(
        "wide-dword",
        "every other index is 0, as when each has 8 bytes, like numpy's default integers, or wintypes.DWORD and "
        "c_ulong outside Windows. So the triangles are garbled",
        "make the array of d3d2gl's DWORD, of c_uint32 or of np.uint32",
    ),
}
_TOLERANCE = 0.01  # of a pixel or texel
_EXAMINED_TRIANGLES = 64


def _is_plain_white(draw: Draw) -> bool:
    """For bare positions. It is how they look when the FVF forgets the rest of the vertex."""
    is_shaded = draw.vertex_shader or (draw.state(D3DRS_LIGHTING) and not draw.layout.pretransformed)
    return draw.writes_colour and draw.pixel_inputs.shows_diffuse and not is_shaded


def _skips_data_on_purpose(draw: Draw) -> bool:
    """Padding, a pass that needs only positions, or one that needs only the start of the buffer's own FVF."""
    layout, (buffer, _, stride) = draw.layout, draw.streams[0]
    if len(layout.elements) == 1 and not _is_plain_white(draw):
        return True
    if buffer and (whole := fvf_layout(buffer.GetDesc().FVF)).size == stride:
        return whole.elements[: len(layout.elements)] == layout.elements
    return not draw.raw(0, layout.size, stride, draw.numbers[:3]).any()


def check_stride(draw: Draw, is_fvf: bool) -> Mistake | None:
    """A declaration may leave parts of a vertex out, while an FVF is meant to describe all of it."""
    for number, (_, _, stride) in draw.streams.items():
        elements = [element for element in draw.layout.elements if element.stream == number]
        size = draw.extent(number) if elements else 0
        is_constant = stride == 0 and all(element.semantic != "position0" for element in elements)
        if (stride < size and not is_constant) or (stride > size and is_fvf and not _skips_data_on_purpose(draw)):
            parts = ", ".join(f"{element.semantic} {element.end - element.offset}" for element in elements)
            return Mistake(
                "stride",
                f"the stride of stream {number} is {stride} bytes, but the {'FVF' if is_fvf else 'declaration'} "
                f"describes {size} ({parts})",
                "make the data, the format and the stride agree; fvf_dtype(fvf) and fvf_stride(fvf) give an FVF's",
            )
    return None


def _widened(elements: list[Element]) -> tuple[list[int], int]:
    """The elements' offsets and the vertex's size, in a structure whose colours have 8 bytes."""
    offsets, size = [], 0
    for element in elements:
        is_colour = element.type == D3DDECLTYPE_D3DCOLOR
        offsets.append(size + (-size % 8 if is_colour else 0))
        size = offsets[-1] + (8 if is_colour else element.end - element.offset)
    return offsets, size + -size % 8


def _holds_wide_colours(draw: Draw, stream: int, elements: list[Element], offsets: list[int], size: int) -> bool:
    """Whether the data, read as such structures, has zeros in all their gaps, and colours where they belong."""
    with suppress(*BAD_CALL):
        data = draw.raw(stream, 0, size, np.unique(draw.numbers[:3])[:2], stride=size)
        gaps = np.ones(size, bool)
        for element, offset in zip(elements, offsets, strict=True):
            gaps[offset : offset + element.end - element.offset] = False
        first = next(at for each, at in zip(elements, offsets, strict=True) if each.type == D3DDECLTYPE_D3DCOLOR)
        colours = data.view(np.uint32)[:, first // 4]
        # At another stride, right data could fit by chance. But few colours have the bits of an ordinary float.
        exponents = colours >> 23 & 0xFF
        are_floats = (exponents > 100) & (exponents < 150) & (draw.streams[stream].stride != size)
        return bool(colours.all() and not are_floats.any() and not data[:, gaps].any())
    return False


def check_dword_size(draw: Draw) -> Mistake | None:
    for number, source in draw.streams.items():
        elements = sorted(element for element in draw.layout.elements if element.stream == number)
        offsets, size = _widened(elements)
        reads_right = source.stride == size and offsets == [element.offset for element in elements]
        has_colour = any(element.type == D3DDECLTYPE_D3DCOLOR for element in elements)
        if has_colour and source.stride <= size and not reads_right:
            if _holds_wide_colours(draw, number, elements, offsets, size):
                return Mistake(
                    "wide-dword",
                    f"the vertices of stream {number} have {size} bytes, not {elements[-1].end}, because each colour "
                    "has 8, as wintypes.DWORD and c_ulong do outside Windows. So the draw reads padding for data, "
                    "and is black or garbled",
                    "declare the field as d3d2gl's DWORD or D3DCOLOR, or as c_uint32",
                )
    return None


def check_index_size(draw: Draw) -> Mistake | None:
    """In indices that are too wide, every other one reads 0. Lines and strips may mean that; lists and fans cannot."""
    if not draw.is_indexed or draw.primitive_type not in (D3DPT_TRIANGLELIST, D3DPT_TRIANGLEFAN):
        return None
    with suppress(*BAD_CALL):  # It may run past its indices, and still draw.
        indices = draw.indices
        collapses = len(indices) > 3 or np.count_nonzero(indices) == 1
        if collapses and indices[::2].any() != indices[1::2].any():
            return _WIDE_INDICES[indices.itemsize]
    return None


def check_streams(draw: Draw) -> Mistake | None:
    """Without its positions the draw is no draw, and the device says so itself."""
    shader = draw.reflections.get("vertex")
    if any(element.semantic == "position0" and element.stream not in draw.streams for element in draw.layout.elements):
        return None
    for element in draw.layout.elements:
        is_read = element.semantic in shader.inputs if shader else _fixed_function_reads(draw, element.semantic)
        if is_read and element.stream not in draw.streams:
            cause = f"{element.semantic.upper()} is in stream {element.stream}, which has no buffer, so it reads zeros"
            return Mistake("unset-stream", cause, f"call SetStreamSource({element.stream}, buffer, offset, stride)")
    return None


def _fixed_function_reads(draw: Draw, semantic: str) -> bool:
    if semantic == "normal0":
        return bool(draw.state(D3DRS_LIGHTING))
    if semantic == "color0":
        return draw.pixel_inputs.shows_diffuse
    return semantic in (f"texcoord{index}" for index in _passed_coordinates(draw).values())


def _passed_coordinates(draw: Draw) -> dict[int, int]:
    """For each stage that samples a texture at coordinates from the vertices, the number of the set."""
    if draw.vertex_shader or draw.pixel_shader or draw.is_point_sprite:
        return {}
    stages = (stage for stage in draw.pixel_inputs.samplers if stage < STAGE_COUNT)
    indices = {stage: draw.device.GetTextureStageState(stage, D3DTSS_TEXCOORDINDEX) for stage in stages}
    return {stage: index for stage, index in indices.items() if index <= 0xFFFF}


def check_coordinates(draw: Draw) -> Mistake | None:
    for stage, index in _passed_coordinates(draw).items():
        size = draw.texture(stage).GetLevelDesc(0)
        if f"texcoord{index}" not in draw.layout.by_semantic and size.Width * size.Height > 1:
            return Mistake(
                "no-coordinates",
                f"stage {stage} samples a texture with coordinate set {index}, which the vertices lack, "
                "so every pixel gets the same texel",
                f"add D3DFVF_TEX{index + 1} and the coordinates, choose another set with D3DTSS_TEXCOORDINDEX, "
                f"or call SetTexture({stage}, None)",
            )
    return None


def check_rhw(draw: Draw) -> Mistake | None:
    positions = draw.floats("position0", 4, draw.sample) if draw.layout.pretransformed else None
    if positions is None or positions[:, 3].all():
        return None
    return Mistake(
        "rhw",
        f"vertex {draw.sample[positions[:, 3] == 0][0]} has an rhw of 0, which puts it at infinity; "
        "some drivers draw nothing, and others cannot interpolate",
        "set rhw, the fourth float of a D3DFVF_XYZRHW position, to 1.0",
    )


def _flat_positions(draw: Draw, numbers: NDArray[np.int64]) -> NDArray[Any] | None:
    """In pixels, for drawing in 2D: pretransformed, or through an orthographic projection."""
    positions = draw.floats("position0", 3, numbers)
    if positions is None or draw.layout.pretransformed:
        return positions
    if draw.has_perspective or draw.state(D3DRS_VERTEXBLEND):
        return None
    matrix = draw.matrix(D3DTS_WORLD) @ draw.matrix(D3DTS_VIEW) @ draw.matrix(D3DTS_PROJECTION)
    return on_screen(draw, positions @ matrix[:3] + matrix[3])


def _is_whole(values: NDArray[Any]) -> bool:
    return bool((abs(values - np.rint(values)) < _TOLERANCE).all())


@np.errstate(all="ignore")
def misses_half_pixel(draw: Draw) -> bool | None:
    """None if the draw does not copy texels one to one, which is where half a pixel shows."""
    index = _passed_coordinates(draw).get(0) if draw.topology == TRIANGLES else None
    if index is None or draw.device.GetTextureStageState(0, D3DTSS_TEXTURETRANSFORMFLAGS):
        return None
    numbers, size = draw.primitives(_EXAMINED_TRIANGLES).ravel(), draw.texture(0).GetLevelDesc(0)
    positions = _flat_positions(draw, numbers)
    coordinates = None if positions is None else draw.floats(f"texcoord{index}", 2, numbers)
    if positions is None or coordinates is None:
        return None
    pixels, texels = positions[:, :2].reshape(-1, 3, 2), (coordinates * (size.Width, size.Height)).reshape(-1, 3, 2)
    pixel_steps, texel_steps = abs(np.diff(pixels, axis=1)), abs(np.diff(texels, axis=1))
    if not (abs(pixel_steps - texel_steps) < _TOLERANCE).all() or pixel_steps.max() < 2:
        return None
    return _is_whole(pixels) and _is_whole(texels)
