"""FVF codes and declarations, against the order and sizes that the documentation gives."""

import itertools

import pytest
from drawing import refused

from d3d2gl import *
from d3d2gl.translate.layout import declaration_layout, declaration_to_fvf

POSITION_SIZES = {
    0: 0, D3DFVF_XYZ: 12, D3DFVF_XYZRHW: 16, D3DFVF_XYZW: 16,
    D3DFVF_XYZB1: 16, D3DFVF_XYZB2: 20, D3DFVF_XYZB3: 24, D3DFVF_XYZB4: 28, D3DFVF_XYZB5 | D3DFVF_LASTBETA_UBYTE4: 32,
    D3DFVF_XYZB1 | D3DFVF_LASTBETA_UBYTE4: 16, D3DFVF_XYZB3 | D3DFVF_LASTBETA_D3DCOLOR: 24,
}  # fmt: skip
OPTIONAL = (
    (D3DFVF_NORMAL, "normal", 12),
    (D3DFVF_PSIZE, "psize", 4),
    (D3DFVF_DIFFUSE, "diffuse", 4),
    (D3DFVF_SPECULAR, "specular", 4),
)
TEXCOORD_SIZES = D3DFVF_TEXCOORDSIZE1, D3DFVF_TEXCOORDSIZE2, D3DFVF_TEXCOORDSIZE3, D3DFVF_TEXCOORDSIZE4


@pytest.mark.parametrize("position", POSITION_SIZES)
def test_every_combination_of_fields(position):
    for chosen, sets in itertools.product(itertools.product((0, 1), repeat=4), range(9)):
        texcoords = [(TEXCOORD_SIZES[(n + sets) % 4](n), f"texcoord{n}", 4 + 4 * ((n + sets) % 4)) for n in range(sets)]
        fields = [*itertools.compress(OPTIONAL, chosen), *texcoords]
        fvf = position | sets << D3DFVF_TEXCOUNT_SHIFT | sum(flag for flag, _, _ in fields)
        *offsets, stride = itertools.accumulate((size for _, _, size in fields), initial=POSITION_SIZES[position])
        assert fvf_stride(fvf) == fvf_dtype(fvf).itemsize == stride
        assert [fvf_dtype(fvf).fields[name][1] for _, name, _ in fields] == offsets
        assert declaration_to_fvf(fvf_to_declaration(fvf)) == fvf


def test_the_last_beta_can_hold_indices():
    *elements, end = fvf_to_declaration(D3DFVF_XYZB3 | D3DFVF_LASTBETA_UBYTE4 | D3DFVF_SPECULAR)
    assert [(e.Offset, e.Type, e.Usage, e.UsageIndex) for e in elements] == [
        (0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION, 0),
        (12, D3DDECLTYPE_FLOAT2, D3DDECLUSAGE_BLENDWEIGHT, 0),
        (20, D3DDECLTYPE_UBYTE4, D3DDECLUSAGE_BLENDINDICES, 0),
        (24, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 1),
    ]
    assert end == D3DDECL_END()


@pytest.mark.parametrize(
    ("fvf", "cause"), [(D3DFVF_XYZW | D3DFVF_XYZRHW, "position"), (D3DFVF_TEX8 | D3DFVF_TEX1, "8 sets")]
)
def test_invalid_codes(fvf, cause):
    with refused(cause):
        fvf_stride(fvf)


@pytest.mark.parametrize("change", [{"Stream": 1}, {"Offset": 4}, {"Type": D3DDECLTYPE_SHORT4}, {"UsageIndex": 1}])
def test_declarations_that_no_code_describes(change):
    assert declaration_to_fvf([D3DVERTEXELEMENT9(**{"Type": D3DDECLTYPE_FLOAT3} | change), D3DDECL_END()]) == 0


@pytest.mark.parametrize(
    ("field", "value"), [("Stream", 16), ("Offset", 2), ("Type", D3DDECLTYPE_UNUSED), ("Usage", 14)]
)
def test_an_invalid_element_is_named(field, value):
    with refused("element 1", f"{field} is {value}", code=E_FAIL):
        declaration_layout([D3DVERTEXELEMENT9(), D3DVERTEXELEMENT9(**{field: value}), D3DDECL_END()])


@pytest.mark.parametrize(("count", "cause"), [(2, "D3DDECL_END"), (65, "more than 64")])
def test_a_declaration_must_end(count, cause):
    with refused(cause):
        declaration_layout([D3DVERTEXELEMENT9()] * count)


def test_two_betas_with_a_colour_are_a_colour_of_weights_and_four_bytes_of_indices():
    fvf = D3DFVF_XYZB2 | D3DFVF_LASTBETA_D3DCOLOR
    assert [(element.Type, element.Usage) for element in fvf_to_declaration(fvf)[1:3]] == [
        (D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_BLENDWEIGHT),
        (D3DDECLTYPE_UBYTE4, D3DDECLUSAGE_BLENDINDICES),
    ]
    assert declaration_to_fvf(fvf_to_declaration(fvf)) == fvf
