"""Real windows: on a private X server or Wayland compositor, and on Windows on the desktop itself."""

import os
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import pytest
from PIL import Image
from system_tools import require_packages, require_tools
from window.recipe_runner import DEBIANS_PACKAGES
from window.screens import HERE, Screen, scenarios, wayland_screen, x_screen

DEMOS = Path(__file__).parents[2] / "demos"
#: The package that a scenario needs, by a word in its name.
TOOLKITS = {"tk": "_tkinter", "qt": "PySide6", "pygame": "pygame"}

pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="macOS lets no test read the screen")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs X11 or Wayland")


@pytest.fixture
def screen():
    if sys.platform == "win32":
        if os.environ.get("PYTEST_XDIST_WORKER"):
            pytest.skip("parallel tests would cover each other's windows")
        yield Screen()
    else:
        with x_screen() as screen:
            yield screen


@pytest.fixture
def wayland():
    with wayland_screen() as screen:
        yield screen


def require_toolkits(name):
    words = set(name.split("_"))
    if words & {"egl", "glx"} and sys.platform != "linux":
        pytest.skip("it needs EGL and GLX")
    require_packages(*filter(None, map(TOOLKITS.get, words)))


@linux_only
@pytest.mark.parametrize("name", scenarios("screen_scenarios.py"))
def test_on_x11(screen, name):
    if "window_manager" in name:
        require_tools("openbox")
    screen.environment["XDG_SESSION_TYPE"] = "wayland"  # It is wrong, as in a VNC session started from Wayland.
    screen.run(HERE / "screen_scenarios.py", name)


@linux_only
@pytest.mark.parametrize("name", scenarios("wayland_scenarios.py"))
def test_on_wayland(wayland, name):
    wayland.run(HERE / "wayland_scenarios.py", name)


@pytest.mark.parametrize("kind", ["headless", "window"])
@pytest.mark.parametrize("name", scenarios("neighbour_scenarios.py"))
def test_neighbours(screen, name, kind):
    require_toolkits(name)
    screen.run(HERE / "neighbour_scenarios.py", name, kind)


@pytest.mark.parametrize("name", scenarios("embedding_scenarios.py"))
def test_embedding(screen, name):
    require_toolkits(name)
    screen.run(HERE / "embedding_scenarios.py", name)


@pytest.mark.parametrize("toolkit", ["Tk", "Qt", "wx", "pygame"])
def test_the_manuals_recipe_paints_and_follows_resizes(screen, toolkit):
    require_toolkits(toolkit.lower())
    debians_wx = Path(DEBIANS_PACKAGES, "wx", "_core" + sysconfig.get_config_var("EXT_SUFFIX"))
    if toolkit == "wx" and not (find_spec("wx") or debians_wx.exists()):
        pytest.skip("it needs wxPython, or Debian's python3-wxgtk4.0 for this version of Python")
    screen.run(HERE / "recipe_runner.py", toolkit)


@pytest.mark.parametrize("demo", ["triangle", "tk_viewer"])
def test_runner_stops_an_application_in_a_real_window(screen, tmp_path, demo):
    require_toolkits(demo)
    screen.run("-m", "d3d2gl", "run", "--frames=2", f"--screenshot={tmp_path / 'a.png'}", DEMOS / f"{demo}.py")
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == (640, 480)
        assert picture.getpixel((0, 0)) == (16, 20, 36) != picture.getpixel((320, 240))
