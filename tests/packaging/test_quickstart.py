"""The quick start's decisions. CI runs its set-up for real."""

import importlib.util
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems have OpenGL and a display")


@pytest.fixture
def quickstart():
    spec = importlib.util.spec_from_file_location("quickstart", Path(__file__).parents[2] / "quickstart.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_demo_writes_a_picture_where_there_is_no_display(quickstart, monkeypatch, tmp_path, capfd):
    quickstart.set_up, quickstart.PYTHON, quickstart.FRAMES_BEFORE_PICTURE = lambda *_: None, sys.executable, 1
    monkeypatch.chdir(tmp_path)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert quickstart.demo("triangle") == 0
    assert "no display" in capfd.readouterr().out
    assert (tmp_path / "triangle.png").read_bytes().startswith(b"\x89PNG")


def test_unknown_demo_lists_the_demos(quickstart):
    with pytest.raises(SystemExit, match=f"no demo pong.* {quickstart.DEFAULT_DEMO}"):
        quickstart.demo("pong")


def test_without_apt_it_names_the_missing_packages(quickstart, monkeypatch, capsys):
    quickstart.can_load = lambda library: library == "libGL.so.1"
    monkeypatch.setenv("PATH", "")
    quickstart.install_system_packages({"Xvfb": "xvfb"})
    assert "apt-get install libegl1 libegl-mesa0 libglx-mesa0 libgl1-mesa-dri xvfb\n" in capsys.readouterr().out


@pytest.mark.parametrize("has_wheels", [True, False])
def test_a_compiler_is_installed_only_where_there_are_no_wheels(quickstart, tmp_path, monkeypatch, has_wheels):
    installed = []

    def pip_succeeds(*command, quiet=False):
        needs_wheels = any(str(word).startswith("--only-binary") for word in command)
        assert "--prefer-binary" in command
        works = has_wheels or ("g++" in installed and not needs_wheels)
        assert works or quiet, "a failure that the script goes on to mend must not be shown"
        return works

    quickstart.VENV, quickstart.succeeds, quickstart.apt_install = tmp_path, pip_succeeds, installed.extend
    monkeypatch.setenv("PATH", "")
    quickstart.install_project("")
    assert ("g++" in installed) != has_wheels
