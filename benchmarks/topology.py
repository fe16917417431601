"""The audit's topology checks against the same checks as bmesh loops: topology.py [VERSION].

It fails unless, on a million triangles, the audit is 10 times faster, and ten times the triangles cost at most
15 times the time and the memory.
"""

import math
import time
import tracemalloc
from collections.abc import Callable
from typing import Any

from witness.benchmarks import in_wheel

FAULTS = 100
CHECKS = (
    "non-finite-vertices",
    "ngons",
    "loose-vertices",
    "loose-edges",
    "open-edges",
    "overshared-edges",
    "zero-area-faces",
    "mixed-winding",
)


def faulty_torus(side: int) -> Any:
    """Of 2 x side x side triangles, with holes, flipped and collapsed faces, fins and loose vertices."""
    import bpy
    import numpy as np

    rows, columns = np.divmod(np.arange(side * side), side)
    around, across = rows * (math.tau / side), columns * (math.tau / side)
    radius = 3 + np.cos(across)
    points = np.column_stack([radius * np.cos(around), radius * np.sin(around), np.sin(across)])
    a, b, c, d = ((rows + i) % side * side + (columns + j) % side for i, j in ((0, 0), (1, 0), (1, 1), (0, 1)))
    faces = np.concatenate([np.column_stack([a, b, c]), np.column_stack([a, c, d])])
    holes, flips, collapses, fins = (np.arange(4 * FAULTS) * (side * side // (4 * FAULTS))).reshape(-1, 4).T
    faces[flips] = faces[flips, ::-1]
    points[faces[collapses, 0]] = points[faces[collapses, 1]]
    extra = np.column_stack([faces[fins, :2], len(points) + np.arange(FAULTS)])
    points = np.concatenate([points, points[faces[fins, 0]] * 1.01, points[faces[holes, 0]] * 1.02])
    faces = np.concatenate([np.delete(faces, holes, axis=0), extra])
    mesh = bpy.data.meshes.new("Torus")
    mesh.from_pydata(points.tolist(), [], faces.tolist())
    return bpy.data.objects.new("Torus", mesh)


def with_audit(obj: Any, checks: tuple[str, ...] = CHECKS, split_seams: bool = False) -> list[int]:
    from witness.pipeline.audit.finders import find_in_mesh
    from witness.pipeline.audit.profile import Limits
    from witness.pipeline.audit.subject import Subject
    from witness.pipeline.roles import role_of

    subject = Subject(obj, obj.data, role_of(obj.name), Limits(), split_seams)
    return [hit.count for check in checks if (hit := find_in_mesh(subject, check))]


def with_bmesh(obj: Any) -> list[int]:
    import bmesh

    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    found = [
        [vertex for vertex in mesh.verts if not math.isfinite(vertex.co.length_squared)],
        [face for face in mesh.faces if len(face.verts) > 4],
        [vertex for vertex in mesh.verts if not vertex.link_edges],
        [edge for edge in mesh.edges if edge.is_wire],
        [edge for edge in mesh.edges if edge.is_boundary],
        [edge for edge in mesh.edges if not edge.is_manifold and len(edge.link_faces) > 2],
        [face for face in mesh.faces if face.calc_area() <= 1e-10],
        [edge for edge in mesh.edges if not edge.is_contiguous and edge.is_manifold],
    ]
    mesh.free()
    return [len(each) for each in found]


def best_of(runs: int, work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """The least processor time, which other programs disturb less than they do the clock."""
    times = []
    for _ in range(runs):
        started = time.process_time()
        result = work(*arguments)
        times.append(time.process_time() - started)
    return min(times), result


def peak_bytes(obj: Any) -> int:
    tracemalloc.start()
    with_audit(obj)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measure() -> int:
    import bpy

    print(f"Blender {bpy.app.version_string}\n{'triangles':>10} {'audit ms':>9} {'bmesh ms':>9} {'audit MB':>9}")
    objects = [faulty_torus(side) for side in (224, 708)]
    # In turns, so that a machine whose speed drifts treats both sizes and both methods alike.
    turns = [[(best_of(3, with_audit, obj), best_of(1, with_bmesh, obj)) for obj in objects] for _ in range(4)]
    rows = []
    for obj, runs in zip(objects, zip(*turns, strict=True), strict=True):
        (ours, counts), (theirs, expected) = min(run[0] for run in runs), min(run[1] for run in runs)
        if counts != expected:
            print(f"The counts differ for {CHECKS}: {counts} against bmesh's {expected}")
            return 1
        rows.append((ours, theirs, peak_bytes(obj)))
        print(f"{len(obj.data.polygons):>10,} {ours * 1e3:>9.1f} {theirs * 1e3:>9.0f} {rows[-1][2] / 1e6:>9.1f}")
    print("Both count", ", ".join(f"{count} {check}" for check, count in zip(CHECKS, counts, strict=True)))
    for check in ("doubled-vertices", "duplicate-faces", "inward-winding"):
        print(f"Not compared, having no bmesh loop: {check}, {best_of(2, with_audit, obj, (check,))[0] * 1e3:.0f} ms")
    print(f"With all vertices welded first, as for glTF: {best_of(2, with_audit, obj, CHECKS, True)[0] * 1e3:.0f} ms")
    (small_time, _, small_memory), (ours, theirs, memory) = rows
    speed, growth, swelling = theirs / ours, ours / small_time, memory / small_memory
    print(f"{speed:.1f} times faster (at least 10)")
    print(f"At ten times the size: time x {growth:.1f}, memory x {swelling:.1f} (at most 15)")
    return int(speed < 10 or max(growth, swelling) > 15)


if __name__ == "__main__":
    in_wheel.run(measure)
