"""``ID3DXRenderToEnvMap``."""

from d3d2gl import IDirect3DCubeTexture9, IDirect3DDevice9, IDirect3DTexture9
from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.api.struct_base import Dword, Long, Struct, c_layout
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import Interface, expect, released
from d3d2gl.d3dx.rendering.flat_maps import FlatMap, draw_flat_map, hemisphere, mirror_ball, paraboloid
from d3d2gl.d3dx.rendering.offscreen import Offscreen, read_mip_filter
from d3d2gl.d3dx.textures.requirements import D3DXCheckTextureRequirements

__all__ = ["D3DXCreateRenderToEnvMap", "D3DXRTE_DESC", "ID3DXRenderToEnvMap"]


@c_layout
class D3DXRTE_DESC(Struct):
    Size: Dword
    MipLevels: Dword
    Format: Dword
    DepthStencil: Long
    DepthStencilFormat: Dword


class ID3DXRenderToEnvMap(Offscreen[D3DXRTE_DESC]):
    """The application always draws the six faces of a cube. ``End`` makes the other kinds of map from them."""

    def __init__(self, pDevice: Interface, desc: D3DXRTE_DESC) -> None:
        super().__init__(pDevice, desc, (desc.Size, desc.Size))
        self._cube: Interface = None
        self._flat_maps: dict[FlatMap, Interface] = {}

    @explained
    def BeginCube(self, pCubeTex: IDirect3DCubeTexture9) -> int:
        return self._begin_map(expect("IDirect3DCubeTexture9", pCubeTex, "pCubeTex"), {})

    @explained
    def BeginSphere(self, pTex: IDirect3DTexture9) -> int:
        return self._begin_map(None, {FlatMap(mirror_ball, -1): expect("IDirect3DTexture9", pTex, "pTex")})

    @explained
    def BeginHemisphere(self, pTexZPos: IDirect3DTexture9 | None, pTexZNeg: IDirect3DTexture9 | None) -> int:
        return self._begin_map(None, _halves(FlatMap(hemisphere, 1), pTexZPos, pTexZNeg))

    @explained
    def BeginParabolic(self, pTexZPos: IDirect3DTexture9 | None, pTexZNeg: IDirect3DTexture9 | None) -> int:
        return self._begin_map(None, _halves(FlatMap(paraboloid, 1), pTexZPos, pTexZNeg))

    def _begin_map(self, cube: Interface, flat_maps: dict[FlatMap, Interface]) -> int:
        if self._loan:
            raise invalid_call("a map has been begun already; call End first")
        cube = cube or self._kept("cube", self._make_cube)
        self._borrow()
        self._cube, self._flat_maps = cube, flat_maps
        for texture in (cube, *flat_maps.values()):
            texture.AddRef()
        return D3D_OK

    def _make_cube(self) -> Interface:
        code = self._nearest_format(self._format, D3DUSAGE_RENDERTARGET, D3DRTYPE_CUBETEXTURE)
        return self._device.CreateCubeTexture(self._desc.Size, 1, D3DUSAGE_RENDERTARGET, code, D3DPOOL_DEFAULT)

    def _give_back(self) -> None:
        textures = (self._cube, *self._flat_maps.values()) if self._cube else ()
        self._cube, self._flat_maps = None, {}
        super()._give_back()
        for texture in textures:
            texture.Release()

    def _check_begun(self) -> None:
        if not self._loan:
            raise invalid_call("no map is begun; call BeginCube, BeginSphere, BeginHemisphere or BeginParabolic first")

    @explained
    def Face(self, Face: int, MipFilter: int = 0) -> int:
        """Ends the scene of the face before, whose levels the filter makes, and begins this one's."""
        self._check_begun()
        with released(self._cube.GetCubeMapSurface(Face, 0)) as surface:
            self._end(read_mip_filter(MipFilter))
            self._begin(surface, self._size)
        return D3D_OK

    @explained
    def End(self, MipFilter: int = 0) -> int:
        self._check_begun()
        mip_filter = read_mip_filter(MipFilter)
        try:
            self._end(mip_filter)
            for flat_map, texture in self._flat_maps.items():
                desc = texture.GetLevelDesc(0)
                with released(texture.GetSurfaceLevel(0)) as surface:
                    self._begin(surface, (desc.Width, desc.Height), has_depth=False)
                draw_flat_map(self._device, self._cube, flat_map, desc.Width, desc.Height)
                self._end(mip_filter)
        finally:
            self._give_back()
        return D3D_OK


def _halves(front: FlatMap, positive: Interface, negative: Interface) -> dict[FlatMap, Interface]:
    """Either texture may be left out."""
    given = (front, positive, "pTexZPos"), (front._replace(centre=-1), negative, "pTexZNeg")
    halves = {half: expect("IDirect3DTexture9", texture, name) for half, texture, name in given if texture is not None}
    if not halves:
        raise invalid_call("pTexZPos and pTexZNeg are both None")
    return halves


@explained
def D3DXCreateRenderToEnvMap(
    pDevice: IDirect3DDevice9,
    Size: int,
    MipLevels: int,
    Format: int,
    DepthStencil: int = False,
    DepthStencilFormat: int = 0,
) -> ID3DXRenderToEnvMap:
    """Returns the new object."""
    depth = arguments.dword(DepthStencil, "DepthStencil"), arguments.dword(DepthStencilFormat, "DepthStencilFormat")
    size, _, levels, code = D3DXCheckTextureRequirements(pDevice, Size, Size, MipLevels, 0, Format, D3DPOOL_DEFAULT)
    return ID3DXRenderToEnvMap(pDevice, D3DXRTE_DESC(size, levels, code, *depth))
