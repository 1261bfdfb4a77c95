"""``ID3DXRenderToSurface``, ``ID3DXRenderToEnvMap``, and D3DX's questions about itself."""

import numpy as np
import pytest
from d3dx_pictures import locked_bytes

from d3d2gl import *
from d3d2gl.d3dx import *

RED, GREEN = [255, 0, 0], [0, 255, 0]
KINDS = [(D3DUSAGE_RENDERTARGET, D3DPOOL_DEFAULT), (0, D3DPOOL_DEFAULT), (0, D3DPOOL_MANAGED)]
# Of each face of a cube: where it looks, and where its texels go rightwards and downwards.
X, Y, Z = np.eye(3)
AXES = [(X, -Z, -Y), (-X, Z, -Y), (Y, X, Z), (-Y, X, -Z), (Z, X, -Y), (-Z, -X, -Y)]


def rgb(surface):
    desc = surface.GetDesc()
    copy = surface.GetDevice().CreateOffscreenPlainSurface(desc.Width, desc.Height, D3DFMT_A8R8G8B8, D3DPOOL_SCRATCH)
    D3DXLoadSurfaceFromSurface(copy, None, None, surface, None, None, D3DX_FILTER_NONE, 0)
    return locked_bytes(copy)[..., 2::-1].astype(int)


def cover(device, colour, z=0.5):
    device.SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE)
    corners = np.array([(x, y, z, 1, colour) for x, y in ((-9, -9), (999, -9), (-9, 999))], "f4,f4,f4,f4,u4")
    device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, corners, 20)


def bindings(device):
    targets = device.GetRenderTarget(0), device.GetRenderTarget(1), device.GetDepthStencilSurface()
    return targets, bytes(device.GetViewport()), bytes(device.GetScissorRect())


@pytest.fixture
def busy(device):
    """The device must be as it is now when the test is over."""
    device.SetRenderTarget(1, device.CreateRenderTarget(64, 64, D3DFMT_A8R8G8B8, 0, 0, False))
    device.SetViewport((1, 2, 30, 40, 0, 1))
    device.SetScissorRect((3, 4, 5, 6))
    before = bindings(device)
    yield device
    assert bindings(device) == before
    assert not rgb(before[0][0]).any() and not rgb(before[0][1]).any()
    device.BeginScene()


@pytest.mark.parametrize(("usage", "pool"), KINDS)
@pytest.mark.parametrize("mip_filter", [D3DX_FILTER_LINEAR, D3DX_FILTER_TRIANGLE, D3DX_FILTER_NONE])
def test_a_scene_with_depth_reaches_any_texture_and_its_levels(busy, usage, pool, mip_filter):
    texture = busy.CreateTexture(128, 32, 3, usage, D3DFMT_A8R8G8B8, pool)
    helper = D3DXCreateRenderToSurface(busy, 128, 32, D3DFMT_A8R8G8B8, True, D3DFMT_D16)
    assert helper.GetDesc() == D3DXRTS_DESC(128, 32, D3DFMT_A8R8G8B8, True, D3DFMT_D16)
    helper.BeginScene(texture.GetSurfaceLevel(0), 0)
    busy.Clear(0, None, D3DCLEAR_ZBUFFER, 0, 1.0, 0)
    cover(busy, 0xFFFF0000, 0.25)
    cover(busy, 0xFF00FF00, 0.75)
    helper.EndScene(mip_filter)
    assert (rgb(texture.GetSurfaceLevel(0)) == RED).all()
    assert (rgb(texture.GetSurfaceLevel(2)) == (0 if mip_filter == D3DX_FILTER_NONE else RED)).all()


@pytest.mark.parametrize(("usage", "pool", "format"), [(*KINDS[0], D3DFMT_X8R8G8B8), (*KINDS[2], D3DFMT_DXT1)])
def test_a_viewport_leaves_the_rest_of_the_surface(busy, usage, pool, format):
    surface = busy.CreateTexture(8, 8, 1, usage, format, pool).GetSurfaceLevel(0)
    helper = D3DXCreateRenderToSurface(busy, 8, 8, format, False, D3DFMT_UNKNOWN)
    for viewport, colour in ((None, 0xFFFF0000), ((4, 0, 4, 8, 0, 1), 0xFF00FF00)):
        helper.BeginScene(surface, viewport)
        cover(busy, colour)
        helper.EndScene(0)
        helper.OnLostDevice()
        helper.OnResetDevice()
    assert (rgb(surface) == [RED] * 4 + [GREEN] * 4).all()


def test_a_scene_inside_the_devices_own_is_tolerated(busy, tolerated):
    surface = busy.CreateRenderTarget(8, 8, D3DFMT_A8R8G8B8, 0, 0, False)
    helper = D3DXCreateRenderToSurface(busy, 8, 8, D3DFMT_A8R8G8B8, False, 0)
    busy.BeginScene()
    helper.BeginScene(surface, None)
    cover(busy, 0xFF00FF00)
    helper.EndScene(0)
    busy.EndScene()
    assert (rgb(surface) == GREEN).all() and len(tolerated) == 1


