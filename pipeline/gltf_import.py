"""Blender's glTF importer, kept from the mistakes that it makes with poses."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import bpy
import numpy as np

from ..idioms.edit_bones import editing_bones
from ..measure.glb_pose import local_matrix
from ..measure.skinning import armatures_of
from .clips import restore_names, tracks_of, unplayed
from .formats.gltf import has_morph_clips, has_parts_on_joints, laid_out_as_gltf, read_document
from .formats.gltf_data import read_gltf
from .idle_joints import binds_at_several_scales, with_idle_joints_rebound
from .joint_scales import apply_joint_scales


def import_gltf(filepath: str) -> set[str]:
    """In place of the operator."""
    path, before = Path(filepath), set(bpy.data.objects)
    document = read_document(path)
    with laid_out_as_gltf():
        on_joints, scaled = has_parts_on_joints(document), _scaled_joints(document)
        names = [str(each["name"]) for each in document.get("animations", ()) if each.get("name")]
        morphs_skin = document.get("skins") and has_morph_clips(document)
    with _with_bind_pose(path, document) as (given, guess), unplayed(before):
        result: set[str] = bpy.ops.import_scene.gltf(filepath=str(given), guess_original_bind_pose=guess)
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


@contextmanager
def _with_bind_pose(path: Path, document: dict[str, Any]) -> Iterator[tuple[Path, bool]]:
    """The file to import, and whether an armature can take its bind pose. If not, it is bound anew as it stands."""
    with laid_out_as_gltf():
        glb = read_gltf(path, with_images=False) if document.get("skins") else None
        fits, mended = glb is None or not binds_at_several_scales(glb), None
        if not fits:
            with suppress(OSError):  # A texture is missing.
                mended = (whole := read_gltf(path)) and with_idle_joints_rebound(whole)
    if not mended:
        yield path, fits
        return
    for image in mended.document.get("images", ()):
        if not (uri := image.pop("uri", "data:")).startswith("data:"):
            image.setdefault("name", Path(unquote(uri)).stem)
    with tempfile.TemporaryDirectory(prefix="witness-") as folder:
        mended.save(copy := Path(folder, f"{path.stem}.glb"))
        yield copy, True


def _restore_bone_lengths(objects: set[bpy.types.Object]) -> None:
    """The importer divides a bone's length by its rig's scale, but hangs parts on the tip that it had before."""
    for rig in {obj.parent for obj in objects if obj.parent_type == "BONE"}:
        if abs((scale := max(rig.scale)) - 1) > 1e-5:
            with editing_bones(rig) as bones:
                for bone in bones:
                    bone.length *= scale
