"""Everything that touches OpenGL: the context, resources, programs and batches."""
