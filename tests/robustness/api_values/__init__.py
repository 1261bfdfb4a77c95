"""Arguments for any public call: right ones by the parameter's name, and wrong ones for every parameter alike.

Each area of the API has a module with:

- ``PACKAGES``: where its calls are defined.
- ``RIGHT``: the first pattern that matches ``Interface Call.parameter`` gives the maker of its right values. Those of
  ``common`` are tried next, and plain floats and ints need no line.
- ``stock(device)``: one or more objects of each of its interfaces.
- ``write_files(device)``, if its calls load files, which go in the current folder.
"""

import re

from robustness.api_values import animation, common, direct3d, effects, images, maths, meshes, shaders, windows, x_files
from robustness.api_values.makers import one_of

from d3d2gl.api.aliases import Integer, Real

AREAS = direct3d, windows, maths, images, shaders, effects, x_files, meshes, animation


def area_of(call):
    module = (call.interface or call.function).__module__
    return next(area for area in AREAS if module.startswith(area.PACKAGES))


def right_values(call, parameter):
    """What makes right values for this parameter, or None if nobody has said."""
    subject = f"{str(call).replace('.', ' ')}.{parameter.name}"
    for table in area_of(call).RIGHT, common.RIGHT:
        for pattern, make in table.items():
            if re.search(pattern, subject):
                return make
    annotation = getattr(parameter.annotation, "__name__", str(parameter.annotation))
    if annotation in ("float", "Real") or parameter.annotation == Real:
        return lambda walk: walk.random.uniform(0, 2)
    is_integer = re.match("int|bool|Integer", annotation) or parameter.annotation in (Integer, Integer | None)
    return one_of(0, 0, 0, 1, 1, 2) if is_integer else None


def write_files(device):
    for area in AREAS:
        if hasattr(area, "write_files"):
            area.write_files(device)


def stock(device):
    return [each for area in AREAS for each in area.stock(device)]
