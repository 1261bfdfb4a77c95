"""The answers of Microsoft's D3DX, where the reference material is present."""

from shared_material import load_script


def test_the_recorded_scenarios(capsys):
    assert load_script("scenarios/run.py").main("effects") == 0, capsys.readouterr().out
