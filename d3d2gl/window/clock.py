"""Win32's clocks. In a headless run they count frames, so that an application draws the same pictures every time."""

import time

from d3d2gl.api.aliases import Data, Null
from d3d2gl.api.arguments import optional, store, unsigned
from d3d2gl.window import desktop

_NANOSECONDS_PER_COUNT = 100


def _nanoseconds() -> int:
    clock = desktop.current.frame_clock
    return clock.read() if clock else time.perf_counter_ns()


def timeGetTime() -> int:
    """Milliseconds from an arbitrary start. Unlike Win32's, it never wraps, so differences need no masking."""
    return _nanoseconds() // 1_000_000


GetTickCount = timeGetTime


def _given_back(count: int, target: Data | Null, name: str) -> int:
    if optional(target) is None:
        return count
    store(target, count, 8, name)
    return True


def QueryPerformanceCounter(lpPerformanceCount: Data | Null = None) -> int:
    """Returns the count. Given a ``LARGE_INTEGER``, it fills that and returns True, as in C."""
    return _given_back(_nanoseconds() // _NANOSECONDS_PER_COUNT, lpPerformanceCount, "lpPerformanceCount")


def QueryPerformanceFrequency(lpFrequency: Data | Null = None) -> int:
    """Returns the counts in a second. Given a ``LARGE_INTEGER``, it fills that and returns True, as in C."""
    return _given_back(1_000_000_000 // _NANOSECONDS_PER_COUNT, lpFrequency, "lpFrequency")


def Sleep(dwMilliseconds: int) -> None:
    milliseconds = unsigned(dwMilliseconds, "dwMilliseconds")
    if clock := desktop.current.frame_clock:
        clock.wait(milliseconds * 1_000_000)
    else:
        time.sleep(milliseconds / 1000)


def milliseconds_unread() -> int:
    """``timeGetTime`` for our own use, which a frame clock does not take for the application's waiting."""
    clock = desktop.current.frame_clock
    return (clock.now if clock else time.perf_counter_ns()) // 1_000_000
