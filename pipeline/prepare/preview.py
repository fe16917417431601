"""The files that were written, as a collection that a person can look at beside their model."""

from pathlib import Path

import bpy

from ...idioms.objects import create_object
from ..loading import images_of, import_into_scene
from ..roles import COLLIDER, role_of
from .report import PrepareReport
from .workbench import scratch_scene


def save_preview(report: PrepareReport, folder: Path, target: Path) -> None:
    """In a worker: a .blend of one collection, with everything under one Empty."""
    places = {each["file"]: each["location"] for each in report.placements}
    suffix = f".{report.options['format']}"
    names = list(places) or [
        name for name in report.files if name in (report.name + suffix, f"{report.name}_collider{suffix}")
    ]
    with scratch_scene():
        root = create_object(f"{report.name} for {report.options['engine'].title()}")
        collection = bpy.data.collections.new(root.name)
        collection.objects.link(root)
        for name in names:
            for obj in import_into_scene(folder / name):
                collection.objects.link(obj)
                if not obj.parent:
                    obj.parent, obj.delta_location = root, places.get(name, (0, 0, 0))
                role = role_of(obj.name)
                if role.kind == COLLIDER:
                    obj.display_type, obj.hide_render = "WIRE", True
                elif role.lod:
                    obj.hide_viewport = obj.hide_render = True
        for image in images_of(collection.objects):
            image.pack()
        bpy.data.libraries.write(str(target), {collection})


def append_preview(path: Path) -> bpy.types.Object:
    """Add it to the current scene, and return its Empty."""
    libraries = set(bpy.data.libraries)
    with bpy.data.libraries.load(str(path)) as (held, wanted):
        wanted.collections = held.collections
    bpy.data.batch_remove(set(bpy.data.libraries) - libraries)
    (collection,) = wanted.collections
    bpy.context.scene.collection.children.link(collection)
    bpy.context.view_layer.update()
    for obj in collection.objects:  # Or the next Prepare would take it for part of the model.
        obj.select_set(False)
    return next(obj for obj in collection.objects if not obj.parent)
