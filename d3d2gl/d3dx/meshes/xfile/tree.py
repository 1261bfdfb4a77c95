"""The objects of a ``.x`` file, which are the same for its text and binary forms.

Templates are not interpreted. The standard ones are fixed, and any other object is skipped by its braces.
"""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.d3dx.results import D3DXFERR_BADDATAREFERENCE, D3DXFERR_PARSEERROR

MAX_DEPTH = 512
MAX_OBJECTS = 1_000_000
MAX_SHARED_BYTES = 64 << 20

# What a reference can stand for in each kind of object that is read. Template names ignore letter case.
_REFERABLE = {
    "frame": ("mesh", "frame", "frametransformmatrix"),
    "mesh": ("meshmateriallist", "meshnormals", "meshtexturecoords", "meshvertexcolors", "decldata", "fvfdata"),
    "meshmateriallist": ("material",),
    "material": ("texturefilename", "effectinstance"),
}
_SEPARATORS = bytes.maketrans(b",;", b"  ")
# How Microsoft's C library prints a NaN or an infinity. Exporters leave them in the normals of degenerate faces.
_NOT_FINITE = re.compile(rb"1\.#[A-Z]+\d*|nan\(\w+\)")


class BadFile(Exception):
    """What is wrong with a file, for the loader to report with the file's name."""

    def __init__(self, cause: str, hresult: int = D3DXFERR_PARSEERROR) -> None:
        super().__init__(cause)
        self.hresult = hresult


def check_object_count(count: int) -> None:
    if count > MAX_OBJECTS:
        raise BadFile(f"it holds more than the limit of {MAX_OBJECTS:,} objects")


def decode(raw: bytes) -> str:
    """Bytes that are not UTF-8 are kept, in the way that Python keeps them in file names."""
    return raw.decode("utf-8", "surrogateescape")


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
    referenced: bool = False
    size: int = 0  # Roughly its bytes in the file, with its children's

    def __str__(self) -> str:
        return f"{self.template[:60]} {self.name[:60]!r}" if self.name else self.template[:60]

    @property
    def kind(self) -> str:
        return self.template.lower()

    def find(self, kind: str) -> list["Node"]:
        return [child for child in self.children if child.kind == kind]

    def numbers(self) -> NDArray[np.float64]:
        runs = [self._parse(run) if isinstance(run, bytes) else run for run in self.data]
        return np.concatenate([np.empty(0), *runs])

    def _parse(self, text: bytes) -> NDArray[np.float64]:
        if b"#" in text or b"(" in text:
            text = _NOT_FINITE.sub(b"0", text)
        try:
            return np.fromiter(map(float, text.translate(_SEPARATORS).split()), np.float64)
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
        elif target := self._target(node, parent):
            node = target
        elif parent.kind in _REFERABLE:
            self._forward.append((parent, len(parent.children)))
        parent.children.append(node)

    def _target(self, reference: Node, parent: Node) -> Node | None:
        """Exporters reuse names, as for a frame and its mesh, so this is the latest object of a kind that fits."""
        for kind in _REFERABLE.get(parent.kind, ()):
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
