"""The semantics that a shader reads and writes, whether it declares them or its model implies them."""

from d3d2gl.api.names import D3DDECLUSAGE_COLOR, D3DDECLUSAGE_TEXCOORD
from d3d2gl.bytecode.form import USAGE_NAMES, Bank, Semantic, Shader
from d3d2gl.d3dx.shaders.names import D3DXSEMANTIC
from d3d2gl.translate.programmable import translate

_IMPLIED_USAGES = {Bank.TEXTURE: D3DDECLUSAGE_TEXCOORD, Bank.INPUT: D3DDECLUSAGE_COLOR}


def input_semantics(shader: Shader) -> list[D3DXSEMANTIC]:
    if shader.profile.is_ps_1:
        return [_named(name) for name in translate(shader).inputs]
    declared = [pair for bank in _IMPLIED_USAGES for pair in shader.declarations(bank)]
    return [
        D3DXSEMANTIC(*(dcl.semantic or Semantic(_IMPLIED_USAGES[target.register.bank], target.register.number)))
        for target, dcl in sorted(declared, key=lambda pair: pair[1].offset)
    ]


def output_semantics(shader: Shader) -> list[D3DXSEMANTIC]:
    declared = [D3DXSEMANTIC(*dcl.semantic) for _, dcl in shader.declarations(Bank.OUTPUT) if dcl.semantic]
    return declared or [_named(name) for name in translate(shader).outputs]


def _named(name: str) -> D3DXSEMANTIC:
    usage = name.rstrip("0123456789")
    return D3DXSEMANTIC(USAGE_NAMES.index(usage), int(name[len(usage) :]))
