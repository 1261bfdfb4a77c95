"""The demos that take input, played by a script."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from shared_material import SHARED, needs_shared

DEMOS = Path(__file__).parents[2] / "demos"
PLAYER = """
import runpy, sys
from d3d2gl import *
from d3d2gl.observer import Observer, add_observer

def play(window):
    {actions}
    while True:
        yield

class Player(Observer):
    moves = None
    def presenting(self, device, back_buffer):
        self.moves = self.moves or play(device.GetCreationParameters().hFocusWindow)
        next(self.moves)

add_observer(Player())
sys.path.insert(0, {demos!r})
runpy.run_module({name!r}, run_name="__main__")
"""
# Like many a real file it has no normals, and names its texture by a path on the artist's machine.
TEXTURED_SQUARE = r"""xof 0303txt 0032
Mesh {
    4; 9;1;0;, 11;1;0;, 11;-1;0;, 9;-1;0;; 1; 4;0,1,2,3;;
    MeshTextureCoords { 4; 0;0;, 1;0;, 1;1;, 0;1;; }
    MeshMaterialList { 1; 1; 0;; Material { 1;1;1;1;; 0; 0;0;0;; 0;0;0;; TextureFilename { "D:\\art\\Green.BMP"; } } }
}
"""


@pytest.fixture
def play(d3d_run, tmp_path):
    """Runs a demo and, after its first frame, these statements."""

    def run(name, actions, *arguments, frames):
        (tmp_path / "player.py").write_text(PLAYER.format(actions="; ".join(actions), demos=str(DEMOS), name=name))
        return d3d_run(tmp_path / "player.py", *arguments, frames=frames)

    return run


def test_space_starts_breakout_and_an_arrow_key_moves_the_paddle(play):
    keys = [f"window.post(MSG(WM_KEYDOWN, {key}))" for key in ("VK_SPACE", "VK_LEFT")]
    picture = play("breakout", keys, frames=13)
    paddle = np.flatnonzero(picture[450, :, 2] > 128)
    assert paddle.mean() == pytest.approx(320 - 520 * 12 / 60, abs=8)
    assert picture[265:340, :, 0].max() < 128  # The title has gone,
    assert (picture[10:34, :100, :3] > 200).all(axis=2).sum() > 100  # and the score is there.


def test_viewer_finds_a_files_texture_and_follows_a_resize_and_the_wheel(play, tmp_path):
    (tmp_path / "square.x").write_text(TEXTURED_SQUARE)
    Image.new("RGB", (4, 4), "lime").save(tmp_path / "green.bmp")
    actions = ["window.resize(500, 200)", "window.post(MSG(WM_MOUSEWHEEL, wheel=-5 * WHEEL_DELTA))"]
    picture = play("mesh_viewer", actions, tmp_path / "square.x", frames=2)
    assert picture.shape[:2] == (200, 500)
    green = (picture[:, 250, 1] > 128) & (picture[:, 250, 0] < 64)
    distance = 2.8 * (1 + 5 / 10)
    assert green.sum() == pytest.approx(200 * np.sqrt(0.5) / (distance * np.tan(np.pi / 8)), abs=2)


def test_the_viewers_panel_works_and_a_drag_turns_the_model(play, tmp_path):
    (tmp_path / "square.x").write_text(TEXTURED_SQUARE)
    Image.new("RGB", (4, 4), "lime").save(tmp_path / "green.bmp")
    mouse = [("LBUTTONDOWN", 495, 65), ("LBUTTONUP", 495, 65), ("LBUTTONDOWN", 320, 240), ("MOUSEMOVE", 320, 132)]
    actions = [f"window.post(MSG(WM_{name}, x={x}, y={y}))" for name, x, y in mouse]
    column = play("mesh_viewer", actions, tmp_path / "square.x", frames=2)[:400, 320].astype(int)
    grey = (np.ptp(column[:, :3], axis=1) < 16) & (column[:, 0] > 64)  # The click has turned the texture off.
    upright = 480 * np.sqrt(0.5) / (2.8 * np.tan(np.pi / 8))
    assert grey.sum() == pytest.approx(upright * np.cos(np.pi / 3), rel=0.1)


@needs_shared
def test_viewer_shows_a_mesh_that_has_no_fvf(d3d_run):
    picture = d3d_run(DEMOS / "mesh_viewer.py", SHARED / "assets/meshes/kwxport_test_cubewithvcolors.x")
    assert (picture[240, 320] != picture[240, 0]).any()
