"""The numeric states of binaries that release 0.2 wrote. Its dialect of ``fx_2_0`` differs from Microsoft's only there.

It puts a state's type before its value. The numbers, and a preshader's results, lie row after row with no gaps.
"""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from d3d2gl.api.names import D3DRS_BLENDOPALPHA, D3DRS_CCW_STENCILFAIL
from d3d2gl.d3dx.effects import arguments, numbers
from d3d2gl.d3dx.effects.description import Assignment
from d3d2gl.d3dx.effects.preshader import Preshader, Table
from d3d2gl.d3dx.effects.states import AS_DWORD, Form, State
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.types import Type

_T = TypeVar("_T")

_COLOUR_STATES = {"FogColor", "TextureFactor", "Ambient", "BlendFactor", "Constant", "BorderColor"}
_AS_COLOUR_DWORD = Form(D3DXPT_INT, argument=partial(arguments.dword, precision="d"))
_NUMBERS = {"BlendOpAlpha": D3DRS_BLENDOPALPHA, "CCW_StencilFail": D3DRS_CCW_STENCILFAIL}  # Not misdirected there


def migrated(state: State, slot: int, kind: Type, value: bytes | Preshader) -> Assignment:
    form = _AS_COLOUR_DWORD if state.name in _COLOUR_STATES else state.form
    state = state._replace(form=form, number=_NUMBERS.get(state.name, state.number))
    base = D3DXPT_BOOL if state.form.base == D3DXPT_BOOL else kind.base  # A fraction was true.
    if isinstance(value, bytes):
        return numbers.constant(state, slot, base, _columns(state, kind, kind.layout.unpack(value), 0, 1))
    nodes = [value.results.get((Table.FLOAT_RESULT, offset), value.zero) for offset in range(kind.size // 4)]
    one = value.node("literal", 1.0)
    if base == D3DXPT_BOOL:
        nodes = [value.node("movc", node, one, value.zero) for node in nodes]
    return numbers.computed(state, slot, base, _columns(state, kind, nodes, value.zero, one), value)


def _columns(state: State, kind: Type, items: Sequence[_T], zero: _T, one: _T) -> list[Sequence[_T]]:
    if state.setter.register_set == D3DXRS_BOOL:
        return [items]
    if state.setter.register_set is not None:
        limit = state.name[-1]  # VertexShaderConstant3 set no more than three registers.
        return numbers.columns_of(kind, items)[: int(limit) if limit.isdigit() else None]
    if state.form in (AS_DWORD, _AS_COLOUR_DWORD):
        return [items[:1] if state.form is AS_DWORD else items]
    if len(items) == 1:
        return [[items[0]] * 4] * 4
    if state.form.columns == 1:
        return [[*items, zero]]
    if not kind.is_matrix:
        return [items[column:16:4] for column in range(4)]
    given, identity = numbers.columns_of(kind.element, items[: kind.element.size // 4]), [zero, zero, zero, one]
    units = [identity[3 - column :] + identity[: 3 - column] for column in range(4)]
    return [[*own, *unit[len(own) :]] for own, unit in zip([*given, (), (), ()], units, strict=False)]
