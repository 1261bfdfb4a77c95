"""Every demo is a screenshot test. After changing one, run with --d3d-update and look at its picture."""

from pathlib import Path

import pytest

DEMOS = sorted((Path(__file__).parents[2] / "demos").glob("[!_]*.py"))
#: Their text is in whichever face the system has for Arial.
WITH_TEXT = {"breakout", "crowd", "hdr", "mesh_viewer", "shadows"}


@pytest.mark.parametrize("demo", DEMOS, ids=lambda path: path.stem)
def test_demo(demo, d3d_run, d3d_assert_picture):
    # Shrinking averages away the drivers' differences in filtering and multisampling.
    outliers = 0.04 if demo.stem in WITH_TEXT else 0.005
    d3d_assert_picture(d3d_run(demo, frames=2), f"pictures/{demo.stem}.png", shrink=5, tolerance=12, outliers=outliers)
