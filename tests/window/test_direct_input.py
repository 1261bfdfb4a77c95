"""DirectInput 8, on input that the tests post."""

import re
from ctypes import byref, sizeof
from pathlib import Path

import pytest

import d3d2gl.dinput
from d3d2gl import *

EVENT = sizeof(DIDEVICEOBJECTDATA)
HEADER = Path("/usr/share/mingw-w64/include/dinput.h")


def open_device(window, guid, data_format, buffer=0, axis_mode=DIPROPAXISMODE_REL):
    device = DirectInput8Create(GetModuleHandle(0), DIRECTINPUT_VERSION, IID_IDirectInput8, 0).CreateDevice(guid, 0)
    device.SetDataFormat(byref(data_format))
    device.SetCooperativeLevel(window, DISCL_FOREGROUND | DISCL_NONEXCLUSIVE)
    for name, value in ((DIPROP_BUFFERSIZE, buffer), (DIPROP_AXISMODE, axis_mode)):
        device.SetProperty(name, byref(DIPROPDWORD(dwData=value).diph))
    assert [device.Acquire(), device.Acquire()] == [DI_OK, DI_NOEFFECT]
    return device


def post(window, *messages):
    for message in messages:
        window.post(message)


def events(device, most=16, flags=0):
    array, count = (DIDEVICEOBJECTDATA * most)(), DWORD(most)
    result = device.GetDeviceData(EVENT, array, byref(count), flags)
    return result, [(event.dwOfs, INT(event.dwData).value) for event in array[: count.value]]


def test_the_keyboard_is_polled_by_scan_code(window):
    keyboard, keys = open_device(window, GUID_SysKeyboard, c_dfDIKeyboard), bytearray(256)
    post(window, *(MSG(WM_KEYDOWN, key) for key in (ord("W"), VK_RCONTROL, VK_UP, VK_F12, VK_NUMPAD0, VK_SPACE)))
    post(window, MSG(WM_KEYUP, VK_SPACE))
    assert keyboard.GetDeviceState(len(keys), keys) == DI_OK
    down = dict.fromkeys([DIK_W, DIK_RCONTROL, DIK_UP, DIK_F12, DIK_NUMPAD0], 0x80)
    assert {code: value for code, value in enumerate(keys) if value} == down
    assert bytes(keyboard.GetDeviceState()) == keys


def test_every_letter_and_digit_has_its_scan_code(window):
    keyboard = open_device(window, GUID_SysKeyboard, c_dfDIKeyboard, buffer=64)
    characters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
    post(window, *(MSG(WM_KEYDOWN, ord(character)) for character in characters))
    assert events(keyboard, 64)[1] == [(globals()[f"DIK_{character}"], 0x80) for character in characters]


def test_the_mouse_gives_its_motion_since_the_last_call(window):
    post(window, MSG(WM_MOUSEMOVE, x=50, y=50))
    mouse, other = (open_device(window, GUID_SysMouse, form) for form in (c_dfDIMouse, c_dfDIMouse2))
    post(window, MSG(WM_MOUSEMOVE, x=53, y=40), MSG(WM_MOUSEMOVE, x=57, y=41), MSG(WM_MOUSEWHEEL, wheel=-120))
    post(window, MSG(WM_RBUTTONDOWN), MSG(WM_XBUTTONDOWN, VK_XBUTTON2))
    SetCursorPos(100, 100)
    state = DIMOUSESTATE()
    mouse.GetDeviceState(sizeof(state), byref(state))
    assert state == DIMOUSESTATE(7, -9, -120, (0, 0x80, 0, 0))
    assert mouse.GetDeviceState() == DIMOUSESTATE(0, 0, 0, (0, 0x80, 0, 0))
    assert other.GetDeviceState() == DIMOUSESTATE2(7, -9, -120, (0, 0x80, 0, 0, 0x80))


def test_absolute_axes_add_up(window):
    mouse = open_device(window, GUID_SysMouse, c_dfDIMouse, buffer=8, axis_mode=DIPROPAXISMODE_ABS)
    post(window, MSG(WM_MOUSEMOVE, x=3), MSG(WM_MOUSEMOVE, x=5))
    assert [mouse.GetDeviceState().lX, mouse.GetDeviceState().lX] == [5, 5]
    assert events(mouse) == (DI_OK, [(DIMOFS_X, 3), (DIMOFS_X, 5)])


