"""Whole applications under `run --win32`."""

import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from system_tools import require_tools

DEMOS = Path(__file__).parents[2] / "demos" / "win32"
#: A device with no window, and a few of its methods, on comtypes
START = """\
from ctypes import *
from ctypes.wintypes import DWORD
from comtypes import STDMETHOD, COMError, IUnknown
def interface(**methods):
    slots = {slot: STDMETHOD(HRESULT, name, types) for name, (slot, *types) in methods.items()}
    return type("I", (IUnknown,), {"_methods_": [slots.get(at, STDMETHOD(None, "no")) for at in range(3, 119)]})
P = c_void_p
Device = interface(Present=[17, P, P, P, P], CreateTexture=[23, *[DWORD] * 6, P, P], SetTexture=[65, DWORD, P])
d3d, device = POINTER(interface(CreateDevice=[16, DWORD, DWORD, P, DWORD, P, P]))(windll.d3d9.Direct3DCreate9(32)), POINTER(Device)()
d3d.CreateDevice(0, 1, None, 0x40, (DWORD * 16)(8, 8, 21, 1, 0, 0, 1, 0, 0, 0, 1), byref(device))
"""  # noqa: E501
FIRST_LINE = START.count("\n") + 1
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs our comtypes or our user32")


def command(*words):
    return [sys.executable, "-m", "d3d2gl", *map(str, words)]


@pytest.fixture
def write(tmp_path):
    def write(body, start=START, name="game.py"):
        (tmp_path / name).write_text(start + textwrap.dedent(body).lstrip("\n"))
        return tmp_path / name

    return write


