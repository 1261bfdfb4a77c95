"""Reads the materials and effect instances that an application gives to be saved with a mesh."""

from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.names import D3DMATERIAL9
from d3d2gl.d3dx.meshes.definitions import D3DXEFFECTDEFAULT, D3DXEFFECTINSTANCE, D3DXMATERIAL


def read_materials(pMaterials: Any, count: int) -> list[D3DXMATERIAL]:
    return [
        D3DXMATERIAL(
            arguments.structure(D3DMATERIAL9, each.MatD3D, "a material's MatD3D"),
            arguments.optional_string(each.pTextureFilename, "a material's pTextureFilename"),
        )
        for each in arguments.records(pMaterials, "a D3DXMATERIAL", "MatD3D", "pMaterials", count)
    ]


def read_effect_instances(pEffectInstances: Any, count: int) -> list[D3DXEFFECTINSTANCE]:
    """There are none for ``NULL`` or an empty list."""
    if arguments.optional(pEffectInstances) is None or isinstance(pEffectInstances, list) and not pEffectInstances:
        return []
    return [
        D3DXEFFECTINSTANCE(
            arguments.optional_string(each.pEffectFilename, "an effect instance's pEffectFilename"),
            _read_defaults(each.pDefaults),
        )
        for each in arguments.records(pEffectInstances, "a D3DXEFFECTINSTANCE", "pDefaults", "pEffectInstances", count)
    ]


def _read_defaults(pDefaults: Any) -> list[D3DXEFFECTDEFAULT]:
    return [
        D3DXEFFECTDEFAULT(
            arguments.string(each.pParamName, "a default's pParamName"),
            arguments.dword(each.Type, "a default's Type"),
            bytes(arguments.readable(each.pValue, "a default's pValue")),
        )
        for each in arguments.records(pDefaults, "a D3DXEFFECTDEFAULT", "pParamName", "the pDefaults")
    ]
