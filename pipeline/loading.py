"""Reading a model of any format into Blender, with one line for whatever goes wrong."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

from ..core.versions import Version
from .fbx_import import import_fbx, import_plain_fbx
from .formats.gltf import COMPRESSIONS
from .formats.usd import requiring_layers
from .gltf_import import import_gltf
from .limits import Unreadable, require_count
from .model_files import ModelFile, examine, refusal
from .plain_copy import write_copy
from .roles import role_of

SURFACE_TYPES = ("MESH", "CURVE", "SURFACE", "FONT", "META")
_sizes: dict[bytes, tuple[int, ...]] = {}


@dataclass(frozen=True)
class Model:
    """`objects` are the scene's. In a .blend, those that are not rendered are in `hidden` instead."""

    file: ModelFile
    objects: list[bpy.types.Object]
    hidden: list[bpy.types.Object]
    missing_textures: list[str]

    @property
    def meshes(self) -> list[bpy.types.Object]:
        return [obj for obj in self.objects if obj.type == "MESH"]

    @property
    def hidden_parts(self) -> list[bpy.types.Object]:
        """Artists keep colliders and LODs out of renders, but export them."""
        included = set(bpy.context.view_layer.objects)
        return [obj for obj in self.hidden if obj in included and role_of(obj.name).is_marked]

    @property
    def splits_seams(self) -> bool:
        """Whether the format splits vertices at UV and normal seams, so that they must be welded before judging."""
        suffix = self.file.path.suffix.lower()
        if suffix == ".ply":
            meshes = (obj.data for obj in self.meshes)
            return any(mesh.uv_layers or mesh.has_custom_normals or mesh.color_attributes for mesh in meshes)
        return suffix in (".glb", ".gltf")


def load(path: Path, *, need_textures: bool = False) -> Model:
    """Replace the open file with this model, or raise a UsageError. For a worker, never a person's Blender."""
    file = examine(path)
    try:
        if need_textures and file.missing_textures:
            raise Unreadable(f"its texture {file.missing_textures[0]} is missing")
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        objects = _read(file)
        shown = _rendered(bpy.context.view_layer.layer_collection)
        hidden = [obj for obj in objects if obj not in shown]
        objects = [obj for obj in objects if obj in shown]
        _require_libraries()
        _require_surface(objects)
        missing = list(file.missing_textures) or [image.filepath for image in images_of(objects) if is_missing(image)]
        if need_textures and missing:
            raise Unreadable(f"its texture {missing[0]} is missing")
    except Unreadable as cause:
        raise refusal(path, cause) from None
    return Model(file, objects, hidden, missing)


def import_into_scene(path: Path, *, is_foreign: bool = False) -> list[bpy.types.Object]:
    """Add a file of any format but .blend to the current scene, unchecked, and return its objects.

    `is_foreign` says that another program than Blender may have written it.
    """
    before = set(bpy.data.objects)
    suffix = path.suffix.lower()
    importer = {
        ".glb": import_gltf,
        ".gltf": import_gltf,
        ".fbx": import_fbx if is_foreign else import_plain_fbx,
        ".obj": bpy.ops.wm.obj_import,
        ".stl": bpy.ops.wm.stl_import,
        ".ply": bpy.ops.wm.ply_import,
    }.get(suffix, bpy.ops.wm.usd_import)
    if suffix.startswith(".usd") and not bpy.app.build_options.usd:
        raise Unreadable("is USD, and this Blender was built without it")
    with requiring_layers() if suffix.startswith(".usd") else nullcontext():
        if "FINISHED" not in importer(filepath=str(path.absolute())):
            raise Unreadable("is damaged: the importer gave up")
    added = [obj for obj in bpy.context.scene.objects if obj not in before]
    # The glTF importer draws bones with a sphere of its own, which is no part of the model.
    shapes = {bone.custom_shape for obj in added if obj.pose for bone in obj.pose.bones} - {None}
    added = [obj for obj in added if obj not in shapes]
    bpy.data.batch_remove(shapes)
    bpy.context.view_layer.update()
    return added


def nodes_of(tree: bpy.types.NodeTree | None) -> Iterator[Any]:
    """A tree's nodes, and those of the groups in it."""
    for node in tree.nodes if tree else ():
        yield node
        if node.type == "GROUP":
            yield from nodes_of(node.node_tree)


def materials_of(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Material]:
    return list(dict.fromkeys(slot.material for obj in objects for slot in obj.material_slots if slot.material))


def images_of(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Image]:
    return images_in(materials_of(objects))


