"""Blender's glTF importer, kept from the mistakes that it makes with poses."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..idioms.edit_bones import editing_bones
from ..measure.glb_pose import local_matrix
from ..measure.skinning import armatures_of
from .clips import restore_names, tracks_of, unplayed
from .formats.gltf import has_morph_clips, has_parts_on_joints, laid_out_as_gltf, read_document
from .formats.gltf_data import read_gltf
from .joint_scales import apply_joint_scales


def import_gltf(filepath: str) -> set[str]:
    """In place of the operator."""
    path, before = Path(filepath), set(bpy.data.objects)
    document = read_document(path)
    with laid_out_as_gltf():
        on_joints, scaled = has_parts_on_joints(document), _scaled_joints(document)
        guess = not (document.get("skins") and _binds_at_several_scales(path))
        names = [str(each["name"]) for each in document.get("animations", ()) if each.get("name")]
        morphs_skin = document.get("skins") and has_morph_clips(document)
    with unplayed(before):
        result: set[str] = bpy.ops.import_scene.gltf(filepath=filepath, guess_original_bind_pose=guess)
    restore_names(set(bpy.data.objects) - before, names)
    if on_joints:
        _restore_bone_lengths(set(bpy.data.objects) - before)
    if scaled:
        apply_joint_scales(set(bpy.data.objects) - before)
    if morphs_skin:
        _rejoin_morphed_skins(document, set(bpy.data.objects) - before)
    return result


def _rejoin_morphed_skins(document: dict[str, Any], objects: set[bpy.types.Object]) -> None:
    """The importer takes a skin with animated weights for a moving node. It leaves the node's name to an Empty,
    and names the object after its mesh."""
    targets = (each["target"] for animation in document["animations"] for each in animation["channels"])
    morphed = {each["node"] for each in targets if each["path"] == "weights" and "node" in each}
    empties = {obj.name: obj for obj in objects if obj.type == "EMPTY" and not obj.children}
    keyed = (obj for obj in objects if obj.type == "MESH" and obj.data.shape_keys and armatures_of(obj))
    skins = sorted((obj for obj in keyed if obj.data.shape_keys.animation_data), key=lambda obj: obj.session_uid)
    for node in (document["nodes"][index] for index in sorted(morphed)):
        if "skin" not in node or "mesh" not in node:
            continue
        mesh = document["meshes"][node["mesh"]].get("name") or f"Mesh_{node['mesh']}"
        skin = next((obj for obj in skins if mesh in (obj.data.name, obj.data.name.rpartition(".")[0])), None)
        if skin is None:
            continue
        skins.remove(skin)
        if (empty := empties.pop(node.get("name"), None)) and not tracks_of([empty]):
            for key, value in empty.items():
                skin[key] = value
            bpy.data.objects.remove(empty)
            skin.name = node["name"]


def _scaled_joints(document: dict[str, Any]) -> set[int]:
    joints = {index for skin in document.get("skins", ()) for index in skin["joints"]}
    return {index for index in joints if abs(np.linalg.det(local_matrix(document["nodes"][index])) - 1) > 1e-3}


def _binds_at_several_scales(path: Path) -> bool:
    """A bone has no scale at rest, so no armature can take such a bind pose."""
    if (glb := read_gltf(path, with_images=False)) is None:
        return False
    binds = (
        glb.accessor(skin["inverseBindMatrices"]) for skin in glb.document["skins"] if "inverseBindMatrices" in skin
    )
    scales = (np.cbrt(np.abs(np.linalg.det(each.reshape(-1, 4, 4)))) for each in binds)
    return any(each.max() > 1.01 * each.min() for each in scales)


def _restore_bone_lengths(objects: set[bpy.types.Object]) -> None:
    """The importer divides a bone's length by its rig's scale, but hangs parts on the tip that it had before."""
    for rig in {obj.parent for obj in objects if obj.parent_type == "BONE"}:
        if abs((scale := max(rig.scale)) - 1) > 1e-5:
            with editing_bones(rig) as bones:
                for bone in bones:
                    bone.length *= scale
