"""Taking objects in as an asset: what belongs to it, and what its engine's format will not hold."""

from collections.abc import Iterable, Sequence

import bpy
import numpy as np

from ...core.errors import UsageError
from ...idioms.edit_bones import editing_bones
from ...measure.mesh_arrays import MeshArrays
from ..audit.roles import COLLIDER, RENDER, role_of
from ..loading import images_of, materials_of
from . import clips, shaders, textures, translating
from .options import Options
from .realising import realise
from .report import PrepareReport, listed

# Names have at most 63 bytes before 5.0, and must leave room for SOCKET_, _LOD0 and a number.
_NAME_BYTES = 47
# Blender squares lengths and areas in 32 bits, which overflow not far beyond this.
_FURTHEST = 1e9


def take_in(
    objects: Sequence[bpy.types.Object],
    spare_actions: Sequence[bpy.types.Action],
    options: Options,
    report: PrepareReport,
) -> list[bpy.types.Object]:
    objects = _without_lods_and_colliders(objects, report)
    _note_what_no_file_holds(objects, report)
    clips.gather(objects, spare_actions, options.clips)
    if clips.fit_frame_rate(objects):
        clips.gather(objects, ())  # The strips still have their old lengths.
    objects = realise(objects, report)
    meshes = [obj for obj in objects if obj.type == "MESH"]
    for obj in meshes:
        _require_within_reach(obj)
    if options.engine == "unreal" and not any(obj.pose for obj in objects):
        if lost := {track.clip for track in clips.tracks_of(objects)}:
            report.note(f"A static mesh for Unreal cannot move. The motion of its parts is lost from: {listed(lost)}.")
        for obj in objects:
            obj.animation_data_clear()
    if len(options.lods) > 1 or options.engine == "unreal":
        for obj in meshes:
            _shorten(obj, report)
    shaders.pin_coordinates(meshes)
    textures.keep_alpha_apart(images_of(meshes))
    for material in materials_of(meshes):
        translating.keep_one_output(material)
        translating.drop_idle_alpha(material, report)
        if options.file_format == "fbx" and not translating.has_telling_paint(material, meshes):
            shaders.drop_paint(material, report)
    if options.engine == "unreal":
        for obj in objects:
            if obj.pose:
                _give_one_root(obj, report)
    return objects


def _give_one_root(rig: bpy.types.Object, report: PrepareReport) -> None:
    """Unreal refuses a skeleton with several."""
    if sum(bone.parent is None for bone in rig.data.bones) < 2:
        return
    with editing_bones(rig) as bones:
        roots, root = [bone for bone in bones if bone.parent is None], bones.new("root")
        root.tail.y = max(bone.length for bone in roots)
        for bone in roots:
            bone.parent = root
        report.note(f"Unreal takes one root bone, so {listed(each.name for each in roots)} are now under {root.name}.")


def finest_of(names: Iterable[str]) -> set[str]:
    """Those of the meshes that are neither colliders nor coarser LODs. All, if that would leave none."""
    roles = {name: role_of(name) for name in names}
    finest: dict[str, int] = {}
    for role in roles.values():
        if role.kind == RENDER:
            finest[role.base] = min(finest.get(role.base, role.lod or 0), role.lod or 0)
    old = {name for name, role in roles.items() if role.kind == COLLIDER or (role.lod or 0) > finest.get(role.base, 0)}
    return roles.keys() - old if finest else set(roles)


def _require_within_reach(obj: bpy.types.Object) -> None:
    positions = MeshArrays.of(obj.data).positions
    if (furthest := np.abs(positions[np.isfinite(positions)]).max(initial=0)) > _FURTHEST:
        raise UsageError(f"{obj.name} has a vertex {furthest:.3g} units from its origin; the limit is {_FURTHEST:g}")


def _without_lods_and_colliders(objects: Sequence[bpy.types.Object], report: PrepareReport) -> list[bpy.types.Object]:
    """A model that has been to an engine before has its own, which are not part of what is seen."""
    roles = {obj: role_of(obj.name) for obj in objects if obj.type == "MESH"}
    if not any(role.kind == RENDER for role in roles.values()):
        return list(objects)
    seen = finest_of(obj.name for obj in roles)
    old = {obj for obj in roles if obj.name not in seen}
    if old:
        report.note(f"The model's own LODs and colliders were left out: {listed(obj.name for obj in old)}.")
    for obj, role in roles.items():
        if obj in old:
            obj.name = "~"
        elif role.lod is not None:
            name, obj.name = obj.name, f"{role.base}_mesh" if role.base in bpy.data.objects else role.base
            report.note(f"{name} is now {obj.name}.")
    return [obj for obj in objects if obj not in old]


def _note_what_no_file_holds(objects: Sequence[bpy.types.Object], report: PrepareReport) -> None:
    if driven := [
        each.name for each in clips.owners_of(objects) if each.animation_data and each.animation_data.drivers
    ]:
        report.note(f"No file holds drivers, such as those of {listed(driven)}.")
    if variants := getattr(bpy.context.scene, "gltf2_KHR_materials_variants_variants", ()):
        report.note(f"Only the default material is kept, not the variants: {listed(each.name for each in variants)}.")
        variants.clear()
        for obj in objects:
            getattr(obj.data, "gltf2_variant_mesh_data", []).clear()


def _shorten(obj: bpy.types.Object, report: PrepareReport) -> None:
    if len((name := obj.name).encode()) > _NAME_BYTES:
        obj.name = name.encode()[: _NAME_BYTES - 4].decode(errors="ignore")
        report.note(f"{name} is now {obj.name}, to leave room for the engine's marks.")
