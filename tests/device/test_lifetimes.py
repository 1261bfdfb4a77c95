"""Reference counts and private data."""

import gc
import uuid
import weakref

import pytest
from drawing import *

KEY = uuid.UUID(int=1234)
MAKERS = {
    "texture": lambda device: device.CreateTexture(4, 4, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED),
    "cube": lambda device: device.CreateCubeTexture(4, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED),
    "volume": lambda device: device.CreateVolumeTexture(4, 4, 4, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED),
    "vertices": lambda device: vertex_buffer(device, [0]),
    "indices": lambda device: index_buffer(device, [0]),
    "surface": lambda device: new_surface(device, [[RED]]),
    "target": new_target,
    "depth": lambda device: device.CreateDepthStencilSurface(SIZE, SIZE, D3DFMT_D16, 0, 0, False),
    "declaration": lambda device: device.CreateVertexDeclaration([D3DVERTEXELEMENT9(), D3DDECL_END()]),
    "block": lambda device: device.CreateStateBlock(D3DSBT_PIXELSTATE),
    "query": lambda device: device.CreateQuery(D3DQUERYTYPE_EVENT),
    "chain": lambda device: device.CreateAdditionalSwapChain(parameters()),
}
#: How each kind is bound, and how it is asked for.
SLOTS = {
    "texture": (lambda device, it: device.SetTexture(0, it), lambda device: device.GetTexture(0)),
    "vertices": (lambda device, it: device.SetStreamSource(0, it, 0, 4), lambda device: device.GetStreamSource(0)[0]),
    "indices": (IDirect3DDevice9.SetIndices, IDirect3DDevice9.GetIndices),
    "target": (lambda device, it: device.SetRenderTarget(1, it), lambda device: device.GetRenderTarget(1)),
    "depth": (IDirect3DDevice9.SetDepthStencilSurface, IDirect3DDevice9.GetDepthStencilSurface),
    "declaration": (IDirect3DDevice9.SetVertexDeclaration, IDirect3DDevice9.GetVertexDeclaration),
}


def count(unknown):
    unknown.AddRef()
    return unknown.Release()


@pytest.mark.parametrize("kind", MAKERS)
def test_a_child_holds_its_device_once(kind):
    device = new_device()
    child = MAKERS[kind](device)
    assert (child.AddRef(), count(device)) == (2, 2)
    assert child.GetDevice() is device
    assert (device.Release(), child.Release(), child.Release(), count(device)) == (2, 1, 0, 1)


@pytest.mark.parametrize("kind", SLOTS)
def test_a_released_object_lives_until_it_is_unbound(device, kind):
    child, (bind, get) = MAKERS[kind](device), SLOTS[kind]
    bind(device, child)
    assert child.Release() == 0
    assert get(device) is child
    assert child.Release() == 0
    bind(device, None)
    with refused("destroyed"):
        bind(device, child)
    with refused("GetDevice", "destroyed"):
        child.GetDevice()


@pytest.mark.parametrize("kind", SLOTS)
def test_an_object_works_only_with_its_own_device(device, kind):
    with refused("another device"):
        SLOTS[kind][0](device, MAKERS[kind](new_device()))


def test_a_pending_draw_survives_the_release_of_what_it_reads(device):
    texture, buffer = new_texture(device, [[GREEN]]), vertex_buffer(device, colored_quad(WHITE))
    device.SetTexture(0, texture)
    device.SetFVF(COLORED)
    device.SetStreamSource(0, buffer, 0, 20)
    assert texture.Release() == buffer.Release() == 0
    device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)
    device.SetTexture(0, None)
    device.SetStreamSource(0, None, 0, 0)
    assert colors(device) == {GREEN}


def test_a_state_block_keeps_its_texture_alive(device):
    texture = new_texture(device, [[GREEN]])
    device.SetTexture(0, texture)
    block = device.CreateStateBlock(D3DSBT_ALL)
    device.SetTexture(0, None)
    texture.Release()
    block.Apply()
    fill(device, WHITE)
    assert colors(device) == {GREEN}


