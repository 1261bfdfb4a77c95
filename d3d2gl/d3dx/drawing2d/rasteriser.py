"""Draws and measures characters with Pillow's FreeType, at the sizes that GDI would choose."""

import functools
import math
import unicodedata

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFont, features

from d3d2gl.d3dx.drawing2d.atlas import Bitmap
from d3d2gl.d3dx.drawing2d.faces import DESIGN_SIZE, Face, fallback_faces, find_face
from d3d2gl.d3dx.drawing2d.names import *

_DEFAULT_HEIGHT = 16
_SLANT = 0.21  # The tangent of the usual 12 degrees
_NO_SUCH_CHARACTER = "\uffff"
# How often each letter comes in 1,000 of English: OpenType's measure of a face's average width.
_LETTER_SHARES = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyz ",
        (64, 14, 27, 35, 100, 20, 14, 42, 63, 3, 6, 35, 20, 56, 56, 17, 4, 49, 56, 71, 31, 10, 18, 3, 18, 2, 166),
        strict=True,
    )
)


@functools.lru_cache(maxsize=64)
def _font(face: Face, size: int, shapes: bool = False) -> ImageFont.FreeTypeFont:
    """The basic engine gives whole, hinted advances as GDI does; Raqm joins and orders complex scripts."""
    engine = ImageFont.Layout.RAQM if shapes else ImageFont.Layout.BASIC
    return ImageFont.FreeTypeFont(face.path, size, face.number, layout_engine=engine)


def _has(face: Face, character: str) -> bool:
    """Pillow does not tell, so the character is compared with the face's box for a missing one."""
    try:
        font = _font(face, 24)
        shape, missing = ((font.getbbox(text), bytes(font.getmask(text))) for text in (character, _NO_SUCH_CHARACTER))
    except OSError:  # The file has gone, or FreeType cannot draw this kind of glyph.
        return False
    return shape != missing or character.isspace()


class Rasteriser:
    def __init__(self, desc: D3DXFONT_DESC) -> None:
        self._desc, self._weight = desc, desc.Weight or FW_NORMAL
        self._face = find_face(desc.FaceName, self._weight, bool(desc.Italic), desc.PitchAndFamily)
        design = _font(self._face, DESIGN_SIZE)
        above, below = (extent / DESIGN_SIZE for extent in design.getmetrics())
        if desc.Height < 0:  # The height of the em square, and not of the whole cell
            self._size, self.ascent = -desc.Height, round(-desc.Height * above)
            self.height = max(self.ascent + round(self._size * below), 1)
        else:
            self.height = desc.Height or _DEFAULT_HEIGHT
            self._size = max(int(self.height / (above + below)), 1)  # The largest that fits
            self.ascent = round(self.height * above / (above + below))
        self._is_fixed_pitch = design.getlength("i") == design.getlength("W")
        average = sum(design.getlength(letter) * share for letter, share in _LETTER_SHARES.items()) / 1000
        natural_width = max(average * self._size / DESIGN_SIZE, 0.1)
        self._stretch = desc.Width / natural_width if desc.Width else 1.0
        self.average_width = max(round(natural_width * self._stretch), 1)

    def metrics(self) -> TEXTMETRIC:
        widths = [self.draw(chr(code)).advance for code in range(ord(" "), ord("~") + 1)]
        return TEXTMETRIC(
            tmHeight=self.height,
            tmAscent=self.ascent,
            tmDescent=self.height - self.ascent,
            tmInternalLeading=max(self.height - self._size, 0),
            tmAveCharWidth=self.average_width,
            tmMaxCharWidth=max(widths),
            tmWeight=self._weight,
            tmDigitizedAspectX=96,
            tmDigitizedAspectY=96,
            tmFirstChar=ord(" "),
            tmLastChar=0xFFFC,
            tmDefaultChar=0xFFFF,
            tmBreakChar=ord(" "),
            tmItalic=255 * bool(self._desc.Italic),
            tmPitchAndFamily=TMPF_VECTOR | TMPF_TRUETYPE | (0 if self._is_fixed_pitch else TMPF_FIXED_PITCH),
            tmCharSet=self._desc.CharSet,
        )

    def _face_for(self, character: str) -> Face:
        if _has(self._face, character):
            return self._face
        return next((face for face in fallback_faces(self._weight) if _has(face, character)), self._face)

    def draw(self, cluster: str) -> Bitmap:
        """One character with its marks, or one word of a script whose letters join."""
        face, shapes = self._face_for(cluster[0]), len(cluster) > 1 and bool(features.check_feature("raqm"))
        if not shapes and unicodedata.bidirectional(cluster[0]) in ("R", "AL"):
            cluster = cluster[::-1]
        slant = _SLANT if self._desc.Italic and not face.is_italic else 0.0
        is_smooth = self._desc.Quality != NONANTIALIASED_QUALITY
        # A glyph that is to be sheared or stretched is drawn larger first, or it would blur.
        zoom = 4 if (slant or self._stretch != 1) and self._size <= 128 else 1
        font, mode = _font(face, self._size * zoom, shapes), "L" if is_smooth or zoom > 1 else "1"
        thickening = max(round(self._size / 24), 1) if self._weight >= FW_SEMIBOLD > face.weight else 0
        left, top, right, bottom = map(int, font.getbbox(cluster, mode, anchor="ls"))
        widening = 0 if self._is_fixed_pitch else thickening
        advance = round((font.getlength(cluster, mode) / zoom + widening) * self._stretch)
        image = Image.new("L", (max(right - left, 0) + thickening * zoom, max(bottom - top, 0)))
        canvas = ImageDraw.Draw(image)
        canvas.fontmode = mode
        canvas.text((-left, -top), cluster, 255, font, anchor="ls")
        for _ in range(thickening * zoom if image.getbbox() else 0):
            image = ImageChops.lighter(image, ImageChops.offset(image, 1, 0))
        if image.getbbox() and (slant or self._stretch != 1):
            image, left, top = _distorted(image, left, top, slant, self._stretch, zoom)
        if not (ink := image.getbbox()):
            return Bitmap(np.zeros((0, 0), np.uint8), 0, 0, advance)
        coverage = np.asarray(image.crop(ink))
        coverage = coverage if is_smooth else (coverage > 127) * np.uint8(255)
        return Bitmap(coverage, left + ink[0], self.ascent + top + ink[1], advance)


def _distorted(
    image: Image.Image, left: int, top: int, slant: float, stretch: float, zoom: int
) -> tuple[Image.Image, int, int]:
    """Shears about the baseline, stretches, and shrinks by ``zoom``. Returns the image and its corner."""
    bottom = top + image.height
    new_left, new_top = math.floor((left - slant * bottom) * stretch / zoom), top // zoom
    new_right, new_bottom = math.ceil((left + image.width - slant * top) * stretch / zoom), -(-bottom // zoom)
    size = (new_right - new_left) * zoom, (new_bottom - new_top) * zoom
    inverse = 1 / stretch, slant, (new_left / stretch + slant * new_top) * zoom - left, 0, 1, new_top * zoom - top
    result = image.transform(size, Image.Transform.AFFINE, inverse, Image.Resampling.BILINEAR)
    return result.reduce(zoom), new_left, new_top
