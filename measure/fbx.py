"""Reading an FBX file without Blender, so that its importer cannot hide its exporter's mistakes."""

import math
import re
import struct
import zlib
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.errors import UsageError

_MAGIC = b"Kaydara FBX Binary  \0\x1a\0"
_SCALARS = {b"B": "<?", b"C": "<B", b"Z": "<b", b"Y": "<h", b"I": "<i", b"L": "<q", b"F": "<f", b"D": "<d"}
_ARRAYS = {b"b": "<?", b"c": "<u1", b"i": "<i4", b"l": "<i8", b"f": "<f4", b"d": "<f8"}
_ROTATION_ORDERS = ("XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX", "XYZ")
_TICKS = 46_186_158_000  # In a second.
_ZERO, _ONE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
# In text: an array, a record's name, a string, a comment, or a brace or a bare value.
_TOKEN = re.compile(r'\*\d+\s*\{(?:\s*a:)?([^}]*)\}|(\w+):|"([^"]*)"|;.*|([{}]|[^\s,{}]+)')
Triple = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Node:
    """One record of the file's tree. Arrays among its values are numpy arrays."""

    name: str
    values: list[Any] = field(default_factory=list)
    children: list["Node"] = field(default_factory=list)

    def all(self, name: str) -> list["Node"]:
        return [child for child in self.children if child.name == name]

    def child(self, name: str) -> "Node":
        """The first child of that name, or an empty node."""
        return next(iter(self.all(name)), Node(name))

    @property
    def label(self) -> str:
        """An object's own name, which the file stores joined to its class."""
        joined = next((each for each in self.values if isinstance(each, str)), "")
        return joined.partition("\0\x01")[0] if "\0\x01" in joined else joined.split("::", 1)[-1]

    def properties(self) -> dict[str, Any]:
        """The values under `Properties70`. Those that were left at their default are often missing."""
        rows = [row.values for row in self.child("Properties70").all("P")]
        # FBX 6 has one field less before the values.
        rows += [[row.values[0], "", *row.values[1:]] for row in self.child("Properties60").all("Property")]
        return {row[0]: row[4] if len(row) == 5 else tuple(row[4:]) for row in rows}


@dataclass(frozen=True, eq=False)
class Model:
    """An object. `kind` is `Mesh`, `Null`, `LimbNode` and so on; `rotation` is in degrees; all are local."""

    name: str
    kind: str
    parent: "Model | None"
    translation: Triple
    rotation: Triple
    scale: Triple
    node: Node = field(repr=False)

    @property
    def matrix(self) -> NDArray[np.float64]:
        """From its own space to its parent's."""
        given = self.node.properties()
        turn = _euler(self.rotation, _ROTATION_ORDERS[given.get("RotationOrder", 0)])
        turn = _euler(given.get("PreRotation", _ZERO)) @ turn @ _euler(given.get("PostRotation", _ZERO)).T
        names = "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot"
        offset, pivot, scaling_offset, scaling_pivot = (np.array(given.get(name, _ZERO)) for name in names)
        scaled = scaling_offset + scaling_pivot * (1 - np.array(self.scale))
        return _matrix(turn * self.scale, self.translation + offset + pivot + turn @ (scaled - pivot))

    @property
    def geometry_matrix(self) -> NDArray[np.float64]:
        """What moves its mesh, and not its children."""
        given = self.node.properties()
        turn = _euler(given.get("GeometricRotation", _ZERO))
        return _matrix(turn * given.get("GeometricScaling", _ONE), given.get("GeometricTranslation", _ZERO))

    @cached_property
    def world_matrix(self) -> NDArray[np.float64]:
        return self.parent.world_matrix @ self.matrix if self.parent else self.matrix


