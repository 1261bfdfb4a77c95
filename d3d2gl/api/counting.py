"""COM's reference counts and ``QueryInterface``, which Direct3D's and D3DX's objects share."""

from collections.abc import Mapping
from typing import ClassVar, Self

from d3d2gl.api import arguments, iids
from d3d2gl.api.constants import E_INVALIDARG, E_NOINTERFACE
from d3d2gl.api.errors import failure


def guid_bytes(value: object, name: str, known: Mapping[str, object] = vars(iids)) -> bytes:
    """A ``GUID``, a ``uuid.UUID``, 16 bytes, or the class of an interface whose ``IID_*`` is ``known``."""
    if isinstance(value, type):
        value = known.get(f"IID_{value.__name__}", value)
    data = bytes(arguments.readable(getattr(value, "bytes_le", value), name))
    if len(data) != 16:
        raise failure(E_INVALIDARG, f"{name} has {len(data)} bytes; a GUID has 16")
    return data


class Counted:
    """Starts with one reference, and calls ``_destroy`` when the last goes. A subclass adds the public methods."""

    #: Holds ``IID_Name`` for each class ``Name`` that is an interface.
    _iids: ClassVar[Mapping[str, object]] = vars(iids)
    _count = 1

    def _as_interface(self, riid: object) -> Self:
        names = "IID_IUnknown", *(f"IID_{kind.__name__}" for kind in type(self).__mro__)
        own = [guid_bytes(self._iids[name], name) for name in names if name in self._iids]
        if guid_bytes(riid, "riid", self._iids) not in own:
            raise failure(E_NOINTERFACE, f"riid names no interface of an {type(self).__name__}")
        return self._referenced()

    def _referenced(self) -> Self:
        self._add_reference()
        return self

    def _add_reference(self) -> int:
        self._count += 1
        return self._count

    def _drop_reference(self) -> int:
        self._count = max(self._count - 1, 0)
        if not self._count:
            self._destroy()
        return self._count

    def _destroy(self) -> None:
        raise NotImplementedError
