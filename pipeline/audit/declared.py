"""What a file holds that its importer hides.

Most importers move a vertex that is not finite to a made-up place, and drop bad faces, without a word.
"""

import base64
import functools
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from ...core.errors import UsageError
from ...core.text import plain
from ...measure.fbx import Fbx
from ...measure.glb import Glb
from ..formats import gltf, obj, ply, stl


@dataclass(frozen=True)
class Declared:
    """`faces` and `vertices` are 0 where they are not known. `unit` is one of the file's units, in metres."""

    faces: int = 0
    non_finite_vertices: int = 0
    unit: float = 1.0
    vertices: int = 0


def read(path: Path) -> Declared:
    """For a file that has been imported. What Blender can read and this cannot goes uncounted."""
    readers = {".glb": _gltf, ".gltf": _gltf, ".fbx": _fbx, ".obj": _obj, ".stl": _stl, ".ply": _ply}
    try:
        return readers.get(path.suffix.lower(), lambda _: Declared())(path)
    except (UsageError, LookupError, TypeError, ValueError, struct.error):
        return Declared()


def _non_finite(points: Any) -> int:
    """A vertex that the format repeats counts once."""
    return len({row.tobytes() for row in points[~np.isfinite(points).all(axis=1)]})


def _gltf(path: Path) -> Declared:
    document = gltf.read_document(path)

    @functools.cache
    def buffer(index: int) -> Glb:
        uri = document["buffers"][index].get("uri")
        if uri is None:
            return Glb.read(path)
        if uri.startswith("data:"):
            return Glb(document, base64.b64decode(uri.partition(",")[2]))
        return Glb(document, (path.parent / unquote(uri)).read_bytes())

    faces = non_finite = 0
    for mesh in {node["mesh"] for node in document["nodes"] if "mesh" in node}:
        points = {}
        for primitive in document["meshes"][mesh]["primitives"]:
            if (index := primitive["attributes"].get("POSITION")) is None:
                continue
            corners = document["accessors"][primitive.get("indices", index)]["count"]
            # Strips and fans repeat vertices on purpose, to turn a corner.
            faces += corners // 3 if primitive.get("mode", 4) == 4 else 0
            if (view := document["accessors"][index].get("bufferView")) is not None:
                view = document["bufferViews"][view]
                if "extensions" not in view:  # Or it is compressed.
                    points[index] = buffer(view["buffer"]).accessor(index)
        non_finite += _non_finite(np.concatenate(list(points.values()))) if points else 0
    return Declared(faces, non_finite)


def _fbx(path: Path) -> Declared:
    file = Fbx.read(path)
    meshes = [node for node in file.objects("Geometry") if node.values[2] == "Mesh"]
    points = [np.reshape(values, (-1, 3)) for node in meshes for values in node.child("Vertices").values]
    # A face's last index is stored negated.
    faces = sum(int((values < 0).sum()) for node in meshes for values in node.child("PolygonVertexIndex").values)
    return Declared(faces, sum(map(_non_finite, points)), file.unit_scale / 100)


def _obj(path: Path) -> Declared:
    faces, vertices, non_finite = obj.counts(path.read_bytes())
    return Declared(faces, non_finite, vertices=vertices)


def _stl(path: Path) -> Declared:
    data = path.read_bytes()
    if len(data) < stl.binary_size(data):
        return Declared(*stl.text_counts(data))
    records = np.frombuffer(data, np.dtype(stl.RECORD), stl.binary_triangles(data), stl.HEADER_SIZE)
    return Declared(len(records), _non_finite(records["corners"].reshape(-1, 3)))


def _ply(path: Path) -> Declared:
    data = path.read_bytes()
    data = plain(data) if ply.is_text(data[:8192]) else data
    header = ply.Header.parse(data)
    faces = sum(each.count for each in header.elements if each.name == "face")
    vertices = header.elements[0]
    if vertices.name != "vertex":
        return Declared(faces)
    if header.is_text:
        return Declared(faces, ply.non_finite_in_text(vertices, data[header.size :]))
    table = np.frombuffer(data, np.dtype(vertices.fields).newbyteorder(header.byte_order), vertices.count, header.size)
    return Declared(faces, _non_finite(np.column_stack([table[axis] for axis in "xyz"])))
