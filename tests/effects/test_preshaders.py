"""Preshaders as Microsoft's compiler writes them, and texture shaders."""

import math
import struct

import numpy as np
import pytest
from drawing import refused
from effect_helpers import Recorder, in_pass

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.d3dx.effects import binary_reader, binary_writer
from d3d2gl.d3dx.effects.description import ShaderCode
from d3d2gl.d3dx.effects.preshader import Table

PARAMETERS = """float4 a : register(c0) = {0.5, -2, 0, 4}, b : register(c1) = {1, 2, 3, 4},
    list[2] : register(c2) = {1, 2, 3, 4, 5, 6, 7, 8};"""
A, B, LIST = ((0, Table.CONSTANT, offset) for offset in (0, 4, 8))
LITERALS, RESULT = (0, Table.LITERAL, 0), (0, Table.FLOAT_RESULT, 0)


def comment(name, data):
    return struct.pack("<2H", 0xFFFE, len(data) // 4 + 1) + name + data


def instruction(code, width, *operands):
    return [code << 20 | width, len(operands) - 1, *(word for operand in operands for word in operand)]


def with_preshader(device, *instructions):
    """An effect whose pixel shader has this preshader, which reads PARAMETERS and the literals 10, 20, 30 and 40."""
    reader = f"{PARAMETERS} float4 Main() : COLOR {{ return a + b + list[0] + list[1]; }}"
    table = D3DXFindShaderComment(
        D3DXCompileShader(reader, len(reader), None, None, "Main", "ps_2_0", 0)[0], MAKEFOURCC(*"CTAB")
    )[0]
    words = [len(instructions), *(word for each in instructions for word in each)]
    parts = {
        b"CTAB": table,
        b"CLIT": struct.pack("<I4d", 4, 10, 20, 30, 40),
        b"FXLC": struct.pack(f"<{len(words)}I", *words),
    }
    preshader = b"\x01\x02XF" + b"".join(comment(*part) for part in parts.items()) + b"\xff\xff\0\0"
    code = bytes(D3DXAssembleShader("ps_2_0\n mov oC0, c0")[0])
    source = f"{PARAMETERS} PixelShader shader; technique {{ pass {{ PixelShader = <shader>; }} }}"
    description = binary_reader.read_binary(bytes(D3DXCreateEffectCompiler(source)[0].CompileEffect(0)[0]), "")
    description.parameters[-1].objects[0] = ShaderCode.of(code[:4] + comment(b"PRES", preshader) + code[4:])
    return D3DXCreateEffect(device, binary_writer.write_binary(description))[0]


@pytest.mark.parametrize(
    ("code", "operands", "wanted"),
    [
        (0x100, [LITERALS], [10, 20, 30, 40]),
        (0x101, [A], [-0.5, 2, 0, -4]),
        (0x103, [A], [2, -0.5, math.inf, 0.25]),
        (0x104, [A], [0.5, 0, 0, 0]),
        (0x105, [A], [2**0.5, 0.25, 1, 16]),
        (0x106, [A], [-1, 1, -math.inf, 2]),
        (0x107, [A], [2**0.5, 0.5**0.5, math.inf, 0.5]),
        (0x108, [B], np.sin([1, 2, 3, 4])),
        (0x109, [B], np.cos([1, 2, 3, 4])),
        (0x10A, [A], [math.pi / 6, math.nan, 0, math.nan]),
        (0x10B, [A], [math.pi / 3, math.nan, math.pi / 2, math.nan]),
        (0x10C, [B], np.arctan([1, 2, 3, 4])),
        (0x200, [A, B], [0.5, -2, 0, 4]),
        (0x201, [A, B], [1, 2, 3, 4]),
        (0x202, [A, B], [1, 1, 1, 0]),
        (0x203, [A, B], [0, 0, 0, 1]),
        (0x204, [A, B], [1.5, 0, 3, 8]),
        (0xA05, [A, B], [0.5, 1, 1.5, 2]),  # The first operand is a scalar.
        (0x206, [A, B], np.arctan2([0.5, -2, 0, 4], [1, 2, 3, 4])),
        (0x208, [A, B], [0.5, -1, 0, 1]),
        (0x300, [A, B, LITERALS], [1, 20, 3, 4]),
        (0x301, [A, B, LITERALS], [1, 2, 30, 4]),
        (0x500, [A, B], [12.5, 0, 0, 0]),
        (0x100, [(1, Table.CONSTANT, 4, *LIST[1:])], [5, 6, 7, 8]),  # list[b.x]
        (0x100, [(1, Table.CONSTANT, 7, *LIST[1:])], [1, 2, 3, 4]),  # list[4] is c6, and the four registers repeat.
    ],
)
def test_instructions(device, code, operands, wanted):
    with in_pass(with_preshader(device, instruction(code, 4, *operands, RESULT))):
        np.testing.assert_allclose(device.GetPixelShaderConstantF(0, 1)[0], wanted, 1e-6)


def test_results_are_set_again_only_where_their_inputs_changed(device):
    temporary = 0, Table.TEMPORARY, 0
    effect = with_preshader(
        device,
        instruction(0x101, 4, A, RESULT),
        instruction(0x204, 4, B, B, temporary),
        instruction(0x100, 4, temporary, (0, Table.FLOAT_RESULT, 4)),
        instruction(0x100, 4, temporary, (0, Table.INT_RESULT, 4)),
        instruction(0x100, 1, A, (0, Table.BOOL_RESULT, 8)),
    )
    effect.SetStateManager(manager := Recorder(device))
    with in_pass(effect):
        assert device.GetPixelShaderConstantB(0, 3).tolist() == [0, 0, 1]
        manager.take(), effect.SetVector("b", (4, 3, 2, 1)), effect.CommitChanges()
        assert manager.take() == [
            ("SetPixelShaderConstantI", 1, struct.pack("4i", 8, 6, 4, 2), 1),
            ("SetPixelShaderConstantF", 1, struct.pack("4f", 8, 6, 4, 2), 1),
        ]


def test_results_for_integer_registers_are_rounded(device):
    quotient = 0, Table.TEMPORARY, 0
    effect = with_preshader(
        device, instruction(0x208, 4, A, B, quotient), instruction(0x204, 4, quotient, B, (0, Table.INT_RESULT, 0))
    )
    effect.SetVector("a", (-0.001, 1.8, 0.6, -19.6))
    with in_pass(effect):
        assert device.GetPixelShaderConstantI(0, 1).tolist() == [[1, 3, 3, -1]]


def test_an_unknown_instruction_is_named(device):
    with refused("preshader", "0x123", code=D3DXERR_INVALIDDATA):
        with_preshader(device, instruction(0x123, 4, A, RESULT)).Begin(0)


def texture_shader(source):
    return D3DXCreateTextureShader(D3DXCompileShader(source, len(source), None, None, "Main", "tx_1_0", 0)[0])


def filled(device, shader, size=4):
    texture = device.CreateTexture(size, size, 0, 0, D3DFMT_A32B32G32R32F, D3DPOOL_MANAGED)
    D3DXFillTextureTX(texture, shader)
    return [surface_to_array(texture.GetSurfaceLevel(level), floats=True) for level in range(2)]


def test_a_texture_shader_fills_every_level(device):
    shader = texture_shader("""float gain = 2; float4 Main(float2 size : PSIZE, float2 uv : POSITION) : COLOR {
        if (uv.x > 0.5) uv.y *= gain; return float4(uv, size.x, 1); }""")
    top, half = filled(device, shader)
    assert top[1, 0].tolist() == [0.125, 0.375, 0.25, 1] and half[1, 1].tolist() == [0.75, 1.5, 0.5, 1]
    shader.SetFloat(shader.GetConstantByName(None, "gain"), 4.0)
    assert filled(device, shader)[1][1, 1, 1] == 3 and struct.unpack_from("f", shader.GetConstantBuffer()) == (4,)


def test_cubes_and_volumes_get_three_coordinates(device):
    shader = texture_shader(
        "float4 Main(float3 at : POSITION, float3 size : PSIZE) : COLOR { return float4(at, size.z); }"
    )
    cube = device.CreateCubeTexture(1, 1, 0, D3DFMT_A32B32G32R32F, D3DPOOL_MANAGED)
    volume = device.CreateVolumeTexture(1, 1, 2, 1, 0, D3DFMT_A32B32G32R32F, D3DPOOL_MANAGED)
    D3DXFillCubeTextureTX(cube, shader), D3DXFillVolumeTextureTX(volume, shader)
    assert struct.unpack_from("3f", cube.LockRect(D3DCUBEMAP_FACE_NEGATIVE_Y, 0).pBits) == (0, -1, 0)
    assert struct.unpack_from("4f", volume.LockBox(0).pBits) == (0.5, 0.5, 0.25, 0.5)


@pytest.mark.parametrize("argument", ["p.x", "p", "float3(p, 0)", "float4(p, 1, 2)"])
def test_noise_is_smooth_centred_and_zero_at_whole_numbers(device, argument):
    source = f"float4 Main(float2 uv : POSITION) : COLOR {{ float2 p = 16 * uv - 0.0625; return noise({argument}); }}"
    values = filled(device, texture_shader(source), 128)[0][..., 0]
    assert not values[::8, ::8].any() and abs(values).max() <= 1 and abs(values.mean()) < 0.1 < values.std()
    assert abs(np.diff(values)).max() < 0.25


def test_a_texture_shader_has_comments_and_samplers_like_any_other():
    code = texture_shader("float level; float4 Main() : COLOR { return level; }").GetFunction()
    assert b"level\0" in D3DXFindShaderComment(code, MAKEFOURCC(*"CTAB"))[0] and D3DXGetShaderSamplers(code) == ([], 0)


def test_other_shaders_are_no_texture_shaders():
    with refused("tx_1_0", code=D3DXERR_INVALIDDATA):
        D3DXCreateTextureShader(D3DXAssembleShader("ps_2_0\n mov oC0, c0")[0])


def test_texels_index_an_array(device):
    source = "float steps[4] = {5, 6, 7, 8}; float4 Main(float2 uv : POSITION) : COLOR { return steps[uv.x * 4]; }"
    assert filled(device, texture_shader(source))[0][0, :, 0].tolist() == [5, 6, 7, 8]


def test_a_dot_product_of_scalars(device):
    with in_pass(with_preshader(device, instruction(0x70E, 4, A, B, B, LITERALS, RESULT))):
        assert device.GetPixelShaderConstantF(0, 1)[0].tolist() == [10.5, 36, 90, 176]


def test_damage_is_named(device):
    for words, cause in [
        (instruction(0x100, 4, A, RESULT)[:-1], "middle of an instruction"),
        (instruction(0x100, 4, (0, 8, 0), RESULT), "of table 8"),
        (instruction(0x100, 4, A, (0, Table.TEMPORARY, 1 << 30)), "number 1073741824"),
        (instruction(0x100, 5, A, RESULT), "5 components"),
        (instruction(0x100, 4, A, (0, Table.INPUT, 0)), "writes where none can"),
        (instruction(0x204, 4, A, RESULT), "0x204 with 1 operands"),
    ]:
        with refused(cause, code=D3DXERR_INVALIDDATA):
            with_preshader(device, words).Begin(0)


def test_temporaries_can_be_indexed_and_a_missing_input_is_zero(device):
    first, second = ((0, Table.TEMPORARY, offset) for offset in (0, 4))
    effect = with_preshader(
        device,
        instruction(0x100, 4, A, first),
        instruction(0x103, 4, (0, Table.CONSTANT, 40), second),
        instruction(0x100, 4, (1, Table.CONSTANT, 4, *first[1:]), RESULT),
    )
    with in_pass(effect):
        assert device.GetPixelShaderConstantF(0, 1)[0].tolist() == [math.inf] * 4
