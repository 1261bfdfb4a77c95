"""What the demos share: the window, device and frame loop, and the making of textures and meshes from arrays."""

import numpy as np

from d3d2gl import *
from d3d2gl.d3dx import *

WIDTH, HEIGHT = 640, 480
ADDITIVE = {D3DRS_ALPHABLENDENABLE: True, D3DRS_SRCBLEND: D3DBLEND_ONE, D3DRS_DESTBLEND: D3DBLEND_ONE}
TRANSLUCENT = {D3DRS_ALPHABLENDENABLE: True, D3DRS_SRCBLEND: D3DBLEND_SRCALPHA, D3DRS_DESTBLEND: D3DBLEND_INVSRCALPHA}
OPAQUE = {D3DRS_ALPHABLENDENABLE: False}
GRID_FVF = D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_DIFFUSE | D3DFVF_TEX1


class Workshop:
    """Makes textures and meshes on a device, and releases them in the end. It is for a ``with`` block."""

    def __init__(self, device: IDirect3DDevice9):
        self.device, self._owned = device, []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.release()

    def release(self):
        while self._owned:
            self._owned.pop().Release()

    def own(self, interface):
        """Has it released at the end."""
        self._owned.append(interface)
        return interface

    def shape(self, create, *dimensions):
        """One of D3DX's shapes, without its adjacency."""
        mesh, adjacency = create(self.device, *dimensions)
        adjacency.Release()
        return self.own(mesh)

    def filter_linearly(self):
        for sampler in range(3):
            for state in (D3DSAMP_MAGFILTER, D3DSAMP_MINFILTER, D3DSAMP_MIPFILTER):
                self.device.SetSamplerState(sampler, state, D3DTEXF_LINEAR)

    def set_states(self, states):
        for state, value in states.items():
            self.device.SetRenderState(state, value)

    def draw(self, mesh, world, material):
        self.device.SetTransform(D3DTS_WORLD, world)
        self.device.SetMaterial(material)
        mesh.DrawSubset(0)

    def texture(self, colours):
        """A mipmapped texture from rows of RGB or RGBA, from 0 to 1."""
        height, width = colours.shape[:2]
        texture = self.own(self.device.CreateTexture(width, height, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED))
        locked = texture.LockRect(0, None, 0)
        np.ndarray((height, width), "u4", locked.pBits, strides=(locked.Pitch, 4))[:] = d3dcolors(colours)
        texture.UnlockRect(0)
        D3DXFilterTexture(texture, None, 0, D3DX_FILTER_BOX)
        return texture

    def grid(self, x, y, z, colours=(1, 1, 1), repeats=1):
        """A mesh through rows of points. Its front is the side from which columns run right and rows run up."""
        points = np.stack(np.broadcast_arrays(x, y, z), axis=-1)
        vertices = np.zeros(points.shape[:2], fvf_dtype(GRID_FVF))
        vertices["position"], vertices["normal"], vertices["diffuse"] = points, grid_normals(points), d3dcolors(colours)
        vertices["texcoord0"] = np.stack(
            np.meshgrid(*(np.linspace(0, repeats, n) for n in vertices.shape[::-1])), axis=-1
        )
        faces = grid_faces(points.shape[0], points.shape[1])
        mesh = self.own(D3DXCreateMeshFVF(len(faces), vertices.size, D3DXMESH_MANAGED, GRID_FVF, self.device))
        memcpy(mesh.LockVertexBuffer(0), vertices)
        mesh.UnlockVertexBuffer()
        memcpy(mesh.LockIndexBuffer(0), faces)
        mesh.UnlockIndexBuffer()
        return mesh


