"""The examples of the pages on animation and ``.x`` files, as they stand there."""

import re
from pathlib import Path

import numpy as np
import pytest
from animated_files import HEADER, posed_triangles, tail
from mesh_arrays import triangles_of

from d3d2gl.d3dx import D3DXFrameFind

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def run(device, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hero.x").write_text(HEADER + tail())

    def run(page, index):
        examples = re.findall(r"^```python\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)
        exec("from d3d2gl import *\nfrom d3d2gl.d3dx import *\n" + examples[index], names := {"device": device})
        return names

    return run


def test_skinning(run):
    names = run("d3dx-animation.md", 0)
    skinned, vertices = triangles_of(names["mesh"]), names["mesh"].LockVertexBuffer(0)
    vertices[:] = names["at_rest"]
    names["mesh"].UnlockVertexBuffer()
    np.testing.assert_allclose(skinned, posed_triangles(names["root"], names["container"]), atol=1e-6)


def test_the_allocator(run):
    names = run("d3dx-animation.md", 1)
    assert isinstance(names["root"], names["Frame"]) and len(names["root"].pFrameFirstChild.pMeshContainer.paints) == 2


def test_a_set_made_by_hand(run):
    names = run("d3dx-animation.md", 2)
    names["controller"].AdvanceTime(0.25, None)
    assert D3DXFrameFind(names["root"], "Body").TransformationMatrix._41 == 0.5


def test_saving(run):
    run("d3dx-x-files.md", 0)
    assert [Path(name).read_bytes()[8:12] for name in ("teapot.x", "small.x")] == [b"txt ", b"bzip"]


def test_an_applications_own_data(run, capsys):
    run("d3dx-x-files.md", 1)
    assert capsys.readouterr().out == "Bridge troll (1.0, 0.0, 5.0)\n"
