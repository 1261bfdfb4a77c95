"""The inspector blames the draw that is wrong, and says what each call wrote."""

import pytest
from inspector_page import record

HELPER = """
    def triangle(x):
        draw(D3DPT_TRIANGLELIST, 1, *wall(x=x)[2:])

    for _ in range(3):
        with frame():
            state(D3DRS_LIGHTING, False), state(D3DRS_CULLMODE, D3DCULL_CCW)
            triangle(-0.6)
            {}
            triangle(0.6)
    """


@pytest.mark.parametrize(
    ("mistake", "words"),
    [("state(D3DRS_LIGHTING, True)", "no light is enabled"), ("state(D3DRS_CULLMODE, D3DCULL_CW)", "is culled")],
)
def test_of_two_draws_by_one_helper_only_the_wrong_one_is_flagged(show, mistake, words):
    page = show(HELPER.format(mistake), frame=3)
    assert (page.flagged, page.chosen) == ([3], 3) and words in page.texts("#call .warning")[0]
    assert [text.split("  ")[1] for text in page.texts(".row .source")[1:3]] == ["triangle(-0.6)", "triangle(0.6)"]
    assert page.texts("#call pre")[1] == "triangle(0.6)" and page.texts("#all-warnings") == ["⚠ 1 warning"]
    page.choose(2)
    assert page.texts("#call .note") == []


def test_through_two_helpers_rows_show_the_callers_and_the_culled_draw_is_marked(show):
    page = show("""
        def inner(**place):
            draw(*wall(side=0.5, **place))

        def outer(**place):
            inner(**place)

        with frame():
            outer(x=-1)
            outer(x=0, corners=BACKWARDS)
            outer(x=1)
        """)
    sources = [text.split("  ")[1] for text in page.texts(".row .source")[1:4]]
    assert sources == ["outer(x=-1)", "outer(x=0, corners=BACKWARDS)", "outer(x=1)"] and page.flagged == [3]


def test_corners_that_hash_alike_are_not_shared(show):
    page = show("""
        def triangle(x, *others):
            device.SetFVF(D3DFVF_XYZ)
            draw(D3DPT_TRIANGLELIST, 1, struct.pack("9f", x, 0, 3, *others), 12)

        with frame():
            triangle(-2, -1.5, 1, 3, -1.5, 0, 3)
            triangle(-1, -0.5, 0, 3, -0.5, 1, 3)
        """)
    assert page.flagged == [3]


@pytest.mark.parametrize(
    ("states", "depths", "samples"),
    [
        ("", (0.2, 0.8), 256),
        ("", (0.8, 0.2), 512),
        ("state(D3DRS_STENCILENABLE, 1), state(D3DRS_STENCILFUNC, 3), state(D3DRS_STENCILPASS, 7)", (0.8, 0.2), 256),
    ],
)
def test_a_draw_that_hides_itself_counts_as_a_query_does(states, depths, samples, show):
    page = show(f"""
        {states}
        corners = CORNERS[:3] + CORNERS[:0:-1]
        with frame():
            draw(D3DPT_TRIANGLELIST, 4, b"".join(sprite(z=z, corners=corners)[2] for z in {depths}), 28)
        """)
    assert f" {samples} samples passed" in page.texts("#call")[0]


def test_a_blank_back_buffer_marks_present(show):
    page = show("""
        device.SetRenderTarget(0, device.CreateRenderTarget(64, 64, D3DFMT_A8R8G8B8, 0, 0, False))
        with frame():
            draw(*sprite())
        """)
    assert page.flagged == [3] and page.texts("#call .warning strong") == ["back-buffer"]
    assert page.texts("#all-warnings") == ["⚠ 1 warning"]


def test_a_failure_that_is_returned_as_an_hresult_is_listed_once():
    recording = record("""
        from d3d2gl.observer import tolerate
        with frame():
            for call in lambda: draw(99, 2, *sprite()[2:]), lambda: D3DXCreateBox(device, -1, 1, 1):
                try:
                    call()
                except D3DError as error:
                    tolerate("failed-call", str(error))
        """)
    assert [event["name"] for event in recording["events"] if "error" in event] == ["DrawPrimitiveUP", "D3DXCreateBox"]
    assert [warning["events"] for warning in recording["warnings"]] == [[1], [2]]


