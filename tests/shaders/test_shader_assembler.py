"""The assembler, its preprocessor and the disassembler."""

import struct

import pytest
from shaders.ctab import EVERY_KIND, shader_with

from d3d2gl import *
from d3d2gl.d3dx import *
from shaders import cases


def assembled(source, *arguments):
    shader, errors = D3DXAssembleShader(source, len(source), *arguments)
    assert errors is None
    return bytes(shader)


def listing(code, *arguments):
    return bytes(D3DXDisassembleShader(code, *arguments)).decode()


# Wine's assembler gives the same tokens.
@pytest.mark.parametrize(
    ("source", "tokens"),
    [
        ("vs_1_1 dcl_texcoord3 v2", "fffe0101 0000001f 80030005 900f0002"),
        ("vs_1_1 mov oT1.xz, -c[a0.x + 5].wzy", "fffe0101 00000001 e0050001 a15b2005"),
        ("vs_2_0 mov oFog, c5[a0.y].x", "fffe0200 03000001 c00f0001 a0002005 b0550000"),
        ("vs_3_0 (!p0.y) add_sat r1.w, r0_abs, c1", "fffe0300 14000002 80180001 bd551000 8be40000 a0e40001"),
        ("vs_3_0 defi i1, -1, 2, 3, 0", "fffe0300 05000030 f00f0001 ffffffff 00000002 00000003 00000000"),
        ("ps_1_1 mov r0.rgb, c0 +mov_d2 r0.a, 1-v0", "ffff0101 00000001 80070000 a0e40000 40000001 8f080000 96e40000"),
        (
            "ps_2_0 dcl_cube s1 texldp_pp r0, r0, s1",
            "ffff0200 0200001f 98000000 a00f0801 03010042 802f0000 80e40000 a0e40801",
        ),
        ("ps_3_0 if_le r0.x, c0.y endif", "ffff0300 02060029 80000000 a0550000 0000002b"),
    ],
)
def test_tokens(source, tokens):
    values = [int(token, 16) for token in tokens.split()]
    assert assembled(source) == struct.pack(f"<{len(values) + 1}I", *values, D3DSIO_END)


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        ("VS.1.1\r\n; remark\r\nMOV OPOS.RGB, C[ 2 * (1 + 1) ] // more\r\n/* a\nb */\0", "vs_1_1 mov oPos.xyz, c4"),
        (b"\xef\xbb\xbfvs.2.x ; caf\xe9\nmov r0, c3[1 + a0.y - 2]", "vs_2_x mov r0, c2[a0.y]"),
        ("ps_2_b def c0, +1., -.5f, 1E2, 1.#INF00", "ps_2_x def c0, 1, -0.5, 100, 1e39"),
        ("ps_1_4 texld r0, t0.xyw_da  mov r0, 1 - r0", "ps_1_4 texld r0, t0_dw.xyww  mov r0, 1-r0"),
        ("vs_3_0 mov r0, c0[a0.x]_abs", "vs_3_0 mov r0, c0_abs[a0.x]"),
        ("#define WVP 4\n#define POS r1\nvs_1_1 m4x4 oPos, POS, c[WVP]", "vs_1_1 m4x4 oPos, r1, c4"),
        (
            "#define COPY(n, b) mov r##n, \\\n b\n#define C c1\nvs_1_1 COPY(2,\n -C) COPY(3, C)",
            "vs_1_1 mov r2, -c1 mov r3, c1",
        ),
        ("#define R r0.x\n#define A r1\n#undef A\n#ifndef A\nvs_1_1 mov R, c0\n#endif", "vs_1_1 mov r0.x, c0"),
        ("#define N 3\n#if N > 3 || defined(M)\n#error no\n#elif N % 2 && !M\nvs_2_0\n#else\n?\n#endif", "vs_2_0"),
        ("#if 0\n#if 1\nit's\n#else\n?\n#endif\n#endif\n#pragma anything\n#line 9\nvs_2_0", "vs_2_0"),
    ],
)
def test_spellings(source, plain):
    assert assembled(source) == assembled(plain)


def test_macros_from_the_program():
    defines = [D3DXMACRO("SOURCE", "c2.x"), (b"EMPTY", None), D3DXMACRO(None, None), ("mov", "add")]
    assert assembled("vs_1_1 EMPTY mov r0, SOURCE", defines) == assembled("vs_1_1 mov r0, c2.x")


