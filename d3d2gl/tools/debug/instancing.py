"""Stream frequencies that do not add up to instancing."""

from d3d2gl.api.names import *
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.reports import Mistake

_RESET = "set each stream's frequency back to 1 after an instanced draw"


def check_instancing(draw: Draw) -> Mistake | None:
    wanted, streams = draw.instances_wanted, draw.instance_divisors
    if wanted > 1 and not streams:
        cause = (
            f"stream 0's frequency asks for {wanted} instances, but no stream of the vertex declaration has "
            "D3DSTREAMSOURCE_INSTANCEDATA, so there is only one"
        )
        fix = "call SetStreamSourceFreq(n, D3DSTREAMSOURCE_INSTANCEDATA | 1) for the instances' stream, and declare "
        fix += "its elements"
    elif wanted > 1 and not draw.index_buffer:
        cause = f"stream 0's frequency asks for {wanted} instances, but {draw.call.name} draws only one"
        fix = "use DrawIndexedPrimitive"
    elif streams and not wanted:
        cause = (
            f"stream {min(streams)} has D3DSTREAMSOURCE_INSTANCEDATA, but stream 0 lacks D3DSTREAMSOURCE_INDEXEDDATA, "
            "so there is one instance, and every vertex reads that stream's first element"
        )
        fix = "call SetStreamSourceFreq(0, D3DSTREAMSOURCE_INDEXEDDATA | count)"
    else:
        return None
    return Mistake("instancing", cause, f"{fix}; or {_RESET}")
