"""Frame hierarchies, skinning and animation."""
