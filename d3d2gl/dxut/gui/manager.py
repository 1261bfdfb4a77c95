"""``CDXUTDialogResourceManager``: the device's objects that dialogs draw with, and their order for the Tab key."""

import weakref
from typing import TYPE_CHECKING

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut.gui.canvas import Brushes, Canvas, DXUTFontNode
from d3d2gl.dxut.helpers import SAFE_RELEASE, CGrowableArray, MaybeNone

if TYPE_CHECKING:
    from d3d2gl.dxut.gui.dialog import CDXUTDialog


class CDXUTDialogResourceManager:
    def __init__(self) -> None:
        self.m_Dialogs: CGrowableArray[CDXUTDialog] = CGrowableArray()
        self.canvases = weakref.WeakSet[Canvas]()
        self._fonts: list[DXUTFontNode] = []
        self._device: IDirect3DDevice9 | None = None
        self._brushes: Brushes | None = None

    def OnD3D9CreateDevice(self, pd3dDevice: IDirect3DDevice9) -> int:
        self.OnD3D9DestroyDevice()
        self._device = pd3dDevice
        self._create_fonts()
        return S_OK

    def OnD3D9ResetDevice(self) -> int:
        """What was lost is made again when it is next needed."""
        self.OnD3D9LostDevice()
        return S_OK

    def OnD3D9LostDevice(self) -> None:
        for canvas in self.canvases:
            canvas.clear()
        SAFE_RELEASE(self._brushes)
        self._brushes = None

    def OnD3D9DestroyDevice(self) -> None:
        self.OnD3D9LostDevice()
        for font in self._fonts:
            SAFE_RELEASE(font.pFont9)
            font.pFont9 = None
        self._device = None

    def GetD3D9Device(self) -> "IDirect3DDevice9 | MaybeNone":
        return self._device

    def brushes(self) -> Brushes:
        if not self._device:
            raise D3DError(E_FAIL, "OnRender: the dialog's manager has no device; call its OnD3D9CreateDevice first")
        self._brushes = self._brushes or Brushes(self._device)
        return self._brushes

    def MsgProc(self, hWnd: Window | None, uMsg: int, wParam: int, lParam: int) -> bool:
        """No message concerns it."""
        return False

    def _create_fonts(self) -> None:
        for font in self._fonts:
            if self._device and not font.pFont9:
                font.pFont9 = D3DXCreateFont(
                    self._device, font.nHeight, 0, font.nWeight, 1, False, DEFAULT_CHARSET, 0, 0, 0, font.strFace
                )

    def AddFont(self, strFaceName: str, height: int, weight: int) -> int:
        for index, font in enumerate(self._fonts):
            if (font.strFace.casefold(), font.nHeight, font.nWeight) == (strFaceName.casefold(), height, weight):
                return index
        self._fonts.append(DXUTFontNode(strFaceName, height, weight))
        self._create_fonts()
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

    def EnableKeyboardInputForAllDialogs(self) -> None:
        for dialog in self.m_Dialogs:
            dialog.EnableKeyboardInput(True)
