"""What dialogs and the text helper put on the screen."""

import random

import numpy as np
import pytest
from PIL import Image

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut import *

BACKGROUND = 0xFF406080


@pytest.fixture
def screen(d3d_create_device, ui):
    device = d3d_create_device(320, 240)
    ui.GetManager().OnD3D9CreateDevice(device)
    ui.SetLocation(0, 0)
    return device


@pytest.fixture
def shot(screen, ui):
    def take(seconds=0.0, draw=ui.OnRender):
        screen.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, BACKGROUND, 0.0, 0)
        screen.BeginScene()
        draw(seconds)
        screen.EndScene()
        picture = surface_to_array(surface := screen.GetRenderTarget(0))
        surface.Release()
        return picture[..., :3].astype(int)

    return take


def extent(mask):
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def changed(image):
    return (image != (0x40, 0x60, 0x80)).any(axis=2)


def test_the_look(screen, ui, shot, d3d_assert_picture):
    """Without text, which is in whichever face the system has."""
    ui.SetSize(320, 240)
    ui.EnableCaption(True)
    ui.SetBackgroundColors(0xC0000000, 0xC0000000, 0, 0)
    for left in 10, 170:
        ui.AddButton(0, "", left, 6, 140, 22)
        for n, is_checked in enumerate((False, True)):
            ui.AddCheckBox(0, "", left + 30 * n, 32, 22, 22, is_checked)
            ui.AddRadioButton(0, left, "", left + 60 + 30 * n, 32, 22, 22, is_checked)
        ui.AddSlider(0, left, 56, 140, 22, 0, 100, 30)
        ui.AddEditBox(0, "", left, 80, 140, 24)
        boxes = ui.AddComboBox(left, left, 108, 140, 22), ui.AddListBox(1, left, 134, 140, 70)
        for box in boxes * 9:
            box.AddItem("", None)
        boxes[1].SelectItem(1)
    for y in 17, 43, 67, 92, 119, 150:
        for x in 180, 210, 240, 270:
            (ui.GetControlAtPoint(POINT(x, y)) or CDXUTControl()).SetEnabled(False)
    ui.GetComboBox(10).SetDropHeight(60)
    ui.MsgProc(None, WM_LBUTTONDOWN, 0, MAKELPARAM(20, 135))
    ui.MsgProc(None, WM_MOUSEMOVE, 0, MAKELPARAM(20, 30))
    shot()
    d3d_assert_picture(screen, "pictures/look.png", tolerance=3)


def test_text_is_what_the_font_draws_with_a_shadow(screen, ui, shot):
    ui.SetFont(1, "Courier New", 20, FW_BOLD)
    element = ui.AddStatic(1, "Quick fox, jumping over", 20, 30, 130, 50).GetElement(0)
    element.iFont, element.dwTextFormat = 1, DT_RIGHT | DT_BOTTOM | DT_WORDBREAK
    ui.GetStatic(1).SetTextColor(0xFFFFC040)
    ui.SetLocation(7, 9)

    def directly(_):
        screen.SetRenderState(D3DRS_ZENABLE, False)
        for shift, colour in (1, 0xFF000000), (0, 0xFFFFC040):
            rect = RECT(27 + shift, 39 + shift, 157 + shift, 89 + shift)
            ui.GetFont(1).pFont9.DrawText(None, "Quick fox, jumping over", -1, rect, element.dwTextFormat, colour)

    ours, reach = shot(), np.s_[:89, :157]  # A shadow ends with its control, which some fonts' last letter touches.
    assert changed(ours).sum() > 500 and abs(ours - shot(draw=directly))[reach].max() <= 3


def test_changing_text_leaves_no_trace_and_the_indices_stay(screen, ui, shot):
    label, indices = ui.AddStatic(1, "Frame 10", 0, 0, 50, 9), screen.CreateIndexBuffer(6, 0, D3DFMT_INDEX16, 1)
    screen.SetIndices(indices)
    first = shot()
    for number in 987, 6, 10:
        label.SetText(f"Frame {number}")
        assert (shot() == first).all() == (number == 10)
    assert screen.GetIndices() is indices


