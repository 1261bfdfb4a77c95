"""Finds the font file that comes nearest to a face name, a weight and a slant."""

import functools
import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from PIL import ImageFont

from d3d2gl.d3dx.drawing2d.names import *

_EMBEDDED = Path(__file__).with_name("fonts")
_SUFFIXES = (".ttf", ".ttc", ".otf", ".otc")
_WEIGHTS = {
    "thin": FW_THIN, "extralight": FW_EXTRALIGHT, "ultralight": FW_EXTRALIGHT, "light": FW_LIGHT, "medium": FW_MEDIUM,
    "semibold": FW_SEMIBOLD, "demibold": FW_SEMIBOLD, "extrabold": FW_EXTRABOLD, "bold": FW_BOLD, "black": FW_BLACK,
    "heavy": FW_HEAVY,
}  # fmt: skip
_PLAIN_STYLE_WORDS = re.compile(r"\b(regular|book|normal|roman|bold|italic|oblique)\b", re.IGNORECASE)

# What stands in for a Windows face that is not installed. The Liberation faces have the widths of Windows' own.
_SANS, _MONO = "Liberation Sans", "Liberation Mono"
_SERIFS = ("Times New Roman", "Liberation Serif", "Times", "DejaVu Serif")
_MONO_NAMES = re.compile(r"courier|consol|mono(?!type)|fixedsys|terminal")
_SERIF_NAMES = re.compile(r"times|georgia|garamond|palatino|cambria|bookman|antiqua|(?<!sans)serif")
_LOOKALIKES = {"verdana": "DejaVu Sans", "calibri": "Carlito", "cambria": "Caladea"}
_MOST_FALLBACKS = 32
#: Faces are measured at this size. No bitmap font has it, so only those that open at every size are found.
DESIGN_SIZE = 2048


class Face(NamedTuple):
    path: Path
    number: int
    """Within a collection."""
    family: str
    style: str

    @property
    def weight(self) -> int:
        return next((weight for word, weight in _WEIGHTS.items() if word in _key(self.style)), FW_NORMAL)

    @property
    def is_italic(self) -> bool:
        return "italic" in _key(self.style) or "oblique" in _key(self.style)

    @property
    def variant(self) -> str:
        """What GDI counts as part of the family's name: the "Narrow" of Arial Narrow Bold."""
        return _key(_PLAIN_STYLE_WORDS.sub("", self.style))

    def answers_to(self, name: str) -> bool:
        family = _key(self.family)
        return _key(name) in (family, family + self.variant, family + _key(self.style))


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def faces_in(path: Path) -> Iterator[Face]:
    for number in itertools.count():
        try:
            family, style = ImageFont.FreeTypeFont(path, DESIGN_SIZE, number).getname()
        except OSError:  # Past the last face, or not a scalable font
            return
        yield Face(path, number, family or path.stem, style or "")


def _faces_under(*folders: Path) -> list[Face]:
    paths = (Path(folder, name) for top in folders for folder, _, names in os.walk(top) for name in names)
    return [face for path in sorted(paths) if path.suffix.lower() in _SUFFIXES for face in faces_in(path)]


@functools.cache
def _installed() -> list[Face]:
    home, variable = Path(os.path.expanduser("~")), os.environ.get
    shared = (variable("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    folders = [Path(data, "fonts") for data in (variable("XDG_DATA_HOME") or home / ".local/share", *shared)]
    folders += [home / ".fonts", home / "Library/Fonts", Path("/Library/Fonts"), Path("/System/Library/Fonts")]
    for name, inside in (("WINDIR", "Fonts"), ("LOCALAPPDATA", "Microsoft/Windows/Fonts")):
        folders += [Path(os.environ[name], inside)] if name in os.environ else []
    # On Windows /usr/share is on the current drive, which can change.
    return _faces_under(*dict.fromkeys(folder.absolute() for folder in folders))


@functools.cache
def _embedded() -> list[Face]:
    return _faces_under(_EMBEDDED)


added: list[Face] = []
"""The faces that the application has brought with ``AddFontResource``."""


def _stand_ins(name: str, pitch_and_family: int) -> tuple[str, ...]:
    key, family = _key(name), pitch_and_family & 0xF0
    if _MONO_NAMES.search(key) or key != "arial" and (pitch_and_family & 3 == FIXED_PITCH or family == FF_MODERN):
        return (_MONO,)
    is_serif = _SERIF_NAMES.search(key) or key != "arial" and family == FF_ROMAN
    return _LOOKALIKES.get(key, ""), *(_SERIFS if is_serif else ()), _SANS


def find_face(name: str, weight: int, is_italic: bool, pitch_and_family: int) -> Face:
    def unlikeness(face: Face) -> tuple[bool, bool, int]:
        is_other_cut = face.variant not in _key(wanted) and face.variant not in _WEIGHTS
        return is_other_cut, face.is_italic != is_italic, abs(face.weight - weight)

    for wanted in filter(None, (name, *_stand_ins(name, pitch_and_family))):
        if matches := [face for face in (*added, *_installed(), *_embedded()) if face.answers_to(wanted)]:
            return min(matches, key=unlikeness)
    raise FileNotFoundError(f"d3d2gl's own fonts are missing from {_EMBEDDED}")


def fallback_faces(weight: int) -> list[Face]:
    """Where to look for a character that a face lacks. The largest files are those that cover the most."""
    upright = (face for face in _installed() if not face.is_italic and face.weight == FW_NORMAL and not face.number)
    largest = sorted(upright, key=lambda face: -face.path.stat().st_size)[:_MOST_FALLBACKS]
    sans = min((face for face in _embedded() if face.family == _SANS), key=lambda face: abs(face.weight - weight))
    return [sans, *added, *largest]
