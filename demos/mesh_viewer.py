"""Shows a .x file and plays its animations: mesh_viewer.py [FILE.x].

Drag to turn it and scroll to zoom. W shows the wireframe, N plays the next animation, the space bar pauses, and + and -
change the speed.
"""

import functools
import sys
from pathlib import Path, PureWindowsPath

import numpy as np

from _common import Demo, grid_faces, grid_normals, knot, material, rainbow, sunlight
from d3d2gl import *
from d3d2gl.d3dx import *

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
            device.SetTexture(0, texture)
            self.MeshData.pMesh.DrawSubset(subset)


class Allocator(ID3DXAllocateHierarchy):
    def CreateFrame(self, name):
        frame = Frame(name)
        named.setdefault(name, frame)
        return frame

    def CreateMeshContainer(self, name, mesh_data, materials, effects, count, adjacency, skin):
        return Part(name, mesh_data.pMesh, materials, adjacency, skin)


class Player:
    """Plays one animation after another, fading between them on the controller's two tracks."""

    def __init__(self, controller):
        self.controller, self.track, self.speed, self.paused = controller, 0, 1.0, False
        self.sets = [demo.own(controller.GetAnimationSet(i)) for i in reversed(range(controller.GetNumAnimationSets()))]
        self.play(0, fade=0.0)

    def play(self, index, fade=FADE_SECONDS):
        controller, now, self.index = self.controller, self.controller.GetTime(), index % len(self.sets)
        chosen, self.track = self.sets[self.index], 1 - self.track
        # Some exporters count frames and state no rate. At D3DX's 4,800 a second, that would be a blur.
        counts_frames = chosen.GetSourceTicksPerSecond() == 4800 and chosen.GetPeriod() < 0.1
        controller.SetTrackAnimationSet(self.track, chosen)
        controller.SetTrackDesc(self.track, (D3DXPRIORITY_LOW, 0, 30 / 4800 if counts_frames else 1, 0, True))
        for track in (0, 1):
            controller.UnkeyAllTrackEvents(track)
            controller.KeyTrackWeight(track, float(track == self.track), now, fade, D3DXTRANSITION_LINEAR)
        controller.AdvanceTime(0.0, None)

    def press(self, key):
        if key in "nN":
            self.play(self.index + 1)
        self.paused ^= key == " "
        self.speed *= {"+": 2, "=": 2, "-": 0.5}.get(key, 1)

    def advance(self, seconds):
        self.controller.AdvanceTime(0.0 if self.paused else seconds * self.speed, None)

    def caption(self):
        name = self.sets[self.index].GetName() or "Animation"
        return f"\n{name} ({self.index + 1} of {len(self.sets)}) at speed {self.speed:g}: N, space, +, -"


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
            return demo.own(D3DXCreateTextureFromFile(device, path.parent / candidate))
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


with Demo("Mesh viewer") as demo:
    device, path, named = demo.device, Path(sys.argv[1]) if sys.argv[1:] else None, {}
    try:
        root, controller = load(path)
    except D3DError as error:
        sys.exit(str(error))
    player = Player(demo.own(controller)) if controller else None
    if not (parts := posed_parts()):
        sys.exit(f"{path} holds no mesh")
    font = demo.own(D3DXCreateFont(device, 16, 0, FW_NORMAL, 1, False, DEFAULT_CHARSET, 0, 0, 0, "Arial"))
    meshes = [part.MeshData.pMesh for part, _ in parts]
    vertices, faces = sum(mesh.GetNumVertices() for mesh in meshes), sum(mesh.GetNumFaces() for mesh in meshes)
    caption = f"{path.name if path else 'knot'}: {vertices} vertices, {faces} faces\nDrag, scroll, W"
    fit, turn, distance, wireframe, mouse = fit_to_unit_sphere(parts), D3DXMatrixRotationY(0.4), 2.8, False, (0, 0)

    before = 0.0
    for seconds in demo.frames(0xFF242A3C):
        for message in demo.window.messages:
            if message.message == WM_MOUSEMOVE and GetAsyncKeyState(VK_LBUTTON) & 0x8000:
                turn *= D3DXMatrixRotationYawPitchRoll((mouse[0] - message.x) / 150, (mouse[1] - message.y) / 150, 0)
            if message.message in (WM_MOUSEMOVE, WM_LBUTTONDOWN):
                mouse = message.x, message.y
            elif message.message == WM_MOUSEWHEEL:
                distance = min(max(distance * 0.9 ** (message.wheel / WHEEL_DELTA), 0.2), 20)
            elif message.message == WM_CHAR and message.char in "wW":
                wireframe = not wireframe
            elif message.message == WM_CHAR and player:
                player.press(message.char)
        if player:
            player.advance(seconds - before)
            parts, before = posed_parts(), seconds

        demo.look((0, 0, -distance), (0, 0, 0), near=0.05, far=25)
        demo.set_states({D3DRS_AMBIENT: 0xFF484848, D3DRS_NORMALIZENORMALS: True})
        device.SetRenderState(D3DRS_FILLMODE, D3DFILL_WIREFRAME if wireframe else D3DFILL_SOLID)
        device.SetLight(0, sunlight((0.5, -0.7, 1), (0.8, 0.8, 0.75)))
        device.LightEnable(0, True)
        for part, world in parts:
            part.draw(world * fit * turn)
        font.DrawText(None, caption + (player.caption() if player else ""), -1, (10, 8, 10, 8), DT_NOCLIP, 0xFFD0D8F0)
    D3DXFrameDestroy(root, Allocator())
