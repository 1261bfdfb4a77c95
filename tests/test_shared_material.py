import pytest
import shared_material


@pytest.mark.parametrize(
    "ci, folder, outcome",
    [("true", ".", pytest.fail), ("true", "absent", pytest.skip), ("", ".", pytest.skip)],
    ids=["CI with the folder", "CI without it", "elsewhere"],
)
def test_absent_material_fails_only_in_ci_beside_a_shared_folder(tmp_path, monkeypatch, ci, folder, outcome):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setattr(shared_material, "SHARED", tmp_path / folder)
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception), match="run.py") as raised:
        shared_material.load_script("moved/run.py")
    assert raised.type is outcome.Exception
