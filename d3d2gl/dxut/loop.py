"""The application's life: its start, window, frames, time and end."""

import re
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from d3d2gl import *
from d3d2gl.dxut.clock import CDXUTTimer
from d3d2gl.dxut.devices import change_device, draw_frame, follow_window, release_device
from d3d2gl.dxut.enumeration import DXUTGetD3D9Enumeration
from d3d2gl.dxut.helpers import SAFE_RELEASE, MaybeNone
from d3d2gl.dxut.messages import DXUTStaticWndProc
from d3d2gl.dxut.state import *

DXUTSetCallbackD3D9DeviceAcceptable = is_acceptable.set
DXUTSetCallbackDeviceChanging = on_changing.set
DXUTSetCallbackD3D9DeviceCreated = on_created.set
DXUTSetCallbackD3D9DeviceReset = on_reset.set
DXUTSetCallbackD3D9DeviceLost = on_lost.set
DXUTSetCallbackD3D9DeviceDestroyed = on_destroyed.set
DXUTSetCallbackFrameMove = on_move.set
DXUTSetCallbackD3D9FrameRender = on_render.set
DXUTSetCallbackMsgProc = on_message.set
DXUTSetCallbackKeyboard = on_key.set

_OPTION = re.compile(r"[-/](\w+)(?::(\d+\.?\d*|\.\d+))?")
_USUAL_FRAME_TIME = 0.0333
_IDLE_MILLISECONDS = 50


def DXUTInit(
    bParseCommandLine: bool = True, bShowMsgBoxOnError: bool = True, strExtraCommandLineParams: str | None = None,
    bThreadSafeDXUT: bool = False,
) -> int:  # fmt: skip
    """Errors are raised, and never shown in a box."""
    words = (sys.argv[1:] if bParseCommandLine else []) + (strExtraCommandLineParams or "").split()
    for name, number in (match.groups() for match in map(_OPTION.fullmatch, words) if match):
        state.options[name.lower()] = float(number or 1)
        if name.lower() == "constantframetime":
            state.time_per_frame = float(number or _USUAL_FRAME_TIME)
    state.is_initialised, state.fps_since = True, state.clock.GetAbsoluteTime()
    state.clock.Reset()
    return S_OK


def DXUTCreateWindow(
    strWindowTitle: str = "Direct3D Window", hInstance: object = None, hIcon: object = None, hMenu: object = None,
    x: int | None = None, y: int | None = None,
) -> int:  # fmt: skip
    """The window has no icon or menu. Without ``x`` and ``y``, the system places it."""
    if not state.window:
        position = None if x is None or y is None else (x, y)
        DXUTSetWindow(Window(640, 480, strWindowTitle, position=position, double_clicks=True))
    return S_OK


def DXUTSetWindow(
    hWndFocus: Window, hWndDeviceFullScreen: Window | None = None, hWndDeviceWindowed: Window | None = None,
    bHandleMessages: bool = True,
) -> int:  # fmt: skip
    """One window serves all three purposes."""
    if not isinstance(hWndFocus, Window) or {hWndDeviceFullScreen, hWndDeviceWindowed} - {None, hWndFocus}:
        raise D3DError(E_INVALIDARG, "DXUTSetWindow: the three windows must be one and the same Window")
    if not state.is_initialised:
        DXUTInit()
    state.window, state.title = hWndFocus, hWndFocus.title
    if bHandleMessages:
        hWndFocus.procedure = DXUTStaticWndProc
    return S_OK


def DXUTCreateDevice(bWindowed: bool = True, nSuggestedWidth: int = 0, nSuggestedHeight: int = 0) -> int:
    DXUTCreateWindow()
    options, pp = state.options, D3DPRESENT_PARAMETERS(BackBufferCount=1, EnableAutoDepthStencil=True)
    pp.Windowed = "windowed" in options or bool(bWindowed) and "fullscreen" not in options
    if pp.Windowed or not bWindowed:  # A size that was meant for a window is not forced on the whole screen.
        pp.BackBufferWidth, pp.BackBufferHeight = nSuggestedWidth, nSuggestedHeight
    pp.BackBufferWidth = int(options.get("width", pp.BackBufferWidth))
    pp.BackBufferHeight = int(options.get("height", pp.BackBufferHeight))
    pp.PresentationInterval = 0 if options.get("forcevsync", 1) else D3DPRESENT_INTERVAL_IMMEDIATE
    pp.Flags = D3DPRESENTFLAG_DISCARD_DEPTHSTENCIL
    DXUTGetD3D9Enumeration(bForceEnumerate=True)
    return change_device(DXUTDeviceSettings(d3d9=DXUTD3D9DeviceSettings(pp=pp)))


