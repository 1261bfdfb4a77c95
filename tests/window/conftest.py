import pytest

from d3d2gl import Window
from d3d2gl.window import desktop


@pytest.fixture
def clock():
    with desktop.virtual_desktop() as clock:
        yield clock


@pytest.fixture
def window(clock):
    return Window(320, 200)
