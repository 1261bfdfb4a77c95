"""Turns a class with annotated fields into a ``ctypes.Structure``, so that each field is written once."""

import ctypes
import weakref
from typing import TYPE_CHECKING, Annotated, Any, Generic, Never, TypeVar

Byte = Annotated[int, ctypes.c_uint8]
Word = Annotated[int, ctypes.c_uint16]
Dword = Annotated[int, ctypes.c_uint32]
Long = Annotated[int, ctypes.c_int32]
LongLong = Annotated[int, ctypes.c_int64]
Float = Annotated[float, ctypes.c_float]
Pointer = Annotated[Any, ctypes.c_void_p]
Hwnd = Annotated[Any, ctypes.c_void_p, "window"]


class Struct(ctypes.Structure):
    """A C structure that prints its fields and compares by value."""

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name, *_ in self._fields_)
        return f"{type(self).__name__}({fields})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Struct) or self._fields_ != other._fields_:
            return NotImplemented
        return bytes(self) == bytes(other)

    if TYPE_CHECKING:

        def __buffer__(self, flags: int, /) -> memoryview: ...
        # ctypes' own stubs accept any name, and so a misspelt field.
        def __getattr__(self, name: Never) -> Any: ...  # type: ignore[misc, override]
        def __setattr__(self, name: Never, value: Any) -> None: ...  # type: ignore[misc, override]


class WindowHandle:
    """Base of what may be stored in an ``HWND`` field."""

    def __int__(self) -> int:
        """A number that stands for this window wherever an ``HWND`` goes, for the application's own structures."""
        _windows[id(self)] = self
        return id(self)


_windows: weakref.WeakValueDictionary[int, WindowHandle] = weakref.WeakValueDictionary()


def window_behind(handle: Any) -> Any:
    """The window that a number stands for. Anything else is returned as it is."""
    number = handle.value if isinstance(handle, ctypes.c_void_p) else handle
    return _windows.get(number, handle) if isinstance(number, int) else handle


def _window_property(field: Any) -> property:
    """An ``HWND`` field holds a number, as in C, and reads back as the window that was stored."""

    def write(struct: Struct, window: Any) -> None:
        vars(struct)["_window"] = window  # The structure keeps its window alive.
        is_wrapped = isinstance(window, WindowHandle) or is_qt_handle(window)
        field.__set__(struct, int(window) if is_wrapped else window)

    return property(lambda struct: window_behind(field.__get__(struct)), write)


def stored_window(struct: ctypes.Structure) -> object:
    """What was last assigned to its ``HWND`` field, which reads back as None for 0 too."""
    return vars(struct).get("_window")


def is_qt_handle(value: object) -> bool:
    """PyQt wraps its handles in an object that only converts to an int."""
    return type(value).__name__ in ("voidptr", "VoidPtr")


_S = TypeVar("_S", bound=Struct)

if TYPE_CHECKING:

    class Inner(Generic[_S]):
        """A field that is a structure itself. ctypes also takes a tuple for it."""

        def __get__(self, struct: Struct, owner: type) -> _S: ...
        def __set__(self, struct: Struct, value: _S | tuple[float, ...]) -> None: ...
else:

    class Inner:
        def __class_getitem__(cls, kind):
            return kind


def c_layout(cls: type[_S]) -> type[_S]:
    """Class decorator: lays the annotated fields out in order."""
    annotations = cls.__annotations__
    cls._fields_ = [(name, getattr(kind, "__metadata__", [kind])[0]) for name, kind in annotations.items()]
    for name, kind in annotations.items():
        if kind is Hwnd:
            setattr(cls, name, _window_property(getattr(cls, name)))
    return cls
