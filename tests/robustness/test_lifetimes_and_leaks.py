"""Views outlive what they came from, and a program that never calls Release leaks nothing."""

import gc
import tracemalloc
import weakref

import numpy as np
import pytest
from robustness.drawing_kit import *

from d3d2gl import *
from d3d2gl.backend import context
from d3d2gl.d3dx import *

ARGB = D3DFMT_A8R8G8B8
#: Large enough for the C library to hand freed memory back to the system, so that touching it would crash.
LARGE = 4 << 20


def _buffer_lock(buffer):
    return buffer, buffer.Lock(0, 0, 0), buffer.Unlock


def _rectangle_lock(image, *where):
    return image, image.LockRect(*where).pBits, lambda: image.UnlockRect(*where)


def _box_lock(texture):
    return texture, texture.LockBox(0).pBits, lambda: texture.UnlockBox(0)


def _mesh_lock(mesh):
    return mesh, mesh.LockVertexBuffer(0), mesh.UnlockVertexBuffer


LOCKS = {
    "vertices": lambda d: _buffer_lock(d.CreateVertexBuffer(LARGE, D3DUSAGE_DYNAMIC, 0, D3DPOOL_DEFAULT)),
    "indices": lambda d: _buffer_lock(d.CreateIndexBuffer(LARGE, 0, D3DFMT_INDEX16, D3DPOOL_MANAGED)),
    "texture": lambda d: _rectangle_lock(d.CreateTexture(1024, 1024, 0, 0, ARGB, D3DPOOL_MANAGED), 0),
    "cube": lambda d: _rectangle_lock(d.CreateCubeTexture(512, 1, 0, ARGB, D3DPOOL_MANAGED), 3, 0),
    "volume": lambda d: _box_lock(d.CreateVolumeTexture(128, 128, 64, 1, 0, ARGB, D3DPOOL_MANAGED)),
    "target": lambda d: _rectangle_lock(d.CreateRenderTarget(1024, 1024, ARGB, Lockable=True)),
    "mesh": lambda d: _mesh_lock(D3DXCreateMeshFVF(1, 60000, D3DXMESH_MANAGED, D3DFVF_XYZ, d)),
}


@pytest.mark.parametrize("unlocked", [True, False], ids=["unlocked", "still locked"])
@pytest.mark.parametrize("lock", LOCKS.values(), ids=LOCKS)
def test_a_view_keeps_its_own_memory_after_its_resource_and_device_are_gone(lock, unlocked):
    device = new_device()
    resource, view, unlock = lock(device)
    array = np.frombuffer(view, "u1")
    array[:] = 0x5A
    if unlocked:
        unlock()
    assert resource.Release() == 0
    _, successor, _ = lock(device)  # It would get the same memory, had that been freed.
    np.frombuffer(successor, "u1")[:] = 0x11
    while device.Release():
        pass
    del device, resource, view, unlock, _
    assert (array == 0x5A).all()
    array[:] = 0xFF
    assert (np.frombuffer(successor, "u1") == 0x11).all()


def test_a_back_buffers_view_survives_reset(device):
    device.Reset(parameters(Flags=D3DPRESENTFLAG_LOCKABLE_BACKBUFFER))
    view = np.frombuffer(device.GetBackBuffer(0, 0).LockRect().pBits, "u1")
    device.Reset(parameters())
    clear(device, GREEN)
    view[:] = 0x77
    assert (colours(device) == GREEN).all()


@pytest.mark.parametrize("lock", LOCKS.values(), ids=LOCKS)
def test_releasing_a_view_does_not_take_the_resources_memory(device, lock):
    resource, view, unlock = lock(device)
    with view:
        view[:4] = b"kept"
    unlock()
    again = {IDirect3DTexture9: (0,), IDirect3DCubeTexture9: (3, 0)}.get(type(resource), ())
    if hasattr(resource, "LockRect"):
        view = resource.LockRect(*again).pBits
    elif hasattr(resource, "LockBox"):
        view = resource.LockBox(0).pBits
    else:
        view = resource.Lock() if hasattr(resource, "Lock") else resource.LockVertexBuffer(0)
    assert view[:4] == b"kept"


@pytest.mark.parametrize("usage", [0, D3DUSAGE_DYNAMIC])
def test_writing_through_an_old_view_does_not_change_a_draw_already_made(device, usage):
    buffer = vertex_buffer(device, quad(GREEN), usage)
    view = buffer.Lock(0, 0, 0)
    buffer.Unlock()
    clear(device)
    device.SetFVF(SCREEN_FVF)
    device.SetStreamSource(0, buffer, 0, SCREEN_VERTEX.itemsize)
    device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)
    memcpy(view, quad(RED))
    assert colours(device)[0, 0] == GREEN


