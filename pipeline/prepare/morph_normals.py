"""The normals of a .glb with morph targets, which can take several times the room of all the rest."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...measure.glb import Glb, GlbWriter
from ..formats.gltf import read_document

_UNTURNED = 1e-3  # Blender stores normals in 16 bits, so even those that stay differ a little.
_SPARSE_ROW, _DENSE_ROW = 16, 12  # Bytes.


@dataclass(frozen=True)
class Normals:
    """Which the output is to have. Flat shading splits every vertex, and each morph target then repeats them all."""

    of_meshes: bool = True
    of_targets: bool = True

    @classmethod
    def like(cls, source: Path | None) -> "Normals":
        """A glTF input with morph targets gets none that it lacks."""
        if source is None or source.suffix.lower() not in (".glb", ".gltf"):
            return cls()
        primitives = _primitives(read_document(source))
        if not (targets := [target for each in primitives for target in each.get("targets", ())]):
            return cls()
        return cls(
            any("NORMAL" in each["attributes"] for each in primitives), any("NORMAL" in each for each in targets)
        )


def make_sparse(path: Path) -> None:
    """Store of each morph target only the normals that it turns."""
    glb = Glb.read(path)
    document, views = glb.document, glb.document.get("bufferViews", [])
    targets = (target for each in _primitives(document) for target in each.get("targets", ()))
    contents: dict[int, bytes] = {}
    for index in sorted({target["NORMAL"] for target in targets if "NORMAL" in target}):
        if "bufferView" not in (accessor := document["accessors"][index]):
            continue
        turns = glb.accessor(index)
        # A sparse accessor cannot be empty.
        rows = np.union1d(np.flatnonzero(np.abs(turns).max(axis=1) > _UNTURNED), [0]).astype("<u4")
        if _SPARSE_ROW * len(rows) < _DENSE_ROW * len(turns):
            view = accessor.pop("bufferView")  # The exporter gives each attribute a view of its own.
            views[view].pop("target", None)
            contents[view] = rows.tobytes() + turns[rows].tobytes()
            indices, values = {"componentType": 5125}, {"byteOffset": rows.nbytes}
            place = {"bufferView": view}
            accessor["sparse"] = {"count": len(rows), "indices": place | indices, "values": place | values}
    if not contents:
        return
    binary = bytearray()
    for index, view in enumerate(views):
        start = view.get("byteOffset", 0)
        content = contents.get(index) or glb.binary[start : start + view["byteLength"]]
        view["byteOffset"], view["byteLength"] = len(binary), len(content)
        binary += content + bytes(-len(content) % 4)
    GlbWriter(Glb(document, bytes(binary))).save(path)


def _primitives(document: dict[str, Any]) -> list[dict[str, Any]]:
    return [primitive for mesh in document.get("meshes", ()) for primitive in mesh["primitives"]]
