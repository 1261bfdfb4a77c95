"""The instruction set: each instruction's spelling, its operands, and the versions that have it."""

from functools import cache

from d3d2gl.api.names import *
from d3d2gl.bytecode.form import Bank, Opcode, Profile, Version

_OUTPUTS = {Bank.RASTER_OUT, Bank.ATTRIBUTE_OUT, Bank.TEXCOORD_OUT, Bank.OUTPUT, Bank.COLOR_OUT, Bank.DEPTH_OUT}

OPERAND_BANKS = {
    # Capitals are encoded as destinations.
    "D": {Bank.TEMP, Bank.TEXTURE, *_OUTPUTS},
    "M": {Bank.TEMP, Bank.ADDRESS, Bank.TEXTURE, *_OUTPUTS},
    "R": {Bank.TEMP},
    "T": {Bank.TEXTURE},
    "A": {Bank.ADDRESS},
    "P": {Bank.PREDICATE},
    "C": {Bank.FLOAT},
    "I": {Bank.INT},
    "B": {Bank.BOOL},
    "K": {Bank.TEMP, Bank.TEXTURE, Bank.INPUT},
    "X": {Bank.INPUT, Bank.TEXTURE, Bank.SAMPLER, Bank.OUTPUT, Bank.MISC},
    "f": {Bank.TEMP, Bank.INPUT, Bank.FLOAT, Bank.TEXTURE, Bank.MISC},
    "t": {Bank.TEXTURE},
    "s": {Bank.SAMPLER},
    "i": {Bank.INT},
    "b": {Bank.BOOL, Bank.PREDICATE},
    "p": {Bank.PREDICATE},
    "l": {Bank.LABEL},
    "a": {Bank.LOOP},
}

COMPARISONS = {"gt": 1, "eq": 2, "ge": 3, "lt": 4, "ne": 5, "le": 6}
VALUE_COUNTS = {D3DSIO_DEF: 4, D3DSIO_DEFI: 4, D3DSIO_DEFB: 1}
MATRIX_ROWS = {D3DSIO_M4x4: 4, D3DSIO_M4x3: 3, D3DSIO_M3x4: 4, D3DSIO_M3x3: 3, D3DSIO_M3x2: 2}

_Versions = tuple[Version, Version]
_LAST = (3, 255)
_ALL, _FROM_1_2, _FROM_2_0, _FROM_2_X, _FROM_3_0 = ((v, _LAST) for v in ((1, 0), (1, 2), (2, 0), (2, 1), (3, 0)))
_ONLY_1, _ONLY_2 = ((1, 0), (1, 4)), ((2, 0), (2, 255))
_TO_1_3, _1_2_AND_1_3, _ONLY_1_3, _ONLY_1_4 = ((1, 0), (1, 3)), ((1, 2), (1, 3)), ((1, 3), (1, 3)), ((1, 4), (1, 4))


def _comparing(name: str, code: int, operands: str, versions: _Versions) -> list[Opcode]:
    return [Opcode(f"{name}_{suffix}", code, operands, versions, versions, n) for suffix, n in COMPARISONS.items()]


