"""What procedural inputs show, baked on the input's own faces with a square for each triangle.

It shares neither the unwrapping nor the rays of the bake that it is there to check.
"""

from collections.abc import Mapping, Sequence

import bpy
import numpy as np

from ...idioms import exr_bake
from ...idioms.image_pixels import read_pixels
from ...idioms.objects import create_object
from ...measure.corners import diagonal_of
from ...measure.mesh_arrays import Floats, Indices, MeshArrays
from ...measure.srgb import to_srgb
from ...measure.uv import corner_uvs
from .. import attributes
from ..feeds import feeds_of, shader_of, source_of
from ..judge.images import Pixels
from .baking import joined, show
from .workbench import scratch_scene

UV_MAP = "judged cells"
_FIRST = "judged first"
_TEXELS_ACROSS = 320  # The model's diagonal.
_MOST_TEXELS = 1024**2


def triangle_corners(mesh: bpy.types.Mesh) -> Indices:
    """The three corners of each triangle that the mesh is drawn with, face after face."""
    corners = np.arange(3 * (len(mesh.loops) - 2 * len(mesh.polygons)), dtype=np.int32)
    if len(corners) != len(mesh.loops):
        mesh.loop_triangles.foreach_get("loops", corners)
    return corners.reshape(-1, 3)


def bake(
    meshes: Sequence[bpy.types.Object], copies: Mapping[bpy.types.Material, bpy.types.Material], names: Sequence[str]
) -> tuple[dict[str, Pixels], dict[bpy.types.Object, Floats]]:
    """An image for each input that is procedural somewhere, in sRGB but for normals, and the objects' UVs in them."""
    varying = {
        material: {name for name, feed in feeds_of(copy).items() if feed.is_procedural and name in names}
        for material, copy in copies.items()
    }
    objects = [obj for obj in meshes if any(varying.get(slot.material) for slot in obj.material_slots)]
    if not objects:
        return {}, {}
    triangles = [MeshArrays.of(obj.data, obj.matrix_world) for obj in objects]
    shapes = [
        np.nan_to_num(each.positions[each.corner_verts[triangle_corners(obj.data)]], posinf=0, neginf=0)
        for obj, each in zip(objects, triangles, strict=True)
    ]
    uvs, size = _cells(np.concatenate(shapes))
    cells = dict(zip(objects, np.split(uvs, np.cumsum([len(each) for each in shapes])), strict=False))
    with scratch_scene(free_names=False):
        own = {material: copy.copy() for material, copy in copies.items()}
        whole = joined([_loose_triangles(obj, cells[obj], own) for obj in objects])
        image = exr_bake.float_image("Judged", size, size)
        feeds = {copy: (feeds_of(copy), shader_of(copy)) for copy in own.values()}
        baked = {}
        for name in sorted(set().union(*varying.values())):
            for copy, (fed, _) in feeds.items():
                node = copy.node_tree.nodes.new("ShaderNodeBsdfDiffuse" if name == "Normal" else "ShaderNodeEmission")
                if name in fed and fed[name].is_procedural:
                    source = source_of(fed[name].socket if name == "Normal" else fed[name].entry)
                    copy.node_tree.links.new(source, node.inputs["Normal" if name == "Normal" else "Color"])
                copy.cycles.emission_sampling = "NONE"
                show(copy, node)
                exr_bake.set_bake_target(copy, image)
            kind = "NORMAL" if name == "Normal" else "EMIT"
            exr_bake.bake(whole, kind, uv_layer=UV_MAP, margin=2, margin_type="EXTEND")
            pixels = np.nan_to_num(read_pixels(image)).clip(0, 1)
            baked[name] = ((pixels if name == "Normal" else to_srgb(pixels)) * 255 + 0.5).astype(np.uint8)
    return baked, cells


def _cells(triangles: Floats) -> tuple[Floats, int]:
    """UVs that give each triangle a square by its size, and the side of the image. The sides are powers of two, and
    the squares follow a Z curve from the largest down, so they pack without gaps."""
    longest = np.linalg.norm(triangles - np.roll(triangles, 1, axis=1), axis=2).max(axis=1)
    sides = 2 ** np.ceil(np.log2((longest * _TEXELS_ACROSS / (diagonal_of(triangles) or 1)).clip(4, 256))).astype(int)
    while (sides**2).sum() > _MOST_TEXELS and sides.max() > 4:
        sides = np.maximum(sides // 2, 4)
    order = np.argsort(-sides, kind="stable")
    along = np.empty(len(sides), dtype=np.int64)
    along[order] = np.cumsum(sides[order] ** 2) - sides[order] ** 2
    places = np.column_stack([sum((along >> (2 * bit + axis) & 1) << bit for bit in range(16)) for axis in (0, 1)])
    size = int((places + sides[:, None]).max())
    inset = 0.9 + np.array([(0, 0), (1, 0), (0, 1)]) * (sides - 1.6)[:, None, None]
    return (places[:, None] + inset) / size, size


def _loose_triangles(
    obj: bpy.types.Object, cells: Floats, materials: Mapping[bpy.types.Material, bpy.types.Material]
) -> bpy.types.Object:
    """The object with each triangle on its own, and with all that a shader may read from it."""
    old, corners = obj.data, triangle_corners(obj.data).ravel()
    arrays, mesh = MeshArrays.of(old), bpy.data.meshes.new("Judged")
    vertices = arrays.corner_verts[corners]
    points = np.nan_to_num(arrays.positions[vertices], posinf=0, neginf=0)
    mesh.from_pydata(points.tolist(), [], np.arange(len(corners)).reshape(-1, 3).tolist())
    rows = {"POINT": vertices, "CORNER": corners, "FACE": arrays.corner_faces[corners]}
    for each in old.attributes:
        if (
            each.data_type in attributes.FIELDS
            and each.domain in rows
            and each.name not in ("position", "custom_normal")
        ):
            attributes.write(mesh, each.name, attributes.read(old, each.name)[rows[each.domain]], each.data_type)
    if name := old.color_attributes.default_color_name:
        mesh.color_attributes.default_color_name = name
    layers = {layer.name: corner_uvs(old, index)[corners] for index, layer in enumerate(old.uv_layers[:6])}
    # Joining matches UV maps by name, and the first of each part may have any.
    layers |= {_FIRST: next(iter(layers.values()), np.zeros((len(corners), 2))), UV_MAP: cells}
    for name, uvs in layers.items():
        mesh.attributes.new(name, "FLOAT2", "CORNER").data.foreach_set("vector", uvs.astype(np.float32).ravel())
    mesh.uv_layers.active, mesh.uv_layers[_FIRST].active_render = mesh.uv_layers[UV_MAP], True
    normals = np.empty((arrays.corner_count, 3), dtype=np.float32)
    old.corner_normals.foreach_get("vector", normals.ravel())
    mesh.shade_smooth()
    mesh.normals_split_custom_set(np.nan_to_num(normals[corners]).tolist())
    for slot in obj.material_slots:
        mesh.materials.append(materials.get(slot.material))
    mesh.polygons.foreach_set("material_index", attributes.material_indices(old)[arrays.fan_faces])
    made = create_object("Judged", mesh)
    made.matrix_world = obj.matrix_world
    return made
