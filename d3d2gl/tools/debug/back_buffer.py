"""Notices frames that are drawn to other targets, and never reach the back buffer."""

import os
from typing import Any

from d3d2gl import IDirect3DSurface9, IDirect3DSwapChain9
from d3d2gl.observer import Call
from d3d2gl.tools.debug.objects import COPY_DESTINATIONS, container, render_targets
from d3d2gl.tools.debug.places import Place, current_place
from d3d2gl.tools.debug.reports import Mistake, Reports

#: One would not do: an application may prepare textures behind a blank screen.
_BLANK_FRAMES = 3


def _is_back_buffer(surface: Any) -> bool:
    return isinstance(surface, IDirect3DSurface9) and container(surface, IDirect3DSwapChain9) is not None


class BackBufferUse:
    """For one device. A ``Clear`` or a fill is no picture, so it does not count."""

    def __init__(self, reports: Reports) -> None:
        self._reports = reports
        #: What is wrong with the frame that was presented last
        self.mistake: Mistake | None = None
        self._is_target = self._has_ever_shown = False
        self._knows_target = self._has_result = False
        self._changed_at: Place | None = None
        self._drawn_since: Place | None = None
        self._blank: list[tuple[Place, Mistake]] = []

    def drawing(self, device: Any) -> None:
        if not self._knows_target:
            self._knows_target, self._is_target = True, any(map(_is_back_buffer, render_targets(device).values()))
        self._has_result |= self._is_target
        self._drawn_since = self._changed_at

    def after_call(self, call: Call) -> None:
        if call.name in ("SetRenderTarget", "Reset"):
            self._knows_target = False
            self._changed_at = current_place()
        elif call.name in ("GetRenderTargetData", "LockRect", "GetDC"):  # The application works on the result itself.
            self._has_result = True
        elif call.name in COPY_DESTINATIONS and call.name != "ColorFill":
            self._has_result |= _is_back_buffer(call.arguments[COPY_DESTINATIONS[call.name]])

    def presenting(self) -> None:
        change, self.mistake = self._drawn_since, None
        if self._has_result:
            self._has_ever_shown, self._blank = True, []
        elif change:
            self.mistake = Mistake(
                "back-buffer",
                "the back buffer is presented with nothing drawn to it: the frame's draws went to another render "
                f"target, set at {os.path.basename(change.file)}:{change.line}",
                "keep GetRenderTarget(0)'s surface, set it again with SetRenderTarget, and draw or copy the picture "
                "to it before Present",
            )
            self._blank = [*self._blank[1 - _BLANK_FRAMES :], (current_place(), self.mistake)]
        self._has_result, self._drawn_since = False, None
        if len(self._blank) == _BLANK_FRAMES:
            self._reports.report(*self._blank[-1])

    def end_run(self) -> None:
        if self._blank and not self._has_ever_shown:
            self._reports.report(*self._blank[-1])
