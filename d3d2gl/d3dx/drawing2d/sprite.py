"""``ID3DXSprite``. ``Draw`` only notes its arguments; ``Flush`` draws each run of one texture with one call."""

import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl import IDirect3DDevice9, IDirect3DTexture9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Numbers, Struct
from d3d2gl.api.errors import invalid_call, wrong_type
from d3d2gl.api.names import *
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.drawing2d import quads
from d3d2gl.d3dx.drawing2d.device_state import DeviceUser, StateLoan, set_inputs, set_pipeline
from d3d2gl.d3dx.drawing2d.names import *
from d3d2gl.d3dx.interfaces import Interface, expect
from d3d2gl.d3dx.maths import D3DXMATRIX, D3DXMatrixIdentity, D3DXMatrixOrthoOffCenterLH
from d3d2gl.d3dx.maths.values import read_vector3
from d3d2gl.formats.arrays import Floats

__all__ = ["D3DXCreateSprite", "ID3DXSprite"]

_pack_rect, _pack_vector, _pack_tail = (struct.Struct(layout).pack for layout in ("4i", "3f", "3I"))
_ORIGIN, _IDENTITY = bytes(12), bytes(D3DXMatrixIdentity())
_MOST_IN_ONE_DRAW = 0x7FFF  # Two triangles each: every device can draw 65,535 primitives.
_STATE_FLAGS = D3DXSPRITE_DONOTMODIFY_RENDERSTATE | D3DXSPRITE_OBJECTSPACE | D3DXSPRITE_ALPHABLEND


def _rect_bytes(value: Any, whole: bytes) -> bytes:
    if type(value) is tuple:
        try:
            return _pack_rect(*value)
        except struct.error:
            pass
    return whole if arguments.optional(value) is None else bytes(arguments.structure(RECT, value, "pSrcRect"))


def _vector_bytes(value: object, name: str) -> bytes:
    if type(value) is not tuple and arguments.optional(value) is None:
        return _ORIGIN
    try:
        return _pack_vector(*read_vector3(value, name))
    except (struct.error, OverflowError):
        raise wrong_type(name, "three numbers", value) from None


def _matrix_bytes(value: object, name: str) -> bytes:
    return bytes(value) if isinstance(value, D3DMATRIX) else arguments.matrix_bytes(value, name)


def _screen_projection(viewport: D3DVIEWPORT9) -> D3DXMATRIX:
    """Takes positions in the target's pixels. The half pixel puts each texel's centre on a pixel's."""
    left, top = viewport.X + 0.5, viewport.Y + 0.5
    return D3DXMatrixOrthoOffCenterLH(left, left + viewport.Width, top + viewport.Height, top, 0, 1)


