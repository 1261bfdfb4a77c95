"""Time, modules, memory, errors, and text for the user."""

import ctypes
import os
import sys
import threading
import uuid
from typing import Annotated, Any

import d3d2gl
from d3d2gl import d3dx
from d3d2gl.win32 import errors, libraries
from d3d2gl.win32.memory import as_word, write_bytes, write_pointer
from d3d2gl.win32.system.exporting import *

Counter = Annotated[Any, pointer_to(ctypes.c_int64)]
_APPLICATION, _FORMAT_MESSAGE_ALLOCATE_BUFFER = 0x400000, 0x100
_messages: dict[tuple[str, str], Any] = {}
#: For each set of buttons, the answer of a user who just closes the box, or else says no.
_MESSAGE_BOX_ANSWERS = (1, 2, 3, 2, 7, 2, 2)


@export("winmm")
def timeGetTime() -> int:
    return d3d2gl.timeGetTime() & 0xFFFFFFFF


add("kernel32", "GetTickCount", timeGetTime)


@export("kernel32")
def GetTickCount64() -> int:
    return d3d2gl.timeGetTime()


@export("kernel32")
def QueryPerformanceCounter(count: Counter) -> bool:
    count.value = d3d2gl.QueryPerformanceCounter()
    return True


@export("kernel32")
def QueryPerformanceFrequency(frequency: Counter) -> bool:
    frequency.value = d3d2gl.QueryPerformanceFrequency()
    return True


@export("kernel32", "", "SleepEx")
def Sleep(milliseconds: Dword) -> None:
    d3d2gl.Sleep(milliseconds)


@export("kernel32", "AW", "LoadLibrary", "LoadLibraryEx")
def GetModuleHandle(name: Text) -> int:
    if name and not libraries.known_as(name):
        raise Failed(errors.ERROR_MOD_NOT_FOUND)
    return libraries.MODULES[str(libraries.known_as(name))] if name else _APPLICATION


@export("kernel32")
def GetProcAddress(module: Dword, name: Unread) -> int:
    library = next((name for name, handle in libraries.MODULES.items() if handle == module), "")
    if not (function := libraries.find_function(library, str(read_text(name, "A")))):
        raise Failed(errors.ERROR_PROC_NOT_FOUND)
    return as_word(function)


@export("kernel32", "AW")
def GetSystemDirectory(buffer: Word, capacity: Int, *, form: str) -> int:
    """Applications load the DLLs from there. With too small a buffer, this returns the size that is needed."""
    folder = r"C:\Windows\System32"
    return write_text(folder, buffer, capacity, form) if buffer and capacity > len(folder) else len(folder) + 1


@export("kernel32")
def FreeLibrary(module: Dword) -> bool:
    return module in libraries.MODULES.values()


@export("kernel32")
def GetLastError() -> int:
    return errors.get_last_error()


@export("kernel32")
def SetLastError(code: Dword) -> None:
    errors.set_last_error(code)


@export("kernel32", "AW")
def FormatMessage(
    flags: Dword, source: Unread, code: Dword, language: Unread, buffer: Address, capacity: Int, *, form: str
) -> int:
    text = errors.FormatError(code) + "\r\n"
    if flags & _FORMAT_MESSAGE_ALLOCATE_BUFFER:
        kept = _messages.setdefault((text, form), text_buffer(text, form))
        write_pointer(buffer, as_word(kept))
        return len(text)
    return write_text(text, buffer, capacity, form)


@export("kernel32")
def LocalFree(memory: Unread) -> None:
    """``FormatMessage`` keeps what it allocates, for the next time."""


@export("kernel32")
def GetCurrentThreadId() -> int:
    return threading.get_native_id()


@export("kernel32")
def GetCurrentProcessId() -> int:
    return os.getpid()


@export("kernel32")
def ExitProcess(code: Int) -> None:
    raise SystemExit(code)


@export("ole32", "", "CLSIDFromString")
def IIDFromString(text: Unread, guid: Address) -> int:
    try:
        write_bytes(guid, uuid.UUID(str(read_text(text, "W"))).bytes_le)
    except ValueError:
        return signed(d3d2gl.E_INVALIDARG)
    return 0


@export("kernel32")
def MulDiv(number: Int, numerator: Int, denominator: Int) -> int:
    return d3dx.MulDiv(number, numerator, denominator)


@export("msvcrt", "", "memmove")
def memcpy(destination: Address, source: Address, size: Word) -> int:
    return ctypes.memmove(destination, source, size)


@export("msvcrt")
def memset(destination: Address, value: Int, size: Word) -> int:
    return ctypes.memset(destination, value, size)


@export("kernel32")
@export("ntdll")
def RtlFillMemory(destination: Address, size: Word, value: Int) -> None:
    memset(destination, value, size)


@export("kernel32")
@export("ntdll")
def RtlZeroMemory(destination: Address, size: Word) -> None:
    memset(destination, 0, size)


for library in ("kernel32", "ntdll"):
    add(library, "RtlMoveMemory", memcpy)
    add(library, "RtlCopyMemory", memcpy)


@export("kernel32", "AW")
def OutputDebugString(text: Text) -> None:
    sys.stderr.write(text)


@export("user32", "AW")
def MessageBox(hwnd: Unread, text: Text, caption: Text, style: Dword) -> int:
    """Prints the message. Nobody is asked, so nothing is agreed to."""
    print(f"{caption or 'Error'}: {text}", file=sys.stderr)
    return _MESSAGE_BOX_ANSWERS[min(style & 0xF, len(_MESSAGE_BOX_ANSWERS) - 1)]
