"""``ID3DXFileSaveObject`` and ``ID3DXFileSaveData``, which gather objects until the file is saved."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, FileName, Null, Text
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.names import GUID, S_OK
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.files import file_name, write_file
from d3d2gl.d3dx.interfaces import Guid
from d3d2gl.d3dx.results import D3DXFERR_BADDATAREFERENCE, D3DXFERR_BADOBJECT, D3DXFERR_BADVALUE
from d3d2gl.d3dx.unknown import Unknown
from d3d2gl.d3dx.xfile.errors import reported
from d3d2gl.d3dx.xfile.source import sized_bytes
from d3d2gl.d3dx.xfile.tokens import read_guid

if TYPE_CHECKING:
    from d3d2gl.d3dx.xfile.file import ID3DXFile
    from d3d2gl.d3dx.xfile.records import Source
    from d3d2gl.d3dx.xfile.templates import Template
    from d3d2gl.d3dx.xfile.writing import Draft

__all__ = [
    "D3DXF_FILEFORMAT_BINARY", "D3DXF_FILEFORMAT_COMPRESSED", "D3DXF_FILEFORMAT_TEXT", "DXFILEFORMAT_BINARY",
    "DXFILEFORMAT_COMPRESSED", "DXFILEFORMAT_TEXT", "ID3DXFileSaveData", "ID3DXFileSaveObject",
]  # fmt: skip

D3DXF_FILEFORMAT_BINARY = 0
D3DXF_FILEFORMAT_TEXT = 1
D3DXF_FILEFORMAT_COMPRESSED = 2
DXFILEFORMAT_BINARY, DXFILEFORMAT_TEXT, DXFILEFORMAT_COMPRESSED = 0, 1, 2  # Their names before Direct3D 9.0c


def _label(name: Any, guid: Any) -> tuple[str, str]:
    name = "" if arguments.optional(name) is None else arguments.string(name, "szName")
    guid = "" if guid is None else read_guid(guid, "pId")
    return name, guid if guid.strip("0-") else ""


def guid_of(text: str) -> GUID:
    """``GUID_NULL`` for an object that has none."""
    try:
        return GUID.from_string(text)
    except ValueError:
        return GUID()


class Parent(Unknown):
    """What objects can be added to."""

    _save: "ID3DXFileSaveObject"
    _children: list["Draft"]
    _template: "Template | None" = None
    _depth = 0

    @explained
    def AddDataObject(
        self, rguidTemplate: Guid, szName: Text | Null, pId: Guid | Null, cbSize: int, pvData: Data | Null = None
    ) -> "ID3DXFileSaveData":
        """Returns the new object.

        ``pvData`` has the members without padding, and each string in place with a zero after it.
        """
        from d3d2gl.d3dx.xfile.records import Packed

        guid = read_guid(rguidTemplate, "rguidTemplate")
        if (template := self._save._file._templates.find(guid)) is None:
            raise failure(D3DXFERR_BADVALUE, f"no template is registered with the GUID {guid}")
        if self._template and not self._template.admits(template):
            raise failure(D3DXFERR_BADOBJECT, f"the template {self._template.name} admits no {template.name} inside it")
        data = sized_bytes(pvData, cbSize, "pvData", "cbSize") if arguments.unsigned(cbSize, "cbSize") else b""
        return self._append(template, *_label(szName, pId), Packed(data))

    def add(self, template: str, *numbers: Any, name: Any = None, strings: Sequence[str] = ()) -> "ID3DXFileSaveData":
        """Adds an object of a standard template, from its numbers in order and in arrays of any shape."""
        from d3d2gl.d3dx.xfile.records import Values
        from d3d2gl.d3dx.xfile.templates import standard_templates

        known = standard_templates().find(template)
        assert known
        flat = np.concatenate([np.empty(0), *map(np.ravel, numbers)], dtype=np.float64)
        return self._append(known, *_label(name, None), Values(flat, strings))

    def _append(self, template: "Template", name: str, guid: str, source: "Source") -> "ID3DXFileSaveData":
        from d3d2gl.d3dx.xfile.records import lay_out
        from d3d2gl.d3dx.xfile.tree import MAX_DEPTH
        from d3d2gl.d3dx.xfile.writing import Draft

        self._save._check_open()
        if self._depth >= MAX_DEPTH:
            raise failure(D3DXFERR_BADOBJECT, f"objects are nested deeper than the limit of {MAX_DEPTH}")
        with reported(self._save._name):
            draft = Draft(template, name, guid, lay_out(template, source, f"{template.name} {name}".strip()))
        self._children.append(draft)
        return ID3DXFileSaveData(self, draft, template)


class ID3DXFileSaveData(Parent):
    _template: "Template"

    def __init__(self, parent: Parent, draft: "Draft", template: "Template") -> None:
        self._save, self._depth = parent._save, parent._depth + 1
        self._draft, self._children, self._template = draft, draft.children, template

    @explained
    def AddDataReference(self, szName: Text | Null, pId: Guid | Null = None) -> int:
        name, guid = _label(szName, pId)
        if not name and not guid:
            raise failure(D3DXFERR_BADVALUE, "a reference needs a name or a GUID")
        self.refer(name, guid)
        self._save._referred.append((name, guid))
        return S_OK

    def refer(self, name: str, guid: str = "") -> None:
        """A reference whose object may be in another file, as an animation's frame may."""
        from d3d2gl.d3dx.xfile.writing import Draft

        self._save._check_open()
        self._children.append(Draft(None, name, guid))

    @explained
    def GetName(self) -> str:
        """Returns the name."""
        return self._draft.name

    @explained
    def GetId(self) -> GUID:
        """Returns the GUID."""
        return guid_of(self._draft.guid)

    @explained
    def GetType(self) -> GUID:
        """Returns the template's GUID."""
        return guid_of(self._template.guid)

    @explained
    def GetSave(self) -> "ID3DXFileSaveObject":
        """Returns the save object, with one more reference."""
        self._save.AddRef()
        return self._save


