"""Seeded random fixed-function scenes, against Wine's pictures."""

import pytest
from shared_material import load_script

runner = load_script("scenes/run.py")


@pytest.mark.parametrize("family", runner.scenes.FAMILIES)
def test_family(family):
    references = runner.references(family)
    wrong = {
        seed: int(runner.wrong_pixels(family, runner.scenes.render(family, seed), reference).sum())
        for seed, reference in references.items()
    }
    assert wrong
    assert {seed: count for seed, count in wrong.items() if count > runner.WRONG_PIXELS} == {}
