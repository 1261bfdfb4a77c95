"""Pools, copies between images, render targets and multisampling."""

import pytest
from drawing import *

ARGB, DEFAULT, MANAGED, SYSTEM = D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT, D3DPOOL_MANAGED, D3DPOOL_SYSTEMMEM
FOUR = [[RED, GREEN], [BLUE, YELLOW]]


@pytest.mark.parametrize(
    ("pool", "usage"), [(MANAGED, 0), (SYSTEM, 0), (D3DPOOL_SCRATCH, 0), (DEFAULT, D3DUSAGE_DYNAMIC)]
)
def test_lockable_textures_keep_what_was_written(device, pool, usage):
    assert contents(new_texture(device, FOUR, pool, usage).GetSurfaceLevel(0)).tolist() == FOUR


def test_other_images_of_the_default_pool_cannot_be_locked(device):
    textures = device.CreateTexture(4, 4, 1, 0, ARGB, DEFAULT), target_texture(device)
    surfaces = new_target(device), device.GetBackBuffer(0, 0, 0), device.GetDepthStencilSurface()
    for surface in (*surfaces, *(texture.GetSurfaceLevel(0) for texture in textures)):
        with refused("LockRect", "not lockable"):
            surface.LockRect(None, 0)


def test_level_descriptions(device):
    texture = device.CreateTexture(20, 3, 0, 0, D3DFMT_L8, MANAGED)
    sizes = [(level.Width, level.Height) for level in map(texture.GetLevelDesc, range(texture.GetLevelCount()))]
    assert sizes == [(20, 3), (10, 1), (5, 1), (2, 1), (1, 1)]
    assert bytes(texture.GetLevelDesc(1)) == pack(D3DFMT_L8, D3DRTYPE_SURFACE, 0, MANAGED, 0, 0, 10, 1)
    volume = device.CreateVolumeTexture(2, 4, 8, 0, 0, ARGB, SYSTEM)
    assert (volume.GetLevelCount(), bytes(volume.GetLevelDesc(2))) == (
        4,
        pack(ARGB, D3DRTYPE_VOLUME, 0, SYSTEM, 1, 1, 2),
    )


@pytest.mark.parametrize(("pool", "usage"), [(MANAGED, 0), (DEFAULT, D3DUSAGE_DYNAMIC)])
def test_a_draw_keeps_the_texels_that_it_had(device, pool, usage):
    texture = new_texture(device, [[RED]], pool, usage)
    show(device, texture, rect=(0, 0, 8, 16))
    paint(texture, [[GREEN]], flags=D3DLOCK_DISCARD)
    show(device, texture, rect=(8, 0, 16, 16))
    assert quarters(device) == [RED, GREEN] * 2


def test_a_managed_texture_takes_a_write_when_it_is_declared_or_evicted(device):
    texture = new_texture(device, solid(RED, 2))
    show(device, texture)
    paint(texture, solid(GREEN, 2), flags=D3DLOCK_NO_DIRTY_UPDATE)
    show(device, texture)
    assert colors(device) == {RED}
    texture.AddDirtyRect((1, 0, 2, 1))
    show(device, texture)
    assert quarters(device)[1] == GREEN
    device.EvictManagedResources()
    show(device, texture)
    assert colors(device) == {GREEN}


def test_update_texture_copies_dirty_regions_once(device):
    source, target = new_texture(device, solid(RED, 2), SYSTEM), device.CreateTexture(2, 2, 1, 0, ARGB, DEFAULT)
    device.UpdateTexture(source, target)
    paint(source, solid(GREEN, 2), flags=D3DLOCK_NO_DIRTY_UPDATE)
    device.UpdateTexture(source, target)
    show(device, target)
    assert colors(device) == {RED}
    source.AddDirtyRect((1, 0, 2, 1))
    paint(source, [[BLUE]], rect=(0, 1, 1, 2))
    device.UpdateTexture(source, target)
    show(device, target)
    assert quarters(device) == [RED, GREEN, BLUE, RED]


def test_update_texture_matches_levels_from_the_bottom(device):
    source, target = device.CreateTexture(4, 4, 0, 0, ARGB, SYSTEM), device.CreateTexture(2, 2, 0, 0, ARGB, DEFAULT)
    for level, color in enumerate((RED, GREEN, BLUE)):
        paint(source, solid(color, 4 >> level), level)
    device.UpdateTexture(source, target)
    assert sample(device, target, 0, 0, 0) == GREEN
    sampler_states(device, MIPFILTER=D3DTEXF_POINT, MAXMIPLEVEL=1)
    assert sample(device, target, 0, 0, 0) == BLUE


