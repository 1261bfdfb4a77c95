"""``CDXUTDialogResourceManager``: the device's objects that dialogs draw with, and their order for the Tab key."""

from typing import TYPE_CHECKING

from d3d2gl import *
from d3d2gl.dxut.gui.canvas import Canvas
from d3d2gl.dxut.gui.fonts import DXUTFontNode
from d3d2gl.dxut.helpers import CGrowableArray, MaybeNone

if TYPE_CHECKING:
    from d3d2gl.dxut.gui.dialog import CDXUTDialog


class CDXUTDialogResourceManager:
    def __init__(self) -> None:
        self.m_Dialogs: CGrowableArray[CDXUTDialog] = CGrowableArray()
        self._fonts: list[DXUTFontNode] = []
        self._device: IDirect3DDevice9 | None = None
        self._canvases: dict[object, Canvas] = {}

    def _move_to(self, device: IDirect3DDevice9 | None) -> None:
        self.OnD3D9LostDevice()
        self._device = device
        for font in self._fonts:
            font.move_to(device)

    def OnD3D9CreateDevice(self, pd3dDevice: IDirect3DDevice9) -> int:
        self._move_to(pd3dDevice)
        return S_OK

    def OnD3D9ResetDevice(self) -> int:
        """What was lost is made again when it is next needed."""
        self.OnD3D9LostDevice()
        return S_OK

    def OnD3D9LostDevice(self) -> None:
        while self._canvases:
            self._canvases.popitem()[1].Release()

    def OnD3D9DestroyDevice(self) -> None:
        self._move_to(None)

    def GetD3D9Device(self) -> "IDirect3DDevice9 | MaybeNone":
        return self._device

    def device(self) -> IDirect3DDevice9:
        if not self._device:
            raise D3DError(E_FAIL, "OnRender: the dialog's manager has no device; call its OnD3D9CreateDevice first")
        return self._device

    def canvas_of(self, dialog: object) -> Canvas:
        return self._canvases.get(dialog) or self._canvases.setdefault(dialog, Canvas(self.device()))

    def MsgProc(self, hWnd: Window | None, uMsg: int, wParam: int, lParam: int) -> bool:
        """No message concerns it."""
        return False

    def AddFont(self, strFaceName: str, height: int, weight: int) -> int:
        for index, font in enumerate(self._fonts):
            if (font.strFace.casefold(), font.nHeight, font.nWeight) == (strFaceName.casefold(), height, weight):
                return index
        self._fonts.append(DXUTFontNode(strFaceName, height, weight))
        self._fonts[-1].move_to(self._device)
        return len(self._fonts) - 1

    def GetFontNode(self, iIndex: int) -> DXUTFontNode:
        return self._fonts[iIndex]

    def RegisterDialog(self, pDialog: "CDXUTDialog") -> bool:
        if pDialog not in self.m_Dialogs:
            self.m_Dialogs.append(pDialog)
        return True

    def UnregisterDialog(self, pDialog: "CDXUTDialog") -> None:
        if pDialog in self.m_Dialogs:
            self.m_Dialogs.remove(pDialog)
        if pDialog in self._canvases:
            self._canvases.pop(pDialog).Release()