def run(*words):
    return subprocess.run(command(*words), capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("name", ["slots", "overlay"])
def test_a_demo_draws_its_picture_with_no_warning(name, d3d_run, d3d_assert_picture, capsys):
    picture = d3d_run(DEMOS / f"{name}.py", frames=30, options=["--win32", "--debug"])
    d3d_assert_picture(
        picture, f"pictures/{name}.png", shrink=5, tolerance=12, outliers=0.04 * (name == "overlay") + 0.005
    )
    assert "Warning" not in capsys.readouterr().err


def test_only_the_applications_own_modules_get_windows_ctypes(write):
    write("import ctypes.wintypes\nsize = ctypes.sizeof(ctypes.wintypes.LONG)\nerror = WindowsError", "", "own.py")
    (write("", "").parent / "binding").mkdir()
    write("mine = True", "", "binding/comtypes.py")
    write("from .comtypes import mine", "", "binding/__init__.py")
    body = """
        import binding, builtins, sys, ctypes.util, own, numpy.ctypeslib as library
        from ctypes import util, wintypes
        print(own.size, own.error is OSError, "windll" in dir(ctypes), util is ctypes.util, wintypes is ctypes.wintypes)
        print(library.as_ctypes_type("int64") is sys.modules["ctypes"].c_int64)
        print(hasattr(sys.modules["ctypes"], "windll"), hasattr(builtins, "WindowsError"), "comtypes" in sys.modules)
        from comtypes import *
        print(sizeof(c_long), GUID.__name__)
        import comtypes.client
    """
    result = run("run", "--win32", write(body, ""))
    assert result.stdout.splitlines() == ["4 True True True True", "True", "False False False", "4 GUID"]
    assert "no comtypes.client" in result.stderr and "Run it with" not in result.stderr


@pytest.mark.parametrize("line", ["import ctypes; ctypes.windll", "from ctypes import WINFUNCTYPE", "import comtypes"])
def test_without_the_option_the_user_is_told_of_it(write, line):
    result = run("run", write(f"import sys; assert 'd3d2gl.win32' not in sys.modules\n{line}", ""))
    assert result.returncode == 1 and "Run it with --win32" in result.stderr


def test_tools_give_the_cause_at_the_applications_own_line(write, tmp_path):
    body = """
        try: device.CreateTexture(0, 0, 1, 0, 21, 1, byref(P()), None)
        except COMError: pass
        windll.d3dx9_43.D3DXCreateTextureFromFileA(device, b"missing.png", byref(P()))
        device.CreateTexture(1, 1, 1, 0, 21, 1, byref(POINTER(IUnknown)()), None)  # It releases, so leaks count.
    """
    lines = run("run", "--win32", "--debug", "--headless", game := write(body)).stderr.splitlines()
    assert lines[0].startswith(f"{game}:{FIRST_LINE}: ") and "CreateTexture: Width" in lines[0]
    assert lines[2].startswith(f"{game}:{FIRST_LINE + 2}: ") and "missing.png" in lines[2] and len(lines) == 4
    assert run("inspect", "--win32", DEMOS / "slots.py", "-o", tmp_path / "frame.html").returncode == 0
    page = (tmp_path / "frame.html").read_text("utf-8")
    assert "DrawIndexedPrimitive" in page and "slots.py" in page and "thunks" not in page and "into C" not in page


def test_an_application_that_never_looks_at_messages_is_stopped(write):
    game = write("try:\n    while True: device.Present(None, None, None, None)\nfinally:\n    print('cleaned up')")
    result = run("run", "--win32", "--headless", "--frames=3", "--all-frames", game)
    assert (result.returncode, result.stdout, result.stderr) == (0, "cleaned up\n", "")


def test_ctrl_c_is_never_lost_in_a_call(write):
    body = """
        import os, signal, time
        from d3d2gl import observer
        class Interrupter(observer.Observer):
            def presenting(self, *_): os.kill(os.getpid(), signal.SIGINT)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for attempt in range(200):  # Each strikes at another point of a call's way.
            try:
                signal.setitimer(signal.ITIMER_REAL, 1e-4 + attempt * 1e-7)
                end = time.monotonic() + 5
                while time.monotonic() < end: device.SetTexture(0, None)
                raise SystemExit("one was lost")
            except KeyboardInterrupt: pass
        observer.add_observer(Interrupter())
        try: device.Present(None, None, None, None)
        except: print("swallowed")
        print("went on")
    """
    result = run("run", "--win32", "--headless", write(body))
    assert (result.returncode, result.stdout) == (128 + signal.SIGINT, "") and "ignored" not in result.stderr


def test_ten_thousand_frames_that_create_and_release_do_not_grow(write):
    body = """
        import gc, sys
        Texture = interface(GetSurfaceLevel=[18, DWORD, P], LockRect=[19, DWORD, P, P, DWORD], UnlockRect=[20, DWORD])
        Release, sizes = WINFUNCTYPE(DWORD)(2, "Release"), []
        for frame in range(10_001):
            texture, surface, buffer = POINTER(Texture)(), POINTER(IUnknown)(), P()
            device.CreateTexture(1, 1, 1, 0, 21, 1, byref(texture), None)
            texture.GetSurfaceLevel(0, byref(surface))
            texture.LockRect(0, (P * 2)(), None, 0), texture.UnlockRect(0), device.SetTexture(0, texture)
            windll.d3dx9_43.D3DXCreateBuffer(64, byref(buffer)), Release(buffer)
            device.Present(None, None, None, None)
            if frame in (2000, 10_000):
                gc.collect(), gc.collect()  # One pass leaves a varying amount, which the next frees.
                sizes.append(sys.getallocatedblocks())
        print(sizes[1] - sizes[0])
    """
    result = run("run", "--win32", "--headless", write(body))
    assert not result.stderr and int(result.stdout) < 500


def test_a_real_window_takes_keys_and_closes(tmp_path):
    require_tools("xvfb-run", "xdotool")
    script = """
        "$@" & window=$(timeout 60 xdotool search --sync --onlyvisible --name Teapot)
        xdotool getwindowgeometry $window windowfocus --sync $window key space key Escape
        wait $!
    """
    application = ["timeout", "60", *command("run", "--win32", DEMOS / "slots.py")]
    environment = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
    result = subprocess.run(
        ["xvfb-run", "-a", "sh", "-c", script, "sh", *application], capture_output=True, text=True, env=environment
    )
    assert result.returncode == 0 and "640x480" in result.stdout, result.stderr


def test_an_application_gets_windows_text_and_formats(write):
    source = """
        import ctypes.util, struct, comtypes.hresult
        from array import array
        print("\\u20ac".encode("mbcs"), struct.calcsize("L"), array("l").itemsize, ctypes.util.find_library("d3d9"))
    """
    assert run("run", "--win32", write(source, "")).stdout == "b'\\x80' 4 4 d3d9.dll\n"


def test_a_toolkits_window_tells_its_size_and_place(write):
    require_tools("xvfb-run")
    pytest.importorskip("_tkinter")
    source = """
        import ctypes, tkinter
        root, rect, user32 = tkinter.Tk(), (ctypes.c_int * 4)(), ctypes.windll.user32
        root.geometry("320x240+5+6")
        root.update()
        user32.GetClientRect(root.winfo_id(), rect)
        user32.ClientToScreen(root.winfo_id(), rect)
        print(*rect, user32.GetClientRect(root.winfo_id() + 999, rect), ctypes.GetLastError())
    """
    words = ["xvfb-run", "-a", *command("run", "--win32", write(source, ""))]
    assert subprocess.run(words, capture_output=True, text=True).stdout == "5 6 320 240 0 1400\n"


def test_only_the_applications_own_modules_are_told_that_this_is_windows(write):
    body = """
        import io, os.path, platform, subprocess, sys
        from importlib import import_module, util
        from os import *
        from sys import *
        import platform
        print(sys.platform, os.name, name, platform.system(), platform.uname().system, getwindowsversion()[:2])
        print(subprocess.sys.platform == sys.modules["sys"].platform != "win32", subprocess.os.name, os.path.sep)
        with os.add_dll_directory("."):
            print(import_module("ctypes").windll is __import__("ctypes").windll, import_module("comtypes").GUID)
        print(import_module("json") is sys.modules["json"], util is sys.modules["importlib.util"])
        os.environ["GAME"] = "set"
        print(subprocess.os.environ["GAME"], os.getenv("WINDIR"), "WINDIR" in subprocess.os.environ)
        import_module("ctypes").WinDLL(os.path.join(os.environ["SystemRoot"], "System32", "D3DX9_43.dll"))
        sys.stdout = io.StringIO()
        print("This goes to the new stream.")
    """
    result = run("run", "--win32", write(body, ""))
    assert result.stdout.splitlines() == [
        "win32 nt nt Windows Windows (10, 0)",
        "True posix /",
        "True <class 'd3d2gl.win32.comtypes.GUID'>",
        "True True",
        r"set C:\Windows False",
    ], result.stderr
