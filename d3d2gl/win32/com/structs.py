"""C's layout of the structures that have another in Python: those with pointers, and those with text."""

from ctypes import POINTER, Structure, c_char, c_char_p, c_ubyte, c_uint32, c_void_p, c_wchar
from typing import Any

from d3d2gl import D3DMATERIAL9, d3dx

_FACE_NAME_LENGTH = 32


def _struct(name: str, **fields: Any) -> type[Structure]:
    return type(name, (Structure,), {"_fields_": list(fields.items())})


def _dwords(names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), c_uint32)


def _changed(name: str, base: Any, **changes: Any) -> type[Structure]:
    return _struct(name, **dict(base._fields_) | changes)


_CHARACTERS = "tmFirstChar", "tmLastChar", "tmDefaultChar", "tmBreakChar"
_DEFAULT = _struct("D3DXEFFECTDEFAULT", pParamName=c_char_p, **_dwords("Type NumBytes"), pValue=c_void_p)
_ALL = (
    _changed("D3DXFONT_DESCA", d3dx.D3DXFONT_DESC, FaceName=c_char * _FACE_NAME_LENGTH),
    _changed("D3DXFONT_DESCW", d3dx.D3DXFONT_DESC, FaceName=c_wchar * _FACE_NAME_LENGTH),
    _changed("LOGFONTA", d3dx.LOGFONT, lfFaceName=c_char * _FACE_NAME_LENGTH),
    _changed("LOGFONTW", d3dx.LOGFONT, lfFaceName=c_wchar * _FACE_NAME_LENGTH),
    _changed("TEXTMETRICA", d3dx.TEXTMETRIC, **dict.fromkeys(_CHARACTERS, c_ubyte)),
    _changed("TEXTMETRICW", d3dx.TEXTMETRIC, **dict.fromkeys(_CHARACTERS, c_wchar)),
    _struct("D3DXMACRO", Name=c_char_p, Definition=c_char_p),
    _struct("D3DXMATERIAL", MatD3D=D3DMATERIAL9, pTextureFilename=c_char_p),
    _DEFAULT,
    _struct("D3DXEFFECTINSTANCE", pEffectFilename=c_char_p, NumDefaults=c_uint32, pDefaults=POINTER(_DEFAULT)),
    _struct(
        "D3DXBONECOMBINATION",
        **_dwords("AttribId FaceStart FaceCount VertexStart VertexCount"),
        BoneId=POINTER(c_uint32),
    ),
    _struct("D3DXCONSTANTTABLE_DESC", Creator=c_char_p, **_dwords("Version Constants")),
    _struct(
        "D3DXCONSTANT_DESC",
        Name=c_char_p,
        **_dwords("RegisterSet RegisterIndex RegisterCount Class Type Rows Columns Elements StructMembers Bytes"),
        DefaultValue=c_void_p,
    ),
    _struct("D3DXEFFECT_DESC", Creator=c_char_p, **_dwords("Parameters Techniques Functions")),
    _struct(
        "D3DXPARAMETER_DESC",
        Name=c_char_p,
        Semantic=c_char_p,
        **_dwords("Class Type Rows Columns Elements Annotations StructMembers Flags Bytes"),
    ),
    _struct("D3DXTECHNIQUE_DESC", Name=c_char_p, **_dwords("Passes Annotations")),
    _struct(
        "D3DXPASS_DESC",
        Name=c_char_p,
        Annotations=c_uint32,
        pVertexShaderFunction=c_void_p,
        pPixelShaderFunction=c_void_p,
    ),
    _struct("D3DXFUNCTION_DESC", Name=c_char_p, Annotations=c_uint32),
)
C_STRUCTS: dict[str, Any] = {each.__name__: each for each in _ALL}
