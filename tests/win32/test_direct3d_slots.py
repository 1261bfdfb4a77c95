"""Every method of Direct3D 9, through its slot."""

import struct
from ctypes import byref, c_float, c_int32, c_uint16, c_uint32, c_void_p, create_string_buffer, memmove, string_at

from c_calls import *

from d3d2gl.d3dx import D3DXAssembleShader
from d3d2gl.win32.com.signatures import table

from d3d2gl import *  # isort: skip

RED, GREEN, BLUE = 0xFFFF0000, 0xFF00FF00, 0xFF0000FF
FVF, STRIDE = D3DFVF_XYZRHW | D3DFVF_DIFFUSE, 20
KEY = GUID.from_string("01234567-89AB-CDEF-0123-456789ABCDEF")


def corners(colour):
    """A triangle that covers the target."""
    return b"".join(struct.pack("4fI", x, y, 0, 1, colour) for x, y in ((-1, -1), (40, -1), (-1, 40)))


def assert_belongs(child, device):
    owner = made("IDirect3DDevice9", child.GetDevice)
    assert owner.address == device.address
    owner.Release()


def filled_buffer(interface, create, data, format):
    buffer = made(interface, create, len(data), 0, format, D3DPOOL_MANAGED, OUT, None)
    memmove(got(c_void_p, buffer.Lock, 0, 0, OUT, 0), data, len(data))
    buffer.Unlock()
    return buffer


@once
def test_the_adapter():
    d3d, hal, x8 = Com("IDirect3D9", d3d9.Direct3DCreate9(32)), D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8
    assert d3d.GetAdapterCount() == 1 and d3d.GetAdapterMonitor(0) and not d3d.GetAdapterMonitor(1)
    assert got(D3DADAPTER_IDENTIFIER9, d3d.GetAdapterIdentifier, 0, 0).Description
    assert got(D3DDISPLAYMODE, d3d.GetAdapterDisplayMode, 0).Format == x8
    count = d3d.GetAdapterModeCount(0, x8)
    assert got(D3DDISPLAYMODE, d3d.EnumAdapterModes, 0, x8, count - 1).Width >= 640
    d3d.EnumAdapterModes(0, x8, count, byref(D3DDISPLAYMODE()), gives=D3DERR_INVALIDCALL)
    assert got(D3DCAPS9, d3d.GetDeviceCaps, 0, hal).PixelShaderVersion == 0xFFFF0300
    d3d.CheckDeviceType(0, hal, x8, x8, True)
    d3d.CheckDeviceFormat(0, hal, x8, 0, D3DRTYPE_TEXTURE, D3DFMT_DXT1)
    d3d.CheckDeviceFormat(0, hal, x8, D3DUSAGE_RENDERTARGET, D3DRTYPE_TEXTURE, D3DFMT_DXT1, gives=D3DERR_NOTAVAILABLE)
    d3d.CheckDepthStencilMatch(0, hal, x8, x8, D3DFMT_D24S8)
    d3d.CheckDeviceFormatConversion(0, hal, D3DFMT_A8R8G8B8, x8)
    assert got(c_uint32, d3d.CheckDeviceMultiSampleType, 0, hal, x8, True, D3DMULTISAMPLE_NONE) == 1
    d3d.CheckDeviceMultiSampleType(0, hal, x8, True, D3DMULTISAMPLE_NONE, None)
    d3d.RegisterSoftwareDevice(None, gives=D3DERR_NOTAVAILABLE)
    d3d9.Direct3DCreate9Ex(32, byref(c_void_p()), gives=D3DERR_NOTAVAILABLE)
    assert made("IUnknown", d3d.QueryInterface, byref(IID_IUnknown)).address == d3d.address
    other = c_void_p(1)
    d3d.QueryInterface(byref(IID_IDirect3DDevice9), byref(other), gives=E_NOINTERFACE)
    assert not other and (d3d.AddRef(), d3d.Release(), d3d.Release(), d3d.Release()) == (3, 2, 1, 0)


