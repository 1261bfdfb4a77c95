"""Dirty flags. A setter only raises them; the next draw works out what really changed."""

from typing import Final

PROGRAM: Final = 1 << 0  # anything that a shader key is made from, stage states aside
STAGES: Final = 1 << 1
TEXTURES: Final = 1 << 2  # which are bound, their contents, and sampler states
TARGETS: Final = 1 << 3
STREAMS: Final = 1 << 4

# OpenGL's own state
BLEND: Final = 1 << 5
DEPTH_STENCIL: Final = 1 << 6
RASTER: Final = 1 << 7
VIEWPORT: Final = 1 << 8
WRITE_MASKS: Final = 1 << 9

# Uniforms
OBJECT: Final = 1 << 10  # the world matrix and the material, which may differ within a batch
VIEW: Final = 1 << 11
PROJECTION: Final = 1 << 12
BLEND_MATRICES: Final = 1 << 13
TEXTURE_MATRICES: Final = 1 << 14
LIGHTS: Final = 1 << 15
CLIP_PLANES: Final = 1 << 16
FOG: Final = 1 << 17
POINT_SIZE: Final = 1 << 18
TWEEN: Final = 1 << 19
TEXTURE_FACTOR: Final = 1 << 20
ALPHA_REFERENCE: Final = 1 << 21
STAGE_NUMBERS: Final = 1 << 22
VERTEX_CONSTANTS: Final = 1 << 23
PIXEL_CONSTANTS: Final = 1 << 24
VIEWPORT_SIZE: Final = 1 << 25  # only the uniform; VIEWPORT covers it too

#: Only ends a run of repeated draws. Each buffer knows what to upload.
BUFFER_CONTENTS: Final = 1 << 26

OUTPUT: Final = BLEND | DEPTH_STENCIL | RASTER | VIEWPORT | WRITE_MASKS
EVERYTHING: Final = (1 << 27) - 1
