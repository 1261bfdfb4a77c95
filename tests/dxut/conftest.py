import pytest

from d3d2gl import *
from d3d2gl.dxut import *
from d3d2gl.window.desktop import virtual_desktop


@pytest.fixture(autouse=True)
def clock():
    """Each test has a desktop in memory, with its frame clock, and finds DXUT as at its import."""
    with virtual_desktop() as frame_clock:
        yield frame_clock
        CDXUTDialog.ClearFocus()
        DXUTResetFrameworkState()


class Form(CDXUTDialog):
    """A dialog at (100, 50) that notes its events. Places are given from its own corner."""

    def __init__(self, manager=None):
        super().__init__()
        self.events = []
        self.Init(manager or CDXUTDialogResourceManager())
        self.SetLocation(100, 50)
        self.SetCallback(lambda event, ID, control, events: events.append((event, ID)), self.events)

    def mouse(self, message, x, y, flags=0):
        return self.MsgProc(None, message, flags, MAKELPARAM(100 + x, 50 + y))

    def click(self, x, y, flags=0):
        handled = self.mouse(WM_LBUTTONDOWN, x, y, flags | MK_LBUTTON)
        self.mouse(WM_LBUTTONUP, x, y, flags)
        return handled

    def drag(self, start, *places):
        self.mouse(WM_LBUTTONDOWN, *start, MK_LBUTTON)
        for place in places:
            self.mouse(WM_MOUSEMOVE, *place, MK_LBUTTON)
        self.mouse(WM_LBUTTONUP, *places[-1])

    def scroll(self, notches, x, y):
        return self.mouse(WM_MOUSEWHEEL, x, y, MAKEWPARAM(0, notches * WHEEL_DELTA))

    def press(self, *keys):
        for key in keys:
            handled = self.MsgProc(None, WM_KEYDOWN, key, 0)
            self.MsgProc(None, WM_KEYUP, key, 0)
        return handled

    def type(self, text):
        for character in text:
            self.MsgProc(None, WM_CHAR, ord(character), 0)

    def taken(self):
        events, self.events[:] = self.events[:], []
        return events


@pytest.fixture
def new_form():
    return Form


@pytest.fixture
def ui():
    return Form()


@pytest.fixture
def window():
    DXUTInit(False)
    DXUTCreateWindow("Test")
    return DXUTGetHWND()


@pytest.fixture
def hold(window):
    def post(key, down=True):
        window.post(MSG(WM_KEYDOWN if down else WM_KEYUP, key=key))
        window.pump()

    return post
