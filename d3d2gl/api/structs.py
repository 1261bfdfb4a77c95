"""Direct3D 9's structures, with the C layout and field names."""

import ctypes
from typing import Annotated, Any

from d3d2gl.api.struct_base import Byte, Dword, Float, Hwnd, Inner, Long, LongLong, Pointer, Struct, Word, c_layout


@c_layout
class GUID(Struct):
    Data1: Dword
    Data2: Word
    Data3: Word
    Data4: Annotated[Any, ctypes.c_uint8 * 8]

    @classmethod
    def from_string(cls, text: str) -> "GUID":
        """The GUID that is written as ``"81BDCBCA-64D4-426D-AE8D-AD0147F4275C"``."""
        raw = bytes.fromhex(text.strip("{}").replace("-", ""))
        return cls.from_buffer_copy(raw[3::-1] + raw[5:3:-1] + raw[7:5:-1] + raw[8:])


@c_layout
class RECT(Struct):
    left: Long
    top: Long
    right: Long
    bottom: Long


@c_layout
class POINT(Struct):
    x: Long
    y: Long


@c_layout
class D3DMATRIX(Struct):
    _11: Float
    _12: Float
    _13: Float
    _14: Float
    _21: Float
    _22: Float
    _23: Float
    _24: Float
    _31: Float
    _32: Float
    _33: Float
    _34: Float
    _41: Float
    _42: Float
    _43: Float
    _44: Float

    @property
    def m(self) -> "ctypes.Array[ctypes.Array[ctypes.c_float]]":
        """The same numbers as ``m[row][column]``, writable."""
        return (ctypes.c_float * 4 * 4).from_buffer(self)


@c_layout
class PALETTEENTRY(Struct):
    peRed: Byte
    peGreen: Byte
    peBlue: Byte
    peFlags: Byte


@c_layout
class D3DCOLORVALUE(Struct):
    r: Float
    g: Float
    b: Float
    a: Float


@c_layout
class D3DVECTOR(Struct):
    x: Float
    y: Float
    z: Float


@c_layout
class D3DRECT(Struct):
    x1: Long
    y1: Long
    x2: Long
    y2: Long


@c_layout
class D3DBOX(Struct):
    Left: Dword
    Top: Dword
    Right: Dword
    Bottom: Dword
    Front: Dword
    Back: Dword


@c_layout
class D3DVIEWPORT9(Struct):
    X: Dword
    Y: Dword
    Width: Dword
    Height: Dword
    MinZ: Float
    MaxZ: Float


@c_layout
class D3DMATERIAL9(Struct):
    Diffuse: Inner[D3DCOLORVALUE]
    Ambient: Inner[D3DCOLORVALUE]
    Specular: Inner[D3DCOLORVALUE]
    Emissive: Inner[D3DCOLORVALUE]
    Power: Float


@c_layout
class D3DLIGHT9(Struct):
    Type: Dword
    Diffuse: Inner[D3DCOLORVALUE]
    Specular: Inner[D3DCOLORVALUE]
    Ambient: Inner[D3DCOLORVALUE]
    Position: Inner[D3DVECTOR]
    Direction: Inner[D3DVECTOR]
    Range: Float
    Falloff: Float
    Attenuation0: Float
    Attenuation1: Float
    Attenuation2: Float
    Theta: Float
    Phi: Float


@c_layout
class D3DVERTEXELEMENT9(Struct):
    Stream: Word
    Offset: Word
    Type: Byte
    Method: Byte
    Usage: Byte
    UsageIndex: Byte


@c_layout
class D3DPRESENT_PARAMETERS(Struct):
    BackBufferWidth: Dword
    BackBufferHeight: Dword
    BackBufferFormat: Dword
    BackBufferCount: Dword
    MultiSampleType: Dword
    MultiSampleQuality: Dword
    SwapEffect: Dword
    hDeviceWindow: Hwnd
    Windowed: Long
    EnableAutoDepthStencil: Long
    AutoDepthStencilFormat: Dword
    Flags: Dword
    FullScreen_RefreshRateInHz: Dword
    PresentationInterval: Dword


@c_layout
class D3DDISPLAYMODE(Struct):
    Width: Dword
    Height: Dword
    RefreshRate: Dword
    Format: Dword


@c_layout
class D3DDEVICE_CREATION_PARAMETERS(Struct):
    AdapterOrdinal: Dword
    DeviceType: Dword
    hFocusWindow: Hwnd
    BehaviorFlags: Dword


@c_layout
class D3DADAPTER_IDENTIFIER9(Struct):
    Driver: Annotated[bytes, ctypes.c_char * 512]
    Description: Annotated[bytes, ctypes.c_char * 512]
    DeviceName: Annotated[bytes, ctypes.c_char * 32]
    DriverVersion: LongLong
    VendorId: Dword
    DeviceId: Dword
    SubSysId: Dword
    Revision: Dword
    DeviceIdentifier: GUID
    WHQLLevel: Dword


