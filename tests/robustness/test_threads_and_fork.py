"""Devices that are used from other threads and from forked processes."""

import gc
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from robustness.drawing_kit import *

from d3d2gl import *

MULTITHREADED = D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_MULTITHREADED


def in_threads(work, count=1):
    """Runs ``work(number)`` in threads that start together, and have ended when this returns."""
    barrier = threading.Barrier(count)

    def run(number):
        barrier.wait(30)
        return work(number)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count), timeout=60))


@pytest.fixture
def contention():
    """Makes Python switch threads in the middle of calls."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(interval)


def test_without_the_flag_a_device_goes_to_the_thread_that_calls_it(tolerated):
    (device,) = in_threads(lambda _: new_device())
    assert_draws(device)
    in_threads(lambda _: assert_draws(device))
    assert_draws(device)
    assert len(tolerated) == 3 and all("D3DCREATE_MULTITHREADED" in message for message in tolerated)


def test_without_the_flag_a_loader_waits_for_the_main_threads_scene(monkeypatch):
    monkeypatch.setattr("d3d2gl.frontend.gate._LONGEST_SCENE", 30)
    device = new_device()
    surface = device.CreateRenderTarget(4, 4, D3DFMT_A8R8G8B8)
    device.BeginScene()
    clear(device)
    with ThreadPoolExecutor(1) as pool:
        filling = pool.submit(device.ColorFill, surface, None, GREEN)
        time.sleep(0.05)
        device.EndScene()
        assert filling.result(60) == D3D_OK
    assert (colours(surface) == GREEN).all()


def test_a_scene_that_waits_for_another_thread_does_not_hang(monkeypatch):
    monkeypatch.setattr("d3d2gl.frontend.gate._LONGEST_SCENE", 0.01)
    device = new_device()
    device.BeginScene()
    clear(device)
    (surface,) = in_threads(lambda _: device.CreateRenderTarget(4, 4, D3DFMT_A8R8G8B8))
    if device._context.lease.stayed:  # Not every platform lets it.
        with pytest.raises(D3DError, match="D3DCREATE_MULTITHREADED"):
            in_threads(lambda _: device.ColorFill(surface, None, GREEN))
    device.EndScene()
    in_threads(lambda _: assert_draws(device))


@pytest.mark.parametrize("flags", [MULTITHREADED, D3DCREATE_HARDWARE_VERTEXPROCESSING], ids=["flag", "no flag"])
def test_contending_threads_lose_no_draw(contention, flags):
    device, threads = new_device(flags), 4
    clear(device)
    device.SetFVF(SCREEN_FVF)
    device.SetRenderState(D3DRS_ALPHABLENDENABLE, True)
    device.SetRenderState(D3DRS_DESTBLEND, D3DBLEND_ONE)

    def add_to_blue(number):
        for turn in range(50):
            device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, quad(1), SCREEN_VERTEX.itemsize)
            own = device.CreateRenderTarget(4, 4, D3DFMT_A8R8G8B8)
            device.ColorFill(own, None, number << 8 | turn)
            assert (colours(own) == number << 8 | turn).all()
            if turn % 2:
                own.Release()

    in_threads(add_to_blue, threads)
    assert (colours(device) == BLACK + 50 * threads).all() and gl_error(device) == 0


def test_with_the_flag_reference_counts_stay_exact(contention):
    device = new_device(MULTITHREADED)
    buffer = vertex_buffer(device, quad(RED))
    in_threads(lambda _: [(buffer.AddRef(), buffer.GetDevice().Release(), buffer.Release()) for _ in range(200)], 4)
    assert (buffer.Release(), device.Release()) == (0, 0)


def test_with_the_flag_a_device_outlives_the_threads_that_made_and_used_it():
    (device,) = in_threads(lambda _: new_device(MULTITHREADED))
    clear(device)
    in_threads(lambda _: draw_quad(device, GREEN))  # The thread ends with its draw pending.
    assert (colours(device) == GREEN).all()
    assert in_threads(lambda _: device.Release()) == [0]


def test_with_the_flag_a_loader_thread_fills_what_the_main_thread_draws():
    device = new_device(MULTITHREADED)

    def load(_):
        texture = device.CreateTexture(1, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
        memcpy(texture.LockRect(0).pBits, np.array([GREEN], "u4"))
        texture.UnlockRect(0)
        texture.PreLoad()
        return texture

    clear(device)
    device.SetTexture(0, *in_threads(load))
    draw_quad(device, 0xFFFFFFFF)
    assert (colours(device) == GREEN).all()


def test_threads_with_a_device_each_do_not_disturb_one_another(contention):
    def draw(number):
        device = new_device()
        for turn in range(20):
            clear(device)
            draw_quad(device, number << 8 | turn)
            device.Present()
            assert (colours(device) == number << 8 | turn).all()

    in_threads(draw, 3)


def test_a_device_that_one_thread_dropped_is_safe_from_anothers_cleaning_up(device):
    """The first thread lives on with the dropped device's context still current."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: assert_draws(new_device())).result()
        gc.collect()
        device.Present()
        assert_draws(device)
        pool.submit(lambda: assert_draws(new_device())).result()
    assert_draws(device)


def test_another_thread_may_drop_the_last_reference_to_a_resource(device):
    targets = [device.CreateRenderTarget(4, 4, D3DFMT_A8R8G8B8)]
    device.ColorFill(targets[0], None, RED)
    objects = device.counters().gl_objects
    in_threads(lambda _: targets.clear())
    assert device.counters().gl_objects < objects
    assert_draws(device)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
def test_after_fork_the_child_gets_clear_errors_and_the_parent_goes_on():
    finished = run_program("""
import gc, os, signal, threading, warnings
warnings.filterwarnings("ignore", "This process .* is multi-threaded")

def in_child(work):
    if not (child := os.fork()):
        signal.alarm(20)
        work()
        raise SystemExit
    assert os.waitpid(child, 0)[1] == 0

in_child(lambda: assert_draws(new_device()))  # Before the first Direct3D call, forking is fine.

device, shared = new_device(), new_device(D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_MULTITHREADED)
buffer = vertex_buffer(device, quad(RED))
assert_draws(new_device())
gc.collect()
draw_quad(device, RED)

inside, done = threading.Event(), threading.Event()
holder = threading.Thread(target=shared._gate.admit, args=("test", lambda: (inside.set(), done.wait(60))), daemon=True)
holder.start()
inside.wait()

def use_everything():
    calls = [device.Present, device.Release, buffer.Lock, shared.Present, new_device, lambda: colours(device)]
    for call in [*calls, lambda: device.SetRenderState(D3DRS_ZENABLE, 0), lambda: draw_quad(device, RED)]:
        try:
            call()
        except D3DError as error:
            print("forked" in str(error))

in_child(use_everything)
done.set()
assert_draws(device)
assert_draws(shared)
""")
    assert (finished.returncode, finished.stderr, finished.stdout) == (0, "", "True\n" * 8)
