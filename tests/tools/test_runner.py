"""python -m d3d2gl run, and info"""

import subprocess
import sys
import textwrap

import pytest
from PIL import Image

from d3d2gl import *
from d3d2gl.tools.cli import main

# show() fills a frame with a blue that is the clock's reading, and leaves its alpha at zero.
PRELUDE = """
from d3d2gl import *
window = Window(8, 4)
parameters = D3DPRESENT_PARAMETERS(0, 0, D3DFMT_A8R8G8B8, Windowed=True, SwapEffect=D3DSWAPEFFECT_DISCARD)
flags = D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_MULTITHREADED
device = Direct3DCreate9(D3D_SDK_VERSION).CreateDevice(0, D3DDEVTYPE_HAL, window, flags, parameters)
def show():
    device.Clear(0, None, D3DCLEAR_TARGET, timeGetTime(), 1.0, 0)
    device.Present()
"""
RUN = ["-m", "d3d2gl", "run", "--headless"]
THIRD_FRAME = (0, 0, 33)


@pytest.fixture
def python(tmp_path):
    def run(source, *arguments):
        (tmp_path / "game").mkdir(exist_ok=True)
        (tmp_path / "game/main.py").write_text(source, encoding="utf-8")
        return subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True, timeout=60)

    return run


@pytest.fixture
def run_frames(python, tmp_path):
    """Returns the result and the screenshot's colour."""

    def run(source, frames=3):
        result = python(
            PRELUDE + textwrap.dedent(source), *RUN, f"--frames={frames}", "--screenshot=a.png", "game/main.py"
        )
        with Image.open(tmp_path / "a.png") as picture:
            assert picture.size == (8, 4)
            return result, picture.getpixel((0, 0))

    return run


def test_application_leaves_its_loop_and_cleans_up(run_frames):
    result, colour = run_frames("""
        import os
        os.chdir("game")
        while window.pump():
            print(timeGetTime())
            show()
        print("end")
    """)
    assert (result.returncode, result.stdout.split(), colour) == (0, ["0", "16", "33", "end"], THIRD_FRAME)


STUBBORN_PROGRAMS = {
    "never pumps": "try:\n    while True: show()\nfinally: print('out')",
    "swallows everything": "print('out')\nwhile True:\n    try: show()\n    except: pass",
    "blocks": "import time\nshow(); show(); show()\ntry: time.sleep(999)\nfinally: print('out')",
    "in a thread": "import threading\ndef go():\n  while 1: show()\nthreading.Thread(target=go).start(); print('out')",
}


@pytest.mark.parametrize("name", STUBBORN_PROGRAMS)
def test_stubborn_application_is_stopped(run_frames, name):
    result, colour = run_frames(STUBBORN_PROGRAMS[name])
    assert (result.returncode, result.stdout, colour) == (0, "out\n", THIRD_FRAME)
    assert "Traceback" not in result.stderr


def test_early_end_keeps_the_last_frame_and_the_exit_code(run_frames):
    result, colour = run_frames("show(); show(); show(); raise SystemExit(7)", frames=10)
    assert (result.returncode, colour) == (7, THIRD_FRAME)
    assert "ended after 3 of 10 frames" in result.stderr


def test_an_application_need_not_present_if_no_frame_is_asked_for(python):
    result = python(PRELUDE, *RUN, "game/main.py")
    assert (result.returncode, result.stderr) == (0, "")


def test_screenshot_without_a_frame_fails(python, tmp_path):
    result = python("", *RUN, "--screenshot=a.png", "game/main.py")
    assert result.returncode == 1 and "presented no frame" in result.stderr
    assert not (tmp_path / "a.png").exists()


@pytest.mark.parametrize(
    "source",
    [
        "\ufeffimport sys, __main__ as m\nx = 'é'\nprint(sys.argv, sys.path[0], __name__, __file__, ascii(m.x))\n[][0]",
        "import atexit, sys\natexit.register(print, 'bye')\nsys.exit('a message')",
        "def broken(:",
    ],
    ids=["traceback", "exit message", "syntax error"],
)
def test_application_sees_and_shows_what_it_does_under_plain_python(python, source):
    command = ["game/main.py", "--frames", "two words", "-h"]
    plain, ours = python(source, *command), python(source, *RUN, *command)
    assert (ours.returncode, ours.stdout) == (plain.returncode, plain.stdout)
    assert ours.stderr == plain.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.py"], "there is no file missing.py"),
        (["--frames=0", __file__], "from 1 up"),
        (["--screenshot=no/such/folder/a.png", __file__], "does not exist"),
        (["--screenshot", __file__, "argument"], "does not end in .png"),
    ],
)
def test_bad_command_line_is_refused_before_the_run(capsys, arguments, words):
    with pytest.raises(SystemExit, match="2"):
        main(["run", *arguments])
    assert words in capsys.readouterr().err


def test_info_prints_the_driver_and_the_caps(capsys):
    assert main(["info"]) == 0
    rows = dict(line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines() if line[0] != " ")
    assert rows["Renderer"] == Direct3DCreate9(D3D_SDK_VERSION).GetAdapterIdentifier(0, 0).Description.decode()
    assert rows["MaxTextureBlendStages"] == "8"
    assert "LESSEQUAL" in rows["ZCmpCaps"].split()
