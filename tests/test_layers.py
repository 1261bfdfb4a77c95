"""Imports go one way, as docs/architecture.md says."""

import ast
from pathlib import Path

import pytest

import d3d2gl

PACKAGE = Path(d3d2gl.__file__).parent
EVERYWHERE = {"api", "current_context", "observer", "process"}
MAY_IMPORT = {
    "api": set(),
    "formats": set(),
    "state": set(),
    "wsi": set(),
    "window": {"glfw", "wsi"},
    "dinput": {"window", "frontend"},
    "bytecode": set(),
    "source": set(),
    "hlsl": {"bytecode", "source"},
    "translate": {"state", "bytecode"},
    "backend": {"formats", "state", "translate", "wsi", "window", "moderngl"},
    "frontend": {"formats", "state", "translate", "wsi", "window", "backend", "bytecode"},
    "d3dx": {"formats", "translate", "bytecode", "source", "hlsl"},
    "tools": {"formats", "state", "translate", "window", "d3dx", "bytecode", "source", "hlsl", "win32"},
    "dxut": {"d3dx"},
    "win32": {"d3dx", "window", "dinput", "formats"},
}


def imported_modules(path):
    """With those that only annotations name."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_what_it_may(layer):
    modules = {module for path in (PACKAGE / layer).rglob("*.py") for module in imported_modules(path)}
    parts = {
        module.removeprefix("d3d2gl.").split(".")[0]
        for module in modules
        if module.startswith(("d3d2gl.", "moderngl", "glfw"))
    }
    assert parts & {*MAY_IMPORT, "moderngl", "glfw"} <= {layer, *EVERYWHERE, *MAY_IMPORT[layer]}
