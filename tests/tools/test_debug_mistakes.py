"""Each classic mistake in a small application: it gets its one warning, at the line marked ``# here``."""

import pytest
from small_programs import execute, marked_lines, program

from d3d2gl.tools import DebugWarning, enable_debug_layer

LIT_BALL = """
ball, _ = D3DXCreateSphere(device, 1, 8, 8)
state(D3DRS_LIGHTING, True)
{}
with frame():
    ball.DrawSubset(0)  # here
"""
ONE_DRAW = """
{}
for _ in range(2):
    with frame():
        draw({})  # here
"""
AMONG_OTHERS = """
with frame():
    draw(*wall())
    draw(*sprite(-0.5, -0.5, 4, z=0))
    {}
    draw({})  # here
"""

WIDE = """
corners = (0, 0, 0.5), (0, 30, 0.5), (30, 0, 0.5)
data = b"".join(struct.pack("@{}Q", {}, 0xFFFF0000) for corner in corners)
device.SetFVF({} | D3DFVF_DIFFUSE)
with frame():
    draw(D3DPT_TRIANGLELIST, 1, data, {})  # here
"""
OTHER_DEPTH = "device.SetDepthStencilSurface(device.CreateDepthStencilSurface({}, 64, D3DFMT_D24S8, {}, 0, False))"
SAMPLING = 'assemble("ps_2_0 dcl t0 dcl_{} texld r0, t0, {} mov oC0, r0")'
READS_T1 = 'assemble("ps_2_0 dcl t1 mov oC0, t1")'
READS_A_MATRIX = 'compile_pixel_shader("float4x4 tone; float4 main(float4 c : COLOR) : COLOR { return mul(c, tone); }")'
SET_MATRIX, SET_TEXTURE = 'effect.SetMatrix("place", D3DXMatrixIdentity())', 'effect.SetTexture("skin", new_texture())'
EFFECT = """
effect = new_effect()
{}
with frame():
    effect.Begin(0), effect.BeginPass(0)
    {}
    draw(*wall())  # here
    effect.EndPass(), effect.End()
"""
INDEXED = """
import numpy as np
corners = wall()[2]
with frame():
    device.DrawIndexedPrimitiveUP(4, 0, 4, {}, np.array([0, 1, 2, 2, 1, 3], "{}"), {}, corners, 16)  # here
"""
COLOURS_IN_STREAM_1 = """
new_buffer(wall())
elements = (0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0), (1, 0, D3DDECLTYPE_D3DCOLOR, 0, 10, 0)
device.SetVertexDeclaration(device.CreateVertexDeclaration([*(D3DVERTEXELEMENT9(*e) for e in elements), D3DDECL_END()]))
with frame():
    device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)  # here
"""
SHADED = 'compile_pixel_shader("sampler a, b; bool on; {} {{ {} }}").SetBool(device, "on", True)'
ONE_COLOUR = "float4 main(float2 at : TEXCOORD) : COLOR"
TWO_COLOURS = "void main(float2 at : TEXCOORD, out float4 first : COLOR0, out float4 second : COLOR1)"
SECOND_TARGET = "; device.SetRenderTarget(1, device.CreateRenderTarget(64, 64, D3DFMT_A8R8G8B8, 0, 0, False))"
IN_A_QUERY = "query = device.CreateQuery(D3DQUERYTYPE_OCCLUSION); query.Issue(D3DISSUE_BEGIN)"
TOO_MANY = "device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 4)  # here"
INSTANCED = """
ball, _ = D3DXCreateSphere(device, 1, 8, 8)
elements = [(0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0), (1, 0, D3DDECLTYPE_D3DCOLOR, 0, 10, 0)]
device.SetVertexDeclaration(device.CreateVertexDeclaration([*(D3DVERTEXELEMENT9(*e) for e in elements), D3DDECL_END()]))
device.SetStreamSource(0, ball.GetVertexBuffer(), 0, 24), device.SetIndices(ball.GetIndexBuffer())
device.SetStreamSource(1, ball.GetVertexBuffer(), 0, 4)
device.SetStreamSourceFreq(0, {}), device.SetStreamSourceFreq(1, {})
with frame():
    device.{}  # here
"""
FIVE, EACH = "D3DSTREAMSOURCE_INDEXEDDATA | 5", "D3DSTREAMSOURCE_INSTANCEDATA | 1"
WHOLE_BALL = "DrawIndexedPrimitive(4, 0, 0, 58, 0, 112)"

