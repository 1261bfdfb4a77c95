"""Writes objects, and the templates that they use, in the text or the binary form."""

import itertools
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import GUID
from d3d2gl.d3dx.results import D3DXFERR_BADVALUE
from d3d2gl.d3dx.xfile import tokens
from d3d2gl.d3dx.xfile.container import wrap
from d3d2gl.d3dx.xfile.errors import BadFile
from d3d2gl.d3dx.xfile.records import Run, columns
from d3d2gl.d3dx.xfile.templates import PRIMITIVES, Template, Templates
from d3d2gl.d3dx.xfile.text import parse_text
from d3d2gl.d3dx.xfile.tree import encode

_TYPE_NAMES = {code: name for name, code in reversed(PRIMITIVES.items())}
_PLAIN_NAME = re.compile(r"[\w.-]*", re.ASCII)


@dataclass(eq=False, slots=True)
class Draft:
    """An object to be written or, if it has no template, a reference to one."""

    template: Template | None
    name: str = ""
    guid: str = ""
    runs: list[Run] = field(default_factory=list)
    children: list["Draft"] = field(default_factory=list)


def walk(drafts: list[Draft]) -> Iterator[tuple[Draft | None, int]]:
    """Each object with its depth, and ``None`` where one ends."""
    pending: list[tuple[Draft | None, int]] = [(draft, 0) for draft in reversed(drafts)]
    while pending:
        draft, depth = pending.pop()
        yield draft, depth
        if draft and draft.template:
            pending += [(None, depth), *((child, depth + 1) for child in reversed(draft.children))]


def _used_templates(drafts: list[Draft], known: Templates) -> list[Template]:
    """Each comes after those that it names, as D3DX needs."""
    ordered: list[Template] = []
    seen: set[str] = set()

    def visit(template: Template) -> None:
        if template.guid not in seen:
            seen.add(template.guid)
            for other in (*(member.type for member in template.members), *map(known.find, template.children or ())):
                if isinstance(other, Template):
                    visit(other)
            ordered.append(template)

    for draft, _depth in walk(drafts):
        if draft and draft.template:
            visit(draft.template)
    return ordered


def _statements(template: Template, known: Templates) -> Iterator[list[str]]:
    """The words of each line inside a template's braces."""
    yield [f"<{template.guid}>"]
    for member in template.members:
        kind = _TYPE_NAMES[member.type] if isinstance(member.type, str) else member.type.name
        sizes = [word for size in member.dimensions for word in ("[", str(size), "]")]
        yield list(filter(None, ["array" if sizes else "", kind, member.name, *sizes, ";"]))
    if template.children is None:
        yield ["[", ".", ".", ".", "]"]
    elif template.children:
        words = []
        for name in template.children:
            words += [",", name, f"<{child.guid}>"] if (child := known.find(name)) else [",", name]
        yield ["[", *words[1:], "]"]


# The text form


def _text_name(name: str) -> str:
    """The text form has no way to escape a name, so one that would read back as something else is refused."""
    if _PLAIN_NAME.fullmatch(name):
        return name
    try:
        found = parse_text(b"Frame %s {\nAnimation { { %s } } }" % (encode(name), encode(name))).children
        if [node.name for node in (*found, *found[0].children[0].children)] == [name, name]:
            return name
    except (BadFile, IndexError):
        pass
    raise BadFile(f"the text form cannot hold the name {name[:60]!r}; the binary form can", D3DXFERR_BADVALUE)


def _text_string(string: str) -> str:
    if '"' in string:
        raise BadFile(f"the text form cannot hold the quote in {string[:60]!r}; the binary form can", D3DXFERR_BADVALUE)
    # In a string that is not UTF-8, a backslash after another byte outside ASCII may be half a letter.
    backslash = r"(?<![^\0-\x7f])\\" if re.search("[\udc80-\udcff]", string) else r"\\"
    return '"' + re.sub(backslash, r"\\\\", string) + '"'


def _text_column(column: NDArray[Any]) -> list[Any]:
    """Floats get the fewest digits that read back the same, with a point, which D3DX needs, and no exponent."""
    if column.dtype.kind != "f":
        return list(column.tolist())
    column = np.nan_to_num(column)
    texts: list[str] = column.astype(str).tolist()
    return [np.format_float_positional(column[i], trim="0") if "e" in text else text for i, text in enumerate(texts)]


def _text_data(runs: list[Run], indent: str) -> str:
    values: list[Any] = []
    for run in runs:
        if run.string is not None:
            values.append(_text_string(run.string))
        elif run.types:
            values += itertools.chain.from_iterable(zip(*map(_text_column, columns(run)), strict=True))
    # A structure's last semicolon stays on the line of its last member.
    pattern = re.sub(r"\n(?=[;,])", "", "".join(run.pattern() for run in runs)).rstrip()
    return (indent + pattern.replace("\n", "\n" + indent) + "\n") % tuple(values) if pattern else ""


