#!/usr/bin/env python3
"""Sets up what d3d2gl needs, then runs a demo or the tests.

python3 quickstart.py demo [NAME [ARGS]]    a demo from demos/; with no display it writes NAME.png
python3 quickstart.py test [PYTEST ARGS]    the tests
python3 quickstart.py setup [EXTRAS]        only the set-up, with extras such as test,lint

Python packages go into .venv. Missing system packages are installed with apt-get where there is one.
"""

from __future__ import annotations

import ctypes
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
DEFAULT_DEMO = "mirror"
FRAMES_BEFORE_PICTURE = 60

# Debian's package for each library and program
OPENGL = {"libEGL.so.1": "libegl1", "libGL.so.1": "libgl1"}
MESA = ["libegl-mesa0", "libglx-mesa0", "libgl1-mesa-dri"]
WINDOW_TEST_TOOLS = {"Xvfb": "xvfb", "xdotool": "xdotool", "git": "git"}
DEBIAN_PYTHON = "python{}.{}".format(*sys.version_info)


def say(message: str) -> None:
    print(f"quickstart: {message}", flush=True)


def succeeds(*command: str | Path, quiet: bool = False) -> bool:
    return subprocess.run(command, capture_output=quiet).returncode == 0


def apt_install(packages: list[str]) -> bool:
    """Says what to install if it cannot."""
    sudo = [] if os.geteuid() == 0 else ["sudo"] if sys.stdin.isatty() else ["sudo", "-n"]
    if all(map(shutil.which, ["apt-get", *sudo[:1]])):
        say(f"installing {' '.join(packages)}")
        apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        succeeds(*apt, "update")  # One broken source fails this, and need not stop the install.
        if succeeds(*apt, "install", "-y", "--no-install-recommends", *packages):
            return True
    say(f"please install these packages, or your system's equivalents:\n    sudo apt-get install {' '.join(packages)}")
    return False


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages(tools: dict[str, str]) -> None:
    """macOS and Windows come with OpenGL."""
    if sys.platform != "linux":
        return
    opengl = [package for library, package in OPENGL.items() if not can_load(library)]
    if not any(map(can_load, ["libEGL_mesa.so.0", "libEGL_nvidia.so.0"])):
        opengl += MESA
    missing = opengl + [package for tool, package in tools.items() if not shutil.which(tool)]
    if missing and not apt_install(missing):
        say("going on without them")


def create_environment() -> None:
    if PYTHON.exists() and succeeds(PYTHON, "-m", "pip", "--version", quiet=True):
        return
    say(f"creating {VENV}")
    if sys.platform == "linux" and not importlib.util.find_spec("ensurepip"):  # Debian's Python comes without it.
        apt_install([f"{DEBIAN_PYTHON}-venv"])
    if not succeeds(sys.executable, "-m", "venv", VENV):
        sys.exit("quickstart: the virtual environment could not be created")


def install_compiler() -> None:
    """pip compiles moderngl where it has no wheel, as on ARM."""
    present = {
        "g++": shutil.which("g++"),
        f"{DEBIAN_PYTHON}-dev": Path(sysconfig.get_path("include"), "Python.h").exists(),
        "libx11-dev": Path("/usr/include/X11/Xlib.h").exists(),
    }
    missing = [package for package, is_present in present.items() if not is_present]
    if sys.platform == "linux" and missing:
        apt_install(missing)


def install_project(extras: str) -> None:
    """Does nothing if these extras were installed from the same pyproject.toml."""
    stamps = [VENV / f"installed-{extra}.toml" for extra in {"", *extras.split(",")}]
    project = (ROOT / "pyproject.toml").read_bytes()
    if all(stamp.exists() and stamp.read_bytes() == project for stamp in stamps):
        return
    say("installing d3d2gl and its dependencies")
    target = f"{ROOT}[{extras}]" if extras else str(ROOT)
    # A library's newest release may lack a wheel that an older one has, as for Intel Macs and the newest Python.
    options = ["--quiet", "--disable-pip-version-check", "--prefer-binary"]
    pip = [str(PYTHON), "-m", "pip", "install", *options, "-e", target]
    if not succeeds(*pip, "--only-binary=moderngl,glcontext", quiet=True):
        install_compiler()
        if not succeeds(*pip):
            sys.exit("quickstart: pip could not install the project")
    for stamp in stamps:
        stamp.write_bytes(project)


def set_up(extras: str, tools: dict[str, str]) -> None:
    install_system_packages(tools)
    create_environment()
    install_project(extras)


def demo(name: str = DEFAULT_DEMO, *arguments: str) -> int:
    demos = {path.stem: str(path) for path in sorted((ROOT / "demos").glob("[!_]*.py"))}
    name = Path(name).stem
    if name not in demos:
        sys.exit(f"quickstart: there is no demo {name}; there are {', '.join(demos)}")
    set_up("", {})
    if succeeds(PYTHON, "-c", "import d3d2gl; d3d2gl.Window(1, 1).destroy()", quiet=True):
        return subprocess.call([PYTHON, demos[name], *arguments])
    say(f"there is no display to open a window on, so the demo runs headless and writes {name}.png")
    options = ["--headless", f"--frames={FRAMES_BEFORE_PICTURE}", f"--screenshot={name}.png"]
    return subprocess.call([PYTHON, "-m", "d3d2gl", "run", *options, demos[name], *arguments])


def test(*arguments: str) -> int:
    set_up("test", WINDOW_TEST_TOOLS)
    return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *arguments], cwd=ROOT)


def setup(extras: str = "") -> int:
    set_up(extras, {})
    return 0


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what tells the users of older ones)
        sys.exit(f"quickstart: d3d2gl needs Python 3.11 or later, and this is {sys.version.split()[0]}")
    command, *arguments = sys.argv[1:] or [""]
    commands: dict[str, Callable[..., int]] = {"demo": demo, "test": test, "setup": setup}
    if command not in commands:
        print(__doc__)
        return 0 if command in ("-h", "--help") else 2
    return commands[command](*arguments)


if __name__ == "__main__":
    sys.exit(main())
