"""Readings of model files, keyed by the names in them, so that numbering and layout make no difference."""

import base64
import re
import struct
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote

import numpy as np

from ...addons.compare.mismatch import Mismatch
from ...measure import alembic
from ...measure.fbx import Fbx, Node
from ...measure.glb import Glb
from ...pipeline.formats import ply, stl
from ...pipeline.formats.gltf_data import read_gltf
from .stamps import json_without_stamps, without_stamps
from .undecoded import Decoded, bundled
from .values import TOLERANCE, Leaf, Numbers, Place, Text, Tree, mismatches

ReadEmbedded = Callable[[bytes], Any]
_GLTF_LISTS = {"scenes": "scene", "nodes": "node", "meshes": "mesh", "materials": "material", "skins": "skin"}
_GLTF_LISTS |= {"cameras": "camera", "images": "image", "animations": "animation"}
_GLTF_LINKS = {one: many for many, one in _GLTF_LISTS.items()} | {"source": "images"}
_GLTF_LINKS |= dict.fromkeys(("nodes", "children", "joints", "skeleton"), "nodes")
_FBX_BOOKKEEPING = {"FBXHeaderExtension", "FileId", "CreationTime", "Creator", "Documents", "Definitions"}
_FBX_WIDTHS = {"Vertices": 3, "Normals": 3, "Tangents": 3, "Binormals": 3, "UV": 2, "Colors": 4}
_FBX_INDICES = {"Normals": "NormalsIndex", "UV": "UVIndex", "Colors": "ColorIndex"}
_USD_PRIM = re.compile(r'(?:def|over|class) (?:(\w+) )?(".*?")')
_USD_ATTRIBUTE = re.compile(r"((?:\w+ )*[\w\[\]]+) ([\w:.]+)(?: = (.*?))?(?: \()?")


def structure(value: Any) -> Any:
    """What JSON holds, as a reading."""
    if isinstance(value, dict):
        return {f'"{key}"' if key[:1] in ("", ".") else key: structure(each) for key, each in value.items()}
    if not isinstance(value, list):
        return value
    if len(value) <= 4 and not any(isinstance(each, dict | list) for each in value):
        return tuple(value)
    cells = np.array(value, object)
    kinds = set(map(type, cells.flat))
    # A large integer among floats would be held only to their tolerance.
    if kinds in ({int}, {float}) or (kinds == {int, float} and abs(cells).max() < 1000):
        return {"value": Numbers(np.array(value))}
    return {f"item {index}": structure(each) for index, each in enumerate(value)}


def _distinct(names: Iterable[str]) -> list[str]:
    seen, distinct = Counter[str](), []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} number {seen[name]}")
    return distinct


@dataclass
class Indexed(Leaf):
    """Arrays with a row for each vertex. Exporters merge and sort equal vertices, which the last bit can upset."""

    arrays: dict[str, Numbers]
    indices: Numbers

    def mismatches(self, got: Self, place: Place) -> Iterator[Mismatch]:
        if self.indices == got.indices:
            yield from mismatches(self.arrays, got.arrays, place)
        elif (old := len(self.indices.array)) != (new := len(got.indices.array)):
            yield Mismatch((*place, "number of corners"), str(old), str(new))
        else:
            found = list(mismatches(self._by_corner(), got._by_corner(), place))
            yield from found or [Mismatch((*place, "numbering of vertices"), "as it was", "another", quiet=True)]

    def _by_corner(self) -> Tree:
        return {name: Numbers(each.array[self.indices.array], "corner") for name, each in self.arrays.items()}


class Line(Text):
    """One line, which needs no number."""

    def mismatches(self, got: Self, place: Place) -> Iterator[Mismatch]:
        return (each._replace(place=place) for each in super().mismatches(got, place))