def _text(drafts: list[Draft], known: Templates) -> bytes:
    pieces = ["\n"]
    for template in _used_templates(drafts, known):
        lines = (re.sub(r"(?<=[\[.]) | (?=[\[\].,;])", "", " ".join(words)) for words in _statements(template, known))
        pieces += f"template {_text_name(template.name)} {{\n", *(f" {line}\n" for line in lines), "}\n\n"
    for draft, depth in walk(drafts):
        indent = " " * min(depth, 40)
        if draft is None:
            pieces.append(f"{indent}}}\n")
            continue
        name, guid = _text_name(draft.name), f"<{draft.guid}>" if draft.guid else ""
        if draft.template is None:
            pieces.append(indent + " ".join(filter(None, ("{", name, guid, "}\n"))))
            continue
        pieces.append(indent + " ".join(filter(None, (draft.template.name, name, "{\n"))))
        pieces += f"{indent} {guid}\n" if guid else "", _text_data(draft.runs, indent + " ")
    return encode("".join(pieces))


# The binary form


def _token(token: int) -> bytes:
    return token.to_bytes(2, "little")


def _record(token: int, count: int, data: bytes) -> bytes:
    return struct.pack("<HI", token, count) + data


def _binary_name(name: str) -> bytes:
    return _record(tokens.NAME, len(data := encode(name)), data) if name else b""


def _binary_guid(guid: str) -> bytes:
    return _token(tokens.GUID) + bytes(GUID.from_string(guid)) if guid else b""


def _binary_word(word: str) -> bytes:
    if word in tokens.WORDS:
        return _token(tokens.WORDS[word])
    if word.isdecimal():
        return _record(tokens.INTEGER, int(word) & 0xFFFFFFFF, b"")
    return _binary_guid(word[1:-1]) if word.startswith("<") else _binary_name(word)


def _binary_numbers(runs: list[Run], float_bytes: int) -> Iterator[bytes]:
    """Neighbours that are all integers or all floats make one list."""
    values = np.concatenate([np.column_stack(columns(run)).ravel() for run in runs], dtype=np.float64)
    is_float = np.concatenate([np.tile([code in "fd" for code in run.types], len(run.rows)) for run in runs])
    with np.errstate(all="ignore"):
        floats, integers = values.astype(f"<f{float_bytes}"), values.astype(np.int64).astype("<u4")
    for start, end in itertools.pairwise([0, *(np.flatnonzero(np.diff(is_float)) + 1).tolist(), len(values)]):
        token, typed = (tokens.FLOAT_LIST, floats) if is_float[start] else (tokens.INTEGER_LIST, integers)
        yield _record(token, end - start, typed[start:end].tobytes())


def _binary_data(runs: list[Run], float_bytes: int) -> Iterator[bytes]:
    numbers: list[Run] = []
    for index, run in enumerate(runs):
        if run.types:
            numbers.append(run)
        elif run.string is not None:
            yield from _binary_numbers(numbers, float_bytes) if numbers else ()
            numbers = []
            yield _record(tokens.STRING, len(data := encode(run.string)), data)
            yield _token(tokens.WORDS[runs[index + 1].text[0]])  # The comma or semicolon that ends it
    yield from _binary_numbers(numbers, float_bytes) if numbers else ()


def _binary(drafts: list[Draft], known: Templates, float_bytes: int) -> bytes:
    pieces: list[bytes] = []
    for template in _used_templates(drafts, known):
        pieces += _token(tokens.TEMPLATE), _binary_name(template.name), _token(tokens.OPEN)
        pieces += (
            *(_binary_word(word) for words in _statements(template, known) for word in words),
            _token(tokens.CLOSE),
        )
    for draft, _depth in walk(drafts):
        if draft is None:
            pieces.append(_token(tokens.CLOSE))
        elif draft.template is None:
            pieces += _token(tokens.OPEN), _binary_name(draft.name), _binary_guid(draft.guid), _token(tokens.CLOSE)
        else:
            pieces += _binary_name(draft.template.name), _binary_name(draft.name), _token(tokens.OPEN)
            pieces += _binary_guid(draft.guid), *_binary_data(draft.runs, float_bytes)
    return b"".join(pieces)


def write(drafts: list[Draft], known: Templates, text: bool, compressed: bool) -> bytes:
    """The whole file. One that holds a ``DOUBLE`` gets 64-bit floats."""
    has_doubles = any("d" in run.types for draft, _depth in walk(drafts) if draft for run in draft.runs)
    float_bytes = 8 if has_doubles else 4
    return wrap(_text(drafts, known) if text else _binary(drafts, known, float_bytes), text, compressed, float_bytes)
