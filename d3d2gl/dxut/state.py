"""All that the framework remembers. There is one for the process, as there is one window and one device."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from d3d2gl import *
from d3d2gl.dxut.clock import CDXUTTimer

if TYPE_CHECKING:
    from d3d2gl.dxut.enumeration import CD3D9Enumeration

DXUT_D3D9_DEVICE = 0

_F = TypeVar("_F", bound=Callable[..., object])


@dataclass(slots=True)
class DXUTD3D9DeviceSettings:
    AdapterOrdinal: int = D3DADAPTER_DEFAULT
    DeviceType: int = D3DDEVTYPE_HAL
    AdapterFormat: int = D3DFMT_UNKNOWN
    BehaviorFlags: int = D3DCREATE_HARDWARE_VERTEXPROCESSING
    pp: D3DPRESENT_PARAMETERS = field(default_factory=D3DPRESENT_PARAMETERS)


@dataclass(slots=True)
class DXUTDeviceSettings:
    ver: int = DXUT_D3D9_DEVICE
    d3d9: DXUTD3D9DeviceSettings = field(default_factory=DXUTD3D9DeviceSettings)

    def __copy__(self) -> "DXUTDeviceSettings":
        """As C's assignment, which copies the structures inside too."""
        return replace(self, d3d9=replace(self.d3d9, pp=D3DPRESENT_PARAMETERS.from_buffer_copy(self.d3d9.pp)))


class Callback(Generic[_F]):
    """One of the application's functions, with its context."""

    def __init__(self) -> None:
        self.function: _F | None = None
        self.context: object = None

    def set(self, pCallback: _F | None, pUserContext: object = None) -> None:
        if pCallback and not callable(pCallback):
            raise TypeError(f"pCallback must be a function or None, not {type(pCallback).__name__}")
        self.function, self.context = pCallback, pUserContext

    def __call__(self, *arguments: object) -> Any:
        return self.function(*arguments, self.context) if self.function else None

    def agrees(self, *arguments: object) -> bool:
        """For a callback that may refuse. One that returns nothing does not."""
        answer = self(*arguments)
        return answer is None or bool(answer)


is_acceptable = Callback[Callable[[D3DCAPS9, int, int, bool, Any], object]]()
on_changing = Callback[Callable[[DXUTDeviceSettings, Any], object]]()
on_created = Callback[Callable[[IDirect3DDevice9, D3DSURFACE_DESC, Any], object]]()
on_reset = Callback[Callable[[IDirect3DDevice9, D3DSURFACE_DESC, Any], object]]()
on_lost = Callback[Callable[[Any], object]]()
on_destroyed = Callback[Callable[[Any], object]]()
on_move = Callback[Callable[[float, float, Any], object]]()
on_render = Callback[Callable[[IDirect3DDevice9, float, float, Any], object]]()
on_message = Callback[Callable[[Window, int, int, int, Any], object]]()
on_key = Callback[Callable[[int, bool, bool, Any], object]]()
on_mouse = Callback[Callable[[bool, bool, bool, bool, bool, int, int, int, Any], object]]()
CALLBACKS: tuple[Callback[Any], ...] = (
    is_acceptable, on_changing, on_created, on_reset, on_lost, on_destroyed, on_move, on_render, on_message, on_key,
    on_mouse,
)  # fmt: skip


@dataclass
class Timer:
    callback: Callable[[int, Any], object]
    context: object
    period: float
    left: float


class State:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.is_initialised = False
        #: The numbers among the command line's ``-name:number``, with 1 for a bare ``-name``.
        self.options: dict[str, float] = {}
        self.exit_code = 0
        self.media_folder: Path | None = None

        self.window: Window | None = None
        self.title = ""
        self.is_active, self.is_minimised, self.is_closing = True, False, False
        self.alt_enter_toggles = self.escape_quits = self.pause_pauses = True
        self.reports_mouse_moves = self.shows_cursor_in_full_screen = self.has_hidden_cursor = False
        self.keys: set[int] = set()
        self.keys_last_frame: set[int] = set()
        self.mouse_flags = 0

        self.d3d: IDirect3D9 | None = None
        self.enumeration: CD3D9Enumeration | None = None
        self.device: IDirect3DDevice9 | None = None
        self.settings = DXUTDeviceSettings()
        self.back_buffer = D3DSURFACE_DESC()
        #: The callbacks that undo what the application has made so far, last first.
        self.undo: list[Callback[Any]] = []
        self.is_changing_device = self.was_device_asked_for = False
        #: The back buffer's last size, windowed (True) and in full screen (False).
        self.sizes: dict[bool, tuple[int, int]] = {}
        #: Until this absolute time, the window may still be on its way to the size that it was asked for.
        self.resize_deadline = 0.0

        self.clock = CDXUTTimer()
        self.time = self.elapsed = 0.0
        self.time_per_frame: float | None = None
        self.time_pauses = self.rendering_pauses = 0
        self.timers: dict[int, Timer] = {}
        self.last_timer_id = 0
        self.frame_number = self.fps_first_frame = 0
        self.fps = self.fps_since = 0.0


state = State()


def DXUTGetD3D9Object() -> IDirect3D9:
    state.d3d = state.d3d or Direct3DCreate9(D3D_SDK_VERSION)
    return state.d3d


def DXUTPause(bPauseTime: bool, bPauseRendering: bool) -> None:
    state.time_pauses = max(state.time_pauses + (1 if bPauseTime else -1), 0)
    state.rendering_pauses = max(state.rendering_pauses + (1 if bPauseRendering else -1), 0)
    if state.time_pauses:
        state.clock.Stop()
    else:
        state.clock.Start()
