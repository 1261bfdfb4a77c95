from drawing import device, no_opengl_error  # noqa: F401
from effect_helpers import load  # noqa: F401
