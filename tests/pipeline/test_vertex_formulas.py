"""Lighting, blending, fog and texture coordinates of seeded scenes, against Microsoft's formulas in numpy.

Each scene is sixteen points, one to a cell of a float target.
"""

import math

import pytest
from drawing import *

from d3d2gl.d3dx import D3DXAssembleShader

CELLS = [(x, y) for y in range(2, SIZE, 4) for x in range(2, SIZE, 4)]
#: Orthographic: 4 by 4 units, and 8 deep.
PROJECTION = np.diag([0.5, 0.5, 0.125, 1])
FVF = D3DFVF_NORMAL | D3DFVF_DIFFUSE | D3DFVF_SPECULAR | D3DFVF_TEX2 | D3DFVF_TEXCOORDSIZE3(1)
MATERIAL_PARTS = "DIFFUSE", "AMBIENT", "SPECULAR", "EMISSIVE"


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def dot(first, second):
    return (first * second).sum(axis=-1, keepdims=True)


def padded(vectors, *rest):
    return np.hstack([vectors, np.tile(rest, (len(vectors), 1))])


def numbers(color):
    return np.roll(channels(color), -1) / 255


class Scene:
    """Vertices, and their positions and normals in camera space."""

    def __init__(self, device, seed, weights=0, normalize=False, local_viewer=True):
        self.device, self.random = device, np.random.default_rng(seed)
        uniform = self.random.uniform
        self.view = self.motion()
        worlds = [np.diag([*uniform(0.7, 1.4, 3), 1]) @ self.motion() for _ in range(weights + 1)]
        self.betas = uniform(0, 1 / 3, (16, weights))
        shares = np.hstack([self.betas, 1 - self.betas.sum(axis=1, keepdims=True)])
        matrices = np.einsum("vm,mij->vij", shares, worlds) @ self.view
        self.position = np.array([(x / 4 - 2, 2 - y / 4, uniform(2, 6)) for x, y in CELLS])
        normal_matrices = (matrices if weights else np.linalg.inv(matrices).transpose(0, 2, 1))[:, :3, :3]
        self.normal = unit(uniform(-1, 1, (16, 3)) - (0, 0, 0.8)) * uniform(0.8, 1.1, (16, 1))
        self.own_position = (padded(self.position, 1)[:, None] @ np.linalg.inv(matrices))[:, 0, :3]
        self.own_normal = (self.normal[:, None] @ np.linalg.inv(normal_matrices))[:, 0]
        self.normal = unit(self.normal) if normalize else self.normal
        self.to_viewer = -unit(self.position) if local_viewer else np.array([0, 0, -1])
        self.colors = (self.random.integers(0, 1 << 32, (16, 2)) & 0xFF7F7F7F).tolist()
        self.texcoords = uniform(-1, 1, (16, 2)), uniform(0.5, 1, (16, 3))
        for index, world in enumerate(worlds):
            device.SetTransform(D3DTS_WORLDMATRIX(index), world)
        device.SetTransform(D3DTS_VIEW, self.view)
        device.SetTransform(D3DTS_PROJECTION, PROJECTION)
        device.SetRenderTarget(0, new_target(device, pixel_format=D3DFMT_A32B32G32R32F))
        render_states(device, VERTEXBLEND=weights, NORMALIZENORMALS=normalize, LOCALVIEWER=local_viewer, ZENABLE=False)

    def motion(self):
        matrix = translation(*self.random.uniform(-2, 2, 3))
        matrix[:3, :3] = np.linalg.qr(np.eye(3) + self.random.uniform(-0.4, 0.4, (3, 3)))[0]
        return matrix

    def color(self, brightest=1.0):
        return tuple(self.random.uniform(0.1, 1, 4) * brightest)

    def drawn(self):
        places = D3DFVF_XYZ, D3DFVF_XYZB1, D3DFVF_XYZB2, D3DFVF_XYZB3
        before, after = np.hstack([self.own_position, self.betas, self.own_normal]), np.hstack(self.texcoords)
        vertices = list(zip(before.tolist(), self.colors, after.tolist(), strict=True))
        draw(self.device, places[self.betas.shape[1]] | FVF, vertices, D3DPT_POINTLIST)
        return surface_to_array(self.device, floats=True)[2::4, 2::4].reshape(16, 4)

    def shown(self, register):
        code, _ = D3DXAssembleShader(f"ps_2_0\ndcl {register}\nmov oC0, {register}")
        self.device.SetPixelShader(self.device.CreatePixelShader(code))
        return self.drawn()

    def add_light(self, index, kind):
        """Returns it, the directions to it, and how strongly it reaches each vertex."""
        uniform, to_world = self.random.uniform, np.linalg.inv(self.view)
        place, direction = uniform(-1, 1, 3), uniform(-0.3, 0.3, 3) + (0, 0, 1)
        light = D3DLIGHT9(kind, self.color(0.6), self.color(0.6), self.color(0.2), Range=5.5, Falloff=uniform(0.5, 3))
        light.Position, light.Direction = tuple(([*place, 1] @ to_world)[:3]), tuple(3 * direction @ to_world[:3, :3])
        light.Attenuation0, light.Attenuation1, light.Attenuation2 = uniform(0.5, 1, 3) * (0.8, 0.1, 0.02)
        light.Theta, light.Phi = 0.6, 1.3
        self.device.SetLight(index, light)
        self.device.LightEnable(index, True)
        if kind == D3DLIGHT_DIRECTIONAL:
            return light, -unit(direction), 1
        to_light, away = unit(place - self.position), np.linalg.norm(place - self.position, axis=1, keepdims=True)
        strength = (away <= light.Range) / (
            light.Attenuation0 + light.Attenuation1 * away + light.Attenuation2 * away**2
        )
        if kind == D3DLIGHT_SPOT:
            inner, outer = math.cos(light.Theta / 2), math.cos(light.Phi / 2)
            strength *= np.clip((dot(-to_light, unit(direction)) - outer) / (inner - outer), 0, 1) ** light.Falloff
        return light, to_light, strength


