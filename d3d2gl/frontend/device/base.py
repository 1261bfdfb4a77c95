"""The device's own data, its birth, reset and end."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Struct
from d3d2gl.api.errors import invalid_call, wrong_type
from d3d2gl.api.names import *
from d3d2gl.backend.context import Context
from d3d2gl.backend.draw_state import DEPTH, DrawState
from d3d2gl.backend.textures import Texture
from d3d2gl.frontend import images, present_parameters
from d3d2gl.frontend.bindings import Bindings, bind
from d3d2gl.frontend.caps import device_caps
from d3d2gl.frontend.declaration import IDirect3DVertexDeclaration9
from d3d2gl.frontend.gate import Gate
from d3d2gl.frontend.surfaces import IDirect3DSurface9
from d3d2gl.frontend.swap_chain import IDirect3DSwapChain9, back_buffer_size, new_back_buffers
from d3d2gl.frontend.unknown import RELEASED, DeviceChild, IUnknown
from d3d2gl.state import dirty, words
from d3d2gl.state.device_state import HARDWARE_VERTEX_CONSTANTS, SOFTWARE_VERTEX_CONSTANTS
from d3d2gl.window.host import HostWindow

if TYPE_CHECKING:
    from d3d2gl.frontend.direct3d import IDirect3D9

_Child = TypeVar("_Child", bound=DeviceChild)
#: What looking an argument up raises, if it is unknown or cannot be hashed. Only the look-up stands in the ``try``.
NOT_A_KEY = KeyError, TypeError, ValueError


class DeviceBase(IUnknown):
    def __init__(self, direct3d: IDirect3D9, creation: D3DDEVICE_CREATION_PARAMETERS, presentation: Any) -> None:
        from d3d2gl.backend.renderer import Renderer  # The first device pays for it, and not the import.

        flags = creation.BehaviorFlags
        parameters = present_parameters.resolve(presentation, creation.hFocusWindow)
        multithreaded = bool(flags & D3DCREATE_MULTITHREADED)
        super().__init__(Gate(multithreaded))
        #: One entry for each child that was dropped without Release. The collector's thread may not touch counts.
        self._collected_children: list[None] = []
        self._direct3d, self._creation = direct3d, creation
        is_hardware = flags & D3DCREATE_HARDWARE_VERTEXPROCESSING
        self._state = DrawState(HARDWARE_VERTEX_CONSTANTS if is_hardware else SOFTWARE_VERTEX_CONSTANTS)
        #: Where setters write: the device's state, or the state block being recorded.
        self._written = self._state
        #: The same two for the interfaces that are bound.
        self._bound = self._binding = Bindings.of_device()
        window: HostWindow | None = parameters.hDeviceWindow
        self._context = context = Context(self._state, window.screen if window else None, multithreaded)
        try:
            self._renderer = Renderer(context)
        finally:
            context.lease.give_back()
        self._gate.context = context
        self._retired_states: dict[int, int] = {}
        self._clip_status = D3DCLIPSTATUS9(0, 0xFFFFFFFF)
        self._cursor_visible: bool | None = None  # None until there is a cursor
        self._fvf_declarations: dict[int, IDirect3DVertexDeclaration9] = {}
        self._image_pools: weakref.WeakKeyDictionary[Texture, int] = weakref.WeakKeyDictionary()
        self._automatic_depth: IDirect3DSurface9 | None = None
        self._swap_chain = IDirect3DSwapChain9(self, implicit=True)
        try:
            self._gate.admit("CreateDevice", lambda: self._reset(parameters))
        except D3DError:
            self._context.destroy()
            raise
        direct3d._add_reference()

    def Reset(self, pPresentationParameters: Struct) -> int:
        """Gives new back buffers and default states. Every resource survives, in whatever pool."""
        window = self._creation.hFocusWindow or self._swap_chain._parameters.hDeviceWindow
        self._reset(present_parameters.resolve(pPresentationParameters, window))
        return D3D_OK

    def TestCooperativeLevel(self) -> int:
        """An OpenGL context is never lost."""
        return D3D_OK

    def GetDirect3D(self) -> IDirect3D9:
        """Returns the object, with a reference added."""
        return self._direct3d._referenced()

    def GetDeviceCaps(self) -> D3DCAPS9:
        """Returns the caps."""
        return device_caps(self._creation.DeviceType, self._context.driver)

    def GetCreationParameters(self) -> D3DDEVICE_CREATION_PARAMETERS:
        """Returns them."""
        return D3DDEVICE_CREATION_PARAMETERS(*(getattr(self._creation, name) for name, *_ in self._creation._fields_))

    def _reset(self, p: D3DPRESENT_PARAMETERS) -> None:
        # Whatever can fail comes first, so that a refused Reset leaves the device as it was.
        back_buffers, depth = new_back_buffers(self, p), None
        if p.EnableAutoDepthStencil:
            multisampling = p.MultiSampleType, p.MultiSampleQuality
            depth = images.new_depth_surface(self, back_buffer_size(p), p.AutoDepthStencilFormat, *multisampling)
        state = self._state
        self._unbind_all()
        self._context.lease.end_scene()
        self._retired_states.clear()
        state.restore_defaults(has_depth=depth is not None)
        state.words[words.SOFTWARE_VERTEX_PROCESSING] = bool(
            self._creation.BehaviorFlags & D3DCREATE_SOFTWARE_VERTEXPROCESSING
        )
        self._automatic_depth = IDirect3DSurface9(self, depth, self) if depth else None
        self._set_target(DEPTH, self._automatic_depth)
        self._swap_chain._rebuild(p, back_buffers)
        state.viewport, state.scissor = b"", ()
        self._set_target(0, self._swap_chain._back_buffers[0])

    def _unbind_all(self) -> None:
        self._state.forget_objects()
        self._binding.clear()
        self._bound.clear()
        self._written, self._binding = self._state, self._bound
        if self._automatic_depth:
            self._automatic_depth._unbind()

    @property
    def _in_scene(self) -> bool:
        return self._context.lease.in_scene

    def _set_target(self, place: int, surface: IDirect3DSurface9 | None) -> None:
        state = self._state
        if surface is not self._bound.targets[place]:
            state.set_target(place, surface._storage if surface else None)
            bind(self._bound.targets, place, surface)
        if surface and not place:
            if state.viewport != surface._viewport:
                state.dirty |= dirty.VIEWPORT
                state.viewport = surface._viewport
            if state.scissor != surface._scissor:
                state.dirty |= dirty.SCISSOR
                state.scissor = surface._scissor

    def _read_targets(self) -> None:
        """Follows a change of the images behind the bound surfaces."""
        for place, surface in self._bound.targets.items():
            self._state.set_target(place, surface._storage if surface else None)

    def _own(self, value: Any, interface: type[_Child], name: str) -> _Child:
        """Checks an argument that must be a living object of this device."""
        if isinstance(value, interface) and value._gate is self._gate:
            return value
        if arguments.optional(value) is None:
            raise invalid_call(f"{name} is None; it must be an {interface.__name__}")
        if not isinstance(value, interface):
            raise wrong_type(name, f"an {interface.__name__}", value)
        if value._gate is RELEASED:
            raise invalid_call(f"{name} was destroyed by its last Release")
        raise invalid_call(f"{name} belongs to another device; it works only with the one that created it")

    def _own_or_none(self, value: Any, interface: type[_Child], name: str) -> _Child | None:
        return None if value is None or arguments.optional(value) is None else self._own(value, interface, name)

    def _require_not_recording(self) -> None:
        if self._written is not self._state:
            raise invalid_call("a state block is being recorded; call EndStateBlock first")

    def _add_reference(self) -> int:
        self._forget_collected_children()
        return super()._add_reference()

    def _drop_reference(self) -> int:
        self._forget_collected_children()
        return super()._drop_reference()

    def _forget_collected_children(self) -> None:
        while self._collected_children:
            self._collected_children.pop()
            self._count -= 1

    def _destroy(self) -> None:
        self._unbind_all()
        self._swap_chain._unbind()
        self._context.destroy()
        self._gate.close("the device was destroyed by its last Release")
        del self._renderer, self._automatic_depth
        if self._direct3d._count:
            self._direct3d._drop_reference()


def whole_number(value: Any, name: str) -> int:
    """For an argument that is first looked up in a cache. That finds 2.0 under 2, so a miss must take it too."""
    is_whole = isinstance(value, (float, np.floating)) and value.is_integer()
    return int(value) if is_whole else arguments.integer(value, name)


def referenced(value: _Child | None) -> _Child | None:
    """What a getter returns: the object with one more reference, or None."""
    return None if value is None else value._referenced()
