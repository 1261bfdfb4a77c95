"""The inspector's page: its layout, its keys, and its views of depth, floats and events."""

import pytest
from inspector_page import DOWN, PAGE_DOWN

SCENE = """
    device.SetTransform(D3DTS_WORLD, D3DXMatrixRotationYawPitchRoll(1e-5, 0.2, 0.3) * D3DXMatrixTranslation(0, 0, 1))
    with frame():
        for n in range(12):
            draw(
                *wall(x=n / 10),
            )
    """


def test_panes_stack_in_a_narrow_window(show, browser):
    page = show(SCENE, size=(640, 800))
    calls, picture, details = map(browser.box, ("nav", "main", "#panel"))
    assert calls["bottom"] <= picture["top"] + 1 and picture["bottom"] <= details["top"] + 1
    assert details["right"] <= 640 and browser.evaluate("document.documentElement.scrollWidth") <= 640
    assert page.tab("state")


@pytest.mark.parametrize("size", [(1280, 720), (910, 600)])
def test_a_matrix_shows_four_columns(show, browser, size):
    show(SCENE, size=size)
    cells = [browser.box(f".matrix span:nth-child({n})") for n in range(1, 6)]
    assert [cell["top"] == cells[0]["top"] for cell in cells] == [True] * 4 + [False]
    assert cells[3]["right"] <= size[0] and browser.evaluate("byId('panel').scrollWidth <= byId('panel').clientWidth")


@pytest.mark.parametrize("clicked", ["#tab-shaders", "#panel pre"])
def test_page_down_scrolls_shader_text(show, browser, clicked):
    page = show(SCENE, size=(1280, 500))
    page.choose(2)
    page.tab("shaders")
    browser.click(clicked)
    before = browser.evaluate("byId('panel').scrollTop")
    browser.press(PAGE_DOWN)
    browser.wait_for(f"byId('panel').scrollTop > {before}")
    assert page.chosen == 2


def test_down_moves_a_focused_dropdown_and_otherwise_the_call(show, browser):
    page = show(SCENE)
    page.choose(2)
    for name, value in ("view", "before"), ("zoom", "1"), ("target", "1"):
        browser.evaluate(f"byId('{name}').focus()")
        browser.press(DOWN)
        assert page.chosen == 2 and browser.evaluate(f"byId('{name}').value") == value
    page.tab("vertices")
    browser.press(DOWN)
    browser.press(DOWN)
    assert page.chosen == 4


def test_a_filter_without_a_match_says_so(show, browser):
    page = show(SCENE)
    assert not page.is_in_view("#no-match")
    browser.type("#filter", "teapot")
    assert page.is_in_view("#no-match") and page.texts(".row") == []


def test_a_link_lifts_a_filter_that_hides_its_call(show, browser):
    page = show(SCENE)
    browser.type("#filter", "wall")
    page.history(32, 32)
    browser.click(".step:nth-child(2)")
    assert browser.evaluate("byId('filter').value") == "wall"
    browser.click(".step")
    assert page.texts(".row[aria-selected=true] .name") == ["Clear"] and page.is_in_view(".row[aria-selected=true]")


def test_reloading_keeps_what_was_chosen(show, browser):
    page = show(SCENE)
    browser.type("#filter", "wall(")
    page.choose(5)
    page.show_surface("Depth")
    browser.click("#view [value=before]")
    page.tab("vertices")
    page.history(30, 31)
    browser.wait_for("location.hash.includes('pixel=30')")
    browser.send("/refresh", {})
    page.wait()
    assert page.chosen == 5 and page.texts("#tabs [aria-selected=true]") == ["Vertices"]
    assert browser.evaluate("['filter', 'view', 'target'].map(id => byId(id).value)") == ["wall(", "before", "1"]
    assert page.texts("#history-title")[0].startswith("Pixel (30, 31) of Depth")


