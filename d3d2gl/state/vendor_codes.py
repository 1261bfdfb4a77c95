"""What drivers added to Direct3D 9 through magic values of other states.

A code given to ``D3DRS_POINTSIZE`` or ``D3DSAMP_MIPMAPLODBIAS`` is a command: the size or the bias stays as it was, and
what it switches on stays on until the opposite code. So it is in Gallium Nine, and for Fetch4 in DXVK.
"""

from d3d2gl.api.names import *

#: The switches lie among the render and sampler states, so that state blocks hold them. The number is no DWORD.
ALPHA_TO_COVERAGE = FETCH4 = 1 << 32

#: NVIDIA's and Intel's value of ``D3DRS_ADAPTIVETESS_Y``, which turns the alpha test into alpha to coverage.
ATOC = MAKEFOURCC(*"ATOC")
#: AMD's commands in ``D3DRS_POINTSIZE``.
COVERAGE_CODES = {MAKEFOURCC(*"A2M1"): 1, MAKEFOURCC(*"A2M0"): 0}
RESOLVE_DEPTH = 0x7FA05000
POINT_SIZE_COMMANDS = {*COVERAGE_CODES, RESOLVE_DEPTH}
#: AMD's commands in ``D3DSAMP_MIPMAPLODBIAS``.
FETCH4_CODES = {MAKEFOURCC(*"GET4"): 1, MAKEFOURCC(*"GET1"): 0}

#: An application asks for a feature by asking ``CheckDeviceFormat`` about a surface of such a format.
FEATURE_FORMATS = {ATOC, MAKEFOURCC(*"RESZ")}
