"""A skinned mesh in a binary glTF file, read and posed by the format's own rules."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .glb import Glb
from .glb_pose import joint_matrices, world_matrices
from .skinning import SkinWeights, linear_blend


@dataclass(frozen=True)
class GlbSkin:
    """The mesh of one node, all its primitives in a row, in the file's axes."""

    glb: Glb
    node_name: str

    @property
    def joint_names(self) -> list[str]:
        """Empty if the node has no skin."""
        return [self.glb.document["nodes"][joint].get("name", "") for joint in self._skin["joints"]]

    def positions(self) -> NDArray[Any]:
        return self._attribute("POSITION")

    def weights(self) -> SkinWeights:
        """From every set of four slots."""
        sets = range(sum(name.startswith("JOINTS_") for name in self.glb.primitives(self.node_name)[0]["attributes"]))
        joints, values = (np.hstack([self._attribute(f"{kind}_{n}") for n in sets]) for kind in ("JOINTS", "WEIGHTS"))
        return SkinWeights.from_slots(self.joint_names, joints, values)

    def final_pose(self) -> NDArray[Any]:
        """The vertices in the scene's space, with every animation at its last key."""
        nodes = [dict(node) for node in self.glb.document["nodes"]]
        for animation in self.glb.document.get("animations", []):
            for channel in animation["channels"]:
                sampler, target = animation["samplers"][channel["sampler"]], channel["target"]
                # A cubic key is three elements: a tangent, the value, a tangent.
                last = -2 if sampler.get("interpolation") == "CUBICSPLINE" else -1
                nodes[target["node"]][target["path"]] = self.glb.accessor(sampler["output"])[last]
        moves = joint_matrices(self.glb, self._skin, world_matrices(nodes))
        return linear_blend(self.positions(), self.weights(), dict(zip(self.joint_names, moves, strict=True)))

    @property
    def _skin(self) -> Any:
        node = self.glb.node(self.node_name)
        return self.glb.document["skins"][node["skin"]] if "skin" in node else {"joints": []}

    def _attribute(self, name: str) -> NDArray[Any]:
        parts = self.glb.primitives(self.node_name)
        return np.concatenate([self.glb.accessor(part["attributes"][name]) for part in parts])
