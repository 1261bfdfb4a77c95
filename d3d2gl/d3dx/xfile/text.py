"""The text form. Exporters disagree about commas and semicolons, so both are taken for spaces."""

import re
from collections.abc import Callable

from d3d2gl.d3dx.xfile.errors import BadFile
from d3d2gl.d3dx.xfile.tree import Node, TreeBuilder, check_heading, check_object_count, counted_tokens
from d3d2gl.source.files import decoded

# Strings are matched so that a comment sign in one is left alone. Nor does one count in "1.#QNAN" or "Material_#25".
_COMMENT_SIGN = rb"(?://|#(?!(?<=1\.#)|(?<=[A-Za-z_\x80-\xff]#)\d))"
_COMMENTS = re.compile(rb'("[^"]*")|%s[^\r\n]*+(?:\s++(?://|#)[^\r\n]*+)*+' % _COMMENT_SIGN)
# Text that was copied from a web page has no-break spaces. Among other bytes outside ASCII, these may be a letter.
_NO_BREAK_SPACES = re.compile(rb'("[^"]*")|(?<![\x80-\xff])(?:\xc2\xa0)++(?![\x80-\xff])')
# In East Asian code pages a letter's second byte may be a brace's or a backslash's. Controls stand in for those.
_SHIFT_JIS_LETTERS = re.compile(rb"(?:[\x81-\x9f\xe0-\xfc][\x40-\xfc])++")
_CHINESE_LETTERS = re.compile(rb"(?:[\x81-\xfe][\x40-\xfe])++")
_MASK, _UNMASK = bytes.maketrans(b"{}\\", b"\1\2\3"), bytes.maketrans(b"\1\2\3", b"{}\\")
# Everything up to the next brace, string or GUID, and then that.
_STEP = re.compile(rb'([^{}"<]*+)(?:([{}])|"([^"]*)"|<([^<>{}]*)>|("|<)|\Z)')
_WORD_START = re.compile(rb"(?<!\S)[A-Za-z_\x80-\xff]")
_PADDING = b" \t\r\n,;\0\x1a"


def _replaced(pattern: re.Pattern[bytes], replacement: Callable[[re.Match[bytes]], bytes], body: bytes) -> bytes:
    """``pattern.sub``, which would keep a hundred bytes for each match until the end."""
    result, end = bytearray(), 0
    for match in counted_tokens(pattern.finditer(body)):
        result += body[end : match.start()] + replacement(match)
        end = match.end()
    return b"".join((result, memoryview(body)[end:])) if end else body


def _with_letters_masked(body: bytes) -> bytes:
    """A file does not name its code page. Of the ways to pair its bytes, the right one has its braces in pairs."""
    if not re.search(rb"[\x81-\xfe][{}\\]", body) or not re.search("[\udc80-\udcff]", decoded(body)):
        return body
    japanese, chinese = (
        _replaced(letters, lambda match: match[0].translate(_MASK), body)
        for letters in (_SHIFT_JIS_LETTERS, _CHINESE_LETTERS)
    )
    # Kana and the common kanji start with bytes that Western and Cyrillic code pages hardly use.
    seems_japanese = re.search(rb"[\x81-\x9f]", body) and "\ufffd" not in body.decode("cp932", "replace")
    readings = (japanese, body, chinese) if seems_japanese else (body, japanese, chinese)
    return min(readings, key=lambda text: abs(text.count(b"{") - text.count(b"}")))


def _text(raw: bytes) -> str:
    return decoded(raw.translate(_UNMASK))


def _split_heading(text: bytes) -> tuple[bytes, bytes]:
    """Parts what stands before a brace into the parent's last numbers and the heading ``Template name``."""
    start = max(text.rfind(b";"), text.rfind(b",")) + 1
    word = _WORD_START.search(text[start:])
    start = start + word.start() if word else len(text)
    return text[:start], text[start:]


def _words(text: bytes) -> list[bytes]:
    check_heading(len(text := text.strip()))
    return text.split()


def _add_text(node: Node, text: bytes) -> None:
    if text := text.strip(_PADDING):
        if node.template:
            node.data.append(text)
        else:
            node.name = _text(b" ".join(_words(text)))


def parse_text(body: bytes) -> Node:
    tree, body = TreeBuilder(), _with_letters_masked(_replaced(_COMMENTS, lambda match: match[1] or b"", body))
    if b"\xc2\xa0" in body:
        body = _replaced(_NO_BREAK_SPACES, lambda match: match[1] or b" ", body)
    check_object_count(body.count(b"{"))
    for step in counted_tokens(_STEP.finditer(body)):
        text, brace, string, guid, unclosed = step.groups()
        if brace == b"{":
            text, heading = _split_heading(text)
            _add_text(tree.current, text)
            template, *name = _words(heading) or [b""]
            tree.open(_text(template), _text(b" ".join(name)))
            continue
        _add_text(tree.current, text)
        if brace:
            tree.close()
        elif string is not None:
            tree.current.strings.append(_text(string.replace(b"\\\\", b"\\")))
        elif guid is not None:
            tree.current.guid = tree.current.guid or _text(guid.strip().lower())
        elif unclosed:
            raise BadFile(f"it is cut off or damaged: a {unclosed.decode()} in {tree.current} is never closed")
    root = tree.finish()
    if root.data:
        raise BadFile(f"it is cut off or damaged: {bytes(root.data[0][:40])!r} stands outside any object")
    return root
