"""Joints that no vertex follows. Converters bind them anyhow, often at another scale than the rest of their skin."""

import numpy as np

from ..measure.glb import Glb, GlbWriter
from ..measure.glb_pose import world_matrices
from ..measure.mesh_arrays import Floats


def binds_at_several_scales(glb: Glb) -> bool:
    """A bone has no scale at rest, so no armature can take such a bind pose."""
    return any(_differ(list(_binds(glb, skin).values())) for skin in range(len(glb.document["skins"])))


def with_idle_joints_rebound(glb: Glb) -> GlbWriter | None:
    """Each is bound as it stands to the nearest joint that is followed, which changes no picture.

    None if the others are bound at several scales too.
    """
    nodes, skins = glb.document["nodes"], glb.document["skins"]
    followed: dict[int, Floats] = {}
    for index in range(len(skins)):
        binds = _binds(glb, index)
        followed |= {joint: binds[joint] for joint in _followed(glb, index) if joint in binds}
    if not followed or _differ(list(followed.values())):
        return None
    parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", ())}
    worlds = world_matrices(nodes)

    def bind_of(joint: int) -> Floats:
        line = [joint]
        while line[-1] in parents and len(line) <= len(nodes):
            line.append(parents[line[-1]])
        anchor = next((each for each in line if each in followed), next(iter(followed)))
        offset = np.linalg.pinv(worlds[joint]) @ worlds[anchor]
        offset[:3] /= np.cbrt(abs(np.linalg.det(offset))) or 1
        return np.asarray(offset @ followed[anchor])

    rebound = []
    for index, skin in enumerate(skins):
        binds, own = _binds(glb, index), _followed(glb, index)
        rebound.append([binds[joint] if joint in own & binds.keys() else bind_of(joint) for joint in skin["joints"]])
    writer = GlbWriter(Glb(glb.document, glb.binary + bytes(-len(glb.binary) % 4)))
    for skin, matrices in zip(skins, rebound, strict=True):
        skin["inverseBindMatrices"] = writer.add(np.swapaxes(matrices, 1, 2).reshape(-1, 16))
    glb.document["buffers"] = [{}]
    return writer


def _binds(glb: Glb, index: int) -> dict[int, Floats]:
    """The inverse bind matrix of each joint of a skin."""
    skin = glb.document["skins"][index]
    if "inverseBindMatrices" not in skin:
        return dict.fromkeys(skin["joints"], np.eye(4))
    stored = glb.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
    return dict(zip(skin["joints"], stored, strict=False))


def _followed(glb: Glb, index: int) -> set[int]:
    document, used = glb.document, set()
    meshes = {node["mesh"] for node in document["nodes"] if node.get("skin") == index and "mesh" in node}
    for named in (each["attributes"] for mesh in meshes for each in document["meshes"][mesh]["primitives"]):
        for number in range(sum(key.startswith("JOINTS_") for key in named)):
            joints, weights = (glb.accessor(named[f"{key}_{number}"]) for key in ("JOINTS", "WEIGHTS"))
            used |= set(np.unique(joints[weights > 0]).tolist())
    return {joint for number, joint in enumerate(document["skins"][index]["joints"]) if number in used}


def _differ(matrices: list[Floats]) -> bool:
    scales = np.cbrt(np.abs(np.linalg.det(matrices))) if matrices else np.ones(1)
    return bool(scales.max() > 1.01 * scales.min())