def test_colours_fade_and_translucent_ones_blend(ui, shot):
    tint = ui.AddSlider(1, 0, 0, 100, 20, 0, 100, 0).GetElement(0).TextureColor
    tint.Init(0x80FF0000, disabledColor=0x80FF00FF)
    assert shot(1 / 30)[10, 80] == pytest.approx((128 + 32, 48, 64), abs=1)
    ui.SetControlEnabled(1, False)
    assert shot(1 / 30)[10, 80, 2] == pytest.approx(64 + 0.4 * 128, abs=1)
    for _ in range(12):
        shot(1 / 30)
    assert tint.Current == 0x80FF00FF


def test_the_picture_follows_changes_and_outlives_its_atlas_and_the_device(screen, ui, shot):
    label, manager = ui.AddButton(1, "Before", 10, 10, 100, 20), ui.GetManager()
    first = shot()
    assert extent(changed(first)) == (10, 10, 110, 30)
    ui.SetLocation(5, 3)
    assert (shot()[3:, 5:] == first[:-3, :-5]).all()
    ui.SetLocation(0, 0)
    for width, height in (300, 200), (310, 210), (315, 220), (700, 600), (90, 15):
        label.SetSize(width, height)
        label.SetText(str(width))
        assert extent(changed(shot())) == (10, 10, min(10 + width, 320), min(10 + height, 240))
    label.SetSize(100, 20)
    label.SetText("Before")
    assert (shot() == first).all()
    manager.OnD3D9LostDevice()
    screen.Reset(screen.GetSwapChain(0).GetPresentParameters())
    manager.OnD3D9ResetDevice()
    assert (shot() == first).all()
    label.SetSize(5000, 1 << 20)
    with pytest.raises(D3DError, match="do not fit"):
        ui.OnRender(0)


def test_it_needs_no_state_and_leaves_all_as_it_was(screen, ui, shot):
    ui.GetManager().OnD3D9DestroyDevice()
    references = screen.AddRef()
    ui.GetManager().OnD3D9CreateDevice(screen)
    ui.AddCheckBox(1, "Fog", 10, 10, 100, 20, True)
    plain = shot()
    ui.GetManager().OnD3D9ResetDevice()
    states = {D3DRS_FILLMODE: D3DFILL_POINT, D3DRS_SRCBLEND: D3DBLEND_ZERO, D3DRS_COLORWRITEENABLE: 1}
    states |= {D3DRS_SRGBWRITEENABLE: 1, D3DRS_DESTBLENDALPHA: D3DBLEND_ZERO, D3DRS_ZENABLE: 1}

    def draw(seconds):
        for state, value in states.items():
            screen.SetRenderState(state, value)
        ui.OnRender(seconds)

    screen.SetTextureStageState(0, D3DTSS_COLOROP, D3DTOP_DISABLE)
    screen.SetFVF(D3DFVF_XYZ)
    screen.SetViewport((0, 0, 320, 240, 0.25, 1))
    screen.SetScissorRect((1, 2, 3, 4))
    assert (shot(draw=draw) == plain).all()
    assert {state: screen.GetRenderState(state) for state in states} == states
    assert (screen.GetFVF(), screen.GetTexture(0), screen.GetViewport().MinZ) == (D3DFVF_XYZ, None, 0.25)
    assert screen.GetScissorRect() == RECT(1, 2, 3, 4) and screen.GetDepthStencilSurface().Release() == 0
    ui.GetManager().OnD3D9DestroyDevice()
    assert screen.AddRef() == references + 1


def test_a_control_of_ones_own_with_a_picture(ui, shot, tmp_path):
    class Swatch(CDXUTControl):
        def Render(self, fElapsedTime):
            self.m_pDialog.DrawRect(RECT(0, 0, 4, 5), D3DXCOLOR(0, 0, 1, 1))
            self.m_pDialog.DrawSprite(self.GetElement(0), self.m_rcBoundingBox)

    image = Image.new("RGB", (8, 8), "red")
    image.paste("lime", (4, 0, 8, 8))
    image.save(tmp_path / "skin.png")
    ui.SetTexture(1, tmp_path / "skin.png")
    ui.AddControl(swatch := Swatch())
    swatch.SetLocation(20, 30)
    swatch.SetSize(10, 6)
    swatch.GetElement(0).SetTexture(1, RECT(5, 0, 8, 8))
    picture = shot()
    assert extent((picture == (0, 255, 0)).all(axis=2)) == (20, 30, 30, 36)
    assert extent((picture == (0, 0, 255)).all(axis=2)) == (0, 0, 4, 5)


