"""Windows' errors as ctypes shows them, and the way of an exception past C."""

import ctypes
import sys
import threading
from types import FrameType
from typing import Any

from d3d2gl.api.errors import result_name

ERROR_MOD_NOT_FOUND, ERROR_PROC_NOT_FOUND, ERROR_INVALID_WINDOW_HANDLE = 126, 127, 1400
ERROR_CANNOT_FIND_WND_CLASS, ERROR_CLASS_ALREADY_EXISTS, ERROR_CLASS_DOES_NOT_EXIST = 1407, 1410, 1411
ERROR_INVALID_INDEX, ERROR_INVALID_THREAD_ID = 1413, 1444
_TEXTS = {
    0: "The operation completed successfully.",
    ERROR_MOD_NOT_FOUND: "The specified module could not be found.",
    ERROR_PROC_NOT_FOUND: "The specified procedure could not be found.",
    ERROR_INVALID_WINDOW_HANDLE: "Invalid window handle.",
    ERROR_CANNOT_FIND_WND_CLASS: "Cannot find window class.",
    ERROR_CLASS_ALREADY_EXISTS: "Class already exists.",
    ERROR_CLASS_DOES_NOT_EXIST: "Class does not exist.",
    ERROR_INVALID_INDEX: "Invalid index.",
    ERROR_INVALID_THREAD_ID: "Invalid thread identifier.",
}

#: The modules whose frames lie between a caller and a callback.
_BETWEEN = {f"d3d2gl.win32.{name}" for name in ("errors", "com.thunks", "callers", "prototypes", "comtypes")}


class _Last(threading.local):
    #: ``GetLastError``'s.
    code = 0
    #: The ``HRESULT`` of the last Direct3D call that failed, and its cause.
    failure = 0, ""


last = _Last()


def get_last_error() -> int:
    return last.code


def set_last_error(code: int) -> int:
    previous, last.code = last.code, code
    return previous


def fail(code: int) -> int:
    """How a Win32 function fails."""
    last.code = code
    return 0


def FormatError(code: int | None = None) -> str:
    code = last.code if code is None else code
    hresult, cause = last.failure
    return _TEXTS.get(code) or (cause if code & 0xFFFFFFFF == hresult else result_name(code))


def WinError(code: Any = None, descr: Any = None, kind: type[OSError] = OSError) -> OSError:
    code = last.code if code is None else code
    error = kind(code, FormatError(code) if descr is None else descr)
    vars(error)["winerror"] = code
    return error


def check_hresult(result: int) -> int:
    if result < 0:
        raise WinError(result)
    return result


class HRESULT(ctypes._SimpleCData):  # type: ignore[type-arg]
    _type_ = "i"
    _check_retval_ = staticmethod(check_hresult)


class COMError(Exception):
    """A method of a comtypes interface failed. ``hresult`` is signed."""

    def __init__(self, hresult: int, text: str | None, details: object = (None, None, None, 0, None)) -> None:
        super().__init__(hresult, text, details)
        self.hresult, self.text, self.details = hresult, text, details


class Unsupported(OSError):
    """The application needs what ``--win32`` does not have. It would run on Windows, so this is never dropped."""


def raise_in_caller(error: BaseException) -> None:
    """Raises the error in the caller as soon as the call into C returns, since none can cross a callback.

    Only a trace function can raise in another frame. Python removes it again when it does.
    """
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_globals.get("__name__") in _BETWEEN:
        frame = frame.f_back
    if frame is None:
        sys.excepthook(type(error), error, error.__traceback__)
        return

    def raise_it(frame: FrameType, event: str, argument: object) -> Any:
        raise error

    # Ctrl-C waits for the next line: most arrive during `Present`, which bindings wrap in a bare `except`.
    frame.f_trace, frame.f_trace_opcodes = raise_it, not isinstance(error, KeyboardInterrupt)
    sys.settrace(lambda frame, event, argument: None)


def keep_exits_from_callbacks() -> None:
    """ctypes prints and drops what a callback raises, also ``sys.exit()`` or Ctrl-C in a window procedure."""
    report = sys.unraisablehook

    def hook(unraisable: "sys.UnraisableHookArgs") -> None:
        error = unraisable.exc_value
        if isinstance(error, (SystemExit, KeyboardInterrupt, Unsupported)) and not sys.is_finalizing():
            raise_in_caller(error)
        else:
            report(unraisable)

    sys.unraisablehook = hook
