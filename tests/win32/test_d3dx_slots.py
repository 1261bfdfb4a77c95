"""D3DX's textures, fonts, sprites, lines and meshes, called as C calls them."""

import io
import os
import re
import tempfile
from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    addressof,
    byref,
    c_char,
    c_char_p,
    c_float,
    c_int32,
    c_uint16,
    c_uint32,
    c_void_p,
    c_wchar,
    cast,
    memmove,
    string_at,
)

import pytest
from c_calls import *
from system_tools import require_packages

from d3d2gl.win32 import libraries
from d3d2gl.win32.com.signatures import table

from d3d2gl import *  # isort: skip
from d3d2gl.d3dx import *  # isort: skip

RED, GREEN, WHITE, ARGB, MANAGED = 0xFFFF0000, 0xFF00FF00, 0xFFFFFFFF, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED
NO_FILTER, NOBODY = D3DX_FILTER_NONE, 0xFFFFFFFF
FORMS = [("A", os.fsencode), ("W", str)]


def struct(**fields):
    return type("Declared", (Structure,), {"_fields_": list(fields.items())})


def lit(rows):
    return [(x, y) for y, row in enumerate(rows) for x, texel in enumerate(row) if texel & 0xFFFFFF]


def drawn(device, draw):
    device.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 1.0, 0)
    device.BeginScene()
    draw()
    device.EndScene()
    return picture(device)


def survives_a_reset(helper, device):
    helper.OnLostDevice()
    helper.OnResetDevice()
    assert got(c_void_p, helper.GetDevice) == device.address


def first_texel(texture):
    if texture.interface == "IDirect3DVolumeTexture9":
        bits = got(D3DLOCKED_BOX, texture.LockBox, 0, OUT, None, 0).pBits
        texture.UnlockBox(0)
        return c_uint32.from_address(bits).value
    is_cube = texture.interface == "IDirect3DCubeTexture9"
    return texels(
        made("IDirect3DSurface9", *([texture.GetCubeMapSurface, 0] if is_cube else [texture.GetSurfaceLevel]), 0)
    )[0][0]


@once
def test_general_calls():
    assert d3dx9.D3DXCheckVersion(32, 30) and d3dx9.D3DXCheckVersion(32, 43) and not d3dx9.D3DXCheckVersion(32, 44)
    assert (d3dx9.D3DXDebugMute(True), d3dx9.D3DXDebugMute(False)) == (0, 1)
    assert d3dx9.D3DXGetDriverLevel(new_device()) == 900
    buffer = made("ID3DXBuffer", d3dx9.D3DXCreateBuffer, 3)
    memmove(buffer.GetBufferPointer(), b"abc", 3)
    assert got(c_void_p, buffer.QueryInterface, byref(IID_ID3DXBuffer)) == buffer.address
    assert (buffer.AddRef(), buffer.Release()) == (3, 2)
    assert contents(buffer) == b"abc" and contents(made("ID3DXBuffer", d3dx9.D3DXCreateBuffer, 0)) == b""


@once
def test_fonts():
    device = new_device()
    for form, encode, letter in [("A", str.encode, c_char), ("W", str, c_wchar)]:
        shape = 16, 0, 700, 1, 0, 0, 0, 0, 0
        font = made("ID3DXFont", getattr(d3dx9, f"D3DXCreateFont{form}"), device, *shape, encode("Arial"))
        description = struct(numbers=c_int32 * 5, flags=c_char * 4, face=letter * 32)
        told = got(description, getattr(font, f"GetDesc{form}"))
        assert (list(told.numbers), told.face) == ([16, 0, 700, 1, 0], encode("Arial"))
        twin = made("ID3DXFont", getattr(d3dx9, f"D3DXCreateFontIndirect{form}"), device, byref(told))
        assert bytes(got(description, getattr(twin, f"GetDesc{form}"))) == bytes(told)
        metrics = struct(numbers=c_int32 * 11, first=letter * 3, space=letter, flags=c_char * 5)()
        assert getattr(font, f"GetTextMetrics{form}")(byref(metrics)) == 1
        assert (metrics.numbers[0], metrics.space) == (16, encode(" "))
        getattr(font, f"PreloadText{form}")(encode("Hi"), -1)
        draw, narrow, wide = getattr(font, f"DrawText{form}"), RECT(), RECT()
        assert draw(None, encode("HH"), 1, byref(narrow), DT_CALCRECT, WHITE) == 16
        draw(None, encode("HH"), -1, byref(wide), DT_CALCRECT, WHITE)
        assert wide.right == 2 * narrow.right > 0
        assert lit(drawn(device, lambda: draw(None, encode("H"), -1, byref(wide), 0, WHITE)))  # noqa: B023
    font.PreloadCharacters(65, 66), font.PreloadGlyphs(40, 41)
    box = got(RECT, font.GetGlyphData, 40, None, OUT, None)
    assert box.right > box.left
    with pytest.raises(OSError, match="no GDI"):
        font.GetDC()
    survives_a_reset(font, device)


