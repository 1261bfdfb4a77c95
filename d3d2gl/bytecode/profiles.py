"""The shader versions and the registers that each one has."""

from d3d2gl.bytecode.form import Bank, Profile

_SOFTWARE = 255
# A device checks float constants against its own limit, which is this high with software vertex processing.
_ALL_FLOATS = {Bank.FLOAT: 8192}
_STATIC_FLOW = {Bank.INT: 16, Bank.BOOL: 16, Bank.LABEL: 2048}
# The compiler falls back on the software versions for a shader that needs more temporaries than hardware has.
_ALL_TEMPORARIES = {Bank.TEMP: 2048}
_EXTENDED = {Bank.TEMP: 32, Bank.PREDICATE: 1, **_STATIC_FLOW}

_VERTEX = {Bank.TEMP: 12, Bank.INPUT: 16, Bank.ADDRESS: 1, **_ALL_FLOATS}
_VS_1 = {**_VERTEX, Bank.RASTER_OUT: 3, Bank.ATTRIBUTE_OUT: 2, Bank.TEXCOORD_OUT: 8}
_VS_2 = {**_VS_1, **_STATIC_FLOW, Bank.LOOP: 1}
_VS_3 = {**_VERTEX, **_EXTENDED, Bank.LOOP: 1, Bank.SAMPLER: 4, Bank.OUTPUT: 12}

_PS_1 = {Bank.TEMP: 2, Bank.INPUT: 2, Bank.FLOAT: 8, Bank.TEXTURE: 4}
_PIXEL = {Bank.SAMPLER: 16, Bank.COLOR_OUT: 4, Bank.DEPTH_OUT: 1}
_PS_2 = {**_PIXEL, Bank.TEMP: 12, Bank.INPUT: 2, Bank.FLOAT: 32, Bank.TEXTURE: 8}
_PS_3 = {**_PIXEL, **_EXTENDED, Bank.INPUT: 10, Bank.FLOAT: 224, Bank.LOOP: 1, Bank.MISC: 2}

PROFILES = (
    Profile("vs_1_0", False, (1, 0), _VS_1),
    Profile("vs_1_1", False, (1, 1), _VS_1),
    Profile("vs_2_0", False, (2, 0), _VS_2),
    Profile("vs_2_x", False, (2, 1), _VS_2 | _EXTENDED),
    Profile("vs_2_sw", False, (2, _SOFTWARE), _VS_2 | _EXTENDED | _ALL_TEMPORARIES),
    Profile("vs_3_0", False, (3, 0), _VS_3),
    Profile("vs_3_sw", False, (3, _SOFTWARE), _VS_3 | _ALL_TEMPORARIES | {Bank.OUTPUT: 16}),
    Profile("ps_1_0", True, (1, 0), _PS_1),
    Profile("ps_1_1", True, (1, 1), _PS_1),
    Profile("ps_1_2", True, (1, 2), _PS_1),
    Profile("ps_1_3", True, (1, 3), _PS_1),
    Profile("ps_1_4", True, (1, 4), _PS_1 | {Bank.TEMP: 6, Bank.TEXTURE: 6}),
    Profile("ps_2_0", True, (2, 0), _PS_2),
    Profile("ps_2_x", True, (2, 1), _PS_2 | _EXTENDED),
    Profile("ps_2_sw", True, (2, _SOFTWARE), _PS_2 | _EXTENDED | _ALL_FLOATS | _ALL_TEMPORARIES),
    Profile("ps_3_0", True, (3, 0), _PS_3),
    Profile("ps_3_sw", True, (3, _SOFTWARE), _PS_3 | _ALL_FLOATS | _ALL_TEMPORARIES),
)
