from drawing import device, no_opengl_error  # noqa: F401
