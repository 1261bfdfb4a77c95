"""Animation gives what Microsoft's library gave for the same scripts."""

import json
from pathlib import Path

import pytest
from animation_scripts import SCRIPTS, answers

RECORDED = json.loads(Path(__file__).with_name("animation_answers.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_sees_what_it_saw_under_microsofts_library(name):
    assert answers(name) == pytest.approx(RECORDED[name], rel=2e-4, abs=2e-4)
