"""Finds the reference material that lies beside the checkout, in ``../shared``."""

import importlib.util
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason=f"the reference material is not at {SHARED}")


def load_script(relative_path):
    """One of the shared scripts as a module. Skips the calling test module where they are absent."""
    if not SHARED.is_dir():
        pytest.skip(f"the reference material is not at {SHARED}", allow_module_level=True)
    name = "shared_" + relative_path.removesuffix(".py").replace("/", "_")
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, SHARED / relative_path)
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]
