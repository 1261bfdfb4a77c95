"""The one check that every call makes, and all that happens when it fails.

A call goes straight on if ``gate.thread`` is its own thread. Otherwise it takes the detour through ``Gate.enter``.
So one comparison covers released objects, forked processes, other threads, multithreaded devices and observers:
each of them just keeps ``thread`` from matching.

A setter only stores a value, which any thread may do. It asks for its thread only if ``gate.is_narrow``.
"""

import functools
import inspect
import time
import weakref
from collections.abc import Callable
from threading import RLock, get_ident
from typing import Any, TypeVar

from d3d2gl import observer, process
from d3d2gl.api.arguments import is_c_pointer
from d3d2gl.api.names import D3DERR_INVALIDCALL, D3DError
from d3d2gl.backend.context import Context

_F = TypeVar("_F", bound=Callable[..., Any])
_R = TypeVar("_R")
_NOBODY = 0
_NO_KEYWORDS: dict[str, Any] = {}
# In seconds
_PAUSE, _LONGEST_SCENE = 1e-3, 0.25
_gates: weakref.WeakSet["Gate"] = weakref.WeakSet()
_signature = functools.cache(inspect.signature)


class Gate:
    """One is shared by a device and everything that it creates."""

    __slots__ = (
        "__weakref__", "_depth", "_is_shared", "_lock", "_multithreaded", "_owner", "_refusal", "_watchable",
        "context", "is_narrow", "thread",
    )  # fmt: skip

    def __init__(self, multithreaded: bool = False, watchable: bool = True) -> None:
        self._owner, self._lock = get_ident(), RLock()
        self._multithreaded, self._watchable = multithreaded, watchable
        self._refusal = ""
        self._depth = 0
        #: From the time that a second thread appears, every call but a setter takes the lock.
        self._is_shared = False
        #: The device's. A call that takes its lease gives it back at the gate.
        self.context: Context | None = None
        self.thread, self.is_narrow = _NOBODY, True
        self._settle()
        _gates.add(self)

    def close(self, refusal: str) -> None:
        self._refusal, self.thread, self.is_narrow, self.context = refusal, _NOBODY, True, None

    def _watchers(self) -> list[observer.Observer]:
        return (
            [each for each in observer.observers if each.watches_calls]
            if self._watchable and observer.observers
            else []
        )

    def _settle(self) -> None:
        if not self._depth:
            self.is_narrow = bool(self._refusal or self._multithreaded or self._watchers())
            self.thread = _NOBODY if self.is_narrow or self._is_shared else self._owner

    def _check(self, name: str) -> None:
        if self._refusal:
            raise D3DError(D3DERR_INVALIDCALL, f"{name}: {self._refusal}")

    def admit(self, name: str, work: Callable[..., _R], *arguments: Any) -> _R:
        """Does the work with the gate open to this thread, so that calls made within it are not observed."""
        deadline = time.monotonic() + _LONGEST_SCENE
        while True:
            self._check(name)  # Before the lock too: in a forked child, its holder may be gone.
            with self._lock:
                self._check(name)
                if self._multithreaded or get_ident() == self._owner or self._take_over(name, deadline):
                    self.thread = get_ident()
                    self._depth += 1
                    try:
                        return self.run(work, arguments, _NO_KEYWORDS)
                    finally:
                        self._depth -= 1
                        self._settle()
            time.sleep(_PAUSE)

    def _take_over(self, name: str, deadline: float) -> bool:
        """Windows does not ask which thread calls. So the device changes hands, once its owner is between two calls."""
        # The first time, the owner may have just passed the gate. It gets a pause in which to show that it is busy.
        must_wait, self._is_shared, self.thread = not self._is_shared, True, _NOBODY
        if self.context:
            lease = self.context.lease
            lease.may_stay = False
            # A scene keeps the context. It may be waiting for this thread, whose call may well need no OpenGL.
            must_wait |= lease.is_busy or (lease.is_left_with_main_thread() and time.monotonic() < deadline)
        if must_wait:
            return False
        self._owner = get_ident()
        observer.tolerate(
            "other-thread",
            f"{name} comes from another thread than the last call. Give CreateDevice the flag D3DCREATE_MULTITHREADED "
            "if threads can overlap.",
        )
        return True

    def run(self, work: Callable[..., _R], arguments: tuple[Any, ...], keywords: dict[str, Any]) -> _R:
        """Does work that may use OpenGL, and leaves the thread's context as it was."""
        context = self.context
        if context is None or (lease := context.lease).is_busy:
            return work(*arguments, **keywords)
        try:
            lease.is_busy = True
            return work(*arguments, **keywords)
        except BaseException as error:
            if lease.is_held or not isinstance(error, Exception):
                context.forget_what_is_set()
            raise
        finally:
            lease.is_busy = False
            if lease.is_held:
                lease.give_back()

    def enter(self, method: Callable[..., _R], /, *arguments: Any, **keywords: Any) -> _R:
        """The detour: makes the call again, once it is allowed."""
        if keywords or observer.observers:
            return self.admit(method.__name__, lambda: self._observed(method, arguments, keywords))
        return self.admit(method.__name__, method, *arguments)

    def _observed(self, method: Callable[..., _R], arguments: tuple[Any, ...], keywords: dict[str, Any]) -> _R:
        watchers = self._watchers()
        call = _describe(method, arguments, keywords) if watchers else None
        if call is None:
            return method(*arguments, **keywords)
        for watcher in watchers:
            watcher.before_call(call)
        try:
            result = method(*arguments, **keywords)
        except Exception as error:
            for watcher in watchers:
                watcher.call_failed(call, error)
            raise
        for watcher in watchers:
            watcher.after_call(call, result)
        return result


