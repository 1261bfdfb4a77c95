"""Packs a shader's literal numbers into the constant registers that its uniforms leave free."""

from collections.abc import Sequence

from d3d2gl.bytecode.form import Bank, Register
from d3d2gl.hlsl.uniforms import first_gap


class Literals:
    def __init__(self, taken: set[Register]) -> None:
        self.contents: dict[Register, list[float]] = {}
        self._taken = taken
        self._newest: dict[Bank, Register] = {}
        self._holders: dict[float, list[Register]] = {}
        self._exact: dict[tuple[Bank, tuple[float, ...]], Register] = {}
        self._open: Register | None = None

    def holding(self, numbers: Sequence[float]) -> tuple[Register, list[int]]:
        """A float register that has these numbers, and the component of each."""
        wanted = dict.fromkeys(numbers)
        candidates = [*self._holders.get(numbers[-1], ())[-4:], *filter(None, [self._open])]
        missing = {each: [number for number in wanted if number not in self.contents[each]] for each in candidates}
        fitting = [each for each in candidates if len(self.contents[each]) + len(missing[each]) <= 4]
        if fitting:
            register = min(fitting, key=lambda each: len(missing[each]))
        else:
            register = self._open = self._new(Bank.FLOAT, [])
        contents = self.contents[register]
        for number in wanted:
            if number not in contents:
                contents.append(number)
                self._holders.setdefault(number, []).append(register)
        return register, [contents.index(number) for number in numbers]

    def exactly(self, bank: Bank, numbers: tuple[float, ...]) -> Register:
        """A register that has just these four, for an operand that cannot be swizzled."""
        if (bank, numbers) not in self._exact:
            self._exact[bank, numbers] = self._new(bank, list(numbers))
        return self._exact[bank, numbers]

    def _new(self, bank: Bank, contents: list[float]) -> Register:
        start = self._newest[bank].number + 1 if bank in self._newest else 0
        register = self._newest[bank] = Register(bank, first_gap(self._taken, bank, 1, start))
        self.contents[register] = contents
        return register
