"""python -m d3d2gl inspect, and its page in a browser"""

import os
import subprocess
import sys

import pytest
from inspector_page import Page, record
from robustness.api_walk import Walk, drawing_calls, public_calls, scratch_surroundings
from small_programs import marked_lines, program, recording_frame

from d3d2gl.tools.cli import main
from d3d2gl.tools.inspector import targets

MARKUP = "</script><!--<script><img src=x onerror=\"document.title='ran'\">$data &amp; é"
NAME = "game & co.py" if os.name == "nt" else "<b>game & co.py"
GAME = program(f"""
    import sys
    target = device.CreateTexture(32, 32, 1, D3DUSAGE_RENDERTARGET, D3DFMT_X8R8G8B8, D3DPOOL_DEFAULT)
    back = device.GetRenderTarget(0)
    state(D3DRS_ZENABLE, False)
    for red in range(0x10, 0x100, 0x10):
        with frame():
            draw(*sprite(colour=0xFF000000 | red << 16))  # {MARKUP} # here
            state(D3DRS_ALPHABLENDENABLE, True)
            state(D3DRS_DESTBLEND, D3DBLEND_ONE)
            draw(D3DPT_TRIANGLELIST, 1, *sprite(15.5, 15.5, colour=int(sys.argv[-1], 16))[2:])  # here
            state(D3DRS_ALPHABLENDENABLE, False)
            draw(*sprite(corners=BACKWARDS))  # here
            device.SetRenderTarget(0, target.GetSurfaceLevel(0))
            device.Clear(0, None, D3DCLEAR_TARGET, 0xFF000000 | red, 1.0, 0)
            device.SetRenderTarget(0, back)
            device.StretchRect(target.GetSurfaceLevel(0), None, back, (40, 40, 48, 48), D3DTEXF_POINT)
            device.SetTexture(0, target)
            draw(*sprite(39.5, 7.5))
            device.SetTexture(0, None)
            draw(*wall(z=50, colour=0xFFFFFF00))
    """)
CALLS = ["Clear", *["DrawPrimitiveUP"] * 3, "Clear", "StretchRect", *["DrawPrimitiveUP"] * 2, "Present"]


def inspect(folder, source, *options):
    (folder / NAME).write_text(source, encoding="utf-8")
    command = [sys.executable, "-m", "d3d2gl", "inspect", NAME, *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)


@pytest.fixture(scope="module")
def game_page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    result = inspect(folder, GAME, "--frame", "3", "-o", "out.html", "--", "--green", "8000")
    assert result.returncode == 0 and "culled" in result.stderr, result.stderr
    return folder / "out.html"


@pytest.fixture
def page(browser, game_page):
    yield Page(browser, game_page)
    assert browser.errors() == []


def test_lists_the_calls_and_needs_no_other_file(page, browser):
    assert [name.removeprefix("⚠ ") for name in browser.texts(".row .name")] == CALLS
    assert browser.texts(".row .source")[2].startswith(f"{NAME}:{marked_lines(GAME)[1]}  draw(D3DPT_TRIANGLELIST")
    assert browser.evaluate("performance.getEntriesByType('resource').filter(e => !e.name.startsWith('data:'))") == []


def test_shows_the_target_after_each_call(page, browser):
    for number, colour in ((1, (0, 0, 0x40)), (2, (0x30, 0, 0)), (3, (0x30, 0x80, 0)), (9, (0x30, 0x80, 0))):
        page.choose(number)
        assert page.colour(18, 18) == colour
    page.choose(5)
    assert browser.evaluate("canvas.width") == 32 and page.colour(0, 0) == (0, 0, 0x30)
    browser.click("#view [value=before]")
    browser.wait_for("canvas.dataset.call")
    assert page.colour(0, 0) == (0, 0, 0x20)


def test_clicking_a_pixel_lists_the_calls_that_changed_it(page, browser):
    assert page.history(18, 18) == [(1, "0xFF000040"), (2, "0xFF300000"), (3, "0xFF308000")]
    assert page.history(30, 29) == [(1, "0xFF000040")]  # Within the triangle's box, but not the triangle
    assert page.history(44, 44) == [(1, "0xFF000040"), (6, "0xFF000030")]
    browser.click(".step:last-of-type")
    assert browser.texts("#call h2") == ["6. StretchRect"]
    assert ["pDestRect", "(40, 40, 48, 48)"] in page.tab("call")


def test_shows_what_a_draw_used(page, browser):
    page.choose(3)
    page.tab("state")
    browser.click("#unused summary")
    states = dict(page.tab("state"))
    assert {name: value for name, value in states.items() if not name.startswith("D3DTS_")} == {
        "D3DRS_ZENABLE": "D3DZB_FALSE",
        "D3DRS_LIGHTING": "FALSE",
        "D3DRS_ALPHABLENDENABLE": "TRUE",
        "D3DRS_DESTBLEND": "D3DBLEND_ONE",
    }
    assert states["D3DTS_VIEW"].split()[12:] == ["0", "0", "3", "1"]
    assert browser.texts("tr.fresh td:first-child") == ["D3DRS_ALPHABLENDENABLE"]
    assert page.tab("vertices")[2] == ["", "1", "31.5, 15.5, 0.5, 1", " 0x00008000", "1, 0"]
    page.choose(8)
    assert page.tab("vertices")[1][2].startswith("31.4, 31.4, ")  # 32 - 32 * 0.5 / 53 / tan(0.5)
    page.tab("shaders")
    assert ["void main()" in text for text in browser.texts("#panel pre")] == [True]
    page.choose(7)
    page.tab("textures")
    assert "32×32, D3DFMT_X8R8G8B8, 1 level" in browser.texts("#panel")[0]
    assert browser.evaluate("document.querySelector('#panel img').naturalWidth") == 32