def test_default_elements_are_copied_into_later_controls(ui):
    early = ui.AddStatic(1, "", 0, 0, 9, 9)
    ui.GetDefaultElement(DXUT_CONTROL_STATIC, 0).dwTextFormat = DT_RIGHT
    late = ui.AddStatic(2, "", 0, 0, 9, 9)
    late.SetTextColor(5)
    assert [each.GetElement(0).dwTextFormat for each in (early, late)] == [DT_CENTER | DT_VCENTER, DT_RIGHT]
    assert ui.GetDefaultElement(DXUT_CONTROL_STATIC, 0).FontColor.States[DXUT_STATE_NORMAL] == 0xFFFFFFFF


def test_the_caret_goes_where_it_is_clicked_blinks_and_stays_in_sight(ui, shot):
    ui.SetFont(0, "Courier New", -20, FW_NORMAL)  # Each character is 12 wide.
    box = ui.AddEditBox(1, "abc", 0, 0, 140, 30)
    box.SetCaretColor(0xFFFF0000)
    box.SetSelectedBackColor(0xFF00FF00)

    def place(colour, seconds=0.0):
        mask = (shot(seconds) == colour).all(axis=2)
        return extent(mask)[::2] if mask.any() else None

    ui.MsgProc(None, WM_LBUTTONDOWN, 0, MAKELPARAM(9 + 17, 10))
    assert (place((255, 0, 0)), place((255, 0, 0), 0.6)) == ((21, 22), None)
    ui.MsgProc(None, WM_MOUSEMOVE, MK_LBUTTON, MAKELPARAM(9 + 31, 10))
    assert place((0, 255, 0)) == (21, 45)
    ui.type("x" * 30)
    assert box.GetText() == "a" + "x" * 30 and place((255, 0, 0)) == (129, 130)


def test_a_held_arrow_repeats(ui, shot):
    box = ui.AddListBox(1, 0, 0, 116, 82)
    for number in range(30):
        box.AddItem("", number)
    ui.MsgProc(None, WM_LBUTTONDOWN, 0, MAKELPARAM(108, 75))
    for _ in range(6):
        shot(0.1)
    for message, x in (WM_LBUTTONUP, 108), (WM_LBUTTONDOWN, 30):
        ui.MsgProc(None, message, 0, MAKELPARAM(x, 10))
    assert box.GetSelectedIndex() == 1 + 3


def test_the_text_helper_writes_line_below_line(screen, shot):
    font, sprite = D3DXCreateFont(screen, 15, 0, FW_BOLD, 1, False, 0, 0, 0, 0, "Arial"), D3DXCreateSprite(screen)
    screen.SetRenderState(D3DRS_ZENABLE, False)

    def helped(_):
        helper = CDXUTTextHelper(font, sprite, None, None, 20)
        helper.Begin()
        helper.SetInsertionPos(5, 7)
        helper.SetForegroundColor(D3DXCOLOR(1, 1, 0, 1))
        helper.DrawTextLine("100%")
        helper.DrawFormattedTextLine(RECT(0, 200, 320, 240), DT_RIGHT, "%S", "right")
        helper.DrawFormattedTextLine("%ld%% %0.1f %I64u", 3, 0.25, 7)
        helper.End()

    def directly(_):
        for text, rect, flags in ("100%", (5, 7, 99, 99), 0), ("3% 0.2 7", (5, 47, 99, 99), 0):
            font.DrawText(None, text, -1, rect, flags, 0xFFFFFF00)
        font.DrawText(None, "right", -1, (0, 200, 320, 240), DT_RIGHT, 0xFFFFFF00)

    assert changed(picture := shot(draw=helped)).any() and (picture == shot(draw=directly)).all()


