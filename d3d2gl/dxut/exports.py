"""The public names of ``d3d2gl.dxut``. ``python tests/api/test_exports.py`` writes the list from the imports."""

from d3d2gl.dxut.arcball import *
from d3d2gl.dxut.cameras import *
from d3d2gl.dxut.clock import *
from d3d2gl.dxut.devices import *
from d3d2gl.dxut.direction_widget import *
from d3d2gl.dxut.enumeration import *
from d3d2gl.dxut.gui.controls import *
from d3d2gl.dxut.gui.dialog import *
from d3d2gl.dxut.gui.edit_box import *
from d3d2gl.dxut.gui.elements import *
from d3d2gl.dxut.gui.fonts import *
from d3d2gl.dxut.gui.lists import *
from d3d2gl.dxut.gui.manager import *
from d3d2gl.dxut.gui.scroll_bar import *
from d3d2gl.dxut.gui.settings import *
from d3d2gl.dxut.helpers import *
from d3d2gl.dxut.loop import *
from d3d2gl.dxut.media import *
from d3d2gl.dxut.mesh import *
from d3d2gl.dxut.messages import *
from d3d2gl.dxut.state import *
from d3d2gl.dxut.text_helper import *

__all__ = [
    "CAM_CONTROLDOWN", "CAM_MOVE_BACKWARD", "CAM_MOVE_DOWN", "CAM_MOVE_FORWARD", "CAM_MOVE_UP", "CAM_RESET",
    "CAM_STRAFE_LEFT", "CAM_STRAFE_RIGHT", "CAM_UNKNOWN", "CBaseCamera", "CD3D9EnumAdapterInfo",
    "CD3D9EnumDSMSConflict", "CD3D9EnumDeviceInfo", "CD3D9EnumDeviceSettingsCombo", "CD3D9Enumeration", "CD3DArcBall",
    "CD3DSettingsDlg", "CDXUTButton", "CDXUTCheckBox", "CDXUTComboBox", "CDXUTControl", "CDXUTDialog",
    "CDXUTDialogResourceManager", "CDXUTDirectionWidget", "CDXUTEditBox", "CDXUTElement", "CDXUTListBox",
    "CDXUTPerfEventGenerator", "CDXUTRadioButton", "CDXUTScrollBar", "CDXUTSlider", "CDXUTStatic", "CDXUTTextHelper",
    "CDXUTTimer", "CDXUTXFileMesh", "CFirstPersonCamera", "CGrowableArray", "CModelViewerCamera", "DXUTBlendColor",
    "DXUTComboBoxItem", "DXUTCreateDevice", "DXUTCreateDeviceFromSettings", "DXUTCreateWindow",
    "DXUTD3D9DeviceSettings", "DXUTD3DFormatToString", "DXUTDeviceSettings", "DXUTDisplaySwitchingToREFWarning",
    "DXUTERR_CREATINGDEVICEOBJECTS", "DXUTERR_MEDIANOTFOUND", "DXUTERR_NOCOMPATIBLEDEVICES",
    "DXUTERR_RESETTINGDEVICEOBJECTS", "DXUTFindDXSDKMediaFileCch", "DXUTFontNode", "DXUTGetCubeMapViewMatrix",
    "DXUTGetD3D9BackBufferSurfaceDesc", "DXUTGetD3D9Device", "DXUTGetD3D9DeviceCaps", "DXUTGetD3D9Enumeration",
    "DXUTGetD3D9Object", "DXUTGetD3D9PresentParameters", "DXUTGetDeviceSettings", "DXUTGetDeviceStats",
    "DXUTGetElapsedTime", "DXUTGetExitCode", "DXUTGetFPS", "DXUTGetFrameStats", "DXUTGetGlobalTimer",
    "DXUTGetHINSTANCE", "DXUTGetHWND", "DXUTGetMediaSearchPath", "DXUTGetTime", "DXUTGetWindowClientRect",
    "DXUTGetWindowHeight", "DXUTGetWindowTitle", "DXUTGetWindowWidth", "DXUTInit", "DXUTIsActive", "DXUTIsKeyDown",
    "DXUTIsMouseButtonDown", "DXUTIsRenderingPaused", "DXUTIsTimePaused", "DXUTIsVsyncEnabled", "DXUTIsWindowed",
    "DXUTKillTimer", "DXUTListBoxItem", "DXUTMainLoop", "DXUTOutputDebugString", "DXUTOutputDebugStringA",
    "DXUTOutputDebugStringW", "DXUTPause", "DXUTRender3DEnvironment", "DXUTResetFrameworkState",
    "DXUTSETTINGSDLG_CANCEL", "DXUTSETTINGSDLG_FULLSCREEN", "DXUTSETTINGSDLG_MULTISAMPLE_TYPE", "DXUTSETTINGSDLG_OK",
    "DXUTSETTINGSDLG_PRESENT_INTERVAL", "DXUTSETTINGSDLG_RESOLUTION", "DXUTSETTINGSDLG_STATIC",
    "DXUTSETTINGSDLG_WINDOWED", "DXUTSetCallbackD3D9DeviceAcceptable", "DXUTSetCallbackD3D9DeviceCreated",
    "DXUTSetCallbackD3D9DeviceDestroyed", "DXUTSetCallbackD3D9DeviceLost", "DXUTSetCallbackD3D9DeviceReset",
    "DXUTSetCallbackD3D9FrameRender", "DXUTSetCallbackDeviceChanging", "DXUTSetCallbackFrameMove",
    "DXUTSetCallbackKeyboard", "DXUTSetCallbackMouse", "DXUTSetCallbackMsgProc", "DXUTSetConstantFrameTime",
    "DXUTSetCursorSettings", "DXUTSetHotkeyHandling", "DXUTSetMediaSearchPath", "DXUTSetMultimonSettings",
    "DXUTSetTimer", "DXUTSetWindow", "DXUTShutdown", "DXUTStaticWndProc", "DXUTTRACE", "DXUTToggleFullScreen",
    "DXUTToggleREF", "DXUTTrace", "DXUTWasKeyPressed", "DXUT_BeginPerfEvent", "DXUT_CONTROL_BUTTON",
    "DXUT_CONTROL_CHECKBOX", "DXUT_CONTROL_COMBOBOX", "DXUT_CONTROL_EDITBOX", "DXUT_CONTROL_LISTBOX",
    "DXUT_CONTROL_RADIOBUTTON", "DXUT_CONTROL_SCROLLBAR", "DXUT_CONTROL_SLIDER", "DXUT_CONTROL_STATIC",
    "DXUT_D3D9_DEVICE", "DXUT_ERR", "DXUT_ERR_MSGBOX", "DXUT_EndPerfEvent", "DXUT_PERFEVENTCOLOR",
    "DXUT_PERFEVENTCOLOR2", "DXUT_PERFEVENTCOLOR3", "DXUT_STATE_DISABLED", "DXUT_STATE_FOCUS", "DXUT_STATE_HIDDEN",
    "DXUT_STATE_MOUSEOVER", "DXUT_STATE_NORMAL", "DXUT_STATE_PRESSED", "DXUT_SetPerfMarker", "EVENT_BUTTON_CLICKED",
    "EVENT_CHECKBOX_CHANGED", "EVENT_COMBOBOX_SELECTION_CHANGED", "EVENT_EDITBOX_CHANGE", "EVENT_EDITBOX_STRING",
    "EVENT_LISTBOX_ITEM_DBLCLK", "EVENT_LISTBOX_SELECTION", "EVENT_LISTBOX_SELECTION_END", "EVENT_RADIOBUTTON_CHANGED",
    "EVENT_SLIDER_VALUE_CHANGED", "E_ABORT", "MAX_PATH", "MOUSE_LEFT_BUTTON", "MOUSE_MIDDLE_BUTTON",
    "MOUSE_RIGHT_BUTTON", "MOUSE_WHEEL", "SAFE_RELEASE",
]  # fmt: skip
