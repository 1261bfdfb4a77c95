"""Each public package lists its names literally, since an editor cannot follow a computed list.

Run this file to write the lists anew.
"""

import ast
import importlib
import inspect
import re
import sys
import textwrap
from pathlib import Path

import pytest

#: In the order of their imports, each with the form of its names. DXUT's modules have no lists of their own.
PACKAGES = {
    "d3d2gl": r"[A-Za-z]",
    "d3d2gl.d3dx": r"[A-Z]",
    "d3d2gl.dxut": r"DXUT|CDXUT|CD3D|C\w+(Camera|Array)$|EVENT_|CAM_|MOUSE_\w*(BUTTON|WHEEL)|E_ABORT|MAX_P|SAFE_",
}


def exports(package):
    return importlib.import_module(f"{package}.exports")


def imported_names(package):
    """What its ``exports`` module imports, less helpers and the names of the packages before it."""
    order = list(PACKAGES)
    taken = {name for earlier in order[: order.index(package)] for name in imported_names(earlier)}
    names = {name for name, value in vars(exports(package)).items() if not inspect.ismodule(value)}
    return sorted(name for name in names - taken if re.match(PACKAGES[package], name))


@pytest.mark.parametrize("package", PACKAGES)
def test_the_list_is_literal_and_true(package):
    listed = ast.literal_eval(ast.parse(inspect.getsource(exports(package))).body[-1].value)
    assert set(listed) == set(imported_names(package)), "run python tests/api/test_exports.py"
    assert importlib.import_module(package).__all__ == listed


def rewrite(package):
    path = Path(__file__).parents[2].joinpath(*package.split("."), "exports.py")
    head = path.read_text(encoding="utf-8").partition("__all__ = ")[0]
    path.write_text(f"{head}__all__ = []\n", encoding="utf-8")  # A name that has gone would fail the import.
    names = " ".join(f'"{name}",' for name in imported_names(package))
    lines = textwrap.indent(textwrap.fill(names, 116), "    ")
    path.write_text(f"{head}__all__ = [\n{lines}\n]  # fmt: skip\n", encoding="utf-8")
    for name in [name for name in sys.modules if name.startswith("d3d2gl")]:
        del sys.modules[name]


if __name__ == "__main__":
    for each in PACKAGES:
        rewrite(each)
