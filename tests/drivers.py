"""Runs a folder's tests twice: as the driver asks, and on the paths that GPUs get. An OpenGL error fails a test."""

import drawing
import pytest

from d3d2gl.backend import context, native

#: Long bursts, no slices or lists of quads, a measured edge rule, RGBA storage, and the widest uniform offsets.
HARDWARE = {"is_software": False, "clears_textures": False, "keeps_bgra": False, "uniform_alignment": 256}


@pytest.fixture(autouse=True, scope="module", params=["own paths", "hardware paths"])
def paths(request):
    describe = native._describe
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drawing, "driver_paths", request.param)
        patch.setattr(native, "_driver", native.driver())
        if request.param == "hardware paths":
            patch.setattr(native, "_describe", lambda *opened: describe(*opened)._replace(**HARDWARE))
        yield request.param


@pytest.fixture(autouse=True)
def no_error_in_any_context(monkeypatch):
    """Also for the devices that a test releases or drops."""
    errors, destroy = [], context.Context.destroy

    def note_errors(each):
        each.sync("test")
        errors.append(each.gl.GetError())

    monkeypatch.setattr(context.Context, "destroy", lambda each: (note_errors(each), destroy(each)))
    yield
    assert not any(errors)
