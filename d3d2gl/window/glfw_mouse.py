"""A GLFW window's mouse: where it is, how far it has moved, and how its cursor looks."""

import math
from typing import Any

import glfw
import numpy as np
from numpy.typing import NDArray

from d3d2gl.window.codes import WM_MOUSEMOVE
from d3d2gl.window.glfw_geometry import Geometry, nearest
from d3d2gl.window.glfw_window import errors_expected
from d3d2gl.window.message_queue import MessageQueue
from d3d2gl.window.messages import MSG


class Mouse:
    def __init__(self, handle: Any, geometry: Geometry, queue: MessageQueue) -> None:
        self._handle, self._geometry, self._queue = handle, geometry, queue
        self._cursor: Any = None
        self._is_visible, self._is_locked, self._was_moved_unseen = True, False, False
        self._mode = glfw.CURSOR_NORMAL
        #: Where GLFW had the mouse when its motion was last passed on. None while nobody reads that.
        self._measured_at: tuple[float, float] | None = None
        #: A locked mouse has no bounds for GLFW. Messages have it this far from there, which keeps it in the window.
        self._offset = (0, 0)
        #: The place of GLFW's last event, and whether the cursor has since been put somewhere else.
        self._last_reported: tuple[float, ...] = ()
        self._was_put_elsewhere = False
        #: Where the application last put the cursor, in its units.
        self._anchor: tuple[int, int] | None = None
        glfw.set_cursor_pos_callback(handle, self._on_move)
        self.locate()

    def locate(self) -> None:
        self._queue.move_mouse(*self._in_units(*glfw.get_cursor_pos(self._handle)))

    def _in_units(self, *position: float) -> tuple[int, int]:
        """Steps from where the cursor was put round alike in both directions, or mouse-look would drift."""
        scale, anchor = self._geometry.scale, self._anchor
        x, y = (math.floor(place / factor) for place, factor in zip(position, scale, strict=True))
        if anchor:
            x, y = (
                start + nearest((place - nearest(start * factor)) / factor)
                for start, place, factor in zip(anchor, position, scale, strict=True)
            )
        return x, y

    def _on_move(self, _: Any, *position: float) -> None:
        self._last_reported, self._was_put_elsewhere = position, False
        x, y = free_x, free_y = self._in_units(*position)
        if self._mode == glfw.CURSOR_DISABLED:
            width, height = self._geometry.client
            x, y = min(max(x + self._offset[0], 0), width - 1), min(max(y + self._offset[1], 0), height - 1)
            self._offset = x - free_x, y - free_y
        self._queue.post(MSG(WM_MOUSEMOVE, x=x, y=y))

    def report_return(self) -> None:
        """GLFW drops an event at the place of its last, which is where a steady hand takes a re-centred cursor."""
        if self._was_put_elsewhere and glfw.get_cursor_pos(self._handle) == self._last_reported:
            self._on_move(self._handle, *self._last_reported)

    def measure_motion(self) -> None:
        """For DirectInput. Asking sees the mouse outside the window too, where it sends no events."""
        raw_input, before = self._queue.desktop.raw_input, self._measured_at
        if not (raw_input.mouse_readers and self._queue.has_focus):
            self._measured_at = None
            return
        x, y = self._measured_at = glfw.get_cursor_pos(self._handle)
        if before:
            raw_input.move(round(x) - round(before[0]), round(y) - round(before[1]))

    def _jump(self, change: Any, *arguments: Any) -> None:
        """Makes a change that may move the cursor, which must not count as the mouse's motion."""
        self.measure_motion()
        with errors_expected():  # Wayland moves only a locked cursor, and a compositor may refuse to lock it.
            change(self._handle, *arguments)
        self._measured_at, self._offset = None, (0, 0)
        self.measure_motion()

    def _settle_mode(self) -> None:
        is_locked = self._is_locked or self._was_moved_unseen
        mode = glfw.CURSOR_DISABLED if is_locked else glfw.CURSOR_NORMAL if self._is_visible else glfw.CURSOR_HIDDEN
        if mode != self._mode:
            self._mode = mode
            self._jump(glfw.set_input_mode, glfw.CURSOR, mode)

    def show(self, visible: bool) -> None:
        self._is_visible = visible
        self._was_moved_unseen &= not visible
        self._settle_mode()

    def lock(self, locked: bool) -> None:
        self._is_locked = locked
        if glfw.raw_mouse_motion_supported():  # GLFW has it only under a lock, and not on macOS.
            glfw.set_input_mode(self._handle, glfw.RAW_MOUSE_MOTION, locked)
        self._settle_mode()
        self.measure_motion()

    def move_to(self, x: int, y: int) -> None:
        # Mouse-look puts a hidden cursor back in the middle. Wayland allows that only under a lock.
        self._was_moved_unseen = not self._is_visible and glfw.get_platform() == glfw.PLATFORM_WAYLAND
        self._settle_mode()
        self._anchor, (across, down) = (x, y), self._geometry.scale
        self._jump(glfw.set_cursor_pos, nearest(x * across), nearest(y * down))
        self._was_put_elsewhere = glfw.get_cursor_pos(self._handle) != self._last_reported

    def set_image(self, rgba: NDArray[np.uint8], hot_x: int, hot_y: int) -> None:
        height, width = rgba.shape[:2]
        self.replace_cursor(glfw.create_cursor((width, height, rgba.tolist()), hot_x, hot_y))

    def replace_cursor(self, cursor: Any) -> None:
        glfw.set_cursor(self._handle, cursor)
        if self._cursor:
            glfw.destroy_cursor(self._cursor)
        self._cursor = cursor
