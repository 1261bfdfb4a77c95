"""Damaged input is refused with our own error, and whatever is accepted works."""

import random
import struct

from shaders.ctab import EVERY_KIND, shader_with
from shaders.rig import Rig, partner_of

from d3d2gl import *
from d3d2gl.bytecode import decode
from d3d2gl.d3dx import *
from d3d2gl.translate.programmable import translate
from shaders import fuzz


def test_whatever_decodes_translates():
    shaders = list(fuzz.decoded_mutants(seed=1, count=8000))
    assert 500 < len(shaders) < 4000
    assert all("void run_shader()" in translate(shader).glsl for shader in shaders)


def test_whatever_decodes_draws():
    rig = Rig()
    shaders = [s for s in fuzz.decoded_mutants(seed=2, count=250) if translate(s).float_constant_count <= 224]
    colours = {rig.run(s.code, D3DXAssembleShader(partner_of(s.profile.name))[0]) for s in shaders}
    assert len(colours) > 10


def test_whatever_assembles_survives_a_listing():
    shaders = list(fuzz.assembled_mutants(seed=3, count=3000))
    assert 100 < len(shaders) < 1500
    for code in shaders:
        assert decode(code).code == code == D3DXAssembleShader(D3DXDisassembleShader(code))[0]


def test_damaged_constant_tables(device):
    rng, original, refused = random.Random(4), shader_with(EVERY_KIND), 0
    for _ in range(300):
        code = bytearray(original)
        for _ in range(3):
            at = 2 * rng.randrange(6, len(code) // 2 - 2)
            struct.pack_into("<H", code, at, rng.choice([0, 1, 5, 0xFFFF, 4 * rng.randrange(len(code) // 4)]))
        assert b"vs_3_0" in D3DXDisassembleShader(code)
        try:
            table = D3DXGetShaderConstantTable(code)
            table.SetDefaults(device)
            for index in range(table.GetDesc().Constants - 1):
                table.SetValue(device, table.GetConstant(None, index), bytes(256), 256)
        except D3DError:
            refused += 1
    assert 30 < refused < 290
