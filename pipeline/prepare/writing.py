"""Writing one file of an asset, with its clips, by the engine's preset."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

from ...core.errors import UsageError
from ...core.versions import Version
from ...idioms.draco_export import DRACO, is_draco_compressed
from ...measure.glb import Glb, GlbWriter
from .. import clips, stance
from ..attributes import colour_names
from ..feeds import feeds_of
from ..loading import materials_of
from ..presets import PRESETS, export
from .delivery import unique_name
from .gltf_clips import add_clips
from .layouts import Layout
from .morph_normals import Normals, make_sparse
from .options import Options
from .report import PrepareReport
from .tangents import mend_tangents


@dataclass(frozen=True)
class Written:
    """A `Layout` on disk. `clip_files` hold the clips that the file itself could not."""

    path: Path
    levels: dict[str, int]
    colliders: list[str]
    offset: Vector
    clip_files: dict[str, Path]


def write(
    layout: Layout, folder: Path, options: Options, converted: bool, normals: Normals, report: PrepareReport
) -> Written:
    """With `converted`, the objects are already in the axes and units of the FBX preset."""
    path = folder / f"{layout.stem}.{options.file_format}"
    clip_files = {}
    if options.file_format == "glb":
        _write_glb(layout.objects, path, options, normals, report)
    else:
        with clips.without_modifiers(layout.objects):
            clip_files = _write_fbx(layout, path, options, converted)
    if clip_files:
        report.note("These clips cannot share an FBX file, so all but the first have their own, named with an @.")
    return Written(path, layout.levels, layout.colliders, layout.offset.copy(), clip_files)


def _write_glb(
    objects: Sequence[bpy.types.Object], path: Path, options: Options, normals: Normals, report: PrepareReport
) -> None:
    has_bumps = any("Normal" in feeds_of(material) for material in materials_of(objects))
    has_normals = normals.of_meshes or has_bumps
    if not has_normals:
        report.note("Like the input, the file has no normals. glTF means flat shading by that, but Godot makes none.")
    settings: dict[str, Any] = {
        "export_apply": False,
        "export_animations": False,
        "export_rest_position_armature": not stance.is_posed(objects),
        "export_cameras": True,
        "export_lights": True,
        "export_extras": True,
        "export_normals": has_normals,
        "export_morph_normal": has_normals and (normals.of_targets or not normals.of_meshes),
        "export_tangents": has_bumps,
        **({"export_image_format": "WEBP", "export_image_quality": 90} if options.textures == "webp" else {}),
        **({"export_import_convert_lighting_mode": "COMPAT"} if options.engine == "godot" else {}),
        **(DRACO if options.draco else {}),
    }
    if any(colour_names(obj.data) for obj in objects if obj.type == "MESH"):
        settings["export_all_vertex_colors"] = True
    export(objects, path, PRESETS[options.engine], **settings)
    if any(getattr(obj.data, "shape_keys", None) for obj in objects):
        make_sparse(path)
    if clips.clips_of(objects):
        add_clips(glb := GlbWriter(Glb.read(path)), objects)
        glb.save(path)
    if settings["export_tangents"]:
        mend_tangents(path)
    if options.draco and not is_draco_compressed(path):
        raise UsageError(f"cannot be compressed: this Blender ({Version(bpy.app.version)}) lacks Draco")


def _write_fbx(layout: Layout, path: Path, options: Options, converted: bool) -> dict[str, Path]:
    scene, found = bpy.context.scene, clips.clips_of(layout.objects)
    settings: dict[str, Any] = {"use_custom_props": True, "use_mesh_modifiers": False, "bake_anim": bool(found)}
    settings |= {"bake_anim_use_all_actions": False, "bake_anim_simplify_factor": 0.0}
    settings |= {"use_tspace": any("Normal" in feeds_of(material) for material in materials_of(layout.objects))}
    if converted:
        settings |= {"use_space_transform": False, "bake_space_transform": False}
    elif not found and not any(obj.pose or (obj.parent and obj.parent.parent) for obj in layout.objects):
        settings["bake_space_transform"] = True
    preset = PRESETS[options.engine]
    if _fit_in_takes(found):
        with _standing(clips.tracks_of(layout.objects)), _playing_strips(layout.objects):
            export(layout.objects, path, preset, bake_anim_use_nla_strips=True, **settings)
        return {}
    taken: set[str] = set()
    paths = {name: path.with_stem(f"{path.stem}@{unique_name(name, taken)}") for name in list(found)[1:]}
    for name, tracks in found.items():
        if name in paths and 0 not in layout.levels.values():
            del paths[name]
            continue
        scene.name, (scene.frame_start, scene.frame_end) = name, clips.frame_range(tracks)
        with _standing(tracks), clips.playing(tracks):
            export(layout.objects, paths.get(name, path), preset, bake_anim_use_nla_strips=False, **settings)
    return paths


def _fit_in_takes(found: dict[str, list[clips.Track]]) -> bool:
    """The exporter makes a take of each NLA strip of an object. For anything more, it can only bake the scene.

    What only other strips move is zero in a take. That is a bone's rest, but it is not an object's place.
    """
    if not all(len(tracks) == 1 and tracks[0].owner.id_type == "OBJECT" for tracks in found.values()):
        return False
    return len({frozenset(_object_channels(tracks)) for tracks in found.values()}) <= 1


def _object_channels(tracks: Sequence[clips.Track]) -> set[tuple[str, str, int]]:
    curves = ((track.owner.name, curve) for track in tracks for curve in track.fcurves)
    return {(name, curve.data_path, curve.array_index) for name, curve in curves if curve.data_path in clips.TRANSFORMS}


@contextmanager
def _playing_strips(objects: Sequence[bpy.types.Object]) -> Iterator[None]:
    nla = [track for obj in objects if obj.animation_data for track in obj.animation_data.nla_tracks]
    for track in nla:
        track.mute = False
    yield
    for track in nla:
        track.mute = True


@contextmanager
def _standing(tracks: Sequence[clips.Track]) -> Iterator[None]:
    """The exporter writes the nodes as they are in the current frame. Go to one in which they stand as they do now."""
    frame = clips.frame_range(tracks)[1] + 2 if tracks else bpy.context.scene.frame_current
    with clips.restoring(tracks) as restore:

        def stand(scene: bpy.types.Scene, *_: Any) -> None:
            if scene.frame_current == frame:
                restore()

        bpy.app.handlers.frame_change_post.append(stand)
        try:
            bpy.context.scene.frame_set(frame)
            yield
        finally:
            bpy.app.handlers.frame_change_post.remove(stand)
