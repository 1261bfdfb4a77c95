"""The binary form: 16-bit tokens, of which some carry a record."""

import struct
from collections.abc import Iterator

import numpy as np

from d3d2gl.d3dx.xfile import tokens
from d3d2gl.d3dx.xfile.errors import BadFile
from d3d2gl.d3dx.xfile.tree import Node, TreeBuilder, counted_tokens
from d3d2gl.source.files import decoded

_PADDING = (0, 53)
_FILLER = b"\0\x1a\r\n "  # What archives and transfers add at a file's end. A closing brace's token starts with none.
_SPELLINGS = {token: word.encode() for word, token in tokens.WORDS.items()}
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

    def tokens(self) -> Iterator[int]:
        end = len(self._body.rstrip(_FILLER))
        while self.offset < end:
            yield int.from_bytes(self.take(2), "little")

    def counted(self, item_size: int) -> bytes:
        return self.take(_DWORD.unpack(self.take(4))[0] * item_size)

    def text(self) -> str:
        return decoded(self.counted(1).partition(b"\0")[0])


def parse_binary(body: bytes, float_bytes: int) -> Node:
    tree, reader = TreeBuilder(), _Reader(body)
    heading: list[str] = []
    for token in counted_tokens(reader.tokens()):
        declaring = tree.current.template == "template"  # Its tokens are kept as the text form has them.
        if token == tokens.FLOAT_LIST:
            tree.current.data.append(np.frombuffer(reader.counted(float_bytes), f"<f{float_bytes}"))
        elif token == tokens.INTEGER_LIST:
            tree.current.data.append(np.frombuffer(reader.counted(4), "<u4"))
        elif token == tokens.INTEGER:
            number = np.frombuffer(reader.take(4), "<u4")
            tree.current.data.append(b"%d" % number[0] if declaring else number)
        elif token == tokens.STRING:
            tree.current.strings.append(reader.text())
        elif token == tokens.GUID:
            guid = tokens.guid_text(reader.take(16))
            tree.current.guid = tree.current.guid or guid
        elif declaring and (token == tokens.NAME or token in _SPELLINGS):
            tree.current.data.append(_SPELLINGS.get(token) or reader.counted(1).partition(b"\0")[0])
        elif token in (tokens.NAME, tokens.TEMPLATE):
            heading.append(reader.text() if token == tokens.NAME else "template")
        elif token == tokens.OPEN:
            tree.open("".join(heading[:1]), " ".join(heading[1:]))
            heading.clear()
        elif token == tokens.CLOSE:
            if not tree.current.template:
                tree.current.name = " ".join(heading)
            tree.close()
            heading.clear()
        elif token not in _SPELLINGS and token not in _PADDING:
            raise BadFile(f"{token} is not a token of the binary form ({reader.offset - 2} bytes after the header)")
    root = tree.finish()
    if heading:
        raise BadFile(f"it is cut off after {heading[0][:60]!r}")
    return root
