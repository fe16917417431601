"""What a failed gate means, in words: what is wrong, and with which part."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...measure.mesh_arrays import Floats, Indices
from ...measure.surface_distance import Surface
from ..judge.scene import Scene
from .report import PrepareGate

_SENTENCES = {
    "triangles": "LOD{level} has {value:,.0f} triangles instead of {bound:,.0f}: {detail}",
    "error": "{detail} loses its shape in LOD{level}: it is off by {value:,.1f}% of the model's size, and "
    "--max-error allows {bound:.3g}%",
    "cracks": "{detail} has cracks in LOD{level}: the open edges are {value:.3g} m long, and may be {bound:.3g} m",
    "import": "Blender's importer misreads {detail}: it is {value:,.1f}% of the model's size out of place",
    "places": "{detail} has changed shape, by {value:,.1f}% of the model's size",
    "motion": "{detail} is not where it should be: it strays by {value:,.1f}% of the model's size",
    "joints": "{detail} is misplaced or turned wrongly, by {value:,.1f}% of the model's size",
    "rest_weights": "The morph targets of {detail} have other weights at rest",
    "morph_shapes": "{detail} moves the mesh differently: its reach is off by {value:.0%}",
    "shading": "The shading has changed: {detail}",
    "render": "{detail} looks different: its colour or shading is off by {value:.0%}",
    "holes": "{detail} has holes: {value:.0%} of it is seen through, since its faces face away",
    "visible": "Nothing is drawn of {detail}: the alpha is 0 everywhere",
    "names": "These objects are lost or renamed: {detail}",
    "hierarchy": "These objects are no longer under their parents: {detail}",
    "materials": "These materials are lost: {detail}",
    "textures": "These textures are lost: {detail}",
    "vertex_colours": "The vertex colours of {detail} are lost or changed",
    "skins": "These bones or skins are lost: {detail}",
    "morph_targets": "These morph targets are lost: {detail}",
    "animations": "These clips are lost or changed: {detail}",
    "texture_size": "The texture {detail} is {value:,.0f} pixels on a side, and --max-texture allows {bound:,.0f}",
    "collider_closed": "The collider {detail} is not closed: {value:,.0f} of its edges do not join two faces",
    "collider_convex": "The collider {detail} is not convex: it has a dent {value:.3g} m deep",
    "collider_triangles": "The collider {detail} has {value:,.0f} triangles, and may have {bound:,.0f}",
    "collider_contains": "{detail} sticks out of the collider by {value:.3g} m",
    "collider_kept": "The model's own collider {detail} has moved by {value:.3g} m",
    "audit": "The audit finds errors in {detail}",
}
_RESIZED = 1.2  # Less may be decimation's doing.
_POINTS = 2000


def explained(gate: PrepareGate) -> PrepareGate:
    if gate.ok or gate.problem:
        return gate
    level, kind = lod.groups() if (lod := re.fullmatch(r"lod(\d+)_(.+)", gate.name)) else ("", gate.name)
    bound = float(gate.expected.lstrip("<>= ").split()[0])
    sentence = _SENTENCES.get(kind, "")
    return replace(gate, problem=sentence.format(level=level, value=gate.value, bound=bound, detail=gate.detail))


def misplaced(gate: PrepareGate, before: Scene, after: Scene) -> PrepareGate:
    """The gate `places`, which says so if its part as a whole has another size or place."""
    if gate.ok:
        return gate
    name = gate.detail.removesuffix("_LOD0")
    old, new = _box(before, name), _box(after, name)
    if old is None or new is None:  # It may only have been merged or renamed.
        what = "is not in the input" if old is None else "is missing from its place"
        return replace(gate, problem=f"{'Some of ' * (old is None)}{name} {what}")
    was, now = (float(np.linalg.norm(box[1] - box[0])) for box in (old, new))
    shifts = np.linalg.norm(new - old, axis=1)
    if min(was, now) > 0 and (times := max(was / now, now / was)) > _RESIZED:
        size = "large" if now > was else "small"
        return replace(gate, problem=f"{name} is {float(f'{times:.3g}'):,g} times too {size}")
    if np.linalg.norm(np.diff(new - old, axis=0)) < 0.2 * shifts.min():
        return replace(gate, problem=f"{name} is {shifts.mean():.3g} m from its place")
    return gate


def most_changed(names: Sequence[str], given: Sequence[Floats], made: Sequence[Floats]) -> str:
    """Of the `given` meshes, the one at which those that were `made` lie furthest off, either way."""
    before, after = Surface(np.concatenate(given)), Surface(np.concatenate(made))
    gaps = np.array([after.distances(_some_points(mesh)).max(initial=0) for mesh in given])
    points = _some_points(after.triangles)
    nearest, faces = before.nearest(points)
    np.maximum.at(gaps, _owners(given)[faces], np.linalg.norm(nearest - points, axis=1))
    return names[int(gaps.argmax())]


def most_cracked(
    names: Sequence[str], given: Sequence[Floats], rims: Sequence[float], made: Sequence[Floats], grown: Sequence[float]
) -> str:
    """The `given` mesh whose open edges grew most. One that was `made` counts for the one that it lies on."""
    before, owners, growth = Surface(np.concatenate(given)), _owners(given), -np.array(rims)
    for mesh, length in zip(made, grown, strict=True):
        growth[np.bincount(owners[before.nearest(_some_points(mesh))[1]], minlength=1).argmax()] += length
    return names[int(growth.argmax())]


def part_at(point: Floats, scenes: Sequence[Scene]) -> str:
    scene = Scene.joined(scenes)
    return scene.primitives[scene.owners[Surface(scene.corners).nearest(point[None])[1][0]]].base


def _owners(meshes: Sequence[Floats]) -> Indices:
    return np.repeat(np.arange(len(meshes)), [len(mesh) for mesh in meshes])


def _some_points(triangles: Floats) -> Floats:
    some = triangles[:: len(triangles) // _POINTS + 1]
    return np.concatenate([some[:, 0], some.mean(axis=1)])


def _box(scene: Scene, part: str) -> Floats | None:
    is_own = np.array([each.base == part for each in scene.primitives], dtype=bool)
    points = scene.corners[is_own[scene.owners]].reshape(-1, 3)
    return np.array([points.min(axis=0), points.max(axis=0)]) if len(points) else None
