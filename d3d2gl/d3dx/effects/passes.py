"""The part of ``ID3DXEffect`` that draws: techniques, ``Begin`` and ``End``, passes and ``CommitChanges``."""

from __future__ import annotations

import contextlib
import weakref
from functools import cached_property
from typing import TYPE_CHECKING, Any

from d3d2gl.api import arguments
from d3d2gl.api.errors import D3DError, failure, invalid_call
from d3d2gl.api.names import D3D_OK, D3DCREATE_MIXED_VERTEXPROCESSING, D3DCREATE_SOFTWARE_VERTEXPROCESSING, E_FAIL
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.effects.description import Description, OutOfRange, ShaderCode
from d3d2gl.d3dx.effects.lookups import HandleOrName, PassHandle, TechniqueHandle
from d3d2gl.d3dx.effects.names import *
from d3d2gl.d3dx.effects.parameters import Parameter
from d3d2gl.d3dx.effects.pool import ID3DXEffectPool
from d3d2gl.d3dx.effects.values import ID3DXBaseEffect
from d3d2gl.observer import tolerate

if TYPE_CHECKING:
    from d3d2gl import IDirect3DDevice9
    from d3d2gl.d3dx.effects.commands import CommandMaker
    from d3d2gl.d3dx.effects.plans import Call, Plan, Planner, SavedStates

_SOFTWARE_PROCESSING = D3DCREATE_SOFTWARE_VERTEXPROCESSING | D3DCREATE_MIXED_VERTEXPROCESSING


