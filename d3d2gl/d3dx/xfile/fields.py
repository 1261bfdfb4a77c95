"""Reads an object's numbers in the order of its template, and checks each count before it is used."""

import array

import numpy as np
from numpy.typing import NDArray

from d3d2gl.d3dx.results import D3DXFERR_BADARRAYSIZE, D3DXFERR_BADVALUE
from d3d2gl.d3dx.xfile.errors import BadFile
from d3d2gl.d3dx.xfile.tree import Node


class Fields:
    """``what`` is a plural noun for messages."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._rest = node.numbers()

    def _cut_short(self, count: int, what: str) -> BadFile:
        cause = f"{self._node} is short of numbers: {count} {what} are due, but {len(self._rest)} numbers remain"
        return BadFile(cause, D3DXFERR_BADARRAYSIZE)

    @property
    def remaining(self) -> NDArray[np.float64]:
        return self._rest

    def rows(self, count: int, width: int, what: str) -> NDArray[np.float64]:
        if count * width > len(self._rest):
            raise self._cut_short(count, what)
        taken, self._rest = self._rest[: count * width], self._rest[count * width :]
        return taken.reshape(count, width)

    def indices(self, values: NDArray[np.float64], limit: int, what: str) -> NDArray[np.int64]:
        wrong = ~((values >= 0) & (values < limit) & (values == np.floor(values)))
        if wrong.any():
            cause = f"{self._node} has {values[wrong][0]:g} among its {what}, which are whole numbers below {limit}"
            raise BadFile(cause, D3DXFERR_BADVALUE)
        return values.astype(np.int64)

    def dwords(self, count: int, what: str, limit: int = 1 << 32) -> NDArray[np.int64]:
        return self.indices(self.rows(count, 1, what)[:, 0], limit, what)

    def count(self) -> int:
        return int(self.dwords(1, "counts")[0])

    def counted_rows(self, width: int, what: str) -> NDArray[np.float64]:
        return self.rows(self.count(), width, what)

    def polygons(self, limit: int, what: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """An array of MeshFace that ends the object: how many corners each has, and all the corners."""
        count = self.count()
        if count > len(self._rest):
            raise self._cut_short(count, "faces")
        values = self.indices(self._rest, 1 << 32, "face indices")
        starts = array.array("q")
        listed, start = values.data, 0
        while len(starts) < count and start < len(listed):
            starts.append(start)
            start += listed[start] + 1
        if len(starts) < count or start > len(listed):
            raise self._cut_short(count, "faces")
        corners = np.delete(self.rows(start, 1, "faces")[:, 0], np.asarray(starts))
        self.finish()
        return values[np.asarray(starts)], self.indices(corners, limit, what)

    def finish(self) -> None:
        if len(self._rest):
            cause = f"{self._node} holds {len(self._rest)} numbers too many: a count is wrong, or decimals have commas"
            raise BadFile(cause, D3DXFERR_BADARRAYSIZE)
