import ctypes
from ctypes import wintypes
from pathlib import Path

import numpy as np
import pytest
from d3dx_pictures import DrawCounter, drawn, ink_box
from PIL import Image, ImageDraw, ImageFont

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.d3dx.drawing2d import faces
from d3d2gl.d3dx.drawing2d import font as font_module

WHITE, WHOLE = 0xFFFFFFFF, (0, 0, 64, 64)
SANS_FILE = Path(faces.__file__).with_name("fonts") / "LiberationSans-Regular.ttf"


@pytest.fixture(autouse=True)
def no_installed_fonts(monkeypatch):
    monkeypatch.setattr(faces, "_installed", list)
    monkeypatch.setattr(faces, "added", [])


def make(device, height=-20, name="Arial", width=0, weight=FW_NORMAL, italic=False, quality=0, charset=0, levels=1):
    return D3DXCreateFont(device, height, width, weight, levels, italic, charset, 0, quality, DEFAULT_PITCH, name)


def text(device, font, string, rect=WHOLE, flags=0, colour=WHITE):
    return drawn(device, lambda: font.DrawText(None, string, -1, rect, flags, colour))


def measured(font, string, flags=0, rect=(0, 0, 0, 0)):
    rect = RECT(*rect)
    font.DrawText(None, string, -1, rect, DT_CALCRECT | flags, 0)
    return rect.left, rect.top, rect.right, rect.bottom


@pytest.mark.parametrize("levels", [1, 0])
@pytest.mark.parametrize("string", ["Hg j", "éЖΩ€"])
def test_text_is_freetypes_pixel_for_pixel(device, string, levels):
    expected, face = Image.new("L", (64, 64)), ImageFont.truetype(SANS_FILE, 20, layout_engine=ImageFont.Layout.BASIC)
    ImageDraw.Draw(expected).text((3, 5 + 18), string, 255, face, anchor="ls")
    rgb = text(device, make(device, levels=levels), string, (3, 5, 64, 64), colour=0xFF00FF00)
    assert np.abs(rgb[..., 1] - expected).max() <= 2
    assert not rgb[..., 0].any()


def test_sizes_are_arials(device):
    """Arial's ascent and descent are 1854 and 434 in 2048, its digits 1139 wide, and its average character 904."""
    metrics = make(device, -100).GetTextMetrics()
    assert (metrics.tmAscent, metrics.tmDescent, metrics.tmHeight, metrics.tmAveCharWidth) == (91, 21, 112, 44)
    assert measured(make(device, 112), "12\n3") == (0, 0, 2 * 56, 224)


def test_calcrect_aligns_wraps_and_draws_nothing(device):
    font = make(device, 20, "Courier New")
    side = font.GetTextMetrics().tmAveCharWidth
    assert measured(font, "iW", DT_RIGHT | DT_BOTTOM, (10, 10, 100, 100)) == (100 - 2 * side, 80, 100, 100)
    assert measured(font, "abc de fg", DT_WORDBREAK, (0, 0, 5 * side, 0)) == (0, 0, 5 * side, 40)
    assert not text(device, font, "abc", flags=DT_CALCRECT).any()


def test_the_result_is_the_bottom_of_the_text(device):
    font = make(device, 20)
    heights = [
        font.DrawText(None, "a", -1, (0, 4, 9, 64), DT_CALCRECT | flag, 0) for flag in (0, DT_VCENTER, DT_BOTTOM)
    ]
    assert heights == [20, 40, 60]
    assert font.DrawText(None, "", -1, None, 0, 0) == 0


def test_text_is_clipped_to_its_rectangle(device):
    font, rect, flags = make(device, -60), (20, 25, 40, 45), DT_CENTER | DT_VCENTER
    whole = text(device, font, "W", rect, flags | DT_NOCLIP)
    expected = np.zeros_like(whole)
    expected[25:45, 20:40] = whole[25:45, 20:40]
    assert whole.sum() > expected.sum() > 0
    assert np.abs(text(device, font, "W", rect, flags) - expected).max() <= 1


def test_count_nul_and_code_pages(device):
    font = make(device, charset=RUSSIAN_CHARSET)
    expected = text(device, font, "Да")
    assert np.array_equal(text(device, font, "Да\0нет".encode("cp1251")), expected)
    assert np.array_equal(drawn(device, lambda: font.DrawTextW(None, "Дама", 2, None, 0, WHITE)), expected)


