"""The ``.x`` file format."""