@once
def test_lines_and_sprites():
    device = new_device()
    line = made("ID3DXLine", d3dx9.D3DXCreateLine, device)
    for name, value in [
        ("Pattern", 0xF0F0F0F0),
        ("PatternScale", 2.0),
        ("Width", 3.0),
        ("Antialias", 1),
        ("GLLines", 1),
    ]:
        getattr(line, f"Set{name}")(value)
        assert getattr(line, f"Get{name}")() == value
    line, identity = made("ID3DXLine", d3dx9.D3DXCreateLine, device), D3DXMatrixIdentity()
    assert (9, 2) in lit(
        drawn(device, lambda: (line.Begin(), line.Draw(floats(0, 9, 0, 2, 15, 2), 3, RED), line.End()))
    )
    across = floats(-1, 0, 0, 1, 0, 0)
    assert (9, 8) in lit(drawn(device, lambda: line.DrawTransform(across, 2, byref(identity), RED)))
    survives_a_reset(line, device)

    sprite = made("ID3DXSprite", d3dx9.D3DXCreateSprite, device)
    texture = made("IDirect3DTexture9", d3dx9.D3DXCreateTexture, device, 2, 2, 1, 0, ARGB, MANAGED)
    memmove(got(D3DLOCKED_RECT, texture.LockRect, 0, OUT, None, 0).pBits, dwords(*[WHITE] * 4), 16)
    texture.UnlockRect(0)
    sprite.SetTransform(byref(D3DXMatrixTranslation(2, 0, 0)))
    assert got(D3DXMATRIX, sprite.GetTransform)._41 == 2
    sprite.SetWorldViewLH(None, byref(identity)), sprite.SetWorldViewRH(byref(identity), None)
    places = byref(RECT(0, 0, 1, 1)), byref(D3DXVECTOR3(1, 0, 0)), byref(D3DXVECTOR3(3, 5, 0))
    rows = drawn(device, lambda: (sprite.Begin(0), sprite.Draw(texture, *places, GREEN), sprite.Flush(), sprite.End()))
    assert lit(rows) == [(4, 5)] and rows[5][4] == GREEN
    survives_a_reset(sprite, device)


@once
def test_render_to_helpers():
    device = new_device()
    helper = made("ID3DXRenderToSurface", d3dx9.D3DXCreateRenderToSurface, device, 4, 4, ARGB, False, 0)
    surface = plain_surface(device, 4)
    helper.BeginScene(surface, None)
    device.Clear(0, None, D3DCLEAR_TARGET, RED, 1.0, 0)
    helper.EndScene(NO_FILTER)
    assert texels(surface)[3][3] == RED and got(D3DXRTS_DESC, helper.GetDesc).Width == 4
    survives_a_reset(helper, device)
    helper = made("ID3DXRenderToEnvMap", d3dx9.D3DXCreateRenderToEnvMap, device, 4, 1, ARGB, False, 0)
    cube = made("IDirect3DCubeTexture9", d3dx9.D3DXCreateCubeTexture, device, 4, 1, 0, ARGB, MANAGED)
    flat = [made("IDirect3DTexture9", d3dx9.D3DXCreateTexture, device, 4, 4, 1, 0, ARGB, MANAGED) for _ in range(5)]
    for name, *textures in [("Cube", cube), ("Sphere", flat[0]), ("Hemisphere", *flat[1:3]), ("Parabolic", *flat[3:])]:
        getattr(helper, f"Begin{name}")(*textures)
        for face in range(6):
            helper.Face(face, NO_FILTER)
            device.Clear(0, None, D3DCLEAR_TARGET, GREEN, 1.0, 0)
        helper.End(NO_FILTER)
    assert first_texel(cube) == GREEN and got(D3DXRTE_DESC, helper.GetDesc).Size == 4
    assert {texels(made("IDirect3DSurface9", each.GetSurfaceLevel, 0))[2][2] for each in flat} == {GREEN}
    survives_a_reset(helper, device)


