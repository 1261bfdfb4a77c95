"""What all controls share, and the simple ones: statics, buttons, check boxes, radio buttons and sliders."""

from copy import deepcopy
from typing import TYPE_CHECKING, Any

import numpy as np

from d3d2gl import *
from d3d2gl.dxut.arcball import capture
from d3d2gl.dxut.gui.elements import *
from d3d2gl.dxut.helpers import MaybeNone, clamp, key_code
from d3d2gl.dxut.rectangles import Rect
from d3d2gl.dxut.state import state

if TYPE_CHECKING:
    from d3d2gl.dxut.gui.dialog import CDXUTDialog

EVENT_BUTTON_CLICKED, EVENT_COMBOBOX_SELECTION_CHANGED, EVENT_RADIOBUTTON_CHANGED = 0x101, 0x201, 0x301
EVENT_CHECKBOX_CHANGED, EVENT_SLIDER_VALUE_CHANGED = 0x401, 0x501
EVENT_EDITBOX_STRING, EVENT_EDITBOX_CHANGE = 0x601, 0x602
EVENT_LISTBOX_ITEM_DBLCLK, EVENT_LISTBOX_SELECTION, EVENT_LISTBOX_SELECTION_END = 0x701, 0x702, 0x703

CLICKS = WM_LBUTTONDOWN, WM_LBUTTONDBLCLK
#: How much of a colour is left after a thirtieth of a second.
_FADE_RATE = 0.6


def notches(wParam: int) -> int:
    return int(GET_WHEEL_DELTA_WPARAM(wParam) / WHEEL_DELTA)


def as_text(value: str | None) -> str:
    if value is not None and not isinstance(value, str):
        raise TypeError(f"a control's text must be a str, not {type(value).__name__}")
    return value or ""


