"""Cleaning an imported or generated mesh, so that it can be decimated without tearing."""

from collections.abc import Sequence

import bmesh
import bpy
import numpy as np


def clean_mesh(mesh: bpy.types.Mesh, distance: float, layers: Sequence[int] | None = None) -> None:
    """Weld open edges within `distance`, triangulate, and delete what is loose, of no area or not finite.

    glTF splits vertices at every UV and normal seam, and Decimate would tear the mesh along them. UVs belong to
    corners, so welding keeps them. With `layers`, a number for each vertex, only equal numbers are welded.
    """
    positions = np.empty((len(mesh.vertices), 3), dtype=np.float32)
    mesh.vertices.foreach_get("co", positions.ravel())
    bm = bmesh.new()
    try:
        bm.from_mesh(mesh)
        verts, finite = list(bm.verts), np.asarray(np.isfinite(positions).all(axis=1))
        # Closed shells that merely touch stay apart.
        rims: dict[int, list[bmesh.types.BMVert]] = {}
        for index, vert in enumerate(verts):
            if vert.is_boundary and finite[index]:
                rims.setdefault(layers[index] if layers else 0, []).append(vert)
        # Every operator goes through the whole mesh, even when it is given nothing to do.
        if not finite.all():
            bmesh.ops.delete(bm, geom=[verts[index] for index in np.flatnonzero(~finite)], context="VERTS")
        for rim in rims.values():
            bmesh.ops.remove_doubles(bm, verts=rim, dist=distance)
        if len(mesh.loops) > 3 * len(mesh.polygons):
            bmesh.ops.triangulate(bm, faces=bm.faces[:], quad_method="FIXED", ngon_method="BEAUTY")
        # Deleting a sliver would leave a slit. Dissolving it closes the gap.
        bmesh.ops.dissolve_degenerate(bm, edges=bm.edges[:], dist=distance)
        if polygons := [face for face in bm.faces if len(face.verts) > 3]:
            bmesh.ops.triangulate(bm, faces=polygons)
        if wires := [edge for edge in bm.edges if edge.is_wire]:
            bmesh.ops.delete(bm, geom=wires, context="EDGES")
        if loose := [vert for vert in bm.verts if not vert.link_edges]:
            bmesh.ops.delete(bm, geom=loose, context="VERTS")
        bm.to_mesh(mesh)
    finally:
        bm.free()
    mesh.update()
