"""Turns the ``Mesh`` objects of ``.x`` files into geometry, and back."""
