"""A target of our own, of which one pixel is read."""

from collections.abc import Callable
from contextlib import ExitStack

from d3d2gl import surface_to_array
from d3d2gl.api.names import *
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.probes import BLACKENING, SampleCount, Trial

#: How many runs are read back at once
STRIP_LENGTH = 32


class Lost(Exception):
    """A run did not write the pixel, so what lies there is not its value."""


class PixelProbe:
    """It holds floats, and has the multisampling of the draw's target, so that primitives cover the same samples."""

    def __init__(self, draw: Draw, trial: Trial, x: int, y: int) -> None:
        self._device, self._rect, size = draw.device, (x, y, x + 1, y + 1), draw.bounding_surface.GetDesc()
        is_nonmaskable = size.MultiSampleType == D3DMULTISAMPLE_NONMASKABLE
        self.multisampling: int = 2 << size.MultiSampleQuality if is_nonmaskable else size.MultiSampleType
        #: Without antialiasing, a pixel's samples go together, as one.
        self.samples = max(self.multisampling, 1) if draw.state(D3DRS_MULTISAMPLEANTIALIAS) else 1
        allowed = draw.state(D3DRS_MULTISAMPLEMASK)
        #: A ``D3DRS_MULTISAMPLEMASK`` for each sample that the draw may write
        self.masks = [1 << n for n in range(self.samples) if allowed >> n & 1] if self.samples > 1 else [0xFFFF]
        shapes = (size.Width, size.Height, self.multisampling), (x + 1, y + 1, 0), (STRIP_LENGTH, 1, 0)
        self.surface, self._resolved, self._strip = (
            trial.own(draw.device.CreateRenderTarget(width, height, D3DFMT_A32B32G32R32F, multisampling, 0, False))
            for width, height, multisampling in shapes
        )

    def _copy_to(self, slot: int) -> None:
        """Only a copy that does not move the pixel can resolve it alone."""
        self._device.StretchRect(self.surface, self._rect, self._resolved, self._rect, D3DTEXF_NONE)
        self._device.StretchRect(self._resolved, self._rect, self._strip, (slot, 0, slot + 1, 1), D3DTEXF_NONE)

    def is_written(self, part: Draw, states: dict[int, int]) -> bool:
        """A query cannot tell: with multisampling, llvmpipe's scissor lets in samples of the neighbouring pixels."""
        self._device.ColorFill(self.surface, self._rect, 0xFFFFFFFF)
        with Trial(part) as trial:
            trial.set_states(BLACKENING | {D3DRS_COLORWRITEENABLE: 0xF} | states)
            trial.run()
        self._copy_to(0)
        return bool(surface_to_array(self._strip, floats=True)[0, 0, 0] != 1)

    def choose_sample(self, part: Draw, trial: Trial) -> bool:
        """Lets the primitive write just one of the samples that it covers, if its shader leaves any."""
        mask = next((mask for mask in self.masks if self.is_written(part, {D3DRS_MULTISAMPLEMASK: mask})), 0)
        trial.set_states({D3DRS_MULTISAMPLEMASK: mask})
        return bool(mask)

    def outputs(self, trial: Trial, count: int, prepare: Callable[[int], object]) -> list[list[float]]:
        """Runs the draw so many times, and gives each run's colour at the chosen sample."""
        self._device.ColorFill(self.surface, self._rect, 0)
        with ExitStack() as cleanup:
            written = SampleCount(self._device, cleanup)
            for slot in range(count):
                prepare(slot)
                trial.run()
                self._copy_to(slot)
            if written.finish() < count:
                raise Lost
        means = surface_to_array(self._strip, floats=True)[0, :count].tolist()
        return [[mean * self.samples for mean in colour] for colour in means]
