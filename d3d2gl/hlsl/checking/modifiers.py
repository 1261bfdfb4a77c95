"""Which modifiers each kind of declaration may have."""

from d3d2gl.hlsl import syntax
from d3d2gl.source.files import SourceError

_DIRECTIONS = frozenset(("in", "out", "inout"))
_LINKAGES = frozenset(("extern", "shared", "groupshared"))
_REFUSED = {
    "global variable": _DIRECTIONS | {"inline"},
    "local variable": _DIRECTIONS | _LINKAGES | {"uniform", "inline"},
    "parameter": _LINKAGES | {"static", "inline", "typedef"},
    "member": _DIRECTIONS | _LINKAGES | {"uniform", "inline"},
    "typedef": _DIRECTIONS | _LINKAGES | {"uniform", "static", "inline"},
    "function": _DIRECTIONS | {"groupshared", "uniform", "typedef"},
}


def check_modifiers(name: syntax.TypeName, role: str) -> None:
    if wrong := name.modifiers & _REFUSED[role]:
        raise SourceError(name.place, f"a {role} cannot be '{min(wrong)}'")
    if "static" in name.modifiers and name.modifiers & {"extern", "uniform"}:
        raise SourceError(name.place, f"a static {role} cannot be extern or uniform")
