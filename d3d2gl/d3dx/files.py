"""Opens files by the names that Windows programs give them: with backslashes, and in any letter case."""

import os
import unicodedata
from pathlib import Path

from d3d2gl.api import arguments
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.names import D3DERR_INVALIDCALL
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA

FileName = str | os.PathLike[str]

MAX_FILE_BYTES = 1 << 31

_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp932", "cp936", "cp949", "cp950")


def file_name(path: object) -> str:
    """The path as the program wrote it."""
    return os.fsdecode(path) if isinstance(path, os.PathLike) else arguments.string(path, "the file name")


def _folded(name: str) -> str:
    """Windows drops the spaces and dots at a name's end."""
    return unicodedata.normalize("NFC", name).casefold().rstrip(" .")


def _entries_like(folder: Path, name: str, code_pages: tuple[str, ...]) -> list[Path]:
    if os.path.exists(folder / name):
        return [folder / name]
    try:
        entries, data = sorted(folder.iterdir()), name.encode("utf-8", "surrogateescape")
    except (OSError, ValueError):
        return []
    # A name from a .x file may be bytes in its author's code page. The files on disk tell which that was.
    for spellings in ({_folded(name)}, {_folded(data.decode(page, "replace")) for page in code_pages}):
        if matches := [entry for entry in entries if _folded(entry.name) in spellings]:
            return matches
    return []


def _as_windows_would_find(name: str, hresult: int, code_pages: tuple[str, ...] = ()) -> Path:
    """The path with every part that exists spelled as it is on disk."""
    if os.path.exists(name):
        return Path(name)
    wanted = Path(os.path.normpath(name.replace("\\", "/")))
    found = Path(wanted.anchor)
    for part in wanted.relative_to(wanted.anchor).parts:
        matches = _entries_like(found, part, code_pages)
        if len(matches) > 1:
            choices = " or ".join(match.name for match in matches)
            raise failure(hresult, f"{name}: '{part}' could be {choices}; spell it as one of them")
        found = matches[0] if matches else found / part
    return found


def find_file(path: FileName, hresult: int = D3DXERR_INVALIDDATA) -> Path:
    """The file that this name means. If there is none, the error has the code ``hresult``."""
    name = file_name(path)
    if not name:
        raise failure(hresult, "the file name is empty")
    found = _as_windows_would_find(name, hresult, _CODE_PAGES)
    if os.path.isfile(found):
        return found
    if os.path.exists(found):
        raise failure(hresult, f"{name}: this is a folder or a device, not a file")
    raise failure(hresult, f"{name}: file not found (looked for {os.path.abspath(found)})")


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
