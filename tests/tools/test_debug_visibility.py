"""When a draw that shows nothing is reported, and at which line."""

import pytest
from small_programs import execute, marked_lines, messages, program

from d3d2gl import *
from d3d2gl.tools import enable_debug_layer
from d3d2gl.tools.debug import visibility


def test_a_black_screen_is_reported_while_the_application_runs(caught, monkeypatch):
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


HELPERS = """
    def inner(**place):
        draw(*wall(**place))

    def middle(**place):
        inner(**place)

    def outer(depth, **place):
        return outer(depth - 1, **place) if depth else middle(**place)

    def scene():
        outer(2)
        outer(3, x=1.2, corners=BACKWARDS)  # here

    with frame():
        scene()
    """
ALIKE_IN_HASH = """
    def triangle(*corners):
        device.SetFVF(D3DFVF_XYZ)
        draw(D3DPT_TRIANGLELIST, 1, struct.pack("9f", *corners), 12)

    with frame():
        triangle(-2, 0, 3, -1.5, 1, 3, -1.5, 0, 3)
        triangle(-1, 0, 3, -0.5, 0, 3, -0.5, 1, 3)  # here
    """
SEEN_IN_ONE_PASS = """
    def show(x):
        draw(*wall(x=x))

    def scene():
        show(0)
        show(1.5)

    with frame():
        scene()
        device.SetTransform(D3DTS_PROJECTION, D3DXMatrixPerspectiveFovLH(0.3, 1, 1, 100))
        device.Clear(0, None, EVERYTHING, 0, 1, 0)
        scene()
    """


@pytest.mark.parametrize("body", [HELPERS, ALIKE_IN_HASH, SEEN_IN_ONE_PASS], ids=["helpers", "hash", "passes"])
def test_the_blame_goes_to_the_line_of_which_nothing_shows(body, caught):
    with enable_debug_layer():
        execute(program(body))
    assert [each.lineno for each in caught] == marked_lines(program(body))


OUT_OF_VIEW = """
    source = "{} float4x4 place; float4 main(float4 at : POSITION) : POSITION {{ return mul(at, place); }}"
    code, _, table = D3DXCompileShader(source, len(source), None, None, "main", "vs_2_0", 0)
    device.SetVertexShader(device.CreateVertexShader(code))
    table.SetMatrix(device, "place", away := D3DXMatrixTranslation(5, 0, 0.5))
    effect = new_effect()
    effect.SetMatrix("place", away), effect.SetTexture("skin", new_texture())
    with frame():
        {}
        draw(*wall())
    """


@pytest.mark.parametrize(
    ("packing", "begin", "mentions_it"),
    [("", "", True), ("row_major", "", False), ("", "effect.Begin(0), effect.BeginPass(0)", False)],
)
def test_transposing_is_mentioned_only_where_the_application_may_have_to(packing, begin, mentions_it, caught):
    with enable_debug_layer():
        execute(program(OUT_OF_VIEW.format(packing, begin)))
    (message,) = messages(caught)
    assert "'s place" in message and ("transposed" in message) == mentions_it
