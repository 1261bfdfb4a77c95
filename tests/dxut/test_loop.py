"""The framework: its callbacks, device, time and keys. The order of the calls is that of Microsoft's DXUT."""

import pytest

from d3d2gl import *
from d3d2gl.dxut import *


@pytest.fixture
def calls(window):
    calls = []
    DXUTSetCallbackD3D9DeviceCreated(lambda device, desc, tag: calls.append((tag, desc.Width, desc.Height)), "create")
    DXUTSetCallbackD3D9DeviceReset(lambda device, desc, tag: calls.append((tag, desc.Width, desc.Height)), "reset")
    DXUTSetCallbackD3D9DeviceLost(calls.append, "lost")
    DXUTSetCallbackD3D9DeviceDestroyed(calls.append, "destroy")
    return calls


@pytest.fixture
def running(calls):
    DXUTCreateDevice(True, 64, 48)
    assert calls == [("create", 64, 48), ("reset", 64, 48)]
    calls.clear()
    return calls


def frames(clock, count):
    for _ in range(count):
        clock.next_frame()
        DXUTRender3DEnvironment()


def test_resizing_full_screen_and_a_new_device(running, window):
    assert window.client_size == (64, 48) == (DXUTGetWindowWidth(), DXUTGetWindowHeight())
    window.resize(80, 60)
    window.pump()
    assert running == ["lost", ("reset", 80, 60)]
    for expected in (1920, 1080), (80, 60):
        running.clear()
        SendMessage(window, WM_SYSKEYDOWN, VK_RETURN, MAKELPARAM(1, KF_ALTDOWN))
        window.pump()
        assert running == ["lost", ("reset", *expected)] and window.client_size == expected
        assert DXUTIsWindowed() == (expected == (80, 60))
        assert (ShowCursor(True), ShowCursor(False)) == ((1, 0) if DXUTIsWindowed() else (0, -1))
    running.clear()
    DXUTToggleREF()
    assert running == ["lost", "destroy", ("create", 80, 60), ("reset", 80, 60)]
    assert DXUTGetDeviceStats().startswith("REF (hw vp): ")


def test_a_window_gets_a_second_to_take_its_size(running, window, clock, monkeypatch):
    monkeypatch.setattr(window, "resize", lambda width, height: None)  # As under a tiling window manager
    settings = DXUTGetDeviceSettings()
    settings.d3d9.pp.BackBufferWidth = 100
    DXUTCreateDeviceFromSettings(settings)
    frames(clock, 50)
    assert running == ["lost", ("reset", 100, 48)]
    frames(clock, 20)
    assert running[2:] == ["lost", ("reset", 64, 48)]


def test_escape_ends_the_loop_and_releases_everything(running, window):
    device = DXUTGetD3D9Device()
    DXUTSetCallbackFrameMove(lambda *_: window.post(MSG(WM_KEYDOWN, key=VK_ESCAPE)))
    DXUTMainLoop()
    assert running == ["lost", "destroy"] and not window.is_open
    assert (DXUTGetD3D9Device(), DXUTGetHWND(), DXUTGetExitCode()) == (None, None, 0)
    with pytest.raises(D3DError):
        device.Present()


@pytest.mark.parametrize(
    "setter", [DXUTSetCallbackFrameMove, DXUTSetCallbackD3D9DeviceCreated, DXUTSetCallbackDeviceChanging]
)
def test_any_callback_may_shut_down(window, setter):
    DXUTSetCallbackD3D9FrameRender(lambda *_: pytest.fail("it went on"))
    setter(lambda *_: DXUTShutdown(3))
    DXUTCreateDevice(True, 64, 48)
    DXUTMainLoop()
    assert (DXUTGetExitCode(), DXUTGetD3D9Device()) == (3, None)


