"""Runs a pair of shaders over a small float render target, with the inputs that cases.py describes."""

import numpy as np

from d3d2gl import *
from shaders import cases

BACKGROUND = (1, 0, 1, 0)
_INPUTS = "dcl_position v0  dcl_color0 v1  dcl_color1 v2  " + " ".join(f"dcl_texcoord{n} v{n + 3}" for n in range(4))
PASS_ON = {
    "vs_2": f"vs_2_0 {_INPUTS}  mov oPos, v0  mov oD0, v1  mov oD1, v2  "
    + " ".join(f"mov oT{n}, v{n + 3}" for n in range(4)),
    "vs_3": f"vs_3_0 {_INPUTS} {_INPUTS.replace(' v', ' o')} " + " ".join(f"mov o{n}, v{n}" for n in range(7)),
    "ps_2": "ps_2_0 dcl t0  mov oC0, t0",
    "ps_3": "ps_3_0 dcl_texcoord v0  mov oC0, v0",
}


def partner_of(version):
    """The shader for the other stage, which only passes values on."""
    return PASS_ON[f"{'ps' if version.startswith('vs') else 'vs'}_{max(version[3], '2')}"]


class Rig:
    def __init__(self):
        parameters = D3DPRESENT_PARAMETERS(
            4, 4, D3DFMT_A8R8G8B8, SwapEffect=D3DSWAPEFFECT_DISCARD, Windowed=True,
            EnableAutoDepthStencil=True, AutoDepthStencilFormat=D3DFMT_D24S8,
        )  # fmt: skip
        d3d = Direct3DCreate9(D3D_SDK_VERSION)
        self.device = device = d3d.CreateDevice(
            0, D3DDEVTYPE_HAL, None, D3DCREATE_HARDWARE_VERTEXPROCESSING, parameters
        )
        self.target = device.CreateRenderTarget(4, 4, D3DFMT_A32B32G32R32F, D3DMULTISAMPLE_NONE, 0, False)
        self.copy = device.CreateOffscreenPlainSurface(4, 4, D3DFMT_A32B32G32R32F, D3DPOOL_SYSTEMMEM)
        device.SetRenderTarget(0, self.target)
        self._set_vertices()
        self._set_textures()
        for stage in ("Vertex", "Pixel"):
            for kind, values, dtype in (("F", cases.FLOATS, "f4"), ("I", cases.INTS, "i4"), ("B", cases.BOOLS, "i4")):
                getattr(device, f"Set{stage}ShaderConstant{kind}")(0, np.array(values, dtype), len(values))

    def _set_vertices(self):
        usages = [(D3DDECLUSAGE_POSITION, 0), (D3DDECLUSAGE_COLOR, 0), (D3DDECLUSAGE_COLOR, 1)]
        usages += [(D3DDECLUSAGE_TEXCOORD, n) for n in range(4)]
        elements = [D3DVERTEXELEMENT9(0, 16 * n, D3DDECLTYPE_FLOAT4, 0, *usage) for n, usage in enumerate(usages)]
        self.device.SetVertexDeclaration(self.device.CreateVertexDeclaration([*elements, D3DDECL_END()]))
        corners = [(-1, 1, 0.5, 1), (3, 1, 0.5, 1), (-1, -3, 0.5, 1)]
        self.vertices = np.array([[corner, *cases.COLORS, *cases.TEXCOORDS] for corner in corners], "f4")

    def _set_textures(self):
        device, size = self.device, cases.SIZE
        texture = device.CreateTexture(size, size, 3, 0, D3DFMT_A32B32G32R32F, D3DPOOL_MANAGED)
        for level in range(3):
            steps = np.arange(size >> level) / (size >> level)
            texels = np.array([[cases.texel(u, v, level) for u in steps] for v in steps], "f4")
            texture.LockRect(level, None, 0).pBits[: texels.nbytes] = texels.tobytes()
            texture.UnlockRect(level)
        volume = device.CreateVolumeTexture(size, size, size, 1, 0, D3DFMT_A32B32G32R32F, D3DPOOL_MANAGED)
        steps = np.arange(size) / size
        voxels = np.array([[[cases.voxel(u, v, w) for u in steps] for v in steps] for w in steps], "f4")
        volume.LockBox(0, None, 0).pBits[: voxels.nbytes] = voxels.tobytes()
        volume.UnlockBox(0)
        for sampler in (0, 1, 2, 3, D3DVERTEXTEXTURESAMPLER0):
            device.SetTexture(sampler, volume if sampler == 3 else texture)
            device.SetSamplerState(sampler, D3DSAMP_MIPFILTER, D3DTEXF_POINT)
        for place, state in zip(cases.BUMP_MATRIX, range(D3DTSS_BUMPENVMAT00, D3DTSS_BUMPENVMAT11 + 1), strict=True):
            device.SetTextureStageState(1, state, cases.BUMP_MATRIX[place])
        device.SetTextureStageState(1, D3DTSS_BUMPENVLSCALE, cases.BUMP_SCALE)
        device.SetTextureStageState(1, D3DTSS_BUMPENVLOFFSET, cases.BUMP_OFFSET)

    def run(self, *shaders, depth=1.0):
        """The colour at x = 1, y = 2 after a draw with this bytecode, over a depth buffer that holds ``depth``."""
        device = self.device
        for code in shaders:
            if bytes(code)[2] == 0xFF:
                device.SetPixelShader(device.CreatePixelShader(code))
            else:
                device.SetVertexShader(device.CreateVertexShader(code))
        device.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0x00FF00FF, depth, 0)
        device.BeginScene()
        device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, self.vertices, self.vertices[0].nbytes)
        device.EndScene()
        device.GetRenderTargetData(self.target, self.copy)
        locked = self.copy.LockRect(None, D3DLOCK_READONLY)
        colour = tuple(np.frombuffer(locked.pBits, "f4", 4, 2 * locked.Pitch + 16).tolist())
        self.copy.UnlockRect()
        return colour
