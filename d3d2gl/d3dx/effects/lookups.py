"""The part of ``ID3DXBaseEffect`` that finds and describes things. A lookup that finds nothing returns None."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Text
from d3d2gl.api.errors import D3DError, failure, invalid_call, wrong_type
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.effects.description import Description, Pass, Technique, Variable
from d3d2gl.d3dx.effects.names import *
from d3d2gl.d3dx.effects.parameters import Cell, Parameter, annotation_handles, by_name, follow
from d3d2gl.d3dx.effects.pool import ID3DXEffectPool
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.shaders.types import SAMPLERS
from d3d2gl.d3dx.unknown import Unknown

MAX_PARAMETERS = 1 << 14

_T = TypeVar("_T")


class Named:
    """The handle of a function, and what those of techniques and passes have in common."""

    def __init__(self, owner: object, name: str | None, annotations: Iterable[Variable] = ()) -> None:
        self.owner, self.name = owner, name
        self.annotations = annotation_handles(owner, name or "", annotations)

    def __repr__(self) -> str:
        return f"<D3DXHANDLE of {self.name}>"


class PassHandle(Named):
    def __init__(self, owner: object, description: Pass) -> None:
        super().__init__(owner, description.name, description.annotations)
        self.assignments = description.assignments


class TechniqueHandle(Named):
    def __init__(self, owner: object, description: Technique) -> None:
        super().__init__(owner, description.name, description.annotations)
        self.passes = [PassHandle(owner, each) for each in description.passes]


HandleOrName: TypeAlias = "Parameter | Named | Text | Null"
"""A handle, or a name in its place."""

_N = TypeVar("_N", bound=Named)


def _at(items: Sequence[_T], Index: int) -> _T | None:
    index = arguments.dword(Index, "Index")
    return items[index] if index < len(items) else None


def suggestion(name: str, names: Iterable[str | None]) -> str:
    """The end of a message that names the nearest, if one is near."""
    import difflib

    spellings = {each.lower(): each for each in names if each}
    nearest = difflib.get_close_matches(name[:256].lower(), spellings, 1)
    return f"; did you mean '{spellings[nearest[0]]}'?" if nearest else ""


class Lookups(Unknown):
    def __init__(self, description: Description, pool: ID3DXEffectPool | None = None) -> None:
        if len(description.parameters) > MAX_PARAMETERS:
            raise failure(D3DXERR_INVALIDDATA, f"{description.origin} has more than {MAX_PARAMETERS} parameters")
        self._description, self._pool = description, pool
        self._identity = object()  # Handles hold this, and so do not keep the effect alive.
        self._held: list[Parameter] = []
        self._parameters = [self._hold(variable) for variable in description.parameters]
        #: Every handle, name and path that has been seen to mean a parameter.
        self._known: dict[Any, Parameter] = dict(by_name(self._parameters))
        self._techniques = [TechniqueHandle(self._identity, each) for each in description.techniques]
        self._functions = [Named(self._identity, name) for name in description.functions]

    def _hold(self, variable: Variable) -> Parameter:
        pool = self._pool if variable.flags & D3DX_PARAMETER_SHARED else None
        cell = pool.cell_for(self, variable) if pool else Cell(variable)
        self._held.append(Parameter(self._identity, cell, variable, variable.name, 1 << len(self._held)))
        return self._held[-1]

    def _free(self) -> None:
        for parameter in self._held:
            parameter.cell.release(self)

    @explained
    def GetDesc(self) -> D3DXEFFECT_DESC:
        """Returns the description."""
        return D3DXEFFECT_DESC("d3d2gl", len(self._parameters), len(self._techniques), len(self._functions))

    @explained
    def GetParameterDesc(self, hParameter: HandleOrName) -> D3DXPARAMETER_DESC:
        """Returns the description."""
        found = self._parameter(hParameter)
        kind = found.type
        return D3DXPARAMETER_DESC(
            found.name, found.semantic, kind.kind, kind.base, kind.rows, kind.columns, kind.elements,
            len(found.annotations), len(kind.members), found.flags, 0 if kind.base in SAMPLERS else kind.size,
        )  # fmt: skip

    @explained
    def GetTechniqueDesc(self, hTechnique: HandleOrName) -> D3DXTECHNIQUE_DESC:
        """``NULL`` means the first technique."""
        is_null = arguments.optional(hTechnique) is None
        technique = self._technique(_at(self._techniques, 0) if is_null else hTechnique)
        return D3DXTECHNIQUE_DESC(technique.name or "", len(technique.passes), len(technique.annotations))

    @explained
    def GetPassDesc(self, hPass: HandleOrName) -> D3DXPASS_DESC:
        """Returns the description, which has its shaders as bytes."""
        found = self._one_of(self._passes, hPass, "pass")
        return D3DXPASS_DESC(found.name or "", len(found.annotations), *self._shader_functions(found))

    @explained
    def GetFunctionDesc(self, hShader: HandleOrName) -> D3DXFUNCTION_DESC:
        """Returns the description."""
        return D3DXFUNCTION_DESC(self._one_of(self._functions, hShader, "function").name or "", 0)

    @explained
    def GetParameter(self, hParameter: HandleOrName, Index: int) -> Parameter | None:
        """A member of a structure or, for None, one of the effect's parameters."""
        return _at(self._scope(hParameter), Index)

    @explained
    def GetParameterByName(self, hParameter: HandleOrName, pName: str | bytes | None) -> Parameter | None:
        """The name may be a path, such as ``lights[2].colour`` or ``world@note``."""
        if (name := arguments.optional_string(pName, "pName")) is None:
            return self._find_parameter(hParameter)
        if arguments.optional(hParameter) is None:
            return self._find_parameter(name)
        return follow(by_name(self._scope(hParameter)), name)

    @explained
    def GetParameterBySemantic(self, hParameter: HandleOrName, pSemantic: str | bytes | None) -> Parameter | None:
        wanted = (arguments.optional_string(pSemantic, "pSemantic") or "").upper()
        return next((each for each in self._scope(hParameter) if (each.semantic or "").upper() == wanted), None)

    @explained
    def GetParameterElement(self, hParameter: HandleOrName, ElementIndex: int) -> Parameter | None:
        if arguments.optional(hParameter) is None:
            return _at(self._parameters, ElementIndex)
        array = self._find_parameter(hParameter)
        return array and array.element(arguments.dword(ElementIndex, "ElementIndex"))

    @explained
    def GetTechnique(self, Index: int) -> TechniqueHandle | None:
        return _at(self._techniques, Index)

    @explained
    def GetTechniqueByName(self, pName: str | bytes | None) -> TechniqueHandle | None:
        return self._find(self._techniques, pName)

    @explained
    def GetPass(self, hTechnique: HandleOrName, Index: int) -> PassHandle | None:
        technique = self._find(self._techniques, hTechnique)
        return _at(technique.passes, Index) if technique else None

    @explained
    def GetPassByName(self, hTechnique: HandleOrName, pName: str | bytes | None) -> PassHandle | None:
        technique = self._find(self._techniques, hTechnique)
        return self._find(technique.passes, pName) if technique else None

    @explained
    def GetFunction(self, Index: int) -> Named | None:
        """Only an ``ID3DXEffectCompiler`` has functions."""
        return _at(self._functions, Index)

    @explained
    def GetFunctionByName(self, pName: str | bytes | None) -> Named | None:
        return self._find(self._functions, pName)

    @explained
    def GetAnnotation(self, hObject: HandleOrName, Index: int) -> Parameter | None:
        return _at(self._annotations(hObject), Index)

    @explained
    def GetAnnotationByName(self, hObject: HandleOrName, pName: str | bytes | None) -> Parameter | None:
        return follow(by_name(self._annotations(hObject)), arguments.optional_string(pName, "pName") or "")

    def _shader_functions(self, handle: PassHandle) -> tuple[bytes | None, bytes | None]:
        """The bytecode of the vertex and pixel shaders that the pass would set now."""
        from d3d2gl.d3dx.effects.commands import shader_functions

        return shader_functions(handle.assignments, self._find_parameter)

    @cached_property
    def _passes(self) -> list[PassHandle]:
        return [each for technique in self._techniques for each in technique.passes]

    def _annotations(self, handle: HandleOrName) -> list[Parameter]:
        found = self._find_parameter(handle) or self._find([*self._techniques, *self._passes], handle)
        return found.annotations if found else []

    def _scope(self, handle: HandleOrName) -> list[Parameter]:
        if arguments.optional(handle) is None:
            return self._parameters
        return parent.members() if (parent := self._find_parameter(handle)) else []

    def _find_parameter(self, handle: HandleOrName) -> Parameter | None:
        key = self._key(handle)
        if key in self._known:
            return self._known[key]
        if isinstance(key, Parameter):
            # Applications keep the handles of one effect for its clones, and for the others in its pool.
            found = key if key.owner is self._identity else follow(self._known, key.path)
        else:
            found = follow(self._known, key) if isinstance(key, str) else None
        if found and (isinstance(key, str) or found is key):
            self._known[key] = found
        return found

    def _parameter(self, handle: HandleOrName) -> Parameter:
        try:
            return self._known[handle]
        except (KeyError, TypeError, ValueError):  # A name in a ctypes buffer has no hash.
            pass
        if found := self._find_parameter(handle):
            return found
        names = [each.name for each in self._parameters]
        if isinstance(key := self._key(handle), str):  # The fault may lie at the end of a path.
            parent = self._find_parameter(key[: max(0, *map(key.rfind, ".@["))])
            if parent and key.endswith("]"):
                raise invalid_call(f"there is no '{key}' in {parent}")
            names += [each.path for each in (*parent.members(), *parent.annotations)] if parent else []
        raise self._missing(handle, "parameter", names)

    def _technique(self, handle: HandleOrName) -> TechniqueHandle:
        return self._one_of(self._techniques, handle, "technique")

    def _key(self, handle: HandleOrName) -> str | Parameter | Named | None:
        if isinstance(handle, (Parameter, Named)):
            return handle
        try:
            return arguments.optional_string(handle, "the handle")
        except TypeError:
            raise wrong_type("the handle", "a D3DXHANDLE or a name", handle) from None

    def _find(self, candidates: list[_N], handle: HandleOrName) -> _N | None:
        key = self._key(handle)
        if isinstance(key, Named):
            if key.owner is self._identity:
                return candidates[candidates.index(key)] if key in candidates else None
            key = key.name
        return next((each for each in candidates if each.name == key), None) if key else None

    def _one_of(self, candidates: list[_N], handle: HandleOrName, what: str) -> _N:
        if found := self._find(candidates, handle):
            return found
        raise self._missing(handle, what, [each.name for each in candidates])

    def _missing(self, handle: HandleOrName, what: str, names: Iterable[str | None]) -> D3DError:
        key, origin = self._key(handle), self._description.origin
        if key is None:
            return invalid_call(f"the handle of the {what} is None, as from a lookup that found nothing")
        if isinstance(key, str):
            return invalid_call(f"{origin} has no {what} '{key}'{suggestion(key, names)}")
        return invalid_call(f"{key!r} is not a {what} of {origin}")
