"""From a new process to the first frame's pixels, beside a bare numpy and moderngl triangle."""

import os
import subprocess
import sys
from functools import partial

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


def main():
    # An installed package has its bytecode.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    runs = [partial(subprocess.run, [sys.executable, "-c", code], check=True, env=environment) for code in (OURS, BARE)]
    ours, bare = fastest(*runs, seconds=8)
    print(f"d3d2gl {ours * 1e3:.0f} ms, bare {bare * 1e3:.0f} ms: {ours / bare:.2f} times as long")


if __name__ == "__main__":
    main()
