"""The manual's links lead somewhere, and its commands name what a plain clone has."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
DEMOS = {path.stem for path in (ROOT / "demos").glob("[!_]*.py")}


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]*`", "", prose(page))):
        linked = page.parent / name if name else page
        assert linked.exists(), name
        assert not anchor or anchor in anchors(linked), f"{name}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands(page):
    commands = " ".join(re.findall(r"\bpython3? [^`\n]*", page.read_text(encoding="utf-8")))
    paths = re.findall(r"(?<= )(?:\.\.|demos|benchmarks|tests)/[\w./-]*\w", commands)
    assert [path for path in paths if path.startswith("..") or not (ROOT / path).exists()] == []
    assert set(re.findall(r"quickstart\.py demo ([a-z_]+)", commands)) <= DEMOS


def test_the_readme_leads_to_every_page():
    assert {page.name for page in PAGES[1:]} <= set(re.findall(r"\(docs/([\w-]+\.md)", prose(PAGES[0])))


def test_every_demo_is_listed():
    table = prose(ROOT / "docs/command-line.md").partition("| Demo |")[2]
    assert set(re.findall(r"^\| `(\w+)", table, re.MULTILINE)) == DEMOS
