"""The typed form of a shader. The decoder and the assembler make it; the writers of GLSL, text and tokens read it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from d3d2gl.api.names import *

Version = tuple[int, int]
"""Major and minor, as in the first token. The minor is 1 for ``2_x`` and 255 for ``_sw``."""

XYZW = "xyzw"
USAGE_NAMES = (
    "position", "blendweight", "blendindices", "normal", "psize", "texcoord", "tangent",
    "binormal", "tessfactor", "positiont", "color", "fog", "depth", "sample",
)  # fmt: skip


class BytecodeError(ValueError):
    """Bytecode that is invalid or cut off. ``offset`` counts bytes from the version token."""

    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(offset, cause)
        self.offset = offset
        self.cause = cause

    def __str__(self) -> str:
        return f"token {self.offset // 4} (byte offset {self.offset}): {self.cause}"


class Bank(Enum):
    """A kind of register: its ``D3DSPR_*`` code, and its prefix in assembly or the names of all its registers."""

    TEMP = D3DSPR_TEMP, "r"
    INPUT = D3DSPR_INPUT, "v"
    FLOAT = D3DSPR_CONST, "c"
    INT = D3DSPR_CONSTINT, "i"
    BOOL = D3DSPR_CONSTBOOL, "b"
    ADDRESS = D3DSPR_ADDR, "a"
    TEXTURE = D3DSPR_TEXTURE, "t"
    SAMPLER = D3DSPR_SAMPLER, "s"
    PREDICATE = D3DSPR_PREDICATE, "p"
    LABEL = D3DSPR_LABEL, "l"
    LOOP = D3DSPR_LOOP, "", ("aL",)
    MISC = D3DSPR_MISCTYPE, "", ("vPos", "vFace")
    RASTER_OUT = D3DSPR_RASTOUT, "", ("oPos", "oFog", "oPts")
    ATTRIBUTE_OUT = D3DSPR_ATTROUT, "oD"
    TEXCOORD_OUT = D3DSPR_TEXCRDOUT, "oT"
    OUTPUT = D3DSPR_OUTPUT, "o"
    COLOR_OUT = D3DSPR_COLOROUT, "oC"
    DEPTH_OUT = D3DSPR_DEPTHOUT, "", ("oDepth",)

    def __init__(self, code: int, prefix: str, names: tuple[str, ...] = ()) -> None:
        self.code = code
        self.prefix = prefix
        self.names = names


class Register(NamedTuple):
    bank: Bank
    number: int

    def __str__(self) -> str:
        if 0 <= self.number < len(self.bank.names):
            return self.bank.names[self.number]
        return f"{self.bank.prefix or self.bank.names[0]}{self.number}"


class Semantic(NamedTuple):
    usage: int
    number: int

    def __str__(self) -> str:
        return f"{USAGE_NAMES[self.usage]}{self.number}"


@dataclass(frozen=True, slots=True)
class Source:
    register: Register
    swizzle: str = XYZW
    """Always four letters."""
    modifier: int = D3DSPSM_NONE
    index: "Source | None" = None
    """The ``a0`` component or ``aL`` that is added to the register's number."""


@dataclass(frozen=True, slots=True)
class Destination:
    register: Register
    mask: str = XYZW
    modifiers: int = D3DSPDM_NONE
    shift: int = 0
    """The result is multiplied by 2 to this power."""
    index: Source | None = None


@dataclass(frozen=True, slots=True)
class Opcode:
    """One spelling of an instruction. ``operands`` has a letter for each operand: see ``opcodes.OPERAND_BANKS``."""

    name: str
    code: int
    operands: str
    vertex_versions: tuple[Version, Version] | None
    pixel_versions: tuple[Version, Version] | None
    control: int = 0
    """What bits 16 to 23 hold: a comparison, or the kind of ``texld``."""

    @property
    def has_destination(self) -> bool:
        return self.operands[:1].isupper()


@dataclass(frozen=True, slots=True)
class Instruction:
    opcode: Opcode
    destination: Destination | None = None
    sources: tuple[Source, ...] = ()
    predicate: Source | None = None
    coissued: bool = False
    values: tuple[int, ...] = ()
    """The bits that ``def``, ``defi`` or ``defb`` gives."""
    semantic: Semantic | None = None
    """What ``dcl`` declares, where the version has semantics."""
    texture_type: int = D3DSTT_UNKNOWN
    offset: int = 0

    def operands(self) -> Iterator[Destination | Source]:
        """The destination and the sources, in the order of ``Opcode.operands``."""
        if self.destination:
            yield self.destination
        yield from self.sources


@dataclass(frozen=True, eq=False)
class Profile:
    """A shader version, such as ``ps_2_0``."""

    name: str
    is_pixel: bool
    version: Version
    register_counts: Mapping[Bank, int]

    @property
    def token(self) -> int:
        return (D3DPS_VERSION if self.is_pixel else D3DVS_VERSION)(*self.version)

    @property
    def is_ps_1(self) -> bool:
        return self.is_pixel and self.version < (2, 0)

    def has_semantics(self, bank: Bank) -> bool:
        """Whether ``dcl`` gives these registers their meaning. Before ps_3_0, a pixel input's number does."""
        return bank in (Bank.INPUT, Bank.OUTPUT) and (not self.is_pixel or self.version >= (3, 0))


@dataclass(frozen=True, eq=False)
class Shader:
    profile: Profile
    instructions: tuple[Instruction, ...]
    comments: tuple[bytes, ...]
    code: bytes
    """The bytecode, through the END token."""

    @property
    def is_pixel(self) -> bool:
        return self.profile.is_pixel

    @property
    def version(self) -> Version:
        return self.profile.version

    def declarations(self, bank: Bank) -> Iterator[tuple[Destination, Instruction]]:
        """Each ``dcl`` of a register in this bank."""
        for instruction in self.instructions:
            target = instruction.destination
            if target and instruction.opcode.code == D3DSIO_DCL and target.register.bank is bank:
                yield target, instruction
