"""Lays an object's data out by its template.

The data comes from a file, as numbers and strings, or from an application, as packed bytes. It becomes a list of
``Run``, from which the bytes, the text form and the binary form are each made without the template.
"""

import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from d3d2gl.d3dx.results import D3DXFERR_BADARRAYSIZE
from d3d2gl.d3dx.xfile.errors import BadFile
from d3d2gl.d3dx.xfile.templates import Member, Template
from d3d2gl.d3dx.xfile.tree import encode
from d3d2gl.source.files import decoded

Rows = NDArray[np.float64]

# Elements that are wider than this gain nothing from being read all at once.
_WIDEST_ROW = 256
_NO_VALUES = np.empty((1, 0))


class Run(NamedTuple):
    """Rows of numbers of one layout, or one string, or only punctuation."""

    text: str  # A row in the text form, with %s for each value
    types: str = ""  # A code for each column
    counters: str = ""  # For each column, # if it sizes an array and - if not
    rows: Rows = _NO_VALUES
    string: str | None = None

    def pattern(self) -> str:
        """The text form of all the rows."""
        is_short = len(self.types) == 1 and len(self.rows) <= 16
        return ("," if is_short else ",\n").join([self.text] * len(self.rows))


@functools.lru_cache(maxsize=256)
def _packed_type(types: str) -> np.dtype[Any]:
    return np.dtype([(f"f{index}", "<" + code) for index, code in enumerate(types)])


class Source(Protocol):
    size: int
    position: Any

    def rows(self, types: str, count: int) -> Rows | None:
        """The next rows, or ``None`` if too little remains."""

    def string(self) -> str | None: ...

    def surplus(self) -> str:
        """What is left over, in words."""


class Values:
    """An object's data as a file has it."""

    def __init__(self, numbers: Rows, strings: Sequence[str] = ()) -> None:
        self._numbers, self._strings = numbers, strings
        self.size, self.position = len(numbers) + len(strings), (0, 0)

    def rows(self, types: str, count: int) -> Rows | None:
        start, strings = self.position
        if (end := start + len(types) * count) > len(self._numbers):
            return None
        self.position = end, strings
        return self._numbers[start:end].reshape(count, len(types))

    def string(self) -> str | None:
        numbers, index = self.position
        self.position = numbers, index + 1
        return self._strings[index] if index < len(self._strings) else None

    def surplus(self) -> str:
        return f"{left} values" if (left := self.size - sum(self.position)) else ""


class Packed:
    """An object's data as an application has it: without padding, and with each string in place and ended by a zero."""

    def __init__(self, data: bytes) -> None:
        self._data, self.size, self.position = data, len(data), 0

    def rows(self, types: str, count: int) -> Rows | None:
        layout = _packed_type(types)
        if (end := self.position + layout.itemsize * count) > self.size:
            return None
        records, self.position = np.frombuffer(self._data, layout, count, self.position), end
        return np.stack([records[name] for name in layout.names or ()], 1, dtype=np.float64)

    def string(self) -> str | None:
        if (end := self._data.find(0, self.position)) < 0:
            return None
        start, self.position = self.position, end + 1
        return decoded(self._data[start:end])

    def surplus(self) -> str:
        left = self._data[self.position :]
        return f"{len(left)} bytes" if any(left) else ""  # Zeros are padding, or the rest of a string's array.


