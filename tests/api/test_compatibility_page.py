"""Holds docs/compatibility.md to the classes, the state tables, the caps and ``CheckDeviceFormat``."""

import contextlib
import inspect
import re
from pathlib import Path

import pytest
from drawing import *

import d3d2gl
from d3d2gl.frontend.device.creation import MAX_BUFFER_BYTES
from d3d2gl.frontend.images import MAX_IMAGE_BYTES
from d3d2gl.state import tables

PAGE = (Path(__file__).parents[2] / "docs" / "compatibility.md").read_text()
INTERFACES = {name: cls for name, cls in vars(d3d2gl).items() if name.startswith(("IDirect3D", "IUnknown"))}
STATE_TABLES = {"D3DRS_": tables.RENDER_STATES, "D3DTSS_": tables.STAGE_STATES, "D3DSAMP_": tables.SAMPLER_STATES}
#: The usage and resource type that each use is asked about with.
USES = {
    "texture": (0, D3DRTYPE_TEXTURE),
    "cube": (0, D3DRTYPE_CUBETEXTURE),
    "volume": (0, D3DRTYPE_VOLUMETEXTURE),
    "plain": (0, D3DRTYPE_SURFACE),
    "target": (D3DUSAGE_RENDERTARGET, D3DRTYPE_SURFACE),
    "depth": (D3DUSAGE_DEPTHSTENCIL, D3DRTYPE_SURFACE),
    "sRGB": (D3DUSAGE_QUERY_SRGBREAD, D3DRTYPE_TEXTURE),
    "mips": (D3DUSAGE_AUTOGENMIPMAP, D3DRTYPE_TEXTURE),
}


def rows(heading):
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return [[cell.strip() for cell in line[1:-1].split("|")] for line in section.splitlines() if line[:1] == "|"][2:]


def names(cell):
    return re.findall(r"`(\w+)`", cell)


def entries(heading):
    """The owner, name and status of each method or state."""
    return [(names(owner)[0], name, status) for owner, cell, status, _ in rows(heading) for name in names(cell)]


FORMAT_USES = {name: re.findall(r"\w+", uses) for cell, uses, _ in rows("Formats") for name in names(cell)}


@pytest.mark.parametrize("interface", INTERFACES)
def test_each_method_is_listed_once(interface):
    cls = INTERFACES[interface]
    listed = [name for owner, name, _ in entries("Methods") if issubclass(cls, INTERFACES[owner])]
    assert sorted(listed) == [name for name in dir(cls) if name[0].isupper()]


def test_the_methods_said_to_fail_do(device):
    objects = {"IDirect3D9": device.GetDirect3D(), "IDirect3DDevice9": device, "IDirect3DSurface9": new_target(device)}
    for owner, name, status in entries("Methods"):
        if status == "fails":
            method = getattr(objects[owner], name)
            with pytest.raises(D3DError):
                method(*[None] * len(inspect.signature(method).parameters))


@pytest.mark.parametrize("prefix", STATE_TABLES)
def test_each_state_is_listed_once_with_its_effect(prefix):
    states = [(getattr(d3d2gl, prefix + name), status) for owner, name, status in entries("States") if owner == prefix]
    expected = [(state, entry.dirty == tables.NO_EFFECT) for state, entry in STATE_TABLES[prefix].items()]
    assert sorted((state, status == "no effect") for state, status in states) == sorted(expected)


def test_whatever_does_not_just_work_has_a_note():
    for *_, status, note in rows("Methods") + rows("States"):
        assert status in ("works", "differs", "no effect", "fails")
        assert bool(note) == (status != "works")


def test_each_format_has_the_uses_that_check_device_format_gives():
    direct3d = Direct3DCreate9(D3D_SDK_VERSION)

    def uses(code):
        adapter = 0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8
        return [use for use, asked in USES.items() if direct3d.CheckDeviceFormat(*adapter, *asked, code) == D3D_OK]

    assert {name.removeprefix("D3DFMT_"): uses(code) for name, code in D3DFORMAT.members().items()} == FORMAT_USES


@pytest.mark.parametrize("name", FORMAT_USES)
def test_a_format_can_be_created_for_just_its_uses(device, name):
    code, uses, pool = getattr(D3DFORMAT, name), FORMAT_USES[name], D3DPOOL_DEFAULT
    usage = D3DUSAGE_DEPTHSTENCIL if "depth" in uses else 0
    attempts = {
        "texture": lambda: show(device, device.CreateTexture(8, 8, 0, usage, code, pool)),
        "cube": lambda: show(device, device.CreateCubeTexture(8, 0, usage, code, pool)),
        "volume": lambda: show(device, device.CreateVolumeTexture(8, 8, 2, 0, usage, code, pool)),
        "plain": lambda: surface_to_array(device.CreateOffscreenPlainSurface(8, 8, code, pool)),
        "target": lambda: device.SetRenderTarget(0, new_target(device, pixel_format=code)),
        "depth": lambda: device.SetDepthStencilSurface(device.CreateDepthStencilSurface(SIZE, SIZE, code)),
    }
    for use, attempt in attempts.items():
        is_tolerated = use == "plain" and "depth" in uses  # Creating is more lenient than asking.
        with contextlib.nullcontext() if use in uses or is_tolerated else refused(name):
            attempt()
            clear(device)
    if "mips" in uses:
        show(device, device.CreateTexture(8, 8, 0, D3DUSAGE_AUTOGENMIPMAP, code, pool))


def test_the_limits(device):
    caps = device.GetDeviceCaps()
    assert [limit for _, limit in rows("Limits")] == [
        f"{MAX_BUFFER_BYTES >> 30} GB", f"{MAX_IMAGE_BYTES >> 30} GB", "The OpenGL driver's",
        f"{caps.MaxStreamStride:,} bytes", f"{caps.MaxPrimitiveCount:,}", f"{caps.MaxVertexIndex:,}",
        *map(str, (caps.MaxStreams, caps.MaxActiveLights, caps.MaxTextureBlendStages, caps.MaxUserClipPlanes)),
        str(caps.NumSimultaneousRTs),
    ]  # fmt: skip