def test_update_surface_places_a_rectangle_among_draws(device):
    fill(device, WHITE)
    device.UpdateSurface(new_surface(device, FOUR), (1, 0, 2, 2), device.GetRenderTarget(0), (5, 7))
    fill(device, RED, (0, 0, 1, 1))
    assert [covered(device, color) for color in (GREEN, YELLOW, RED, BLACK)] == [{(5, 7)}, {(5, 8)}, {(0, 0)}, set()]


def test_a_lockable_target_mixes_draws_and_writes(device):
    target = device.CreateRenderTarget(SIZE, SIZE, ARGB, 0, 0, True)
    device.SetRenderTarget(0, target)
    fill(device, RED)
    write_rows(target.LockRect((8, 0, 16, 16), 0), solid(GREEN, 8, 16))
    target.UnlockRect()
    fill(device, BLUE, (8, 8, 16, 16))
    assert contents(target)[4::8, 4::8].tolist() == [[RED, GREEN], [RED, BLUE]]


def test_a_lockable_depth_surface_is_read_and_written(device):
    depth = device.CreateDepthStencilSurface(SIZE, SIZE, D3DFMT_D16_LOCKABLE, 0, 0, False)
    device.SetDepthStencilSurface(depth)
    write_rows(depth.LockRect(None, 0), [b"\xff\xff" * 8 + b"\0\0" * 8] * SIZE)
    depth.UnlockRect()
    fill(device, RED, z=0.2)
    assert contents(depth, "u2")[0, 7:9].tolist() == pytest.approx([0.2 * 65535, 0], abs=1)


def test_stretch_rect_scales_and_ignores_the_state(device):
    render_states(device, SCISSORTESTENABLE=True, COLORWRITEENABLE=0, ALPHABLENDENABLE=True, SRCBLEND=D3DBLEND_ZERO)
    device.SetScissorRect((0, 0, 1, 1))
    fill(device, RED)
    source, target = new_surface(device, FOUR, DEFAULT), device.GetRenderTarget(0)
    device.StretchRect(source, (0, 1, 2, 2), target, (2, 3, 10, 6), D3DTEXF_POINT)
    assert (covered(device, BLUE), covered(device, YELLOW)) == (area(2, 3, 6, 6), area(6, 3, 10, 6))
    device.StretchRect(source, None, target, (0, 0, 1, 1), D3DTEXF_LINEAR)
    assert pixel(device, 0, 0) == near(rgba(0.5, 0.5, 0.25))


@pytest.mark.parametrize(
    ("pixel_format", "expected"), [(D3DFMT_X8R8G8B8, RED), (D3DFMT_R5G6B5, RED), (ARGB, 0x00FF0000)]
)
def test_color_fill_and_stretch_rect_convert_formats(device, pixel_format, expected):
    surface = device.CreateOffscreenPlainSurface(4, 4, pixel_format, DEFAULT)
    device.ColorFill(surface, None, BLUE)
    device.ColorFill(surface, (2, 0, 4, 2), 0x00FF0000)
    device.StretchRect(surface, None, device.GetRenderTarget(0), None, D3DTEXF_NONE)
    assert quarters(device) == [BLUE, expected, BLUE, BLUE]


def test_copies_follow_the_rules_of_pools_and_formats(device):
    target, memory = device.GetRenderTarget(0), new_surface(device, FOUR)
    plain, level = (
        new_surface(device, FOUR, DEFAULT),
        device.CreateTexture(2, 2, 1, 0, ARGB, DEFAULT).GetSurfaceLevel(0),
    )
    for method, arguments, cause in (
        ("GetRenderTargetData", (target, plain), "D3DPOOL_SYSTEMMEM"),
        ("GetRenderTargetData", (target, memory), "16x16"),
        ("GetRenderTargetData", (new_target(device, 2, D3DFMT_R5G6B5), memory), "formats"),
        ("GetRenderTargetData", (new_target(device, 2, samples=4), memory), "multisampled"),
        ("UpdateSurface", (plain, None, target, None), "D3DPOOL_SYSTEMMEM"),
        ("UpdateSurface", (memory, None, target, (15, 0)), "pDestPoint"),
        ("UpdateTexture", (new_texture(device, FOUR), target_texture(device, 2)), "D3DPOOL_SYSTEMMEM"),
        ("StretchRect", (memory, None, target, None, 0), "D3DPOOL_DEFAULT"),
        ("StretchRect", (target, None, level, None, 0), "render target"),
        ("StretchRect", (plain, (0, 0, 3, 2), target, None, 0), "pSourceRect"),
        ("StretchRect", (target, None, target, None, 0), "overlap"),
        ("ColorFill", (memory, None, RED), "D3DPOOL_DEFAULT"),
        ("ColorFill", (level, None, RED), "render target"),
    ):
        with refused(method, cause):
            getattr(device, method)(*arguments)