@once
def test_events():
    assert [d3d9.D3DPERF_BeginEvent(0, "outer"), d3d9.D3DPERF_BeginEvent(0, "inner")] == [0, 1]
    d3d9.D3DPERF_SetMarker(0, "here")
    d3d9.D3DPERF_SetRegion(0, "there")
    d3d9.D3DPERF_SetOptions(0)
    assert [d3d9.D3DPERF_EndEvent(), d3d9.D3DPERF_EndEvent()] == [1, 0]
    assert d3d9.D3DPERF_GetStatus() == d3d9.D3DPERF_QueryRepeatFrame() == 0


@once
def test_presentation():
    device = new_device()
    device.TestCooperativeLevel()
    device.EvictManagedResources()
    device.SetDialogBoxMode(False)
    assert device.GetAvailableTextureMem() > 1 << 20 and device.GetNumberOfSwapChains() == 1
    assert made("IDirect3D9", device.GetDirect3D).GetAdapterCount() == 1
    assert got(D3DCAPS9, device.GetDeviceCaps).DeviceType == D3DDEVTYPE_HAL
    assert got(D3DDEVICE_CREATION_PARAMETERS, device.GetCreationParameters).BehaviorFlags == 0x40
    parameters = present_parameters(8)
    device.Reset(byref(parameters))
    assert parameters.BackBufferCount == 1
    chain = made("IDirect3DSwapChain9", device.GetSwapChain, 0)
    assert got(D3DPRESENT_PARAMETERS, chain.GetPresentParameters) == parameters
    assert got(D3DDISPLAYMODE, device.GetDisplayMode, 0) == got(D3DDISPLAYMODE, chain.GetDisplayMode)
    assert got(D3DRASTER_STATUS, device.GetRasterStatus, 0).InVBlank in (0, 1)
    assert got(D3DRASTER_STATUS, chain.GetRasterStatus).InVBlank in (0, 1)
    assert_belongs(chain, device)
    back_buffer = made("IDirect3DSurface9", device.GetBackBuffer, 0, 0, 0)
    assert made("IDirect3DSurface9", chain.GetBackBuffer, 0, 0).address == back_buffer.address
    front = plain_surface(device, 8)
    device.Clear(0, None, D3DCLEAR_TARGET, RED, 1.0, 0)
    device.Present(None, None, None, None)
    device.GetFrontBufferData(0, front)
    assert texels(front)[0][0] == RED
    device.Clear(1, byref(D3DRECT(0, 0, 2, 1)), D3DCLEAR_TARGET, GREEN, 1.0, 0)
    chain.Present(None, None, None, None, 0)
    chain.GetFrontBufferData(front)
    assert texels(front)[0][:3] == [GREEN, GREEN, RED]
    extra = made("IDirect3DSwapChain9", device.CreateAdditionalSwapChain, byref(present_parameters(4)))
    assert got(D3DPRESENT_PARAMETERS, extra.GetPresentParameters).BackBufferWidth == 4
    ramp = D3DGAMMARAMP.from_buffer_copy(bytes(range(256)) * 6)
    device.SetGammaRamp(0, 0, byref(ramp))
    assert got(D3DGAMMARAMP, device.GetGammaRamp, 0) == ramp
    device.SetCursorProperties(0, 0, plain_surface(device, 32))
    device.SetCursorPosition(-1, 2, 0)
    assert (device.ShowCursor(True), device.ShowCursor(False)) == (0, 1)


