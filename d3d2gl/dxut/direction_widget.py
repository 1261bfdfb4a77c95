"""``CDXUTDirectionWidget``: a light's direction, which the mouse turns and an arrow shows."""

import math
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut.arcball import DOWNS, MOUSE_RIGHT_BUTTON, PRESSES, RELEASES, Turntable, capture
from d3d2gl.dxut.plain_states import set_plain_states

if TYPE_CHECKING:
    from d3d2gl.api.aliases import Numbers


def _arrow(sides: int = 20) -> np.ndarray[tuple[int, ...], np.dtype[np.float32]]:
    """The positions and normals of triangles: a dart that points from z = 0.5 to z = -0.5."""
    outline = np.array([(0, -0.5), (0.24, 0), (0.09, 0), (0.09, 0.5), (0, 0.5)])
    ring, side = np.array([(0, 1, 0, 0, 1, 1), (0, 0, 1, 1, 0, 1)])
    band, angle = np.arange(4)[:, None, None], (np.arange(sides)[:, None] + side) * math.tau / sides
    (radius, z), (wider, longer) = np.moveaxis(outline[band + ring], -1, 0), np.diff(outline, axis=0).T[:, band]
    x, y = np.cos(angle), np.sin(angle)
    columns = np.broadcast_arrays(radius * x, radius * y, z, longer * x, longer * y, -wider)
    return np.stack(columns, axis=-1).reshape(-1, 6).astype(np.float32)


class CDXUTDirectionWidget:
    _device: ClassVar[IDirect3DDevice9 | None] = None
    _ARROW = _arrow()

    def __init__(self) -> None:
        self._table, self._view = Turntable(), D3DXMatrixIdentity()
        self._radius, self._buttons = 1.0, MOUSE_RIGHT_BUTTON
        self.SetLightDirection((0, 1, 0))

    @staticmethod
    def StaticOnD3D9CreateDevice(pd3dDevice: IDirect3DDevice9) -> int:
        CDXUTDirectionWidget._device = pd3dDevice
        return S_OK

    @staticmethod
    def StaticOnD3D9LostDevice() -> None:
        """The arrow is drawn from memory, so nothing is lost."""

    @staticmethod
    def StaticOnD3D9DestroyDevice() -> None:
        CDXUTDirectionWidget._device = None

    def OnD3D9ResetDevice(self, pBackBufferSurfaceDesc: D3DSURFACE_DESC) -> int:
        self._table.ball.SetWindow(pBackBufferSurfaceDesc.Width, pBackBufferSurfaceDesc.Height)
        return S_OK

    def HandleMessages(self, hWnd: Window | None, uMsg: int, wParam: int, lParam: int) -> int:
        ball, place = self._table.ball, (GET_X_LPARAM(lParam), GET_Y_LPARAM(lParam))
        if PRESSES.get(uMsg, 0) & self._buttons:
            ball.OnBegin(*place)
            capture(hWnd)
        elif self._buttons and uMsg == WM_CAPTURECHANGED or RELEASES.get(uMsg, 0) & self._buttons:
            ball.OnEnd()
            ReleaseCapture()
        elif uMsg == WM_MOUSEMOVE and ball.IsBeingDragged():
            ball.OnMove(*place)
            self._table.follow(self._view)
        return int(uMsg in (*DOWNS, *RELEASES, WM_MOUSEMOVE, WM_CAPTURECHANGED))

    def OnRender9(self, color: "Numbers | int", pmView: "Numbers", pmProj: "Numbers", pEyePt: "Numbers") -> int:
        """Draws an arrow that points at the origin, lit from the eye."""
        if not (device := self._device):
            raise D3DError(E_FAIL, "OnRender9: call CDXUTDirectionWidget.StaticOnD3D9CreateDevice first")
        self._view, direction = D3DXMATRIX(pmView), self.GetLightDirection()
        up = (0, 1, 0) if math.hypot(direction.x, direction.z) > 1e-3 else (1, 0, 0)
        aim = np.reshape(D3DXMatrixLookAtLH((0, 0, 0), direction, up)[:], (4, 4))[:3, :3].T
        points, normals = self._ARROW[:, :3] @ aim, self._ARROW[:, 3:] @ aim
        facing = normals @ D3DXVec3Normalize(pEyePt)[:] / np.linalg.norm(normals, axis=1)
        vertices = np.zeros(len(points), fvf_dtype(D3DFVF_XYZ | D3DFVF_DIFFUSE))
        vertices["position"] = (0.2 * points + direction[:]) * self._radius
        rgb = np.outer(0.35 + 0.65 * facing.clip(0), D3DXCOLOR(color)[:3]).clip(0, 1) * 255
        vertices["diffuse"] = rgb.astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32) | 0xFF000000
        before = device.CreateStateBlock(D3DSBT_ALL)
        try:
            set_plain_states(device, D3DFVF_XYZ | D3DFVF_DIFFUSE, D3DTOP_SELECTARG2)
            device.SetTransform(D3DTS_WORLD, D3DXMatrixIdentity())
            device.SetTransform(D3DTS_VIEW, self._view)
            device.SetTransform(D3DTS_PROJECTION, pmProj)
            device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, len(vertices) // 3, vertices, vertices.itemsize)
        finally:
            before.Apply()
            before.Release()
        return S_OK

    def GetLightDirection(self) -> D3DXVECTOR3:
        return D3DXVec3TransformNormal(self._direction, self._table.rotation)

    def SetLightDirection(self, vDir: "Numbers") -> None:
        self._direction, self._table.rotation = D3DXVECTOR3(vDir), D3DXMatrixIdentity()

    def SetButtonMask(self, nRotate: int = MOUSE_RIGHT_BUTTON) -> None:
        self._buttons = nRotate

    def GetRadius(self) -> float:
        return self._radius

    def SetRadius(self, fRadius: float) -> None:
        self._radius = fRadius

    def IsBeingDragged(self) -> bool:
        return self._table.ball.IsBeingDragged()
