"""``D3DXDisassembleEffect``: an effect's techniques as text, with their shaders in assembly."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from d3d2gl.api import arguments
from d3d2gl.api.errors import wrong_type
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.effects.description import *
from d3d2gl.d3dx.effects.effect import ID3DXEffect
from d3d2gl.d3dx.shaders.disassembler import D3DXDisassembleShader
from d3d2gl.d3dx.shaders.types import *

if TYPE_CHECKING:
    from d3d2gl.d3dx.effects.preshader import Preshader

__all__ = ["D3DXDisassembleEffect"]


@explained
def D3DXDisassembleEffect(pEffect: ID3DXEffect, EnableColorCode: int = False) -> ID3DXBuffer:
    """The listing ends in a NUL. With ``EnableColorCode`` it is HTML."""
    import html

    if not isinstance(pEffect, ID3DXEffect):
        raise wrong_type("pEffect", "an ID3DXEffect", pEffect)
    text = _listing(pEffect._description)
    if arguments.dword(EnableColorCode, "EnableColorCode"):
        text = f"<html><body><pre>{html.escape(text)}</pre></body></html>"
    return ID3DXBuffer(text.encode("utf-8", "surrogateescape") + b"\0")


def binary_listing(binary: bytes) -> str:
    """The listing of an ``fx_2_0`` binary, for which no device is needed."""
    from d3d2gl.d3dx.effects.binary_reader import read_binary

    return _listing(read_binary(binary, "memory"))


def _block(head: str, lines: Iterable[str]) -> str:
    body = "".join(f"    {line}\n" for part in lines for line in part.splitlines())
    return f"{head}\n{{\n{body}}}"


def _listing(description: Description) -> str:
    parts = [_declaration(variable) for variable in description.parameters]
    for technique in description.techniques:
        passes = (_block(f"pass {each.name or ''}", _states(each.assignments)) for each in technique.passes)
        parts.append("\n" + _block(f"technique {technique.name or ''}", passes))
    return "\n".join(parts) + "\n"


def _declaration(variable: Variable) -> str:
    kind = variable.type
    head = f"{kind.element} {variable.name}" + f"[{kind.elements}]" * bool(kind.elements)
    head += f" : {variable.semantic}" if variable.semantic else ""
    if kind.kind != D3DXPC_OBJECT:
        return f"{head} = {_value(kind, variable.data)};" if variable.has_default else f"{head};"
    values = [_value(kind.element, variable.objects.get(offset)) for offset, _ in kind.leaves()]
    if not variable.objects:
        return f"{head};"
    return _block(f"{head} =", (f"{value}," for value in values)) + ";" if kind.elements else f"{head} = {values[0]};"


def _states(assignments: Iterable[Assignment], in_sampler: bool = False) -> Iterator[str]:
    for state, slot, kind, value in assignments:
        yield f"{state.name}{f'[{slot}]' * (state.slots > 1 and not in_sampler)} = {_value(kind, value)};"


def _value(kind: Type, value: Any) -> str:
    match value:
        case None:
            return "NULL"
        case str():
            return f'"{value}"'
        case bytes():
            numbers = [
                f"{number:.9g}" if isinstance(number, float) else str(number) for number in kind.layout.unpack(value)
            ]
            return numbers[0] if len(numbers) == 1 else f"{{ {', '.join(numbers)} }}"
        case Reference():
            return f"<{value.path}>"
        case Selection():
            return f"({value.path}[{_formula(value.position)}])"
        case SamplerBlock():
            return _block("sampler_state", _states(value.assignments, in_sampler=True))
        case ShaderCode():
            text = bytes(D3DXDisassembleShader(value.code, False, None)).rstrip(b"\0").decode(errors="replace")
            return _block("asm", text.splitlines())
    return f"({_formula(value)})"


def _formula(graph: "Preshader") -> str:
    return f"/* computed from {', '.join(variable.name for variable in graph.variables) or 'constants'} */"
