"""Descriptions, lookups, getters and setters."""

import struct

import numpy as np
import pytest
from drawing import refused
from effect_helpers import floats_of, new_texture, references

from d3d2gl import *
from d3d2gl.d3dx import *

SOURCE = """
    float speed : Velocity < string label = "Speed"; float2 limits = {0, 9}; > = sqrt(6.25);
    int count = -2;  bool visible = true;  half3 tint = {1, 0.2, 0};  int2 cell;
    float3x2 frame;  float4x4 world, bones[2];  float weights[2][2] = {1, 2, 3, 4};  float2 taps[3];
    struct Lamp { float3 at : POSITION; bool on; };  Lamp lamps[2] = {{1, 2, 3, false}, {4, 5, 6, true}};
    string title = "one", captions[2] = {"a", "b"};  texture skin;  sampler map;  static float hidden;
    technique First < int rank = 7; > { pass Only < bool last = true; > {} }
    technique { pass {} pass {} }
"""
SIXTEEN = np.arange(16, dtype="f4").reshape(4, 4)


@pytest.fixture
def effect(load):
    return load(SOURCE)


def test_descriptions(effect):
    assert effect.GetDesc()[1:] == (15, 2, 0)
    assert effect.GetParameterDesc("speed") == ("speed", "Velocity", D3DXPC_SCALAR, D3DXPT_FLOAT, 1, 1, 0, 2, 0, 0, 4)
    assert effect.GetParameterDesc("frame")[2:7] == (D3DXPC_MATRIX_ROWS, D3DXPT_FLOAT, 3, 2, 0)
    assert effect.GetParameterDesc("cell")[2:6] == (D3DXPC_VECTOR, D3DXPT_INT, 1, 2)
    assert effect.GetParameterDesc("lamps")[2:] == (D3DXPC_STRUCT, D3DXPT_VOID, 0, 0, 2, 0, 2, 0, 32)
    assert effect.GetParameterDesc("weights").Elements == 4
    assert effect.GetParameterDesc("speed@label").Flags == D3DX_PARAMETER_ANNOTATION
    assert [effect.GetTechniqueDesc(effect.GetTechnique(n)) for n in range(2)] == [("First", 1, 1), ("", 2, 0)]
    assert effect.GetPassDesc(effect.GetPass("First", 0)) == ("Only", 1, None, None)


def test_defaults_and_annotations(effect):
    assert (effect.GetFloat("speed"), effect.GetInt("count"), effect.GetBool("visible")) == (2.5, -2, True)
    assert effect.GetFloatArray("weights", 4).tolist() == [1, 2, 3, 4]
    assert effect.GetVector("lamps[1].at") == (4, 5, 6, 0) and effect.GetBool("lamps[1].on")
    assert (effect.GetString("captions[1]"), effect.GetString("speed@label")) == ("b", "Speed")
    assert effect.GetVector(effect.GetAnnotation("speed", 1)) == (0, 9, 0, 0)
    assert effect.GetInt(effect.GetAnnotationByName("First", "rank")) == 7
    assert effect.GetBool(effect.GetAnnotationByName(effect.GetPassByName("First", "Only"), "last"))


def test_every_way_to_a_parameter_gives_one_handle(effect):
    lamp = effect.GetParameterElement("lamps", 1)
    ways = (
        effect.GetParameter(lamp, 0),
        effect.GetParameterByName(lamp, b"at"),
        effect.GetParameterBySemantic(lamp, "position"),
    )
    assert set(ways) == {effect.GetParameterByName(0, "lamps[1].at")}


@pytest.mark.parametrize("path", ["Speed", "hidden", "lamps[2]", "lamps.at", "tint.x", "tint[0]", "speed@", "", "[0]"])
def test_a_lookup_that_finds_nothing_returns_none(effect, path):
    assert effect.GetParameterByName(None, path) is None


def test_a_wrong_name_is_told_the_nearest(effect):
    for name, nearest in ("wrold", "'world'"), ("Speed", "'speed'"), ("lamps[0].onn", "'lamps[0].on'"):
        with refused("SetFloat", name, nearest):
            effect.SetFloat(name, 1.0)
    with refused("'taps[3]'", "float2[3] taps"):
        effect.SetVector("taps[3]", (0, 0))
    with refused("'First'"):
        effect.SetTechnique("Frist")
    with refused("None", "lookup"):
        effect.SetMatrix(effect.GetParameterByName(None, "nothing"), SIXTEEN)
    with pytest.raises(TypeError, match="D3DXHANDLE or a name"):
        effect.SetFloat(3.0, "speed")


def test_scalars_are_converted(effect):
    (
        effect.SetFloat("count", -7.9),
        effect.SetInt("speed", 3),
        effect.SetFloat("visible", 0.0),
        effect.SetBool("lamps[0].on", 9),
    )
    assert [effect.GetFloat(name) for name in ("count", "speed", "visible", "lamps[0].on")] == [-7, 3, 0, 1]
    effect.SetFloat("speed", 1e300)
    assert effect.GetFloat("speed") == float("inf")
    with refused("float3 tint", "single number"):
        effect.SetFloat("tint", 1.0)


