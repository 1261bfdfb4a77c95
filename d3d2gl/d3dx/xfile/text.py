"""The text form. Exporters disagree about commas and semicolons, so both are taken for spaces."""

import re

from d3d2gl.d3dx.xfile.errors import BadFile
from d3d2gl.d3dx.xfile.tree import Node, TreeBuilder, check_object_count, decode

# Strings are matched so that a comment sign in one is left alone. Nor does one count in "1.#QNAN" or "Material_#25".
_COMMENT = re.compile(rb'("[^"]*")|//[^\r\n]*|#(?!(?<=1\.#)|(?<=[A-Za-z_\x80-\xff]#)\d)[^\r\n]*')
# Text that was copied from a web page has no-break spaces. Among other bytes outside ASCII, these may be a letter.
_NO_BREAK_SPACES = re.compile(rb'("[^"]*")|(?<![\x80-\xff])(?:\xc2\xa0)++(?![\x80-\xff])')
# In Shift JIS, a letter's second byte may be a brace's. No template's name starts outside ASCII, so this one is not.
_BRACE_IN_NAME = rb"(?<=[\x80-\xff])[{}](?=[\x80-\xff])"
# Everything up to the next brace, string or GUID, and then that.
_STEP = re.compile(rb'((?:[^{}"<]+|%s)*)(?:([{}])|"([^"]*)"|<([^<>{}]*)>|("|<)|\Z)' % _BRACE_IN_NAME)
_WORD_START = re.compile(rb"(?<!\S)[A-Za-z_\x80-\xff]")
_PADDING = b" \t\r\n,;\0\x1a"


def _split_heading(text: bytes) -> tuple[bytes, bytes]:
    """Parts what stands before a brace into the parent's last numbers and the heading ``Template name``."""
    start = max(text.rfind(b";"), text.rfind(b",")) + 1
    word = _WORD_START.search(text[start:])
    start = start + word.start() if word else len(text)
    return text[:start], text[start:]


def _add_text(node: Node, text: bytes) -> None:
    if text := text.strip(_PADDING):
        if node.template:
            node.data.append(text)
        else:
            node.name = decode(b" ".join(text.split()))


def parse_text(body: bytes) -> Node:
    tree, body = TreeBuilder(), _COMMENT.sub(rb"\1", body)
    if b"\xc2\xa0" in body:
        body = _NO_BREAK_SPACES.sub(lambda found: found[1] or b" ", body)
    check_object_count(body.count(b"{"))
    for step in _STEP.finditer(body):
        text, brace, string, guid, unclosed = step.groups()
        if brace == b"{":
            text, heading = _split_heading(text)
            _add_text(tree.current, text)
            template, *name = heading.split() or [b""]
            tree.open(decode(template), decode(b" ".join(name)))
            continue
        _add_text(tree.current, text)
        if brace:
            tree.close()
        elif string is not None:
            tree.current.strings.append(decode(string).replace("\\\\", "\\"))
        elif guid is not None:
            tree.current.guid = tree.current.guid or decode(guid.strip().lower())
        elif unclosed:
            raise BadFile(f"it is cut off or damaged: a {unclosed.decode()} in {tree.current} is never closed")
    root = tree.finish()
    if root.data:
        raise BadFile(f"it is cut off or damaged: {bytes(root.data[0][:40])!r} stands outside any object")
    return root
