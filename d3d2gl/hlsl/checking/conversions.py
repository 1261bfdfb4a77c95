"""Which types convert to which, how well, and the tree that does it."""

from collections.abc import Sequence

from d3d2gl.hlsl.checked import Constant, Convert, Expression, Join, Part
from d3d2gl.hlsl.checking.scopes import Scopes
from d3d2gl.hlsl.types import BASES, NULL, VOID, Numeric, Object, Type, component_types, numeric
from d3d2gl.source.files import Place, SourceError

# What overloading prefers. Each kind of change is worse than any number of those below it.
TRUNCATED, _REPEATED, _OTHER_FAMILY, _NARROWED, _WIDENED, _RESHAPED = (1 << bit for bit in range(48, 0, -8))


def part(operand: Expression, kind: Type, indices: Sequence[int], place: Place | None = None) -> Expression:
    if isinstance(operand, Constant):
        return Constant(place or operand.place, kind, tuple(operand.values[index] for index in indices))
    return Part(place or operand.place, kind, operand, indices)


def _objects_match(source: Object, target: Object) -> bool:
    if source == target or source == NULL:
        return target != VOID
    is_general = "sampler" in (source.kind, target.kind) or "texture" in (source.kind, target.kind)
    return is_general and source.kind[:7] == target.kind[:7]


def _components_match(source: Type, target: Type) -> bool:
    """Numbers go to numbers and objects to their like, as far as the target reaches."""
    for mine, theirs in zip(component_types(source), component_types(target), strict=False):
        if isinstance(mine, Object) or isinstance(theirs, Object):
            if not (isinstance(mine, Object) and isinstance(theirs, Object) and _objects_match(mine, theirs)):
                return False
    return True


def _numeric_indices(source: Numeric, target: Numeric) -> Sequence[int] | None:
    if source.size == 1 or target.size == 1:
        return [0] * target.size
    if source.shape == target.shape:
        if source.rows < target.rows or source.columns < target.columns:
            return None
        return [row * source.columns + column for row in range(target.rows) for column in range(target.columns)]
    are_lines = all(1 in (kind.rows, kind.columns) for kind in (source, target))
    return range(target.size) if source.size == target.size or (are_lines and source.size > target.size) else None


def _are_alike(source: Type, target: Type) -> bool:
    """Whether an array or a structure converts without a cast."""
    if source.size != target.size or source.size == 1:
        return source.size == target.size
    if isinstance(source, Numeric) or isinstance(target, Numeric):
        return False
    pairs = zip(component_types(source), component_types(target), strict=True)
    return all(a.is_integer == b.is_integer for a, b in pairs if isinstance(a, Numeric) and isinstance(b, Numeric))


def _source_indices(source: Type, target: Type, is_cast: bool) -> Sequence[int] | None:
    """The component that each of the target's comes from; None if the conversion is not allowed."""
    if isinstance(source, Numeric) and isinstance(target, Numeric):
        return _numeric_indices(source, target)
    if VOID in (source, target):
        return None
    if is_cast and isinstance(source, Numeric) and source.size == 1:
        return [0] * target.size if all(isinstance(each, Numeric) for each in component_types(target)) else None
    fits = source.size >= target.size if is_cast else _are_alike(source, target)
    return range(target.size) if fits and _components_match(source, target) else None


def conversion_cost(source: Type, target: Type) -> int | None:
    """0 for equal types, and None where only a cast would do."""
    if source == target:
        return 0
    if _source_indices(source, target, is_cast=False) is None:
        return None
    if not (isinstance(source, Numeric) and isinstance(target, Numeric)):
        return _RESHAPED if isinstance(source, Object) else _REPEATED
    cost = TRUNCATED if source.size > target.size else _REPEATED if source.size < target.size else 0
    cost += _RESHAPED * (source.shape != target.shape) + abs(source.size - target.size)
    if source.base == target.base:
        return cost
    if source.is_integer != target.is_integer or target.base == "bool":
        cost += _OTHER_FAMILY
    cost += _WIDENED if BASES.index(target.base) > BASES.index(source.base) else _NARROWED
    return cost + (target.base not in ("int", "float"))


def common_base(kinds: Sequence[Numeric]) -> str:
    return max((kind.base for kind in kinds), key=BASES.index)


def _common_shape(a: Numeric, b: Numeric) -> Numeric | None:
    if a.size == 1 or b.size == 1:
        return b if a.size == 1 and b.shape != "scalar" else a
    return next((small for small, big in ((a, b), (b, a)) if _numeric_indices(big, small) is not None), None)


class Conversions(Scopes):
    def convert(self, value: Expression, target: Type, what: str = "", is_cast: bool = False) -> Expression:
        """``what`` says in an error what the value is for."""
        source = value.type
        if source is target or source == target:
            return value
        self.count_components(value.place, target if target.size > source.size else source)
        indices = _source_indices(source, target, is_cast)
        if indices is None:
            verb = "cast" if is_cast else "convert"
            raise SourceError(value.place, f"cannot {verb} {source} to {target}{what and f' for {what}'}")
        if source.size > target.size and not is_cast:
            self.warn(value.place, f"{source} is truncated to {target}")
        if isinstance(source, Numeric) and isinstance(target, Numeric):
            if source.size < target.size:  # One conversion, and then the copies.
                return part(_rebased(value, source.with_base(target.base)), target, indices)
            shaped = target.with_base(source.base)
            return _rebased(value if shaped == source else part(value, shaped, indices), target)
        if isinstance(source, Numeric) and source.size == 1 and target.size > 1:
            value = part(value, numeric(source.base, "vector", 1, target.size), indices)
        return Convert(value.place, target, value)

    def join(self, place: Place, items: list[Expression], target: Type) -> Expression:
        """The components of all the items, as one value."""
        if nothing := next((item for item in items if item.type == VOID), None):
            raise SourceError(nothing.place, f"this is void, so it cannot be a part of {target}")
        if (count := sum(item.type.size for item in items)) != target.size:
            raise SourceError(place, f"{target} has {target.size} components, but {count} are given")
        self.count_components(place, target)
        given = [kind for item in items for kind in component_types(item.type)]
        for mine, theirs in zip(given, component_types(target), strict=True):
            if mine is not theirs and conversion_cost(mine, theirs) is None:
                raise SourceError(place, f"cannot convert {mine} to {theirs} within {target}")
        return Join(place, target, items)

    def number(self, value: Expression, what: str) -> Numeric:
        if not isinstance(value.type, Numeric):
            raise SourceError(value.place, f"{what} needs a scalar, a vector or a matrix, not {value.type}")
        return value.type

    def common_type(self, values: Sequence[Expression], place: Place, what: str) -> Numeric:
        """The smallest shape but for scalars, with the widest base."""
        kinds = [self.number(value, what) for value in values]
        shape = kinds[0]
        for kind in kinds[1:]:
            if (smaller := _common_shape(shape, kind)) is None:
                raise SourceError(place, f"{what} cannot combine {shape} and {kind}")
            shape = smaller
        return shape.with_base(common_base(kinds))


def _rebased(value: Expression, target: Numeric) -> Expression:
    if value.type == target:
        return value
    if isinstance(value, Constant) and not target.is_integer:
        return Constant(value.place, target, value.values)
    return Convert(value.place, target, value)