@CFUNCTYPE(None, POINTER(c_float), POINTER(c_float), POINTER(c_float), POINTER(c_float))
def red_by_data(colour, place, texel_size, data):
    colour[0], colour[1], colour[2], colour[3] = data[0], 0, 0, place[0] in (texel_size[0] / 2, 1)


@once
def test_textures_through_files():
    device, folder = new_device(), tempfile.TemporaryDirectory()
    source = b"float4 main() : COLOR { return float4(0, 1, 0, 1); }"
    code = made(
        "ID3DXBuffer", d3dx9.D3DXCompileShader, source, len(source), None, None, b"main", b"tx_1_0", 0, OUT, None, None
    )
    green = made("ID3DXTextureShader", d3dx9.D3DXCreateTextureShader, code.GetBufferPointer())
    for shape, sides in [("", 2), ("Cube", 1), ("Volume", 3)]:
        name, interface = f"{shape}Texture", f"IDirect3D{shape}Texture9"
        wishes = [*(c_uint32(4) for _ in range(sides)), c_uint32(0)]
        check = getattr(d3dx9, f"D3DXCheck{name}Requirements")
        check(device, *map(byref, wishes), 0, None, MANAGED)
        assert [each.value for each in wishes[-2:]] == [4, 3]
        texture = made(interface, getattr(d3dx9, f"D3DXCreate{name}"), device, *[4] * sides, 0, 0, ARGB, MANAGED)
        getattr(d3dx9, f"D3DXFill{name}TX")(texture, green)
        assert first_texel(texture) == GREEN
        getattr(d3dx9, f"D3DXFill{name}")(texture, red_by_data, floats(1))
        d3dx9.D3DXFilterTexture(texture, None, 0, D3DX_FILTER_BOX)
        data = contents(made("ID3DXBuffer", d3dx9.D3DXSaveTextureToFileInMemory, OUT, D3DXIFF_DDS, texture, None))
        assert got(D3DXIMAGE_INFO, d3dx9.D3DXGetImageInfoFromFileInMemory, data, len(data)).MipLevels == 3
        sources = [("InMemory", "InMemoryEx", data, len(data))]
        for form, encode in FORMS:
            path = encode(f"{folder.name}/é{shape}{form}.dds")
            getattr(d3dx9, f"D3DXSaveTextureToFile{form}")(path, D3DXIFF_DDS, texture, None)
            assert got(D3DXIMAGE_INFO, getattr(d3dx9, f"D3DXGetImageInfoFromFile{form}"), path).Width == 4
            sources.append((form, f"Ex{form}", path))
        for plain, extended, *file in sources:
            assert (
                first_texel(made(interface, getattr(d3dx9, f"D3DXCreate{name}FromFile{plain}"), device, *file)) == RED
            )
            info, create = D3DXIMAGE_INFO(), getattr(d3dx9, f"D3DXCreate{name}FromFile{extended}")
            options = *[-1] * sides, 1, 0, ARGB, MANAGED, -1, -1, RED, byref(info), None
            assert first_texel(made(interface, create, device, *file, *options)) == 0 and info.Width == 4
    flat, heights = (
        made("IDirect3DTexture9", d3dx9.D3DXCreateTexture, device, 4, 4, 1, 0, ARGB, MANAGED) for _ in "ab"
    )
    d3dx9.D3DXComputeNormalMap(flat, heights, None, 0, D3DX_CHANNEL_RED, 1.0)
    assert first_texel(flat) & 0xFF == 0xFF
    folder.cleanup()


