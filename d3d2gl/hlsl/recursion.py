"""The compiler follows the source's nesting by recursion, which needs more room than Python gives by default."""

import contextlib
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
def deep_recursion(place: Place) -> Iterator[None]:
    """The parser limits nesting within a function, but calls add the depths of several up."""
    _add_frames(_EXTRA_FRAMES)
    try:
        yield
    except RecursionError:
        raise SourceError(place, "the code and its calls are nested too deeply") from None
    finally:
        _add_frames(-_EXTRA_FRAMES)
