"""Tools that run and watch applications. They use only the public API and the observer hook."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from d3d2gl.tools.debug import DebugWarning, enable_debug_layer

__all__ = ["DebugWarning", "enable_debug_layer"]


def __getattr__(name: str) -> Any:
    """Loads the debug layer on first use, so that the other tools do not pay for it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from d3d2gl.tools import debug

    return getattr(debug, name)