def images_in(materials: Iterable[bpy.types.Material]) -> list[bpy.types.Image]:
    """The images of the texture nodes that are linked to something."""
    nodes = (node for material in materials for node in nodes_of(material.node_tree))
    linked = (node for node in nodes if node.type == "TEX_IMAGE" and any(out.is_linked for out in node.outputs))
    return list(dict.fromkeys(node.image for node in linked if node.image))


def is_missing(image: bpy.types.Image) -> bool:
    """Whether the image has no pixels to give: its file is absent, or is not a picture."""
    return size_of(image)[0] == 0


def size_of(image: bpy.types.Image) -> tuple[int, ...]:
    """Blender decodes a picture to tell. One that comes again, as in a file read back, is known by its bytes."""
    if image.has_data or not image.packed_file or image.source != "FILE":
        return tuple(image.size)
    if (digest := hashlib.sha1(image.packed_file.data, usedforsecurity=False).digest()) not in _sizes:
        _sizes[digest] = tuple(image.size)
    return _sizes[digest]


def _read(file: ModelFile) -> list[bpy.types.Object]:
    try:
        if file.needs_copy:
            with tempfile.TemporaryDirectory(prefix="witness-") as folder:
                return _import_copy(write_copy(file.path, Path(folder)))
        if file.path.suffix.lower() == ".usdz" != file.path.suffix:  # Blender 4 opens an archive only in lower case.
            with tempfile.TemporaryDirectory(prefix="witness-", ignore_cleanup_errors=True) as folder:
                return import_into_scene(shutil.copyfile(file.path, Path(folder, f"{file.path.stem}.usdz")))
        if file.path.suffix.lower() != ".blend":
            return import_into_scene(file.path, is_foreign=True)
        bpy.ops.wm.open_mainfile(filepath=str(file.path.absolute()), load_ui=False, use_scripts=False)
        if bpy.context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        _reveal(bpy.context.view_layer.layer_collection)
        bpy.context.view_layer.update()
        return list(bpy.context.scene.objects)
    except (RuntimeError, UnicodeError) as error:
        # An importer's own exception arrives as a whole traceback.
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
        cause = (
            lines[-1].removeprefix("Error: ").partition(", see console")[0].strip() if lines else "the importer gave up"
        )
        for extension, name in COMPRESSIONS.items():
            if extension in file.extensions and (extension in str(error) or name.lower() in str(error).lower()):
                version = str(Version(bpy.app.version))
                hint = "; --blender 4.5 can" if name == "Draco" and bpy.app.version[:2] != (4, 5) else ""
                raise Unreadable(f"uses {name} compression, which this Blender ({version}) cannot read{hint}") from None
        raise Unreadable(f"is damaged or cannot be read by this Blender: {cause[:300]}") from None


def _import_copy(copy: Path) -> list[bpy.types.Object]:
    objects = import_into_scene(copy)
    for image in bpy.data.images:  # Their paths lead through the copy's folder, which is about to go.
        if image.filepath and not image.packed_file:
            image.filepath = os.path.normpath(bpy.path.abspath(image.filepath))
    return objects


def _reveal(layer: bpy.types.LayerCollection) -> None:
    """What is disabled in the viewport is not evaluated: it has neither its modifiers nor its place."""
    for each in (layer.collection, *layer.collection.objects):
        if each.hide_viewport:
            each.hide_viewport = False
    for child in layer.children:
        _reveal(child)


def _rendered(layer: bpy.types.LayerCollection) -> set[bpy.types.Object]:
    if layer.exclude or layer.collection.hide_render:
        return set()
    return {obj for obj in layer.collection.objects if not obj.hide_render}.union(*map(_rendered, layer.children))


def _require_libraries() -> None:
    """Blender opens such a file all the same, with empty stand-ins."""
    for linked in (*bpy.data.collections, *bpy.data.objects, *bpy.data.meshes):
        if linked.is_missing and linked.library:
            raise Unreadable(f"its linked data {linked.name} is missing from {linked.library.filepath}")


def _require_surface(objects: list[bpy.types.Object]) -> None:
    meshes = [obj.data for obj in objects if obj.type == "MESH"]
    require_count(sum(len(mesh.loops) - 2 * len(mesh.polygons) for mesh in meshes), "triangles")
    generated = (
        obj.instance_collection or (obj.type in SURFACE_TYPES and (obj.type != "MESH" or obj.modifiers))
        for obj in objects
    )
    if not any(mesh.polygons for mesh in meshes) and not any(generated):
        raise Unreadable("has no mesh with faces, only points or lines" if meshes else "has no mesh")
