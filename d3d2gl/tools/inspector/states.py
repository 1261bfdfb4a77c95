"""The states that differ from a new device's, as rows of name, value and default."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from d3d2gl.api import arguments
from d3d2gl.api.names import *
from d3d2gl.observer import Call
from d3d2gl.state import tables
from d3d2gl.state.device_state import HARDWARE_VERTEX_CONSTANTS, INTEGER_CONSTANTS, PIXEL_CONSTANTS
from d3d2gl.tools.debug.objects import borrowed
from d3d2gl.tools.debug.state_values import RENDER, SAMPLER, STAGE, State, float_text, names_in
from d3d2gl.tools.debug.watch import DeviceWatch
from d3d2gl.tools.inspector.pool import Pool

Row = tuple[str, str, str]
_IDENTITY = np.eye(4, dtype="f4").tobytes()
_TRANSFORMS = sorted({*names_in(D3DTS), *range(D3DTS_WORLD, D3DTS_WORLD + 256)})
_RENDER_DEFAULTS, _SAMPLER_DEFAULTS = tables.defaults(tables.RENDER_STATES), tables.defaults(tables.SAMPLER_STATES)
_STAGE_DEFAULTS = [tables.stage_defaults(stage) for stage in range(tables.STAGE_COUNT)]
_VERTEX_SAMPLERS = {number: f"vertex {index}" for index, number in enumerate(tables.VERTEX_SAMPLERS)}


def sampler_name(number: int) -> str:
    return _VERTEX_SAMPLERS.get(number, str(number))


def transform_name(number: int) -> str:
    if number < D3DTS_WORLD:
        return names_in(D3DTS)[number]
    return "D3DTS_WORLD" if number == D3DTS_WORLD else f"D3DTS_WORLDMATRIX({number - D3DTS_WORLD})"


def vector_text(values: Any) -> str:
    return ", ".join(map(float_text, values))


def matrix_text(rows: Any) -> str:
    return "\n".join(" ".join(map(float_text, row)) for row in rows)


def _row_name(name: str, unit: tuple[int, ...]) -> str:
    return name + "".join(f" [{sampler_name(number)}]" for number in unit)


def _default_rows(states: dict[int, State], defaults: dict[int, int], *unit: int) -> list[Row]:
    return [(_row_name(name, unit), meaning.text(defaults[state]), "") for state, (name, meaning) in states.items()]


def _differing(states: dict[int, State], defaults: dict[int, int], get: Any, *unit: int) -> Iterator[Row]:
    for state, (name, meaning) in states.items():
        value = get(*unit, state)
        if value != defaults[state] and meaning.text(value) != meaning.text(defaults[state]):
            yield _row_name(name, unit), meaning.text(value), meaning.text(defaults[state])


def _fields(prefix: str, structure: ctypes.Structure) -> Iterator[Row]:
    for name, *_ in structure._fields_:
        value = getattr(structure, name)
        numbers = np.frombuffer(bytes(value), "f4").tolist() if isinstance(value, ctypes.Structure) else [value]
        if any(numbers):
            yield f"{prefix} {name}", names_in(D3DLIGHT)[value] if name == "Type" else vector_text(numbers), ""


def _render_defaults(device: Any) -> dict[int, int]:
    has_depth = borrowed(device.GetSwapChain(0)).GetPresentParameters().EnableAutoDepthStencil
    return _RENDER_DEFAULTS | {D3DRS_ZENABLE: int(bool(has_depth))}


def _defaults(device: Any) -> dict[str, list[Row]]:
    identity, black = matrix_text(np.eye(4).tolist()), "0, 0, 0, 0"
    return {
        "Render states": _default_rows(RENDER, _render_defaults(device)),
        "Texture stages": [row for n, stage in enumerate(_STAGE_DEFAULTS) for row in _default_rows(STAGE, stage, n)],
        "Samplers": [row for n in tables.SAMPLERS for row in _default_rows(SAMPLER, _SAMPLER_DEFAULTS, n)],
        "Transforms": [(f"D3DTS_{name}", identity, "") for name in ("WORLD", "VIEW", "PROJECTION")],
        "Material": [(f"Material {name}", "0" if name == "Power" else black, "") for name, *_ in D3DMATERIAL9._fields_],
        "Viewport and clipping": [(name, "The whole target", "") for name in ("Viewport", "Scissor rectangle")],
    }


class StateReader:
    """For one device. A section is read again only after a call that can change it."""

    def __init__(self, watch: DeviceWatch, pool: Pool) -> None:
        self._watch, self._pool = watch, pool
        self._known: dict[str, int] = {}
        self._transform_numbers = list(_TRANSFORMS)
        self._sections: dict[str, Callable[[Any], Iterator[Row]]] = {
            "Render states": self._render_states,
            "Texture stages": self._stages,
            "Samplers": self._samplers,
            "Transforms": self._transforms,
            "Material": lambda device: _fields("Material", device.GetMaterial()),
            "Lights": self._lights,
            "Viewport and clipping": self._clipping,
            "Vertex shader constants": lambda device: self._constants(device, "Vertex", HARDWARE_VERTEX_CONSTANTS),
            "Pixel shader constants": lambda device: self._constants(device, "Pixel", PIXEL_CONSTANTS),
        }

    def after_call(self, call: Call) -> None:
        if call.name in ("Apply", "Reset"):
            self._known.clear()
            self._transform_numbers = list(_TRANSFORMS)
        elif call.name in ("SetTransform", "MultiplyTransform"):
            number = arguments.integer(call.arguments[0], "State")
            self._transform_numbers = sorted({*self._transform_numbers, number})
        self._known.pop(_SECTION_OF_CALL.get(call.name, ""), None)

    def read(self, device: Any) -> dict[str, Any]:
        """Numbers in the pool: of each section that has rows, and of all the defaults."""
        if "Defaults" not in self._known:
            self._known["Defaults"] = self._pool.add(_defaults(device))
        for title, rows in self._sections.items():
            if title not in self._known:
                found = list(rows(device))
                self._known[title] = self._pool.add([title, found]) if found else -1
        sections = [self._known[title] for title in self._sections if self._known[title] >= 0]
        return {"states": sections, "defaults": self._known["Defaults"]}

    def row_names(self, sections: list[int]) -> dict[str, list[str]]:
        """By the title of each of these sections."""
        return {title: [name for name, *_ in rows] for title, rows in map(self._pool.items.__getitem__, sections)}

    def _render_states(self, device: Any) -> Iterator[Row]:
        return _differing(RENDER, _render_defaults(device), device.GetRenderState)

    def _stages(self, device: Any) -> Iterator[Row]:
        for stage, defaults in enumerate(_STAGE_DEFAULTS):
            yield from _differing(STAGE, defaults, device.GetTextureStageState, stage)

    def _samplers(self, device: Any) -> Iterator[Row]:
        for sampler in tables.SAMPLERS:
            yield from _differing(SAMPLER, _SAMPLER_DEFAULTS, device.GetSamplerState, sampler)

    def _transforms(self, device: Any) -> Iterator[Row]:
        matrices = {number: bytes(device.GetTransform(number)) for number in self._transform_numbers}
        self._transform_numbers = [number for number, matrix in matrices.items() if matrix != _IDENTITY]
        for number in self._transform_numbers:
            text = matrix_text(np.frombuffer(matrices[number], "f4").reshape(4, 4).tolist())
            yield transform_name(number), text, ""

    def _lights(self, device: Any) -> Iterator[Row]:
        for number, light in self._watch.lights(device).items():
            yield from _fields(f"Light {number}", light)

    def _clipping(self, device: Any) -> Iterator[Row]:
        size, port, rect = borrowed(device.GetRenderTarget(0)).GetDesc(), device.GetViewport(), device.GetScissorRect()
        whole = f"0, 0, {size.Width}, {size.Height}"
        rows = [
            ("Viewport", vector_text(getattr(port, name) for name, _ in port._fields_), f"{whole}, 0, 1"),
            ("Scissor rectangle", vector_text((rect.left, rect.top, rect.right, rect.bottom)), whole),
        ]
        for index in range(tables.CLIP_PLANE_COUNT):
            rows.append((f"Clip plane {index}", vector_text(device.GetClipPlane(index)), "0, 0, 0, 0"))
        return (row for row in rows if row[1] != row[2])

    def _constants(self, device: Any, stage: str, float_count: int) -> Iterator[Row]:
        for letter, kind, count in (
            ("c", "F", float_count),
            ("i", "I", INTEGER_CONSTANTS),
            ("b", "B", INTEGER_CONSTANTS),
        ):
            registers = getattr(device, f"Get{stage}ShaderConstant{kind}")(0, count).reshape(count, -1)
            for index in np.flatnonzero(registers.any(axis=1)):
                yield f"{letter}{index}", vector_text(registers[index].tolist()), ""


_SECTION_OF_CALL = {
    "SetRenderState": "Render states",
    "SetTextureStageState": "Texture stages",
    "SetSamplerState": "Samplers",
    "SetMaterial": "Material",
    **dict.fromkeys(("SetTransform", "MultiplyTransform"), "Transforms"),
    **dict.fromkeys(("SetLight", "LightEnable"), "Lights"),
    **dict.fromkeys(("SetViewport", "SetScissorRect", "SetClipPlane", "SetRenderTarget"), "Viewport and clipping"),
    **{
        f"Set{stage}ShaderConstant{kind}": f"{stage} shader constants"
        for stage in ("Vertex", "Pixel")
        for kind in "FIB"
    },
}
