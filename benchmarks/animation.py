"""Times AdvanceTime and software skinning against numpy written for one file, and how loading and saving scale.

Usage: python benchmarks/animation.py [FILE.x]

The file needs a skinned mesh with normals, such as the DirectX SDK's tiny.x. Without one, a file like it is made.
"""

import bisect
import os
import sys
import tempfile
from pathlib import Path

# On a busy machine, waiting for its threads would make the numpy version look far slower than it is.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from common import fastest, new_device

from d3d2gl import *
from d3d2gl.d3dx import *

STEP, CALLS = 1 / 60, 20


def snake(bones=35, vertices=4400, keys=62):
    """The text of a file in which a strip of triangles hangs on a row of bones."""

    def array(items):
        return f"{len(items)};{','.join(items)};"

    def matrix(angle):
        return ",".join(f"{value:f}" for value in D3DXMatrixRotationZ(angle))

    faces = array([f"3;{i},{i + 1},{i + 2};" for i in range(vertices - 2)])
    mesh = array([f"{i % 2}.0;{i}.0;0.0;" for i in range(vertices)]) + faces
    mesh += f"MeshNormals {{ {array(['0.0;0.0;1.0;'] * vertices)} {faces} }}"
    mesh += f"MeshTextureCoords {{ {array(['0.0;0.0;'] * vertices)} }}"
    runs, frames, animations = np.array_split(np.arange(vertices), bones), "", ""
    for bone in range(bones):
        moved = np.concatenate([runs[bone - 1], runs[bone]]).astype(str)
        mesh += f'SkinWeights {{ "b{bone}"; {array(moved)} {",".join(["0.5"] * len(moved))}; {matrix(0.0)};; }}'
        frames += f"Frame b{bone} {{ FrameTransformMatrix {{ {matrix(0.0)};; }} }}"
        listed = array([f"{80 * key};16;{matrix(key / 10)};;" for key in range(keys)])
        animations += f"Animation {{ {{b{bone}}} AnimationKey {{ 4; {listed} }} }}"
    return f"xof 0303txt 0032 Frame {{ {frames} Mesh {{ {mesh} }} }} AnimationSet {{ {animations} }}".encode()


def load(device, data):
    return D3DXLoadMeshHierarchyFromXInMemory(data, len(data), D3DXMESH_MANAGED, device, None, None)


def frames_from(frame):
    while frame:
        yield frame
        yield from frames_from(frame.pFrameFirstChild)
        frame = frame.pFrameSibling


def numpy_animation(animation):
    """Knows that there is one track, has every bone's keys at the same times, and writes into one array."""
    count, rate, period = animation.GetNumAnimations(), animation.GetSourceTicksPerSecond(), animation.GetPeriod()
    times = sorted({key.Time / rate for index in range(count) for key in animation.GetRotationKeys(index)})
    keys = np.array([[np.hstack([list(part) for part in animation.GetSRT(t, i)]) for i in range(count)] for t in times])
    for before, after in zip(keys, keys[1:], strict=False):
        after[(before[:, 3:7] * after[:, 3:7]).sum(1) < 0, 3:7] *= -1
    keys = np.ascontiguousarray(keys.transpose(0, 2, 1), "f4")
    slopes, out = np.diff(keys, axis=0) / np.diff(times).astype("f4")[:, None, None], np.zeros((count, 4, 4), "f4")
    out[:, 3, 3] = 1

    def advance(time):
        index = min(bisect.bisect_right(times, time := time % period), len(slopes)) - 1
        pose = keys[index] + slopes[index] * (time - times[index])
        q = pose[3:7] * np.sqrt(2 / (pose[3:7] * pose[3:7]).sum(0))
        (xx, xy, xz, xw), (_, yy, yz, yw), (_, _, zz, zw) = q[:3, None] * q
        rows = [1 - yy - zz, xy + zw, xz - yw], [xy - zw, 1 - xx - zz, yz + xw], [xz + yw, yz - xw, 1 - xx - yy]
        out[:, :3, :3] = (np.array(rows) * pose[:3, None]).transpose(2, 0, 1)
        out[:, 3, :3] = pose[7:].T
        return out

    return advance


