"""The real files and recorded answers in ../shared/assets."""

from shared_material import load_script

assets = load_script("assets/run.py")


def test_every_check_passes(capsys):
    assert assets.main() == 0, capsys.readouterr().out