def test_ints_and_vectors_meet_as_colours(effect):
    assert effect.GetInt("tint") == 0xFF3300
    effect.SetInt("tint", D3DCOLOR_XRGB(0, 51, 255))
    assert list(effect.GetVector("tint")) == pytest.approx([0, 0.2, 1, 0])
    effect.SetVector("count", D3DXCOLOR(1, 0, 0.2, 0))
    assert effect.GetInt("count") == 0xFF0033


def test_matrices_are_cropped_and_padded(effect):
    effect.SetMatrix("frame", SIXTEEN)
    assert effect.GetFloatArray("frame", 6).tolist() == [0, 1, 4, 5, 8, 9]
    assert floats_of(effect.GetMatrixTranspose("frame")) == [0, 4, 8, 0, 1, 5, 9, 0, *[0] * 8]
    effect.SetMatrixTranspose("frame", SIXTEEN)
    assert effect.GetFloatArray("frame", 6).tolist() == [0, 4, 1, 5, 2, 6]
    effect.SetMatrixTransposePointerArray("bones", [D3DXMatrixIdentity(), D3DXMATRIX(SIXTEEN)], 2)
    assert np.array_equal(effect.GetMatrixArray("bones", 2), [np.eye(4), SIXTEEN.T])
    with refused("Count is 3"):
        effect.SetMatrixArray("bones", np.zeros(48), 3)
    with refused("holds 16 numbers; 32"):
        effect.SetMatrixArray("bones", SIXTEEN, 2)


def test_arrays_are_set_as_far_as_the_count_goes(effect):
    effect.SetVectorArray("taps", [D3DXVECTOR4(1, 2, 3, 4), D3DXVECTOR4(5, 6, 7, 8)], 2)
    assert effect.GetFloatArray("taps", 99).tolist() == [1, 2, 5, 6, 0, 0]
    effect.SetIntArray("weights", [9], 1), effect.SetFloatArray("cell", [1.9, -1.9, 5], 3)
    assert effect.GetIntArray("weights", 2).tolist() == [9, 2] and effect.GetIntArray("cell", 2).tolist() == [1, -1]


def test_raw_values(effect):
    data = struct.pack("3fi3fi", 7, 8, 9, 1, 0, 0, 0, 0)
    effect.SetValue("lamps", data, D3DX_DEFAULT), effect.GetValue("lamps", copy := bytearray(32), 32)
    assert copy == data
    with refused("takes 32 bytes, but 16"):
        effect.SetValue("lamps", data, 16)
    effect.SetRawValue("bones", SIXTEEN, 64, 64), effect.SetRawValue("taps", SIXTEEN, 16, 32)
    assert np.array_equal(effect.GetMatrixArray("bones", 2), [0 * SIXTEEN, SIXTEEN.T])
    assert effect.GetFloatArray("taps", 6).tolist() == [0, 0, 0, 1, 4, 5]


def test_lists_do_for_c_arrays(effect):
    effect.SetValue("taps", [D3DXVECTOR2(n, -n) for n in range(3)], 24), effect.SetValue("cell", (3, 4), 8)
    assert effect.GetVector("taps[2]") == (2, -2, 0, 0) and effect.GetVector("cell") == (3, 4, 0, 0)


def test_an_out_parameter_passed_the_c_way_is_explained(effect):
    with pytest.raises(TypeError, match=r"Begin\(Flags\)"):
        effect.Begin(bytearray(4), 0)


def test_an_effect_holds_its_textures(effect, device):
    texture = new_texture(device)
    effect.SetTexture("skin", texture)
    assert references(texture) == 2
    assert effect.GetTexture("skin") is texture and texture.Release() == 2
    with pytest.raises(TypeError, match="IDirect3DBaseTexture9"):
        effect.SetTexture("skin", "skin.dds")
    with refused("sampler map", "not a texture"):
        effect.SetTexture("map", texture)
    effect.Release()
    assert references(texture) == 1


def test_a_lost_device_takes_the_default_pool_textures(load, device):
    effect, kept, lost = load("texture kept, lost;"), new_texture(device), new_texture(device, D3DPOOL_DEFAULT)
    effect.SetTexture("kept", kept), effect.SetValue("lost", lost, 4)
    effect.OnLostDevice(), effect.OnResetDevice()
    assert (effect.GetTexture("kept"), effect.GetTexture("lost"), references(lost)) == (kept, None, 1)


def test_parameter_blocks(effect, device):
    texture = new_texture(device)
    effect.BeginParameterBlock()
    (
        effect.SetInt("count", -2),
        effect.SetVector("taps[1]", (5, 6)),
        effect.SetTexture("skin", texture),
        effect.SetString("title", "two"),
    )
    block = effect.EndParameterBlock()
    assert (effect.GetTexture("skin"), effect.GetString("title")) == (None, "one")
    effect.SetInt("count", 0), effect.SetFloatArray("taps", [1] * 6, 6), effect.ApplyParameterBlock(block)
    assert effect.GetFloatArray("taps", 6).tolist() == [1, 1, 5, 6, 1, 1]
    assert (effect.GetInt("count"), effect.GetString("title"), references(texture)) == (-2, "two", 3)
    effect.DeleteParameterBlock(block)
    assert references(texture) == 2
    with refused("deleted"):
        effect.ApplyParameterBlock(block)