def test_a_new_target_resets_the_viewport_and_shares_a_larger_depth_surface(device):
    fill(device, RED, (0, 0, 4, 16), z=0.25)
    device.SetViewport((1, 1, 2, 2, 0.25, 0.5))
    device.SetRenderTarget(0, new_target(device, 8))
    assert (bytes(device.GetViewport()), bytes(device.GetScissorRect())) == (
        pack(0, 0, 8, 8, 0.0, 1.0),
        pack(0, 0, 8, 8),
    )
    device.Clear(0, None, D3DCLEAR_TARGET, BLACK, 1.0, 0)
    fill(device, GREEN)
    assert covered(device) == area(4, 0, 8, 8)


def test_several_targets_are_cleared_together_and_masked_apart(device):
    # ps_2_0: mov oC0, c0; mov oC1, c1; mov oC2, c1
    moves = [(0x02000001, 0x800F0800 + target, 0xA0E40000 + min(target, 1)) for target in range(3)]
    targets = [new_target(device) for _ in range(3)]
    for index, target in enumerate(targets):
        device.SetRenderTarget(index, target)
    clear(device, BLUE)
    device.SetPixelShader(device.CreatePixelShader(pack(0xFFFF0200, moves, 0xFFFF)))
    device.SetPixelShaderConstantF(0, floats(1, 0, 0, 1, 1, 1, 0, 1), 2)
    render_states(device, COLORWRITEENABLE2=D3DCOLORWRITEENABLE_GREEN)
    fill(device, WHITE)
    assert [colors(device, target) for target in targets] == [{RED}, {YELLOW}, {CYAN}]


def test_drawing_to_a_level_of_a_cube_face(device):
    cube, back = device.CreateCubeTexture(16, 2, D3DUSAGE_RENDERTARGET, ARGB, DEFAULT), device.GetRenderTarget(0)
    for face in range(6):
        device.ColorFill(cube.GetCubeMapSurface(face, 0), None, BLUE)
        device.SetRenderTarget(0, cube.GetCubeMapSurface(face, 1))
        clear(device, RED | face)
        fill(device, GREEN | face, (0, 0, 8, 4))
    device.SetRenderTarget(0, back)
    assert sample(device, cube, 0, 0.5, -1) == BLUE
    sampler_states(device, MIPFILTER=D3DTEXF_POINT, MAXMIPLEVEL=1)
    directions = (0, 0.5, -1), (0, -0.5, -1), (-1, 0.5, 0)
    assert [sample(device, cube, *direction) for direction in directions] == [GREEN | 5, RED | 5, GREEN | 1]


def test_a_draw_that_samples_its_own_target_sees_it_as_it_was(device):
    texture = target_texture(device)
    device.SetRenderTarget(0, texture.GetSurfaceLevel(0))
    clear(device, RED)
    fill(device, GREEN, (0, 0, 8, 8))
    show(device, texture, (1, 0, 0, 1))
    show(device, texture, (0, 1, 1, 0))
    assert quarters(device) == [RED, RED, RED, GREEN]


def test_a_depth_surface_is_copied_with_stretch_rect(device):
    fill(device, RED, (0, 0, 8, 16), z=0.25)
    copy = device.CreateDepthStencilSurface(SIZE, SIZE, D3DFMT_D24S8, 0, 0, False)
    device.StretchRect(device.GetDepthStencilSurface(), None, copy, None, D3DTEXF_NONE)
    device.SetDepthStencilSurface(copy)
    fill(device, GREEN)
    assert quarters(device) == [RED, GREEN] * 2