def test_a_buffer_keeps_a_press_that_polling_would_miss(window):
    keyboard = open_device(window, GUID_SysKeyboard, c_dfDIKeyboard, buffer=8)
    post(window, MSG(WM_KEYDOWN, VK_SPACE), MSG(WM_KEYDOWN, VK_SPACE, repeat=True), MSG(WM_KEYUP, VK_SPACE))
    both = DI_OK, [(DIK_SPACE, 0x80), (DIK_SPACE, 0)]
    assert [events(keyboard, flags=DIGDD_PEEK), events(keyboard), events(keyboard)] == [both, both, (DI_OK, [])]


def test_events_have_their_time_and_those_at_once_share_a_sequence_number(window):
    mouse, array = open_device(window, GUID_SysMouse, c_dfDIMouse, buffer=8), (DIDEVICEOBJECTDATA * 3)()
    post(window, MSG(WM_MOUSEMOVE, x=-4, y=2))
    Sleep(30)
    post(window, MSG(WM_LBUTTONDOWN))
    assert mouse.GetDeviceData(EVENT, array, 99) == 3
    assert [(event.dwOfs, event.dwTimeStamp) for event in array] == [(DIMOFS_X, 0), (DIMOFS_Y, 0), (DIMOFS_BUTTON0, 30)]
    assert array[0].dwSequence == array[1].dwSequence < array[2].dwSequence


def test_a_full_buffer_says_so_once_and_can_be_flushed(window):
    mouse = open_device(window, GUID_SysMouse, c_dfDIMouse, buffer=3)
    post(window, *(MSG(WM_MOUSEMOVE, x=-x) for x in range(1, 9)))
    assert [events(mouse, 1), events(mouse, 1)] == [(DI_BUFFEROVERFLOW, [(0, -1)]), (DI_OK, [(0, -1)])]
    assert [mouse.GetDeviceData(EVENT, None, 0xFFFFFFFF), events(mouse)] == [1, (DI_OK, [])]


def test_devices_describe_themselves(window):
    direct_input, found = DirectInput8Create(), []
    for kind in (DI8DEVCLASS_GAMECTRL, DI8DEVCLASS_ALL, DI8DEVTYPE_KEYBOARD):
        direct_input.EnumDevices(kind, lambda each, names: names.append(each.tszInstanceName), found, 0)
    assert found == ["Mouse", "Keyboard", "Keyboard"]
    mouse, wheel = open_device(window, GUID_SysMouse, c_dfDIMouse), DIPROPDWORD((0, 0, DIMOFS_Z, DIPH_BYOFFSET))
    mouse.GetProperty(DIPROP_GRANULARITY, wheel.diph)
    assert (wheel.dwData, mouse.GetCapabilities().dwAxes) == (120, 3)
    assert [mouse.QueryInterface(IID_IDirectInputDevice8A).Release(), mouse.Release()] == [1, 0]


@pytest.mark.parametrize(
    ("call", "result"),
    [
        (lambda mouse: (mouse.Unacquire(), mouse.GetDeviceState()), DIERR_NOTACQUIRED),
        (lambda mouse: mouse.SetDataFormat(c_dfDIMouse2), DIERR_ACQUIRED),
        (lambda mouse: mouse.SetDataFormat(c_dfDIKeyboard), DIERR_INVALIDPARAM),
        (lambda mouse: mouse.GetDeviceState(256, bytearray(256)), DIERR_INVALIDPARAM),
        (lambda mouse: mouse.GetDeviceState(16, bytearray(15)), DIERR_INVALIDPARAM),
        (lambda mouse: mouse.GetDeviceData(EVENT, None, 1), DIERR_NOTBUFFERED),
        (lambda mouse: mouse.SetCooperativeLevel(None, DISCL_FOREGROUND), DIERR_INVALIDPARAM),
        (lambda _: DirectInput8Create().CreateDevice(GUID_SysMouse).Acquire(), DIERR_INVALIDPARAM),
        (lambda _: DirectInput8Create().CreateDevice(GUID_Joystick), DIERR_DEVICENOTREG),
    ],
)
def test_failures_have_windows_codes(window, call, result):
    with pytest.raises(D3DError) as raised:
        call(open_device(window, GUID_SysMouse, c_dfDIMouse))
    assert raised.value.hresult == result


@pytest.mark.skipif(not HEADER.exists(), reason="mingw-w64-common is not installed")
@pytest.mark.parametrize(("module", "header"), [(d3d2gl.dinput, "dinput.h"), (d3d2gl.window, "winuser.h")])
def test_constants_are_the_headers(module, header):
    text = HEADER.with_name(header).read_text(encoding="latin-1")
    theirs = {name: int(value, 0) for name, value in re.findall(r"#define (\w+)\s+(0x[\dA-Fa-f]+|[1-9]\d*|0)\b", text)}
    ours = {name: getattr(module, name) for name in module.__all__ if name in theirs}
    assert len(ours) > 150 and ours == {name: theirs[name] for name in ours}
