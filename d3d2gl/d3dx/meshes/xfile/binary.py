"""The binary form: 16-bit tokens, of which some carry a record."""

import struct

import numpy as np

from d3d2gl.d3dx.meshes.xfile.tree import BadFile, Node, TreeBuilder, decode

_NAME, _STRING, _INTEGER, _GUID, _INTEGER_LIST, _FLOAT_LIST = 1, 2, 3, 5, 6, 7
_OPEN, _CLOSE, _TEMPLATE = 10, 11, 31
# Padding, other punctuation and the names of types. Only templates use the last two.
_SKIPPED = frozenset((0, *range(12, 21), *range(40, 54)))
_DWORD = struct.Struct("<I")


class _Reader:
    def __init__(self, body: bytes) -> None:
        self._body = body
        self.offset = 0

    def take(self, size: int) -> bytes:
        start, self.offset = self.offset, self.offset + size
        if self.offset > len(self._body):
            raise BadFile(f"it is cut off: a record claims {size} bytes where {len(self._body) - start} remain")
        return self._body[start : self.offset]

    def counted(self, item_size: int) -> bytes:
        return self.take(_DWORD.unpack(self.take(4))[0] * item_size)

    def text(self) -> str:
        return decode(self.counted(1).partition(b"\0")[0])


def parse_binary(body: bytes, float_bytes: int) -> Node:
    tree, reader = TreeBuilder(), _Reader(body)
    heading: list[str] = []
    while reader.offset < len(body):
        token = int.from_bytes(reader.take(2), "little")
        if token == _FLOAT_LIST:
            tree.current.data.append(np.frombuffer(reader.counted(float_bytes), f"<f{float_bytes}"))
        elif token == _INTEGER_LIST:
            tree.current.data.append(np.frombuffer(reader.counted(4), "<u4"))
        elif token == _INTEGER:
            tree.current.data.append(np.frombuffer(reader.take(4), "<u4"))
        elif token == _STRING:
            tree.current.strings.append(reader.text())
        elif token == _GUID:
            tree.current.guid = reader.take(16).hex()
        elif token in (_NAME, _TEMPLATE):
            heading.append(reader.text() if token == _NAME else "template")
        elif token == _OPEN:
            tree.open("".join(heading[:1]), " ".join(heading[1:]))
            heading.clear()
        elif token == _CLOSE:
            if not tree.current.template:
                tree.current.name = " ".join(heading)
            tree.close()
            heading.clear()
        elif token not in _SKIPPED:
            raise BadFile(f"{token} is not a token of the binary form ({reader.offset - 2} bytes after the header)")
    root = tree.finish()
    if heading:
        raise BadFile(f"it is cut off after {heading[0][:60]!r}")
    return root