@pytest.mark.parametrize("name", ["Arial", "Courier New"])
def test_weight_slant_width_and_quality_show(device, name):
    def bar(**options):
        return text(device, make(device, -40, name, **options), "|", (10, 0, 64, 64))[..., 0]

    def middle(row):
        return (row * np.arange(64)).sum() / row.sum()

    plain, italic = bar(), bar(italic=True)
    assert bar(weight=FW_BOLD).sum() > 1.2 * plain.sum()
    assert middle(italic[10]) - middle(italic[30]) == pytest.approx(20 * 0.21, abs=0.3)
    assert set(bar(italic=True, quality=NONANTIALIASED_QUALITY).ravel()) == {0, 255}
    average = make(device, -40, name).GetTextMetrics().tmAveCharWidth
    assert bar(width=2 * average).sum() == pytest.approx(2 * plain.sum(), rel=0.15)


def test_many_strings_in_one_sprite_are_one_draw_under_its_transform(device):
    counter = DrawCounter(device)
    font, sprite = make(counter), D3DXCreateSprite(counter)
    sprite.SetTransform(D3DXMatrixTranslation(7, 9, 0))

    def draw():
        sprite.Begin(D3DXSPRITE_ALPHABLEND)
        for number in range(50):
            font.DrawText(sprite, str(number), -1, (0, 99 * number, 64, 9999), 0, WHITE)
        sprite.End()

    moved = drawn(device, draw)
    assert counter.draws == 1
    assert np.abs(moved - text(device, font, "0", (7, 9, 64, 64))).max() <= 1


def test_text_is_right_when_the_atlas_overflows(device, monkeypatch):
    expected = text(device, make(device), "a€")
    font = make(device)
    font.PreloadText("a")
    font.PreloadCharacters(0x100, 0x4FF)
    assert font.GetGlyphData(ord("a"))[0] is not font.GetGlyphData(ord("€"))[0]
    assert np.array_equal(text(device, font, "a€"), expected)
    monkeypatch.setattr(font_module, "_MOST_ATLAS_TEXELS", 1)
    assert np.array_equal(text(device, font, "a€", (0, 0, 60, 60)), expected)
    assert np.array_equal(text(device, font, "a€"), expected)


def test_glyph_data_places_the_glyph(device):
    font = make(device)
    _, box, corner = font.GetGlyphData(ord("H"))
    width, height = box.right - box.left, box.bottom - box.top
    assert ink_box(text(device, font, "H")) == (corner.x + 1, corner.y + 1, corner.x + width - 1, corner.y + height - 1)


def test_a_description_comes_back_and_a_huge_size_is_refused(device):
    desc = D3DXFONT_DESC(Height=12, Weight=FW_BOLD, FaceName="Tahoma")
    assert D3DXCreateFontIndirect(device, desc).GetDesc() == desc
    with pytest.raises(D3DError, match="the limit is 1024"):
        make(device, 50000)


def test_an_application_can_bring_its_own_font(device, tmp_path):
    (tmp_path / "Game.TTF").write_bytes(ImageFont.load_default(12).font_bytes)
    fallback = text(device, make(device, name="Aileron"), "Ag")
    assert AddFontResourceEx(f"{tmp_path}\\game.ttf", FR_PRIVATE, None) == 1
    own = make(device, name="aileron")
    assert not np.array_equal(text(device, own, "Ag"), fallback)
    assert measured(own, "Ж")[2] == measured(make(device), "Ж")[2], "the face has no Cyrillic, so ours fills in"
    assert RemoveFontResource(tmp_path / "Game.TTF")
    assert np.array_equal(text(device, make(device, name="Aileron"), "Ag"), fallback)