def test_a_mistake_of_an_earlier_frame_flags_no_draw(show):
    body = """
        for is_lit in (True, False):
            with frame():
                state(D3DRS_LIGHTING, is_lit)
                draw(*wall())
        """
    page = show(body, frame=2)
    page.tab("warnings")
    assert page.flagged == [] and "in an earlier frame" in page.texts("#panel .warning")[0]


def test_a_light_that_was_switched_off(show):
    page = show("""
        ball, _ = D3DXCreateSphere(device, 0.5, 8, 8)
        state(D3DRS_LIGHTING, True), device.SetMaterial(WHITE)
        with frame():
            device.LightEnable(0, True)
            ball.DrawSubset(0)
            device.LightEnable(0, False)
            draw(*wall(x=1, colour=0xFFFF0000))
        """)
    assert page.flagged == [3] and page.texts("#call .warning strong") == ["no-light"]


def test_lighting_that_comes_on_in_a_late_frame(show):
    body = """
        for number in range(1, 11):
            with frame():
                state(D3DRS_LIGHTING, number >= 6)
                draw(*wall())
        """
    page = show(body, frame=10)
    assert page.flagged == [2] and page.texts("#call .warning strong") == ["no-light"]


def test_alpha_of_zero_a_zero_mask_and_culling_in_a_query(show):
    page = show("""
        query = device.CreateQuery(D3DQUERYTYPE_OCCLUSION)
        with frame():
            state(D3DRS_ALPHABLENDENABLE, True)
            state(D3DRS_SRCBLEND, D3DBLEND_SRCALPHA), state(D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA)
            draw(*sprite(colour=0x00FF0000))
            draw(*sprite(colour=0x80FF0000))
            state(D3DRS_COLORWRITEENABLE, 0)
            draw(*sprite())
            state(D3DRS_ZENABLE, False)
            draw(*sprite())
            state(D3DRS_COLORWRITEENABLE, 15)
            query.Issue(D3DISSUE_BEGIN)
            draw(*wall(corners=BACKWARDS))
            query.Issue(D3DISSUE_END)
        """)
    assert page.texts(".row .result")[1:6] == ["transparent", "256 px", "256 px depth", "no-colour", "culled"]
    assert page.flagged == [2, 5]  # The fourth may be a depth pass.
    for number, words in {2: "an alpha of 0", 4: "D3DRS_COLORWRITEENABLE is 0", 6: "faces away"}.items():
        page.choose(number)
        assert words in page.texts("#call .note")[0]
    page.browser.click("#all-unseen")
    assert page.texts(".row .number") == ["2", "4", "5", "6"]


STILL = """
    parameters.MultiSampleType, parameters.Flags = {}, 0
    device.Reset(parameters)
    target = device.CreateRenderTarget(32, 32, D3DFMT_A8R8G8B8, 0, 0, False)
    back = device.GetRenderTarget(0)
    for _ in range(2):
        with frame():
            draw(*sprite(colour=0xFF000040))  # The background's colour
            draw(*sprite(15.5, 7.5, colour=0xFF000040, z=0.7))  # Half of it lies behind that.
            device.StretchRect(back, None, target, (0, 0, 8, 4), D3DTEXF_NONE)
            device.ColorFill(target, (1, 1, 4, 4), 0xFF000040)
            device.Clear(2, [(0, 0, 5, 5), (60, 60, 99, 99)], D3DCLEAR_TARGET, 0xFF000040, 1.0, 0)
    """


@pytest.mark.parametrize("samples", [0, 4])
def test_a_still_scene_counts_what_each_call_wrote(show, samples):
    page = show(STILL.format(samples), frame=2)
    assert page.texts(".row .result") == ["4,096 px", "256 px", "128 px", "32 px", "9 px", "41 px", ""]
    assert page.history(40, 40) == [(1, "0xFF000040")] and page.texts(".step .same") == ["(as before)"]
    assert [[number for number, _ in page.history(x, 10)] for x in (20, 28)] == [[1, 2], [1, 3]]


def test_a_failure_that_the_application_catches_has_its_message(show):
    page = show("""
        with frame():
            for call in (lambda: draw(99, 2, *sprite()[2:]), lambda: device.SetTexture(0, "grass.png")):
                try:
                    call()
                except (D3DError, TypeError):
                    pass
            draw(*sprite())
        """)
    assert page.texts(".row .result")[1:4] == ["failed", "failed", "256 px"] and page.chosen == 2
    assert "PrimitiveType is 99" in page.texts("#call .error")[0]
    page.choose(3)
    assert "TypeError: SetTexture: pTexture must be" in page.texts("#call .error")[0]


