"""Picks the functions that a translated shader needs out of shaders/bytecode.glsl."""

import re
from functools import cache

from d3d2gl.translate.templates import render

_NAME = re.compile(r"\bd3d_\w+")


@cache
def _helpers() -> dict[str, str]:
    """The file's paragraphs, each under the name that it defines."""
    paragraphs = render("bytecode.glsl").split("\n\n")
    return {name[0]: text for text in paragraphs if (name := _NAME.search(text))}


def helper_definitions(called: set[str]) -> list[str]:
    """Each helper uses only those above it, so one pass upwards finds them all."""
    wanted, found = set(called), []
    for name, helper in reversed(_helpers().items()):
        if name in wanted:
            wanted.update(_NAME.findall(helper))
            found.append(helper)
    return found[::-1]
