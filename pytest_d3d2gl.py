"""pytest fixtures for testing Direct3D 9 drawing without a display.

pytest loads this module in every run. So it lies outside the package, and imports that only when a fixture is used.
"""

from __future__ import annotations

import itertools
import re
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from d3d2gl import IDirect3DDevice9


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("d3d2gl")
    group.addoption("--d3d-update", action="store_true", help="store the pictures that are missing, damaged or wrong")
    group.addoption("--d3d-diffs", default="d3d-diffs", metavar="DIR", help="where mismatches are shown (%(default)s)")


@pytest.fixture
def d3d_create_device() -> Iterator[Callable[..., IDirect3DDevice9]]:
    """Makes headless devices: ``d3d_create_device(width=256, height=256, **fields of D3DPRESENT_PARAMETERS)``."""
    import d3d2gl as d3d

    devices = []

    def create(width: int = 256, height: int = 256, **fields: Any) -> IDirect3DDevice9:
        parameters = d3d.D3DPRESENT_PARAMETERS(
            width, height, d3d.D3DFMT_X8R8G8B8, SwapEffect=d3d.D3DSWAPEFFECT_DISCARD, Windowed=True,
            EnableAutoDepthStencil=True, AutoDepthStencilFormat=d3d.D3DFMT_D24S8,
        )  # fmt: skip
        for name, value in fields.items():
            if not hasattr(parameters, name):
                raise TypeError(f"D3DPRESENT_PARAMETERS has no field {name}")
            setattr(parameters, name, value)
        direct3d = d3d.Direct3DCreate9(d3d.D3D_SDK_VERSION)
        flags = d3d.D3DCREATE_HARDWARE_VERTEXPROCESSING
        devices.append(direct3d.CreateDevice(d3d.D3DADAPTER_DEFAULT, d3d.D3DDEVTYPE_HAL, None, flags, parameters))
        direct3d.Release()
        return devices[-1]

    yield create
    for device in devices:
        try:
            device.Release()
        except d3d.D3DError:
            pass  # The test released it.


@pytest.fixture
def d3d_device(d3d_create_device: Callable[..., IDirect3DDevice9]) -> IDirect3DDevice9:
    """A new headless device with a 256x256 X8R8G8B8 back buffer and a D24S8 depth surface."""
    return d3d_create_device()


def _file_stem(test_id: str) -> str:
    """A name that every file system takes. A checksum keeps apart the tests whose names it has to change."""
    stem = test_id.replace("::", ".")
    safe = re.sub(r"[^\w.\[\]-]", "_", stem)[:100]
    return stem if safe == stem else f"{safe}-{zlib.crc32(stem.encode()):08x}"


@pytest.fixture
def d3d_assert_picture(request: pytest.FixtureRequest) -> Callable[..., None]:
    """Compares a device, surface, texture or array with a stored PNG.

    ``d3d_assert_picture(source, path=None, *, tolerance=2, outliers=0.0, shrink=1)``
    """
    from d3d2gl.tools import pictures

    config, test_file = request.config, request.path
    module_id, _, test_id = request.node.nodeid.partition("::")
    stems = (_file_stem(test_id) + (f".{number}" if number > 1 else "") for number in itertools.count(1))
    module = module_id.removesuffix(".py").lstrip("./")

    def assert_picture(
        source: Any, path: str | Path | None = None, *, tolerance: int = 2, outliers: float = 0.0, shrink: int = 1
    ) -> None:
        __tracebackhide__ = True
        if not 0 <= outliers < 1:
            raise ValueError(f"outliers is {outliers}; it is a fraction of the pixels, such as 0.01")
        if shrink < 1:
            raise ValueError(f"shrink is {shrink}; it is the side of the squares to average, from 1 up")
        stem = next(stems)
        stored = test_file.parent / (path or f"pictures/{test_file.stem}/{stem}.png")
        actual = pictures.shrunk(pictures.pixels_of(source), shrink)
        try:
            comparison = pictures.Comparison(pictures.load(stored), actual, tolerance, outliers)
            problem = comparison.mismatch()
        except FileNotFoundError:
            comparison, problem = None, "there is no stored picture"
        except (OSError, SyntaxError, ValueError) as error:  # Pillow raises each of them for some damage.
            comparison, problem = None, f"the stored picture cannot be read ({error})"
        evidence = config.invocation_params.dir / config.getoption("d3d_diffs") / module / f"{stem}.png"
        if problem and not config.getoption("d3d_update"):
            pictures.save(comparison.diff_picture() if comparison else actual, evidence)
            pytest.fail(f"{stored}: {problem}.\nSee {evidence}. If the new picture is right, run with --d3d-update.")
        if problem:
            pictures.save(actual, stored)
        evidence.unlink(missing_ok=True)

    return assert_picture


@pytest.fixture
def d3d_run(tmp_path_factory: pytest.TempPathFactory) -> Callable[..., NDArray[np.uint8]]:
    """Runs an application headless, in a process of its own, and returns frame ``frames`` as an RGBA array.

    ``d3d_run(program, *arguments, frames=1, options=(), timeout=120)``; its output is the test's.
    """
    from d3d2gl.tools import pictures

    def run(
        program: str | Path, *arguments: str | Path, frames: int = 1, options: Sequence[str] = (), timeout: float = 120
    ) -> NDArray[np.uint8]:
        __tracebackhide__ = True
        screenshot = tmp_path_factory.mktemp("d3d_run") / "frame.png"
        command = [sys.executable, "-m", "d3d2gl", "run", "--headless", f"--frames={frames}", "--all-frames", *options]
        command += [f"--screenshot={screenshot}", str(program), *map(str, arguments)]
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=timeout
        )
        sys.stdout.write(result.stdout)
        sys.stderr.write(result.stderr)
        if result.returncode:
            pytest.fail(f"{program} exited with code {result.returncode}:\n{result.stderr}")
        return pictures.load(screenshot)

    return run
