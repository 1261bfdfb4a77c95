"""An application gets the same results under the debug layer and the inspector as without them."""

import gc
import weakref

import pytest
from small_programs import execute, program, recording_frame

from d3d2gl import *
from d3d2gl.tools import enable_debug_layer

EVENTFUL = """
    query, count = device.CreateQuery(D3DQUERYTYPE_OCCLUSION), bytearray(4)
    buffer, texture = new_buffer(wall(x=50)), new_texture()
    device.SetTexture(0, texture)
    texture.Release()  # It lives on while it is bound.
    for name, value in {
        D3DRS_ALPHABLENDENABLE: 1, D3DRS_DESTBLEND: D3DBLEND_ONE, D3DRS_ZFUNC: D3DCMP_LESS, D3DRS_STENCILENABLE: 1,
        D3DRS_STENCILFUNC: D3DCMP_EQUAL, D3DRS_STENCILPASS: D3DSTENCILOP_INCR,
    }.items():
        state(name, value)
    with frame():
        device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)
        stream = device.GetStreamSource(0)[1:]
        draw(*wall(colour=0x202020))
        source = "sampler empty : register(s1); float4 main(float4 c : COLOR) : COLOR { return c + tex2D(empty, c); }"
        compile_pixel_shader(source, "ps_2_0")
        device.SetViewport((0, 0, 60, 60, 0, 1))
        query.Issue(D3DISSUE_BEGIN)
        draw(*sprite(0, 0, 8, colour=0x101010))
        query.Issue(D3DISSUE_END)
        device.BeginStateBlock()
        draw(*sprite(50, 50, 8, colour=0x303030))
        block = device.EndStateBlock()
        state(D3DRS_ZWRITEENABLE, False)
        block.Apply()
    while query.GetData(count, 4, D3DGETDATA_FLUSH) == S_FALSE:
        pass
    results = [
        surface_to_array(device).tobytes(), count, stream, bytes(device.GetClipStatus()),
        device.GetRenderState(D3DRS_ZWRITEENABLE), texture.AddRef(), buffer.AddRef(), device.AddRef(),
        device.GetPixelShaderConstantF(0, 8).tobytes(), bytes(device.GetViewport()), bytes(device.GetScissorRect()),
        device.GetTexture(1), surface_to_array(device.GetDepthStencilSurface(), stencil=True).tobytes(),
    ]
    """


def test_watching_changes_nothing(caught):
    expected = execute(program(EVENTFUL))["results"]
    assert int.from_bytes(expected[1], "little") == 64
    with enable_debug_layer():
        assert execute(program(EVENTFUL))["results"] == expected
    with recording_frame(pixels=[(4, 4), (32, 32)]) as recorder:
        assert execute(program(EVENTFUL))["results"] == expected
    assert recorder.is_complete


def test_examining_a_pixel_leaves_the_scene_open_or_closed():
    body = "draw(*sprite()), device.BeginScene(), draw(*sprite()), device.EndScene()"
    with recording_frame(pixels=[(10, 10)]) as recorder:
        execute(program(body))
    assert [len(event["pixels"][0]["fragments"]) for event in recorder.events] == [1, 1]


def test_the_garbage_collector_still_frees(caught):
    with enable_debug_layer():
        variables = execute(program(EVENTFUL))
        references = [weakref.ref(variables[name]) for name in ("device", "buffer", "texture", "query")]
        del variables
        gc.collect()
        assert [reference() for reference in references] == [None] * 4


@pytest.mark.parametrize(
    "call",
    [
        "draw(99, 2, sprite()[2], 28)",
        "draw(5, 200, sprite()[2], 28)",
        "draw(5, 2, sprite()[2], 0)",
        "draw(5, 2, sprite() and None, 28)",
        "draw(5, 'two', sprite()[2], 28)",
        "new_buffer(sprite()); device.DrawPrimitive(5, 1 << 70, 2)",
        "new_buffer(sprite()); device.DrawPrimitive(5, -1, 2)",
        "new_buffer(sprite()); device.DrawIndexedPrimitive(5, 0, 0, 4, 0, 2)",
        "sprite(); device.DrawPrimitive(5, 0, 2)",
        "device.DrawIndexedPrimitiveUP(4, 0, 4, 1, struct.pack('3H', 0, 1, 900), 101, *sprite()[2:])",
    ],
)
def test_a_bad_draw_ends_as_it_would_unwatched(call, caught):
    def outcome():
        variables = execute(program("device.SetTexture(0, new_texture()); device.Clear(0, None, EVERYTHING, 0, 1, 0)"))
        try:
            exec(call, variables)
        except (D3DError, TypeError) as error:
            return str(error)
        return surface_to_array(variables["device"]).tobytes()

    expected = outcome()
    with enable_debug_layer():
        assert outcome() == expected
    with recording_frame(pixels=[(10, 10)]):
        assert outcome() == expected
