"""Programs and packages that only some tests need."""

import importlib.util
import os
import shutil

import pytest


def _require(missing):
    """Skips the test if anything is missing, except in CI, where nothing may go untested."""
    if missing:
        reason = f"{' and '.join(missing)} must be installed"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason, allow_module_level=True)


def require_tools(*names):
    _require([name for name in names if not shutil.which(name)])


def require_packages(*names):
    _require([name for name in names if not importlib.util.find_spec(name)])