@pytest.mark.parametrize("seed", range(2))
def test_any_input_to_controls_of_any_size_is_survived(ui, shot, seed):
    chance = random.Random(seed)
    ui.EnableKeyboardInput(bool(seed % 2))
    ui.SetCallback(lambda event, ID, control, _: chance.random() < 0.05 and meddle(control))

    def place():
        return chance.randrange(60), chance.randrange(60), *chance.choices((-3, 0, 1, 9, 24, 60, 90), k=2)

    def meddle(control):
        name, *arguments = chance.choice([
            ("SetSize", *place()[2:]), ("SetEnabled", chance.random() < 0.8), ("SetText", "x y" * chance.randrange(30)),
            ("RemoveAllItems",), ("RemoveItem", 0), ("SetRange", *chance.choices(range(-3, 3), k=2)),
            *[("AddItem", "Row", None)] * 6,
        ])  # fmt: skip
        getattr(control, name, lambda *_: None)(*arguments)

    controls = [add(0, *place()) for add in (ui.AddSlider, ui.AddComboBox, ui.AddListBox) * 2]
    controls += [add(0, "Text", *place()) for add in (ui.AddButton, ui.AddCheckBox, ui.AddEditBox)]
    controls[2].SetStyle(CDXUTListBox.MULTISELECTION)
    mouse = WM_LBUTTONDOWN, WM_LBUTTONUP, WM_LBUTTONDBLCLK, WM_MOUSEMOVE, WM_MOUSEWHEEL
    keys = *range(VK_SPACE, VK_DOWN + 1), VK_TAB, VK_RETURN, VK_F4, VK_BACK, VK_DELETE, VK_INSERT, 1
    for step in range(3000):
        flags = MAKEWPARAM(chance.randrange(16), chance.choice((-120, 120)))
        ui.MsgProc(None, chance.choice(mouse), flags, MAKELPARAM(chance.randrange(-9, 120), chance.randrange(-9, 150)))
        ui.MsgProc(None, chance.choice((WM_KEYDOWN, WM_KEYUP, WM_CHAR)), chance.choice(keys), 0)
        meddle(chance.choice(controls))
        if step % 100 == 0:
            shot(0.1)
        assert sum(control.m_bHasFocus for control in controls) <= 1


def test_hidden_and_folded_things_are_not_drawn(ui, shot):
    button = ui.AddButton(1, "", 10, 10, 50, 20)
    for hidden in button, ui:
        hidden.SetVisible(False)
        assert not changed(shot()).any()
        hidden.SetVisible(True)
    ui.SetSize(100, 80)
    ui.SetBackgroundColors(0xFFFF0000, 0xFF00FF00, 0xFF0000FF, 0xFF000000)
    assert [shot()[y, x].argmax() for x, y in ((0, 0), (99, 0), (0, 79))] == [0, 1, 2]
    ui.EnableCaption(True)
    ui.SetCaptionHeight(30)
    ui.SetMinimized(True)
    assert extent(changed(shot())) == (0, 0, 100, 30)


def test_pictures_of_many_sizes_keep_apart_in_the_atlas(ui, shot):
    button, chance, first_seen = ui.AddButton(1, "", 0, 0, 9, 9), random.Random(1), {}
    sizes = [(chance.randrange(90, 300), chance.randrange(10, 60)) for _ in range(12)]
    for size in sizes * 2:
        button.SetSize(*size)
        picture = shot()
        assert (picture == first_seen.setdefault(size, picture)).all()
        assert len(np.unique(picture[4 : size[1] - 4, 4 : size[0] - 4].reshape(-1, 3), axis=0)) == 1


def test_each_control_shows_its_own_text_within_its_bounds(ui, shot):
    ui.SetFont(0, "Arial", 30, FW_BOLD)
    box, rows = ui.AddComboBox(1, 0, 0, 100, 36), ui.AddListBox(2, 0, 160, 100, 80)
    others = ui.AddButton(3, "", 0, 40, 100, 36), ui.AddCheckBox(4, "", 0, 80, 100, 36)
    blank = shot()
    for each in box, rows:
        each.AddItem("")
        each.AddItem("M" * 20)
        each.SetTextColor(0xFFFF0000)
    box.SetSelectedByIndex(1)
    for each in others:
        each.SetText("M" * 20)
    text = (shot() != blank).any(axis=2)
    spans = [extent(text[top : top + 38])[::2] for top in (0, 40, 80, 160 + 6 + 30)]
    assert spans == [pytest.approx(span, abs=4) for span in ((8, 82), (0, 100), (40, 100), (12, 78))]
    assert not text[118:196].any() and ((shot()[:36] == (255, 0, 0)).all(axis=2)).any()
    needed = ui.CalcTextRect("MM", others[1].GetElement(0), RECT(5, 0, 9, 40), 1)
    assert (needed.left, needed.right) == (5, pytest.approx(5 + 0.833 * 25, abs=1))  # An M is 0.833 em wide.


def test_a_press_shows_at_once(ui, shot):
    tint = ui.AddButton(1, "", 0, 0, 50, 20).GetElement(0).TextureColor
    shot()
    ui.MsgProc(None, WM_LBUTTONDOWN, 0, 0)
    shot(0.001)
    assert tint.Current == tint.States[DXUT_STATE_PRESSED] != tint.States[DXUT_STATE_NORMAL]
