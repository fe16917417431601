"""`--merge`: the parts that stand still become one mesh, which an engine draws once for each material."""

from collections.abc import Sequence

import bpy
from mathutils import Matrix

from ...core.text import listed
from .. import attributes, clips
from ..roles import SOCKET, role_of
from .realising import ancestors, parents_first
from .report import PrepareReport


def merge(objects: Sequence[bpy.types.Object], report: PrepareReport) -> list[bpy.types.Object]:
    """Returns the objects that are left. What moves stays as it is, with all above and below it."""
    lively = {obj for obj in objects if _moves(obj)}
    above = {each for obj in lively for each in ancestors(obj)}
    kept = [obj for obj in objects if obj in above or not lively.isdisjoint([obj, *ancestors(obj)])]
    still = sorted({*objects} - {*kept}, key=lambda obj: obj.name)
    groups: dict[tuple[object, ...], list[bpy.types.Object]] = {}
    empties = []
    for obj, world in [(obj, obj.matrix_world.copy()) for obj in still]:
        obj.parent, obj.matrix_world = None, Matrix() if obj.type == "MESH" else world
        if obj.type == "MESH":
            morphs = attributes.carry(obj)
            attributes.transform(obj.data, world)
            attributes.restore(obj.data, morphs)
            # Joining would fill a layer that one mesh lacks with zeros, or change which UV map is the first.
            layers = (*obj.data.uv_layers.keys(), "", *attributes.colour_names(obj.data))
            groups.setdefault(layers, []).append(obj)
        elif obj.type == "EMPTY" and role_of(obj.name).kind != SOCKET:
            empties.append(obj)
        else:
            kept.append(obj)
    gone = [*empties, *(obj for group in groups.values() for obj in group[1:])]
    if gone:
        report.note(f"--merge left out these nodes, and any custom properties: {listed(obj.name for obj in gone)}.")
    bpy.data.batch_remove(empties)
    bpy.context.view_layer.update()
    for first, *others in groups.values():
        if others:
            with bpy.context.temp_override(active_object=first, selected_editable_objects=[first, *others]):
                bpy.ops.object.join()
            first.name = report.name
        kept.append(first)
    bpy.context.view_layer.update()
    return parents_first(kept)


def _moves(obj: bpy.types.Object) -> bool:
    is_deformed = obj.type == "MESH" and (obj.modifiers or obj.data.shape_keys)
    return bool(is_deformed or obj.pose or obj.constraints or clips.drop_still_curves(obj))
