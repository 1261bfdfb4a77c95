"""Why a lit draw comes out black."""

from collections.abc import Sequence

import numpy as np

from d3d2gl.api.names import *
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.reports import Mistake
from d3d2gl.translate.shapes import TRIANGLES

NO_LIGHT = "no-light"
_TURN_OFF = "SetRenderState(D3DRS_LIGHTING, False)"
_VERTEX_COLOURS = {D3DMCS_COLOR1: "color0", D3DMCS_COLOR2: "color1"}
#: With this much ambient light, a surface without normals may be meant to look flat.
_BRIGHT = 0.5


def _brightness(colour: D3DCOLORVALUE) -> float:
    return float(max(colour.r, colour.g, colour.b))


def _reflectance(draw: Draw, source_state: int, colour: D3DCOLORVALUE) -> float:
    is_per_vertex = _VERTEX_COLOURS.get(draw.state(source_state)) in draw.layout.by_semantic
    return 1.0 if is_per_vertex and draw.state(D3DRS_COLORVERTEX) else _brightness(colour)


def _lacks_normals(draw: Draw) -> str | None:
    if "normal0" not in draw.layout.by_semantic:
        return "the vertices have no normals"
    normals = draw.floats("normal0", 3, draw.sample)
    return "every normal is (0, 0, 0)" if normals is not None and not np.any(normals) else None


def check_lighting(draw: Draw, lights: Sequence[D3DLIGHT9]) -> Mistake | None:
    """``lights`` are the enabled ones."""
    if draw.layout.pretransformed or draw.vertex_shader or not draw.state(D3DRS_LIGHTING):
        return None
    material = draw.device.GetMaterial()
    if not draw.pixel_inputs.shows_diffuse or _reflectance(draw, D3DRS_EMISSIVEMATERIALSOURCE, material.Emissive):
        return None
    ambient_light = max(draw.state(D3DRS_AMBIENT).to_bytes(4, "big")[1:]) / 255
    ambient_light += sum(_brightness(light.Ambient) for light in lights)
    ambient = ambient_light * _reflectance(draw, D3DRS_AMBIENTMATERIALSOURCE, material.Ambient)
    diffuse = _reflectance(draw, D3DRS_DIFFUSEMATERIALSOURCE, material.Diffuse)
    is_unset = not any(bytes(material))

    if not (diffuse or is_unset):
        return None  # Black on purpose, as a shadow is
    if not (lights or ambient_light):
        return Mistake(
            NO_LIGHT,
            "D3DRS_LIGHTING is on, as it is by default, but no light is enabled, so the draw is black",
            f"call {_TURN_OFF}, or SetLight and LightEnable",
        )
    if is_unset and not ambient and not (diffuse and lights):
        return Mistake(
            "no-material",
            "D3DRS_LIGHTING is on, but the material is all zeros, as it is by default, so the draw is black",
            f"call SetMaterial with a Diffuse and an Ambient colour, or {_TURN_OFF}",
        )
    if not (lights or ambient):
        return Mistake(
            NO_LIGHT,
            "no light is enabled, and the material has no Ambient to reflect D3DRS_AMBIENT, so the draw is black",
            "call SetLight and LightEnable, or set the material's Ambient",
        )
    if lights and not ambient and all(light.Type != D3DLIGHT_DIRECTIONAL and not light.Range for light in lights):
        return Mistake(
            "light-range",
            "every enabled light has a Range of 0, so the draw is black",
            "set Range and Attenuation0 in point and spot lights",
        )
    is_dark = not ambient or (ambient < _BRIGHT and draw.topology == TRIANGLES)
    if lights and is_dark and (lack := _lacks_normals(draw)):
        return Mistake(
            "no-normals",
            f"D3DRS_LIGHTING is on, but {lack}, so no light falls on them",
            f"give them normals (D3DFVF_NORMAL, D3DXComputeNormals), or call {_TURN_OFF}",
        )
    return None
