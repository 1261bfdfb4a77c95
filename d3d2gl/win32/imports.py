"""Decides who gets Windows' ctypes and its kin. numpy, GLFW and Pillow need the real ones."""

import builtins
import functools
import importlib
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from d3d2gl.win32.disguises import disguised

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

    return windows_ctypes.build() | {"importlib": disguised(importlib, import_module=_import_module)}


def _import_module(name: str, package: str | None = None) -> ModuleType:
    imported.add(top := name.partition(".")[0])
    if top == "comtypes" and top in replacements() and name not in replacements():
        raise ModuleNotFoundError(f"--win32 has only the core of comtypes, and no {name}", name=name)
    return replacements().get(name) or importlib.import_module(name, package)


def replace_for(application: str) -> None:
    folder, real_import, modules = Path(application).resolve().parent, builtins.__import__, replacements()

    def import_for_windows(
        name: str, globals: Any = None, locals: Mapping[str, Any] | None = None, fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:  # fmt: skip
        caller = globals if isinstance(globals, dict) else getattr(sys._getframe().f_back, "f_globals", {})
        file = caller.get("__file__")
        if not (isinstance(file, str) and is_own(str(caller.get("__name__")), file, folder)):
            return real_import(name, globals, locals, fromlist, level)
        caller.setdefault("WindowsError", OSError)
        imported.add(package := name.partition(".")[0])
        if level or package not in modules:
            return real_import(name, globals, locals, fromlist, level)
        if package != "comtypes":
            real_import(name, globals, locals, fromlist, level)  # It loads the submodules, which are the real ones.
        module = _import_module(name)
        return module if fromlist else modules[package]

    builtins.__import__ = import_for_windows