class Passes(ID3DXBaseEffect):
    def __init__(
        self, device: IDirect3DDevice9, description: Description, pool: ID3DXEffectPool | None, skipped: frozenset[str]
    ) -> None:
        super().__init__(description, pool)
        self._device, self._skipped = device, skipped
        self._manager: Any = None
        self._shaders: dict[ShaderCode, Any] = {}
        self._planners: dict[PassHandle, Planner] = {}
        self._saved_states: dict[tuple[TechniqueHandle, int], SavedStates] = {}
        self._current = self._techniques[0] if self._techniques else None
        named = {each.name: each for each in reversed(self._techniques) if each.name}
        self._known_techniques: dict[Any, TechniqueHandle] = named | {each: each for each in self._techniques}
        # Between Begin and End:
        self._begun: TechniqueHandle | None = None
        self._flags = 0
        self._saved: SavedStates | None = None
        self._saved_late: list[SavedStates] = []
        # Between BeginPass and EndPass:
        self._pass: PassHandle | None = None
        self._plan: Plan | None = None
        self._shared_seen: dict[Parameter, bytes] = {}

    def SetTechnique(self, hTechnique: HandleOrName) -> int:
        try:
            self._current = self._known_techniques[hTechnique]
        except (KeyError, TypeError, ValueError):  # A name in a ctypes buffer has no hash.
            self._current = self._technique(hTechnique)
        return D3D_OK

    @explained
    def GetCurrentTechnique(self) -> TechniqueHandle | None:
        return self._current

    def ValidateTechnique(self, hTechnique: HandleOrName) -> int:
        """Raises, with the reason, unless the device takes the shaders that the technique would set now."""
        has_software = self._device.GetCreationParameters().BehaviorFlags & _SOFTWARE_PROCESSING
        for each in self._technique(hTechnique).passes:
            try:
                planner = self._planner(each)
                if planner.needs_software() and not has_software:
                    raise failure(E_FAIL, "its vertex shader needs a device with software vertex processing")
                planner.plan()
            except D3DError as error:
                if not isinstance(error, OutOfRange):
                    raise D3DError(E_FAIL, error.message) from None
        return D3D_OK

    @explained
    def FindNextValidTechnique(self, hTechnique: HandleOrName = None) -> TechniqueHandle | None:
        """The first valid technique after this one, or the first of all for None."""
        is_null = arguments.optional(hTechnique) is None
        for technique in self._techniques[0 if is_null else self._techniques.index(self._technique(hTechnique)) + 1 :]:
            with contextlib.suppress(D3DError):
                self.ValidateTechnique(technique)
                return technique
        return None

    def IsParameterUsed(self, hParameter: HandleOrName, hTechnique: HandleOrName) -> bool:
        parameter, technique = self._find_parameter(hParameter), self._find(self._techniques, hTechnique)
        if not parameter or not technique:
            return False
        planners = [self._planner(each) for each in technique.passes]
        used = [planner.choosers for planner in planners]
        used += [list(command.feed.parameters) for planner in planners for command in planner.possible_commands()]
        return any(each.bit == parameter.bit for parameters in used for each in parameters)

    @explained
    def Begin(self, Flags: int = 0) -> int:
        """Saves the states that the technique sets, and returns the number of its passes."""
        technique = self._current
        if technique is None:
            raise invalid_call(f"{self._description.origin} has no technique for Direct3D 9")
        flags = Flags if type(Flags) is int else arguments.dword(Flags, "Flags")
        if self._begun:
            tolerate("effect-order", "Begin: the effect's last Begin had no End; the states that it saved are dropped")
            self._drop_late_states()
        self._begun = self._plan = self._saved = None
        if not flags & D3DXFX_DONOTSAVESTATE:
            saved = self._saved_states.get((technique, flags)) or self._record_states(technique, flags)
            saved.block.Capture()
            self._saved = saved
        self._begun, self._flags = technique, flags
        return len(technique.passes)

    def BeginPass(self, Pass: int) -> int:
        """Sets all the pass's states, shaders and constants."""
        if self._begun is None or self._current is None:
            raise invalid_call("the effect has not begun; call Begin first")
        if self._plan:
            raise invalid_call("a pass is active; call EndPass first")
        passes = self._current.passes
        if type(Pass) is not int or not 0 <= Pass < len(passes):
            if (Pass := arguments.unsigned(Pass, "Pass")) >= len(passes):
                raise invalid_call(f"Pass is {Pass}, but technique {self._current.name} has {len(passes)} passes")
        self._pass = handle = passes[Pass]
        planner = self._planners.get(handle) or self._planner(handle)
        plan = planner.only_plan or planner.plan()
        if self._saved and plan not in self._saved.plans:
            self._save_late(plan)
        for call in plan.begin:
            call()
        self._plan, self._changed = plan, 0
        if self._pool:
            self._watch_shared(plan)
        return D3D_OK

    def CommitChanges(self) -> int:
        """Sets again what depends on the parameters that were set since ``BeginPass`` or the last commit."""
        plan = self._plan
        if plan is None:
            return D3D_OK
        changed = self._changed | self._shared_changes() if self._shared_seen else self._changed
        if changed & plan.chooser_bits:
            calls = self._choose_again(plan, changed)
        elif (calls := plan.updates.get(changed)) is None:  # type: ignore[assignment]
            calls = plan.update(changed)
        for call in calls:
            call()
        self._changed = 0
        return D3D_OK

    def EndPass(self) -> int:
        if self._plan is None:
            raise invalid_call("no pass is active; call BeginPass first")
        self._plan = None
        return D3D_OK

    def End(self) -> int:
        """Puts back the states that ``Begin`` saved."""
        if self._plan:
            tolerate("effect-order", "End: the pass has had no EndPass; it ends now")
        if self._saved:
            for late in reversed(self._saved_late):
                late.block.Apply()
            self._saved.block.Apply()
            if self._saved_late:
                self._drop_late_states()
        self._begun = self._plan = self._saved = None
        return D3D_OK

    def _choose_again(self, plan: Plan, changed: int) -> list[Call]:
        """The calls for changes that may lead to other shaders or samplers."""
        assert self._pass
        try:
            chosen = self._planner(self._pass).plan()
        except OutOfRange as error:
            tolerate("effect-index", f"{error.message}; the last one stays")
            chosen = plan
        if chosen is plan:
            return plan.update(changed)
        self._switch_to(chosen)
        return chosen.update(changed, after=plan)

    def _switch_to(self, plan: Plan) -> None:
        if self._saved and plan not in self._saved.plans:
            self._save_late(plan)
        self._plan = plan
        self._watch_shared(plan)

    def _watch_shared(self, plan: Plan) -> None:
        """Another effect may set a shared parameter, so these are compared and not marked."""
        self._shared_seen = {parameter: parameter.cell.data for parameter in plan.shared} if self._pool else {}

    def _shared_changes(self, take: bool = True) -> int:
        changed = 0
        for parameter, data in self._shared_seen.items():
            if parameter.cell.data is not data:
                changed |= parameter.bit
                if take:
                    self._shared_seen[parameter] = parameter.cell.data
        return changed

    @cached_property
    def _command_maker(self) -> CommandMaker:
        from d3d2gl.d3dx.effects.commands import CommandMaker

        effect = weakref.proxy(self)  # With no cycle, an effect goes as soon as the application drops it.
        return CommandMaker(
            lambda path: effect._find_for_pass(path), lambda code: effect._device_shader(code), self._skipped
        )

    def _planner(self, handle: PassHandle) -> Planner:
        if handle not in self._planners:
            from d3d2gl.d3dx.effects.plans import Planner

            target = self._device if self._manager is None else self._manager
            self._planners[handle] = Planner(handle.assignments, self._command_maker, target)
        return self._planners[handle]

    def _forget_plans(self) -> None:
        self._planners.clear()
        if self._plan and self._pass:
            self._switch_to(self._planner(self._pass).plan())

    def _find_for_pass(self, path: str) -> Parameter | None:
        """A shared shader or sampler comes from another effect, and may read shared parameters that this one lacks."""
        found = self._find_parameter(path)
        if found is None and self._pool and (variable := self._pool.variable_named(path)):
            found = self._hold(variable)
        return found

    def _device_shader(self, shader: Any) -> Any:
        if not isinstance(shader, ShaderCode):
            return shader
        if shader not in self._shaders:
            create = self._device.CreatePixelShader if shader.is_pixel else self._device.CreateVertexShader
            self._shaders[shader] = create(shader.code)
        return self._shaders[shader]

    def _record_states(self, technique: TechniqueHandle, flags: int) -> SavedStates:
        from d3d2gl.d3dx.effects.plans import SavedStates

        planners = [self._planner(each) for each in technique.passes]
        for planner in planners:
            with contextlib.suppress(OutOfRange):  # The application may still set it before BeginPass.
                planner.plan()
        saved = SavedStates(self._device, (plan for each in planners for plan in each.plans.values()), flags)
        self._saved_states[technique, flags] = saved
        return saved

    def _save_late(self, plan: Plan) -> None:
        """Saves for a shader that is chosen for the first time. So ``Begin`` need not compile all that could be."""
        from d3d2gl.d3dx.effects.plans import SavedStates

        if not any(plan in late.plans for late in self._saved_late):
            self._saved_late.append(SavedStates(self._device, [plan], self._flags))
            self._saved_late[-1].block.Capture()

    def _drop_late_states(self) -> None:
        """The next ``Begin`` records one block for all of them."""
        if self._saved_late and self._begun:
            for saved in (*self._saved_late, self._saved_states.pop((self._begun, self._flags))):
                saved.block.Release()
            self._saved_late = []

    def _drop_saved_states(self) -> None:
        for saved in (*self._saved_late, *self._saved_states.values()):
            saved.block.Release()
        self._saved_states, self._saved_late, self._saved = {}, [], None
