"""Every setter and getter against every shape of parameter, and what each refuses."""

import struct

import numpy as np
import pytest
from drawing import refused
from effect_helpers import Recorder, floats_of, in_pass, new_texture, references

from d3d2gl import *
from d3d2gl.d3dx import *

SOURCE = """
    float f; int i; bool b; float one[1]; float2 f2; float3 f3; float4 f4; int3 i3; bool2 b2; float3x1 column;
    float2x3 m23; int2x2 im; bool1x2 bm; float4x4 m; float2 f2s[2]; int2 i2s[2]; bool bs[2]; float2x2 ms[2];
    struct { float2 at; int n; } thing; string s = "a", ss[2] = {"b", "c"}; texture t, ts[2]; sampler map;
    VertexShader vs = asm { vs_1_1
                            mov oPos, c0 }; PixelShader ps;
    technique T { pass { AlphaRef = <i>; } }
"""
COUNTING = np.arange(1, 33, dtype="f4")
VECTOR = D3DXVECTOR4(-1.5, 0, 2.75, 4)


@pytest.fixture
def effect(device):
    return D3DXCreateEffect(device, SOURCE)[0]


def stored(effect, name):
    desc = effect.GetParameterDesc(name)
    effect.GetValue(name, data := np.zeros(desc.Bytes // 4, "f4" if desc.Type == D3DXPT_FLOAT else "i4"), desc.Bytes)
    return data.tolist()


SETTERS = [
    ("SetBool", "f", [5], [1]),
    ("SetBool", "i", [-2], [1]),
    ("SetFloat", "b", [0.25], [1]),
    ("SetFloat", "i", [3e9], [3_000_000_000 - 2**32]),
    ("SetFloat", "i", [1e10], [-(2**31)]),
    ("SetInt", "i", [0xFFFFFFFE], [-2]),
    ("SetInt", "f", [0xFFFFFFFE], [-2]),
    ("SetInt", "f4", [0x33FF0000], [1, 0, 0, 0.2]),
    ("SetInt", "column", [0x330000FF], [0, 0, 1]),
    ("SetVector", "f", [VECTOR], [-1.5]),
    ("SetVector", "i3", [VECTOR], [-1, 0, 2]),
    ("SetVector", "b2", [VECTOR], [1, 0]),
    ("SetVector", "b", [VECTOR], [1]),
    ("SetVector", "i", [(2, -1, 0.2, 0.4)], [0x66FF0033]),
    ("SetVectorArray", "i2s", [COUNTING, 1], [1, 2, 0, 0]),
    ("SetBoolArray", "bs", [[7, 0], 2], [1, 0]),
    ("SetBoolArray", "f2", [np.array([False, True]), 2], [0, 1]),
    ("SetIntArray", "b2", [[0, -3], 2], [0, 1]),
    ("SetFloatArray", "f3", [COUNTING, 2], [1, 2, 0]),
    ("SetFloatArray", "f2", [COUNTING, 9], [1, 2]),
    ("SetFloatArray", "m23", [COUNTING, 3], [1, 2, 0, 4, 0, 0]),  # The count goes down the columns.
    ("SetFloatArray", "ms", [COUNTING, 6], [1, 2, 3, 4, 5, 0, 7, 0]),
    ("SetMatrix", "im", [COUNTING[:16] / 2], [0, 1, 2, 3]),
    ("SetMatrix", "bm", [COUNTING[:16] - 1], [0, 1]),
    ("SetMatrixTranspose", "m23", [COUNTING[:16]], [1, 5, 9, 2, 6, 10]),
    ("SetMatrixTranspose", "m", [COUNTING[:16]], COUNTING[:16].reshape(4, 4).T.ravel()),
    ("SetMatrixArray", "ms", [COUNTING, 2], [1, 2, 5, 6, 17, 18, 21, 22]),
    ("SetMatrixPointerArray", "ms", [[D3DXMATRIX(COUNTING[:16])], 1], [1, 2, 5, 6, 0, 0, 0, 0]),
    ("SetMatrixTransposeArray", "ms", [COUNTING, 2], [1, 5, 2, 6, 17, 21, 18, 22]),
    ("SetValue", "bs", [struct.pack("2i", 9, 0), 8], [1, 0]),
    ("SetValue", "f3", [VECTOR, 16], [-1.5, 0, 2.75]),
    ("SetValue", "f2s[0]", [COUNTING, 128], [1, 2]),
    ("SetRawValue", "f2s", [COUNTING, 4, 16], [0, 1, 4, 0]),
    ("SetRawValue", "ms", [COUNTING, 64, 20], [0, 0, 0, 0, 1, 5, 2, 0]),
]


def test_setters_convert_alike_at_once_and_through_a_block(effect, device):
    for method, name, values, wanted in SETTERS:
        direct, recorded = effect.CloneEffect(device), effect.CloneEffect(device)
        getattr(direct, method)(name, *values)
        recorded.BeginParameterBlock(), getattr(recorded, method)(name, *values)
        block = recorded.EndParameterBlock()
        assert not any(stored(recorded, name)), (method, name)
        recorded.ApplyParameterBlock(block)
        assert stored(direct, name) == stored(recorded, name) == pytest.approx(wanted), (method, name)


GETTERS = [
    ("GetInt", "f", [-2.75], [], [-2]),
    ("GetBool", "f", [0.25], [], [True]),
    ("GetInt", "f4", [0, 0.2, 1, 1], [], [0xFF0033FF - 2**32]),
    ("GetVector", "i", [0x33FF0000], [], [1, 0, 0, 0.2]),
    ("GetVector", "i3", [1, -2, 3], [], [1, -2, 3, 0]),
    ("GetVector", "b", [1], [], [1, 0, 0, 0]),
    ("GetBoolArray", "f3", [0.5, 0, -1], [3], [1, 0, 1]),
    ("GetIntArray", "f3", [1.5, -1.5, 9], [2], [1, -1]),
    ("GetVectorArray", "i2s", [1, 2, 3, 4], [2], [1, 2, 0, 0, 3, 4, 0, 0]),
    ("GetVectorArray", "f2s", [1, 2, 3, 4], [1], [1, 2, 0, 0]),
    ("GetMatrix", "m23", range(1, 7), [], [1, 2, 3, 0, 4, 5, 6, *[0] * 9]),
    ("GetMatrixPointerArray", "ms", range(1, 9), [1], [1, 2, 0, 0, 3, 4, *[0] * 10]),
    ("GetMatrixTransposeArray", "ms", range(1, 9), [1], [1, 3, 0, 0, 2, 4, *[0] * 10]),
    ("GetMatrixTransposePointerArray", "ms", range(1, 9), [1], [1, 3, 0, 0, 2, 4, *[0] * 10]),
]


def test_getters_convert(effect):
    for method, name, numbers, values, wanted in GETTERS:
        effect.SetValue(name, list(numbers))
        got = getattr(effect, method)(name, *values)
        got = got[0] if isinstance(got, list) else got
        got = floats_of(got) if isinstance(got, (D3DXMATRIX, D3DXVECTOR4)) else np.ravel(got).tolist()
        assert got == pytest.approx(wanted), (method, name)


REFUSALS = [
    ("a single number", "GetFloat", "f2"),
    ("a single number", "SetFloat", "one", 1.0),
    ("a single number", "SetInt", "f2", 1),
    ("a single number", "SetInt", "i3", 1),
    ("a single number", "GetInt", "ms[0]"),
    ("a single number", "GetBool", "t"),
    ("a vector", "SetVector", "m", VECTOR),
    ("a vector", "SetVector", "ms[0]", VECTOR),
    ("a vector", "SetVector", "f2s", VECTOR),
    ("a vector", "GetVector", "thing"),
    ("2 numbers; 3", "SetVector", "f3", (1, 2)),
    ("3 numbers; 4", "SetVector", "i", (1, 2, 3)),
    ("an array of vectors", "SetVectorArray", "f4", VECTOR, 1),
    ("an array of vectors", "GetVectorArray", "bs", 1),
    ("Count is 3", "GetVectorArray", "f2s", 3),
    ("a matrix", "SetMatrix", "f4", COUNTING[:16]),
    ("a matrix", "SetMatrixTranspose", "ms", COUNTING[:16]),
    ("an array of matrices", "GetMatrixArray", "m", 1),
    ("numbers alone", "SetFloatArray", "thing", COUNTING, 1),
    ("takes 12 bytes", "GetValue", "f3", bytearray(8), 12),
    ("takes 12 bytes", "GetValue", "f3", bytearray(12), 8),
    ("at offset 20", "SetRawValue", "f2s", COUNTING, 20, 16),
    ("pData holds 4", "SetRawValue", "f2s", bytes(4), 0, 8),
    ("no elements", "SetArrayRange", "f2s", 2, 3),
    ("no elements", "SetArrayRange", "f2s", 1, 0),
    ("a string", "GetString", "ss"),
    ("a texture", "GetTexture", "s"),
    ("a pixel shader", "GetPixelShader", "vs"),
    ("a vertex shader", "GetVertexShader", "ps"),
    ("takes 2 objects", "SetValue", "ts", [None]),
    ("cannot be set", "SetValue", "map", None),
    ("no value", "GetValue", "map", []),
]


def test_a_call_that_does_not_fit_its_parameter_is_refused(effect):
    for cause, method, *values in REFUSALS:
        with refused(cause):
            getattr(effect, method)(*values)


def test_objects_come_and_go_in_lists(effect, device):
    texture, found = new_texture(device), ["stale"]
    effect.SetValue("ts", [None, texture]), effect.SetValue("ss[1]", "d")
    for name, wanted in ("ts", [None, texture]), ("ss", ["b", "d"]), ("s", ["a"]), ("ps", [None]):
        effect.GetValue(name, found)
        assert found == wanted
    assert references(texture) == 3
    with pytest.raises(TypeError, match="ps"):
        effect.SetValue("ps", effect.GetVertexShader("vs"))


def test_what_an_effect_hands_out_has_a_reference_added(device):
    class Manager(Recorder):
        count = 1

        def AddRef(self):
            self.count += 1

        def Release(self):
            self.count -= 1

    pool, manager = D3DXCreateEffectPool(), Manager(device)
    effect = D3DXCreateEffect(device, SOURCE, None, None, None, 0, pool)[0]
    held = references(device)
    assert effect.GetDevice() is device and references(device) == held + 1
    assert effect.GetPool() is pool and references(pool) == 3
    effect.SetStateManager(manager), effect.SetStateManager(manager)
    assert effect.GetStateManager() is manager and manager.count == 3
    effect.Release(), device.Release()
    assert (manager.count, references(pool)) == (2, 2)


def test_blocks_record_what_is_already_so_and_other_blocks(effect, device):
    texture = new_texture(device)
    effect.SetTexture("t", texture), effect.SetInt("i", 3)
    assert effect.EndParameterBlock() is None
    effect.BeginParameterBlock(), effect.SetTexture("t", texture), effect.SetInt("i", 3)
    with refused("EndParameterBlock first"):
        effect.BeginParameterBlock()
    inner = effect.EndParameterBlock()
    effect.BeginParameterBlock(), effect.ApplyParameterBlock(inner)
    outer = effect.EndParameterBlock()
    effect.SetTexture("t", None), effect.SetInt("i", 0), effect.ApplyParameterBlock(outer)
    assert (effect.GetInt("i"), references(texture)) == (3, 4)
    with refused("another effect's"):
        effect.CloneEffect(device).ApplyParameterBlock(outer)
    texture = new_texture(device)
    effect.BeginParameterBlock(), effect.SetTexture("t", texture), effect.EndParameterBlock()
    effect.BeginParameterBlock(), effect.SetTexture("t", texture), effect.Release()
    assert references(texture) == 1


def test_lookups_at_their_edges(effect):
    f2 = effect.GetParameterByName(None, "f2")
    assert effect.GetParameterElement(None, 4) is effect.GetParameterByName(f2, None) is f2
    assert effect.GetParameterDesc("thing.n")[2:] == (D3DXPC_SCALAR, D3DXPT_INT, 1, 1, 0, 0, 0, 0, 4)
    assert effect.GetParameterDesc("map").Bytes == 0 and effect.GetTechniqueDesc(None).Name == "T"
    assert effect.GetPassDesc(effect.GetPass("T", 0)).Name == ""
    nothing = effect.GetPass("T", 1), effect.GetTechnique(1), effect.GetParameter("thing", 2), effect.GetPass("U", 0)
    assert nothing == (None,) * 4 and effect.GetParameterElement("f2", 0) is effect.GetAnnotation("f", 0) is None
    assert [effect.IsParameterUsed(*names) for names in ("iT", "xT", "iX")] == [True, False, False]


@pytest.mark.parametrize("names", ["shared float a[2];", "shared float2 a;", "shared struct { float y; } a;"])
def test_a_pool_keeps_apart_what_differs_in_type(device, names):
    pool = D3DXCreateEffectPool()
    sources = "shared struct { float x; } a = {1};", "shared float a = 1;", names
    effects = [D3DXCreateEffect(device, source, None, None, None, 0, pool)[0] for source in sources]
    assert not any(stored(effects[-1], "a"))


def test_only_whole_numeric_parameters_that_are_not_shared_can_be_literal():
    compiler, _ = D3DXCreateEffectCompiler(SOURCE + "shared float common;")
    for name in "common", "thing.n", "t":
        with refused("cannot be literal"):
            compiler.SetLiteral(name, True)
    compiler.SetLiteral("f", True), compiler.SetLiteral("f", False)
    assert not compiler.GetLiteral("f")


def test_a_missing_end_or_end_pass_is_forgiven(effect, device):
    for level in 1, 2:
        effect.SetInt("i", level), effect.Begin(0), effect.BeginPass(0)
    effect.End()
    assert device.GetRenderState(D3DRS_ALPHAREF) == 1  # As the second Begin found it
    with in_pass(effect):
        assert device.GetRenderState(D3DRS_ALPHAREF) == 2
