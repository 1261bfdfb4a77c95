"""Creating resources and queries, and the memory that they take."""

from typing import Any, TypeVar

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.names import *
from d3d2gl.frontend import images
from d3d2gl.frontend.buffers import IDirect3DIndexBuffer9, IDirect3DVertexBuffer9
from d3d2gl.frontend.device.base import DeviceBase
from d3d2gl.frontend.format_support import TARGET_USAGES
from d3d2gl.frontend.query import DATA_SIZES, TIMER_TYPES, IDirect3DQuery9
from d3d2gl.frontend.subresource import Subresource
from d3d2gl.frontend.surfaces import IDirect3DSurface9
from d3d2gl.frontend.textures import (
    IDirect3DBaseTexture9,
    IDirect3DCubeTexture9,
    IDirect3DTexture9,
    IDirect3DVolumeTexture9,
)
from d3d2gl.translate.layout import fvf_layout
from d3d2gl.translate.shapes import INDEX_SIZES

_Texture = TypeVar("_Texture", bound=IDirect3DBaseTexture9)
MAX_BUFFER_BYTES = 1 << 30
#: OpenGL does not tell. Old applications overflow on more.
_NOMINAL_VIDEO_MEMORY = 2047 << 20


def _refuse_sharing(pSharedHandle: Any) -> None:
    if arguments.optional(pSharedHandle) is not None:
        raise failure(E_NOTIMPL, "pSharedHandle must be None: only Direct3D 9Ex shares resources")


def _buffer_arguments(Length: Any, Usage: Any, Pool: Any) -> tuple[int, int, int]:
    length, (usage, pool) = arguments.unsigned(Length, "Length"), images.usage_and_pool(Usage, Pool)
    if pool == D3DPOOL_SCRATCH:
        raise invalid_call("Pool is D3DPOOL_SCRATCH, which holds no buffers; use D3DPOOL_SYSTEMMEM")
    if usage & (TARGET_USAGES | D3DUSAGE_AUTOGENMIPMAP):
        raise invalid_call(f"Usage is {usage:#x}; a buffer is neither a target nor mipmapped")
    if not length:
        raise invalid_call("Length is 0; it must be the buffer's size in bytes")
    if length > MAX_BUFFER_BYTES:
        code = D3DERR_OUTOFVIDEOMEMORY if pool == D3DPOOL_DEFAULT else E_OUTOFMEMORY
        raise failure(code, f"Length is {length}; the limit is {MAX_BUFFER_BYTES} bytes")
    return length, usage, pool


