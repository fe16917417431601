"""A binary glTF file without Blender, so that its importer cannot hide its exporter's mistakes."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .glb_container import BINARY, JSON, ContainerError, read_chunk, write_chunks

_COMPONENTS = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


@dataclass(frozen=True)
class Glb:
    document: dict[str, Any]
    binary: bytes

    @classmethod
    def read(cls, path: Path) -> "Glb":
        try:
            with path.open("rb") as file:
                return cls(json.loads(read_chunk(file, JSON)), read_chunk(file, BINARY))
        except ContainerError as error:
            raise ValueError(f"{path} {error}") from None

    def node(self, name: str) -> dict[str, Any]:
        nodes: dict[str, dict[str, Any]] = {node.get("name"): node for node in self.document["nodes"]}
        return nodes[name]

    def primitives(self, node_name: str) -> list[dict[str, Any]]:
        """The parts of a node's mesh: one for each material."""
        return list(self.document["meshes"][self.node(node_name)["mesh"]]["primitives"])

    def accessor(self, index: int) -> NDArray[Any]:
        """An accessor's elements, of shape (count, components). Normalised integers come back as fractions."""
        accessor = self.document["accessors"][index]
        kind, shape = np.dtype(_COMPONENTS[accessor["componentType"]]), (accessor["count"], _WIDTHS[accessor["type"]])
        values = self._view(accessor, kind, shape).copy() if "bufferView" in accessor else np.zeros(shape, kind)
        if sparse := accessor.get("sparse"):
            index_kind = np.dtype(_COMPONENTS[sparse["indices"]["componentType"]])
            rows = self._view(sparse["indices"], index_kind, (sparse["count"], 1))[:, 0]
            values[rows] = self._view(sparse["values"], kind, (sparse["count"], shape[1]))
        return np.maximum(values / np.iinfo(kind).max, -1.0) if accessor.get("normalized") else values

    def corners(self, node_name: str, attribute: str) -> NDArray[Any]:
        """An attribute such as `POSITION` at each triangle's corners, of shape (triangles, 3, components)."""
        return np.concatenate(
            [
                self.accessor(primitive["attributes"][attribute])[self.accessor(primitive["indices"]).reshape(-1, 3)]
                for primitive in self.primitives(node_name)
            ]
        )

    def triangle_materials(self, node_name: str) -> list[str]:
        """The name of each triangle's material, in the order of `corners`."""
        names = []
        for primitive in self.primitives(node_name):
            name = self.document["materials"][primitive["material"]]["name"] if "material" in primitive else ""
            names += [name] * (self.document["accessors"][primitive["indices"]]["count"] // 3)
        return names

    def _view(self, user: dict[str, Any], kind: np.dtype[Any], shape: tuple[int, int]) -> NDArray[Any]:
        view = self.document["bufferViews"][user["bufferView"]]
        strides = (view.get("byteStride", kind.itemsize * shape[1]), kind.itemsize)
        return np.ndarray(shape, kind, self.binary, view.get("byteOffset", 0) + user.get("byteOffset", 0), strides)


class GlbWriter:
    """Adds to a file that has one buffer."""

    def __init__(self, glb: Glb) -> None:
        self.document, self._binary = glb.document, bytearray(glb.binary)
        self._view = {"buffer": 0, "byteOffset": len(self._binary)}
        self._view_index = len(self.document["bufferViews"])
        self._known: dict[tuple[bytes, int, bool], int] = {}

    def add(self, values: NDArray[Any], bounded: bool = False) -> int:
        """An accessor of floats, from shape (count, components). Equal arrays share one."""
        stored, accessors = values.astype("<f4"), self.document["accessors"]
        if (key := (stored.tobytes(), stored.shape[1], bounded)) not in self._known:
            if not self._known:
                self.document["bufferViews"].append(self._view)
            self._known[key] = len(accessors)
            kind = next(name for name, width in _WIDTHS.items() if width == stored.shape[1])
            place = {"bufferView": self._view_index, "byteOffset": len(self._binary) - self._view["byteOffset"]}
            bounds = {"min": stored.min(axis=0).tolist(), "max": stored.max(axis=0).tolist()} if bounded else {}
            accessors.append(place | {"componentType": 5126, "count": len(stored), "type": kind} | bounds)
            self._binary += key[0]
            self._view["byteLength"] = len(self._binary) - self._view["byteOffset"]
        return self._known[key]

    def save(self, path: Path) -> None:
        self.document["buffers"][0]["byteLength"] = len(self._binary)
        with path.open("wb") as file:
            write_chunks(file, json.dumps(self.document, separators=(",", ":")).encode(), self._binary)
