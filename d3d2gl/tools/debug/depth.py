"""Notices a depth surface that is tested against but not cleared, or that does not fit its render target."""

import weakref
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from d3d2gl.api.names import *
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.objects import SurfaceKey, depth_surface, surface_key
from d3d2gl.tools.debug.reports import Mistake
from d3d2gl.tools.debug.state_values import names_in

NOT_CLEARED = "depth-not-cleared"
_FIX = "call Clear with D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER and a Z of 1.0 in every frame, or turn D3DRS_ZENABLE off"
#: One would not do: an application may clear depth at the end of a frame.
_STALE_FRAMES = 3


@dataclass
class _SinceCleared:
    #: Frames that started their colours afresh and then wrote depth
    frames: set[int] = field(default_factory=set)
    colour_cleared_in: int | None = None
    comparisons: set[int] = field(default_factory=set)
    mistake: Mistake | None = None


class DepthClears:
    """For one device. ``knows_past`` is false if the device was there before the layer."""

    def __init__(self, knows_past: bool) -> None:
        self._knows_past = knows_past
        self._surfaces: dict[SurfaceKey, _SinceCleared] = {}

    def filled(self, surface: Any) -> None:
        if (key := surface_key(surface)) not in self._surfaces:
            self._surfaces = {old: history for old, history in self._surfaces.items() if old.owner()}
        self._surfaces[key] = _SinceCleared()

    def cleared(self, device: Any, flags: int, frame: int) -> None:
        if (surface := depth_surface(device)) is None:
            return
        if flags & D3DCLEAR_ZBUFFER:
            self.filled(surface)
        elif flags & D3DCLEAR_TARGET and (history := self._history(surface)):
            history.colour_cleared_in = frame

    def _history(self, surface: Any) -> _SinceCleared | None:
        key = surface_key(surface)
        return self._surfaces.get(key) if self._knows_past else self._surfaces.setdefault(key, _SinceCleared())

    def check(self, draw: Draw, frame: int) -> Mistake | None:
        if not (draw.state(D3DRS_ZENABLE) and draw.depth_surface):
            return None
        writes = draw.state(D3DRS_ZWRITEENABLE)
        if not draw.tests_depth:
            if writes:  # As a sky or a background does in place of Clear
                self.filled(draw.depth_surface)
            return None
        history = self._history(draw.depth_surface)
        if history is None:
            cause = "the depth test is on, but the depth surface has never been cleared, so what passes is undefined"
            history = _SinceCleared(mistake=Mistake(NOT_CLEARED, cause, _FIX))
            self._surfaces[surface_key(draw.depth_surface)] = history
        if (
            not history.mistake
            and writes
            and history.colour_cleared_in == frame
            and len(history.frames) < _STALE_FRAMES
        ):
            history.frames.add(frame)
            history.comparisons.add(draw.state(D3DRS_ZFUNC))
            is_alternating = history.comparisons >= {D3DCMP_LESSEQUAL, D3DCMP_GREATEREQUAL}  # It needs no Clear.
            if len(history.frames) == _STALE_FRAMES and not is_alternating:
                cause = "each frame clears the target but not the depth surface, so earlier frames hide what is drawn"
                history.mistake = Mistake(NOT_CLEARED, cause, _FIX)
        return history.mistake


class _Extent(NamedTuple):
    width: int
    height: int
    multisampling: str


_extents: weakref.WeakKeyDictionary[Any, _Extent] = weakref.WeakKeyDictionary()


def _extent(surface: Any) -> _Extent:
    if surface not in _extents:
        size = surface.GetDesc()
        quality = f" at quality {size.MultiSampleQuality}" * bool(size.MultiSampleQuality)
        _extents[surface] = _Extent(size.Width, size.Height, names_in(D3DMULTISAMPLE)[size.MultiSampleType] + quality)
    return _extents[surface]


def check_fit(draw: Draw) -> Mistake | None:
    """A depth surface that the draw would use, but that is left out."""
    if not (draw.tests_depth or (draw.state(D3DRS_STENCILENABLE) and draw.depth_surface)):
        return None
    target, depth = _extent(draw.bounding_surface), _extent(draw.depth_surface)
    if depth.width < target.width or depth.height < target.height:
        cause = f"the depth surface is {depth.width}x{depth.height}, but the target is {target.width}x{target.height}"
    elif depth.multisampling != target.multisampling:
        cause = f"the depth surface is {depth.multisampling}, but the target is {target.multisampling}"
    else:
        return None
    return Mistake(
        "depth-mismatch",
        f"{cause}, so it is left out, and the draw has no depth or stencil test",
        "set one from CreateDepthStencilSurface that is at least as large and has the same multisampling, "
        "or turn the tests off",
    )
