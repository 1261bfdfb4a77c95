"""What differs on other platforms and drivers, against models of them."""

import pytest
from drawing import *

from d3d2gl.backend import native
from d3d2gl.translate import templates


@pytest.mark.parametrize("drift", [0.0, 1 / 256])
def test_the_top_left_rule_holds_whichever_way_a_gpu_breaks_ties(monkeypatch, drift):
    """Moving every vertex down by a step of Mesa's grid gives ties to the bottom edge."""
    describe, lines = native._describe, templates._lines
    heights = {"cover.glsl": 1, "vertex.glsl": SIZE}

    def drifting(name):
        if name not in heights:
            return lines(name)
        return [*lines(name)[:-1], f"gl_Position.y += {2 * drift / heights[name]} * gl_Position.w; }}"]

    monkeypatch.setattr(native, "_driver", None)
    monkeypatch.setattr(native, "_describe", lambda *context: describe(*context)._replace(is_software=False))
    monkeypatch.setattr(templates, "_lines", drifting)
    device = new_device()
    assert device.counters().programs_compiled == 0
    clear(device)
    draw(device, COLORED, [(at(x, y), WHITE) for y in (3, 6) for x in (2, 7)])
    assert covered(device) == area(2, 3, 7, 6)
    assert (str(1 / 1024) in device.glsl().vertex) == (not drift)
