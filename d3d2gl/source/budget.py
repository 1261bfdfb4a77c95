"""One budget for all the work of a compilation, so that no source can take long to be refused."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

from d3d2gl.source.files import Place, SourceError

MAX_STEPS = 1 << 21
"""A step takes about as long as reading a token."""


class Budget:
    def __init__(self) -> None:
        self.left = MAX_STEPS
        self._refunded = 0

    def spend(self, steps: int, place: Place, cause: str) -> None:
        """``cause`` says what took them, should they be the last."""
        self.left -= steps
        if self.left < 0:
            raise SourceError(place, f"the compilation takes more than {MAX_STEPS} steps: {cause}")

    def refund(self, steps: int) -> None:
        """For work that was tried and abandoned."""
        self.left += steps
        self._refunded += steps

    @property
    def allows_trials(self) -> bool:
        """Abandoned work takes time too, so none is risked once it has come to a whole budget."""
        return self._refunded < MAX_STEPS


_current: ContextVar[Budget | None] = ContextVar("budget", default=None)


def current_budget() -> Budget:
    return _current.get() or Budget()


@contextlib.contextmanager
def one_budget() -> Iterator[None]:
    """All that is compiled meanwhile shares a budget. Within another such block, it is that block's."""
    token = _current.set(current_budget())
    try:
        yield
    finally:
        _current.reset(token)
