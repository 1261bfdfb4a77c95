"""Programs outside Python that some tests need."""

import os
import shutil

import pytest


def require_tools(*names):
    """Skips the test if one is missing, except in CI, where nothing may go untested."""
    if missing := [name for name in names if not shutil.which(name)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{' and '.join(missing)} must be installed")
