"""What d3d2gl needs of the process as a whole: its environment, its exit and its forks.

``docs/embedding.md`` lists all that is done to the process. Importing d3d2gl does none of it but add the fork hook.
"""

import atexit
import ctypes
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_fork_callbacks: list[Callable[[], None]] = []
#: The process in which OpenGL was first used.
_driver_owner: int | None = None

at_exit = atexit.register
cancel_at_exit = atexit.unregister


@contextmanager
def environment(**wishes: str) -> Iterator[None]:
    """Sets these variables for a moment, unless the user has set any of them."""
    added = {} if any(name in os.environ for name in wishes) else wishes
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            os.environ.pop(name, None)


def in_forked_child(callback: Callable[[], None]) -> None:
    """Has the callback run in every child that is forked from now on."""
    _fork_callbacks.append(callback)


def note_driver_use() -> None:
    global _driver_owner
    _driver_owner = _driver_owner or os.getpid()


def has_parents_driver() -> bool:
    """Whether this process was forked after OpenGL was used. The driver's threads are missing then."""
    return _driver_owner not in (None, os.getpid())


def _skip_drivers_exit() -> None:
    """Mesa's exit handler joins its threads, which a child lacks, and can crash or hang.

    C cannot remove one handler, so the child ends before all that are older than the fork. These two run after Python's
    clean-up and the child's own handlers, last first: C's files are flushed, then the process ends with its status.
    """
    libc = ctypes.CDLL(None)
    if hasattr(libc, "on_exit"):
        libc.on_exit(libc._exit, None)
        libc["__cxa_atexit"](libc.fflush, None, None)


def _after_fork() -> None:
    for callback in _fork_callbacks:
        callback()
    if has_parents_driver():
        _skip_drivers_exit()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
