"""Where a ``.x`` file comes from. The readers are imported when the first file is opened."""

from typing import TYPE_CHECKING, Any, NamedTuple

from d3d2gl.api import arguments
from d3d2gl.api.aliases import FileName
from d3d2gl.api.errors import invalid_call
from d3d2gl.d3dx.files import file_name, read_file
from d3d2gl.d3dx.results import D3DXFERR_FILENOTFOUND
from d3d2gl.d3dx.xfile.errors import reported

if TYPE_CHECKING:
    from d3d2gl.d3dx.xfile.tree import Node


class Document(NamedTuple):
    name: str
    root: "Node"


def _parsed(name: str, data: bytes) -> Document:
    from d3d2gl.d3dx.xfile.container import parse

    with reported(name):
        return Document(name, parse(data))


def open_file(path: FileName) -> Document:
    return _parsed(file_name(path), read_file(path, D3DXFERR_FILENOTFOUND))


def sized_bytes(memory: Any, size: int, memory_name: str, size_name: str) -> bytes:
    data, size = arguments.readable(memory, memory_name), arguments.unsigned(size, size_name)
    if size > len(data):
        raise invalid_call(f"{size_name} is {size}, but {memory_name} holds {len(data)} bytes")
    return bytes(data[:size])


def open_memory(memory: Any, size: int, memory_name: str = "Memory", size_name: str = "SizeOfMemory") -> Document:
    return _parsed("the file in memory", sized_bytes(memory, size, memory_name, size_name))
