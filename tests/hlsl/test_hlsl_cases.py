"""The small shaders in ``language/``, with what Microsoft's compiler makes of them."""

import re
from pathlib import Path

import numpy as np
import pytest
from hlsl.machine import Dropped
from hlsl.running import Program, compiled, machine_for

from d3d2gl import D3DError
from d3d2gl.bytecode.form import Bank

CASES = sorted(Path(__file__).with_name("language").glob("*/*.hlsl"))
PROFILES = ("ps_2_0", "ps_3_0", "vs_1_1", "vs_2_0", "vs_3_0")
_VERTEX_MAIN = """
void vertex(inout float4 a : TEXCOORD0, float4 b : TEXCOORD1, out float4 at : POSITION) { at = 0; a = main(a, b); }
"""


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


def read(path):
    source = path.read_text()
    return source, dict(re.findall(r"^// (\w+) = (.*)", source, re.MULTILINE))


def numbers(text):
    return [float(word) for word in text.split()]


def colour(source, profile, given):
    """What ``main`` returns for these inputs and registers, in either stage."""
    is_pixel = profile.startswith("ps")
    machine = machine_for(source, profile) if is_pixel else machine_for(source + _VERTEX_MAIN, profile, "vertex")
    uniforms = {
        (each.Name, Bank.FLOAT): [given[f"c{each.RegisterIndex + n}"] for n in range(each.RegisterCount)]
        for each in machine.constants()
        if "c0" in given
    }
    try:
        return machine.run({"texcoord0": given["a"], "texcoord1": given["b"]}, uniforms)[
            "color0" if is_pixel else "texcoord0"
        ]
    except Dropped:
        return "dropped"


@pytest.mark.parametrize("path", CASES, ids=name_of)
def test_case(path):
    source, lines = read(path)
    if "error" in lines:
        with pytest.raises(D3DError, match=f"error: {re.escape(lines['error'])}"):
            compiled(source)
        return
    pixel = lines.pop("pixel")
    expected = pixel if pixel == "dropped" else pytest.approx(numbers(pixel), rel=2e-4, abs=2e-4)
    given = {name: numbers(text) for name, text in lines.items()}
    for profile in PROFILES[:2] if path.parent.name == "textures" else PROFILES:
        assert colour(source, profile, given) == expected, profile


_FOR_THE_DEVICE = [path for path in CASES if path.parent.name in ("loops", "intrinsics", "branches")][::6]


@pytest.mark.parametrize("path", _FOR_THE_DEVICE, ids=name_of)
def test_a_device_draws_what_the_machine_computes(path):
    source, lines = read(path)
    source = source.replace("main(", "shade(")
    source += "float4 given[2]; float4 result(float4 t) { return shade(given[0], given[1]); }"
    program = Program(source, PROFILES[_FOR_THE_DEVICE.index(path) % len(PROFILES)])
    got = program(given=numbers(f"{lines['a']} {lines['b']}"))
    np.testing.assert_allclose(got, numbers(lines["pixel"]), 1e-3, 1e-3)
