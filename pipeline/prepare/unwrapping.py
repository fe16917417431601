"""Judging whether UVs will do for a bake or a lightmap, and making new ones."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import bpy
import numpy as np

from ...idioms.objects import create_object
from ...measure import geometry, uv, uv_packing
from ...measure.mesh_arrays import Floats, Indices, MeshArrays
from .. import attributes

LIGHTMAP_SIZE, LIGHTMAP_GAP = 512, 2  # In texels, as the audit's profiles ask.
_BAKE_GAP = 4
_NEGLIGIBLE = 0.005  # Of the surface.


def will_do_for_a_bake(meshes: Sequence[bpy.types.Mesh]) -> bool:
    """Whether, under each material, nearly all of the surface has a place of its own in the unit square."""
    if not all(mesh.uv_layers for mesh in meshes):
        return False
    positions, uvs, areas = _corners(meshes, 0)
    names = np.concatenate(
        [np.array([each.name for each in mesh.materials])[attributes.material_indices(mesh)] for mesh in meshes]
    )
    for name in np.unique(names):
        own = names == name
        layout = uv.UVTriangles.from_triangles(positions[own], uvs[own])
        if areas[own][_unfit(layout)].sum() > _NEGLIGIBLE * areas[own].sum():
            return False
    return True


def will_do_for_a_lightmap(mesh: bpy.types.Mesh) -> bool:
    if len(mesh.uv_layers) < 2:
        return False
    layout = uv.UVTriangles.of(mesh, 1)
    return not len(_unfit(layout)) and uv_packing.least_margin(layout) >= LIGHTMAP_GAP / LIGHTMAP_SIZE


def unwrap_atlas(meshes: Sequence[bpy.types.Mesh], size: int) -> None:
    """New first UV maps that share one texture."""
    _unwrap(meshes, 0, "UVMap", _BAKE_GAP / size)


def unwrap_alike(groups: Sequence[Sequence[bpy.types.Mesh]], size: int) -> None:
    """The same for meshes that nothing is baked to. Those of a group get the same UVs, and so can stay one mesh."""
    unwrap_atlas([group[0] for group in groups], size)
    for first, *others in groups:
        for mesh in others:
            mesh.uv_layers.new(name=first.uv_layers[0].name).uv.foreach_set("vector", uv.corner_uvs(first, 0).ravel())


def unwrap_lightmap(mesh: bpy.types.Mesh) -> None:
    _unwrap([mesh], 1, "Lightmap", 1.1 * LIGHTMAP_GAP / LIGHTMAP_SIZE)


def _unwrap(meshes: Sequence[bpy.types.Mesh], index: int, name: str, gap: float) -> None:
    for mesh in meshes:
        if len(mesh.uv_layers) <= index:
            mesh.uv_layers.new(name=name)
        mesh.uv_layers.active_index = index
    with _editing(meshes):
        bpy.ops.uv.smart_project(angle_limit=math.radians(66), correct_aspect=False)
    # A projection folds a spiral over itself. Such triangles become islands of their own.
    positions, uvs, _ = _corners(meshes, index)
    layout = uv.UVTriangles.from_triangles(positions, uvs)
    folded = uv_packing.overlapping_triangles(layout)
    uvs[folded] += 1 + np.random.default_rng(0).uniform(size=(len(folded), 1, 2))
    for mesh, own in zip(meshes, np.split(uvs, np.cumsum([len(mesh.polygons) for mesh in meshes])), strict=False):
        mesh.uv_layers[index].uv.foreach_set("vector", own.astype(np.float32).ravel())
    # With very many islands, the gaps would leave no room for them.
    gap = min(gap, 0.6 / math.sqrt(layout.island_count + len(folded)))
    with _editing(meshes):
        bpy.ops.uv.pack_islands(margin_method="FRACTION", margin=gap / 2, shape_method="AABB", rotate=False)
    for mesh in meshes:
        mesh.uv_layers.active_index, mesh.uv_layers[0].active_render = 0, True


@contextmanager
def _editing(meshes: Sequence[bpy.types.Mesh]) -> Iterator[None]:
    layer = bpy.context.view_layer
    holders = [create_object("", mesh) for mesh in meshes]
    layer.update()
    for obj in layer.objects:
        obj.select_set(obj in holders)
    layer.objects.active = holders[0]
    bpy.context.scene.tool_settings.use_uv_select_sync = True
    bpy.ops.object.mode_set(mode="EDIT")
    try:
        bpy.ops.mesh.reveal()
        bpy.ops.mesh.select_all(action="SELECT")
        yield
    finally:
        bpy.ops.object.mode_set(mode="OBJECT")
        bpy.data.batch_remove(holders)


def _corners(meshes: Sequence[bpy.types.Mesh], index: int) -> tuple[Floats, Floats, Floats]:
    """For each triangle of all the meshes, its positions, its UVs and its area."""
    arrays = [MeshArrays.of(mesh) for mesh in meshes]
    return (
        np.concatenate([each.positions[each.corner_verts] for each in arrays]).reshape(-1, 3, 3),
        np.concatenate([uv.corner_uvs(mesh, index) for mesh in meshes]).reshape(-1, 3, 2),
        np.concatenate([geometry.face_areas(each) for each in arrays]),
    )


def _unfit(layout: uv.UVTriangles) -> Indices:
    faults = (
        uv.degenerate_triangles(layout),
        uv.outside_triangles(layout, 1e-3),
        uv_packing.overlapping_triangles(layout),
    )
    return np.unique(np.concatenate(faults))
