"""``ID3DXSprite``. ``Draw`` queues vertices. ``Flush`` moves and sorts them, and draws each run of one texture."""

import contextlib
import functools
import struct
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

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
from d3d2gl.d3dx.maths import D3DXMATRIX, D3DXVECTOR3, D3DXMatrixIdentity, D3DXMatrixOrthoOffCenterLH
from d3d2gl.d3dx.maths.values import read_vector3
from d3d2gl.formats.arrays import Floats

__all__ = ["D3DXCreateSprite", "ID3DXSprite"]

_pack_position, _RECT = struct.Struct("3f").pack, struct.Struct("4i")
_ORIGIN, _NO_TEXTURE = (0.0, 0.0, 0.0), object()
_IDENTITY = bytes(D3DXMatrixIdentity())
_TRIANGLE_BYTES = 3 * quads.VERTEX_BYTES
_MOST_IN_ONE_DRAW = 0xFFFE * _TRIANGLE_BYTES  # Every device can draw 65,535 primitives.
_STATE_FLAGS = D3DXSPRITE_DONOTMODIFY_RENDERSTATE | D3DXSPRITE_OBJECTSPACE | D3DXSPRITE_ALPHABLEND
_NEEDS_POSITIONS = D3DXSPRITE_BILLBOARD | quads.DEPTH_SORTS

#: Asking a texture takes longer than drawing a sprite.
_sizes: weakref.WeakKeyDictionary[Interface, tuple[int, int]] = weakref.WeakKeyDictionary()


def _size(texture: Interface) -> tuple[int, int]:
    try:
        return _sizes[texture]
    except (KeyError, TypeError):
        desc = expect("IDirect3DTexture9", texture, "pTexture").GetLevelDesc(0)
    with contextlib.suppress(TypeError):  # An application's wrapper may allow no weak reference.
        _sizes[texture] = desc.Width, desc.Height
    return desc.Width, desc.Height


def _rect(value: object, size: tuple[int, int]) -> tuple[int, ...]:
    if type(value) is tuple:
        try:
            return _RECT.unpack(_RECT.pack(*value))
        except struct.error:
            pass
    elif type(value) is not RECT and arguments.optional(value) is None:
        return 0, 0, *size
    return _RECT.unpack(arguments.structure(RECT, value, "pSrcRect"))


def _vector(value: object, name: str) -> Sequence[float]:
    if type(value) is tuple and len(value) == 3:
        return value
    is_null = type(value) is not D3DXVECTOR3 and arguments.optional(value) is None
    return _ORIGIN if is_null else read_vector3(value, name)


def _matrix_bytes(value: object, name: str) -> bytes:
    return bytes(value) if type(value) is D3DXMATRIX else arguments.matrix_bytes(value, name)


@functools.lru_cache(16)
def _screen_projection(viewport_bytes: bytes) -> D3DXMATRIX:
    """Takes positions in the target's pixels. The half pixel puts each texel's centre on a pixel's."""
    viewport = D3DVIEWPORT9.from_buffer_copy(viewport_bytes)
    left, top = viewport.X + 0.5, viewport.Y + 0.5
    return D3DXMatrixOrthoOffCenterLH(left, left + viewport.Width, top + viewport.Height, top, 0, 1)