class Demo(Workshop):
    """A window, its device and a bare frame loop.

    A resize resets the device, which forgets its states, so demos set theirs in every frame. Those that work in
    pixels or keep resources in ``D3DPOOL_DEFAULT`` ask to be stretched instead.
    """

    def __init__(self, title, *, stretch=False, depth=True):
        self.window = Window(WIDTH, HEIGHT, title, dpi_aware=not stretch)
        self._stretch = stretch
        self._clear_flags = D3DCLEAR_TARGET | (D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL if depth else 0)
        d3d = Direct3DCreate9(D3D_SDK_VERSION)
        smooth = depth and all(
            SUCCEEDED(d3d.CheckDeviceMultiSampleType(0, D3DDEVTYPE_HAL, kind, True, D3DMULTISAMPLE_4_SAMPLES))
            for kind in (D3DFMT_X8R8G8B8, D3DFMT_D24S8)
        )
        self.parameters = D3DPRESENT_PARAMETERS(
            *self.window.client_size,
            BackBufferFormat=D3DFMT_X8R8G8B8,
            MultiSampleType=D3DMULTISAMPLE_4_SAMPLES if smooth else D3DMULTISAMPLE_NONE,
            SwapEffect=D3DSWAPEFFECT_DISCARD,
            Windowed=True,
            EnableAutoDepthStencil=depth,
            AutoDepthStencilFormat=D3DFMT_D24S8,
        )
        flags = D3DCREATE_HARDWARE_VERTEXPROCESSING
        super().__init__(d3d.CreateDevice(0, D3DDEVTYPE_HAL, self.window, flags, self.parameters))
        self._owned += d3d, self.device

    def frames(self, background):
        """Yields the time in seconds, inside a cleared scene, until Escape is pressed or the window is closed."""
        device, start = self.device, timeGetTime()
        while self.window.pump() and not GetAsyncKeyState(VK_ESCAPE):
            if self.window.resized and not self._stretch:
                self.parameters.BackBufferWidth, self.parameters.BackBufferHeight = self.window.client_size
                device.Reset(self.parameters)
            self.filter_linearly()
            device.Clear(0, None, self._clear_flags, background, 1.0, 0)
            device.BeginScene()
            yield (timeGetTime() - start) / 1000
            device.EndScene()
            device.Present()

    def look(self, eye, at, near=0.5, far=100):
        """Sets the view and projection, and returns their product."""
        aspect = self.parameters.BackBufferWidth / self.parameters.BackBufferHeight
        view = D3DXMatrixLookAtLH(eye, at, (0, 1, 0))
        projection = D3DXMatrixPerspectiveFovLH(D3DX_PI / 4, aspect, near, far)
        self.device.SetTransform(D3DTS_VIEW, view)
        self.device.SetTransform(D3DTS_PROJECTION, projection)
        return view * projection


def grid_faces(rows, columns):
    corners = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1, None]
    return (corners + [0, columns, 1, 1, columns, columns + 1]).reshape(-1, 3).astype("u2")


def grid_normals(points):
    normals = np.cross(*np.gradient(points, axis=(0, 1)))
    for first, last in ((np.s_[0], np.s_[-1]), (np.s_[:, 0], np.s_[:, -1])):
        if np.allclose(points[first], points[last]):  # The edges of a closed surface must agree.
            normals[first] = normals[last] = normals[first] + normals[last]
    return unit(normals)


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def knot(p, q, thickness, rows=241, columns=17):
    """The grid of points on a tube that winds p times round a torus's axis and q times round its ring."""
    t, around = np.linspace(0, 2 * np.pi, rows)[:, None], np.linspace(0, 2 * np.pi, columns)[:, None]
    outward, axis = np.dstack([np.cos(p * t), np.sin(p * t), 0 * t]), np.array([0, 0, 1])
    normal = outward * np.cos(q * t)[..., None] + axis * np.sin(q * t)[..., None]
    centre = 2 * outward + normal
    tangent = p * np.cross(axis, centre) + q * np.cross(normal, np.cross(axis, outward))
    return centre + thickness * (normal * np.cos(around) + unit(np.cross(normal, tangent)) * np.sin(around))


def material(colour, gloss=0.0, glow=(0, 0, 0), alpha=1.0):
    return D3DMATERIAL9((*colour, alpha), (*colour, 1), (gloss, gloss, gloss, 1), (*glow, 1), 40)


def sunlight(direction, colour=(1, 1, 1)):
    return D3DLIGHT9(D3DLIGHT_DIRECTIONAL, (*colour, 1), (*colour, 1), Direction=direction)


def d3dcolors(colours):
    """RGB or RGBA, from 0 to 1, as ``D3DCOLOR`` values."""
    colours = np.asarray(colours, float)
    rgba = np.concatenate([colours, np.ones_like(colours[..., :1])], axis=-1)
    return (rgba[..., :4].clip(0, 1) * 255 + 0.5).astype("u4") @ np.array([1 << 16, 1 << 8, 1, 1 << 24], "u4")


def rainbow(phase):
    """RGB, once round the hues as the phase goes from 0 to 1."""
    return 0.55 + 0.45 * np.cos(2 * np.pi * (np.asarray(phase)[..., None] - [0, 1 / 3, 2 / 3]))


def gradient(values, stops):
    """RGB for each value, between the colours of ``{value: colour}``."""
    return np.stack([np.interp(values, list(stops), channel) for channel in zip(*stops.values(), strict=True)], axis=-1)


def square(size):
    """x and y for each point of a square from -1 to 1."""
    return np.meshgrid(np.linspace(-1, 1, size), np.linspace(-1, 1, size))


def noise(size, smoothness, seed=0):
    """A square of fractal noise from 0 to 1 that tiles."""
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(size, 1 / size)] * 2))
    values = np.fft.ifft2(
        np.fft.fft2(np.random.RandomState(seed).rand(size, size)) / (1 + frequency) ** smoothness
    ).real
    return (values - values.min()) / np.ptp(values)


def tiles(light, dark):
    """Four marble tiles."""
    x, y = square(256)
    veins = 1 - 0.18 * np.abs(np.sin(14 * noise(256, 2))) ** 8
    return np.where((x * y > 0)[..., None], light, dark) * veins[..., None]
