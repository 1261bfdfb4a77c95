"""Names for the application's resources, and the text of its calls and their arguments."""

import ast
import ctypes
import functools
import inspect
import linecache
import numbers
import os
import textwrap
import warnings
from contextlib import suppress
from typing import Any

from d3d2gl import IDirect3DSurface9, IDirect3DSwapChain9, IUnknown
from d3d2gl.api import arguments
from d3d2gl.api.names import *
from d3d2gl.observer import Call
from d3d2gl.tools.debug.draws import BAD_CALL
from d3d2gl.tools.debug.lifetimes import Lifetimes
from d3d2gl.tools.debug.objects import container, surface_key
from d3d2gl.tools.debug.places import Place
from d3d2gl.tools.debug.state_values import names_in
from d3d2gl.tools.inspector.targets import Plane

_LONGEST_TEXT = 8000
_NAMED_ARGUMENTS = {"PrimitiveType": D3DPT, "IndexDataFormat": D3DFMT, "Format": D3DFMT, "Filter": D3DTEXF}


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"


@functools.lru_cache(maxsize=64)
def _statement_spans(source: str) -> dict[int, tuple[int, int]]:
    """For each line of a simple statement, or of a compound one's head, its first and last line."""
    spans: dict[int, tuple[int, int]] = {}
    with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.stmt):
                heads = [getattr(node, name) for name in ("test", "iter") if hasattr(node, name)]
                for part in heads or ([] if hasattr(node, "body") or hasattr(node, "cases") else [node]):
                    span = node.lineno, part.end_lineno or node.lineno
                    spans.update(dict.fromkeys(range(span[0], span[1] + 1), span))
    return spans


@functools.lru_cache(maxsize=4096)
def describe_place(place: Place) -> dict[str, Any]:
    lines = linecache.getlines(place.file)
    first, last = _statement_spans("".join(lines)).get(place.line, (place.line, place.line))
    text = textwrap.dedent("".join(lines[first - 1 : last])).strip()
    return place._asdict() | {"short": os.path.basename(place.file), "text": _shortened(text)}


class Names:
    """Resources are named after the line that created them, and numbered if it created several."""

    def __init__(self, lifetimes: Lifetimes) -> None:
        self._lifetimes = lifetimes

    def _is_created(self, resource: Any) -> bool:
        return resource in self._lifetimes.origins and self._lifetimes.origins[resource].is_created

    def of(self, resource: Any) -> str:
        if not isinstance(resource, IDirect3DSurface9):
            return self._of_whole(resource)
        if chain := container(resource, IDirect3DSwapChain9):
            return f"Back buffer of {self._of_whole(chain)}" if self._is_created(chain) else "Back buffer"
        owner, face, level = surface_key(resource)
        if owner() is resource and not self._is_created(resource):
            return "Automatic depth surface"
        return self._of_whole(owner()) + f", face {face}" * (face is not None) + f", level {level}" * bool(level)

    def _of_whole(self, resource: Any) -> str:
        kind = type(resource).__name__.removeprefix("IDirect3D").removesuffix("9")
        if not self._is_created(resource):
            return kind
        place, _, number = self._lifetimes.origins[resource]
        kind += f" {number}" * self._lifetimes.has_siblings(resource)
        return f"{kind} from {os.path.basename(place.file)}:{place.line}"

    def of_plane(self, surface: Any, plane: Plane) -> str:
        if plane is Plane.COLOUR:
            return self.of(surface)
        is_automatic = surface_key(surface).owner() is surface and not self._is_created(surface)
        return f"{plane.title()} buffer" if is_automatic else f"{plane.title()} of {self.of(surface)}"

    def of_arguments(self, call: Call) -> list[list[str]]:
        names = inspect.signature(getattr(call.target, call.name)).parameters
        return [[name, self._argument(call, name, value)] for name, value in zip(names, call.arguments, strict=False)]

    def _argument(self, call: Call, name: str, value: Any) -> str:
        with suppress(*BAD_CALL):
            if name in _NAMED_ARGUMENTS:
                return names_in(_NAMED_ARGUMENTS[name]).get(arguments.dword(value, name), str(value))
            if name.lower() == "color":
                return f"0x{arguments.dword(value, name):08X}"
            if (call.name, name) == ("Clear", "Flags"):
                flags = arguments.dword(value, name)
                return " | ".join(text for flag, text in sorted(names_in(D3DCLEAR).items()) if flags & flag) or "0"
            value = value if isinstance(value, numbers.Real) else arguments.dereference(value)
            if isinstance(value, IUnknown):
                return self.of(value)
        if isinstance(value, ctypes.Structure) and name.endswith(("Rect", "Rects", "Point")):
            value = tuple(getattr(value, field) for field, *_ in value._fields_)
        if value is None or isinstance(value, (numbers.Real, str, tuple, list, ctypes._SimpleCData)):
            return _shortened(repr(value) if isinstance(value, str) else str(value))
        with suppress(TypeError, ValueError):
            return f"{type(value).__name__} ({memoryview(value).nbytes} bytes)"
        return type(value).__name__
