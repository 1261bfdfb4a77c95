"""Line breaking and placement, with every character 10 wide and 20 high."""

import pytest

from d3d2gl.d3dx import *
from d3d2gl.d3dx.drawing2d.layout import Typesetter

TYPESETTER = Typesetter(lambda cluster: 10, line_height=20, average_width=10)


def lines(text, flags=0, width=50):
    block = TYPESETTER.lay_out(text, width, 100, flags)
    return ["".join(c for c, _, y in block.clusters if y == top) for top in range(0, block.bounds[3], 20)]


@pytest.mark.parametrize(
    "text, flags, expected",
    [
        ("a\r\nb\n\nc\n", 0, ["a", "b", "", "c"]),
        ("a\r\nb", DT_SINGLELINE, ["ab"]),
        ("one two three", 0, ["one two three"]),
        ("one two three", DT_WORDBREAK, ["one", "two", "three"]),
        ("ab cd   ef\n  g", DT_WORDBREAK, ["ab cd", "ef", "  g"]),
        ("a abcdefghijkl", DT_WORDBREAK, ["a", "abcde", "fghij", "kl"]),
        ("ab 日本語、です", DT_WORDBREAK, ["ab 日本", "語、です"]),
        ("日本語です。", DT_WORDBREAK, ["日本語で", "す。"]),
        ("e\u0301\ta&b", 0, ["éa&b"]),
        ("a אב גד b", 0, ["a גד אב b"]),
        ("אב (c d)!", DT_RTLREADING, ["!(c d) אב"]),
    ],
)
def test_lines(text, flags, expected):
    assert lines(text, flags) == expected


def test_a_rectangle_narrower_than_a_character_takes_one_to_a_line():
    assert lines("abc", DT_WORDBREAK, width=3) == ["a", "b", "c"]


@pytest.mark.parametrize(
    "flags, bounds, last",
    [
        (DT_LEFT | DT_TOP, (0, 0, 30, 40), (0, 20)),
        (DT_CENTER | DT_VCENTER, (10, 30, 40, 70), (20, 50)),
        (DT_RIGHT | DT_BOTTOM, (20, 60, 50, 100), (40, 80)),
    ],
)
def test_alignment(flags, bounds, last):
    block = TYPESETTER.lay_out("abc\nd", 50, 100, flags)
    assert (block.bounds, block.clusters[-1][1:]) == (bounds, last)


def test_tabs_stop_every_eight_average_characters():
    assert [x for _, x, _ in TYPESETTER.lay_out("a\tb\t\tc", 0, 0, DT_EXPANDTABS).clusters] == [0, 80, 240]
