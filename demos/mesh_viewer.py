"""Shows a .x file and plays its animations: mesh_viewer.py [FILE.x]."""

import functools
import sys
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import numpy as np

from _common import grid_faces, grid_normals, knot, material, rainbow, sunlight
from _sample import Sample
from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut import *

FADE_SECONDS = 0.25


def knot_file():
    """A .x file for when none is given."""

    def array(items):
        return f"{len(items)};" + ",".join(items) + ";"

    def vectors(points):
        return array(["{:f};{:f};{:f};".format(*point) for point in points.reshape(-1, 3)])

    points = knot(2, 3, 0.55)
    faces = array(["3;{},{},{};".format(*face) for face in grid_faces(*points.shape[:2])])
    bands = array([str(row // 10 % 12) for row in range(points.shape[0] - 1) for _ in range(2 * points.shape[1] - 2)])
    paints = "".join("Material {{{:f};{:f};{:f};1;; 40; 1;1;1;; 0;0;0;;}}".format(*rainbow(n / 12)) for n in range(12))
    return f"""xof 0303txt 0032
        Mesh {{ {vectors(points)} {faces}
            MeshNormals {{ {vectors(grid_normals(points))} {faces} }}
            MeshMaterialList {{ 12; {bands} {paints} }}
        }}""".encode()


class Frame(D3DXFRAME):
    world = None


class Part(D3DXMESHCONTAINER):
    """A mesh with normals and textures. One that has a skin also keeps its vertices as they are at rest."""

    def __init__(self, name, mesh, materials, adjacency, skin):
        super().__init__(name, D3DXMESHDATA(D3DXMESHTYPE_MESH, with_normals(mesh, adjacency)), pSkinInfo=skin)
        self.subsets = [(m.MatD3D, load_texture(m.pTextureFilename) if m.pTextureFilename else None) for m in materials]
        for paint, _ in self.subsets:
            paint.Ambient = paint.Diffuse  # A .x file has no ambient colour.
        if skin:
            skin.AddRef()
            skin.SetDeclaration(self.MeshData.pMesh.GetDeclaration())
            self.at_rest = self.vertices()

    def vertices(self):
        data = bytes(self.MeshData.pMesh.LockVertexBuffer(D3DLOCK_READONLY))
        self.MeshData.pMesh.UnlockVertexBuffer()
        return data

    def pose(self, frame):
        """Skins the mesh, if it has a skin, and returns its world matrix."""
        if not (skin := self.pSkinInfo):
            return frame.world
        bones = [named.get(skin.GetBoneName(bone)) for bone in range(skin.GetNumBones())]
        # What hangs on a bone that has no frame stays where the mesh's own frame puts it.
        matrices = [skin.GetBoneOffsetMatrix(i) * bone.world if bone else frame.world for i, bone in enumerate(bones)]
        skin.UpdateSkinnedMesh(matrices, None, self.at_rest, self.MeshData.pMesh.LockVertexBuffer(0))
        self.MeshData.pMesh.UnlockVertexBuffer()
        return D3DXMatrixIdentity()

    def positions(self, world):
        mesh, matrix = self.MeshData.pMesh, np.frombuffer(world, "f4").reshape(4, 4)
        points = np.frombuffer(self.vertices(), "f4").reshape(mesh.GetNumVertices(), -1)[:, :3]
        return points @ matrix[:3, :3] + matrix[3, :3]

    def draw(self, world):
        device.SetTransform(D3DTS_WORLD, world)
        for subset, (paint, texture) in enumerate(self.subsets or [(material((0.5, 0.5, 0.5)), None)]):
            device.SetMaterial(paint)
            device.SetRenderState(D3DRS_SPECULARENABLE, paint.Power > 0)
            device.SetTexture(0, texture if textured.GetChecked() else None)
            self.MeshData.pMesh.DrawSubset(subset)


class Allocator(ID3DXAllocateHierarchy):
    def CreateFrame(self, Name):
        frame = Frame(Name)
        named.setdefault(Name, frame)
        return frame

    def CreateMeshContainer(self, Name, pMeshData, pMaterials, pEffectInstances, NumMaterials, pAdjacency, pSkinInfo):
        return Part(Name, pMeshData.pMesh, pMaterials, pAdjacency, pSkinInfo)


class Player:
    """Plays one animation after another, fading between them on the controller's two tracks."""

    def __init__(self, controller):
        self.controller, self.track = controller, 0
        self.sets = [demo.own(controller.GetAnimationSet(i)) for i in reversed(range(controller.GetNumAnimationSets()))]
        names = demo.choice([each.GetName() or f"Animation {n}" for n, each in enumerate(self.sets, 1)], "N")
        names.SetUserData(lambda: self.play(names.GetSelectedIndex()))
        self.playing = demo.switch("Play (space)", True, VK_SPACE)
        self.speed = demo.dial("Speed: {:.2f}", 0, 4, 1, step=0.05)
        self.play(0, fade=0.0)

    def play(self, index, fade=FADE_SECONDS):
        controller, now = self.controller, self.controller.GetTime()
        chosen, self.track = self.sets[index], 1 - self.track
        # Some exporters count frames and state no rate. At D3DX's 4,800 a second, that would be a blur.
        counts_frames = chosen.GetSourceTicksPerSecond() == 4800 and chosen.GetPeriod() < 0.1
        controller.SetTrackAnimationSet(self.track, chosen)
        controller.SetTrackDesc(self.track, (D3DXPRIORITY_LOW, 0, 30 / 4800 if counts_frames else 1, 0, True))
        for track in (0, 1):
            controller.UnkeyAllTrackEvents(track)
            controller.KeyTrackWeight(track, float(track == self.track), now, fade, D3DXTRANSITION_LINEAR)
        controller.AdvanceTime(0.0, None)

    def advance(self, seconds):
        self.controller.AdvanceTime(seconds * self.speed.value * self.playing.GetChecked(), None)


def with_normals(mesh, adjacency):
    *elements, end = mesh.GetDeclaration()  # Not every mesh has an FVF.
    if any(element.Usage == D3DDECLUSAGE_NORMAL for element in elements):
        mesh.AddRef()
        return mesh
    normal = D3DVERTEXELEMENT9(0, mesh.GetNumBytesPerVertex(), D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_NORMAL, 0)
    clone = mesh.CloneMesh(mesh.GetOptions(), [*elements, normal, end], device)
    D3DXComputeNormals(clone, adjacency)
    return clone


def load(path):
    if path:
        return D3DXLoadMeshHierarchyFromX(path, D3DXMESH_MANAGED, device, Allocator(), None)
    data = knot_file()
    return D3DXLoadMeshHierarchyFromXInMemory(data, len(data), D3DXMESH_MANAGED, device, Allocator(), None)


@functools.cache
def load_texture(name):
    """Exporters often write the texture's path on the artist's machine, so its bare name is tried as well."""
    for candidate in (name, PureWindowsPath(name).name):
        try:
            return demo.own(D3DXCreateTextureFromFile(device, (path or Path()).parent / candidate))
        except D3DError as error:
            problem = error
    print(problem, file=sys.stderr)
    return None


def place(frame, parent):
    """Works out the world matrices from this frame down, and yields each part with its frame."""
    while frame:
        frame.world, part = frame.TransformationMatrix * parent, frame.pMeshContainer
        while part:
            yield part, frame
            part = part.pNextMeshContainer
        yield from place(frame.pFrameFirstChild, frame.world)
        frame = frame.pFrameSibling


def posed_parts():
    """Each part with its world matrix. All frames are placed first, since a skin may use any of them."""
    return [(part, part.pose(frame)) for part, frame in list(place(root, D3DXMatrixIdentity()))]


def fit_to_unit_sphere(parts):
    points = np.concatenate([part.positions(world) for part, world in parts])
    centre, radius = D3DXComputeBoundingSphere(points, len(points), 12)
    return D3DXMatrixTranslation(*-centre) * D3DXMatrixScaling(*[1 / (radius or 1)] * 3)


def draw_frame(seconds):
    if player:
        player.advance(seconds)
        parts[:] = posed_parts()
    device.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0xFF242A3C, 1.0, 0)
    demo.set_states({D3DRS_AMBIENT: 0xFF484848, D3DRS_NORMALIZENORMALS: True})
    device.SetRenderState(D3DRS_FILLMODE, D3DFILL_WIREFRAME if wireframe.GetChecked() else D3DFILL_SOLID)
    device.SetLight(0, sunlight(-light.GetLightDirection(), (0.8, 0.8, 0.75)))
    device.LightEnable(0, True)
    for part, world in parts:
        part.draw(world * fit * camera.GetWorldMatrix())
    if light.IsBeingDragged():
        light.OnRender9(0xFFFFE080, camera.GetViewMatrix(), camera.GetProjMatrix(), camera.GetEyePt())


def go_home():
    camera.Reset()
    camera.SetRadius(2.8, 0.2, 20)
    camera.SetWindow(DXUTGetWindowWidth(), DXUTGetWindowHeight())


camera, light = CModelViewerCamera(), CDXUTDirectionWidget()
camera.SetViewParams((0, 0, -2.8), (0, 0, 0))
camera.SetButtonMasks(MOUSE_LEFT_BUTTON, MOUSE_WHEEL, 0)
light.SetLightDirection(D3DXVec3Normalize((-0.5, 0.7, -1)))
with Sample(
    "Mesh viewer", camera, "Drag to turn it, and scroll to zoom. The right button moves the light.", 0.05, 25
) as demo:
    device, demo.light, path, named = demo.device, light, Path(sys.argv[1]) if sys.argv[1:] else None, {}
    try:
        root, controller = load(path)
    except D3DError as error:
        sys.exit(str(error))
    demo.own(SimpleNamespace(Release=lambda: D3DXFrameDestroy(root, Allocator())))
    player = Player(demo.own(controller)) if controller else None
    if not (parts := posed_parts()):
        sys.exit(f"{path} holds no mesh")
    meshes = [part.MeshData.pMesh for part, _ in parts]
    vertices, faces = sum(mesh.GetNumVertices() for mesh in meshes), sum(mesh.GetNumFaces() for mesh in meshes)
    demo.caption = f"{path.name if path else 'knot'}: {vertices} vertices, {faces} faces\n{demo.caption}"
    fit = fit_to_unit_sphere(parts) * D3DXMatrixRotationY(0.4)
    wireframe, textured = demo.switch("Wireframe (W)", False, "W"), demo.switch("Textures (T)", True, "T")
    demo.button("Reset view (Home)", go_home, VK_HOME)
    go_home()
    demo.run(draw_frame)
