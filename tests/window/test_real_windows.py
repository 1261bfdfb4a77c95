"""Real windows, on a private X server."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from system_tools import require_tools

SCENARIO_FILE = str(Path(__file__).with_name("screen_scenarios.py"))
DEMOS = Path(__file__).parents[2] / "demos"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the tests drive an X server")


@pytest.fixture
def run_on_screen():
    require_tools("Xvfb", "xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        environment = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
        environment |= {"DISPLAY": f":{server.stdout.readline().strip()}", "XDG_SESSION_TYPE": "x11"}

        def run(*arguments):
            command = [sys.executable, "-X", "faulthandler", *arguments]
            result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
            assert result.returncode == 0, result.stderr
            assert "Traceback" not in result.stderr and "Warning" not in result.stderr

        yield run
        server.terminate()


@pytest.mark.parametrize("name", runpy.run_path(SCENARIO_FILE)["SCENARIOS"])
def test_scenario(run_on_screen, name):
    run_on_screen(SCENARIO_FILE, name)


def test_runner_stops_a_program_in_a_real_window(run_on_screen, tmp_path):
    run_on_screen("-m", "d3d2gl", "run", "--frames=2", f"--screenshot={tmp_path / 'a.png'}", DEMOS / "triangle.py")
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == (640, 480)
        assert picture.getpixel((0, 0)) == (16, 20, 36) != picture.getpixel((320, 240))
