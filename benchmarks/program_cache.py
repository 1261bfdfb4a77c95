"""What a draw costs while a program goes round and round a number of shaders, just below and above the cache's size."""

import os
import time

from common import SPRITE_FVF, new_device, quads

from d3d2gl import *
from d3d2gl.backend import program_cache
from d3d2gl.d3dx import D3DXAssembleShader

ROUNDS = 3


def main():
    os.environ["GALLIUM_NOOP"] = "1"  # Mesa then links programs, but makes no machine code of them.
    size, strip = program_cache._CACHED_PROGRAMS, quads(1).tobytes()
    device = new_device()
    device.SetFVF(SPRITE_FVF)
    sources = (f"ps_2_0\ndef c0, {n}, 0, 0, 1\nmov oC0, c0" for n in range(size + size // 100))
    shaders = [device.CreatePixelShader(D3DXAssembleShader(source)[0]) for source in sources]
    for count in (1030, size, len(shaders)):
        for turn in range(1 + ROUNDS):
            if turn == 1:
                device.reset_counters()
                start = time.perf_counter()
            for shader in shaders[:count]:
                device.SetPixelShader(shader)
                device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, strip, 28)
        draws = ROUNDS * count
        each, share = (time.perf_counter() - start) / draws, device.counters().programs_compiled / draws
        print(f"{count} shaders: {each * 1e6:6.1f} microseconds a draw; {share:.1%} of the draws compile")


if __name__ == "__main__":
    main()
