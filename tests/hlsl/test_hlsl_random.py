"""Seeded random input: programs must compute what Python does, and damaged source must fail cleanly."""

import random
import re

import pytest
from hlsl.random_addresses import AddressWriter
from hlsl.random_programs import Writer
from hlsl.random_vectors import VectorWriter
from hlsl.running import Program, compiled, machine_for
from hlsl.test_hlsl_cases import CASES, colour
from hlsl.test_hlsl_cases import PROFILES as ALL_PROFILES

from d3d2gl import D3DError
from d3d2gl.bytecode import decode

PROFILES = ("ps_3_0", "vs_3_0", "ps_2_0", "vs_2_0")
_EFFECT = """
texture picture < string file = "a.png"; >;
sampler2D flat : register(s1) = sampler_state { Texture = <picture>; MinFilter = Linear; };
float4 shade(float2 uv : TEXCOORD, uniform sampler s) : COLOR { clip(uv); return tex2D(s, uv) + tex2D(flat, uv); }
technique T { pass P { PixelShader = compile ps_2_0 shade(flat); VertexShader = asm { vs_1_1 }; } }
"""


def check_program(seed):
    writer = Writer(seed)
    program = Program("\n".join(writer.hlsl), PROFILES[seed % 4])
    inputs = random.Random(seed)
    for _ in range(8):
        given = {
            "start": [inputs.randrange(8) for _ in range(3)],
            "n": inputs.randrange(4),
            "flag": inputs.randrange(2),
        }
        assert program(**given).round(2).tolist() == writer.expected(**given), (given, "\n".join(writer.hlsl))


@pytest.mark.parametrize("seed", range(8))
def test_a_random_program_computes_what_python_does(seed):
    check_program(seed)


@pytest.mark.parametrize("seed", range(100))
def test_random_vector_code_computes_what_numpy_does(seed):
    writer, profile = VectorWriter(seed), ALL_PROFILES[seed % len(ALL_PROFILES)]
    assert colour(writer.hlsl, profile, writer.inputs) == pytest.approx(writer.expected, abs=1e-3), writer.hlsl


@pytest.mark.parametrize("seed", range(30))
def test_random_indices_read_what_python_does(seed):
    writer = AddressWriter(seed)
    machine = machine_for(writer.hlsl, ALL_PROFILES[2 + seed % 3])
    assert machine.run(writer.inputs)["position0"] == writer.expected, writer.hlsl


_SOURCES = [re.findall(r"\w+|[^ \w]+?", re.sub("//.*", "", path.read_text())) for path in CASES[::8]] + [
    re.findall(r"\w+|[^ \w]+?", _EFFECT.replace("shade", "main"))
] * 6
_WORDS = sorted({word for source in _SOURCES for word in source} | {"void", "1e99", "-1", "\\", "4294967296", "NULL"})


def check_damaged(seed):
    """Whether it compiled."""
    chance = random.Random(seed)
    words = list(chance.choice(_SOURCES))
    for _ in range(chance.randint(1, 2)):
        position = int(len(words) * chance.random() ** 0.4)
        word = chance.choice(chance.choice((words, _WORDS)))
        words[position : position + chance.randint(0, 1)] = [word] * chance.randint(0, 1)
    source = re.sub(r"(?<=[^\w\s]) (?=[^\w\s])|(?<=\d) (?=\.)|(?<=\.) (?=\d)", "", " ".join(words))
    try:
        decode(bytes(compiled(source, chance.choice(("ps_2_0", "ps_3_0")))[0]))
    except D3DError as error:
        assert re.match(r"D3DXCompileShader: memory\(\d+,\d+\): error: ", error.message), source
        return False
    return True


def test_damaged_source_compiles_to_valid_code_or_names_its_place():
    outcomes = [check_damaged(seed) for seed in range(400)]
    assert any(outcomes) and not all(outcomes)
