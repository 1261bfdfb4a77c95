"""The debug layer says nothing about correct applications."""

import runpy
import sys
from pathlib import Path

import pytest
from small_programs import execute, messages, program

from d3d2gl import *
from d3d2gl.dxut import DXUTResetFrameworkState
from d3d2gl.observer import Observer, add_observer, remove_observer
from d3d2gl.tools import enable_debug_layer
from d3d2gl.tools.debug import state_values
from d3d2gl.window.desktop import virtual_desktop

ROOT = Path(__file__).parents[2]
DEMOS = sorted((ROOT / "demos").glob("[!_]*.py"))

CORRECT = {
    "samplers that a constant keeps out of the result": """
        source = '''
            sampler flat; samplerCUBE cube; sampler3D volume; bool on;
            float4 main(float3 at : TEXCOORD) : COLOR {
                float4 colour = 0.5;
                if (on) colour = tex2D(flat, at.xy) + texCUBE(cube, at) + tex3D(volume, at);
                return colour;
            }'''
        for profile in "ps_2_0", "ps_3_0":
            compile_pixel_shader(source, profile).SetBool(device, "on", False)
            with frame():
                draw(*sprite())
        """,
    "one triangle whose second index is 0": """
        with frame():
            device.DrawIndexedPrimitiveUP(4, 0, 3, 1, struct.pack("3I", 2, 0, 1), D3DFMT_INDEX32, wall()[2], 16)
        """,
    "leaves the view": """
        for x in (0, 50, 50, 50):
            with frame():
                draw(*wall(x=x))
        """,
    "slides into view": """
        for x in (200, 100, 20):
            with frame():
                draw(*sprite(x=x))
        """,
    "never seen, among things that are": """
        with frame():
            for place in dict(z=-9), dict(x=50), dict(corners=BACKWARDS), dict():
                draw(*wall(**place))
            draw(*wall(z=1))
            for x, z in (-100, 0), (30, 0.99), (0, 0):
                draw(*sprite(x, 30, 4, z=z))
        """,
    "a box with a line for each side": """
        box, _ = D3DXCreateBox(device, 1, 1, 1)
        points, corners = bytes(box.LockVertexBuffer(0)), bytes(box.LockIndexBuffer(0))
        device.SetFVF(box.GetFVF())
        sides = [(4, 0, 24, 2, corners[n : n + 12], D3DFMT_INDEX16, points, 24) for n in range(0, 72, 12)]
        with frame():
            device.DrawIndexedPrimitiveUP(*sides[0])
            device.DrawIndexedPrimitiveUP(*sides[1])
            device.DrawIndexedPrimitiveUP(*sides[2])
            device.DrawIndexedPrimitiveUP(*sides[3])
            device.DrawIndexedPrimitiveUP(*sides[4])
            device.DrawIndexedPrimitiveUP(*sides[5])
        """,
    "one scene, drawn earlier and from another camera": """
        def scene(x):
            draw(*wall(x=x))

        with frame():
            scene(50)
        with frame():
            scene(0)
            device.SetTransform(D3DTS_VIEW, D3DXMatrixLookAtLH((0, 0, -3), (0, 0, -9), (0, 1, 0)))
            scene(0)
        """,
    "parts of one buffer": """
        new_buffer((0, 0, wall()[2] + wall(x=50)[2], 16))
        with frame():
            device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)
            device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 4, 2)
        """,
    "a shadow from positions alone": """
        device.SetTextureStageState(0, D3DTSS_COLOROP, D3DTOP_SELECTARG1)
        device.SetTextureStageState(0, D3DTSS_COLORARG1, D3DTA_TFACTOR)
        arguments = wall()
        device.SetFVF(D3DFVF_XYZ)
        with frame():
            draw(*arguments)
        """,
    "occlusion test": """
        query = device.CreateQuery(D3DQUERYTYPE_OCCLUSION)
        with frame():
            draw(*sprite(-1, -1, 70, z=0))
            query.Issue(D3DISSUE_BEGIN)
            draw(*wall())
            query.Issue(D3DISSUE_END)
        """,
    "depth pre-pass": """
        device.SetTexture(0, new_texture())
        state(D3DRS_LIGHTING, True)
        with frame():
            state(D3DRS_COLORWRITEENABLE, 0)
            draw(*wall())
            state(D3DRS_COLORWRITEENABLE, 15)
            state(D3DRS_LIGHTING, False)
            state(D3DRS_ZFUNC, D3DCMP_EQUAL)
            device.SetTexture(0, None)
            draw(*wall())
        """,
    "shadow volume that shades nothing": """
        with frame():
            draw(*wall())
            state(D3DRS_STENCILENABLE, True)
            state(D3DRS_STENCILZFAIL, D3DSTENCILOP_INCR)
            draw(*wall(x=50))
            state(D3DRS_STENCILZFAIL, D3DSTENCILOP_KEEP)
            state(D3DRS_STENCILFUNC, D3DCMP_NOTEQUAL)
            draw(*sprite(z=0))
        """,
    "faded out": """
        with frame():
            draw(*wall())
            for name, value in {D3DRS_ALPHABLENDENABLE: 1, D3DRS_ALPHATESTENABLE: 1, D3DRS_ALPHAFUNC: 5}.items():
                state(name, value)
            draw(*sprite(colour=0x00FF0000))
        """,
    "lit without a light": """
        ball, _ = D3DXCreateSphere(device, 1, 8, 8)
        state(D3DRS_LIGHTING, True)
        with frame():
            draw(*sprite())  # Pretransformed vertices are not lit.
            for material in D3DMATERIAL9(Emissive=(1, 0, 0, 0)), D3DMATERIAL9((0, 0, 0, 0.5)):
                device.SetMaterial(material)
                ball.DrawSubset(0)
            device.SetMaterial(WHITE)
            state(D3DRS_AMBIENT, 0x404040)
            draw(*wall())
            state(D3DRS_AMBIENT, 0)
            device.SetTextureStageState(0, D3DTSS_COLOROP, D3DTOP_SELECTARG1)
            device.SetTextureStageState(0, D3DTSS_COLORARG1, D3DTA_TFACTOR)
            draw(*wall())
        """,
    "a pass for each light": """
        ball, _ = D3DXCreateSphere(device, 1, 8, 8)
        state(D3DRS_LIGHTING, True)
        device.SetMaterial(WHITE)
        for _ in range(2):
            with frame():
                for is_lit in (False, True):
                    device.LightEnable(0, is_lit)
                    ball.DrawSubset(0)
        """,
    "depth without Clear": """
        for _ in range(4):
            with frame(D3DCLEAR_TARGET):
                state(D3DRS_ZFUNC, D3DCMP_ALWAYS)
                draw(*sprite(-1, -1, 70, z=1))
                state(D3DRS_ZFUNC, D3DCMP_LESSEQUAL)
                draw(*wall())
        """,
    "depth cleared at the end of the frame": """
        device.Clear(0, None, EVERYTHING, 0, 1.0, 0)
        for _ in range(4):
            with frame(D3DCLEAR_TARGET):
                draw(*wall())
                device.Clear(0, None, D3DCLEAR_ZBUFFER, 0, 1.0, 0)
        """,
    "longer strides": """
        with frame():
            kind, count, data, _ = wall()
            draw(kind, count, b"".join(data[n : n + 16] + bytes(16) for n in range(0, 64, 16)), 32)
            new_buffer(sprite())
            device.SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE)
            device.DrawPrimitive(kind, 0, count)
            device.SetVertexDeclaration(device.CreateVertexDeclaration(fvf_to_declaration(device.GetFVF())))
            draw(kind, count, b"".join(struct.pack("4fI2f", 9 * u, 9 * v, 0, 1, 0, 1, 1) for u, v in CORNERS), 28)
        """,
    "textures that need no coordinates": """
        with frame():
            device.SetTexture(0, new_texture(side=1))
            draw(*wall())
            device.SetTexture(0, new_texture())
            state(D3DRS_POINTSPRITEENABLE, True)
            draw(D3DPT_POINTLIST, 4, *wall()[2:])
            device.SetTextureStageState(0, D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_CAMERASPACEPOSITION)
            draw(*wall())
            device.SetTextureStageState(0, D3DTSS_TEXCOORDINDEX, 0)
            device.SetTextureStageState(0, D3DTSS_COLOROP, D3DTOP_SELECTARG2)
            device.SetTextureStageState(0, D3DTSS_ALPHAOP, D3DTOP_SELECTARG2)
            draw(*wall())
        """,
    "sprites": """
        device.SetTexture(0, new_texture())
        with frame():
            draw(*sprite())
            draw(*sprite(8, 8, side=50))
            for x in (8, 9.3):
                draw(*sprite(x, 8))
        """,
    "D3DX's own draws and locks": """
        batch, texture = D3DXCreateSprite(device), new_texture(colour=0)
        box, _ = D3DXCreateBox(device, 1, 1, 1)
        copy = box.CloneMeshFVF(D3DXMESH_WRITEONLY, box.GetFVF(), device)
        copy.CloneMeshFVF(0, D3DFVF_XYZ, device)
        with frame():
            batch.Begin(D3DXSPRITE_ALPHABLEND)
            batch.Draw(texture, None, None, (500, 0, 0), 0xFFFFFFFF)
            batch.End()
        """,
    "an effect whose changes are committed": """
        effect = new_effect()
        effect.SetTexture("skin", new_texture())
        with frame():
            effect.Begin(0), effect.BeginPass(0)
            for x in (0, 0.5):
                effect.SetMatrix("place", D3DXMatrixTranslation(x, 0, 0))
                effect.CommitChanges()
                draw(*wall())
            effect.SetMatrix("place", D3DXMatrixIdentity())
            effect.EndPass(), effect.End()
        """,
    "coordinates that fixed function makes for a pixel shader": """
        assemble("ps_2_0 dcl t1 mov oC0, t1")
        with frame():
            for index in (0, D3DTSS_TCI_CAMERASPACEPOSITION):
                device.SetTextureStageState(1, D3DTSS_TEXCOORDINDEX, index)
                draw(*(wall() if index else sprite()))
        """,
    "a colour of 8 bytes at the end of a vertex": """
        device.SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE)
        with frame():
            draw(5, 2, b"".join(struct.pack("4fQ", 9 * u, 9 * v, 0, 1, 0xFFFF0000) for u, v in CORNERS), 24)
        """,
    "unusual state values": """
        state(D3DRS_FOGEND, 0x42C80000)
        state(D3DRS_DEPTHBIAS, 0)
        state(D3DRS_POINTSIZE, MAKEFOURCC("A", "2", "M", "1"))
        device.SetSamplerState(0, D3DSAMP_MIPMAPLODBIAS, MAKEFOURCC("G", "E", "T", "4"))
        state(D3DRS_LIGHTING, -1)
        state(D3DRS_ADAPTIVETESS_Y, MAKEFOURCC("A", "T", "O", "C"))
        device.SetTextureStageState(0, D3DTSS_COLORARG1, D3DTA_TEXTURE | D3DTA_COMPLEMENT)
        device.SetTextureStageState(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT3 | D3DTTFF_PROJECTED)
        """,
}


