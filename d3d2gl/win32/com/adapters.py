"""The rows of ``signatures.txt`` that end in ``!``. Each gets the object, if any, and then all but the outs."""

import ctypes
import functools
from ctypes import c_size_t, c_uint32
from typing import Any

from d3d2gl import d3dx
from d3d2gl.api.errors import failure
from d3d2gl.api.names import *
from d3d2gl.win32.com import callbacks, objects
from d3d2gl.win32.com.kinds import INTERFACE, kind_named, read_bytecode
from d3d2gl.win32.memory import BYTES, LOWEST_ADDRESS, POINTER_SIZE, VIEW, bad_pointer, read_pointers, write_bytes

_D3DX_VERSIONS = range(24, 44)
_STANDARD_FILE_INCLUDE = 1


def _needed(address: int, name: str) -> int:
    if address < LOWEST_ADDRESS:
        raise bad_pointer(address, name)
    return address


def Direct3DCreate9Ex(version: int) -> None:
    raise failure(D3DERR_NOTAVAILABLE, "there is no Direct3D 9Ex here; use Direct3DCreate9")


def _deliver(data: bytes, address: int, size: c_uint32 | None) -> int:
    """The size is the buffer's on the way in, and the data's on the way out. With no buffer, that is all."""
    if size is None:
        raise bad_pointer(0, "pSize")
    available, size.value = size.value, len(data)
    if address and available < len(data):
        raise failure(D3DERR_MOREDATA, f"pData holds {available} bytes, and {len(data)} are needed")
    if address:
        write_bytes(_needed(address, "pData"), data)
    return D3D_OK


def GetFunction(shader: Any, address: int, size: c_uint32 | None) -> int:
    return _deliver(shader.GetFunction(), address, size)


def SetPrivateData(resource: Any, guid: GUID, address: int, size: int, flags: int) -> Any:
    _needed(address, "pData")
    data = objects.objects[address] if flags & D3DSPD_IUNKNOWN else BYTES[address : address + size]
    return resource.SetPrivateData(guid, data, size, flags)


def GetPrivateData(resource: Any, guid: GUID, address: int, size: c_uint32 | None) -> int:
    data = resource.GetPrivateData(guid)
    if isinstance(data, bytes):
        return _deliver(data, address, size)
    data.Release()  # The resource still holds it, and only a pointer that is delivered has a reference.
    _deliver(bytes(c_size_t(objects.address_of(data))), address, size)
    if address:
        objects.add_reference(objects.address_of(data))
    return D3D_OK


def D3DXCheckVersion(direct3d_version: int, d3dx_version: int) -> bool:
    """One library stands for every ``d3dx9_NN.dll``."""
    return d3dx_version in _D3DX_VERSIONS and d3dx.D3DXCheckVersion(direct3d_version, d3dx.D3DX_SDK_VERSION)


def D3DCompile(source: bytes, size: int, name: bytes | None, *rest: Any) -> tuple[Any, Any]:
    return _compiled(functools.partial(d3dx.D3DXCompileShader, source, size), *rest)


def D3DCompileFromFile(path: str, *rest: Any) -> tuple[Any, Any]:
    return _compiled(functools.partial(d3dx.D3DXCompileShaderFromFile, path), *rest)


def _compiled(
    compiler: Any, defines: Any, include: int, function: bytes, profile: bytes, flags: int, effect_flags: int
) -> tuple[Any, Any]:
    """The flags that change a shader's meaning have the same bits as D3DX's."""
    handler = callbacks.Include(include) if include > _STANDARD_FILE_INCLUDE else None
    code, warnings, constants = compiler(defines, handler, function, profile, flags)
    constants.Release()
    return code, warnings


def D3DXMatrixInverse(determinant: Any, matrix: Any) -> Any:
    if (inverse := d3dx.D3DXMatrixInverse(matrix)) is not None and determinant is not None:
        determinant.value = d3dx.D3DXMatrixDeterminant(matrix)
    return inverse


def GetTop(stack: Any) -> Any:
    top = objects.owner_of(stack).kept.setdefault("top", d3dx.D3DXMATRIX())
    top[:] = stack.GetTop()
    return top


