"""Where shader source comes from: memory, files, and an application's ``ID3DXInclude``."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Protocol

from d3d2gl.api import arguments
from d3d2gl.api.aliases import FileName
from d3d2gl.api.errors import failure, wrong_type
from d3d2gl.api.names import D3DError
from d3d2gl.d3dx.files import file_name, find_file, read_file
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.shaders.names import D3DXINC_LOCAL, D3DXINC_SYSTEM
from d3d2gl.source.files import Place, SourceError, SourceFile, decoded

MAX_SOURCE_LENGTH = 1 << 22

Defines = Iterable[tuple[Any, Any]] | None


class ID3DXInclude(Protocol):
    """What an application implements to supply ``#include`` files."""

    def Open(self, IncludeType: int, pFileName: str, pParentData: Any, /) -> Any:
        """Returns the text, as a ``str`` or a buffer, or ``(data, size)``. Raises ``D3DError`` or ``OSError``."""

    def Close(self, pData: Any, /) -> object:
        """Called for whatever ``Open`` returned, once the shader has been read."""


@contextlib.contextmanager
def source_errors() -> Iterator[None]:
    """Raises a fault in the source as D3DX reports it."""
    try:
        yield
    except SourceError as error:
        raise failure(D3DXERR_INVALIDDATA, str(error)) from None


def macros(defines: Defines) -> Iterator[tuple[str, str]]:
    for macro in arguments.items(defines, "pDefines"):
        if not isinstance(macro, (tuple, list)) or len(macro) != 2:
            raise wrong_type("each of pDefines", "a D3DXMACRO or a (name, definition) pair", macro)
        if not (name := arguments.optional_string(macro[0], "a macro's Name")):
            return
        yield name, arguments.optional_string(macro[1], "a macro's Definition") or ""


def source_text(data: Any, length: int | None, name: str) -> str:
    source = (data if isinstance(data, str) else arguments.readable(data, name))[:length]
    if len(source) > MAX_SOURCE_LENGTH:
        raise failure(D3DXERR_INVALIDDATA, f"{name} is longer than the limit of {MAX_SOURCE_LENGTH} characters")
    if not isinstance(source, str):
        return decoded(bytes(source))
    arguments.utf8(source, name)  # So that whatever writes the text later can.
    return source


def memory_file(pSrcData: Any, SrcDataLen: int | None) -> SourceFile:
    length = None if SrcDataLen is None else arguments.unsigned(SrcDataLen, "SrcDataLen")
    return SourceFile("memory", source_text(pSrcData, length, "pSrcData"))


def open_file(path: FileName, outer_folders: tuple[Path, ...] = ()) -> SourceFile:
    found = find_file(path)
    return SourceFile(str(found), source_text(read_file(found), None, str(found)), (found.parent, *outer_folders))


def main_contents(path: FileName, handler: ID3DXInclude | None) -> tuple[str, Any, tuple[Path, ...]]:
    """The name, the bytes or text, and the folders of includes.

    An application that keeps its shaders in an archive supplies this file through its handler too.
    """
    try:
        found = find_file(path)
    except D3DError as not_found:
        if not hasattr(handler, "Open"):
            raise
        try:
            with contextlib.closing(Includes(handler)) as includes:
                return file_name(path), includes.ask(D3DXINC_LOCAL, file_name(path), None)[1], ()
        except (D3DError, OSError):
            raise not_found from None
    return str(found), read_file(found), (found.parent,)


def main_file(path: FileName, handler: ID3DXInclude | None) -> SourceFile:
    name, contents, folders = main_contents(path, handler)
    return SourceFile(name, source_text(contents, None, name), folders)


class IncludeFolders:
    """Stands in for an ``ID3DXInclude``: includes are looked for beside their file, and then in these folders."""

    def __init__(self, *folders: FileName) -> None:
        self.folders = tuple(Path(file_name(each)) for each in folders)


class Includes:
    """Opens includes through the application's handler or, without one, beside the including file."""

    def __init__(self, handler: ID3DXInclude | IncludeFolders | None) -> None:
        self._folders = handler.folders if isinstance(handler, IncludeFolders) else ()
        self._handler = None if isinstance(handler, IncludeFolders) else arguments.optional(handler)
        if self._handler is not None and not (hasattr(handler, "Open") and hasattr(handler, "Close")):
            raise wrong_type("pInclude", "an object with the methods Open and Close", handler)
        self._opened: list[Any] = []

    def open(self, name: str, is_system: bool, parent: SourceFile, place: Place) -> SourceFile:
        if self._handler is None:
            current = (Path(),) if parent.folders else ()
            return _open_in((*parent.folders, *self._folders, *current), name, parent, place)
        try:
            data, contents = self.ask(D3DXINC_SYSTEM if is_system else D3DXINC_LOCAL, name, parent.data)
        except (D3DError, OSError) as error:
            raise SourceError(place, f"cannot include {name}: {error}") from error
        return SourceFile(name, source_text(contents, None, f"the include {name}"), data=data)

    def ask(self, kind: int, name: str, parent_data: Any) -> tuple[Any, str | bytes]:
        """What the handler opens, and a copy of its contents, which outlives ``close``."""
        assert self._handler is not None
        opened = self._handler.Open(kind, name, parent_data)
        data, length = opened if isinstance(opened, tuple) else (opened, None)
        self._opened.append(data)
        if isinstance(data, str):
            return data, data[:length]
        return data, bytes(arguments.readable(data, f"the include {name}")[:length])

    def close(self) -> None:
        while self._handler is not None and self._opened:
            self._handler.Close(self._opened.pop())


def _open_in(folders: tuple[Path, ...], name: str, parent: SourceFile, place: Place) -> SourceFile:
    causes = []
    for folder in dict.fromkeys(folders):
        try:
            return open_file(folder / name, parent.folders)
        except D3DError as error:
            causes.append(error.message.partition(": ")[2])
    cause = causes[0] if causes else "source from memory needs a pInclude"
    raise SourceError(place, f"cannot include {name}: {cause}")