@once
def test_loading_surfaces_and_volumes():
    device, folder = new_device(), tempfile.TemporaryDirectory()
    for noun, whole, pitches in [("Surface", RECT(0, 0, 2, 2), [8]), ("Volume", D3DBOX(0, 0, 2, 2, 0, 1), [8, 16])]:

        def level(noun=noun):
            sides, prefix = ((2, 2), "") if noun == "Surface" else ((2, 2, 1), "Volume")
            create = getattr(d3dx9, f"D3DXCreate{prefix}Texture")
            texture = made(f"IDirect3D{prefix}Texture9", create, device, *sides, 1, 0, ARGB, MANAGED)
            return texture, made(f"IDirect3D{noun}9", getattr(texture, f"Get{noun}Level"), 0)

        (_, source), data = level(), dwords(RED, GREEN, GREEN, GREEN)
        getattr(d3dx9, f"D3DXLoad{noun}FromMemory")(source, None, None, data, ARGB, *pitches, None, byref(whole), -1, 0)
        save = getattr(d3dx9, f"D3DXSave{noun}ToFileInMemory")
        file, info = contents(made("ID3DXBuffer", save, OUT, D3DXIFF_DDS, source, None, None)), D3DXIMAGE_INFO()
        loads = [(noun, source, None, None, -1, 0), ("FileInMemory", file, len(file), None, -1, 0, byref(info))]
        for form, encode in FORMS:
            path = encode(f"{folder.name}/{noun}{form}.dds")
            getattr(d3dx9, f"D3DXSave{noun}ToFile{form}")(path, D3DXIFF_DDS, source, None, None)
            loads.append((f"File{form}", path, None, -1, 0, None))
        for name, *values in loads:
            texture, target = level()
            getattr(d3dx9, f"D3DXLoad{noun}From{name}")(target, None, None, *values)
            assert first_texel(texture) == RED, name
        assert info.Height == 2
    folder.cleanup()


def new_mesh(device, name="Box", *shape):
    mesh, adjacency = Com("ID3DXMesh"), Com("ID3DXBuffer")
    getattr(d3dx9, f"D3DXCreate{name}")(device, *(shape or [2.0] * 3 * (name == "Box")), mesh.out, adjacency.out)
    assert adjacency.GetBufferSize() == 12 * mesh.GetNumFaces()
    return mesh, adjacency.GetBufferPointer()


def layout(mesh):
    return got(D3DVERTEXELEMENT9 * 65, mesh.GetDeclaration)


@once
def test_shapes():
    device = new_device()
    shapes = [
        ("Box",),
        ("Cylinder", 1.0, 1.0, 2.0, 4, 1),
        ("Polygon", 1.0, 5),
        ("Sphere", 1.0, 4, 2),
        ("Torus", 1.0, 2.0, 3, 3),
    ]
    assert [new_mesh(device, *each)[0].GetNumFaces() for each in shapes] == [12, 16, 5, 8, 18]
    assert new_mesh(device, "Teapot")[0].GetNumFaces() == 2256


@once
def test_text_meshes():
    require_packages("fontTools", "manifold3d")
    device = new_device()
    gdi32 = libraries.Library("gdi32")
    context = gdi32.CreateCompatibleDC(None)
    gdi32.SelectObject(context, gdi32.CreateFontW(0, 0, 0, 0, 400, *[0] * 8, "Courier New"))
    for form, encode in FORMS:
        glyphs, create = (GLYPHMETRICSFLOAT * 2)(), getattr(d3dx9, f"D3DXCreateText{form}")
        assert made("ID3DXMesh", create, device, context, encode("IW"), 0.1, 1.0, OUT, None, glyphs).GetNumFaces()
        assert glyphs[0].gmfCellIncX == glyphs[1].gmfCellIncX > 0


@once
def test_a_meshs_buffers():
    device, fvf = new_device(), D3DFVF_XYZRHW | D3DFVF_DIFFUSE
    elements = got(D3DVERTEXELEMENT9 * 65, d3dx9.D3DXDeclaratorFromFVF, fvf)
    assert (got(c_uint32, d3dx9.D3DXFVFFromDeclarator, elements), d3dx9.D3DXGetDeclLength(elements)) == (fvf, 2)
    assert d3dx9.D3DXGetDeclVertexSize(elements, 0) == d3dx9.D3DXGetFVFVertexSize(fvf) == 20
    assert made("ID3DXMesh", d3dx9.D3DXCreateMesh, 1, 3, D3DXMESH_MANAGED, elements, device).GetFVF() == fvf
    mesh = made("ID3DXMesh", d3dx9.D3DXCreateMeshFVF, 1, 3, D3DXMESH_MANAGED, fvf, device)
    assert (mesh.GetNumVertices(), mesh.GetNumBytesPerVertex(), mesh.GetOptions()) == (3, 20, D3DXMESH_MANAGED)
    corners = b"".join(bytes(floats(x, y, 0, 1)) + bytes(dwords(RED)) for x, y in ((0, 0), (40, 0), (0, 40)))
    for part, data in [("Vertex", corners), ("Index", bytes((c_uint16 * 3)(0, 1, 2))), ("Attribute", bytes(dwords(7)))]:
        memmove(got(c_void_p, getattr(mesh, f"Lock{part}Buffer"), 0), data, len(data))
        getattr(mesh, f"Unlock{part}Buffer")()
    mesh.SetAttributeTable(byref(D3DXATTRIBUTERANGE(7, 0, 1, 0, 3)), 1)
    assert got(c_uint32, mesh.GetAttributeTable, None) == 1
    assert got(D3DXATTRIBUTERANGE, mesh.GetAttributeTable, OUT, None).AttribId == 7
    assert drawn(device, lambda: mesh.DrawSubset(7))[8][8] == RED
    assert got(D3DVERTEXBUFFER_DESC, made("IDirect3DVertexBuffer9", mesh.GetVertexBuffer).GetDesc).Size == 60
    assert got(D3DINDEXBUFFER_DESC, made("IDirect3DIndexBuffer9", mesh.GetIndexBuffer).GetDesc).Size == 6
    elements[1].UsageIndex = 1
    mesh.UpdateSemantics(elements)
    assert bytes(layout(mesh)) == bytes(elements) and got(c_void_p, mesh.GetDevice) == device.address