@pytest.mark.parametrize(
    "name, weight, is_italic, expected",
    [
        ("ARIAL", 400, False, "Regular"),
        ("Arial", 700, True, "Bold Italic"),
        ("Arial", 900, False, "Black"),
        ("Arial Narrow", 700, False, "Narrow Bold"),
        ("Arial Black", 400, False, "Black"),
        ("Arial Bold", 400, False, "Bold"),
    ],
)
def test_an_installed_face_is_found_by_name(monkeypatch, name, weight, is_italic, expected):
    styles = "Narrow", "Narrow Bold", "Black", "Bold", "Bold Italic", "Italic", "Regular"
    monkeypatch.setattr(faces, "_installed", lambda: [faces.Face(Path(), 0, "Arial", style) for style in styles])
    assert faces.find_face(name, weight, is_italic, DEFAULT_PITCH).style == expected


def test_a_ctypes_application_measures_and_draws(device):
    class Description(ctypes.Structure):
        _fields_ = [*D3DXFONT_DESC._fields_[:-1], ("FaceName", CHAR * 32)]

    font, rect = D3DXCreateFontIndirect(device, Description(-20, FaceName=b"Courier New")), wintypes.RECT(3, 4, 0, 0)
    assert font.GetDesc().FaceName == "Courier New"
    font.DrawText(0, LPCSTR(b"Hi"), -1, ctypes.byref(rect), D3DXFONT.CALCRECT, 0)
    assert (rect.left, rect.top, rect.right, rect.bottom) == measured(font, "Hi", rect=(3, 4, 0, 0))
    assert drawn(device, lambda: font.DrawText(0, b"Hi", -1, 0, D3DXFONT.LEFT, WHITE)).any()


def test_no_text_and_a_sprite_that_has_not_begun_draw_nothing(device):
    font, sprite = make(device), D3DXCreateSprite(device)
    assert font.DrawText(None, None, -1, WHOLE, 0, WHITE) == 0
    assert not drawn(device, lambda: font.DrawText(sprite, "Hi", -1, WHOLE, 0, WHITE)).any()


@pytest.mark.parametrize("flags", [0, DT_RIGHT, DT_CENTER, DT_EXPANDTABS])
def test_blanks_at_the_end_of_a_line_are_neither_measured_nor_aligned_by(device, flags):
    """As Microsoft's library does."""
    font = make(device)
    assert measured(font, "ab  \t\nb ", flags, WHOLE) == measured(font, "ab\nb", flags, WHOLE)
    assert (text(device, font, "ab  ", flags=flags) == text(device, font, "ab", flags=flags)).all()
    assert measured(font, " ")[2:] == (0, measured(font, "a")[3])
    assert measured(font, " ab")[2] == measured(font, "ab\xa0")[2] > measured(font, "ab")[2]


def test_a_font_of_bitmaps_alone_is_passed_over(device, tmp_path, monkeypatch):
    """macOS has such fonts, with bitmaps of 16 pixels."""
    (tmp_path / "bitmaps.ttf").write_text(
        "STARTFONT 2.1\nFONT bitmaps\nSIZE 16 72 72\nFONTBOUNDINGBOX 8 1 0 0\nSTARTPROPERTIES 3\nPIXEL_SIZE 16\n"
        "FONT_ASCENT 14\nFONT_DESCENT 2\nENDPROPERTIES\nCHARS 1\nSTARTCHAR A\nENCODING 65\nSWIDTH 500 0\nDWIDTH 8 0\n"
        "BBX 8 1 0 0\nBITMAP\nFF\nENDCHAR\nENDFONT\n"
    )
    assert ImageFont.truetype(tmp_path / "bitmaps.ttf", 16).getlength("A") == 8
    monkeypatch.setattr(faces, "_installed", lambda: faces._faces_under(tmp_path))
    assert faces._installed() == []
    assert text(device, make(device, name="bitmaps"), "A\ue123").any()


def test_a_sprite_of_the_applications_own_is_given_each_glyph(device):
    font, sprite, asked = make(device), D3DXCreateSprite(device), []

    class Relay:
        def Draw(self, *arguments):
            asked.append(arguments)
            sprite.Draw(*arguments)

    def relayed():
        sprite.Begin(D3DXSPRITE_ALPHABLEND)
        font.DrawText(Relay(), "a bcdefgh", -1, (3, 4, 40, 18), 0, 0xFF00FF00)
        sprite.End()

    picture = drawn(device, relayed)
    assert len(asked) == 3 and np.array_equal(picture, text(device, font, "a bcdefgh", (3, 4, 40, 18), 0, 0xFF00FF00))