class CDXUTControl:
    """A subclass overrides ``Render``, which draws through ``m_pDialog``, and the handlers that it needs."""

    m_Type = DXUT_CONTROL_BUTTON

    def __init__(self, pDialog: "CDXUTDialog | None" = None) -> None:
        self.m_pDialog: CDXUTDialog | MaybeNone = pDialog
        self.m_Elements: list[CDXUTElement] = []
        self.m_bVisible = self.m_bEnabled = True
        self.m_bMouseOver = self.m_bHasFocus = self.m_bIsDefault = self.m_bPressed = False
        self.m_x = self.m_y = self.m_width = self.m_height = self._id = self._hotkey = 0
        self.m_rcBoundingBox = Rect(0, 0, 0, 0)
        self._user_data: Any = None

    def OnInit(self) -> int:
        self.UpdateRects()
        return S_OK

    def UpdateRects(self) -> None:
        self.m_rcBoundingBox = Rect(self.m_x, self.m_y, self.m_x + self.m_width, self.m_y + self.m_height)

    def Refresh(self) -> None:
        self.m_bMouseOver = self.m_bHasFocus = False
        for element in self.m_Elements:
            element.Refresh()

    def Render(self, fElapsedTime: float) -> None:
        pass

    def MsgProc(self, uMsg: int, wParam: int, lParam: int) -> bool:
        return False

    def HandleKeyboard(self, uMsg: int, wParam: int, lParam: int) -> bool:
        return False

    def HandleMouse(self, uMsg: int, pt: POINT, wParam: int, lParam: int) -> bool:
        return False

    def OnHotkey(self) -> None:
        pass

    def CanHaveFocus(self) -> bool:
        return False

    def OnFocusIn(self) -> None:
        self.m_bHasFocus = True

    def OnFocusOut(self) -> None:
        self.m_bHasFocus = False

    def OnMouseEnter(self) -> None:
        self.m_bMouseOver = True

    def OnMouseLeave(self) -> None:
        self.m_bMouseOver = False

    def ContainsPoint(self, pt: POINT) -> bool:
        return self.m_rcBoundingBox.holds(pt)

    def SetEnabled(self, bEnabled: bool) -> None:
        self.m_bEnabled = bool(bEnabled)

    def GetEnabled(self) -> bool:
        return self.m_bEnabled

    def SetVisible(self, bVisible: bool) -> None:
        self.m_bVisible = bool(bVisible)

    def GetVisible(self) -> bool:
        return self.m_bVisible

    def GetType(self) -> int:
        return self.m_Type

    def SetID(self, ID: int) -> None:
        self._id = ID

    def GetID(self) -> int:
        return self._id

    def SetLocation(self, x: int, y: int) -> None:
        self.m_x, self.m_y = int(x), int(y)
        self.UpdateRects()

    def SetSize(self, width: int, height: int) -> None:
        self.m_width, self.m_height = int(width), int(height)
        self.UpdateRects()

    def SetHotkey(self, nHotkey: int | str) -> None:
        """``"K"`` does for a letter."""
        self._hotkey = key_code(nHotkey)

    def GetHotkey(self) -> int:
        return self._hotkey

    def SetUserData(self, pUserData: object) -> None:
        self._user_data = pUserData

    def GetUserData(self) -> Any:
        return self._user_data

    def SetTextColor(self, Color: int) -> None:
        self.m_Elements[0].FontColor.States[DXUT_STATE_NORMAL] = Color

    def GetElement(self, iElement: int) -> CDXUTElement:
        return self.m_Elements[iElement]

    def SetElement(self, iElement: int, pElement: CDXUTElement) -> int:
        self.m_Elements += [CDXUTElement() for _ in range(iElement + 1 - len(self.m_Elements))]
        self.m_Elements[iElement] = deepcopy(pElement)
        return S_OK

    def _state(self) -> int:
        if not self.m_bEnabled:
            return DXUT_STATE_DISABLED
        if self.m_bPressed:
            return DXUT_STATE_PRESSED
        if self.m_bMouseOver:
            return DXUT_STATE_MOUSEOVER
        return DXUT_STATE_FOCUS if self.m_bHasFocus else DXUT_STATE_NORMAL

    def _show(self, index: int, rect: Rect, look: int, seconds: float) -> None:
        element = self.m_Elements[index]
        if (tint := element.TextureColor).packed != tint.States[look]:
            tint.Blend(look, seconds, 0.0 if look == DXUT_STATE_PRESSED else _FADE_RATE)
        self.m_pDialog.draw_shape(element, rect)

    def _write(self, index: int, text: str, rect: Rect, look: int, seconds: float, shadow: bool = False) -> None:
        element = self.m_Elements[index]
        if (tint := element.FontColor).packed != tint.States[look]:
            tint.Blend(look, seconds, _FADE_RATE)
        self.m_pDialog.draw_text(text, element, rect, tint.packed, shadow)

    def _show_focus(self, index: int, seconds: float) -> None:
        look = DXUT_STATE_FOCUS if self.m_bHasFocus and self.m_bEnabled else DXUT_STATE_NORMAL
        self._show(index, self.m_rcBoundingBox, look, seconds)

    def _send(self, event: int, by_user: bool = True) -> None:
        if self.m_pDialog:
            self.m_pDialog.SendEvent(event, by_user, self)

    def _grab(self) -> None:
        capture(state.window)
        self.m_pDialog.RequestFocus(self)


class Focusable(CDXUTControl):
    def CanHaveFocus(self) -> bool:
        return self.m_bVisible and self.m_bEnabled


class CDXUTStatic(CDXUTControl):
    m_Type = DXUT_CONTROL_STATIC
    _text = ""

    def SetText(self, strText: str | None) -> int:
        self._text = as_text(strText)
        return S_OK

    def GetText(self) -> str:
        return self._text

    def GetTextCopy(self, bufferCount: int) -> str:
        """Returns the text, cut to ``bufferCount - 1`` characters."""
        return self._text[: bufferCount - 1]

    def ContainsPoint(self, pt: POINT) -> bool:
        return False

    def Render(self, fElapsedTime: float) -> None:
        self._write(0, self._text, self.m_rcBoundingBox, self._state(), fElapsedTime, shadow=True)


