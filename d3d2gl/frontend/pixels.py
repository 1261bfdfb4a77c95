"""A surface's pixels in one call, whatever its pool and format."""

import os
from typing import Any

from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call, wrong_type
from d3d2gl.api.names import *
from d3d2gl.backend import transfers
from d3d2gl.backend.textures import Image
from d3d2gl.formats import to_bytes
from d3d2gl.frontend.device import IDirect3DDevice9
from d3d2gl.frontend.surfaces import IDirect3DSurface9, IDirect3DVolume9
from d3d2gl.frontend.textures import IDirect3DBaseTexture9

Source = IDirect3DSurface9 | IDirect3DVolume9 | IDirect3DBaseTexture9 | IDirect3DDevice9


def _image(source: Source) -> Image:
    if isinstance(source, IDirect3DBaseTexture9):
        return source._storage.image()
    image: Image = source._state.targets[0] if isinstance(source, IDirect3DDevice9) else source._storage  # type: ignore[assignment]
    return image


def _read(image: Image, floats: bool) -> NDArray[Any]:
    texels = image.texels
    if floats or texels.format.code not in (D3DFMT_A8R8G8B8, D3DFMT_X8R8G8B8):
        rgba = transfers.read_rgba(image).reshape(-1, texels.width, 4)
        return rgba if floats else to_bytes(rgba)
    return transfers.read_rgba_bytes(image)


def _read_plane(image: Image, stencil: bool) -> NDArray[Any]:
    if not image.texture.is_depth:
        raise invalid_call(f"surface_to_array: source is {image.texels.format.name}, which has no depth or stencil")
    return transfers.read_stencil(image) if stencil else transfers.read_depth(image)


def surface_to_array(
    source: Source, *, floats: bool = False, depth: bool = False, stencil: bool = False
) -> NDArray[Any]:
    """A new array of rows, top first, of RGBA bytes; with ``floats``, of unclamped float32.

    A texture gives its top level, a device its render target, and a volume its slices one below the other.
    Multisampled surfaces are resolved, and depth is grey. A depth surface also gives rows of single numbers: float32
    with ``depth``, or bytes with ``stencil``.
    """
    if not isinstance(source, Source):
        raise wrong_type("surface_to_array: source", "a surface, a texture or a device", source)
    as_floats = bool(arguments.integer(floats, "floats"))
    as_depth, as_stencil = arguments.integer(depth, "depth"), bool(arguments.integer(stencil, "stencil"))
    if as_depth and as_stencil:
        raise invalid_call("surface_to_array: ask for depth or for stencil, one at a time")
    if as_depth or as_stencil:
        return source._gate.admit("surface_to_array", lambda: _read_plane(_image(source), as_stencil))
    return source._gate.admit("surface_to_array", lambda: _read(_image(source), as_floats))


def save_png(source: Source, path: str | os.PathLike[str], *, alpha: bool = False) -> None:
    """Saves what ``surface_to_array`` gives. The picture is opaque, as on screen, unless ``alpha`` is asked for."""
    import PIL.Image

    if not isinstance(path, (str, bytes, os.PathLike)):
        raise wrong_type("save_png: path", "a file name", path)
    name, pixels = os.fspath(path), surface_to_array(source)
    try:
        PIL.Image.fromarray(pixels if arguments.integer(alpha, "alpha") else pixels[..., :3]).save(name, "PNG")
    except (OSError, ValueError) as error:
        raise invalid_call(f"save_png: cannot write {name}: {error}") from None