def DXUTCreateDeviceFromSettings(
    pDeviceSettings: DXUTDeviceSettings, bPreserveInput: bool = False, bClipWindowToSingleAdapter: bool = True
) -> int:
    """Returns ``E_ABORT`` if the application's callback refuses a change."""
    DXUTCreateWindow()
    return change_device(pDeviceSettings, bPreserveInput)


def DXUTMainLoop(hAccel: object = None) -> int:
    """Shuts down at its end, also if a callback has raised."""
    try:
        if not state.was_device_asked_for:
            DXUTCreateDevice()
        while state.device and state.window and state.window.pump():
            DXUTRender3DEnvironment()
    finally:
        DXUTShutdown(state.exit_code)
    return S_OK


def _advance_time() -> None:
    time, now, elapsed = state.clock.GetTimeValues()
    if state.time_per_frame is not None:
        time, elapsed = state.time + state.time_per_frame, state.time_per_frame
    state.time, state.elapsed = time, elapsed
    if now - state.fps_since > 1:
        state.fps = (state.frame_number - state.fps_first_frame) / (now - state.fps_since)
        state.fps_since, state.fps_first_frame = now, state.frame_number
    for number, timer in list(state.timers.items()):
        timer.left -= elapsed
        if timer.left < 0 and number in state.timers:  # An earlier one may have killed it.
            timer.left = timer.period
            timer.callback(number, timer.context)


def DXUTRender3DEnvironment() -> None:
    if state.rendering_pauses or not state.is_active:
        Sleep(_IDLE_MILLISECONDS)
    if state.resize_deadline:
        follow_window()
    # Any callback may shut down.
    if state.device:
        _advance_time()
    if state.device:
        on_move(state.time, state.elapsed)
    if not state.rendering_pauses:
        draw_frame()
    state.keys_last_frame = set(state.keys)
    state.frame_number += 1
    if state.frame_number > state.options.get("quitafterframe", float("inf")):
        DXUTShutdown()


def DXUTShutdown(nExitCode: int = 0) -> None:
    state.exit_code = nExitCode
    with ExitStack() as ending:  # Each step is taken, last first, even if a callback raises.
        ending.callback(_forget_window)
        ending.callback(release_device)
        if state.window and not state.is_closing:
            state.is_closing = True
            SendMessage(state.window, WM_CLOSE, 0, 0)


def _forget_window() -> None:
    if state.window:
        DestroyWindow(state.window)
    SAFE_RELEASE(state.d3d)
    state.window, state.d3d, state.is_closing = None, None, False


def DXUTResetFrameworkState() -> None:
    """Shuts down, and forgets every callback and setting."""
    try:
        DXUTShutdown()
    finally:
        state.clear()
        for callback in CALLBACKS:
            callback.set(None)


def DXUTSetConstantFrameTime(bConstantFrameTime: bool, fTimePerFrame: float = _USUAL_FRAME_TIME) -> None:
    if "constantframetime" not in state.options:
        state.time_per_frame = fTimePerFrame if bConstantFrameTime else None


def DXUTSetTimer(
    pCallbackTimer: Callable[[int, Any], object], fTimeoutInSecs: float = 1.0, pCallbackUserContext: object = None
) -> int:
    """Returns the timer's ID."""
    state.last_timer_id += 1
    state.timers[state.last_timer_id] = Timer(pCallbackTimer, pCallbackUserContext, fTimeoutInSecs, fTimeoutInSecs)
    return state.last_timer_id


def DXUTKillTimer(nIDEvent: int) -> int:
    if not 0 < nIDEvent <= state.last_timer_id:
        raise D3DError(E_INVALIDARG, f"DXUTKillTimer: DXUTSetTimer has given no ID {nIDEvent}")
    state.timers.pop(nIDEvent, None)
    return S_OK


def DXUTGetExitCode() -> int:
    return state.exit_code


def DXUTGetGlobalTimer() -> CDXUTTimer:
    return state.clock


def DXUTGetTime() -> float:
    return state.time


def DXUTGetElapsedTime() -> float:
    return state.elapsed


def DXUTGetFPS() -> float:
    return state.fps


def DXUTIsTimePaused() -> bool:
    return state.time_pauses > 0


def DXUTIsRenderingPaused() -> bool:
    return state.rendering_pauses > 0


def DXUTGetHWND() -> "Window | MaybeNone":
    return state.window


def DXUTGetHINSTANCE() -> int:
    return GetModuleHandle(None)


def DXUTGetWindowTitle() -> str:
    return state.title


def DXUTGetWindowClientRect() -> RECT:
    return GetClientRect(state.window) if state.window else RECT()


def DXUTGetWindowWidth() -> int:
    return DXUTGetWindowClientRect().right


def DXUTGetWindowHeight() -> int:
    return DXUTGetWindowClientRect().bottom
