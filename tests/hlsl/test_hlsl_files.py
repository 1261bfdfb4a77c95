"""Files as people save them, the preprocessor, and the ``fxc`` command."""

import pytest
from hlsl.running import compiled

from d3d2gl.d3dx import *
from d3d2gl.tools import fxc

SOURCE = "// {comment}\nfloat4 tint; /* {comment} */\nfloat4 main() : COLOR {{ return tint; }}\n"
PLAIN = SOURCE.format(comment="")


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        ("utf-8-sig", "café"),
        ("utf-16", "表"),
        ("utf-16-be", "表"),
        ("shift-jis", "テクスチャの表"),  # Its last byte is a backslash.
        ("gbk", "纹理乗"),  # So is this one's.
        ("cp949", "텍스처"),
    ],
)
def test_encodings(tmp_path, encoding, comment):
    text = "\ufeff" * (encoding == "utf-16-be") + SOURCE.format(comment=comment).replace("\n", "\r\n")
    (tmp_path / "a.hlsl").write_bytes(text.encode(encoding))
    assert D3DXCompileShaderFromFile(tmp_path / "a.hlsl", None, None, "main", "ps_3_0", 0)[0] == compiled(PLAIN)[0]


def test_includes_with_backslashes_and_the_wrong_case(tmp_path):
    (tmp_path / "Lib").mkdir()
    (tmp_path / "Lib/Tint.fxh").write_text("float4 NAME;")
    (tmp_path / "a.hlsl").write_text('#include "lib\\tint.FXH"\nfloat4 main() : COLOR { return tint; }')
    code = D3DXCompileShaderFromFileA(tmp_path / "a.hlsl", [D3DXMACRO("NAME", "tint")], 0, b"main", b"ps_3_0", 0)[0]
    assert code == compiled(PLAIN)[0]


def test_a_handler_supplies_a_main_file_that_is_not_on_disk():
    files, closed = {"packed/a.hlsl": b'#include "b.h"', "b.h": PLAIN}, []

    class Archive:
        def Open(self, kind, name, parent):
            return files[name]

        def Close(self, data):
            closed.append(data)

    assert D3DXCompileShaderFromFile("packed/a.hlsl", None, Archive(), "main", "ps_3_0", 0)[0] == compiled(PLAIN)[0]
    assert closed == list(files.values())


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#define S(x) #x\nS(a + b)", '"a + b"'),
        ("#define A A B\n#define B A\nA", "A"),
        ("#define F(x) [x]\n#define G F\nG(1) F", "[ 1 ] F"),
        ("#define R(n) c##n\n#define FIRST 12\nR(FIRST)", "c12"),
        ("#define S(a) #a #b\nS(x)", '"x" "b"'),
        ("#define J(a, b) a ## b\nJ(x, ) J(, y) J(1, 2) J(+, =)", "x y 12 +="),
        ("#define F(a, b) b a\nF((1, 2),\n#if 1\n3\n#endif\n)", "3 (1, 2)"),
        ("#define HAS defined(X)\n#define X\n#if HAS\nyes\n#endif", "yes"),
        ("\n\n__LINE__ // joined \\\nto the comment", "3"),
        ("#pragma pack_matrix(row_major)\nx", "#pragma pack_matrix(row_major) x"),
    ],
)
def test_preprocessing(source, expected):
    assert bytes(D3DXPreprocessShader(source)[0]).rstrip(b"\0").decode().split() == expected.split()


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "include").mkdir()
    (tmp_path / "include/tint.h").write_text("float4 NAME;")
    (tmp_path / "a.hlsl").write_text('#include "tint.h"\nfloat4 shade() : COLOR { return tint * ONE; }')
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "options",
    [
        "/nologo /T ps_3_0 /E shade /D NAME=tint /D ONE /I include /O3 /Fo a.pso /Fc a.asm",
        "-Tps_3_0 -Eshade -DNAME=tint -DONE -Iinclude -Fo a.pso -Fc a.asm",
        "/T:ps_3_0 /e:shade /DNAME=tint /DONE /Iinclude /Foa.pso /Fca.asm",
    ],
)
def test_fxc_takes_each_spelling(project, options):
    assert fxc.main([*options.split(), str(project / "a.hlsl")]) == 0
    assert (project / "a.pso").read_bytes() == compiled(PLAIN)[0]
    assert "mov oC0, c0" in (project / "a.asm").read_text()


def test_fxc_reports_a_fault_and_keeps_the_old_output(project, capsys):
    (project / "a.pso").write_text("old")
    assert fxc.main("/T ps_2_0 /E shade /I include /D NAME=tint /Fo a.pso a.hlsl".split()) == 1
    assert capsys.readouterr().err.startswith("a.hlsl(2,40): error: undeclared identifier 'ONE'")
    assert (project / "a.pso").read_text() == "old"


def test_fxc_writes_headers_and_effects(project):
    (project / "b.fx").write_text(PLAIN + "technique T { pass { PixelShader = compile ps_2_0 main(); } }")
    assert fxc.main("/T ps_2_0 /Fh b.h b.fx".split()) == fxc.main("/T fx_2_0 /Fo b.fxo /Fc b.txt b.fx".split()) == 0
    assert (project / "b.h").read_text().startswith("const BYTE g_ps20_main[] =\n{\n      0,   2, 255, 255,")
    assert (project / "b.fxo").read_bytes()[:4] == b"\x01\x09\xff\xfe"
    assert "mov oC0, c0" in (project / "b.txt").read_text()


def test_fxc_warns_of_shaders_that_windows_will_refuse(project, capsys):
    long = "float4 long_one(float4 t : TEXCOORD) : COLOR {" + "t *= t;" * 70 + "return t; }"
    passes = "pass { PixelShader = compile ps_2_0 long_one(); } pass { PixelShader = compile ps_1_4 main(); }"
    (project / "b.fx").write_text(f"{PLAIN}\n{long}\ntechnique T {{ {passes} }}")
    assert fxc.main("/T fx_2_0 /Fo b.fxo b.fx".split()) == 0
    warnings = capsys.readouterr().err
    assert "warning: Windows will refuse long_one as ps_2_0. It needs 71 arithmetic slots" in warnings
    assert "Windows will refuse it as ps_1_4" in warnings
    assert fxc.main("/T ps_2_0 /E long_one /WX /Fo b.pso b.fx".split()) == 1 and not (project / "b.pso").exists()
    assert fxc.main("/T ps_2_b /E long_one /WX /Fo b.pso b.fx".split()) == 0


def test_fxc_writes_the_intermediate_form(project, capsys):
    (project / "b.hlsl").write_text("float k; float4 main(float t : TEXCOORD) : COLOR { return t * k + 2; }")
    assert fxc.main("/T ps_2_0 /Fi b.ir /Fo b.pso b.hlsl".split()) == 0
    assert fxc.main("/T ps_2_0 /Fi - /Fo b.pso b.hlsl".split()) == 0
    assert (text := capsys.readouterr().out) == (project / "b.ir").read_text()
    assert "// After lowering" in text and "%0 = mad TEXCOORD0.x, k.x, 2" in text.partition("After fuse_products")[2]


def test_source_ends_at_a_nul():
    assert compiled(PLAIN.encode() + b"\0stale")[0] == compiled(PLAIN)[0]


def test_a_quoted_argument_is_expanded_first():
    assert bytes(D3DXPreprocessShader("#define N 3\n#define S(x) #x\nS(N)")[0]).startswith(b'"3"')
