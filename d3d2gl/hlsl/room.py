"""Python's settings while the compiler runs.

It follows the source's nesting by recursion, which needs more frames than Python gives by default. And all that it
makes stays alive until it ends, so the garbage collector would search in vain, for longer than the source is long.
"""

import contextlib
import gc
import sys
import threading
from collections.abc import Iterator

from d3d2gl.source.files import Place, SourceError

_EXTRA_FRAMES = 12_000
_lock = threading.Lock()


def _add_frames(count: int) -> None:
    with _lock:
        sys.setrecursionlimit(sys.getrecursionlimit() + count)


@contextlib.contextmanager
def room_to_compile(place: Place) -> Iterator[None]:
    was_collecting = gc.isenabled()
    _add_frames(_EXTRA_FRAMES)
    try:
        gc.disable()
        yield
    except RecursionError:  # The parser limits the nesting within a function, but calls add several up.
        raise SourceError(place, "the code and its calls are nested too deeply") from None
    finally:
        _add_frames(-_EXTRA_FRAMES)
        if was_collecting:
            gc.enable()
