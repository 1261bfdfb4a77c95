import ctypes
import os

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


def test_spaces_and_dots_at_the_end_do_not_count(media):
    assert read_file("media.\\café.bmp ") == b"picture"


@pytest.mark.parametrize(
    "name, code_page",
    [
        ("Tür", "cp1252"),
        ("стена", "cp1251"),
        ("木目", "cp932"),
        ("表ソ", "cp932"),
        ("功能", "cp950"),
        ("砖墙", "cp936"),
    ],
)
def test_a_name_in_a_windows_code_page_finds_its_file(media, name, code_page):
    (media / f"{name}.bmp").write_bytes(b"texture")
    assert read_file(f"media\\{name}.BMP".encode(code_page).decode("utf-8", "surrogateescape")) == b"texture"


def test_a_shift_jis_name_may_follow_a_folder_in_unicode(media):
    (media / "Média" / "表").mkdir(parents=True)
    (media / "Média" / "表" / "能.bmp").write_bytes(b"texture")
    assert read_file("media/Média\\" + "表\\能.bmp".encode("cp932").decode("utf-8", "surrogateescape")) == b"texture"


@pytest.mark.parametrize(
    "form", [bytes, ctypes.c_char_p, lambda name: ctypes.create_string_buffer(name + b"\0junk", 260)]
)
def test_a_name_may_be_an_lpstr(media, form):
    assert read_file(form("media\\café.bmp".encode())) == b"picture"


def test_a_folder_is_listed_once_for_many_names(media, monkeypatch):
    for number in range(20):
        (media / f"Wall{number}.bmp").write_bytes(b"wall")
    listed, listdir = [], os.listdir
    monkeypatch.setattr(os, "listdir", lambda folder: listed.append(folder) or listdir(folder))
    assert {read_file(f"MEDIA\\wall{number}.BMP") for number in range(20)} == {b"wall"}
    assert len(listed) <= 2


def test_a_folder_that_changes_within_one_tick_of_its_clock_is_listed_again(media):
    before = media.stat()
    assert read_file("media\\café.bmp") == b"picture"
    next(media.iterdir()).rename(media / "Café.bmp")
    (media / "New.bmp").write_bytes(b"new")
    os.utime(media, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (read_file("media\\CAFÉ.BMP"), read_file("media\\new.bmp")) == (b"picture", b"new")


def test_a_name_that_fits_in_two_code_pages_is_not_guessed_at(media):
    for name in ("é.bmp", "й.bmp"):
        (media / name).write_bytes(b"")
    with pytest.raises(D3DError, match="é.bmp or й.bmp"):
        read_file("media\\\udce9.bmp")


@pytest.mark.parametrize("name, cause", [("media\\no.bmp", "not found"), ("media", "folder"), ("", "empty")])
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


def test_writing_never_replaces_a_file_by_a_guess_at_the_code_page(media):
    (media / "Ã©.png").write_bytes(b"old")
    write_file("media\\é.png", b"new")
    assert (read_file("media\\Ã©.PNG"), read_file("media\\É.PNG")) == (b"old", b"new")


def test_writing_leaves_a_read_only_file(media, monkeypatch):
    (media / "Kept.png").write_bytes(b"old")
    (media / "Kept.png").chmod(0o444)
    if os.access(media / "Kept.png", os.W_OK):  # The superuser may write anything.
        access = os.access
        monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK and access(path, mode))
    with pytest.raises(D3DError, match="read-only"):
        write_file("media\\kept.png", b"new")
    assert read_file("media\\kept.png") == b"old"
