"""Source files, places in them, and the messages that point at those places."""

import bisect
import codecs
import os
import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

_MAX_CAUSE_LENGTH = 1000  # A cause may quote a token, which can be as long as the source.
_QUOTED_COLUMNS = 100
_SHORTEST_SOURCE = 8
_CONTROLS = re.compile(r"[\x00-\x1f]")


@dataclass(eq=False)
class SourceFile:
    name: str
    text: str
    folders: tuple[Path, ...] = ()
    """Where its includes are looked for: beside it, then beside the files that include it."""
    data: Any = None
    """What ``ID3DXInclude.Open`` returned for it."""

    def __post_init__(self) -> None:
        # C strings and DOS files may bring their terminator along, and a buffer has stale bytes after it.
        # An early NUL is rather a sign of binary data or of UTF-16, which the lexer reports.
        text = self.text.partition("\0")[0] if self.text.find("\0") >= _SHORTEST_SOURCE else self.text
        self.text = text.removeprefix("\ufeff").rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")

    @property
    def identity(self) -> Hashable:
        """The same for every spelling of its name. One without folders came from the application, not from disk."""
        if self.folders and (status := os.stat(self.name)).st_ino:
            return status.st_dev, status.st_ino
        return os.path.normcase(os.path.normpath(self.name))

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]


def decoded(data: bytes) -> str:
    """Only comments and strings hold more than ASCII, so a code page's bytes can pass as surrogate escapes."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    return data.decode("utf-8", "surrogateescape")


def printable(text: str) -> str:
    """With a question mark for each byte that was not UTF-8."""
    return text.encode(errors="replace").decode()


@dataclass(slots=True, eq=False)
class Place:
    file: SourceFile
    offset: int

    @property
    def line(self) -> int:
        return bisect.bisect_right(self.file.line_starts, self.offset)

    @property
    def column(self) -> int:
        return self.offset - self.file.line_starts[self.line - 1] + 1

    def message(self, severity: str, cause: str) -> str:
        """Worded as compilers word it, so that editors can jump to it, and followed by the line itself."""
        start = self.offset - min(self.column - 1, _QUOTED_COLUMNS)
        quoted = self.file.text[start : self.offset + _QUOTED_COLUMNS].partition("\n")[0]
        quoted, cause = (_CONTROLS.sub(" ", text).rstrip() for text in (quoted, cause[:_MAX_CAUSE_LENGTH]))
        heading = f"{self.file.name}({self.line},{self.column}): {severity}: {cause}"
        return printable(f"{heading}\n    {quoted}\n    {' ' * (self.offset - start)}^" if quoted else heading)


class SourceError(ValueError):
    """A fault in shader source. ``others`` has the faults that were found after it."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(cause)
        self.place = place
        self.cause = cause
        self.others: list[SourceError] = []

    def __str__(self) -> str:
        return "\n".join(error.place.message("error", error.cause) for error in (self, *self.others))
