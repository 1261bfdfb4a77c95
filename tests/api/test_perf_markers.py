"""D3DPERF_*"""

import ctypes

import pytest

from d3d2gl import *
from d3d2gl.observer import Observer, add_observer, remove_observer


class Log(Observer):
    watches_events = True

    def __init__(self):
        self.entries = []

    def event_began(self, colour, name):
        self.entries.append(("begin", colour, name))

    def event_ended(self):
        self.entries.append("end")

    def marker_set(self, colour, name):
        self.entries.append(("marker", colour, name))

    def tolerated(self, kind, message):
        self.entries.append(kind)


@pytest.fixture
def entries():
    add_observer(log := Log())
    yield log.entries
    remove_observer(log)


def test_levels_count_from_zero_with_no_tool():
    assert (D3DPERF_GetStatus(), D3DPERF_QueryRepeatFrame()) == (0, FALSE)
    assert [D3DPERF_BeginEvent(0, "outer"), D3DPERF_BeginEvent(0, "inner")] == [0, 1]
    assert [D3DPERF_EndEvent() for _ in range(4)] == [1, 0, -1, -1]


def test_a_tool_gets_them_in_order(entries):
    assert D3DPERF_GetStatus()
    D3DPERF_BeginEvent(D3DCOLOR_XRGB(255, 0, 0), ctypes.c_wchar_p("sky"))
    D3DPERF_SetMarker(1, b"sun")
    D3DPERF_SetRegion(2, 0)
    D3DPERF_EndEvent()
    D3DPERF_EndEvent()
    assert entries == [("begin", 0xFFFF0000, "sky"), ("marker", 1, "sun"), ("marker", 2, ""), "end", "unmatched-event"]


def test_an_application_can_refuse_profiling(entries):
    D3DPERF_SetOptions(1)
    assert [D3DPERF_GetStatus(), D3DPERF_BeginEvent(0, "secret"), D3DPERF_EndEvent()] == [0, 0, 0]
    assert entries == []


def test_a_wrong_name_is_refused_and_opens_nothing():
    with pytest.raises(TypeError, match="D3DPERF_BeginEvent: wszName must be a string"):
        D3DPERF_BeginEvent(0, 3.5)
    assert D3DPERF_EndEvent() == -1
