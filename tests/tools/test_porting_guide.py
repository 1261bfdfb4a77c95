"""The porting guide's Python examples are one application, and its shell line runs it."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from PIL import Image

GUIDE = (Path(__file__).parents[2] / "docs/porting.md").read_text(encoding="utf-8")
*EXAMPLES, CLEAN_UP = re.findall(r"^```python\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)
COMMAND = shlex.split(re.search(r"^python (.* --headless .*)", GUIDE, re.MULTILINE)[1])
CHECKS = """
assert tuple(surface_to_array(device)[10, 10]) == (0, 255, 0, 255)
assert (surface_to_array(texture) == (255, 165, 0, 255)).all()
assert Vertex.unpack_from(vb.Lock(), 2 * Vertex.size) == (1, -0.5, 0, 0xFF0000FF)
assert struct.unpack_from("f", old.Lock(), sizeof(Corner)) == (200,)
ball, _ = D3DXCreateSphere(device, 0.5, 8, 8)
device.BeginScene(), draw(ball, D3DXMatrixTranslation(0, 0, 0.5)), device.EndScene(), ball.Release(), _.Release()
assert tuple(surface_to_array(device)[240, 320]) == (255, 255, 0, 255)
print("checked")
"""


def run(folder, source):
    (folder / "game.py").write_text(source, encoding="utf-8")
    return subprocess.run([sys.executable, *COMMAND], cwd=folder, capture_output=True, text=True, timeout=60)


def test_the_examples_draw_without_a_warning(tmp_path):
    result = run(tmp_path, "".join([*EXAMPLES, CHECKS, CLEAN_UP]))
    assert result.returncode == 0 and result.stderr.count("\n") == 1, result.stderr
    assert "Missing.bmp" in result.stdout and result.stdout.endswith("checked\n")
    with Image.open(tmp_path / "game.png") as picture:
        assert [picture.getpixel(point) for point in ((320, 240), (10, 10))] == [(255, 0, 0), (0, 0, 64)]


def test_the_command_fails_on_a_warning(tmp_path):
    result = run(tmp_path, "".join([*EXAMPLES, "device.SetRenderState(D3DRS_FILLMODE, 0)"]))
    assert result.returncode == 1 and "state-value" in result.stderr


def test_the_command_passes_without_the_clean_up(tmp_path):
    result = run(tmp_path, "".join(EXAMPLES))
    assert result.returncode == 0, result.stderr


def test_the_pytest_example(tmp_path):
    (tmp_path / "game.py").write_text("".join(EXAMPLES), encoding="utf-8")
    (tmp_path / "test_game.py").write_text(next(each for each in EXAMPLES if each.startswith("def test_")))
    result = subprocess.run([sys.executable, "-m", "pytest", "--d3d-update"], cwd=tmp_path, capture_output=True)
    assert result.returncode == 0 and (tmp_path / "pictures/test_game/test_game.png").exists()
