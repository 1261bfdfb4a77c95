"""The calls that only decorate or tune. They succeed and do nothing, and the manual lists them."""

from d3d2gl.win32.handles import DECORATION
from d3d2gl.win32.system.exporting import add

#: By the library and the result. A name that ends in ``*`` has an A and a W form.
CALLS = {
    ("user32", DECORATION): "LoadIcon* LoadCursor* LoadImage* SetCursor GetCursor GetSysColorBrush",
    ("user32", 1): "DestroyIcon DestroyCursor MessageBeep FlashWindow ClipCursor SetClassLong* SetClassLongPtr*",
    ("gdi32", DECORATION): "GetStockObject CreateSolidBrush",
    ("shell32", DECORATION): "ExtractIcon*",
    ("shell32", 0): "SetCurrentProcessExplicitAppUserModelID",
    ("kernel32", 1): "SetConsoleTitle* SetConsoleCP SetConsoleOutputCP SetConsoleMode SetDllDirectory* "
    "SetThreadExecutionState SetPriorityClass SetThreadPriority",
    ("kernel32", DECORATION): "GetCurrentProcess GetCurrentThread GetStdHandle",
    ("kernel32", 0): "GetConsoleWindow IsDebuggerPresent",
    ("winmm", 0): "timeBeginPeriod timeEndPeriod",
    ("dwmapi", 0): "DwmFlush DwmSetWindowAttribute",
    ("ole32", 0): "CoInitialize CoInitializeEx CoUninitialize",
    ("comctl32", 1): "InitCommonControls InitCommonControlsEx",
}

for (library, result), names in CALLS.items():
    for name in names.split():
        add(library, name.rstrip("*"), lambda *, result=result: result, "AW" * name.endswith("*"))
