"""``sys``, ``os`` and ``platform`` for an application that asks whether it runs on Windows."""

import os
import platform
import sys
from collections import ChainMap
from types import ModuleType
from typing import Any, NamedTuple


def disguised(real: ModuleType, **names: Any) -> ModuleType:
    """A view of a module with some names replaced. It is no copy, since ``sys.stdout = ...`` must take effect."""

    class Disguise(ModuleType):
        def __getattribute__(self, name: str) -> Any:
            if name == "__dict__":
                return vars(real) | names
            return names[name] if name in names else getattr(real, name)

        def __setattr__(self, name: str, value: Any) -> None:
            (names if name in names else vars(real))[name] = value

        def __delattr__(self, name: str) -> None:
            delattr(real, name)

    return Disguise(real.__name__)


class _WindowsVersion(NamedTuple):
    major: int = 10
    minor: int = 0
    build: int = 19045
    platform: int = 2
    service_pack: str = ""
    service_pack_major, service_pack_minor, product_type = 0, 0, 1  # type: ignore[misc]

    @property
    def platform_version(self) -> tuple[int, ...]:
        return self[:3]


class _DllDirectory:
    """Our DLLs are found by their names, wherever they are said to lie."""

    def __init__(self, path: str) -> None:
        self.path = path

    def __enter__(self) -> "_DllDirectory":
        return self

    def close(self, *exception: object) -> None:
        self.path = ""

    __exit__ = close


def build() -> dict[str, ModuleType]:
    release, version = "10", ".".join(map(str, _WindowsVersion().platform_version))
    # Applications load the DLLs from there. What they set goes to the real environment.
    environ = ChainMap(os.environ, dict.fromkeys(("SystemRoot", "SYSTEMROOT", "windir", "WINDIR"), r"C:\Windows"))
    return {
        "sys": disguised(sys, platform="win32", getwindowsversion=_WindowsVersion),
        "os": disguised(os, name="nt", add_dll_directory=_DllDirectory, environ=environ, getenv=environ.get),
        "platform": disguised(
            platform,
            system=lambda: "Windows",
            release=lambda: release,
            version=lambda: version,
            platform=lambda *options, **named: f"Windows-{release}-{version}-SP0",
            win32_ver=lambda: (release, version, "SP0", "Multiprocessor Free"),
            uname=lambda: platform.uname()._replace(system="Windows", release=release, version=version),
        ),
    }