POINT, SPOT, DIRECTIONAL = D3DLIGHT_POINT, D3DLIGHT_SPOT, D3DLIGHT_DIRECTIONAL
LIGHTINGS = {
    "no lights": ([], (0, 0, 0, 0), {}),
    "directional": ([DIRECTIONAL], (0, 0, 0, 0), {}),
    "point": ([POINT], (0, 0, 0, 0), {"normalize": True}),
    "spot": ([SPOT], (0, 0, 0, 0), {"local_viewer": False}),
    "colours of vertices": ([DIRECTIONAL, POINT], (1, 2, 2, 1), {}),
    "the same, swapped": ([SPOT, DIRECTIONAL], (2, 1, 1, 2), {"local_viewer": False, "normalize": True}),
    "one weight": ([DIRECTIONAL], (0, 1, 0, 0), {"weights": 1}),
    "three weights": ([POINT, SPOT, POINT], (0, 0, 2, 0), {"weights": 3, "normalize": True}),
}


@pytest.mark.parametrize("name", LIGHTINGS)
def test_lighting(device, name):
    kinds, sources, options = LIGHTINGS[name]
    scene, power = Scene(device, len(name), **options), 3.0
    material = scene.color(), scene.color(), scene.color(), scene.color(0.2)
    device.SetMaterial(D3DMATERIAL9(*material, power))
    render_states(device, SPECULARENABLE=True, AMBIENT=0x00302010)
    render_states(device, **{f"{part}MATERIALSOURCE": s for part, s in zip(MATERIAL_PARTS, sources, strict=True)})
    diffuse, ambient, specular, emissive = (
        np.array([numbers(pair[source - 1]) if source else own for pair in scene.colors])
        for own, source in zip(material, sources, strict=True)
    )
    lit, highlights = emissive + ambient * numbers(0x00302010), np.zeros((16, 4))
    for index, kind in enumerate(kinds):
        light, to_light, strength = scene.add_light(3 * index, kind)
        own_diffuse, own_specular, own_ambient = np.frombuffer(light, "f4", 12, 4).reshape(3, 4)
        facing, halfway = dot(scene.normal, to_light), dot(scene.normal, unit(to_light + scene.to_viewer))
        lit += strength * (ambient * own_ambient + diffuse * own_diffuse * facing.clip(0))
        highlights += strength * specular * own_specular * (facing > 0) * halfway.clip(0) ** power
    lit[:, 3] = diffuse[:, 3]
    assert scene.shown("v0") == pytest.approx(lit.clip(0, 1), abs=2e-3)
    assert scene.shown("v1")[:, :3] == pytest.approx(highlights.clip(0, 1)[:, :3], abs=2e-3)


def test_without_lighting_both_colours_pass_and_without_specular_no_highlight_is_made(device):
    scene = Scene(device, 1)
    scene.add_light(0, DIRECTIONAL)
    own = np.array([[numbers(color) for color in pair] for pair in scene.colors])
    assert scene.shown("v1")[:, :3] == pytest.approx(own[:, 1, :3], abs=1e-3)
    render_states(device, LIGHTING=False)
    assert scene.shown("v0") == pytest.approx(own[:, 0], abs=1e-3)


