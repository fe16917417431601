"""`prepare` on generated models: bakes, textures, vertex colours and lightmaps, read without Blender."""

import math

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from prepare_support import (
    add_node,
    glb_of,
    gradient,
    prepared,
    shader,
    texels,
    textured,
)
from pytest import approx

from witness.idioms.foreach import read_positions, write_positions
from witness.idioms.principled_material import principled_material
from witness.measure import uv, uv_packing
from witness.measure.fbx import Fbx
from witness.measure.glb import Glb
from witness.measure.srgb import to_linear
from witness.modeling.shapes import box, grid, sphere
from witness.pipeline.prepare import writing


def test_every_channel_follows_its_surface_into_the_atlas(tmp_path):
    material = textured()
    colour = shader(material).inputs["Base Color"].links[0].from_node
    for output, socket in (("Alpha", "Alpha"), ("Color", "Emission Color")):
        material.node_tree.links.new(colour.outputs[output], shader(material).inputs[socket])
    shader(material).inputs["Emission Strength"].default_value = 1
    split = add_node(material, "ShaderNodeSeparateColor", "Green", "Roughness")
    material.node_tree.links.new(split.outputs["Red"], shader(material).inputs["Metallic"])
    add_node(material, "ShaderNodeTexImage", "Color", split.inputs[0], image=gradient("Data", is_data=True))
    for name, height in (("Lower", 0), ("Upper", 0.01)):  # The same UVs twice.
        grid(name, 1, 4, (0, 0, height), material)
    assert prepared(tmp_path, "godot", bake_normals=True, bake_size=128).bake.atlas
    glb = glb_of(tmp_path)
    (written,) = glb.document["materials"]
    pbr = written["pbrMetallicRoughness"]
    for name in ("Lower", "Upper"):
        x, _, z = glb.corners(name, "POSITION").mean(axis=1).T
        old, new = np.column_stack([x + 0.5, 0.5 - z]), glb.corners(name, "TEXCOORD_0").mean(axis=1)
        for texture in (pbr["baseColorTexture"], written["emissiveTexture"]):
            assert to_linear(texels(glb, texture, new, tmp_path)[:, :2]) == approx(old, abs=0.03)
        assert texels(glb, pbr["baseColorTexture"], new, tmp_path)[:, 3] == approx(1 - old[:, 0] / 2, abs=0.03)
        assert texels(glb, pbr["metallicRoughnessTexture"], new, tmp_path)[:, [2, 1]] == approx(old, abs=0.03)


def test_the_normal_map_has_the_ripples_that_decimation_removed(tmp_path):
    sheet = grid("Sheet", 1, 40, material=textured())
    points = read_positions(sheet.data)
    points[:, 2] = 0.01 * np.sin(8 * math.pi * points[:, 0])
    write_positions(sheet.data, points)
    sheet.data.shade_smooth()
    assert not prepared(tmp_path, "godot", budget=8, bake_normals=True, bake_size=64).bake.atlas
    glb, weights = glb_of(tmp_path), np.random.default_rng(0).dirichlet((4, 4, 4), 50)
    position, normal, tangent, uvs = (
        np.concatenate(weights @ glb.corners("Sheet", name)) for name in ("POSITION", "NORMAL", "TANGENT", "TEXCOORD_0")
    )
    x, y, z = (2 * texels(glb, glb.document["materials"][0]["normalTexture"], uvs, tmp_path)[:, :3] - 1).T[..., None]
    shown = x * tangent[:, :3] + y * np.cross(normal, tangent[:, :3]) * tangent[:, 3:] + z * normal
    slope = 0.08 * math.pi * np.cos(8 * math.pi * position[:, 0])
    assert np.abs(-shown[:, 0] / shown[:, 1] - slope).mean() < 0.25 * np.abs(slope).mean()


