"""Windows' scalar types as ctypes, with Windows' sizes. ``ctypes.wintypes.DWORD`` has 8 bytes on Linux and macOS."""

import ctypes
import sys

BYTE = UCHAR = UINT8 = ctypes.c_uint8
WORD = USHORT = UINT16 = ctypes.c_uint16
DWORD = UINT = ULONG = UINT32 = D3DCOLOR = COLORREF = ctypes.c_uint32
ULONGLONG = UINT64 = DWORD64 = ctypes.c_uint64
INT8 = ctypes.c_int8
SHORT = INT16 = ctypes.c_int16
INT = LONG = INT32 = BOOL = ctypes.c_int32
LONGLONG = INT64 = ctypes.c_int64
FLOAT = D3DVALUE = ctypes.c_float
DOUBLE = ctypes.c_double
CHAR = ctypes.c_char
LPSTR = LPCSTR = ctypes.c_char_p
LPWSTR = LPCWSTR = ctypes.c_wchar_p
LPVOID = LPCVOID = PVOID = ctypes.c_void_p
HANDLE = HWND = HDC = HMONITOR = HINSTANCE = HMODULE = ctypes.c_void_p
HBITMAP = HBRUSH = HCURSOR = HFONT = HICON = HMENU = ctypes.c_void_p
WPARAM = SIZE_T = UINT_PTR = ULONG_PTR = DWORD_PTR = ctypes.c_size_t
LPARAM = LRESULT = INT_PTR = LONG_PTR = ctypes.c_ssize_t
if sys.platform == "win32":  # As a function's result it raises for a failure, which a star import must not undo.
    HRESULT = ctypes.HRESULT
else:
    HRESULT = ctypes.c_int32

FLT_MAX = (2 - 2.0**-23) * 2.0**127
FLT_MIN = 2.0**-126
FLT_EPSILON = 2.0**-23


class LARGE_INTEGER(ctypes.c_int64):
    """Its number is both C's ``QuadPart`` and ctypes' ``value``."""

    @property
    def QuadPart(self) -> int:
        return self.value

    @QuadPart.setter
    def QuadPart(self, number: int) -> None:
        self.value = number
