"""The real add-ons that `compare` is measured on, and what a run of a command costs."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from witness.benchmarks.clones import checked_out
from witness.core.paths import PACKAGE_ROOT, cache_folder

OLD, NEW = "4.5", "5.2"
LABELS = Path(__file__).with_name("compare_labels.toml")


class Addon(NamedTuple):
    """`parts` are the folders and files of the repository that are put together to make it. One with no repository
    ships with the older Blender."""

    repository: str = ""
    commit: str = ""
    parts: tuple[str, ...] = (".",)


ADDONS = {
    "io_scene_cast": Addon("dtzxporter/cast", "310c63f", ("plugins/blender", "libraries/python/cast.py")),
    "retarget": Addon("Mwni/blender-animation-retargeting", "33586ae"),
    "jedi": Addon("mrwonko/Blender-Jedi-Academy-Tools", "b14e0a0"),
    "io_anim_bvh": Addon(),
    "mio3_shape_keys": Addon("mio3io/mio3_shape_keys", "892ef77"),
    "aov_connector": Addon("RolandVyens/Industrial-AOV-Connector", "a391080"),
    "mio3_uv": Addon("mio3io/mio3_uv", "c447ab1"),
}


class Measured(NamedTuple):
    """`seconds` are of CPU, for the whole tree of processes. `megabytes` are the peak of its largest process."""

    report: dict[str, Any]
    seconds: float
    megabytes: float


@contextmanager
def copy_of(name: str) -> Iterator[Path]:
    addon = ADDONS[name]
    if not addon.repository:
        shipped = next(
            (cache_folder() / "blenders" / OLD).glob(f"lib/*/site-packages/bpy/*/scripts/addons_core/{name}")
        )
        with tempfile.TemporaryDirectory() as scratch:  # Under its own name, Blender's would be the one enabled.
            yield Path(shutil.copytree(shipped, Path(scratch, f"{name}_copy")))
        return
    clone = Path(os.environ["WITNESS_ADDONS"], addon.repository.partition("/")[2])
    with checked_out(clone, addon.commit, addon.parts) as root:
        folder = root.parent / "original" / name
        shutil.copytree(root / addon.parts[0], folder)
        for file in addon.parts[1:]:
            shutil.copy(root / file, folder)
        yield folder


def use_scripts(name: str) -> list[Path]:
    script = Path(os.environ["WITNESS_USES"], f"{name}.py")
    return [script] if script.is_file() else []


@contextmanager
def empty_cache() -> Iterator[None]:
    """One with no baselines in it, but with the Blenders that were fetched."""
    usual = cache_folder()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "blenders").symlink_to(usual / "blenders")
        os.environ["WITNESS_CACHE"] = folder
        try:
            yield
        finally:
            os.environ["WITNESS_CACHE"] = str(usual)


def measured(*arguments: object) -> Measured:
    with tempfile.TemporaryDirectory() as folder, open(Path(folder, "output"), "w+") as output:
        report = Path(folder, "report.json")
        command = [sys.executable, str(PACKAGE_ROOT), *map(str, arguments), "--jobs=1", f"--json={report}"]
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if not report.exists():
            output.seek(0)
            sys.exit(output.read())
        return Measured(json.loads(report.read_text("utf-8")), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