@pytest.fixture
def multisampled(device):
    device.Reset(parameters(MultiSampleType=D3DMULTISAMPLE_4_SAMPLES))
    clear(device)
    return device


def resolved(device, size=SIZE, pixel_format=ARGB, rect=None):
    plain = new_target(device, size, pixel_format)
    device.StretchRect(device.GetRenderTarget(0), rect, plain, None, D3DTEXF_NONE)
    return read(device, plain) | BLACK


@pytest.mark.parametrize(("antialias", "edge"), [(True, 0.5), (False, 1)])
def test_multisampling_shades_an_edge_by_its_coverage(multisampled, antialias, edge):
    render_states(multisampled, MULTISAMPLEANTIALIAS=antialias)
    fill(multisampled, WHITE, (4.5, 0, 16, 16))
    assert resolved(multisampled)[8, 3:6].tolist() == [BLACK, near(grey(edge)), WHITE]


@pytest.mark.parametrize("mask", [0b0000, 0b0100, 0b1011])
def test_the_sample_mask_limits_draws_but_not_clears(multisampled, mask):
    render_states(multisampled, MULTISAMPLEMASK=mask)
    fill(multisampled, WHITE)
    assert int(resolved(multisampled)[8, 8]) == near(grey(mask.bit_count() / 4))
    multisampled.Clear(1, [(4, 4, 12, 12)], D3DCLEAR_TARGET, RED, 1.0, 0)
    assert resolved(multisampled)[8, 8] == RED


def test_each_sample_has_its_own_depth(multisampled):
    fill(multisampled, RED, (4.5, 0, 16, 16), z=0.25)
    fill(multisampled, BLUE)
    assert resolved(multisampled)[8, 3:6].tolist() == [BLUE, near(rgba(0.5, 0, 0.5)), RED]


def test_a_resolve_can_crop_scale_and_convert(multisampled):
    fill(multisampled, WHITE, (4.5, 0, 16, 16))
    row = resolved(multisampled, 6, D3DFMT_X8R8G8B8, (3, 5, 6, 8))[0]
    assert row.tolist() == [BLACK, BLACK, near(grey(0.5)), near(grey(0.5)), WHITE, WHITE]


def test_stretch_rect_fills_a_multisampled_target(multisampled):
    source = new_surface(multisampled, FOUR, DEFAULT)
    multisampled.StretchRect(source, (0, 0, 2, 1), multisampled.GetRenderTarget(0), (0, 8, 16, 16), D3DTEXF_POINT)
    assert resolved(multisampled)[4::8, 4::8].tolist() == [[BLACK, BLACK], [RED, GREEN]]
    assert surface_to_array(multisampled)[12, 12].tolist() == [0, 255, 0, 255]


def test_a_surface_as_an_array_and_as_a_png(device, tmp_path):
    import PIL.Image

    fill(device, 0x44112233, (0, 0, 4, 2))
    save_png(device.GetRenderTarget(0), tmp_path / "frame.png")
    assert surface_to_array(device)[1:3, 3].tolist() == [[0x11, 0x22, 0x33, 0x44], [0, 0, 0, 255]]
    with PIL.Image.open(tmp_path / "frame.png") as picture:
        assert (picture.size, picture.getpixel((3, 1))) == ((SIZE, SIZE), (0x11, 0x22, 0x33))


def test_a_mip_chain_is_drawn_level_by_level_from_itself(device):
    texture = target_texture(device, levels=3)
    device.SetRenderTarget(0, texture.GetSurfaceLevel(0))
    clear(device, RED)
    fill(device, GREEN, (0, 0, 8, 16))
    for level in (1, 2):
        device.SetRenderTarget(0, texture.GetSurfaceLevel(level))
        sampler_states(device, MIPFILTER=D3DTEXF_POINT, MIPMAPLODBIAS=-9.0, MAXMIPLEVEL=level - 1)
        show(device, texture, rect=(0, 0, SIZE >> level, SIZE >> level))
    assert read(device)[0].tolist() == [GREEN, GREEN, RED, RED]


