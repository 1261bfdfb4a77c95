"""Reference counts for D3DX's objects."""

import functools
from typing import Any, NoReturn

from d3d2gl.api.errors import invalid_call


class Unknown:
    """Starts with one reference. The last ``Release`` calls ``_free``, and every method raises from then on."""

    _references = 1

    def AddRef(self) -> int:
        self._references += 1
        return self._references

    def Release(self) -> int:
        self._references -= 1
        if not self._references:
            self._free()
            interface: type = type(self)
            self.__class__ = _released_form(interface)
        return self._references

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
