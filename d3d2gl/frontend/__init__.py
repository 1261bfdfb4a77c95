"""Direct3D 9's interfaces. They check arguments, count references, and record state."""
