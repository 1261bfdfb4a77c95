"""What a stage's ``run_shader()`` asks of the wrapper around it. Whoever writes a call notes it here."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple


class Level(Enum):
    """How a look-up chooses its mip level. The value ends the name of the function that does it."""

    AUTOMATIC = ""
    BIASED = "_bias"
    GIVEN = "_lod"
    FROM_GRADIENTS = "_grad"


@dataclass
class Needs:
    #: The ways in which each sampler is read, in the order of their first use.
    look_ups: dict[int, list[Level]] = field(default_factory=dict)
    #: The stages whose coordinates ``D3DTTFF_PROJECTED`` divides.
    projections: set[int] = field(default_factory=set)
    floats: bool = False
    ints: bool = False
    bools: bool = False
    bump: bool = False
    position: bool = False
    face: bool = False

    def sample(self, register: int, level: Level = Level.AUTOMATIC) -> str:
        """The name of the function that reads a sampler."""
        levels = self.look_ups.setdefault(register, [])
        if level not in levels:
            levels.append(level)
        return f"sample{register}{level.value}"

    def project(self, stage: int) -> str:
        """The name of the function that takes a stage's coordinates to its texture."""
        self.projections.add(stage)
        return f"project{stage}"

    def bump_matrix(self, stage: int) -> str:
        self.bump = True
        return f"bump_matrix({stage})"


class Body(NamedTuple):
    """GLSL that defines ``run_shader()``."""

    glsl: str
    needs: Needs