@pytest.mark.parametrize("name", CORRECT)
def test_silent_on_correct_applications(name, caught):
    with enable_debug_layer():
        execute(program(CORRECT[name]))
    assert messages(caught) == []


class QuitAfter(Observer):
    def __init__(self, frames):
        self.left = frames

    def presenting(self, device, back_buffer):
        self.left -= 1
        if not self.left:
            PostQuitMessage(0)


@pytest.mark.parametrize("demo", DEMOS, ids=lambda path: path.stem)
def test_silent_on_demos(demo, caught, monkeypatch):
    monkeypatch.syspath_prepend(demo.parent)
    monkeypatch.setattr(sys, "argv", [str(demo)])
    add_observer(stop := QuitAfter(3))
    try:
        with virtual_desktop(), enable_debug_layer() as layer:
            variables = runpy.run_path(str(demo), run_name="__main__")
            layer.close(report_leaks=True)
    finally:
        remove_observer(stop)
        DXUTResetFrameworkState()  # As in C, callbacks outlive a shutdown.
    assert variables and stop.left == 0
    assert messages(caught) == []


def test_every_default_is_a_valid_value(device):
    for number, state in state_values.RENDER.items():
        assert state.meaning.is_valid(device.GetRenderState(number)), state.name
    for states, get in (
        (state_values.STAGE, device.GetTextureStageState),
        (state_values.SAMPLER, device.GetSamplerState),
    ):
        assert all(state.meaning.is_valid(get(0, number)) for number, state in states.items())