def compare_advancing(root, controller):
    animation = controller.GetTrackAnimationSet(0)
    advance = numpy_animation(animation)
    controller.AdvanceTime(0.3, None)
    for index, expected in enumerate(advance(0.3)):
        frame = D3DXFrameFind(root, animation.GetAnimationNameByIndex(index))
        np.testing.assert_allclose(list(frame.TransformationMatrix), expected.ravel(), atol=0.01)

    two_tracks = controller.CloneAnimationController(1000, 1000, 2, 0)
    two_tracks.SetTrackAnimationSet(1, animation)
    two_tracks.SetTrackDesc(1, (D3DXPRIORITY_LOW, 0.5, 1, 0.4, True))
    ours, theirs, blending = fastest(
        lambda: [controller.AdvanceTime(STEP, None) for _ in range(CALLS)],
        lambda: [advance(STEP * call) for call in range(CALLS)],
        lambda: [two_tracks.AdvanceTime(STEP, None) for _ in range(CALLS)],
    )
    report(f"AdvanceTime, {animation.GetNumAnimations()} frames", ours / CALLS, theirs / CALLS)
    print(f"AdvanceTime, blending two tracks: {blending / ours:.2f} times as long as with one")


def compare_skinning(container):
    """The numpy version knows that the source never changes, and keeps it split into rows of x, y and z."""
    mesh, skin = container.MeshData.pMesh, container.pSkinInfo
    source = np.frombuffer(mesh.LockVertexBuffer(D3DLOCK_READONLY), "f4").reshape(mesh.GetNumVertices(), -1).copy()
    mesh.UnlockVertexBuffer()
    bones = np.random.default_rng(1).random((skin.GetNumBones(), 4, 4), "f4")
    weights = np.zeros((len(bones), len(source)), "f4")
    for bone in range(len(bones)):
        vertices, values = skin.GetBoneInfluence(bone)
        weights[bone, vertices] = values
    positions, normals, expected, got = source[:, :3].T.copy(), source[:, 3:6].T.copy(), source.copy(), source.copy()

    def with_numpy():
        blended = (bones[:, :, :3].reshape(-1, 12).T @ weights).reshape(4, 3, -1)
        expected.T[:3] = np.einsum("iv,ijv->jv", positions, blended[:3]) + blended[3]
        expected.T[3:6] = np.einsum("iv,ijv->jv", normals, blended[:3])

    ours, theirs = fastest(lambda: skin.UpdateSkinnedMesh(bones, None, source, got), with_numpy)
    np.testing.assert_allclose(got, expected, rtol=1e-3, atol=0.01)
    report(f"UpdateSkinnedMesh, {len(source)} vertices", ours, theirs)


def report(what, ours, theirs):
    print(f"{what}: {ours * 1e6:.0f} us, numpy {theirs * 1e6:.0f} us, {ours / theirs:.2f} times as long")


def compare_sizes(device, folder):
    """Eight times the file should take eight times as long, whichever part of it grows."""

    def times(data):
        root, controller = load(device, data)
        return np.array(fastest(
            lambda: D3DXFrameDestroy(load(device, data)[0], None),
            lambda: D3DXSaveMeshHierarchyToFile(folder / "saved.x", D3DXF_FILEFORMAT_TEXT, root, controller, None),
            seconds=0,
        )) / len(data)  # fmt: skip

    for part, small in (
        ("vertices", {"bones": 2, "vertices": 5000, "keys": 2}),
        ("bones", {"bones": 100, "vertices": 8, "keys": 2}),
        ("keys", {"bones": 4, "vertices": 8, "keys": 500}),
    ):
        loading, saving = times(snake(**small | {part: 8 * small[part]})) / times(snake(**small))
        print(f"8 times the {part}: each byte takes {loading:.2f} times as long to load, and {saving:.2f} to save")


def main():
    device, data = new_device(), Path(sys.argv[1]).read_bytes() if sys.argv[1:] else snake()
    root, controller = load(device, data)
    compare_advancing(root, controller)
    compare_skinning(
        next(f.pMeshContainer for f in frames_from(root) if f.pMeshContainer and f.pMeshContainer.pSkinInfo)
    )
    (seconds,) = fastest(lambda: D3DXFrameDestroy(load(device, data)[0], None), seconds=0)
    print(f"loading {len(data) / 1e6:.1f} MB: {seconds * 1000:.0f} ms")
    with tempfile.TemporaryDirectory() as folder:
        compare_sizes(device, Path(folder))


if __name__ == "__main__":
    main()