class ID3DXSprite(DeviceUser):
    def __init__(self, pDevice: Interface) -> None:
        super().__init__(pDevice)
        self._flags: int | None = None  # None outside Begin and End
        self._loans: dict[int, StateLoan] = {}
        self._world_view = np.identity(4, np.float32)
        self._start_batch(_IDENTITY)

    def _start_batch(self, transform: bytes) -> None:
        self._records = bytearray()
        self._transforms = [transform]
        self._textures: dict[Interface, tuple[int, bytes]] = {}  # The index and the whole rectangle of each

    @explained
    def GetTransform(self) -> D3DXMATRIX:
        """Returns the matrix."""
        return D3DXMATRIX.from_buffer_copy(self._transforms[-1])

    def SetTransform(self, pTransform: Numbers) -> int:
        transform = _matrix_bytes(pTransform, "pTransform")
        if self._records:
            self._transforms.append(transform)
        else:
            self._transforms = [transform]
        return D3D_OK

    @explained
    def SetWorldViewLH(self, pWorld: Numbers | Null, pView: Numbers | Null) -> int:
        world, view = (
            np.frombuffer(_IDENTITY if matrix is None else _matrix_bytes(matrix, name), np.float32).reshape(4, 4)
            for matrix, name in ((pWorld, "pWorld"), (pView, "pView"))
        )
        with np.errstate(all="ignore"):
            self._world_view = world @ view
        return D3D_OK

    def SetWorldViewRH(self, pWorld: Numbers | Null, pView: Numbers | Null) -> int:
        self.SetWorldViewLH(pWorld, pView)
        self._world_view[:, 2] = -self._world_view[:, 2]
        return D3D_OK

    def Begin(self, Flags: int = 0) -> int:
        flags = arguments.dword(Flags, "Flags")
        if self._flags is not None:
            raise invalid_call("the sprite has already begun; call End first")
        if flags >= 2 * D3DXSPRITE_DO_NOT_ADDREF_TEXTURE:
            raise invalid_call(f"Flags is {flags:#x}, which has a bit that is not a D3DXSPRITE flag")
        if flags & D3DXSPRITE_BILLBOARD:
            flags |= D3DXSPRITE_OBJECTSPACE
        if flags & _STATE_FLAGS not in self._loans:
            self._loans[flags & _STATE_FLAGS] = StateLoan(self._device, lambda: self._set_states(flags))
        self._loans[flags & _STATE_FLAGS].take(remember=not flags & D3DXSPRITE_DONOTSAVESTATE)
        if not flags & D3DXSPRITE_OBJECTSPACE:
            self._device.SetTransform(D3DTS_PROJECTION, _screen_projection(self._device.GetViewport()))
        self._flags = flags
        return D3D_OK

    def _set_states(self, flags: int) -> None:
        set_inputs(self._device, quads.FVF)
        if not flags & D3DXSPRITE_OBJECTSPACE:
            for transform in (D3DTS_WORLD, D3DTS_VIEW, D3DTS_PROJECTION):
                self._device.SetTransform(transform, D3DXMatrixIdentity())
        if not flags & D3DXSPRITE_DONOTMODIFY_RENDERSTATE:
            is_anisotropic = self._device.GetDeviceCaps().TextureFilterCaps & D3DPTFILTERCAPS_MINFANISOTROPIC
            texture_filter = D3DTEXF_ANISOTROPIC if is_anisotropic else D3DTEXF_LINEAR
            set_pipeline(self._device, bool(flags & D3DXSPRITE_ALPHABLEND), D3DTADDRESS_CLAMP, texture_filter)

    @property
    def has_begun(self) -> bool:
        return self._flags is not None

    def _begun_flags(self) -> int:
        if self._flags is None:
            raise invalid_call("the sprite has not begun; call Begin first")
        return self._flags

    def _admit(self, texture: Interface) -> tuple[int, bytes]:
        """The first use of a texture in a batch. Outside Begin and End the batch is empty, so every use comes here."""
        flags = self._begun_flags()
        desc = expect("IDirect3DTexture9", texture, "pTexture").GetLevelDesc(0)
        if not flags & D3DXSPRITE_DO_NOT_ADDREF_TEXTURE:
            texture.AddRef()
        entry = self._textures[texture] = len(self._textures), _pack_rect(0, 0, desc.Width, desc.Height)
        return entry

    def Draw(
        self, pTexture: IDirect3DTexture9, pSrcRect: Struct | Null = None, pCenter: Numbers | Null = None,
        pPosition: Numbers | Null = None,
        Color: int = 0xFFFFFFFF,
    ) -> int:  # fmt: skip
        try:
            index, rect = self._textures[pTexture]
        except (KeyError, TypeError, ValueError):  # What cannot be hashed is no texture, as _admit will say.
            index, rect = self._admit(pTexture)
        colour = Color & 0xFFFFFFFF if type(Color) is int else arguments.dword(Color, "Color")
        self._records += (
            (rect if pSrcRect is None else _rect_bytes(pSrcRect, rect))
            + (_ORIGIN if pCenter is None else _vector_bytes(pCenter, "pCenter"))
            + (_ORIGIN if pPosition is None else _vector_bytes(pPosition, "pPosition"))
            + _pack_tail(colour, index, len(self._transforms) - 1)
        )
        return D3D_OK

    def draw_records(self, texture: Interface, records: quads.Records, x: int, y: int, colour: int) -> None:
        """Queues many parts of one texture at once, moved by (x, y). This is how a font draws."""
        records = np.frombuffer(bytearray(records.data), quads.SPRITE)
        records["position"] += np.array([x, y, 0], np.float32)
        records["texture"], _ = self._textures.get(texture) or self._admit(texture)
        records["colour"], records["transform"] = colour, len(self._transforms) - 1
        self._records += records.data

    def Flush(self) -> int:
        flags = self._begun_flags()
        try:
            if self._records:
                self._draw_batch(flags)
        finally:
            self._discard_batch()
        return D3D_OK

    def _draw_batch(self, flags: int) -> None:
        device = self._device
        rects = np.frombuffer(b"".join(rect for _, rect in self._textures.values()), np.int32).reshape(-1, 4)
        transforms = np.frombuffer(b"".join(self._transforms), np.float32).reshape(-1, 4, 4)
        sprites = np.frombuffer(self._records, quads.SPRITE)
        with np.errstate(all="ignore"):
            vertices, used = quads.triangles(sprites, rects[:, 2:].astype("f4"), transforms, self._world_view, flags)
            is_even = not flags & D3DXSPRITE_OBJECTSPACE and (
                self._transforms == [_IDENTITY] or not quads.is_squeezed(transforms)
            )
        # Anisotropic filtering adds nothing to such sprites, and in software it is slow and blurs them.
        skips_anisotropy = is_even and device.GetSamplerState(0, D3DSAMP_MINFILTER) == D3DTEXF_ANISOTROPIC
        if skips_anisotropy:
            device.SetSamplerState(0, D3DSAMP_MINFILTER, D3DTEXF_LINEAR)
        try:
            self._draw_runs(vertices, used)
        finally:
            if skips_anisotropy:
                device.SetSamplerState(0, D3DSAMP_MINFILTER, D3DTEXF_ANISOTROPIC)

    def _draw_runs(self, vertices: Floats, used: NDArray[np.uint32]) -> None:
        """``used`` has the index of each sprite's texture."""
        textures, device = list(self._textures), self._device
        starts = [0, *(np.flatnonzero(used[1:] != used[:-1]) + 1).tolist()]
        device.SetFVF(quads.FVF)
        for start, end, texture in zip(starts, [*starts[1:], len(used)], used[starts].tolist(), strict=True):
            device.SetTexture(0, textures[texture])
            for first in range(start, end, _MOST_IN_ONE_DRAW):
                part = vertices[first : min(first + _MOST_IN_ONE_DRAW, end)]
                device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, 2 * len(part), part, quads.VERTEX_BYTES)

    def _discard_batch(self) -> None:
        if not (self._flags or 0) & D3DXSPRITE_DO_NOT_ADDREF_TEXTURE:
            for texture in self._textures:
                texture.Release()
        self._start_batch(self._transforms[-1])

    def End(self) -> int:
        flags = self._begun_flags()
        try:
            return self.Flush()
        finally:
            self._flags = None
            if not flags & D3DXSPRITE_DONOTSAVESTATE:
                self._loans[flags & _STATE_FLAGS].give_back()

    def OnResetDevice(self) -> int:
        """Cancels a ``Begin`` that is still open."""
        self._discard_batch()
        self._flags = None
        return D3D_OK

    def _drop_device_objects(self) -> None:
        self.OnResetDevice()
        while self._loans:
            self._loans.popitem()[1].release()


@explained
def D3DXCreateSprite(pDevice: IDirect3DDevice9) -> ID3DXSprite:
    """Returns the sprite object."""
    return ID3DXSprite(pDevice)
