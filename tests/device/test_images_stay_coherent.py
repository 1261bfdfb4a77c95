"""After any mix of locks, copies and draws, each image holds what a model in numpy holds, however it is read.

Every channel is 0 or 255, so sRGB conversions change no value, but move textures between storages and twins.
"""

import random

import pytest
from drawing import *

from d3d2gl.d3dx import D3DXAssembleShader

COLORS = BLACK, WHITE, RED, GREEN, BLUE, YELLOW, CYAN, MAGENTA


class Picture:
    def __init__(self, surface, texture=None):
        self.surface, self.texture, self.expected = surface, texture, np.zeros((SIZE, SIZE), "u4")


class Session:
    def __init__(self, device, seed, code):
        self.device, self.dice = device, random.Random(seed)

        def texture(usage, pool):
            made = device.CreateTexture(SIZE, SIZE, 1, usage, code, pool)
            return Picture(made.GetSurfaceLevel(0), made)

        self.managed, self.dynamic = texture(0, D3DPOOL_MANAGED), texture(D3DUSAGE_DYNAMIC, D3DPOOL_DEFAULT)
        self.system = texture(0, D3DPOOL_SYSTEMMEM)
        self.plain = Picture(device.CreateOffscreenPlainSurface(SIZE, SIZE, code, D3DPOOL_DEFAULT))
        self.lockable = Picture(device.CreateRenderTarget(SIZE, SIZE, code, 0, 0, True))
        self.multisampled = Picture(new_target(device, SIZE, code, 4))
        drawable = [texture(D3DUSAGE_RENDERTARGET | mips, D3DPOOL_DEFAULT) for mips in (0, D3DUSAGE_AUTOGENMIPMAP)]
        self.sampled = [self.managed, self.dynamic, *drawable]
        self.updated = [self.dynamic, self.plain, self.lockable, *drawable]
        self.targets = [self.lockable, self.multisampled, *drawable]
        device.SetDepthStencilSurface(None)

    def places(self):
        """Two rectangles of one size, each with its slices."""
        width, height = (self.dice.choice([1, 3, 8, SIZE]) for _ in range(2))
        corners = [(self.dice.randint(0, SIZE - width), self.dice.randint(0, SIZE - height)) for _ in range(2)]
        return [((x, y, x + width, y + height), np.s_[y : y + height, x : x + width]) for x, y in corners]

    def lock(self):
        picture = self.dice.choice([self.managed, self.dynamic, self.system, self.plain, self.lockable])
        (rect, where), _ = self.places()
        part = picture.expected[where]
        part.flat = self.dice.choices(COLORS, k=part.size)
        write_rows(picture.surface.LockRect(rect), part.tolist())
        picture.surface.UnlockRect()

    def fill(self):
        picture, ((rect, where), _) = self.dice.choice([self.plain, *self.targets]), self.places()
        picture.expected[where] = color = self.dice.choice(COLORS)
        self.device.ColorFill(picture.surface, rect, color)

    def transfer(self, source, target, call):
        (source_rect, origin), (target_rect, destination) = self.places()
        call(source_rect, target_rect)
        target.expected[destination] = source.expected[origin].copy()

    def stretch(self):
        source, target = self.dice.sample([self.plain, *self.targets], 2)
        self.transfer(source, target, lambda a, b: self.device.StretchRect(source.surface, a, target.surface, b))

    def update(self):
        source, target = self.system, self.dice.choice(self.updated)
        self.transfer(source, target, lambda a, b: self.device.UpdateSurface(source.surface, a, target.surface, b[:2]))

    def draw(self):
        device, source, target = self.device, self.dice.choice(self.sampled), self.dice.choice(self.targets)
        if device.GetRenderTarget(0) is not target.surface:
            device.SetRenderTarget(0, target.surface)
        render_states(device, SRGBWRITEENABLE=self.dice.random() < 0.2)
        sampler_states(device, SRGBTEXTURE=self.dice.random() < 0.3)
        for _ in range(self.dice.randint(1, 2)):
            self.transfer(source, target, lambda a, b: show(device, source.texture, [edge / SIZE for edge in a], b))

    def evict(self):
        self.device.EvictManagedResources()

    def check(self):
        picture = self.dice.choice([self.plain, *self.targets])
        bgra = np.ascontiguousarray(surface_to_array(picture.surface)[..., [2, 1, 0, 3]])
        assert ((bgra.view("<u4")[..., 0] ^ picture.expected) & 0xFFFFFF == 0).all()


