"""What the demos on DXUT share: its callbacks, a camera, the settings dialog, and a panel that lays itself out."""

from _common import HEIGHT, WIDTH, Workshop
from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut import *

PANEL_WIDTH, MARGIN, SHADE = 156, 10, 0xC8141A24
WALKING = "Drag to look round, and move with W, A, S, D, Q and E"


def walker(eye, at, reach, lowest):
    """A camera that stays above the ground and near the middle."""
    camera = CFirstPersonCamera()
    camera.SetViewParams(eye, at)
    camera.SetRotateButtons(True, False, False)
    camera.SetScalers(0.004, 5.0)
    camera.SetDrag(True)
    camera.SetClipToBoundary(True, (-reach, lowest, -reach), (reach, reach, reach))
    return camera


class Dial:
    """A slider for a real number, below a label that shows it."""

    def __init__(self, label: CDXUTStatic, slider: CDXUTSlider, template: str, step: float):
        self._label, self._slider, self._template, self._step = label, slider, template, step
        slider.SetUserData(self.update_label)
        self.update_label()

    @property
    def value(self):
        return self._slider.GetValue() * self._step

    def update_label(self):
        self._label.SetText(self._template.format(self.value))


class Sample(Workshop):
    """A window, its device and a panel of controls, for a ``with`` block. A control's user data is its action."""

    def __init__(self, title: str, camera: CBaseCamera, caption: str, near=0.5, far=100.0, multisample=True):
        self.camera, self.caption, self._clip, self._multisample = camera, caption, (near, far), multisample
        #: Also follows the mouse, if there is one.
        self.light: CDXUTDirectionWidget | None = None
        self._manager, self._settings, self._panel = CDXUTDialogResourceManager(), CD3DSettingsDlg(), CDXUTDialog()
        self._captions = CDXUTDialog()
        self._settings.Init(self._manager)
        self._captions.Init(self._manager)
        self._captions.SetBackgroundColors(0, 0, SHADE, SHADE)
        self._captions.AddStatic(0, "", 8, 0, 0, 0).GetElement(0).dwTextFormat = DT_LEFT | DT_BOTTOM
        self._panel.Init(self._manager)
        for dialog in self._panel, self._captions:
            dialog.SetFont(0, "Arial", 16, FW_NORMAL)
        self._panel.SetCallback(self._on_control)
        self._panel.SetBackgroundColors(SHADE)
        self._panel.EnableCaption(True)
        self._panel.SetCaptionText(title)
        self._panel.GetDefaultElement(DXUT_CONTROL_STATIC, 0).dwTextFormat = DT_LEFT | DT_BOTTOM
        self._bottom = MARGIN - 2
        self._until_reset = []

        DXUTSetCallbackDeviceChanging(self._on_changing)
        DXUTSetCursorSettings(True, True)
        DXUTCreateWindow(title)
        DXUTCreateDevice(True, WIDTH, HEIGHT)
        super().__init__(DXUTGetD3D9Device())
        self._manager.OnD3D9CreateDevice(self.device)
        DXUTSetCallbackD3D9DeviceDestroyed(self._on_destroyed)

    def __exit__(self, *exception):
        DXUTResetFrameworkState()

    def _row(self, height):
        self._bottom += height + 4
        return MARGIN, self._bottom - height - 4, PANEL_WIDTH - 2 * MARGIN, height

    def button(self, text, action, key: int | str = 0):
        self._panel.AddButton(0, text, *self._row(22), key).SetUserData(action)

    def switch(self, text, is_on, key: int | str = 0):
        return self._panel.AddCheckBox(0, text, *self._row(18), is_on, key)

    def choice(self, names, key: int | str = 0):
        box = self._panel.AddComboBox(0, *self._row(22), key)
        for name in names:
            box.AddItem(name, name)
        return box

    def dial(self, template, least, most, value, step):
        label, (left, top, width, height) = self._panel.AddStatic(0, "", *self._row(15)), self._row(14)
        steps = (round(number / step) for number in (least, most, value))
        return Dial(label, self._panel.AddSlider(0, left + 4, top - 2, width - 8, height + 2, *steps), template, step)

    def until_reset(self, interface):
        """Has something in ``D3DPOOL_DEFAULT`` released when the device is lost."""
        self._until_reset.append(interface)
        return interface

    def run(self, draw, reset=lambda width, height: None):
        """Calls ``reset`` now and after each change of the device, and ``draw(seconds)`` in each frame's scene."""
        self._bottom += 4
        self.button("Full screen (F11)", DXUTToggleFullScreen, VK_F11)
        self.button("Settings (F2)", lambda: self._settings.SetActive(True), VK_F2)
        self._panel.SetSize(PANEL_WIDTH, self._panel.GetCaptionHeight() + self._bottom + MARGIN - 4)
        DXUTSetCallbackD3D9DeviceReset(self._on_reset, reset)
        DXUTSetCallbackD3D9DeviceLost(self._on_lost)
        DXUTSetCallbackMsgProc(self._on_message)
        DXUTSetCallbackFrameMove(lambda time, seconds, _: self.camera.FrameMove(seconds))
        DXUTSetCallbackD3D9FrameRender(self._on_render, draw)
        self._on_reset(self.device, DXUTGetD3D9BackBufferSurfaceDesc(), reset)
        DXUTGetGlobalTimer().Reset()
        DXUTMainLoop()

    def _on_control(self, event: int, number: int, control: CDXUTControl, _):
        if action := control.GetUserData():
            action()
        if not control.m_bPressed and not isinstance(control, CDXUTComboBox):
            self._panel.ClearFocus()  # The wheel and the arrow keys are the camera's again.

    def _on_changing(self, settings: DXUTDeviceSettings, _):
        settings.d3d9.pp.AutoDepthStencilFormat = D3DFMT_D24S8
        kinds = DXUTGetD3D9Enumeration().GetDeviceSettingsCombo(settings.d3d9).multiSampleTypeList
        if self._multisample and not DXUTGetD3D9Device() and D3DMULTISAMPLE_4_SAMPLES in kinds:
            settings.d3d9.pp.MultiSampleType = D3DMULTISAMPLE_4_SAMPLES
        return True

    def _on_reset(self, device: IDirect3DDevice9, size: D3DSURFACE_DESC, reset):
        self._manager.OnD3D9ResetDevice()
        for helper in self._helpers():
            helper.OnResetDevice()
        self._panel.SetLocation(size.Width - PANEL_WIDTH - 8, 8)
        self._captions.SetLocation(0, size.Height - 72)
        self._captions.SetSize(size.Width, 72)
        self._captions.GetStatic(0).SetSize(size.Width, 66)
        self.camera.SetProjParams(D3DX_PI / 4, size.Width / size.Height, *self._clip)
        if isinstance(self.camera, CModelViewerCamera):
            self.camera.SetWindow(size.Width, size.Height)
        if self.light:
            self.light.OnD3D9ResetDevice(size)
            CDXUTDirectionWidget.StaticOnD3D9CreateDevice(device)
        self.filter_linearly()
        reset(size.Width, size.Height)

    def _helpers(self):
        return [interface for interface in self._owned if hasattr(interface, "OnLostDevice")]

    def _on_lost(self, _):
        self._manager.OnD3D9LostDevice()
        for helper in self._helpers():
            helper.OnLostDevice()
        while self._until_reset:
            self._until_reset.pop().Release()

    def _on_destroyed(self, _):
        self._manager.OnD3D9DestroyDevice()
        CDXUTDirectionWidget.StaticOnD3D9DestroyDevice()
        self.release()

    def _on_message(self, window: Window, message: int, wParam: int, lParam: int, _):
        if self._settings.IsActive():
            return 0, self._settings.MsgProc(window, message, wParam, lParam)
        if self._panel.MsgProc(window, message, wParam, lParam):
            return 0, True
        for listener in filter(None, (self.light, self.camera)):
            listener.HandleMessages(window, message, wParam, lParam)
        return 0, False

    def _on_render(self, device: IDirect3DDevice9, time: float, seconds: float, draw):
        if self._settings.IsActive():
            self._settings.OnRender(seconds)
            return
        device.BeginScene()
        device.SetTransform(D3DTS_VIEW, self.camera.GetViewMatrix())
        device.SetTransform(D3DTS_PROJECTION, self.camera.GetProjMatrix())
        draw(seconds)
        self._captions.GetStatic(0).SetText(f"{self.caption}\n{DXUTGetFrameStats(True)}")
        self._captions.OnRender(seconds)
        self._panel.OnRender(seconds)
        device.EndScene()
