"""2D, cube and volume textures."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, Any

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Struct
from d3d2gl.api.bounds import Box
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend.regions import Regions
from d3d2gl.backend.textures import Texture
from d3d2gl.frontend.resource import IDirect3DResource9
from d3d2gl.frontend.subresource import LockedBox, LockedRect, Subresource, box_or_whole, cut_to, rectangle_or_whole
from d3d2gl.frontend.surfaces import IDirect3DSurface9, IDirect3DVolume9
from d3d2gl.observer import tolerate

if TYPE_CHECKING:
    from d3d2gl.frontend.device.base import DeviceBase


class IDirect3DBaseTexture9(IDirect3DResource9):
    _storage: Texture

    def __init__(self, device: DeviceBase, storage: Texture, usage: int, pool: int) -> None:
        super().__init__(device, storage, usage, pool)
        lockable = pool != D3DPOOL_DEFAULT or bool(usage & D3DUSAGE_DYNAMIC)
        faces = range(len(storage.images) // storage.levels)
        levels = range(1 if storage.generates_mips else storage.levels)  # Generated levels are hidden.
        self._dirty_regions = [Regions(storage.images[0].whole) for _ in faces]
        self._faces = [
            [
                Subresource(storage.image(face, level), usage, pool, lockable, self._dirty_regions[face])
                for level in levels
            ]
            for face in faces
        ]
        # Parts hold their texture. Holding them back would make a cycle, and a dropped texture would linger.
        self._parts: weakref.WeakValueDictionary[Subresource, Any] = weakref.WeakValueDictionary()

    def SetLOD(self, LODNew: int) -> int:
        """Returns the old level. Only managed textures have one."""
        old, new = self._storage.lod, arguments.dword(LODNew, "LODNew")
        if self._pool == D3DPOOL_MANAGED:
            self._storage.lod = min(new, len(self._faces[0]) - 1)
            self._storage.changed()
        return old

    def GetLOD(self) -> int:
        return self._storage.lod

    def GetLevelCount(self) -> int:
        return len(self._faces[0])

    def SetAutoGenFilterType(self, FilterType: int) -> int:
        filter_type = arguments.dword(FilterType, "FilterType")
        if filter_type == D3DTEXF_NONE:
            raise invalid_call("FilterType is D3DTEXF_NONE; use D3DTEXF_POINT or D3DTEXF_LINEAR")
        if filter_type > D3DTEXF_ANISOTROPIC:
            name = D3DTEXF.name_of(filter_type)
            tolerate("mip-filter", f"SetAutoGenFilterType: the caps do not offer {name}, so it acts as D3DTEXF_LINEAR")
        self._storage.mip_filter = filter_type
        self._storage.changed(mips_too=True)
        return D3D_OK

    def GetAutoGenFilterType(self) -> int:
        return self._storage.mip_filter

    def GenerateMipSubLevels(self) -> None:
        if self._storage.generates_mips:
            self._storage.changed(mips_too=True)
            self._storage.prepare()

    def _subresource(self, Level: Any, FaceType: Any = 0) -> Subresource:
        face, level = arguments.unsigned(FaceType, "FaceType"), arguments.unsigned(Level, "Level")
        if face >= len(self._faces):
            raise invalid_call(f"FaceType is {face}; it must be a D3DCUBEMAP_FACES, 0 to 5")
        if level >= len(self._faces[face]):
            raise invalid_call(f"Level is {level}; the texture has levels 0 to {len(self._faces[face]) - 1}")
        return self._faces[face][level]

    def _part(self, subresource: Subresource) -> Any:
        part = self._parts.get(subresource)
        if part is None:
            if self._type == D3DRTYPE_VOLUMETEXTURE:
                part = IDirect3DVolume9(self._device, subresource, self)
            else:
                part = IDirect3DSurface9(self._device, subresource, self, self)
            self._parts[subresource] = part
        return part._referenced()

    def _add_dirty_region(self, top: Subresource, box: Box, call: str, name: str) -> int:
        box = cut_to(top.image.texels, box, call, name)
        if self._pool != D3DPOOL_DEFAULT and not box.is_empty:
            self._dirty_regions[top.image.texels.face].add(box)
            for level, subresource in enumerate(self._faces[top.image.texels.face]):
                subresource.image.written(box.reduced(level).fitted(subresource.image.texels.whole))
        return D3D_OK

    def _add_dirty_rectangle(self, top: Subresource, pDirtyRect: Any) -> int:
        box = rectangle_or_whole(top.image.texels, pDirtyRect, "pDirtyRect")
        return self._add_dirty_region(top, box, "AddDirtyRect", "pDirtyRect")

    def _upload(self) -> None:
        self._storage.prepare()

    def _destroy(self) -> None:
        super()._destroy()
        for part in list(self._parts.values()):
            part._destroy()
        for face in self._faces:
            for subresource in face:
                subresource.private_data.discard_all()
        self._faces = []
        self._parts.clear()  # A part that the application still holds would keep its key, and so the storage.


class IDirect3DTexture9(IDirect3DBaseTexture9):
    _type = D3DRTYPE_TEXTURE

    def GetLevelDesc(self, Level: int) -> D3DSURFACE_DESC:
        """Returns the description."""
        return self._subresource(Level).surface_description()

    def GetSurfaceLevel(self, Level: int) -> IDirect3DSurface9:
        """Returns the surface, with a reference added to the texture."""
        surface: IDirect3DSurface9 = self._part(self._subresource(Level))
        return surface

    def LockRect(self, Level: int, pRect: Struct | Null = None, Flags: int = 0) -> LockedRect:
        """Returns ``Pitch``, and ``pBits``: a writable view of the bytes."""
        return self._subresource(Level).lock_rectangle(pRect, Flags)

    def UnlockRect(self, Level: int) -> int:
        self._subresource(Level).unlock()
        return D3D_OK

    def AddDirtyRect(self, pDirtyRect: Struct | Null = None) -> int:
        return self._add_dirty_rectangle(self._subresource(0), pDirtyRect)


class IDirect3DCubeTexture9(IDirect3DBaseTexture9):
    _type = D3DRTYPE_CUBETEXTURE

    def GetLevelDesc(self, Level: int) -> D3DSURFACE_DESC:
        """Returns the description."""
        return self._subresource(Level).surface_description()

    def GetCubeMapSurface(self, FaceType: int, Level: int) -> IDirect3DSurface9:
        """Returns the surface, with a reference added to the texture."""
        surface: IDirect3DSurface9 = self._part(self._subresource(Level, FaceType))
        return surface

    def LockRect(self, FaceType: int, Level: int, pRect: Struct | Null = None, Flags: int = 0) -> LockedRect:
        """Returns ``Pitch``, and ``pBits``: a writable view of the bytes."""
        return self._subresource(Level, FaceType).lock_rectangle(pRect, Flags)

    def UnlockRect(self, FaceType: int, Level: int) -> int:
        self._subresource(Level, FaceType).unlock()
        return D3D_OK

    def AddDirtyRect(self, FaceType: int, pDirtyRect: Struct | Null = None) -> int:
        return self._add_dirty_rectangle(self._subresource(0, FaceType), pDirtyRect)


class IDirect3DVolumeTexture9(IDirect3DBaseTexture9):
    _type = D3DRTYPE_VOLUMETEXTURE

    def GetLevelDesc(self, Level: int) -> D3DVOLUME_DESC:
        """Returns the description."""
        return self._subresource(Level).volume_description()

    def GetVolumeLevel(self, Level: int) -> IDirect3DVolume9:
        """Returns the volume, with a reference added to the texture."""
        volume: IDirect3DVolume9 = self._part(self._subresource(Level))
        return volume

    def LockBox(self, Level: int, pBox: Struct | Null = None, Flags: int = 0) -> LockedBox:
        """Returns ``RowPitch``, ``SlicePitch``, and ``pBits``: a writable view of the bytes."""
        return self._subresource(Level).lock_box(pBox, Flags)

    def UnlockBox(self, Level: int) -> int:
        subresource = self._subresource(Level)
        if not subresource.is_locked:
            raise invalid_call(f"level {Level} is not locked")
        subresource.unlock()
        return D3D_OK

    def AddDirtyBox(self, pDirtyBox: Struct | Null = None) -> int:
        top = self._subresource(0)
        return self._add_dirty_region(
            top, box_or_whole(top.image.texels, pDirtyBox, "pDirtyBox"), "AddDirtyBox", "pDirtyBox"
        )