def test_a_tangent_of_no_length_is_mended(tmp_path, monkeypatch):
    """The exporter writes a few on dense real models, such as ToyCar at half its triangles."""
    export = writing.export

    def export_zeros(objects, path, *given, **settings):
        export(objects, path, *given, **settings)
        tangents = (glb := Glb.read(path)).accessor(glb.primitives("Ball")[0]["attributes"]["TANGENT"])
        path.write_bytes(path.read_bytes().replace(tangents.tobytes(), (tangents * np.float32([0, 0, 0, 1])).tobytes()))

    monkeypatch.setattr(writing, "export", export_zeros)
    sphere("Ball", segments=8, material=textured())
    prepared(tmp_path, "godot", bake_normals=True, bake_size=16)
    normals, tangents = (glb_of(tmp_path).corners("Ball", name)[..., :3] for name in ("NORMAL", "TANGENT"))
    assert np.linalg.norm(np.cross(normals, tangents), axis=2) == approx(1, abs=1e-3)


def test_a_procedural_pattern_stays_where_it_was_before_the_scale_was_applied(tmp_path):
    material = principled_material("Stripes")
    add_node(material, "ShaderNodeTexCoord", "Object", "Base Color")
    tile = grid("Tile", 1, 4, material=material)
    tile.data.transform(Matrix.Translation((0.5, 0.5, 0)))
    tile.scale = (4, 2, 1)
    prepared(tmp_path, "godot", origin="keep", bake_size=64)
    glb = glb_of(tmp_path)
    texture = glb.document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    found = to_linear(texels(glb, texture, glb.corners("Tile", "TEXCOORD_0").mean(axis=1), tmp_path)[:, :2])
    assert found == approx(glb.corners("Tile", "POSITION").mean(axis=1)[:, ::2] / (4, -2), abs=0.03)


@pytest.mark.parametrize("engine", ["godot", "unity"])
@pytest.mark.parametrize("shown", [True, False])
def test_vertex_colours_are_kept_whether_or_not_the_material_shows_them(tmp_path, engine, shown):
    ball = sphere("Ball", segments=12, material=None if shown else textured())
    for vertex, entry in zip(
        ball.data.vertices, ball.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT").data, strict=True
    ):
        entry.color = (abs(vertex.co.z), 0.1, 0.8, 1)
    prepared(tmp_path, engine, budget=80)
    if engine == "godot":
        colours = [name for name in glb_of(tmp_path).primitives("Ball")[0]["attributes"] if name.startswith("COLOR")]
        assert glb_of(tmp_path).corners("Ball", colours[-1])[..., 2] == approx(0.8, abs=0.01)


@pytest.mark.parametrize("see_through", [True, False])
def test_an_fbx_material_uses_its_textures_alpha_only_if_the_model_did(tmp_path, see_through):
    box("Pane", material=(material := textured()))
    if see_through:
        add_node(material, "ShaderNodeTexImage", "Alpha", "Alpha", image=bpy.data.images["Paint colour"])
    prepared(tmp_path, "unity")
    assert len(Fbx.read(tmp_path / "Prop" / "Prop.fbx").objects("Texture")) == 1 + see_through


def test_other_shaders_become_the_nearest_principled(tmp_path):
    material = principled_material("Mixed", (1, 0, 0), roughness=1, specular=0)
    output = next(node for node in material.node_tree.nodes if node.type == "OUTPUT_MATERIAL")
    mix = add_node(material, "ShaderNodeMixShader", 0, output.inputs["Surface"])
    material.node_tree.links.new(shader(material).outputs[0], mix.inputs[1])
    add_node(material, "ShaderNodeBsdfDiffuse", 0, mix.inputs[2]).inputs["Color"].default_value = (0, 0, 1, 1)
    box("Crate", material=material)
    prepared(tmp_path, "godot")
    assert glb_of(tmp_path).document["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] == [0.5, 0, 0.5, 1]


def test_each_lod_has_a_lightmap_with_margins(tmp_path):
    sphere("Ball", material=textured(), segments=16)
    prepared(tmp_path, "godot", lods=(1, 0.3), lightmap_uv=True)
    for glb in (glb_of(tmp_path), glb_of(tmp_path, "Prop_LOD1")):
        layout = uv.UVTriangles.from_triangles(glb.corners("Ball", "POSITION"), glb.corners("Ball", "TEXCOORD_1"))
        assert not len(uv_packing.overlapping_triangles(layout)) and not len(uv.outside_triangles(layout))
        assert uv_packing.least_margin(layout) >= 2 / 512 and uv_packing.coverage(layout) > 0.3