def test_opens_at_the_first_warning(page, browser):
    assert browser.texts("#call h2") == ["4. DrawPrimitiveUP"]
    assert "every triangle faces away" in browser.texts("#call .warning")[0].lower()


def test_the_users_text_stays_text(page, browser):
    page.choose(2)
    page.tab("call")
    assert MARKUP in browser.texts("#call pre")[0]
    assert browser.evaluate("document.title") == f"{NAME}, frame 3"
    assert browser.evaluate("[document.scripts.length, document.querySelectorAll('img, b').length]") == [2, 0]


def test_filter_and_keys(page, browser):
    browser.type("#filter", "device clear(")
    assert browser.texts(".row .number") == ["1", "5"]
    browser.type("#filter", "\ue015\ue015")  # Arrow down
    assert browser.texts("#call h2") == ["5. Clear"]


def test_locks_fills_floats_and_further_targets(show):
    page = show("""
        floats = device.CreateRenderTarget(64, 64, D3DFMT_A32B32G32R32F, 0, 0, False)
        back = device.GetRenderTarget(0)
        with frame():
            back.LockRect().pBits[:4] = bytes([1, 2, 3, 4])
            back.UnlockRect()
            device.ColorFill(back, (0, 0, 2, 2), 0x80030201)
            device.SetRenderTarget(1, floats)
            device.Clear(0, None, D3DCLEAR_TARGET, 0xFFFF0000, 1.0, 0)
            device.SetRenderTarget(1, None)
        """)
    assert page.history(0, 0) == [(1, "0xFF000040"), (2, "0x04030201"), (3, "0x80030201"), (4, "0xFFFF0000")]
    page.show_surface("A32B32G32R32F")
    assert page.history(5, 5) == [(4, "1, 0, 0, 1")]


CROWD = """
    state(D3DRS_ZENABLE, False)
    with frame():
        for n in range({}):
            draw(*sprite(n % 8 * 8 - 0.5, n // 8 % 8 * 8 - 0.5, 8, 0xFF000000 | n + 1 << 8))
    """


def test_5000_draws(show, browser, tmp_path):
    page = show(CROWD.format(5000))
    assert (tmp_path / "page.html").stat().st_size < 1000 * 5000
    assert len(browser.texts(".row")) < 60
    assert browser.evaluate("decoded.size") <= 601
    browser.evaluate("select(3000)")
    assert [page.colour(x, 50) for x in (50, 60)] == [(*divmod(n, 256), 0) for n in (2999, 3000)]
    assert page.history(0, 0)[1:] == [(n + 2, f"0xFF{n + 1:04X}00") for n in range(0, 5000, 64)]


def test_past_the_budget_outlines_stay_exact(show, browser, monkeypatch):
    monkeypatch.setattr(targets, "PICTURE_BUDGET", 0)
    page = show(CROWD.format(65))
    assert browser.texts("#readout") == ["Approximate colours"]
    assert page.history(7, 7)[1:] == [(2, "≈0xFF000100"), (66, "≈0xFF004100")]


def test_a_rewritten_texture_is_shown_as_each_draw_saw_it():
    recording = record("""
        device.SetTexture(0, texture := new_texture())
        with frame():
            for value in (1, 1, 2):
                texture.GetSurfaceLevel(0).LockRect().pBits[0] = value
                texture.GetSurfaceLevel(0).UnlockRect()
                draw(*sprite())
        """)
    first, second, third = (event["textures"] for event in recording["events"][1:4])
    assert first == second != third


def test_an_application_that_fails_gives_the_frame_so_far(tmp_path, browser):
    result = inspect(tmp_path, program("with frame():\n    draw(99, 2, *sprite()[2:])"))
    assert result.returncode == 1 and "D3DError" in result.stderr
    Page(browser, tmp_path / "frame.html")
    assert "ended before" in browser.texts("#summary")[0] and "PrimitiveType is 99" in browser.texts("#call .error")[0]


def test_a_frame_that_never_comes_is_an_error(tmp_path):
    result = inspect(tmp_path, program("with frame(): pass"), "--frame=5")
    assert result.returncode == 1 and "after 1 of 5 frames" in result.stderr
    assert not (tmp_path / "frame.html").exists()


def test_the_output_cannot_be_the_application(capsys):
    with pytest.raises(SystemExit):
        main(["inspect", __file__, "-o", "game.py"])
    assert "does not end in .html" in capsys.readouterr().err


def test_no_call_trips_the_tools():
    """Right and wrong calls from all over the API give the same faults, if any, as they do unwatched."""

    def faults():
        with scratch_surroundings():
            walk = Walk(2, wrong_share=0.4)
            walk.run([call for call in public_calls() if str(call).startswith(("IDirect3D", "D3DPERF_"))])
            walk.run(drawing_calls())
            walk.assert_still_draws()
        return set(walk.faults)

    with recording_frame(pixels=[(0, 0), (3, 3)]) as recorder:
        recorder.presenting = lambda *_: None  # The frame never ends.
        watched = faults()
    assert sum("samples" in event for event in recorder.events) > 3
    assert not watched or watched <= faults()
