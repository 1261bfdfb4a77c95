"""The main monitor's modes and scale on macOS. Quartz, unlike GLFW, may be asked from any thread."""

from d3d2gl.wsi.library import Library

_quartz = Library("/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics")
_foundation = Library("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation")


def _describe(mode: int) -> tuple[int, int, int]:
    width, height = (_quartz(f"CGDisplayModeGet{side}", "p:n")(mode) for side in ("Width", "Height"))
    return width, height, round(_quartz("CGDisplayModeGetRefreshRate", "p:d")(mode))


def primary_monitor() -> tuple[list[tuple[int, int, int]], float]:
    """The present mode and then all that the monitor has, in points, and its scale. There may be no modes."""
    display = _quartz("CGMainDisplayID", ":u")()
    present = _quartz("CGDisplayCopyDisplayMode", "u:p")(display)
    others = _quartz("CGDisplayCopyAllDisplayModes", "up:p")(display, None)
    count = _foundation("CFArrayGetCount", "p:n")(others) if others else 0
    modes = [present, *(_foundation("CFArrayGetValueAtIndex", "pn:p")(others, index) for index in range(count))]
    described = [_describe(mode) for mode in modes] if present else []
    scale = _quartz("CGDisplayModeGetPixelWidth", "p:n")(present) / described[0][0] if present else 1.0
    for copy in filter(None, (present, others)):
        _foundation("CFRelease", "p")(copy)
    return described, scale
