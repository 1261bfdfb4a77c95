"""Constant tables, and the other questions about bytecode. Wine's D3DX sets the same registers, except where noted."""

import ctypes
import struct

import numpy as np
import pytest
from shaders.ctab import *

from d3d2gl import *
from d3d2gl.d3dx import *

MATRIX = D3DXMATRIX(*range(1, 17))
NUMBERS = np.arange(1, 33, dtype="f4")
COLUMNS = [[1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15], [4, 8, 12, 16]]
ROWS = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16]]
BONES = [*COLUMNS[:3], *([x + 16 for x in column] for column in COLUMNS[:3])]


@pytest.fixture
def table():
    return D3DXGetShaderConstantTable(shader_with(EVERY_KIND))


def padded(*rows):
    return [[*row, 0, 0, 0][:4] for row in rows]


@pytest.mark.parametrize(
    ("method", "name", "values", "first", "registers"),
    [
        ("SetMatrix", "world", [MATRIX], 0, COLUMNS),
        ("SetMatrixTranspose", "world", [MATRIX], 0, ROWS),
        ("SetMatrix", "by_rows", [MATRIX], 4, padded([1, 2, 3], [5, 6, 7])),
        ("SetMatrix", "by_columns", [MATRIX], 6, padded([1, 5], [2, 6], [3, 7])),
        ("SetFloatArray", "by_columns", [NUMBERS, 6], 6, padded([1, 4], [2, 5], [3, 6])),
        ("SetMatrix", "trimmed", [MATRIX], 16, COLUMNS[:3]),
        ("SetMatrix", "bones[1]", [MATRIX], 13, COLUMNS[:3]),
        ("SetMatrixArray", "bones", [NUMBERS, 1], 10, COLUMNS[:3]),
        ("SetMatrixArray", "bones", [NUMBERS, 2], 10, BONES),
        ("SetMatrixPointerArray", "bones", [[ctypes.byref(MATRIX), D3DXMATRIX(NUMBERS[16:])], 2], 10, BONES),
        ("SetMatrixTransposeArray", "bones", [[MATRIX] * 3, 3], 10, ROWS[:3] * 2),
        ("SetMatrixTransposePointerArray", "bones", [[ctypes.pointer(MATRIX)], 1], 10, ROWS[:3]),
        ("SetMatrix", "colours", [MATRIX], 26, ROWS),
        ("SetFloat", "time", [0.5], 20, padded([0.5])),
        ("SetInt", "time", [-3], 20, padded([-3])),
        ("SetBool", "time", [7], 20, padded([1])),
        ("SetFloat", "steps", [-2.75], 36, padded([-2])),
        ("SetFloatArray", "weights", [NUMBERS, 32], 21, padded([1], [2], [3])),
        ("SetIntArray", "weights", [[4, 5], 2], 21, padded([4], [5])),
        ("SetFloatArray", "directions", [NUMBERS, 5], 24, padded([1, 2, 3])),
        ("SetVectorArray", "directions", [NUMBERS, 2], 24, padded([1, 2, 3], [5, 6, 7])),
        ("SetVector", "lights[1].direction", [D3DXVECTOR4(1, 2, 3, 4)], 33, padded([1, 2, 3])),
        ("SetVector", "lights[1].direction", [D3DXVECTOR3(1, 2, 3)], 33, padded([1, 2, 3])),
        ("SetValue", "lights[1]", [struct.pack("3f2i", 1, 2, 3, -4, 9), 20], 33, padded([1, 2, 3], [-4], [1])),
        ("SetValue", "lights[1]", [np.array([1, 2, 3, -4, 9]), 20], 33, padded([1, 2, 3], [-4], [1])),
        # Wine puts the last structure that is given into the first element, and sets no other.
        ("SetFloatArray", "lights", [NUMBERS, 10], 30, padded([1, 2, 3], [4], [1], [6, 7, 8], [9], [1])),
    ],
)
def test_setters_fill_their_registers_and_no_others(device, table, method, name, values, first, registers):
    expected = np.full((40, 4), -99, "f4")
    device.SetVertexShaderConstantF(0, expected, 40)
    assert getattr(table, method)(device, name, *values) == D3D_OK
    expected[first : first + len(registers)] = registers
    assert device.GetVertexShaderConstantF(0, 40).tolist() == expected.tolist()


def test_integer_and_boolean_registers(device, table):
    table.SetFloat(device, "count", 5.5)
    table.SetBoolArray(device, table.GetConstantByName(None, "flags"), [True, False, 5], 3)
    assert np.ravel(device.GetVertexShaderConstantI(1, 1)).tolist() == [5, 0, 1, 0]
    assert np.ravel(device.GetVertexShaderConstantB(2, 3)).tolist() == [1, 0, 1]


def test_defaults(device, table):
    table.SetDefaults(device)
    assert device.GetVertexShaderConstantF(20, 6).tolist() == padded([2.5], [0], [0], [0], [1, 2, 3], [4, 5, 6])
    assert np.ravel(device.GetVertexShaderConstantI(1, 1)).tolist() == [7, 0, 1, 0]
    assert np.ravel(device.GetVertexShaderConstantB(2, 3)).tolist() == [1, 0, 1]


def test_a_constant_in_two_register_sets_is_set_in_both(device):
    constants = [("lit", D3DXRS_BOOL, 1, 1, BOOL1), ("lit", D3DXRS_FLOAT4, 3, 1, BOOL1)]
    table = D3DXGetShaderConstantTableEx(shader_with(constants, D3DPS_VERSION(3, 0)), 0)
    table.SetBool(device, "lit", True)
    assert table.GetConstantDesc("lit")[1] == 2
    assert np.ravel(device.GetPixelShaderConstantB(1, 1)).tolist() == [1]
    assert device.GetPixelShaderConstantF(3, 1).tolist() == padded([1])


