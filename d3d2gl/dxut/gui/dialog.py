"""``CDXUTDialog``: its controls, and who gets each message."""

import math
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from d3d2gl import *
from d3d2gl.d3dx import FW_NORMAL
from d3d2gl.dxut.arcball import capture
from d3d2gl.dxut.gui.controls import *
from d3d2gl.dxut.gui.edit_box import CDXUTEditBox
from d3d2gl.dxut.gui.elements import *
from d3d2gl.dxut.gui.lists import CDXUTComboBox, CDXUTListBox
from d3d2gl.dxut.gui.manager import CDXUTDialogResourceManager
from d3d2gl.dxut.gui.panel import Panel
from d3d2gl.dxut.helpers import MaybeNone
from d3d2gl.dxut.messages import KEY_MESSAGES, MOUSE_MESSAGES, mouse_point
from d3d2gl.dxut.rectangles import Rect
from d3d2gl.dxut.state import Callback

_C = TypeVar("_C", bound=CDXUTControl)


class CDXUTDialog(Panel):
    """Each ``Add`` method returns its control, which C gives through ``ppCreated``."""

    #: One control has the focus, among all dialogs.
    _focus: ClassVar[CDXUTControl | None] = None

    def __init__(self) -> None:
        super().__init__()
        self.m_bNonUserEvents, self.m_bKeyboardInput, self.m_bMouseInput = False, False, True
        self._controls: list[CDXUTControl] = []
        self._hovered: CDXUTControl | None = None
        self._is_caption_pressed, self._wheel = False, 0
        self._on_event = Callback[Callable[[int, int, Any, Any], object]]()

    def Init(self, pManager: CDXUTDialogResourceManager, bRegisterDialog: bool = True) -> None:
        self._manager = pManager
        if bRegisterDialog:
            pManager.RegisterDialog(self)
        self.SetFont(0, "Arial", 14, FW_NORMAL)

    def SetCallback(
        self, pCallback: Callable[[int, int, Any, Any], object] | None, pUserContext: object = None
    ) -> None:
        self._on_event.set(pCallback, pUserContext)

    def SendEvent(self, nEvent: int, bTriggeredByUser: bool, pControl: CDXUTControl) -> None:
        if bTriggeredByUser or self.m_bNonUserEvents:
            self._on_event(nEvent, pControl.GetID(), pControl)

    def EnableNonUserEvents(self, bEnable: bool) -> None:
        self.m_bNonUserEvents = bEnable

    def EnableKeyboardInput(self, bEnable: bool) -> None:
        self.m_bKeyboardInput = bEnable

    def EnableMouseInput(self, bEnable: bool) -> None:
        self.m_bMouseInput = bEnable

    def IsKeyboardInputEnabled(self) -> bool:
        return self.m_bKeyboardInput

    def OnRender(self, fElapsedTime: float) -> int:
        if self._is_visible:
            controls, focus = self._controls, CDXUTDialog._focus
            if focus and focus.m_pDialog is self:  # It comes last, so that an open list lies on top.
                controls = sorted(controls, key=lambda control: control is focus)
            self._render(controls, fElapsedTime)
        return S_OK

    # Controls

    def InitControl(self, pControl: CDXUTControl) -> int:
        self.GetManager()
        pControl.m_pDialog = self
        for index, element in self._defaults.get(pControl.GetType(), {}).items():
            pControl.SetElement(index, element)
        return pControl.OnInit()

    def AddControl(self, pControl: CDXUTControl) -> int:
        self.InitControl(pControl)
        self._controls.append(pControl)
        return S_OK

    def _add(
        self,
        kind: type[_C],
        ID: int,
        place: tuple[int, ...],
        is_default: bool,
        hotkey: int | str = 0,
        text: str | None = None,
    ) -> _C:
        control = kind(self)
        control.SetID(ID)
        control.SetLocation(*place[:2])
        control.SetSize(*place[2:])
        control.SetHotkey(hotkey)
        control.m_bIsDefault = is_default
        self.AddControl(control)
        if isinstance(control, CDXUTStatic):
            control.SetText(text)
        return control

    def AddStatic(
        self, ID: int, strText: str, x: int, y: int, width: int, height: int, bIsDefault: bool = False
    ) -> CDXUTStatic:
        """Returns the control."""
        return self._add(CDXUTStatic, ID, (x, y, width, height), bIsDefault, 0, strText)

    def AddButton(
        self, ID: int, strText: str, x: int, y: int, width: int, height: int, nHotkey: int | str = 0,
        bIsDefault: bool = False,
    ) -> CDXUTButton:  # fmt: skip
        """Returns the control."""
        return self._add(CDXUTButton, ID, (x, y, width, height), bIsDefault, nHotkey, strText)

    def AddCheckBox(
        self, ID: int, strText: str, x: int, y: int, width: int, height: int, bChecked: bool = False,
        nHotkey: int | str = 0, bIsDefault: bool = False,
    ) -> CDXUTCheckBox:  # fmt: skip
        """Returns the control."""
        box = self._add(CDXUTCheckBox, ID, (x, y, width, height), bIsDefault, nHotkey, strText)
        box.SetChecked(bChecked)
        return box

    def AddRadioButton(
        self, ID: int, nButtonGroup: int, strText: str, x: int, y: int, width: int, height: int, bChecked: bool = False,
        nHotkey: int | str = 0, bIsDefault: bool = False,
    ) -> CDXUTRadioButton:  # fmt: skip
        """Returns the control."""
        button = self._add(CDXUTRadioButton, ID, (x, y, width, height), bIsDefault, nHotkey, strText)
        button.SetButtonGroup(nButtonGroup)
        for _ in range(2):  # As on Windows, which shows in the events of EnableNonUserEvents.
            button.SetChecked(bChecked)
        return button

    def AddComboBox(
        self, ID: int, x: int, y: int, width: int, height: int, nHotKey: int | str = 0, bIsDefault: bool = False
    ) -> CDXUTComboBox:
        """Returns the control."""
        return self._add(CDXUTComboBox, ID, (x, y, width, height), bIsDefault, nHotKey)

    def AddSlider(
        self, ID: int, x: int, y: int, width: int, height: int, min: int = 0, max: int = 100, value: int = 50,
        bIsDefault: bool = False,
    ) -> CDXUTSlider:  # fmt: skip
        """Returns the control."""
        slider = self._add(CDXUTSlider, ID, (x, y, width, height), bIsDefault)
        slider.SetRange(min, max)
        slider.SetValue(value)
        return slider

    def AddEditBox(
        self, ID: int, strText: str | None, x: int, y: int, width: int, height: int, bIsDefault: bool = False
    ) -> CDXUTEditBox:
        """Returns the control."""
        return self._add(CDXUTEditBox, ID, (x, y, width, height), bIsDefault, 0, strText)

    def AddListBox(self, ID: int, x: int, y: int, width: int, height: int, dwStyle: int = 0) -> CDXUTListBox:
        """Returns the control."""
        box = self._add(CDXUTListBox, ID, (x, y, width, height), False)
        box.SetStyle(dwStyle)
        return box

    def GetControl(self, ID: int, nControlType: int | None = None) -> "CDXUTControl | MaybeNone":
        return next((c for c in self._controls if c.GetID() == ID and nControlType in (None, c.GetType())), None)

    def _get(self, ID: int, kind: type[_C]) -> "_C | MaybeNone":
        control = self.GetControl(ID, kind.m_Type)
        return control if isinstance(control, kind) else None

    def GetStatic(self, ID: int) -> "CDXUTStatic | MaybeNone":
        return self._get(ID, CDXUTStatic)

    def GetButton(self, ID: int) -> "CDXUTButton | MaybeNone":
        return self._get(ID, CDXUTButton)

    def GetCheckBox(self, ID: int) -> "CDXUTCheckBox | MaybeNone":
        return self._get(ID, CDXUTCheckBox)

    def GetRadioButton(self, ID: int) -> "CDXUTRadioButton | MaybeNone":
        return self._get(ID, CDXUTRadioButton)

    def GetComboBox(self, ID: int) -> "CDXUTComboBox | MaybeNone":
        return self._get(ID, CDXUTComboBox)

    def GetSlider(self, ID: int) -> "CDXUTSlider | MaybeNone":
        return self._get(ID, CDXUTSlider)

    def GetEditBox(self, ID: int) -> "CDXUTEditBox | MaybeNone":
        return self._get(ID, CDXUTEditBox)

    def GetListBox(self, ID: int) -> "CDXUTListBox | MaybeNone":
        return self._get(ID, CDXUTListBox)

    def GetControlAtPoint(self, pt: POINT) -> CDXUTControl | None:
        return next((c for c in self._controls if c.m_bEnabled and c.m_bVisible and c.ContainsPoint(pt)), None)

    def GetControlEnabled(self, ID: int) -> bool:
        return bool((control := self.GetControl(ID)) and control.GetEnabled())

    def SetControlEnabled(self, ID: int, bEnabled: bool) -> None:
        if control := self.GetControl(ID):
            control.SetEnabled(bEnabled)

    def ClearRadioButtonGroup(self, nGroup: int) -> None:
        for control in self._controls:
            if isinstance(control, CDXUTRadioButton) and control.GetButtonGroup() == nGroup:
                control.SetChecked(False, False)

    def ClearComboBox(self, ID: int) -> None:
        if box := self.GetComboBox(ID):
            box.RemoveAllItems()

    def RemoveControl(self, ID: int) -> None:
        if control := self.GetControl(ID):
            self.ClearFocus()
            self._controls.remove(control)

    def RemoveAllControls(self) -> None:
        if CDXUTDialog._focus in self._controls:
            self._move_focus(None)
        self._controls = []

    # The focus

    @staticmethod
    def _move_focus(control: CDXUTControl | None) -> None:
        if CDXUTDialog._focus:
            CDXUTDialog._focus.OnFocusOut()
        CDXUTDialog._focus = control
        if control:
            control.OnFocusIn()

    @staticmethod
    def ClearFocus() -> None:
        CDXUTDialog._move_focus(None)
        ReleaseCapture()

    def RequestFocus(self, pControl: CDXUTControl) -> None:
        if pControl is not CDXUTDialog._focus and pControl.CanHaveFocus():
            self._move_focus(pControl)

    def FocusDefaultControl(self) -> None:
        if default := next((control for control in self._controls if control.m_bIsDefault), None):
            self.ClearFocus()
            self._move_focus(default)

    def Refresh(self) -> None:
        self._move_focus(None)
        self._hovered = None
        for control in self._controls:
            control.Refresh()
        if self.m_bKeyboardInput:
            self.FocusDefaultControl()

    def _cycle_focus(self, forwards: bool) -> bool:
        """One dialog goes round and round. Several are gone through once, and then nothing has the focus."""
        focus, registered = CDXUTDialog._focus, self.GetManager().m_Dialogs
        if focus and focus.m_pDialog is not self:
            return False
        dialogs = [dialog for dialog in (registered if self in registered else [self]) if dialog._controls]
        order = [control for dialog in dialogs for control in dialog._controls][:: 1 if forwards else -1]
        if focus in order:
            start = order.index(focus) + 1
            order = order[start:] + (order[:start] if len(dialogs) == 1 else [])
        able = (c for c in order if c is focus or c.m_pDialog.m_bKeyboardInput and c.CanHaveFocus())
        if (following := next(able, None)) is not focus:
            self._move_focus(following)
        return bool(focus or following) or len(dialogs) != 1

    # Messages

    def _listener(self) -> CDXUTControl | None:
        focus = CDXUTDialog._focus
        return focus if focus and focus.m_pDialog is self and focus.m_bEnabled and focus.m_bVisible else None

    def MsgProc(self, hWnd: Window | None, uMsg: int, wParam: int, lParam: int) -> bool:
        if self._is_visible and self._has_caption and self._handle_caption(hWnd, uMsg, lParam):
            return True
        if self._is_minimised or not self._is_visible:
            return False
        if (listener := self._listener()) and listener.MsgProc(uMsg, wParam, lParam):
            return True
        if uMsg in KEY_MESSAGES:
            return self._handle_key(uMsg, wParam, lParam)
        if uMsg in MOUSE_MESSAGES and self.m_bMouseInput:
            point, (left, top) = mouse_point(hWnd, uMsg, lParam), self._origin()
            return self._handle_mouse(uMsg, POINT(point.x - left, point.y - top), wParam, lParam)
        if uMsg in (WM_SIZE, WM_MOVE):
            self._hover(None)
        elif uMsg == WM_ACTIVATEAPP and listener:
            (listener.OnFocusIn if wParam else listener.OnFocusOut)()
        return False

    def _handle_caption(self, hWnd: Window | None, uMsg: int, lParam: int) -> bool:
        is_inside = Rect(0, 0, self._width, self._caption_height).moved(self._x, self._y).holds(MAKEPOINTS(lParam))
        if uMsg in CLICKS and is_inside:
            self._is_caption_pressed = True
            capture(hWnd)
            return True
        if uMsg in (WM_LBUTTONUP, WM_CAPTURECHANGED) and self._is_caption_pressed:
            self._is_caption_pressed, is_click = False, is_inside and uMsg == WM_LBUTTONUP
            self._is_minimised ^= is_click
            ReleaseCapture()
            return is_click
        return False

    def _handle_key(self, uMsg: int, wParam: int, lParam: int) -> bool:
        if (listener := self._listener()) and listener.HandleKeyboard(uMsg, wParam, lParam):
            return True
        if uMsg != WM_KEYDOWN:
            return False
        if not isinstance(CDXUTDialog._focus, CDXUTEditBox):
            for control in self._controls:
                if control.GetHotkey() == wParam and control.m_bEnabled:
                    control.OnHotkey()
                    return True
        if self.m_bKeyboardInput and wParam == VK_TAB:
            return self._cycle_focus(GetKeyState(VK_SHIFT) >= 0)
        if self.m_bKeyboardInput and CDXUTDialog._focus and wParam in (VK_RIGHT, VK_DOWN, VK_LEFT, VK_UP):
            return self._cycle_focus(wParam in (VK_RIGHT, VK_DOWN))
        return False

    def _handle_mouse(self, uMsg: int, point: POINT, wParam: int, lParam: int) -> bool:
        if uMsg == WM_MOUSEWHEEL:  # A touchpad sends parts of notches, which have to add up.
            turned = self._wheel + GET_WHEEL_DELTA_WPARAM(wParam)
            self._wheel, wParam = int(math.fmod(turned, WHEEL_DELTA)), MAKEWPARAM(LOWORD(wParam), turned)
        if (listener := self._listener()) and listener.HandleMouse(uMsg, point, wParam, lParam):
            return True
        control = self.GetControlAtPoint(point)
        if control and control.HandleMouse(uMsg, point, wParam, lParam):
            return True
        if not control and uMsg == WM_LBUTTONDOWN and CDXUTDialog._focus in self._controls:
            self._move_focus(None)
        elif uMsg == WM_MOUSEMOVE:
            self._hover(control)
        return False

    def _hover(self, control: CDXUTControl | None) -> None:
        if control is not self._hovered:
            if self._hovered:
                self._hovered.OnMouseLeave()
            self._hovered = control
            if control:
                control.OnMouseEnter()
