"""The plugin as its users meet it: installed, in a project of their own."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from small_programs import program

from d3d2gl import *
from d3d2gl.tools import pictures

USER_TEST = """
from d3d2gl import *

def test_clear(d3d_device, d3d_assert_picture):
    d3d_device.Clear(0, None, D3DCLEAR_TARGET, 0xFF336699, 1.0, 0)
    d3d_assert_picture(d3d_device)
"""


def run_pytest(folder, *options):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", "-p", "no:xdist", *options]
    return subprocess.run(command, cwd=folder, env=os.environ | {"PYTEST_ADDOPTS": ""}, capture_output=True, text=True)


def test_picture_is_missing_then_stored_then_compared(tmp_path):
    (tmp_path / "test_game.py").write_text(USER_TEST)
    stored, diff = tmp_path / "pictures/test_game/test_clear.png", tmp_path / "d3d-diffs/test_game/test_clear.png"

    result = run_pytest(tmp_path)
    assert result.returncode == 1 and "no stored picture" in result.stdout and not stored.exists()

    assert run_pytest(tmp_path, "--d3d-update").returncode == 0
    assert (pictures.load(stored) == (0x33, 0x66, 0x99, 255)).all() and not diff.exists()

    spoiled = pictures.load(stored).copy()
    spoiled[7, 5, 0] += 3
    spoiled[9, 9, 0] += 2
    pictures.save(spoiled, stored)
    result = run_pytest(tmp_path)
    assert result.returncode == 1 and "1 of 65536 pixels" in result.stdout and "(5, 7)" in result.stdout
    assert np.argwhere((pictures.load(diff) == (255, 0, 0, 255)).all(axis=2)).tolist() == [[7, 2 * 256 + 5]]


def test_run_that_never_uses_the_plugin_loads_nothing_of_ours(tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test(): assert {'pytest_d3d2gl', 'd3d2gl', 'numpy', 'PIL'} & set(sys.modules) == {'pytest_d3d2gl'}"
    )
    result = run_pytest(tmp_path)
    assert result.returncode == 0, result.stdout


def grey(level, size=10):
    return np.full((size, size, 4), level, np.uint8)


@pytest.mark.parametrize(
    ("spoiled", "outliers", "passes"), [(0, 0, True), (1, 0, False), (2, 0.02, True), (3, 0.02, False)]
)
def test_outliers_are_a_fraction_of_the_pixels(spoiled, outliers, passes):
    actual = grey(98)
    actual[0, :spoiled, 3] = 103
    assert (pictures.Comparison(grey(100), actual, 2, outliers).mismatch() is None) == passes


def test_other_size_is_a_mismatch_with_a_diff():
    comparison = pictures.Comparison(grey(0, 4), grey(0, 6)[:5], 255, 0.9)
    assert comparison.mismatch() == "the picture is 6x5, but the stored one is 4x4"
    assert comparison.diff_picture().shape == (5, 10, 4)


def test_shrunk_array_is_compared_with_a_named_file(d3d_assert_picture, tmp_path):
    Image.new("L", (2, 2), 100).save(tmp_path / "grey.png")
    stripes = np.zeros((4, 4, 3), np.uint8)
    stripes[::2] = 200
    d3d_assert_picture(stripes, tmp_path / "grey.png", tolerance=0, shrink=2)


def test_tests_with_awkward_names_get_files_of_their_own():
    from pytest_d3d2gl import _file_stem

    stems = {_file_stem(name) for name in ("test[a/b]", "test[a:b]", "test[a_b]", "Class::test[a_b]")}
    assert len(stems) == 4 and not set("/:") & set("".join(stems))


def test_a_device_gives_its_back_buffer_whatever_its_target(d3d_device):
    d3d_device.Clear(0, None, D3DCLEAR_TARGET, 0xFF336699, 1.0, 0)
    d3d_device.SetRenderTarget(0, d3d_device.CreateRenderTarget(4, 4, D3DFMT_A8R8G8B8, 0, 0, False))
    assert (pictures.pixels_of(d3d_device) == (0x33, 0x66, 0x99, 255)).all()


def test_device_takes_present_parameters(d3d_create_device):
    description = d3d_create_device(32, 16, BackBufferFormat=D3DFMT_R5G6B5).GetRenderTarget(0).GetDesc()
    assert (description.Width, description.Height, description.Format) == (32, 16, D3DFMT_R5G6B5)
    with pytest.raises(TypeError, match="no field Format"):
        d3d_create_device(Format=D3DFMT_R5G6B5)


def test_application_that_fails_fails_the_test(d3d_run, tmp_path):
    (tmp_path / "program.py").write_text("import sys; raise ValueError(sys.argv[1])")
    with pytest.raises(pytest.fail.Exception, match="ValueError: hello"):
        d3d_run(tmp_path / "program.py", "hello")


@pytest.mark.parametrize("argument", [{"shrink": 0}, {"outliers": 5}])
def test_a_bad_argument_is_named(d3d_assert_picture, argument):
    with pytest.raises(ValueError, match=f"^{next(iter(argument))} is"):
        d3d_assert_picture(grey(0), **argument)


def test_application_that_ends_early_fails_the_test(d3d_run, tmp_path):
    (tmp_path / "program.py").write_text(program("for _ in range(2):\n    with frame(): pass"))
    with pytest.raises(pytest.fail.Exception, match="ended after 2 of 60 frames"):
        d3d_run(tmp_path / "program.py", frames=60)


@pytest.mark.parametrize("kept_bytes", [0, 20, 50])
def test_picture_that_cannot_be_read_fails_until_it_is_updated(
    kept_bytes, d3d_assert_picture, tmp_path, monkeypatch, pytestconfig
):
    pictures.save(grey(7), stored := tmp_path / "grey.png")
    stored.write_bytes(stored.read_bytes()[:kept_bytes])
    monkeypatch.setattr(pytestconfig.option, "d3d_diffs", str(tmp_path))
    monkeypatch.setattr(pytestconfig.option, "d3d_update", False)
    with pytest.raises(pytest.fail.Exception, match="(?s)cannot be read.*--d3d-update"):
        d3d_assert_picture(grey(7), stored)
    monkeypatch.setattr(pytestconfig.option, "d3d_update", True)
    d3d_assert_picture(grey(7), stored)
    assert (pictures.load(stored) == 7).all()
