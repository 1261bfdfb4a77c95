"""The inspector leads from a pixel to its triangle, its vertices and their matrices."""

import pytest
from inspector_page import ENTER

from d3d2gl.tools.inspector import vertices

#: 400 small squares of a pixel grid, row by row. Square 390 has bone 2 alone, and the others share bones 0 and 1.
SKINNED = """
    import numpy as np
    fvf = D3DFVF_XYZB2 | D3DFVF_LASTBETA_UBYTE4
    corners = CORNERS[:3] + CORNERS[:0:-1]
    data = np.array([
        ((2 * (n % 20 + u), 2 * (n // 20 + v), 0.5), *((1, (2, 3, 0, 0)) if n == 390 else (0.25, (0, 1, 0, 0))))
        for n in range(400) for u, v in corners
    ], fvf_dtype(fvf))
    device.SetFVF(fvf), state(D3DRS_VERTEXBLEND, D3DVBF_1WEIGHTS), state(D3DRS_INDEXEDVERTEXBLENDENABLE, True)
    device.SetTransform(D3DTS_VIEW, D3DXMatrixIdentity())
    device.SetTransform(D3DTS_PROJECTION, D3DXMatrixOrthoOffCenterLH(0, 64, 64, 0, 0, 1))
    for bone, shift in (2, 30), (3, 5), (7, 9):
        device.SetTransform(D3DTS_WORLDMATRIX(bone), D3DXMatrixTranslation(shift, 20, 0))
    device.SetMaterial(WHITE), device.SetSamplerState(2, D3DSAMP_MINFILTER, D3DTEXF_LINEAR)
    with frame():
        draw(D3DPT_TRIANGLELIST, 800, data, 20)
    """


def corners(page):
    """The picked primitive's values, by their name."""
    rows = "[...document.querySelectorAll('.corners tr')].map(row => [...row.cells].map(cell => cell.textContent))"
    return {name: values for name, *values in page.browser.evaluate(rows)}


@pytest.mark.parametrize("pixels", [[], [(50, 58)]], ids=["clicked", "examined"])
def test_a_pixel_leads_to_its_triangle_and_its_matrix(show, browser, pixels):
    page = show(SKINNED, pixels=pixels)
    page.history(50, 58)
    browser.click("#at-pixel .link")
    assert page.texts("#primitive h2") == ["Triangle 780, at pixel (50, 58)"]
    assert corners(page) == {
        "vertex": ["2340", "2341", "2342"],
        "on screenx, y, depth": ["50.0, 58.0, 0.5000", "52.0, 58.0, 0.5000", "50.0, 60.0, 0.5000"],
        "matricesnumber × weight": ["2×1"] * 3,
        "position0FLOAT3 at byte 0": ["20, 38, 0.5", "22, 38, 0.5", "20, 40, 0.5"],
        "blendweight0FLOAT1 at byte 12": ["1"] * 3,
        "blendindices0UBYTE4 at byte 16": ["2, 3, 0, 0"] * 3,
    }
    name, matrix = page.texts("#primitive .pairs td")
    assert name == "D3DTS_WORLDMATRIX(2)" and matrix.split()[12:] == ["30", "20", "0", "1"]
    assert page.texts("#vertices .chosen td:nth-child(2)") == ["2340", "2341", "2342"]
    assert browser.evaluate("byId('outline').firstChild.getAttribute('points')").startswith("50,58 52,58 50,60")


def test_every_vertex_is_on_some_page(show, browser):
    page = show(SKINNED)
    assert page.tab("vertices")[1][:4] == ["0", "0", "0.0, 0.0, 0.5000", "0×0.25, 1×0.75"]
    browser.click("#later")
    assert page.texts("#page") == ["97–192 of 2,400, in the order of drawing"]
    browser.type("#go-to", f"799{ENTER}")
    assert page.texts("#vertices td:nth-child(2)")[-1] == "2399" and browser.evaluate("byId('later').disabled")
    browser.click("#vertices tr:nth-child(5)")
    assert page.texts("#primitive h2") == ["Triangle 769"]


