"""What the random walks found, kept apart from their seeds."""

import ctypes
import io
import math

import numpy as np
import pytest
from robustness.drawing_kit import new_device

from d3d2gl import *
from d3d2gl.d3dx import *


@pytest.fixture(scope="module")
def device():
    return new_device()


@pytest.fixture
def effect(device):
    return D3DXCreateEffect(device, "float4x4 bones[2]; float shine; technique A {} technique B {}")[0]


@pytest.mark.parametrize("method", ["SetMatrixPointerArray", "SetMatrixTransposePointerArray"])
def test_a_bare_address_is_not_read_as_an_array_of_pointers(effect, method):
    with pytest.raises(TypeError, match="so that its size is known"):
        getattr(effect, method)("bones", ctypes.cast(8, ctypes.POINTER(D3DMATRIX)), 2)


def test_an_array_of_pointers_is_read_up_to_its_count(effect):
    moved = D3DXMatrixTranslation(1, 2, 3)
    effect.SetMatrixPointerArray("bones", [ctypes.pointer(moved), "not looked at"], DWORD(1))
    assert effect.GetMatrix("bones[0]") == moved
    with pytest.raises(D3DError, match="ppMatrix holds 1 items; 2 are needed"):
        effect.SetMatrixPointerArray("bones", [moved], 2)


@pytest.mark.parametrize("form", [ctypes.c_char_p, ctypes.create_string_buffer, bytearray])
def test_an_effect_takes_a_name_that_has_no_hash(effect, form):
    effect.SetFloat(form(b"shine"), 3.0)
    effect.SetTechnique(form(b"B"))
    assert (effect.GetFloat("shine"), effect.GetCurrentTechnique()) == (3.0, effect.GetTechnique(1))


def test_half_a_character_is_refused_and_a_byte_of_a_code_page_is_not(device):
    with pytest.raises(D3DError, match=r"the file name has half a character, '\\ud800', at position 1"):
        D3DXCreateTextureFromFile(device, "a\ud800.png")
    assert D3DXCreateKeyframedAnimationSet("a\udc83", 30.0, D3DXPLAY_LOOP, 1, 0).GetName() == "a\udc83"


def test_a_progressive_mesh_is_saved_with_a_texture_name_in_bytes(device):
    mesh, adjacency = D3DXCreateSphere(device, 1, 5, 4)
    progressive, stream = D3DXGeneratePMesh(mesh, adjacency, None, None, 1, D3DXMESHSIMP_FACE), io.BytesIO()
    progressive.Save(stream, D3DXMATERIAL(pTextureFilename=b"bark.png"), 0, 1)
    stream.seek(0)
    assert D3DXCreatePMeshFromStream(stream, D3DXMESH_MANAGED, device)[0][0].pTextureFilename == "bark.png"


def test_a_stranger_in_a_hierarchy_is_named():
    with pytest.raises(TypeError, match="a frame's sibling or child must be a D3DXFRAME, not str"):
        D3DXFrameNumNamedMatrices(D3DXFRAME("Body", pFrameFirstChild="Arm"))


@pytest.mark.filterwarnings("error")
def test_harmonics_overflow_without_a_warning():
    np.testing.assert_equal(D3DXSHScale(2, [0, 1, -1, 0], 1e39), [math.nan, math.inf, -math.inf, math.nan])


def test_a_float_past_single_precision_is_an_infinity(device):
    with pytest.raises(D3DError, match="NumSegs is inf"):
        D3DXTessellateNPatches(D3DXCreateBox(device, 1, 1, 1)[0], None, 1e308, False)


def test_a_texture_shader_with_a_constant_in_other_registers_is_damaged():
    source = "bool lit; int n; float4 Main() : COLOR { return lit ? n : 0; }"
    code = bytearray(D3DXCompileShader(source, None, None, None, "Main", "tx_1_0")[0])
    assert D3DXCreateTextureShader(code).GetDesc().Constants == 2
    table = code.index(b"CTAB") + 4
    first_constant = table + int.from_bytes(code[table + 16 : table + 20], "little")
    code[first_constant + 4] = D3DXRS_INT4
    with pytest.raises(D3DError, match="outside the float registers"):
        D3DXCreateTextureShader(code)
