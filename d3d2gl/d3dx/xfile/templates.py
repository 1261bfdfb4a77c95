"""Templates, which say what the numbers and strings of a data object are."""

import functools
import re
from dataclasses import dataclass

from d3d2gl.d3dx.results import D3DXFERR_BADTYPE
from d3d2gl.d3dx.xfile import standard
from d3d2gl.d3dx.xfile.container import parse
from d3d2gl.d3dx.xfile.errors import BadFile
from d3d2gl.d3dx.xfile.tree import Node, check_heading
from d3d2gl.source.files import decoded

MAX_NESTING = 32

#: Each primitive type's code in ``struct`` and numpy. The first name for a code is the one that is written.
PRIMITIVES = {
    "WORD": "H", "DWORD": "I", "FLOAT": "f", "DOUBLE": "d", "CHAR": "b", "UCHAR": "B", "SWORD": "h", "SDWORD": "i",
    "STRING": "s", "BYTE": "B", "LPSTR": "s", "CSTRING": "s",
}  # fmt: skip

_NEW_NAMES = {"indexcolor": "IndexedColor"}  # Templates that old exporters declare use it.
_MEMBER = re.compile(r"(?:array\s+)?([^\s\[\]]+)(?:\s+([^\s\[\]]+))?\s*((?:\[\s*[^\s\[\]]+\s*\]\s*)*)", re.IGNORECASE)
_GUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(frozen=True)
class Member:
    type: "str | Template"  # A primitive's code, or a structure
    name: str
    dimensions: tuple[int | str, ...]  # Numbers, or the names of earlier members


@dataclass(frozen=True, eq=False)
class Template:
    name: str
    guid: str
    members: tuple[Member, ...]
    children: tuple[str, ...] | None  # The templates that its objects may hold, or None for any
    nesting: int

    @functools.cached_property
    def counters(self) -> frozenset[str]:
        """The members that give the length of an array."""
        return frozenset(size for member in self.members for size in member.dimensions if isinstance(size, str))

    def admits(self, child: "Template") -> bool:
        return self.children is None or child.name.lower() in map(str.lower, self.children)


def is_guid(text: str) -> bool:
    return bool(_GUID.fullmatch(text))


class Templates:
    """A set of templates. Names ignore letter case, and a later declaration replaces an earlier one."""

    def __init__(self, *inherited: "Templates") -> None:
        self._by_label: dict[str, Template] = {}
        for other in inherited:
            self.update(other)

    def update(self, other: "Templates") -> None:
        self._by_label |= other._by_label

    def find(self, name_or_guid: str) -> Template | None:
        return self._by_label.get(name_or_guid.lower())

    def of(self, node: Node) -> Template:
        if template := self.find(node.template):
            return template
        raise BadFile(f"{node} has a template that is neither declared in the file nor registered")

    def declare(self, root: Node) -> None:
        """Takes in the templates of a file."""
        for node in root.find("template"):
            template = self._read(node)
            self._by_label[template.name.lower()] = self._by_label[template.guid] = template

    def _read(self, node: Node) -> Template:
        if not node.name or not is_guid(node.guid):
            raise BadFile(f"{node} needs a name and a GUID like <3d82ab5e-62da-11cf-ab39-0020af71e433>")
        members: list[Member] = []
        scalars: set[str] = set()
        children: tuple[str, ...] | None = ()
        check_heading(node.size)
        text = decoded(b" ".join(run for run in node.data if isinstance(run, bytes)))
        for statement in filter(None, map(str.strip, text.split(";"))):
            if statement.startswith("["):
                children = tuple(re.findall(r"[^\s\[\],.]+", statement)) or None
                continue
            members.append(member := self._member(statement, node, scalars))
            if not member.dimensions and member.type in tuple("HIbBhi"):
                scalars.add(member.name)
        nesting = 1 + max((member.type.nesting for member in members if not isinstance(member.type, str)), default=0)
        if nesting > MAX_NESTING:
            raise BadFile(f"{node} nests templates deeper than the limit of {MAX_NESTING}")
        return Template(node.name, node.guid, tuple(members), children, nesting)

    def _member(self, statement: str, node: Node, scalars: set[str]) -> Member:
        if not (match := _MEMBER.fullmatch(statement)):
            raise BadFile(f"{node} has {statement[:60]!r}, which is not a member; a semicolon may be missing")
        type_name, name, brackets = match.groups("")
        new_name = _NEW_NAMES.get(type_name.lower(), type_name)
        if not (kind := PRIMITIVES.get(type_name.upper()) or self.find(type_name) or self.find(new_name)):
            raise BadFile(f"{node} has a member of the unknown type {type_name[:60]!r}", D3DXFERR_BADTYPE)
        dimensions: list[int | str] = []
        for size in re.findall(r"[^\s\[\]]+", brackets):
            is_number = size.isdecimal() and len(size) <= 10
            if not is_number and size not in scalars:
                raise BadFile(f"{node} sizes an array by {size[:60]!r}, which is not an earlier integer member")
            dimensions.append(int(size) if is_number else size)
        return Member(kind, name, tuple(dimensions))


@functools.cache
def standard_templates() -> Templates:
    templates = Templates()
    for text in (standard.D3DRM_XTEMPLATES, standard.XSKINEXP_TEMPLATES, standard.XEXTENSIONS_TEMPLATES):
        templates.declare(parse(text))
    return templates
