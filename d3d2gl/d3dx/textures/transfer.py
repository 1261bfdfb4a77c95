"""Moves pictures into and out of surfaces, volumes and textures, whichever pool they are in."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from d3d2gl.api import arguments
from d3d2gl.api.bounds import Box, Size
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.names import *
from d3d2gl.d3dx.interfaces import Interface, released
from d3d2gl.d3dx.textures.conversion import convert
from d3d2gl.d3dx.textures.picture import WIDE_RGBA, Picture, copy_picture, repitch, strided_rows, whole_blocks
from d3d2gl.d3dx.textures.requirements import closest_format
from d3d2gl.formats import FORMATS, PixelFormat
from d3d2gl.formats.arrays import Bytes


def pixel_format(code: int, name: str) -> PixelFormat:
    if code not in FORMATS:
        raise failure(E_NOTIMPL, f"{name} is {code:#x}, which is not a format of texels that D3DX can convert")
    return FORMATS[code]


def read_palette(value: Any, name: str) -> Bytes | None:
    """256 RGBA entries from ``PALETTEENTRY`` structures."""
    if arguments.dereference(value) is None:
        return None
    entries = arguments.structures(PALETTEENTRY, value, name)
    if len(entries) < 256:
        raise invalid_call(f"{name} has {len(entries)} entries; a palette has 256")
    return np.frombuffer(b"".join(map(bytes, entries[:256])), np.uint8).reshape(256, 4)


def read_box(kind: type[RECT | D3DBOX], value: Any, size: Size, name: str) -> Box:
    """The part of a picture of this size that a ``RECT`` or a ``D3DBOX`` names. None is all of it."""
    if arguments.dereference(value) is None:
        return Box.whole(size)
    given = arguments.structure(kind, value, name)
    box = Box(*(getattr(given, field[0]) for field in kind._fields_))
    if min(box) < 0 or min(box.size) < 0 or box.right > size.width or box.bottom > size.height or box.back > size.depth:
        raise invalid_call(f"{name} is {given}, which does not lie within the {size} image")
    return box


class Level:
    """One surface or volume."""

    def __init__(self, interface: Interface) -> None:
        self._interface, self._desc = interface, interface.GetDesc()
        self._is_volume = self._desc.Type == D3DRTYPE_VOLUME
        self.format = pixel_format(self._desc.Format, "the image's format")
        self.size = Size(self._desc.Width, self._desc.Height, self._desc.Depth if self._is_volume else 1)

    @contextmanager
    def _locked(self, box: Box, flags: int) -> Iterator[Bytes | None]:
        """The rows of the box, or None for a surface in video memory that cannot be locked."""
        target, region = self._interface, None if box == Box.whole(self.size) or self.format.hides_blocks else box
        if self._is_volume:
            lock = target.LockBox(region and D3DBOX(*region), flags)
            pitches, unlock = (lock.RowPitch, lock.SlicePitch), target.UnlockBox
        else:
            try:
                lock = target.LockRect(region and RECT(*region[:4]), flags)
            except D3DError:
                if self._desc.Pool != D3DPOOL_DEFAULT or self._desc.Usage & (D3DUSAGE_DYNAMIC | D3DUSAGE_DEPTHSTENCIL):
                    raise
                lock = None
            if lock is None:
                yield None
                return
            pitches, unlock = (lock.Pitch, 0), target.UnlockRect
        try:
            bits = lock.pBits
            if self.format.hides_blocks:  # The lock's pitches are not the blocks'.
                pitch, rows = self.format.pitch(self.size.width), self.format.row_count
                pitches = pitch, pitch * rows(self.size.height)
                bits = bits[box.front * pitches[1] + rows(box.top) * pitch + self.format.row_bytes(box.left) :]
            yield strided_rows(bits, self.format, box.size, *pitches)
        finally:
            unlock()

    def read(self, box: Box | None = None, palette: Bytes | None = None) -> Picture:
        box = box or Box.whole(self.size)
        outer = whole_blocks(box, self.format, self.size)
        with self._locked(outer, D3DLOCK_READONLY) as rows:
            if rows is None:
                return self._read_back().crop(box)
            return copy_picture(self.format, outer.size, rows, palette).crop(box.inside(outer))

    def _read_back(self) -> Picture:
        """Only a render target with one sample can be read back, so anything else is first copied to one."""
        with ExitStack() as held:

            def hold(interface: Interface) -> Interface:
                return held.enter_context(released(interface))

            device, source, code = hold(self._interface.GetDevice()), self._interface, self.format.code
            if self._desc.MultiSampleType or not self._desc.Usage & D3DUSAGE_RENDERTARGET:
                code = closest_format(device, self.format, D3DUSAGE_RENDERTARGET, D3DRTYPE_SURFACE).code
                source = hold(device.CreateRenderTarget(*self.size[:2], code, D3DMULTISAMPLE_NONE, 0, False))
                device.StretchRect(self._interface, None, source, None, D3DTEXF_NONE)
            copy = hold(device.CreateOffscreenPlainSurface(*self.size[:2], code, D3DPOOL_SYSTEMMEM))
            device.GetRenderTargetData(source, copy)
            return Level(copy).read()

    def write(self, picture: Picture, box: Box | None = None) -> None:
        """Stores a picture of this level's format in a box of the picture's size that cuts no blocks."""
        box = box or Box.whole(self.size)
        with self._locked(box, 0) as rows:
            if rows is None and self._desc.MultiSampleType:
                self._stretch_in(picture, RECT(*box[:4]))
            elif rows is None:
                self._upload(picture, POINT(box.left, box.top))
            else:
                repitch(self.format, picture.size.height, picture.rows, rows)

    def _stretch_in(self, picture: Picture, place: RECT) -> None:
        """``UpdateSurface`` cannot write to a multisampled surface."""
        with released(self._interface.GetDevice()) as device:
            staging = device.CreateOffscreenPlainSurface(*picture.size[:2], self.format.code, D3DPOOL_DEFAULT)
            with released(staging):
                Level(staging).write(picture)
                device.StretchRect(staging, None, self._interface, place, D3DTEXF_NONE)

    def _upload(self, picture: Picture, corner: POINT) -> None:
        # A texture's top level is whole blocks, so a picture that is not is staged as a smaller level of one.
        format, (width, height, _) = self.format, picture.size
        level = next(
            n for n in range(3) if not ((width << n) % format.block_width or (height << n) % format.block_height)
        )
        with released(self._interface.GetDevice()) as device:
            texture = device.CreateTexture(
                width << level, height << level, level + 1, 0, format.code, D3DPOOL_SYSTEMMEM
            )
            with released(texture), released(texture.GetSurfaceLevel(level)) as staging:
                Level(staging).write(picture)
                device.UpdateSurface(staging, None, self._interface, corner)

    def load(self, source: Picture, box: Box, flags: int, colour_key: int, palette: Bytes | None) -> None:
        """Converts any picture into any box. The texels that share blocks with the box keep their colours."""
        outer = whole_blocks(box, self.format, self.size)
        if outer == box:
            self.write(convert(source, self.format, box.size, flags, colour_key, palette), box)
            return
        merged = self.read(outer).floats()
        merged[box.inside(outer).slices] = convert(source, WIDE_RGBA, box.size, flags, colour_key).floats()
        self.write(convert(Picture.from_floats(merged), self.format), outer)


def create_texture(
    device: Interface, kind: int, size: Size, levels: int, usage: int, code: int, pool: int
) -> Interface:
    """A texture of the resource type ``kind``."""
    if kind == D3DRTYPE_CUBETEXTURE:
        return device.CreateCubeTexture(size.width, levels, usage, code, pool)
    if kind == D3DRTYPE_VOLUMETEXTURE:
        return device.CreateVolumeTexture(*size, levels, usage, code, pool)
    return device.CreateTexture(size.width, size.height, levels, usage, code, pool)


class Levels:
    """The surfaces or volumes of a texture of any type."""

    def __init__(self, texture: Interface) -> None:
        self._texture, self._desc = texture, texture.GetLevelDesc(0)
        self.kind, self.count = texture.GetType(), texture.GetLevelCount()
        self.faces = range(6 if self.kind == D3DRTYPE_CUBETEXTURE else 1)
        with self.open(0, 0) as top:
            self.format, self.size = top.format, top.size

    @contextmanager
    def open(self, face: int, level: int) -> Iterator[Level]:
        if self.kind == D3DRTYPE_CUBETEXTURE:
            interface = self._texture.GetCubeMapSurface(face, level)
        elif self.kind == D3DRTYPE_VOLUMETEXTURE:
            interface = self._texture.GetVolumeLevel(level)
        else:
            interface = self._texture.GetSurfaceLevel(level)
        with released(interface):
            yield Level(interface)

    def read(self, face: int, level: int, palette: Bytes | None = None) -> Picture:
        with self.open(face, level) as opened:
            return opened.read(palette=palette)

    def write(self, face: int, pictures: Iterable[Picture], first_level: int = 0) -> None:
        """Stores pictures of the texture's format in one level after another."""
        is_lockable = self._desc.Pool != D3DPOOL_DEFAULT or self._desc.Usage & D3DUSAGE_DYNAMIC
        if self.kind == D3DRTYPE_VOLUMETEXTURE and not is_lockable:
            self._upload_volumes(pictures)
            return
        for level, picture in enumerate(pictures, first_level):
            with self.open(face, level) as opened:
                opened.write(picture)
        if first_level and self._desc.Pool in (D3DPOOL_MANAGED, D3DPOOL_SYSTEMMEM):
            self._mark_dirty(face)

    def _mark_dirty(self, face: int) -> None:
        """Only locks of the top level do this by themselves."""
        if self.kind == D3DRTYPE_VOLUMETEXTURE:
            self._texture.AddDirtyBox(None)
        else:
            self._texture.AddDirtyRect(*([face] if self.kind == D3DRTYPE_CUBETEXTURE else []), None)

    def _upload_volumes(self, pictures: Iterable[Picture]) -> None:
        with released(self._texture.GetDevice()) as device:
            staging = create_texture(device, self.kind, self.size, self.count, 0, self.format.code, D3DPOOL_SYSTEMMEM)
            with released(staging):
                Levels(staging).write(0, pictures)
                device.UpdateTexture(staging, self._texture)
