"""Experiments on a draw that is about to be made. They leave every state and every surface as it was."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *
from d3d2gl.tools.debug.draws import WRITE_MASKS, Draw
from d3d2gl.tools.debug.objects import depth_surface, render_targets

_WRITING_NOTHING = dict.fromkeys((*WRITE_MASKS, D3DRS_ZWRITEENABLE, D3DRS_STENCILWRITEMASK), 0)
#: Whatever the draw's colour is, the result is black.
BLACKENING = {
    D3DRS_ALPHABLENDENABLE: TRUE,
    D3DRS_BLENDOP: D3DBLENDOP_ADD,
    D3DRS_SRCBLEND: D3DBLEND_ZERO,
    D3DRS_DESTBLEND: D3DBLEND_ZERO,
}


@contextmanager
def queries_paused(device: Any) -> Iterator[None]:
    """Keeps trials out of the application's open occlusion queries."""
    device.pause_queries(True)
    try:
        yield
    finally:
        device.pause_queries(False)


class SampleCount:
    """An occlusion query that has begun, and that ``cleanup`` releases."""

    def __init__(self, device: Any, cleanup: ExitStack) -> None:
        self._query = device.CreateQuery(D3DQUERYTYPE_OCCLUSION)
        cleanup.callback(self._query.Release)
        self._query.Issue(D3DISSUE_BEGIN)

    def finish(self) -> int:
        answer = bytearray(4)
        self._query.Issue(D3DISSUE_END)
        while self._query.GetData(answer, 4, D3DGETDATA_FLUSH) == S_FALSE:
            time.sleep(0)  # A software driver needs the processor.
        return int.from_bytes(answer, "little")


class Trial(ExitStack):
    """Makes a draw with some states changed, and puts them back at the end of its ``with`` block.

    It starts out writing nothing.
    """

    def __init__(self, draw: Draw) -> None:
        super().__init__()
        self._draw, self.device = draw, draw.device

    def __enter__(self) -> "Trial":
        self.set_states(_WRITING_NOTHING)
        if self._draw.is_from_memory:  # Such a draw unsets them.
            self.keep_stream(0)
            self.callback(self.device.SetIndices, self.own(self.device.GetIndices()))
        return self

    def own(self, interface: Any) -> Any:
        if interface is not None:
            self.callback(interface.Release)
        return interface

    def keep_stream(self, number: int) -> None:
        buffer, offset, stride = self.device.GetStreamSource(number)
        self.callback(self.device.SetStreamSource, number, self.own(buffer), offset, stride)

    def set_frequency(self, number: int, setting: int) -> None:
        self.callback(self.device.SetStreamSourceFreq, number, self.device.GetStreamSourceFreq(number))
        self.device.SetStreamSourceFreq(number, setting)

    def set_states(self, states: dict[int, int]) -> None:
        for state, value in states.items():
            self.callback(self.device.SetRenderState, state, self.device.GetRenderState(state))
            self.device.SetRenderState(state, value)

    def set_scissor(self, rect: tuple[int, int, int, int]) -> None:
        self.callback(self.device.SetScissorRect, self.device.GetScissorRect())
        self.device.SetScissorRect(rect)
        self.set_states({D3DRS_SCISSORTESTENABLE: TRUE})

    def set_pixel_shader(self, shader: Any) -> None:
        self.callback(self.device.SetPixelShader, self.own(self.device.GetPixelShader()))
        self.device.SetPixelShader(shader)

    def set_target(self, surface: Any) -> None:
        """Makes it the only render target, and writes its colours."""
        device = self.device
        viewport, scissor = device.GetViewport(), device.GetScissorRect()

        def bind(index: int, target: Any) -> None:
            device.SetRenderTarget(index, target)
            device.SetViewport(viewport)
            device.SetScissorRect(scissor)

        for index in render_targets(device):
            self.callback(bind, index, self.own(device.GetRenderTarget(index)))
            bind(index, None if index else surface)
        self.set_states({D3DRS_COLORWRITEENABLE: 0xF})

    def set_depth_surface(self, surface: Any) -> None:
        before = depth_surface(self.device) and self.own(self.device.GetDepthStencilSurface())
        self.callback(self.device.SetDepthStencilSurface, before)
        self.device.SetDepthStencilSurface(surface)

    def run(self) -> None:
        getattr(self.device, self._draw.call.name)(*self._draw.call.arguments)

    def count_samples(self) -> int:
        """Runs the draw, and returns how many samples passed every test."""
        with ExitStack() as cleanup:
            count = SampleCount(self.device, cleanup)
            self.run()
            return count.finish()


def samples_passing(draw: Draw, states: dict[int, int] | None = None) -> int:
    """How many samples the draw would write with these render states changed."""
    with Trial(draw) as trial:
        trial.set_states(states or {})
        return trial.count_samples()


def clip_positions(draw: Draw, numbers: NDArray[np.int64], instances: Any = 0) -> NDArray[np.float32]:
    """What the vertex stage makes of these vertices, which must not be pretransformed."""
    device, count = draw.device, len(numbers)
    with Trial(draw) as trial:
        trial.callback(device.SetClipStatus, device.GetClipStatus())
        copies = {each: draw.raw(each, 0, draw.extent(each), numbers, instances=instances) for each in draw.streams}
        for number, data in copies.items():  # There, the vertices lie one after another.
            source = trial.own(device.CreateVertexBuffer(data.size, 0, 0, D3DPOOL_SYSTEMMEM))
            memcpy(source.Lock(), data)
            source.Unlock()
            trial.keep_stream(number)
            trial.set_frequency(number, 1)
            device.SetStreamSource(number, source, 0, data.shape[1])
        result = trial.own(device.CreateVertexBuffer(16 * count, 0, D3DFVF_XYZW, D3DPOOL_SYSTEMMEM))
        device.ProcessVertices(0, 0, count, result, None, D3DPV_DONOTCOPYDATA)
        positions = np.frombuffer(result.Lock(0, 0, D3DLOCK_READONLY), np.float32).reshape(count, 4).copy()
        result.Unlock()
    return positions


@np.errstate(all="ignore")
def on_screen(draw: Draw, clip: NDArray[np.float32]) -> NDArray[Any]:
    """Pixel coordinates, and depth from 0 to 1."""
    port = draw.device.GetViewport()
    centre = port.X + port.Width / 2, port.Y + port.Height / 2, 0
    return np.asarray(clip[:, :3] / clip[:, 3:] * (port.Width / 2, -port.Height / 2, 1) + centre)
