"""Decides who gets Windows' ctypes. numpy, GLFW and Pillow need the real one."""

import builtins
import functools
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

_INSTALL_FOLDERS = {"site-packages", "dist-packages"}
#: Wherever these lie, they are libraries.
_DEPENDENCIES = {"d3d2gl", "numpy", "PIL", "glfw", "moderngl", "glcontext", "fontTools", "comtypes"}
#: Wherever these lie, they are the application's: they are bindings of Direct3D.
_BINDINGS = {"directx"}
#: The packages that the application has imported.
imported: set[str] = set()


@functools.cache
def is_own(module: str, file: str, folder: Path) -> bool:
    """Whether a module is the application's: all but Python's own and what has been installed."""
    package, path = module.partition(".")[0], Path(file).resolve()
    if package in _BINDINGS or package in _DEPENDENCIES:
        return package in _BINDINGS
    if package in sys.stdlib_module_names and path.is_relative_to(Path(os.__file__).resolve().parent):
        return False
    return _INSTALL_FOLDERS.isdisjoint((path.relative_to(folder) if path.is_relative_to(folder) else path).parts)


@functools.cache
def replacements() -> dict[str, ModuleType]:
    from d3d2gl.win32 import windows_ctypes

    return windows_ctypes.build()


def replace_for(application: str) -> None:
    folder, real_import, modules = Path(application).resolve().parent, builtins.__import__, replacements()

    def import_for_windows(
        name: str, globals: Any = None, locals: Mapping[str, Any] | None = None, fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:  # fmt: skip
        file = globals.get("__file__") if isinstance(globals, dict) else None
        if not (isinstance(file, str) and is_own(str(globals.get("__name__")), file, folder)):
            return real_import(name, globals, locals, fromlist, level)
        globals.setdefault("WindowsError", OSError)
        imported.add(package := name.partition(".")[0])
        if level or package not in modules:
            return real_import(name, globals, locals, fromlist, level)
        if name not in modules:
            if package == "comtypes":
                raise ModuleNotFoundError(f"--win32 has only the core of comtypes, and no {name}", name=name)
            real_import(name, globals, locals, fromlist, level)  # ctypes' other submodules are the real ones.
        return (modules.get(name) or sys.modules[name]) if fromlist else modules[package]

    builtins.__import__ = import_for_windows
