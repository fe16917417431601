"""LODs at a tenth of the triangles, from `prepare` and from gltfpack: lods.py [VERSION [FOLDER_FOR_PICTURES]].

It needs `npm ci --prefix tests`, and Shoe.glb and ToyCar/ in WITNESS_ASSETS. It fails unless, at equal triangle counts,
our surface error is at most half of gltfpack's, and our textures are smeared no more than gltfpack's are.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from witness.benchmarks import in_wheel
from witness.core.paths import PACKAGE_ROOT

GLTFPACK = PACKAGE_ROOT / "tests" / "node_modules" / "gltfpack" / "cli.js"
MODELS = ("Shoe.glb", "ToyCar/ToyCar.gltf")
SAMPLES = 100_000
STRAY = 4 / 1024  # Four texels of these models' textures: more than the padding round an island can be trusted for.
VISIBLE = 0.1  # In sRGB.


@dataclass
class Model:
    """By triangle: positions, UVs and the number of the material. `textures` has each material's base colour."""

    triangles: Any
    uvs: Any
    materials: Any
    textures: dict[int, Any]
    boundary: float


def read(path: Path, picture: Path | None) -> Model:
    import numpy as np
    from mathutils import Matrix

    from witness.idioms.image_pixels import read_pixels
    from witness.measure.uv import corner_uvs
    from witness.pipeline import attributes, feeds
    from witness.pipeline.loading import load, materials_of
    from witness.pipeline.prepare import inventory

    meshes = load(path).meshes
    materials = sorted(materials_of(meshes), key=lambda material: material.name)
    parts = [inventory.world_triangles(obj, Matrix()) for obj in meshes]
    numbers = [np.array([*map(materials.index, o.data.materials)])[attributes.material_indices(o.data)] for o in meshes]
    colours = [feeds.feeds_of(material).get("Base Color") for material in materials]
    if picture:
        draw(meshes, np.concatenate(parts).reshape(-1, 3), picture)
    return Model(
        np.concatenate(parts),
        np.concatenate([corner_uvs(o.data) if o.data.uv_layers else np.zeros((len(o.data.loops), 2)) for o in meshes]),
        np.concatenate(numbers),
        {number: read_pixels(feed.texture.image) for number, feed in enumerate(colours) if feed and feed.texture},
        sum(map(inventory.boundary_length, parts)),
    )


def draw(meshes: list[Any], points: Any, path: Path) -> None:
    from mathutils import Matrix

    from witness.pipeline import raster
    from witness.pipeline.engines import Target
    from witness.pipeline.judge import drawing, pictures
    from witness.pipeline.judge.images import Images
    from witness.pipeline.prepare.blender_scene import BlenderReader

    scene = BlenderReader(meshes, meshes, Matrix()).scene([], None, Images(None), Target())
    path.write_bytes(raster.png(pictures.tiled(drawing.draw(scene, drawing.Cameras.around(points)).values[:, :3])))


def smear(source: Model, lod: Model) -> tuple[float, float]:
    """Of the textured area, the percent whose UVs have strayed off the source's islands, and the percent whose
    colour differs visibly from that at the nearest point of the source."""
    import numpy as np

    from witness.measure.surface_distance import Surface, barycentric

    strayed, differs, areas = [], [], []
    for number, texture in source.textures.items():
        (before, old_uvs), (after, new_uvs) = (
            (Surface(model.triangles[own]), model.uvs.reshape(-1, 3, 2)[own])
            for model in (source, lod)
            for own in [model.materials == number]
        )
        points, owners, weights = after.samples(SAMPLES // 4)
        shown = np.einsum("ij,ijk->ik", weights, new_uvs[owners])
        places, nearest = before.nearest(points)
        meant = np.einsum("ij,ijk->ik", barycentric(before.triangles[nearest], places), old_uvs[nearest])
        islands = Surface(np.pad(old_uvs, ((0, 0), (0, 0), (0, 1))))
        strayed.append((islands.distances(np.pad(shown, ((0, 0), (0, 1)))) > STRAY).mean())
        size = np.array(texture.shape[1::-1])
        colours = [texture[(*(np.floor(uvs * size).astype(int) % size).T[::-1],)][:, :3] for uvs in (shown, meant)]
        differs.append((np.abs(colours[0] - colours[1]).max(axis=1) > VISIBLE).mean())
        areas.append(after.area)
    return 100 * float(np.average(strayed, weights=areas)), 100 * float(np.average(differs, weights=areas))


def compare(path: Path, folder: Path, pictures: Path | None) -> bool:
    from witness.measure.surface_distance import Surface, surface_error
    from witness.worker.jobs import prepare

    def picture(label: str) -> Path | None:
        return pictures / f"{path.stem}-{label}.png" if pictures else None

    source = read(path, picture("source"))
    start = time.perf_counter()
    subprocess.run(["node", GLTFPACK, "-i", path, "-o", folder / "peer.glb", "-noq", "-kn", "-si", "0.1"], check=True)
    seconds = {"gltfpack": time.perf_counter() - start}
    lods = {"gltfpack": read(folder / "peer.glb", picture("gltfpack"))}
    start = time.perf_counter()
    options = {"engine": "godot", "origin": "keep", "budget": len(lods["gltfpack"].triangles)}
    report = prepare.run("ours", str(path), str(folder), options)
    seconds["prepare"] = time.perf_counter() - start
    lods["prepare"] = read(folder / "ours.glb", picture("prepare"))

    whole, rows = Surface(source.triangles), {}
    for tool, lod in lods.items():
        worst, mean = (100 * each / whole.diagonal for each in surface_error(whole, Surface(lod.triangles), SAMPLES))
        rows[tool] = (worst, mean, *smear(source, lod))
        numbers = " | ".join(f"{each:.3g}" for each in (*rows[tool], lod.boundary / source.boundary, seconds[tool]))
        print(f"| {path.stem} | {tool} | {len(lod.triangles):,} | {numbers} |", flush=True)
    shares = (0.5, 0.5, 1.0, 1.0)
    met = all(
        ours <= share * theirs for ours, theirs, share in zip(rows["prepare"], rows["gltfpack"], shares, strict=True)
    )
    return met and report["status"] == "pass"


def measure(pictures: Path | None) -> int:
    import bpy  # noqa: F401  In a wheel, `mathutils` comes with it.

    print("| Model | Tool | Triangles | Hausdorff % | Mean % | Off island % | Colour off % | Boundary | Seconds |")
    met = []
    for name in MODELS:
        with tempfile.TemporaryDirectory() as folder:
            met.append(compare(Path(os.environ["WITNESS_ASSETS"], name), Path(folder), pictures))
    print("The targets are met." if all(met) else "A target is missed.")
    return int(not all(met))


if __name__ == "__main__":
    if not (os.environ.get("WITNESS_ASSETS") and GLTFPACK.exists()):
        sys.exit(__doc__)
    shown = ("|", "The targets", "A target")  # The importer and the exporter print a great deal.
    in_wheel.run(lambda folder="": measure(Path(folder).absolute() if folder else None), shown)