@once
def test_states_read_back():
    device = new_device(D3DCREATE_MIXED_VERTEXPROCESSING)
    matrix = D3DMATRIX(2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1)
    light = D3DLIGHT9(Type=D3DLIGHT_POINT, Range=9, Attenuation0=1, Phi=2)
    for name, keys, value in [
        ("Transform", [D3DTS_VIEW], matrix),
        ("Viewport", [], D3DVIEWPORT9(1, 2, 3, 4, 0.25, 0.5)),
        ("Material", [], D3DMATERIAL9(Power=7)),
        ("Light", [3], light),
        ("ClipStatus", [], D3DCLIPSTATUS9(1, 2)),
        ("ScissorRect", [], RECT(1, 2, 3, 4)),
        ("ClipPlane", [1], floats(1, 2, 3, 4)),
        ("PaletteEntries", [2], (PALETTEENTRY * 256).from_buffer_copy(b"\1\2\3\xff" * 255 + b"\4\5\6\xff")),
    ]:
        getattr(device, f"Set{name}")(*keys, byref(value))
        assert bytes(got(type(value), getattr(device, f"Get{name}"), *keys)) == bytes(value), name
    for name, keys, value in [
        ("RenderState", [D3DRS_AMBIENT], 0xFF123456),
        ("TextureStageState", [1, D3DTSS_COLOROP], D3DTOP_ADD),
        ("SamplerState", [D3DVERTEXTEXTURESAMPLER1, D3DSAMP_ADDRESSU], D3DTADDRESS_CLAMP),
        ("CurrentTexturePalette", [], 2),
        ("FVF", [], FVF),
        ("StreamSourceFreq", [1], D3DSTREAMSOURCE_INSTANCEDATA | 1),
    ]:
        getattr(device, f"Set{name}")(*keys, value)
        assert got(c_uint32, getattr(device, f"Get{name}"), *keys) == value, name
    for stage in ("Vertex", "Pixel"):
        for letter, values in [("F", floats(*range(8))), ("I", (c_int32 * 8)(*range(-4, 4))), ("B", dwords(0, 1))]:
            getattr(device, f"Set{stage}ShaderConstant{letter}")(1, values, 2)
            roomy = (values._type_ * (len(values) + 1))()
            roomy[-1] = 77
            getattr(device, f"Get{stage}ShaderConstant{letter}")(1, roomy, 2)
            assert list(roomy) == [*values, 77]
    device.MultiplyTransform(D3DTS_VIEW, byref(matrix))
    assert got(D3DMATRIX, device.GetTransform, D3DTS_VIEW)._41 == 15
    device.LightEnable(3, True)
    assert got(c_uint32, device.GetLightEnable, 3)
    device.SetSoftwareVertexProcessing(True)
    device.SetNPatchMode(0.5)
    assert device.GetSoftwareVertexProcessing() == 1 and device.GetNPatchMode() == 0.5
    assert got(c_uint32, device.ValidateDevice) == 1


@once
def test_state_blocks_and_queries():
    device = new_device()
    everything = made("IDirect3DStateBlock9", device.CreateStateBlock, D3DSBT_ALL)
    device.BeginStateBlock()
    device.SetRenderState(D3DRS_ALPHAREF, 5)
    made("IDirect3DStateBlock9", device.EndStateBlock).Apply()
    everything.Capture()
    device.SetRenderState(D3DRS_ALPHAREF, 6)
    everything.Apply()
    assert got(c_uint32, device.GetRenderState, D3DRS_ALPHAREF) == 5
    assert_belongs(everything, device)

    before = references(device)
    device.CreateQuery(D3DQUERYTYPE_OCCLUSION, None)  # Asks whether there are such queries
    assert references(device) == before
    query = made("IDirect3DQuery9", device.CreateQuery, D3DQUERYTYPE_OCCLUSION)
    assert (query.GetType(), query.GetDataSize()) == (D3DQUERYTYPE_OCCLUSION, 4)
    assert_belongs(query, device)
    query.Issue(D3DISSUE_BEGIN)
    query.GetData(None, 0, 0, gives=S_FALSE)
    device.SetFVF(FVF)
    device.BeginScene()
    device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, corners(RED), STRIDE)
    device.EndScene()
    query.Issue(D3DISSUE_END)
    picture(device)
    assert got(c_uint32, query.GetData, OUT, 4, D3DGETDATA_FLUSH) == 256


