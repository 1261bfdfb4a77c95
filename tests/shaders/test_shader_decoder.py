"""What the decoder refuses, and what the translation tells the device."""

import base64
import struct

import pytest
from shared_material import load_script, needs_shared

from d3d2gl import *
from d3d2gl.bytecode import BytecodeError, decode
from d3d2gl.d3dx import D3DXSHADER_SKIPVALIDATION, D3DXAssembleShader
from d3d2gl.translate.programmable import translate

VS_1_1, VS_2_0, VS_3_0, PS_1_1, PS_2_0, END = 0xFFFE0101, 0xFFFE0200, 0xFFFE0300, 0xFFFF0101, 0xFFFF0200, 0xFFFF
MOV, R0, C0 = 0x02000001, 0x800F0000, 0xA0E40000


def tokens(*values):
    return struct.pack(f"<{len(values)}I", *values)


def unchecked(source):
    return bytes(D3DXAssembleShader(source, Flags=D3DXSHADER_SKIPVALIDATION)[0])


def translated(source):
    return translate(decode(unchecked(source)))


def test_reading_stops_at_the_end_token():
    code = tokens(VS_2_0, 0x0002FFFE, END, END, MOV, R0, C0, END)
    shader = decode(memoryview(code + b"rubbish"))
    assert (shader.code, shader.version, shader.is_pixel) == (code, (2, 0), False)
    assert [instruction.opcode.name for instruction in shader.instructions] == ["mov"]


def test_every_cut_is_noticed():
    code = tokens(VS_2_0, 0x0001FFFE, 0, 0x05000051, 0xA00F0000, END, END, END, END, MOV, R0, C0, END)
    for length in range(len(code)):
        with pytest.raises(BytecodeError, match="cut off"):
            decode(code[:length])


@pytest.mark.parametrize(
    ("values", "token", "cause"),
    [
        ((0xFFFE0400,), 0, "not the version token"),
        ((0x43425844,), 0, "Direct3D 10"),
        ((VS_2_0, 0x31), 1, "not an instruction"),
        ((VS_2_0, 0x01000041, R0), 1, "vs_2_0 has no instruction texkill"),
        ((VS_3_0, 0x02070029, C0, C0), 1, "not an instruction"),
        ((VS_2_0, 0x03000001, R0, C0, C0), 1, "length of 3"),
        ((VS_1_1, 1, R0), 3, "too few operands"),
        ((VS_1_1, 1, R0, C0, C0), 4, "is a parameter"),
        ((VS_2_0, MOV, R0, 0xF0E41800), 3, "31 is not a register type"),
        ((VS_2_0, MOV, R0, 0xAFE40000), 3, "15 is not a source modifier"),
        ((VS_2_0, MOV, 0x808F0000, C0), 2, "8 is not a result modifier"),
        ((PS_1_1, 1, 0x840F0000, C0), 2, "shifted by 4"),
        ((VS_2_0, MOV, 0x80000000, C0), 1, "mask is empty"),
        ((VS_2_0, MOV, R0 + 12, C0), 1, "vs_2_0 has no register r12"),
        ((PS_1_1, 1, R0, C0 + 8), 1, "ps_1_1 has no register c8"),
        ((PS_2_0, MOV, R0, C0 + 32), 1, "ps_2_0 has no register c32"),
        ((PS_1_1, 1, R0, C0 | 0x2000), 1, "no register a0"),
        ((VS_2_0, 0x03000001, R0, C0 | 0x2000, 0x80000000), 1, "r0 cannot be an index"),
        ((VS_3_0, 0x02000001, 0xC00F0000, C0), 1, "vs_3_0 has no register oPos"),
        ((VS_2_0, 0x0200001F, 0x8000000E, 0x900F0000), 2, "14 is not a D3DDECLUSAGE"),
    ],
)
def test_bad_tokens(values, token, cause):
    with pytest.raises(BytecodeError, match=rf"token {token} \(byte offset {4 * token}\): .*{cause}"):
        decode(tokens(*values, END))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("vs_2_0 mov r0, v0", "v0 has no dcl"),
        ("ps_2_0 texld r0, c0, s0", "s0 has no dcl"),
        ("ps_3_0 mov r0, vPos", "vPos has no dcl"),
        ("ps_2_0 dcl s0", "2d, cube or volume"),
        ("ps_3_0 dcl_position v0", "cannot read position0"),
        ("vs_2_0 mov c0, r0", "c0 cannot be the destination"),
        ("vs_2_0 mov a0.x, c0", "a0 cannot be the destination"),
        ("ps_2_0 mov t0, c0", "t0 cannot be the destination"),
        ("vs_2_0 mov r0, oPos", "oPos cannot be this source"),
        ("vs_2_0 mov r0, r[a0.x]", "cannot be indexed"),
        ("vs_2_0 m4x4 r0, r1, r9", "no register r12"),
        ("ps_2_0 mov r0, c0_bx2", "modifier of c0_bx2"),
        ("ps_2_0 mov_x2 r0, c0", "cannot scale"),
        ("ps_2_0 mov r0.xyz, c0 +mov r0.w, c0", "cannot co-issue"),
        ("ps_1_1 tex t0 +mov r0.a, c0", "two arithmetic instructions"),
        ("ps_1_1 tex t0  texm3x2tex t1, t0", "texm3x2pad"),
        ("ps_1_1 tex t0  texm3x3pad t2, t0  texm3x3pad t1, t0  texm3x3tex t3, t0", "texm3x3pad"),
        ("vs_3_0 (p0) rep i0 endrep", "cannot have a predicate"),
        ("vs_2_0 if b0", "if is not closed"),
        ("vs_2_0 endif", "no block to close"),
        ("vs_2_0 if b0 else else endif", "cannot close"),
        ("vs_2_0 rep i0 if b0 endrep endif", "cannot close"),
        ("vs_3_0 if b0 break endif", "outside any loop"),
        ("vs_2_0 mov r0, c[aL]", "aL outside any loop"),
        ("vs_2_0 call l0", "l0 is not defined"),
        ("vs_2_0 ret label l0 ret label l0 ret", "defined twice"),
        ("vs_2_0 label l0 ret", "must follow a ret"),
        ("vs_2_0 ret nop", "follows ret"),
        ("vs_2_0 ret label l0 nop", "has no ret"),
        ("vs_3_0 ret label l0 call l1 ret label l1 call l0 ret", "recursive"),
        pytest.param("vs_3_0" + " rep i0" * 5 + " endrep" * 5, "4 nested loops", id="loops"),
        pytest.param("vs_3_0" + " if b0" * 49 + " endif" * 49, "48 nested blocks", id="branches"),
        pytest.param(
            "vs_3_0" + "".join(f" call l{n} ret label l{n}" for n in range(2000)) + " ret", "4 nested calls", id="calls"
        ),
        pytest.param(
            "vs_3_0" + "".join(f" call l{n}" * 20 + f" ret label l{n}" for n in range(4)) + " ret",
            "32768 instructions",
            id="inlined",
        ),
    ],
)
def test_bad_programs(source, cause):
    with pytest.raises(BytecodeError, match=cause):
        decode(unchecked(source))


