"""Opens files by the names that Windows applications give them: with backslashes, and in any letter case."""

import os
import re
import time
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from d3d2gl.api import arguments
from d3d2gl.api.aliases import FileName as FileName
from d3d2gl.api.errors import D3DError, failure, invalid_call
from d3d2gl.api.names import D3DERR_INVALIDCALL
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA

MAX_FILE_BYTES = 1 << 31

_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp932", "cp936", "cp949", "cp950")
#: From the first part of a path that has bytes outside UTF-8, or else its last part if that is not ASCII.
_FOREIGN_TAIL = re.compile(r"(?<![^/\\])(?:[^/\\]*[\udc80-\udcff].*|[^/\\]*[^\0-\x7f][^/\\]*$)", re.DOTALL)
_COARSEST_FILE_TIME = 2_000_000_000  # FAT's, in nanoseconds
_MOST_LISTINGS = 256


def file_name(path: object) -> str:
    """The path as the application wrote it."""
    return arguments.string(os.fsdecode(path) if isinstance(path, os.PathLike) else path, "the file name")


def _folded(name: str) -> str:
    """Windows drops the spaces and dots at a name's end."""
    return unicodedata.normalize("NFC", name).casefold().rstrip(" .")


class _Listing(NamedTuple):
    """A folder's entries by their folded names, so that each of many files is found without reading it again."""

    changed: int
    taken: int
    entries: dict[str, list[str]]


_listings: dict[tuple[int, int], _Listing] = {}


def _exists(path: str) -> bool:
    """Several times as quick as ``os.path.exists`` for a path that does not."""
    try:
        return os.access(path, os.F_OK)
    except ValueError:  # It has a character that no file name can.
        return False


def _entries_like(folder: str, name: str) -> list[str]:
    folder, wanted = folder or os.curdir, _folded(name)
    try:
        status = os.stat(folder)
        identity = status.st_dev, status.st_ino
        known = _listings.get(identity)
        if known and known.changed == status.st_mtime_ns and status.st_ino:
            # A folder that changed just before it was listed may have changed again within one tick of its clock.
            matches, is_settled = known.entries.get(wanted, []), known.taken - known.changed > _COARSEST_FILE_TIME
            if is_settled or len(matches) == 1 and _exists(os.path.join(folder, matches[0])):
                return matches
        listing = _Listing(status.st_mtime_ns, time.time_ns(), {})
        for entry in sorted(os.listdir(folder)):
            listing.entries.setdefault(_folded(entry), []).append(entry)
    except (OSError, ValueError):
        return []
    if len(_listings) >= _MOST_LISTINGS:
        _listings.clear()
    _listings[identity] = listing
    return listing.entries.get(wanted, [])


def _ambiguity(name: str, choices: list[str], hresult: int) -> D3DError:
    return failure(hresult, f"{name}: this could be {' or '.join(choices)}; spell it as one of them")


def _as_windows_would_find(name: str, hresult: int) -> str:
    """The path with every part that exists spelled as it is on disk."""
    if _exists(name):
        return name
    found, last = os.path.split(os.path.normpath(name.replace("\\", "/")))
    parts = [last]
    while found and parts[-1] and not _exists(found):
        found, part = os.path.split(found)
        parts.append(part)
    for part in reversed(parts):
        matches = _entries_like(found, part) if part.strip(".") else []
        if len(matches) > 1 and part not in matches:
            raise _ambiguity(name, matches, hresult)
        found = os.path.join(found, matches[0] if len(matches) == 1 else part)
    return found


def _in_code_pages(name: str) -> Iterator[str]:
    """A name from a .x file may be bytes in its author's code page. In Shift-JIS, one may look like a backslash."""
    if tail := _FOREIGN_TAIL.search(name):
        data = tail[0].encode("utf-8", "surrogateescape")
        for spelling in dict.fromkeys((data, data.replace(b"\\\\", b"\\"))):  # Some exporters double that one too.
            yield from (name[: tail.start()] + spelling.decode(page, "replace") for page in _CODE_PAGES)


def find_file(path: FileName, hresult: int = D3DXERR_INVALIDDATA) -> Path:
    """The file that this name means. If there is none, the error has the code ``hresult``."""
    name = file_name(path)
    if not name:
        raise failure(hresult, "the file name is empty")
    found = _as_windows_would_find(name, hresult)
    if os.path.isfile(found):
        return Path(found)
    if os.path.exists(found):
        raise failure(hresult, f"{name}: this is a folder or a device, not a file")
    # The files on disk tell which code page it was.
    files = {*filter(os.path.isfile, (_as_windows_would_find(spelling, hresult) for spelling in _in_code_pages(name)))}
    if len(files) > 1:
        raise _ambiguity(name, sorted(map(os.path.basename, files)), hresult)
    if not files:
        raise failure(hresult, f"{name}: file not found (looked for {os.path.abspath(found)})")
    return Path(files.pop())


def read_file(path: FileName, hresult: int = D3DXERR_INVALIDDATA) -> bytes:
    """The file's bytes. If it cannot be read, the error has the code ``hresult``."""
    found = find_file(path, hresult)
    try:
        if found.stat().st_size > MAX_FILE_BYTES:
            raise failure(hresult, f"{file_name(path)}: the file is larger than the limit of {MAX_FILE_BYTES} bytes")
        return found.read_bytes()
    except OSError as error:
        raise failure(hresult, f"{file_name(path)}: {error.strerror}") from error


def write_file(path: FileName, data: bytes | bytearray) -> None:
    """Writes the whole file, or leaves what was there before."""
    name = file_name(path)
    try:
        target = Path(os.path.realpath(_as_windows_would_find(name, D3DERR_INVALIDCALL)))
        if target.exists() and not target.is_file():
            raise invalid_call(f"{name}: this is a folder or a device, not a file")
        if target.exists() and not os.access(target, os.W_OK):  # Renaming over it would ask only the folder.
            raise invalid_call(f"{name}: cannot write the file: it is read-only")
        draft = target.with_name(f".d3d2gl-{os.urandom(6).hex()}")
        try:
            draft.write_bytes(data)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise invalid_call(f"{name}: cannot write the file: {getattr(error, 'strerror', error)}") from error
