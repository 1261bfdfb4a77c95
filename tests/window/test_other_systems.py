"""Systems and drivers that are not at hand, against models that follow their specifications."""

import ctypes
import importlib
import itertools
import os
import sys
from types import SimpleNamespace

import pytest
from drawing import *
from robustness.drawing_kit import run_program

from d3d2gl import process, wsi
from d3d2gl.current_context import enter, entered, leave
from d3d2gl.wsi import headless_context, library

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs EGL")


def test_contexts_nest_and_leave_the_thread_as_it_was():
    first, second = headless_context(), headless_context()
    first.make_current(), first.release()  # An earlier test's device may be in a scene, and still current.
    assert enter(first) is None
    with entered(second), entered(second):
        assert (first.is_current(), second.is_current()) == (False, True)
    assert first.is_current()
    leave(first, None)
    assert first.displace() is None
    first.destroy(), second.destroy()


@linux_only
@pytest.mark.parametrize(("broken", "chosen"), [((), 2), ((2,), 3), ((2, 3), 1), ((1, 2, 3), None)])
def test_headless_takes_the_first_device_that_works_and_a_gpu_before_software(monkeypatch, broken, chosen):
    from d3d2gl.wsi import egl, egl_devices

    def context(display, config):
        if display.device in broken:
            raise library.no_driver("it is too old")
        return SimpleNamespace(destroy=lambda: None)

    devices = [(1, b"EGL_MESA_device_software"), (2, b"EGL_EXT_device_drm"), (3, b"EGL_NV_device_cuda")]
    monkeypatch.setattr(egl_devices, "_devices", lambda: devices)
    monkeypatch.setattr(egl, "Display", lambda _, device, has_windows: SimpleNamespace(device=device, usual_config=0))
    monkeypatch.setattr(egl, "Context", context)
    monkeypatch.delenv("LIBGL_ALWAYS_SOFTWARE", raising=False)
    assert egl_devices._display.__wrapped__().device == chosen
    monkeypatch.setenv("LIBGL_ALWAYS_SOFTWARE", "1")
    assert egl_devices._display.__wrapped__().device == (chosen and 1)


@pytest.fixture
def modelled(monkeypatch):
    """Imports a module of ``wsi`` with these functions for its libraries, called through their declared types."""
    imported = []

    def load(name, **functions):
        callbacks = []

        class Framework:
            def __init__(self, path):
                self.address = functions.get("address")

            def __call__(self, function, signature, keeps_gil=False):
                parameters, _, result = signature.partition(":")
                kind = ctypes.CFUNCTYPE(library.TYPES.get(result), *(library.TYPES[each] for each in parameters))
                callbacks.append(kind(functions[function]))
                return callbacks[-1]

        monkeypatch.setattr(library, "Library", Framework)
        imported.append(f"d3d2gl.wsi.{name}")
        return importlib.import_module(imported[-1])

    yield load
    for name in imported:
        del sys.modules[name]
        delattr(wsi, name.rpartition(".")[2])


@linux_only
def test_a_device_draws_through_cgl_and_puts_a_neighbour_back(modelled, monkeypatch):
    contexts, numbers = {}, itertools.count(1)
    headless_context().destroy()  # The model is built on EGL, which must be loaded before it.

    def create(pixel_format, share, result):
        contexts[number := next(numbers)] = headless_context()
        ctypes.c_void_p.from_address(result).value = number
        return 0

    def set_current(number):
        contexts[number].make_current() if number else contexts[1].release()
        return 0

    cgl = modelled(
        "cgl",
        CGLChoosePixelFormat=lambda wanted, result, _: setattr(ctypes.c_void_p.from_address(result), "value", 9) or 0,
        CGLCreateContext=create,
        CGLSetCurrentContext=set_current,
        CGLGetCurrentContext=lambda: next((number for number, each in contexts.items() if each.is_current()), None),
        CGLReleaseContext=lambda number: contexts.pop(number).destroy(),
        address=lambda name: contexts[1].load(name),
        **dict.fromkeys(["CGLReleasePixelFormat", "CGLGetPixelFormat", "CGLRetainContext"], lambda each: each),
        **dict.fromkeys(["CGLSetParameter", "CGLLockContext", "CGLUnlockContext"], lambda *arguments: 0),
    )
    monkeypatch.setattr("d3d2gl.wsi.headless_context", cgl.headless_context)
    with entered(neighbour := cgl.headless_context()):
        device = new_device()
        clear(device, GREEN)
        assert surface_to_array(device)[0, 0, :3].tolist() == [0, 255, 0] and neighbour.is_current()
        device.Release()
    assert list(contexts) == [1] and cgl.current_context() is None
    neighbour.destroy()


