"""Which swizzles a target has."""

import functools
import itertools

Swizzle = tuple[int, ...]
"""For each of x, y, z and w, the component that it reads."""

IDENTITY = (0, 1, 2, 3)
PS_2_0_SWIZZLES = (IDENTITY, *((n,) * 4 for n in range(4)), (1, 2, 0, 3), (2, 0, 1, 3), (3, 2, 1, 0))


@functools.cache
def swizzle_for(lanes: tuple[tuple[int, int], ...], has_any_swizzle: bool) -> Swizzle | None:
    """A single component is repeated, as the scalar instructions need."""
    if len({component for _, component in lanes}) == 1:
        return (lanes[0][1],) * 4
    for swizzle in (IDENTITY,) if has_any_swizzle else PS_2_0_SWIZZLES:
        if all(swizzle[lane] == component for lane, component in lanes):
            return swizzle
    if not has_any_swizzle:
        return None
    given = dict(lanes)
    return tuple(itertools.accumulate(range(1, 4), lambda last, lane: given.get(lane, last), initial=given[min(given)]))