@pytest.mark.parametrize(
    ("kind", "getter", "arguments"),
    [("texture", "GetSurfaceLevel", (1,)), ("cube", "GetCubeMapSurface", (5, 1)), ("volume", "GetVolumeLevel", (1,))],
)
def test_a_part_forwards_to_its_texture(device, kind, getter, arguments):
    texture = MAKERS[kind](device)
    part = getattr(texture, getter)(*arguments)
    assert getattr(texture, getter)(*arguments) is part
    assert (count(texture), part.AddRef(), texture.Release(), texture.Release()) == (3, 4, 3, 2)
    assert (part.Release(), part.GetDesc().Width, part.Release()) == (1, 2, 0)


def test_back_buffers_and_the_automatic_depth_surface_outlive_their_counts():
    device = new_device()
    for get in (lambda: device.GetBackBuffer(0, 0, 0), device.GetDepthStencilSurface, lambda: device.GetSwapChain(0)):
        held = get()
        assert (count(held), count(device), held.Release(), count(device)) == (1, 2, 0, 1)
        assert (held.Release(), get() is held, held.Release()) == (0, True, 0)
    assert device.Release() == 0


def test_a_device_lives_as_long_as_its_children_and_holds_direct3d():
    device = new_device()
    direct3d, texture = device.GetDirect3D(), new_texture(device, [[RED]])
    assert (count(direct3d), device.Release(), device.BeginScene()) == (3, 1, D3D_OK)
    assert (texture.Release(), count(direct3d)) == (0, 2)
    with refused("SetRenderState", "destroyed"):
        device.SetRenderState(D3DRS_ZENABLE, True)


@pytest.mark.parametrize("kind", MAKERS)
def test_release_is_optional(device, kind):
    child = weakref.ref(MAKERS[kind](device))
    if child():
        gc.collect()
    assert child() is None


def test_interfaces_and_containers(device):
    texture = MAKERS["texture"](device)
    assert texture.QueryInterface(IID_IDirect3DResource9) is texture.QueryInterface(IID_IUnknown) is texture
    assert count(texture) == 3
    with refused(code=E_NOINTERFACE):
        texture.QueryInterface(IID_IDirect3DCubeTexture9)
    assert texture.GetSurfaceLevel(0).GetContainer(IID_IDirect3DTexture9) is texture
    assert device.GetBackBuffer(0, 0).GetContainer(IID_IDirect3DSwapChain9) is device.GetSwapChain(0)
    assert new_target(device).GetContainer(IID_IDirect3DDevice9) is device


@pytest.mark.parametrize("kind", ["texture", "vertices", "surface"])
def test_private_data_is_a_copy(device, kind):
    resource, data, room = MAKERS[kind](device), bytearray(b"secret"), bytearray(5)
    resource.SetPrivateData(KEY, data, 4, 0)
    data[0] = 0
    assert (resource.GetPrivateData(KEY), resource.GetPrivateData(KEY, room), room) == (b"secr", 4, b"secr\0")
    with refused("4 are needed", code=D3DERR_MOREDATA):
        resource.GetPrivateData(KEY, bytearray(3))
    resource.FreePrivateData(KEY)
    with refused(code=D3DERR_NOTFOUND):
        resource.GetPrivateData(KEY)


def test_a_level_keeps_its_private_data_between_look_ups(device):
    texture = MAKERS["texture"](device)
    texture.GetSurfaceLevel(1).SetPrivateData(KEY, b"x", 1, 0)
    assert texture.GetSurfaceLevel(1).GetPrivateData(KEY) == b"x"


def test_an_object_in_private_data_is_held_until_its_holder_goes(device):
    holder, held = MAKERS["texture"](device), MAKERS["query"](device)
    holder.SetPrivateData(KEY, held, 8, D3DSPD_IUNKNOWN)
    assert holder.GetPrivateData(KEY) is held
    assert (held.Release(), holder.Release(), count(held)) == (2, 0, 1)


def test_only_managed_resources_have_a_priority_and_a_level_of_detail(device):
    managed, plain = MAKERS["texture"](device), device.CreateTexture(4, 4, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT)
    assert (managed.SetPriority(5), managed.SetPriority(7), managed.GetPriority()) == (0, 5, 7)
    assert (plain.SetPriority(5), plain.GetPriority(), plain.SetLOD(1), plain.GetLOD()) == (0, 0, 0, 0)
