"""Which modifiers each kind of declaration may have."""

from d3d2gl.hlsl import syntax
from d3d2gl.source.files import SourceError

_DIRECTIONS = frozenset(("in", "out", "inout"))
_LINKAGES = frozenset(("extern", "shared", "groupshared"))
_REFUSED = {
    "global variable": _DIRECTIONS | {"inline", "volatile"},
    "local variable": _DIRECTIONS | _LINKAGES | {"uniform", "inline"},
    "parameter": _LINKAGES | {"static", "inline", "typedef"},
    "member": _DIRECTIONS | _LINKAGES | {"uniform", "inline", "volatile"},
    "cast": _DIRECTIONS | _LINKAGES | {"uniform", "static", "inline", "typedef"},
    "annotation": _DIRECTIONS | _LINKAGES | {"uniform", "static", "inline", "volatile"},
    "typedef": _DIRECTIONS | _LINKAGES | {"uniform", "static", "inline"},
    "function": _DIRECTIONS | {"groupshared", "uniform", "typedef", "extern"},
}


def check_modifiers(name: syntax.TypeName, role: str) -> None:
    if wrong := name.modifiers & _REFUSED[role]:
        raise SourceError(name.place, f"{'an' if role[0] == 'a' else 'a'} {role} cannot be '{min(wrong)}'")
    if role == "member" and name.modifiers & {"static", "const"} == {"const"}:
        raise SourceError(name.place, "only a static member can be 'const'")
    if "static" in name.modifiers and name.modifiers & {"extern", "uniform"}:
        raise SourceError(name.place, f"a static {role} cannot be extern or uniform")
