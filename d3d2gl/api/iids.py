"""Interface identifiers, for ``QueryInterface`` and ``GetContainer``."""

from typing import Final

from d3d2gl.api.structs import GUID

IID_IUnknown: Final = GUID.from_string("00000000-0000-0000-C000-000000000046")
IID_IDirect3D9: Final = GUID.from_string("81BDCBCA-64D4-426D-AE8D-AD0147F4275C")
IID_IDirect3DVolume9: Final = GUID.from_string("24F416E6-1F67-4AA7-B88E-D33F6F3128A1")
IID_IDirect3DSwapChain9: Final = GUID.from_string("794950F2-ADFC-458A-905E-10A10B0B503B")
IID_IDirect3DResource9: Final = GUID.from_string("05EEC05D-8F7D-4362-B999-D1BAF357C704")
IID_IDirect3DSurface9: Final = GUID.from_string("0CFBAF3A-9FF6-429A-99B3-A2796AF8B89B")
IID_IDirect3DVertexBuffer9: Final = GUID.from_string("B64BB1B5-FD70-4DF6-BF91-19D0A12455E3")
IID_IDirect3DIndexBuffer9: Final = GUID.from_string("7C9DD65E-D3F7-4529-ACEE-785830ACDE35")
IID_IDirect3DBaseTexture9: Final = GUID.from_string("580CA87E-1D3C-4D54-991D-B7D3E3C298CE")
IID_IDirect3DCubeTexture9: Final = GUID.from_string("FFF32F81-D953-473A-9223-93D652ABA93F")
IID_IDirect3DTexture9: Final = GUID.from_string("85C31227-3DE5-4F00-9B3A-F11AC38C18B5")
IID_IDirect3DVolumeTexture9: Final = GUID.from_string("2518526C-E789-4111-A7B9-47EF328D13E6")
IID_IDirect3DVertexDeclaration9: Final = GUID.from_string("DD13C59C-36FA-4098-A8FB-C7ED39DC8546")
IID_IDirect3DVertexShader9: Final = GUID.from_string("EFC5557E-6265-4613-8A94-43857889EB36")
IID_IDirect3DPixelShader9: Final = GUID.from_string("6D3BDBDC-5B02-4415-B852-CE5E8BCCB289")
IID_IDirect3DStateBlock9: Final = GUID.from_string("B07C4FE5-310D-4BA8-A23C-4F0F206F218B")
IID_IDirect3DQuery9: Final = GUID.from_string("D9771460-A695-4F26-BBD3-27B840B541CC")
IID_IDirect3DDevice9: Final = GUID.from_string("D0223B96-BF7A-43FD-92BD-A43B0D82B9EB")