def test_update_texture_copies_cubes_and_volumes(device):
    cubes = [device.CreateCubeTexture(1, 1, 0, ARGB, pool) for pool in (SYSTEM, DEFAULT)]
    volumes = [device.CreateVolumeTexture(1, 1, 2, 1, 0, ARGB, pool) for pool in (SYSTEM, DEFAULT)]
    for color in (RED, GREEN):
        write_rows(cubes[0].LockRect(D3DCUBEMAP_FACE_POSITIVE_Z, 0, None, 0), [[color]])
        cubes[0].UnlockRect(D3DCUBEMAP_FACE_POSITIVE_Z, 0)
        volumes[0].LockBox(0, (0, 0, 1, 1, 1, 2), 0).pBits[:4] = pack(color)
        volumes[0].UnlockBox(0)
        for source, target in (cubes, volumes):
            device.UpdateTexture(source, target)
            assert sample(device, target, 0, 0, 0.75) == color


@pytest.mark.parametrize("filter_type", [D3DTEXF_POINT, D3DTEXF_LINEAR])
def test_update_texture_renews_automatic_levels_with_their_filter(device, filter_type):
    target = device.CreateTexture(2, 2, 0, D3DUSAGE_AUTOGENMIPMAP, ARGB, DEFAULT)
    target.SetAutoGenFilterType(filter_type)
    device.UpdateTexture(new_texture(device, FOUR, SYSTEM), target)
    sampler_states(device, MIPFILTER=D3DTEXF_POINT, MAXMIPLEVEL=1)
    expected = [near(rgba(0.5, 0.5, 0.25))] if filter_type == D3DTEXF_LINEAR else [RED, GREEN, BLUE, YELLOW]
    assert sample(device, target, 0.5, 0.5, 0) in expected


def test_a_multisampled_depth_surface_is_resolved_by_stretch_rect(multisampled):
    fill(multisampled, RED, (0, 0, 8, 16), z=0.25)
    depth = multisampled.CreateDepthStencilSurface(SIZE, SIZE, D3DFMT_D24S8, 0, 0, False)
    multisampled.StretchRect(multisampled.GetDepthStencilSurface(), None, depth, None, D3DTEXF_NONE)
    multisampled.SetRenderTarget(0, new_target(multisampled))
    multisampled.SetDepthStencilSurface(depth)
    fill(multisampled, GREEN)
    assert covered(multisampled, GREEN) == area(8, 0, 16, 16)


@pytest.mark.parametrize(("size", "samples"), [(8, 0), (SIZE, 4)])
def test_a_depth_surface_that_does_not_fit_the_target_is_left_out(device, size, samples):
    device.SetDepthStencilSurface(device.CreateDepthStencilSurface(size, size, D3DFMT_D24S8, samples, 0, False))
    clear(device, z=0.0)
    fill(device, GREEN)
    assert colors(device) == {GREEN}


def test_drawing_to_a_target_and_sampling_it_in_turn(device):
    texture, back = target_texture(device), device.GetRenderTarget(0)
    for left, color in ((0, RED), (8, GREEN)):
        device.SetTexture(0, None)
        device.SetRenderTarget(0, texture.GetSurfaceLevel(0))
        fill(device, color, (0, 0, 16, 8))
        device.SetRenderTarget(0, back)
        show(device, texture, rect=(left, 0, left + 8, 16))
    assert quarters(device)[:2] == [RED, GREEN]


def test_preloading_and_generating_levels_ahead_change_no_picture(device):
    texture = new_texture(device, FOUR, usage=D3DUSAGE_AUTOGENMIPMAP)
    texture.PreLoad()
    paint(texture, [[BLACK]])
    texture.GenerateMipSubLevels()
    sampler_states(device, MIPFILTER=D3DTEXF_POINT, MAXMIPLEVEL=1)
    assert texture.GetAutoGenFilterType() == D3DTEXF_LINEAR
    assert sample(device, texture, 0.5, 0.5, 0) == near(rgba(0.25, 0.5, 0.25))


def test_a_volume_is_written_through_its_level_and_declared_dirty(device):
    texture = device.CreateVolumeTexture(1, 1, 2, 1, 0, ARGB, MANAGED)
    show(device, texture)
    volume = texture.GetVolumeLevel(0)
    volume.LockBox((0, 0, 1, 1, 1, 2), D3DLOCK_NO_DIRTY_UPDATE).pBits[:4] = pack(GREEN)
    volume.UnlockBox()
    texture.AddDirtyBox((0, 0, 1, 1, 1, 2))
    assert sample(device, texture, 0, 0, 0.75) == GREEN