@once
def test_a_meshs_topology():
    device = new_device()
    (mesh, adjacency), (found, again), points = new_mesh(device), (c_uint32 * 36 * 2)(), (c_uint32 * 24)()
    mesh.GenerateAdjacency(0.001, found)
    mesh.ConvertAdjacencyToPointReps(found, points)
    mesh.ConvertPointRepsToAdjacency(points, again)
    assert bytes(found) == bytes(again) == string_at(adjacency, 144) and len(set(points)) == 8
    faces, remap = (c_uint32 * 12)(), Com("ID3DXBuffer")
    assert made("ID3DXMesh", mesh.Optimize, D3DXMESHOPT_VERTEXCACHE, found, None, faces, remap.out).GetNumFaces() == 12
    assert sorted(faces) == [*range(12)] and remap.GetBufferSize() == 96
    mesh.OptimizeInplace(D3DXMESHOPT_ATTRSORT, found, again, None, None)
    d3dx9.D3DXValidMesh(mesh, again, None)
    errors = Com("ID3DXBuffer")
    d3dx9.D3DXValidMesh(mesh, dwords(*[5] * 36), errors.out, gives=D3DXERR_INVALIDMESH)
    assert contents(errors).endswith(b"\n\0")
    assert made("ID3DXMesh", d3dx9.D3DXCleanMesh, 3, mesh, again, OUT, found, None).GetNumFaces() == 12
    bare = made("ID3DXMesh", mesh.CloneMeshFVF, D3DXMESH_MANAGED, D3DFVF_XYZ, device)
    d3dx9.D3DXWeldVertices(bare, D3DXWELDEPSILONS_WELDALL, byref(D3DXWELDEPSILONS()), again, found, faces, None)
    assert bare.GetNumVertices() == 8
    indices = (c_uint16 * 6)(2, 1, 0, 2, 3, 1)
    assert sorted(got(c_uint32 * 2, d3dx9.D3DXOptimizeFaces, indices, 2, 4, False)) == [0, 1]
    assert list(got(c_uint32 * 4, d3dx9.D3DXOptimizeVertices, dwords(*indices), 2, 4, True)) == [2, 1, 0, 3]
    strip = Com("IDirect3DIndexBuffer9")
    assert got(c_uint32, d3dx9.D3DXConvertMeshSubsetToSingleStrip, mesh, 0, 0, strip.out) >= 14
    assert got(c_uint32, d3dx9.D3DXConvertMeshSubsetToStrips, mesh, 0, 0, strip.out, None, None) >= 1
    pair = (c_void_p * 2)(mesh.address, mesh.address)
    both = made("ID3DXMesh", d3dx9.D3DXConcatenateMeshes, pair, 2, D3DXMESH_MANAGED, None, None, None, device)
    count, parts, remaps = c_uint32(), Com("ID3DXBuffer"), Com("ID3DXBuffer")
    d3dx9.D3DXSplitMesh(both, None, 24, D3DXMESH_MANAGED, byref(count), parts.out, None, remaps.out, None)
    sizes = [
        Com("ID3DXMesh", c_void_p(each)).GetNumFaces()
        for each in cast(parts.GetBufferPointer(), POINTER(c_void_p))[: count.value]
    ]
    lists = cast(remaps.GetBufferPointer(), POINTER(POINTER(c_uint32)))
    assert sorted(face for part, size in enumerate(sizes) for face in lists[part][:size]) == [*range(24)]
    assert made("ID3DXMesh", d3dx9.D3DXTessellateNPatches, mesh, again, 2.0, False, OUT, None).GetNumFaces() == 48


