"""What the extension costs in a real window: sidebar.py BLENDER_EXECUTABLE. Without a display, use xvfb-run.

It fails unless enabling starts no process and takes at most 0.2 s, and each job of the tab draws in at most 2 ms.
"""

import functools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = "bl_ext.user_default.witness"
STARTS, REDRAWS, ADDONS = 5, 41, 30
OLD_ADDON = 'import bgl, bpy\nbl_info = {"name": "Old"}\nbpy.data.actions[0].fcurves\n'


def enable() -> dict[str, float]:
    import addon_utils

    processes: list[str] = []
    sys.addaudithook(lambda event, _: processes.append(event) if event == "subprocess.Popen" else None)
    started = time.perf_counter()
    assert addon_utils.enable(PACKAGE, default_set=True)
    return {"seconds": time.perf_counter() - started, "processes": len(processes)}


def draw(answer: Path) -> Iterator[float]:
    """The steps of a timer. A list's rows are drawn within its panel's `draw`, so they are counted."""
    import bpy

    spent: list[float] = []

    def timed(method: Callable[..., Any]) -> Callable[..., Any]:
        def call(panel: Any, context: Any) -> None:
            started = time.perf_counter()
            method(panel, context)
            spent.append(time.perf_counter() - started)

        return call

    for panel in (getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("WITNESS_PT_")):
        for name in filter(functools.partial(hasattr, panel), ("draw", "draw_header")):
            setattr(panel, name, timed(getattr(panel, name)))
    sidebar = bpy.context.window_manager.witness
    sidebar.active = sidebar.rows.find("light-link-studio")
    bpy.ops.witness.light_link_studio()
    area = next(area for area in bpy.context.window_manager.windows[0].screen.areas if area.type == "VIEW_3D")
    area.spaces.active.show_region_ui = True
    region = next(region for region in area.regions if region.type == "UI")
    while region.is_property_readonly("active_panel_category"):  # Until it has been drawn.
        yield 0.1
    region.active_panel_category = "Witness"
    sidebar.question = "AttributeError: 'Action' object has no attribute 'fcurves'"
    folder = Path(bpy.utils.user_resource("SCRIPTS", path="addons", create=True))
    for number in range(ADDONS):
        (folder / f"old_{number}.py").write_text(OLD_ADDON)
    bpy.context.preferences.addons[PACKAGE].preferences.own_addon = str(folder)
    bpy.ops.witness_ui.check_installed()
    bpy.ops.witness_ui.lint_addon()
    medians = {}
    for job in sidebar.bl_rna.properties["job"].enum_items:
        sidebar.job, samples = job.identifier, list[float]()
        while len(samples) < REDRAWS:
            spent.clear()
            region.tag_redraw()
            yield 0.1
            samples += [sum(spent)] if spent else []
        medians[job.name] = statistics.median(samples)
    answer.write_text(json.dumps(medians))


def inside(answer: Path) -> None:
    import bpy

    enabled = enable()
    if bpy.app.background:
        answer.write_text(json.dumps(enabled))
        return
    steps = draw(answer)

    def step() -> float:
        try:
            return next(steps)
        except StopIteration:
            os._exit(0)
        except Exception:
            traceback.print_exc()
            os._exit(1)

    bpy.app.timers.register(step)


def main(executable: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        archive, answer = Path(folder, "witness.zip"), Path(folder, "answer.json")

        def blender(*words: str | Path) -> None:
            variables = os.environ | {"BLENDER_USER_RESOURCES": folder, "TMPDIR": folder}
            subprocess.run([executable, *words], env=variables, stdout=subprocess.DEVNULL, check=True, timeout=300)

        def measured(*options: str) -> dict[str, float]:
            answer.unlink(missing_ok=True)
            blender(*options, "--factory-startup", "--python", Path(__file__).resolve(), "--", answer)
            return json.loads(answer.read_text())

        blender("--command", "extension", "build", "--source-dir", ROOT, "--output-filepath", archive)
        blender("--command", "extension", "install-file", "--repo", "user_default", archive)
        first, *later = (measured("--background") for _ in range(STARTS + 1))
        drawn = measured("-noaudio", "--window-geometry", "0", "0", "1280", "1000")
        print(f"The zip: {archive.stat().st_size / 1e6:.2f} MB")
    enabling = statistics.median(each["seconds"] for each in later)
    processes = sum(each["processes"] for each in (first, *later))
    print(f"Enabling: {enabling:.3f} s (at most 0.2), {processes} processes started")
    print(f"The very first time, when Python compiles it and the catalogue is described: {first['seconds']:.2f} s")
    print("Drawing each job, full, in ms (at most 2):", ", ".join(f"{job} {s * 1e3:.2f}" for job, s in drawn.items()))
    return int(enabling > 0.2 or processes > 0 or max(drawn.values()) > 0.002)


if __name__ == "__main__":
    if "bpy" in sys.modules:
        inside(Path(sys.argv[-1]))
    else:
        sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
