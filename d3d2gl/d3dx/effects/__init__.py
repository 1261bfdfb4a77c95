"""Effects, from source and from ``fx_2_0`` binaries."""
