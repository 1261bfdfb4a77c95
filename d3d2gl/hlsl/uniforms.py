"""The uniform variables of one shader: how each lies in registers, and which registers it gets."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from d3d2gl.bytecode.form import Bank, Register
from d3d2gl.hlsl.checked import Variable
from d3d2gl.hlsl.ir import Components, Home, Opaque, Operand, Value, opaque
from d3d2gl.hlsl.operations import Op
from d3d2gl.hlsl.targets import Target
from d3d2gl.hlsl.types import SAMPLER, Numeric, Object, Type, innermost, leaves
from d3d2gl.source.files import Place, SourceError


def vectors_of(kind: Numeric) -> list[range]:
    """The components that share each register."""
    if kind.shape == "matrix" and not kind.row_major:
        return [range(column, kind.size, kind.columns) for column in range(kind.columns)]
    return [range(row * kind.columns, (row + 1) * kind.columns) for row in range(kind.rows)]


def layout(kind: Type, bank: Bank) -> Iterator[list[int]]:
    """For each register, the components of the type that it holds."""
    start = 0
    for leaf in leaves(kind):
        if isinstance(leaf, Object):
            yield from [[start]] if leaf.is_sampler and bank is Bank.SAMPLER else []
        elif bank is not Bank.SAMPLER:
            for vector in vectors_of(leaf):
                indices = [start + index for index in vector]
                yield from ([index] for index in indices) if bank is Bank.BOOL else [indices]
        start += leaf.size


@dataclass(slots=True, eq=False, repr=False)
class Slot(Home):
    """One register of a uniform."""

    storage: Storage
    offset: int
    indices: list[int]
    is_read: bool = False
    texture_kind: str | None = None
    """``1D``, ``2D``, ``3D`` or ``CUBE``, once a sampler has been sampled."""

    def sample_as(self, kind: str, place: Place) -> None:
        if len({kind.replace("1D", "2D"), (self.texture_kind or kind).replace("1D", "2D")}) > 1:
            raise SourceError(place, f"{self.storage.name} is sampled both as {self.texture_kind} and as {kind}")
        self.texture_kind = kind


@dataclass(eq=False, repr=False)
class Storage:
    """A uniform in one bank. The same variable may be read from several."""

    variable: Variable
    bank: Bank
    slots: list[Slot] = field(default_factory=list)
    values: dict[int, Value] = field(default_factory=dict)
    """By the index of the component."""
    count: int = 0
    """Registers up to the last one that is read."""
    first: int = 0

    @property
    def name(self) -> str:
        """As in the constant table, where a ``uniform`` parameter of the entry point starts with a dollar."""
        variable = self.variable
        is_plain = variable.is_global or (self.bank is Bank.SAMPLER and "uniform" not in variable.modifiers)
        return variable.name if is_plain else f"${variable.name}"


class Uniforms:
    def __init__(self, target: Target) -> None:
        self.target = target
        self._storages: dict[tuple[Variable, Bank], Storage] = {}
        self._pairs: dict[str, Variable] = {}

    def _storage(self, variable: Variable, bank: Bank) -> Storage:
        if (variable, bank) not in self._storages:
            storage = self._storages[variable, bank] = Storage(variable, bank)
            op = Op.FLAG if bank is Bank.BOOL else Op.UNIFORM
            for offset, indices in enumerate(layout(variable.type, bank)):
                storage.slots.append(slot := Slot(storage, offset, indices))
                storage.values |= {index: Value(op, (), slot, n) for n, index in enumerate(indices)}
        return self._storages[variable, bank]

    def components(self, variable: Variable) -> Components:
        values = self._storage(variable, Bank.FLOAT).values
        if len(values) < variable.type.size:
            values = values | self._storage(variable, Bank.SAMPLER).values
        return tuple(values.get(index) or opaque(variable, index) for index in range(variable.type.size))

    def combined(self, sampler: Operand, texture: Operand, place: Place) -> Components:
        """The sampler for ``texture.Sample(sampler, ...)``, which the constant table calls ``sampler+texture``."""
        slot = slot_of(sampler, place)
        if not isinstance(texture, Opaque) or not isinstance(texture.payload, Variable):
            raise SourceError(place, "the texture must be known while compiling")
        own = slot.storage.variable
        name = "+".join(
            variable.name + (f"[{index}]" if variable.type.size > 1 else "")
            for variable, index in ((own, slot.offset), (texture.payload, texture.component))
        )
        if name not in self._pairs:
            is_first = own.type.size == 1 and all(each.serial != own.serial for each in self._pairs.values())
            self._pairs[name] = replace(own, name=name, type=SAMPLER, reservations=own.reservations if is_first else ())
        return self.components(self._pairs[name])

    def as_flag(self, value: Operand) -> Value | None:
        """The same value in a boolean register, if it is a ``bool`` uniform and the target can branch on those."""
        return self._moved(value, Bank.BOOL, ("bool",)) if self.target.has_static_flow else None

    def as_count(self, value: Operand) -> Value | None:
        """The same value in an integer register, if it is an ``int`` uniform and the target can count by those."""
        count = self._moved(value, Bank.INT, ("int", "uint")) if self.target.has_static_flow else None
        return count if count and count.component == 0 else None

    def _moved(self, value: Operand, bank: Bank, bases: tuple[str, ...]) -> Value | None:
        if not isinstance(value, Value) or value.op is not Op.UNIFORM or not isinstance(slot := value.home, Slot):
            return None
        variable, index = slot.storage.variable, slot.indices[value.component]
        reserved = self.reservations(variable)
        if Bank.FLOAT in reserved and bank not in reserved:  # The application will set the register that it named.
            return None
        element = innermost(variable.type)
        is_simple = isinstance(element, Numeric) and element.shape in (
            "scalar",
            "vector" if element is variable.type else "",
        )
        if bank is Bank.BOOL and bank not in reserved and not is_simple:  # Microsoft's effects would fill it wrongly.
            return None
        if not all(isinstance(leaf, Numeric) and leaf.base in bases for leaf in leaves(innermost(variable.type))):
            return None
        return self._storage(variable, bank).values[index]

    def used(self) -> list[Storage]:
        return [storage for storage in self._storages.values() if storage.count]

    def allocate(self, declared: Iterable[Variable], pinned: Iterable[Storage] = ()) -> set[Register]:
        """Gives out registers as Microsoft's compiler does, and returns those that are taken.

        ``register(...)`` holds its place even if the variable is not read. The others go to the first gap that fits:
        the longest constants first, and otherwise in the order of their declarations. ``pinned`` has the places that
        the variables had in an earlier compilation.
        """
        places = {(each.variable, each.bank): (each.first, each.count) for each in pinned}
        for variable in (*declared, *self._pairs.values()):
            for bank, first in self.reservations(variable).items():
                places.setdefault((variable, bank), (first, sum(1 for _ in layout(variable.type, bank))))
        taken = {Register(bank, first + n) for (_, bank), (first, count) in places.items() for n in range(count)}
        lowest_free = dict.fromkeys(Bank, 0)
        for storage in sorted(self.used(), key=lambda each: (-each.count, each.variable.serial)):
            bank = storage.bank
            if (storage.variable, bank) in places:
                storage.first = places[storage.variable, bank][0]
            else:
                self._check_unreserved(storage)
                lowest_free[bank] = first_gap(taken, bank, 1, lowest_free[bank])
                storage.first = first_gap(taken, bank, storage.count, lowest_free[bank])
            for slot in storage.slots[: storage.count]:
                slot.register = Register(bank, storage.first + slot.offset)
                taken.add(slot.register)
        self._check_overlaps()
        return taken

    def reservations(self, variable: Variable) -> dict[Bank, int]:
        """One for this profile beats one for this stage, which beats one for all."""
        banks = {bank.prefix: bank for bank in (Bank.FLOAT, Bank.INT, Bank.BOOL, Bank.SAMPLER)}
        return {
            banks[reservation.bank]: reservation.number
            for profile in (None, self.target.name[:2], self.target.name)
            for reservation in variable.reservations
            if (reservation.profile and reservation.profile.lower()) == profile and reservation.bank in banks
        }

    def may_conflict(self, variables: Iterable[Variable]) -> bool:
        """Whether their reservations would fail if all of them were read in full."""
        limits = self.target.profiles[-1].register_counts
        taken: set[Register] = set()
        for variable in variables:
            for bank, first in self.reservations(variable).items():
                registers = {Register(bank, first + n) for n, _ in enumerate(layout(variable.type, bank))}
                if not registers or registers & taken or first + len(registers) > limits.get(bank, 0):
                    return True
                taken |= registers
        return False

    def _check_unreserved(self, storage: Storage) -> None:
        """An application would set the register that the source names, and the shader would read another."""
        variable, leaf = storage.variable, innermost(storage.variable.type)
        has_one_bank = isinstance(leaf, Object) or (isinstance(leaf, Numeric) and not leaf.is_integer)
        if has_one_bank and (reserved := self.reservations(variable)):
            banks = f"a register of the set {storage.bank.prefix}, not {next(iter(reserved)).prefix}"
            raise SourceError(variable.place, f"'{variable.name}' is {variable.type}, so it needs {banks}")

    def _check_overlaps(self) -> None:
        in_order = sorted(self.used(), key=lambda each: (each.bank.code, each.first))
        for earlier, later in itertools.pairwise(in_order):
            if earlier.bank is later.bank and later.first < earlier.first + earlier.count:
                register = Register(later.bank, later.first)
                raise SourceError(later.variable.place, f"{earlier.name} and {later.name} both use {register}")


def slot_of(sampler: Operand, place: Place) -> Slot:
    if isinstance(sampler, Value) and isinstance(sampler.home, Slot):
        return sampler.home
    raise SourceError(place, "the sampler must be known while compiling: a uniform, or its element at a constant index")


def first_gap(taken: set[Register], bank: Bank, size: int, start: int = 0) -> int:
    end = start
    while end - start < size:
        end += 1
        if Register(bank, end - 1) in taken:
            start = end
    return start
