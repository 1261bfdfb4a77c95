"""The device's states for what DXUT draws itself."""

from d3d2gl import *

_RENDER_STATES = {
    D3DRS_ALPHABLENDENABLE: True, D3DRS_SRCBLEND: D3DBLEND_SRCALPHA, D3DRS_DESTBLEND: D3DBLEND_INVSRCALPHA,
    D3DRS_BLENDOP: D3DBLENDOP_ADD, D3DRS_COLORWRITEENABLE: 0xF, D3DRS_CULLMODE: D3DCULL_NONE,
    D3DRS_FILLMODE: D3DFILL_SOLID, D3DRS_SHADEMODE: D3DSHADE_GOURAUD,
    **dict.fromkeys((
        D3DRS_ALPHATESTENABLE, D3DRS_CLIPPLANEENABLE, D3DRS_FOGENABLE, D3DRS_LIGHTING, D3DRS_SEPARATEALPHABLENDENABLE,
        D3DRS_SPECULARENABLE, D3DRS_SRGBWRITEENABLE, D3DRS_STENCILENABLE, D3DRS_VERTEXBLEND, D3DRS_WRAP0,
    ), 0),
}  # fmt: skip


def set_plain_states(device: IDirect3DDevice9, fvf: int, operation: int) -> None:
    """Unlit and blended. ``operation`` joins the texture, as its first argument, and the vertices' colour."""
    device.SetVertexShader(None)
    device.SetPixelShader(None)
    device.SetFVF(fvf)
    device.SetTexture(0, None)
    device.SetStreamSource(0, None, 0, 0)
    for state, value in _RENDER_STATES.items():
        device.SetRenderState(state, value)
    first_stage = {
        D3DTSS_COLOROP: operation, D3DTSS_COLORARG1: D3DTA_TEXTURE, D3DTSS_COLORARG2: D3DTA_DIFFUSE,
        D3DTSS_ALPHAOP: operation, D3DTSS_ALPHAARG1: D3DTA_TEXTURE, D3DTSS_ALPHAARG2: D3DTA_DIFFUSE,
        D3DTSS_RESULTARG: D3DTA_CURRENT, D3DTSS_TEXCOORDINDEX: 0, D3DTSS_TEXTURETRANSFORMFLAGS: D3DTTFF_DISABLE,
    }  # fmt: skip
    for state, value in first_stage.items():
        device.SetTextureStageState(0, state, value)
    device.SetTextureStageState(1, D3DTSS_COLOROP, D3DTOP_DISABLE)
