"""Installed copies, run from outside the checkout. Their dependencies are borrowed, so no network is needed."""

import os
import site
import subprocess
import sys
from pathlib import Path

import pytest
from system_tools import require_packages, require_tools

import d3d2gl
from d3d2gl.tools import pictures

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def data_files(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix not in (".py", ".pyc"))
    return {path.relative_to(folder) for path in files}


def built_wheel(folder):
    """By way of the source distribution, so that it is tested too."""
    require_packages("build")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    require_tools("git")
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_install_runs_the_triangle(source, tmp_path):
    require_packages("hatchling", "pip")
    target = tmp_path / "site"
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--target", target]
    run(sys.executable, "-m", "pip", "install", *options, source(tmp_path))
    assert {path.name.partition("-")[0] for path in target.iterdir()} == {"d3d2gl", "pytest_d3d2gl.py"}
    assert (target / f"d3d2gl-{d3d2gl.__version__}.dist-info").exists()
    expected = data_files(ROOT / "d3d2gl") | {Path("shaders", path) for path in data_files(ROOT / "shaders")}
    assert data_files(target / "d3d2gl") == expected
    assert {".ttf", ".js", ".css", ".html", ".glsl"} <= {path.suffix for path in expected}

    # -S skips the .pth file through which an editable install would reach the checkout.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(target), *site.getsitepackages()])}
    (tmp_path / "triangle.py").write_text(
        (ROOT / "demos/triangle.py").read_text() + "import d3d2gl; print(d3d2gl.__file__)"
    )
    arguments = ["run", "--headless", "--frames=1", "--screenshot=a.png", "triangle.py"]
    printed = run(sys.executable, "-S", "-m", "d3d2gl", *arguments, cwd=tmp_path, env=environment)

    assert Path(printed.strip()).is_relative_to(target)
    pixels = pictures.load(tmp_path / "a.png")
    near_corners = pixels[30, 320], pixels[345, 495], pixels[345, 145]
    assert [pixel[:3].argmax() for pixel in near_corners] == [0, 1, 2]
    assert min(pixel[:3].max() for pixel in near_corners) > 150
