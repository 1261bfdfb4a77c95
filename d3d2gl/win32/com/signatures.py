"""Reads ``signatures.txt``."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_SECTION = re.compile(r"\[(\w+)(?:: (\w+))?\]")
_ROW = re.compile(r"([\w{,}]+)\((.*)\)(?: -> (\S+))?( !)?")
_PARAMETER = re.compile(r"(?:(in|fill|out|inout)(\?)? )?([\w<>*]+)(?:\[([^]]*)\])?(?: (\w+))?(?:, |$)")
#: Of the words that may stand alone, these are kinds and the others are names.
_KIND = re.compile(r"[a-z_]+|HWND|HDC|IStream|(IDirect3D|ID3DX|LPD3DX)\w+|D3DXHANDLE")


class Parameter(NamedTuple):
    #: "in", "fill", "out" or "inout" for a pointer, and "" for a value.
    direction: str
    kind: str
    #: Python for an array's length, and None for anything else.
    length: str | None
    #: As the table gives it, or else "".
    name: str
    may_be_null: bool


class Signature(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    result: str
    has_adapter: bool

    @property
    def form(self) -> str:
        """The letter A or W of a call that has both forms, and nothing for the others."""
        return self.name[-1] if re.search(r"[a-zX][AW]$", self.name) else ""


def _expanded(pattern: str) -> Iterator[str]:
    if braces := re.search(r"\{(.*?)\}", pattern):
        for choice in braces[1].split(","):
            yield from _expanded(pattern[: braces.start()] + choice + pattern[braces.end() :])
    else:
        yield pattern


def _parameter(direction: str, question_mark: str, word: str, length: str | None, name: str) -> Parameter:
    if not (direction or name or _KIND.fullmatch(word)):
        word, name = "uint", word
    return Parameter(direction, word, length, name, bool(question_mark) or direction != "out")


def _signatures(row: str) -> Iterator[Signature]:
    parts = _ROW.fullmatch(row)
    assert parts, row
    found = _PARAMETER.finditer(parts[2])
    parameters = tuple(_parameter(each[1] or "", each[2], each[3], each[4], each[5] or "") for each in found)
    for name in _expanded(parts[1]):
        yield Signature(name, parameters, parts[3] or "HRESULT", bool(parts[4]))


@functools.cache
def table() -> dict[str, list[Signature]]:
    """Each DLL's functions, and each interface's methods with those of its bases in front."""
    sections: dict[str, list[Signature]] = {}
    text = Path(__file__).with_suffix(".txt").read_text("ascii")
    for row in re.sub(r"\n +", " ", text).splitlines():
        if heading := _SECTION.fullmatch(row):
            section = sections.setdefault(heading[1], list(sections[heading[2]]) if heading[2] else [])
        elif row and not row.startswith("#"):
            section += _signatures(row)
    return sections
