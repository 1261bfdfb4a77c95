"""``CD3DSettingsDlg``: the user's choice of size, full screen, multisampling and vsync."""

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut.devices import DXUTGetDeviceSettings, change_device
from d3d2gl.dxut.enumeration import DXUTGetD3D9Enumeration
from d3d2gl.dxut.gui.controls import CDXUTControl
from d3d2gl.dxut.gui.dialog import CDXUTDialog
from d3d2gl.dxut.gui.elements import WHITE
from d3d2gl.dxut.gui.manager import CDXUTDialogResourceManager
from d3d2gl.dxut.messages import is_repeat
from d3d2gl.dxut.state import DXUTGetD3D9Object, state

DXUTSETTINGSDLG_STATIC, DXUTSETTINGSDLG_OK, DXUTSETTINGSDLG_CANCEL = -1, 1, 2
DXUTSETTINGSDLG_WINDOWED, DXUTSETTINGSDLG_FULLSCREEN, DXUTSETTINGSDLG_RESOLUTION = 5, 6, 9
DXUTSETTINGSDLG_MULTISAMPLE_TYPE, DXUTSETTINGSDLG_PRESENT_INTERVAL = 17, 23

_WIDTH, _HEIGHT = 360, 264
_CHOICES = {
    DXUTSETTINGSDLG_RESOLUTION: "Size",
    DXUTSETTINGSDLG_MULTISAMPLE_TYPE: "Multisampling",
    DXUTSETTINGSDLG_PRESENT_INTERVAL: "Vertical sync",
}


