from drawing import device, no_opengl_error  # noqa: F401
from drivers import no_error_in_any_context, paths  # noqa: F401
