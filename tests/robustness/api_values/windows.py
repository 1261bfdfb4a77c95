"""Windows, messages, input and DirectInput."""

import ctypes

from robustness.api_values.makers import *

from d3d2gl import *

PACKAGES = "d3d2gl.window", "d3d2gl.dinput"

MESSAGES = (
    WM_KEYDOWN,
    WM_KEYUP,
    WM_CHAR,
    WM_SYSKEYDOWN,
    WM_MOUSEMOVE,
    WM_LBUTTONDOWN,
    WM_MOUSEWHEEL,
    WM_SIZE,
    WM_ACTIVATE,
)
BUFFER_OF_16 = DIPROPDWORD(dwData=16)

RIGHT = {
    r"\.(lpString|title)": one_of("Title", "two\nlines\t&", "é漢😀", ""),
    r"\.Msg": one_of(*MESSAGES),
    r"\.message": one_of(MSG(WM_KEYDOWN, VK_UP), MSG(WM_CHAR, char="é"), MSG(WM_SIZE), MSG(WM_MOUSEMOVE, x=3, y=9)),
    r"\.[wl]Param": lambda walk: walk.random.getrandbits(walk.random.choice([7, 32])),
    r"\.(nVirtKey|vKey)": one_of(VK_UP, VK_LBUTTON, ord("A")),
    r"\.lpKeyState": or_null(noise(256)),
    r"\.lprc(Dst|Src|1|2|Src1|Src2)?$": lambda walk: RECT(*(walk.random.randrange(-9, 9) for _ in range(4))),
    r"PtInRect\.pt$": one_of((1, 2), POINT(-3, 0)),
    r"Get(Client|Window)Rect\.lpRect": lambda walk: walk.random.choice([None, RECT()]),
    r"\.(lpPerformanceCount|lpFrequency)": lambda walk: walk.random.choice([None, LARGE_INTEGER()]),
    r"GetCursorPos\.lpPoint": lambda walk: walk.random.choice([None, POINT()]),
    r"\.hWndInsertAfter": one_of(None, HWND_TOPMOST, HWND_NOTOPMOST),
    # DirectInput
    r"\.(hinst|lpModuleName|p[uU]nkOuter|pvRef)": one_of(None),
    r"\.dwVersion": one_of(DIRECTINPUT_VERSION),
    r"\.riidltf": one_of(IID_IDirectInput8),
    r"\.rguid(Instance)?$": one_of(GUID_SysKeyboard, GUID_SysMouse),
    r"\.lpCallback": one_of(lambda *_: DIENUM_CONTINUE, lambda *_: DIENUM_STOP),
    r"\.lpdf": one_of(c_dfDIKeyboard, c_dfDIMouse, c_dfDIMouse2),
    r"SetCooperativeLevel\.dwFlags": one_of(DISCL_EXCLUSIVE | DISCL_FOREGROUND, DISCL_NONEXCLUSIVE | DISCL_BACKGROUND),
    r"\.rguidProp": one_of(DIPROP_BUFFERSIZE, DIPROP_AXISMODE, DIPROP_GRANULARITY),
    r"\.pdiph": lambda walk: walk.random.choice([whole := DIPROPDWORD(dwData=walk.random.randrange(9)), whole.diph]),
    r"\.cbData": one_of(256, ctypes.sizeof(DIMOUSESTATE)),
    r"\.cbObjectData": one_of(ctypes.sizeof(DIDEVICEOBJECTDATA)),
    r"\.(lpvData|rgdod)": or_null(noise(256)),
    r"\.pdwInOut": lambda walk: walk.random.choice([4, DWORD(4), ctypes.byref(DWORD(99))]),
}


def stock(device):
    window, direct_input = Window(32, 32), DirectInput8Create()
    made = [window, Window(32, 32, procedure=DefWindowProc), direct_input]
    for guid, data_format in (GUID_SysKeyboard, c_dfDIKeyboard), (GUID_SysMouse, c_dfDIMouse):
        made.append(reader := direct_input.CreateDevice(guid))
        reader.SetDataFormat(data_format)
        reader.SetProperty(DIPROP_BUFFERSIZE, BUFFER_OF_16)
        reader.Acquire()
    return made
