"""Turns the syntax tree into the checked tree. Each module's checker extends the one before: ``scopes``,
``conversions``, ``expressions``, ``calls``, ``declarations`` and ``statements``."""

from d3d2gl.hlsl.checking.statements import Checker

__all__ = ["Checker"]