def test_a_run_of_zeros_is_not_read_to_its_end():
    with pytest.raises(BytecodeError, match="token 65537 .* END token missing"):
        decode(tokens(VS_2_0) + bytes(1 << 24))


def test_the_highest_constants_have_register_types_of_their_own():
    assert translate(decode(tokens(VS_2_0, MOV, R0, 0xD0E40FFF, END))).float_constant_count == 8192


def test_the_translation_lists_what_a_vertex_shader_needs():
    result = translated(
        "vs_2_0 def c90, 0, 0, 0, 0  defi i0, 1, 0, 0, 0  dcl_position v0  dcl_blendweight1 v1"
        " m4x3 oPos.xyz, v0, c4  rep i0  if b0  mov oT3, c90  endif  endrep  mov oFog, v1.x  mov oPts, v1.x"
    )
    assert result.inputs == ("position0", "blendweight1")
    assert result.outputs == ("position0", "texcoord3", "fog0", "psize0")
    assert (result.float_constant_count, result.relative_constants) == (7, False)
    assert (result.body.needs.ints, result.body.needs.bools) == (False, True)
    assert "// m4x3 oPos.xyz, v0, c4\n" in result.glsl


def test_the_translation_lists_what_a_pixel_shader_needs():
    result = translated("ps_2_0 dcl_centroid t1  dcl v0  dcl_cube s5  dcl_2d s6  texld r0, t1, s5  mov oC1, v0")
    assert (result.inputs, result.centroid_inputs) == (("texcoord1", "color0"), {"texcoord1"})
    assert (result.outputs, result.samplers) == (("color0", "color1"), {5: D3DSTT_CUBE})
    result = translated("ps_1_1 tex t0  texbem t1, t0  texcoord t2  mov r0, t1")
    assert (result.samplers, result.body.needs.bump) == ({0: D3DSTT_UNKNOWN, 1: D3DSTT_UNKNOWN}, True)


@needs_shared
def test_recorded_shaders_decode_as_on_windows():
    conformance = load_script("conformance/run.py")
    steps = [step for path in conformance.find(["shader", "quirks"]) for step in conformance.load(path)]
    creations = [step for step in steps if step.get("call") in ("CreateVertexShader", "CreatePixelShader")]
    assert len(creations) > 100
    for step in creations:
        code = base64.b64decode(step["args"][0]["data"])
        if "fails" in step:
            with pytest.raises(BytecodeError):
                decode(code)
        else:
            assert decode(code).code == code


@pytest.mark.parametrize(
    "data, cause",
    [
        (b"\x01\x09\xff\xfe" + bytes(40), "a compiled effect"),
        (b"float4 main() : COLOR { return 1; }", "this is text"),
        (b"\xef\xbb\xbfps_2_0\r\nmov oC0, c0", "this is text"),
    ],
)
def test_the_wrong_kind_of_shader_file_is_named(data, cause):
    with pytest.raises(BytecodeError, match=cause):
        decode(data)
