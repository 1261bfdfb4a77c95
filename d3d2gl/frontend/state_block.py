"""State blocks."""

from d3d2gl.api.names import *
from d3d2gl.frontend.unknown import DeviceChild
from d3d2gl.state import blocks
from d3d2gl.state.device_state import DeviceState


class IDirect3DStateBlock9(DeviceChild):
    _storage: DeviceState

    def Capture(self) -> int:
        self._device._require_not_recording()
        blocks.capture(self._storage, self._device._state)
        return D3D_OK

    def Apply(self) -> int:
        self._device._require_not_recording()
        blocks.apply(self._storage, self._device._state)
        return D3D_OK

    def _destroy(self) -> None:
        self._storage.unbind_all()
        super()._destroy()
