"""Runs an unchanged application in this process, as ``python SCRIPT.py`` would, and stops it after some frames."""

import builtins
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from d3d2gl.observer import Observer, add_observer
from d3d2gl.window import PostQuitMessage, desktop
from d3d2gl.window.frame_clock import FrameClock

#: How long an application has to end after it is asked to, and again after it is interrupted.
_GRACE_SECONDS = 2.0
_CLEAN_UP_SECONDS = 28.0
_INTERRUPTED = 128 + signal.SIGINT
#: What the errors of an application that lacks Windows' ctypes, or comtypes, have in them.
_OF_WINDOWS = re.compile(
    r"'(windll|oledll|WinDLL|OleDLL|WINFUNCTYPE|HRESULT|WinError|WindowsError|comtypes)'|COM technology|d3dx?9\w*\.dll"
)


@dataclass
class Outcome:
    frames: int = 0
    exit_code: int = 0
    #: The application did not end by itself, so its clean-up may not have run.
    was_cut_short: bool = False
    #: What it still holds may yet be released, by comtypes or by an exit handler.
    releases_at_exit: bool = False


class _Supervisor(Observer):
    """Counts frames. After the last it asks the application to quit, then raises in it, then ends the process."""

    def __init__(self, limit: int | None, clock: FrameClock | None, finish: Callable[[Outcome], int]) -> None:
        self.outcome = Outcome()
        self.ask_to_quit: Callable[[], None] = PostQuitMessage
        self._limit, self._clock, self._finish = limit, clock, finish
        self._raised = False
        self._finishing = threading.Lock()

    def presenting(self, device: Any, back_buffer: Any) -> None:
        if self.outcome.frames == self._limit:
            if self._raised:  # The application swallowed it.
                self._end_process()
            self._raised = self.outcome.was_cut_short = True
            raise SystemExit  # It passes through `except Exception`, and ends a thread silently.
        self.outcome.frames += 1
        if self._clock:
            self._clock.next_frame()
        if self.outcome.frames == self._limit:
            self.ask_to_quit()
            threading.Thread(target=self._watch, daemon=True).start()

    def finish(self) -> int | None:
        """None if another thread got here first."""
        return self._finish(self.outcome) if self._finishing.acquire(blocking=False) else None

    def _watch(self) -> None:
        """For applications that neither quit nor present again: they wait for input, say."""
        time.sleep(_GRACE_SECONDS)
        if desktop.current.quit_code is None:  # It has left its loop, and may be saving its work.
            time.sleep(_CLEAN_UP_SECONDS)
        for step in (self._interrupt, self._end_process):
            if not self._finishing.locked():
                self.outcome.was_cut_short = True
                step()
                time.sleep(_GRACE_SECONDS)

    def _interrupt(self) -> None:
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGINT)
        else:  # Aimed at the main thread, so that it wakes from a blocking call
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    def _end_process(self) -> None:
        if (exit_code := self.finish()) is not None:
            for stream in (sys.stdout, sys.stderr):
                with suppress(OSError, ValueError):
                    stream.flush()
            os._exit(exit_code)


def _become_main(script: str, arguments: Sequence[str]) -> ModuleType:
    path = os.path.abspath(script)
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module).update(__file__=path, __builtins__=builtins, __loader__=SourceFileLoader("__main__", path))
    sys.argv = [script, *arguments]
    if not sys.flags.safe_path:
        sys.path[0] = str(Path(path).resolve().parent)
    return module


def _execute(module: ModuleType, outcome: Outcome) -> int:
    """Runs the module's file and returns its exit code."""
    path = str(module.__file__)
    try:
        exec(compile(Path(path).read_bytes(), path, "exec", dont_inherit=True), vars(module))
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException as error:
        interrupted = isinstance(error, KeyboardInterrupt)
        if interrupted and outcome.was_cut_short:
            return 0
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next  # Leaves this frame out
        sys.excepthook(type(error), error, error.__traceback__)
        is_lacking = isinstance(error, (AttributeError, ImportError, NameError, OSError))
        if is_lacking and _OF_WINDOWS.search(str(error)) and "d3d2gl.win32" not in sys.modules:
            print("d3d2gl: this application was written for Windows' DLLs. Run it with --win32.", file=sys.stderr)
        return _INTERRUPTED if interrupted else 1
    return 0


def run_application(
    script: str,
    arguments: Sequence[str] = (),
    *,
    headless: bool = False,
    win32: bool = False,
    frames: int | None = None,
    observers: Iterable[Observer] = (),
    finish: Callable[[Outcome], int] = lambda outcome: outcome.exit_code,
) -> int:
    """Gives this process over to an application, once, and returns what ``finish`` does: the code to exit with.

    ``observers`` see no ``presenting`` past ``frames``, but may see calls. ``finish`` is called exactly once.
    If the application will not stop, that may be on another thread, and the process ends after it;
    so it should write out what the observers have gathered, and not call a device.
    """
    with desktop.virtual_desktop() if headless else nullcontext() as clock:
        supervisor = _Supervisor(frames, clock, finish)
        for observer in (supervisor, *observers):
            add_observer(observer)
        if win32:
            from d3d2gl import win32 as windows

            windows.install(script)
            supervisor.ask_to_quit = windows.ask_to_quit
        outcome = supervisor.outcome
        outcome.exit_code = _execute(_become_main(script, arguments), outcome)
        outcome.releases_at_exit = win32 and windows.may_release_at_exit()
        with suppress(KeyboardInterrupt):
            # Waits for the application's threads, which may still draw. Joining them would hang on idle thread pools.
            threading._shutdown()  # type: ignore[attr-defined]
        while (exit_code := supervisor.finish()) is None:
            time.sleep(_GRACE_SECONDS)  # The other thread is about to end the process.
        return exit_code
