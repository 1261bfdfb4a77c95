"""api/constants.py and api/enums.py, against MinGW-w64's Direct3D 9 headers (Debian's mingw-w64-common)."""

import functools
import os
import re
from pathlib import Path

import pytest

from d3d2gl.api import constants, enums

INCLUDE = Path(os.environ.get("MINGW_INCLUDE", "/usr/share/mingw-w64/include"))
SUFFIXED = re.compile(r"\b(0[xX][\da-fA-F]+|\d+)[uUlL]+\b|(\.\d+(?:e-\d+)?)f\b")
#: Formats that drivers add, whose code spells their name
VENDOR_FORMATS = {f"D3DFMT_{code}" for code in "ATI1 ATI2 DF16 DF24 INTZ NULL NV12 YV12".split()}
#: What only makes a C enumeration 32 bits wide, and Direct3D 8's names for D3DDEGREE_*
LEFT_OUT = re.compile(r".*_FORCE_DWORD|D3DORDER_.*")
#: What the headers take from Windows' own
MACROS = {
    "MAKEFOURCC": lambda *letters: int.from_bytes("".join(letters).encode(), "little"),
    "MAKE_D3DHRESULT": lambda code: 0x88760000 | code,
    "MAKE_D3DSTATUS": lambda code: 0x08760000 | code,
    "D3DTS_WORLDMATRIX": lambda index: 256 + index,
    "_HRESULT_TYPEDEF_": int,
    "__MSABI_LONG": int,
}


def text_of(*names):
    if not (INCLUDE / "d3d9.h").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("mingw-w64-common must be installed")
    text = "".join((INCLUDE / name).read_text(encoding="latin-1") for name in names).replace("\\\n", "")
    return re.sub(r"/\*.*?\*/|//[^\n]*", "", text, flags=re.DOTALL)


def definitions(text):
    """The C expression of each ``#define`` without parameters and of each member of an enumeration."""
    found = dict(re.findall(r"^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(\S.*)", text, re.MULTILINE))
    for body in re.findall(r"\benum\s*\w*\s*\{(.*?)\}", re.sub(r"(?m)^#.*", "", text), re.DOTALL):
        following = "0"
        for name, expression in re.findall(r"(\w+)\s*(?:=\s*((?:\([^()]*\)|[^,])+))?", body):
            found[name], following = expression.strip() or following, f"{name} + 1"
    return found


class Values(dict):
    """Works each name out when it is first needed, since C's integer expressions are nearly Python's."""

    def __init__(self, expressions):
        super().__init__(MACROS)
        self.expressions = expressions

    def __missing__(self, name):
        uncast = re.sub(r"\((HRESULT|DWORD|UINT|D3D[A-Z]+TYPE)\)", "", self.expressions[name])
        value = eval(SUFFIXED.sub(lambda match: match[1] or match[2], uncast), {"__builtins__": {}}, self)
        return self.setdefault(name, value & 0xFFFFFFFF if isinstance(value, int) else value)


@functools.cache
def headers():
    own = definitions(text_of("d3d9.h", "d3d9types.h", "d3d9caps.h"))
    return own.keys(), Values(definitions(text_of("winerror.h", "minwindef.h")) | own)


OURS = {name: value for module in (constants, enums) for name, value in vars(module).items() if name[0].isupper()}


def test_each_value_is_the_headers():
    _, values = headers()
    expected = {name: MACROS["MAKEFOURCC"](*name[-4:]) if name in VENDOR_FORMATS else values[name] for name in OURS}
    assert len(OURS) > 1000 and OURS == expected


def test_no_constant_of_the_headers_is_missing():
    names, _ = headers()
    assert {
        name for name in names if "D3D" in name and name[0] != "_" and not LEFT_OUT.fullmatch(name)
    } - OURS.keys() == set()
