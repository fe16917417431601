"""What the audit looks for. Adding a check is adding an entry here, with the finder and the repair that it names."""

import itertools
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..roles import COLLIDER, RENDER
from .check import AuditCheck, LazyModule, MeshFix, ObjectFix
from .misread_checks import MISREAD

if TYPE_CHECKING:
    from . import find_contents, find_placement, find_surface, find_topology, mesh_repairs, object_repairs, unmeant
else:
    find_contents, find_placement = LazyModule("find_contents"), LazyModule("find_placement")
    find_surface, find_topology = LazyModule("find_surface"), LazyModule("find_topology")
    unmeant = LazyModule("unmeant")
    mesh_repairs, object_repairs = LazyModule("mesh_repairs"), LazyModule("object_repairs")

_CHECKS = (
    AuditCheck(
        "non-finite-vertices",
        "vertex that is not finite",
        "vertices that are not finite",
        "A coordinate is NaN or infinite, which wrecks bounds, physics and bakes. Move or delete the vertex.",
        in_mesh=find_topology.non_finite_vertices,
        in_asset=find_contents.non_finite_in_file,
    ),
    AuditCheck(
        "discarded-faces",
        "face dropped on import",
        "faces dropped on import",
        "The file has faces that repeat a vertex or another face, or name a vertex that it lacks. Export it again.",
        in_asset=find_contents.discarded_faces,
    ),
    AuditCheck(
        "ngons",
        "n-gon",
        "n-gons",
        "Each program cuts a face of more than four corners in its own way. Triangulate it.",
        "Triangulate the n-gons",
        in_mesh=find_topology.ngons,
        fix=MeshFix(mesh_repairs.triangulate),
    ),
    AuditCheck(
        "loose-vertices",
        "loose vertex",
        "loose vertices",
        "A vertex on no edge is never drawn, but can widen the bounds. Delete it.",
        "Delete the loose vertices",
        in_mesh=find_topology.loose_vertices,
        in_asset=find_contents.loose_in_file,
        fix=MeshFix(mesh_repairs.delete_vertices),
    ),
    AuditCheck(
        "loose-edges",
        "loose edge",
        "loose edges",
        "An edge of no face is dropped, or drawn as a line. Delete it.",
        "Delete the loose edges",
        in_mesh=find_topology.loose_edges,
        fix=MeshFix(mesh_repairs.delete_edges),
    ),
    AuditCheck(
        "doubled-vertices",
        "doubled vertex",
        "doubled vertices",
        "Vertices at one place break smooth shading, and tear apart under decimation. Merge them by distance.",
        "Merge the doubled vertices, except where that would join closed parts or over-share an edge",
        in_mesh=find_topology.doubled_vertices,
        fix=MeshFix(mesh_repairs.merge_doubles, mesh_repairs.can_merge, merges_vertices=True),
    ),
    AuditCheck(
        "open-edges",
        "open edge",
        "open edges",
        "An edge of one face is the rim of a hole, through which the inside shows. Fill it, unless it is meant.",
        in_mesh=find_topology.open_edges,
        unmeant=unmeant.holes_in_sight,
    ),
    AuditCheck(
        "overshared-edges",
        "over-shared edge",
        "over-shared edges",
        "At an edge of three faces or more, inside and outside are undefined. Delete the inner faces.",
        in_mesh=find_topology.overshared_edges,
    ),
    AuditCheck(
        "zero-area-faces",
        "zero-area face",
        "zero-area faces",
        "A face of no area has no normal, and spoils shading and tangents. Dissolve it.",
        "Dissolve the faces of no area",
        in_mesh=find_topology.zero_area_faces,
        fix=MeshFix(mesh_repairs.dissolve_degenerate, merges_vertices=True),
    ),
    AuditCheck(
        "duplicate-faces",
        "duplicate face",
        "duplicate faces",
        "Faces with the same corners flicker. Delete one, and use a two-sided material if the back must show.",
        in_mesh=find_topology.duplicate_faces,
    ),
    AuditCheck(
        "mixed-winding",
        "edge of mixed winding",
        "edges of mixed winding",
        "One of the edge's two faces is flipped, and shows as a hole where back faces are culled.",
        "Flip the faces that disagree with their neighbours",
        in_mesh=find_topology.mixed_winding,
        fix=MeshFix(mesh_repairs.unify_winding, flips_faces=True),
    ),
    AuditCheck(
        "inward-winding",
        "inside-out shell",
        "inside-out shells",
        "The shell faces inward, so an engine draws its far side. Flip its normals.",
        "Turn the inside-out shells outward",
        in_mesh=find_topology.inward_winding,
        unmeant=unmeant.not_an_outline,
        fix=MeshFix(mesh_repairs.flip, flips_faces=True),
    ),
    AuditCheck(
        "buried-shells",
        "buried shell",
        "buried shells",
        "The shell lies wholly inside an opaque one, so it costs triangles and is not seen. Delete it.",
        in_asset=find_placement.buried_shells,
    ),
    AuditCheck(
        "unapplied-scale",
        "unapplied scale",
        "unapplied scales",
        "Children, physics and lightmaps inherit the scale. Apply it.",
        "Apply the scale",
        in_asset=find_placement.unapplied_scale,
        fix=ObjectFix(object_repairs.apply_scale, object_repairs.can_transform),
    ),
    AuditCheck(
        "negative-scale",
        "negative scale",
        "negative scales",
        "A mirrored object turns inside out in some importers and colliders. Apply the scale and flip the normals.",
        "Apply the scale, keeping the faces outward",
        in_asset=find_placement.negative_scale,
        fix=ObjectFix(object_repairs.apply_scale, object_repairs.can_transform),
    ),
    AuditCheck(
        "implausible-scale",
        "implausible size",
        "implausible sizes",
        "The model was probably made in other units. Scale it to metres.",
        in_asset=find_placement.implausible_scale,
    ),
    AuditCheck(
        "origin",
        "misplaced origin",
        "misplaced origins",
        "An engine places and turns the model about its origin. Put that at the model's base.",
        "Move the origin, leaving the model where it is",
        in_asset=find_placement.origin,
        fix=ObjectFix(object_repairs.move_origin, object_repairs.can_transform),
    ),
    AuditCheck(
        "missing-uvs",
        "mesh without UVs",
        "meshes without UVs",
        "Textures, tangents and lightmaps need UVs. Unwrap the mesh.",
        in_asset=find_contents.missing_uvs,
        unmeant=unmeant.read_by_a_texture,
    ),
    AuditCheck(
        "degenerate-uvs",
        "face of no UV area",
        "faces of no UV area",
        "The face shows one point or line of its texture: right for a palette, wrong for a normal map or a bake.",
        in_mesh=find_surface.degenerate_uvs,
        unmeant=unmeant.under_a_normal_map,
        mesh_kind=RENDER,
    ),
    AuditCheck(
        "overlapping-uvs",
        "face with overlapping UVs",
        "faces with overlapping UVs",
        "The faces share texels: right for a tiled or mirrored texture, wrong for a bake or for painting.",
        in_mesh=find_surface.overlapping_uvs,
        mesh_kind=RENDER,
    ),
    AuditCheck(
        "lightmap-overlap",
        "overlapping lightmap face",
        "overlapping lightmap faces",
        "In a lightmap every face needs texels of its own, inside the unit square. Pack the layer again.",
        in_mesh=find_surface.lightmap_overlap,
        unmeant=unmeant.in_a_lightmap,
        mesh_kind=RENDER,
    ),
    AuditCheck(
        "lightmap-margin",
        "crowded lightmap island",
        "crowded lightmap islands",
        "Light bleeds between islands that lie too close. Pack the layer with a wider margin.",
        in_mesh=find_surface.lightmap_margin,
        unmeant=unmeant.in_a_lightmap,
        mesh_kind=RENDER,
    ),
    AuditCheck(
        "too-many-weights",
        "vertex with too many weights",
        "vertices with too many weights",
        "The engine drops the weakest bones, so the skin moves otherwise than here. Limit the total.",
        "Keep each vertex's strongest weights, and normalise them",
        in_mesh=find_surface.too_many_weights,
        mesh_kind=RENDER,
        fix=MeshFix(mesh_repairs.settle_weights),
    ),
    AuditCheck(
        "unnormalised-weights",
        "vertex with unnormalised weights",
        "vertices with unnormalised weights",
        "A vertex's bone weights must total 1. Normalise them, and paint the vertices that have none.",
        "Normalise the bone weights",
        in_mesh=find_surface.unnormalised_weights,
        mesh_kind=RENDER,
        fix=MeshFix(mesh_repairs.settle_weights, mesh_repairs.has_weights),
    ),
    AuditCheck(
        "missing-textures",
        "missing texture",
        "missing textures",
        "The file is absent or is no picture. Put it where the model names it, or pack it.",
        in_asset=find_contents.missing_textures,
    ),
    AuditCheck(
        "oversized-textures",
        "oversized texture",
        "oversized textures",
        "The texture takes more memory than the profile allows. Scale it down.",
        in_asset=find_contents.oversized_textures,
    ),
    AuditCheck(
        "empty-material-slots",
        "empty material slot",
        "empty material slots",
        "The slot's faces get the engine's default material. Fill the slot or remove it.",
        "Remove the empty slots that no face uses",
        in_mesh=find_surface.empty_material_slots,
        mesh_kind=RENDER,
        fix=ObjectFix(object_repairs.remove_idle_slots, object_repairs.has_idle_slots),
    ),
    *MISREAD,
    AuditCheck(
        "default-names",
        "default name",
        "default names",
        "Names that a program made up collide in a project and tell nobody anything. Rename.",
        in_asset=find_contents.default_names,
    ),
    AuditCheck(
        "engine-names",
        "misleading name",
        "misleading names",
        "The engine's importer takes some names for orders, and ignores those of other engines. Rename.",
        in_asset=find_contents.engine_names,
    ),
    AuditCheck(
        "triangle-budget",
        "triangle",
        "triangles",
        "The model draws more triangles than the budget. Decimate it.",
        in_asset=find_contents.triangle_budget,
    ),
    AuditCheck(
        "material-budget",
        "material",
        "materials",
        "Each material is a draw call. Merge some into an atlas.",
        in_asset=find_contents.material_budget,
    ),
    AuditCheck(
        "collider-budget",
        "collider piece",
        "collider pieces",
        "Each piece is tested on every contact. Use fewer.",
        in_asset=find_contents.collider_budget,
    ),
    AuditCheck(
        "collider-triangles",
        "collider triangle",
        "collider triangles",
        "The engine simplifies or refuses a convex collider this dense. Make the hull from a coarser mesh.",
        in_mesh=find_topology.collider_triangles,
        mesh_kind=COLLIDER,
    ),
    AuditCheck(
        "collider-shape",
        "unfit collider",
        "unfit colliders",
        "A convex collider must be closed and convex, or the engine makes another shape of it. Split it into hulls.",
        in_mesh=find_topology.collider_shape,
        mesh_kind=COLLIDER,
    ),
)
CHECKS = {check.name: check for check in _CHECKS}
# Okabe and Ito's colours, which stay apart for most colour-blind people, and a few more for a crowded picture.
_COLOURS = ("d55e00", "0072b2", "e69f00", "009e73", "cc79a7", "56b4e9", "f0e442", "7b2fbe", "e6194b", "8c564b")
# These would paint over most of a model that tiles or mirrors its texture.
_NOT_MARKED = ("degenerate-uvs", "overlapping-uvs", "lightmap-overlap", "lightmap-margin", "empty-material-slots")


def mark_colours(checks: Iterable[str]) -> dict[str, str]:
    """The colour in the picture of each check that found elements. UVs are marked only if nothing else is."""
    found = list(dict.fromkeys(checks))
    marked = [check for check in found if check not in _NOT_MARKED] or found
    return dict(zip(marked, itertools.cycle(_COLOURS)))
