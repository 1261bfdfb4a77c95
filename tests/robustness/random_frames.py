"""Seeded programs of valid calls, whose results must not depend on how the draws reach OpenGL.

For a long campaign: ``PYTHONPATH=tests python -m robustness.random_frames FIRST_SEED LAST_SEED``.
"""

import random
import sys

import numpy as np
from robustness.drawing_kit import *
from robustness.frame_choices import *

from d3d2gl import *
from d3d2gl.d3dx import *


class Program:
    """Its methods from ``draws`` on are the steps. ``results`` has all that a real program could see."""

    def __init__(self, seed, merging=True, refreshing=False):
        self.random, self.arrays = random.Random(seed), np.random.default_rng(seed)
        self.device = device = new_device()
        self.choose, self.refreshing, self.results, self.log = self.random.choice, refreshing, [], []
        #: How many draws joined one that had another world matrix.
        self.instanced_calls = 0
        device.set_merging(merging)
        self.fvfs = self.random.sample([LIT_FVF, COLOURED_FVF, PRETRANSFORMED_FVF], 2)
        self.primitive_types = [D3DPT_TRIANGLELIST, D3DPT_TRIANGLESTRIP, D3DPT_TRIANGLEFAN]
        self.primitive_types += self.choose([[D3DPT_POINTLIST], [D3DPT_LINELIST, D3DPT_LINESTRIP]])
        self.shader_states = [D3DRS_SHADEMODE, self.choose(list(SHADER_STATES))]
        self.stage_state = self.choose(list(STAGE_STATES))
        self.vertex_shader = device.CreateVertexShader(assembled(self.choose(VERTEX_SHADERS)))
        self.pixel_shader = device.CreatePixelShader(assembled(self.choose(PIXEL_SHADERS)))
        self.instanced = device.CreateVertexDeclaration(INSTANCED)
        self.vertex_buffers = [self._new_vertex_buffer(index) for index in range(4)]
        self.index_buffers = [self._new_index_buffer(index) for index in range(4)]
        self.textures = [self._new_texture(index) for index in range(5)]
        self.staging = device.CreateTexture(TEXTURE_SIDE, TEXTURE_SIDE, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM)
        self.multisampled = device.CreateRenderTarget(SIDE, SIDE, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONMASKABLE)
        self.depth, self.blocks, self.queries = device.GetDepthStencilSurface(), [], []
        self._set_the_scene()
        self.first_states = device.CreateStateBlock(D3DSBT_ALL)

    def _set_the_scene(self):
        device = self.device
        device.SetRenderState(D3DRS_ALPHAFUNC, D3DCMP_GREATER)
        device.SetRenderState(D3DRS_AMBIENT, COLOURS[0])
        device.SetRenderState(D3DRS_FOGEND, 3.0)
        device.SetRenderState(D3DRS_ALPHABLENDENABLE, True)  # Blending makes the order of draws show.
        device.SetRenderState(D3DRS_SRCBLEND, D3DBLEND_SRCALPHA)
        device.SetRenderState(D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA)
        for state in self.random.sample(list(SHADER_STATES), 4):
            device.SetRenderState(state, self.choose(SHADER_STATES[state]))
        device.SetVertexShaderConstantF(0, np.vstack([np.eye(4), np.ones((2, 4))]), 6)
        device.SetPixelShaderConstantF(0, [0.1] * 4 + [0.9] * 4, 2)
        device.LightEnable(0, True)
        device.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, BLUE, 1.0, 0)
        device.ColorFill(self.multisampled, None, GREEN)
        for step in (self.vertex_format, self.indices, self.material, self.texture):
            step()

    def _vertices(self, fvf, count):
        rows = self.arrays.uniform(-1, 1, (count, STRIDE // 4)).astype("f4")
        rows[:, 2] = abs(rows[:, 2])
        if fvf == PRETRANSFORMED_FVF:
            rows[:, :2], rows[:, 3] = abs(rows[:, :2]) * SIDE, 1
        if fvf != LIT_FVF:
            rows[:, 3] = 1 + 2 * abs(rows[:, 3])
            rows.view("u4")[:, 4:6] = self.arrays.integers(0, 2**32, (count, 2))
        return rows

    def _indices(self, count, index_size):
        return self.arrays.integers(2, VERTICES // 2, count).astype(f"u{index_size}")

    def _new_vertex_buffer(self, index):
        fvf = self.fvfs[index % 2]
        return vertex_buffer(self.device, self._vertices(fvf, VERTICES), D3DUSAGE_DYNAMIC * (index // 2), fvf)

    def _new_index_buffer(self, index):
        size = 2 << index % 2
        return index_buffer(self.device, self._indices(INDICES, size), f"u{size}", D3DUSAGE_DYNAMIC * (index // 2))

    def _new_texture(self, index):
        """Two managed ones, a dynamic one and two targets."""
        mipmapped_target = D3DUSAGE_RENDERTARGET | D3DUSAGE_AUTOGENMIPMAP
        usage = (0, 0, D3DUSAGE_DYNAMIC, D3DUSAGE_RENDERTARGET, mipmapped_target)[index]
        pool = D3DPOOL_DEFAULT if usage else D3DPOOL_MANAGED
        texture = self.device.CreateTexture(TEXTURE_SIDE, TEXTURE_SIDE, min(index, 1), usage, D3DFMT_A8R8G8B8, pool)
        if usage & D3DUSAGE_RENDERTARGET:
            self.device.ColorFill(texture.GetSurfaceLevel(0), None, self.choose(COLOURS))
        else:
            for level in range(texture.GetLevelCount()):
                self._scribble(texture, level, None)
        return texture

    def _scribble(self, texture, level, rect):
        pitch, bits = texture.LockRect(level, rect, 0)
        side = rect[2] - rect[0] if rect else TEXTURE_SIDE >> level
        for row in range(side):
            bits[row * pitch : row * pitch + 4 * side] = self.random.randbytes(4 * side)
        texture.UnlockRect(level)

    def _square(self, within):
        side = self.random.randint(within // 2, within)
        left, top = self.random.randint(0, within - side), self.random.randint(0, within - side)
        return left, top, left + side, top + side

    def _matrix(self):
        x, y, z, angle = (self.random.uniform(-0.4, 0.4) for _ in range(4))
        return D3DXMatrixRotationZ(4 * angle) * D3DXMatrixTranslation(x, y, z / 4)

    def _new_draw(self, kind):
        """A draw call, and the arguments to make it with any number of times."""
        device, primitive, count = self.device, self.choose(self.primitive_types), self.choose([1, 2, 2, 3, 5])
        start, size = self.random.randrange(16), self.choose([2, 4])
        vertices = self._vertices(self.fvf, VERTICES // 2)
        if kind == "DrawPrimitive":
            return device.DrawPrimitive, (primitive, start, count)
        if kind == "DrawIndexedPrimitive":
            return device.DrawIndexedPrimitive, (primitive, start - 2, 0, VERTICES // 2, self.choose([0, 3, 50]), count)
        if kind == "DrawPrimitiveUP":
            return device.DrawPrimitiveUP, (primitive, count, vertices, STRIDE)
        index_data = self._indices(15, size), {2: D3DFMT_INDEX16, 4: D3DFMT_INDEX32}[size]
        return device.DrawIndexedPrimitiveUP, (primitive, 0, VERTICES // 2, count, *index_data, vertices, STRIDE)

    def _draw(self, call, arguments):
        device = self.device
        if not call.__name__.endswith("UP"):  # Those unset the buffers.
            device.SetStreamSource(0, self.vertex_buffers[self.stream], self.offset, STRIDE)
            device.SetIndices(self.index_buffers[self.index_buffer])
        if self.refreshing:
            device._context.forget_what_is_set()
            for mesh in list(device._renderer.meshes.known.values()):
                mesh.discard()
        self.log.append(call.__name__)
        call(*arguments)

    def _any_kind(self):
        return self.choose(["DrawPrimitive", "DrawIndexedPrimitive", "DrawPrimitiveUP", "DrawIndexedPrimitiveUP"])

    def _any_target(self):
        surfaces = [texture.GetSurfaceLevel(0) for texture in self.textures[3:]]
        return self.choose([*surfaces, self.multisampled, *[self.device.GetBackBuffer(0, 0)] * 3])

    def _finish_query(self):
        query, answer = self.queries.pop(self.random.randrange(len(self.queries))), bytearray(4)
        query.Issue(D3DISSUE_END)
        while query.GetData(answer, 4, D3DGETDATA_FLUSH) == S_FALSE:
            pass
        self.results.append((len(self.log), "samples", bytes(answer)))

    def _record(self, surface):
        self.results.append((len(self.log), "pixels", surface_to_array(surface).tobytes()))

    def draws(self):
        kind = self._any_kind()
        for _ in range(self.random.randint(1, 5)):
            self._draw(*self._new_draw(kind if self.random.random() < 0.8 else self._any_kind()))

    def repeated_draw(self):
        """The same draw again and again, with one other step between: what instancing must and must not join."""
        draw = self._new_draw(self._any_kind())
        between = self.choose([self.world, self.material, self.world, self.choose(self.changes())])
        count, before = self.choose([2, 3, 4, 4, 70] if between == self.world else [2, 3]), self.device.counters()
        for _ in range(count):
            self._draw(*draw)
            self._take(between)
        if between == self.world and self.fvf != PRETRANSFORMED_FVF and not self.device.GetVertexShader():
            self.instanced_calls += count - (self.device.counters().gl_draws - before.gl_draws)

    def instanced_draws(self):
        device = self.device
        device.SetVertexDeclaration(self.instanced)
        device.SetStreamSource(1, self.choose(self.vertex_buffers), 0, STRIDE)
        device.SetStreamSourceFreq(0, D3DSTREAMSOURCE_INDEXEDDATA | self.choose([1, 3]))
        device.SetStreamSourceFreq(1, D3DSTREAMSOURCE_INSTANCEDATA | self.choose([1, 2]))
        draw = self._new_draw("DrawIndexedPrimitive")
        for _ in range(3):
            self._draw(*draw)
            self._take(self.choose([self.world, self.vertex_lock, self.indices]))
        device.SetStreamSourceFreq(0, 1)
        device.SetStreamSourceFreq(1, 1)
        device.SetFVF(self.fvf)

    def world(self):
        self.device.SetTransform(D3DTS_WORLD, self._matrix())

    def material(self):
        self.device.SetMaterial(D3DMATERIAL9.from_buffer_copy(self.arrays.uniform(0.1, 0.8, 17).astype("f4")))

    def transform(self):
        state = self.choose([D3DTS_VIEW, D3DTS_PROJECTION, D3DTS_TEXTURE0, D3DTS_WORLDMATRIX(1)])
        self.device.SetTransform(state, self._matrix())

    def light(self):
        light = D3DLIGHT9.from_buffer_copy(self.arrays.uniform(0.1, 1, 26).astype("f4"))
        light.Type = D3DLIGHT_DIRECTIONAL
        self.device.SetLight(0, light)

    def vertex_format(self):
        self.stream, self.offset = self.random.randrange(4), self.choose([0, 0, 3 * STRIDE])
        self.fvf = self.fvfs[self.stream % 2]
        self.device.SetFVF(self.fvf)

    def indices(self):
        self.index_buffer = self.random.randrange(4)

    def render_state(self):
        state = self.choose(list(CHEAP_STATES))
        self.log.append(D3DRS.name_of(state))
        self.device.SetRenderState(state, self.choose(CHEAP_STATES[state]))

    def shader_state(self):
        state = self.choose(self.shader_states)
        self.log.append(D3DRS.name_of(state))
        self.device.SetRenderState(state, self.choose(SHADER_STATES[state]))

    def stage(self):
        self.device.SetTextureStageState(0, self.stage_state, self.choose(STAGE_STATES[self.stage_state]))
        self.device.SetTextureStageState(0, D3DTSS_CONSTANT, self.choose(COLOURS))

    def sampler(self):
        state = self.choose(list(SAMPLER_STATES))
        self.device.SetSamplerState(0, state, self.choose(SAMPLER_STATES[state]))

    def texture(self):
        self.device.SetTexture(0, self.choose(self.textures))

    def shaders(self):
        self.device.SetVertexShader(self.choose([None, None, self.vertex_shader]))
        self.device.SetPixelShader(self.choose([None, None, self.pixel_shader]))

    def constants(self):
        device, values = self.device, self.arrays.uniform(0, 1, 4)
        setter, *arguments = self.choose([
            (device.SetVertexShaderConstantF, 0, self._matrix(), 4),
            (device.SetVertexShaderConstantF, self.choose([4, 5]), values, 1),
            (device.SetVertexShaderConstantB, 0, [self.choose(OFF_OR_ON)], 1),
            (device.SetPixelShaderConstantF, self.choose([0, 1]), values, 1),
            (device.SetClipPlane, 0, values),
        ])  # fmt: skip
        setter(*arguments)

    def area(self):
        left, top, right, bottom = self._square(self.device.GetRenderTarget(0).GetDesc().Width)
        if self.choose(OFF_OR_ON):
            self.device.SetScissorRect((left, top, right, bottom))
        else:
            self.device.SetViewport((left, top, right - left, bottom - top, self.choose([0, 0.3]), 1))

    def _rewrite(self, buffer, make_items, item_size):
        description = buffer.GetDesc()
        flags = self.choose([0, D3DLOCK_DISCARD, D3DLOCK_NOOVERWRITE]) if description.Usage & D3DUSAGE_DYNAMIC else 0
        count = description.Size // item_size
        first = 0 if flags == D3DLOCK_DISCARD else self.random.randrange(count // 2)
        count = count if flags == D3DLOCK_DISCARD else self.random.randint(1, count // 2)
        memcpy(buffer.Lock(first * item_size, count * item_size, flags), make_items(count))
        buffer.Unlock()

    def vertex_lock(self):
        index = self.choose([self.stream, self.random.randrange(4)])
        self._rewrite(self.vertex_buffers[index], lambda count: self._vertices(self.fvfs[index % 2], count), STRIDE)

    def index_lock(self):
        size = 2 << self.index_buffer % 2
        self._rewrite(self.index_buffers[self.index_buffer], lambda count: self._indices(count, size), size)

    def texture_lock(self):
        self._scribble(self.choose(self.textures[:3]), 0, self._square(TEXTURE_SIDE))

    def texture_update(self):
        device, target = self.device, self.choose(self.textures[2:])
        self._scribble(self.staging, 0, self._square(TEXTURE_SIDE))
        if self.choose(OFF_OR_ON):
            device.UpdateTexture(self.staging, target)
        else:
            device.UpdateSurface(self.staging.GetSurfaceLevel(0), self._square(4), target.GetSurfaceLevel(0), (1, 2))

    def residence(self):
        if self.choose(OFF_OR_ON):
            self.device.EvictManagedResources()
        else:
            self.textures[0].SetLOD(self.choose(OFF_OR_ON))

    def target(self):
        device = self.device
        device.SetRenderTarget(0, self._any_target())
        device.SetDepthStencilSurface(self.choose([self.depth, self.depth, None]))

    def second_target(self):
        surface = self.textures[3].GetSurfaceLevel(0)
        self.device.SetRenderTarget(0, self.textures[4].GetSurfaceLevel(0))
        self.device.SetRenderTarget(1, surface)
        self.draws()
        self.device.SetRenderTarget(1, None)

    def clear(self):
        self.device.SetDepthStencilSurface(self.depth)
        flags, depth = self.random.randint(1, 7), self.choose([1.0, 0.5])
        self._record(self.device)  # What is cleared away would go unseen.
        self.draws()
        self.device.Clear(1, [self._square(SIDE // 2)], flags, self.choose(COLOURS), depth, 1)

    def copy(self):
        source, target = self._any_target(), self._any_target()
        if source is target:
            self.device.ColorFill(target, self._square(4), self.choose(COLOURS))
        else:
            self.device.StretchRect(source, None, target, self._square(TEXTURE_SIDE), D3DTEXF_LINEAR)

    def read_back(self):
        self.device.GetRenderTargetData(self.textures[3].GetSurfaceLevel(0), self.staging.GetSurfaceLevel(0))
        self._record(self.staging)

    def present(self):
        self.device.Present()
        self._record(self.device.GetBackBuffer(0, 0))

    def processed_vertices(self):
        if self.fvf != PRETRANSFORMED_FVF:
            output = self.device.CreateVertexBuffer(4 * SCREEN_VERTEX.itemsize, 0, SCREEN_FVF, D3DPOOL_SYSTEMMEM)
            self.device.SetStreamSource(0, self.vertex_buffers[self.stream], 0, STRIDE)
            self.device.ProcessVertices(1, 0, 4, output, None, 0)
            self.results.append((len(self.log), "vertices", bytes(output.Lock(0, 0, D3DLOCK_READONLY))))

    def query(self):
        if self.queries and self.choose(OFF_OR_ON):
            self._finish_query()
        else:
            self.queries.append(self.device.CreateQuery(D3DQUERYTYPE_OCCLUSION))
            self.queries[-1].Issue(D3DISSUE_BEGIN)

    def new_block(self):
        if block_type := self.choose([None, None, D3DSBT_ALL, D3DSBT_PIXELSTATE, D3DSBT_VERTEXSTATE]):
            self.blocks.append(self.device.CreateStateBlock(block_type))
            return
        self.device.BeginStateBlock()
        for step in self.random.sample([self.render_state, self.world, self.texture, self.constants, self.light], 3):
            step()
        self.blocks.append(self.device.EndStateBlock())

    def use_block(self):
        if self.blocks:
            block = self.choose(self.blocks)
            self.choose([block.Apply, block.Apply, block.Capture])()
            self.device.SetFVF(self.fvf)

    def release(self):
        """Pending draws may still need what is released."""
        kept, create = self.choose([
            (self.vertex_buffers, self._new_vertex_buffer),
            (self.index_buffers, self._new_index_buffer),
            (self.textures, self._new_texture),
        ])  # fmt: skip
        index = self.random.randrange(len(kept))
        if kept is self.textures and index >= 3:
            self._record(kept[index])
        kept[index].Release()
        kept[index] = create(index)

    def look(self):
        """And often start afresh, as states that hide every draw would otherwise pile up."""
        device = self.device
        self._record(device)
        if self.choose(OFF_OR_ON):
            self.first_states.Apply()
            device.SetFVF(self.fvf)
            device.SetRenderTarget(0, device.GetBackBuffer(0, 0))
            device.SetDepthStencilSurface(self.depth)
            clear(device, self.choose(COLOURS))

    def changes(self):
        return [
            *(self.world, self.material, self.transform, self.light, self.indices, self.shader_state, self.stage),
            *(self.sampler, self.texture, self.texture, self.shaders, self.constants, self.area, self.vertex_format),
            *(self.vertex_lock, self.vertex_lock, self.index_lock, self.texture_lock, self.texture_update),
            *(self.residence, self.target, self.copy, self.read_back, self.present, self.query, self.query),
            *(self.new_block, self.use_block, self.release, self.clear, *[self.render_state] * 8),
        ]

    def _take(self, step):
        self.log.append(step.__name__)
        step()

    def run(self, steps):
        rare = [self.instanced_draws, self.second_target, self.processed_vertices]
        for _ in range(steps):
            self._take(self.choose([*self.changes(), *rare]))
            self._take(self.choose([self.draws, self.repeated_draw]))
            if self.random.random() < 0.25:
                self._take(self.look)
        while self.queries:
            self._finish_query()
        for surface in (self.device.GetBackBuffer(0, 0), self.multisampled, *self.textures[3:]):
            self._record(surface)
        self.results.append((len(self.log), "depth", surface_to_array(self.depth, floats=True).tobytes()))
        assert gl_error(self.device) == 0
        return self


def first_difference(program, other):
    """None if the two saw the same."""
    for (step, kind, data), (_, _, other_data) in zip(program.results, other.results, strict=True):
        if data != other_data:
            errors = abs(np.frombuffer(data, "u1").astype(int) - np.frombuffer(other_data, "u1"))
            return f"{kind} after step {step}: {np.count_nonzero(errors)} bytes differ, by up to {errors.max()}"
    return None


if __name__ == "__main__":
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        plain = Program(seed, merging=False).run(80)
        for options in ({}, {"refreshing": True}):
            if difference := first_difference(plain, Program(seed, **options).run(80)):
                print(f"seed {seed} {options}: {difference}", flush=True)
        print(f"seed {seed} done", file=sys.stderr, flush=True)