def D3DXCreateSkinInfoFromBlendedMesh(mesh: Any, bone_count: int, address: int) -> Any:
    if mesh is None:
        raise bad_pointer(0, "pMesh")
    given = kind_named("D3DXBONECOMBINATION").read_array(_needed(address, "the table"), mesh.GetAttributeTable()[1])
    # Each combination has a bone for each weight of a vertex and one for the rest, or else a whole palette.
    elements = {each.Usage: each for each in mesh.GetDeclaration()[:-1]}
    if D3DDECLUSAGE_BLENDINDICES in elements:
        raise failure(E_NOTIMPL, "the mesh has blend indices, and C does not tell the size of their palette")
    bones = elements[D3DDECLUSAGE_BLENDWEIGHT].Type + 2 if D3DDECLUSAGE_BLENDWEIGHT in elements else 1
    combinations = [
        d3dx.D3DXBONECOMBINATION(
            each.AttribId, each.FaceStart, each.FaceCount, each.VertexStart, each.VertexCount, each.BoneId[:bones]
        )
        for each in given
    ]
    return d3dx.D3DXCreateSkinInfoFromBlendedMesh(mesh, bone_count, combinations)


def D3DXFindShaderComment(address: int, four_cc: int, found: c_size_t | None, size: c_uint32 | None) -> int:
    """The data is pointed to where it lies."""
    code = read_bytecode(_needed(address, "pFunction"))
    data, length = d3dx.D3DXFindShaderComment(code, four_cc)
    if found is not None:
        found.value = 0 if data is None else address + code.index(four_cc.to_bytes(4, "little") + data) + 4
    if size is not None:
        size.value = length
    return S_FALSE if data is None else D3D_OK


def GetConstantDesc(table: Any, constant: Any, capacity: int | None) -> tuple[Any, int]:
    descriptions, count = table.GetConstantDesc(constant)
    return descriptions[: capacity or 1], count


def _description(effect: Any, parameter: Any) -> Any:
    known = objects.owner_of(effect).kept
    if (description := known.get(parameter)) is None:
        description = known[parameter] = effect.GetParameterDesc(parameter)
    return description


def SetValue(effect: Any, parameter: Any, address: int, size: int) -> Any:
    """``size`` may be ``D3DX_DEFAULT``. Textures, shaders and strings are pointers."""
    description = _description(effect, parameter)
    _needed(address, "pData")
    if description.Class != d3dx.D3DXPC_OBJECT:
        return effect.SetValue(parameter, BYTES[address : address + min(size, description.Bytes)], size)
    count = min(description.Elements or 1, size // POINTER_SIZE)
    if description.Type == d3dx.D3DXPT_STRING:
        return effect.SetValue(parameter, [ctypes.c_char_p(each).value for each in read_pointers(address, count)])
    return effect.SetValue(parameter, INTERFACE.read_array(address, count))


def GetValue(effect: Any, parameter: Any, address: int, size: int) -> Any:
    description = _description(effect, parameter)
    _needed(address, "pData")
    if description.Class != d3dx.D3DXPC_OBJECT:
        return effect.GetValue(parameter, VIEW[address : address + min(size, description.Bytes)], size)
    if size < (needed := (description.Elements or 1) * POINTER_SIZE):
        raise failure(D3DERR_INVALIDCALL, f"pData holds {size} bytes, and {needed} are needed")
    values: list[Any] = []
    effect.GetValue(parameter, values)
    kind = kind_named("text") if description.Type == d3dx.D3DXPT_STRING else INTERFACE
    kind.write_array(address, values, objects.owner_of(effect))
    return D3D_OK


def FindNextValidTechnique(effect: Any, technique: Any, found: c_size_t | None) -> int:
    if found is None:
        raise bad_pointer(0, "pTechnique")
    following = effect.FindNextValidTechnique(technique)
    found.value = 0 if following is None else objects.owner_of(effect).handle_for(following)
    return S_FALSE if following is None else D3D_OK


def DeleteParameterBlock(effect: Any, block: Any) -> Any:
    result = effect.DeleteParameterBlock(block)
    objects.owner_of(effect).drop_handle(block)
    return result
