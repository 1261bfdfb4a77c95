"""Loading frames, containers and animations, with the default allocator and with an application's own."""

import copy
import random
from types import SimpleNamespace

import numpy as np
import pytest
from animated_files import *
from drawing import refused
from shared_material import load_script

from d3d2gl import *
from d3d2gl.d3dx import *

FAMILY = frame(
    "A", moved(1), frame("B", moved(y=2), f"Mesh M {{ {TRIANGLE} }} Mesh {{ {TRIANGLE} }}") + frame("") + frame("C")
)
SLIDE = keys(2, {0: (0, 0, 0), 4800: (10, 0, 0)})


def names(root):
    return [each.Name for each, _world in placed(root)]


def pose_at(device, text, seconds, name="A"):
    root, controller = load(device, text)
    controller.AdvanceTime(seconds, None)
    return array_of(D3DXFrameFind(root, name).TransformationMatrix)


def test_frames_and_containers_keep_the_files_order(device):
    root, controller = load(device, FAMILY)
    assert (names(root), controller, D3DXFrameNumNamedMatrices(root)) == (["A", "B", None, "C"], None, 3)
    first = D3DXFrameFind(root, "B").pMeshContainer
    assert (first.Name, first.pNextMeshContainer.Name, first.pNextMeshContainer.pNextMeshContainer) == ("M", "", None)
    assert (first.MeshData.Type, first.NumMaterials, first.pSkinInfo) == (D3DXMESHTYPE_MESH, 0, None)
    assert first.pAdjacency.tolist() == [UNUSED32] * 3
    assert D3DXFrameFind(root, None) is root.pFrameFirstChild.pFrameSibling
    assert D3DXFrameFind(root, "b") is None


def test_anything_but_one_top_frame_gets_a_root(device):
    assert names(load(device, frame("A") + frame("B"))[0]) == [None, "A", "B"]
    root = load(device, f"Mesh M {{ {TRIANGLE} }}")[0]
    assert (root.Name, root.pMeshContainer.Name, root.pFrameFirstChild) == (None, "M", None)


def test_each_use_of_a_mesh_gets_its_own_and_empty_ones_get_none(device):
    root = load(device, f"Mesh M {{ {TRIANGLE} }}" + frame("A", body="{M} Mesh { 0; 0; }" + frame("B", body="{M}")))[0]
    assert root.pMeshContainer.MeshData.pMesh is not root.pFrameFirstChild.pMeshContainer.MeshData.pMesh
    assert (root.Name, root.pMeshContainer.pNextMeshContainer) == ("A", None)


def test_bounding_sphere(device):
    centre, radius = D3DXFrameCalculateBoundingSphere(load(device, FAMILY)[0])
    assert list(centre) == pytest.approx([1 + 1 / 3, 2 + 1 / 3, 0])
    assert radius == pytest.approx(np.hypot(2 / 3, 1 / 3))


def test_assigning_a_matrix_does_not_cut_a_frame_off_from_its_controller(device):
    root, controller = load(device, frame("A") + f"AnimationSet {{ {animation('A', SLIDE)} }}")
    root.TransformationMatrix = mine = D3DXMatrixScaling(2, 2, 2)
    twin = copy.copy(root)
    controller.AdvanceTime(0.5, None)
    assert (root.TransformationMatrix._41, mine._41, twin.TransformationMatrix) == (5, 0, mine)


def test_a_hierarchy_made_by_hand():
    parent, children = D3DXFRAME("parent"), [D3DXFRAME(str(index)) for index in range(3000)]
    for child in children[:3]:
        D3DXFrameAppendChild(parent, child)
    for above, below in zip(children[2:], children[3:], strict=False):
        above.pFrameFirstChild = below
    assert parent.pFrameFirstChild.pFrameSibling.pFrameSibling is children[2]
    assert D3DXFrameFind(parent, b"2999") is children[-1]
    children[-1].pFrameFirstChild = parent
    with refused("'parent' is in the hierarchy twice"):
        D3DXFrameDestroy(parent, None)


class Recording(ID3DXAllocateHierarchy):
    class Frame(D3DXFRAME):
        def __init__(self, name):  # It does not call its base's.
            self.Name, self.combined = name, None

    def __init__(self, failing=()):
        self.calls, self.failing = [], failing

    def CreateFrame(self, name):
        self.calls.append(f"+{name}")
        if name in self.failing:
            raise ValueError("the application's own")
        return self.Frame(name)

    def DestroyFrame(self, each):
        self.calls.append(f"-{each.Name}")


def test_an_allocator_makes_and_destroys_everything_and_nothing_leaks(device):
    device.AddRef()
    before, allocator = device.Release(), Recording()
    root, controller = load(device, tail(bones=2), allocator)
    assert isinstance(root, Recording.Frame)
    D3DXFrameDestroy(root, allocator)
    assert allocator.calls == "+Root +Body +Bone0 +Bone1 -Bone1 -Bone0 -Body -Root".split()
    assert (controller.Release(), device.AddRef()) == (0, before + 1)