class Creation(DeviceBase):
    def CreateVertexBuffer(
        self, Length: int, Usage: int, FVF: int, Pool: int, pSharedHandle: Null = None
    ) -> IDirect3DVertexBuffer9:
        """Returns the buffer. ``pSharedHandle`` may be left out."""
        _refuse_sharing(pSharedHandle)
        (length, usage, pool), fvf = _buffer_arguments(Length, Usage, Pool), arguments.dword(FVF, "FVF")
        if length < fvf_layout(fvf).size:
            raise invalid_call(f"Length is {length}; one vertex of FVF {fvf:#x} takes {fvf_layout(fvf).size} bytes")
        return IDirect3DVertexBuffer9(self, length, usage, fvf, pool)

    def CreateIndexBuffer(
        self, Length: int, Usage: int, Format: int, Pool: int, pSharedHandle: Null = None
    ) -> IDirect3DIndexBuffer9:
        """Returns the buffer. ``pSharedHandle`` may be left out."""
        _refuse_sharing(pSharedHandle)
        (length, usage, pool), index_format = _buffer_arguments(Length, Usage, Pool), arguments.dword(Format, "Format")
        if index_format not in INDEX_SIZES:
            raise invalid_call(
                f"Format is {D3DFORMAT.name_of(index_format)}; it must be D3DFMT_INDEX16 or D3DFMT_INDEX32"
            )
        return IDirect3DIndexBuffer9(self, length, usage, index_format, pool)

    def CreateTexture(
        self, Width: int, Height: int, Levels: int, Usage: int, Format: int, Pool: int, pSharedHandle: Null = None
    ) -> IDirect3DTexture9:
        """Returns the texture. ``pSharedHandle`` may be left out."""
        _refuse_sharing(pSharedHandle)
        return self._new_texture(IDirect3DTexture9, {"Width": Width, "Height": Height}, Levels, Usage, Format, Pool)

    def CreateCubeTexture(
        self, EdgeLength: int, Levels: int, Usage: int, Format: int, Pool: int, pSharedHandle: Null = None
    ) -> IDirect3DCubeTexture9:
        """Returns the texture. ``pSharedHandle`` may be left out."""
        _refuse_sharing(pSharedHandle)
        return self._new_texture(IDirect3DCubeTexture9, {"EdgeLength": EdgeLength}, Levels, Usage, Format, Pool)

    def CreateVolumeTexture(
        self,
        Width: int,
        Height: int,
        Depth: int,
        Levels: int,
        Usage: int,
        Format: int,
        Pool: int,
        pSharedHandle: Null = None,
    ) -> IDirect3DVolumeTexture9:
        """Returns the texture. ``pSharedHandle`` may be left out."""
        _refuse_sharing(pSharedHandle)
        sides = {"Width": Width, "Height": Height, "Depth": Depth}
        return self._new_texture(IDirect3DVolumeTexture9, sides, Levels, Usage, Format, Pool)

    def _new_texture(
        self, interface: type[_Texture], sides: dict[str, Any], Levels: Any, Usage: Any, Format: Any, Pool: Any
    ) -> _Texture:
        (usage, pool), levels = images.usage_and_pool(Usage, Pool), arguments.dword(Levels, "Levels")
        return interface(
            self, images.new_storage(self, interface._type, sides, Format, usage, pool, levels), usage, pool
        )

    def CreateRenderTarget(
        self,
        Width: int,
        Height: int,
        Format: int,
        MultiSample: int = D3DMULTISAMPLE_NONE,
        MultisampleQuality: int = 0,
        Lockable: int = False,
        pSharedHandle: Null = None,
    ) -> IDirect3DSurface9:
        """Returns the surface. ``pSharedHandle`` may be left out."""
        _refuse_sharing(pSharedHandle)
        sides, lockable = {"Width": Width, "Height": Height}, bool(arguments.integer(Lockable, "Lockable"))
        target = images.new_target(
            self, sides, Format, D3DUSAGE_RENDERTARGET, MultiSample, MultisampleQuality, lockable
        )
        return IDirect3DSurface9(self, target)

    def CreateDepthStencilSurface(
        self,
        Width: int,
        Height: int,
        Format: int,
        MultiSample: int = D3DMULTISAMPLE_NONE,
        MultisampleQuality: int = 0,
        Discard: int = False,
        pSharedHandle: Null = None,
    ) -> IDirect3DSurface9:
        """``Discard`` only allows the contents to be lost. They are always kept."""
        _refuse_sharing(pSharedHandle)
        sides = {"Width": Width, "Height": Height}
        return IDirect3DSurface9(self, images.new_depth_surface(self, sides, Format, MultiSample, MultisampleQuality))

    def CreateOffscreenPlainSurface(
        self, Width: int, Height: int, Format: int, Pool: int, pSharedHandle: Null = None
    ) -> IDirect3DSurface9:
        """Returns the surface. ``pSharedHandle`` may be left out."""
        _refuse_sharing(pSharedHandle)
        usage, pool = images.usage_and_pool(0, Pool)
        if pool == D3DPOOL_MANAGED:
            raise invalid_call(
                "Pool is D3DPOOL_MANAGED, which holds no plain surfaces; use D3DPOOL_SYSTEMMEM or _DEFAULT"
            )
        storage = images.new_storage(self, D3DRTYPE_SURFACE, {"Width": Width, "Height": Height}, Format, usage, pool)
        return IDirect3DSurface9(self, Subresource(storage.image(), usage, pool, lockable=True))

    def CreateQuery(self, Type: int) -> IDirect3DQuery9:
        """Returns the query."""
        query_type = arguments.dword(Type, "Type")
        if query_type not in DATA_SIZES:
            raise failure(
                D3DERR_NOTAVAILABLE,
                f"Type is {D3DQUERYTYPE.name_of(query_type)}; there are event, occlusion and timestamp queries",
            )
        if query_type in TIMER_TYPES and not self._context.driver.has_timer:
            raise failure(D3DERR_NOTAVAILABLE, f"Type is {D3DQUERYTYPE.name_of(query_type)}; this driver has no timer")
        return IDirect3DQuery9(self, query_type)

    def GetAvailableTextureMem(self) -> int:
        """A nominal 2 GB, less the images in the default pool, in whole megabytes."""
        used = sum(image.byte_count for image, pool in self._image_pools.items() if pool == D3DPOOL_DEFAULT)
        return max(_NOMINAL_VIDEO_MEMORY - used, 0) >> 20 << 20

    def EvictManagedResources(self) -> int:
        for image, pool in list(self._image_pools.items()):
            if pool == D3DPOOL_MANAGED:
                image.evict()
        return D3D_OK
