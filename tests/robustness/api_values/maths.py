"""D3DX's maths."""

from robustness.api_values.makers import *

from d3d2gl import *
from d3d2gl.d3dx import *

PACKAGES = ("d3d2gl.d3dx.maths",)

RIGHT = {
    r"Array\.(pV|pP)$": numbers,
    r"D3DXSH\w+\.p([ABFG]|In)$": floats(36),
    r"Transformation2D\.p": floats(2),
    r"Color\w*\.pC|Quaternion\w*\.p[ABC]$|\.(pQ\d?|pP|pRotation|pScalingRotation|Top|Bottom)$": floats(4),
    r"Shadow\.pLight|D3DXVec4\w*\.p(?!M|Out)|PlaneDot\.pV": floats(4),
    r"D3DXVec2\w*\.p(?!M|Out)": floats(2),
    r"\.p(\d|[VT]\d?|At|Eye|Up|Min|Max|Normal|Point|\w*Center|Scaling|Translation|Dir|Pos)$": floats(3),
}


def stock(device):
    return [D3DXCreateMatrixStack(0)]