class ID3DXSprite(DeviceUser):
    def __init__(self, pDevice: Interface, *, is_private: bool = False) -> None:
        """A font's private sprite only copies texels to pixels, and nothing can change its states after ``Begin``."""
        super().__init__(pDevice)
        self._is_private = is_private
        self._flags: int | None = None  # None outside Begin and End
        self._needs_positions = False
        self._loans: dict[int, StateLoan] = {}
        self._world_view = np.identity(4, np.float32)
        self._transform = _IDENTITY
        self._start_batch()

    def _start_batch(self) -> None:
        self._vertices, self._positions = bytearray(), bytearray()
        self._textures: dict[Interface, int] = {}  # Numbered by their first use
        self._texture, self._size = _NO_TEXTURE, (1, 1)
        # Each texture and each transform comes with the byte of the vertices from which it is used.
        self._runs: list[tuple[Interface, int]] = []
        self._transforms = {0: self._transform}

    @explained
    def GetTransform(self) -> D3DXMATRIX:
        """Returns the matrix."""
        return D3DXMATRIX.from_buffer_copy(self._transform)

    def SetTransform(self, pTransform: Numbers) -> int:
        self._transforms[len(self._vertices)] = self._transform = _matrix_bytes(pTransform, "pTransform")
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
            in_drawing = functools.partial(self._set_drawing_states, flags)
            self._loans[flags & _STATE_FLAGS] = StateLoan(self._device, lambda: self._set_states(flags), in_drawing)
        self._loans[flags & _STATE_FLAGS].take(not flags & D3DXSPRITE_DONOTSAVESTATE)
        if not flags & D3DXSPRITE_OBJECTSPACE:
            self._device.SetTransform(D3DTS_PROJECTION, _screen_projection(bytes(self._device.GetViewport())))
        self._flags, self._needs_positions = flags, bool(flags & _NEEDS_POSITIONS)
        return D3D_OK

    def _set_states(self, flags: int) -> None:
        self._device.SetFVF(quads.FVF)
        if not flags & D3DXSPRITE_OBJECTSPACE:
            for transform in (D3DTS_WORLD, D3DTS_VIEW):
                self._device.SetTransform(transform, D3DXMatrixIdentity())
        if not flags & D3DXSPRITE_DONOTMODIFY_RENDERSTATE:
            is_anisotropic = self._device.GetDeviceCaps().TextureFilterCaps & D3DPTFILTERCAPS_MINFANISOTROPIC
            texture_filter = D3DTEXF_ANISOTROPIC if is_anisotropic and not self._is_private else D3DTEXF_LINEAR
            set_pipeline(self._device, bool(flags & D3DXSPRITE_ALPHABLEND), D3DTADDRESS_CLAMP, texture_filter)

    def _set_drawing_states(self, flags: int) -> None:
        set_inputs(self._device, quads.FVF)
        if not flags & D3DXSPRITE_OBJECTSPACE:
            self._device.SetTransform(D3DTS_PROJECTION, D3DXMatrixIdentity())

    @property
    def has_begun(self) -> bool:
        return self._flags is not None

    def _begun_flags(self) -> int:
        if self._flags is None:
            raise invalid_call("the sprite has not begun; call Begin first")
        return self._flags

    def _use(self, texture: Interface) -> None:
        """Starts a run of this texture. Outside Begin and End, every draw comes here."""
        flags, size = self._begun_flags(), _size(texture)
        if texture not in self._textures:
            if not flags & D3DXSPRITE_DO_NOT_ADDREF_TEXTURE:
                texture.AddRef()
            self._textures[texture] = len(self._textures)
        self._runs.append((texture, len(self._vertices)))
        self._texture, self._size = texture, size

    def Draw(
        self, pTexture: IDirect3DTexture9, pSrcRect: Struct | Null = None, pCenter: Numbers | Null = None,
        pPosition: Numbers | Null = None,
        Color: int = 0xFFFFFFFF,
    ) -> int:  # fmt: skip
        if pTexture is not self._texture:
            self._use(pTexture)
        size, colour = self._size, Color & 0xFFFFFFFF if type(Color) is int else arguments.dword(Color, "Color")
        rect = (0, 0, size[0], size[1]) if pSrcRect is None else _rect(pSrcRect, size)
        x, y, z = position = _ORIGIN if pPosition is None else _vector(pPosition, "pPosition")
        try:
            if pCenter is not None:
                centre_x, centre_y, centre_z = _vector(pCenter, "pCenter")
                x, y, z = x - centre_x, y - centre_y, z - centre_z
            vertices = quads.quad(rect, size, x, y, z, colour)
            if self._needs_positions:
                self._positions += _pack_position(*position)
        except (struct.error, OverflowError, TypeError):
            raise wrong_type("each of pCenter and pPosition", "three numbers", pPosition) from None
        self._vertices += vertices
        return D3D_OK

    def draw_quads(self, texture: Interface, sprites: Floats, x: int, y: int, colour: int) -> None:
        """Queues many of ``quads.quad`` at once, moved by (x, y) and in this colour. This is how a font draws."""
        if texture is not self._texture:
            self._use(texture)
        moved = sprites + np.array((x, y, 0, 0, 0, 0), np.float32)
        moved.view(np.uint32)[..., 3] = colour
        self._vertices += moved.tobytes()
        if self._needs_positions:
            self._positions += moved[:, 0, :3].tobytes()

    def Flush(self) -> int:
        flags = self._begun_flags()
        try:
            if self._vertices:
                self._draw_batch(flags)
        finally:
            self._discard_batch()
        return D3D_OK

    def _draw_batch(self, flags: int) -> None:
        device, may_skip_anisotropy = self._device, not (flags & D3DXSPRITE_OBJECTSPACE or self._is_private)
        is_moved = len(self._transforms) > 1 or self._transforms[0] != _IDENTITY
        if is_moved or self._needs_positions or flags & D3DXSPRITE_SORT_TEXTURE and len(self._runs) > 1:
            with np.errstate(all="ignore"):
                matrices = np.frombuffer(b"".join(self._transforms.values()), np.float32).reshape(-1, 4, 4)
                may_skip_anisotropy = may_skip_anisotropy and not quads.is_squeezed(matrices)
                self._arrange(matrices if len(matrices) == 1 else self._for_each(matrices, [*self._transforms]), flags)
        # Anisotropic filtering adds nothing to such sprites, and in software it is slow and blurs them.
        skips_anisotropy = may_skip_anisotropy and device.GetSamplerState(0, D3DSAMP_MINFILTER) == D3DTEXF_ANISOTROPIC
        if skips_anisotropy:
            device.SetSamplerState(0, D3DSAMP_MINFILTER, D3DTEXF_LINEAR)
        try:
            self._draw_runs()
        finally:
            if skips_anisotropy:
                device.SetSamplerState(0, D3DSAMP_MINFILTER, D3DTEXF_ANISOTROPIC)

    def _for_each(self, values: ArrayLike, starts: list[int]) -> NDArray[Any]:
        """The value for each sprite, from those that hold from these bytes of the vertices on."""
        return np.repeat(values, np.diff([*starts, len(self._vertices)]) // quads.SPRITE_BYTES, axis=0)

    def _arrange(self, matrices: Floats, flags: int) -> None:
        """Moves the vertices and sorts the sprites, in place."""
        sprites, positions = quads.as_array(self._vertices), np.frombuffer(self._positions, "f4").reshape(-1, 1, 3)
        if flags & D3DXSPRITE_BILLBOARD:
            sprites[..., :3] = quads.as_billboards(sprites[..., :3], positions, matrices, self._world_view)
        else:
            sprites[..., :3] = quads.projected(sprites[..., :3], matrices)
        if not flags & (quads.DEPTH_SORTS | D3DXSPRITE_SORT_TEXTURE):
            return
        numbers = self._for_each([self._textures[each] for each, _ in self._runs], [start for _, start in self._runs])
        keys = [numbers] if flags & D3DXSPRITE_SORT_TEXTURE else []
        if flags & quads.DEPTH_SORTS:
            keys.append(quads.depth_keys(quads.projected(positions, matrices)[:, 0], self._world_view, flags))
        order, textures = np.lexsort(keys), list(self._textures)
        sprites[:], numbers = sprites[order], numbers[order]
        firsts = np.flatnonzero(np.diff(numbers, prepend=-1)).tolist()
        self._runs = [(textures[numbers[first]], first * quads.SPRITE_BYTES) for first in firsts]

    def _draw_runs(self) -> None:
        device, vertices, runs = self._device, self._vertices, self._runs
        device.SetFVF(quads.FVF)
        for following, (texture, start) in enumerate(runs, 1):
            end = runs[following][1] if following < len(runs) else len(vertices)
            device.SetTexture(0, texture)
            for first in range(start, end, _MOST_IN_ONE_DRAW):
                part = vertices[first : min(first + _MOST_IN_ONE_DRAW, end)]
                device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, len(part) // _TRIANGLE_BYTES, part, quads.VERTEX_BYTES)

    def _discard_batch(self) -> None:
        if not (self._flags or 0) & D3DXSPRITE_DO_NOT_ADDREF_TEXTURE:
            for texture in self._textures:
                texture.Release()
        self._start_batch()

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
