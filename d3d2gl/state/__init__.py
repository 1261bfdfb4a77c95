"""What a device remembers: plain data, its defaults, and which changes matter to what."""
