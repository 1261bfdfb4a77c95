"""The HLSL compiler, for shader models 1 to 3."""
