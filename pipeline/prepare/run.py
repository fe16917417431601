"""The pipeline from end to end: place, shape, surface, write, read back, judge."""

import json
import tempfile
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

from ...core.errors import UsageError
from ...core.text import listed
from ...core.versions import Version
from ...measure.mesh_arrays import Floats
from .. import attributes, clips
from ..engines import Target
from ..judge.fine_shading import with_green_down
from ..limits import MAX_ELEMENTS
from ..loading import images_in, images_of, is_missing, materials_of
from ..looks import has_telling_paint
from ..presets import PRESETS
from . import (
    cleaning,
    delivery,
    engine_maps,
    intake,
    inventory,
    keeping,
    merging,
    placing,
    shaders,
    sharing,
    textures,
    translating,
    workbench,
)
from .comparing import Reference
from .gates import Intent, judge
from .import_gate import import_gate
from .inventory import Inventory
from .layouts import Arranger
from .morph_normals import Normals
from .options import Options
from .parts import Part
from .reading_back import read_back
from .report import PrepareReport
from .surfacing import make_levels
from .writing import write


def prepare(objects: Iterable[bpy.types.Object], name: str, out: Path, options: Options) -> PrepareReport:
    """Prepare copies of these objects as one asset, in the folder `out/name`, and leave the scene as it was.

    The report's `ok` says whether the files passed every gate. For a script or a worker, in Object Mode.
    """
    folder = delivery.folder_for(out, name, name, set())
    with tempfile.TemporaryDirectory(prefix="witness-") as temporary:
        copies = workbench.write_copies(objects, Path(temporary))
        made = Path(temporary, "made")
        with workbench.scratch_scene():
            loaded, spare = workbench.read_copies(copies)
            try:
                report = make_asset(loaded, spare, made, options, new_report(folder.name, name, options))
            except UsageError as error:
                raise UsageError(f"{name}: {error}") from None
        delivery.deliver(made, folder)
    return report


def new_report(name: str, source: str, options: Options) -> PrepareReport:
    chosen = asdict(options) | {"format": options.file_format}
    convention = PRESETS[options.engine].convention(options.file_format)
    return PrepareReport(name, source, chosen, str(Version(bpy.app.version)), convention)


def make_asset(
    objects: Sequence[bpy.types.Object],
    spare_actions: Sequence[bpy.types.Action],
    folder: Path,
    options: Options,
    report: PrepareReport,
    file_up: str = "Z",
    source: Path | None = None,
    begin: Callable[[str], object] = lambda stage: None,
    room: workbench.Room = workbench.scratch_scene,
    illustrated: bool = False,
) -> PrepareReport:
    """Write the files and the report into an empty folder. It wrecks the current scene and these objects.

    `source` is the file that they were imported from. `begin` is told each of `options.STAGES` after the first.
    The files are read back in `room`. With `illustrated` the report has its pictures.
    A UsageError's words follow the asset's name.
    """
    scene = bpy.context.scene
    unit, scene.unit_settings.scale_length = scene.unit_settings.scale_length, 1.0
    sharers = sharing.mesh_sharers(objects)
    source_format = source.suffix.lower()[1:] if source else ""
    if source and source_format == "fbx":
        report.gates.append(import_gate(source, objects))
    objects, own = intake.take_in(objects, spare_actions, options, report, source_format)
    if own.lods:
        options = replace(options, budget=None, lods=(1.0,))
    coarse = own.coarse
    meshes = [obj for obj in objects if obj.type == "MESH"]
    if source_format == "obj":
        intake.cull_outlines(meshes, report)
    matrix = placing.placement(_checked_points(meshes, coarse, report), options, file_up, unit)
    reference = Reference.of(source, [obj for obj in objects if obj not in coarse], matrix, options)
    _keep_green(meshes, reference, report)
    _translate_materials(meshes, reference.target, options, report)
    if options.engine == "godot":
        translating.fit_lamps_to_godot(objects, source_format, options.file_format, report)
    if options.merge:
        objects = merging.merge(objects, report)
        meshes = [obj for obj in objects if obj.type == "MESH"]
        sharers = {obj.name: sharers[obj.name] for obj in meshes if obj.parent and obj.name in sharers}
    finest = [obj for obj in meshes if obj not in coarse]
    before = Inventory.of([obj for obj in objects if obj not in coarse], finest)
    surfaces = [[inventory.world_triangles(obj, matrix) for obj in level] for level in own.levels(finest)]
    names = [[obj.name for obj in level] for level in own.levels(finest)]

    begin("Cleaning")
    parts = [Part(obj.name, obj, obj.data, attributes.carry(obj)) for obj in meshes]
    taken = placing.place(
        objects, matrix, options.origin != "keep", report.name, sharers if options.can_share else None
    )
    for part in parts:
        attributes.transform(part.source, taken[part.node])
        cleaning.clean(part.node, report)
    if flat := [part.name for part in parts if not part.source.polygons]:
        raise UsageError(f"its mesh {flat[0]} has no face with an area")
    clean_triangles = sum(len(part.source.polygons) for part in parts)
    targets = [max(round(share * (options.budget or clean_triangles)), 1) for share in options.lods]
    begin("Reducing and baking")
    held = make_levels(parts, targets, options, report)
    keeping.move_to_finest(parts, own)
    _finish(parts, report)
    nodes, materials = [obj for obj in taken if obj not in coarse], materials_of(meshes)
    if own.lods:
        parts = keeping.as_levels(parts, own)
        targets = _triangles_by_level(parts)
        clean_triangles, options = targets[0], replace(options, lods=tuple(0.5**each for each in range(len(targets))))
    if options.can_share:
        sharing.share_again(parts, sharers, report)
    elif sharers:
        report.note("Objects that shared a mesh now have one each. A .glb for Godot or Unity would keep it shared.")

    begin("Writing")
    folder.mkdir(parents=True, exist_ok=True)
    _write_textures(materials, folder, options, report)
    arranger, colliders = Arranger(nodes, parts, options, report), own.colliders_moved(matrix)
    arranger.make_colliders(list(placing.moving_objects(arranger.objects)), colliders)
    made = _triangles_by_level(parts)
    converted, normals = _convert_for_fbx(arranger), Normals.like(source)
    files = [write(layout, folder, options, converted, normals, report) for layout in arranger.layouts()]

    begin("Judging")
    kept = arranger.renamed, not arranger.splits_parts, bool(arranger.pieces), [each.shape for each in colliders]
    intent = Intent(surfaces, names, before, reference, targets, clean_triangles, made, held, *kept)
    judge(intent, read_back(files, options, reference, room), options, report, illustrated)
    report.files = sorted(path.name for path in folder.iterdir())
    (folder / delivery.report_name(report.name)).write_text(json.dumps(report.to_json(), indent=1) + "\n", "utf-8")
    return report


