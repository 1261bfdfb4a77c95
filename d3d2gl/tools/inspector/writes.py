"""Which surfaces a call writes to, and where. A comparison of pictures would miss what it writes again."""

from contextlib import ExitStack
from typing import Any, NamedTuple

import numpy as np

from d3d2gl import IDirect3DSurface9, IDirect3DTexture9
from d3d2gl.api import arguments
from d3d2gl.api.names import *
from d3d2gl.observer import Call
from d3d2gl.state.vendor_codes import RESOLVE_DEPTH
from d3d2gl.tools.debug.depth import check_fit
from d3d2gl.tools.debug.draws import DRAW_CALLS, Draw
from d3d2gl.tools.debug.objects import COPY_DESTINATIONS, borrowed, depth_surface, render_targets
from d3d2gl.tools.debug.probes import BLACKENING, Trial
from d3d2gl.tools.inspector.targets import Coverage, Mask, Plane, planes_of

#: Left, top, right and bottom
Edges = tuple[int, int, int, int]

DRAWS_AND_CLEAR = {*DRAW_CALLS, "Clear"}
#: ``LockRect`` only gives the picture that its unlock is compared with.
_WRITES_TO_ITSELF = {"LockRect", "UnlockRect", "UnlockBox", "AddDirtyRect", "AddDirtyBox"}
_CLEAR_FLAGS = {Plane.COLOUR: D3DCLEAR_TARGET, Plane.DEPTH: D3DCLEAR_ZBUFFER, Plane.STENCIL: D3DCLEAR_STENCIL}


class Output(NamedTuple):
    surface: Any
    plane: Plane


#: The outputs that a call may change, each with what is known of where it writes
Writes = dict[Output, Coverage | None]


def written_resource(call: Call) -> Any:
    """The surface or texture that a copy, an unlock or a depth resolve changes."""
    if call.name in COPY_DESTINATIONS:
        return call.arguments[COPY_DESTINATIONS[call.name]]
    if call.name == "SetRenderState" and arguments.state_value(call.arguments[1], "Value") == RESOLVE_DEPTH:
        is_resolve = arguments.dword(call.arguments[0], "State") == D3DRS_POINTSIZE
        return borrowed(call.target.GetTexture(0)) if is_resolve else None
    return call.target if call.name in _WRITES_TO_ITSELF else None


def outputs_of(call: Call) -> list[Output]:
    """The render targets and depth surfaces that the call is aimed at."""
    if call.name in DRAWS_AND_CLEAR:
        surfaces = [*render_targets(call.target).values(), depth_surface(call.target)]
    else:
        written = written_resource(call)
        surfaces = [borrowed(written.GetSurfaceLevel(0)) if isinstance(written, IDirect3DTexture9) else written]
    return [
        Output(surface, plane)
        for surface in surfaces
        if isinstance(surface, IDirect3DSurface9)
        for plane in planes_of(surface)
    ]


def _box(rect: Any, surface: Any) -> Edges:
    if arguments.optional(rect) is None:
        size = surface.GetDesc()
        return 0, 0, size.Width, size.Height
    rect = arguments.structure(RECT, rect, "the rectangle")
    return rect.left, rect.top, rect.right, rect.bottom


def _within(*boxes: Edges) -> Edges:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return max(lefts), max(tops), min(rights), min(bottoms)


def _cleared_boxes(device: Any, count: Any, rects: Any) -> list[Edges]:
    port = device.GetViewport()
    area = port.X, port.Y, port.X + port.Width, port.Y + port.Height
    if device.GetRenderState(D3DRS_SCISSORTESTENABLE):
        area = _within(area, _box(device.GetScissorRect(), None))
    if arguments.optional(rects) is None:
        return [area]
    count = arguments.unsigned(count, "Count")
    given = arguments.structures(D3DRECT, rects, "pRects", at_most=count)[:count]
    return [_within(area, (rect.x1, rect.y1, rect.x2, rect.y2)) for rect in given]