def read_gltf_model(path: Path, embedded: ReadEmbedded) -> Tree:
    # Draco's accessors read as zeros, and its data as bytes.
    glb = read_gltf(path, with_images=False) or Glb.read(path)
    if any("meshopt" in each for each in glb.document.get("extensionsRequired", ())):
        raise ValueError("its accessors are compressed")
    document = json_without_stamps(glb.document)
    names = {
        many: _distinct(f'{one} "{each.get("name", "")}"' for each in document.get(many, ()))
        for many, one in _GLTF_LISTS.items()
    }

    def linked(value: Any, key: str = "") -> Any:
        """With what each index stands for in its place."""
        if isinstance(value, list):
            items = [linked(each, key) for each in value]
            return frozenset(items) if key in ("nodes", "children") else items
        if isinstance(value, dict) and key != "extras":
            return {name: linked(each, name) for name, each in value.items()}
        if not isinstance(value, int):
            return value
        if key in ("input", "output", "inverseBindMatrices"):
            return Numbers(glb.accessor(value))
        if key == "bufferView":
            view = document["bufferViews"][value]
            return embedded(glb.binary[view["byteOffset"] :][: view["byteLength"]])
        if key in ("index", "sampler"):
            return linked(document["textures" if key == "index" else "samplers"][value])
        return names[_GLTF_LINKS[key]][value] if key in _GLTF_LINKS else value

    def primitive(given: Tree) -> Tree:
        arrays = given.pop("attributes")
        for number, target in enumerate(given.pop("targets", ())):
            arrays |= {f"{name} of morph target {number}": index for name, index in target.items()}
        arrays = {name: Numbers(glb.accessor(index), "vertex") for name, index in arrays.items()}
        indices = Numbers(glb.accessor(given.pop("indices"))[:, 0]) if "indices" in given else None
        return structure(linked(given)) | {".vertices": Indexed(arrays, indices) if indices else arrays}

    tree: Tree = {}
    for many, steps in names.items():
        for step, entry in zip(steps, document.pop(many, ()), strict=True):
            parts = {f"primitive {at}": primitive(each) for at, each in enumerate(entry.pop("primitives", ()))}
            for channel in entry.pop("channels", ()):
                target = linked(channel["target"])
                moved = f"{target['path']} of {target.get('node') or target.get('extensions')}"
                parts[moved] = linked(entry["samplers"][channel["sampler"]])
            entry.pop("samplers", None)
            if entry.get("uri", "").startswith("data:"):
                parts[".picture"] = embedded(base64.b64decode(entry.pop("uri").partition(",")[2]))
            elif "bufferView" in entry:
                parts[".picture"] = linked(entry.pop("bufferView"), "bufferView")
            tree[step] = structure(linked(entry)) | parts
    document["asset"].pop("generator", None)
    addresses = [each.get("uri", "data:") for each in document.get("buffers", ())]
    tree["list of buffers"] = tuple(unquote(each) for each in addresses if not each.startswith("data:"))
    tree |= {key: frozenset(document.pop(key, ())) for key in ("extensionsUsed", "extensionsRequired")}
    inlined = ("accessors", "bufferViews", "buffers", "textures", "samplers")
    return tree | structure({key: each for key, each in document.items() if key not in inlined})


def read_fbx(path: Path, embedded: ReadEmbedded) -> Tree:
    fbx = Fbx.read(path)
    objects = {node.values[0]: node for node in fbx.root.child("Objects").children}
    owners: dict[int, list[list[Any]]] = {}
    members: dict[int, list[int]] = {}
    for row in fbx.root.child("Connections").all("C"):
        owners.setdefault(row.values[1], []).append(row.values[2:])
        members.setdefault(row.values[2], []).append(row.values[1])
    uses = Counter((node.name, node.label) for node in objects.values())

    def title(key: int) -> str:
        """Ids are random. What has no name of its own, such as a curve, goes by what it is connected to."""
        node = objects[key]
        if node.name == "Model" or (uses[node.name, node.label] == 1 and not node.name.startswith("AnimationCurve")):
            return f'{node.name} "{node.label}"'
        links = [each for each in owners.get(key, ()) if each[0] in objects]
        name = node.label or "".join(links[0][1:] if links else ())
        return f'{node.name} "{name}" of {" and ".join(sorted(title(each[0]) for each in links))}'

    titles = dict(zip(objects, _distinct(map(title, objects)), strict=True))

    def value(given: Any, name: str) -> Any:
        if isinstance(given, np.ndarray):
            return Numbers(given.reshape(-1, _FBX_WIDTHS.get(name, 1)))
        if isinstance(given, str):
            return without_stamps(given)
        return embedded(given) if isinstance(given, bytes) else titles.get(given, given) if name == "Node" else given

    def record(node: Node, is_object: bool = False) -> Any:
        if not node.children and not is_object:
            values = tuple(value(each, node.name) for each in node.values)
            return values[0] if len(values) == 1 else values
        children = [each for each in node.children if each.name != "Properties70"]
        steps = _distinct(
            f"pose of {record(each.child('Node'))}" if each.name == "PoseNode" else each.name for each in children
        )
        tree = {name: value(each, "") for name, each in node.properties().items()}
        tree |= dict(zip(steps, map(record, children), strict=True))
        for name, index in _FBX_INDICES.items():
            if name in tree and index in tree:
                tree[name] = Numbers(tree[name].array[tree.pop(index).array[:, 0]])
        return tree | {"label": tuple(node.values[2:] if is_object else node.values)}

    skipped = {*_FBX_BOOKKEEPING, "Objects", "Connections"}
    tree = {node.name: record(node) for node in fbx.root.children if node.name not in skipped}
    for key, node in objects.items():
        links = frozenset(" ".join([titles.get(each[0], "root"), *each[1:]]) for each in owners.get(key, ()))
        # Faces name their material by its place among these.
        slots = tuple(titles[each] for each in members.get(key, ()) if objects[each].name == "Material")
        tree[titles[key]] = {".record": record(node, True), "connection": links, "list of materials": slots}
    return tree | {"format version": fbx.version}


