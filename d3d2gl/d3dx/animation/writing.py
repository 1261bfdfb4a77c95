"""Writes a hierarchy, with its skins and its animation sets, as a ``.x`` file."""

from typing import Any

import numpy as np

from d3d2gl.api import arguments
from d3d2gl.api.aliases import FileName
from d3d2gl.api.errors import invalid_call, wrong_type
from d3d2gl.d3dx.animation.application import call_back
from d3d2gl.d3dx.animation.controller import ID3DXAnimationController
from d3d2gl.d3dx.animation.definitions import ID3DXSaveUserData
from d3d2gl.d3dx.animation.frames import containers, matrix_of, name_of, walk
from d3d2gl.d3dx.animation.keys import Keys
from d3d2gl.d3dx.animation.poses import ROTATION
from d3d2gl.d3dx.animation.reading import KEY_TYPES
from d3d2gl.d3dx.animation.sets import KeyedSet
from d3d2gl.d3dx.animation.skin import ID3DXSkinInfo
from d3d2gl.d3dx.meshes.base_mesh import contents
from d3d2gl.d3dx.meshes.geometry import Geometry
from d3d2gl.d3dx.meshes.xfile.writing import add_mesh
from d3d2gl.d3dx.xfile.file import ID3DXFile
from d3d2gl.d3dx.xfile.saving import ID3DXFileSaveData, ID3DXFileSaveObject, Parent
from d3d2gl.observer import tolerate

#: The rate for keys that fall between ticks. A float holds every whole number up to ``_EXACT_TICKS``.
_FINE_RATE, _EXACT_TICKS = 480_000, 1 << 24


def _add_skin(node: ID3DXFileSaveData, skin: Any, geometry: Geometry) -> None:
    if not isinstance(skin, ID3DXSkinInfo):
        raise wrong_type("a container's pSkinInfo", "an ID3DXSkinInfo", skin)
    skin._check_fits(len(geometry.vertices))
    most_on_a_face = skin._influences.most_on_a_face(geometry.faces)
    node.add("XSkinMeshHeader", skin.GetMaxVertexInfluences(), most_on_a_face, skin.GetNumBones())
    for bone in skin._bones:
        offset = np.frombuffer(bytes(bone.offset), np.float32)
        node.add("SkinWeights", len(bone.vertices), bone.vertices, bone.weights, offset, strings=[bone.name or ""])


def _add_container(parent: Parent, container: Any) -> ID3DXFileSaveData:
    geometry = contents(container.MeshData.pMesh, f"the mesh of the container {container.Name!r}")
    pointers = map(arguments.optional, (container.pAdjacency, container.pMaterials, container.pEffects))
    adjacency, materials, effects = pointers
    node = add_mesh(parent, container.Name, geometry, adjacency, materials, effects, container.NumMaterials)
    if arguments.optional(container.pSkinInfo) is not None:
        _add_skin(node, container.pSkinInfo, geometry)
    return node


def _keyed_sets(controller: Any) -> list[KeyedSet]:
    """From the last to the first, which is how loading numbers them."""
    if not isinstance(controller, ID3DXAnimationController):
        raise wrong_type("pAnimController", "an ID3DXAnimationController", controller)
    sets = []
    for index in reversed(range(controller.GetNumAnimationSets())):
        if isinstance(animation_set := controller._sets[index], KeyedSet):
            sets.append(animation_set)
        else:
            tolerate(
                "animation", f"D3DXSaveMeshHierarchyToFile: set {index} is the application's own, so it is not saved"
            )
    return sets


def _file_rate(sets: list[KeyedSet]) -> int:
    """A file has whole ticks, and other readers know only one rate for it."""
    rates, is_whole, seconds = {each._rate for each in sets}, True, 1.0
    for each in sets:
        ticks = np.concatenate([[0], *(keys[:, 0] for animation in each._animations for keys in animation.channels)])
        if not ((ticks >= 0) & (ticks < 1 << 32)).all():
            raise invalid_call(
                f"the set {each._name!r} has a key before time 0 or past a DWORD, which a file cannot hold"
            )
        is_whole, seconds = is_whole and not (ticks % 1).any(), max(seconds, ticks.max() / each._rate)
    if is_whole and len(rates) == 1 and (rate := min(rates)).is_integer() and rate < 1 << 32:
        return int(rate)
    return max(1, min(_FINE_RATE, int(_EXACT_TICKS / seconds)))


def _add_keys(parent: Parent, channel: int, keys: Keys, tick_scale: float) -> None:
    keys = keys[np.argsort(keys[:, 0], kind="stable")]
    values = np.roll(keys[:, 1:], 1, 1) if channel == ROTATION else keys[:, 1:]  # A file has w first.
    ticks, widths = np.round(keys[:, 0].astype(np.float64) * tick_scale), np.full(len(keys), values.shape[1])
    parent.add("AnimationKey", KEY_TYPES[channel], len(keys), np.column_stack([ticks, widths, values]))


def _add_sets(save: ID3DXFileSaveObject, sets: list[KeyedSet]) -> None:
    save.add("AnimTicksPerSecond", rate := _file_rate(sets))
    for each in sets:
        set_node = save.add("AnimationSet", name=each._name)
        for name, channels in each._animations:
            node = set_node.add("Animation")
            node.refer(name)
            for channel in KEY_TYPES:
                if len(channels[channel]):
                    _add_keys(node, channel, channels[channel], rate / each._rate)


def save(path: FileName, form: int, root: Any, controller: Any, user_data: Any) -> int:
    user_data, file = ID3DXSaveUserData() if user_data is None else user_data, ID3DXFile()
    frames, sets = list(walk(root)), [] if controller is None else _keyed_sets(controller)
    call_back(user_data, "RegisterTemplates", file)
    save = ID3DXFileSaveObject(file, path, form)
    call_back(user_data, "SaveTemplates", save)
    call_back(user_data, "AddTopLevelDataObjectsPre", save)
    nodes: list[ID3DXFileSaveData] = []
    for frame, parent in frames:
        nodes.append(node := (nodes[parent] if parent >= 0 else save).add("Frame", name=name_of(frame)))
        node.add("FrameTransformMatrix", matrix_of(frame))
        for container in containers(frame):
            call_back(user_data, "AddMeshChildData", container, save, _add_container(node, container))
        call_back(user_data, "AddFrameChildData", frame, save, node)
    if sets:
        _add_sets(save, sets)
    call_back(user_data, "AddTopLevelDataObjectsPost", save)
    return save.Save()
