"""``Present`` with a ``pDestRect`` leaves the rest of the window as it was. OpenGL keeps no such thing, so we do."""

import weakref

from d3d2gl.api.bounds import Box
from d3d2gl.backend import transfers
from d3d2gl.backend.textures import Image, Texture
from d3d2gl.window.host import HostWindow


def _source_of(part: Box, target: Box, source: Box) -> Box:
    """The part of the source that lands on this part of the target."""
    across, down = source.width / target.width, source.height / target.height
    left, right = (source.left + round((x - target.left) * across) for x in (part.left, part.right))
    top, bottom = (source.top + round((y - target.top) * down) for y in (part.top, part.bottom))
    left, top = min(left, source.right - 1), min(top, source.bottom - 1)
    return Box(left, top, max(right, left + 1), max(bottom, top + 1))


class Canvases:
    """A device's pictures of the windows that it has presented to in parts. Other windows cost nothing."""

    def __init__(self) -> None:
        self._images: weakref.WeakKeyDictionary[HostWindow, Image] = weakref.WeakKeyDictionary()

    def __contains__(self, window: HostWindow) -> bool:
        return window in self._images

    def paint(self, window: HostWindow, frame: Image, source: Box, target: Box | None) -> Image:
        """Stretches a part of the frame into the window's picture, and returns that."""
        canvas = self._canvas(window, frame.texture)
        whole = canvas.texels.whole
        target = whole if target is None else target
        if not (source.is_empty or target.is_empty or (seen := target.intersection(whole)).is_empty):
            transfers.stretch(frame, _source_of(seen, target, source), canvas, seen, smooth=True)
        return canvas

    def _canvas(self, window: HostWindow, like: Texture) -> Image:
        width, height = (min(max(side, 1), like.context.driver.max_texture_size) for side in window.client_size)
        old = self._images.get(window)
        if old and (old.texels.width, old.texels.height) == (width, height):
            return old
        new = self._images[window] = Texture(like.context, like.format, (width, height, 1), is_target=True).image()
        transfers.fill(new, new.texels.whole, (0, 0, 0, 1))
        if old:
            kept = old.texels.whole.intersection(new.texels.whole)
            transfers.stretch(old, kept, new, kept, smooth=False)
        return new

    def clear(self) -> None:
        self._images.clear()