class _Layout:
    def __init__(self, source: Source, owner: str) -> None:
        self.runs: list[Run] = []
        self._source, self._owner = source, owner
        self._steps_left = 256 * (source.size + 16)  # Empty members take no data, so only this ends arrays of them.

    def structure(self, template: Template) -> None:
        counts: dict[str, int] = {}
        for member in template.members:
            self._step()
            if member.dimensions:
                length = math.prod(counts[size] if isinstance(size, str) else size for size in member.dimensions)
                if not length:
                    continue
                self._array(member, length)
            else:
                self._element(member, member.name in template.counters)
                if member.name in template.counters and len(self.runs[-1].types) == 1:
                    counts[member.name] = self._count(member)
            self.runs.append(Run(";" if template.nesting == 1 and len(template.members) < 5 else ";\n"))

    def _step(self) -> None:
        self._steps_left -= 1
        if self._steps_left < 0:
            raise BadFile(f"{self._owner} has more members than its data could fill", D3DXFERR_BADARRAYSIZE)

    def _count(self, member: Member) -> int:
        count = float(self.runs[-1].rows[0, 0])
        if count < 0 or not count.is_integer():
            raise BadFile(f"{self._owner} has {count:g} for the count {member.name}", D3DXFERR_BADARRAYSIZE)
        return int(count)

    def _short(self, member: Member) -> BadFile:
        cause = f"{self._owner} has too little data for its template: it ends at {member.name or 'a member'}"
        return BadFile(cause, D3DXFERR_BADARRAYSIZE)

    def _numbers(self, member: Member, code: str, count: int, is_counter: bool = False) -> None:
        if (rows := self._source.rows(code, count)) is None:
            raise self._short(member)
        self.runs.append(Run("%s", code, "#" if is_counter else "-", rows))

    def _element(self, member: Member, is_counter: bool = False) -> None:
        if not isinstance(member.type, str):
            self.structure(member.type)
        elif member.type != "s":
            self._numbers(member, member.type, 1, is_counter)
        elif (string := self._source.string()) is not None:
            self.runs.append(Run("%s", string=string))
        else:
            raise self._short(member)

    def _array(self, member: Member, length: int) -> None:
        if isinstance(member.type, str) and member.type != "s":
            self._numbers(member, member.type, length)
            return
        first, start = len(self.runs), self._source.position
        self._element(member)
        if not self._all_like_the_first(first, start, length):
            for _ in range(length - 1):
                self._step()
                self.runs.append(Run(",\n"))
                self._element(member)

    def _all_like_the_first(self, first: int, start: Any, length: int) -> bool:
        """Takes the whole array as one run if every element has the first one's layout, as triangles do."""
        runs, after = self.runs[first:], self._source.position
        if any(run.string is not None for run in runs) or not 0 < sum(run.rows.size for run in runs) <= _WIDEST_ROW:
            return False
        types = "".join(run.types * len(run.rows) for run in runs)
        counters = "".join(run.counters * len(run.rows) for run in runs)
        columns = [column for column, mark in enumerate(counters) if mark == "#"]
        self._source.position = start
        rows = self._source.rows(types, length)
        if rows is None or (rows[:, columns] != rows[0, columns]).any():
            self._source.position = after
            return False
        self.runs[first:] = [Run("".join(run.pattern() for run in runs).replace("\n", ""), types, counters, rows)]
        return True


def lay_out(template: Template, source: Source, owner: str) -> list[Run]:
    """``owner`` names the object in messages."""
    layout = _Layout(source, owner)
    with np.errstate(all="ignore"):
        layout.structure(template)
    if surplus := source.surplus():
        raise BadFile(f"{owner} has {surplus} more than its template describes", D3DXFERR_BADARRAYSIZE)
    return layout.runs


def columns(run: Run) -> list[NDArray[Any]]:
    """Each in its own type. Integers wrap as in C, so that -1 does for a DWORD."""
    with np.errstate(all="ignore"):
        return [
            (column if code in "fd" else column.astype(np.int64)).astype(code)
            for code, column in zip(run.types, run.rows.T, strict=True)
        ]


def packed(runs: list[Run]) -> bytes:
    pieces = []
    for run in runs:
        if run.string is not None:
            pieces.append(encode(run.string) + b"\0")
        elif run.types:
            records = np.empty(len(run.rows), _packed_type(run.types))
            for index, column in enumerate(columns(run)):
                records[f"f{index}"] = column
            pieces.append(records.tobytes())
    return b"".join(pieces)
