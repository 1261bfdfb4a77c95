"""Hierarchies, skins, animation sets and the controller."""

import numpy as np
from robustness.api_values import meshes, x_files
from robustness.api_values.makers import *

from d3d2gl import *
from d3d2gl.d3dx import *

PACKAGES = ("d3d2gl.d3dx.animation",)

CALLBACKS = [D3DXKEY_CALLBACK(5.0, "early"), D3DXKEY_CALLBACK(20.0, None)]
PLACES = [D3DXKEY_VECTOR3(10.0 * n, (n, 1, 1)) for n in range(3)]
TURNS = [D3DXKEY_QUATERNION(10.0 * n, (0, n, 0, 1)) for n in range(3)]


def hierarchy(walk):
    return D3DXLoadMeshHierarchyFromX("scene.x", D3DXMESH_MANAGED, walk.device)[0]


def container(walk):
    return hierarchy(walk).pMeshContainer or D3DXMESHCONTAINER()


def skinned_mesh(walk):
    return D3DXLoadMeshFromX("scene.x", D3DXMESH_MANAGED, walk.device)[-1]


def blended_mesh(walk):
    *_, skin, mesh = D3DXLoadSkinMeshFromXof(x_files.mesh_object(walk), D3DXMESH_MANAGED, walk.device)
    return skin.ConvertToBlendedMesh(mesh, D3DXMESH_MANAGED)[-1]


def keyframed_set():
    slide = D3DXCreateKeyframedAnimationSet("Slide", 30.0, D3DXPLAY_PINGPONG, 4, 2, CALLBACKS)
    for name in "Body", "Arm":
        slide.RegisterAnimationSRTKeys(name, 3, 3, 3, PLACES, TURNS, PLACES)
    return slide


def event(walk):
    return walk.receiver.KeyTrackSpeed(0, 1.0, walk.receiver.GetTime() + 1, 1.0, D3DXTRANSITION_LINEAR)


frame = either(an(D3DXFRAME), hierarchy)
registered_set = asked(lambda walk: walk.receiver.GetAnimationSet(0))

RIGHT = {
    r"\.Filename": x_files.file_name,
    r"\.Memory": x_files.contents,
    r"\.(pxofMesh|pXofChildData)": x_files.mesh_object,
    r"\.XFormat": below(4),
    r"\.pXFileApi": an(ID3DXFile),
    r"\.pXofSave": an(ID3DXFileSaveObject),
    r"\.pXof\w+Data": an(ID3DXFileSaveData),
    r"\.pAlloc": an(ID3DXAllocateHierarchy, or_none=True),
    r"\.pUserDataLoader": an(ID3DXLoadUserData, or_none=True),
    r"\.pUserDataSaver": an(ID3DXSaveUserData, or_none=True),
    r"\.pCallbackHandler": an(ID3DXAnimationCallbackHandler, or_none=True),
    r"\.pFrame": frame,
    r"\.pHierarchy": or_null(frame),
    r"\.pMeshContainer": container,
    r"\.pMeshData": lambda walk: D3DXMESHDATA(pMesh=walk.pick(ID3DXMesh)),
    r"\.pMaterials": meshes.materials,
    r"\.pEffectInstances": meshes.effect_instances,
    r"\.pAdjacency": meshes.adjacency,
    r"\.pSkinInfo": an(ID3DXSkinInfo, or_none=True),
    r"\.p?Name": one_of("Body", "Arm", "Wave", "Slide", b"Leg"),
    # Skins
    r"ConvertTo\w+\.pMesh": either(skinned_mesh, skinned_mesh, an(ID3DXMesh)),
    r"FromBlendedMesh\.pMesh": blended_mesh,
    r"\.pBoneCombinationTable": lambda walk: [D3DXBONECOMBINATION(0, 0, 2, 0, 4, [0, 1])],
    r"\.(NumBones|paletteSize)": one_of(2, 2, 4),
    r"\.(vertices|pVertexRemap)": several(below(4), 8),
    r"\.weights": floats(4),
    r"\.pBoneTransform$": matrix,
    r"\.pBoneTransforms": several(matrix),
    r"\.pBoneInvTransposeTransforms": or_null(several(matrix)),
    r"\.pVertices(Src|Dst)": numbers,
    r"\.pIB": an(IDirect3DIndexBuffer9),
    # Sets
    r"\.TicksPerSecond": one_of(30.0, 4800),
    r"\.pCallKeys": one_of(CALLBACKS),
    r"\.pCallbackKey": one_of(*CALLBACKS),
    r"\.pCallbackData": one_of(None, "data"),
    r"\.pRotationKeys": one_of(TURNS),
    r"\.p\w+Keys": one_of(PLACES, np.arange(12, dtype="f4").reshape(3, 4)),
    r"RotationKey\.pKey": one_of(*TURNS),
    r"\.pKey": one_of(*PLACES, (3.0, (1, 2, 3))),
    r"\.pCompressedData": lambda walk: keyframed_set().Compress(D3DXCOMPRESS_DEFAULT, 0.5),
    r"\.Lossiness": one_of(0.0, 0.3, 1.0),
    # The controller
    r"\.MaxNum": one_of(2, 4, 30),
    r"\.pAnimController": an(ID3DXAnimationController),
    r"\.pAnimSet": either(an(ID3DXKeyframedAnimationSet), an(ID3DXCompressedAnimationSet), registered_set),
    r"\.(\w*Position|StartTime|Duration|TimeDelta)$": lambda walk: walk.random.choice([0, walk.random.uniform(0, 3)]),
    r"\.hEvent": asked(event, 0),
    r"\.pDesc": lambda walk: D3DXTRACK_DESC(walk.random.randrange(2), *floats(3)(walk), True),
    r"Output\.pMatrix": or_null(matrix),
    r"Output\.p(Scale|Translation)": or_null(lambda walk: D3DXVECTOR3()),
    r"Output\.pRotation": or_null(lambda walk: D3DXQUATERNION()),
}


def stock(device):
    root, loaded = D3DXLoadMeshHierarchyFromX("scene.x", D3DXMESH_MANAGED, device)
    *_, skin, mesh = D3DXLoadSkinMeshFromXof(x_files.mesh_object(None), D3DXMESH_MANAGED, device)
    slide, controller = keyframed_set(), loaded.CloneAnimationController(8, 8, 3, 30)
    packed = D3DXCreateCompressedAnimationSet("Packed", 30.0, D3DXPLAY_ONCE, slide.Compress(0, 0.1), 2, CALLBACKS)
    for track, animation_set in enumerate([slide, packed], 1):
        controller.RegisterAnimationSet(animation_set)
        controller.SetTrackAnimationSet(track, animation_set)
        controller.SetTrackDesc(track, D3DXTRACK_DESC(track % 2, 1, 1, 0, True))
    own = ID3DXAllocateHierarchy, ID3DXLoadUserData, ID3DXSaveUserData, ID3DXAnimationCallbackHandler
    return [root, skin, mesh, slide, packed, controller, *(interface() for interface in own)]