@pytest.mark.parametrize(
    ("address", "chosen"),
    [("call=999", 13), ("call=length", 13), ("call=2&tab=constructor&view=x&surface=9&pixel=900,1&filter=<b>", 2)],
)
def test_an_address_that_does_not_fit_the_recording(show, browser, tmp_path, address, chosen):
    page = show(SCENE)
    browser.send("/url", {"url": "about:blank"})
    browser.send("/url", {"url": f"{(tmp_path / 'page.html').as_uri()}#{address}"})
    page.wait()
    assert page.chosen == chosen and page.texts("b") == []


WRONG = """
    def show_wall():
        draw(
            *wall(),
        )

    with frame():
        draw(*sprite())
        state(D3DRS_LIGHTING, True), device.SetTexture(0, new_texture())
        show_wall()
        state(D3DRS_LIGHTING, False), device.SetTexture(0, None)
        for _ in range(9):
            draw(*sprite())
    """


@pytest.mark.parametrize("size", [(1280, 720), (640, 720)])
def test_warnings_can_be_read_and_are_scrolled_to(show, browser, size):
    page = show(WRONG, size=size)
    assert page.is_in_view("#call .warning") and page.is_in_view("#call .warning + .warning")
    page.choose(4)
    browser.click("#all-warnings")
    assert page.is_in_view("#panel .warning") and page.is_in_view("#panel .warning + .warning")
    browser.click("#panel .link")
    assert page.chosen == 3 and page.is_in_view("#call h2")


def test_zooming_stays_on_the_marked_pixel(show, browser):
    page = show(
        "parameters.BackBufferWidth = parameters.BackBufferHeight = 400; device.Reset(parameters)\nwith frame(): 0"
    )
    page.history(300, 330)
    for zoom in (8, 16, 4):
        browser.click(f"#zoom [value='{zoom}']")
        marker, stage = browser.box("#marker"), browser.box("#stage")
        assert abs(marker["x"] - stage["x"] - stage["width"] / 2) < 20
        assert abs(marker["y"] - stage["y"] - stage["height"] / 2) < 20


def test_the_filter_finds_a_call_by_its_number(show, browser):
    page = show(SCENE)
    browser.type("#filter", "12")
    assert page.texts(".row .number") == ["12"] and page.chosen == 12


def test_a_calls_whole_text_and_the_defaults(show, browser):
    page = show(SCENE)
    assert page.texts("#call pre") == ["draw(\n    *wall(x=n / 10),\n)"]
    assert "D3DRS_CULLMODE" not in dict(page.tab("state"))
    browser.click("#defaults")
    states = dict(page.tab("state"))
    assert [states[name] for name in ("D3DRS_CULLMODE", "D3DRS_LIGHTING", "D3DTSS_COLOROP [1]")] == [
        "D3DCULL_CCW",
        "FALSE",
        "D3DTOP_DISABLE",
    ]


def test_depth_and_stencil_have_pictures_and_histories(show, browser):
    page = show("""
        state(D3DRS_STENCILENABLE, True), state(D3DRS_STENCILREF, 6)
        state(D3DRS_STENCILPASS, D3DSTENCILOP_REPLACE), state(D3DRS_STENCILZFAIL, D3DSTENCILOP_DECR)
        with frame():
            draw(*sprite(z=0.5))
            draw(*sprite(31.5, z=0.25))
            draw(*sprite(side=4, z=0.75))
        """)
    page.show_surface("Depth buffer")
    assert [page.colour(x, 10)[0] for x in (0, 10, 40)] == [255, 227, 0]  # 0.25 to 0.5, and an eighth more
    assert [(number, round(float(depth), 5)) for number, depth in page.history(10, 10)] == [(1, 1), (2, 0.5)]
    page.show_surface("Stencil buffer")
    assert page.history(10, 10) == [(1, "0"), (2, "6"), (4, "5")]
    page.choose(3)
    assert [page.colour(x, 10)[0] for x in (0, 10)] == [0, 255]
    assert page.texts(".row .result")[3] == "16 px stencil"


