"""Experiments on a draw that is about to be made. They write nothing, and leave every state as it was."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *
from d3d2gl.tools.debug.draws import Draw

_WRITING_NOTHING = dict.fromkeys(
    (
        D3DRS_COLORWRITEENABLE,
        D3DRS_COLORWRITEENABLE1,
        D3DRS_COLORWRITEENABLE2,
        D3DRS_COLORWRITEENABLE3,
        D3DRS_ZWRITEENABLE,
        D3DRS_STENCILWRITEMASK,
    ),
    0,
)


@contextmanager
def _render_states(device: Any, states: dict[int, int]) -> Iterator[None]:
    before = {state: device.GetRenderState(state) for state in states}
    try:
        for state, value in states.items():
            device.SetRenderState(state, value)
        yield
    finally:
        for state, value in before.items():
            device.SetRenderState(state, value)


def _owned(cleanup: ExitStack, interface: Any) -> Any:
    if interface is not None:
        cleanup.callback(interface.Release)
    return interface


def _keep_stream(cleanup: ExitStack, device: Any, number: int) -> None:
    buffer, offset, stride = device.GetStreamSource(number)
    cleanup.callback(device.SetStreamSource, number, _owned(cleanup, buffer), offset, stride)


def samples_passing(draw: Draw, states: dict[int, int] | None = None) -> int:
    """How many samples the draw would write with these render states changed."""
    device, answer = draw.device, bytearray(4)
    with ExitStack() as cleanup, _render_states(device, _WRITING_NOTHING | (states or {})):
        if draw.is_from_memory:  # Such a draw unsets them.
            _keep_stream(cleanup, device, 0)
            cleanup.callback(device.SetIndices, _owned(cleanup, device.GetIndices()))
        query = _owned(cleanup, device.CreateQuery(D3DQUERYTYPE_OCCLUSION))
        query.Issue(D3DISSUE_BEGIN)
        getattr(device, draw.call.name)(*draw.call.arguments)
        query.Issue(D3DISSUE_END)
        while query.GetData(answer, 4, D3DGETDATA_FLUSH) == S_FALSE:
            time.sleep(0)  # A software driver needs the processor.
    return int.from_bytes(answer, "little")


def clip_positions(draw: Draw, numbers: NDArray[np.int64]) -> NDArray[np.float32]:
    """What the vertex stage makes of these vertices, which must not be pretransformed."""
    device, count = draw.device, len(numbers)
    with ExitStack() as cleanup:
        cleanup.callback(device.SetClipStatus, device.GetClipStatus())
        for number in draw.streams:  # Copies, so that the vertices lie one after another
            size = max((element.end for element in draw.layout.elements if element.stream == number), default=4)
            data = draw.raw(number, 0, size, numbers)
            source = _owned(cleanup, device.CreateVertexBuffer(data.size, 0, 0, D3DPOOL_SYSTEMMEM))
            memcpy(source.Lock(), data)
            source.Unlock()
            _keep_stream(cleanup, device, number)
            device.SetStreamSource(number, source, 0, data.shape[1])
        result = _owned(cleanup, device.CreateVertexBuffer(16 * count, 0, D3DFVF_XYZW, D3DPOOL_SYSTEMMEM))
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
