"""Judging what was read back against what went in."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from mathutils.kdtree import KDTree

from ...core.text import listed
from ...measure import geometry, topology
from ...measure.corners import diagonal_of
from ...measure.mesh_arrays import Floats, MeshArrays
from ...measure.surface_distance import Surface, surface_error
from ..audit.findings import AuditFinding
from ..audit.profile import ERROR, WARNING
from ..feeds import MAIN
from ..judge.scene import Moment, Scene
from ..roles import role_of
from .cleaning import WELD_WITHIN
from .comparing import Reference, compare
from .inventory import Inventory, boundary_length, folded_length, without_number
from .options import Options
from .problems import explained, most_changed, most_cracked, part_at
from .reading_back import ReadBack
from .report import Collider, Lod, PrepareGate, PrepareReport

TRIANGLE_TOLERANCE = 0.05
LONGER_BOUNDARY = 1.05  # A rim may lengthen a little as it is simplified. A torn seam multiplies it.
COLOUR_DIFFERENCE = 0.1
MAX_COLLIDER_TRIANGLES = 255
_BOX = 12  # Triangles.
_NEAR = 1e-4  # Of the diagonal: what single precision, or Draco's grid, may move a point by.


@dataclass
class Intent:
    """The input as it should arrive: in the asset's space, less what the report says cannot be kept.

    `levels` has the triangles of each mesh, and again for each coarser level of its own that is kept.
    `names` has their names.
    """

    levels: list[list[Floats]]
    names: list[list[str]]
    inventory: Inventory
    reference: Reference
    targets: list[int]
    clean_triangles: int
    made: list[int]
    held: set[int]
    renamed: Mapping[str, str | None]
    keeps_hierarchy: bool
    has_collider: bool
    own_colliders: list[MeshArrays]


def judge(intent: Intent, found: ReadBack, options: Options, report: PrepareReport, illustrated: bool) -> None:
    """Fill in the report's numbers and gates, and with `illustrated` its pictures."""
    assert found.inventory is not None
    finest = np.concatenate(found.levels[0])
    report.size = [_rounded(side) for side in np.ptp(finest.reshape(-1, 3), axis=0)]
    report.materials = sorted({without_number(name) for name in found.inventory.materials})
    report.gates += _levels(intent, found, options, report)
    reshaped = intent.made[0] < intent.clean_triangles
    output = Scene.joined(found.scenes)
    report.gates += compare(intent.reference, output, reshaped, illustrated, options, report)
    report.gates += _kept(intent, found.inventory, found.missing, reshaped, options, report)
    allowed = (0.02 + 2 * report.lods[0].max_error / 100) * diagonal_of(finest)
    report.gates.append(_animations(intent, found.inventory.clips, output, found.boxes, allowed))
    if options.max_texture:
        side, image = found.largest_texture
        report.gates.append(_at_most("texture_size", side, options.max_texture, image))
    if intent.has_collider:
        report.gates += _colliders(found, intent.own_colliders, finest, report)
    findings = [(file, _as_it_came(each, intent.reference.scene)) for file, each in found.findings]
    report.findings = [
        {"file": file, "check": each.check, "object": each.object, "count": each.count, "severity": each.severity}
        | {"message": each.message}
        for file, each in findings
    ]
    report.gates.append(_none("audit", [f"{file}: {each}" for file, each in findings if each.severity == ERROR]))
    report.gates = [explained(gate) for gate in report.gates]


def _as_it_came(finding: AuditFinding, given: Scene) -> AuditFinding:
    """A single-sided shell that faced inward in the input, as a room or a sky does, is drawn as it was."""
    if finding.check != "inward-winding" or finding.severity != ERROR:
        return finding
    own = [each for each in given.primitives if each.base == role_of(finding.object).base] or given.primitives
    for part in {each.part for each in own if not each.material.double_sided}:
        faces = np.concatenate([each.faces for each in own if each.part == part])
        mesh = topology.welded(MeshArrays.from_triangles(given.points[faces]))
        shells = topology.face_shells(mesh)
        if len(shells) and (topology.closed_shells(mesh, shells) & (geometry.shell_volumes(mesh, shells) < 0)).any():
            return replace(finding, severity=WARNING)
    return finding


