"""Recorded call sequences, with the pixels and results that Windows gives."""

import pytest
from shared_material import load_script

conformance = load_script("conformance/run.py")

#: Of the checks that Wine fails, these cannot pass: the recording lost the shader that they draw with.
UNREACHABLE = {"mvp_software_vertex_shaders": 2}


@pytest.mark.parametrize("path", conformance.find(), ids=lambda path: f"{path.parent.name}/{conformance.name_of(path)}")
def test_case(path):
    result = conformance.replay(conformance.load(path))
    assert result.failures == []
    assert result.beyond - result.beyond_passed <= UNREACHABLE.get(conformance.name_of(path), 0)
