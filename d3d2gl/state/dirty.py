"""Dirty flags. A setter only raises them; the next draw works out what really changed."""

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

# What chooses the program
SHADERS: Final = 1 << 8  # the two shaders and the vertex layout
PROGRAM: Final = 1 << 9  # render states, the kinds of lights, and whatever else the next two leave
STAGES: Final = 1 << 10
SAMPLING: Final = 1 << 11  # the kinds of the textures, and the sampler states that are the shader's work

# OpenGL's own state
TARGETS: Final = 1 << 12
BLEND: Final = 1 << 13
DEPTH_STENCIL: Final = 1 << 14
RASTER: Final = 1 << 15
VIEWPORT: Final = 1 << 16
WRITE_MASKS: Final = 1 << 17
BORROWED: Final = 1 << 18  # A clear or a copy has left it in disorder.

# The other uniforms
VIEW: Final = 1 << 19
PROJECTION: Final = 1 << 20
TEXTURE_MATRICES: Final = 1 << 21
LIGHTS: Final = 1 << 22
CLIP_PLANES: Final = 1 << 23
FOG: Final = 1 << 24
POINT_SIZE_AND_TWEEN: Final = 1 << 25
TEXTURE_FACTOR: Final = 1 << 26
ALPHA_REFERENCE: Final = 1 << 27
STAGE_NUMBERS: Final = 1 << 28
WHOLE_CONSTANTS: Final = 1 << 29  # both shaders' ints and bools

EVERYTHING: Final = (1 << 30) - 1
PROGRAM_CHOICE: Final = SHADERS | PROGRAM | STAGES | SAMPLING
#: With any of these dirty, a draw must first choose its targets and program.
SELECTION: Final = PROGRAM_CHOICE | TARGETS | BORROWED
OUTPUT: Final = BLEND | DEPTH_STENCIL | RASTER | VIEWPORT | SCISSOR | WRITE_MASKS
