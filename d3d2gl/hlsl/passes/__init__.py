"""The passes over the intermediate form. Each changes how values are computed, and never what a value means."""

from collections.abc import Callable

from d3d2gl.hlsl.ir import Code, instructions
from d3d2gl.hlsl.listening import current_listener
from d3d2gl.hlsl.passes import algebra, branches, mistakes, padding, vectors
from d3d2gl.hlsl.passes.order import shorten_lives
from d3d2gl.hlsl.passes.usage import mark_used, remove_unused, without_unused

__all__ = ["instructions", "mark_used", "optimise", "run_pass", "shorten_lives", "without_unused"]

Pass = Callable[[Code], bool]
"""Returns whether it may have left values unused."""

_PASSES: tuple[Pass, ...] = (
    mistakes.refuse_mistakes,
    branches.flatten_branches,
    algebra.expand_missing,
    algebra.simplify,
    algebra.fuse_products,
    algebra.fuse_saturation,
    vectors.join_neighbours,
    padding.pad_vectors,
    vectors.join_twins,
)


def optimise(code: Code) -> None:
    if listener := current_listener():
        listener.after_pass("lowering", code)
    run_pass(remove_unused, code)
    for each in _PASSES:
        run_pass(each, code)


def run_pass(function: Pass, code: Code) -> None:
    if function(code):
        remove_unused(code)
    if listener := current_listener():
        listener.after_pass(function.__name__, code)
