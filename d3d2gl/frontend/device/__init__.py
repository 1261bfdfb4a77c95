"""``IDirect3DDevice9``. Each module has the methods for one job; inheritance joins them at no cost per call."""

from d3d2gl.frontend.device.copying import Copying
from d3d2gl.frontend.device.creation import Creation
from d3d2gl.frontend.device.drawing import Drawing
from d3d2gl.frontend.device.extensions import Extensions
from d3d2gl.frontend.device.presentation import Presentation
from d3d2gl.frontend.device.scene_state import SceneState
from d3d2gl.frontend.device.shader_state import ShaderState
from d3d2gl.frontend.device.states import States
from d3d2gl.frontend.device.streams import Streams
from d3d2gl.frontend.device.targets import Targets
from d3d2gl.frontend.device.vertex_processing import VertexProcessing


class IDirect3DDevice9(
    States,
    SceneState,
    ShaderState,
    Streams,
    Drawing,
    VertexProcessing,
    Targets,
    Copying,
    Creation,
    Presentation,
    Extensions,
):
    """Made by ``IDirect3D9.CreateDevice``."""