def _levels(intent: Intent, found: ReadBack, options: Options, report: PrepareReport) -> Iterator[PrepareGate]:
    within = _NEAR if options.draco else WELD_WITHIN
    for level, (meshes, target) in enumerate(zip(found.levels, intent.targets, strict=True)):
        if level < len(intent.levels):
            given, names = intent.levels[level], intent.names[level]
            source = Surface(np.concatenate(given))
            samples = int(np.clip(len(source.triangles) // 4, 1500, 20_000))
            rims = [boundary_length(mesh, within) for mesh in given]
        surface = Surface(np.concatenate(meshes))
        worst, mean = (100 * each / source.diagonal for each in surface_error(source, surface, samples))
        lengths = [boundary_length(mesh, within) for mesh in meshes]
        length = sum(lengths)
        report.lods.append(Lod(level, target, len(surface.triangles), *map(_rounded, (worst, mean, length))))
        yield _triangles(report.lods[-1], meshes, intent)
        gate = _at_most(f"lod{level}_error", worst, options.allowed_error(level))
        yield gate if gate.ok else replace(gate, detail=most_changed(names, given, meshes))
        allowed = LONGER_BOUNDARY * sum(rims) + 10 * _NEAR * source.diagonal
        if length > allowed:
            allowed += 2 * LONGER_BOUNDARY * sum(folded_length(mesh, within) for mesh in given if len(mesh))
        gate = _at_most(f"lod{level}_cracks", length, allowed)
        yield gate if gate.ok else replace(gate, detail=most_cracked(names, given, rims, meshes, lengths))


def _triangles(lod: Lod, meshes: Sequence[Floats], intent: Intent) -> PrepareGate:
    """A miss with a known cause passes, and says the cause. But the budget itself is a promise."""
    name, expected, made = f"lod{lod.level}_triangles", f"{lod.target} +- 5%", intent.made[lod.level]
    if abs(lod.triangles - lod.target) <= TRIANGLE_TOLERANCE * lod.target:
        return PrepareGate(name, lod.triangles, expected, True)
    if abs(lod.triangles - made) > TRIANGLE_TOLERANCE * made:
        return PrepareGate(name, lod.triangles, expected, False, f"{made:,} were made, and the file does not hold them")
    if intent.clean_triangles < lod.target:
        why = f"the model has only {intent.clean_triangles:,}, and none are added"
        expected = f"{intent.clean_triangles} +- 5%" if made == intent.clean_triangles else expected
    elif lod.level in intent.held:
        why = "fewer would lose the shape, which a larger --max-error allows"
    elif made < lod.target:
        why = "triangles go two at a time, and those left with no area were removed"
    elif made - sum(map(_stuck_triangles, meshes)) > (1 + TRIANGLE_TOLERANCE) * lod.target:
        return PrepareGate(name, lod.triangles, expected, False, "decimation stopped, though more edges could collapse")
    else:
        why = "no further edge can collapse: every separate piece keeps a few, and edges of three faces stay"
    return PrepareGate(name, lod.triangles, expected, made < lod.target or lod.level > 0, why)


def _stuck_triangles(triangles: Floats) -> int:
    """At most how many no decimation removes: a few for each piece, hole and handle, and those at over-shared edges."""
    mesh = topology.welded(MeshArrays.from_triangles(triangles))
    pinned = np.isin(mesh.fan_triangles, mesh.edges[topology.overshared_edges(mesh)]).any(axis=1)
    shells = topology.shell_count(mesh)
    return int(pinned.sum()) + _BOX * max(3 * shells - topology.euler_number(mesh), shells)


def _kept(
    intent: Intent, after: Inventory, missing: Sequence[str], reshaped: bool, options: Options, report: PrepareReport
) -> Iterator[PrepareGate]:
    before = intent.inventory
    names = {name: new for name in before.ancestors if (new := intent.renamed.get(name, name))}

    def drawn(name: str) -> set[str]:
        return {name, f"{name}_LOD0"}

    yield _none("names", {*missing, *(name for name, new in names.items() if new not in after.ancestors)})
    # A skinned mesh goes wherever the format keeps skins.
    children = [name for name, new in names.items() if new in after.ancestors and name not in before.skinned]
    moved = [
        name
        for name in children
        if not {names.get(each) for each in before.ancestors[name]} <= {*after.ancestors[names[name]], None}
    ]
    if intent.keeps_hierarchy:
        yield _none("hierarchy", moved)
    materials = after.materials | {without_number(name) for name in after.materials}
    yield _none("materials", {name for name in before.materials if not {name, without_number(name)} & materials})
    textures = {(without_number(material), socket) for material, socket in after.textures}
    yield _none(
        "textures",
        [
            f"the {socket} of {material}"
            for material, socket in before.textures
            if (without_number(material), socket) not in textures and (socket in MAIN or options.file_format == "glb")
        ],
    )
    faded = []
    for name, wanted in before.colours.items():
        arrived = [colour[0] for each in drawn(name) for colour in after.colours.get(each, {}).values()]
        for layer, (mean, low, high) in wanted.items():
            if (shift := min((np.abs(each - mean).max() for each in arrived), default=1)) <= COLOUR_DIFFERENCE:
                continue
            # Small faces take their colours with them as they collapse.
            if reshaped and any(np.abs(each - each.clip(low, high)).max() <= COLOUR_DIFFERENCE for each in arrived):
                report.note(f"{name}: decimation removed painted detail, and the mean of {layer} moved by {shift:.2f}.")
            else:
                faded.append(name)
    yield _none("vertex_colours", set(faded))
    bones = [f"the bone {name}" for name, _ in before.bones - after.bones]
    yield _none("skins", [*bones, *(name for name in before.skinned if not drawn(name) & after.skinned)])
    lost = [
        f"{key} of {name}" for name, key in before.morphs if not {(each, key) for each in drawn(name)} & after.morphs
    ]
    yield _none("morph_targets", lost)


def _animations(
    intent: Intent, kept: set[str], output: Scene, more: dict[Moment, Floats], allowed: float
) -> PrepareGate:
    """A clip is kept if it is there by name, lasts as long, and gives the asset the same bounds."""
    given, boxes = intent.reference.scene.lengths, output.boxes | more
    resized = [
        f"{name} lasts {length} frames instead of {given[name]}"
        for name, length in output.lengths.items()
        if abs(length - given.get(name, length)) > 1
    ]
    lost, before = intent.inventory.clips - kept, intent.reference.scene.boxes
    # A clip that the importer dropped is in no inventory. It counts if it moves something that is drawn.
    first = {each.clip: box for each, box in before.items() if each.clip not in kept and not each.frame}
    lost |= {each.clip for each, box in before.items() if each.frame and (box != first.get(each.clip, box)).any()}
    shared = (each for each in before.keys() & boxes.keys() if each.clip)
    astray = {each.clip for each in shared if np.abs(before[each] - boxes[each]).max() > allowed}
    return _none("animations", [*lost, *resized, *(f"{name} moves differently" for name in astray)])


def _colliders(
    found: ReadBack, own: Sequence[MeshArrays], triangles: Floats, report: PrepareReport
) -> Iterator[PrepareGate]:
    """An artist's `own` need not contain the model, but must arrive as they were."""
    near = _NEAR * diagonal_of(triangles)
    pieces = [topology.welded(piece) for _, piece in found.colliders]
    points = np.concatenate([np.unique(triangles.reshape(-1, 3), axis=0), triangles.mean(axis=1)])
    heights = np.min([geometry.heights_above(piece, points) for piece in pieces], axis=0, initial=np.inf)
    outside = max(float(np.max(heights)), 0.0) if pieces or not own else 0.0
    counts = [piece.triangle_count for piece in pieces]
    report.collider = Collider(counts, _rounded(sum(map(geometry.signed_volume, pieces))), _rounded(outside))
    rims = [int((piece.faces_per_edge != 2).sum()) for piece in pieces]
    dents = [float(geometry.heights_above(piece, piece.positions).max()) for piece in pieces]
    for name, values, bound in (
        ("collider_closed", rims, 0),
        ("collider_convex", dents, 10 * near),
        ("collider_triangles", counts, MAX_COLLIDER_TRIANGLES),
    ):
        value, piece = max([(0, ""), *zip(values, (name for name, _ in found.colliders), strict=True)])
        yield _at_most(name, value, bound, piece)
    if not own:
        gate = _at_most("collider_contains", outside, 10 * near)
        yield gate if gate.ok else replace(gate, detail=part_at(points[np.argmax(heights)], found.scenes))
    elif arrived := [*found.colliders, *found.concave_colliders]:
        before, after = np.concatenate([each.positions for each in own]), [each.positions for _, each in arrived]
        names = np.repeat([name for name, _ in arrived], list(map(len, after)))
        lost, _, nearest = _furthest(before, np.concatenate(after))
        new, index, _ = _furthest(np.concatenate(after), before)
        yield _at_most("collider_kept", max(lost, new), 10 * near, str(names[nearest if lost > new else index]))
    else:
        gate = _none("collider_kept", ["no collider is in the files"])
        yield replace(gate, problem="The model's own collider is not in the files")


def _furthest(points: Floats, others: Floats) -> tuple[float, int, int]:
    """Of the point that lies furthest from all the others: how far, its index, and that of the nearest."""
    tree = KDTree(len(others))
    for index, other in enumerate(others.tolist()):
        tree.insert(other, index)
    tree.balance()
    found = enumerate(map(tree.find, points.tolist()))
    return max((float(gap), index, int(nearest)) for index, (_, nearest, gap) in found)


def _at_most(name: str, value: float, bound: float, item: str = "") -> PrepareGate:
    holds = bool(value <= bound)
    return PrepareGate(name, _rounded(value), f"<= {bound:.4g}", holds, "" if holds else item)


def _none(name: str, faults: Collection[str]) -> PrepareGate:
    return PrepareGate(name, len(faults), "== 0", not faults, listed(faults))


def _rounded(value: float) -> float:
    return float(f"{value:.6g}")
