"""--pixel takes a draw apart: which primitives cover the pixel, and what becomes of each."""

import pytest
from inspector_page import record
from small_programs import execute, program, recording_frame

from d3d2gl import D3DMULTISAMPLE_NONMASKABLE, surface_to_array
from d3d2gl.tools.inspector import pixel

#: Each square is two triangles, and its shader shows its red.
SQUARES = """
    (parameters.MultiSampleType, parameters.MultiSampleQuality), parameters.Flags = {multisampling}, 0
    device.Reset(parameters)
    compile_pixel_shader("float4 main(float4 c : COLOR) : COLOR {{ float red = c.r * 255; return red / 255; }}")
    {setup}
    def squares(*each):
        corners = CORNERS[:3] + CORNERS[:0:-1]
        data = b"".join(sprite(x, 0, 40, red << 16, z, corners=corners)[2] for x, z, red in each)
        draw(D3DPT_TRIANGLELIST, 2 * len(each), data, 28)
    with frame():
        {draws}
    """
SCATTERED = """
    import random
    parameters.MultiSampleType, parameters.Flags = 4, 0
    device.Reset(parameters)
    chance, centres = random.Random(1), [(x, y) for x in (0, 21, 32, 43) for y in (0, 30, 35)] * 10
    device.SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE), state(D3DRS_SHADEMODE, D3DSHADE_FLAT)
    data = b"".join(
        struct.pack("4fI", chance.gauss(x, 1.2), chance.gauss(y, 1.2), chance.random(), 1, chance.getrandbits(32))
        for x, y in centres for _ in range(3)
    )
    with frame():
        draw(D3DPT_TRIANGLELIST, len(centres), data, 20)
    """
FOUR = 4, 0
ONCE_A_PIXEL = "state(D3DRS_STENCILENABLE, 1), state(D3DRS_STENCILFUNC, D3DCMP_EQUAL), state(D3DRS_STENCILPASS, 7)"
DEPTH_TEXTURE = "device.SetDepthStencilSurface(device.CreateTexture(64, 64, 1, 2, D3DFMT_INTZ, 0).GetSurfaceLevel(0))"


def squares(draws, multisampling=(0, 0), setup=""):
    return SQUARES.format(draws=draws, multisampling=multisampling, setup=setup)


def examined(body, at=(20, 5)):
    (found,) = record(body, pixels=[at])["events"][-2].get("pixels", [None])
    return found


def fates(found):
    """Each fragment's primitive, its rejection or the samples that it keeps, and its red if it was followed."""
    return [
        (each["number"], each["rejection"] or each["kept"], "steps" in each and each["steps"][1]["value"])
        for each in found["fragments"]
    ]


def test_on_a_multisampled_edge_each_triangle_has_its_own_values(show):
    """The near square starts to the right of the pixel's centre, which only the far one covers."""
    page = show(squares("squares((0, 0.8, 10), (20.05, 0.2, 200))", FOUR), pixels=[(20, 5)])
    assert page.texts(".fragment") == [
        "Triangle 0 writes 4 of the pixel's 4 samples, and is the last at 2.",
        "Triangle 2 writes 2 of the pixel's 4 samples.",
    ]
    assert [text for text in page.texts(".values div") if text.startswith("red")] == ["red = 10", "red = 200"]


@pytest.mark.parametrize("multisampling", [FOUR, (D3DMULTISAMPLE_NONMASKABLE, 1)])
def test_an_earlier_draw_hides_some_samples(multisampling):
    body = squares("squares((20.05, 0.1, 1)), squares((0, 0.5, 10))", multisampling)
    assert fates(examined(body)) == [(0, 2, "10")]


def test_the_fragments_that_stay_add_up_to_the_picture():
    places = [(x, y) for x in (0, 21, 32, 43) for y in (0, 30, 35)]
    with recording_frame(pixels=places) as recorder:
        variables = execute(program(SCATTERED))
    picture, most = surface_to_array(variables["device"]), 0
    for found in recorder.events[1]["pixels"]:
        kept = [each for each in found["fragments"] if each["kept"]]
        red = sum(each["kept"] * float(each["output"].split(",")[0]) for each in kept) / 4
        assert picture[found["y"], found["x"], 0] == pytest.approx(255 * red, abs=1.1)
        most = max(most, len(kept))
    assert most >= 3


def test_a_neighbours_samples_do_not_count():
    assert examined(squares("squares((-20.55, 0.5, 10))", FOUR)) is None


@pytest.mark.parametrize(
    ("setup", "expected"),
    [
        ("", [(0, 0, False), (2, 1, "20"), (4, "fails the depth test", False)]),
        (DEPTH_TEXTURE, [(0, 0, False), (2, 1, "20"), (4, "fails the depth test", False)]),
        ("state(D3DRS_ZWRITEENABLE, False)", [(0, 0, False), (2, 0, False), (4, 1, "30")]),
        ("state(D3DRS_ZENABLE, False)", [(0, 0, False), (2, 0, False), (4, 1, "30")]),
        ("state(D3DRS_ALPHABLENDENABLE, True)", [(0, 0, "10"), (2, 1, "20"), (4, "fails the depth test", False)]),
        (ONCE_A_PIXEL, [(0, 1, "10"), (2, "fails the stencil test", False), (4, "fails the stencil test", False)]),
    ],
)
def test_triangles_meet_the_tests_in_their_order(setup, expected):
    assert fates(examined(squares("squares((0, 0.5, 10), (0, 0.2, 20), (0, 0.4, 30))", setup=setup))) == expected


def test_the_stencil_that_earlier_draws_left_counts():
    body = squares("squares((0, 0.5, 10)), squares((0, 0.2, 20))", FOUR, ONCE_A_PIXEL)
    assert fates(examined(body)) == [(0, "fails the stencil test", "20")]


@pytest.mark.parametrize(
    ("call", "at", "number"),
    [
        ("draw(*sprite(0, 0, 40))", (35, 35), 1),
        ("draw(D3DPT_TRIANGLEFAN, *sprite(0, 0, 40, corners=[(0, 0), (1, 0), (1, 1), (0, 1)])[1:])", (5, 35), 1),
        ("draw(D3DPT_LINESTRIP, 3, *sprite(0, 0, 40)[2:])", (20, 40), 2),
        ("new_buffer(sprite(0, 0, 40)), device.DrawPrimitive(D3DPT_POINTLIST, 1, 3)", (40, 40), 2),
        ("new_buffer(sprite(0, 0, 40)), device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 99)", (35, 35), 1),
    ],
)
def test_every_kind_of_primitive(call, at, number):
    (fragment,) = examined(f"with frame(): {call}", at)["fragments"]
    assert (fragment["number"], fragment["kept"], fragment["output"]) == (number, 1, "1, 1, 1, 1")


def test_a_trace_that_fails_says_so(show):
    """With alpha to coverage, a traced value whose fourth number is 0 writes no sample."""
    body = squares("squares((0, 0.5, 255))", FOUR, "state(D3DRS_POINTSIZE, MAKEFOURCC(*'A2M1'))")
    page = show(body, pixels=[(20, 5)])
    assert "The trace failed" in page.texts("#panel")[0] and page.texts(".values") == []


def test_very_many_layers_are_cut_short(monkeypatch):
    monkeypatch.setattr(pixel, "MOST_FRAGMENTS", 3)
    found = examined(squares("squares(*[(0, 0.5, 1)] * 5)"))
    assert len(found["fragments"]) == 3 and "first 3" in found["note"]