def test_states_that_a_draw_does_not_use_are_set_apart(show, browser):
    page = show(SKINNED)
    assert [name for name, _ in page.tab("state") if "D3DRS" not in name] == [
        "D3DTS_PROJECTION",
        "D3DTS_WORLDMATRIX(2)",
    ]
    browser.click("#unused summary")
    browser.wait_for("document.querySelector('#unused td')")
    assert page.texts("#unused td:first-child") == [
        "D3DSAMP_MINFILTER [2]", "D3DTS_WORLDMATRIX(3)", "D3DTS_WORLDMATRIX(7)", "Material Diffuse", "Material Ambient",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("depths", "setup", "number"),
    [((0, 1), "", 0), ((1, 0), "", 2), ((0, 1), "state(D3DRS_ZENABLE, False)", 2), ((1, -9), "", 0)],
)
def test_of_several_triangles_the_one_that_shows_is_picked(show, depths, setup, number):
    page = show(f"""
        {setup}
        corners = CORNERS[:3] + CORNERS[:0:-1]
        culled = wall(z=-1, corners=BACKWARDS[:3])[2]
        with frame():
            draw(D3DPT_TRIANGLELIST, 5, b"".join(wall(z=z, corners=corners)[2] for z in {depths}) + culled, 16)
        """)
    page.history(31, 28)
    assert page.texts("#at-pixel .link") == [f"triangle {number}"]


def test_a_floor_that_runs_behind_the_camera(show):
    page = show("""
        device.SetFVF(D3DFVF_XYZ)
        with frame():
            draw(D3DPT_TRIANGLESTRIP, 2, struct.pack("12f", -9, -1, 9, 9, -1, 9, -9, -1, -9, 9, -1, -9), 12)
        """)
    for at, number in ((5, 40), 0), ((60, 60), 1):
        page.history(*at)
        assert page.texts("#at-pixel .link") == [f"triangle {number}"]


INSTANCED = """
    import numpy as np
    elements = (0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0), (1, 4, D3DDECLTYPE_FLOAT16_2, 0, 5, 0)
    shifts = np.array([(9, 9, x, 0) for x in (-0.75, -0.25, 0.25, 0.75)], "f2").tobytes()
    device.SetStreamSource(1, new_buffer((0, 0, shifts, 8)), 0, 8)
    new_buffer(wall(side=0.4, z=0.5))
    indices = device.CreateIndexBuffer(12, 0, D3DFMT_INDEX16, D3DPOOL_MANAGED)
    indices.Lock()[:] = struct.pack("6H", 0, 1, 2, 3, 2, 1)
    indices.Unlock(), device.SetIndices(indices)
    declaration = [*(D3DVERTEXELEMENT9(*each) for each in elements), D3DDECL_END()]
    device.SetVertexDeclaration(device.CreateVertexDeclaration(declaration))
    assemble("vs_2_0 dcl_position v0 dcl_texcoord v1 mov r0, v0 add r0.xy, r0, v1 mov oPos, r0")
    device.SetStreamSourceFreq(0, D3DSTREAMSOURCE_INDEXEDDATA | 4)
    device.SetStreamSourceFreq(1, D3DSTREAMSOURCE_INSTANCEDATA | 1)
    with frame():
        device.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, 4, 0, 2)
        assert (device.GetStreamSourceFreq(0) & 7, device.GetStreamSource(1)[1], device.GetIndices()) == (4, 0, indices)
    """


@pytest.mark.parametrize("pixels", [[], [(43, 35)]], ids=["clicked", "examined"])
def test_a_pixel_leads_to_its_instance(show, browser, pixels):
    page = show(INSTANCED, pixels=pixels)
    page.history(43, 35)
    browser.click("#at-pixel .link")
    assert page.texts("#primitive h2") == ["Triangle 1 of instance 2, at pixel (43, 35)"]
    assert corners(page)["texcoord0FLOAT16_2 at stream 1, byte 4"] == ["0.25, 0"] * 3
    assert corners(page)["vertex"] == ["3", "2", "1"] and page.flagged == []


def test_vertices_past_the_end_are_named(show):
    page = show("new_buffer(sprite())\nwith frame(): device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 1, 2)")
    assert [row[1] for row in page.tab("vertices")[1:]] == ["1", "2", "3", "past the end"]
    assert "StartVertex 1" in page.texts("#panel p")[0]


def test_past_the_budget_an_examined_draw_keeps_its_vertices(show, monkeypatch):
    monkeypatch.setattr(vertices, "VERTEX_BUDGET", 150)
    page = show("with frame(): draw(*sprite(40)), draw(*sprite())", pixels=[(10, 10)])
    assert page.tab("vertices")
    page.choose(2)
    assert page.tab("vertices") == [] and "no space left" in page.texts("#panel")[0]
