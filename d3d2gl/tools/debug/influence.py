"""Whether a missing texture or constant matters. A shader may name one that its other constants keep out of the result.

Its code cannot tell, since a compiler may turn the ``if`` into arithmetic. So the draw is tried with stand-ins.
"""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

import numpy as np

from d3d2gl import surface_to_array
from d3d2gl.api.names import *
from d3d2gl.formats import FORMATS
from d3d2gl.tools.debug.draws import WRITE_MASKS, Draw
from d3d2gl.tools.debug.objects import render_targets
from d3d2gl.tools.debug.probes import Trial, queries_paused
from d3d2gl.tools.debug.reflection import RegisterRange

_Key = TypeVar("_Key")
_UNHINDERED = dict.fromkeys(
    (D3DRS_ALPHABLENDENABLE, D3DRS_ALPHATESTENABLE, D3DRS_FOGENABLE, D3DRS_SCISSORTESTENABLE), FALSE
) | dict.fromkeys(WRITE_MASKS, 0xF)
#: Far from opaque black in every channel, and another for each sampler, so that two do not cancel
_FIRST_COLOUR, _COLOUR_STEP = 0x40FFFFFF, 0x010305
#: A draw that goes through the viewport is tried at this size, which is quick to read back.
_SIDE = 256


def _stand_in(device: Any, kind: int, colour: int) -> Any:
    rest, texel = (1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED), colour.to_bytes(4, "little")
    if kind == D3DSTT_VOLUME:
        volume = device.CreateVolumeTexture(1, 1, 1, *rest)
        volume.LockBox(0).pBits[:4] = texel
        volume.UnlockBox(0)
        return volume
    is_cube = kind == D3DSTT_CUBE
    texture = device.CreateCubeTexture(1, *rest) if is_cube else device.CreateTexture(1, 1, *rest)
    for level in [(face, 0) for face in range(6)] if is_cube else [(0,)]:
        texture.LockRect(*level).pBits[:4] = texel
        texture.UnlockRect(*level)
    return texture


def _draw_to_scratch(draw: Draw, trial: Trial) -> list[Any]:
    """Puts a surface of our own in the place of each render target, and returns them."""
    device, size, port = draw.device, draw.bounding_surface.GetDesc(), draw.device.GetViewport()
    sides = (size.Width, size.Height) if draw.layout.pretransformed else (_SIDE, _SIDE)
    targets = render_targets(device)
    is_wide = any(FORMATS[target.GetDesc().Format].max_channel_bits > 8 for target in targets.values())
    code = D3DFMT_A32B32G32R32F if is_wide else D3DFMT_A8R8G8B8
    scratch = {index: trial.own(device.CreateRenderTarget(*sides, code, 0, 0, False)) for index in targets}
    trial.set_depth_surface(None)
    trial.set_target(scratch[0])
    for index, surface in scratch.items():
        device.SetRenderTarget(index, surface)
    if draw.layout.pretransformed:
        device.SetViewport(port)
    trial.set_states(_UNHINDERED)
    return list(scratch.values())


def _influential(draw: Draw, trial: Trial, keys: Collection[_Key], fill: Callable[[_Key, bool], None]) -> list[_Key]:
    """``fill`` puts one's stand-in in place, or takes it away. All go in together, since one zero can hide another."""
    surfaces = _draw_to_scratch(draw, trial)
    is_wide = surfaces[0].GetDesc().Format != D3DFMT_A8R8G8B8

    def picture(*left_empty: _Key) -> list[bytes]:
        for key in keys:
            fill(key, key not in left_empty)
        for surface in surfaces:
            draw.device.ColorFill(surface, None, 0x01020304)
        trial.run()
        return [surface_to_array(surface, floats=is_wide).tobytes() for surface in surfaces]

    if (filled := picture()) == picture(*keys):
        return []
    return [key for key in keys if len(keys) > 1 and picture(key) != filled] or list(keys)


def missed_sampler(draw: Draw, empty: dict[int, int]) -> int | None:
    """Of these samplers, each with its ``D3DSTT_*``, the first one whose texture would change what the draw writes."""
    device = draw.device
    with queries_paused(device), Trial(draw) as trial:
        stand_ins = {}
        for index, (number, kind) in enumerate(empty.items()):
            stand_ins[number] = trial.own(_stand_in(device, kind, _FIRST_COLOUR - index * _COLOUR_STEP))
            trial.callback(device.SetTexture, number, None)
        if missed := _influential(draw, trial, empty, lambda n, on: device.SetTexture(n, stand_ins[n] if on else None)):
            return missed[0]
        # The texture that a vertex shader lacks may be why nothing shows.
        vertex_samplers = [number for number in empty if number >= D3DVERTEXTEXTURESAMPLER0]
        return vertex_samplers[0] if vertex_samplers and not trial.count_samples() else None


def missed_constants(draw: Draw, unset: dict[str, list[RegisterRange]]) -> list[str]:
    """The names of those whose value would change what the draw writes."""
    if not unset:
        return []
    device, chance = draw.device, np.random.default_rng(0)
    own = {each: each.read(device) for ranges in unset.values() for each in ranges}
    stand_ins = {
        each: (chance.uniform(0.3, 0.9, zeros.shape) if each.kind == "F" else zeros + 1).astype(zeros.dtype)
        for each, zeros in own.items()
    }

    def fill(name: str, is_filled: bool) -> None:
        for each in unset[name]:
            each.write(device, (stand_ins if is_filled else own)[each])

    with queries_paused(device), Trial(draw) as trial:
        for name in unset:
            trial.callback(fill, name, False)
        return _influential(draw, trial, unset, fill)