def test_bad_calls_and_an_early_release_leave_the_device_as_it_was(busy):
    surface = busy.CreateOffscreenPlainSurface(8, 8, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM)
    helper = D3DXCreateRenderToSurface(busy, 8, 8, D3DFMT_A8R8G8B8, False, 0)
    for call, values, cause in (
        (helper.EndScene, (0,), "no scene is open"),
        (helper.BeginScene, (busy.GetRenderTarget(0), None), "pSurface is 64x64"),
        (helper.BeginScene, (surface, (1, 0, 8, 8, 0, 1)), "reaches past"),
        (
            D3DXCreateRenderToSurface(busy, 8, 8, D3DFMT_A8R8G8B8, True, 12345).BeginScene,
            (surface,),
            "DepthStencilFormat",
        ),
        (D3DXCreateRenderToEnvMap(busy, 8, 1, D3DFMT_A8R8G8B8, False, 0).Face, (0, 0), "no map is begun"),
    ):
        with pytest.raises(D3DError, match=cause):
            call(*values)
    helper.BeginScene(surface, None)
    with pytest.raises(D3DError, match="open already"):
        helper.BeginScene(surface, None)
    assert (helper.Release(), surface.Release()) == (0, 0)


@pytest.mark.parametrize(("usage", "pool"), KINDS)
@pytest.mark.parametrize("size", [8, 16])
def test_each_face_of_a_cube_gets_its_scene(busy, usage, pool, size):
    cube = busy.CreateCubeTexture(8, 0, usage, D3DFMT_X8R8G8B8, pool)
    helper = D3DXCreateRenderToEnvMap(busy, size, 0, D3DFMT_X8R8G8B8, True, D3DFMT_D24S8)
    assert helper.GetDesc() == D3DXRTE_DESC(size, size.bit_length(), D3DFMT_X8R8G8B8, True, D3DFMT_D24S8)
    helper.BeginCube(cube)
    for face in range(6):
        helper.Face(face, D3DX_DEFAULT)
        busy.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0x010101 * 40 * face, 1.0, 0)
    helper.End(D3DX_DEFAULT)
    assert all((rgb(cube.GetCubeMapSurface(face, level)) == 40 * face).all() for face in range(6) for level in (0, 3))


def draw_directions(device, helper, size):
    """Colours each texel of each face by its direction."""
    centres = (np.arange(size) + 0.5) * 2 / size - 1
    for face, (forward, right, down) in enumerate(AXES):
        rays = forward + centres[:, None] * right + centres[:, None, None] * down
        colours = np.round(127.5 + 127.5 * rays / np.linalg.norm(rays, axis=2, keepdims=True)) @ [1 << 16, 1 << 8, 1]
        helper.Face(face, 0)
        for (y, x), colour in np.ndenumerate(colours):
            device.Clear(1, [(x, y, x + 1, y + 1)], D3DCLEAR_TARGET, int(colour), 1.0, 0)


@pytest.mark.parametrize(("kind", "texture_kind"), [("Sphere", 0), ("Hemisphere", 1), ("Parabolic", 2)])
def test_a_flat_map_shows_each_direction_where_its_formula_looks(busy, kind, texture_kind):
    usage, pool = KINDS[texture_kind]
    textures = [
        busy.CreateTexture(32, 32, 1, usage, D3DFMT_X8R8G8B8, pool) for _ in range(1 if kind == "Sphere" else 2)
    ]
    helper = D3DXCreateRenderToEnvMap(busy, 16, 1, D3DFMT_X8R8G8B8, True, D3DFMT_D16)
    getattr(helper, "Begin" + kind)(*textures)
    draw_directions(busy, helper, 16)
    busy.SetRenderState(D3DRS_FILLMODE, D3DFILL_POINT)
    helper.End(0)
    assert (busy.GetRenderState(D3DRS_FILLMODE), busy.GetTexture(0)) == (D3DFILL_POINT, None)

    u, v = np.meshgrid(*[(np.arange(32) + 0.5) / 16 - 1] * 2)
    inside = np.hypot(u, v) < 0.9
    for texture, side in zip(textures, (1, -1), strict=False):
        x, y, z = (rgb(texture.GetSurfaceLevel(0))[inside] / 127.5 - 1).T
        divisor = {"Sphere": np.sqrt(x * x + y * y + (z - 1) ** 2), "Hemisphere": 1, "Parabolic": 1 + side * z}[kind]
        assert np.abs([x / divisor - u[inside], -y / divisor - v[inside]]).max() < 0.06
        assert kind == "Sphere" or (side * z > 0).all()


def test_questions_about_d3dx_itself(device):
    assert D3DXCheckVersion(D3D_SDK_VERSION, D3DX_SDK_VERSION) and not D3DXCheckVersion(D3D_SDK_VERSION, 42)
    assert [D3DXDebugMute(True), D3DXDebugMute(False), D3DXGetDriverLevel(device)] == [False, True, 900]
