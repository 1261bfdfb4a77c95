"""Private screens for the tests' applications."""

import os
import runpy
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from system_tools import require_tools

HERE = Path(__file__).parent
NOBODY = 65534


def scenarios(file):
    return [name for name, value in runpy.run_path(HERE / file).items() if hasattr(value, "is_scenario")]


class Screen:
    def __init__(self, **variables):
        inherited = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
        path = os.pathsep.join(filter(None, [str(HERE.parent), os.environ.get("PYTHONPATH")]))
        self.environment = inherited | {"PYTHONPATH": path, **variables}

    def run(self, *arguments):
        command = [sys.executable, "-X", "faulthandler", *arguments]
        result = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=120)
        assert result.returncode == 0, result.stderr
        assert "Traceback" not in result.stderr and "GLFWError" not in result.stderr, result.stderr


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, text=True, **options) as server:
        try:
            yield server
        finally:
            server.terminate()


@contextmanager
def x_screen():
    require_tools("Xvfb", "xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"]
    with running(command, stdout=subprocess.PIPE) as server:
        display = f":{server.stdout.readline().strip()}"
        yield Screen(DISPLAY=display, XDG_SESSION_TYPE="x11", QT_QPA_PLATFORM="xcb", SDL_VIDEODRIVER="x11")


@contextmanager
def wayland_screen():
    require_tools("sway", "swaymsg", "grim")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "config").write_text("output * resolution 800x600\ndefault_border none\nxwayland disable\n")
        variables = {"XDG_RUNTIME_DIR": name, "SWAYSOCK": f"{name}/sway"}
        headless = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}
        user = {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}  # sway refuses to run as root.
        if user:
            os.chown(name, NOBODY, NOBODY)
        command = ["sway", "--unsupported-gpu", "--config", folder / "config"]
        with running(command, env=Screen(**variables, **headless).environment, **user) as server:
            while not (folder / "sway").exists():
                assert server.poll() is None, "sway did not start"
                time.sleep(0.02)
            yield Screen(WAYLAND_DISPLAY="wayland-1", XDG_SESSION_TYPE="tty", **variables)