def _keep_green(meshes: Sequence[bpy.types.Object], reference: Reference, report: PrepareReport) -> None:
    """Blender drops a file's tangents and makes its own, with green along V."""
    names = with_green_down(reference.scene)
    if materials := [each for each in materials_of(meshes) if each.name in names]:
        engine_maps.flip_green(materials)
        report.note(f"The tangents of {listed(names)} turned green down. The normal map does that now.")


def _translate_materials(
    meshes: Sequence[bpy.types.Object], target: Target, options: Options, report: PrepareReport
) -> None:
    is_fbx = options.file_format == "fbx"
    for material in materials_of(meshes):
        translating.drop_idle_alpha(material, report)
        if is_fbx and not has_telling_paint(material, (obj.data for obj in meshes)):
            shaders.drop_paint(material, report)
        if is_fbx or not shaders.is_unlit(material):
            shaders.make_principled(material, report)
    translating.translate(meshes, target, report)
    for material in materials_of(meshes) if is_fbx else ():
        shaders.strip_for_fbx(material, report)


def _triangles_by_level(parts: Sequence[Part]) -> list[int]:
    return [sum(len(mesh.polygons) for mesh in level) for level in zip(*(part.levels for part in parts), strict=True)]


def _write_textures(materials: list[bpy.types.Material], folder: Path, options: Options, report: PrepareReport) -> None:
    if options.max_texture:
        textures.shrink(images_in(materials), options.max_texture, report)
    if options.file_format == "fbx":
        if options.flip_green:
            engine_maps.flip_green(materials)
        textures.write_beside(materials, folder)
        engine_maps.write_packed(materials, options.engine, folder, report)


def _checked_points(
    meshes: Sequence[bpy.types.Object], coarse: Collection[bpy.types.Object], report: PrepareReport
) -> Floats:
    if missing := [image for image in images_of(meshes) if is_missing(image)]:
        raise UsageError(f"its texture {missing[0].filepath or missing[0].name} is missing")
    meshes = [obj for obj in meshes if obj not in coarse]
    report.source_triangles = sum(len(obj.data.loops) - 2 * len(obj.data.polygons) for obj in meshes)
    if report.source_triangles > MAX_ELEMENTS:
        raise UsageError(f"is too large: {report.source_triangles:,} triangles, and the limit is {MAX_ELEMENTS:,}")
    points = np.concatenate([np.empty((0, 3, 3)), *(inventory.world_triangles(obj, Matrix()) for obj in meshes)])
    if not len(points):
        raise UsageError("has no mesh with faces")
    return points.reshape(-1, 3)


def _finish(parts: Sequence[Part], report: PrepareReport) -> None:
    for part in parts:
        part.source.name = "~"
        for mesh in reversed(part.levels):
            attributes.restore(mesh, part.morphs)
            part.node.data = mesh
            if cleaning.limit_weights(part.node) and mesh == part.levels[0]:
                report.note(f"{part.name}: each vertex keeps its {cleaning.MAX_INFLUENCES} strongest bones.")
        part.node.data.name = part.name
    bpy.context.view_layer.update()


def _convert_for_fbx(arranger: Arranger) -> bool:
    """The exporter can apply its change of axes and units only to a flat scene that stands still. On any other it
    would leave the roots turned by 90 degrees or scaled by 100, so the change is applied here."""
    options, objects = arranger.options, arranger.objects
    simple = arranger.splits_parts or not (clips.clips_of(objects) or any(obj.parent or obj.pose for obj in objects))
    if options.file_format != "fbx" or simple or any(not obj.parent for obj in placing.moving_objects(objects)):
        return False
    preset = PRESETS[options.engine]
    turn = placing.Y_UP_TO_Z_UP.inverted() if preset.fbx_up == "Y" else Matrix()
    matrix = Matrix.Scale(1 / preset.fbx_unit, 4) @ turn
    taken = placing.place(objects, matrix, False, "")
    for node, meshes in (*((part.node, part.levels) for part in arranger.parts), *arranger.pieces.items()):
        for mesh in meshes:
            attributes.transform(mesh, taken[node] if node else matrix)
    bpy.context.scene.unit_settings.scale_length = preset.fbx_unit
    return True
