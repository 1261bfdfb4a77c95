"""Every instruction and modifier, drawn on a device."""

import struct

import pytest
from shaders.rig import BACKGROUND, Rig, partner_of

from d3d2gl import *
from d3d2gl.bytecode import decode
from d3d2gl.bytecode.opcodes import OPCODES
from d3d2gl.d3dx import D3DXAssembleShader
from shaders import cases


@pytest.fixture(scope="module")
def rig():
    rig = Rig()
    yield rig
    rig.device.Release()


def assembled(source):
    return D3DXAssembleShader(source)[0]


def pair(version, code):
    return assembled(cases.whole_shader(version, code)), assembled(partner_of(version))


def named(table):
    return [pytest.param(*case, id=f"{case[0]} {case[1][:60]}") for case in table]


@pytest.mark.parametrize(("version", "code", "expected"), named(cases.CASES))
def test_result(rig, version, code, expected):
    assert rig.run(*pair(version, code)) == pytest.approx(expected or BACKGROUND, rel=1e-4, abs=1e-5)


@pytest.mark.parametrize(("version", "code", "depth"), named(cases.DEPTHS))
def test_depth(rig, version, code, depth):
    assert rig.run(*pair(version, code), depth=depth + 0.001) != BACKGROUND
    assert rig.run(*pair(version, code), depth=depth - 0.001) == BACKGROUND


def test_every_instruction_has_a_case():
    shaders = [decode(bytes(pair(version, code)[0])) for version, code, _ in cases.CASES + cases.DEPTHS]
    assert {instruction.opcode for shader in shaders for instruction in shader.instructions} == set(OPCODES)


def test_semantics_that_share_an_output_register_keep_their_components(rig):
    vertex = """vs_3_0 dcl_position v0  dcl_position o0  dcl_texcoord5 o1.xy  dcl_normal o1.zw
                mov o0, v0  mov o1, c0"""
    pixel = "ps_3_0 dcl_normal v3.zw  dcl_texcoord5 v7.xy  mov oC0.xy, v3.zwzw  mov oC0.zw, v7.xyxy"
    assert rig.run(assembled(vertex), assembled(pixel)) == pytest.approx((3, 4, 1, 2))


def test_outputs_are_indexed_by_the_loop_counter(rig):
    vertex = """vs_3_0 dcl_position v0  dcl_position o0  dcl_texcoord0 o1  dcl_texcoord1 o2
                mov o0, v0  loop aL, i1  mov o1[aL], c0[aL]  endloop"""
    pixel = "ps_3_0 dcl_texcoord0 v0  dcl_texcoord1 v1  mov oC0.xy, v0  mov oC0.zw, v1"
    assert rig.run(assembled(vertex), assembled(pixel)) == pytest.approx((1, 2, 8, -0.25))


def test_a_killed_pixel_still_serves_its_neighbours_derivatives(rig):
    code = "dcl vPos.xy  add r1, vPos.x, -c1.y  texkill r1  mul r1, vPos.x, c0  dsx r0, r1"
    assert rig.run(*pair("ps_3_0", code)) == pytest.approx((1, 2, 3, 4))


def test_a_projected_stage_divides_before_the_bump_is_added(rig):
    rig.device.SetTextureStageState(1, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_PROJECTED)
    try:
        colour = rig.run(*pair("ps_1_1", "tex t0  texbem t1, t0  mov r0, t1"))
    finally:
        rig.device.SetTextureStageState(1, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_DISABLE)
    assert colour == pytest.approx(cases.texel(*cases.bumped(0.5, 1.0, 0.375, 0.625)))


def test_the_face_register_tells_back_from_front(rig):
    shaders, front = pair("ps_3_0", "dcl vFace  cmp r0, vFace, c0, c1"), rig.vertices
    rig.device.SetRenderState(D3DRS_CULLMODE, D3DCULL_NONE)
    rig.vertices = front[::-1]
    try:
        assert rig.run(*shaders) == cases.FLOATS[1]
    finally:
        rig.vertices = front
    assert rig.run(*shaders) == cases.FLOATS[0]


def test_a_cube_sampler_takes_a_direction(rig):
    cube = rig.device.CreateCubeTexture(1, 1, 0, D3DFMT_R32F, D3DPOOL_MANAGED)
    for face in range(6):
        cube.LockRect(face, 0, None, 0).pBits[:4] = struct.pack("f", face)
        cube.UnlockRect(face, 0)
    rig.device.SetTexture(15, cube)
    code = "dcl_cube s15  texld r0, c1, s15  texld r1, c1.xyww, s15  texld r2, c1.wxyy, s15"
    code += "  mov r0.y, r1.x  mov r0.z, r2.x"
    faces = D3DCUBEMAP_FACE_POSITIVE_Z, D3DCUBEMAP_FACE_NEGATIVE_X, D3DCUBEMAP_FACE_NEGATIVE_Y
    assert rig.run(*pair("ps_3_0", code))[:3] == faces