@once
def test_draws():
    device = new_device()
    vertices = filled_buffer("IDirect3DVertexBuffer9", device.CreateVertexBuffer, corners(RED) + corners(GREEN), FVF)
    indices = filled_buffer("IDirect3DIndexBuffer9", device.CreateIndexBuffer, bytes(dwords(6, 7, 8)), D3DFMT_INDEX32)
    assert got(D3DVERTEXBUFFER_DESC, vertices.GetDesc).Size == 120
    assert got(D3DINDEXBUFFER_DESC, indices.GetDesc).Format == D3DFMT_INDEX32
    assert string_at(got(c_void_p, vertices.Lock, 60, 60, OUT, 0), 60) == corners(GREEN)
    vertices.Unlock()
    device.SetStreamSource(0, vertices, 0, STRIDE)
    device.SetIndices(indices)
    device.SetFVF(FVF)
    bound, stride = c_void_p(), c_uint32()
    device.GetStreamSource(0, byref(bound), None, byref(stride))
    assert (bound.value, stride.value, got(c_void_p, device.GetIndices)) == (vertices.address, STRIDE, indices.address)
    device.BeginScene()
    device.DrawPrimitive(D3DPT_TRIANGLELIST, 0, 1)
    assert picture(device)[8][8] == RED
    device.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, -3, 6, 3, 0, 1)
    assert picture(device)[8][8] == GREEN
    for kind in (D3DPT_TRIANGLELIST, D3DPT_TRIANGLESTRIP, D3DPT_TRIANGLEFAN):
        device.DrawPrimitiveUP(kind, 1, corners(BLUE + kind * 256), STRIDE)
        assert picture(device)[8][8] == BLUE + kind * 256
    ends = struct.pack("4fI4fI", 0, 3, 0, 1, RED, 15, 3, 0, 1, RED)
    for kind, count, x in [(D3DPT_LINELIST, 1, 8), (D3DPT_LINESTRIP, 1, 8), (D3DPT_POINTLIST, 2, 15)]:
        device.Clear(0, None, D3DCLEAR_TARGET, 0, 1.0, 0)
        device.DrawPrimitiveUP(kind, count, ends, STRIDE)
        assert picture(device)[3][x] == RED
    for colour, array, format in [(RED, c_uint16 * 3, D3DFMT_INDEX16), (GREEN, c_uint32 * 3, D3DFMT_INDEX32)]:
        data = corners(BLUE) + corners(colour)
        device.DrawIndexedPrimitiveUP(D3DPT_TRIANGLELIST, 3, 3, 1, array(3, 4, 5), format, data, STRIDE)
        assert picture(device)[8][8] == colour
    device.DrawRectPatch(0, None, None, gives=D3DERR_INVALIDCALL)
    device.DrawTriPatch(0, None, None, gives=D3DERR_INVALIDCALL)
    device.DeletePatch(1, gives=D3DERR_INVALIDCALL)
    device.EndScene()


@once
def test_processed_vertices():
    device = new_device(D3DCREATE_SOFTWARE_VERTEXPROCESSING)
    source = filled_buffer("IDirect3DVertexBuffer9", device.CreateVertexBuffer, bytes(floats(0, 0, 0.5)), D3DFVF_XYZ)
    target = filled_buffer("IDirect3DVertexBuffer9", device.CreateVertexBuffer, bytes(16), D3DFVF_XYZRHW)
    device.SetStreamSource(0, source, 0, 12)
    device.SetFVF(D3DFVF_XYZ)
    device.ProcessVertices(0, 0, 1, target, None, 0)
    assert list((c_float * 4).from_address(got(c_void_p, target.Lock, 0, 0, OUT, 0))) == [8, 8, 0.5, 1]


