from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core import Falsifier, Gate, Param, Readings, Witness
from ...idioms.foreach import read_positions
from ...idioms.limit_weights import limit_influences, normalise_weights
from ...measure.skinning import SkinWeights, bone_matrices, linear_blend
from ...modeling import rigging
from ...modeling.attribute_paint import paint_vertices
from ...modeling.captions import right, wrong
from ...modeling.studio import Shot
from ...modeling.subjects.robot_arm import BONES, robot_arm

MASK_WEIGHT = 0.5


class VertexWeightLimit(Witness):
    """Keeping each vertex's four heaviest bones and renormalising fits a skin to an engine, and holds its pose.

    The Armature modifier divides by the total weight itself, so a skin that was pruned and not renormalised
    looks right in Blender: only the sums show it. Groups that are not bones, such as masks, must stay out of
    both steps. A vertex that loses a share d of its weight moves at most d times the greatest distance between
    the places where two bones would put it.
    """

    tags = ("animation", "skinning", "engines")
    still = "Two robot arms in the same pose: a green one pruned to four bones on each vertex, and a red one with six."
    limit = Param(4, min=1, max=5, help="Bones that a vertex may keep")
    leak = Param(0.08, min=0.01, max=0.5, help="The pull of other bones on a part, against 1 for its own")

    mask_kept = Gate("A group that is no bone keeps its weights", equals=MASK_WEIGHT)
    influences = Gate("Every vertex is down to the limit")
    sums = Gate("Every vertex's weights sum to 1", equals=1, within=1e-6)
    skinned = Gate("The modifier agrees with skinning from the mesh's own weights", within=1e-5)
    pose_holds = Gate("No vertex moves further than its lost weight allows", at_most=...)

    every_group = Falsifier("Take every vertex group for a bone", trips=mask_kept)
    skip_prune = Falsifier("Never prune", trips=influences)
    skip_renormalise = Falsifier("Prune and never renormalise", trips=sums)
    forget_rest = Falsifier("Skin by the pose matrices, without undoing the rest pose", trips=skinned)
    keep_first = Falsifier("Keep the first groups in place of the heaviest", trips=pose_holds)

    def stage(self) -> bpy.types.Object:
        arm = robot_arm("Arm", self.leak)
        arm.vertex_groups.new(name="Mask").add(range(len(arm.data.vertices)), MASK_WEIGHT, "REPLACE")
        return arm

    def measure(self, arm: bpy.types.Object) -> Readings:
        rig, before = arm.parent, rigging.posed_positions(arm)
        lost = np.sort(SkinWeights.of(arm).table(BONES), axis=1)[:, : -self.limit].sum(axis=1)

        if self.keep_first:
            for name in BONES[self.limit :]:
                arm.vertex_groups.remove(arm.vertex_groups[name])
        bones = arm.vertex_groups.keys() if self.every_group else [b.name for b in rig.data.bones if b.use_deform]
        if not self.skip_prune:
            limit_influences(arm, bones, self.limit)
        if not self.skip_renormalise:
            normalise_weights(arm, bones)

        yield self.mask_kept.of(SkinWeights.of(arm).table(["Mask"]))
        weights = SkinWeights.deforming(arm)
        yield self.influences.of(weights.influence_counts(), expected=self.limit)
        yield self.sums.of(weights.sums())

        rest, after = read_positions(arm.data), rigging.posed_positions(arm)
        moves = {b.name: np.array(b.matrix) for b in rig.pose.bones} if self.forget_rest else bone_matrices(rig, arm)
        yield self.skinned.of(after, expected=linear_blend(rest, weights, moves))
        yield self.pose_holds.of(np.linalg.norm(after - before, axis=1), expected=lost * spread(rest, moves))

    def dress(self, readings: Mapping[str, Any]) -> Shot:
        captions = []
        for arm, x, verdict in ((bpy.data.objects["Arm"], 0.0, right), (robot_arm("Unpruned", self.leak), 3.2, wrong)):
            counts = SkinWeights.deforming(arm).influence_counts()
            paint_vertices(arm, np.where(counts[:, None] > self.limit, (0.7, 0.06, 0.04), (0.1, 0.5, 0.16)))
            arm.parent.location.x = x
            captions.append(
                verdict(arm, f"{counts.max()} bones a vertex", "pruned" if verdict is right else "unpruned")
            )
        return Shot(azimuth=0, elevation=12, captions=captions)


def spread(rest: NDArray[Any], moves: Mapping[str, NDArray[Any]]) -> NDArray[Any]:
    """For each vertex, the greatest distance between the places where two bones would put it."""
    places = np.array([rest @ move[:3, :3].T + move[:3, 3] for move in moves.values()])
    return np.asarray(np.linalg.norm(places[:, None] - places, axis=3).max(axis=(0, 1)))
