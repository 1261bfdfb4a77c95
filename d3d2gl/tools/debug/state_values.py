"""What each state's values mean: their names, and which are valid."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from d3d2gl.api import arguments
from d3d2gl.api.groups import ConstantGroup
from d3d2gl.api.names import *
from d3d2gl.state import tables
from d3d2gl.tools.debug.reports import Mistake

#: As floats, whole numbers below this are all but zero, and their negatives are NaN.
_SMALLEST_FLOAT_BITS = 0x00800000


class Meaning(NamedTuple):
    text: Callable[[int], str]
    is_valid: Callable[[int], bool] = lambda value: True
    expected: str = "a whole number"


@functools.cache
def names_in(group: type[ConstantGroup]) -> dict[int, str]:
    members = reversed(group.members().items())
    return {value: name for name, value in members if not name.endswith("_FORCE_DWORD")}


def _one_of(group: type[ConstantGroup]) -> Meaning:
    return Meaning(
        lambda value: names_in(group).get(value, str(value)),
        lambda value: value in names_in(group),
        f"one of the {group.prefix}* constants",
    )


def _flagged(names: dict[int, str], flags: dict[int, str], expected: str) -> Meaning:
    """One of ``names``, with any of ``flags``."""

    def text(value: int) -> str:
        rest = value & ~sum(flags)
        parts = [names.get(rest, str(rest)), *(name for flag, name in flags.items() if value & flag)]
        return " | ".join(part for part in parts if part) or "0"

    return Meaning(text, lambda value: value & ~sum(flags) in names, expected)


def _named(prefix: str, endings: str) -> dict[int, str]:
    return {globals()[prefix + ending]: prefix + ending for ending in endings.split()}


def float_text(value: float) -> str:
    return f"{value + 0.0:.6g}"


def _coordinate_index_text(value: int) -> str:
    return f"{_GENERATORS.get(value & ~0xFFFF, value & ~0xFFFF)} | {value & 0xFFFF}" if value >> 16 else str(value)


_GENERATORS = _named(
    "D3DTSS_TCI_", "PASSTHRU CAMERASPACENORMAL CAMERASPACEPOSITION CAMERASPACEREFLECTIONVECTOR SPHEREMAP"
)
_NUMBER = Meaning(str)
_HEX = Meaning(lambda value: f"0x{value:08X}")
_BOOL = Meaning(lambda value: "TRUE" if value else "FALSE", expected="True or False")
_FLOAT = Meaning(lambda value: float_text(arguments.bits_to_float(value)))
_CHANNELS = Meaning(_flagged({0: ""}, _named("D3DCOLORWRITEENABLE_", "RED GREEN BLUE ALPHA"), "").text)
_ARGUMENT = _flagged(
    _named("D3DTA_", "DIFFUSE CURRENT TEXTURE TFACTOR SPECULAR TEMP CONSTANT"),
    _named("D3DTA_", "COMPLEMENT ALPHAREPLICATE"),
    "one of the D3DTA_* constants",
)
_TRANSFORM_FLAGS = _flagged(
    _named("D3DTTFF_", "DISABLE COUNT1 COUNT2 COUNT3 COUNT4"), _named("D3DTTFF_", "PROJECTED"), "D3DTTFF_* flags"
)
_COORDINATE_INDEX = Meaning(
    _coordinate_index_text,
    lambda value: value & ~0x7 in _GENERATORS,
    "a set of coordinates from 0 to 7, with at most one D3DTSS_TCI_* flag",
)

#: By the ending of a state's name; the first that fits. States with a float default hold floats.
_MEANINGS = {
    ("_ZENABLE",): _one_of(D3DZB),
    ("FILLMODE",): _one_of(D3DFILL),
    ("SHADEMODE",): _one_of(D3DSHADE),
    ("CULLMODE",): _one_of(D3DCULL),
    ("VERTEXBLEND",): _one_of(D3DVBF),
    ("BLENDOP", "BLENDOPALPHA"): _one_of(D3DBLENDOP),
    ("BLEND", "BLENDALPHA"): _one_of(D3DBLEND),
    ("FUNC",): _one_of(D3DCMP),
    ("FOGTABLEMODE", "FOGVERTEXMODE"): _one_of(D3DFOG),
    ("FAIL", "STENCILPASS"): _one_of(D3DSTENCILOP),
    ("MATERIALSOURCE",): _one_of(D3DMCS),
    ("PATCHEDGESTYLE",): _one_of(D3DPATCHEDGE),
    ("DEGREE",): _one_of(D3DDEGREE),
    ("COLOROP", "ALPHAOP"): _one_of(D3DTOP),
    ("ADDRESSU", "ADDRESSV", "ADDRESSW"): _one_of(D3DTADDRESS),
    ("FILTER",): _one_of(D3DTEXF),
    ("ARG", "ARG0", "ARG1", "ARG2"): _ARGUMENT,
    ("TEXTURETRANSFORMFLAGS",): _TRANSFORM_FLAGS,
    ("TEXCOORDINDEX",): _COORDINATE_INDEX,
    ("COLORWRITEENABLE", "ENABLE1", "ENABLE2", "ENABLE3"): _CHANNELS,
    ("COLOR", "FACTOR", "AMBIENT", "CONSTANT", "MASK", "CLIPPLANEENABLE"): _HEX,
    ("ENABLE", "LASTPIXEL", "CLIPPING", "LIGHTING", "COLORVERTEX", "LOCALVIEWER", "NORMALIZENORMALS"): _BOOL,
    ("ANTIALIAS", "TESSELLATION", "STENCILMODE", "SRGBTEXTURE"): _BOOL,
}


class State(NamedTuple):
    name: str
    meaning: Meaning


def _described(group: type[ConstantGroup], table: dict[int, tables.Entry]) -> dict[int, State]:
    def meaning(name: str, entry: tables.Entry) -> Meaning:
        fitting = (meaning for endings, meaning in _MEANINGS.items() if name.endswith(endings))
        return _FLOAT if isinstance(entry.default, float) else next(fitting, _NUMBER)

    return {state: State(name := names_in(group)[state], meaning(name, entry)) for state, entry in table.items()}


RENDER = _described(D3DRS, tables.RENDER_STATES)
STAGE = _described(D3DTSS, tables.STAGE_STATES)
SAMPLER = _described(D3DSAMP, tables.SAMPLER_STATES)
SETTERS = {"SetRenderState": RENDER, "SetTextureStageState": STAGE, "SetSamplerState": SAMPLER}


def check_state(setter: str, given_state: Any, given_value: Any) -> Mistake | None:
    """For a call that the device has accepted."""
    number, bits = arguments.integer(given_state, "State"), arguments.state_value(given_value, "Value")
    if number not in SETTERS[setter]:
        return None  # The device has reported it.
    name, meaning = SETTERS[setter][number]
    value = getattr(given_value, "value", given_value)  # A ctypes scalar
    is_float = isinstance(value, (float, np.floating))
    if meaning is _FLOAT:
        whole = bits - (bits >> 31 << 32)
        if is_float or not 0 < abs(whole) < _SMALLEST_FLOAT_BITS:
            return None
        cause = f"{name} holds a float, so the int {whole} is taken as the bits of {meaning.text(bits)}"
        return Mistake("state-value", cause, f"pass {whole}.0")
    if is_float and bits and meaning is not _BOOL:
        cause = f"{name} holds no float, so {value} is taken as its bits, 0x{bits:08X}"
        return Mistake("state-value", cause, f"pass {meaning.expected}")
    if not meaning.is_valid(bits):
        return Mistake("state-value", f"{bits} is not a value of {name}", f"pass {meaning.expected}")
    return None