@once
def test_shaders_and_declarations():
    device = new_device()
    elements = (D3DVERTEXELEMENT9 * 2)((0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0), D3DDECL_END())
    declaration = made("IDirect3DVertexDeclaration9", device.CreateVertexDeclaration, elements)
    device.SetVertexDeclaration(declaration)
    assert got(c_void_p, device.GetVertexDeclaration) == declaration.address
    assert got(c_uint32, declaration.GetDeclaration, None) == 2
    assert bytes(got(type(elements), declaration.GetDeclaration, OUT, byref(c_uint32()))) == bytes(elements)
    assert_belongs(declaration, device)
    # The constant and the comment each hold the token that ends a shader.
    sources = {"Vertex": "vs_2_0\ndefi i0, 65535, 0, 0, 0\nmov oPos, c0", "Pixel": "ps_1_1\nmov r0, c0"}
    for stage, source in sources.items():
        code = bytes(D3DXAssembleShader(source)[0])
        code = code[:4] + bytes(dwords(0x1FFFE, 0xFFFF)) + code[4:]
        shader = made(f"IDirect3D{stage}Shader9", getattr(device, f"Create{stage}Shader"), code + b"junk")
        getattr(device, f"Set{stage}Shader")(shader)
        assert got(c_void_p, getattr(device, f"Get{stage}Shader")) == shader.address
        size, copy = c_uint32(got(c_uint32, shader.GetFunction, None)), create_string_buffer(len(code))
        shader.GetFunction(copy, byref(c_uint32(4)), gives=D3DERR_MOREDATA)
        shader.GetFunction(copy, byref(size))
        assert (size.value, copy.raw) == (len(code), code)
        assert_belongs(shader, device)
        getattr(device, f"Set{stage}Shader")(None)
        assert got(c_void_p, getattr(device, f"Get{stage}Shader")) is None


@once
def test_surfaces():
    device, format = new_device(), D3DFMT_A8R8G8B8
    target = made("IDirect3DSurface9", device.CreateRenderTarget, 4, 4, format, 0, 0, True, OUT, None)
    depth = made("IDirect3DSurface9", device.CreateDepthStencilSurface, 4, 4, D3DFMT_D16, 0, 0, False, OUT, None)
    device.SetRenderTarget(0, target)
    device.SetDepthStencilSurface(depth)
    assert got(c_void_p, device.GetDepthStencilSurface) == depth.address
    device.ColorFill(target, None, BLUE)
    device.ColorFill(target, byref(RECT(1, 0, 2, 4)), RED)
    source, middle = plain_surface(device, 4), plain_surface(device, 4, D3DPOOL_DEFAULT)
    c_uint32.from_address(got(D3DLOCKED_RECT, source.LockRect, OUT, byref(RECT(2, 1, 3, 2)), 0).pBits).value = GREEN
    source.UnlockRect()
    device.UpdateSurface(source, byref(RECT(2, 1, 3, 2)), middle, byref(POINT(0, 3)))
    device.StretchRect(middle, byref(RECT(0, 3, 1, 4)), target, byref(RECT(2, 0, 3, 1)), D3DTEXF_POINT)
    assert picture(device)[0] == [BLUE, RED, GREEN, BLUE]
    assert got(c_void_p, target.GetContainer, byref(IID_IDirect3DDevice9)) == device.address
    source.GetDC(byref(c_void_p()), gives=D3DERR_INVALIDCALL)
    source.ReleaseDC(None, gives=D3DERR_INVALIDCALL)


