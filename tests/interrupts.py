"""Ctrl+C at a chosen moment."""

import itertools
import sys


def interrupted(work, turn):
    """Raises KeyboardInterrupt at the ``turn``-th start or end of a call, as Python may. Returns whether it did."""
    places = itertools.count()

    def profile(frame, event, _):
        if event in ("call", "return", "c_return") and "d3d2gl" in frame.f_code.co_filename:
            if not frame.f_code.co_name.startswith(("__del__", "<")) and next(places) == turn:
                raise KeyboardInterrupt

    sys.setprofile(profile)
    try:
        work()
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
    return False