@pytest.mark.parametrize("code", [D3DFMT_A8R8G8B8, D3DFMT_X8R8G8B8])
@pytest.mark.parametrize("seed", range(4))
def test_any_sequence(device, seed, code):
    session = Session(device, seed, code)
    steps = session.lock, session.fill, session.stretch, session.update, session.draw, session.evict, session.check
    for step in session.dice.choices(steps, (6, 2, 3, 2, 8, 1, 3), k=150):
        step()


def test_a_draw_from_a_texture_to_itself_is_seen_by_later_reads_of_every_level(device):
    texture, back = target_texture(device, usage=D3DUSAGE_AUTOGENMIPMAP), device.GetRenderTarget(0)
    device.SetRenderTarget(0, texture.GetSurfaceLevel(0))
    clear(device, RED)
    render_states(device, SRGBWRITEENABLE=True)
    stage_states(device, 0, COLOROP=D3DTOP_SELECTARG1, COLORARG1=D3DTA_TEXTURE | D3DTA_COMPLEMENT)
    show(device, texture)
    device.SetRenderTarget(0, back)
    stage_states(device, 0, COLORARG1=D3DTA_TEXTURE)
    for srgb in False, True:
        sampler_states(device, SRGBTEXTURE=srgb, MIPFILTER=D3DTEXF_POINT, MAXMIPLEVEL=2)
        assert sample(device, texture, 0, 0, 0) == CYAN


def read_back(device, texture, spare):
    return read(device, texture.GetSurfaceLevel(0))


def read_a_copy(device, texture, spare):
    device.StretchRect(texture.GetSurfaceLevel(0), None, spare, None)
    return read(device, spare)


def read_in_a_vertex_shader(device, texture, spare):
    device.SetTexture(D3DVERTEXTEXTURESAMPLER0, texture)
    vertex = "vs_3_0\ndcl_position v0\ndcl_2d s0\ndcl_position o0\ndcl_color o1\nmov o0, v0\ntexldl o1, c0, s0"
    device.SetVertexShader(device.CreateVertexShader(D3DXAssembleShader(vertex)[0]))
    device.SetVertexShaderConstantF(0, floats(0.99, 0.99, 0, 0), 1)
    device.SetPixelShader(device.CreatePixelShader(D3DXAssembleShader("ps_3_0\ndcl_color v0\nmov oC0, v0")[0]))
    draw(device, D3DFVF_XYZ, [floats(x, y, 0) for y in (2, -2) for x in (-2, 2)])
    device.SetVertexShader(None), device.SetPixelShader(None), device.SetTexture(D3DVERTEXTEXTURESAMPLER0, None)
    return read(device)


@pytest.mark.parametrize("look", [read_back, read_a_copy, read_in_a_vertex_shader])
def test_a_target_that_was_sampled_and_then_drawn_to_shows_the_drawing(device, look):
    side, back = 512, device.GetRenderTarget(0)  # Large, so that the driver is still busy with the sampling
    ping, pong, spare = target_texture(device, side), new_target(device, side), new_target(device, side)
    device.SetDepthStencilSurface(None)
    for color in COLORS:
        device.SetRenderTarget(0, pong)
        for _ in range(3):
            show(device, ping, rect=(0, 0, side, side))
        device.SetTexture(0, None)
        device.SetRenderTarget(0, ping.GetSurfaceLevel(0))
        fill(device, color, (0, 0, side, side))
        device.SetRenderTarget(0, back)
        fill(device, BLACK)
        assert (look(device, ping, spare) == color).all()
