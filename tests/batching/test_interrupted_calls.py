"""After Ctrl+C at any moment of a call, the device draws as its states say."""

import itertools

import pytest
from drawing import *
from interrupts import interrupted

from d3d2gl import *

pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")


def calls(device):
    other, query = new_target(device), device.CreateQuery(D3DQUERYTYPE_OCCLUSION)
    output = device.CreateVertexBuffer(80, 0, COLORED, D3DPOOL_SYSTEMMEM)
    return {
        "Clear": lambda: device.Clear(0, None, D3DCLEAR_ZBUFFER, 0, 1.0, 0),
        "ColorFill": lambda: device.ColorFill(other, None, BLUE),
        "Issue": lambda: (query.Issue(D3DISSUE_BEGIN), query.Issue(D3DISSUE_END)),
        "ProcessVertices": lambda: device.ProcessVertices(0, 0, 4, output, None, 0),
    }


@pytest.mark.parametrize("name", ["Clear", "ColorFill", "Issue", "ProcessVertices"])
def test_masks_and_counts_hold_after_an_interrupted_call(device, name):
    call, query, samples = calls(device)[name], device.CreateQuery(D3DQUERYTYPE_OCCLUSION), bytearray(4)
    render_states(device, LIGHTING=False, COLORWRITEENABLE=D3DCOLORWRITEENABLE_GREEN)
    device.SetFVF(D3DFVF_XYZ)
    device.SetStreamSource(0, vertex_buffer(device, [floats(x, y, 0.5) for x, y in CORNERS]), 0, 12)
    call()
    for turn in itertools.count():
        clear(device)
        device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)
        was_interrupted = interrupted(call, turn)
        query.Issue(D3DISSUE_BEGIN)
        device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)
        query.Issue(D3DISSUE_END)
        assert query.GetData(samples, 4, D3DGETDATA_FLUSH) == S_OK
        assert (colors(device), samples) == ({GREEN}, pack(SIZE * SIZE))
        assert not device._context.native.is_current()
        if not was_interrupted:
            break