def test_a_failing_allocator_is_called_once_and_what_it_made_is_destroyed(device):
    with pytest.raises(ValueError, match="^the application's own$"):
        load(device, FAMILY, allocator := Recording(failing=["C"]))
    assert allocator.calls == "+A +B +None +C -None -B -A".split()
    with refused("CreateFrame failed", code=E_FAIL):
        load(device, FAMILY, SimpleNamespace(CreateFrame=lambda name: E_FAIL))


def test_a_damaged_file_calls_no_allocator(device):
    with refused("among its vertex indices", code=D3DXFERR_BADVALUE):
        load(device, frame("A", body=f"Mesh {{ {TRIANGLE} {bone('A', {3: 1})} }}"), allocator := Recording())
    assert allocator.calls == []


def test_an_allocator_of_plain_objects_that_never_counts_references(device):
    allocator = SimpleNamespace(
        CreateFrame=lambda name: SimpleNamespace(Name=name),
        CreateMeshContainer=lambda name, data, *rest: SimpleNamespace(MeshData=data, skin=rest[-1]),
    )
    root, controller = load(device, tail(), allocator)
    container = root.pFrameFirstChild.pMeshContainer
    assert (container.MeshData.pMesh.GetNumFaces(), container.skin.GetNumBones()) == (24, 6)
    controller.AdvanceTime(0.5, None)
    assert array_of(D3DXFrameFind(root, "Bone1").TransformationMatrix)[:2, :2] == pytest.approx(turned(0.35)[:2, :2])


def test_weights_follow_the_vertices_that_normals_split(device):
    faces = "4; 0;0;0;, 1;0;0;, 0;1;0;, 1;1;1;; 2; 3;0,1,2;, 3;2,1,3;;"
    faces += "MeshNormals { 2; 0;0;1;, 0;1;0;; 2; 3;0,0,0;, 3;1,1,1;; }"
    skin = load(device, f"Mesh {{ {faces} {bone('Nowhere', {1: 0.25, 3: 1})} }}")[0].pMeshContainer.pSkinInfo
    assert dict(zip(*skin.GetBoneInfluence(0), strict=True)) == {1: 0.25, 5: 0.25, 3: 1}
    assert skin.GetBoneName(0) == "Nowhere"  # A bone needs no frame.


TARGET = np.diag([2, 3, 4, 1]) @ turned(1.0) @ moved(5, 6, 7)
SEPARATE = keys(0, {0: turn_key(1.0)}), keys(1, {0: (2, 3, 4)}), keys(2, {0: (5, 6, 7)})
STYLES = {
    "separate keys": f"AnimationSet {{ {animation('A', *SEPARATE)} }}",
    "matrix keys": f"AnimationSet {{ {animation('A', keys(4, {0: TARGET}))} }}",
    "matrix keys as documented": f"AnimationSet {{ {animation('A', keys(3, {0: TARGET}))} }}",
    "an animation for each channel": f"AnimationSet {{ {''.join(animation('A', each) for each in SEPARATE)} }}",
    "the frame named last": f"AnimationSet {{ Animation {{ {''.join(SEPARATE)} AnimationOptions {{ 1;0; }} {{A}} }} }}",
    "the frame in quotes": "AnimationSet { " + animation('"A"', *SEPARATE) + " }",
    "the frame by its GUID": f"AnimationSet {{ {animation('<AB-12>', *SEPARATE)} }}",
    "no set": animation("A", *SEPARATE),
    "animations by reference": f"Animation M {{ {{A}} {''.join(SEPARATE)} }} AnimationSet {{ {{M}} }}",
    "empty lists": f"AnimationSet {{ {animation('A', *SEPARATE, 'AnimationKey { 4; 0; }')} Animation {{ }} }}",
    "a long quaternion": animation("A", keys(0, {0: np.multiply(turn_key(1), 3)}), *SEPARATE[1:]),
}


@pytest.mark.parametrize("style", STYLES)
def test_every_exporters_style_gives_the_pose(device, style):
    assert pose_at(device, "Frame A { <AB-12> }" + STYLES[style], 0.0) == pytest.approx(TARGET, abs=1e-5)


@pytest.mark.parametrize("scale", [(1, -2, 3), (-1, -1, -1), (2, 0, 3), (-1, -1, 1)])
@pytest.mark.parametrize("axis", [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 2, 3)])
def test_matrix_keys_may_mirror_flatten_and_turn_half_way_round(device, scale, axis):
    matrix = np.diag([*scale, 1]) @ array_of(D3DXMatrixRotationAxis(axis, 3.1))
    text = frame("A") + f"AnimationSet {{ {animation('A', keys(4, {0: matrix, 4800: matrix}))} }}"
    assert pose_at(device, text, 0.5) == pytest.approx(matrix, abs=1e-5)


