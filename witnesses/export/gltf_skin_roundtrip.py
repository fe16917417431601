from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from mathutils.kdtree import KDTree
from numpy.typing import NDArray

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.foreach import read_positions
from ...measure.glb import Glb
from ...measure.glb_skin import GlbSkin
from ...measure.skinning import SkinWeights
from ...modeling import rigging
from ...modeling.captions import Caption
from ...modeling.studio import Shot
from ...modeling.subjects.lizard import key_curl, lizard

POSED_FRAME = 2
FROM_Y_UP = np.array([(1, 0, 0), (0, 0, 1), (0, -1, 0)])


class GltfSkinRoundtrip(Witness):
    """A glTF export keeps a skin's bones and weights, and the skin deforms as it did in Blender.

    The exporter splits and reorders vertices, so pair them by their rest positions. It keeps four weights a
    vertex and renormalises them. If the mesh's parent is an armature, it takes that one for the skin, whatever
    the modifier says. With no parent it warns, and finds the modifier's armature even beside a second one.
    The file is posed here by the format's own rules, without Blender, and then again by the importer.
    """

    tags = ("export", "gltf", "skinning")
    still = "Two green lizards with orange crests in the same curled pose: one as rigged, one back from a glTF file."
    influences = Param(4, min=1, max=4, help="Bones on each vertex")
    curl = Param(28.0, min=5.0, max=60.0, help="The turn of each joint of the tail, in degrees")

    joints = Gate("Names that are a bone of the rig or a joint of the skin, but not both", equals=0)
    sums = Gate("In the file, each vertex's weights sum to 1", equals=1, within=1e-6, sentinel=True)
    paired = Gate("Each vertex has a partner at its rest position", within=1e-5)
    weights = Gate("Each has its partner's weights", within=1e-6)
    deformation = Gate("Posed, each is where its partner is", within=1e-4)
    unparented = Gate("The same count for a mesh with no parent, beside a second armature", equals=0, sentinel=True)

    skins_off = Falsifier("Turn export_skins off", trips=joints)
    wrong_parent = Falsifier("Parent the mesh to a second armature, and not to its own", trips=joints)
    pair_by_index = Falsifier("Expect the vertices in the order they had", trips=paired)
    six_influences = Falsifier("Give each vertex six bones", trips=weights)
    animations_off = Falsifier("Turn export_animations off, and expect the pose all the same", trips=deformation)

    def stage(self) -> bpy.types.Object:
        spare = rigging.armature("A Spare Rig", [rigging.Bone("Spare", (0, 2, 0), (0, 2, 1))])
        skin = lizard("Lizard", 6 if self.six_influences else self.influences)
        key_curl(skin.parent, 0, frame=1)
        key_curl(skin.parent, self.curl, frame=POSED_FRAME)
        if self.wrong_parent:
            skin.parent = spare
        bpy.context.scene.frame_set(POSED_FRAME)
        return skin

    def export(self, name: str, **options: Any) -> GlbSkin:
        bpy.ops.export_scene.gltf(filepath=str(self.folder / name), export_format="GLB", **options)
        return GlbSkin(Glb.read(self.folder / name), "Lizard")

    def measure(self, skin: bpy.types.Object) -> Readings:
        rig = skin.modifiers["Armature"].object
        bones = rig.data.bones.keys()
        rest, table, posed = read_positions(skin.data), SkinWeights.of(skin).table(bones), rigging.posed_positions(skin)

        def compare(its_rest: NDArray[Any], weights: SkinWeights, its_pose: NDArray[Any], label: str) -> Readings:
            theirs = np.arange(len(rest)) if self.pair_by_index else nearest(its_rest, rest)
            yield self.paired.of(its_rest[theirs], expected=rest, label=f"{label}, none lost")
            ours = nearest(rest, its_rest)
            yield self.paired.of(its_rest, expected=rest[ours], label=f"{label}, none added")
            yield self.weights.of(weights.table(bones), expected=table[ours], label=label)
            yield self.deformation.of(its_pose, expected=posed[ours], label=label)

        file = self.export("lizard.glb", export_skins=not self.skins_off, export_animations=not self.animations_off)
        yield self.joints.of(len({*file.joint_names} ^ {*bones}), label="in the file")
        yield self.sums.of(file.weights().sums())
        yield from compare(file.positions() @ FROM_Y_UP, file.weights(), file.final_pose() @ FROM_Y_UP, "in the file")

        skin.parent = None
        orphan = self.export("orphan.glb", export_animations=False)
        yield self.unparented.of(len({*orphan.joint_names} ^ {*bones}))

        skin.parent, skin.name = rig, "Original"  # Out of the way, so that the import gets the name.
        bpy.ops.import_scene.gltf(filepath=str(self.folder / "lizard.glb"))
        back = bpy.data.objects["Lizard"]
        bpy.context.scene.frame_set(POSED_FRAME)
        yield self.joints.of(len({*back.find_armature().data.bones.keys()} ^ {*bones}), label="imported")
        yield from compare(read_positions(back.data), SkinWeights.of(back), rigging.posed_positions(back), "imported")

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        for obj in bpy.data.objects:
            obj.hide_render = True
        captions = []
        for name, text, x in (("Original", "As rigged", -1.9), ("Lizard", "Back from glTF", 1.9)):
            posed = rigging.snapshot(bpy.data.objects[name], (x, 0, 0))
            posed.rotation_euler.z = -1.0
            captions.append(Caption(posed, text))
        return Shot(azimuth=0, elevation=48, captions=captions)


def nearest(points: NDArray[Any], queries: NDArray[Any]) -> list[int]:
    """For each query, the index of the nearest point."""
    tree = KDTree(len(points))
    for index, point in enumerate(points.tolist()):
        tree.insert(point, index)
    tree.balance()
    return [tree.find(query)[1] for query in queries.tolist()]
