"""What ``python -m d3d2gl run --win32`` gives an application that was written for Windows' own DLLs.

Only the runner imports this package, and it has no public names.
"""

import codecs
import ctypes
import sys

from d3d2gl.win32 import errors, imports
from d3d2gl.window import PostQuitMessage

__all__: list[str] = []


def install(application: str) -> None:
    """From now on, this file and its own modules import the ctypes and the comtypes that Windows has."""
    errors.keep_exits_from_callbacks()
    imports.replace_for(application)
    codecs.register(lambda name: codecs.lookup("cp1252") if name in ("mbcs", "ansi") else None)


def may_release_at_exit() -> bool:
    return bool(imports.imported & {"comtypes", "atexit"})


def ask_to_quit() -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.PostQuitMessage(0)
    PostQuitMessage(0)
