import warnings

import pytest
from browser import chromium
from inspector_page import Page, record

from d3d2gl.tools.inspector import render_page


@pytest.fixture
def caught():
    with warnings.catch_warnings(record=True) as found:
        warnings.simplefilter("always")
        yield found


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as running:
        yield running


@pytest.fixture
def show(browser, tmp_path):
    """Records a small application, and opens its page."""

    def open_page(body, frame=1, pixels=(), size=(1440, 800)):
        (tmp_path / "page.html").write_text(render_page("game.py", record(body, frame, pixels)), encoding="utf-8")
        browser.resize(*size)
        return Page(browser, tmp_path / "page.html")

    yield open_page
    browser.resize(1440, 800)
    assert browser.errors() == []
