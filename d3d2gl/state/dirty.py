"""Dirty flags. A setter only raises them; the next draw works out what really changed."""

from collections.abc import Callable
from typing import Final

# What changes from one object to the next. Python has ready-made ints for these bits.
OBJECT: Final = 1 << 0  # the world matrix and the material
BLEND_MATRICES: Final = 1 << 1
VERTEX_CONSTANTS: Final = 1 << 2
PIXEL_CONSTANTS: Final = 1 << 3
TEXTURES: Final = 1 << 4  # which are bound, and their contents
STREAMS: Final = 1 << 5
SCISSOR: Final = 1 << 6
SAMPLER_STATE: Final = 1 << 7

# What chooses the framebuffer and the program
SHADERS: Final = 1 << 8  # the two shaders and the vertex layout
PROGRAM: Final = 1 << 9  # the words of the fingerprint
TARGETS: Final = 1 << 10
DEPTH_BIAS: Final = 1 << 11  # On floating-point depth it is the shader's work.
UNKNOWN: Final = 1 << 12  # After an exception, nothing is known of OpenGL's state.

# OpenGL's own state
OUTPUT: Final = 1 << 13  # the switches and modes of the rasteriser, the tests, blending and the write masks
OUTPUT_NUMBERS: Final = 1 << 14  # their numbers, such as the stencil reference
VIEWPORT: Final = 1 << 15  # and the binding of the framebuffer

# The other uniforms
VIEW: Final = 1 << 16
PROJECTION: Final = 1 << 17
TEXTURE_MATRICES: Final = 1 << 18
LIGHTS: Final = 1 << 19
CLIP_PLANES: Final = 1 << 20
FOG: Final = 1 << 21
POINT_SIZE_AND_TWEEN: Final = 1 << 22
TEXTURE_FACTOR: Final = 1 << 23
ALPHA_REFERENCE: Final = 1 << 24
STAGE_NUMBERS: Final = 1 << 25
WHOLE_CONSTANTS: Final = 1 << 26  # both shaders' ints and bools

EVERYTHING: Final = (1 << 27) - 1
#: With any of these dirty, a draw must first choose its framebuffer and program.
SELECTION: Final = SHADERS | PROGRAM | TARGETS | DEPTH_BIAS | UNKNOWN

#: Some flags, and what a draw does about them.
Update = tuple[int, Callable[[], None]]