@once
def test_textures():
    device, format, managed = new_device(), D3DFMT_A8R8G8B8, D3DPOOL_MANAGED
    texture = made("IDirect3DTexture9", device.CreateTexture, 8, 4, 0, 0, format, managed, OUT, None)
    cube = made("IDirect3DCubeTexture9", device.CreateCubeTexture, 4, 2, 0, format, managed, OUT, None)
    block = made("IDirect3DVolumeTexture9", device.CreateVolumeTexture, 4, 2, 2, 1, 0, format, managed, OUT, None)
    assert (texture.GetType(), cube.GetType(), block.GetType(), texture.GetLevelCount()) == (3, 5, 4, 4)
    assert (texture.SetLOD(1), texture.GetLOD(), texture.SetPriority(7), texture.GetPriority()) == (0, 1, 0, 7)
    assert got(D3DSURFACE_DESC, texture.GetLevelDesc, 1).Width == 4
    assert got(D3DSURFACE_DESC, cube.GetLevelDesc, 1).Width == got(D3DVOLUME_DESC, block.GetLevelDesc, 0).Depth == 2
    assert_belongs(texture, device)
    c_uint32.from_address(got(D3DLOCKED_RECT, texture.LockRect, 1, OUT, None, 0).pBits + 4).value = RED
    c_uint32.from_address(got(D3DLOCKED_RECT, cube.LockRect, 3, 1, OUT, None, 0).pBits).value = GREEN
    locked = got(D3DLOCKED_BOX, block.LockBox, 0, OUT, None, 0)
    assert (locked.RowPitch, locked.SlicePitch) == (16, 32)
    c_uint32.from_address(locked.pBits + 32 + 16 + 4).value = BLUE
    texture.UnlockRect(1), cube.UnlockRect(3, 1), block.UnlockBox(0)
    texture.AddDirtyRect(byref(RECT(0, 0, 1, 1))), cube.AddDirtyRect(3, None), block.AddDirtyBox(None)
    texture.PreLoad()
    assert texels(made("IDirect3DSurface9", texture.GetSurfaceLevel, 1))[0][1] == RED
    assert texels(made("IDirect3DSurface9", cube.GetCubeMapSurface, 3, 1))[0][0] == GREEN
    volume = made("IDirect3DVolume9", block.GetVolumeLevel, 0)
    corner = got(D3DLOCKED_BOX, volume.LockBox, OUT, byref(D3DBOX(1, 1, 2, 2, 1, 2)), 0)
    assert c_uint32.from_address(corner.pBits).value == BLUE and got(D3DVOLUME_DESC, volume.GetDesc).Width == 4
    volume.UnlockBox()
    assert got(c_void_p, volume.GetContainer, byref(IID_IDirect3DVolumeTexture9)) == block.address
    assert_belongs(volume, device)
    device.SetTexture(1, cube)
    assert got(c_void_p, device.GetTexture, 1) == cube.address

    source, automatic = (
        made("IDirect3DTexture9", device.CreateTexture, 2, 2, 1, usage, format, pool, OUT, None)
        for usage, pool in [(0, D3DPOOL_SYSTEMMEM), (D3DUSAGE_AUTOGENMIPMAP | D3DUSAGE_RENDERTARGET, D3DPOOL_DEFAULT)]
    )
    c_uint32.from_address(got(D3DLOCKED_RECT, source.LockRect, 0, OUT, None, 0).pBits).value = RED
    source.UnlockRect(0)
    device.UpdateTexture(source, automatic)
    automatic.SetAutoGenFilterType(D3DTEXF_POINT)
    automatic.GenerateMipSubLevels()
    assert automatic.GetAutoGenFilterType() == D3DTEXF_POINT
    assert picture(device, made("IDirect3DSurface9", automatic.GetSurfaceLevel, 0))[0][0] == RED

    for holder in (texture, volume):
        holder.SetPrivateData(byref(KEY), b"note", 4, 0)
        size, copy = c_uint32(1), create_string_buffer(4)
        holder.GetPrivateData(byref(KEY), copy, byref(size), gives=D3DERR_MOREDATA)
        holder.GetPrivateData(byref(KEY), copy, byref(size))
        assert (size.value, copy.raw) == (4, b"note")
        before = references(source)
        holder.SetPrivateData(byref(KEY), source, 8, D3DSPD_IUNKNOWN)
        assert got(c_uint32, holder.GetPrivateData, byref(KEY), None) == 8
        assert got(c_void_p, holder.GetPrivateData, byref(KEY), OUT, byref(c_uint32(8))) == source.address
        holder.FreePrivateData(byref(KEY))
        assert source.Release() == before


def test_every_row_is_called():
    assert_covers(globals(), "d3d9", *(name for name in table() if name.startswith("IDirect3D")))
