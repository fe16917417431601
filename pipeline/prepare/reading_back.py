"""Importing the files that were written, and measuring what is really in them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import bpy
from mathutils import Matrix

from ...measure.fbx import Fbx
from ...measure.mesh_arrays import Floats, MeshArrays
from .. import clips, stance
from ..audit.asset import Source
from ..audit.auditing import audit_objects
from ..audit.findings import AuditFinding
from ..fbx_import import BULK
from ..fbx_materials import with_opacity_maps
from ..feeds import disconnect, feeds_of
from ..judge.scene import Moment, Scene
from ..loading import images_of, import_into_scene, materials_of, size_of
from ..presets import PRESETS
from ..roles import role_of
from . import engine_maps, inventory, textures
from .blender_scene import BlenderReader
from .comparing import Reference
from .inventory import Inventory, without_number
from .options import Options
from .workbench import Room
from .writing import Written


@dataclass
class ReadBack:
    """All in the asset's own space. `levels` has, for each LOD, the triangles of each of its meshes."""

    levels: list[list[Floats]]
    colliders: list[tuple[str, MeshArrays]] = field(default_factory=list)
    concave_colliders: list[tuple[str, MeshArrays]] = field(default_factory=list)
    findings: list[tuple[str, AuditFinding]] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    largest_texture: tuple[int, str] = (0, "")
    inventory: Inventory | None = None
    scenes: list[Scene] = field(default_factory=list)
    boxes: dict[Moment, Floats] = field(default_factory=dict)  # In the clips that have files of their own.


def read_back(files: Sequence[Written], options: Options, reference: Reference, room: Room) -> ReadBack:
    found = ReadBack([[] for _ in options.lods])
    main = [file for file in files if 0 in file.levels.values()]
    with room():
        objects, finest = [], []
        for file in main:
            own = _measure(file, options, found)
            drawn = [obj for obj in own if obj.type == "MESH" and file.levels.get(obj.name) == 0]
            textures.keep_alpha_apart(images_of(own))
            if options.flip_green:
                engine_maps.flip_green(materials_of(own))
            found.scenes.append(reference.read(file, own, drawn))
            objects += own
            finest += drawn
        found.inventory = Inventory.of(objects, finest)
        found.largest_texture = max(((max(size_of(each)), each.name) for each in images_of(finest)), default=(0, ""))
    for file in files:
        if file not in main:
            with room():
                _measure(file, options, found)
        for path in file.clip_files.values():
            with room():
                objects = _import(path)
                finest = [obj for obj in objects if obj.type == "MESH" and file.levels.get(obj.name) == 0]
                reader = BlenderReader(objects, finest, Matrix.Translation(file.offset))
                found.inventory.clips |= clips.clips_of(objects).keys()
                found.boxes |= reader.boxes(reference.moments)
    return found


def _import(path: Path) -> list[bpy.types.Object]:
    before = set(bpy.data.actions)
    objects = import_into_scene(path)
    takes = [action for action in bpy.data.actions if action not in before and path.suffix == ".fbx"]
    clips.gather(objects, takes, keeps_pose=True)
    stance.settle(objects)
    if path.suffix == ".fbx":
        _undo_guessed_alpha(objects, path)
    return objects


def _undo_guessed_alpha(objects: Sequence[bpy.types.Object], path: Path) -> None:
    alphas = {each.name: feed for each in materials_of(objects) if (feed := feeds_of(each).get("Alpha"))}
    if not alphas:
        return
    said = {without_number(each.label) for each in with_opacity_maps(Fbx.read(path, skip=BULK))}
    for name, feed in alphas.items():
        if without_number(name) not in said:
            disconnect(feed.socket)


def _measure(file: Written, options: Options, found: ReadBack) -> list[bpy.types.Object]:
    objects = _import(file.path)
    is_fbx = options.file_format == "fbx"
    unit = PRESETS[options.engine].fbx_unit if is_fbx else 1.0
    source = Source(split_seams=not is_fbx, own_pivot=True, unit=unit, file_format=options.file_format)
    found.findings += [(file.path.name, each) for each in audit_objects(objects, options.engine, source).findings]
    for obj in objects:
        if not obj.parent:
            obj.delta_location = file.offset
    bpy.context.view_layer.update()
    meshes = {obj.name: obj for obj in objects if obj.type == "MESH"}
    found.missing += [name for name in (*file.levels, *file.colliders) if name not in meshes]
    for name, obj in meshes.items():
        if name in file.colliders:
            (found.colliders if role_of(name).convex else found.concave_colliders).append(
                (name, MeshArrays.of(obj.data, obj.matrix_world))
            )
        else:  # A mesh that should not be there is drawn too, and so counts against the budget.
            found.levels[file.levels.get(name, 0)].append(inventory.world_triangles(obj, Matrix()))
    return objects