# The start of the message, words from its cause, and the application
MISTAKES = [
    ("no-light", "no light is enabled", ONE_DRAW.format("state(D3DRS_LIGHTING, True)", "*wall()")),
    ("no-light", "no light is enabled", LIT_BALL.format("device.SetMaterial(WHITE)")),
    (
        "no-light",
        "material has no Ambient",
        LIT_BALL.format("device.SetMaterial(D3DMATERIAL9((1, 1, 1, 1))); state(D3DRS_AMBIENT, 0x808080)"),
    ),
    (
        "no-light",
        "no light is enabled",
        ONE_DRAW.format("device.LightEnable(0, True); device.Reset(parameters)", "*wall()"),
    ),
    ("no-light", "no light", LIT_BALL.format("device.LightEnable(0, True); device.LightEnable(0, False)")),
    ("no-material", "all zeros", LIT_BALL.format("device.LightEnable(0, True)")),
    (
        "light-range",
        "Range of 0",
        LIT_BALL.format(
            "device.SetMaterial(WHITE); device.LightEnable(70, True)\n"
            "device.SetLight(70, D3DLIGHT9(D3DLIGHT_POINT, (1, 1, 1, 1), Attenuation0=1))"
        ),
    ),
    ("no-normals", "no normals", ONE_DRAW.format("state(D3DRS_LIGHTING, 1); device.LightEnable(0, 1)", "*wall()")),
    ("culled", "vertices clockwise", ONE_DRAW.format("", "*wall(corners=BACKWARDS)")),
    ("culled", "vertices counter-clockwise", ONE_DRAW.format("state(D3DRS_CULLMODE, D3DCULL_CW)", "*sprite()")),
    (
        "culled",
        "D3DCULL_CCW",
        """
        with frame():
            draw(*sprite())
            draw(*sprite(x=30, corners=BACKWARDS))  # here
        """,
    ),
    ("off-screen", "x runs from 100 to 116", ONE_DRAW.format("", "*sprite(x=100)")),
    ("off-screen", "the viewport is 64x64", ONE_DRAW.format("", "*wall(x=50)")),
    ("off-screen", "beyond the far plane", ONE_DRAW.format("", "*wall(z=200, side=100)")),
    ("off-screen", "in front of the near plane", ONE_DRAW.format("", "*wall(z=-2.5)")),
    ("behind-camera", "w runs from -2 to -2", ONE_DRAW.format("", "*wall(z=-5)")),
    (
        "behind-camera",
        "LH and RH",
        """
        device.SetTransform(D3DTS_PROJECTION, D3DXMatrixPerspectiveFovRH(1, 1, 1, 100))
        box, _ = D3DXCreateBox(device, 1, 1, 1)
        with frame():
            box.DrawSubset(0)  # here
            draw(*sprite())  # A display that works does not excuse the world.
        """,
    ),
    ("zero-matrix", "all zeros", ONE_DRAW.format("device.SetTransform(D3DTS_WORLD, D3DMATRIX())", "*wall()")),
    ("no-pixels", "cover no pixel", ONE_DRAW.format("", "*sprite(0.1, 0.1, 0.8)")),
    (
        "zero-matrix",
        "vertex shader's constants",
        ONE_DRAW.format(
            'source = "vs_1_1 \\n dcl_position v0 \\n m4x4 oPos, v0, c0"\n'
            "code, _ = D3DXAssembleShader(source, len(source), None, None, 0)\n"
            "device.SetVertexShader(device.CreateVertexShader(code))\n"
            "device.SetVertexShaderConstantF(0, bytes(64), 4)",
            "*wall()",
        ),
    ),
    (
        "clipped",
        "scissor rectangle (40, 40, 50, 50)",
        ONE_DRAW.format("state(D3DRS_SCISSORTESTENABLE, 1); device.SetScissorRect((40, 40, 50, 50))", "*sprite()"),
    ),
    (
        "depth-not-cleared",
        "never been cleared",
        """
        with frame(D3DCLEAR_TARGET):
            draw(*wall())  # here
            draw(*wall(x=1))
        """,
    ),
    (
        "depth-not-cleared",
        "never been cleared",
        """
        for _ in range(5):
            with frame(D3DCLEAR_TARGET):
                draw(*wall())  # here
                draw(*wall(x=1))
        """,
    ),
    (
        "depth-not-cleared",
        "earlier frames",
        """
        device.Clear(0, None, EVERYTHING, 0, 1.0, 0)
        for z in range(3):
            with frame(D3DCLEAR_TARGET):
                draw(*wall(z=z))  # here
        """,
    ),
    (
        "depth-test",
        "Z of 1.0",
        """
        with frame(z=0.0):
            state(D3DRS_ZENABLE, False)
            draw(*wall(z=50, side=100))  # The sky
            state(D3DRS_ZENABLE, True)
            draw(*wall())  # here
        """,
    ),
    (
        "depth-test",
        "D3DRS_ZFUNC is D3DCMP_LESS)",
        """
        with frame():
            state(D3DRS_ZFUNC, D3DCMP_LESS)
            state(D3DRS_COLORWRITEENABLE, 0)
            draw(*wall())
            state(D3DRS_COLORWRITEENABLE, 15)
            draw(*wall())  # here
        """,
    ),
    (
        "alpha-test",
        "D3DRS_ALPHAREF is 128",
        ONE_DRAW.format(
            "state(D3DRS_ALPHATESTENABLE, 1); state(D3DRS_ALPHAFUNC, D3DCMP_GREATER); state(D3DRS_ALPHAREF, 128)",
            "*sprite(colour=0xFF0000)",
        ),
    ),
    (
        "stencil-test",
        "D3DRS_STENCILREF is 1",
        ONE_DRAW.format(
            "state(D3DRS_STENCILENABLE, 1); state(D3DRS_STENCILFUNC, D3DCMP_EQUAL); state(D3DRS_STENCILREF, 1)",
            "*sprite()",
        ),
    ),
    ("culled", "faces away", AMONG_OTHERS.format("", "*wall(corners=BACKWARDS)")),
    (
        "culled",
        "faces away",
        """
        with frame():
            draw(*wall())
            new_buffer(wall(corners=BACKWARDS))
            device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)  # here
        """,
    ),
    (
        "off-screen",
        "viewport",
        """
        def show(x):
            draw(*wall(x=x))

        with frame():
            show(0)
            show(50)  # here
        """,
    ),
    ("off-screen", "viewport", AMONG_OTHERS.format("", "*wall(x=50)")),
    ("off-screen", "viewport", AMONG_OTHERS.format("", "*sprite(x=-100)")),
    ("behind-camera", "w runs", AMONG_OTHERS.format("", "*wall(z=-9)")),
    ("depth-test", "lies in front", AMONG_OTHERS.format("", "*sprite(30, 30, 4, z=0.99)")),
    ("depth-test", "GREATER", AMONG_OTHERS.format("state(D3DRS_ZFUNC, D3DCMP_GREATER)", "*wall(z=-1)")),
    (
        "alpha-test",
        "0xFFRRGGBB",
        AMONG_OTHERS.format(
            "state(D3DRS_ALPHABLENDENABLE, 1); state(D3DRS_ALPHATESTENABLE, 1); "
            "state(D3DRS_ALPHAFUNC, D3DCMP_GREATER); state(D3DRS_ALPHAREF, 8)",
            "*sprite(x=40, colour=0xFF0000)",
        ),
    ),
    (
        "stencil-test",
        "D3DCMP_NOTEQUAL",
        AMONG_OTHERS.format(
            "state(D3DRS_STENCILENABLE, 1); state(D3DRS_STENCILFUNC, D3DCMP_NOTEQUAL); "
            "state(D3DRS_STENCILPASS, D3DSTENCILOP_INCR)",
            "*sprite(x=40)",
        ),
    ),
    ("stride", "FVF describes 12", ONE_DRAW.format("data = wall(); device.SetFVF(D3DFVF_XYZ)", "*data")),
    ("stride", "is 20 bytes, but the FVF describes 28", ONE_DRAW.format("", "*sprite()[:3], 20")),
    (
        "stride",
        "is 28 bytes, but the FVF describes 24 (position0 16, texcoord0 8)",
        """
        buffer = new_buffer(sprite())
        device.SetFVF(D3DFVF_XYZRHW | D3DFVF_TEX1)
        with frame():
            device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)  # here
        """,
    ),
    ("no-coordinates", "D3DFVF_TEX1", ONE_DRAW.format("device.SetTexture(0, new_texture())", "*wall()")),
    (
        "no-coordinates",
        "stage 1 samples a texture with coordinate set 1",
        ONE_DRAW.format(
            "device.SetTexture(0, new_texture()); device.SetTexture(1, new_texture())\n"
            "device.SetTextureStageState(1, D3DTSS_COLOROP, D3DTOP_MODULATE)",
            "*sprite()",
        ),
    ),
    ("rhw", "rhw of 0", ONE_DRAW.format("", "*sprite(rhw=0)")),
    ("half-pixel", "subtract 0.5", ONE_DRAW.format("device.SetTexture(0, new_texture())", "*sprite(8, 8)")),
    (
        "half-pixel",
        "one to one",
        """
        device.SetTexture(0, new_texture())
        device.SetTransform(D3DTS_VIEW, D3DXMatrixIdentity())
        device.SetTransform(D3DTS_PROJECTION, D3DXMatrixOrthoOffCenterLH(0, 64, 64, 0, 0, 1))
        device.SetFVF(D3DFVF_XYZ | D3DFVF_TEX1)
        data = b"".join(struct.pack("5f", 16 * u, 16 * v, 0, u, v) for u, v in CORNERS)
        with frame():
            device.DrawIndexedPrimitiveUP(4, 0, 4, 2, struct.pack("6H", 0, 1, 2, 2, 1, 3), 101, data, 20)  # here
        """,
    ),
    (
        "locked-buffer",
        "vertex buffer of stream 0",
        """
        new_buffer(sprite()).Lock()
        with frame():
            device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)  # here
        """,
    ),
    (
        "locked-buffer",
        "index buffer",
        """
        box, _ = D3DXCreateBox(device, 1, 1, 1)
        box.LockIndexBuffer(0)
        with frame():
            box.DrawSubset(0)  # here
        """,
    ),
    (
        "outside-scene",
        "BeginScene",
        """
        with frame():
            pass
        draw(*sprite())  # here
        """,
    ),
    ("write-only", "D3DLOCK_READONLY", "new_buffer(sprite()).Lock(0, 0, D3DLOCK_READONLY)  # here"),
    (
        "write-only",
        "D3DUSAGE_WRITEONLY",
        "D3DXCreateMeshFVF(1, 3, D3DXMESH_WRITEONLY, D3DFVF_XYZ, device).LockVertexBuffer(D3DLOCK_READONLY)  # here",
    ),
    ("state-value", "0 is not a value of D3DRS_CULLMODE", "state(D3DRS_CULLMODE, False)  # here"),
    ("state-value", "pass 100.0", "state(D3DRS_FOGEND, 100)  # here"),
    ("state-value", "pass -1.0", "device.SetSamplerState(0, D3DSAMP_MIPMAPLODBIAS, -1)  # here"),
    ("state-value", "0x3F000000", "state(D3DRS_ALPHAREF, 0.5)  # here"),
    ("state-value", "D3DTOP_*", "device.SetTextureStageState(0, D3DTSS_COLOROP, D3DTA_DIFFUSE)  # here"),
    ("state-value", "D3DTA_*", "device.SetTextureStageState(0, D3DTSS_COLORARG1, 7)  # here"),
    ("unknown-state", "SetRenderState: State is 47", "state(47, 1)  # here"),
    ("draw-past-the-end", "DrawPrimitive: The draw reads", f"new_buffer(sprite())\nwith frame():\n    {TOO_MANY}"),
    ("wide-dword", "24 bytes, not 16", WIDE.format("3f", "*corner", "D3DFVF_XYZ", 24)),
    ("wide-dword", "24 bytes, not 16", WIDE.format("3f", "*corner", "D3DFVF_XYZ", 16)),
    ("wide-dword", "d3d2gl's DWORD", WIDE.format("4f", "*corner, 1", "D3DFVF_XYZRHW", 20)),
    ("depth-mismatch", "is 32x64, but the target is 64x64", ONE_DRAW.format(OTHER_DEPTH.format(32, 0), "*wall()")),
    ("depth-mismatch", "D3DMULTISAMPLE_4_SAMPLES, but", ONE_DRAW.format(OTHER_DEPTH.format(64, 4), "*wall()")),
    ("no-texture", "samples s1, which has no texture", ONE_DRAW.format(SAMPLING.format("2d s1", "s1"), "*sprite()")),
    (
        "sampler-type",
        "as a samplerCUBE, but its texture is an IDirect3DTexture9",
        ONE_DRAW.format(SAMPLING.format("cube s0", "s0") + "; device.SetTexture(0, new_texture())", "*sprite()"),
    ),
    (
        "missing-input",
        "reads NORMAL0, but the vertices have only POSITION0 and COLOR0",
        ONE_DRAW.format('assemble("vs_2_0 dcl_position v0 dcl_normal v1 mov oPos, v0 mov oD0, v1")', "*wall()"),
    ),
    (
        "missing-input",
        "reads TEXCOORD1, but the vertex shader writes only",
        ONE_DRAW.format(f'assemble("vs_2_0 dcl_position v0 mov oPos, v0 mov oT0, v0"); {READS_T1}', "*wall()"),
    ),
    ("unset-matrix", "reads tone, which is all zeros", ONE_DRAW.format(READS_A_MATRIX, "*sprite()")),
    ("unset-matrix", 'SetMatrix("place"', EFFECT.format(f"{SET_TEXTURE}", "")),
    ("no-texture", 'SetTexture("skin", texture) on the effect', EFFECT.format(SET_MATRIX, "")),
    ("no-texture", "samples skin_sampler (s0)", EFFECT.format(SET_MATRIX, "")),
    ("uncommitted", "place changed after BeginPass", EFFECT.format(SET_TEXTURE, SET_MATRIX)),
    ("uncommitted", "place changed", EFFECT.format(f"{SET_TEXTURE}; {IN_A_QUERY}", SET_MATRIX)),
    *(
        ("no-texture", f"samples {name}", ONE_DRAW.format(SHADED.format(signature, body) + more, "*sprite()"))
        for name, signature, body, more in [
            ("b (s1)", ONE_COLOUR, "return on ? tex2D(b, at) : tex2D(a, at);", ""),
            ("a (s0)", ONE_COLOUR, "return on * tex2D(a, at) * tex2D(b, at);", ""),
            ("a (s0)", ONE_COLOUR, "clip(tex2D(a, at).a - 0.5); return on;", ""),
            ("a (s0)", TWO_COLOURS, "first = on; second = tex2D(a, at);", SECOND_TARGET),
        ]
    ),
    ("wide-dword", "every other index is 0", INDEXED.format(1, "u8", "D3DFMT_INDEX32")),
    ("wide-dword", "every other index is 0", INDEXED.format(2, "u8", "D3DFMT_INDEX32")),
    ("index-size", "D3DFMT_INDEX16", INDEXED.format(2, "u4", "D3DFMT_INDEX16")),
    ("index-size", "D3DFMT_INDEX16", INDEXED.format(2, "u8", "D3DFMT_INDEX16")),
    ("instancing", "5 instances, but no stream", INSTANCED.format(FIVE, 1, WHOLE_BALL)),
    ("instancing", "stream 0 lacks", INSTANCED.format(1, EACH, WHOLE_BALL)),
    ("instancing", "DrawPrimitive draws only one", INSTANCED.format(FIVE, EACH, "DrawPrimitive(1, 0, 58)")),
    ("instancing", "back to 1", INSTANCED.format(FIVE, EACH, "AddRef(), ball.DrawSubset(0)")),
    ("unset-stream", "COLOR0 is in stream 1", COLOURS_IN_STREAM_1),
    ("missing-input", "there is no vertex shader", ONE_DRAW.format(READS_T1, "*sprite()")),
]


@pytest.mark.parametrize(("kind", "words", "body"), MISTAKES, ids=[kind for kind, *_ in MISTAKES])
def test_mistake(kind, words, body):
    source = program(body)
    with pytest.warns(DebugWarning) as caught, enable_debug_layer():
        execute(source)
    assert [(str(each.message).split(":")[0], each.filename, each.lineno) for each in caught] == [
        (kind, "game.py", *marked_lines(source))
    ]
    assert words in str(caught[0].message) and ". Fix: " in str(caught[0].message)
