"""Things that go wrong in asset pipelines, each done to a finished .glb by the specification."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..measure.glb import Glb, GlbWriter
from ..pipeline.raster import png

Entry = dict[str, Any]
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Damage:
    """A file to be damaged. Each public method is one kind of damage, and takes the names of what it hits."""

    def __init__(self, path: Path) -> None:
        self.glb = Glb.read(path)
        self.document = self.glb.document

    @classmethod
    def do(cls, path: Path, kind: str, *names: str) -> None:
        damage = cls(path)
        getattr(damage, kind)(*names)
        GlbWriter(damage.glb).save(path)

    def part_flipped(self, part: str) -> None:
        for primitive in self.glb.primitives(part):
            self._change(primitive, "indices", lambda indices: indices.reshape(-1, 3)[:, ::-1].reshape(-1, 1))
            self._change(primitive["attributes"], "NORMAL", np.negative)

    def part_dropped(self, part: str) -> None:
        del self.glb.node(part)["mesh"]

    def mirrored(self) -> None:
        for primitive in self._primitives():
            self._change(primitive, "indices", lambda indices: indices.reshape(-1, 3)[:, ::-1].reshape(-1, 1))
            for name in "POSITION", "NORMAL":
                self._change(primitive["attributes"], name, lambda vectors: vectors * [-1, 1, 1])
        for node in self.document["nodes"]:
            node["translation"] = np.multiply(node.get("translation", [0, 0, 0]), [-1, 1, 1]).tolist()
            node["rotation"] = np.multiply(node.get("rotation", [0, 0, 0, 1]), [1, -1, -1, 1]).tolist()

    def normals_flat(self) -> None:
        for primitive in self._primitives():
            corners, attributes = self.glb.accessor(primitive["indices"])[:, 0], primitive["attributes"]
            for name in attributes:
                attributes[name] = self._add(self.glb.accessor(attributes[name])[corners])
            first, second, third = self.glb.accessor(attributes["POSITION"]).reshape(-1, 3, 3).transpose(1, 0, 2)
            normals = np.cross(second - first, third - first).repeat(3, axis=0)
            attributes["NORMAL"] = self._add(normals / np.linalg.norm(normals, axis=1, keepdims=True))
            primitive["indices"] = self._add(np.arange(len(corners), dtype="<u4")[:, None])

    def normals_inverted(self) -> None:
        for primitive in self._primitives():
            self._change(primitive["attributes"], "NORMAL", np.negative)

    def v_flipped(self) -> None:
        for primitive in self._primitives():
            if "TEXCOORD_0" in primitive["attributes"]:
                self._change(primitive["attributes"], "TEXCOORD_0", lambda uvs: uvs * [1, -1] + [0, 1])

    def green_flipped(self) -> None:
        from ..pipeline.judge.images import Images  # Only Blender can decode a JPEG here.

        maps = (each["normalTexture"]["index"] for each in self.document["materials"] if "normalTexture" in each)
        for source in {self.document["textures"][index]["source"] for index in maps}:
            image = self.document["images"][source]
            view = self.document["bufferViews"][image["bufferView"]]
            pixels = Images().stored_as(self.glb.binary[view["byteOffset"] :][: view["byteLength"]])()[::-1, :, :3]
            image |= {
                "bufferView": self._add_view(png(pixels ^ np.array([0, 255, 0], np.uint8))),
                "mimeType": "image/png",
            }

    def bitangents_flipped(self) -> None:
        for primitive in self._primitives():
            if "TANGENT" in primitive["attributes"]:
                self._change(primitive["attributes"], "TANGENT", lambda tangents: tangents * [1, 1, 1, -1])

    def vertex_colours_lost(self) -> None:
        for primitive in self._primitives():
            primitive["attributes"].pop("COLOR_0", None)

    def materials_swapped(self, *names: str) -> None:
        first, second = (self.document["materials"].index(self._material(name)) for name in names)
        for primitive in self._primitives():
            primitive["material"] = {first: second, second: first}.get(primitive["material"], primitive["material"])

    def texture_dropped(self, material: str) -> None:
        del self._pbr(material)["baseColorTexture"]

    def normal_map_dropped(self, material: str) -> None:
        del self._material(material)["normalTexture"]

    def alpha_zeroed(self, material: str) -> None:
        self._material(material)["alphaMode"] = "BLEND"
        self._pbr(material).setdefault("baseColorFactor", [1, 1, 1, 1])[3] = 0

    def glass_clear(self, *materials: str) -> None:
        """Untinted and faint, but still drawn."""
        for material in materials:
            self._pbr(material)["baseColorFactor"] = [1, 1, 1, 0.1]

    def alpha_mode_lost(self, material: str) -> None:
        del self._material(material)["alphaMode"]

    def double_sided_lost(self, material: str) -> None:
        del self._material(material)["doubleSided"]

    def emission_lost(self, material: str) -> None:
        del self._material(material)["emissiveFactor"]

    def turned_metal(self, material: str) -> None:
        self._pbr(material)["metallicFactor"] = 1

    def turned_glossy(self, material: str) -> None:
        self._pbr(material)["roughnessFactor"] = 0.05

    def colour_in_wrong_space(self, material: str) -> None:
        colour = self._pbr(material)["baseColorFactor"]
        colour[:3] = [each ** (1 / 2.2) for each in colour[:3]]

    def joint_moved(self, joint: str) -> None:
        """By half its distance from its parent, at rest and in every clip."""
        node = self.glb.node(joint)
        shift = 0.5 * np.roll(node["translation"], 1)
        node["translation"] = (node["translation"] + shift).tolist()
        for clip in self.document.get("animations", ()):
            for channel in clip["channels"]:
                if channel["target"] == {"node": self.document["nodes"].index(node), "path": "translation"}:
                    self._change(clip["samplers"][channel["sampler"]], "output", lambda places: places + shift)

    def rest_pose_changed(self, joint: str) -> None:
        """A quarter turn, which the clips that key the joint cover up."""
        node = self.glb.node(joint)
        x, y, z, w = node.get("rotation", [0, 0, 0, 1])
        node["rotation"] = [each * 0.5**0.5 for each in (x + w, y + z, z - y, w - x)]

    def bind_matrices_swapped(self, *joints: str) -> None:
        for skin in self.document["skins"]:
            rows = [skin["joints"].index(self.document["nodes"].index(self.glb.node(joint))) for joint in joints]
            matrices = self.glb.accessor(skin["inverseBindMatrices"])
            matrices[rows] = matrices[rows[::-1]]
            skin["inverseBindMatrices"] = self._add(matrices)

    def clip_dropped(self, name: str) -> None:
        self.document["animations"].remove(self._named("animations", name))

    def clip_reversed(self, name: str) -> None:
        for sampler in self._named("animations", name)["samplers"]:
            times = self.glb.accessor(sampler["input"])
            values = self.glb.accessor(sampler["output"])
            sampler["output"] = self._add(values.reshape(len(times), -1)[::-1].reshape(values.shape))
            sampler["input"] = self._add(times[0] + times[-1] - times[::-1])

    def clip_at_half_speed(self, name: str) -> None:
        for sampler in self._named("animations", name)["samplers"]:
            self._change(sampler, "input", lambda times: 2 * times)

    def clip_cut_short(self, name: str) -> None:
        """The last quarter is gone, as when the scene's frame range is shorter than the clip."""
        for sampler in self._named("animations", name)["samplers"]:
            times, values = self.glb.accessor(sampler["input"]), self.glb.accessor(sampler["output"])
            kept = max(3 * len(times) // 4, 1)
            sampler["input"] = self._add(times[:kept])
            sampler["output"] = self._add(values[: kept * len(values) // len(times)])

    def rest_weight_changed(self, target: str) -> None:
        mesh, index = self._target(target)
        weights = mesh.setdefault("weights", [0] * len(mesh["extras"]["targetNames"]))
        weights[index] = 0 if weights[index] else 1

    def morph_emptied(self, target: str) -> None:
        mesh, index = self._target(target)
        for primitive in mesh["primitives"]:
            for name in primitive["targets"][index]:
                self._change(primitive["targets"][index], name, np.zeros_like)

    def _named(self, kind: str, name: str) -> Entry:
        return dict[str, Entry]((each.get("name"), each) for each in self.document[kind])[name]

    def _material(self, name: str) -> Entry:
        return self._named("materials", name)

    def _pbr(self, material: str) -> Entry:
        pbr: Entry = self._material(material).setdefault("pbrMetallicRoughness", {})
        return pbr

    def _primitives(self) -> list[Entry]:
        return [primitive for mesh in self.document["meshes"] for primitive in mesh["primitives"]]

    def _target(self, name: str) -> tuple[Entry, int]:
        (mesh,) = (each for each in self.document["meshes"] if name in each.get("extras", {}).get("targetNames", ()))
        return mesh, mesh["extras"]["targetNames"].index(name)

    def _change(self, owner: Entry, key: str, change: Callable[[NDArray[Any]], NDArray[Any]]) -> None:
        owner[key] = self._add(change(self.glb.accessor(owner[key])))

    def _add(self, values: NDArray[Any]) -> int:
        """A new accessor, since the old one may be shared."""
        values = values.astype("<f4") if values.dtype.kind == "f" else values
        kind = {"u1": 5121, "u2": 5123, "u4": 5125, "f4": 5126}[values.dtype.str[1:]]
        layout = {"componentType": kind, "count": len(values), "type": _TYPES[values.shape[1]]}
        bounds = {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        self.document["accessors"].append({"bufferView": self._add_view(values.tobytes())} | layout | bounds)
        return len(self.document["accessors"]) - 1

    def _add_view(self, data: bytes) -> int:
        self.document["bufferViews"].append({"buffer": 0, "byteOffset": len(self.glb.binary), "byteLength": len(data)})
        self.glb = Glb(self.document, self.glb.binary + data + bytes(-len(data) % 4))
        return len(self.document["bufferViews"]) - 1
