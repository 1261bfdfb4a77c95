"""How time and memory grow with ten times the work, and whether memory stays flat over 10,000 frames."""

import gc
import resource
import sys
import tracemalloc
from functools import partial

import numpy as np
from common import SPRITE_FVF, fastest, new_device, new_texture, quads

from d3d2gl import *

TEXELS = np.full((16, 16, 4), 200, "u1")


def draws(device, strips):
    for strip in strips:
        device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, strip, 28)


def resources(device, strips):
    """A texture and a vertex buffer for each quad, all alive at once, and all dropped without Release."""
    alive = []
    for strip in strips:
        buffer = device.CreateVertexBuffer(len(strip), 0, SPRITE_FVF, D3DPOOL_MANAGED)
        buffer.Lock()[:] = strip
        buffer.Unlock()
        alive.append((buffer, new_texture(device, TEXELS)))
        device.SetTexture(0, alive[-1][1])
        device.SetStreamSource(0, buffer, 0, 28)
        device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)


def frame(device, work, strips):
    work(device, strips)
    device.Present()
    device.GetRenderTargetData(device.GetRenderTarget(0), copy_surface(device))


def copy_surface(device):
    return device.CreateOffscreenPlainSurface(640, 480, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM)


def peak_memory(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def peak_resident_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def long_run(device):
    strips = [quad.tobytes() for quad in quads(4)]
    for number in range(1, 10_001):
        resources(device, strips)
        device.CreateStateBlock(D3DSBT_ALL)
        device.CreateQuery(D3DQUERYTYPE_EVENT).Issue(D3DISSUE_END)
        device.Present()
        if number in (1_000, 5_000, 10_000):
            counts = f"{len(gc.get_objects())} Python objects, {device.counters().gl_objects} OpenGL objects"
            print(f"frame {number:6}: peak {peak_resident_megabytes():.1f} MB resident, {counts}")


def main():
    device = new_device()
    device.SetFVF(SPRITE_FVF)
    long_run(device)  # First, as the peak never comes down.
    for work, count in ((draws, 10_000), (resources, 500)):
        frames = [partial(frame, device, work, [quad.tobytes() for quad in quads(n)]) for n in (count, 10 * count)]
        (small, large), (small_peak, large_peak) = fastest(*frames, seconds=5), map(peak_memory, frames)
        growth = f"{large / small:.1f} times the time, {large_peak / small_peak:.1f} times Python's peak memory"
        print(f"{count} to {10 * count} {work.__name__}: {growth}")


if __name__ == "__main__":
    main()
