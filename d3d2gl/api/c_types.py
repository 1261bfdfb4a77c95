"""Windows' scalar types as ctypes, with Windows' sizes. ``ctypes.wintypes.DWORD`` has 8 bytes on Linux and macOS."""

import ctypes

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
LPVOID = LPCVOID = ctypes.c_void_p