class CDXUTButton(Focusable, CDXUTStatic):
    m_Type = DXUT_CONTROL_BUTTON
    ContainsPoint = CDXUTControl.ContainsPoint

    def _activate(self) -> None:
        self._send(EVENT_BUTTON_CLICKED)

    def _give_up_focus(self) -> None:
        """Without keyboard input, the keys are the application's again after a click."""
        if not self.m_pDialog.m_bKeyboardInput:
            self.m_pDialog.ClearFocus()

    def OnHotkey(self) -> None:
        if self.m_pDialog.m_bKeyboardInput:
            self.m_pDialog.RequestFocus(self)
        self._activate()

    def HandleKeyboard(self, uMsg: int, wParam: int, lParam: int) -> bool:
        if wParam != VK_SPACE or uMsg not in (WM_KEYDOWN, WM_KEYUP):
            return False
        was_pressed, self.m_bPressed = self.m_bPressed, uMsg == WM_KEYDOWN
        if was_pressed and not self.m_bPressed:
            self._activate()
        return True

    def HandleMouse(self, uMsg: int, pt: POINT, wParam: int, lParam: int) -> bool:
        if uMsg in CLICKS and self.ContainsPoint(pt):
            self.m_bPressed = True
            self._grab()
            return True
        if uMsg == WM_LBUTTONUP and self.m_bPressed:
            self.m_bPressed = False
            ReleaseCapture()
            self._give_up_focus()
            if self.ContainsPoint(pt):
                self._activate()
            return True
        return False

    def Render(self, fElapsedTime: float) -> None:
        look = self._state()
        self._show(0, self.m_rcBoundingBox, look, fElapsedTime)
        self._show_focus(1, fElapsedTime)
        self._write(0, self._text, self.m_rcBoundingBox, look, fElapsedTime)


class CDXUTCheckBox(CDXUTButton):
    m_Type = DXUT_CONTROL_CHECKBOX
    _is_checked = False

    def UpdateRects(self) -> None:
        super().UpdateRects()
        whole = self.m_rcBoundingBox
        self._square = whole.column(whole.left, whole.height)
        margin = max(whole.height - 15, 0) // 2 if whole.height < 24 else whole.height // 6
        self._box = self._square.inset(margin, margin)
        self._label = whole._replace(left=whole.left + whole.height + 3)

    def ContainsPoint(self, pt: POINT) -> bool:
        return self.m_rcBoundingBox.holds(pt) or self._square.holds(pt)

    def GetChecked(self) -> bool:
        return self._is_checked

    def SetChecked(self, bChecked: bool) -> None:
        self._is_checked = bool(bChecked)
        self._send(EVENT_CHECKBOX_CHANGED, by_user=False)

    def _activate(self) -> None:
        self._is_checked = not self._is_checked
        self._send(EVENT_CHECKBOX_CHANGED)

    def _give_up_focus(self) -> None:
        """It keeps it, so that the space bar goes on to work it."""

    def Render(self, fElapsedTime: float) -> None:
        look = self._state()
        self._show(0, self._box, look, fElapsedTime)
        if self._is_checked:
            self._show(1, self._box, look, fElapsedTime)
        self._write(0, self._text, self._label, look, fElapsedTime, shadow=True)


class CDXUTRadioButton(CDXUTCheckBox):
    m_Type = DXUT_CONTROL_RADIOBUTTON
    _group = 0

    def SetButtonGroup(self, nButtonGroup: int) -> None:
        self._group = nButtonGroup

    def GetButtonGroup(self) -> int:
        return self._group

    def SetChecked(self, bChecked: bool, bClearGroup: bool = True) -> None:
        if bChecked and bClearGroup:
            self.m_pDialog.ClearRadioButtonGroup(self._group)
        self._is_checked = bool(bChecked)
        self._send(EVENT_RADIOBUTTON_CHANGED, by_user=False)

    def _activate(self) -> None:
        self.m_pDialog.ClearRadioButtonGroup(self._group)
        self._is_checked = True
        self._send(EVENT_RADIOBUTTON_CHANGED)


