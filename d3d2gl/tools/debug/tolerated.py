"""Words the sloppy calls that the front end and D3DX accept, and report through ``observer.tolerate``."""

import itertools
import re

from d3d2gl import observer
from d3d2gl.tools.debug.places import library_frames
from d3d2gl.tools.debug.reports import Mistake

_PROBING_PACKAGES = "d3d2gl.tools.debug.", "d3d2gl.tools.inspector."
#: By the kind and a pattern in the message, since a kind has several causes
_FIXES = {
    ("unknown-state", "D3DRS_|D3DTSS_"): (
        "since Direct3D 8, ZBIAS is D3DRS_DEPTHBIAS, and filters and addressing are sampler states"
    ),
    ("draw-past-the-end", "(?i)primitive(s|Count)"): "count primitives, not vertices or indices, and check the stride",
}


def tolerated_mistake(kind: str, message: str) -> Mistake | None:
    """For ``Observer.tolerated``. None if the sloppy call is a tool's own repetition of the application's."""
    frames = list(itertools.dropwhile(lambda frame: frame.f_globals is not vars(observer), library_frames()))
    if any(frame.f_globals["__name__"].startswith(_PROBING_PACKAGES) for frame in frames):
        return None
    calls = [frame.f_code.co_name for frame in frames if frame.f_code.co_name[0].isupper()]
    if calls and not re.match(rf"\w+: |{calls[-1]} ", message):
        message = f"{calls[-1]}: {message}"
    fixes = (fix for (its_kind, pattern), fix in _FIXES.items() if its_kind == kind and re.search(pattern, message))
    return Mistake(kind, message.removesuffix("."), next(fixes, ""))