def test_targets_from_one_line_have_two_names_and_a_texture_leads_to_its_draw(show):
    page = show("""
        first, second = (device.CreateTexture(32, 32, 1, 1, D3DFMT_X8R8G8B8, D3DPOOL_DEFAULT) for _ in range(2))
        back = device.GetRenderTarget(0)
        with frame():
            for target, texture in (first, second), (second, first), (None, second):
                device.SetRenderTarget(0, target.GetSurfaceLevel(0) if target else back)
                device.SetTexture(0, texture)
                draw(*sprite())
        """)
    assert [name[:14] for name in page.texts("#target option")[3:]] == ["Texture 1 from", "Texture 2 from"]
    page.tab("textures")
    for number in (3, 2):
        page.browser.click("#panel .link")
        assert page.chosen == number
        assert page.texts("#target option:checked")[0].startswith(f"Texture {number - 1} ")
    assert "Nothing has drawn to it yet" in page.texts("#panel")[0]


def test_a_sloppy_draw_carries_its_own_warning():
    recording = record("""
        new_buffer(sprite())
        with frame():
            for count in (2, 200):
                device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, count)
        """)
    assert ["flags" in event for event in recording["events"]] == [False, False, True, False]
    assert recording["events"][2]["changes"][0]["pixels"] == 256


def test_at_a_pixel_each_draw_gives_its_colour_or_the_test_that_it_fails(show):
    body = """
        with frame():
            draw(*sprite(colour=0xFF336699))
            draw(*sprite(40, 40))
            draw(*sprite(colour=0xFFFF0000, z=0.9))
            draw(*sprite(corners=BACKWARDS))
            near, far = (sprite(colour=colour, z=z)[2][:84] for colour, z in ((0xFF00FF00, 0.1), (0xFF0000FF, 0.2)))
            draw(D3DPT_TRIANGLELIST, 2, near + far, 28)
            assemble("ps_2_0 \\n def c0, -1, 0, 0, 0 \\n mov r0, c0 \\n texkill r0 \\n mov oC0, r0")
            draw(*sprite(z=0))
        """
    page = show(body, pixels=[(10, 10), (500, 500)])
    page.browser.wait_for("/written by 3/.test(byId('history-title').textContent)")
    assert page.chosen == 6 and page.texts(".step .number") == ["1", "2", "4", "5", "6", "7"]
    assert page.texts(".rejected .flag") == [
        "fails the depth test",
        "faces away, and is culled",
        "is discarded by the pixel shader",
    ]
    for number, colour in {2: "0.2, 0.4, 0.6, 1", 4: "1, 0, 0, 1", 6: "0, 1, 0, 1"}.items():
        page.choose(number)
        assert page.texts("#panel .output")[0].endswith(colour)


def test_a_depth_resolve_is_listed_as_what_wrote_its_texture():
    recording = record("""
        device.SetTexture(0, device.CreateTexture(64, 64, 1, D3DUSAGE_DEPTHSTENCIL, D3DFMT_INTZ, D3DPOOL_DEFAULT))
        with frame(z=0.75):
            state(D3DRS_POINTSIZE, 0x7FA05000)
            draw(*sprite())
        """)
    _, resolve, drawn, _ = recording["events"]
    (bound,) = recording["pool"][drawn["textures"]]
    assert resolve["name"] == "SetRenderState" and recording["pool"][bound["texture"]]["drawnBy"][0] == 1


@pytest.mark.parametrize("stand_in", ["16, 16, D3DFMT_NULL", "1, 1, D3DFMT_X8R8G8B8"])
def test_a_depth_pass_with_a_stand_in_target(stand_in):
    body = f"""
        device.Clear(0, None, EVERYTHING, 0, 0.5, 0)
        device.SetRenderTarget(0, device.CreateRenderTarget({stand_in}, 0, 0, False))
        device.SetViewport((0, 0, 64, 64, 0, 1)), state(D3DRS_COLORWRITEENABLE, 0)
        device.BeginScene()
        draw(*sprite(31.5, 31.5))
        """
    _, event = record(body, pixels=[(40, 40)])["events"]
    assert [(change["pixels"], change["box"]) for change in event["changes"]] == [(256, [32, 32, 16, 16])]
    assert "flags" not in event and event["pixels"][0]["fragments"][0]["output"] == "1, 1, 1, 1"
