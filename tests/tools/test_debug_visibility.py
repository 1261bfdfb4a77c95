"""When a draw that shows nothing is reported, and at which line."""

from small_programs import execute, marked_lines, program

from d3d2gl import *
from d3d2gl.tools import enable_debug_layer
from d3d2gl.tools.debug import visibility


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
