"""Where the vertices of an FBX file stand when no take plays, by the format's own rules."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from .fbx import Fbx, Model, Node
from .mesh_arrays import Floats

_ANY_SCALE, _OWN_SCALE = 1, 2  # Of InheritType. The third kind, 0, differs from the first only under an uneven scale.


def standing_vertices(fbx: Fbx) -> Iterator[tuple[str, Floats]]:
    """Of each mesh whose name no other node has, in metres with Z up, and without its morph targets.

    A mesh is left out if it depends on a scale that is inherited in another way than a matrix can say.
    """
    models = {each.node.values[0]: each for each in fbx.models()}
    nodes = {each.values[0]: each for kind in ("Geometry", "Deformer", "Model") for each in fbx.objects(kind)}
    attached: dict[Node, list[Node]] = {}
    for child, parent in fbx.links():
        if child in nodes and parent in nodes:
            attached.setdefault(nodes[parent], []).append(nodes[child])

    def under(owner: Node, name: str, kind: str) -> list[Node]:
        return [each for each in attached.get(owner, ()) if each.name == name and kind in ("", each.values[-1])]

    worlds: dict[Model | None, Floats] = {None: _to_z_up(fbx)}
    for model in models.values():
        worlds[model] = worlds[model.parent] @ model.matrix * (1 if _inherits_plainly(model) else np.nan)
    names = Counter(each.name for each in models.values())
    for model in (each for each in models.values() if names[each.name] == 1):
        for geometry in under(model.node, "Geometry", "Mesh")[:1]:
            local = _moved(_array(geometry, "Vertices").reshape(-1, 3), model.geometry_matrix)
            skinned, totals = np.zeros_like(local), np.zeros((len(local), 1))
            skins = under(geometry, "Deformer", "Skin")
            for cluster in (each for skin in skins[:1] for each in under(skin, "Deformer", "Cluster")):
                indices, weights = _array(cluster, "Indexes").astype(np.int64), _array(cluster, "Weights")[:, None]
                for joint in under(cluster, "Model", "")[:1] if len(indices) else ():
                    matrix = worlds[models[joint.values[0]]] @ _array(cluster, "Transform").reshape(4, 4).T
                    np.add.at(skinned, indices, weights * _moved(local[indices], matrix))
                    np.add.at(totals, indices, weights)
            placed = np.where(totals > 0, skinned / np.maximum(totals, 1e-30), _moved(local, worlds[model]))
            if len(placed) and np.isfinite(placed).all():
                yield model.name, placed


def _inherits_plainly(model: Model) -> bool:
    kind = model.node.properties().get("InheritType", 0)
    if model.parent is None or kind == _ANY_SCALE:
        return True
    if kind == _OWN_SCALE:
        return bool(np.allclose(model.parent.scale, 1, atol=1e-3))
    stretches = np.linalg.norm(model.parent.world_matrix[:3, :3], axis=0)
    return bool(np.allclose(stretches, stretches[0], rtol=1e-3, atol=0)) and min(model.parent.scale) > 0


def _to_z_up(fbx: Fbx) -> Floats:
    up, front, right = (np.eye(4)["XYZ".index(axis[-1])] * (-1 if axis[0] == "-" else 1) for axis in fbx.axes)
    return np.vstack([np.array([right, -front, up]) * fbx.unit_scale / 100, (0, 0, 0, 1)])


def _array(owner: Node, name: str) -> Floats:
    return np.asarray(next(iter(owner.child(name).values), ()), dtype=np.float64)


def _moved(points: Floats, matrix: Floats) -> Floats:
    return np.asarray(points @ matrix[:3, :3].T + matrix[:3, 3])
