"""The handles of an effect's parameters, and the cells that hold their values."""

import itertools
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from d3d2gl.d3dx.effects.description import Variable
from d3d2gl.d3dx.effects.names import D3DX_PARAMETER_SHARED
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.types import Type

_PATH = re.compile(r"([^.@\[\]]+)((?:[.@][^.@\[\]]+|\[ *[0-9]{1,9} *\])*)")
_STEP = re.compile(r"([.@\[])([^.@\[\]]+)")
_T = TypeVar("_T")
_serial_numbers = itertools.count(1)


def add_reference(value: _T) -> _T:
    """Returns the value. Strings, None and an application's own objects have no count."""
    if hasattr(value, "AddRef"):
        value.AddRef()
    return value


def release(value: Any) -> None:
    if hasattr(value, "Release"):
        value.Release()


class Cell:
    """The value of a whole parameter. Effects in a pool share the cells of their ``shared`` parameters.

    Every change makes ``data`` another object, so whatever is computed from a cell knows by ``is`` whether it is stale.
    """

    __slots__ = ("data", "objects", "variable")

    def __init__(self, variable: Variable) -> None:
        self.variable = variable
        self.data = variable.data
        self.objects: dict[int, Any] = dict(variable.objects)

    @property
    def was_never_set(self) -> bool:
        return self.data is self.variable.data and not self.variable.has_default

    def put_object(self, offset: int, value: Any) -> None:
        old, self.objects[offset] = self.objects.get(offset), value
        add_reference(value)
        release(old)
        serial_number = (next(_serial_numbers) & 0xFFFFFFFF).to_bytes(4)  # It makes the data differ.
        self.data = self.data[:offset] + serial_number + self.data[offset + 4 :]

    def interfaces(self) -> dict[int, Any]:
        """The textures and shaders that the application has set, by their offsets."""
        return {offset: value for offset, value in self.objects.items() if hasattr(value, "Release")}

    def release(self, _effect: object, /) -> None:
        for offset in self.interfaces():
            self.put_object(offset, None)


class Parameter:
    """The handle of a parameter or annotation, or of a member or element of one."""

    __slots__ = (
        "_parts", "annotations", "bit", "cell", "flags", "floats", "name", "offset", "owner", "path", "semantic",
        "type",
    )  # fmt: skip

    def __init__(self, owner: object, cell: Cell, variable: Variable, path: str, bit: int = 0, offset: int = 0) -> None:
        self.owner, self.cell, self.offset, self.path = owner, cell, offset, path
        self.bit = bit  # Stands for the whole parameter in a set of changes
        self.name, self.semantic, self.flags = variable.name, variable.semantic, variable.flags
        self.annotations = annotation_handles(owner, path, variable.annotations)
        self.type = kind = variable.type
        is_plain = kind.base == D3DXPT_FLOAT and not kind.elements and (not kind.is_matrix or kind.size == 64)
        #: 1 to 4 for a float or a vector of floats, 16 for a float4x4, else 0: what setters store as it comes.
        self.floats = kind.size // 4 if is_plain else 0
        self._parts: dict[int, Parameter] = {}

    def __repr__(self) -> str:
        return f"<D3DXHANDLE of {self}>"

    def __str__(self) -> str:
        return f"{self.type} {self.path}"

    @property
    def data(self) -> bytes:
        return self.cell.data[self.offset : self.offset + self.type.size]

    @property
    def object(self) -> Any:
        return self.cell.objects.get(self.offset)

    @property
    def is_shared(self) -> bool:
        return bool(self.flags & D3DX_PARAMETER_SHARED)

    def element(self, index: int) -> "Parameter | None":
        kind = self.type.element
        if not 0 <= index < self.type.elements:
            return None
        return self._part(index, self.name, self.semantic, kind, f"[{index}]", index * kind.size)

    def members(self) -> "list[Parameter]":
        members = () if self.type.elements else self.type.members
        offsets = itertools.accumulate((member.type.size for member in members), initial=0)
        return [
            self._part(n, *each, f".{each.name}", at)
            for n, (each, at) in enumerate(zip(members, offsets, strict=False))
        ]

    def _part(self, index: int, name: str, semantic: str | None, kind: Type, step: str, offset: int) -> "Parameter":
        if index not in self._parts:
            variable = Variable(name, semantic, kind, b"", {}, self.flags)
            self._parts[index] = Parameter(
                self.owner, self.cell, variable, self.path + step, self.bit, self.offset + offset
            )
        return self._parts[index]


def annotation_handles(owner: object, path: str, annotations: Iterable[Variable]) -> list[Parameter]:
    return [Parameter(owner, Cell(each), each, f"{path}@{each.name}") for each in annotations]


def by_name(parameters: Iterable[Parameter]) -> dict[str, Parameter]:
    return {parameter.name: parameter for parameter in reversed(list(parameters))}


def follow(scope: Mapping[Any, Parameter], path: str) -> Parameter | None:
    """What a path such as ``lights[2].colour`` or ``world@note`` leads to."""
    if not (match := _PATH.fullmatch(path)):
        return None
    found = scope.get(match[1])
    for mark, word in _STEP.findall(match[2]):
        if found and mark == "[":
            found = found.element(int(word))
        elif found:
            found = by_name(found.members() if mark == "." else found.annotations).get(word)
    return found
