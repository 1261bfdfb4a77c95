"""Runs the compiler's jobs, which follow the source's nesting by recursion."""

import sys
import threading
from collections.abc import Callable
from typing import TypeVar

from d3d2gl.source.budget import current_budget, one_budget
from d3d2gl.source.files import Place, SourceError

_EXTRA_FRAMES = 12_000
_lock = threading.Lock()
_T = TypeVar("_T")


def run_job(place: Place, job: Callable[[], _T]) -> _T:
    """Within one budget. A job that overflows Python's stack starts again, and only then is the limit raised."""
    with one_budget():
        budget = current_budget()
        left = budget.left
        try:
            return job()
        except RecursionError:
            budget.refund(left - budget.left)
        _add_frames(_EXTRA_FRAMES)
        try:
            return job()
        except RecursionError:  # The parser limits the nesting within a function, but calls add several up.
            raise SourceError(place, "the code and its calls are nested too deeply") from None
        finally:
            _add_frames(-_EXTRA_FRAMES)


def _add_frames(count: int) -> None:
    with _lock:
        sys.setrecursionlimit(sys.getrecursionlimit() + count)
