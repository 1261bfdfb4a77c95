"""D3DX's meshes, and the GDI calls for ``D3DXCreateText``."""

import io

import numpy as np
from robustness.api_values import x_files
from robustness.api_values.makers import *

from d3d2gl import *
from d3d2gl.d3dx import *

PACKAGES = ("d3d2gl.d3dx.meshes",)

TANGENT_FRAME = [
    *fvf_to_declaration(D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1)[:-1],
    D3DVERTEXELEMENT9(0, 32, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_TANGENT, 0),
    D3DVERTEXELEMENT9(0, 44, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_BINORMAL, 0),
    D3DDECL_END(),
]
DETAIL = one_of(0, 1, 4, 10, 20, 100)


def the_mesh(walk):
    """The one that the call is about."""
    return next(each for each in (*walk.earlier, walk.receiver, walk.pick(ID3DXMesh)) if hasattr(each, "GetNumFaces"))


def no_neighbours(walk):
    return np.full(3 * the_mesh(walk).GetNumFaces(), UNUSED32, "u4")


def any_neighbours(walk):
    """Faces that exist, but that need not touch."""
    count = the_mesh(walk).GetNumFaces()
    return several(below(count), 3 * count)(walk)


def true_neighbours(walk):
    return getattr(the_mesh(walk), "GenerateAdjacency", lambda _: None)(0.0)


def for_each_vertex(make):
    return asked(lambda walk: several(make, the_mesh(walk).GetNumVertices())(walk))


def saved_progressive_mesh(walk):
    stream = io.BytesIO()
    walk.pick(ID3DXPMesh).Save(stream, [D3DXMATERIAL()], None, 1)
    return io.BytesIO(stream.getvalue())


def with_tangents(walk):
    return walk.pick(ID3DXMesh).CloneMesh(D3DXMESH_MANAGED, TANGENT_FRAME, walk.device)


def effect_instance(walk):
    return D3DXEFFECTINSTANCE("walk.fx", [D3DXEFFECTDEFAULT("shine", D3DXEDT_FLOATS, bytes(4))])


adjacency = asked(either(true_neighbours, true_neighbours, no_neighbours, any_neighbours, one_of(None)))
materials = or_null(several(lambda walk: D3DXMATERIAL(pTextureFilename="flat.png"), 2))
effect_instances = or_null(several(effect_instance, 2))

RIGHT = {
    r"Load\w+\.pFilename": x_files.file_name,
    r"\.Memory": x_files.contents,
    r"\.pxofMesh": x_files.mesh_object,
    r"SaveMeshToX\w?\.Format": below(4),
    r"\.pMaterials": materials,
    r"\.pEffectInstances": effect_instances,
    r"\.p(dw)?Adjacency(In)?$": adjacency,
    r"\.pPRep": or_null(for_each_vertex(below(3))),
    r"\.pAttribTable": lambda walk: [D3DXATTRIBUTERANGE(0, 0, 2, 0, 4), D3DXATTRIBUTERANGE(1, 2, 3, 0, 8)],
    r"\.pEpsilons": or_null(of_floats(D3DXWELDEPSILONS)),
    r"Optimize\w*\.Flags": one_of(D3DXMESHOPT_ATTRSORT, D3DXMESHOPT_COMPACT, D3DXMESHOPT_VERTEXCACHE),
    r"D3DXOptimize\w+\.NumVertices": one_of(8),
    r"\.pIndices": several(below(8), 24),
    r"\.CleanType": one_of(1, 2, 3),
    r"\.ppMeshes": several(an(ID3DXMesh), 2),
    r"\.NumMeshes": one_of(1, 2),
    r"\.p\w+XForms": or_null(several(matrix, 2)),
    r"\.MaxSize": one_of(3, 8, 100),
    r"\.NumSegs": one_of(1.0, 2.0, 3.5),
    r"(Simplify|GenerateP)Mesh\.Options": one_of(D3DXMESHSIMP_FACE, D3DXMESHSIMP_VERTEX),
    r"\.(MinValue|Faces|Vertices|New\w+Min)$": DETAIL,
    r"\.New\w+Max": lambda walk: walk.earlier[-1] + DETAIL(walk),
    r"\.pVertexAttributeWeights": or_null(of_floats(D3DXATTRIBUTEWEIGHTS)),
    r"\.pVertexWeights": or_null(for_each_vertex(one_of(0.5, 1.0, 9.0))),
    r"Save\.pStream": lambda walk: io.BytesIO(),
    r"\.pStream": asked(saved_progressive_mesh, io.BytesIO()),
    r"Tangent\w*\.p?Mesh": either(asked(with_tangents), asked(with_tangents), an(ID3DXMesh)),
    r"\.dwTextureInSemantic": one_of(D3DDECLUSAGE_TEXCOORD),
    r"\.dwUPartialOutSemantic": one_of(D3DDECLUSAGE_TANGENT, D3DX_DEFAULT),
    r"\.dwVPartialOutSemantic": one_of(D3DDECLUSAGE_BINORMAL, D3DX_DEFAULT),
    r"\.dwNormalOutSemantic": one_of(D3DDECLUSAGE_NORMAL, D3DX_DEFAULT),
    r"Tangent\w*\.\w+Index": one_of(0),
    r"Tangent\w*\.dwOptions": lambda walk: 1 << walk.random.randrange(11) | D3DXTANGENT_CALCULATE_NORMALS,
    r"\.(pText|pszFaceName)": one_of("Arial", "é漢😀", "o"),
    r"\.Deviation": one_of(0.0, 0.01, 1.0),
    r"\.h[dD][cC]$": lambda walk: CreateCompatibleDC(None),
    r"\.(lplf|h|ho)$": lambda walk: LOGFONT(12, lfFaceName="Arial"),
    r"GetDeviceCaps\.index": one_of(LOGPIXELSX, LOGPIXELSY),
}


def stock(device):
    (box, _), (ball, neighbours) = D3DXCreateBox(device, 1, 1, 1), D3DXCreateSphere(device, 1, 5, 4)
    return [
        box,
        ball,
        D3DXGeneratePMesh(ball, neighbours, None, None, 1, D3DXMESHSIMP_FACE),
        D3DXCreateSPMesh(ball, neighbours, None, None),
    ]
