"""The smallest whole application: a textured triangle in screen coordinates, from a locked vertex buffer."""

import math
import struct

from d3d2gl import *

FVF = D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1
VERTEX = struct.Struct("4f I 2f")  # x, y, z, rhw, colour, u, v
CORNERS = [(0xFFFF3050, 0.5, 0.0), (0xFF30FF70, 1.0, 0.866), (0xFF3070FF, 0.0, 0.866)]

window = Window(640, 480, "Triangle")
d3d = Direct3DCreate9(D3D_SDK_VERSION)
parameters = D3DPRESENT_PARAMETERS(Windowed=True, SwapEffect=D3DSWAPEFFECT_DISCARD)
device = d3d.CreateDevice(D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, window, D3DCREATE_HARDWARE_VERTEXPROCESSING, parameters)

texture = device.CreateTexture(256, 256, 1, 0, D3DFMT_X8R8G8B8, D3DPOOL_MANAGED)
locked = texture.LockRect(0, None, 0)
for y in range(256):
    row = [0xFFFFFFFF if (x ^ y) & 16 else 0xFFB0B0B0 for x in range(256)]
    struct.pack_into("256I", locked.pBits, y * locked.Pitch, *row)
texture.UnlockRect(0)

vertices = device.CreateVertexBuffer(3 * VERTEX.size, D3DUSAGE_DYNAMIC | D3DUSAGE_WRITEONLY, FVF, D3DPOOL_DEFAULT)

device.SetFVF(FVF)
device.SetStreamSource(0, vertices, 0, VERTEX.size)
device.SetTexture(0, texture)
device.SetSamplerState(0, D3DSAMP_MAGFILTER, D3DTEXF_LINEAR)
device.SetSamplerState(0, D3DSAMP_MINFILTER, D3DTEXF_LINEAR)

start = timeGetTime()
while window.pump() and not GetAsyncKeyState(VK_ESCAPE):
    data = vertices.Lock(0, 0, D3DLOCK_DISCARD)
    for corner, (colour, u, v) in enumerate(CORNERS):
        angle = (timeGetTime() - start) / 4000 + corner * math.tau / 3
        # Direct3D 9 puts a pixel's centre at whole coordinates, hence the halves.
        x, y = 319.5 + 225 * math.sin(angle), 239.5 - 225 * math.cos(angle)
        VERTEX.pack_into(data, corner * VERTEX.size, x, y, 0.5, 1, colour, u, v)
    vertices.Unlock()

    device.Clear(0, None, D3DCLEAR_TARGET, D3DCOLOR_XRGB(16, 20, 36), 1.0, 0)
    device.BeginScene()
    device.DrawPrimitive(D3DPT_TRIANGLELIST, 0, 1)
    device.EndScene()
    device.Present()  # Stretches the picture if the window has been resized

for interface in (vertices, texture, device, d3d):
    interface.Release()
