"""Small animated ``.x`` files, and the poses that they take, worked out in numpy."""

import numpy as np
from mesh_arrays import faces_of, vertices_of

from d3d2gl.d3dx import *

HEADER = "xof 0303txt 0032\n"
TRIANGLE = "3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;;"


def numbers(values):
    return ",".join(f"{value:.7f}" for value in np.ravel(values))


def array_of(matrix):
    return np.frombuffer(matrix, "f4").reshape(4, 4).astype(float)


def moved(x=0, y=0, z=0):
    matrix = np.identity(4)
    matrix[3, :3] = x, y, z
    return matrix


def turned(angle):
    """About z, from x towards y."""
    matrix = np.identity(4)
    matrix[:2, :2] = [np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]
    return matrix


def turn_key(angle):
    """That rotation as a file has it: conjugated, and with w first."""
    return np.cos(angle / 2), 0, 0, -np.sin(angle / 2)


def frame(name, matrix=None, body=""):
    return f"Frame {name} {{ FrameTransformMatrix {{ {numbers(moved() if matrix is None else matrix)};; }} {body} }}"


def keys(kind, by_tick):
    rows = ",".join(f"{tick};{np.size(values)};{numbers(values)};;" for tick, values in by_tick.items())
    return f"AnimationKey {{ {kind}; {len(by_tick)}; {rows}; }}"


def animation(target, *key_lists):
    return f"Animation {{ {{ {target} }} {' '.join(key_lists)} }}"


def bone(name, weights, offset=None):
    listed = f"{len(weights)}; {','.join(map(str, weights))}; {numbers(list(weights.values()))};"
    return f'SkinWeights {{ "{name}"; {listed} {numbers(moved() if offset is None else offset)};; }}'


def load(device, text, allocator=None, user_data=None):
    data = (HEADER + text).encode() if isinstance(text, str) else text
    return D3DXLoadMeshHierarchyFromXInMemory(data, len(data), D3DXMESH_MANAGED, device, allocator, user_data)


def placed(first, parent=None):
    """Each frame with its world matrix."""
    while first:
        world = array_of(first.TransformationMatrix) @ (moved() if parent is None else parent)
        yield first, world
        yield from placed(first.pFrameFirstChild, world)
        first = first.pFrameSibling


def bone_matrices(root, skin):
    worlds = {each.Name: world for each, world in placed(root)}
    bones = range(skin.GetNumBones())
    return np.array([array_of(skin.GetBoneOffsetMatrix(i)) @ worlds[skin.GetBoneName(i)] for i in bones], "f4")


def posed_triangles(root, container):
    """By the definition: each vertex is the weighted sum of where its bones take it."""
    skin, mesh = container.pSkinInfo, container.MeshData.pMesh
    points = np.insert(vertices_of(mesh)[:, :3], 3, 1, axis=1)
    result = np.zeros_like(points)
    for index, matrix in enumerate(bone_matrices(root, skin)):
        vertices, weights = skin.GetBoneInfluence(index)
        result[vertices] += weights[:, None] * (points[vertices] @ matrix)
    return result[:, :3][faces_of(mesh)]


def tail(bones=6, rows=13):
    """A strip in two colours that hangs on a chain of bones, with sets that curl it and shift it."""
    heights, length = np.linspace(0, 1.5, rows), 1.5 / (bones - 1)
    points = [(x, y, 0) for y in heights for x in (-0.15, 0.15)]
    faces = [face for i in range(0, 2 * rows - 2, 2) for face in ((i, i + 2, i + 1), (i + 1, i + 2, i + 3))]
    face_list = f"{len(faces)};" + ",".join(f"3;{a},{b},{c};" for a, b, c in faces) + ";"
    vectors = f"{len(points)};" + ",".join("{:f};{:f};{:f};".format(*point) for point in points) + ";"
    normals = f"MeshNormals {{ {len(points)}; {','.join(['0.6;0.0;-0.8;'] * len(points))}; {face_list} }}"
    paints = "".join(
        f"Material {{ {colour};1.0;; 0.0; 0.0;0.0;0.0;; 0.0;0.0;0.0;; }}" for colour in ("1;0.4;0", "0;0.6;1")
    )
    materials = (
        f"MeshMaterialList {{ 2; {len(faces)}; {','.join(str(i // 6 % 2) for i in range(len(faces)))}; {paints} }}"
    )
    skin, chain = "", ""
    for index in reversed(range(bones)):
        shares = {i: 1 - abs(point[1] / length - index) for i, point in enumerate(points)}
        skin += bone(
            f"Bone{index}", {i: share for i, share in shares.items() if share > 1e-6}, moved(y=-index * length)
        )
        chain = frame(f"Bone{index}", moved(y=length if index else -0.8), chain)
    curl = "".join(
        animation(f"Bone{i}", keys(0, {0: turn_key(0), 4800: turn_key(0.7)}), keys(2, {0: (0, length, 0)}))
        for i in range(1, bones)
    )
    shift = animation("Bone0", keys(4, {0: moved(y=-0.8), 2400: turned(-0.4) @ moved(0.3, -0.6)}))
    mesh = f"Mesh Tail {{ {vectors} {face_list} {normals} {materials} {skin} }}"
    return (
        frame("Root", body=frame("Body", body=mesh) + chain)
        + f"AnimationSet Shift {{ {shift} }} AnimationSet Curl {{ {curl} }}"
    )
