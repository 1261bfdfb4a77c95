"""The device state that 2D drawing needs, and how it is lent and given back."""

from collections.abc import Callable

from d3d2gl import IDirect3DDevice9
from d3d2gl.api.names import *
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import Interface, expect
from d3d2gl.d3dx.unknown import Unknown

_RENDER_STATES = {
    D3DRS_ALPHAFUNC: D3DCMP_GREATER,
    D3DRS_ALPHAREF: 0,
    D3DRS_BLENDOP: D3DBLENDOP_ADD,
    D3DRS_CLIPPING: True,
    D3DRS_CLIPPLANEENABLE: 0,
    D3DRS_COLORWRITEENABLE: 0xF,
    D3DRS_CULLMODE: D3DCULL_NONE,
    D3DRS_DESTBLEND: D3DBLEND_INVSRCALPHA,
    D3DRS_DIFFUSEMATERIALSOURCE: D3DMCS_COLOR1,
    D3DRS_FILLMODE: D3DFILL_SOLID,
    D3DRS_FOGENABLE: False,
    D3DRS_INDEXEDVERTEXBLENDENABLE: False,
    D3DRS_LIGHTING: False,
    D3DRS_RANGEFOGENABLE: False,
    D3DRS_SEPARATEALPHABLENDENABLE: False,
    D3DRS_SHADEMODE: D3DSHADE_GOURAUD,
    D3DRS_SPECULARENABLE: False,
    D3DRS_SRCBLEND: D3DBLEND_SRCALPHA,
    D3DRS_SRGBWRITEENABLE: False,
    D3DRS_STENCILENABLE: False,
    D3DRS_VERTEXBLEND: D3DVBF_DISABLE,
    D3DRS_WRAP0: 0,
}
_STAGE_STATES = {
    (0, D3DTSS_COLOROP): D3DTOP_MODULATE,
    (0, D3DTSS_COLORARG1): D3DTA_TEXTURE,
    (0, D3DTSS_COLORARG2): D3DTA_DIFFUSE,
    (0, D3DTSS_ALPHAOP): D3DTOP_MODULATE,
    (0, D3DTSS_ALPHAARG1): D3DTA_TEXTURE,
    (0, D3DTSS_ALPHAARG2): D3DTA_DIFFUSE,
    (0, D3DTSS_RESULTARG): D3DTA_CURRENT,
    (0, D3DTSS_TEXCOORDINDEX): 0,
    (0, D3DTSS_TEXTURETRANSFORMFLAGS): D3DTTFF_DISABLE,
    (1, D3DTSS_COLOROP): D3DTOP_DISABLE,
    (1, D3DTSS_ALPHAOP): D3DTOP_DISABLE,
}


def set_inputs(device: Interface, fvf: int) -> None:
    """Everything that drawing from user memory with one texture overwrites."""
    device.SetFVF(fvf)
    device.SetTexture(0, None)
    device.SetStreamSource(0, None, 0, 0)


def set_pipeline(device: Interface, blends: bool, address: int, texture_filter: int) -> None:
    """Unlit vertex colour times texture. Depth and scissor tests stay the application's."""
    device.SetVertexShader(None)
    device.SetPixelShader(None)
    for state, value in (_RENDER_STATES | {D3DRS_ALPHABLENDENABLE: blends, D3DRS_ALPHATESTENABLE: blends}).items():
        device.SetRenderState(state, value)
    for (stage, state), value in _STAGE_STATES.items():
        device.SetTextureStageState(stage, state, value)
    sampler_states = {
        D3DSAMP_ADDRESSU: address,
        D3DSAMP_ADDRESSV: address,
        D3DSAMP_MAGFILTER: min(texture_filter, D3DTEXF_LINEAR),
        D3DSAMP_MINFILTER: texture_filter,
        D3DSAMP_MIPFILTER: min(texture_filter, D3DTEXF_LINEAR),
        D3DSAMP_MAXANISOTROPY: device.GetDeviceCaps().MaxAnisotropy,
        D3DSAMP_MAXMIPLEVEL: 0,
        D3DSAMP_MIPMAPLODBIAS: 0,
        D3DSAMP_SRGBTEXTURE: False,
    }
    for state, value in sampler_states.items():
        device.SetSamplerState(0, state, value)


class StateLoan:
    """Two state blocks: the values that ``set_states`` sets, and the application's for those states.

    The second also keeps what ``in_drawing`` sets, which stands for all that changes between taking and giving back.
    """

    def __init__(self, device: Interface, set_states: Callable[[], None], in_drawing: Callable[[], None]) -> None:
        self._ours, self._theirs = self._record(device, set_states), self._record(device, set_states, in_drawing)

    @staticmethod
    def _record(device: Interface, *setters: Callable[[], None]) -> Interface:
        device.BeginStateBlock()
        try:
            for set_states in setters:
                set_states()
        finally:
            block = device.EndStateBlock()
        return block

    def take(self, remember: bool = True) -> None:
        if remember:
            self._theirs.Capture()
        self._ours.Apply()

    def give_back(self) -> None:
        self._theirs.Apply()

    def release(self) -> None:
        self._ours.Release()
        self._theirs.Release()


class DeviceUser(Unknown):
    """What sprites, fonts and lines share: they hold their device, and keep nothing that a ``Reset`` destroys."""

    def __init__(self, pDevice: Interface) -> None:
        self._device: IDirect3DDevice9 = expect("IDirect3DDevice9", pDevice, "pDevice")
        self._device.AddRef()

    @explained
    def GetDevice(self) -> IDirect3DDevice9:
        """Returns the device, with one more reference."""
        self._device.AddRef()
        return self._device

    def OnLostDevice(self) -> int:
        self._drop_device_objects()
        return D3D_OK

    def OnResetDevice(self) -> int:
        """What was dropped is made again when it is next needed."""
        return D3D_OK

    def _drop_device_objects(self) -> None:
        raise NotImplementedError

    def _free(self) -> None:
        self._drop_device_objects()
        self._device.Release()
