"""What a draw costs, with each kind of change that may come before it. Values are new for every draw.

It is timed without pixels (Mesa's GALLIUM_NOOP), which leaves the cost that a GPU would, and given in microseconds and
in empty method calls. Each figure has the change's own calls, a new world matrix, and the draw's share of sending.
"""

import itertools
import os

import numpy as np
from common import HEIGHT, WIDTH, fastest, new_device, new_texture

from d3d2gl import *
from d3d2gl.d3dx import D3DXCreateSphere, D3DXMatrixTranslation

DRAWS, LIST, STRIDE = 1000, D3DPT_TRIANGLELIST, 24


class Empty:
    def method(self, first, second): ...


def habits(device):
    """By name: a function from a number to the calls for one draw."""
    meshes = [D3DXCreateSphere(device, 1, 4, 4)[0] for _ in range(50)]
    vertices, indices = [m.GetVertexBuffer() for m in meshes], [m.GetIndexBuffer() for m in meshes]
    count, faces = meshes[0].GetNumVertices(), meshes[0].GetNumFaces()
    textures = [new_texture(device, np.zeros((16, 16, 4), "u1")) for _ in range(8)]
    small = device.CreateRenderTarget(32, 32, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE, 0, False)
    back, queries = device.GetRenderTarget(0), [device.CreateQuery(D3DQUERYTYPE_OCCLUSION) for _ in range(DRAWS)]
    ring = device.CreateVertexBuffer(100 * count * STRIDE, D3DUSAGE_DYNAMIC, 0, D3DPOOL_DEFAULT)
    state, draw = device.SetRenderState, (device.DrawIndexedPrimitive, LIST, 0, 0, count, 0, faces)
    device.SetFVF(D3DFVF_XYZ | D3DFVF_NORMAL)
    device.SetTexture(0, textures[0])
    device.SetStreamSource(0, vertices[0], 0, STRIDE)
    device.SetIndices(indices[0])
    device.LightEnable(0, True)
    state(D3DRS_SCISSORTESTENABLE, True)
    state(D3DRS_ALPHABLENDENABLE, True)

    def append(slot, data):
        ring.Lock(slot * len(data), len(data), D3DLOCK_NOOVERWRITE if slot else D3DLOCK_DISCARD)[:] = data
        ring.Unlock()

    def patch(n):
        textures[0].LockRect(0, RECT(n % 15, 0, n % 15 + 1, 1), 0).pBits[0] = n % 256
        textures[0].UnlockRect(0)

    def numbers(n, size):
        return np.full(size // 4, n, "f4").tobytes()

    return {
        "nothing else (instances)": lambda n: [draw],
        "the same target": lambda n: [(device.SetRenderTarget, 0, back), draw],
        "another range": lambda n: [(device.DrawIndexedPrimitive, LIST, 0, 0, count, 3 * (n % 9), 1 + n % 7)],
        "another mesh": lambda n: [
            (device.SetStreamSource, 0, vertices[n % 50], 0, STRIDE), (device.SetIndices, indices[n % 50]), draw
        ],
        "another texture": lambda n: [(device.SetTexture, 0, textures[n % 8]), draw],
        "a scissor rectangle": lambda n: [(device.SetScissorRect, RECT(n % 97, n % 89, WIDTH, HEIGHT)), draw],
        "a blend mode": lambda n: [(state, D3DRS_DESTBLEND, 1 + n % 6), draw],
        "a moved light": lambda n: [(device.SetLight, 0, D3DLIGHT9(D3DLIGHT_DIRECTIONAL, Direction=(n, 1, 1))), draw],
        "another program": lambda n: [(state, D3DRS_NORMALIZENORMALS, n % 2), draw],
        "vertices from memory": lambda n: [(device.DrawPrimitiveUP, LIST, 2, numbers(n, 6 * STRIDE), STRIDE)],
        "vertices through a ring": lambda n: [
            (device.SetStreamSource, 0, ring, 0, STRIDE),
            (append, n % 100, numbers(n, count * STRIDE)),
            (device.DrawIndexedPrimitive, LIST, n % 100 * count, 0, count, 0, faces),
        ],
        "an occlusion query": lambda n: [
            (queries[n % DRAWS].Issue, D3DISSUE_BEGIN), draw, (queries[n % DRAWS].Issue, D3DISSUE_END)
        ],
        "another target": lambda n: [(device.SetRenderTarget, 0, (small, back)[n % 2]), draw],
        "a clear": lambda n: [(device.Clear, 0, None, D3DCLEAR_TARGET, n, 1.0, 0), draw],
        "a texture patch": lambda n: [(patch, n), draw],
    }  # fmt: skip


def measure(name):
    device, numbers = new_device(), itertools.count()
    calls_for = habits(device)[name]

    def script():
        for n in itertools.islice(numbers, DRAWS):
            yield device.SetTransform, (D3DTS_WORLD, D3DXMatrixTranslation(n, 0, 0))
            yield from ((call[0], call[1:]) for call in calls_for(n))

    scripts, empty = itertools.cycle([list(script()) for _ in range(8)]), [(Empty().method, (0, 0))] * DRAWS

    def run(calls):
        for function, arguments in calls:
            function(*arguments)

    def frame():
        device.BeginScene()
        run(next(scripts))
        device.EndScene()
        device.Present()

    return fastest(frame, lambda: run(empty), seconds=0.5)


def main():
    os.environ["GALLIUM_NOOP"] = "1"
    for name in habits(new_device()):
        ours, empty = measure(name)
        print(f"{name:26} {ours / DRAWS * 1e6:5.1f} µs, {ours / empty:4.0f} empty calls")


if __name__ == "__main__":
    main()
