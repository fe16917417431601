import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Quaternion

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.engine_export import export_fbx, export_glb
from ...measure.fbx import Fbx
from ...measure.glb import Glb
from ...measure.mesh_arrays import Floats, MeshArrays
from ...modeling.captions import right, wrong
from ...modeling.studio import Shot
from ...modeling.subjects.lattice_mast import lattice_mast
from ...pipeline import presets

# Where Blender's X, Y and Z go, one a row.
Y_UP = np.array([(1, 0, 0), (0, 0, -1), (0, 1, 0)])
# What each engine wants of an FBX file: the up axis, the metres in a unit, and so where the axes go.
ENGINES = {"unity": ("Y", 1.0, Y_UP), "godot": ("Y", 1.0, Y_UP), "unreal": ("Z", 0.01, np.eye(3))}


class ExportPresetAxis(Witness):
    """glTF is Y-up and in metres for every engine; only FBX has axes and a unit to choose. Witness's presets obey.

    A glTF file cannot say which way is up, so every reader assumes Y: with `export_yup` off, a mast comes
    back lying down, in Z-up Unreal too. FBX sends Blender's Z to `axis_up` and its Y to `axis_forward`, and says
    so in its header, so it comes back standing either way. The mast is lopsided, so its bounds tell the axes apart.
    """

    tags = ("export", "gltf", "fbx")
    still = "Two radio masts back from glTF files: the one exported with export_yup stands, and the other lies down."
    height = Param(6.0, min=0.5, max=50.0, help="The mast's height, in metres")
    axis_up = Param("Y", choices=("Y", "Z", "-Y"), help="The FBX file's up axis")
    axis_forward = Param("X", choices=("X", "-X"), help="The FBX file's forward axis")

    # Bounds are in heights of the mast.
    standing = Gate("With export_yup it is Y-up, and returns standing", within=1e-5)
    lying = Gate("Without, it is Z-up, and returns lying down", within=1e-5)
    fbx_axes = Gate("FBX has the chosen axes, and returns standing", within=1e-5)
    preset_gltf = Gate("Every engine's glTF is Y-up, in metres", within=1e-5)
    preset_header = Gate("Every engine's FBX declares its up axis and unit")
    preset_fbx = Gate("Its vertices are in those axes and that unit", within=1e-5)

    turn_by_hand = Falsifier("Turn the mesh to Y-up as well", trips=standing)
    same_axis = Falsifier("Export both with export_yup on", trips=lying)
    default_axes = Falsifier("Leave the FBX axes at their defaults", trips=fbx_axes)
    z_up_preset = Falsifier("Give Unreal a Z-up glTF", trips=preset_gltf)
    centimetres = Falsifier("Bake Unreal's centimetres into the glTF", trips=preset_gltf)
    one_fbx = Falsifier("Give every engine Unity's FBX", trips=preset_header)
    global_scale = Falsifier("Convert to Unreal's centimetres again, with global_scale", trips=preset_fbx)

    def stage(self) -> bpy.types.Object:
        return lattice_mast(self.height)

    def measure(self, mast: bpy.types.Object) -> Readings:
        source = MeshArrays.of(mast.data).positions
        if self.turn_by_hand:
            mast.data.transform(Matrix.Rotation(-math.pi / 2, 4, "X"))
        for gate, name, y_up in ((self.standing, "Standing", True), (self.lying, "Lying", False)):
            path, written = self.folder / f"{name}.glb", source @ Y_UP if y_up else source
            export_glb([mast], path, export_yup=y_up or self.same_axis)
            yield gate.of(self.bounds(gltf_points(path)), self.bounds(written), label="in the file")
            bpy.ops.import_scene.gltf(filepath=str(path))
            yield gate.of(self.bounds(imported(name)), self.bounds(written @ Y_UP.T), label="imported")

        path, up, forward = self.folder / "axes.fbx", direction(self.axis_up), direction(self.axis_forward)
        axes = {} if self.default_axes else {"axis_up": self.axis_up, "axis_forward": self.axis_forward}
        export_fbx([mast], path, **axes)
        fbx, written = Fbx.read(path), source @ np.array([np.cross(forward, up), forward, up])
        metres = fbx.world_vertices("Mast") * fbx.unit_scale / 100
        yield self.fbx_axes.of(self.bounds(metres), self.bounds(written), label="in the file")
        bpy.ops.import_scene.fbx(filepath=str(path))
        yield self.fbx_axes.of(self.bounds(imported("From FBX")), self.bounds(source), label="imported")

        for engine in presets.PRESETS:
            yield from self.preset(engine, mast, source)

    def preset(self, engine: str, mast: bpy.types.Object, source: Floats) -> Readings:
        preset, (up, unit, axes) = presets.PRESETS["unity" if self.one_fbx else engine], ENGINES[engine]
        if engine == "unreal" and self.z_up_preset:
            preset = replace(preset, gltf={"export_yup": False})
        if engine == "unreal" and self.global_scale:
            preset = replace(preset, fbx={**preset.fbx, "global_scale": 100})
        if engine == "unreal" and self.centimetres:
            mast.data.transform(Matrix.Scale(100, 4))
        presets.export([mast], path := self.folder / f"{engine}.glb", preset)
        yield self.preset_gltf.of(self.bounds(gltf_points(path)), self.bounds(source @ Y_UP), label=engine)

        presets.export([mast], path := self.folder / f"{engine}.fbx", preset)
        fbx = Fbx.read(path)
        yield self.preset_header.of((fbx.axes[0], fbx.unit_scale / 100), (up, unit), label=engine)
        yield self.preset_fbx.of(
            self.bounds(fbx.world_vertices("Mast") * unit), self.bounds(source @ axes), label=engine
        )

    def bounds(self, points: Floats) -> Floats:
        return np.array([points.min(axis=0), points.max(axis=0)]) / self.height

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        objects, height = bpy.data.objects, self.height
        objects["Mast"].hide_render = objects["From FBX"].hide_render = True
        lowest = MeshArrays.of(objects["Lying"].data, objects["Lying"].matrix_world).positions[:, 2].min()
        objects["Lying"].location = (0.5 * height, 1.45 * height, -lowest)
        captions = [
            right(objects["Standing"], "Y up", "export_yup=True"),
            wrong(objects["Lying"], "Z up", "export_yup=False"),
        ]
        return Shot(azimuth=65, elevation=14, captions=captions)


def direction(axis: str) -> Floats:
    return np.eye(3)["XYZ".index(axis[-1])] * (-1 if axis[0] == "-" else 1)


def gltf_points(path: Path) -> Floats:
    """Through the node, so that a turn or a scale left there counts too."""
    glb = Glb.read(path)
    node = glb.node("Mast")
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    matrix = Matrix.LocRotScale(node.get("translation"), Quaternion((w, x, y, z)), node.get("scale"))
    return MeshArrays.from_triangles(glb.corners("Mast", "POSITION")).transformed(matrix).positions


def imported(name: str) -> Floats:
    """Rename the mast that was just imported, and give its vertices in the world."""
    mast = bpy.data.objects["Mast.001"]
    mast.name = name
    bpy.context.view_layer.update()
    return MeshArrays.of(mast.data, mast.matrix_world).positions