def test_a_pool_shares_for_as_long_as_an_effect_has_the_parameter(load):
    pool = D3DXCreateEffectPool()
    first, second = (load(f"shared float time = {n}; float own = {n};", pool) for n in (1, 2))
    assert second.GetFloat("time") == 1
    second.SetFloat("time", 5.0), second.SetFloat("own", 5.0)
    assert (first.GetFloat("time"), first.GetFloat("own"), load("shared int time;", pool).GetInt("time")) == (5, 1, 0)
    first.Release(), second.Release()
    assert load("shared float time = 3;", pool).GetFloat("time") == 3


def test_clones(effect, load, device):
    handle = effect.GetParameterByName(None, "lamps[0].at")
    effect.SetVector(handle, (9, 9, 9))
    clone = effect.CloneEffect(device)
    assert clone.GetVector(handle) == (9, 9, 9, 0)
    clone.SetVector(handle, (0, 0, 0))
    assert effect.GetVector(handle) == (9, 9, 9, 0)
    with refused("NOT_CLONEABLE", code=E_FAIL):
        load(SOURCE, flags=D3DXFX_NOT_CLONEABLE).CloneEffect(device)


def test_the_effect_instances_of_a_mesh_apply(load, device):
    x_file = b"""xof 0303txt 0032 Mesh { 3; 0;0;0;, 1;0;0;, 0;1;0;; 1; 3;0,1,2;; MeshMaterialList { 1; 1; 0;;
        Material { 1;1;1;1;; 0; 0;0;0;; 0;0;0;; EffectInstance { "lit.fx";
        EffectParamFloats { "tint"; 3; 0.5, 0.25, 1.0; } EffectParamDWord { "count"; 4; }
        EffectParamString { "title"; "wood.dds"; } } } } }"""
    instance = D3DXLoadMeshFromXInMemory(x_file, len(x_file), D3DXMESH_MANAGED, device)[2][0]
    effect = load(SOURCE)
    for default in instance.pDefaults:
        effect.SetValue(default.pParamName, default.pValue, default.NumBytes)
    assert (effect.GetVector("tint"), effect.GetInt("count"), effect.GetString("title")) == (
        (0.5, 0.25, 1, 0),
        4,
        "wood.dds",
    )


def test_set_value_converts_numbers_that_have_no_c_type(load):
    effect = load("float gain; int2 pair; float3 tint; struct { float weight; int bone; bool is_on; } joint;")
    effect.SetValue("gain", 1.5, 4), effect.SetValue("pair", np.array([3, 0xFF000001]), 8)
    effect.SetValue("tint", np.array([1, 0.5, 0.25, 9]), 12), effect.SetValue("joint", (0.5, 7, 4), 12)
    assert effect.GetFloat("gain") == 1.5 and effect.GetIntArray("pair", 2).tolist() == [3, -0xFFFFFF]
    assert effect.GetVector("tint") == (1, 0.5, 0.25, 0)
    assert [effect.GetFloat(f"joint.{name}") for name in ("weight", "bone", "is_on")] == [0.5, 7, 1]
    with refused("takes 12 bytes"):
        effect.SetValue("tint", 1.0, 12)


def test_a_vector_is_the_first_row_of_a_transposed_matrix_and_no_elements_suit_anything(load):
    effect = load("float3 wind = {1, 2, 3}; texture skin;")
    assert np.frombuffer(effect.GetMatrixTranspose("wind"), "f4").tolist() == [1, 2, 3, *[0] * 13]
    getters = effect.GetVectorArray, effect.GetMatrixArray, effect.GetMatrixTransposeArray, effect.GetIntArray
    for name in "wind", "skin":
        assert [get(name, 0).shape for get in getters] == [(0, 4), (0, 4, 4), (0, 4, 4), (0,)]


def test_a_clone_has_what_was_set_on_annotations(load, device):
    effect = load('float speed < float most = 1; >; technique T { pass P < string note = "a"; > {} }')
    effect.SetFloat("speed@most", 9.0), effect.SetString(effect.GetAnnotation(effect.GetPass("T", 0), 0), "b")
    clone = effect.CloneEffect(device)
    assert clone.GetFloat("speed@most") == 9 and clone.GetString(clone.GetAnnotation(clone.GetPass("T", 0), 0)) == "b"


def test_semantics_match_in_any_case(load):
    effect = load("float a : WorldView; float b : TIME;")
    names = [effect.GetParameterDesc(effect.GetParameterBySemantic(None, each)).Name for each in ("WORLDview", "time")]
    assert names == ["a", "b"]
