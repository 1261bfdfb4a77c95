"""Reads DirectX ``.x`` files: bytes, then a tree of objects, then one piece of geometry."""