def test_the_length_is_obeyed():
    assert bytes(D3DXAssembleShader(b"vs_1_1 rubbish", 6, None, None, 0)[0]) == assembled("vs_1_1")


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("", 1, "version"),
        ("\nvs_4_0", 2, "must start with a version"),
        ("vs_1_1\n/*\n*/\nmove r0, c0", 4, "'move' is not an instruction"),
        ("vs_1_1\nmova a0, c0", 2, "vs_1_1 has no instruction mova"),
        ("vs_2_0\nif_gt r0.x, r0.y", 2, "vs_2_0 has no instruction if_gt"),
        ("vs_1_1\nadd r0, c0\nnop", 2, "add takes 3 operands"),
        ("vs_1_1\nmov r0, c0, c1", 2, "mov takes 2 operands"),
        ("vs_1_1\nmov r0.yx, c0", 2, "in order"),
        ("vs_1_1\nmov r0, c0.q", 2, "xyzw or rgba"),
        ("vs_1_1\nmov t0.x, c0", 2, "vs_1_1 has no register t0"),
        ("vs_1_1\nmov oPos, c[a0.x - 1]", 2, "vs_1_1 has no register c-1"),
        ("vs_1_1\nmov r0, c[a0.y]", 2, "only by a0.x"),
        ("vs_1_1\nmov r0, c[WVP]", 2, "whole number"),
        ("vs_1_1\nmov r0, c[1/0]", 2, "division by zero"),
        ("vs_1_1\nmov_fast r0, c0", 2, "_fast"),
        ("vs_1_1\ndcl v0", 2, "needs a usage"),
        ("ps_2_0\ndcl_color t0", 2, "takes no usage"),
        ("vs_2_0\nnop\nmov r0, v1\nnop", 3, "v1 has no dcl"),
        ("vs_2_0\n\nrep i0\nnop", 3, "rep is not closed"),
        ("#define BAD mov r99, c0\nvs_1_1\nBAD", 3, "no register r99"),
        ("vs_1_1\n#error too old", 2, "too old"),
        ("vs_1_1\n#ifdef A", 2, "no #endif"),
        ("vs_1_1\n/* open", 2, r"no \*/"),
        ('vs_1_1\n#include "a.h"', 2, "needs a pInclude"),
        ("vs_1_1".encode("utf-16-le"), 1, "UTF-16"),
        pytest.param("#if " + "(" * 5000, 1, "nested", id="parentheses"),
        pytest.param("#define F(x) x\n" + "F(" * 2000 + ")" * 2000, 2, "nested", id="macros"),
    ],
)
def test_errors_name_the_line(source, line, cause):
    with pytest.raises(D3DError, match=rf"D3DXAssembleShader: memory\({line},\d+\): error: .*{cause}") as raised:
        assembled(source)
    assert raised.value.hresult == D3DXERR_INVALIDDATA


def test_macros_cannot_grow_without_end(monkeypatch):
    monkeypatch.setattr("d3d2gl.source.budget.MAX_STEPS", 10_000)
    doubling = "".join(f"#define M{n} M{n + 1} M{n + 1}\n" for n in range(50))
    with pytest.raises(D3DError, match="more than 10000 steps"):
        assembled(doubling + "M0")


def test_includes_are_found_beside_their_file(tmp_path):
    (tmp_path / "Lib").mkdir()
    (tmp_path / "main.vsh").write_text('vs_1_1\n#include "lib\\Copy.h"\n#include <Lib/copy.h>')
    (tmp_path / "Lib/copy.h").write_text('#pragma once\n#include "names.h"\nmov r0, SOURCE')
    (tmp_path / "Lib/names.h").write_text("#define SOURCE c7")
    assert bytes(D3DXAssembleShaderFromFile(tmp_path / "main.vsh")[0]) == assembled("vs_1_1 mov r0, c7")
    (tmp_path / "Lib/names.h").write_text('\n#include "names.h"')
    with pytest.raises(D3DError, match=r"names.h\(2,2\): error: .*include itself"):
        D3DXAssembleShaderFromFileA(tmp_path / "main.vsh", None, None, 0)
    (tmp_path / "Lib/names.h").unlink()
    with pytest.raises(D3DError, match=r"[Cc]opy.h\(2,2\): error: cannot include names.h: .*not found"):
        D3DXAssembleShaderFromFile(tmp_path / "main.vsh")


def test_a_handler_opens_and_closes_includes():
    files = {"outer": b"#include <inner>", "inner": "nop"}
    opened, closed = [], []

    class Handler:
        def Open(self, kind, name, parent):
            opened.append((kind, name, parent))
            return files[name]

        def Close(self, data):
            closed.append(data)

    assert assembled('vs_1_1\n#include "outer"', None, Handler()) == assembled("vs_1_1 nop")
    assert opened == [(D3DXINC_LOCAL, "outer", None), (D3DXINC_SYSTEM, "inner", files["outer"])]
    assert closed == ["nop", files["outer"]]


def test_out_parameters_passed_the_c_way_are_explained():
    with pytest.raises(TypeError, match="out parameters are returned"):
        D3DXAssembleShader("vs_1_1", 6, None, None, 0, None, None)


def test_a_listing_assembles_to_the_same_tokens():
    for version, code, _ in cases.CASES:
        shader = assembled(cases.whole_shader(version, code))
        assert assembled(listing(shader)) == shader


def test_a_listing_shows_blocks_and_comments():
    shader = assembled("ps_3_0 def c0, 0.1, -2, 1e20, 0  if !b0  mov_sat oC0.rg, -c0_abs.xyyy  endif")
    assert listing(shader, False, "two\nlines").splitlines() == [
        "// two",
        "// lines",
        "    ps_3_0",
        "    def c0, 0.1, -2, 1e+20, 0",
        "    if !b0",
        "      mov_sat oC0.xy, -c0_abs.xy",
        "    endif",
        "\0",
    ]


def test_a_listing_names_the_constants():
    assert ["//", "bones", "c10", "6"] in [line.split() for line in listing(shader_with(EVERY_KIND)).splitlines()]


def test_text_stays_text_in_a_coloured_listing():
    page = listing(assembled("vs_1_1"), True, "<script>")
    assert page.startswith("<pre>") and "&lt;script&gt;" in page
