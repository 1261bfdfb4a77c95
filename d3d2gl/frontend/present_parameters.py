"""Checks ``D3DPRESENT_PARAMETERS``, and fills in what the application left open."""

from typing import Any

from d3d2gl import observer
from d3d2gl.api import arguments
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.names import *
from d3d2gl.api.struct_base import stored_window
from d3d2gl.backend.texture_formats import DEPTH
from d3d2gl.frontend.format_support import BACK_BUFFER_FORMATS
from d3d2gl.window.embedding import window_argument

#: The client size of the window that a headless device does not have.
_HEADLESS_SIZE = 640, 480
#: The display format that goes with a back buffer's.
WITHOUT_ALPHA = {D3DFMT_A8R8G8B8: D3DFMT_X8R8G8B8, D3DFMT_A1R5G5B5: D3DFMT_X1R5G5B5}
SWAP_INTERVALS = {
    D3DPRESENT_INTERVAL_IMMEDIATE: 0,
    D3DPRESENT_INTERVAL_DEFAULT: 1,
    D3DPRESENT_INTERVAL_ONE: 1,
    D3DPRESENT_INTERVAL_TWO: 2,
    D3DPRESENT_INTERVAL_THREE: 3,
    D3DPRESENT_INTERVAL_FOUR: 4,
}


def copy_of(parameters: D3DPRESENT_PARAMETERS) -> D3DPRESENT_PARAMETERS:
    copy = D3DPRESENT_PARAMETERS.from_buffer_copy(parameters)
    copy.hDeviceWindow = parameters.hDeviceWindow
    return copy


def _check(p: D3DPRESENT_PARAMETERS) -> None:
    if p.SwapEffect not in (D3DSWAPEFFECT_DISCARD, D3DSWAPEFFECT_FLIP, D3DSWAPEFFECT_COPY):
        raise invalid_call(f"SwapEffect is {p.SwapEffect}; it must be D3DSWAPEFFECT_DISCARD, _FLIP or _COPY")
    most = 1 if p.SwapEffect == D3DSWAPEFFECT_COPY else D3DPRESENT_BACK_BUFFERS_MAX
    if p.BackBufferCount > most:
        raise invalid_call(f"BackBufferCount is {p.BackBufferCount}; this SwapEffect allows {most}")
    if p.MultiSampleType and p.SwapEffect != D3DSWAPEFFECT_DISCARD:
        raise invalid_call("a MultiSampleType needs SwapEffect to be D3DSWAPEFFECT_DISCARD")
    if p.PresentationInterval not in SWAP_INTERVALS:
        raise invalid_call(f"PresentationInterval is {p.PresentationInterval}; it must be a D3DPRESENT_INTERVAL_*")
    if not (p.Windowed or (p.BackBufferWidth and p.BackBufferHeight and p.BackBufferFormat)):
        raise invalid_call("full screen needs BackBufferWidth, BackBufferHeight and BackBufferFormat; or set Windowed")
    if p.BackBufferFormat not in (D3DFMT_UNKNOWN, *BACK_BUFFER_FORMATS):
        raise invalid_call(f"BackBufferFormat is {D3DFORMAT.name_of(p.BackBufferFormat)}; use D3DFMT_X8R8G8B8")
    if p.EnableAutoDepthStencil and p.AutoDepthStencilFormat not in DEPTH:
        name = D3DFORMAT.name_of(p.AutoDepthStencilFormat)
        raise failure(D3DERR_NOTAVAILABLE, f"AutoDepthStencilFormat is {name}; use D3DFMT_D24S8 or D3DFMT_D16")


def for_null_device(pPresentationParameters: Any) -> Any:
    """A device that draws nothing takes a structure that was never filled in. DXVK notes that Black Desert needs it."""
    given = arguments.structure(D3DPRESENT_PARAMETERS, pPresentationParameters, "pPresentationParameters")
    try:
        _check(given)
    except D3DError as error:
        observer.tolerate("present-parameters", f"{error.message}. Only a D3DDEVTYPE_NULLREF device lets that pass")
        return D3DPRESENT_PARAMETERS(1, 1, SwapEffect=D3DSWAPEFFECT_DISCARD, Windowed=True)
    return pPresentationParameters


def note_zero_handle(pPresentationParameters: Any, hFocusWindow: Any) -> None:
    """For a headless device: None asks for one, but 0 is more often a toolkit's window that is not there yet."""
    given = arguments.structure(D3DPRESENT_PARAMETERS, pPresentationParameters, "pPresentationParameters")
    if int in (type(hFocusWindow), type(stored_window(given))):
        observer.tolerate(
            "zero-handle",
            "The window's handle is 0, so nothing will be shown. wx gives 0 until the window is on the screen: create "
            "the device in its first paint event. For a headless device, pass None.",
        )


def resolve(pPresentationParameters: Any, hFocusWindow: Any) -> D3DPRESENT_PARAMETERS:
    """A complete copy. The application's own structure gets the size, format and count too, as on Windows."""
    given = arguments.structure(D3DPRESENT_PARAMETERS, pPresentationParameters, "pPresentationParameters")
    window = window_argument(given.hDeviceWindow, "hDeviceWindow") or window_argument(hFocusWindow, "hFocusWindow")
    _check(given)
    width, height = window.windowed_size if window else _HEADLESS_SIZE
    given.BackBufferWidth = given.BackBufferWidth or max(width, 1)
    given.BackBufferHeight = given.BackBufferHeight or max(height, 1)
    given.BackBufferFormat = given.BackBufferFormat or D3DFMT_X8R8G8B8
    given.BackBufferCount = given.BackBufferCount or 1
    if not isinstance(theirs := arguments.dereference(pPresentationParameters), (tuple, list)):
        for field in ("BackBufferWidth", "BackBufferHeight", "BackBufferFormat", "BackBufferCount"):
            setattr(theirs, field, getattr(given, field))  # ``given`` may be a copy of a foreign structure.
    resolved = copy_of(given)
    resolved.hDeviceWindow = window
    return resolved
