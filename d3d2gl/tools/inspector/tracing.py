"""What the pixel shader of one primitive computes at one pixel."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from d3d2gl.api.names import *
from d3d2gl.hlsl import Trace, Watch, origin_of
from d3d2gl.source.files import SourceError
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.probes import Trial
from d3d2gl.tools.inspector.pixel_probe import STRIP_LENGTH, Lost, PixelProbe
from d3d2gl.tools.inspector.shaders import ShaderReader
from d3d2gl.tools.inspector.states import vector_text

#: The values as the shader leaves them
_UNALTERED = dict.fromkeys((D3DRS_ALPHABLENDENABLE, D3DRS_FOGENABLE, D3DRS_SRGBWRITEENABLE), FALSE) | {
    D3DRS_COLORWRITEENABLE: 0xF,
}
MOST_VALUES, _NO_VALUE = 2000, -1
#: Direct3D's 1 / 0 is the largest float, not infinity, and what is made from it stays about as large.
_HUGE = 1e30
_ON_ZERO = {"(normalize)": "normalizes a vector of zeros", "(rsqrt)": "takes rsqrt of zero"} | {
    f"({name})": "takes the logarithm of zero" for name in ("log", "log2", "log10")
}


@functools.lru_cache(maxsize=64)
def _traced(code: bytes) -> Trace | str:
    """Or why there is none."""
    if (origin := origin_of(code)) is None:
        return "This shader was not compiled from HLSL in this run, so it has no statements to show."
    try:
        return origin.traced()
    except SourceError as error:
        return f"This shader is too large to follow: {error.cause}."


def _values(trace: Trace, probe: PixelProbe, trial: Trial) -> Iterator[tuple[Watch, list[float]]]:
    """In the order in which the shader computes them."""

    def select(first: int, slot: int) -> None:
        trial.device.SetPixelShaderConstantF(trace.selector, (first + slot // 2, slot % 2, 0, 0), 1)

    if probe.outputs(trial, 2, functools.partial(select, _NO_VALUE))[1][0] != -1:
        raise Lost
    for first in itertools.count(0, STRIP_LENGTH // 2):
        colours = probe.outputs(trial, STRIP_LENGTH, functools.partial(select, first))
        for numbers, (index, *_) in zip(colours[::2], colours[1::2], strict=True):
            if index == -1:
                return
            if index not in range(len(trace.watches)):
                raise Lost
            watch = trace.watches[int(index)]
            yield watch, numbers[: int(watch.type[-1]) if watch.type[-1].isdecimal() else 1]


def _value_text(watch: Watch, numbers: list[float]) -> str:
    is_bool = watch.type.startswith("bool")
    return ", ".join(str(bool(each)).lower() for each in numbers) if is_bool else vector_text(numbers)


def _call_tree(values: Iterable[tuple[Watch, list[float]]]) -> list[dict[str, Any]]:
    """The entry point's steps. One is a value, a fault, or a call with steps of its own."""
    open_calls: list[list[dict[str, Any]]] = [[]]
    largest = float("inf")
    for watch, numbers in values:
        place = {"file": watch.file, "line": watch.line}
        if watch.name == "()":
            function, file, line = watch.calls[-1]
            open_calls[len(watch.calls) :] = [[]]
            open_calls[-2].append({"file": file, "line": line, "function": function, "steps": open_calls[-1]})
            continue
        steps = open_calls[len(watch.calls)]
        if not watch.name.startswith("("):
            is_suspect = bool(steps and "fault" in steps[-1]) or not all(abs(each) < largest for each in numbers)
            value = {"name": watch.name, "type": watch.type, "value": _value_text(watch, numbers)}
            steps.append(place | value | {"suspect": is_suspect})
        elif not (any(numbers) if watch.name == "(normalize)" else all(numbers)):
            steps.append(place | {"fault": _ON_ZERO.get(watch.name, "divides by zero"), "suspect": True})
            largest = _HUGE
    return open_calls[0]


def _statements(part: Draw, trial: Trial, probe: PixelProbe, reader: ShaderReader) -> dict[str, Any]:
    device, code = part.device, part.reflections["pixel"].code
    if isinstance(trace := _traced(code), str):
        return {"note": trace}
    trial.callback(device.SetPixelShaderConstantF, trace.selector, device.GetPixelShaderConstantF(trace.selector, 1), 1)
    trial.set_pixel_shader(trial.own(device.CreatePixelShader(trace.code)))
    probe.choose_sample(part, trial)
    values = list(itertools.islice(_values(trace, probe, trial), MOST_VALUES + 1))
    note = f"These are only the first {MOST_VALUES} values." if len(values) > MOST_VALUES else None
    return {"steps": _call_tree(values[:MOST_VALUES]), "files": reader.files(code), "note": note}


def follow(part: Draw, probe: PixelProbe, reader: ShaderReader) -> dict[str, Any]:
    """The probe must be the target, and every test must be off."""
    found: dict[str, Any] = {}
    with Trial(part) as trial:
        trial.set_states(_UNALTERED)
        try:
            if probe.choose_sample(part, trial):
                (colour,) = probe.outputs(trial, 1, int)
                found = {"output": vector_text(colour), "suspect": not all(abs(each) < _HUGE for each in colour)}
            return found | (_statements(part, trial, probe, reader) if part.pixel_shader else {})
        except Lost:
            return found | {"note": "The trace failed: the shader's values did not reach the pixel, so none are shown."}
