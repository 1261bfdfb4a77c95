"""Gives Python's objects the addresses by which C knows them.

A COM object is one cell of memory, which points to its interface's table. A ``D3DXHANDLE`` is a cell with a name in
it. Cells are never freed, and are used in turn, so a stale pointer still leads to a table and gets an error.
"""

import ctypes
import functools
import weakref
from collections import deque
from threading import RLock
from typing import Any

from d3d2gl.api.errors import D3DError, invalid_call
from d3d2gl.observer import tolerate
from d3d2gl.win32.com.signatures import table
from d3d2gl.win32.memory import write_bytes, write_pointer

#: At least so many other objects of its interface are freed before a cell is used again.
_RESTING_CELLS = 4096
_LEVELS = "IDirect3DSurface9", "IDirect3DVolume9"
_KEPT_LEVELS = "_levels_known_to_c"
_CELL = ctypes.c_uint64
_lock = RLock()


class _Cells:
    def __init__(self) -> None:
        self._blocks: list[Any] = []
        self._free: deque[int] = deque()
        self.give_back = self._free.append

    def take(self) -> int:
        if len(self._free) <= _RESTING_CELLS:
            self._blocks.append(block := (_CELL * (2 * _RESTING_CELLS))())
            start = ctypes.addressof(block)
            self._free.extendleft(range(start, start + ctypes.sizeof(block), ctypes.sizeof(_CELL)))
        return self._free.popleft()


_cells = functools.cache(lambda interface: _Cells())


class Owner:
    """The memory and the handles that an object has given out, which last until it is destroyed."""

    def __init__(self) -> None:
        self.kept: dict[object, Any] = {}
        self._handles: dict[object, int] = {}

    def keep(self, data: bytes) -> int:
        """The address of a copy, with a NUL after it."""
        if data not in self.kept:
            self.kept[data] = ctypes.create_string_buffer(data)
        return ctypes.addressof(self.kept[data])

    def handle_for(self, target: object) -> int:
        """A handle points to a name of its own, so it also survives being declared as an ``LPCSTR``."""
        with _lock:
            if target not in self._handles:
                address = self._handles[target] = _cells("D3DXHANDLE").take()
                name = _handle_names.setdefault(address, b"\1%x" % len(_handle_names))
                write_bytes(address, name)
                handles[name] = target
            return self._handles[target]

    def drop_handle(self, target: object) -> None:
        if address := self._handles.pop(target, 0):
            del handles[_handle_names[address]]
            _cells("D3DXHANDLE").give_back(address)

    def drop_all(self) -> None:
        self.kept.clear()
        for target in list(self._handles):
            self.drop_handle(target)


class _Handles(dict[bytes | None, Any]):
    def __missing__(self, name: bytes) -> str:
        """A name does for a handle."""
        if name.startswith(b"\1"):
            raise invalid_call("the handle belongs to an object that has been released")
        return name.decode("utf-8", "surrogateescape")


handles = _Handles({None: None})
_handle_names: dict[int, bytes] = {}


class _Entry(Owner):
    """One object. It is held while the application has references, and after that for as long as it lives anyway.

    Applications go on using a surface that they have released, while its texture or its swap chain holds it.
    """

    def __init__(self, target: object) -> None:
        from d3d2gl.win32.com.thunks import table_address

        super().__init__()
        interface = next(kind.__name__ for kind in type(target).__mro__ if kind.__name__ in table())
        self._cells, self._id = _cells(interface), id(target)
        self.address, self.references = self._cells.take(), 0
        self.target = weakref.ref(target, self._forget)
        write_pointer(self.address, table_address(interface))
        owners[self.address] = _entries[self._id] = self
        if texture := getattr(target, "_texture", None) if interface in _LEVELS else None:
            # A texture holds its levels weakly, and only the texture itself can hold one without a leak.
            vars(texture).setdefault(_KEPT_LEVELS, []).append(target)

    def _forget(self, _: object) -> None:
        del owners[self.address], _entries[self._id]
        self.drop_all()
        self._cells.give_back(self.address)


class _Objects(dict[int, Any]):
    def __missing__(self, address: int) -> Any:
        if (entry := owners.get(address)) and (target := entry.target()) is not None:
            return target
        if address:
            raise invalid_call(f"{address:#x} is no interface pointer, or its object has had its last Release")
        raise invalid_call("the interface pointer is NULL")


#: By address.
objects = _Objects()
owners: dict[int, _Entry] = {}
#: By the object's id.
_entries: dict[int, _Entry] = {}
#: Holds what functions give out.
library = Owner()


def address_of(target: object) -> int:
    """Adds no reference."""
    with _lock:
        return 0 if target is None else (_entries.get(id(target)) or _Entry(target)).address


def owner_of(target: object) -> Owner:
    return _entries[id(target)]


def hand_over(target: object) -> int:
    """The address of an object that comes with one reference, which is now the application's."""
    with _lock:
        if address := address_of(target):
            owners[address].references += 1
            objects[address] = target
        return address


def add_reference(address: int) -> int:
    target = objects[address]
    count: int = target.AddRef()
    hand_over(target)
    return count


def release(address: int) -> int:
    try:
        target = objects[address]
        count: int = target.Release()
    except D3DError:
        tolerate("released-again", "Release: the object has had its last Release. comtypes releases pointers itself.")
        return 0
    with _lock:
        entry = owners[address]
        entry.references = max(entry.references - 1, 0) if count else 0
        if not entry.references:
            objects.pop(address, None)
        if not count:
            entry.drop_all()
            getattr(target, _KEPT_LEVELS, []).clear()  # Or else the collector ends that cycle.
    return count
