"""Reference counts for D3DX's objects."""

import functools
from typing import Any, NoReturn, Self

from d3d2gl.api import iids as direct3d_iids
from d3d2gl.api.counting import Counted
from d3d2gl.api.errors import invalid_call
from d3d2gl.d3dx import iids
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import Guid


class Unknown(Counted):
    """The last ``Release`` calls ``_free``, and every method raises from then on."""

    _iids = vars(direct3d_iids) | vars(iids)

    @explained
    def QueryInterface(self, riid: Guid | type) -> Self:
        """Returns the object, with one more reference. ``riid`` is an ``IID_*`` or an interface's class."""
        return self._as_interface(riid)

    def AddRef(self) -> int:
        return self._add_reference()

    def Release(self) -> int:
        return self._drop_reference()

    def _destroy(self) -> None:
        self._free()
        interface: type = type(self)
        self.__class__ = _released_form(interface)

    def _free(self) -> None:
        """Releases what the object holds."""


@functools.cache
def _released_form(interface: type) -> type[Any]:
    """A subclass whose methods all refuse, so that live objects need no check in theirs."""

    def refusal(method: str) -> Any:
        def refuse(*_arguments: object, **_keywords: object) -> NoReturn:
            raise invalid_call(f"{method}: this {interface.__name__} has had its last Release")

        return refuse

    methods = {name: refusal(name) for name in dir(interface) if name[0].isupper()}
    return type(interface.__name__, (interface,), {"__slots__": (), **methods})
