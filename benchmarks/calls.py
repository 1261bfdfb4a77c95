"""The cost of single calls, as multiples of an empty method call with as many arguments."""

import timeit

import numpy as np
from common import SPRITE_FVF, new_device, new_texture, quads

from d3d2gl import *

CALLS = 100  # few enough that no batch fills up, so that no flush is counted


class Empty:
    def SetRenderState(self, a, b): ...
    def SetTexture(self, a, b): ...
    def DrawPrimitiveUP(self, a, b, c, d): ...


def main():
    device, array = new_device(), quads(1)[0]
    texture = new_texture(device, np.zeros((4, 4, 4), "u1"))
    device.SetFVF(SPRITE_FVF)
    names = {"texture": texture, "array": array, "data": array.tobytes()}
    statements = {
        "redundant SetRenderState": f"SetRenderState({D3DRS_ALPHABLENDENABLE}, True)",
        "redundant SetRenderState, with a float": f"SetRenderState({D3DRS_FOGEND}, 20.0)",
        "redundant SetTexture": "SetTexture(0, texture)",
        "DrawPrimitiveUP that merges": f"DrawPrimitiveUP({D3DPT_TRIANGLESTRIP}, 2, data, 28)",
        "DrawPrimitiveUP that merges, from numpy": f"DrawPrimitiveUP({D3DPT_TRIANGLESTRIP}, 2, array, 28)",
    }
    for label, statement in statements.items():
        # Ten calls to a turn of the loop keep the loop's own cost out of both sides.
        timers = [
            timeit.Timer(
                "; ".join([f"x.{statement}"] * 10), f"x = target; x.{statement}", globals=names | {"target": target}
            )
            for target in (device, Empty())
        ]
        best = [float("inf")] * 2
        for _ in range(500):
            device.reset_counters()  # Sends the pending batch.
            best = [min(old, timer.timeit(CALLS // 10) / CALLS) for old, timer in zip(best, timers, strict=True)]
        print(f"{label:42} {best[0] * 1e9:5.0f} ns, {best[0] / best[1]:4.1f} empty calls of {best[1] * 1e9:.0f} ns")


if __name__ == "__main__":
    main()