@once
def test_geometry():
    device, origin, along_z = new_device(), byref(D3DXVECTOR3(0.5, 0.25, -5)), byref(D3DXVECTOR3(0, 0, 1))
    mesh, adjacency = new_mesh(device)
    vertices, low, high, radius = got(c_void_p, mesh.LockVertexBuffer, 0), D3DXVECTOR3(), D3DXVECTOR3(), c_float()
    d3dx9.D3DXComputeBoundingBox(c_void_p(vertices), 24, 24, byref(low), byref(high))
    assert (low, high) == ((-1, -1, -1), (1, 1, 1)) and d3dx9.D3DXBoxBoundProbe(
        byref(low), byref(high), origin, along_z
    )
    d3dx9.D3DXComputeBoundingSphere(c_void_p(vertices), 24, 24, byref(low), byref(radius))
    assert round(radius.value**2, 4) == 3 and not d3dx9.D3DXSphereBoundProbe(byref(low), 0.5, origin, along_z)
    mesh.UnlockVertexBuffer()
    for intersect, *subset in [(d3dx9.D3DXIntersect,), (d3dx9.D3DXIntersectSubset, 0)]:
        hit, distance, hits = c_int32(), c_float(), Com("ID3DXBuffer")
        outs = byref(hit), None, None, None, byref(distance), hits.out
        assert (got(c_uint32, intersect, mesh, *subset, origin, along_z, *outs), hit.value, distance.value) == (2, 1, 4)
        assert {each.Dist for each in (D3DXINTERSECTINFO * 2).from_buffer_copy(contents(hits))} == {4, 6}
    corners, u = [byref(D3DXVECTOR3(*each)) for each in ((0, 0, 0), (1, 0, 0), (0, 1, 0))], c_float()
    assert d3dx9.D3DXIntersectTri(*corners, origin, along_z, byref(u), None, None) == 1 and u.value == 0.5

    usages = [
        D3DDECLUSAGE_POSITION,
        D3DDECLUSAGE_NORMAL,
        D3DDECLUSAGE_TANGENT,
        D3DDECLUSAGE_BINORMAL,
        D3DDECLUSAGE_TEXCOORD,
    ]
    types = [D3DDECLTYPE_FLOAT3] * 4 + [D3DDECLTYPE_FLOAT2]
    elements = (D3DVERTEXELEMENT9 * 6)(*((0, 12 * at, types[at], 0, usages[at], 0) for at in range(5)), D3DDECL_END())
    frame = 5, 0, 6, 0, 7, 0, 3, 0, D3DXTANGENT_GENERATE_IN_PLACE, None, 0.01, 0.25, 0.01, None, None
    for compute, values, start, expected in [
        (d3dx9.D3DXComputeNormals, [None], 3, [0, 0, 1]),
        (d3dx9.D3DXComputeTangent, [0, 0, 0, 0, None], 9, [1, 0, 0]),
        (d3dx9.D3DXComputeTangentFrame, [0], 9, [1, 0, 0]),
        (d3dx9.D3DXComputeTangentFrameEx, frame, 6, [1, 0, 0]),
    ]:
        flat = made("ID3DXMesh", new_mesh(device, "Polygon", 1.0, 4)[0].CloneMesh, D3DXMESH_MANAGED, elements, device)
        rows = (c_float * 14 * 5).from_address(got(c_void_p, flat.LockVertexBuffer, 0))
        for row in rows:
            row[12:], row[start : start + 3] = row[:2], [0, 0, 0]
        flat.UnlockVertexBuffer()
        compute(flat, *values)
        row = (c_float * 14).from_address(got(c_void_p, flat.LockVertexBuffer, 0))
        assert [round(each, 4) for each in row[start : start + 3]] == expected


Material = struct(colours=D3DMATERIAL9, texture=c_char_p)
Default = struct(name=c_char_p, type=c_uint32, size=c_uint32, value=c_void_p)
Instance = struct(file=c_char_p, count=c_uint32, defaults=POINTER(Default))


