"""Binaries that others wrote, and those written for others.

``answers/microsoft.json`` has small effects, the binaries that Microsoft's D3DX of June 2010 compiled from them, and
what it set when it ran those. ``answers/release_0_2.json`` has the same from d3d2gl 0.2.0.
"""

import base64
import json
import struct
import zlib
from pathlib import Path

import pytest
from effect_helpers import compiled
from effect_states import states_of

from d3d2gl import *
from d3d2gl.d3dx import *

MICROSOFT, RELEASE_0_2 = (
    json.loads((Path(__file__).parent / "answers" / name).read_text(encoding="utf-8"))
    for name in ("microsoft.json", "release_0_2.json")
)
SOURCES = [name for name, case in MICROSOFT.items() if not case.get("only_binary")]


def binary_of(case):
    return zlib.decompress(base64.b64decode(case["binary"]))


def near(states):
    return {name: pytest.approx(value, 1e-4) if isinstance(value, list) else value for name, value in states.items()}


@pytest.mark.parametrize("name", MICROSOFT)
def test_microsofts_binary_sets_what_it_sets_there(device, name):
    assert states_of(device, binary_of(MICROSOFT[name])) == near(MICROSOFT[name]["states"])


@pytest.mark.parametrize("name", SOURCES)
def test_so_do_the_source_and_our_binary(device, name):
    source, wanted = MICROSOFT[name]["source"], near(MICROSOFT[name]["states"])
    assert states_of(device, source) == wanted and states_of(device, compiled(source)) == wanted


@pytest.mark.parametrize("name", RELEASE_0_2)
def test_a_binary_of_release_0_2_keeps_its_meaning(device, name):
    assert states_of(device, binary_of(RELEASE_0_2[name])) == near(RELEASE_0_2[name]["states"])


def outline(binary):
    """What Microsoft's loader is strict about, for an effect of one pass with no annotations."""
    words = struct.unpack_from(f"<{len(binary) // 4 - 2}I", binary, 8)
    at = int.from_bytes(binary[4:8], "little") // 4
    parameters, _, blocks, objects = words[at : at + 4]
    at += 4 + 4 * parameters + 6
    entries = [words[start : start + 4] for start in range(at, at + 4 * words[at - 1], 4)]
    states = [(number, slot, words[kind // 4 + 1], value < kind) for number, slot, kind, value in entries]
    at += 4 * len(entries) + 2
    object_count, late_count, late = *words[at - 2 : at], set()
    for _ in range(object_count):
        at += 2 + -(-words[at + 1] // 4)
    for _ in range(late_count):
        late.add(words[at : at + 5])
        at += 6 + -(-words[at + 5] // 4)
    return {"blocks": blocks, "objects": objects, "states": states, "late values": late}


@pytest.mark.parametrize("name", [name for name in SOURCES if name != "boolean registers"])
def test_our_binary_has_the_outline_of_microsofts(name):
    assert outline(compiled(MICROSOFT[name]["source"])) == outline(binary_of(MICROSOFT[name]))


def test_a_technique_and_a_pass_with_no_name_have_an_empty_one_and_not_null():
    binary = compiled("technique { pass {} }")
    directory = struct.unpack_from("<10I", binary, 8 + int.from_bytes(binary[4:8], "little"))
    assert [binary[8 + at : 8 + at + 5] for at in directory[4::3]] == [b"\1\0\0\0\0"] * 2


def test_arrays_arrive_whole_and_each_boolean_is_a_state_of_its_own(device):
    numbers = ", ".join(map(str, range(24)))
    source = f"""float4 list[6] = {{{numbers}}}; bool2 flags = {{false, true}}; technique {{ pass {{
        VertexShaderConstant[1] = <list>; PixelShaderConstant[0] = {{{numbers}}};
        PixelShaderConstantB[3] = <flags>; }} }}"""
    assert [slot for _, slot, *_ in outline(compiled(source))["states"]] == [1, 0, 3, 4]
    states = states_of(device, compiled(source))
    assert states == states_of(device, source) and states["PixelShaderConstantB 4"] == [1]
    assert states["VertexShaderConstantF 6"] == states["PixelShaderConstantF 5"] == [20, 21, 22, 23]


def test_every_constant_of_a_binary_has_a_whole_default_within_its_table():
    binary = compiled("""float4 list[8]; int mode; float4 Main() : COLOR { return list[2]; }
        PixelShader all[1] = { compile ps_2_0 Main() };
        technique { pass { PixelShader = (all[mode]); CullMode = <mode>; }
        pass { PixelShader = compile ps_2_0 Main(); } }""")
    spare = []
    for at in (at for at in range(0, len(binary), 4) if binary[at : at + 4] == b"CTAB"):
        table = binary[at + 4 : at + 4 * int.from_bytes(binary[at - 2 : at], "little")]
        kind, default = struct.unpack_from("<2I", table, 28 + 12)
        spare.append(len(table) - default - 16 * struct.unpack_from("<H", table, kind + 8)[0])
        assert default and not any(table[default:])
    assert len(spare) == 4 and min(spare) > 0


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("float unused;", "no technique"),
        ("struct { float gain; texture skin; } thing; technique { pass {} }", "thing holds more than numbers"),
        ("sampler maps[2]; int n; technique { pass { Sampler[0] = (maps[n]); } }", "chooses a sampler from maps"),
        ("texture all[2]; int n; technique { pass { Texture[0] = (all[n]); } }", "chooses a texture from all"),
        (
            """Texture2D skin; SamplerState edge; float4 Main() : COLOR { return skin.Sample(edge, 0); }
            technique { pass { PixelShader = compile ps_2_0 Main(); } }""",
            "skin is sampled by a method",
        ),
    ],
)
def test_the_compiler_warns_of_what_microsoft_does_not_load(source, cause):
    warnings = bytes(D3DXCreateEffectCompiler(source)[0].CompileEffect(0)[1]).decode()
    assert "Windows will refuse it" in warnings and cause in warnings
