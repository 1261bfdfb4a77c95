"""What each format holds and how many bytes it takes."""

import enum
import re
from typing import NamedTuple

from d3d2gl.api import enums


class Kind(enum.Enum):
    """The family of a format."""

    UNORM = enum.auto()
    LUMINANCE = enum.auto()
    SIGNED = enum.auto()
    FLOAT = enum.auto()
    COMPRESSED = enum.auto()
    PALETTED = enum.auto()
    YUV = enum.auto()
    DEPTH = enum.auto()
    NULL = enum.auto()


class Channel(NamedTuple):
    """A run of bits in a texel, under the letter that the format's name gives it."""

    letter: str
    shift: int
    bits: int


class PixelFormat(NamedTuple):
    """One ``D3DFORMAT``. A block is the smallest run of texels that has bytes of its own."""

    code: int
    name: str
    block_width: int
    block_height: int
    block_bytes: int
    kind: Kind
    has_alpha: bool = False
    depth_bits: int = 0
    stencil_bits: int = 0
    max_channel_bits: int = 8
    channels: tuple[Channel, ...] = ()
    """Lowest bits first. Empty for compressed and YUV formats."""
    is_planar: bool = False
    """Whether half-size chroma planes follow the luma plane."""

    @property
    def hides_blocks(self) -> bool:
        """Whether a lock describes it as a byte a texel. Windows' runtime does not know these vendors' formats."""
        return self.name in ("ATI1", "ATI2")

    def row_bytes(self, width: int) -> int:
        """The bytes in one row of blocks."""
        if self.is_planar:
            return width + width % 2
        return -(-width // self.block_width) * self.block_bytes

    def row_count(self, height: int) -> int:
        """The number of rows of blocks."""
        if self.is_planar:
            return height + (height + 1) // 2
        return -(-height // self.block_height)

    def pitch(self, width: int) -> int:
        """The distance between rows in a locked surface."""
        return (self.row_bytes(width) + 3) & ~3


def _code(name: str) -> int:
    return int(getattr(enums, f"D3DFMT_{name}"))


def _plain(name: str, kind: Kind, spelling: str = "") -> PixelFormat:
    """A format whose name spells its layout, highest bits first."""
    channels, shift = [], 0
    for letter, bits in reversed(re.findall(r"([A-Z])F?(\d+)", spelling or name)):
        if letter != "X":
            channels.append(Channel(letter, shift, int(bits)))
        shift += int(bits)
    sizes = {channel.letter: channel.bits for channel in channels}
    return PixelFormat(
        _code(name),
        name,
        block_width=1,
        block_height=1,
        block_bytes=shift // 8,
        kind=kind,
        has_alpha=bool(sizes.keys() & {"A", "Q", "P"}),
        depth_bits=sizes.get("D", 0),
        stencil_bits=sizes.get("S", 0),
        max_channel_bits=max(sizes.values()),
        channels=tuple(channels),
    )


_PLAIN = {
    Kind.UNORM: "R8G8B8 A8R8G8B8 X8R8G8B8 A8B8G8R8 X8B8G8R8 R5G6B5 X1R5G5B5 A1R5G5B5 A4R4G4B4 X4R4G4B4 R3G3B2 A8 "
    "A8R3G3B2 A2B10G10R10 A2R10G10B10 G16R16 A16B16G16R16",
    Kind.LUMINANCE: "L8 A8L8 A4L4 L16",
    Kind.SIGNED: "V8U8 L6V5U5 X8L8V8U8 Q8W8V8U8 V16U16 A2W10V10U10 Q16W16V16U16 CxV8U8",
    Kind.FLOAT: "R16F G16R16F A16B16G16R16F R32F G32R32F A32B32G32R32F",
    Kind.PALETTED: "P8 A8P8",
    Kind.DEPTH: "D16_LOCKABLE D32 D15S1 D24S8 D24X8 D24X4S4 D16 D32F_LOCKABLE D32_LOCKABLE DF16",
}
_SPELLED_OTHERWISE = {"D24FS8": "D24S8", "INTZ": "D24S8", "DF24": "D24X8"}
_BLOCK_BYTES = {"DXT1": 8, "DXT2": 16, "DXT3": 16, "DXT4": 16, "DXT5": 16, "ATI1": 8, "ATI2": 16}

FORMATS: dict[int, PixelFormat] = {
    entry.code: entry
    for entry in (
        *(_plain(name, kind) for kind, names in _PLAIN.items() for name in names.split()),
        *(_plain(name, Kind.DEPTH, spelling) for name, spelling in _SPELLED_OTHERWISE.items()),
        *(
            PixelFormat(_code(name), name, 4, 4, size, Kind.COMPRESSED, has_alpha=name.startswith("DXT"))
            for name, size in _BLOCK_BYTES.items()
        ),
        *(PixelFormat(_code(name), name, 2, 1, 4, Kind.YUV) for name in ("UYVY", "YUY2", "R8G8_B8G8", "G8R8_G8B8")),
        *(PixelFormat(_code(name), name, 1, 1, 1, Kind.YUV, is_planar=True) for name in ("YV12", "NV12")),
        PixelFormat(_code("NULL"), "NULL", 1, 1, 4, Kind.NULL),
    )
}