@dataclass(frozen=True)
class Fbx:
    version: int
    root: Node
    is_text: bool = False

    @classmethod
    def read(cls, path: Path, skip: Collection[str] = ()) -> "Fbx":
        """The records named in `skip` may be left out, which is much quicker."""
        data = path.read_bytes()
        if not data.startswith(_MAGIC) and (b"FBXHeaderExtension" not in data[:8192] or data.startswith(_MAGIC[:7])):
            raise UsageError(f"{path} is damaged: it does not start as an FBX file does")
        try:
            if not data.startswith(_MAGIC):
                root = _from_text(data.decode("utf-8-sig", "replace"), skip)
                return cls(next(iter(root.child("FBXHeaderExtension").child("FBXVersion").values), 0), root, True)
            reader = _Reader(data, skip)
            return cls(reader.version, Node("", [], reader.nodes(len(data))))
        except (struct.error, zlib.error, ValueError, RecursionError) as error:
            raise UsageError(f"{path} is damaged or cut short: {error}") from None

    @property
    def settings(self) -> dict[str, Any]:
        holders = self.root, self.root.child("Objects")  # The second in FBX 6.
        return next(filter(None, (each.child("GlobalSettings").properties() for each in holders)), {})

    @property
    def is_from_blender(self) -> bool:
        return any(str(each).startswith("Blender") for each in self.root.child("Creator").values)

    @property
    def axes(self) -> tuple[str, str, str]:
        """The declared up, front and right (`Coord`) axes: `("Y", "Z", "X")` for Y up, or `"-Y"` with a sign."""
        given = self.settings
        up, front, right = (
            ("-" if given.get(f"{role}AxisSign", 1) < 0 else "") + "XYZ"[given.get(f"{role}Axis", usual)]
            for role, usual in (("Up", 1), ("Front", 2), ("Coord", 0))
        )
        return up, front, right

    @property
    def unit_scale(self) -> float:
        """Centimetres in one of the file's units: 100 for a file in metres."""
        return float(self.settings.get("UnitScaleFactor", 1.0))

    @property
    def takes(self) -> dict[str, tuple[float, float]]:
        """When each starts and stops, in seconds. Those that do not say are left out."""
        given = {each.label: each.properties() for each in self.objects("AnimationStack")}
        spans = {name: (each.get("LocalStart", 0), each.get("LocalStop", 0)) for name, each in given.items()}
        return {name: (start / _TICKS, stop / _TICKS) for name, (start, stop) in spans.items() if start < stop}

    def objects(self, kind: str) -> list[Node]:
        """All objects of a class, such as `Geometry`, `Material` or `Deformer`."""
        return self.root.child("Objects").all(kind)

    def template(self, kind: str) -> dict[str, Any]:
        """The values of the properties that the objects of a class leave out."""
        types = (each for each in self.root.child("Definitions").all("ObjectType") if each.values == [kind])
        return next((each.child("PropertyTemplate").properties() for each in types), {})

    def attached(self, owner: Node, kind: str) -> list[Node]:
        """The objects of a class that are connected to another, in order: a model's materials, for one."""
        by_id = {node.values[0]: node for node in self.objects(kind)}
        return [by_id[child] for child, parent in self.links() if parent == owner.values[0] and child in by_id]

    def models(self) -> list[Model]:
        """Parents come before their children."""
        nodes = {node.values[0]: node for node in self.objects("Model")}
        parents = {child: parent for child, parent in self.links() if child in nodes and parent in nodes}
        made: dict[int, Model] = {}

        def build(key: int) -> Model:
            if key not in made:
                node, parent = nodes[key], build(parents[key]) if key in parents else None
                given = node.properties()
                place = given.get("Lcl Translation", _ZERO), given.get("Lcl Rotation", _ZERO)
                made[key] = Model(node.label, node.values[2], parent, *place, given.get("Lcl Scaling", _ONE), node)
            return made[key]

        for key in nodes:
            build(key)
        return list(made.values())

    def model(self, name: str) -> Model:
        return {model.name: model for model in self.models()}[name]

    def vertices(self, model_name: str) -> NDArray[np.float64]:
        """In the model's own space and the file's units, of shape (vertices, 3)."""
        return np.asarray(self._geometry(model_name, "Vertices"), dtype=np.float64).reshape(-1, 3)

    def world_vertices(self, model_name: str) -> NDArray[np.float64]:
        """In the file's axes and units, with the transforms of the model and its parents applied."""
        matrix = self.model(model_name).world_matrix
        return self.vertices(model_name) @ matrix[:3, :3].T + matrix[:3, 3]

    def polygons(self, model_name: str) -> list[NDArray[np.int32]]:
        """The vertex indices of each face."""
        indices = np.asarray(self._geometry(model_name, "PolygonVertexIndex"), dtype=np.int32)
        # A face's last index is stored with its bits flipped.
        return np.split(np.where(indices < 0, ~indices, indices), np.flatnonzero(indices < 0) + 1)[:-1]

    def _geometry(self, model_name: str, array: str) -> Any:
        geometries = self.attached(self.model(model_name).node, "Geometry")
        if not geometries:
            raise KeyError(f"{model_name} has no geometry")
        return next(iter(geometries[0].child(array).values), ())

    def links(self) -> list[tuple[int, int]]:
        """Each connection of one object to another, as (child, parent)."""
        rows = [row.values for row in self.root.child("Connections").all("C")]
        return [(row[1], row[2]) for row in rows if row[0] == "OO"]


