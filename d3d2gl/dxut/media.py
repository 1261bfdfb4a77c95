"""The search for an application's files."""

import os
import sys
from pathlib import Path

from d3d2gl import S_OK, D3DError
from d3d2gl.dxut.helpers import DXUTERR_MEDIANOTFOUND
from d3d2gl.dxut.state import state


def DXUTSetMediaSearchPath(strPath: str | os.PathLike[str]) -> int:
    state.media_folder = Path(strPath).absolute() if strPath else None
    return S_OK


def DXUTGetMediaSearchPath() -> str:
    return str(state.media_folder or "")


def file_in(folder: Path, name: str) -> Path | None:
    """The name may have backslashes, and any letter case."""
    try:
        for part in Path(name.replace("\\", "/")).parts:
            alike = (entry for entry in sorted(folder.iterdir()) if entry.name.casefold() == part.casefold())
            folder = folder / part if (folder / part).exists() else next(alike)
        return folder if folder.is_file() else None
    except (OSError, StopIteration):
        return None


def _media_folders() -> list[tuple[Path, str]]:
    """Near the working folder and the script first, and then in every folder above them."""
    here, script = Path.cwd(), Path(sys.argv[0]).resolve()
    near = [here, *here.parents[:2], *script.parents[:3], *(each / script.stem for each in script.parents[1:3])]
    groups = [*near, state.media_folder or here], [*here.parents, *script.parents]
    return [*dict.fromkeys((folder, below) for group in groups for below in ("", "media") for folder in group)]


def DXUTFindDXSDKMediaFileCch(
    cchDest: int | str | os.PathLike[str], strFilename: str | os.PathLike[str] | None = None
) -> str:
    """Returns the path. ``cchDest`` may be left out."""
    name = os.fspath(strFilename or "" if isinstance(cchDest, int) else cchDest)
    for folder, below in _media_folders():
        if found := file_in(folder, os.path.join(below, name)):
            return str(found)
    raise D3DError(
        DXUTERR_MEDIANOTFOUND,
        f"DXUTFindDXSDKMediaFileCch: {name} is not in {Path.cwd()}, beside the script, in a folder above them, or in a"
        " Media folder of any of those; DXUTSetMediaSearchPath adds a place",
    )
