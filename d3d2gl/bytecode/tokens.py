"""Facts of the token format that Direct3D's headers give no name."""

from d3d2gl.api.names import *

PARAMETER = 1 << 31
"""Set in every token that follows an instruction token, except literal values."""

# A register number has 11 bits, so float constants past c2047 have register types of their own.
FLOAT_BANK_SIZE = D3DSP_REGNUM_MASK + 1
FLOAT_BANK_CODES = (D3DSPR_CONST, D3DSPR_CONST2, D3DSPR_CONST3, D3DSPR_CONST4)