class _Reader:
    def __init__(self, data: bytes, skip: Collection[str]) -> None:
        self._data, self._offset, self._skip = data, len(_MAGIC), skip
        (self.version,) = self._unpack("<I")

    def nodes(self, until: int) -> list[Node]:
        """The records up to an offset, or up to the empty record that closes a list."""
        nodes = []
        while self._offset < until:
            end, count, _, name_length = self._unpack("<QQQB" if self.version >= 7500 else "<IIIB")
            if end == 0:
                break
            if not self._offset <= end <= until:
                raise ValueError("a record ends outside the one that holds it")
            if (name := self._take(name_length).decode()) not in self._skip:
                values = [self._value() for _ in range(count)]
                nodes.append(Node(name, values, self.nodes(end)))
            self._offset = end
        return nodes

    def _value(self) -> Any:
        code = self._take(1)
        if code in _SCALARS:
            return self._unpack(_SCALARS[code])[0]
        if code in _ARRAYS:
            count, deflated, length = self._unpack("<III")
            stored = self._take(length)
            return np.frombuffer(zlib.decompress(stored) if deflated else stored, _ARRAYS[code], count)
        if code not in (b"S", b"R"):
            raise ValueError(f"a value has the unknown type {code!r}")
        stored = self._take(*self._unpack("<I"))
        return stored.decode(errors="replace") if code == b"S" else stored

    def _unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self._take(struct.calcsize(layout)))

    def _take(self, length: int) -> bytes:
        self._offset += length
        if self._offset > len(self._data):
            raise ValueError("a value runs past the end")
        return self._data[self._offset - length : self._offset]


def _from_text(text: str, skip: Collection[str]) -> Node:
    holders = [record := Node("")]
    for token in _TOKEN.finditer(text):
        array, name, string, bare = token.groups()
        if name:
            holders[-1].children.append(record := Node(name))
        elif bare == "{":
            holders.append(record)
        elif bare == "}":
            if holders.pop() and not holders:
                raise ValueError("it closes more braces than it opens")
        elif bare:
            record.values.append(_number(bare))
        elif string is not None:
            record.values.append(string)
        elif array is not None and not any(each.name in skip for each in holders):
            record.values.append(np.array([_number(each) for each in array.split(",") if each.strip()]))
    if len(holders) > 1:
        raise ValueError("a brace is not closed")
    return holders[0]


def _number(word: str) -> Any:
    """Some programs write infinity and NaN in ways of their own. A letter stays as it is."""
    try:
        return float(word) if "." in word or "e" in word.lower() or "n" in word.lower() else int(word)
    except ValueError:
        return math.nan if "#" in word or "nan" in word else word


def _matrix(linear: NDArray[np.float64], translation: Any) -> NDArray[np.float64]:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = linear, translation
    return matrix


def _euler(degrees: Triple, order: str = "XYZ") -> NDArray[np.float64]:
    matrix = np.eye(3)
    for axis in map("XYZ".index, order):
        angle, plane = math.radians(degrees[axis]), [(axis + 1) % 3, (axis + 2) % 3]
        turn = np.eye(3)
        turn[np.ix_(plane, plane)] = [[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]]
        matrix = turn @ matrix
    return matrix
