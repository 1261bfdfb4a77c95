import pytest

from d3d2gl import D3DERR_INVALIDCALL, D3DError
from d3d2gl.d3dx import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.files import read_file, write_file


@pytest.fixture
def media(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Media").mkdir()
    (tmp_path / "Media" / "Cafe\u0301.BMP").write_bytes(b"picture")
    return tmp_path / "Media"


@pytest.mark.parametrize("name", ["media\\café.bmp", ".\\MEDIA\\\\CAFÉ.bmp", "absent\\..\\media/café.bmp"])
def test_a_windows_name_finds_its_file(media, name):
    assert read_file(name) == read_file(f"{media.parent}\\{name}") == b"picture"


@pytest.mark.parametrize("name, cause", [("media\\no.bmp", "not found"), ("media", "folder"), ("a\0b", "not found")])
def test_a_bad_name_is_reported_with_its_cause(media, name, cause):
    with pytest.raises(D3DError, match=cause) as caught:
        read_file(name)
    assert caught.value.hresult == D3DXERR_INVALIDDATA
    assert name in str(caught.value)


def test_names_that_differ_only_in_case_are_not_guessed_between(media):
    (media / "a.png").write_bytes(b"lower")
    (media / "A.PNG").write_bytes(b"upper")
    if (media / "a.png").read_bytes() == b"upper":
        pytest.skip("this file system ignores letter case")
    assert read_file("media\\a.png") == b"lower"
    with pytest.raises(D3DError, match="A.PNG or a.png"):
        read_file("media\\A.png")


def test_writing_replaces_the_file_that_windows_would(media):
    write_file("MEDIA\\café.bmp", b"new")
    assert [path.read_bytes() for path in media.iterdir()] == [b"new"]


def test_writing_into_a_missing_folder_says_so(media):
    with pytest.raises(D3DError, match="shots.*No such file") as caught:
        write_file("shots\\1.png", b"")
    assert caught.value.hresult == D3DERR_INVALIDCALL
