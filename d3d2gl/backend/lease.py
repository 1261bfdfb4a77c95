"""When a device's context has the calling thread. Other libraries may use OpenGL there between any two calls."""

import threading

from d3d2gl.api.errors import invalid_call
from d3d2gl.current_context import Displaced, NativeContext, enter, leave


class Lease:
    """Taken when a call first needs OpenGL, and given back when that call ends.

    Within a scene the context stays current instead, if that disturbs nobody. A switch would wait for the driver's
    thread, which otherwise works while the application goes on.
    """

    __slots__ = ("_displaced", "_may_be_current", "_native", "in_scene", "is_busy", "is_held", "may_stay", "stayed")

    def __init__(self, native: NativeContext, multithreaded: bool) -> None:
        self._native = native
        # The next call may come from another thread, and any but the main one may end with the context bound to it.
        self.may_stay = not multithreaded and threading.current_thread() is threading.main_thread()
        self._displaced: Displaced | None = None
        self.in_scene = self.is_held = self.stayed = False
        #: Whether a call is under way. Calls take no lock until a second thread appears, which first waits for this.
        self.is_busy = False
        #: Because it stayed, or because an interrupt came before it was given back. Then the next call does that.
        self._may_be_current = False

    def take(self) -> None:
        if not (self._may_be_current and self._native.is_current()):
            if self.is_left_with_main_thread():
                raise invalid_call(
                    "the main thread holds the device until its EndScene; give CreateDevice D3DCREATE_MULTITHREADED"
                )
            self._may_be_current, self._displaced = True, None
            self._displaced = enter(self._native)
        self.is_held = True

    def is_left_with_main_thread(self) -> bool:
        """Whether this is another thread, which cannot take a context away."""
        return self.stayed and threading.current_thread() is not threading.main_thread()

    def give_back(self) -> None:
        self.is_held = False
        is_alone = self._displaced is None
        self.stayed = self.in_scene and self.may_stay and is_alone and self._native.can_stay_current
        if not self.stayed:
            leave(self._native, self._displaced)
            self._may_be_current = False

    def end_scene(self) -> None:
        self.in_scene = False
        if self.stayed and not self.is_held:
            self.take()  # So that this call gives it back.
