"""From a new process to the first frame's pixels, beside a bare numpy and moderngl triangle; and the imports alone.

``python benchmarks/startup.py [CHECKOUT]`` also times the imports of another version, such as an earlier release.
"""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
from common import fastest

OURS = """
import numpy as np
from d3d2gl import *

parameters = D3DPRESENT_PARAMETERS(640, 480, SwapEffect=D3DSWAPEFFECT_DISCARD, Windowed=True)
device = Direct3DCreate9().CreateDevice(0, D3DDEVTYPE_HAL, None, D3DCREATE_HARDWARE_VERTEXPROCESSING, parameters)
fvf = D3DFVF_XYZRHW | D3DFVF_DIFFUSE
corners = [((320, 0, 0, 1), 0xFFFF0000), ((640, 480, 0, 1), 0xFF00FF00), ((0, 480, 0, 1), 0xFF0000FF)]
device.Clear(0, None, D3DCLEAR_TARGET, 0, 1.0, 0)
device.SetFVF(fvf)
device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, np.array(corners, fvf_dtype(fvf)), 20)
assert surface_to_array(device)[240, 320].any()
"""

BARE = """
import sys
import moderngl
import numpy as np

context = moderngl.create_context(standalone=True, **({"backend": "egl"} if sys.platform == "linux" else {}))
target = context.simple_framebuffer((640, 480))
target.use()
program = context.program(
    "#version 330\\nin vec2 p; in vec3 c; out vec3 v; void main() { gl_Position = vec4(p, 0, 1); v = c; }",
    "#version 330\\nin vec3 v; out vec4 color; void main() { color = vec4(v, 1); }",
)
corners = np.array([[0, 1, 1, 0, 0], [1, -1, 0, 1, 0], [-1, -1, 0, 0, 1]], "f4")
target.clear()
context.vertex_array(program, context.buffer(corners), "p", "c").render()
assert np.frombuffer(target.read(components=4), "u1").reshape(480, 640, 4)[240, 320].any()
"""

IMPORTS = """
import time
start = time.thread_time()
import numpy
with_numpy = time.thread_time()
from d3d2gl import *
with_direct3d = time.thread_time()
from d3d2gl.d3dx import *
print(with_numpy - start, with_direct3d - with_numpy, time.thread_time() - with_numpy)
"""

# An installed package has its bytecode.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def run(code, folder=None):
    """Python finds the d3d2gl of the folder that it runs in before any other."""
    command = [sys.executable, "-c", code]
    return subprocess.run(command, check=True, env=ENVIRONMENT, cwd=folder, stdout=subprocess.PIPE).stdout


def first_frame():
    ours, bare = fastest(partial(run, OURS), partial(run, BARE), seconds=8)
    print(f"First frame: d3d2gl {ours * 1e3:.0f} ms, bare {bare * 1e3:.0f} ms: {ours / bare:.2f} times as long")


def imports(checkouts, rounds=20):
    """The least CPU time of each. The checkouts take turns."""
    times = [[list(map(float, run(IMPORTS, folder).split())) for folder in checkouts] for _ in range(rounds)]
    for folder, (numpy, direct3d, both) in zip(checkouts, np.min(times, axis=0), strict=True):
        print(
            f"Imports of {folder}, after numpy's {numpy * 1e3:.0f} ms: d3d2gl {direct3d * 1e3:.1f} ms "
            f"({direct3d / numpy:.2f} times as long), with D3DX {both * 1e3:.1f} ms ({both / numpy:.2f} times)"
        )


def main():
    first_frame()
    imports([Path(__file__).resolve().parents[1], *sys.argv[1:]])


if __name__ == "__main__":
    main()
