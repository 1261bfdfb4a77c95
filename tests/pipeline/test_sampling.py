"""Sampler states, texture coordinates and the stage operations that link two stages."""

import math

import pytest
from drawing import *

STRIPES = [RED, GREEN, BLUE, WHITE]
LETTERS = {"r": RED, "g": GREEN, "b": BLUE, "w": WHITE, ".": MAGENTA}
LEVEL_COLORS = [RED, GREEN, BLUE, YELLOW, CYAN]
ADDRESS_MODES = {  # From -2 to 2
    D3DTADDRESS_WRAP: "rgbwrgbwrgbwrgbw",
    D3DTADDRESS_MIRROR: "rgbwwbgrrgbwwbgr",
    D3DTADDRESS_CLAMP: "rrrrrrrrrgbwwwww",
    D3DTADDRESS_BORDER: "........rgbw....",
    D3DTADDRESS_MIRRORONCE: "wwwwwbgrrgbwwwww",
}


def new_volume(device, slices):
    volume = device.CreateVolumeTexture(1, 1, len(slices), 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    locked = volume.LockBox(0, None, 0)
    for z, color in enumerate(slices):
        locked.pBits[z * locked.SlicePitch : z * locked.SlicePitch + 4] = pack(color)
    volume.UnlockBox(0)
    return volume


@pytest.mark.parametrize("mode", ADDRESS_MODES)
@pytest.mark.parametrize("axis", "UVW")
def test_address_modes(device, mode, axis):
    textures = {"U": [STRIPES], "V": [[color] for color in STRIPES]}
    device.SetTexture(0, new_texture(device, textures[axis]) if axis in textures else new_volume(device, STRIPES))
    sampler_states(device, BORDERCOLOR=MAGENTA, **{f"ADDRESS{axis}": mode})
    coordinates = [[float(end) if each == axis else 0.5 for each in "UVW"] for end in (-2, 2, -2, 2)]
    draw(device, TEXTURED | D3DFVF_TEXCOORDSIZE3(0), list(zip(quad(), coordinates, strict=True)))
    assert read(device)[8].tolist() == [LETTERS[letter] for letter in ADDRESS_MODES[mode]]


@pytest.mark.parametrize("pixel_format", [D3DFMT_A8R8G8B8, D3DFMT_A4R4G4B4, D3DFMT_DXT5])
def test_the_border_colour_has_four_channels(device, pixel_format):
    sampler_states(device, ADDRESSU=D3DTADDRESS_BORDER, BORDERCOLOR=0x11223344)
    assert sample(device, device.CreateTexture(4, 4, 1, 0, pixel_format, D3DPOOL_MANAGED), 2, 0.5, 0) == 0x11223344


@pytest.mark.parametrize(("magnify", "expected"), [(D3DTEXF_POINT, 0), (D3DTEXF_LINEAR, 5 / 16)])
def test_magnification(device, magnify, expected):
    sampler_states(device, MAGFILTER=magnify)
    show(device, new_texture(device, [[BLACK, WHITE]]))
    assert pixel(device, 6) == near(grey(expected))


@pytest.mark.parametrize("minify", [D3DTEXF_POINT, D3DTEXF_LINEAR])
def test_minification(device, minify):
    sampler_states(device, MINFILTER=minify)
    show(device, new_texture(device, [[BLACK, WHITE] * 16]), uv=(-1 / 128, 0, 1 - 1 / 128, 1))
    assert pixel(device) == near(grey(0.25 if minify == D3DTEXF_LINEAR else 0))


def mip_chain(device, pool=D3DPOOL_MANAGED):
    texture = device.CreateTexture(SIZE, SIZE, 0, 0, D3DFMT_A8R8G8B8, pool)
    for level, color in enumerate(LEVEL_COLORS):
        paint(texture, solid(color, SIZE >> level), level)
    return texture


@pytest.mark.parametrize(
    ("states", "repeats", "level"),
    [
        *(({}, 2**level, level) for level in range(5)),
        ({}, 100, 4),
        ({"MIPFILTER": D3DTEXF_NONE}, 4, 0),
        ({"MIPMAPLODBIAS": 2.0}, 2, 3),
        ({"MIPMAPLODBIAS": -1.0}, 4, 1),
        ({"MAXMIPLEVEL": 2}, 1, 2),
        ({"MAXMIPLEVEL": 2}, 8, 3),
        ({"MAXMIPLEVEL": 99}, 1, 4),
    ],
)
def test_the_mip_level_follows_the_size_on_screen(device, states, repeats, level):
    sampler_states(device, **{"MIPFILTER": D3DTEXF_POINT} | states)
    show(device, mip_chain(device), (0, 0, repeats, repeats))
    assert colors(device) == {LEVEL_COLORS[level]}


def test_a_linear_mip_filter_mixes_two_levels(device):
    sampler_states(device, MIPFILTER=D3DTEXF_LINEAR, MIPMAPLODBIAS=0.5)
    show(device, mip_chain(device), (0, 0, 2, 2))
    assert pixel(device) == near(rgba(0, 0.5, 0.5), 2)


def test_a_short_mip_chain_ends_at_its_last_level(device):
    texture = device.CreateTexture(SIZE, SIZE, 2, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    paint(texture, solid(GREEN, SIZE // 2), 1)
    sampler_states(device, MIPFILTER=D3DTEXF_LINEAR)
    show(device, texture, (0, 0, 16, 16))
    assert colors(device) == {GREEN}


@pytest.mark.parametrize("mip_filter", [D3DTEXF_NONE, D3DTEXF_POINT])
def test_set_lod_hides_the_larger_levels(device, mip_filter):
    texture = mip_chain(device)
    sampler_states(device, MIPFILTER=mip_filter)
    show(device, texture, rect=(0, 0, 16, 16))
    assert texture.SetLOD(2) == 0
    show(device, texture, (0, 0, 0.5, 1), (8, 0, 16, 16))
    assert quarters(device) == [RED, BLUE, RED, BLUE]
    assert (texture.SetLOD(99), texture.GetLOD()) == (2, 4)
    texture.SetLOD(0)
    show(device, texture)
    assert colors(device) == {RED}


@pytest.mark.parametrize("pool", [D3DPOOL_MANAGED, D3DPOOL_DEFAULT])
def test_automatic_mip_levels_follow_each_lock(device, pool):
    usage = D3DUSAGE_AUTOGENMIPMAP | (D3DUSAGE_DYNAMIC if pool == D3DPOOL_DEFAULT else 0)
    texture = device.CreateTexture(4, 4, 0, usage, D3DFMT_A8R8G8B8, pool)
    assert texture.GetLevelCount() == 1
    sampler_states(device, MIPFILTER=D3DTEXF_POINT)
    for color, average in ((RED, 0xFF800000), (BLUE, 0xFF000080)):
        paint(texture, [[color, BLACK] * 2] * 4)
        show(device, texture, (0, 0, 16, 16))
        assert pixel(device) == near(average)


def test_automatic_mip_levels_follow_rendering(device):
    texture, back = target_texture(device, levels=0, usage=D3DUSAGE_AUTOGENMIPMAP), device.GetRenderTarget(0)
    sampler_states(device, MIPFILTER=D3DTEXF_POINT)
    for color, average in ((RED, 0xFF400000), (BLUE, 0xFF000040)):
        device.SetTexture(0, None)
        device.SetRenderTarget(0, texture.GetSurfaceLevel(0))
        clear(device)
        fill(device, color, (0, 0, 8, 8))
        device.SetRenderTarget(0, back)
        show(device, texture, (0, 0, 16, 16))
        assert pixel(device) == near(average)


def test_srgb_reads_decode_colour_but_not_alpha(device):
    sampler_states(device, SRGBTEXTURE=True)
    show(device, new_texture(device, [[0x80BC16FF]]))
    assert pixel(device) == near(0x808002FF)


def test_cube_faces_lie_as_documented(device):
    cube = device.CreateCubeTexture(2, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    for face in range(6):
        write_rows(cube.LockRect(face, 0, None, 0), [[BLACK, GREEN | face], [BLACK, BLACK]])
        cube.UnlockRect(face, 0)
    top_right_corners = (2, 1, -1), (-2, 1, 1), (1, 2, -1), (1, -2, 1), (1, 1, 2), (-1, 1, -2)
    assert [sample(device, cube, *corner) for corner in top_right_corners] == [GREEN | face for face in range(6)]


def coordinate_map(device):
    """A texture whose red is u and whose green is v."""
    return new_texture(device, [[rgba((x + 0.5) / 64, (y + 0.5) / 64, 0) for x in range(64)] for y in range(64)])


def at_uv(u, v):
    return near(rgba(u, v, 0), 3)


@pytest.mark.parametrize(
    ("wrap", "u", "v"),
    [(0, 0.65, 0.65), (D3DWRAP_U, 0.9, 0.65), (D3DWRAP_V, 0.65, 0.9), (D3DWRAP_U | D3DWRAP_V, 0.9, 0.9)],
)
def test_wrap_states_interpolate_the_short_way_round(device, wrap, u, v):
    device.SetTexture(0, coordinate_map(device))
    render_states(device, WRAP0=wrap)
    draw(device, TEXTURED, [(at(x, y), 0.8 - 0.6 * x / 16, 0.8 - 0.6 * y / 16) for y in (0, 16) for x in (0, 16)])
    assert pixel(device, 4, 4) == at_uv(u, v)


def test_a_wrap_state_belongs_to_a_set_of_coordinates_and_not_to_a_stage(device):
    device.SetTexture(0, coordinate_map(device))
    stage_states(device, 0, TEXCOORDINDEX=1)
    render_states(device, WRAP0=D3DWRAP_V, WRAP1=D3DWRAP_U)
    corners = [(at(x, y), 0.0, 0.0, 0.8 - 0.6 * x / 16, 0.8 - 0.6 * y / 16) for y in (0, 16) for x in (0, 16)]
    draw(device, D3DFVF_XYZRHW | D3DFVF_TEX2, corners)
    assert pixel(device, 4, 4) == at_uv(0.9, 0.65)


NORMAL = np.array([0.36, 0.48, -0.8])
EYE_POSITION = np.array([0.25, 0.125, 0.5])


def reflection(to_viewer):
    return 2 * (to_viewer @ NORMAL) * NORMAL - to_viewer


def sphere_map(r):
    return r / (2 * math.hypot(r[0], r[1], r[2] - 1)) + 0.5


LOCAL, DISTANT = reflection(-EYE_POSITION / np.linalg.norm(EYE_POSITION)), reflection(np.array([0, 0, -1]))


@pytest.mark.parametrize(
    ("mode", "local_viewer", "expected"),
    [
        (D3DTSS_TCI_CAMERASPACENORMAL, True, NORMAL),
        (D3DTSS_TCI_CAMERASPACEPOSITION, True, EYE_POSITION),
        (D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR, True, LOCAL),
        (D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR, False, DISTANT),
        (D3DTSS_TCI_SPHEREMAP, True, sphere_map(LOCAL)),
    ],
)
def test_generated_coordinates(device, mode, local_viewer, expected):
    device.SetTexture(0, coordinate_map(device))
    device.SetTransform(D3DTS_VIEW, translation(*EYE_POSITION))
    render_states(device, LIGHTING=False, LOCALVIEWER=local_viewer)
    stage_states(device, 0, TEXCOORDINDEX=mode)
    draw(device, D3DFVF_XYZ | D3DFVF_NORMAL, [floats(0, 0, 0, *NORMAL)], D3DPT_POINTLIST)
    assert pixel(device, 10, 7) == at_uv(*expected[:2])


@pytest.mark.parametrize(
    ("flags", "expected"),
    [(D3DTTFF_DISABLE, (0.2, 0.4)), (D3DTTFF_COUNT2, (0.9, 0.6)), (D3DTTFF_COUNT3 | D3DTTFF_PROJECTED, (0.45, 0.3))],
)
def test_two_coordinates_are_translated_by_the_third_row(device, flags, expected):
    device.SetTexture(0, coordinate_map(device))
    device.SetTransform(D3DTS_TEXTURE0, [[2, 0, 0, 0], [0, 1, 0, 0], [0.5, 0.2, 2, 0], [7.3, 7.3, 7.3, 1]])
    render_states(device, LIGHTING=False)
    stage_states(device, 0, TEXTURETRANSFORMFLAGS=flags)
    draw(device, D3DFVF_XYZ | D3DFVF_TEX1, [floats(x, y, 0.5, 0.2, 0.4) for x, y in CORNERS])
    assert pixel(device) == at_uv(*expected)


def draw_with_two_stages(device, first, second):
    device.SetTexture(0, first)
    device.SetTexture(1, second)
    draw(device, COLORED | D3DFVF_TEX2, [(corner, 0xFFFF80FF, floats(0.5, 0.5, 0.5, 0.5)) for corner in quad()])
    return pixel(device)


@pytest.mark.parametrize(("operation", "brightness"), [(D3DTOP_BUMPENVMAP, 1), (D3DTOP_BUMPENVMAPLUMINANCE, 0.45)])
def test_a_bump_map_moves_and_dims_the_next_stage(device, operation, brightness):
    bumps = device.CreateTexture(1, 1, 1, 0, D3DFMT_X8L8V8U8, D3DPOOL_MANAGED)
    paint(bumps, [bytes([127, -64 & 255, 102, 0])])  # du = 1, dv = -0.5, luminance = 0.4
    stage_states(device, 0, COLOROP=operation, BUMPENVLSCALE=0.5, BUMPENVLOFFSET=0.25)
    stage_states(device, 0, BUMPENVMAT00=0.4, BUMPENVMAT01=0.1, BUMPENVMAT10=0.2, BUMPENVMAT11=0.6)
    stage_states(device, 1, COLOROP=D3DTOP_SELECTARG1)
    u, v = 0.5 + 0.4 - 0.5 * 0.2, 0.5 + 0.1 - 0.5 * 0.6
    assert draw_with_two_stages(device, bumps, coordinate_map(device)) | BLACK == at_uv(u * brightness, v * brightness)


def test_premodulate_multiplies_current_by_the_next_texture(device):
    stage_states(device, 0, COLOROP=D3DTOP_PREMODULATE, COLORARG1=D3DTA_DIFFUSE)
    stage_states(device, 1, COLOROP=D3DTOP_SELECTARG1, COLORARG1=D3DTA_CURRENT)
    assert draw_with_two_stages(device, None, new_texture(device, [[0xFF4080C0]])) == near(0xFF4040C0)


@pytest.mark.parametrize(
    ("operation", "expected"), [(D3DTOP_SELECTARG2, BLUE), (D3DTOP_SELECTARG1, 0xFFFF80FF), (D3DTOP_ADD, 0xFFFF80FF)]
)
def test_a_stage_without_a_texture_ends_the_cascade_only_if_it_reads_one(device, operation, expected):
    render_states(device, TEXTUREFACTOR=BLUE)
    stage_states(device, 0, COLOROP=operation, COLORARG1=D3DTA_TEXTURE, COLORARG2=D3DTA_DIFFUSE)
    stage_states(device, 1, COLOROP=D3DTOP_SELECTARG1, COLORARG1=D3DTA_TFACTOR)
    assert draw_with_two_stages(device, None, None) == expected


def test_all_eight_stages_sample(device):
    for stage in range(8):
        device.SetTexture(stage, new_texture(device, [[BLACK, BLACK | 1 << stage]]))
        stage_states(device, stage, COLOROP=D3DTOP_ADD if stage else D3DTOP_SELECTARG1)
    draw(device, D3DFVF_XYZRHW | D3DFVF_TEX8, [(corner, [0.75] * 10, 0.25, 0.25, [0.75] * 4) for corner in quad()])
    assert pixel(device) == BLACK | 0b11011111


def test_anisotropy_keeps_detail_across_a_squeezed_texture(device):
    if device.GetDeviceCaps().MaxAnisotropy < 8:
        pytest.skip("the driver has no anisotropic filtering")
    texture = mip_chain(device)
    sampler_states(device, MINFILTER=D3DTEXF_ANISOTROPIC, MAGFILTER=D3DTEXF_LINEAR, MIPFILTER=D3DTEXF_LINEAR)
    show(device, texture, (0, 0, 1, 8))
    assert pixel(device) == near(LEVEL_COLORS[3], 8)
    sampler_states(device, MAXANISOTROPY=8)
    show(device, texture, (0, 0, 1, 8))
    assert pixel(device) == near(LEVEL_COLORS[0], 8)
