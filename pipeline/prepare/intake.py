"""Taking objects in as an asset: what belongs to it, and what its engine's format will not hold."""

from collections.abc import Sequence

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core.errors import UsageError
from ...core.text import listed
from ...idioms.edit_bones import editing_bones
from ...measure import geometry
from ...measure.mesh_arrays import Floats, MeshArrays
from .. import clip_keys, clips, stance
from ..audit.asset import Asset, Source
from ..audit.outlines import outlines_of
from ..audit.profiles import load_profile
from ..audit.subject import Subject
from ..loading import images_of, materials_of
from . import shaders, textures, translating
from .keeping import Own, set_apart
from .options import Options
from .realising import realise
from .report import PrepareReport

# Names have at most 63 bytes before 5.0, and must leave room for SOCKET_, _LOD0 and a number.
_NAME_BYTES = 47
# Blender squares lengths and areas in 32 bits, which overflow not far beyond this.
_FURTHEST = 1e9
# Of a material's area. Less may be an eye socket or a sleeve.
_OUTLINE_SHARE = 0.25


def take_in(
    objects: Sequence[bpy.types.Object],
    spare_actions: Sequence[bpy.types.Action],
    options: Options,
    report: PrepareReport,
    source_format: str,
) -> tuple[list[bpy.types.Object], Own]:
    is_for_engines = source_format in ("glb", "gltf", "fbx")
    clips.gather(objects, spare_actions, options.clips, keeps_pose=is_for_engines)
    stance.settle(objects)
    if options.file_format == "fbx":
        stance.key_into_clips(objects)
        if long := clips.shorten_names(objects):
            report.note(f"Blender's FBX exporter cuts the name of a take at 63 bytes: {listed(long)}.")
    if clip_keys.fit_frame_rate(objects):
        clips.gather(objects, (), keeps_pose=True)  # The strips still have their old lengths.
    if source_format in ("glb", "gltf"):
        clip_keys.follow_arcs(objects)
    objects, own = set_apart(objects, options.keep, report)
    _note_what_no_file_holds(objects, report)
    given = set(bpy.data.materials)
    objects = realise(objects, report)
    for plain in set(bpy.data.materials) - given:  # An engine culls the backs of faces that have no material.
        plain.use_backface_culling = is_for_engines
    meshes = [obj for obj in objects if obj.type == "MESH"]
    for obj in meshes:
        _require_within_reach(obj)
    if options.engine == "unreal" and not any(obj.pose for obj in objects):
        if lost := {track.clip for track in clips.tracks_of(objects)}:
            report.note(f"A static mesh for Unreal cannot move. The motion of its parts is lost from: {listed(lost)}.")
        for obj in objects:
            obj.animation_data_clear()
    if len(options.lods) > 1 or own.lods or options.engine == "unreal":
        for obj in meshes:
            _shorten(obj, report)
    if (source_format, options.engine, options.file_format) == ("fbx", "godot", "glb"):
        translating.show_paint(meshes)
    shaders.pin_coordinates(meshes)
    textures.keep_alpha_apart(images_of(meshes))
    for material in materials_of(meshes):
        translating.keep_one_output(material)
    if options.engine == "unreal":
        for obj in objects:
            if obj.pose:
                _give_one_root(obj, report)
    return objects, own


def cull_outlines(meshes: Sequence[bpy.types.Object], report: PrepareReport) -> None:
    """For OBJ, which engines draw single-sided and Blender double-sided. So an outline would hide the model."""
    asset = Asset(meshes, load_profile("general"), Source())
    inward = {subject: subject.inward_shells for subject in asset.subjects if len(subject.shells)}
    if not _materials_mainly_on(inward):
        return
    for material in _materials_mainly_on({each: outlines_of(asset, each, inward[each]) for each in inward}):
        material.use_backface_culling = True
        report.note(f"{material.name} draws an outline, and is single-sided, as engines draw the input.")


def _materials_mainly_on(shells: dict[Subject, NDArray[np.bool_]]) -> list[bpy.types.Material]:
    areas: dict[bpy.types.Material, Floats] = {}
    for subject, chosen in shells.items():
        sizes = np.nan_to_num(geometry.face_areas(subject.welded.transformed(subject.matrices[0])))
        for slot, material in enumerate(subject.materials):
            own = sizes * (subject.face_slots[subject.raw_faces] == slot)
            areas[material] = areas.get(material, 0) + np.array([own @ chosen[subject.shells], own.sum()])
    return [material for material, (part, whole) in areas.items() if material and part > _OUTLINE_SHARE * whole]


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


def _require_within_reach(obj: bpy.types.Object) -> None:
    positions = MeshArrays.of(obj.data).positions
    if (furthest := np.abs(positions[np.isfinite(positions)]).max(initial=0)) > _FURTHEST:
        raise UsageError(f"{obj.name} has a vertex {furthest:.3g} units from its origin; the limit is {_FURTHEST:g}")


def _note_what_no_file_holds(objects: Sequence[bpy.types.Object], report: PrepareReport) -> None:
    if driven := [
        each.name for each in clips.owners_of(objects) if each.animation_data and each.animation_data.drivers
    ]:
        report.note(f"No file holds drivers, such as those of {listed(driven)}.")
    if areas := [obj.name for obj in objects if obj.type == "LIGHT" and obj.data.type == "AREA"]:
        report.note(f"glTF has no area lamps, and an engine may not read them from FBX: {listed(areas)}.")
    if variants := getattr(bpy.context.scene, "gltf2_KHR_materials_variants_variants", ()):
        report.note(f"Only the default material is kept, not the variants: {listed(each.name for each in variants)}.")
        variants.clear()
        for obj in objects:
            getattr(obj.data, "gltf2_variant_mesh_data", []).clear()


def _shorten(obj: bpy.types.Object, report: PrepareReport) -> None:
    if len((name := obj.name).encode()) > _NAME_BYTES:
        obj.name = name.encode()[: _NAME_BYTES - 4].decode(errors="ignore")
        report.note(f"{name} is now {obj.name}, to leave room for the engine's marks.")