class CDXUTSlider(Focusable):
    m_Type = DXUT_CONTROL_SLIDER
    _least, _most, _value = 0, 100, 50
    #: From the mouse to the middle of the knob, during a drag.
    _grip = 0

    def UpdateRects(self) -> None:
        super().UpdateRects()
        whole = self.m_rcBoundingBox
        self._knob_x = whole.left + (self._value - self._least) * whole.width // max(self._most - self._least, 1)
        self._handle = whole.column(self._knob_x - whole.height // 2, whole.height)
        self._knob = self._handle.inset(*[max(whole.height - 14, 0) // 2] * 2)
        self._track = whole.band(whole.top + whole.height // 2 - 2, 4)
        self._filled = self._track._replace(right=self._knob_x)

    def ContainsPoint(self, pt: POINT) -> bool:
        return self.m_rcBoundingBox.holds(pt) or self._handle.holds(pt)

    def GetValue(self) -> int:
        return self._value

    def SetValue(self, nValue: int) -> None:
        self._move_to(int(nValue), by_user=False)

    def GetRange(self) -> tuple[int, int]:
        """Returns the least and the greatest value."""
        return self._least, self._most

    def SetRange(self, nMin: int, nMax: int) -> None:
        self._least, self._most = int(nMin), int(nMax)
        self.SetValue(self._value)

    def _move_to(self, value: int, by_user: bool = True) -> None:
        before, self._value = self._value, clamp(value, self._least, self._most)
        self.UpdateRects()
        if self._value != before:
            self._send(EVENT_SLIDER_VALUE_CHANGED, by_user)

    def _value_at(self, x: int) -> int:
        """In single precision, so that a pixel between two values gives the one that it does on Windows."""
        per_pixel = np.float32(self._most - self._least) / np.float32(max(self.m_width, 1))
        return int(0.5 + self._least + per_pixel * np.float32(x - self.m_x))

    def HandleKeyboard(self, uMsg: int, wParam: int, lParam: int) -> bool:
        span = self._most - self._least
        page = max(span // 10, 10)
        steps = {VK_LEFT: -1, VK_DOWN: -1, VK_RIGHT: 1, VK_UP: 1}
        steps |= {VK_NEXT: -page, VK_PRIOR: page, VK_HOME: -span, VK_END: span}
        if uMsg != WM_KEYDOWN or wParam not in steps:
            return False
        self._move_to(self._value + steps[wParam])
        return True

    def HandleMouse(self, uMsg: int, pt: POINT, wParam: int, lParam: int) -> bool:
        if uMsg in CLICKS and self.ContainsPoint(pt):
            is_on_knob, self.m_bPressed = self._handle.holds(pt), True
            self._grip = self._knob_x - pt.x if is_on_knob else 0
            self._grab()
            if not is_on_knob:
                self._move_to(self._value + (1 if pt.x > self._knob_x else -1))
        elif uMsg == WM_LBUTTONUP and self.m_bPressed:
            self.m_bPressed = False
            ReleaseCapture()
            self._send(EVENT_SLIDER_VALUE_CHANGED)
        elif uMsg == WM_MOUSEMOVE and self.m_bPressed:
            self._move_to(self._value_at(pt.x + self._grip))
        elif uMsg == WM_MOUSEWHEEL:
            self._move_to(self._value - notches(wParam))
        else:
            return False
        return True

    def Render(self, fElapsedTime: float) -> None:
        look = self._state()
        self._show(0, self._track, look, fElapsedTime)
        self._show(2, self._filled, look, fElapsedTime)
        self._show(1, self._knob, look, fElapsedTime)
