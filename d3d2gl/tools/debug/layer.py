"""The observer that hands each call to its checks."""

import atexit
import sys
import weakref
from collections.abc import Callable
from typing import Any, Self

from d3d2gl import IDirect3DDevice9, IDirect3DSurface9
from d3d2gl.api import arguments
from d3d2gl.api.names import *
from d3d2gl.observer import Call, Observer, add_observer, observers, remove_observer
from d3d2gl.tools.debug.draws import DRAW_CALLS
from d3d2gl.tools.debug.lifetimes import Lifetimes
from d3d2gl.tools.debug.objects import borrowed
from d3d2gl.tools.debug.places import Place, current_place, current_stack
from d3d2gl.tools.debug.reports import Mistake, Reports, warn
from d3d2gl.tools.debug.state_values import SETTERS, check_state
from d3d2gl.tools.debug.tolerated import tolerated_mistake
from d3d2gl.tools.debug.watch import DeviceWatch

_READS_WRITE_ONLY = Mistake(
    "write-only",
    "the buffer is D3DUSAGE_WRITEONLY but is locked D3DLOCK_READONLY; on Windows that fails, or reads garbage",
    "create it without D3DUSAGE_WRITEONLY, or keep a copy of the data",
)


def _is_render_target(resource: Any) -> bool:
    return isinstance(resource, IDirect3DSurface9) and bool(resource.GetDesc().Usage & D3DUSAGE_RENDERTARGET)


class DebugLayer(Observer):
    """``deliver`` gets each mistake once for each place."""

    watches_calls = True

    def __init__(self, deliver: Callable[[Place, Mistake], None] = warn) -> None:
        self._reports = Reports(deliver)
        self.lifetimes = Lifetimes()
        self._by_device: weakref.WeakKeyDictionary[Any, DeviceWatch] = weakref.WeakKeyDictionary()
        #: These outlive their devices, whose last draws are yet to be judged.
        self._watches: list[DeviceWatch] = []

    def watch(self, device: Any, knows_past: bool = False) -> DeviceWatch:
        if device not in self._by_device:
            self._by_device[device] = DeviceWatch(self._reports, knows_past)
            self._watches.append(self._by_device[device])
        return self._by_device[device]

    def device_created(self, device: Any) -> None:
        self.watch(device, knows_past=True)
        self.lifetimes.add(device)

    def before_call(self, call: Call) -> None:
        if call.name in DRAW_CALLS:
            self.watch(call.target).before_draw(call, current_stack())

    def after_call(self, call: Call, result: Any) -> None:
        self.lifetimes.after_call(call, result)
        if call.name in SETTERS:
            if mistake := check_state(call.name, *call.arguments[-2:]):
                self._report_value(mistake)
        elif isinstance(call.target, IDirect3DDevice9):
            self.watch(call.target).after_device_call(call)
        elif call.name in ("Lock", "Unlock"):
            self._after_locking(call)
        elif call.name in ("LockRect", "GetDC") and _is_render_target(call.target):
            self._watch_of_owner(call.target).back_buffer.after_call(call)
        elif call.name == "Issue" and call.target.GetType() == D3DQUERYTYPE_OCCLUSION:
            queries = self._watch_of_owner(call.target).open_queries
            is_open = arguments.dword(call.arguments[0], "dwIssueFlags") == D3DISSUE_BEGIN
            (queries.add if is_open else queries.discard)(call.target)
        elif call.name == "Release" and not result:
            for watch in list(self._by_device.values()):
                watch.open_queries.discard(call.target)

    def tolerated(self, kind: str, message: str) -> None:
        if mistake := tolerated_mistake(kind, message):
            self._report_value(mistake)

    def _report_value(self, mistake: Mistake) -> None:
        """D3DX records dummy values in the state blocks with which it saves the application's."""
        place = current_place()
        if not (place.through and any(watch.is_recording for watch in self._by_device.values())):
            self._reports.report(place, mistake)

    def _watch_of_owner(self, child: Any) -> DeviceWatch:
        return self.watch(borrowed(child.GetDevice()))

    def _after_locking(self, call: Call) -> None:
        buffer, locks = call.target, self._watch_of_owner(call.target).open_locks
        count = locks.pop(buffer, 0) + (1 if call.name == "Lock" else -1)
        if count > 0:
            locks[buffer] = count
        reads = call.name == "Lock" and arguments.dword(call.arguments[2], "Flags") & D3DLOCK_READONLY
        if reads and buffer.GetDesc().Usage & D3DUSAGE_WRITEONLY:
            place = current_place()
            if not place.through or ".Lock" in place.through:  # What D3DX reads for itself is its own affair.
                self._reports.report(place, _READS_WRITE_ONLY)

    def presenting(self, device: Any, back_buffer: Any) -> None:
        watch = self.watch(device)
        watch.frame += 1
        self._reports.end_frame()
        watch.back_buffer.presenting()
        watch.visibility.end_frame(watch.frame - 1)

    def close(self, *, report_leaks: bool = False) -> None:
        """Stops watching, and reports the draws that have shown nothing. Only ``report_leaks`` calls a device."""
        atexit.unregister(self._at_exit)
        if self not in observers:
            return
        remove_observer(self)
        self._reports.end_frame()
        for watch in self._watches:
            watch.back_buffer.end_run()
            watch.visibility.end_run()
        for place, mistake in self.lifetimes.leaks() if report_leaks else ():
            self._reports.report(place, mistake)

    def _at_exit(self) -> None:
        has_crashed = hasattr(sys, "last_value")  # Then its clean-up has not run.
        self.close(report_leaks=not has_crashed)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def enable_debug_layer() -> DebugLayer:
    """Warns of mistakes on every device until the application exits, or until the end of a ``with`` block.

    If the layer is on already, it stays on, whatever is done with the result.
    """
    layer = DebugLayer()
    if not any(isinstance(each, DebugLayer) for each in observers):
        add_observer(layer)
        atexit.register(layer._at_exit)
    return layer