@once
def test_meshes_through_files():
    device, folder, gloss = new_device(), tempfile.TemporaryDirectory(), floats(0.5)
    mesh, adjacency = new_mesh(device)
    defaults = (Default * 1)((b"Gloss", D3DXEDT_FLOATS, 4, addressof(gloss)))
    surface = byref(Material(D3DMATERIAL9(Power=8), b"wood.bmp")), byref(Instance(b"shiny.fx", 1, defaults)), 1
    loads = []
    for form, encode in FORMS:
        path = encode(f"{folder.name}/{form}.x")
        getattr(d3dx9, f"D3DXSaveMeshToX{form}")(path, mesh, adjacency, *surface, D3DXF_FILEFORMAT_TEXT)
        loads.append((form, path))
    with open(path, "rb") as file:
        loads.append(("InMemory", file.read(), file.tell()))
    for name, *source in loads:
        materials, instances, count = Com("ID3DXBuffer"), Com("ID3DXBuffer"), c_uint32()
        load, outs = getattr(d3dx9, f"D3DXLoadMeshFromX{name}"), (None, materials.out, instances.out, byref(count))
        assert made("ID3DXMesh", load, *source, D3DXMESH_MANAGED, device, *outs).GetNumFaces() == 12
        material = Material.from_address(materials.GetBufferPointer().value)
        instance = Instance.from_address(instances.GetBufferPointer().value)
        assert (count.value, material.colours.Power, material.texture) == (1, 8, b"wood.bmp")
        assert (instance.file, instance.count, instance.defaults[0].name) == (b"shiny.fx", 1, b"Gloss")
        assert string_at(instance.defaults[0].value, instance.defaults[0].size) == bytes(gloss)
    folder.cleanup()


def stream_over(file):
    def read(this, data, size, count):
        count[0] = len(piece := file.read(size))
        return memmove(data, piece, len(piece)) and 0

    prototype = CFUNCTYPE(c_int32, c_void_p, c_void_p, c_uint32, POINTER(c_uint32))
    return implemented(
        None, None, None, prototype(read), prototype(lambda _, data, size, count: file.write(string_at(data, size)) * 0)
    )


@once
def test_levels_of_detail():
    device, options, room = new_device(), D3DXMESH_MANAGED, (c_uint32 * 400)()
    mesh, adjacency = new_mesh(device, "Sphere", 1.0, 6, 5)
    weights, fvf = floats(*[2] * mesh.GetNumVertices()), mesh.GetFVF()
    assert (
        made("ID3DXMesh", d3dx9.D3DXSimplifyMesh, mesh, adjacency, None, weights, 20, D3DXMESHSIMP_FACE).GetNumFaces()
        == 20
    )
    simpler = made("ID3DXSPMesh", d3dx9.D3DXCreateSPMesh, mesh, adjacency, byref(D3DXATTRIBUTEWEIGHTS(3)), weights)
    simpler.ReduceFaces(40), simpler.ReduceVertices(12)
    assert (simpler.GetMaxFaces(), simpler.GetMaxVertices(), simpler.GetNumFaces(), simpler.GetNumVertices()) == (
        48,
        26,
        20,
        12,
    )
    assert (simpler.GetFVF(), simpler.GetOptions(), got(c_void_p, simpler.GetDevice)) == (fvf, options, device.address)
    assert got(D3DXATTRIBUTEWEIGHTS, simpler.GetVertexAttributeWeights).Position == 3
    assert bytes(got(type(weights), simpler.GetVertexWeights)) == bytes(weights)
    for suffix, shape in [("", layout(simpler)), ("FVF", fvf)]:
        clone = made("ID3DXMesh", getattr(simpler, f"CloneMesh{suffix}"), options, shape, device, room, None)
        assert clone.GetNumFaces() == 20 and max(room[:60]) == 19
        clone = made(
            "ID3DXPMesh", getattr(simpler, f"ClonePMesh{suffix}"), options, shape, device, None, floats(*[0] * 49)
        )
        assert made("ID3DXPMesh", getattr(clone, f"ClonePMesh{suffix}"), options, shape, device).GetMinFaces() == 20
    levels = made("ID3DXPMesh", d3dx9.D3DXGeneratePMesh, mesh, adjacency, None, None, 10, D3DXMESHSIMP_FACE)
    levels.TrimByFaces(12, 46, room, None), levels.TrimByVertices(9, 24, None, room)
    assert (levels.GetMinFaces(), levels.GetMaxFaces(), levels.GetMinVertices(), levels.GetMaxVertices()) == (
        14,
        44,
        9,
        24,
    )
    levels.OptimizeBaseLOD(D3DXMESHOPT_VERTEXCACHE, room)
    levels.SetNumVertices(20), levels.GenerateVertexHistory(room), levels.SetNumFaces(30), levels.GetAdjacency(room)
    assert (
        max(room[:90]) == 29
        and made("ID3DXMesh", levels.Optimize, D3DXMESHOPT_COMPACT, None, None, None).GetNumFaces() == 30
    )
    stream = stream_over(file := io.BytesIO())
    levels.Save(stream, byref(Material(texture=b"wood.bmp")), None, 1)
    file.seek(0)
    count = c_uint32()
    assert (
        made(
            "ID3DXPMesh", d3dx9.D3DXCreatePMeshFromStream, stream, options, device, None, None, byref(count)
        ).GetMaxFaces()
        == 44
    )


