"""The one hook through which tools watch an application. It costs nothing while no observer is added."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Call(NamedTuple):
    """A call of an interface's method, with its arguments as the application gave them, in C order."""

    target: Any
    name: str
    arguments: tuple[Any, ...]


class Observer:
    """Override what you need. Calls that an observer makes from these methods are not observed."""

    #: Whether to get ``before_call`` and ``after_call``, which take every call off its fast path.
    watches_calls = False
    #: Whether to get the ``D3DPERF_*`` events and markers. ``D3DPERF_GetStatus`` tells the application if anyone does.
    watches_events = False

    def device_created(self, device: Any) -> None:
        """A device is ready, and the application has not seen it yet."""

    def before_call(self, call: Call) -> None:
        """The application is making a call on a device or on something that a device created."""

    def after_call(self, call: Call, result: Any) -> None:
        """That call succeeded."""

    def call_failed(self, call: Call, error: Exception) -> None:
        """That call raised, and the application is about to get the error."""

    def presenting(self, device: Any, back_buffer: Any) -> None:
        """The back buffer holds a finished frame and is about to be shown."""

    def tolerated(self, kind: str, message: str) -> None:
        """The current call is wrong by the documentation, and succeeds because it does on Windows."""

    def event_began(self, colour: int, name: str) -> None:
        """The application called ``D3DPERF_BeginEvent``."""

    def event_ended(self) -> None:
        """The application ended its innermost event."""

    def marker_set(self, colour: int, name: str) -> None:
        """The application called ``D3DPERF_SetMarker`` or ``D3DPERF_SetRegion``."""


observers: list[Observer] = []
#: Called when ``observers`` changes, so that devices can leave or regain their fast paths.
change_listeners: list[Callable[[], None]] = []


def add_observer(observer: Observer) -> None:
    """Watches every device, present and future."""
    observers.append(observer)
    _notify()


def remove_observer(observer: Observer) -> None:
    observers.remove(observer)
    _notify()


def tolerate(kind: str, message: str) -> None:
    """Reports a sloppy call that Windows accepts. The message names the fault and what happens instead."""
    for observer in observers:
        observer.tolerated(kind, message)


def _notify() -> None:
    for listener in change_listeners:
        listener()
