from collections.abc import Mapping
from typing import Any

import bpy

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.objects import create_object
from ...modeling.captions import Caption
from ...modeling.studio import Shot
from ...modeling.subjects.game_controller import add_controls, controller_cage


class DepsgraphExport(Witness):
    """`obj.data` is the cage. What the object shows, and what an exporter writes, is the evaluated mesh.

    Get it with `obj.evaluated_get(depsgraph).to_mesh()`, and free it with `to_mesh_clear()` on that same
    evaluated object. Each level of Catmull-Clark adds a vertex to every edge and face, and makes a quad of
    every corner, so the counts follow from the cage's. The OBJ exporter takes the viewport's levels.
    """

    tags = ("modifiers", "export")
    still = "A game controller twice: the blocky cage that obj.data holds, and the smooth mesh that is exported."
    levels = Param(2, min=1, max=4, help="Viewport levels of the Subdivision modifier")

    counts = Gate("The evaluated mesh has the Catmull-Clark vertices, edges and faces")
    freed = Gate("After to_mesh_clear the mesh is gone", raises=ReferenceError)
    cage_kept = Gate("The object's own mesh is still the cage")
    in_file = Gate("The OBJ file has the evaluated vertices and faces")
    reimported = Gate("Imported again, it has the evaluated counts", sentinel=True)

    read_original = Falsifier("Call to_mesh on the original object", trips=counts)
    clear_original = Falsifier("Call to_mesh_clear on the original object", trips=freed)
    apply_modifier = Falsifier("Apply the modifier in order to export its result", trips=cage_kept)
    no_modifiers = Falsifier("Export without applying modifiers", trips=in_file)
    render_levels = Falsifier("Export as for a render, which has levels of its own", trips=in_file)

    def stage(self) -> bpy.types.Object:
        body = controller_cage("Controller")
        subdivision = body.modifiers.new("Subdivision", "SUBSURF")
        subdivision.levels, subdivision.render_levels = self.levels, self.levels + 1
        return body

    def measure(self, body: bpy.types.Object) -> Readings:
        cage = vertices, edges, faces = counts_of(body.data)
        corners = len(body.data.loops)
        for _ in range(self.levels):
            vertices, edges, faces, corners = vertices + edges + faces, 2 * edges + corners, corners, 4 * corners

        owner = body if self.read_original else body.evaluated_get(bpy.context.evaluated_depsgraph_get())
        mesh = owner.to_mesh()
        yield self.counts.of(counts_of(mesh), expected=(vertices, edges, faces))
        (body if self.clear_original else owner).to_mesh_clear()
        with self.freed.watching():
            counts_of(mesh)
        if self.apply_modifier:
            with bpy.context.temp_override(object=body):
                bpy.ops.object.modifier_apply(modifier="Subdivision")
        yield self.cage_kept.of(counts_of(body.data), expected=cage)

        path = self.folder / "controller.obj"
        bpy.ops.wm.obj_export(
            filepath=str(path),
            apply_modifiers=not self.no_modifiers,
            export_eval_mode="DAG_EVAL_RENDER" if self.render_levels else "DAG_EVAL_VIEWPORT",
        )
        kinds = [line.partition(" ")[0] for line in path.read_text(encoding="utf-8").splitlines()]
        yield self.in_file.of((kinds.count("v"), kinds.count("f")), expected=(vertices, faces))

        bpy.ops.wm.obj_import(filepath=str(path))
        imported = bpy.context.selected_objects[0]
        imported.name = "Exported"
        yield self.reimported.of(counts_of(imported.data), expected=(vertices, edges, faces))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        cage, exported = bpy.data.objects["Controller"], bpy.data.objects["Exported"]
        cage.modifiers.clear()
        exported.data.materials[0] = cage.data.materials[0]
        captions = []
        for x, body, text in ((-2.0, cage, "obj.data"), (2.0, exported, "Evaluated")):
            stand = body.parent = create_object("Stand", None, (x, 0, 0))
            add_controls(stand)
            captions.append(Caption(body, text, f"{len(body.data.polygons)} faces"))
        return Shot(azimuth=0, elevation=52, captions=captions)


def counts_of(mesh: bpy.types.Mesh) -> tuple[int, int, int]:
    return len(mesh.vertices), len(mesh.edges), len(mesh.polygons)
