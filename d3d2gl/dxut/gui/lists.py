"""The combo box and the list box."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from d3d2gl import *
from d3d2gl.dxut.gui.controls import *
from d3d2gl.dxut.gui.elements import *
from d3d2gl.dxut.gui.scroll_bar import CDXUTScrollBar
from d3d2gl.dxut.helpers import MaybeNone, clamp
from d3d2gl.dxut.messages import is_repeat
from d3d2gl.dxut.rectangles import Rect

if TYPE_CHECKING:
    from d3d2gl.dxut.gui.dialog import CDXUTDialog

_ROWS_PER_NOTCH = 3


@dataclass(eq=False)
class DXUTListBoxItem:
    strText: str
    pData: Any = None
    bSelected: bool = False


DXUTComboBoxItem = DXUTListBoxItem


class ItemList(Focusable):
    """Rows of text beside a scroll bar."""

    #: The element of the rows. The next one is that of a selected row.
    _ROW_ELEMENT = 0

    def __init__(self, pDialog: "CDXUTDialog | None" = None) -> None:
        super().__init__(pDialog)
        self._items: list[DXUTListBoxItem] = []
        self._selected, self._bar, self._bar_width = -1, CDXUTScrollBar(pDialog), 16
        self._rows, self._laid_out_height = Rect(0, 0, 0, 0), 0

    def OnInit(self) -> int:
        self.m_pDialog.InitControl(self._bar)
        return super().OnInit()

    def GetScrollBarWidth(self) -> int:
        return self._bar_width

    def SetScrollBarWidth(self, nWidth: int) -> None:
        self._bar_width = nWidth
        self.UpdateRects()

    def GetItem(self, nIndex: int) -> "DXUTListBoxItem | MaybeNone":
        return self._items[nIndex] if 0 <= nIndex < len(self._items) else None

    def RemoveAllItems(self) -> None:
        self._items.clear()
        self._count_items()

    def _count_items(self) -> None:
        self._bar.SetTrackRange(0, len(self._items))
        self._selected = min(self._selected, len(self._items) - 1)

    def _row_height(self) -> int:
        if not self.m_Elements:
            return 1
        return abs(self.m_pDialog.GetFont(self.m_Elements[self._ROW_ELEMENT].iFont).nHeight) or 14

    def _place_rows(self, rows: Rect, bar: Rect) -> None:
        self._rows = rows
        self._bar.SetLocation(bar.left, bar.top)
        self._bar.SetSize(bar.width, bar.height)
        self._laid_out_height = height = self._row_height()
        self._bar.SetPageSize(max(rows.height // height, 0))
        self._bar.ShowItem(self._selected)

    def _shown(self) -> range:
        first = self._bar.GetTrackPos()
        return range(first, min(first + self._bar.GetPageSize(), len(self._items)))

    def _index_at(self, y: int) -> int:
        return self._bar.GetTrackPos() + int((y - self._rows.top) / self._row_height())

    def _is_highlighted(self, index: int) -> bool:
        raise NotImplementedError

    def _show_rows(self, panel: Rect, margin: int, seconds: float) -> None:
        look, height = DXUT_STATE_NORMAL if self.m_bEnabled else DXUT_STATE_DISABLED, self._row_height()
        if height != self._laid_out_height:  # The font has changed.
            self.UpdateRects()
        self._show(self._ROW_ELEMENT, panel, look, seconds)
        left, top = self._rows[:2]
        right = self._bar.m_x - margin  # Text may run on beyond where a click counts.
        for place, index in enumerate(self._shown()):
            row, element = Rect(left, top + place * height, right, top + (place + 1) * height), self._ROW_ELEMENT
            if self._is_highlighted(index):
                element += 1
                self._show(element, row.inset(-margin, 0), look, seconds)
            self._write(element, self._items[index].strText, row, look, seconds)
        self._bar.m_bEnabled = self.m_bEnabled
        self._bar.Render(seconds)


class CDXUTComboBox(ItemList, CDXUTButton):
    m_Type = DXUT_CONTROL_COMBOBOX
    _ROW_ELEMENT = 2
    _drop_height, _is_open = 100, False
    #: The row that the mouse or the keys are at.
    _pointed = -1

    def UpdateRects(self) -> None:
        super().UpdateRects()
        whole = self.m_rcBoundingBox
        self._arrow = whole.column(whole.right - 22, 22)
        self._label = whole._replace(left=whole.left + 7, right=whole.right - 18)
        # Rows lie where Microsoft's do, so that a recorded click picks the same item.
        drop = whole.band(whole.top + whole.height * 9 // 10, whole.height + self._drop_height)
        self._drop = drop = drop._replace(right=whole.right - whole.height - self._bar_width)
        self._panel = drop._replace(top=whole.bottom + 1, right=drop.right + self._bar_width)
        bar = drop.column(drop.right, self._bar_width)._replace(top=drop.top + 2)
        self._place_rows(drop.inset(drop.width // 10, drop.height // 10), bar)

    def SetDropHeight(self, nHeight: int) -> None:
        self._drop_height = nHeight
        self.UpdateRects()

    def SetTextColor(self, Color: int) -> None:
        super().SetTextColor(Color)
        self.m_Elements[self._ROW_ELEMENT].FontColor.States[DXUT_STATE_NORMAL] = Color

    def AddItem(self, strText: str, pData: object = None) -> int:
        self._items.append(DXUTComboBoxItem(as_text(strText), pData))
        self._count_items()
        if len(self._items) == 1:
            self.SetSelectedByIndex(0)
        return S_OK

    def RemoveItem(self, index: int) -> None:
        if self.GetItem(index):
            del self._items[index]
            self._count_items()

    def _count_items(self) -> None:
        super()._count_items()
        self._pointed = min(self._pointed, len(self._items) - 1)

    def GetNumItems(self) -> int:
        return len(self._items)

    def FindItem(self, strText: str, iStart: int = 0) -> int:
        return next((i for i, item in enumerate(self._items) if i >= iStart and item.strText == strText), -1)

    def ContainsItem(self, strText: str, iStart: int = 0) -> bool:
        return self.FindItem(strText, iStart) >= 0

    def GetItemData(self, item: int | str) -> Any:
        """Takes an index or a text."""
        found = self.GetItem(self.FindItem(item) if isinstance(item, str) else item)
        return found.pData if found else None

    def GetSelectedIndex(self) -> int:
        return self._selected

    def GetSelectedItem(self) -> "DXUTComboBoxItem | MaybeNone":
        return self.GetItem(self._selected)

    def GetSelectedData(self) -> Any:
        return self.GetItemData(self._selected)

    def SetSelectedByIndex(self, index: int) -> int:
        """Returns ``E_INVALIDARG`` if there is no such item. Applications try one, and keep the selection if not."""
        if not self.GetItem(index):
            return E_INVALIDARG
        self._select(index, by_user=False)
        return S_OK

    def SetSelectedByText(self, strText: str) -> int:
        """Returns ``E_FAIL`` if there is no such item."""
        return E_FAIL if self.SetSelectedByIndex(self.FindItem(strText)) else S_OK

    def SetSelectedByData(self, pData: object) -> int:
        """Returns ``E_FAIL`` if there is no such item."""
        index = next((i for i, item in enumerate(self._items) if item.pData is pData or item.pData == pData), -1)
        return E_FAIL if self.SetSelectedByIndex(index) else S_OK

    def _select(self, index: int, by_user: bool = True) -> None:
        self._pointed = self._selected = index
        self._send(EVENT_COMBOBOX_SELECTION_CHANGED, by_user)

    def _step(self, step: int) -> None:
        if step and self.GetItem(self._pointed + step):
            self._pointed = self._selected = self._pointed + step
            if not self._is_open:
                self._send(EVENT_COMBOBOX_SELECTION_CHANGED)

    def _close(self) -> None:
        self._is_open = False
        self._give_up_focus()

    def _activate(self) -> None:
        self._select((self._selected + 1) % len(self._items))

    def OnHotkey(self) -> None:
        if self._items and not self._is_open:
            super().OnHotkey()

    def OnFocusOut(self) -> None:
        super().OnFocusOut()
        self._is_open = False

    def HandleKeyboard(self, uMsg: int, wParam: int, lParam: int) -> bool:
        if uMsg != WM_KEYDOWN:
            return False
        if wParam == VK_RETURN and self._is_open:
            if self._pointed != self._selected:
                self._select(self._pointed)
            self._close()
        elif wParam == VK_F4 and not is_repeat(lParam):
            self._is_open = not self._is_open
            if not self._is_open:
                self._send(EVENT_COMBOBOX_SELECTION_CHANGED)
                self._close()
        elif wParam in (VK_LEFT, VK_UP, VK_RIGHT, VK_DOWN):
            self._step(-1 if wParam in (VK_LEFT, VK_UP) else 1)
        else:
            return wParam == VK_F4
        return True

    def _row_under(self, pt: POINT) -> int | None:
        return index if self._rows.holds(pt) and (index := self._index_at(pt.y)) in self._shown() else None

    def _click(self, pt: POINT) -> bool:
        if self.ContainsPoint(pt):
            self._grab()
            self.m_bPressed, self._is_open = True, not self._is_open
            if not self._is_open:
                self._close()
        elif self._is_open and self._drop.holds(pt):
            if (index := self._row_under(pt)) is not None:
                self._select(index)
                self._close()
        else:
            if self._is_open:
                self._select(self._selected)
            self.m_bPressed = False
            self._close()
            return False
        return True

    def HandleMouse(self, uMsg: int, pt: POINT, wParam: int, lParam: int) -> bool:
        # As on Windows, the bar of a closed list takes clicks, but here never those for a control that lies there.
        is_covered = uMsg in CLICKS and not self._is_open and self.m_pDialog.GetControlAtPoint(pt) not in (None, self)
        if not is_covered and self._bar.HandleMouse(uMsg, pt, wParam, lParam):
            return True
        if uMsg in CLICKS:
            return self._click(pt)
        if uMsg == WM_MOUSEMOVE and self._is_open and self._drop.holds(pt):
            self._pointed = self._pointed if (index := self._row_under(pt)) is None else index
        elif uMsg == WM_LBUTTONUP and self.m_bPressed:
            ReleaseCapture()
            self.m_bPressed = not self.ContainsPoint(pt)
            return not self.m_bPressed
        elif uMsg == WM_MOUSEWHEEL and self._is_open:
            self._bar.Scroll(-notches(wParam) * _ROWS_PER_NOTCH)
        elif uMsg == WM_MOUSEWHEEL:
            self._step(clamp(-notches(wParam), -1, 1))
        else:
            return False
        return True

    def _is_highlighted(self, index: int) -> bool:
        return index == self._pointed

    def _state(self) -> int:
        if not self.m_bEnabled:
            return DXUT_STATE_DISABLED
        return DXUT_STATE_MOUSEOVER if self._is_open or self.m_bMouseOver else DXUT_STATE_NORMAL

    def Render(self, fElapsedTime: float) -> None:
        look = self._state()
        self._show(0, self.m_rcBoundingBox, look, fElapsedTime)
        self._show(1, self._arrow, look, fElapsedTime)
        self._show_focus(4, fElapsedTime)
        if self._selected >= 0:
            self._write(0, self._items[self._selected].strText, self._label, look, fElapsedTime)
        if self._is_open:
            self._show_rows(self._panel, 4, fElapsedTime)


class CDXUTListBox(ItemList):
    m_Type = DXUT_CONTROL_LISTBOX
    MULTISELECTION = 1
    _style, _border, _margin = 0, 6, 5
    #: The row from which Shift or a drag selects.
    _anchor = 0

    def UpdateRects(self) -> None:
        super().UpdateRects()
        whole = self.m_rcBoundingBox
        bar = whole.column(whole.right - self._bar_width, self._bar_width)
        self._clickable = whole._replace(right=bar.left).inset(self._border, self._border)
        self._place_rows(self._clickable.inset(self._margin, 0), bar)

    def GetStyle(self) -> int:
        return self._style

    def SetStyle(self, dwStyle: int) -> None:
        self._style = dwStyle

    def SetBorder(self, nBorder: int, nMargin: int) -> None:
        self._border, self._margin = nBorder, nMargin
        self.UpdateRects()

    def GetSize(self) -> int:
        return len(self._items)

    def AddItem(self, wszText: str, pData: object = None) -> int:
        return self.InsertItem(len(self._items), wszText, pData)

    def InsertItem(self, nIndex: int, wszText: str, pData: object = None) -> int:
        if not 0 <= nIndex <= len(self._items):
            raise D3DError(E_INVALIDARG, f"InsertItem: nIndex is {nIndex}, and there are {len(self._items)} items")
        self._items.insert(nIndex, DXUTListBoxItem(as_text(wszText), pData))
        self._count_items()
        return S_OK

    def RemoveItem(self, nIndex: int) -> None:
        if self.GetItem(nIndex):
            del self._items[nIndex]
            self._count_items()
            self._send(EVENT_LISTBOX_SELECTION)

    def _count_items(self) -> None:
        super()._count_items()
        self._anchor = max(min(self._anchor, len(self._items) - 1), 0)

    @property
    def _is_multiple(self) -> bool:
        return bool(self._style & self.MULTISELECTION)

    def GetSelectedIndex(self, nPreviousSelected: int = -1) -> int:
        if nPreviousSelected < -1:
            return -1
        later = range(nPreviousSelected + 1, len(self._items))
        return next((i for i in later if self._items[i].bSelected), -1) if self._is_multiple else self._selected

    def GetSelectedItem(self, nPreviousSelected: int = -1) -> "DXUTListBoxItem | MaybeNone":
        return self.GetItem(self.GetSelectedIndex(nPreviousSelected))

    def SelectItem(self, nNewIndex: int) -> None:
        if not self._items:
            return
        if (index := clamp(nNewIndex, 0, len(self._items) - 1)) != self._selected:
            self._selected = self._anchor = index
            self._items[index].bSelected = self._is_multiple
            self._bar.ShowItem(index)
        self._send(EVENT_LISTBOX_SELECTION)

    def _span(self) -> range:
        """From the anchor to the selected row, with both."""
        return range(min(self._anchor, self._selected), max(self._anchor, self._selected) + 1)

    def _select_only_span(self) -> None:
        span = self._span() if self._is_multiple else ()
        for index, item in enumerate(self._items):
            item.bSelected = index in span

    def _spread_anchor(self) -> None:
        for index in self._span():
            self._items[index].bSelected = self._items[self._anchor].bSelected

    def HandleKeyboard(self, uMsg: int, wParam: int, lParam: int) -> bool:
        page, count = self._bar.GetPageSize() - 1, len(self._items)
        steps = {VK_UP: -1, VK_DOWN: 1, VK_PRIOR: -page, VK_NEXT: page, VK_HOME: -count, VK_END: count}
        if uMsg != WM_KEYDOWN or wParam not in (*steps, VK_SPACE):
            return False
        if wParam == VK_SPACE:
            self._send(EVENT_LISTBOX_ITEM_DBLCLK)
        elif (index := clamp(self._selected + steps[wParam], 0, count - 1)) != self._selected:
            self._selected = index
            if not self._is_multiple or GetKeyState(VK_SHIFT) >= 0:
                self._anchor = index
            self._select_only_span()
            self._bar.ShowItem(index)
            self._send(EVENT_LISTBOX_SELECTION)
        return True

    def _click(self, index: int, keys: int) -> None:
        self._selected, item = index, self._items[index]
        if not keys & MK_SHIFT:
            self._anchor = index
        if not self._is_multiple or not keys & MK_CONTROL:
            self._select_only_span()
        elif keys & MK_SHIFT:
            self._spread_anchor()
            item.bSelected, self._selected = True, self._anchor
        else:
            item.bSelected = not item.bSelected
        self._send(EVENT_LISTBOX_SELECTION)

    def _drag_to(self, index: int) -> None:
        first = self._bar.GetTrackPos()
        if index not in self._shown():
            if first <= index < first + self._bar.GetPageSize():  # An empty row
                return
            self._bar.Scroll(-1 if index < first else 1)
            index = self._bar.GetTrackPos() if index < first else self._shown().stop - 1
        self._selected = clamp(index, 0, len(self._items) - 1)
        self._send(EVENT_LISTBOX_SELECTION)

    def HandleMouse(self, uMsg: int, pt: POINT, wParam: int, lParam: int) -> bool:
        if uMsg == WM_LBUTTONDOWN:
            self.m_pDialog.RequestFocus(self)
        if self._bar.HandleMouse(uMsg, pt, wParam, lParam):
            return True
        if uMsg in CLICKS and self._items and self._clickable.holds(pt):
            if (index := self._index_at(pt.y)) in self._shown():
                self.m_bPressed = True
                self._grab()
                if uMsg == WM_LBUTTONDBLCLK:
                    self._send(EVENT_LISTBOX_ITEM_DBLCLK)
                else:
                    self._click(index, wParam)
            return True
        if uMsg == WM_LBUTTONUP:
            self.m_bPressed = False
            if self._selected >= 0:
                self._spread_anchor()
                if self._anchor != self._selected:
                    self._send(EVENT_LISTBOX_SELECTION)
                self._send(EVENT_LISTBOX_SELECTION_END)
        elif uMsg == WM_MOUSEMOVE and self.m_bPressed:
            self._drag_to(self._index_at(pt.y))
        elif uMsg == WM_MOUSEWHEEL:
            self._bar.Scroll(-notches(wParam) * _ROWS_PER_NOTCH)
        return uMsg == WM_MOUSEWHEEL

    def MsgProc(self, uMsg: int, wParam: int, lParam: int) -> bool:
        self.m_bPressed &= uMsg != WM_CAPTURECHANGED
        return self._bar.MsgProc(uMsg, wParam, lParam)

    def _is_highlighted(self, index: int) -> bool:
        if not self._is_multiple:
            return index == self._selected
        return self._items[self._anchor if self.m_bPressed and index in self._span() else index].bSelected

    def Render(self, fElapsedTime: float) -> None:
        self._show_rows(self.m_rcBoundingBox, self._margin, fElapsedTime)
        self._show_focus(2, fElapsedTime)
