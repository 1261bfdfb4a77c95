"""The mesh viewer plays what a file holds."""

from pathlib import Path

import numpy as np
from animated_files import HEADER, animation, bone, frame, keys

VIEWER = Path(__file__).parents[2] / "demos" / "mesh_viewer.py"
WHITE = "MeshMaterialList { 1; 1; 0; Material { 0;0;0;1;; 0; 0;0;0;; 1;1;1;; } }"
SQUARE = f"4; -1;1;0;, 1;1;0;, 1;-1;0;, -1;-1;0;; 1; 4;0,1,2,3;; {WHITE}"


def test_the_first_set_plays_and_a_bone_without_a_frame_stays(d3d_run, tmp_path):
    skin = bone("Top", {0: 1, 1: 1}) + bone("Nowhere", {2: 1, 3: 1})
    sink, rise = (animation("Top", keys(2, {0: (0, 0, 0), 1: (0, y, 0), 4800: (0, y, 0)})) for y in (-1, 1))
    text = frame("Top") + f"Mesh {{ {SQUARE} {skin} }} AnimationSet Sink {{ {sink} }} AnimationSet Rise {{ {rise} }}"
    (tmp_path / "square.x").write_text(HEADER + text)
    rows = np.flatnonzero((d3d_run(VIEWER, tmp_path / "square.x", frames=3)[:, 320, :3] > 250).all(1))
    half_height = 240 * np.sqrt(0.5) / (2.8 * np.tan(np.pi / 8))  # The square is fitted into a unit sphere.
    np.testing.assert_allclose([rows.min(), rows.max()], [240, 240 + half_height], atol=2)
