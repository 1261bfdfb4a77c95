"""Shows a .x file: mesh_viewer.py [FILE.x]. Drag to turn it, scroll to zoom, and press W for wireframe."""

import sys
from pathlib import Path, PureWindowsPath

from _common import Demo, grid_faces, grid_normals, knot, material, rainbow, sunlight
from d3d2gl import *
from d3d2gl.d3dx import *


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


def load_mesh(path):
    """The mesh, with normals, and its materials."""
    if path:
        loaded = D3DXLoadMeshFromX(path, D3DXMESH_MANAGED, device)
    else:
        loaded = D3DXLoadMeshFromXInMemory(data := knot_file(), len(data), D3DXMESH_MANAGED, device)
    adjacency, materials, effects, _, mesh = loaded
    for interface in (adjacency, materials, effects, mesh):
        demo.own(interface)
    *elements, end = mesh.GetDeclaration()  # Not every mesh has an FVF.
    if all(element.Usage != D3DDECLUSAGE_NORMAL for element in elements):
        normal = D3DVERTEXELEMENT9(0, mesh.GetNumBytesPerVertex(), D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_NORMAL, 0)
        mesh = demo.own(mesh.CloneMesh(mesh.GetOptions(), [*elements, normal, end], device))
        D3DXComputeNormals(mesh, adjacency)
    return mesh, materials


def load_texture(name):
    """Exporters often write the texture's path on the artist's machine, so its bare name is tried as well."""
    for candidate in (name, PureWindowsPath(name).name):
        try:
            return demo.own(D3DXCreateTextureFromFile(device, path.parent / candidate))
        except D3DError as error:
            problem = error
    print(problem, file=sys.stderr)
    return None


def fit_to_unit_sphere(mesh):
    vertices = mesh.LockVertexBuffer(D3DLOCK_READONLY)
    centre, radius = D3DXComputeBoundingSphere(vertices, mesh.GetNumVertices(), mesh.GetNumBytesPerVertex())
    mesh.UnlockVertexBuffer()
    return D3DXMatrixTranslation(*-centre) * D3DXMatrixScaling(*[1 / (radius or 1)] * 3)


with Demo("Mesh viewer") as demo:
    device, path = demo.device, Path(sys.argv[1]) if sys.argv[1:] else None
    try:
        mesh, materials = load_mesh(path)
    except D3DError as error:
        sys.exit(str(error))
    subsets = [(m.MatD3D, load_texture(m.pTextureFilename) if m.pTextureFilename else None) for m in materials]
    for paint, _ in subsets:
        paint.Ambient = paint.Diffuse  # A .x file has no ambient colour.
    font = demo.own(D3DXCreateFont(device, 16, 0, FW_NORMAL, 1, False, DEFAULT_CHARSET, 0, 0, 0, "Arial"))
    caption = f"{path.name if path else 'knot'}: {mesh.GetNumVertices()} vertices, {mesh.GetNumFaces()} faces"
    fit, turn, distance, wireframe, mouse = fit_to_unit_sphere(mesh), D3DXMatrixRotationY(0.4), 2.8, False, (0, 0)

    for _ in demo.frames(0xFF242A3C):
        for message in demo.window.messages:
            if message.message == WM_MOUSEMOVE and GetAsyncKeyState(VK_LBUTTON) & 0x8000:
                turn *= D3DXMatrixRotationYawPitchRoll((mouse[0] - message.x) / 150, (mouse[1] - message.y) / 150, 0)
            if message.message in (WM_MOUSEMOVE, WM_LBUTTONDOWN):
                mouse = message.x, message.y
            elif message.message == WM_MOUSEWHEEL:
                distance = min(max(distance * 0.9 ** (message.wheel / WHEEL_DELTA), 0.2), 20)
            elif message.message == WM_CHAR and message.char in "wW":
                wireframe = not wireframe

        demo.look((0, 0, -distance), (0, 0, 0), near=0.05, far=25)
        demo.set_states({D3DRS_AMBIENT: 0xFF484848, D3DRS_NORMALIZENORMALS: True})
        device.SetRenderState(D3DRS_FILLMODE, D3DFILL_WIREFRAME if wireframe else D3DFILL_SOLID)
        device.SetLight(0, sunlight((0.5, -0.7, 1), (0.8, 0.8, 0.75)))
        device.LightEnable(0, True)
        device.SetTransform(D3DTS_WORLD, fit * turn)
        for subset, (paint, texture) in enumerate(subsets or [(material((0.8, 0.8, 0.8)), None)]):
            device.SetMaterial(paint)
            device.SetRenderState(D3DRS_SPECULARENABLE, paint.Power > 0)
            device.SetTexture(0, texture)
            mesh.DrawSubset(subset)
        font.DrawText(None, f"{caption}\nDrag, scroll, W", -1, (10, 8, 10, 8), DT_NOCLIP, 0xFFD0D8F0)
