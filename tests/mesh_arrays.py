"""A mesh's contents as arrays, read and written through its public locks."""

import numpy as np

from d3d2gl import D3DFVF_XYZ, D3DLOCK_READONLY, memcpy
from d3d2gl.d3dx import D3DXMESH_32BIT, D3DXMESH_MANAGED, D3DXCreateMeshFVF


def _read(mesh, buffer, dtype):
    values = np.frombuffer(getattr(mesh, f"Lock{buffer}Buffer")(D3DLOCK_READONLY), dtype).copy()
    getattr(mesh, f"Unlock{buffer}Buffer")()
    return values


def vertices_of(mesh, dtype="f4"):
    return _read(mesh, "Vertex", dtype).reshape(-1, mesh.GetNumBytesPerVertex() // np.dtype(dtype).itemsize)


def faces_of(mesh):
    indices = _read(mesh, "Index", "u4" if mesh.GetOptions() & D3DXMESH_32BIT else "u2")
    return indices.reshape(-1, 3)[: mesh.GetNumFaces()]


def subsets_of(mesh):
    return _read(mesh, "Attribute", "u4")


def triangles_of(mesh):
    return vertices_of(mesh)[:, :3][faces_of(mesh)]


def make_mesh(device, vertices, faces, subsets=(), fvf=D3DFVF_XYZ, options=D3DXMESH_MANAGED):
    mesh = D3DXCreateMeshFVF(len(faces), len(vertices), options, fvf, device)
    for buffer, values, dtype in (("Vertex", vertices, "f4"), ("Index", faces, "u2"), ("Attribute", subsets, "u4")):
        memcpy(getattr(mesh, f"Lock{buffer}Buffer")(0), np.asarray(values, dtype).tobytes())
        getattr(mesh, f"Unlock{buffer}Buffer")()
    return mesh


def triangle_set(faces):
    """The faces, whatever their order and whichever corner each starts at."""
    return sorted(min(face[n:] + face[:n] for n in range(3)) for face in np.asarray(faces).tolist())


def volume_of(mesh):
    a, b, c = triangles_of(mesh).astype(float).swapaxes(0, 1)
    return (np.cross(a, b) * c).sum() / 6
