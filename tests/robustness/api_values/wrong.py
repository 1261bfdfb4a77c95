"""Wrong arguments, and right ones in forms that few programs use."""

import copy
import ctypes
import io
import math
import struct

import numpy as np

from d3d2gl import *
from d3d2gl.d3dx import *

ODD_FLOATS = [math.nan, math.inf, -math.inf, 1e39, -1e30, 1e-42, -0.0, -1.0, 0.5, 1e308]
ODD_INTEGERS = [-1, 0, 1, 3, 7, 17, 255, 256, 10**7, 2**31 - 1, 2**31, -(2**31), 2**32 - 1, 2**32, 2**64, 10**400]
NULLS = [0, 0, None, ctypes.c_void_p(), ctypes.c_char_p(), ctypes.POINTER(RECT)()]
RECORDS = D3DXFRAME, D3DXMESHCONTAINER, D3DXMESHDATA, D3DXMATERIAL, D3DXEFFECTINSTANCE, D3DXEFFECTDEFAULT, D3DXMACRO
RECORDS += D3DXKEY_CALLBACK, D3DXBONECOMBINATION, D3DXF_FILELOADMEMORY


def _released_view():
    with memoryview(bytearray(64)) as view:
        return view


def _strangers():
    return [
        *(None, True, "", "text", "a\0\ud800", b"", b"\xff" * 3, bytes(4096), b"\xff" * 4096, bytearray(7), 1j),
        *([], (), {}, {1}, [None] * 4, ["a"] * 16, [[1, 2], [3]], [10**400] * 16, range(4), object(), len, RECT),
        *(np.float32("nan"), np.int64(-1), np.uint64(2**64 - 1), np.True_, np.array(2), np.zeros(0), np.zeros((3, 0))),
        *(np.full(16, np.nan), np.full((4, 4), 1e300), np.arange(4096)[::-2], np.array([None] * 4), np.array(["a"])),
        *(np.ones(64, complex), np.ones(64, ">f4"), np.ones((16, 16), "f4").T, _released_view()),
        *(ctypes.c_int(-1), ctypes.c_uint(1), ctypes.c_float(math.nan), ctypes.c_void_p(8), ctypes.c_char_p(b"a")),
        *(ctypes.byref(ctypes.c_void_p()), ctypes.pointer(RECT()), ctypes.POINTER(RECT)(), (ctypes.c_float * 3)()),
        *(
            ctypes.cast(8, ctypes.POINTER(D3DMATRIX)),
            D3DMATRIX(),
            D3DXVECTOR3(),
            POINT(),
            [RECT(), 1],
            [RECT(), POINT()],
        ),
    ]


def _damaged_text(walk, text):
    at, length = walk.random.randrange(len(text)), walk.random.choice([0, 1, 1, 5, 9999])
    return (
        text[:at] + walk.random.choice(["", "", *"\0\ud800[]{}().;@#-0", "[99999999999]", "1e99"]) + text[at + length :]
    )


def _damaged_record(walk, record):
    """A copy, with one field wrong."""
    record = copy.copy(record)
    field = walk.random.choice([name for name in vars(record) if name[0] != "_"])
    vars(record)[field] = wrong_value(walk, vars(record)[field])
    return record


def _damaged(walk, value):
    """Nearly right, so that it gets past the first checks."""
    choose = walk.random.choice
    if isinstance(value, str) and value:
        return _damaged_text(walk, value)
    if isinstance(value, RECORDS) and getattr(value, "__dict__", None):
        return _damaged_record(walk, value)
    if isinstance(value, io.BytesIO) and value.getvalue():
        return io.BytesIO(_damaged(walk, value.getvalue()))
    if isinstance(value, ID3DXBuffer):
        return _damaged(walk, bytes(value))
    if isinstance(value, (list, tuple)) and value:
        items, index = list(value), walk.random.randrange(len(value))
        item = items[index]
        items[index] = choose(ODD_FLOATS + ODD_INTEGERS) if isinstance(item, int | float) else wrong_value(walk, item)
        return choose([items, items, items, items[1:], items * 2, [0] * len(items)])
    if isinstance(value, (ctypes.Structure, bytes, bytearray, np.ndarray)) and len(data := bytearray(value)) >= 4:
        at = 4 * walk.random.randrange(min(len(data) // 4, choose([8, 40, 999])))
        odd_bits = struct.pack("I", choose(ODD_INTEGERS) % 2**32), struct.pack("f", choose(ODD_FLOATS[:3] + [3e38, 0]))
        data[at : at + 4] = choose(odd_bits)
        if isinstance(value, ctypes.Structure):
            return type(value).from_buffer_copy(data)
        return choose([data, data, data[:at], data[:-1]])
    if isinstance(value, float):
        return choose([*ODD_FLOATS, 0.0])
    return choose(ODD_INTEGERS) if isinstance(value, int) else walk.pick_any()


def _other_form(walk, value):
    """The same value as a ctypes or numpy program would pass it."""
    if isinstance(value, ctypes.Structure):
        return walk.random.choice([ctypes.byref, ctypes.pointer, bytes])(value)
    if isinstance(value, str):
        return walk.random.choice([bytes, ctypes.c_char_p, ctypes.create_string_buffer])(value.encode(errors="replace"))
    if isinstance(value, float):
        return walk.random.choice([ctypes.c_float, np.float32, np.float64])(value)
    if isinstance(value, int):
        return walk.random.choice([ctypes.c_uint32, np.uint32, np.int64, float, bool])(value % 2**32)
    is_numbers = isinstance(value, (list, tuple)) and all(type(item) in (int, float) for item in value)
    return np.array(value) if is_numbers else value


def wrong_value(walk, right):
    kind = walk.random.randrange(9)
    if kind < 3:
        return _damaged(walk, right)
    if kind == 3:
        return _other_form(walk, right)
    if kind == 4:
        return walk.random.choice([*ODD_INTEGERS, *ODD_FLOATS, walk.pick_any(), walk.pick_any()])
    return walk.random.choice(NULLS if kind == 5 else _strangers())