class ID3DXFileSaveObject(Parent):
    """Nothing touches the disk before ``Save``, which writes the whole file or leaves the old one."""

    def __init__(self, file: "ID3DXFile", path: FileName, form: int) -> None:
        self._name, self._form = file_name(path), arguments.dword(form, "the format")
        if self._form & ~(D3DXF_FILEFORMAT_TEXT | D3DXF_FILEFORMAT_COMPRESSED):
            raise invalid_call(f"the format is {self._form:#x}; it is made of D3DXF_FILEFORMAT flags")
        self._file, self._children, self._saved = file, [], False
        self._referred: list[tuple[str, str]] = []
        file.AddRef()

    @property
    def _save(self) -> "ID3DXFileSaveObject":  # type: ignore[override]
        return self

    def _free(self) -> None:
        self._file.Release()

    def _check_open(self) -> None:
        if self._saved:
            raise failure(D3DXFERR_BADOBJECT, f"{self._name} has been saved, so nothing more can be added")

    @explained
    def GetFile(self) -> "ID3DXFile":
        """Returns the file object, with one more reference."""
        self._file.AddRef()
        return self._file

    def Save(self) -> int:
        from d3d2gl.d3dx.xfile.writing import walk, write

        objects = [draft for draft, _depth in walk(self._children) if draft and draft.template]
        labels = {label for draft in objects for label in (draft.name, draft.guid)}
        for name, guid in self._referred:
            if (guid or name) not in labels:
                cause = f"{self._name}: there is a reference to {guid or name!r}, but no such object was added"
                raise failure(D3DXFERR_BADDATAREFERENCE, cause)
        text, compressed = bool(self._form & D3DXF_FILEFORMAT_TEXT), bool(self._form & D3DXF_FILEFORMAT_COMPRESSED)
        with reported(self._name):
            write_file(self._name, write(self._children, self._file._templates, text, compressed))
        self._saved = True
        return S_OK