def test_keys_out_of_order(device):
    text = frame("A") + f"AnimationSet {{ {animation('A', keys(2, {4800: (10, 0, 0), 0: (0, 0, 0)}))} }}"
    assert pose_at(device, text, 0.25)[3, 0] == 2.5


def test_each_set_has_the_rate_that_stands_before_it(device):
    rate, one = "AnimTicksPerSecond {{ {}; }}".format, f"AnimationSet {{ {animation('A', SLIDE)} }}"
    for text, periods in (one + one, [1, 1]), (rate(24) + one + rate(48) + one, [100, 200]), (one + rate(2400), [2]):
        controller = load(device, frame("A") + text)[1]
        assert [controller.GetAnimationSet(i).GetPeriod() for i in range(len(periods))] == periods


def test_a_file_of_only_animations_moves_another_files_frames(device):
    _empty, source = load(device, f"AnimationSet Slide {{ {animation('A', SLIDE)} }}")
    root, controller = load(device, frame("A") + "AnimationSet Idle { }")
    with refused("CloneAnimationController can make one with more"):
        controller.RegisterAnimationSet(slide := source.GetAnimationSetByName("Slide"))
    controller = controller.CloneAnimationController(1, 2, 2, 30)
    controller.RegisterAnimationSet(slide), slide.Release(), source.Release()
    controller.SetTrackAnimationSet(0, slide), controller.AdvanceTime(0.5, None)
    assert root.TransformationMatrix._41 == 5


@pytest.mark.parametrize(
    ("text", "cause", "code"),
    [
        ("Header { 1; 0; 1; }", "no frame, mesh or animation", D3DXERR_LOADEDMESHASNODATA),
        (animation("A", keys(7, {0: (1, 2, 3)})), "keys of type 7", D3DXFERR_BADVALUE),
        (animation("A", keys(0, {0: (1, 2, 3)})), "do not hold 4 values", D3DXFERR_BADARRAYSIZE),
        (
            animation("A", "AnimationKey { 2; 4000000000; 0;3;1,2,3;;; }"),
            "4000000000 keys are due",
            D3DXFERR_BADARRAYSIZE,
        ),
        ("CompressedAnimationSet Run { 4; 30.0; 0; 1; 7; }", "'Run': the compressed data", D3DXERR_INVALIDDATA),
        (
            f"Mesh M {{ 9000; {'0;0;0;,' * 9000} 1; 3;0,1,2;; }} Frame {{ {'{M}' * 9000} }}",
            "bytes of mesh",
            D3DXFERR_BADFILE,
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(device, text, cause, code):
    with refused("the file in memory", cause, code=code):
        load(device, text)


@pytest.mark.filterwarnings("error")
def test_fuzzed_files_play_or_are_refused(device):
    generator, data, played = random.Random(1), (HEADER + tail(bones=2, rows=2)).encode(), 0
    for _case in range(200):
        start = generator.randrange(len(data))
        piece = generator.choice([b"", b"9", b"-", b"1e99", b"nan", b"e38", b"}", generator.randbytes(1)])
        try:
            root, controller = load(device, data[:start] + piece + data[start + generator.choice((0, 1, 4)) :])
        except D3DError as error:
            assert "the file in memory: " in error.message
            continue
        for index in range(controller.GetNumAnimationSets() if controller else 0):
            controller.SetTrackAnimationSet(0, controller.GetAnimationSet(index))
            played += controller.AdvanceTime(0.2, None) == D3D_OK
        D3DXFrameDestroy(root, None)
    assert 50 < played < 400


def test_real_files_take_assimps_poses(capsys):
    assert load_script("animation/run.py").main() == 0, capsys.readouterr().out


def test_microsofts_answers(capsys):
    assert load_script("scenarios/run.py").main("animation") == 0, capsys.readouterr().out


def test_appending_children_reads_few_links_and_notices_relinking():
    reads = []

    class Frame(D3DXFRAME):
        def __getattribute__(self, name):
            reads.append(name)
            return super().__getattribute__(name)

    parent, children = Frame(), [Frame(str(number)) for number in range(200)]
    for child in children:
        D3DXFrameAppendChild(parent, child)
    assert reads.count("pFrameSibling") < 3 * len(children)
    children[1].pFrameSibling = None
    D3DXFrameAppendChild(parent, D3DXFRAME("new"))
    assert [each.Name for each, _world in placed(parent)] == [None, "0", "1", "new"]


@pytest.mark.parametrize("start", [0.0, 1.0, 2.0, 3.0, 4.0, 5.0])
def test_matrix_keys_turn_the_shorter_way(device, start):
    turn = animation("A", keys(4, {0: turned(start), 4800: turned(start + 2.5)}))
    root, controller = load(device, frame("A") + f"AnimationSet S {{ {turn} }}")
    controller.AdvanceTime(0.5, None)
    assert array_of(root.TransformationMatrix) == pytest.approx(turned(start + 1.25), abs=1e-5)