OPCODES = (
    Opcode("nop", D3DSIO_NOP, "", _ALL, _ALL),
    Opcode("dcl", D3DSIO_DCL, "X", _ALL, _FROM_2_0),
    Opcode("def", D3DSIO_DEF, "C", _ALL, _ALL),
    Opcode("defi", D3DSIO_DEFI, "I", _FROM_2_0, _FROM_2_X),
    Opcode("defb", D3DSIO_DEFB, "B", _FROM_2_0, _FROM_2_X),
    Opcode("phase", D3DSIO_PHASE, "", None, _ONLY_1_4),
    # Arithmetic
    Opcode("mov", D3DSIO_MOV, "Mf", _ONLY_1, None),
    Opcode("mov", D3DSIO_MOV, "Df", _FROM_2_0, _ALL),
    Opcode("mova", D3DSIO_MOVA, "Af", _FROM_2_0, None),
    Opcode("add", D3DSIO_ADD, "Dff", _ALL, _ALL),
    Opcode("sub", D3DSIO_SUB, "Dff", _ALL, _ALL),
    Opcode("mul", D3DSIO_MUL, "Dff", _ALL, _ALL),
    Opcode("mad", D3DSIO_MAD, "Dfff", _ALL, _ALL),
    Opcode("lrp", D3DSIO_LRP, "Dfff", _FROM_2_0, _ALL),
    Opcode("dp3", D3DSIO_DP3, "Dff", _ALL, _ALL),
    Opcode("dp4", D3DSIO_DP4, "Dff", _ALL, _FROM_1_2),
    Opcode("dp2add", D3DSIO_DP2ADD, "Dfff", None, _FROM_2_0),
    Opcode("rcp", D3DSIO_RCP, "Df", _ALL, _FROM_2_0),
    Opcode("rsq", D3DSIO_RSQ, "Df", _ALL, _FROM_2_0),
    Opcode("exp", D3DSIO_EXP, "Df", _ALL, _FROM_2_0),
    Opcode("log", D3DSIO_LOG, "Df", _ALL, _FROM_2_0),
    Opcode("expp", D3DSIO_EXPP, "Df", _ALL, None),
    Opcode("logp", D3DSIO_LOGP, "Df", _ALL, None),
    Opcode("pow", D3DSIO_POW, "Dff", _FROM_2_0, _FROM_2_0),
    Opcode("min", D3DSIO_MIN, "Dff", _ALL, _FROM_2_0),
    Opcode("max", D3DSIO_MAX, "Dff", _ALL, _FROM_2_0),
    Opcode("slt", D3DSIO_SLT, "Dff", _ALL, None),
    Opcode("sge", D3DSIO_SGE, "Dff", _ALL, None),
    Opcode("cmp", D3DSIO_CMP, "Dfff", None, _FROM_1_2),
    Opcode("cnd", D3DSIO_CND, "Dfff", None, _ONLY_1),
    Opcode("lit", D3DSIO_LIT, "Df", _ALL, None),
    Opcode("dst", D3DSIO_DST, "Dff", _ALL, None),
    Opcode("frc", D3DSIO_FRC, "Df", _ALL, _FROM_2_0),
    Opcode("abs", D3DSIO_ABS, "Df", _FROM_2_0, _FROM_2_0),
    Opcode("crs", D3DSIO_CRS, "Dff", _FROM_2_0, _FROM_2_0),
    Opcode("nrm", D3DSIO_NRM, "Df", _FROM_2_0, _FROM_2_0),
    Opcode("sgn", D3DSIO_SGN, "Dfff", _FROM_2_0, None),
    Opcode("sincos", D3DSIO_SINCOS, "Dfff", _ONLY_2, _ONLY_2),
    Opcode("sincos", D3DSIO_SINCOS, "Df", _FROM_3_0, _FROM_3_0),
    Opcode("m4x4", D3DSIO_M4x4, "Dff", _ALL, _FROM_2_0),
    Opcode("m4x3", D3DSIO_M4x3, "Dff", _ALL, _FROM_2_0),
    Opcode("m3x4", D3DSIO_M3x4, "Dff", _ALL, _FROM_2_0),
    Opcode("m3x3", D3DSIO_M3x3, "Dff", _ALL, _FROM_2_0),
    Opcode("m3x2", D3DSIO_M3x2, "Dff", _ALL, _FROM_2_0),
    Opcode("dsx", D3DSIO_DSX, "Df", None, _FROM_2_X),
    Opcode("dsy", D3DSIO_DSY, "Df", None, _FROM_2_X),
    Opcode("bem", D3DSIO_BEM, "Rff", None, _ONLY_1_4),
    *_comparing("setp", D3DSIO_SETP, "Pff", _FROM_2_X),
    # Flow control
    Opcode("label", D3DSIO_LABEL, "l", _FROM_2_0, _FROM_2_X),
    Opcode("call", D3DSIO_CALL, "l", _FROM_2_0, _FROM_2_X),
    Opcode("callnz", D3DSIO_CALLNZ, "lb", _FROM_2_0, _FROM_2_X),
    Opcode("ret", D3DSIO_RET, "", _FROM_2_0, _FROM_2_X),
    Opcode("loop", D3DSIO_LOOP, "ai", _FROM_2_0, _FROM_3_0),
    Opcode("endloop", D3DSIO_ENDLOOP, "", _FROM_2_0, _FROM_3_0),
    Opcode("rep", D3DSIO_REP, "i", _FROM_2_0, _FROM_2_X),
    Opcode("endrep", D3DSIO_ENDREP, "", _FROM_2_0, _FROM_2_X),
    Opcode("if", D3DSIO_IF, "b", _FROM_2_0, _FROM_2_X),
    *_comparing("if", D3DSIO_IFC, "ff", _FROM_2_X),
    Opcode("else", D3DSIO_ELSE, "", _FROM_2_0, _FROM_2_X),
    Opcode("endif", D3DSIO_ENDIF, "", _FROM_2_0, _FROM_2_X),
    Opcode("break", D3DSIO_BREAK, "", _FROM_2_X, _FROM_2_X),
    *_comparing("break", D3DSIO_BREAKC, "ff", _FROM_2_X),
    Opcode("breakp", D3DSIO_BREAKP, "p", _FROM_2_X, _FROM_2_X),
    # Textures
    Opcode("texkill", D3DSIO_TEXKILL, "K", None, _ALL),
    Opcode("texld", D3DSIO_TEX, "Dfs", None, _FROM_2_0),
    Opcode("texldp", D3DSIO_TEX, "Dfs", None, _FROM_2_0, control=1),
    Opcode("texldb", D3DSIO_TEX, "Dfs", None, _FROM_2_0, control=2),
    Opcode("texldd", D3DSIO_TEXLDD, "Dfsff", None, _FROM_2_X),
    Opcode("texldl", D3DSIO_TEXLDL, "Dfs", _FROM_3_0, _FROM_3_0),
    Opcode("texld", D3DSIO_TEX, "Rf", None, _ONLY_1_4),
    Opcode("texcrd", D3DSIO_TEXCOORD, "Rt", None, _ONLY_1_4),
    Opcode("texdepth", D3DSIO_TEXDEPTH, "R", None, _ONLY_1_4),
    Opcode("tex", D3DSIO_TEX, "T", None, _TO_1_3),
    Opcode("texcoord", D3DSIO_TEXCOORD, "T", None, _TO_1_3),
    Opcode("texbem", D3DSIO_TEXBEM, "Tt", None, _TO_1_3),
    Opcode("texbeml", D3DSIO_TEXBEML, "Tt", None, _TO_1_3),
    Opcode("texreg2ar", D3DSIO_TEXREG2AR, "Tt", None, _TO_1_3),
    Opcode("texreg2gb", D3DSIO_TEXREG2GB, "Tt", None, _TO_1_3),
    Opcode("texreg2rgb", D3DSIO_TEXREG2RGB, "Tt", None, _1_2_AND_1_3),
    Opcode("texdp3", D3DSIO_TEXDP3, "Tt", None, _1_2_AND_1_3),
    Opcode("texdp3tex", D3DSIO_TEXDP3TEX, "Tt", None, _1_2_AND_1_3),
    Opcode("texm3x2pad", D3DSIO_TEXM3x2PAD, "Tt", None, _TO_1_3),
    Opcode("texm3x2tex", D3DSIO_TEXM3x2TEX, "Tt", None, _TO_1_3),
    Opcode("texm3x2depth", D3DSIO_TEXM3x2DEPTH, "Tt", None, _ONLY_1_3),
    Opcode("texm3x3pad", D3DSIO_TEXM3x3PAD, "Tt", None, _TO_1_3),
    Opcode("texm3x3", D3DSIO_TEXM3x3, "Tt", None, _1_2_AND_1_3),
    Opcode("texm3x3tex", D3DSIO_TEXM3x3TEX, "Tt", None, _TO_1_3),
    Opcode("texm3x3spec", D3DSIO_TEXM3x3SPEC, "Ttf", None, _TO_1_3),
    Opcode("texm3x3vspec", D3DSIO_TEXM3x3VSPEC, "Tt", None, _TO_1_3),
)


@cache
def opcodes_of(profile: Profile) -> dict[tuple[int, int], Opcode]:
    """The instructions of one version, by code and control bits."""
    found = {}
    for opcode in OPCODES:
        versions = opcode.pixel_versions if profile.is_pixel else opcode.vertex_versions
        if versions and versions[0] <= profile.version <= versions[1]:
            found[opcode.code, opcode.control] = opcode
    return found