def test_a_float_target_has_a_range_and_marks_nan(show, browser):
    page = show("""
        device.SetRenderTarget(0, device.CreateRenderTarget(64, 64, D3DFMT_A16B16G16R16F, 0, 0, False))
        assemble("ps_2_0 \\n mov oC0, c0")
        with frame():
            for n, red in enumerate((2, 8, float("inf"), float("nan"))):
                device.SetPixelShaderConstantF(0, (red, 0.5, 0, 1), 1)
                draw(*sprite(16 * n - 0.5))
        """)
    assert page.chosen == 5 and page.flagged[0] == 5 and "NaN in 256 pixels" in page.texts("#call .warning")[0]
    assert [page.colour(x, 10) for x in (0, 40, 60)] == [(255, 128, 0), (0, 255, 255), (255, 0, 255)]
    assert page.texts("#legend") == ["256 NaN256 infinite"]
    browser.type("#high", "0")
    assert [page.colour(x, 10)[0] for x in (0, 20)] == [51, 204]
    browser.click("#fit-range")
    assert [page.colour(x, 10)[0] for x in (0, 20)] == [64, 255]
    assert page.history(20, 10)[1] == (3, "8, 0.5, 0, 1")


def test_events_group_the_calls(show, browser):
    body = """
        D3DPERF_SetOptions(0)
        D3DPERF_BeginEvent(0, "level")
        for _ in range(2):
            with frame():
                D3DPERF_BeginEvent(0xFFFF0000, "<b>world")
                draw(*wall())
                D3DPERF_SetMarker(0, "half way")
                D3DPERF_BeginEvent(0, "trees")
                draw(*wall(x=1))
                D3DPERF_EndEvent(), D3DPERF_EndEvent()
                draw(*sprite())
        D3DPERF_EndEvent()
        """
    page = show(body, frame=2)
    levels = browser.evaluate("[...byId('rows').children].map(row => Number(row.ariaLevel))")
    names = [name.removesuffix("PrimitiveUP") for name in page.texts("#rows .name")]
    assert list(zip(names, levels, strict=True)) == [
        ("level", 1), ("Clear", 2), ("<b>world", 2), ("Draw", 3), ("half way", 3), ("trees", 3), ("Draw", 4),
        ("Draw", 2), ("Present", 2),
    ]  # fmt: skip
    browser.click(".group:nth-child(3)")
    page.choose(1)
    browser.press(DOWN)
    assert page.texts(".row .number") == ["1", "4", "5"] and page.chosen == 4
    browser.type("#filter", "trees")
    assert page.texts("#rows .name") == ["level", "<b>world", "trees", "DrawPrimitiveUP"]


def test_constants_by_name_and_type(show):
    page = show("""
        from shaders import ctab
        source = "vs_3_0 dcl_position v0 dcl_position o0 mov o0, v0"
        body, _ = D3DXAssembleShader(source, len(source), None, None, 0)
        code = ctab.shader_with(ctab.EVERY_KIND)[:-4] + bytes(body)[4:]
        table = D3DXGetShaderConstantTable(code)
        device.SetVertexShader(device.CreateVertexShader(code))
        for name in ("world", "by_rows", "by_columns", "trimmed"):
            table.SetMatrix(device, name, list(range(16)))
        table.SetDefaults(device)
        table.SetVector(device, "lights[1].direction", (7, 8, 9))
        with frame():
            draw(*wall())
        """)
    constants = dict(page.tab("constants"))
    assert constants["world float4x4, c0–3"].split() == list(map(str, range(16)))
    for name in ("by_rows float2x3, c4–5", "by_columns float2x3, c6–8"):
        assert constants[name].split() == ["0", "1", "2", "4", "5", "6"]
    assert constants["trimmed float4x4, c16–18"].split()[-3:] == ["12", "13", "14"]
    assert [
        constants[name]
        for name in ("time float, c20", "lights[1].direction float3, c33", "count int, i1", "flags[2] bool, b4")
    ] == ["2.5", "7, 8, 9", "7", "true"]
