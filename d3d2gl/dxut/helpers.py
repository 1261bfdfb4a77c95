"""DXUT's small things: its array, error codes, traces and profiling events."""

import re
import sys
from typing import Any, Protocol, Self, TypeAlias, TypeVar

from d3d2gl import *
from d3d2gl.d3dx import *

#: The ``None`` of a getter that seldom gives it. Type checkers then demand no test of each result, as C does not.
MaybeNone: TypeAlias = Any

MAX_PATH = 260
DXUTERR_NOCOMPATIBLEDEVICES = 0x80040902
DXUTERR_MEDIANOTFOUND = 0x80040903
DXUTERR_CREATINGDEVICEOBJECTS = 0x80040907
DXUTERR_RESETTINGDEVICEOBJECTS = 0x80040908
E_ABORT = 0x80004004
DXUT_PERFEVENTCOLOR, DXUT_PERFEVENTCOLOR2, DXUT_PERFEVENTCOLOR3 = 0xFFC86464, 0xFF64C864, 0xFF6464C8

DXUT_BeginPerfEvent, DXUT_EndPerfEvent, DXUT_SetPerfMarker = D3DPERF_BeginEvent, D3DPERF_EndEvent, D3DPERF_SetMarker

_T = TypeVar("_T")
_C_CONVERSION = re.compile(r"(%[-+ #0]*[\d*]*(?:\.[\d*]*)?)(?:I64|I32|ll|[hlLwzI])?([A-Za-z%])")
_CUBE_FACES = [
    ((1, 0, 0), (0, 1, 0)), ((-1, 0, 0), (0, 1, 0)), ((0, 1, 0), (0, 0, -1)),
    ((0, -1, 0), (0, 0, 1)), ((0, 0, 1), (0, 1, 0)), ((0, 0, -1), (0, 1, 0)),
]  # fmt: skip


class Releasable(Protocol):
    def Release(self) -> int: ...


def SAFE_RELEASE(p: Releasable | None) -> None:
    """A function cannot clear its argument, so write ``p = SAFE_RELEASE(p)``."""
    if p:
        p.Release()


def clamp(value: int, least: int, most: int) -> int:
    """``most`` wins if the two cross."""
    return min(max(value, least), most)


def key_code(key: int | str) -> int:
    return ord(key.upper()) if isinstance(key, str) else key


class CGrowableArray(list[_T]):
    """A list, with DXUT's methods too."""

    def _checked(self, nIndex: int, spare: int = 0) -> int:
        if not 0 <= nIndex < len(self) + spare:
            raise D3DError(E_INVALIDARG, f"CGrowableArray: nIndex is {nIndex}, and there are {len(self)} elements")
        return nIndex

    def Add(self, value: _T) -> int:
        self.append(value)
        return S_OK

    def Insert(self, nIndex: int, value: _T) -> int:
        self.insert(self._checked(nIndex, spare=1), value)
        return S_OK

    def SetAt(self, nIndex: int, value: _T) -> int:
        self[self._checked(nIndex)] = value
        return S_OK

    def Remove(self, nIndex: int) -> int:
        del self[self._checked(nIndex)]
        return S_OK

    def GetAt(self, nIndex: int) -> _T:
        return self[self._checked(nIndex)]

    def GetSize(self) -> int:
        return len(self)

    def GetData(self) -> Self:
        """The list itself."""
        return self

    def Contains(self, value: _T) -> bool:
        return value in self

    def IndexOf(self, value: _T, iStart: int = 0, nNumElements: int = sys.maxsize) -> int:
        return next((i for i in range(len(self))[iStart : iStart + nNumElements] if self[i] == value), -1)

    def RemoveAll(self) -> None:
        self.clear()

    Reset = RemoveAll


def formatted(template: str, arguments: tuple[object, ...]) -> str:
    """As ``printf``, with Microsoft's sizes and wide strings."""
    as_python = {"S": "s", "C": "c", "p": "X"}
    return _C_CONVERSION.sub(lambda match: match[1] + as_python.get(match[2], match[2]), template) % arguments


def DXUTOutputDebugString(strMsg: str, *arguments: object) -> None:
    """Writes to the standard error stream."""
    print(formatted(strMsg, arguments), end="", file=sys.stderr)


DXUTTRACE = DXUTOutputDebugStringA = DXUTOutputDebugStringW = DXUTOutputDebugString


def DXUTTrace(strFile: str, dwLine: int, hr: int, strMsg: str, bPopMsgBox: bool = False) -> int:
    """Writes to the standard error stream, and returns ``hr``."""
    print(f"{strFile}({dwLine}): {D3DError(hr, strMsg.rstrip())}", file=sys.stderr)
    return hr


def DXUT_ERR(strMsg: str, hr: int) -> int:
    caller = sys._getframe(1)
    return DXUTTrace(caller.f_code.co_filename, caller.f_lineno, hr, strMsg)


DXUT_ERR_MSGBOX = DXUT_ERR


class CDXUTPerfEventGenerator:
    """An event that lasts for a ``with`` block."""

    def __init__(self, color: int, pstrMessage: str) -> None:
        self._label = color, pstrMessage

    def __enter__(self) -> None:
        D3DPERF_BeginEvent(*self._label)

    def __exit__(self, *exception: object) -> None:
        D3DPERF_EndEvent()


def DXUTGetCubeMapViewMatrix(dwFace: int) -> D3DXMATRIX:
    return D3DXMatrixLookAtLH((0, 0, 0), *_CUBE_FACES[dwFace])