def test_descriptions(table):
    assert table.GetDesc() == D3DXCONSTANTTABLE_DESC("a compiler", D3DVS_VERSION(3, 0), len(EVERY_KIND))
    lights = D3DXCONSTANT_DESC("lights", D3DXRS_FLOAT4, 30, 6, D3DXPC_STRUCT, D3DXPT_VOID, 1, 5, 2, 3, 40, None)
    assert table.GetConstantDesc("lights") == ([lights], 1)
    (direction,), _ = table.GetConstantDesc("directions[1]")
    assert (direction.RegisterIndex, direction.DefaultValue) == (25, struct.pack("4f", 4, 5, 6, 0))
    assert bytes(table.GetBufferPointer()) == D3DXFindShaderComment(shader_with(EVERY_KIND), MAKEFOURCC(*"CTAB"))[0]


def test_handles(table):
    second = table.GetConstantElement(table.GetConstant(None, 9), 1)
    assert table.GetConstant(second, 1) is table.GetConstantByName(None, "lights[1].kind") is not None
    assert table.GetConstantByName(second, b"kind") is table.GetConstant(second, 1)
    assert table.GetConstantElement("time", 0) is table.GetConstantByName(None, "time")
    for name in ("", "nothing", "nothing[0]", "lights[2]", "lights[0].", "lights[-1]", "time.x", "[0]"):
        assert table.GetConstantByName(None, name) is None
    assert table.GetConstant(None, 99) is None
    assert [table.GetSamplerIndex(name) for name in ("maps", "maps[1]", "time")] == [1, 2, 0xFFFFFFFF]


def test_misuse_is_named(device, table):
    other = D3DXGetShaderConstantTable(shader_with(EVERY_KIND)).GetConstant(None, 0)
    for handle, cause in (("wrold", "no constant 'wrold'.*world"), (other, "another"), ("maps", "is a sampler")):
        with pytest.raises(D3DError, match=f"SetMatrix: .*{cause}"):
            table.SetMatrix(device, handle, MATRIX)
    with pytest.raises(D3DError, match="holds 32 numbers; 48 are needed"):
        table.SetMatrixArray(device, "bones", NUMBERS, 3)
    with pytest.raises(TypeError, match="pDevice must be"):
        table.SetFloat("device", "time", 1)


def test_a_table_that_is_absent_or_contains_itself_is_refused():
    with pytest.raises(D3DError, match="no constant table"):
        D3DXGetShaderConstantTable(D3DXAssembleShader("vs_1_1")[0])
    code = bytearray(shader_with([("a", D3DXRS_FLOAT4, 0, 1, structure(b=FLOAT1))]))
    (outer,) = struct.unpack_from("<I", code, 12 + 28 + 12)
    (members,) = struct.unpack_from("<I", code, 12 + outer + 12)
    struct.pack_into("<I", code, 12 + members + 4, outer)
    with pytest.raises(D3DError, match="nested more than"):
        D3DXGetShaderConstantTable(code)


def test_size_version_samplers_and_comments():
    code = shader_with(EVERY_KIND)
    assert (D3DXGetShaderSize(code + bytes(9)), D3DXGetShaderVersion(code)) == (len(code), D3DVS_VERSION(3, 0))
    assert D3DXGetShaderSamplers(code) == (["maps"], 1)
    assert D3DXFindShaderComment(code, MAKEFOURCC(*"DBUG")) == (None, 0)


POSITION, NORMAL, COLOR, TEXCOORD = (
    D3DDECLUSAGE_POSITION,
    D3DDECLUSAGE_NORMAL,
    D3DDECLUSAGE_COLOR,
    D3DDECLUSAGE_TEXCOORD,
)


@pytest.mark.parametrize(
    ("source", "inputs", "outputs"),
    [
        ("vs_1_1 dcl_normal2 v0  mov oPos, v0  mov oT1, v0", [(NORMAL, 2)], [(POSITION, 0), (TEXCOORD, 1)]),
        ("vs_3_0 dcl_position o0  dcl_normal1 o1", [], [(POSITION, 0), (NORMAL, 1)]),
        ("ps_1_1 tex t2  mul r0, t2, v1", [(TEXCOORD, 2), (COLOR, 1)], [(COLOR, 0)]),
        ("ps_2_0 dcl v0  dcl t3  mov oC0, t3  mov oC1, t3", [(COLOR, 0), (TEXCOORD, 3)], [(COLOR, 0), (COLOR, 1)]),
    ],
)
def test_semantics(source, inputs, outputs):
    shader, _ = D3DXAssembleShader(source)
    assert D3DXGetShaderInputSemantics(shader) == ([D3DXSEMANTIC(*pair) for pair in inputs], len(inputs))
    assert D3DXGetShaderOutputSemantics(shader) == ([D3DXSEMANTIC(*pair) for pair in outputs], len(outputs))


def test_profiles(device):
    assert (D3DXGetVertexShaderProfile(device), D3DXGetPixelShaderProfile(device)) == ("vs_3_0", "ps_3_0")


def test_a_vector_that_is_too_short_for_its_constant_is_refused(device, table):
    with pytest.raises(D3DError, match="pVector holds 3 numbers; 4 are needed"):
        table.SetVector(device, "colours", D3DXVECTOR3(1, 2, 3))


def test_bytecode_may_be_a_list_of_dwords_as_it_may_for_the_device():
    tokens = np.frombuffer(shader_with(EVERY_KIND), "u4").tolist()
    assert D3DXGetShaderConstantTable(tokens).GetDesc().Constants == len(EVERY_KIND)
