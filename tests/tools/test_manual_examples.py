"""The Python examples of the README and of the pages for newcomers, as they stand there."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from d3d2gl.tools import pictures

ROOT = Path(__file__).parents[2]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture
def run_silently(d3d_run, tmp_path, capsys):
    def run(source):
        (tmp_path / "game.py").write_text(source, encoding="utf-8")
        pixels = d3d_run(tmp_path / "game.py", frames=2, options=["--debug"])
        assert "Warning" not in capsys.readouterr().err
        return pixels[..., :3]

    return run


def test_the_readmes_triangle(run_silently):
    program, _ = examples("README.md")
    pixels = run_silently(program)
    assert pixels[0, 0].tolist() == [0x10, 0x20, 0x30]
    assert [pixels[y, x].argmax() for x, y in ((320, 50), (580, 435), (60, 435))] == [0, 1, 2]


def test_the_message_loop(run_silently):
    (program,) = examples("docs/windows.md")
    assert (run_silently(program) == (0, 40, 100)).all()


def test_warnings_as_errors(d3d_run, tmp_path):
    (switch,) = examples("docs/debugging.md")
    (tmp_path / "game.py").write_text(switch + examples("README.md")[0].replace("device.BeginScene()", ""))
    with pytest.raises(pytest.fail.Exception, match="DebugWarning: outside-scene"):
        d3d_run(tmp_path / "game.py")


@pytest.mark.parametrize("page", ["README.md", "docs/testing.md"])
def test_the_pytest_example(page, tmp_path):
    (tmp_path / "test_game.py").write_text(examples(page)[-1], encoding="utf-8")
    subprocess.run([sys.executable, "-m", "pytest", "--d3d-update"], cwd=tmp_path, check=True)
    assert (pictures.load(tmp_path / "pictures/test_game/test_clear.png") == (0x33, 0x66, 0x99, 255)).all()
