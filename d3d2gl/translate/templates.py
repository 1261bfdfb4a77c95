"""Fills in the GLSL templates of ``shaders/``.

``$name`` is replaced by a value. ``#if name``, ``#elif name`` (either with ``!``), ``#else`` and ``#endif`` are
resolved here and not by the driver, so that the GLSL a user reads holds only what the draw does. A name that was not
given raises ``KeyError``.
"""

import functools
import os
import re
from string import Template

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_DIRECTIVE = re.compile(r"\s*#(if|elif|else|endif)\b\s*(!?)(\w*)")


@functools.cache
def _lines(name: str) -> list[str]:
    installed = os.path.join(_PACKAGE, "shaders", name)
    path = installed if os.path.exists(installed) else os.path.join(os.path.dirname(_PACKAGE), "shaders", name)
    with open(path, encoding="utf-8") as file:
        return file.readlines()


def render(name: str, /, **values: object) -> str:
    kept = []
    branches: list[list[bool]] = []  # for each open #if: whether this branch is taken, and whether any was
    for line in _lines(name):
        directive = _DIRECTIVE.match(line)
        if not directive:
            if all(taken for taken, _ in branches):
                kept.append(line)
        elif directive[1] == "endif":
            branches.pop()
        else:
            decided = directive[1] != "if" and branches.pop()[1]
            holds = directive[1] == "else" or bool(values[directive[3]]) != bool(directive[2])
            branches.append([holds and not decided, holds or decided])
    return re.sub(r"\n(\s*\n)+", "\n\n", Template("".join(kept)).substitute(values)).strip()


def block(lines: list[str], depth: int = 1) -> str:
    """Lines for a placeholder that stands at this depth of indentation."""
    return ("\n" + "    " * depth).join(lines)