def read_stl(data: bytes) -> Tree:
    if stl.binary_size(data) != len(data):
        raise ValueError("it is not binary")
    rows = np.frombuffer(data, stl.RECORD, offset=stl.HEADER_SIZE)
    steps = {"normal": "normal", "corners": "position", "spare": "attribute"}
    header = without_stamps(data[:80].decode("latin-1")).rstrip("\0 ")
    return {"header": header} | {step: Numbers(rows[field].copy(), "triangle") for field, step in steps.items()}


def read_ply(data: bytes) -> Tree:
    header = ply.Header.parse(data[: 1 << 16])
    if header.is_text or not header.size:
        raise ValueError("it is not binary")
    text, at = data[: header.size].decode("latin-1"), header.size
    # Without the counts, which the arrays tell.
    tree: Tree = {"header": Text.of(re.sub(r"(?m)^(element \w+) \d+", r"\1", without_stamps(text)))}
    for element in header.elements:
        fields = [(name, header.byte_order + kind) for name, kind in element.fields]
        if not element.lists:
            rows = np.frombuffer(data, fields, element.count, at)
            tree |= {f".{element.name} {name}": {name: Numbers(rows[name].copy(), element.name)} for name, _ in fields}
            at += rows.nbytes
            continue
        ((name, kind),) = fields
        item, length = np.dtype(header.byte_order + element.lists[name]), struct.Struct(kind[0] + np.dtype(kind).char)
        lists = []
        for _ in range(element.count):
            start = at + length.size
            at = start + length.unpack_from(data, at)[0] * item.itemsize
            lists.append(data[start:at])
        sizes = np.fromiter(map(len, lists), np.int32) // item.itemsize
        items = Numbers(np.frombuffer(b"".join(lists), item), "corner")
        tree[f".{element.name}"] = {"number of corners": Numbers(sizes, element.name), name: items}
    if at != len(data):
        raise ValueError("its header does not account for it")
    return tree


