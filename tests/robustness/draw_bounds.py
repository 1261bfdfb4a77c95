"""Notices a draw that reaches past a buffer, which llvmpipe would hide and another driver might crash on.

It stands between d3d2gl and the driver, and asks only OpenGL what the draw will read.
"""

import contextlib
import ctypes
from unittest import mock

import numpy as np

from d3d2gl.backend import native
from d3d2gl.wsi.library import TYPES, function_at

_CALLBACK = getattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE)
_COPY_READ_BUFFER, _BUFFER_SIZE, _ELEMENT_ARRAY_BUFFER_BINDING = 0x8F36, 0x8764, 0x8895
#: Each is ``GL_VERTEX_ATTRIB_ARRAY_*``.
_ENABLED, _SIZE, _STRIDE, _TYPE, _POINTER, _BUFFER, _DIVISOR = 0x8622, 0x8623, 0x8624, 0x8625, 0x8645, 0x889F, 0x88FE
_ATTRIBUTES = 16
#: By type. The packed ones have four components in four bytes.
_COMPONENT_BYTES = {0x1401: 1, 0x1402: 2, 0x1403: 2, 0x1405: 4, 0x1406: 4, 0x140B: 2, 0x8368: 1, 0x8D9F: 1}


def _array(kind, address, count):
    return (kind * count).from_address(address)[:]


class _Checker:
    """Its checks take the arguments of the draws in ``_DRAWS``, less the mode."""

    def __init__(self, load, findings):
        self._load, self._findings, self._callbacks = load, findings, []
        signatures = {
            "GetIntegerv": "ip", "GetVertexAttribiv": "iip", "GetVertexAttribPointerv": "iip",
            "GetBufferParameteriv": "iip", "BindBuffer": "ii", "GetBufferSubData": "innp",
        }  # fmt: skip
        self._gl = {name: function_at(load(f"gl{name}"), signature) for name, signature in signatures.items()}

    def load(self, name):
        if name not in _DRAWS:
            return self._load(name)
        signature, check = _DRAWS[name]
        draw = function_at(self._load(name), signature)

        def checked_draw(mode, *arguments):
            self._findings.draws += 1
            check(self, *arguments)
            draw(mode, *arguments)

        self._callbacks.append(_CALLBACK(None, *(TYPES[letter] for letter in signature))(checked_draw))
        return ctypes.cast(self._callbacks[-1], ctypes.c_void_p).value

    def _ask(self, function, *arguments, kind=ctypes.c_int):
        self._gl[function](*arguments, ctypes.byref(answer := kind()))
        return answer.value

    def _holds(self, buffer, start, end, what):
        self._gl["BindBuffer"](_COPY_READ_BUFFER, buffer)
        size = self._ask("GetBufferParameteriv", _COPY_READ_BUFFER, _BUFFER_SIZE) if buffer else 0
        if not (fits := 0 <= start <= end <= size):
            self._findings.append(f"{what}: bytes {start} to {end} of {size}")
        return fits

    def arrays(self, first, count, instances=1):
        for index in range(_ATTRIBUTES) if count and instances else ():
            if self._ask("GetVertexAttribiv", index, _ENABLED):
                asked = _SIZE, _TYPE, _STRIDE, _BUFFER, _DIVISOR
                size, kind, stride, buffer, divisor = (self._ask("GetVertexAttribiv", index, each) for each in asked)
                offset = self._ask("GetVertexAttribPointerv", index, _POINTER, kind=ctypes.c_ssize_t)
                length = min(size, 4) * _COMPONENT_BYTES[kind]  # The size may be GL_BGRA.
                least, most = (0, (instances - 1) // divisor) if divisor else (first, first + count - 1)
                step = stride or length
                self._holds(buffer, offset + least * step, offset + most * step + length, f"attribute {index}")

    def elements(self, count, kind, offset, base=0, instances=1):
        indices = np.zeros(count, f"u{_COMPONENT_BYTES[kind]}")
        buffer = self._ask("GetIntegerv", _ELEMENT_ARRAY_BUFFER_BINDING)
        if count and self._holds(buffer, offset, offset + indices.nbytes, "the indices"):
            self._gl["GetBufferSubData"](_COPY_READ_BUFFER, offset, indices.nbytes, indices.ctypes.data)
            self.arrays(base + int(indices.min()), int(np.ptp(indices)) + 1, instances)

    def instanced_elements(self, count, kind, offset, instances, base=0):
        self.elements(count, kind, offset, base, instances)

    def many_arrays(self, firsts, counts, draws):
        for first, count in zip(_array(ctypes.c_int, firsts, draws), _array(ctypes.c_int, counts, draws), strict=True):
            self.arrays(first, count)

    def many_elements(self, counts, kind, offsets, draws, bases):
        columns = (ctypes.c_int, counts), (ctypes.c_ssize_t, offsets), (ctypes.c_int, bases)
        for count, offset, base in zip(*(_array(*column, draws) for column in columns), strict=True):
            self.elements(count, kind, offset, base)


_DRAWS = {
    "glDrawArraysInstanced": ("iiii", _Checker.arrays),
    "glDrawElementsInstanced": ("iiini", _Checker.instanced_elements),
    "glDrawElementsInstancedBaseVertex": ("iiinii", _Checker.instanced_elements),
    "glMultiDrawArrays": ("ippi", _Checker.many_arrays),
    "glMultiDrawElementsBaseVertex": ("ipipip", _Checker.many_elements),
}


class Findings(list):
    """A line for each read outside a buffer."""

    draws = 0


@contextlib.contextmanager
def checked_draws():
    """Covers the devices that are created within it, for as long as they live."""
    findings, load_functions = Findings(), native._load_functions

    def load_checked(load):
        checker = _Checker(load, findings)
        mgl, gl = load_functions(checker.load)
        gl.checker = checker
        return mgl, gl

    with mock.patch.object(native, "_load_functions", load_checked):
        yield findings
