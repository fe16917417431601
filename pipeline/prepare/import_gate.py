"""The other gates see an FBX input through Blender's importer. This one holds the importer against the file."""

from collections.abc import Sequence
from pathlib import Path

import bpy
import numpy as np

from ...idioms.evaluated_mesh import evaluated_mesh
from ...measure.corners import diagonal_of
from ...measure.fbx import Fbx
from ...measure.fbx_pose import standing_vertices
from ...measure.mesh_arrays import MeshArrays
from ..judge.pictures import Worst
from .comparing import worst_gate
from .inventory import unmorphed
from .report import PrepareGate

_MOST_ASTRAY = 1.0  # Percent of the diagonal.
_UNUSED = ("AnimationCurve", "AnimationCurveNode", "Pose", "Video", "Takes", "Normals", "UV", "Edges")


def import_gate(source: Path, objects: Sequence[bpy.types.Object]) -> PrepareGate:
    """`objects` must be as they were imported."""
    given = dict(standing_vertices(Fbx.read(source, skip=_UNUSED)))
    meshes, worst = [obj for obj in objects if obj.type == "MESH" and obj.name in given], Worst()
    percent = diagonal_of(np.concatenate([np.empty((0, 3)), *given.values()])) / 100 or 1.0
    with unmorphed(meshes):
        bpy.context.view_layer.update()
        for obj in meshes:
            with evaluated_mesh(obj) as mesh:
                found = MeshArrays.of(mesh, obj.matrix_world).positions
            if len(found) == len(given[obj.name]):
                gap = float(np.linalg.norm(found - given[obj.name], axis=1).max())
                worst = max(worst, Worst(gap / percent, obj.name), key=lambda each: each.value)
    return worst_gate("import", worst, _MOST_ASTRAY)
