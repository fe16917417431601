"""Room to work in: a scene that is thrown away, and copies of objects with all that they use."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...idioms.image_pixels import read_pixels, write_pixels
from ..loading import images_of

Room = Callable[[], AbstractContextManager[bpy.types.Scene]]
_NAMED = ("objects", "meshes", "materials", "images", "actions", "armatures", "shape_keys", "scenes")
_OTHERS = ("collections", "cameras", "lights", "worlds", "node_groups", "curves", "metaballs", "textures", "libraries")


@contextmanager
def empty_scene() -> Iterator[bpy.types.Scene]:
    """An empty scene as the current one. Afterwards it is gone, but not the data that was made meanwhile."""
    window, home, scene = bpy.context.window, bpy.context.scene, bpy.data.scenes.new("Scene")
    try:
        scene.render.fps, scene.render.fps_base = home.render.fps, home.render.fps_base
        if window:
            window.scene = scene
        with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
            yield scene
    finally:
        if window:
            window.scene = home
        bpy.data.scenes.remove(scene)


@contextmanager
def scratch_scene(free_names: bool = True) -> Iterator[bpy.types.Scene]:
    """An empty scene as the current one. Afterwards all that was made in it is gone, and the file is as it was.

    Meanwhile the file's own data goes by other names, or whatever is copied or imported would be `Name.001`.
    """
    before = set(_all(_NAMED + _OTHERS))
    names = {each: each.name for each in _all(_NAMED) if not each.library} if free_names else {}
    try:
        for each in names:
            each.name = f"~{each.as_pointer():x}"
        with empty_scene() as scene:
            yield scene
    finally:
        # Shape keys go with their meshes.
        bpy.data.batch_remove([each for each in _all(_NAMED + _OTHERS) if each not in before and each.id_type != "KEY"])
        bpy.data.batch_remove([each for each in bpy.data.shape_keys if each not in before])  # 4.2 keeps cleared ones.
        for each, name in names.items():
            each.name = name


@contextmanager
def empty_file() -> Iterator[bpy.types.Scene]:
    """For a worker, in place of `scratch_scene`: importing and removing take longer with all else that a file holds."""
    rate = bpy.context.scene.render.fps, bpy.context.scene.render.fps_base
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.context.scene.render.fps, bpy.context.scene.render.fps_base = rate
    yield bpy.context.scene


def write_copies(objects: Iterable[bpy.types.Object], folder: Path) -> dict[str, Any]:
    """Save these objects, and the armatures that move them, without touching them. Returns what `read_copies` takes."""
    chosen = dict.fromkeys(objects)
    chosen |= dict.fromkeys(rig for obj in chosen if (rig := obj.find_armature()))
    # An action that nothing plays just now is still one of a rig's clips.
    spare = [action for action in bpy.data.actions if action.use_fake_user] if any(obj.pose for obj in chosen) else []
    holder = bpy.data.collections.new("Witness copies")
    try:
        for obj in chosen:
            holder.objects.link(obj)
        bpy.data.libraries.write(str(folder / "copies.blend"), {holder, *spare}, path_remap="ABSOLUTE")
        collection = holder.name
    finally:
        bpy.data.collections.remove(holder)
    # Pixels that were painted or baked, and not yet saved, are in no file.
    painted = [image for image in images_of(chosen) if image.is_dirty]
    for index, image in enumerate(painted):
        np.save(folder / f"{index}.npy", read_pixels(image))
    scene = bpy.context.scene
    return {
        "folder": str(folder),
        "collection": collection,
        "actions": [action.name for action in spare if not action.library],
        "painted": [image.name for image in painted],
        "timing": [scene.frame_current, scene.render.fps, scene.render.fps_base],
        "unit": scene.unit_settings.scale_length,
    }


def read_copies(copies: dict[str, Any]) -> tuple[list[bpy.types.Object], list[bpy.types.Action]]:
    """Put the copies into the current scene. Returns them, and the actions that may be a rig's."""
    folder, scene = Path(copies["folder"]), bpy.context.scene
    with bpy.data.libraries.load(str(folder / "copies.blend")) as (_, wanted):
        wanted.collections, wanted.actions = [copies["collection"]], list(copies["actions"])
    objects = list(wanted.collections[0].objects)
    for obj in objects:
        scene.collection.objects.link(obj)
    for index, name in enumerate(copies["painted"]):
        image, pixels = bpy.data.images[name], np.load(folder / f"{index}.npy")
        if tuple(image.size) != pixels.shape[1::-1]:
            image.scale(*pixels.shape[1::-1])
        write_pixels(image, pixels)
        image.pack()
    scene.frame_current, scene.render.fps, scene.render.fps_base = copies["timing"]
    scene.unit_settings.scale_length = copies["unit"]
    return objects, list(wanted.actions)


def _all(kinds: Iterable[str]) -> list[bpy.types.ID]:
    return [each for kind in kinds for each in getattr(bpy.data, kind)]
