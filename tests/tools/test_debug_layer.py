"""Turning the debug layer on and off, and the form of its warnings."""

import re
import warnings
from pathlib import Path

import numpy as np
import pytest
from small_programs import execute, messages, program

from d3d2gl import *
from d3d2gl.observer import observers
from d3d2gl.tools import DebugWarning, enable_debug_layer

ROOT = Path(__file__).parents[2]


def test_enabled_in_the_middle_of_a_scene(caught):
    variables = execute(program("device.Clear(0, None, EVERYTHING, 0, 1.0, 0); device.BeginScene()"))
    with enable_debug_layer():
        exec("draw(*wall())", variables)
    assert messages(caught) == []


def test_enabling_twice_warns_once_and_closing_stops_it(device, caught):
    with enable_debug_layer():
        with enable_debug_layer():
            device.SetRenderState(D3DRS_FILLMODE, 0)
        device.SetRenderState(D3DRS_FILLMODE, 0)
    device.SetRenderState(D3DRS_FILLMODE, 0)
    assert len(caught) == 2 and not observers


def test_warnings_can_be_errors_or_be_ignored_by_kind(device):
    with warnings.catch_warnings(), enable_debug_layer():
        warnings.simplefilter("error", DebugWarning)
        warnings.filterwarnings("ignore", "unknown-state")
        device.SetRenderState(47, 1)
        with pytest.raises(DebugWarning, match="state-value"):
            device.SetRenderState(D3DRS_FOGEND, np.int32(5))


def test_a_sloppy_call_without_a_fix_is_named_once(caught):
    with enable_debug_layer():
        execute(program("for _ in range(2): device.SetSamplerState(99, D3DSAMP_MINFILTER, D3DTEXF_POINT)"))
    (warning,) = caught
    assert re.fullmatch(r"no-such-sampler: SetSamplerState: Sampler is 99.*no effect\.", str(warning.message))


def test_a_fix_is_only_offered_for_its_own_cause(device, caught):
    with enable_debug_layer():
        device.SetRenderState(47, 1)
        device.SetTransform(1, D3DMATRIX())
    assert ["ZBIAS" in message for message in messages(caught)] == [True, False]


def test_the_manual_lists_every_kind():
    manual = (ROOT / "docs/debugging.md").read_text(encoding="utf-8")
    sources = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "d3d2gl/tools").rglob("*.py"))
    kinds = set(re.findall(r'Mistake\(\s*"([a-z-]+)"', sources))
    assert len(kinds) > 20 and {kind for kind in kinds if f"`{kind}`" not in manual} == set()
