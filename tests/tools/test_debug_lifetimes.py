"""alive-at-exit names what the application made, in applications that release things."""

import subprocess
import sys
import warnings

import pytest
from small_programs import execute, marked_lines, messages, program

from d3d2gl.tools import enable_debug_layer

HELPERS = """
    font = D3DXCreateFont(device, 16, 0, 400, 1, False, 0, 0, 0, 0, "Arial")  # here
    ball, _ = D3DXCreateSphere(device, 1, 8, 8)  # here
    copy = ball.CloneMeshFVF(0, D3DFVF_XYZ, device)  # here
    texture = D3DXCreateTexture(device, 4, 4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)  # here
    with frame():
        ball.DrawSubset(0)
        font.DrawText(None, "Hello", -1, (0, 0, 64, 64), 0, 0xFFFFFFFF)
    """


def leaks(source):
    """The line and the interface of each."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        layer = enable_debug_layer()
        variables = execute(source)
        layer.close(report_leaks=True)
    assert variables
    return [(each.lineno, str(each.message).split()[2]) for each in caught]


@pytest.mark.parametrize(
    "release", ["device.Release()", "new_texture().Release()", "D3DXCreateBox(device, 1, 1, 1)[0].Release()"]
)
def test_a_helper_is_named_and_its_parts_are_not(release):
    source = program(HELPERS) + release
    names = "ID3DXFont", "ID3DXMesh", "ID3DXMesh", "IDirect3DTexture9"
    assert leaks(source) == list(zip(marked_lines(source), names, strict=True))


@pytest.mark.parametrize("habit", ["", "device.GetBackBuffer(0, 0).Release()", "texture.GetSurfaceLevel(0).Release()"])
def test_an_application_that_leaves_it_to_the_garbage_collector_has_no_leaks(habit):
    assert leaks(program(HELPERS) + habit) == []


def test_an_application_that_releases_everything_has_none():
    assert leaks(program(HELPERS) + "for each in font, ball, copy, texture, device: each.Release()") == []


def test_an_effect_is_named_without_its_shaders_and_state_blocks():
    source = program("effect = new_effect(); effect.Begin(0); effect.BeginPass(0); effect.EndPass(); effect.End()")
    assert [name for _, name in leaks(source + "; device.Release()")] == ["ID3DXEffect"]


def test_a_part_that_outlives_its_helper_is_named():
    source = program("ball, _ = D3DXCreateSphere(device, 1, 8, 8); kept = ball.GetVertexBuffer(); ball.Release()")
    assert [name for _, name in leaks(source)] == ["IDirect3DVertexBuffer9"]


LEAKS = """
    kept = new_texture(); kept.Release()
    new_texture()  # The garbage collector takes it.
    buffer = device.CreateIndexBuffer(64, 0, D3DFMT_INDEX16, D3DPOOL_DEFAULT)  # here
    device.GetBackBuffer(0, 0)  # here
    device.Release()
    """
ENABLE = "import d3d2gl.tools; d3d2gl.tools.enable_debug_layer()"


@pytest.mark.parametrize(
    ("first_line", "options", "ending", "is_reported"),
    [
        (ENABLE, [], "", True),
        (ENABLE, [], "1 / 0", False),
        ("", ["-m", "d3d2gl", "run", "--debug"], "", True),
        ("", ["-m", "d3d2gl", "run", "--debug"], "1 / 0", False),
    ],
)
def test_objects_alive_at_exit(first_line, options, ending, is_reported, tmp_path):
    source = first_line + program(LEAKS) + ending
    (tmp_path / "game.py").write_text(source)
    errors = subprocess.run([sys.executable, *options, "game.py"], cwd=tmp_path, capture_output=True, text=True).stderr
    found = [line.partition("game.py:")[2].partition(" from ")[0] for line in errors.splitlines() if "Warning" in line]
    lines = zip(marked_lines(source), ("IndexBuffer", "Surface"), strict=True)
    expected = [f"{line}: DebugWarning: alive-at-exit: an IDirect3D{name}9" for line, name in lines]
    assert found == (expected if is_reported else [])


def test_a_device_alive_at_exit(caught):
    layer = enable_debug_layer()
    variables = execute(program("new_texture().Release()"))
    layer.close(report_leaks=True)
    assert variables and "an IDirect3DDevice9 from this line is alive at exit, with 1 reference" in messages(caught)[0]
