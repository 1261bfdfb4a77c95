"""The debug layer says nothing about correct programs, and changes nothing in any."""

import gc
import re
import runpy
import subprocess
import sys
import warnings
import weakref
from pathlib import Path

import numpy as np
import pytest
from small_programs import execute, marked_lines, program, recording_frame

from d3d2gl import *
from d3d2gl.observer import Observer, add_observer, observers, remove_observer
from d3d2gl.tools import DebugWarning, enable_debug_layer
from d3d2gl.tools.debug import state_values, visibility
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


@pytest.fixture
def caught():
    with warnings.catch_warnings(record=True) as found:
        warnings.simplefilter("always")
        yield found


def messages(caught):
    return [f"{each.lineno}: {each.message}" for each in caught]


@pytest.mark.parametrize("name", CORRECT)
def test_silent_on_correct_programs(name, caught):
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


def test_a_sloppy_call_without_a_fix_is_named_once(caught):
    with enable_debug_layer():
        execute(program("for _ in range(2): device.SetSamplerState(99, D3DSAMP_MINFILTER, D3DTEXF_POINT)"))
    (warning,) = caught
    assert re.fullmatch(r"no-such-sampler: SetSamplerState: Sampler is 99.*no effect\.", str(warning.message))


SWITCHED = """
    source = '''
        bool skinned;
        float4x4 bones[8], world;
        float4 move(float4 at : POSITION, float4 bone : COLOR) : POSITION {{
            if (skinned) return mul(at, bones[bone.x - 1]);
            else return mul(at, world);
        }}
        technique Both {{ pass {{ VertexShader = compile vs_2_0 move(); }} }}'''
    effect, _ = D3DXCreateEffect(device, source, len(source), None, None, 0, None)
    effect.SetBool("skinned", {})
    effect.SetMatrix("bones[0]" if {} else "world", D3DXMatrixIdentity())
    with frame():
        effect.Begin(0), effect.BeginPass(0)
        draw(*wall())
        effect.EndPass(), effect.End()
    """


@pytest.mark.parametrize(
    ("is_skinned", "sets_bones", "unset"),
    [(False, False, []), (True, True, []), (True, False, ["bones"]), (False, True, ["world"])],
)
def test_only_the_matrices_of_the_branch_that_runs_must_be_set(is_skinned, sets_bones, unset, caught):
    with enable_debug_layer():
        execute(program(SWITCHED.format(is_skinned, sets_bones)))
    assert [re.sub(r".*unset-matrix: the pass uses (\w+),.*", r"\1", each) for each in messages(caught)] == unset


def test_a_fix_is_only_offered_for_its_own_cause(device, caught):
    with enable_debug_layer():
        device.SetRenderState(47, 1)
        device.SetTransform(1, D3DMATRIX())
    assert ["ZBIAS" in message for message in messages(caught)] == [True, False]


def test_a_black_screen_is_reported_while_the_program_runs(caught, monkeypatch):
    monkeypatch.setattr(visibility, "PATIENCE", 3)
    with enable_debug_layer():
        variables = execute(program("def show():\n    with frame():\n        draw(*wall(x=50))"))
        counts = [variables["show"]() or len(caught) for _ in range(5)]
    assert counts == [0, 0, 1, 1, 1]


def test_in_a_scene_that_shows_a_line_has_until_the_end(caught, monkeypatch):
    monkeypatch.setattr(visibility, "PATIENCE", 2)
    source = program("""
        for x in (50, 50, 50, 50, 1):
            with frame():
                draw(*wall())
                draw(*wall(x=x))
                draw(*wall(x=-50))  # here
        """)
    with enable_debug_layer():
        execute(source)
        assert not caught
    assert [each.lineno for each in caught] == marked_lines(source)


def test_enabled_in_the_middle_of_a_scene(caught):
    variables = execute(program("device.Clear(0, None, EVERYTHING, 0, 1.0, 0); device.BeginScene()"))
    with enable_debug_layer():
        exec("draw(*wall())", variables)
    assert messages(caught) == []


def test_enabling_twice_warns_once_and_closing_stops_it(device, caught):
    with enable_debug_layer():
        with enable_debug_layer():
            device.SetRenderState(D3DRS_FILLMODE, 0)
        device.SetRenderState(D3DRS_FILLMODE, 0)
    device.SetRenderState(D3DRS_FILLMODE, 0)
    assert len(caught) == 2 and not observers


def test_warnings_can_be_errors_or_be_ignored_by_kind(device):
    with warnings.catch_warnings(), enable_debug_layer():
        warnings.simplefilter("error", DebugWarning)
        warnings.filterwarnings("ignore", "unknown-state")
        device.SetRenderState(47, 1)
        with pytest.raises(DebugWarning, match="state-value"):
            device.SetRenderState(D3DRS_FOGEND, np.int32(5))


LEAKS = """
    kept = new_texture(); kept.Release()
    new_texture()  # The garbage collector takes it.
    buffer = device.CreateIndexBuffer(64, 0, D3DFMT_INDEX16, D3DPOOL_DEFAULT)  # here
    device.GetBackBuffer(0, 0)  # here
    device.Release()
    """
ENABLE = "import d3d2gl.tools; d3d2gl.tools.enable_debug_layer()"


@pytest.mark.parametrize(
    ("first_line", "options", "ending", "is_reported"),
    [
        (ENABLE, [], "", True),
        (ENABLE, [], "1 / 0", False),
        ("", ["-m", "d3d2gl", "run", "--debug"], "", True),
        ("", ["-m", "d3d2gl", "run", "--debug"], "1 / 0", False),
    ],
)
def test_objects_alive_at_exit(first_line, options, ending, is_reported, tmp_path):
    source = first_line + program(LEAKS) + ending
    (tmp_path / "game.py").write_text(source)
    errors = subprocess.run([sys.executable, *options, "game.py"], cwd=tmp_path, capture_output=True, text=True).stderr
    found = [line.partition("game.py:")[2].partition(" from ")[0] for line in errors.splitlines() if "Warning" in line]
    lines = zip(marked_lines(source), ("IndexBuffer", "Surface"), strict=True)
    expected = [f"{line}: DebugWarning: alive-at-exit: an IDirect3D{name}9" for line, name in lines]
    assert found == (expected if is_reported else [])


def test_a_device_alive_at_exit(caught):
    layer = enable_debug_layer()
    variables = execute(program("new_texture().Release()"))
    layer.close(report_leaks=True)
    assert variables and "an IDirect3DDevice9 from this line is alive at exit, with 1 reference" in messages(caught)[0]


def test_the_manual_lists_every_kind():
    manual = (ROOT / "docs/debugging.md").read_text(encoding="utf-8")
    sources = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "d3d2gl/tools").rglob("*.py"))
    kinds = set(re.findall(r'Mistake\(\s*"([a-z-]+)"', sources))
    assert len(kinds) > 20 and {kind for kind in kinds if f"`{kind}`" not in manual} == set()