def test_an_exception_leaves_the_loop_after_the_clean_up(running):
    DXUTSetCallbackD3D9FrameRender(lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        DXUTMainLoop()
    assert running == ["lost", "destroy"]


def test_failures_name_their_cause(calls):
    DXUTSetCallbackD3D9DeviceAcceptable(lambda *_: False)
    with pytest.raises(D3DError, match="refused every device"):
        DXUTCreateDevice()
    DXUTSetCallbackD3D9DeviceAcceptable(None)
    DXUTSetCallbackD3D9DeviceCreated(lambda *_: E_OUTOFMEMORY)
    with pytest.raises(D3DError, match="DeviceCreated callback failed.*E_OUTOFMEMORY"):
        DXUTCreateDevice()
    assert (calls, DXUTGetD3D9Device()) == ([], None)


def test_a_refused_or_failed_change_keeps_the_old_device(running):
    DXUTSetCallbackDeviceChanging(lambda settings, _: settings.d3d9.pp.Windowed)
    assert DXUTToggleFullScreen() == E_ABORT and running == [] and DXUTIsWindowed()
    settings = DXUTGetDeviceSettings()
    settings.d3d9.pp.BackBufferFormat = D3DFMT_DXT1
    with pytest.raises(D3DError):
        DXUTCreateDeviceFromSettings(settings, bPreserveInput=True)
    assert running == ["lost", ("reset", 64, 48)] and not DXUTIsRenderingPaused()
    assert DXUTGetD3D9PresentParameters().BackBufferFormat == D3DFMT_X8R8G8B8


def test_enumeration_confines_the_choice(window):
    DXUTSetCallbackD3D9DeviceAcceptable(lambda caps, screen, back, windowed, wanted: back == wanted, D3DFMT_A8R8G8B8)
    enumeration = DXUTGetD3D9Enumeration()
    enumeration.GetPossibleDepthStencilFormatList()[:] = [D3DFMT_D16]
    enumeration.GetPossibleMultisampleTypeList()[:] = [D3DMULTISAMPLE_4_SAMPLES]
    enumeration.SetPossibleVertexProcessingList(True, False, False, True)
    enumeration.SetResolutionMinMax(800, 600, 1024, 768)
    DXUTCreateDevice(False, 640, 480)
    assert DXUTGetFrameStats() == "D3D9 Vsync on (800x600), A8R8G8B8 (D16) (4x Multisample)"
    assert DXUTGetD3D9Device().GetCreationParameters().BehaviorFlags == D3DCREATE_MIXED_VERTEXPROCESSING
    assert {(m.Width, m.Height) for m in enumeration.GetAdapterInfo(0).displayModeList} == {(800, 600), (1024, 768)}
    combo = enumeration.GetDeviceSettingsCombo(DXUTGetDeviceSettings().d3d9)
    assert not combo.Windowed and combo.multiSampleTypeList.Contains(D3DMULTISAMPLE_4_SAMPLES)
    assert enumeration.GetDeviceSettingsCombo(0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, D3DFMT_X8R8G8B8, True) is None


def test_the_command_line(clock, monkeypatch):
    monkeypatch.setattr("sys.argv", ["sample.py", "-Width:90", "/height:70", "-forcevsync:0", "model.x"])
    DXUTInit(True, True, "-constantframetime:0.5 -quitafterframe:2")
    times = []
    DXUTSetCallbackD3D9FrameRender(lambda device, time, elapsed, _: times.append((time, DXUTGetFrameStats())))
    DXUTMainLoop()
    assert times == [(time, "D3D9 Vsync off (90x70), X8R8G8B8 (D24X8)") for time in (0.5, 1, 1.5)]


def test_time_follows_the_frame_clock_and_pauses_count(running, window, clock):
    seen = []
    DXUTSetCallbackFrameMove(lambda time, elapsed, _: seen.append((round(60 * time), round(60 * elapsed))))
    frames(clock, 2)
    SendMessage(window, WM_KEYDOWN, VK_PAUSE, 0)
    DXUTPause(True, False)
    DXUTPause(False, False)
    frames(clock, 5)
    SendMessage(window, WM_KEYDOWN, VK_PAUSE, 0)
    frames(clock, 1)
    assert seen == [(1, 1), (2, 1), *[(2, 0)] * 5, (3, 1)]
    frames(clock, 120)
    assert DXUTGetFrameStats(True).startswith("D3D9 60.00 fps Vsync on") and DXUTGetFPS() == pytest.approx(60)


def test_a_minimised_window_draws_nothing_and_a_paused_one_repaints(running, window, clock):
    DXUTSetCallbackD3D9FrameRender(lambda *_: running.append("draw"))
    for command, expected in (SW_MINIMIZE, []), (SW_RESTORE, ["draw"]):
        ShowWindow(window, command)
        window.pump()
        frames(clock, 1)
        assert running == expected and DXUTIsTimePaused() == (not expected)
    DXUTPause(False, True)
    frames(clock, 1)
    SendMessage(window, WM_PAINT)
    assert running == ["draw"] * 2


def test_timers_repeat_until_they_are_killed(running, clock):
    DXUTSetConstantFrameTime(True, 0.1)
    fired = []
    timer = DXUTSetTimer(lambda number, tag: fired.append((number, tag, round(DXUTGetTime(), 1))), 0.25, "tag")
    frames(clock, 7)
    DXUTKillTimer(timer)
    frames(clock, 7)
    assert fired == [(timer, "tag", 0.3), (timer, "tag", 0.6)]
    with pytest.raises(D3DError, match="no ID 9"):
        DXUTKillTimer(9)


def test_keys_and_the_mouse(running, window, hold, clock):
    DXUTSetCallbackKeyboard(lambda *arguments: running.append(arguments), 1)
    DXUTSetCallbackMouse(lambda *arguments: running.append(arguments), False, 2)
    hold(ord("W"))
    assert DXUTIsKeyDown("w") and DXUTWasKeyPressed("W")
    frames(clock, 1)
    assert DXUTIsKeyDown("W") and not DXUTWasKeyPressed("W")
    hold(ord("W"), False)
    window.position = 300, 200
    for message in MSG(WM_MOUSEMOVE, x=1, y=2), MSG(WM_RBUTTONDOWN, x=3, y=4), MSG(WM_MOUSEWHEEL, x=5, y=6, wheel=-120):
        window.post(message)
    window.pump()
    right = False, True, False, False, False
    assert running == [(87, True, False, 1), (87, False, False, 1), (*right, 0, 3, 4, 2), (*right, -120, 5, 6, 2)]
    assert DXUTIsKeyDown(VK_RBUTTON) and not DXUTIsMouseButtonDown(VK_LBUTTON) and not DXUTIsKeyDown("W")


def test_the_application_may_keep_a_message_or_a_key(window):
    DXUTSetCallbackMsgProc(lambda hwnd, message, *_: (7, message == WM_KEYDOWN))
    assert SendMessage(window, WM_KEYDOWN, VK_ESCAPE, 0) == 7 and SendMessage(window, WM_USER) == 0
    DXUTSetCallbackMsgProc(None)
    DXUTSetHotkeyHandling(True, False, True)
    SendMessage(window, WM_KEYDOWN, VK_ESCAPE, 0)
    assert window.is_open


def test_the_settings_dialog_changes_the_device(running, window):
    manager, dialog = CDXUTDialogResourceManager(), CD3DSettingsDlg()
    dialog.Init(manager)
    manager.OnD3D9CreateDevice(DXUTGetD3D9Device())
    controls = dialog.GetDialogControl()

    def choose(*keys):
        dialog.SetActive(True)
        assert controls.GetComboBox(DXUTSETTINGSDLG_RESOLUTION).GetSelectedData() == window.client_size
        controls.GetComboBox(DXUTSETTINGSDLG_RESOLUTION).SetSelectedByData((800, 600))
        controls.GetComboBox(DXUTSETTINGSDLG_MULTISAMPLE_TYPE).SetSelectedByText("4 samples")
        controls.GetComboBox(DXUTSETTINGSDLG_PRESENT_INTERVAL).SetSelectedByText("Off")
        dialog.OnRender(0)
        for key in keys:
            assert dialog.MsgProc(window, WM_KEYDOWN, key, 0)
            dialog.MsgProc(window, WM_KEYUP, key, 0)
        assert not dialog.IsActive()

    choose(VK_ESCAPE)
    choose(VK_TAB, VK_RETURN)
    assert running == []
    choose(VK_RETURN)
    assert DXUTGetFrameStats() == "D3D9 Vsync off (800x600), X8R8G8B8 (D24X8) (4x Multisample)"
    assert window.client_size == (800, 600) and DXUTGetD3D9BackBufferSurfaceDesc().MultiSampleType == 4
    choose(*[VK_TAB] * 3, VK_SPACE, VK_RETURN)
    assert not DXUTIsWindowed() and window.client_size == (1920, 1080)


def test_a_stopwatch(clock):
    timer = CDXUTTimer()
    Sleep(500)
    assert timer.IsStopped() and timer.GetTime() == 0
    timer.Start()
    Sleep(2000)
    assert (timer.GetElapsedTime(), timer.GetElapsedTime()) == (2, 0)
    timer.Stop()
    Sleep(3000)
    timer.Advance()
    timer.Start()
    Sleep(1000)
    assert timer.GetTimeValues() == pytest.approx((3.1, 6.5, 1))
    timer.Reset()
    assert timer.GetTime() == 0 and not timer.IsStopped()


def test_a_window_in_the_background_or_a_pause_slows_the_loop(running, window):
    def slept():
        before = timeGetTime()
        DXUTRender3DEnvironment()
        return timeGetTime() - before

    SendMessage(window, WM_ACTIVATEAPP, FALSE)
    assert not DXUTIsActive() and slept() == 50
    SendMessage(window, WM_ACTIVATEAPP, TRUE)
    DXUTPause(False, False)  # One too many is not owed.
    assert slept() == 0
    DXUTPause(True, True)
    assert DXUTIsTimePaused() and DXUTIsRenderingPaused() and DXUTGetGlobalTimer().IsStopped() and slept() == 50


def test_hot_keys_need_a_fresh_press_and_can_be_turned_off(running, window):
    DXUTSetCallbackKeyboard(lambda key, is_down, has_alt, _: has_alt and running.append(key))
    for flags in 0, KF_ALTDOWN | KF_REPEAT:
        SendMessage(window, WM_SYSKEYDOWN, VK_RETURN, MAKELPARAM(1, flags))
    DXUTSetHotkeyHandling(False, True, False)
    SendMessage(window, WM_SYSKEYDOWN, VK_RETURN, MAKELPARAM(1, KF_ALTDOWN))
    SendMessage(window, WM_KEYDOWN, VK_PAUSE, 0)
    assert running == [VK_RETURN] * 2 and not DXUTIsTimePaused()


def test_mouse_moves_on_request_and_keys_with_a_side(window, hold):
    moves = []
    DXUTSetCallbackMouse(lambda *arguments: moves.append(arguments[:8]), True)
    SendMessage(window, WM_MOUSEMOVE, MK_MBUTTON | MK_XBUTTON2, MAKELPARAM(-3, 4))
    hold(VK_RSHIFT)
    assert moves == [(False, False, True, False, True, 0, -3, 4)]
    assert [DXUTIsKeyDown(key) for key in (VK_SHIFT, VK_LSHIFT, VK_RSHIFT)] == [True, False, True]


def test_settings_are_brought_to_the_nearest_that_exist(running):
    settings = DXUTGetDeviceSettings()
    settings.d3d9.BehaviorFlags = flags = D3DCREATE_SOFTWARE_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE
    pp = settings.d3d9.pp
    pp.Windowed, pp.BackBufferWidth, pp.BackBufferHeight, pp.AutoDepthStencilFormat = False, 1280, 810, D3DFMT_DXT1
    pp.MultiSampleType, pp.MultiSampleQuality, pp.PresentationInterval = D3DMULTISAMPLE_4_SAMPLES, 99, 0x40
    DXUTSetCursorSettings(True)
    DXUTCreateDeviceFromSettings(settings)
    assert running == ["lost", "destroy", ("create", 1280, 800), ("reset", 1280, 800)] and ShowCursor(True) == 1
    assert DXUTGetFrameStats() == "D3D9 Vsync on (1280x800), X8R8G8B8 (D24X8) (4x Multisample)"
    assert DXUTGetDeviceStats().startswith("HAL (sw vp)") and DXUTGetDeviceSettings().d3d9.BehaviorFlags == flags
    assert DXUTGetD3D9DeviceCaps().DeviceType == D3DDEVTYPE_HAL and pp.BackBufferHeight == 810


def test_the_lists_obey_their_limits():
    enumeration = DXUTGetD3D9Enumeration()
    combo = enumeration.GetDeviceSettingsCombo(0, D3DDEVTYPE_REF, D3DFMT_X8R8G8B8, D3DFMT_A8R8G8B8, True)
    assert combo.DeviceType == D3DDEVTYPE_REF and D3DPRESENT_INTERVAL_TWO not in combo.presentIntervalList
    assert D3DPRESENT_INTERVAL_IMMEDIATE in combo.presentIntervalList and max(combo.multiSampleQualityList) > 1
    enumeration.SetMultisampleQualityMax(0)
    enumeration.SetResolutionMinMax(1, 1, 2, 2)
    enumeration.GetPossibleDepthStencilFormatList()[:] = D3DFMT_DXT1, D3DFMT_D16_LOCKABLE
    combo = DXUTGetD3D9Enumeration(True).GetDeviceInfo(0, D3DDEVTYPE_HAL).deviceSettingsComboList[0]
    assert set(combo.multiSampleQualityList) == {1} and combo.pAdapterInfo.displayModeList == []
    assert combo.depthStencilFormatList == [D3DFMT_D16_LOCKABLE]
    assert combo.DSMSConflictList == [(D3DFMT_D16_LOCKABLE, kind) for kind in combo.multiSampleTypeList[1:]]


def test_a_window_of_ones_own_or_at_a_place(monkeypatch):
    monkeypatch.setattr("sys.argv", ["sample.py", "-fullscreen"])
    DXUTCreateWindow("Placed", None, None, None, 30, 40)
    DXUTCreateDevice(True, 64, 48)
    assert DXUTGetWindowTitle() == "Placed" and DXUTGetWindowClientRect() == RECT(0, 0, 1920, 1080)
    DXUTToggleFullScreen()
    assert (DXUTGetHWND().position, DXUTGetHWND().client_size) == ((30, 40), (640, 480))
    DXUTSetCallbackMsgProc(lambda *_: (1, True))
    DXUTResetFrameworkState()
    DXUTSetWindow(own := Window(20, 20, "Own"))
    SendMessage(own, WM_KEYDOWN, VK_ESCAPE)
    assert DXUTGetWindowTitle() == "Own" and not own.is_open and DXUTGetHWND() is None


def test_a_device_callback_cannot_change_the_device(running):
    DXUTSetCallbackD3D9DeviceLost(lambda _: DXUTSetCallbackD3D9DeviceLost(None) or DXUTToggleREF())
    with pytest.raises(D3DError, match="from one of its own callbacks"):
        DXUTToggleFullScreen()
    assert DXUTIsWindowed() and running == [("reset", 64, 48)]


def test_a_timer_may_kill_one_that_is_due(running, clock):
    DXUTSetTimer(lambda *_: DXUTKillTimer(second), 0)
    second = DXUTSetTimer(lambda *_: running.append("second"), 0)
    frames(clock, 2)
    assert running == []


def test_a_refused_resize_is_asked_for_once(running, window):
    DXUTSetCallbackDeviceChanging(lambda settings, _: bool(running.append(settings.d3d9.pp.BackBufferWidth)))
    window.resize(80, 60)
    for _ in range(2):
        SendMessage(window, WM_SIZE)
    assert running == [80] and DXUTGetD3D9BackBufferSurfaceDesc().Width == 64


def test_shutting_down_sends_wm_close_once(window):
    closes = []
    DXUTSetCallbackMsgProc(lambda _, message, *rest: message == WM_CLOSE and (closes.append(1) or DXUTShutdown(3)))
    DXUTCreateDevice(True, 64, 64)
    DXUTShutdown()
    assert (closes, window.is_open, DXUTGetD3D9Device(), DXUTGetExitCode()) == ([1], False, None, 3)
