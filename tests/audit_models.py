"""Models with planted defects, for the audit's tests inside Blender."""

from contextlib import contextmanager

import bmesh
import bpy

from witness.pipeline.audit.asset import Asset, Source
from witness.pipeline.audit.auditing import audit_objects
from witness.pipeline.audit.profiles import PROFILES, profile_from

GENERAL = PROFILES["general"]
UV_CHECKS = ("degenerate-uvs", "overlapping-uvs")
# A check that a profile names reports even what is usually meant.
EXACTING = profile_from({"severities": dict.fromkeys(("open-edges", "missing-uvs", *UV_CHECKS), "warning")}, "exacting")


def crate(name="Crate", size=2.0, location=(0, 0, 0)):
    bpy.ops.mesh.primitive_cube_add(size=size, location=location)
    bpy.context.object.name = bpy.context.object.data.name = name
    return bpy.context.object


@contextmanager
def editing(obj):
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    for elements in (mesh.verts, mesh.edges, mesh.faces):
        elements.ensure_lookup_table()
    yield mesh
    mesh.to_mesh(obj.data)
    mesh.free()


def everything():
    return list(bpy.context.scene.objects)


def found(profile=EXACTING, ignoring=()):
    findings = audit_objects(everything(), profile).findings
    return {finding.check: finding.count for finding in findings if finding.check not in ignoring}


def asset():
    return Asset(everything(), EXACTING, Source())


def textured(obj, size=4):
    material = bpy.data.materials.new("Paint")
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    node = material.node_tree.nodes.new("ShaderNodeTexImage")
    node.image = bpy.data.images.new("paint", size, 2)
    shader = next(each for each in material.node_tree.nodes if each.type == "BSDF_PRINCIPLED")
    material.node_tree.links.new(node.outputs["Color"], shader.inputs["Base Color"])
    obj.data.materials.append(material)
    return node.image, shader


def skinned(obj, weights):
    """Vertex 0 has these weights, and the rest one bone."""
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    for index, weight in enumerate(weights):
        rig.data.edit_bones.new(f"b{index}").tail = (index, 0, 1)
        obj.vertex_groups.new(name=f"b{index}").add([0], weight, "REPLACE")
    bpy.ops.object.mode_set(mode="OBJECT")
    obj.vertex_groups[0].add(list(range(1, 8)), 1.0, "REPLACE")
    obj.vertex_groups.new(name="mask").add([0, 1], 0.7, "REPLACE")
    obj.modifiers.new("Skin", "ARMATURE").object = rig
    obj.parent = rig


def edit(change):
    def plant(obj):
        with editing(obj) as mesh:
            change(mesh)

    return plant


def cap_triangle(mesh):
    """A flat triangle along an edge, in a surface that is still closed."""
    face, edge = mesh.edges[0].link_faces[0], mesh.edges[0]
    ends = list(edge.verts)
    bmesh.utils.edge_split(edge, ends[0], 0.5)
    bmesh.utils.face_split(face, *ends)


def export(path):
    operators = {
        ".glb": bpy.ops.export_scene.gltf,
        ".fbx": bpy.ops.export_scene.fbx,
        ".obj": bpy.ops.wm.obj_export,
        ".stl": bpy.ops.wm.stl_export,
        ".ply": bpy.ops.wm.ply_export,
        ".blend": bpy.ops.wm.save_as_mainfile,
        ".gltf": lambda filepath: bpy.ops.export_scene.gltf(filepath=filepath, export_format="GLTF_SEPARATE"),
    }
    operators.get(path.suffix, bpy.ops.wm.usd_export)(filepath=str(path))
    return path
