"""The table in docs/d3dx-reference.md says what the code has, no more and no less."""

import inspect
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from d3d2gl import d3dx

PAGE = (Path(__file__).parents[2] / "docs/d3dx-reference.md").read_text(encoding="utf-8")
UNKNOWN = {"AddRef", "QueryInterface", "Release"}


class Row(NamedTuple):
    subject: str
    names: list[str]
    state: str


ROWS = [
    Row(subject.strip("`"), re.findall(r"`(\w+)`", names), state)
    for subject, names, state in re.findall(r"^\| (.+?) \| (`.+?) \| (.+?) \|$", PAGE, re.MULTILINE)
]
METHOD_ROWS = [row for row in ROWS if row.subject.startswith("ID3DX")]
NAME_ROWS = [row for row in ROWS if row not in METHOD_ROWS]
NAMES = [name for row in NAME_ROWS for name in row.names] + list({row.subject for row in METHOD_ROWS})


def listed(names, known):
    """The ...A and ...W forms go under the plain name."""
    return {name[:-1] if name not in known and name[-1] in "AW" else name for name in names}


def methods_of(interface):
    return {name for name in dir(interface) if name[0].isupper() and callable(getattr(interface, name))}


def names_used_by(method):
    return inspect.unwrap(method).__code__.co_names if inspect.isfunction(method) else ()


def test_the_table_has_each_name_once_and_as_many_as_the_page_says():
    interfaces = sum(name.startswith("ID3DX") for name in NAMES)
    assert len(NAMES) == len(set(NAMES))
    assert f"{len(NAMES) - interfaces} functions and {interfaces} interfaces" in PAGE
    assert {row.state for row in ROWS} == {"works", "absent", "yours"}


@pytest.mark.parametrize("row", NAME_ROWS, ids=lambda row: row.subject)
def test_a_name_exists_if_and_only_if_it_is_said_to_work(row):
    assert [name for name in row.names if callable(getattr(d3dx, name, None)) != (row.state == "works")] == []


def test_the_library_calls_each_method_that_an_application_implements():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(d3dx.__file__).parent.rglob("*.py"))
    # The twelve setters of shaders and their constants may be named in parts.
    used = {
        re.sub(r"Vertex|Pixel|\{\w+\}|(?<=Constant)[BFI]", "", name)
        for name in re.findall(r'[."]([A-Z][\w{}]+)', source)
    }
    wanted = {name for row in METHOD_ROWS if row.state == "yours" for name in row.names}
    assert {re.sub(r"Vertex|Pixel|(?<=Constant)[BFI]", "", name) for name in wanted} - used == set()


@pytest.mark.parametrize("row", [row for row in METHOD_ROWS if row.state != "yours"], ids=lambda row: row.subject)
def test_a_method_exists_and_refuses_only_if_it_is_said_to_be_absent(row):
    """Where an interface is abstract, every subclass that the library has must have the method."""
    interface = getattr(d3dx, row.subject)
    own = [kind for kind in interface.__subclasses__() if kind.__module__.startswith("d3d2gl.")]
    present = methods_of(interface) | (set.intersection(*map(methods_of, own)) if own else set())
    assert set(row.names) - present == set()
    refusing = [name for name in row.names if "E_NOTIMPL" in names_used_by(getattr(interface, name, None))]
    assert refusing == (row.names if row.state == "absent" else [])


def test_the_code_has_no_function_or_interface_that_the_table_lacks():
    functions = {name for name in d3dx.__all__ if name.startswith("D3DX") and inspect.isroutine(getattr(d3dx, name))}
    functions -= {name for name in functions if name.isupper()}  # Macros
    interfaces = {name for name in d3dx.__all__ if name.startswith("ID3DX")}
    assert listed(functions | interfaces, NAMES) - set(NAMES) == set()


@pytest.mark.parametrize("name", sorted({row.subject for row in METHOD_ROWS}))
def test_the_code_has_no_method_that_the_table_lacks(name):
    interface = getattr(d3dx, name)
    family = {kind.__name__ for kind in interface.__mro__}
    known = {method for row in METHOD_ROWS if row.subject in family for method in row.names}
    assert listed(methods_of(interface), known) - known <= UNKNOWN
