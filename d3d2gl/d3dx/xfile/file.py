"""``ID3DXFile``, and the objects through which an application reads a ``.x`` file for itself."""

import functools
from typing import TYPE_CHECKING, Any

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, FileName, Struct, Text
from d3d2gl.api.errors import failure, invalid_call, wrong_type
from d3d2gl.api.names import GUID, S_OK
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import Guid
from d3d2gl.d3dx.results import *
from d3d2gl.d3dx.unknown import Unknown
from d3d2gl.d3dx.xfile.errors import BadFile, reported
from d3d2gl.d3dx.xfile.saving import ID3DXFileSaveObject, guid_of
from d3d2gl.d3dx.xfile.source import Document, open_file, open_memory
from d3d2gl.d3dx.xfile.tokens import read_guid

if TYPE_CHECKING:
    from d3d2gl.d3dx.xfile.records import Run
    from d3d2gl.d3dx.xfile.tree import Node

__all__ = [
    "D3DXF_FILELOAD_FROMFILE", "D3DXF_FILELOAD_FROMMEMORY", "D3DXF_FILELOAD_FROMRESOURCE", "D3DXF_FILELOAD_FROMWFILE",
    "D3DXF_FILELOADMEMORY", "D3DXF_FILESAVE_TOFILE", "D3DXF_FILESAVE_TOWFILE", "D3DXFileCreate",
    "DXFILELOAD_FROMFILE", "ID3DXFile", "ID3DXFileData", "ID3DXFileEnumObject",
]  # fmt: skip

D3DXF_FILELOAD_FROMFILE = 0
D3DXF_FILELOAD_FROMWFILE = 1
D3DXF_FILELOAD_FROMRESOURCE = 2
D3DXF_FILELOAD_FROMMEMORY = 3
D3DXF_FILESAVE_TOFILE = 0
D3DXF_FILESAVE_TOWFILE = 1
DXFILELOAD_FROMFILE = 0  # Its name before Direct3D 9.0c, which applications went on passing


class D3DXF_FILELOADMEMORY:
    def __init__(self, lpMemory: Any = None, dSize: int = 0) -> None:
        self.lpMemory, self.dSize = lpMemory, dSize


class ID3DXFileData(Unknown):
    """A data object of a file, or a reference, which behaves as the object that it names."""

    def __init__(self, enum: "ID3DXFileEnumObject", node: "Node", is_reference: bool = False) -> None:
        self._enum, self._node, self._is_reference = enum, node, is_reference

    def _object(self) -> "Node":
        if not self._node.template:
            label = (self._node.name or self._node.guid)[:60]
            cause = f"{self._enum._name}: this refers to {label!r}, which the file does not define"
            raise failure(D3DXFERR_BADDATAREFERENCE, cause)
        return self._node

    @explained
    def GetName(self) -> str:
        """Returns the name."""
        return self._node.name

    @explained
    def GetId(self) -> GUID:
        """Returns the GUID."""
        return guid_of(self._node.guid)

    @explained
    def GetType(self) -> GUID:
        """Returns the template's GUID."""
        with reported(self._enum._name):
            return guid_of(self._enum._templates.of(self._object()).guid)

    def IsReference(self) -> bool:
        return self._is_reference

    @explained
    def GetChildren(self) -> int:
        """Returns the number of children."""
        return len(self._node.children)

    @explained
    def GetChild(self, uiChild: int) -> "ID3DXFileData":
        """Returns the child."""
        return self._enum._child(self._node, _checked_index(uiChild, len(self._node.children)))

    @explained
    def GetEnum(self) -> "ID3DXFileEnumObject":
        """Returns the enumeration object, with one more reference."""
        self._enum.AddRef()
        return self._enum

    @explained
    def Lock(self) -> tuple[int, memoryview]:
        """The size and the members: without padding, and each string in place with a zero after it."""
        from d3d2gl.d3dx.xfile.records import packed

        with reported(self._enum._name):
            data = packed(self._enum._runs(self._object()))
        return len(data), memoryview(bytearray(data))

    def Unlock(self) -> int:
        return S_OK  # The bytes are a copy, which stays valid.


def _checked_index(value: int, count: int) -> int:
    if (index := arguments.unsigned(value, "the child's index")) >= count:
        raise failure(D3DXFERR_NOMOREOBJECTS, f"there is no child {index}; there are {count}")
    return index


def mesh_object(value: Any, name: str) -> Document:
    """The ``Mesh`` that an ``ID3DXFileData`` stands for, with its file's name."""
    if value is None:
        raise invalid_call(f"{name} is None; it must be an ID3DXFileData")
    if not isinstance(value, ID3DXFileData):
        raise wrong_type(name, "an ID3DXFileData", value)
    if (node := value._object()).kind != "mesh":
        raise failure(D3DXFERR_BADOBJECT, f"{name} is {node}; it must be a Mesh")
    return Document(value._enum._name, node)


