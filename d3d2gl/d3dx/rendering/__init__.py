"""Helpers that render into surfaces and environment maps."""
