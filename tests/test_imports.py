"""Importing the package is quick, because its heavy parts are imported on first use."""

import importlib.util
import subprocess
import sys

import pytest

LIBRARIES = ["PIL", "fontTools", "glcontext", "glfw", "html", "json", "manifold3d", "moderngl"]
#: Modules and packages, under ``d3d2gl``
HEAVY_PARTS = [
    *("backend.renderer", "translate.templates", "translate.programmable", "tools"),
    *("hlsl", "bytecode", "source.lexer", "source.preprocessor", "d3dx.shaders.parser"),
    *("d3dx.effects.binary_reader", "d3dx.effects.source_reader", "d3dx.effects.preshader", "d3dx.effects.plans"),
    *("d3dx.textures.bitmaps", "d3dx.textures.dds", "d3dx.textures.png", "d3dx.textures.targa"),
    *("d3dx.xfile.container", "d3dx.xfile.templates", "d3dx.xfile.writing", "d3dx.meshes.xfile"),
    *("d3dx.animation.hierarchy", "d3dx.animation.mixer", "d3dx.animation.skinning"),
    *("d3dx.meshes.detail.decimation", "d3dx.meshes.text.outlines"),
    *("d3dx.drawing2d.layout", "d3dx.drawing2d.rasteriser"),
]


def loaded_by(statement):
    """Beyond what numpy loads."""
    program = f"import sys, numpy; before = set(sys.modules); {statement}; print(*set(sys.modules) - before)"
    return set(
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    )


def test_the_heavy_parts_exist_under_these_names():
    assert [part for part in HEAVY_PARTS if not importlib.util.find_spec(f"d3d2gl.{part}")] == []


@pytest.mark.parametrize("package", ["d3d2gl", "d3d2gl.d3dx"])
def test_a_star_import_loads_none_of_them(package):
    loaded = loaded_by(f"from {package} import *")
    assert package in loaded
    assert loaded & {*LIBRARIES, *(f"d3d2gl.{part}" for part in HEAVY_PARTS)} == set()
    assert ("d3d2gl.d3dx" in loaded) == (package == "d3d2gl.d3dx")
