"""What controls do with messages. Places and events are those of Microsoft's DXUT."""

import pytest

from d3d2gl import *
from d3d2gl.dxut import *


def test_a_button_is_clicked_only_if_it_is_let_go_on(ui):
    ui.AddButton(7, "Go", 10, 10, 80, 20, "G")
    assert ui.click(10, 10) and not ui.click(90, 10) and not ui.click(10, 30)
    ui.drag((20, 20), (200, 20))
    assert ui.press(ord("G")) and not ui.press(VK_SPACE)  # The click has not left it the focus.
    assert ui.taken() == [(EVENT_BUTTON_CLICKED, 7)] * 2
    ui.SetControlEnabled(7, False)
    assert not ui.click(20, 20) and not ui.press(ord("G")) and not ui.GetControlEnabled(7)
    ui.GetButton(7).SetEnabled(True)
    ui.GetButton(7).SetVisible(False)
    assert not ui.click(20, 20) and ui.taken() == []


def test_check_boxes_and_radio_groups(ui):
    box = ui.AddCheckBox(1, "Fog", 0, 0, 80, 20)
    radios = [ui.AddRadioButton(2 + n, n // 2, "", 0, 20 + 20 * n, 80, 20, n % 2 == 0) for n in range(4)]
    ui.click(5, 5)
    assert box.GetChecked()
    ui.press(VK_SPACE)
    ui.click(5, 45)
    ui.click(5, 45)
    assert [each.GetChecked() for each in (box, *radios)] == [False, False, True, True, False]
    box.SetChecked(True)
    assert ui.taken() == [(EVENT_CHECKBOX_CHANGED, 1)] * 2 + [(EVENT_RADIOBUTTON_CHANGED, 3)] * 2
    ui.EnableNonUserEvents(True)
    box.SetChecked(False)
    assert ui.taken() == [(EVENT_CHECKBOX_CHANGED, 1)]


def test_a_slider(ui):
    slider = ui.AddSlider(1, 20, 0, 100, 20, 0, 200, 100)
    steps = [
        (lambda: ui.drag((75, 5), (95, 90)), 140),  # The knob is held off its middle.
        (lambda: ui.click(25, 5), 139),
        (lambda: ui.drag((25, 5), (30, 5)), 20),
        (lambda: ui.press(VK_PRIOR, VK_RIGHT), 41),
        (lambda: ui.scroll(2, 0, 0), 39),
        (lambda: ui.press(VK_END, VK_UP), 200),
        (lambda: ui.drag((128, 5), (-50, 5)), 0),  # The knob reaches beyond the track.
        (lambda: slider.SetRange(5, 9), 5),
    ]
    for step, value in steps:
        step()
        assert slider.GetValue() == value
    assert set(ui.taken()) == {(EVENT_SLIDER_VALUE_CHANGED, 1)} and slider.GetRange() == (5, 9)


def test_the_wheel_finds_its_control_in_a_window_that_is_not_at_the_corner(ui, window):
    slider, window.position = ui.AddSlider(1, 0, 0, 100, 20), (300, 200)
    ui.MsgProc(window, WM_MOUSEWHEEL, MAKEWPARAM(0, -120), MAKELPARAM(410, 260))
    assert slider.GetValue() == 51


@pytest.fixture
def combo(ui):
    """Its rows are 14 high from y = 30, and six show."""
    box = ui.AddComboBox(1, 0, 0, 136, 20, "C")
    for number in range(10):
        box.AddItem(f"Item {number}", 10 * number)
    return box


def test_a_combo_box_with_the_mouse(ui, combo):
    ui.click(5, 5)
    ui.click(50, 30 + 2 * 14)
    assert combo.GetSelectedData() == 20 and not ui.click(50, 60)
    ui.click(5, 5)
    ui.scroll(-1, 50, 50)
    ui.click(108, 130)  # The arrow
    ui.click(50, 30 + 14 - 1)
    assert combo.GetSelectedItem().strText == "Item 4"
    ui.click(5, 5)
    ui.mouse(WM_MOUSEMOVE, 50, 80)
    assert not ui.click(300, 300)
    ui.scroll(-1, 5, 5)
    assert combo.GetSelectedIndex() == 5 and ui.taken() == [(EVENT_COMBOBOX_SELECTION_CHANGED, 1)] * 4


def test_the_unseen_bar_of_a_closed_list_takes_no_click_from_a_control(ui, combo):
    ui.EnableKeyboardInput(True)
    box = ui.AddCheckBox(2, "", 0, 40, 136, 20)
    ui.RequestFocus(combo)
    assert ui.click(108, 80) and combo.m_bHasFocus  # As on Windows
    assert ui.click(108, 50) and box.GetChecked()


def test_parts_of_a_notch_add_up(ui, combo):
    chosen = []
    for _ in range(6):
        assert ui.mouse(WM_MOUSEWHEEL, 5, 5, MAKEWPARAM(0, -50))
        chosen.append(combo.GetSelectedIndex())
    assert chosen == [0, 0, 1, 1, 2, 2]


def test_a_combo_box_with_keys_and_calls(ui, combo):
    combo.SetSelectedByText("Item 9")
    ui.press(ord("C"))
    assert combo.GetSelectedIndex() == 0
    ui.RequestFocus(combo)
    ui.press(VK_UP, VK_DOWN, VK_F4)
    ui.mouse(WM_MOUSEMOVE, 50, 30 + 3 * 14)
    ui.press(VK_RETURN)
    assert combo.GetSelectedIndex() == 3 and len(ui.taken()) == 3
    assert (combo.SetSelectedByData(5), combo.SetSelectedByIndex(10)) == (E_FAIL, E_INVALIDARG)
    assert (combo.GetItemData("Item 2"), combo.GetItemData(4), combo.FindItem("Item 2", 3)) == (20, 40, -1)
    combo.SetSelectedByData(90)
    combo.RemoveItem(0)
    assert (combo.GetSelectedIndex(), combo.GetNumItems()) == (8, 9)
    ui.ClearComboBox(1)
    assert combo.GetSelectedItem() is combo.GetSelectedData() is None and ui.press(ord("C"))


def new_list(ui, style=0):
    """Its rows are 14 high from y = 6, and five show."""
    box = ui.AddListBox(1, 0, 0, 116, 82, style)
    for number in range(20):
        box.AddItem(str(number), number)
    return box


def row(number):
    return 30, 6 + 14 * number + 7


def selected(box):
    return [index for index in range(box.GetSize()) if box.GetItem(index).bSelected]


def test_a_list_box_scrolls(ui):
    box = new_list(ui)
    steps = [
        (lambda: None, 0),
        (lambda: ui.scroll(-2, *row(0)), 6),
        (lambda: ui.click(108, 5), 5),
        (lambda: ui.click(108, 60), 9),  # A page less one row
        (lambda: ui.press(VK_END), 15),
        (lambda: ui.drag((108, 60), (108, -100)), 0),
        (lambda: ui.press(VK_NEXT, VK_DOWN), 1),
        (lambda: ui.drag(row(0), row(6), row(6)), 3),
    ]
    for step, first in steps:
        step()
        ui.click(*row(0))
        assert box.GetSelectedItem().pData == first
    # A list hears of the release twice: for having the focus, and for being under the mouse.
    assert ui.taken()[-3:] == [(EVENT_LISTBOX_SELECTION, 1), *[(EVENT_LISTBOX_SELECTION_END, 1)] * 2]
    ui.mouse(WM_LBUTTONDBLCLK, *row(0))
    assert ui.taken() == [(EVENT_LISTBOX_ITEM_DBLCLK, 1)]


def test_several_rows_are_selected(ui, hold):
    box = new_list(ui, CDXUTListBox.MULTISELECTION)
    ui.click(*row(3))
    ui.click(*row(1), MK_SHIFT)
    assert selected(box) == [1, 2, 3]
    ui.click(*row(2), MK_CONTROL)
    assert (box.GetSelectedIndex(), box.GetSelectedIndex(1), box.GetSelectedIndex(3)) == (1, 3, -1)
    ui.drag(row(4), row(2))
    assert selected(box) == [2, 3, 4]
    ui.press(VK_UP)
    hold(VK_SHIFT)
    ui.press(VK_UP)
    assert selected(box) == [0, 1]


def test_a_list_may_be_emptied_in_the_middle_of_a_click(ui):
    box = new_list(ui)
    ui.mouse(WM_LBUTTONDOWN, *row(4))
    box.RemoveAllItems()
    ui.mouse(WM_MOUSEMOVE, *row(-3))
    ui.mouse(WM_LBUTTONUP, *row(0))
    assert box.GetSelectedIndex() == -1 and box.GetSelectedItem() is None and ui.press(VK_DOWN)


def test_editing(ui, hold, window):
    box, other = ui.AddEditBox(1, "one two", 0, 0, 200, 30), ui.AddButton(2, "", 0, 40, 9, 9, "X")
    ui.click(190, 10)
    assert ui.press(ord("X"))
    ui.type("ß!\b\t\r")
    assert box.GetText() == "one twoß"
    assert ui.taken() == [(EVENT_EDITBOX_CHANGE, 1)] * 3 + [(EVENT_EDITBOX_STRING, 1)]
    ui.press(VK_HOME, VK_DELETE, VK_RIGHT, VK_INSERT)
    ui.type("E\b")
    ui.press(VK_INSERT)
    assert box.GetText() == "n twoß"
    ui.press(VK_END)
    for down in True, False:
        hold(VK_CONTROL, down)
        hold(VK_SHIFT, down)
        ui.press(VK_LEFT if down else VK_ESCAPE)
    ui.type("\x18")
    assert (box.GetText(), window.clipboard) == ("n ", "twoß")
    window.clipboard = "1.5\r\n-2e1"
    ui.type("\x01\x16")
    assert box.GetText() == "1.5 -2e1"
    ui.EnableKeyboardInput(True)
    ui.press(VK_TAB)
    assert other.m_bHasFocus


def test_the_focus_goes_round_one_dialog_and_through_several(new_form, hold):
    first = new_form()
    first.EnableKeyboardInput(True)
    controls = [first.AddButton(n, "", 0, 0, 9, 9, 0, n == 2) for n in range(3)]
    first.AddStatic(9, "", 0, 0, 9, 9)
    controls[1].SetEnabled(False)

    def tab(*forms):
        assert any(form.MsgProc(None, WM_KEYDOWN, VK_TAB, 0) for form in forms)
        return next((control.GetID() for control in controls if control.m_bHasFocus), None)

    assert [tab(first) for _ in range(3)] == [0, 2, 0]
    second = new_form(first.GetManager())
    second.EnableKeyboardInput(True)
    controls.append(second.AddSlider(3, 0, 0, 9, 9))
    assert [tab(first, second) for _ in range(4)] == [2, 3, None, 0]
    hold(VK_SHIFT)
    assert [tab(first, second) for _ in range(3)] == [None, 3, 2]
    first.RemoveControl(2)
    assert not controls[2].m_bHasFocus and first.GetButton(2) is None and first.GetSlider(0) is None


def test_a_caption_shifts_the_controls_and_folds_the_dialog(ui):
    ui.AddButton(1, "", 0, 0, 50, 20)
    ui.SetSize(100, 100)
    ui.EnableCaption(True)
    assert ui.click(5, 18 + 19) and ui.click(90, 17) and ui.GetMinimized() and not ui.click(5, 25)
    ui.click(90, 0)
    ui.SetVisible(False)
    assert not ui.click(5, 25) and not ui.GetMinimized() and ui.taken() == [(EVENT_BUTTON_CLICKED, 1)]


def test_mistakes_are_named(ui):
    with pytest.raises(D3DError, match="call its Init first"):
        CDXUTDialog().AddButton(1, "", 0, 0, 9, 9)
    with pytest.raises(D3DError, match="OnD3D9CreateDevice"):
        ui.OnRender(0)
    with pytest.raises(TypeError, match="must be a str, not int"):
        ui.AddStatic(1, 5, 0, 0, 9, 9)


def test_a_click_on_nothing_takes_the_focus_away(ui, window):
    box = ui.AddCheckBox(1, "", 0, 0, 10, 20)
    ui.AddStatic(2, "", 50, 0, 50, 50)
    ui.mouse(WM_LBUTTONDOWN, 15, 5)  # The square is part of it, however narrow it is.
    assert GetCapture() is window
    ui.mouse(WM_LBUTTONUP, 15, 5)
    assert box.GetChecked() and box.m_bHasFocus and GetCapture() is None
    for is_active in False, True:
        ui.MsgProc(window, WM_ACTIVATEAPP, is_active, 0)
        assert box.m_bHasFocus == is_active
    assert not ui.click(60, 5) and not box.m_bHasFocus and not ui.press(VK_SPACE)
    ui.EnableMouseInput(False)
    assert not ui.click(5, 5)


def test_the_mouse_is_over_one_control_at_most(ui):
    buttons = [ui.AddButton(n, "", 20 * n, 0, 20, 20) for n in range(2)]
    for x, expected in (5, [True, False]), (25, [False, True]), (45, [False, False]), (5, [True, False]):
        assert not ui.mouse(WM_MOUSEMOVE, x, 5) and [each.m_bMouseOver for each in buttons] == expected
    ui.MsgProc(None, WM_SIZE, 0, 0)
    assert not buttons[0].m_bMouseOver


def test_arrows_hot_keys_and_defaults_move_the_focus(ui):
    buttons = [ui.AddButton(n, "", 20 * n, 0, 20, 20, "ABC"[n], n == 1) for n in range(3)]
    assert not ui.press(VK_TAB)
    ui.EnableKeyboardInput(True)
    steps = [
        (ui.Refresh, [1]), (lambda: ui.press(VK_DOWN), [2]), (lambda: ui.press(VK_LEFT, VK_UP), [0]),
        (lambda: ui.press(ord("C")), [2]), (lambda: ui.click(5, 5), [0]), (ui.FocusDefaultControl, [1]),
        (ui.RemoveAllControls, []),
    ]  # fmt: skip
    for step, expected in steps:
        step()
        assert [each.GetID() for each in buttons if each.m_bHasFocus] == expected
    assert ui.GetControl(0) is None and not ui.press(VK_DOWN)


def test_an_edit_box_silences_the_hot_keys_of_other_dialogs(ui, new_form):
    other = new_form(ui.GetManager())
    other.AddButton(1, "", 0, 0, 9, 9, "K")
    ui.RequestFocus(ui.AddEditBox(1, "", 0, 0, 50, 20))
    assert not other.press(ord("K")) and other.taken() == []


def test_calls_send_events_only_on_request(ui):
    slider, combo = ui.AddSlider(1, 0, 0, 50, 20), ui.AddComboBox(2, 0, 0, 50, 20)
    radio = ui.AddRadioButton(3, 0, "", 0, 0, 9, 9)
    for is_enabled, value in (False, 1), (True, 2):
        ui.EnableNonUserEvents(is_enabled)
        combo.RemoveAllItems()
        for _ in range(2):
            slider.SetValue(value)
            combo.AddItem("")
        radio.SetChecked(True, False)
        assert [ID for _, ID in ui.taken()] == [1, 2, 3] * is_enabled


def test_a_slider_rounds_and_reports_its_release(ui):
    slider = ui.AddSlider(1, 0, 0, 100, 20, 0, 3, 0)
    for x, value in (16, 0), (17, 1):
        ui.drag((0, 5), (x, 5))
        assert slider.GetValue() == value
    assert len(ui.taken()) == 3
    slider.SetRange(0, 50)
    ui.press(VK_END, VK_NEXT, VK_LEFT, VK_DOWN)
    assert slider.GetValue() == 38 and ui.press(VK_HOME) and slider.GetValue() == 0


def test_a_combo_box_closes_and_keeps_to_its_rows(ui, combo):
    combo.SetSelectedByIndex(9)
    combo.SetDropHeight(40)  # Three rows show, from y = 24, and the last is the selected one.
    ui.click(5, 5)
    assert ui.click(3, 30) and ui.taken() == []  # The margin
    ui.click(50, 24)
    assert combo.GetSelectedIndex() == 7
    ui.click(5, 5)
    ui.click(5, 5)
    assert not ui.click(50, 40) and not combo.m_bHasFocus
    ui.click(5, 5)
    ui.press(VK_DOWN, ord("C"))
    assert combo.GetSelectedIndex() == 8 and len(ui.taken()) == 1
    ui.press(VK_F4)
    assert len(ui.taken()) == 1 and combo.ContainsItem("Item 3") and not combo.ContainsItem("item 3")


def test_a_list_box_pages_back_and_is_changed_by_calls(ui):
    box = new_list(ui)
    box.SelectItem(99)
    ui.click(108, 20)
    ui.click(*row(0))
    assert box.GetSelectedIndex() == 15 - 4
    ui.drag(row(1), (30, -20))
    assert box.GetSelectedIndex() == 10 and ui.press(VK_PRIOR) and box.GetSelectedIndex() == 6
    ui.drag((108, 35), (108, 200))
    ui.click(*row(0))
    assert box.GetSelectedIndex() == 16  # One row stays empty.
    ui.taken()
    ui.press(VK_SPACE)
    box.InsertItem(1, "New", "data")
    box.RemoveItem(0)
    assert ui.taken() == [(EVENT_LISTBOX_ITEM_DBLCLK, 1), (EVENT_LISTBOX_SELECTION, 1)]
    assert (box.GetItem(0).pData, box.GetItem(-1), box.GetSize()) == ("data", None, 20)
    with pytest.raises(D3DError, match="20 items"):
        box.InsertItem(21, "")


def test_control_and_shift_add_a_span(ui):
    box = new_list(ui, CDXUTListBox.MULTISELECTION)
    box.SelectItem(0)
    ui.click(*row(2), MK_CONTROL)
    ui.click(*row(4), MK_CONTROL | MK_SHIFT)
    assert selected(box) == [0, 2, 3, 4]


def test_copying_words_and_the_limit(ui, window, hold):
    box = ui.AddEditBox(1, "", 0, 0, 200, 30)
    ui.RequestFocus(box)
    box.SetText("ab cd", True)
    ui.type("\x03")
    ui.press(VK_END, VK_DELETE)
    assert (box.GetText(), window.clipboard, ui.taken()) == ("ab cd", "ab cd", [])
    hold(VK_CONTROL)
    ui.press(VK_HOME, VK_RIGHT)
    hold(VK_CONTROL, False)
    hold(VK_SHIFT)
    ui.press(VK_INSERT)
    assert box.GetText() == "ab ab cdcd" and box.GetTextCopy(3) == "ab"
    window.clipboard = "x" * 70_000
    ui.type("\x16")
    assert box.GetTextLength() == 0xFFFF
    box.SetText("1.0000 2.5000")
    ui.click(1, 10, MK_SHIFT)
    ui.type("z")
    assert box.GetText() == "z"


def test_a_new_radio_button_is_set_twice(ui):
    ui.EnableNonUserEvents(True)
    ui.AddRadioButton(1, 0, "", 0, 0, 9, 9)
    assert ui.taken() == [(EVENT_RADIOBUTTON_CHANGED, 1)] * 2
