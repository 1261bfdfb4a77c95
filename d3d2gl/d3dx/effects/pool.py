"""``ID3DXEffectPool``: lets effects share parameters."""

from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.effects.description import Type, Variable
from d3d2gl.d3dx.effects.parameters import Cell
from d3d2gl.d3dx.unknown import Unknown

__all__ = ["D3DXCreateEffectPool", "ID3DXEffectPool"]


def _signature(kind: Type) -> tuple[object, ...]:
    return str(kind), *((member.name, _signature(member.type)) for member in kind.members)


class ID3DXEffectPool(Unknown):
    """Parameters that are ``shared`` and have the same name and type are one, for as long as an effect has them."""

    def __init__(self) -> None:
        self._cells: dict[tuple[str, object], Cell] = {}

    def cell_for(self, variable: Variable) -> Cell:
        """The first effect to bring a parameter gives it its value. The caller releases the cell."""
        key = variable.name, _signature(variable.type)
        if key in self._cells and self._cells[key].holders:
            self._cells[key].holders += 1
        else:
            self._cells[key] = Cell(variable)
        return self._cells[key]

    def variable_named(self, name: str) -> Variable | None:
        return next((cell.variable for key, cell in self._cells.items() if key[0] == name and cell.holders), None)


@explained
def D3DXCreateEffectPool() -> ID3DXEffectPool:
    return ID3DXEffectPool()
