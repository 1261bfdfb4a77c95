import os
from importlib.metadata import entry_points

import pytest
from hypothesis import HealthCheck, settings

import d3d2gl
from d3d2gl import observer

if not entry_points(group="pytest11", name="d3d2gl"):  # The checkout is on the path, but not installed.
    pytest_plugins = ["pytest_d3d2gl"]
    os.environ["PYTEST_PLUGINS"] = "pytest_d3d2gl"  # For the tests that start pytest themselves

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def device():
    """A headless device with a 64x64 A8R8G8B8 back buffer and a D24S8 depth surface."""
    parameters = d3d2gl.D3DPRESENT_PARAMETERS(
        64, 64, d3d2gl.D3DFMT_A8R8G8B8, SwapEffect=d3d2gl.D3DSWAPEFFECT_DISCARD, Windowed=True,
        EnableAutoDepthStencil=True, AutoDepthStencilFormat=d3d2gl.D3DFMT_D24S8,
    )  # fmt: skip
    d3d = d3d2gl.Direct3DCreate9(d3d2gl.D3D_SDK_VERSION)
    return d3d.CreateDevice(0, d3d2gl.D3DDEVTYPE_HAL, None, d3d2gl.D3DCREATE_HARDWARE_VERTEXPROCESSING, parameters)


@pytest.fixture
def tolerated():
    """A list that gets the message of each sloppy call that is let through."""
    messages, listener = [], observer.Observer()
    listener.tolerated = lambda _kind, message: messages.append(message)
    observer.add_observer(listener)
    yield messages
    observer.remove_observer(listener)


@pytest.fixture(autouse=True)
def first_settings(monkeypatch):
    """These belong to the process, as on Windows, so no test may leave them to the next."""
    monkeypatch.setattr("d3d2gl.frontend.perf._events.level", 0)
    monkeypatch.setattr("d3d2gl.frontend.perf._events.options", 0)
    monkeypatch.setattr("d3d2gl.d3dx.general._is_muted", False)