def _describe(method: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> observer.Call | None:
    try:
        bound = _signature(method).bind(*arguments, **keywords)
    except TypeError:
        return None  # The call itself will say what is wrong.
    bound.apply_defaults()
    return observer.Call(arguments[0], method.__name__, bound.args[1:])


def closed_gate(refusal: str) -> Gate:
    gate = Gate()
    gate.close(refusal)
    return gate


def c_style_call(method: Callable[..., Any]) -> TypeError:
    """The error for a call that passes an out parameter as C does."""
    signature = _signature(method)
    names = [name for name, p in signature.parameters.items() if p.kind is p.POSITIONAL_OR_KEYWORD][1:]
    call = f"{method.__name__}({', '.join(name for name in names if name not in ('pSharedHandle', 'c_style'))})"
    return TypeError(f"{method.__name__}: out parameters are returned, not passed. Write: result = x.{call}")


def guarded(method: _F) -> _F:
    """Puts a method behind its object's gate."""
    parameters = method.__code__.co_varnames[: method.__code__.co_argcount]
    # An out pointer in C's place lands on the shared handle, if the caller leaves that out.
    inputs = parameters.index("pSharedHandle") if "pSharedHandle" in parameters else len(parameters)

    @functools.wraps(method)
    def call(*arguments: Any, **keywords: Any) -> Any:
        gate = arguments[0]._gate
        if gate.thread != get_ident():
            return gate.enter(call, *arguments, **keywords)
        if len(arguments) > inputs and (len(arguments) > len(parameters) or is_c_pointer(arguments[inputs])):
            if any(is_c_pointer(argument) or hasattr(argument, "_b_base_") for argument in arguments):
                raise c_style_call(method)
        return gate.run(method, arguments, keywords)

    return checks_gate(call)  # type: ignore[return-value]


def getter(method: _F) -> _F:
    """``guarded``, for a method that only reads the state. Like a setter, it passes a gate that is not narrow."""
    detour, inputs = guarded(method), method.__code__.co_argcount

    @functools.wraps(method)
    def call(*arguments: Any, **keywords: Any) -> Any:
        if keywords or len(arguments) != inputs or arguments[0]._gate.is_narrow:
            return detour(*arguments, **keywords)
        return method(*arguments)

    return checks_gate(call)  # type: ignore[return-value]


def checks_gate(method: _F) -> _F:
    """Marks a method that makes the check itself. The hot ones do, to save a call, and mind the lease themselves."""
    method.checks_gate = True  # type: ignore[attr-defined]
    return method


def _settle_all() -> None:
    for gate in list(_gates):
        if not gate._multithreaded:
            gate._settle()


def _close_all_in_child() -> None:
    for gate in list(_gates):
        if gate._watchable:
            gate.close("the device belongs to the process that this one was forked from, and OpenGL would hang here")


observer.change_listeners.append(_settle_all)
process.in_forked_child(_close_all_in_child)
