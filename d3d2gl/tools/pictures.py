"""Compares what an application drew with a stored picture."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import d3d2gl

Pixels = NDArray[np.uint8]


def _rgba(image: Image.Image) -> Pixels:
    return np.asarray(image.convert("RGBA"))


def load(path: Path) -> Pixels:
    with Image.open(path) as image:
        return _rgba(image)


def save(pixels: Pixels, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels[..., :3] if (pixels[..., 3] == 255).all() else pixels).save(path, optimize=True)


def pixels_of(source: Any) -> Pixels:
    """The RGBA pixels of a device's back buffer, a surface, a texture, a Pillow image or an array."""
    if isinstance(source, np.ndarray):
        if source.dtype != np.uint8 or source.shape[2:] not in ((3,), (4,)):
            raise TypeError(f"a picture must be uint8 with shape (h, w, 3 or 4), not {source.dtype} {source.shape}")
        source = Image.fromarray(source)
    if isinstance(source, Image.Image):
        return _rgba(source)
    if not hasattr(source, "GetBackBuffer"):
        return d3d2gl.surface_to_array(source)
    back_buffer = source.GetBackBuffer(0, 0, d3d2gl.D3DBACKBUFFER_TYPE_MONO)
    try:
        return d3d2gl.surface_to_array(back_buffer)
    finally:
        back_buffer.Release()


def shrunk(pixels: Pixels, factor: int) -> Pixels:
    """Averages each channel by itself: Pillow would lose the colour of transparent pixels."""
    return np.dstack([np.asarray(Image.fromarray(pixels[..., channel]).reduce(factor)) for channel in range(4)])


@dataclass(frozen=True)
class Comparison:
    expected: Pixels
    actual: Pixels
    #: How far a channel may be off, out of 255.
    tolerance: int
    #: The fraction of the pixels that may be further off.
    outliers: float

    def _errors(self) -> NDArray[np.int16]:
        errors: NDArray[np.int16] = np.abs(self.actual.astype(np.int16) - self.expected).max(axis=2)
        return errors

    def mismatch(self) -> str | None:
        """What is wrong, if anything is."""
        if self.actual.shape != self.expected.shape:
            return "the picture is {1}x{0}, but the stored one is {3}x{2}".format(
                *self.actual.shape[:2], *self.expected.shape[:2]
            )
        errors = self._errors()
        wrong, allowed = int((errors > self.tolerance).sum()), int(self.outliers * errors.size)
        if wrong <= allowed:
            return None
        y, x = np.unravel_index(errors.argmax(), errors.shape)
        return (
            f"{wrong} of {errors.size} pixels are off by more than {self.tolerance}, and {allowed} may be. "
            f"The worst is ({x}, {y}): RGBA {self.actual[y, x].tolist()}, stored {self.expected[y, x].tolist()}"
        )

    def diff_picture(self) -> Pixels:
        """Side by side: the stored picture, the new one and, if their sizes agree, the wrong pixels in red."""
        panels = [self.expected, self.actual]
        if self.actual.shape == self.expected.shape:
            marked = self.expected // 4 | np.array([0, 0, 0, 255], np.uint8)
            marked[self._errors() > self.tolerance] = (255, 0, 0, 255)
            panels.append(marked)
        height = max(len(panel) for panel in panels)
        return np.hstack([np.pad(panel, ((0, height - len(panel)), (0, 0), (0, 0))) for panel in panels])
