"""Whatever many calls have in common is stored once, and named by its number."""

import base64
import hashlib
import io
import json
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image


class Pool:
    def __init__(self) -> None:
        self.items: list[Any] = []
        #: Roughly what they take in the page
        self.picture_bytes = self.array_bytes = 0
        self._numbers: dict[bytes, int] = {}

    def add(self, item: Any) -> int:
        """Anything that JSON can hold."""
        digest = hashlib.sha256(json.dumps(item).encode()).digest()
        if digest not in self._numbers:
            self._store(digest, item)
        return self._numbers[digest]

    def add_array(self, values: NDArray[Any]) -> int:
        """Its bytes, in base 64."""
        known, text = len(self.items), base64.b64encode(values.tobytes()).decode()
        number = self.add(text)
        self.array_bytes += len(text) * (number == known)
        return number

    def add_picture(self, pixels: NDArray[np.uint8]) -> int:
        """Rows of grey or RGB, with or without alpha, which become a data URL."""
        digest = hashlib.sha256(repr(pixels.shape).encode() + pixels.tobytes()).digest()
        if digest not in self._numbers:
            png = io.BytesIO()
            Image.fromarray(pixels).save(png, "PNG", compress_level=3)
            url = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
            self.picture_bytes += len(url)
            self._store(digest, url)
        return self._numbers[digest]

    def add_patch(self, values: NDArray[Any], mask: NDArray[np.bool_]) -> int:
        """Rows of a surface's exact values, bytes or floats, of which only those in the mask count.

        pictures.js reads it: the mask, then a plane for each byte of a pixel, all as differences, deflated.
        """
        channels, is_float = values.shape[2], values.dtype != np.uint8
        pixels = np.ascontiguousarray(values).view(np.uint8).reshape(mask.size, -1)
        planes = np.vstack([mask.ravel(), pixels.T * mask.ravel()]).ravel()
        digest = hashlib.sha256(bytes([channels, is_float]) + planes.tobytes()).digest()
        if digest not in self._numbers:
            data = base64.b64encode(zlib.compress(np.diff(planes, prepend=np.uint8(0)).tobytes(), 2)).decode()
            self.picture_bytes += len(data)
            self._store(digest, [channels, is_float, data])
        return self._numbers[digest]

    def _store(self, digest: bytes, item: Any) -> None:
        self._numbers[digest] = len(self.items)
        self.items.append(item)
