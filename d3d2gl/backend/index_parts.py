"""A device's cache of the ranges of index buffers that had to be looked at: for their extremes, or to be copied."""

#: The lowest index, the number of vertices from there to the highest, the indices, and their size.
IndexPart = tuple[int, int, bytes, int]
#: In bytes. An entry counts with its own memory, so a level may draw tens of thousands of short ranges.
_BUDGET, _ENTRY = 16 << 20, 300


class IndexParts(dict[tuple[int, int, int], IndexPart]):
    """By a buffer's version, the first index and their count."""

    _spent = 0

    def keep(self, key: tuple[int, int, int], part: IndexPart) -> None:
        self._spent += len(part[2]) + _ENTRY
        if self._spent > _BUDGET:
            self.clear()
            self._spent = 0
        else:
            self[key] = part
