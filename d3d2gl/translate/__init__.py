"""Pure functions from Direct3D state to vertex layouts, shader keys and GLSL. Nothing here needs a context."""
