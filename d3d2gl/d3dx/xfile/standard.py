"""The templates that Microsoft documents, as the three texts that applications register, and their identifiers."""

import re
from typing import TYPE_CHECKING

from d3d2gl.api.names import GUID

D3DRM_XTEMPLATES = b"""xof 0303txt 0032
template Header { <3d82ab43-62da-11cf-ab39-0020af71e433> WORD major; WORD minor; DWORD flags; }
template Vector { <3d82ab5e-62da-11cf-ab39-0020af71e433> FLOAT x; FLOAT y; FLOAT z; }
template Coords2d { <f6f23f44-7686-11cf-8f52-0040333594a3> FLOAT u; FLOAT v; }
template Matrix4x4 { <f6f23f45-7686-11cf-8f52-0040333594a3> array FLOAT matrix[16]; }
template ColorRGBA { <35ff44e0-6c7c-11cf-8f52-0040333594a3> FLOAT red; FLOAT green; FLOAT blue; FLOAT alpha; }
template ColorRGB { <d3e16e81-7835-11cf-8f52-0040333594a3> FLOAT red; FLOAT green; FLOAT blue; }
template IndexedColor { <1630b820-7842-11cf-8f52-0040333594a3> DWORD index; ColorRGBA indexColor; }
template Boolean { <537da6a0-ca37-11d0-941c-0080c80cfa7b> DWORD truefalse; }
template Boolean2d { <4885ae63-78e8-11cf-8f52-0040333594a3> Boolean u; Boolean v; }
template MaterialWrap { <4885ae60-78e8-11cf-8f52-0040333594a3> Boolean u; Boolean v; }
template Guid { <a42790e0-7810-11cf-8f52-0040333594a3> DWORD data1; WORD data2; WORD data3; array UCHAR data4[8]; }
template TextureFilename { <a42790e1-7810-11cf-8f52-0040333594a3> STRING filename; }
template Material { <3d82ab4d-62da-11cf-ab39-0020af71e433>
    ColorRGBA faceColor; FLOAT power; ColorRGB specularColor; ColorRGB emissiveColor; [...] }
template MeshFace { <3d82ab5f-62da-11cf-ab39-0020af71e433>
    DWORD nFaceVertexIndices; array DWORD faceVertexIndices[nFaceVertexIndices]; }
template MeshFaceWraps { <ed1ec5c0-c0a8-11d0-941c-0080c80cfa7b>
    DWORD nFaceWrapValues; array Boolean2d faceWrapValues[nFaceWrapValues]; }
template MeshTextureCoords { <f6f23f40-7686-11cf-8f52-0040333594a3>
    DWORD nTextureCoords; array Coords2d textureCoords[nTextureCoords]; }
template MeshMaterialList { <f6f23f42-7686-11cf-8f52-0040333594a3>
    DWORD nMaterials; DWORD nFaceIndexes; array DWORD faceIndexes[nFaceIndexes]; [Material] }
template MeshNormals { <f6f23f43-7686-11cf-8f52-0040333594a3>
    DWORD nNormals; array Vector normals[nNormals]; DWORD nFaceNormals; array MeshFace faceNormals[nFaceNormals]; }
template MeshVertexColors { <1630b821-7842-11cf-8f52-0040333594a3>
    DWORD nVertexColors; array IndexedColor vertexColors[nVertexColors]; }
template Mesh { <3d82ab44-62da-11cf-ab39-0020af71e433>
    DWORD nVertices; array Vector vertices[nVertices]; DWORD nFaces; array MeshFace faces[nFaces]; [...] }
template FrameTransformMatrix { <f6f23f41-7686-11cf-8f52-0040333594a3> Matrix4x4 frameMatrix; }
template Frame { <3d82ab46-62da-11cf-ab39-0020af71e433> [...] }
template FloatKeys { <10dd46a9-775b-11cf-8f52-0040333594a3> DWORD nValues; array FLOAT values[nValues]; }
template TimedFloatKeys { <f406b180-7b3b-11cf-8f52-0040333594a3> DWORD time; FloatKeys tfkeys; }
template AnimationKey { <10dd46a8-775b-11cf-8f52-0040333594a3>
    DWORD keyType; DWORD nKeys; array TimedFloatKeys keys[nKeys]; }
template AnimationOptions { <e2bf56c0-840f-11cf-8f52-0040333594a3> DWORD openclosed; DWORD positionquality; }
template Animation { <3d82ab4f-62da-11cf-ab39-0020af71e433> [...] }
template AnimationSet { <3d82ab50-62da-11cf-ab39-0020af71e433> [Animation] }
"""
D3DRM_XTEMPLATE_BYTES = len(D3DRM_XTEMPLATES)