@linux_only
def test_on_macos_presenting_and_glfws_updates_take_the_windows_lock(modelled, monkeypatch, window):
    log = []
    unused = "ChoosePixelFormat ReleasePixelFormat GetPixelFormat CreateContext SetCurrentContext GetCurrentContext"
    cgl = modelled(
        "cgl",
        **{f"CGL{name}": lambda *arguments: 0 for name in [*unused.split(), "ReleaseContext", "SetParameter"]},
        CGLRetainContext=lambda context: context,
        CGLLockContext=lambda context: log.append(context) or 0,
        CGLUnlockContext=lambda context: log.append(-context) or 0,
    )
    first, second = (cgl.Drawable(number, None, None, lambda: log.append("flush")) for number in (1, 2))
    monkeypatch.setattr(wsi, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(window._frame, "drawable", second)
    with window.showing() as drawable:
        drawable.swap(1)
    with pytest.raises(KeyboardInterrupt), wsi.windows_locked():
        raise KeyboardInterrupt
    first.destroy()
    with wsi.windows_locked():
        pass
    assert log == [2, "flush", -2, 1, 2, -2, -1, 2, -2]


@pytest.mark.skipif(sys.platform == "win32", reason="the real libraries may be loaded")
@pytest.mark.parametrize(("dpi", "told_width"), [(96, 1707), (144, 2560)], ids=["unaware", "aware"])
def test_windows_gives_its_scale_whatever_the_process_is_told(modelled, dpi, told_width):
    def enumerate_modes(device, index, address):
        mode = (ctypes.c_uint32 * 55).from_address(address)
        assert mode[17] & 0xFFFF == 220  # DEVMODEW's dmSize
        mode[43], mode[44], mode[46] = (800, 600, 1) if index == 0 else (2560, 1440, 75)
        return index < 1

    gdi = modelled(
        "gdi",
        EnumDisplaySettingsW=enumerate_modes,
        GetDC=lambda window: 1,
        ReleaseDC=lambda window, dc: 1,
        GetDeviceCaps=lambda dc, index: dpi,
        GetSystemMetrics=lambda index: told_width,
    )
    assert gdi.primary_monitor() == ([(2560, 1440, 75), (800, 600, 0)], 1.5)


@pytest.mark.skipif(sys.platform == "darwin", reason="the real frameworks may be loaded")
def test_macos_lists_its_modes_without_glfw(modelled):
    modes, released = {1: (1440, 900, 59.9), 2: (800, 600, 0.0)}, []
    quartz = modelled(
        "quartz",
        CGMainDisplayID=lambda: 7,
        CGDisplayCopyDisplayMode=lambda display: 1,
        CGDisplayCopyAllDisplayModes=lambda display, options: 5,
        CFArrayGetCount=lambda array: 2,
        CFArrayGetValueAtIndex=lambda array, index: 2 - index,
        CGDisplayModeGetWidth=lambda mode: modes[mode][0],
        CGDisplayModeGetPixelWidth=lambda mode: 2 * modes[mode][0],
        CGDisplayModeGetHeight=lambda mode: modes[mode][1],
        CGDisplayModeGetRefreshRate=lambda mode: modes[mode][2],
        CFRelease=released.append,
    )
    assert quartz.primary_monitor() == ([(1440, 900, 60), (800, 600, 0), (1440, 900, 60)], 2) and released == [1, 5]


@linux_only
def test_where_handles_cannot_work_the_error_shows_how_to_read_back(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(D3DError, match=r"hDestWindowOverride is a native handle.*surface_to_array\(device\)"):
        new_device().Present(None, None, 0x400001)


@linux_only
@pytest.mark.parametrize(
    ("wayland", "x11", "session", "expected"),
    [("live", "", "", True), ("", ":0", "wayland", False), ("live", ":0", "wayland", True)]
    + [("dead", ":0", "wayland", False), ("live", ":0", "x11", False)],
)
def test_the_window_system_is_one_that_is_there(monkeypatch, tmp_path, wayland, x11, session, expected):
    from d3d2gl.window.systems import prefers_wayland

    (tmp_path / "live").touch()
    variables = {"WAYLAND_DISPLAY": wayland, "DISPLAY": x11, "XDG_SESSION_TYPE": session, "XDG_RUNTIME_DIR": tmp_path}
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    assert prefers_wayland() is expected


def test_the_environment_is_put_back_and_the_users_own_is_kept(monkeypatch):
    with process.environment(D3D2GL_A="ours"):
        assert os.environ["D3D2GL_A"] == "ours"
    monkeypatch.setenv("D3D2GL_B", "theirs")
    with process.environment(D3D2GL_A="ours", D3D2GL_B="ours"):
        assert (os.environ.get("D3D2GL_A"), os.environ["D3D2GL_B"]) == (None, "theirs")


@linux_only
def test_a_forked_child_keeps_its_c_output_and_its_exit_status():
    finished = run_program("""
import ctypes, os, sys, warnings
warnings.simplefilter("ignore")
new_device().Present()
if not os.fork():
    ctypes.CDLL(None).printf(b"kept")
    sys.exit(3)
print("", os.waitstatus_to_exitcode(os.wait()[1]))
""")
    assert (finished.stdout, finished.stderr) == ("kept 3\n", "")


def test_a_multithreaded_device_outlives_the_thread_that_made_it():
    """On Windows a hidden window, and with it the context's DC, ends with its thread."""
    finished = run_program("""
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(1) as pool:
    device = pool.submit(new_device, D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_MULTITHREADED).result()
assert_draws(device)
""")
    assert finished.returncode == 0, finished.stderr
