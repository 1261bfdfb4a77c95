"""Picks the functions that a translated shader needs out of shaders/bytecode.glsl."""

import re
from functools import cache
from pathlib import Path

_NAME = re.compile(r"\bd3d_\w+")


@cache
def _helpers() -> dict[str, str]:
    """The file's paragraphs, each under the name that it defines."""
    package = Path(__file__).parents[2]
    folder = package / "shaders" if (package / "shaders").is_dir() else package.parent / "shaders"
    paragraphs = (folder / "bytecode.glsl").read_text("utf-8").strip().split("\n\n")
    return {name[0]: text for text in paragraphs if (name := _NAME.search(text))}


def helpers_for(glsl: str) -> list[str]:
    """Each helper uses only those above it, so one pass upwards finds them all."""
    wanted, found = set(_NAME.findall(glsl)), []
    for name, helper in reversed(_helpers().items()):
        if name in wanted:
            wanted.update(_NAME.findall(helper))
            found.append(helper)
    return found[::-1]
