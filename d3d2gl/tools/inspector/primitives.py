"""A draw taken apart: which of its primitives cover a pixel, and each of those as a draw of its own."""

import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from d3d2gl.api.names import *
from d3d2gl.observer import Call
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.probes import Trial, samples_passing
from d3d2gl.translate.shapes import LINES, POINTS, TRIANGLES

_LISTS = {POINTS: D3DPT_POINTLIST, LINES: D3DPT_LINELIST, TRIANGLES: D3DPT_TRIANGLELIST}


class Primitive(NamedTuple):
    instance: int
    number: int


def _halving(covers: Callable[[int, int], object], first: int, end: int) -> Iterator[int]:
    """Each n for which ``covers(n, n + 1)``. A range that does not cover is not looked into."""
    if first < end and covers(first, end):
        if end - first == 1:
            yield first
        else:
            yield from _halving(covers, first, middle := (first + end) // 2)
            yield from _halving(covers, middle, end)


class Primitives:
    """It changes the device's indices and streams, until the trial ends."""

    def __init__(self, draw: Draw, trial: Trial) -> None:
        self._draw, self._instance_count, device = draw, draw.instance_count, draw.device
        corners = draw.primitives()
        exists = draw.has_vertices(corners).all(axis=1)
        self._numbers, self._corners = np.flatnonzero(exists), corners[exists].astype(np.uint32)
        self._span = int(self._corners.max(initial=0)) + 1
        self._instanced = {number: each for number, each in draw.streams.items() if number in draw.instance_divisors}
        for number in self._instanced:
            trial.keep_stream(number)
        trial.set_frequency(0, 1)
        if not draw.is_from_memory and self._corners.size:
            indices = trial.own(device.CreateIndexBuffer(self._corners.nbytes, 0, D3DFMT_INDEX32, D3DPOOL_MANAGED))
            memcpy(indices.Lock(), self._corners)
            indices.Unlock()
            trial.callback(device.SetIndices, trial.own(device.GetIndices()))
            device.SetIndices(indices)

    def _part(self, first: int, end: int, instance: int, instances: int = 1) -> Draw:
        draw, device = self._draw, self._draw.device
        if self._instance_count > 1:
            device.SetStreamSourceFreq(0, D3DSTREAMSOURCE_INDEXEDDATA | instances)
            for number, (buffer, offset, stride) in self._instanced.items():
                skipped = instance // draw.instance_divisors[number]
                device.SetStreamSource(number, buffer, offset + skipped * stride, stride)
        kind, count = _LISTS[draw.topology], end - first
        if draw.is_from_memory:
            data: tuple[Any, ...] = self._corners[first:end], D3DFMT_INDEX32, *draw.call.arguments[-2:]
            return Draw(Call(device, "DrawIndexedPrimitiveUP", (kind, 0, self._span, count, *data)))
        return Draw(Call(device, "DrawIndexedPrimitive", (kind, 0, 0, self._span, first * draw.topology, count)))

    def alone(self, primitive: Primitive) -> Draw:
        """It holds until the next call."""
        first = int(np.searchsorted(self._numbers, primitive.number))
        return self._part(first, first + 1, primitive.instance)

    def passing(self) -> Iterator[Primitive]:
        """Those of which a sample passes, as the states are now, in the order of drawing."""
        total = len(self._numbers)

        @functools.cache
        def samples_before(instance: int) -> int:
            return instance and total and samples_passing(self._part(0, total, 0, instance))

        def samples_within(instance: int, first: int, end: int) -> int:
            return samples_passing(self._part(first, end, instance))

        for instance in _halving(lambda a, b: samples_before(b) - samples_before(a), 0, self._instance_count):
            for index in _halving(functools.partial(samples_within, instance), 0, total):
                yield Primitive(instance, int(self._numbers[index]))