@once
def test_skins():
    device = new_device()
    mesh, adjacency = new_mesh(device, "Polygon", 1.0, 3)
    assert made("ID3DXSkinInfo", d3dx9.D3DXCreateSkinInfo, 4, layout(mesh), 1).GetFVF() == mesh.GetFVF()
    skin = made("ID3DXSkinInfo", d3dx9.D3DXCreateSkinInfoFVF, 4, D3DFVF_XYZ, 2)
    for bone in range(2):
        skin.SetBoneInfluence(bone, 4, dwords(3, 2, 1, 0), floats(*[0.5] * 4))
    skin.SetBoneVertexInfluence(1, 0, 0.25)
    skin.SetMinBoneInfluence(0.125)
    skin.SetBoneName(1, b"arm")
    skin.SetBoneOffsetMatrix(1, byref(D3DXMatrixScaling(2, 2, 2)))
    skin.Remap(4, dwords(0, 1, 2, 3))
    skin = made("ID3DXSkinInfo", skin.Clone)
    assert (skin.GetNumBones(), skin.GetNumBoneInfluences(1), skin.GetMinBoneInfluence()) == (2, 4, 0.125)
    assert (
        string_at(skin.GetBoneName(1)) == b"arm" and D3DXMATRIX.from_address(skin.GetBoneOffsetMatrix(1).value)._11 == 2
    )
    index, weights = got(c_uint32, skin.FindBoneVertexInfluenceIndex, 1, 3), floats(*[0] * 4)
    assert got(c_uint32 * 4, skin.GetBoneInfluence, 1, OUT, weights)[index] == 3 and weights[index] == 0.25
    assert got(c_float, skin.GetBoneVertexInfluence, 1, index, OUT, None) == 0.25
    assert got(c_uint32, skin.GetMaxVertexInfluences) == 2
    assert got(c_uint32, skin.GetMaxFaceInfluences, made("IDirect3DIndexBuffer9", mesh.GetIndexBuffer), 3) == 2
    bones, moved = (D3DXMATRIX * 2)(D3DXMatrixIdentity(), D3DXMatrixTranslation(8, 0, 0)), floats(*[0] * 12)
    skin.UpdateSkinnedMesh(bones, None, floats(*[0] * 12), moved)
    assert moved[::3] == [4, 4, 4, 2]
    skin.SetFVF(mesh.GetFVF())
    skin.SetDeclaration(layout(skin))
    Combination = struct(numbers=c_uint32 * 5, bones=POINTER(c_uint32))
    for convert, *palette in [(skin.ConvertToIndexedBlendedMesh, 2), (skin.ConvertToBlendedMesh,)]:
        combinations, count = Com("ID3DXBuffer"), c_uint32()
        outs = None, None, None, None, byref(count), combinations.out
        blended = made("ID3DXMesh", convert, mesh, D3DXMESH_MANAGED, *palette, adjacency, *outs)
        combination = Combination.from_address(combinations.GetBufferPointer().value)
        assert (count.value, combination.numbers[2], sorted(combination.bones[:2])) == (1, 3, [0, 1])
    again = made("ID3DXSkinInfo", d3dx9.D3DXCreateSkinInfoFromBlendedMesh, blended, 2, byref(combination))
    assert again.GetNumBoneInfluences(0) == again.GetNumBoneInfluences(1) == 4


def test_every_row_is_called():
    others = (
        "IUnknown|IDirect3D|Effect|Shader|ConstantTable|MatrixStack|D3DX(Color|Fresnel|Float|Matrix|Plane|Quat|Vec|SH)"
    )
    sections = [name for name in table() if name.startswith("ID3DX") and not re.search(others, name)]
    assert_covers(globals(), "d3dx9", *sections, functions=lambda name: not re.search(others, name))