XSKINEXP_TEMPLATES = b"""xof 0303txt 0032
template XSkinMeshHeader { <3cf169ce-ff7c-44ab-93c0-f78f62d172e2>
    WORD nMaxSkinWeightsPerVertex; WORD nMaxSkinWeightsPerFace; WORD nBones; }
template VertexDuplicationIndices { <b8d65549-d7c9-4995-89cf-53a9a8b031e3>
    DWORD nIndices; DWORD nOriginalVertices; array DWORD indices[nIndices]; }
template FaceAdjacency { <a64c844a-e282-4756-8b80-250cde04398c> DWORD nIndices; array DWORD indices[nIndices]; }
template SkinWeights { <6f0d123b-bad2-4167-a0d0-80224f25fabb> STRING transformNodeName; DWORD nWeights;
    array DWORD vertexIndices[nWeights]; array FLOAT weights[nWeights]; Matrix4x4 matrixOffset; }
template Patch { <a3eb5d44-fc22-429d-9afb-3221cb9719a6>
    DWORD nControlIndices; array DWORD controlIndices[nControlIndices]; }
template PatchMesh { <d02c95cc-edba-4305-9b5d-1820d7704bbf>
    DWORD nVertices; array Vector vertices[nVertices]; DWORD nPatches; array Patch patches[nPatches]; [...] }
template PatchMesh9 { <b9ec94e1-b9a6-4251-ba18-94893f02c0ea> DWORD Type; DWORD Degree; DWORD Basis;
    DWORD nVertices; array Vector vertices[nVertices]; DWORD nPatches; array Patch patches[nPatches]; [...] }
template EffectFloats { <f1cfe2b3-0de3-4e28-afa1-155a750a282d> DWORD nFloats; array FLOAT Floats[nFloats]; }
template EffectString { <d55b097e-bdb6-4c52-b03d-6051c89d0e42> STRING Value; }
template EffectDWord { <622c0ed0-956e-4da9-908a-2af94f3ce716> DWORD Value; }
template EffectParamFloats { <3014b9a0-62f5-478c-9b86-e4ac9f4e418b>
    STRING ParamName; DWORD nFloats; array FLOAT Floats[nFloats]; }
template EffectParamString { <1dbc4c88-94c1-46ee-9076-2c28818c9481> STRING ParamName; STRING Value; }
template EffectParamDWord { <e13963bc-ae51-4c5d-b00f-cfa3a9d97ce5> STRING ParamName; DWORD Value; }
template EffectInstance { <e331f7e4-0559-4cc2-8e99-1cec1657928f> STRING EffectFilename; [...] }
template AnimTicksPerSecond { <9e415a43-7ba6-4a73-8743-b73d47e88476> DWORD AnimTicksPerSecond; }
template CompressedAnimationSet { <7f9b00b3-f125-4890-876e-1c42bf697c4d> DWORD CompressedBlockSize;
    FLOAT TicksPerSec; DWORD PlaybackType; DWORD BufferLength; array DWORD CompressedData[BufferLength]; }
"""

XEXTENSIONS_TEMPLATES = b"""xof 0303txt 0032
template FVFData { <b6e70a0e-8ef9-4e83-94ad-ecc8b0c04897> DWORD dwFVF; DWORD nDWords; array DWORD data[nDWords]; }
template VertexElement { <f752461c-1e23-48f6-b9f8-8350850f336f>
    DWORD Type; DWORD Method; DWORD Usage; DWORD UsageIndex; }
template DeclData { <bf22e553-292c-4781-9fea-62bd554bdd93>
    DWORD nElements; array VertexElement Elements[nElements]; DWORD nDWords; array DWORD data[nDWords]; }
template PMAttributeRange { <917e0427-c61e-4a14-9c64-afe65f9e9844> DWORD iFaceOffset; DWORD nFacesMin;
    DWORD nFacesMax; DWORD iVertexOffset; DWORD nVerticesMin; DWORD nVerticesMax; }
template PMVSplitRecord { <574ccc14-f0b3-4333-822d-93e8a8a08e4c> DWORD iFaceCLW; DWORD iVlrOffset; DWORD iCode; }
template PMInfo { <b6c3e656-ec8b-4b92-9b62-681659522947>
    DWORD nAttributes; array PMAttributeRange attributeRanges[nAttributes]; DWORD nMaxValence;
    DWORD nMinLogicalVertices; DWORD nMaxLogicalVertices; DWORD nVSplits; array PMVSplitRecord splitRecords[nVSplits];
    DWORD nAttributeMispredicts; array DWORD attributeMispredicts[nAttributeMispredicts]; }
"""

