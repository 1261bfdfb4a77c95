"""Times a DXUT dialog of 20 controls against 200 plain draws. GALLIUM_NOOP=1 leaves out the cost of the pixels.

Usage: python benchmarks/dxut.py
"""

import itertools

import numpy as np
from common import SPRITE, SPRITE_FVF, fastest, new_device, new_texture, quads

from d3d2gl import *
from d3d2gl.dxut import *

DRAWS, FRAMES = 200, 5
#: The draws are blended, textured squares that cover about as many pixels as the dialog. No state changes between them.
SIDE = 18


def new_dialog(device):
    manager, dialog = CDXUTDialogResourceManager(), CDXUTDialog()
    manager.OnD3D9CreateDevice(device)
    dialog.Init(manager)
    for group in range(3):
        left, first = 10 + 160 * group, 10 * group
        dialog.AddStatic(first, "Light scale: 1.00", left, 10, 125, 22)
        dialog.AddSlider(first + 1, left, 34, 125, 22)
        dialog.AddButton(first + 2, "Toggle full screen", left, 58, 125, 22)
        dialog.AddCheckBox(first + 3, "Show the shadows", left, 82, 125, 22, True)
        dialog.AddRadioButton(first + 4, group, "Point light", left, 106, 125, 22, True)
        dialog.AddComboBox(first + 5, left, 130, 125, 22).AddItem("Anisotropic", None)
    dialog.AddEditBox(30, "teapot.x", 10, 160, 125, 32)
    rows = dialog.AddListBox(31, 170, 160, 125, 72)
    for number in range(10):
        rows.AddItem(f"Animation {number}", number)
    return dialog


def main():
    device = new_device()
    dialog, steps = new_dialog(device), itertools.count()
    vertices = quads(DRAWS, SIDE)
    buffer = device.CreateVertexBuffer(vertices.nbytes, 0, SPRITE_FVF, D3DPOOL_MANAGED)
    memcpy(buffer.Lock(0, 0, 0), vertices)
    buffer.Unlock()
    texture = new_texture(device, np.full((32, 32, 4), 200, np.uint8))
    device.SetRenderState(D3DRS_ZENABLE, False)
    device.SetRenderState(D3DRS_ALPHABLENDENABLE, True)
    device.SetRenderState(D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA)
    query = device.CreateQuery(D3DQUERYTYPE_EVENT)

    def plain_draws():
        device.SetFVF(SPRITE_FVF)
        device.SetTexture(0, texture)
        device.SetStreamSource(0, buffer, 0, SPRITE.itemsize)
        for index in range(DRAWS):
            device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 4 * index, 2)

    def dragged():
        step = next(steps)
        dialog.GetSlider(1).SetValue(step % 100)
        dialog.GetStatic(0).SetText(f"Light scale: {step % 100 / 50:.2f}")
        dialog.OnRender(1 / 60)

    def counting():
        dialog.GetStatic(0).SetText(f"Frame {next(steps)}")
        dialog.OnRender(1 / 60)

    def frames_of(draw):
        def run():
            for _ in range(FRAMES):
                device.BeginScene()
                draw()
                device.EndScene()
            query.Issue(D3DISSUE_END)
            while query.GetData(None, 0, D3DGETDATA_FLUSH) == S_FALSE:
                pass

        return run

    cases = {"at rest": lambda: dialog.OnRender(1 / 60), "with a slider moving": dragged, "with new text": counting}
    plain, *times = (each / FRAMES for each in fastest(*map(frames_of, (plain_draws, *cases.values())), seconds=3))
    print(f"{DRAWS} plain draws: {plain * 1e6:.0f} us")
    for name, seconds in zip(cases, times, strict=True):
        print(f"20 controls, {name}: {seconds * 1e6:.0f} us, as much as {seconds / plain * DRAWS:.0f} plain draws")


if __name__ == "__main__":
    main()