def read_obj(text: str) -> Tree:
    """Each object's vertices and corners as arrays, and its other lines as text."""
    text = f"\n{text}"
    shared = {kind: _obj_rows(text, kind) for kind in ("v", "vt", "vn")}
    before, *pieces = re.split(r"\no[ \t]+([^\n]*)", text)
    steps, first, tree = _distinct(f'object "{name}"' for name in pieces[::2]), 0, {}
    for step, body in zip([".start", *steps], [before, *pieces[1::2]], strict=True):
        # A line such as `usemtl` is told by how many faces come before it.
        runs, others, faces = re.split(r"\n(?!f |v |vt |vn |\n|\Z)([^\n]*)", body), [], []
        for run, other in zip(runs[::2], [*runs[1::2], ""], strict=True):
            faces += re.findall(r"\nf ([^\n]*)", run)
            others.append(f"{other} (after {len(faces)} faces)" if faces and other else other)
        count = body.count("\nv ")
        tree[step] = {
            ".lines": {f"statement {at}": Line([each]) for at, each in enumerate(filter(None, others), 1)},
            "position": Numbers(shared["v"].array[first : first + count], "vertex", shared["v"].tolerance),
        }
        if faces:
            sizes = np.fromiter((len(face.split()) for face in faces), np.int32)
            joined = " ".join(faces).replace("//", "/0/").replace("/", " ")
            corners = np.fromstring(joined, np.int32, sep=" ").reshape(sizes.sum(), faces[0].split()[0].count("/") + 1)
            if corners.min() < 0 or (corners.min(axis=0) == 0)[corners.any(axis=0)].any():
                raise ValueError("its faces count backwards, or are not all alike")
            tree[step]["number of corners"] = Numbers(sizes, "face")
            tree[step]["vertex"] = Numbers(corners[:, 0] - 1 - first, "corner")
            for name, rows, column in zip(("UV", "normal"), (shared["vt"], shared["vn"]), corners.T[1:], strict=False):
                if column.any():
                    tree[step][name] = Numbers(rows.array[column - 1].astype(np.float32), "corner", rows.tolerance)
        first += count
    return tree


def _obj_rows(text: str, kind: str) -> Numbers:
    rows = re.findall(rf"\n{kind} ([^\n]*)", text)
    first = rows[0].split() if rows else []
    places = len(first[0].partition(".")[2]) if first else 0
    array = np.fromstring(" ".join(rows), sep=" ").reshape(len(rows), len(first))
    return Numbers(array, kind, max(TOLERANCE, 1.01 * 10.0**-places if places >= 3 else 0))


def read_usda(text: str) -> Tree:
    """Prims and attributes by name, from the indentation with which USD writes them."""
    root: Tree = {}
    stack = [(-1, root)]
    for line in text.splitlines():
        if (said := line.strip()) in ("", "{", "}", ")"):
            continue
        while stack[-1][0] >= (depth := len(line) - len(line.lstrip())):
            stack.pop()
        owner, inner = stack[-1][1], {}
        if prim := _USD_PRIM.match(said):
            step, inner = f"{prim[1] or 'prim'} {prim[2]}", {"specifier": said.split()[0]}
        elif attribute := _USD_ATTRIBUTE.fullmatch(said):
            step, inner = attribute[2], {"type": attribute[1], "value": _usd_value(attribute[1], attribute[3] or "")}
        else:
            owner.setdefault(".rest", Text([])).lines.append(said)
            continue
        if step.endswith(":indices") and (shared := owner.get(step.removesuffix(":indices"))):
            rows, indices = shared["value"], inner["value"]
            if isinstance(rows, Numbers) and isinstance(indices, Numbers):  # Only newer Blenders share equal values.
                shared["value"] = Numbers(rows.array[indices.array])
                continue
        while step in owner:
            step += " again"
        owner[step] = inner
        stack.append((depth, inner))
    return root


def _usd_value(kind: str, text: str) -> Any:
    if not re.fullmatch(r"\[[-\d(][-+\de., ()]*\]", text):
        return Line([text])
    array = np.fromstring(text.translate(str.maketrans("[](),", "     ")), sep=" ")
    if kind.endswith(("int[]", "int64[]")):
        return Numbers(array.astype(np.int64))
    return Numbers(array.reshape(text.count("), (") + 1 if "(" in text else len(array), -1))


def read_alembic(data: bytes) -> Tree:
    tree: Tree = {}
    for owner, name, samples in alembic.read_samples(data):
        if name.endswith("userProperties/meshtype"):
            continue  # Blender writes it at random: two exports of one scene differ.
        values = [without_stamps(each) if isinstance(each, str) else Numbers(each) for each in samples]
        tree.setdefault(f'object "{owner}"', {})[name] = {f"sample {at}": each for at, each in enumerate(values)}
    return tree


def read_usdc(path: Path) -> Decoded:
    library = bundled("pxr.Sdf")
    tree = library and read_usda(without_stamps(library.Layer.OpenAsAnonymous(str(path)).ExportToString()))
    return Decoded.of(tree, path.read_bytes())