def frame_that_drops_everything(device):
    """Uses a new object of every kind, releases none, and returns weak references to them."""
    vertices, indices = vertex_buffer(device, quad(GREEN)), index_buffer(device, range(4))
    texture = device.CreateTexture(64, 64, 0, 0, ARGB, D3DPOOL_MANAGED)
    target = device.CreateTexture(64, 64, 1, D3DUSAGE_RENDERTARGET, ARGB, D3DPOOL_DEFAULT).GetSurfaceLevel(0)
    depth = device.CreateDepthStencilSurface(64, 64, D3DFMT_D24S8)
    declaration = device.CreateVertexDeclaration(fvf_to_declaration(SCREEN_FVF))
    shader = device.CreatePixelShader(assembled(PIXEL_SHADERS[0]))
    queries = [device.CreateQuery(kind) for kind in (D3DQUERYTYPE_OCCLUSION, D3DQUERYTYPE_EVENT)]
    chain = device.CreateAdditionalSwapChain(parameters())
    queries[0].Issue(D3DISSUE_BEGIN)
    device.SetRenderTarget(0, target)
    device.SetDepthStencilSurface(depth)
    device.SetTexture(0, texture)
    device.SetVertexDeclaration(declaration)
    device.SetPixelShader(shader)
    device.SetStreamSource(0, vertices, 0, SCREEN_VERTEX.itemsize)
    device.SetIndices(indices)
    device.DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, 0, 0, 4, 0, 2)
    block = device.CreateStateBlock(D3DSBT_ALL)
    queries[1].Issue(D3DISSUE_END)
    chain.Present()
    device.Present()
    made = vertices, indices, texture, target, depth, declaration, shader, *queries, chain, block
    return [weakref.ref(each) for each in made]


def test_dropped_resources_are_collected(device):
    references = frame_that_drops_everything(device)
    frame_that_drops_everything(device)
    gc.collect()
    assert [reference() for reference in references if reference()] == []


def test_frames_that_drop_resources_keep_memory_flat(device):
    def after(frames):
        for _ in range(frames):
            frame_that_drops_everything(device)
        gc.collect()
        return device.counters().gl_objects, tracemalloc.get_traced_memory()[0]

    after(3)
    tracemalloc.start()
    try:
        (objects, memory), (later_objects, later_memory) = after(20), after(60)
    finally:
        tracemalloc.stop()
    assert later_objects == objects
    assert later_memory - memory < 60 * 500  # A frame's texture alone takes 20,000 bytes.


def test_dropped_resources_do_not_wait_for_the_cycle_collector(device):
    """It counts objects and not their video memory, so it may not run for gigabytes."""
    gc.disable()
    try:
        counts = []
        for _ in range(10):
            frame_that_drops_everything(device)
            counts.append(device.counters().gl_objects)
    finally:
        gc.enable()
    assert counts[-1] == counts[2]


def test_dropped_d3dx_objects_free_their_resources(device):
    def objects_after_a_frame():
        D3DXCreateBox(device, 1, 1, 1)[0].DrawSubset(0)
        D3DXCreateFontIndirect(device, D3DXFONT_DESC(Height=12)).DrawText(None, "a", -1, RECT(0, 0, 30, 30), 0, RED)
        D3DXCreateLine(device).Draw([(0, 0), (9, 9)], 2, RED)
        device.Present()
        gc.collect()
        return device.counters().gl_objects

    counts = [objects_after_a_frame() for _ in range(5)]
    assert counts[-1] == counts[2]


def test_a_dropped_device_is_destroyed_while_another_goes_on(device):
    dropped = new_device()
    frame_that_drops_everything(dropped)
    draw_quad(dropped, RED)  # It dies with a draw pending.
    reference, ledger = weakref.ref(dropped), dropped._context.objects
    assert ledger.live
    del dropped
    gc.collect()
    device.Present()
    assert reference() is None and not ledger.live
    assert_draws(device)


def test_dropped_devices_do_not_pile_up():
    gc.collect()
    before, most = len(context._open_contexts), 0
    gc.disable()
    try:
        for _ in range(20):
            clear(new_device())
            most = max(most, len(context._open_contexts) + len(context._abandoned))
    finally:
        gc.enable()
    assert most <= before + 10


def test_children_of_a_device_released_too_often_refuse_calls():
    device = new_device()
    buffer, texture = vertex_buffer(device, quad(RED)), device.CreateTexture(4, 4, 1, 0, ARGB, D3DPOOL_MANAGED)
    draw_quad(device, RED)
    while device.Release():
        pass
    for call in (device.Present, device.Release, buffer.Lock, buffer.Release, lambda: surface_to_array(texture)):
        with pytest.raises(D3DError, match="last Release"):
            call()


ENDINGS = {
    "falling off the end": ("", 0),
    "sys.exit": ("raise SystemExit(3)", 3),
    "a drawing daemon thread": (
        "def spin():\n    while True:\n        draw_quad(shared, RED)\n        shared.Present()\n        drew.set()\n"
        "drew = threading.Event()\nthreading.Thread(target=spin, daemon=True).start()\ndrew.wait()",
        0,
    ),
    "Release in atexit and __del__": (
        "atexit.register(buffer.Release)\n"
        "class Owner:\n    def __del__(self):\n        self.device.Release()\n"
        "owner = Owner()\nowner.device = new_device()\ndraw_quad(owner.device, RED)",
        0,
    ),
}


@pytest.mark.parametrize("ending, code", ENDINGS.values(), ids=ENDINGS)
def test_a_program_that_releases_nothing_exits_cleanly(ending, code):
    finished = run_program(f"""
import atexit, threading
device, shared = new_device(), new_device(D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_MULTITHREADED)
new_device()
buffer, query = vertex_buffer(device, quad(RED)), device.CreateQuery(D3DQUERYTYPE_OCCLUSION)
view = np.frombuffer(buffer.Lock(), "u1")
query.Issue(D3DISSUE_BEGIN)
device.BeginScene()
draw_quad(device, RED)
{ending}
""")
    assert (finished.returncode, finished.stderr) == (code, "")
