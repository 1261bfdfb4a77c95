"""What an editor shows of a public call: its real result, and a line on how it differs from C's."""

import importlib
import inspect
import re

from d3d2gl.win32.com import signatures

NAMES = {
    name: getattr(package, name)
    for package in map(importlib.import_module, ["d3d2gl", "d3d2gl.d3dx", "d3d2gl.dxut"])
    for name in package.__all__
}
#: These hand back what the application itself gave, or what it chose the form of.
APPLICATIONS_OWN = {
    *("GetUserData", "GetItemData", "GetSelectedData", "GetStateManager", "Open"),
    *("SendMessage", "send", "GetDeviceState"),
}


def functions():
    for name, value in NAMES.items():
        if inspect.isclass(value):
            methods = inspect.getmembers(value, inspect.isfunction)
            yield from ((f"{name}.{method}", function) for method, function in methods if method[0] != "_")
        elif inspect.isfunction(value):
            yield name, value


def test_no_call_returns_any():
    results = {name: inspect.signature(function).return_annotation for name, function in functions()}
    vague = [name for name, kind in results.items() if re.fullmatch(r"'?(typing\.)?Any'?|.*_empty.*", repr(kind))]
    assert len(results) > 2000
    assert [name for name in vague if name.rpartition(".")[2] not in APPLICATIONS_OWN] == []


def test_a_call_that_returns_its_out_parameters_says_so():
    ours = dict(functions())
    changed = {
        row.name if section.startswith("d3d") else f"{section}.{row.name}"
        for section, rows in signatures.table().items()
        for row in rows
        if any(parameter.direction in ("out", "inout") for parameter in row.parameters)
    } & ours.keys()
    assert len(changed) > 400
    assert " ".join(sorted(name for name in changed if not ours[name].__doc__)) == ""
