"""The HLSL compiler, for shader models 1 to 3. It needs no OpenGL.

text -> ``d3d2gl.source`` -> tokens -> ``parsing`` -> ``syntax`` -> ``checking`` -> ``checked`` -> ``lowering``
-> ``ir`` -> ``passes`` -> ``codegen`` -> bytecode

``operations`` is the table of the intermediate form's operations, ``dump`` prints the form and ``validator`` checks it.
``Unit`` runs the first half once for a file, and the second half for each entry point.
"""

from d3d2gl.hlsl.debugging import Origin, Trace, Watch, origin_of
from d3d2gl.hlsl.unit import Unit

__all__ = ["Origin", "Trace", "Unit", "Watch", "origin_of"]
