"""OpenGL 3.3 core, with no optional extension, is enough. Only Mesa can be held to that."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from shared_material import SHARED, needs_shared

from d3d2gl import Direct3DCreate9

OPTIONAL = (
    "EXT_texture_compression_s3tc ARB_ES2_compatibility EXT_texture_filter_anisotropic ARB_texture_filter_anisotropic "
    "EXT_texture_sRGB_decode ARB_texture_view ARB_texture_gather ARB_clear_texture"
)
LOWEST = os.environ | {
    "MESA_GL_VERSION_OVERRIDE": "3.3",
    "MESA_GLSL_VERSION_OVERRIDE": "330",
    "MESA_EXTENSION_OVERRIDE": " ".join(f"-GL_{name}" for name in OPTIONAL.split()),
}


@pytest.fixture(autouse=True)
def mesa_only():
    if sys.platform == "win32":
        pytest.skip("under Wine, a child's variables do not reach Mesa")
    if b"Mesa" not in Direct3DCreate9().GetAdapterIdentifier(0, 0).Driver:
        pytest.skip("the driver is not Mesa")


def run(*arguments):
    result = subprocess.run([sys.executable, "-B", *arguments], env=LOWEST, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_caps_follow_the_driver():
    code = "import d3d2gl; d = d3d2gl.Direct3DCreate9(); "
    code += "print(d.GetDeviceCaps(0, 1).MaxAnisotropy, d.GetAdapterIdentifier(0, 0).Driver)"
    assert run("-c", code).startswith("1 b'3.3 ")


def test_srgb_and_the_vendors_features_need_no_extension():
    pipeline = Path(__file__).parents[1] / "pipeline"
    files = pipeline / "test_srgb.py", pipeline / "test_vendor_features.py"
    assert " passed" in run("-m", "pytest", "-q", "-p", "no:cacheprovider", *files)


@needs_shared
def test_the_conformance_cases_pass():
    assert "FAILED" not in run(SHARED / "conformance/run.py")
