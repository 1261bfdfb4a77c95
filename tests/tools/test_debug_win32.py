"""Under --win32, the tools give the application's own lines, and the cause of a failing HRESULT."""

import re
import subprocess
import sys

import pytest
from small_programs import marked_lines

GAME = """
import struct
from ctypes import *

def call(pointer, slot, *arguments):
    table = cast(pointer, POINTER(POINTER(c_void_p)))[0]
    return WINFUNCTYPE(c_long, c_void_p, *[c_void_p] * len(arguments))(table[slot])(pointer, *arguments)

def DrawPrimitiveUP(kind, data):
    return call(device, 83, kind, 1, addressof(data), 16)

windll.d3d9.Direct3DCreate9.restype = c_void_p
d3d, device, texture = c_void_p(windll.d3d9.Direct3DCreate9(32)), c_void_p(), c_void_p()
parameters = create_string_buffer(struct.pack("7IP6I", 64, 64, 21, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0))
call(d3d, 16, 0, 1, 0, 0x40, addressof(parameters), addressof(device))
backwards = create_string_buffer(struct.pack("12f", 0, 0, 0, 1, 0, 30, 0, 1, 30, 0, 0, 1))
call(device, 41), call(device, 89, 4)  # BeginScene and SetFVF
DrawPrimitiveUP(99, backwards)  # here
call(device, 23, 0, 0, 1, 0, 21, 1, addressof(texture), 0)  # here
windll.d3dx9_43.D3DXCreateTextureFromFileA(device, b"missing.png", byref(texture))  # here
DrawPrimitiveUP(4, backwards)  # here
call(device, 42), call(device, 17, 0, 0, 0, 0)  # EndScene and Present
"""


@pytest.mark.parametrize("tool", [["run", "--debug", "--headless"], ["inspect"]], ids=["debug", "inspect"])
def test_each_failure_is_named_at_its_line_and_not_in_the_binding(tool, tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    command = [sys.executable, "-m", "d3d2gl", *tool, "--win32", "game.py"]
    errors = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120).stderr
    found = re.findall(r"game\.py:(\d+): (?:DebugWarning: )?([a-z-]+: \w+)", errors)
    causes = [f"failed-call: {name}" for name in ("DrawPrimitiveUP", "CreateTexture", "D3DXCreateTextureFromFileA")]
    assert found == list(zip(map(str, marked_lines(GAME)), [*causes, "culled: every"], strict=True)), errors