class CD3DSettingsDlg:
    def __init__(self) -> None:
        self._dialog, self._is_active = CDXUTDialog(), False

    def Init(self, pManager: CDXUTDialogResourceManager) -> None:
        dialog = self._dialog
        dialog.Init(pManager, bRegisterDialog=False)
        dialog.EnableKeyboardInput(True)
        dialog.SetSize(_WIDTH, _HEIGHT)
        dialog.SetBackgroundColors(0xFF232B3A)
        dialog.SetFont(0, "Arial", 16, FW_NORMAL)
        dialog.SetFont(1, "Arial", 22, FW_BOLD)
        title = dialog.AddStatic(DXUTSETTINGSDLG_STATIC, "Display settings", 24, 18, 312, 26)
        title.GetElement(0).SetFont(1, WHITE, DT_LEFT | DT_VCENTER)
        for row, text in enumerate(("Mode", *_CHOICES.values())):
            label = dialog.AddStatic(DXUTSETTINGSDLG_STATIC, text, 24, 62 + 34 * row, 100, 24)
            label.GetElement(0).SetFont(0, 0xFFC3CBD9, DT_LEFT | DT_VCENTER)
        dialog.AddRadioButton(DXUTSETTINGSDLG_WINDOWED, 0, "Window", 126, 62, 100, 24)
        dialog.AddRadioButton(DXUTSETTINGSDLG_FULLSCREEN, 0, "Full screen", 230, 62, 106, 24)
        for row, ID in enumerate(_CHOICES, 1):
            dialog.AddComboBox(ID, 130, 62 + 34 * row, 206, 24)
        dialog.AddButton(DXUTSETTINGSDLG_OK, "OK", 130, 216, 98, 26, VK_RETURN, bIsDefault=True)
        dialog.AddButton(DXUTSETTINGSDLG_CANCEL, "Cancel", 238, 216, 98, 26)
        dialog.SetCallback(self._on_event)

    def GetDialogControl(self) -> CDXUTDialog:
        return self._dialog

    def IsActive(self) -> bool:
        return self._is_active

    def SetActive(self, bActive: bool) -> None:
        self._is_active = bool(bActive)
        self._dialog.ClearFocus()
        if bActive:
            self.Refresh()

    def Refresh(self) -> int:
        """Shows the device's settings."""
        if state.device:
            is_windowed = bool(state.settings.d3d9.pp.Windowed)
            self._dialog.GetRadioButton(DXUTSETTINGSDLG_FULLSCREEN - is_windowed).SetChecked(True)
            self._offer_sizes(is_windowed)
            self._offer_qualities()
            self._dialog.Refresh()
        return S_OK

    def _offer(self, ID: int, names: dict[object, str], chosen: object) -> None:
        box = self._dialog.GetComboBox(ID)
        box.RemoveAllItems()
        for data, name in names.items():
            box.AddItem(name, data)
        box.SetSelectedByData(chosen)
        box.SetDropHeight(20 * min(len(names), 8) - 24)  # It also scrolls to the chosen one.

    def _offer_sizes(self, is_windowed: bool) -> None:
        adapter = state.settings.d3d9.AdapterOrdinal
        desktop = DXUTGetD3D9Object().GetAdapterDisplayMode(adapter)
        now = state.sizes.get(is_windowed, (640, 480) if is_windowed else (desktop.Width, desktop.Height))
        sizes = {now, *((m.Width, m.Height) for m in DXUTGetD3D9Enumeration().GetAdapterInfo(adapter).displayModeList)}
        self._offer(DXUTSETTINGSDLG_RESOLUTION, {size: "{} × {}".format(*size) for size in sorted(sizes)}, now)

    def _offer_qualities(self) -> None:
        pp, combo = state.settings.d3d9.pp, DXUTGetD3D9Enumeration().GetDeviceSettingsCombo(state.settings.d3d9)
        kinds = {*(combo.multiSampleTypeList if combo else ())} - {D3DMULTISAMPLE_NONMASKABLE} | {pp.MultiSampleType}
        names: dict[object, str] = {n: {0: "Off", 1: "Non-maskable"}.get(n, f"{n} samples") for n in sorted(kinds)}
        self._offer(DXUTSETTINGSDLG_MULTISAMPLE_TYPE, names, pp.MultiSampleType)
        off, now = D3DPRESENT_INTERVAL_IMMEDIATE, pp.PresentationInterval
        on = D3DPRESENT_INTERVAL_DEFAULT if now == off else now
        self._offer(DXUTSETTINGSDLG_PRESENT_INTERVAL, {on: "On", off: "Off"}, now)

    def _on_event(self, event: int, ID: int, control: CDXUTControl, context: object) -> None:
        is_windowed = self._dialog.GetRadioButton(DXUTSETTINGSDLG_WINDOWED).GetChecked()
        if ID in (DXUTSETTINGSDLG_WINDOWED, DXUTSETTINGSDLG_FULLSCREEN):
            self._offer_sizes(is_windowed)
        elif ID in (DXUTSETTINGSDLG_OK, DXUTSETTINGSDLG_CANCEL):
            self.SetActive(False)
        if ID == DXUTSETTINGSDLG_OK:
            settings = DXUTGetDeviceSettings()
            size, samples, interval = (self._dialog.GetComboBox(each).GetSelectedData() for each in _CHOICES)
            pp = settings.d3d9.pp
            pp.Windowed, (pp.BackBufferWidth, pp.BackBufferHeight) = is_windowed, size
            pp.MultiSampleType, pp.PresentationInterval = samples, interval
            if samples:  # Multisampling allows nothing else.
                pp.SwapEffect, pp.Flags = D3DSWAPEFFECT_DISCARD, pp.Flags & ~D3DPRESENTFLAG_LOCKABLE_BACKBUFFER
            change_device(settings)

    def MsgProc(self, hWnd: Window | None, uMsg: int, wParam: int, lParam: int) -> bool:
        """Returns whether it used the message. F2 and Escape close it."""
        if uMsg == WM_KEYDOWN and wParam in (VK_F2, VK_ESCAPE):
            self._is_active &= is_repeat(lParam)
            self._dialog.ClearFocus()
            return True
        if (uMsg, wParam) == (WM_KEYDOWN, VK_RETURN) and self._dialog.GetButton(DXUTSETTINGSDLG_CANCEL).m_bHasFocus:
            self.SetActive(False)
            return True
        return self._dialog.MsgProc(hWnd, uMsg, wParam, lParam)

    def OnRender(self, fElapsedTime: float) -> None:
        """Draws the whole frame, so call it outside a scene."""
        device, size = self._dialog.GetManager().device(), state.back_buffer
        self._dialog.SetLocation(max(size.Width - _WIDTH, 0) // 2, max(size.Height - _HEIGHT, 0) * 2 // 5)
        device.Clear(0, None, D3DCLEAR_TARGET, 0xFF12161F, 1.0, 0)
        device.BeginScene()
        try:
            self._dialog.OnRender(fElapsedTime)
        finally:
            device.EndScene()

    def OnD3D9CreateDevice(self, pd3dDevice: IDirect3DDevice9) -> int:
        """The dialog's manager holds all that belongs to the device."""
        return S_OK

    def OnD3D9ResetDevice(self) -> int:
        return self.Refresh() if self._is_active else S_OK

    def OnD3D9LostDevice(self) -> None:
        """See ``OnD3D9CreateDevice``."""

    OnD3D9DestroyDevice = OnD3D9LostDevice
