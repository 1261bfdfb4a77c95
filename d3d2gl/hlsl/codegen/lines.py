"""Instructions as they are worked on: before temporaries have their numbers, and swizzles their spelling."""

from __future__ import annotations

from dataclasses import dataclass, field

from d3d2gl.api.names import *
from d3d2gl.bytecode.form import Bank, Register

UNSHARED_SOURCES = {"lrp": (0, 2), "pow": (1,), "nrm": (0,), "sincos": (0,)}
"""A driver may expand these to several instructions, so these sources must not be the destination."""


@dataclass(slots=True, eq=False)
class Read:
    register: Register
    components: dict[int, int]
    """The one that each lane reads, for the lanes that matter."""
    modifier: int = D3DSPSM_NONE
    index: Read | None = None
    numbers: dict[int, float] | None = None
    """What each lane reads, for literals that have no register yet."""


UNPLACED = Register(Bank.FLOAT, -1)


def literal(numbers: dict[int, float]) -> Read:
    return Read(UNPLACED, dict.fromkeys(numbers, 0), numbers=numbers)


@dataclass(slots=True, eq=False)
class Line:
    name: str
    target: Register | None = None
    lanes: list[int] = field(default_factory=list)
    sources: list[Read] = field(default_factory=list)
    saturates: bool = False
    is_vector: bool = False
    """Each lane of the result comes from the same lane of the sources."""

    @property
    def is_flow(self) -> bool:
        return self.target is None and self.name != "texkill"
