"""Breaks text into lines and places its glyphs, as the ``DT_*`` flags ask. Nothing here touches a device."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from d3d2gl.d3dx.drawing2d.names import *

_LINE_END = re.compile(r"\r\n|[\n\r\u2028\u2029]")
_INVISIBLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u2028-\u202e\ufe00-\ufe0f\ufeff]")
# From Hebrew and Arabic to Khmer, letters join or change places, so a word is drawn whole. Elsewhere only marks join.
_JOINING = "\u0590-\u065f\u066e-\u06ef\u06fa-\u109f\u1780-\u17ff\u200c\u200d"
_CLUSTER = re.compile(f"[{_JOINING}]{{1,24}}|.[\u0300-\u036f\u3099\u309a]{{0,8}}", re.DOTALL)
_IDEOGRAPHS = re.compile("[\u2e80-\ua4cf\uf900-\ufaff\uff00-\uff9f]")
_MIRRORED = dict(zip("()[]{}<>", ")(][}{><", strict=True))
_CHARACTERS_PER_TAB = 8


class Block(NamedTuple):
    """Laid-out text. Everything is measured from the corner of the rectangle that it was given."""

    bounds: tuple[int, int, int, int]
    clusters: list[tuple[str, int, int]]
    """Each with the place of its pen."""


def _direction(cluster: str) -> bool | None:
    """Whether it runs from right to left, or None if its neighbours decide."""
    return {"R": True, "AL": True, "L": False, "EN": False, "AN": False}.get(unicodedata.bidirectional(cluster[0]))


def _visual_order(line: list[str], base: bool) -> list[str]:
    """Two levels of Unicode's bidirectional ordering, with numbers counted as left-to-right words."""
    runs = [(direction, list(run)) for direction, run in itertools.groupby(line, _direction)]
    around = [base, *(direction for direction, _ in runs), base]
    resolved = [
        (own if own is not None else before if before == after else base, cluster)
        for (own, run), before, after in zip(runs, around, around[2:], strict=False)
        for cluster in run
    ]
    ordered = [
        [_MIRRORED.get(cluster, cluster) for _, cluster in run][::-1] if backwards else [cluster for _, cluster in run]
        for backwards, run in itertools.groupby(resolved, lambda pair: pair[0])
    ]
    return [cluster for run in (ordered[::-1] if base else ordered) for cluster in run]


def _aligned(spare: int, flags: int, centre: int, far: int) -> int:
    return spare // 2 if flags & centre else spare if flags & far else 0


@dataclass(frozen=True)
class Typesetter:
    advance: Callable[[str], int]
    line_height: int
    average_width: int

    def _after(self, x: int, cluster: str) -> int:
        """Where the pen is after this cluster."""
        if cluster != "\t":
            return x + self.advance(cluster)
        tab = self.average_width * _CHARACTERS_PER_TAB
        return x + tab - x % tab

    def _wrapped(self, clusters: list[str], width: int) -> Iterator[list[str]]:
        """Breaks at spaces and around ideographs, and inside a word that is too long for a line of its own."""
        start = index = x = last_break = 0
        while index < len(clusters):
            cluster = clusters[index]
            is_blank, is_ideograph = cluster in " \t", bool(_IDEOGRAPHS.match(cluster))
            if is_ideograph and unicodedata.category(cluster[0]) not in ("Po", "Pe"):
                last_break = index
            x = self._after(x, cluster)
            if x > width and not is_blank and index > start:
                end = index = last_break if last_break > start else index
                while end > start and clusters[end - 1] in " \t":
                    end -= 1
                yield clusters[start:end]
                start, x = index, 0
                continue
            index += 1
            if is_blank:
                last_break = index
        yield clusters[start:]

    def _lines(self, text: str, width: int, flags: int) -> Iterator[list[str]]:
        paragraphs = [text] if flags & DT_SINGLELINE else _LINE_END.split(text)
        if not paragraphs[-1]:
            paragraphs.pop()
        for paragraph in paragraphs:
            visible = _INVISIBLE.sub("", paragraph if flags & DT_EXPANDTABS else paragraph.replace("\t", ""))
            visible = visible.rstrip(" \t")  # Unlike GDI, D3DX neither measures nor aligns by these.
            clusters = _CLUSTER.findall(unicodedata.normalize("NFC", visible))
            wraps = flags & DT_WORDBREAK and not flags & DT_SINGLELINE and width > 0
            for line in self._wrapped(clusters, width) if wraps else [clusters]:
                is_plain = visible.isascii() and not flags & DT_RTLREADING
                yield line if is_plain else _visual_order(line, bool(flags & DT_RTLREADING))

    def lay_out(self, text: str, width: int, height: int, flags: int) -> Block:
        lines, placed, widest = list(self._lines(text, width, flags)), [], 0
        top = _aligned(height - len(lines) * self.line_height, flags, DT_VCENTER, DT_BOTTOM)
        for number, line in enumerate(lines):
            *pens, length = itertools.accumulate(line, self._after, initial=0)
            left, y = _aligned(width - length, flags, DT_CENTER, DT_RIGHT), top + number * self.line_height
            placed += [(cluster, left + x, y) for cluster, x in zip(line, pens, strict=True) if cluster != "\t"]
            widest = max(widest, length)
        left = _aligned(width - widest, flags, DT_CENTER, DT_RIGHT)
        return Block((left, top, left + widest, top + len(lines) * self.line_height), placed)
