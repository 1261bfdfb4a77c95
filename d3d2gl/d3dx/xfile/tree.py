"""The objects of a ``.x`` file, which are the same for its text and binary forms.

Templates are not interpreted here. The loaders know the standard ones, and pass over any other object.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from d3d2gl.d3dx.results import D3DXFERR_BADDATAREFERENCE
from d3d2gl.d3dx.xfile.errors import BadFile

MAX_DEPTH = 512
MAX_OBJECTS = 1_000_000
MAX_SHARED_BYTES = 64 << 20
MAX_TOKENS = 5_000_000
MAX_NUMBERS = 30_000_000
MAX_HEADING_BYTES = 1 << 20

_T = TypeVar("_T")

# What a reference can stand for in each kind of object that is read. Template names ignore letter case.
REFERABLE = {
    "frame": ("mesh", "frame", "frametransformmatrix"),
    "mesh": (
        "meshmateriallist", "meshnormals", "meshtexturecoords", "meshvertexcolors", "decldata", "fvfdata",
        "skinweights", "vertexduplicationindices", "faceadjacency",
    ),
    "meshmateriallist": ("material",),
    "material": ("texturefilename", "effectinstance"),
    "animationset": ("animation",),
}  # fmt: skip
_SEPARATORS = bytes.maketrans(b",;", b"  ")
# Text is split into words a piece at a time, since a list of them all would take many times its memory.
_PIECE = re.compile(rb"(?s).{1,65536}[^\s,;]*")
# How Microsoft's C library prints a NaN or an infinity. Exporters leave them in the normals of degenerate faces.
_NOT_FINITE = re.compile(rb"1\.#[A-Z]+\d*|nan\(\w+\)")


def check_object_count(count: int) -> None:
    if count > MAX_OBJECTS:
        raise BadFile(f"it holds more than the limit of {MAX_OBJECTS:,} objects")


def check_heading(size: int) -> None:
    if size > MAX_HEADING_BYTES:
        raise BadFile(f"a name or a template in it is longer than the limit of {MAX_HEADING_BYTES:,} bytes")


def counted_tokens(tokens: Iterator[_T]) -> Iterator[_T]:
    """Each token costs far more time and memory than its few bytes, which compression makes fewer still."""
    yield from itertools.islice(tokens, MAX_TOKENS)
    for _ in tokens:
        raise BadFile(f"it holds more than the limit of {MAX_TOKENS:,} comments, strings, braces or lists of numbers")


def encode(text: str) -> bytes:
    """The reverse of ``decoded``, which keeps bytes that are not UTF-8."""
    return text.encode("utf-8", "surrogateescape")


def _finite(text: bytes) -> bytes:
    return _NOT_FINITE.sub(b"0", text) if b"#" in text or b"(" in text else text


@dataclass(eq=False, slots=True)
class Node:
    """A data object or, if it has no template, a reference to one."""

    template: str
    name: str = ""
    guid: str = ""
    # Numbers stay as they were found until they are asked for, so that animations cost next to nothing.
    data: list[bytes | NDArray[Any]] = field(default_factory=list)
    strings: list[str] = field(default_factory=list)
    children: list["Node"] = field(default_factory=list)
    linked: set[int] | None = None  # Which of the children stand here only by reference
    referenced: bool = False
    size: int = 0  # Roughly its bytes in the file, with its children's

    def __str__(self) -> str:
        return f"{self.template[:60]} {self.name[:60]!r}" if self.name else self.template[:60]

    @property
    def kind(self) -> str:
        return self.template.lower()

    def find(self, kind: str) -> list["Node"]:
        return [child for child in self.children if child.kind == kind]

    def string(self, index: int) -> str:
        if index >= len(self.strings):
            raise BadFile(f"{self} lacks a string in double quotes")
        return self.strings[index]

    def descendants(self) -> Iterator["Node"]:
        """Every data object below this one, once and in the file's order."""
        pending = [self]
        while pending:
            node = pending.pop()
            if node is not self:
                yield node
            own = (child for index, child in enumerate(node.children) if index not in (node.linked or ()))
            pending += reversed([child for child in own if child.kind != "template"])

    def numbers(self) -> NDArray[np.float64]:
        """A mesh's reader needs up to a hundred bytes for each, so there is a limit."""
        runs, count = [np.empty(0)], 0
        for run in self.data:
            for numbers in map(self._parse, _PIECE.finditer(run)) if isinstance(run, bytes) else [run]:
                runs.append(numbers)
                if (count := count + len(numbers)) > MAX_NUMBERS:
                    raise BadFile(f"{self} holds more than the limit of {MAX_NUMBERS:,} numbers")
        return np.concatenate(runs)

    def _parse(self, piece: re.Match[bytes]) -> NDArray[np.float64]:
        try:
            return np.fromiter(map(float, _finite(piece[0].translate(_SEPARATORS)).split()), np.float64)
        except ValueError as error:
            raise BadFile(f"{self} holds something that is not a number: {str(error)[:100]}") from None


class TreeBuilder:
    """Takes the braces as a reader meets them, and replaces each reference with its object."""

    def __init__(self) -> None:
        self._open = [Node("file")]
        self._opened = self._shared_bytes = 0
        self._latest: dict[tuple[str, str], Node] = {}
        self._labels: set[str] = set()
        self._forward: list[tuple[Node, int]] = []

    @property
    def current(self) -> Node:
        return self._open[-1]

    def open(self, template: str, name: str) -> None:
        self._opened += 1
        if len(self._open) > MAX_DEPTH:
            raise BadFile(f"objects are nested deeper than the limit of {MAX_DEPTH}")
        check_object_count(self._opened)
        self._open.append(Node(template, name))

    def close(self) -> None:
        if len(self._open) == 1:
            return  # Some exporters write one brace too many.
        node, parent = self._open.pop(), self.current
        node.size += 16 + sum(map(len, node.data))
        parent.size += node.size
        if node.template:
            for label in filter(None, (node.name, node.guid)):
                self._latest[node.kind, label] = node
                self._labels.add(label)
        else:
            node.name = node.name or "".join(node.strings[:1])  # Some exporters put the name in quotes.
            parent.linked = parent.linked or set()
            parent.linked.add(len(parent.children))
            if target := self._target(node, parent):
                node = target
            elif parent.kind in REFERABLE:
                self._forward.append((parent, len(parent.children)))
        parent.children.append(node)

    def _target(self, reference: Node, parent: Node) -> Node | None:
        """Exporters reuse names, as for a frame and its mesh, so this is the latest object of a kind that fits."""
        for kind in REFERABLE.get(parent.kind, ()):
            if target := self._latest.get((kind, reference.guid)) or self._latest.get((kind, reference.name)):
                target.referenced = True
                # A frame's contents are read once, but anything else is read again for each object that shares it.
                self._shared_bytes += 0 if parent.kind == "frame" else target.size
                if self._shared_bytes > MAX_SHARED_BYTES:
                    raise BadFile(f"its references repeat more than the limit of {MAX_SHARED_BYTES >> 20} MiB")
                return target
        return None

    def finish(self) -> Node:
        if len(self._open) > 1:
            raise BadFile(f"it is cut off inside {str(self.current) or 'a reference'}: a closing brace is missing")
        for parent, index in self._forward:
            reference = parent.children[index]
            if target := self._target(reference, parent):
                parent.children[index] = target
            elif self._labels.isdisjoint((reference.name, reference.guid)):
                cause = (
                    f"{parent} refers to {(reference.name or reference.guid)[:60]!r}, which the file does not define"
                )
                raise BadFile(cause, D3DXFERR_BADDATAREFERENCE)
        return self.current
