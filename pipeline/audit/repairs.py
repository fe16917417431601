"""The repairs that are safe. Each runs on request only, on what the check's own finder gives at that moment."""

from dataclasses import replace
from typing import Any

import bmesh
import bpy
import numpy as np

from ...core.errors import UsageError
from .asset import Asset
from .check import MeshFix, ObjectFix
from .checks import CHECKS
from .finders import find, find_in_mesh, narrowed
from .subject import Hit, Subject

_MUST_NOT_GROW = ("open-edges", "overshared-edges")
_NORMALS = "witness_kept_normals"


def can_repair(asset: Asset, check: str, obj: Any, hit: Hit) -> bool:
    subject, fix = asset.subject_of.get(obj), CHECKS[check].fix
    if subject is None or fix is None or any(data.library or data.override_library for data in (obj, obj.data)):
        return False
    if isinstance(fix, ObjectFix):
        return fix.possible(asset, subject)
    # A shape key may pull merged vertices apart.
    if any(modifier.type == "MULTIRES" for modifier in obj.modifiers) or (fix.merges_vertices and obj.data.shape_keys):
        return False
    if subject.generated:  # Only what is wrong before the modifiers too.
        subject = replace(subject, mesh=obj.data)
        hit = find_in_mesh(subject, check) or hit
    return fix.possible(subject, hit)


def repair(asset: Asset, check: str, obj: Any) -> None:
    """Raise a UsageError, with nothing changed, if it cannot be done safely. The asset is out of date afterwards."""
    subject = asset.subject_of.get(obj)
    hit = next((hit for where, hit in find(asset, check) if where is subject or where == obj), None)
    if subject is None or hit is None:
        raise UsageError(f"{obj.name} has no {CHECKS[check].many} now")
    fix = CHECKS[check].fix
    if fix is None or not can_repair(asset, check, obj, hit):
        raise UsageError(f"there is no safe repair for the {CHECKS[check].many} of {obj.name}")
    if isinstance(fix, ObjectFix):
        fix.apply(asset, subject)
    else:
        _edit_mesh(asset, replace(subject, mesh=obj.data), check, fix)
    bpy.context.view_layer.update()


def _edit_mesh(asset: Asset, subject: Subject, check: str, fix: MeshFix) -> None:
    """Try the edit on a scratch mesh, and keep it only if it mends something and opens nothing."""
    mesh, hit = subject.mesh, find_in_mesh(subject, check)
    assert hit is not None
    edited, trial = bmesh.new(), mesh.copy()
    try:
        if mesh.has_custom_normals:  # They are stored relative to the faces around them, which are about to change.
            normals = _vectors(mesh.corner_normals)
            trial.attributes.new(_NORMALS, "FLOAT_VECTOR", "CORNER").data.foreach_set("vector", normals)
        edited.from_mesh(trial)
        for elements in (edited.verts, edited.edges, edited.faces):
            elements.ensure_lookup_table()
        fix.edit(edited, subject, narrowed(asset, subject, check, hit))
        edited.to_mesh(trial)
        after = replace(subject, mesh=trial)
        if _count(after, check) >= hit.count or any(
            _count(after, each) > _count(subject, each) for each in _MUST_NOT_GROW
        ):
            raise UsageError(
                f"the {CHECKS[check].many} of {subject.obj.name} need mending by hand; nothing was changed"
            )
        edited.to_mesh(mesh)
    finally:
        edited.free()
        bpy.data.meshes.remove(trial)
    if _NORMALS in mesh.attributes:
        _restore_normals(mesh, flipped=fix.flips_faces)
    mesh.update()


def _restore_normals(mesh: Any, flipped: bool) -> None:
    normals = _vectors(mesh.attributes[_NORMALS].data).reshape(-1, 3)
    mesh.attributes.remove(mesh.attributes[_NORMALS])
    if flipped:
        sizes = np.empty(len(mesh.polygons), dtype=np.int32)
        mesh.polygons.foreach_get("loop_total", sizes)
        facing = np.repeat(_vectors(mesh.polygon_normals).reshape(-1, 3), sizes, axis=0)
        normals[(normals * facing).sum(axis=1) < 0] *= -1
    mesh.normals_split_custom_set(normals)


def _vectors(elements: Any) -> Any:
    values = np.empty(3 * len(elements), dtype=np.float32)
    elements.foreach_get("vector", values)
    return values


def _count(subject: Subject, check: str) -> int:
    hit = find_in_mesh(subject, check)
    return hit.count if hit else 0