@c_layout
class D3DSURFACE_DESC(Struct):
    Format: Dword
    Type: Dword
    Usage: Dword
    Pool: Dword
    MultiSampleType: Dword
    MultiSampleQuality: Dword
    Width: Dword
    Height: Dword


@c_layout
class D3DVOLUME_DESC(Struct):
    Format: Dword
    Type: Dword
    Usage: Dword
    Pool: Dword
    Width: Dword
    Height: Dword
    Depth: Dword


@c_layout
class D3DVERTEXBUFFER_DESC(Struct):
    Format: Dword
    Type: Dword
    Usage: Dword
    Pool: Dword
    Size: Dword
    FVF: Dword


@c_layout
class D3DINDEXBUFFER_DESC(Struct):
    Format: Dword
    Type: Dword
    Usage: Dword
    Pool: Dword
    Size: Dword


@c_layout
class D3DLOCKED_RECT(Struct):
    Pitch: Long
    pBits: Pointer


@c_layout
class D3DLOCKED_BOX(Struct):
    RowPitch: Long
    SlicePitch: Long
    pBits: Pointer


@c_layout
class D3DCLIPSTATUS9(Struct):
    ClipUnion: Dword
    ClipIntersection: Dword


@c_layout
class D3DRASTER_STATUS(Struct):
    InVBlank: Long
    ScanLine: Dword


@c_layout
class D3DGAMMARAMP(Struct):
    red: Annotated[Any, ctypes.c_uint16 * 256]
    green: Annotated[Any, ctypes.c_uint16 * 256]
    blue: Annotated[Any, ctypes.c_uint16 * 256]


@c_layout
class D3DVSHADERCAPS2_0(Struct):
    Caps: Dword
    DynamicFlowControlDepth: Long
    NumTemps: Long
    StaticFlowControlDepth: Long


@c_layout
class D3DPSHADERCAPS2_0(Struct):
    Caps: Dword
    DynamicFlowControlDepth: Long
    NumTemps: Long
    StaticFlowControlDepth: Long
    NumInstructionSlots: Long


@c_layout
class D3DCAPS9(Struct):
    DeviceType: Dword
    AdapterOrdinal: Dword
    Caps: Dword
    Caps2: Dword
    Caps3: Dword
    PresentationIntervals: Dword
    CursorCaps: Dword
    DevCaps: Dword
    PrimitiveMiscCaps: Dword
    RasterCaps: Dword
    ZCmpCaps: Dword
    SrcBlendCaps: Dword
    DestBlendCaps: Dword
    AlphaCmpCaps: Dword
    ShadeCaps: Dword
    TextureCaps: Dword
    TextureFilterCaps: Dword
    CubeTextureFilterCaps: Dword
    VolumeTextureFilterCaps: Dword
    TextureAddressCaps: Dword
    VolumeTextureAddressCaps: Dword
    LineCaps: Dword
    MaxTextureWidth: Dword
    MaxTextureHeight: Dword
    MaxVolumeExtent: Dword
    MaxTextureRepeat: Dword
    MaxTextureAspectRatio: Dword
    MaxAnisotropy: Dword
    MaxVertexW: Float
    GuardBandLeft: Float
    GuardBandTop: Float
    GuardBandRight: Float
    GuardBandBottom: Float
    ExtentsAdjust: Float
    StencilCaps: Dword
    FVFCaps: Dword
    TextureOpCaps: Dword
    MaxTextureBlendStages: Dword
    MaxSimultaneousTextures: Dword
    VertexProcessingCaps: Dword
    MaxActiveLights: Dword
    MaxUserClipPlanes: Dword
    MaxVertexBlendMatrices: Dword
    MaxVertexBlendMatrixIndex: Dword
    MaxPointSize: Float
    MaxPrimitiveCount: Dword
    MaxVertexIndex: Dword
    MaxStreams: Dword
    MaxStreamStride: Dword
    VertexShaderVersion: Dword
    MaxVertexShaderConst: Dword
    PixelShaderVersion: Dword
    PixelShader1xMaxValue: Float
    DevCaps2: Dword
    MaxNpatchTessellationLevel: Float
    Reserved5: Dword
    MasterAdapterOrdinal: Dword
    AdapterOrdinalInGroup: Dword
    NumberOfAdaptersInGroup: Dword
    DeclTypes: Dword
    NumSimultaneousRTs: Dword
    StretchRectFilterCaps: Dword
    VS20Caps: D3DVSHADERCAPS2_0
    PS20Caps: D3DPSHADERCAPS2_0
    VertexTextureFilterCaps: Dword
    MaxVShaderInstructionsExecuted: Dword
    MaxPShaderInstructionsExecuted: Dword
    MaxVertexShader30InstructionSlots: Dword
    MaxPixelShader30InstructionSlots: Dword
