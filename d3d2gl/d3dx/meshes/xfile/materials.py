"""``Material`` and ``EffectInstance`` objects."""

import numpy as np

from d3d2gl.api.names import D3DCOLORVALUE, D3DMATERIAL9
from d3d2gl.d3dx.meshes.definitions import *
from d3d2gl.d3dx.xfile.fields import Fields
from d3d2gl.d3dx.xfile.tree import Node


def read_material(node: Node | None) -> D3DXMATERIAL:
    """A mesh without materials has a grey one, whose alphas are 0 as in D3DX."""
    if node is None:
        grey, black = D3DCOLORVALUE(0.5, 0.5, 0.5, 0), D3DCOLORVALUE(0, 0, 0, 0)
        return D3DXMATERIAL(D3DMATERIAL9(grey, black, grey, black, 0))
    fields = Fields(node)
    values = fields.rows(11, 1, "colour components")[:, 0].tolist()
    fields.finish()
    colours = values[:4], (0, 0, 0, 1), (*values[5:8], 1), (*values[8:], 1)
    material = D3DMATERIAL9(*map(tuple, colours), values[4])
    texture = next((child.string(0) for child in node.find("texturefilename")), "")
    return D3DXMATERIAL(material, texture or None)


def _string_default(name: str, value: str) -> D3DXEFFECTDEFAULT:
    return D3DXEFFECTDEFAULT(name, D3DXEDT_STRING, value.encode("utf-8", "surrogateescape") + b"\0")


def _parameter(node: Node) -> D3DXEFFECTDEFAULT:
    name = node.string(0)
    if node.kind == "effectparamstring":
        return _string_default(name, node.string(1))
    if node.kind == "effectparamdword":
        value = np.nan_to_num(Fields(node).rows(1, 1, "values")[0, 0])
        return D3DXEFFECTDEFAULT(name, D3DXEDT_DWORD, (int(value) & 0xFFFFFFFF).to_bytes(4, "little"))
    return D3DXEFFECTDEFAULT(name, D3DXEDT_FLOATS, Fields(node).counted_rows(1, "floats").astype("f4").tobytes())


def read_effect(node: Node | None, material: D3DXMATERIAL) -> D3DXEFFECTINSTANCE:
    """The material's own effect or, as in D3DX, its colours and texture as the defaults of an unnamed one."""
    if node and (effects := node.find("effectinstance")):
        kinds = ("effectparamstring", "effectparamdword", "effectparamfloats")
        defaults = [_parameter(child) for child in effects[0].children if child.kind in kinds]
        return D3DXEFFECTINSTANCE(effects[0].string(0), defaults)
    values = {name: getattr(material.MatD3D, name) for name in ("Diffuse", "Power", "Specular", "Emissive", "Ambient")}
    values["Power"] = np.float32(values["Power"]).tobytes()
    defaults = [D3DXEFFECTDEFAULT(name, D3DXEDT_FLOATS, bytes(value)) for name, value in values.items()]
    if material.pTextureFilename:
        defaults.append(_string_default("Texture0@Name", material.pTextureFilename))
    return D3DXEFFECTINSTANCE(None, defaults)