def _written_boxes(call: Call) -> list[Edges]:
    match call.name, call.arguments:
        case "Clear", (count, rects, *_):
            return _cleared_boxes(call.target, count, rects)
        case ("StretchRect", (_, _, surface, rect, *_)) | ("ColorFill", (surface, rect, *_)):
            return [_box(rect, surface)]
        case "UpdateSurface", (source, rect, _, point):
            left, top, right, bottom = _box(rect, source)
            corner = POINT() if arguments.optional(point) is None else arguments.structure(POINT, point, "pDestPoint")
            return [(corner.x, corner.y, corner.x + right - left, corner.y + bottom - top)]
    return []


def _covering(boxes: list[Edges], surface: Any) -> Coverage:
    size = surface.GetDesc()
    mask = np.zeros((size.Height, size.Width), bool)
    for left, top, right, bottom in np.maximum(boxes, 0).tolist() if boxes else ():
        mask[top:bottom, left:right] = True
    return lambda changed: mask


def transfer_writes(call: Call, outputs: list[Output]) -> Writes:
    """For a ``Clear``, a copy, a fill or an unlock that has succeeded."""
    if call.name == "Clear":
        flags = arguments.dword(call.arguments[2], "Flags")
        outputs = [output for output in outputs if flags & _CLEAR_FLAGS[output.plane]]
    boxes = _written_boxes(call)
    return {output: _covering(boxes, output.surface) for output in outputs}


class Footprint:
    """Where a draw is about to pass every test. It is drawn in black on a white surface, which ``cleanup`` releases."""

    def __init__(self, draw: Draw, cleanup: ExitStack) -> None:
        self._mask: Mask | None = None
        self._device, self._cleanup, self._like = draw.device, cleanup, draw.bounding_surface.GetDesc()
        self._is_multisampled = bool(self._like.MultiSampleType)
        self._surface = self._new_surface(self._like.MultiSampleType, self._like.MultiSampleQuality)
        draw.device.ColorFill(self._surface, None, 0xFFFFFFFF)
        with Trial(draw) as trial:
            trial.set_target(self._surface)
            trial.set_states(BLACKENING)
            self.samples = trial.count_samples()

    def _new_surface(self, sampling: int, quality: int) -> Any:
        """One byte a pixel is several times as quick to fill and to read back as four."""
        width, height = self._like.Width, self._like.Height
        surface = self._device.CreateRenderTarget(width, height, D3DFMT_L8, sampling, quality, not sampling)
        self._cleanup.callback(surface.Release)
        return surface

    def _read(self) -> Mask:
        surface, width = self._surface, self._like.Width
        if self._is_multisampled:
            surface = self._new_surface(D3DMULTISAMPLE_NONE, 0)
            self._device.StretchRect(self._surface, None, surface, None, D3DTEXF_NONE)
        locked = surface.LockRect(None, D3DLOCK_READONLY)
        mask: Mask = np.ndarray((self._like.Height, width), np.uint8, locked.pBits, strides=(locked.Pitch, 1)) < 255
        surface.UnlockRect()
        return mask

    def __call__(self, changed: int) -> Mask | None:
        if changed == self.samples and not self._is_multisampled:
            return None
        if self._mask is None:
            self._mask = self._read()
        return self._mask


def _writes_stencil_on_passing(draw: Draw) -> bool:
    states = (D3DRS_STENCILPASS, D3DRS_CCW_STENCILPASS)[: 2 if draw.state(D3DRS_TWOSIDEDSTENCILMODE) else 1]
    return bool(draw.state(D3DRS_STENCILWRITEMASK) & 0xFF) and all(draw.state(s) != D3DSTENCILOP_KEEP for s in states)


def draw_writes(draw: Draw, outputs: list[Output], footprint: Footprint) -> Writes:
    """Stencil operations also act where a test fails, so a stencil plane is always looked at."""
    has_depth = not check_fit(draw)
    writes: Writes = {}
    for output in outputs:
        if output.plane is Plane.COLOUR and footprint.samples and output.surface in draw.written_targets:
            writes[output] = footprint
        elif output.plane is Plane.DEPTH and footprint.samples and has_depth:
            if draw.state(D3DRS_ZENABLE) and draw.state(D3DRS_ZWRITEENABLE):
                writes[output] = footprint
        elif output.plane is Plane.STENCIL and draw.state(D3DRS_STENCILENABLE):
            writes[output] = footprint if has_depth and _writes_stencil_on_passing(draw) else None
    return writes