def test_a_surface_that_faces_away_from_a_light_has_no_highlight(device):
    device.SetLight(0, D3DLIGHT9(DIRECTIONAL, Specular=(1, 1, 1, 1), Direction=(1, 0, -0.1)))
    device.LightEnable(0, True)
    device.SetMaterial(D3DMATERIAL9(Diffuse=(0, 0, 0, 1), Specular=(1, 1, 1, 1), Power=1))
    render_states(device, SPECULARENABLE=True, LOCALVIEWER=False)
    draw(device, D3DFVF_XYZ | D3DFVF_NORMAL, [floats(x, y, 0.5, 0, 0, -1) for x, y in CORNERS])
    assert pixel(device) == BLACK


def reflection(scene):
    return 2 * dot(scene.to_viewer, scene.normal) * scene.normal - scene.to_viewer


def sphere_map(scene):
    r = reflection(scene)
    return r[:, :2] / (2 * np.linalg.norm(r - (0, 0, 1), axis=1, keepdims=True)) + 0.5


COORDINATES = {
    0: lambda scene: scene.texcoords[0],
    1: lambda scene: scene.texcoords[1],
    D3DTSS_TCI_CAMERASPACEPOSITION: lambda scene: scene.position,
    D3DTSS_TCI_CAMERASPACENORMAL | 1: lambda scene: scene.normal,
    D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR: reflection,
    D3DTSS_TCI_SPHEREMAP: sphere_map,
}


@pytest.mark.parametrize("index", COORDINATES)
@pytest.mark.parametrize("count", [0, 2, 3, 4])
def test_texture_coordinates(device, index, count):
    scene = Scene(device, count, normalize=count != 3, local_viewer=count != 2)
    matrix = scene.random.uniform(-1, 1, (4, 4))
    if index == D3DTSS_TCI_SPHEREMAP:
        matrix[2:] = 0  # The documentation gives it two components only.
    device.SetTransform(D3DTS_TEXTURE2, matrix)
    render_states(device, LIGHTING=False)
    stage_states(device, 2, TEXCOORDINDEX=index, TEXTURETRANSFORMFLAGS=count)
    expected = COORDINATES[index](scene)
    if count:
        expected = padded(expected, 1, 0)[:, :4] @ matrix[:, :count]
    shown = scene.shown("t2")
    assert shown[:, : expected.shape[1]] == pytest.approx(expected, abs=1e-3)
    if count == 2:
        assert shown[:, 2:] == pytest.approx(np.tile([0, 1], (16, 1)))


@pytest.mark.parametrize(("index", "count"), [(1, 0), (0, 3), (1, 4)])
def test_projected_coordinates_have_their_last_component_in_w(device, index, count):
    scene = Scene(device, 3)
    matrix = scene.random.uniform(0.5, 1, (4, 4))
    device.SetTransform(D3DTS_TEXTURE0, matrix)
    stage_states(device, 0, TEXCOORDINDEX=index, TEXTURETRANSFORMFLAGS=count | D3DTTFF_PROJECTED)
    own = scene.texcoords[index]
    expected = padded(own, 1, 0)[:, :4] @ matrix[:, :count] if count else own
    assert scene.shown("t0")[:, [0, 1, 3]] == pytest.approx(expected[:, [0, 1, -1]], abs=1e-3)


FOGS = {
    D3DFOG_LINEAR: lambda away: (5.5 - away) / (5.5 - 2.5),
    D3DFOG_EXP: lambda away: np.exp(-0.3 * away),
    D3DFOG_EXP2: lambda away: np.exp(-((0.3 * away) ** 2)),
}


@pytest.mark.parametrize("mode", FOGS)
@pytest.mark.parametrize("by_range", [False, True])
def test_vertex_fog(device, mode, by_range):
    scene = Scene(device, mode, weights=int(by_range))
    render_states(device, LIGHTING=False, FOGENABLE=True, FOGVERTEXMODE=mode, RANGEFOGENABLE=by_range)
    render_states(device, FOGSTART=2.5, FOGEND=5.5, FOGDENSITY=0.3, FOGCOLOR=0x10E0A060)
    away = np.linalg.norm(scene.position, axis=1) if by_range else scene.position[:, 2]
    clearness = np.outer(FOGS[mode](away).clip(0, 1), (1, 1, 1, 0)) + (0, 0, 0, 1)
    own = np.array([numbers(diffuse) for diffuse, _ in scene.colors])
    assert scene.drawn() == pytest.approx(own * clearness + numbers(0x10E0A060) * (1 - clearness), abs=2e-3)


def test_an_input_that_the_declaration_lacks_is_four_zeros(device):
    scene = Scene(device, 0)
    source = "vs_2_0\ndef c0, .5, .5, .5, .5\ndcl_position v0\ndcl_tangent v1\nm4x4 oPos, v0, c1\nadd oT0, v1, c0"
    device.SetVertexShader(device.CreateVertexShader(D3DXAssembleShader(source)[0]))
    device.SetVertexShaderConstantF(1, PROJECTION.astype("f4"), 4)
    scene.own_position = scene.position
    assert (scene.shown("t0") == 0.5).all()
