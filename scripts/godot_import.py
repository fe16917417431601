"""Imports what `witness prepare --engine godot` wrote into a real Godot 4, and checks it against its reports.

    godot_import.py GODOT OUT_FOLDER

`scripts/unpack-godot DIR` prints the path of a Godot. Exits 0 if every asset stands upright at its size, shows each
triangle once, and has a convex shape for each piece of its collider.
"""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

DESCRIBE = """extends SceneTree

func place(node: Node) -> Transform3D:
    if node is BoneAttachment3D:  # It follows its bone only in a running scene.
        var skeleton = node.get_parent()
        return place(skeleton) * skeleton.get_bone_global_pose(skeleton.find_bone(node.bone_name))
    return place(node.get_parent()) * node.transform if node is Node3D else Transform3D()

func posed(node: MeshInstance3D, arrays: Array) -> PackedVector3Array:
    var points = arrays[Mesh.ARRAY_VERTEX]
    var skeleton = node.get_parent()
    if node.skin == null or not skeleton is Skeleton3D or arrays[Mesh.ARRAY_BONES] == null:
        return place(node) * points
    var moves = []
    for bind in node.skin.get_bind_count():
        var name = node.skin.get_bind_name(bind)
        var bone = skeleton.find_bone(name) if name else node.skin.get_bind_bone(bind)
        moves.append(skeleton.get_bone_global_pose(bone) * node.skin.get_bind_pose(bind))
    var each = arrays[Mesh.ARRAY_BONES].size() / points.size()
    var moved = PackedVector3Array()
    moved.resize(points.size())
    for index in arrays[Mesh.ARRAY_BONES].size():
        var point = moves[arrays[Mesh.ARRAY_BONES][index]] * points[index / each]
        moved[index / each] += point * arrays[Mesh.ARRAY_WEIGHTS][index]
    return place(skeleton) * moved

func _init():
    for path in OS.get_cmdline_user_args():
        var packed = load("res://" + path)
        if packed == null:
            continue
        var scene = packed.instantiate()
        var boxes = []
        var triangles = 0
        for node in scene.find_children("*", "MeshInstance3D"):
            for surface in node.mesh.get_surface_count():
                var arrays = node.mesh.surface_get_arrays(surface)
                triangles += arrays[Mesh.ARRAY_INDEX].size() / 3
                var points = posed(node, arrays)
                var first = AABB(points[0], Vector3())
                boxes.append(Array(points).reduce(func(box, point): return box.expand(point), first))
        var box = boxes.reduce(func(all, each): return all.merge(each))
        var shapes = scene.find_children("*", "CollisionShape3D")
        shapes = shapes.filter(func(node): return node.shape is ConvexPolygonShape3D)
        var size = [box.size.x, box.size.z, box.size.y]
        var found = {"triangles": triangles, "size": size, "base": box.position.y, "shapes": shapes.size()}
        print("FOUND ", JSON.stringify([path, found]))
        scene.free()
    quit()
"""


def described(godot: str, project: Path, scenes: list[str]) -> dict[str, Any]:
    """Godot exits 0 even when an import fails, so only what it can then load counts."""
    (project / "project.godot").write_text("config_version=5\n")
    (project / "describe.gd").write_text(DESCRIBE)
    own_folders = {f"XDG_{kind}_HOME": str(project / ".home") for kind in ("CONFIG", "DATA", "CACHE")}
    for arguments in (["--import"], ["--script", "describe.gd", "--", *scenes]):
        command = [godot, "--headless", "--path", str(project), *arguments]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", env=os.environ | own_folders, timeout=900, check=True
        )
    print(done.stderr, end="", file=sys.stderr)
    return dict(json.loads(line[6:]) for line in done.stdout.splitlines() if line.startswith("FOUND "))


def faults(found: dict[str, Any] | None, report: dict[str, Any], level: int) -> Iterator[str]:
    if found is None:
        yield "it was not imported"
        return
    if found["triangles"] != (triangles := report["lods"][level]["triangles"]):
        yield f"it shows {found['triangles']} triangles, not {triangles}"
    near = (0.001 + 2 * report["lods"][level]["max_error"] / 100) * math.hypot(*report["size"])
    if math.dist(found["size"], report["size"]) > near:
        yield f"its width, depth and height are {found['size']}, not {report['size']}"
    if report["options"]["origin"] == "base" and abs(found["base"]) > near:
        yield f"its base is at {found['base']}"
    if found["shapes"] != (pieces := len(report["collider"]["triangles"]) if report["collider"] and not level else 0):
        yield f"it has {found['shapes']} convex shapes, not {pieces}"


def main(godot: str, out: str) -> int:
    with tempfile.TemporaryDirectory() as temporary:
        project = Path(shutil.copytree(out, Path(temporary, "project")))
        wanted = {}
        for path in sorted(project.glob("*/*.report.json")):
            report = json.loads(path.read_text("utf-8"))
            for level in range(len(report["lods"])):
                name = f"{report['name']}{f'_LOD{level}' if level else ''}.{report['options']['format']}"
                wanted[f"{path.parent.name}/{name}"] = report, level
        if not wanted:
            print(f"{out} holds no prepared asset", file=sys.stderr)
            return 2
        found = described(godot, project, list(wanted))
    wrong = {scene: list(faults(found.get(scene), *wanted[scene])) for scene in wanted}
    for scene, own in wrong.items():
        print(f"FAIL {scene}: {'; '.join(own)}" if own else f"PASS {scene}: {found[scene]}")
    return int(any(wrong.values()))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
