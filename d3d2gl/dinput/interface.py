"""What DirectInput's two interfaces share."""

from typing import Any, Self

from d3d2gl.api.counting import guid_bytes
from d3d2gl.api.iids import IID_IUnknown
from d3d2gl.api.structs import GUID
from d3d2gl.frontend.gate import Gate
from d3d2gl.frontend.unknown import IUnknown


class InputInterface(IUnknown):
    """Any thread may call it, and Direct3D's tools do not watch it."""

    #: Its ``A`` and ``W`` forms are the same here.
    _forms: tuple[GUID, GUID]

    def __init__(self) -> None:
        super().__init__(Gate(multithreaded=True, watchable=False))

    def _as_interface(self, riid: Any) -> Self:
        is_own = riid is type(self) or guid_bytes(riid, "riid") in map(bytes, self._forms)
        return super()._as_interface(IID_IUnknown if is_own else riid)
