"""Lays out the numbers that a state is set to: in columns, one for each register, as ``Assignment`` describes."""

from collections.abc import Sequence
from typing import TypeVar

from d3d2gl.d3dx.effects import conversions
from d3d2gl.d3dx.effects.description import Assignment
from d3d2gl.d3dx.effects.preshader import Preshader, Table
from d3d2gl.d3dx.effects.states import State
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.types import Type

_T = TypeVar("_T")


def columns_of(kind: Type, items: Sequence[_T]) -> list[Sequence[_T]]:
    """Of a value that lies row after row. A vector is one column, and an array has those of all its elements."""
    step = kind.columns if kind.is_matrix else 1
    return [element[column::step] for element in runs_of(kind.element.size // 4, items) for column in range(step)]


def runs_of(length: int, items: Sequence[_T]) -> list[Sequence[_T]]:
    return [items[start : start + length] for start in range(0, len(items), length)]


def constant(state: State, slot: int, base: int, columns: Sequence[Sequence[float]]) -> Assignment:
    kind, numbers = fitted(state, base, columns, 0.0)
    return Assignment(state, slot, kind, conversions.packed(base, numbers))


def computed(state: State, slot: int, base: int, columns: Sequence[Sequence[int]], graph: Preshader) -> Assignment:
    """``columns`` holds nodes of the graph, which become its results."""
    kind, nodes = fitted(state, base, columns, graph.zero)
    return Assignment(state, slot, kind, graph.with_results(dict(zip(result_places(kind), nodes, strict=True))))


def result_places(kind: Type) -> list[tuple[int, int]]:
    """Where a state's preshader leaves its numbers."""
    return [(Table.FLOAT_RESULT, 4 * column + row) for column in range(kind.columns) for row in range(kind.rows)]


def fitted(state: State, base: int, columns: Sequence[Sequence[_T]], zero: _T) -> tuple[Type, list[_T]]:
    """Cut to the state's shape, or filled up with zeros."""
    form = state.form
    if state.setter.register_set == D3DXRS_BOOL:
        columns = [[item] for column in columns for item in column]
    rows = form.rows or (4 if len(columns[0]) >= 3 else 1)
    count = form.columns or len(columns)
    filled = [*columns[:count], *[()] * (count - len(columns))]
    items = [item for column in filled for item in [*column, zero, zero, zero, zero][:rows]]
    return Type(D3DXPC_MATRIX_COLUMNS, base, rows, count), items