class ID3DXFileEnumObject(Unknown):
    """A file that has been read. Its children are the top-level objects, without the templates."""

    def __init__(self, file: "ID3DXFile", document: Document) -> None:
        from d3d2gl.d3dx.xfile.templates import Templates

        self._name, self._root = document
        self._templates = Templates(file._templates)
        with reported(self._name):
            self._templates.declare(self._root)
        self._top = [index for index, node in enumerate(self._root.children) if node.kind != "template"]
        self._file = file
        file.AddRef()

    def _free(self) -> None:
        self._file.Release()

    def _runs(self, node: "Node") -> list["Run"]:
        from d3d2gl.d3dx.xfile.records import Values, lay_out

        return lay_out(self._templates.of(node), Values(node.numbers(), node.strings), str(node))

    def _check_objects(self) -> None:
        """Exporters are loose with the standard templates, so only an application's own must fit from the start."""
        from d3d2gl.d3dx.xfile.templates import standard_templates

        for node in self._root.descendants():
            if not standard_templates().find(node.template):
                self._runs(node)

    @functools.cached_property
    def _labelled(self) -> dict[tuple[bool, str], "Node"]:
        """The first object with each name and GUID, of any kind (False) and among the frames (True)."""
        found: dict[tuple[bool, str], Node] = {}
        for node in self._root.descendants():
            for label in filter(None, (node.name, node.guid)):
                found.setdefault((False, label), node)
                found.setdefault((node.kind == "frame", label), node)
        return found

    def _child(self, parent: "Node", index: int) -> ID3DXFileData:
        node = parent.children[index]
        if not node.template:  # An animation means a frame, even if a mesh or a material has the same name.
            keys = [
                (frames, label) for frames in (parent.kind == "animation", False) for label in (node.guid, node.name)
            ]
            node = next(filter(None, map(self._labelled.get, keys)), node)
        return ID3DXFileData(self, node, index in (parent.linked or ()))

    def _find(self, label: str) -> ID3DXFileData:
        if (node := self._labelled.get((False, label))) is None:
            raise failure(D3DXFERR_NOTFOUND, f"{self._name} has no object {label!r}")
        return ID3DXFileData(self, node)

    @explained
    def GetChildren(self) -> int:
        """Returns the number of children."""
        return len(self._top)

    @explained
    def GetChild(self, id: int) -> ID3DXFileData:
        """Returns the child."""
        return self._child(self._root, self._top[_checked_index(id, len(self._top))])

    @explained
    def GetDataObjectByName(self, szName: Text) -> ID3DXFileData:
        """Returns the object."""
        return self._find(arguments.string(szName, "szName"))

    @explained
    def GetDataObjectById(self, rguid: Guid) -> ID3DXFileData:
        """Returns the object."""
        return self._find(read_guid(rguid, "rguid"))

    @explained
    def GetFile(self) -> "ID3DXFile":
        """Returns the file object, with one more reference."""
        self._file.AddRef()
        return self._file


class ID3DXFile(Unknown):
    """Holds templates. The standard ones are there from the start."""

    def __init__(self) -> None:
        from d3d2gl.d3dx.xfile.templates import Templates, standard_templates

        self._templates = Templates(standard_templates())

    @explained
    def RegisterTemplates(self, pvData: Data | str, cbSize: int) -> int:
        """``pvData`` is a ``.x`` file, which may be a ``str``."""
        if isinstance(pvData, str):
            text = pvData[: arguments.unsigned(cbSize, "cbSize")]
            pvData, cbSize = (data := arguments.utf8(text, "pvData")), len(data)
        enum = ID3DXFileEnumObject(self, open_memory(pvData, cbSize, "pvData", "cbSize"))
        self._templates = enum._templates
        enum.Release()
        return S_OK

    @explained
    def RegisterEnumTemplates(self, pEnum: ID3DXFileEnumObject) -> int:
        if not isinstance(pEnum, ID3DXFileEnumObject):
            raise failure(D3DXFERR_BADVALUE, "pEnum must be an ID3DXFileEnumObject")
        self._templates.update(pEnum._templates)
        return S_OK

    @explained
    def CreateEnumObject(
        self, pvSource: FileName | D3DXF_FILELOADMEMORY | Struct, loadflags: int = D3DXF_FILELOAD_FROMFILE
    ) -> ID3DXFileEnumObject:
        """Returns the enumeration object."""
        flags, source = arguments.dword(loadflags, "loadflags"), arguments.dereference(pvSource)
        if flags in (D3DXF_FILELOAD_FROMFILE, D3DXF_FILELOAD_FROMWFILE):
            document = open_file(source)
        elif flags == D3DXF_FILELOAD_FROMMEMORY:
            document = open_memory(*_memory_and_size(source), "lpMemory", "dSize")
        elif flags == D3DXF_FILELOAD_FROMRESOURCE:
            raise failure(D3DXFERR_RESOURCENOTFOUND, "there are no Win32 resources; load from a file or from memory")
        else:
            raise failure(D3DXFERR_BADVALUE, f"loadflags is {flags}; it must be one of D3DXF_FILELOAD_FROM*")
        enum = ID3DXFileEnumObject(self, document)
        with reported(document.name):
            try:
                enum._check_objects()
            except BadFile:
                enum.Release()
                raise
        return enum

    @explained
    def CreateSaveObject(self, pData: FileName, flags: int, dwFileFormat: int) -> ID3DXFileSaveObject:
        """Returns the save object."""
        if arguments.dword(flags, "flags") not in (D3DXF_FILESAVE_TOFILE, D3DXF_FILESAVE_TOWFILE):
            raise failure(D3DXFERR_BADVALUE, f"flags is {flags}; it must be D3DXF_FILESAVE_TOFILE or TOWFILE")
        return ID3DXFileSaveObject(self, pData, dwFileFormat)


def _memory_and_size(source: Any) -> tuple[Any, int]:
    """From a ``D3DXF_FILELOADMEMORY``, a tuple of its fields, or just the buffer."""
    if hasattr(source, "lpMemory"):
        return source.lpMemory, source.dSize
    if isinstance(source, tuple) and len(source) == 2:
        return source
    return source, len(arguments.readable(source, "pvSource"))


@explained
def D3DXFileCreate() -> ID3DXFile:
    """Returns the file object."""
    return ID3DXFile()
