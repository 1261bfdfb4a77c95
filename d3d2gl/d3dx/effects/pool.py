"""``ID3DXEffectPool``: lets effects share parameters."""

import weakref

from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.effects.description import Variable
from d3d2gl.d3dx.effects.parameters import Cell
from d3d2gl.d3dx.shaders.types import Type
from d3d2gl.d3dx.unknown import Unknown

__all__ = ["D3DXCreateEffectPool", "ID3DXEffectPool"]


class _SharedCell(Cell):
    """It knows its effects weakly, so one that is dropped leaves it as one that is released does."""

    def __init__(self, variable: Variable) -> None:
        super().__init__(variable)
        self.effects: weakref.WeakSet[object] = weakref.WeakSet()

    def release(self, effect: object) -> None:
        self.effects.discard(effect)
        if not self.effects:
            super().release(effect)


def _signature(kind: Type) -> tuple[object, ...]:
    return str(kind), *((member.name, _signature(member.type)) for member in kind.members)


class ID3DXEffectPool(Unknown):
    """Parameters that are ``shared`` and have the same name and type are one, for as long as an effect has them."""

    def __init__(self) -> None:
        self._cells: weakref.WeakValueDictionary[tuple[str, object], _SharedCell] = weakref.WeakValueDictionary()

    def cell_for(self, effect: object, variable: Variable) -> Cell:
        """The first effect to bring a parameter gives it its value."""
        cell = self._cells.get(key := (variable.name, _signature(variable.type)))
        if cell is None or not cell.effects:
            cell = self._cells[key] = _SharedCell(variable)
        cell.effects.add(effect)
        return cell

    def variable_named(self, name: str) -> Variable | None:
        return next((cell.variable for key, cell in self._cells.items() if key[0] == name and cell.effects), None)


@explained
def D3DXCreateEffectPool() -> ID3DXEffectPool:
    """Returns the pool."""
    return ID3DXEffectPool()
