from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core import ByVersion, Falsifier, Gate, Param, Readings, Witness
from ...idioms.draco_export import DRACO, is_draco_compressed
from ...idioms.evaluated_mesh import evaluated_mesh
from ...idioms.objects import delete_object
from ...measure.glb import Glb
from ...measure.triangles import Triangles
from ...modeling.captions import right, wrong
from ...modeling.markers import wire_over
from ...modeling.studio import Shot
from ...modeling.subjects.supply_crate import fit_out, supply_crate
from ...modeling.wrong_twin import wrong_twin


class GltfExportRoundtrip(Witness):
    """A glTF export keeps the evaluated mesh's positions, normals, UVs and materials.

    Modifiers are left out unless `export_apply` is on. In the file Blender's (x, y, z) is (x, z, -y), baked
    into the vertices with no rotation on the node, and V is 1 - V. The importer undoes both, so a round
    trip alone would hide them: the file is also read without Blender. The exporter splits vertices at seams
    and sorts triangles by material, so triangles are paired by place, never by index.

    A build without the Draco library finishes all the same, so only the file says whether it was compressed.
    From 5.3 `export_apply` leaves the source mesh with a user too many, so that `modifier_apply` then refuses it.
    """

    tags = ("export", "gltf")
    still = "Two green supply crates: the one back from glTF has its bevelled edges; without export_apply they are raw."
    bevel_segments = Param(2, min=1, max=6, help="Segments of the crate's Bevel modifier")

    keywords = Gate("The exporter knows every keyword in use", watches=TypeError)
    triangle_count = Gate("The file has the evaluated mesh's triangles")
    no_rotation = Gate("The node has no rotation", equals=(0, 0, 0, 1), within=1e-6)
    positions = Gate("Positions are (x, z, -y) in the file, and return", within=1e-6)
    # The exporter rounds normals to four places, and the importer packs them into 16 bits.
    normals = Gate("Normals turn with them, and return", within=1e-3)
    uvs = Gate("V is flipped in the file, and returns", within=1e-6)
    materials = Gate("Triangles that changed material", equals=0)
    draco = Gate("A file counts as compressed only if its positions have no plain buffer", sentinel=True)
    users = Gate("The mesh's users after the export", equals=ByVersion({"<5.3": 1, ">=5.3": 2}), sentinel=True)

    old_keyword = Falsifier("Pass export_selected, the old name of use_selection", trips=keywords)
    skip_apply = Falsifier("Leave export_apply off", trips=triangle_count)
    turn_by_hand = Falsifier("Turn the crate to Y-up by hand", trips=no_rotation)
    z_up = Falsifier("Turn export_yup off", trips=positions)
    assume_same_normals = Falsifier("Expect the normals in the file to be in Blender's axes", trips=normals)
    assume_same_v = Falsifier("Expect V in the file as it is in Blender", trips=uvs)
    placeholder_materials = Falsifier("Export placeholders in place of the materials", trips=materials)

    def stage(self) -> bpy.types.Object:
        return supply_crate(self.bevel_segments)

    def measure(self, crate: bpy.types.Object) -> Readings:
        with evaluated_mesh(crate) as mesh:
            source = Triangles.of(mesh)
        if self.turn_by_hand:
            crate.rotation_euler.x = -np.pi / 2

        path = self.folder / "crate.glb"
        options: dict[str, Any] = {
            "export_selected" if self.old_keyword else "use_selection": False,
            "export_apply": not self.skip_apply,
            "export_yup": not self.z_up,
            "export_materials": "PLACEHOLDER" if self.placeholder_materials else "EXPORT",
        }
        with self.keywords.watching():
            bpy.ops.export_scene.gltf(filepath=str(path), export_format="GLB", **options)

        glb = Glb.read(path)
        corners = (glb.corners("Crate", attribute) for attribute in ("POSITION", "NORMAL", "TEXCOORD_0"))
        written = Triangles(next(corners), next(corners), next(corners), np.array(glb.triangle_materials("Crate")))
        yield self.triangle_count.of(len(written), expected=len(source))
        yield self.no_rotation.of(glb.node("Crate").get("rotation", (0, 0, 0, 1)))
        file_uvs = source.uvs if self.assume_same_v else source.uvs * (1, -1) + (0, 1)
        file_normals = source.normals if self.assume_same_normals else y_up(source.normals)
        as_gltf = Triangles(y_up(source.positions), file_normals, file_uvs, source.materials)
        yield from self.compare(written, as_gltf, "in the file")
        yield self.users.of(crate.data.users)

        # Out of the way, so that the imported crate and its materials get their own names back.
        materials = list(crate.data.materials)
        delete_object(crate)
        bpy.data.batch_remove(materials)
        bpy.ops.import_scene.gltf(filepath=str(path))
        imported = Triangles.of(bpy.data.objects["Crate"].data)
        yield self.triangle_count.of(len(imported), expected=len(source), label="imported")
        yield from self.compare(imported, source, "imported")

        bpy.ops.export_scene.gltf(filepath=str(draco := self.folder / "draco.glb"), **DRACO)
        for file in (path, draco):
            glb = Glb.read(file)
            accessor = glb.document["accessors"][glb.primitives("Crate")[0]["attributes"]["POSITION"]]
            yield self.draco.of(is_draco_compressed(file), expected="bufferView" not in accessor, label=file.name)

    def compare(self, found: Triangles, expected: Triangles, label: str) -> Readings:
        paired = found.in_order_of(expected)
        yield self.positions.of(paired.positions, expected.positions, label=label)
        yield self.normals.of(paired.normals, expected.normals, label=label)
        yield self.uvs.of(paired.uvs, expected.uvs, label=label)
        yield self.materials.of(np.count_nonzero(paired.materials != expected.materials), label=label)

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        applied = bpy.data.objects["Crate"]
        (cage,) = wrong_twin(self, "skip_apply", (1.65, 0, 0))
        cage.modifiers.clear()
        cage.modifiers.new("Triangulate", "TRIANGULATE")
        captions = []
        for crate, verdict, apply in ((applied, right, True), (cage, wrong, False)):
            wire_over(crate, 0.0035, (0.9, 0.4, 0.05))
            fit_out(crate)
            crate.rotation_mode = "XYZ"
            crate.rotation_euler.z = -0.4
            captions.append(verdict(crate, f"export_apply={apply}", f"{len(Triangles.of(crate.data))} triangles"))
        return Shot(azimuth=0, elevation=24, captions=captions)


def y_up(vectors: NDArray[Any]) -> NDArray[Any]:
    x, y, z = np.moveaxis(vectors, -1, 0)
    return np.stack([x, z, -y], axis=-1)
