"""Finds the reference material that lies beside the checkout, in ``../shared``."""

import importlib.util
import os
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason=f"the reference material is not at {SHARED}")


def shared_path(relative_path):
    """A shared file or folder. Without it the calling test or module is skipped, but for CI with a ``../shared``.

    There a skip would hide that the material has moved, so it is a failure.
    """
    path = SHARED / relative_path
    if not path.exists():
        if SHARED.is_dir() and os.environ.get("CI") == "true":
            pytest.fail(f"{SHARED} exists, but lacks {relative_path}", pytrace=False)
        pytest.skip(f"the reference material is not at {path}", allow_module_level=True)
    return path


def load_script(relative_path):
    """One of the shared scripts as a module, on the terms of ``shared_path``."""
    path = shared_path(relative_path)
    name = "shared_" + relative_path.removesuffix(".py").replace("/", "_")
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]
