"""A material editor in Tk. The device presents straight into a frame, by its native handle."""

import sys

from _common import material, sunlight
from d3d2gl import *
from d3d2gl.d3dx import *

SIZE = 640, 480
SETTINGS = {"Red": 0.9, "Green": 0.55, "Blue": 0.2, "Gloss": 0.8}


class View:
    def __init__(self, hwnd):
        self.parameters = D3DPRESENT_PARAMETERS(
            *SIZE,
            SwapEffect=D3DSWAPEFFECT_DISCARD,
            Windowed=True,
            EnableAutoDepthStencil=True,
            AutoDepthStencilFormat=D3DFMT_D16,
        )
        self.d3d = Direct3DCreate9(D3D_SDK_VERSION)
        flags = D3DCREATE_HARDWARE_VERTEXPROCESSING
        self.device = self.d3d.CreateDevice(0, D3DDEVTYPE_HAL, hwnd, flags, self.parameters)
        self.teapot, adjacency = D3DXCreateTeapot(self.device)
        adjacency.Release()

    def resize(self, width, height):
        self.parameters.BackBufferWidth, self.parameters.BackBufferHeight = width, height
        self.device.Reset(self.parameters)

    def draw(self):
        device, (*colour, gloss) = self.device, SETTINGS.values()
        aspect = self.parameters.BackBufferWidth / self.parameters.BackBufferHeight
        device.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0xFF101424, 1.0, 0)
        device.BeginScene()
        device.SetTransform(D3DTS_WORLD, D3DXMatrixRotationY(timeGetTime() / 2000 % (2 * D3DX_PI)))
        device.SetTransform(D3DTS_VIEW, D3DXMatrixLookAtLH((0, 1.6, -4), (0, 0, 0), (0, 1, 0)))
        device.SetTransform(D3DTS_PROJECTION, D3DXMatrixPerspectiveFovLH(D3DX_PI / 4, aspect, 1, 20))
        device.SetRenderState(D3DRS_SPECULARENABLE, True)
        device.SetRenderState(D3DRS_AMBIENT, 0xFF303038)
        device.SetLight(0, sunlight((0.5, -0.6, 0.6)))
        device.LightEnable(0, True)
        device.SetMaterial(material(colour, gloss))
        self.teapot.DrawSubset(0)
        device.EndScene()
        device.Present()

    def release(self):
        for interface in (self.teapot, self.device, self.d3d):
            interface.Release()


def start_tk():
    """None where Tk is missing, or has no X server."""
    try:
        import tkinter

        return tkinter.Tk()
    except Exception as error:
        print(f"Tk cannot start, so there are no sliders: {error}", file=sys.stderr)
        return None


def run_in_tk(root):
    import tkinter as tk

    from PIL import Image, ImageTk

    root.title("Direct3D in Tk")
    panel = tk.Frame(root)
    panel.pack(side="right", fill="y", padx=8)
    for name, value in SETTINGS.items():
        slider = tk.Scale(panel, label=name, to=1, resolution=0.01, orient="horizontal")
        slider.configure(command=lambda text, name=name: SETTINGS.update({name: float(text)}))
        slider.set(value)
        slider.pack()
    frame = tk.Frame(root, width=SIZE[0], height=SIZE[1], background="")  # With no background, Tk does not paint it.
    frame.pack(fill="both", expand=True)

    # macOS takes no native handle. There the device is headless, and a label shows each frame.
    label = tk.Label(frame) if sys.platform == "darwin" else None
    view = View(None if label else frame.winfo_id())
    frame.bind("<Configure>", lambda event: view.resize(event.width, event.height))
    root.bind("<Escape>", lambda event: root.destroy())

    def tick():
        view.draw()
        if label:
            label.image = ImageTk.PhotoImage(Image.fromarray(surface_to_array(view.device)[..., :3]))
            label.configure(image=label.image)
            label.place(relwidth=1, relheight=1)
        root.after(10, tick)

    root.after(0, tick)
    try:
        root.mainloop()
    finally:
        view.release()


def run_without_tk():
    window = Window(*SIZE)
    view = View(window)
    while window.pump():
        view.draw()
    view.release()


if not runs_headless() and (root := start_tk()):
    run_in_tk(root)
else:
    run_without_tk()