_TEMPLATES = (D3DRM_XTEMPLATES + XSKINEXP_TEMPLATES + XEXTENSIONS_TEMPLATES).decode()
_GUIDS = {name: GUID.from_string(guid) for name, guid in re.findall(r"(\w+) { <(.{36})", _TEMPLATES)}

TID_D3DRMVector = _GUIDS["Vector"]
TID_D3DRMCoords2d = _GUIDS["Coords2d"]
TID_D3DRMMatrix4x4 = _GUIDS["Matrix4x4"]
TID_D3DRMColorRGBA = _GUIDS["ColorRGBA"]
TID_D3DRMColorRGB = _GUIDS["ColorRGB"]
TID_D3DRMIndexedColor = _GUIDS["IndexedColor"]
TID_D3DRMBoolean = _GUIDS["Boolean"]
TID_D3DRMBoolean2d = _GUIDS["Boolean2d"]
TID_D3DRMMaterialWrap = _GUIDS["MaterialWrap"]
TID_D3DRMGuid = _GUIDS["Guid"]
TID_D3DRMTextureFilename = _GUIDS["TextureFilename"]
TID_D3DRMMaterial = _GUIDS["Material"]
TID_D3DRMMeshFace = _GUIDS["MeshFace"]
TID_D3DRMMeshFaceWraps = _GUIDS["MeshFaceWraps"]
TID_D3DRMMeshTextureCoords = _GUIDS["MeshTextureCoords"]
TID_D3DRMMeshMaterialList = _GUIDS["MeshMaterialList"]
TID_D3DRMMeshNormals = _GUIDS["MeshNormals"]
TID_D3DRMMeshVertexColors = _GUIDS["MeshVertexColors"]
TID_D3DRMMesh = _GUIDS["Mesh"]
TID_D3DRMFrameTransformMatrix = _GUIDS["FrameTransformMatrix"]
TID_D3DRMFrame = _GUIDS["Frame"]
TID_D3DRMFloatKeys = _GUIDS["FloatKeys"]
TID_D3DRMTimedFloatKeys = _GUIDS["TimedFloatKeys"]
TID_D3DRMAnimationKey = _GUIDS["AnimationKey"]
TID_D3DRMAnimationOptions = _GUIDS["AnimationOptions"]
TID_D3DRMAnimation = _GUIDS["Animation"]
TID_D3DRMAnimationSet = _GUIDS["AnimationSet"]
TID_DXFILEHeader = _GUIDS["Header"]
DXFILEOBJ_XSkinMeshHeader = _GUIDS["XSkinMeshHeader"]
DXFILEOBJ_VertexDuplicationIndices = _GUIDS["VertexDuplicationIndices"]
DXFILEOBJ_FaceAdjacency = _GUIDS["FaceAdjacency"]
DXFILEOBJ_SkinWeights = _GUIDS["SkinWeights"]
DXFILEOBJ_Patch = _GUIDS["Patch"]
DXFILEOBJ_PatchMesh = _GUIDS["PatchMesh"]
DXFILEOBJ_PatchMesh9 = _GUIDS["PatchMesh9"]
DXFILEOBJ_EffectFloats = _GUIDS["EffectFloats"]
DXFILEOBJ_EffectString = _GUIDS["EffectString"]
DXFILEOBJ_EffectDWord = _GUIDS["EffectDWord"]
DXFILEOBJ_EffectParamFloats = _GUIDS["EffectParamFloats"]
DXFILEOBJ_EffectParamString = _GUIDS["EffectParamString"]
DXFILEOBJ_EffectParamDWord = _GUIDS["EffectParamDWord"]
DXFILEOBJ_EffectInstance = _GUIDS["EffectInstance"]
DXFILEOBJ_AnimTicksPerSecond = _GUIDS["AnimTicksPerSecond"]
DXFILEOBJ_CompressedAnimationSet = _GUIDS["CompressedAnimationSet"]
DXFILEOBJ_FVFData = _GUIDS["FVFData"]
DXFILEOBJ_VertexElement = _GUIDS["VertexElement"]
DXFILEOBJ_DeclData = _GUIDS["DeclData"]
DXFILEOBJ_PMAttributeRange = _GUIDS["PMAttributeRange"]
DXFILEOBJ_PMVSplitRecord = _GUIDS["PMVSplitRecord"]
DXFILEOBJ_PMInfo = _GUIDS["PMInfo"]

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith(("D3DRM", "DXFILE", "TID", "X"))]
