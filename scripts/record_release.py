"""Records what a release offers and what it stores, with its own code: record_release.py CHECKOUT.

tests/package/test_releases.py holds every later version to the record, so a record is never written again.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from witness.core.versions import DEFAULT_RELEASE
from witness.runner import blenders

SCRIPTS = Path(__file__).resolve().parent
RELEASES = SCRIPTS.parent / "tests" / "fixtures" / "releases"
# Each runs in a copy of RELEASES/project, and must end with its exit code.
COMMANDS = {
    "run --jobs 1 --json reports/run.json": 3,
    "falsify holds --json reports/falsify.json": 0,
    "run holds --extremes --shard 1/2 --json reports/shards/1.json": 0,
    "run holds --extremes --shard 2/2 --json reports/shards/2.json": 0,
    "try old_script.py --json reports/try.json": 1,
    "new addon sample": 0,
    "check-addon sample --json reports/check-addon.json": 0,
    "lint old_script.py --write-baseline": 0,
    "prepare wedge.obj --engine godot --collider box --out prepared": 0,
    "gallery holds --reports reports/run.json reports/falsify.json --no-render --out site": 0,
    "guides export rules --format cursor": 0,
    "check-addon studio/addons/tally --operators --blender 4.5 --blender 5.2 --json reports/operators.json": 1,
    "test studio/test_sums.py --json reports/test.json": 1,
    "port ported/tally --extension": 0,
}
# Witness never reads these back, but people's programs do. Each is stored as outputs/NAME.json, with its command.
OUTPUTS = {
    "api": ("api Action.fcurves", 0),
    "audit": ("audit wedge.obj --profile profile.toml", 1),
    "check-installed": ("check-installed --target 5.2 --blender 4.5", 1),
    "diff": ("diff reports/shards/1.json reports/run.json", 1),
    "lint": ("lint studio/addons/tally", 1),
    "list": ("list holds", 0),
    "port": ("port studio/addons/tally --diff", 0),
}


def main(given: str) -> None:
    checkout = Path(given).resolve()
    record = RELEASES / tomllib.loads((checkout / "blender_manifest.toml").read_text("utf-8"))["version"]
    if record.exists():
        sys.exit(f"{record} exists")
    wheel = blenders.resolve([str(DEFAULT_RELEASE)])[0].program
    with tempfile.TemporaryDirectory() as scratch:
        project = shutil.copytree(RELEASES / "project", Path(scratch, "project").resolve())
        environment = os.environ | {"BLENDER_USER_RESOURCES": scratch, "PYTHONDONTWRITEBYTECODE": "1"}

        def call(code: int, *words: object, **more: str) -> None:
            if subprocess.run([*map(str, words)], cwd=project, env=environment | more, check=False).returncode != code:
                sys.exit(f"{words} did not exit {code}")

        witness = (sys.executable, checkout / "__main__.py")
        shutil.copytree(project / "studio" / "addons", project / "ported")
        for command, code in COMMANDS.items():
            call(code, *witness, *command.split())
        for name, (command, code) in OUTPUTS.items():
            call(code, *witness, *command.split(), "--json", f"outputs/{name}.json", BLENDER_USER_SCRIPTS="studio")
        (project / "commands.json").write_text(json.dumps(OUTPUTS, indent=1) + "\n", "utf-8")
        call(0, wheel, "-P", SCRIPTS / "release_record" / "stored.py", checkout)
        call(0, wheel, "-P", SCRIPTS / "release_record" / "surface.py", checkout, "surface.json")
        shutil.rmtree(project / "sample")
        for rule in sorted((project / "rules").iterdir(), key=lambda each: each.stat().st_size)[1:]:
            rule.unlink()  # One shows that its stamp is still known.
        for page in [each for each in (project / "site").iterdir() if each.stat().st_size > 100_000]:
            page.unlink()  # Megabytes, made from the API record. The small files show that a site is still known.
        places = {project: "/project", checkout: "/witness", Path(sys.executable): "python"}
        for file in (each for each in project.rglob("*.json") if "site" not in each.relative_to(project).parts):
            file.write_text(_without_places(file.read_text("utf-8"), places), "utf-8")
        shutil.copytree(project, record)


def _without_places(text: str, places: dict[Path, str]) -> str:
    for place, stand_in in places.items():
        text = text.replace(json.dumps(str(place))[1:-1], stand_in)
    if found := re.search(
        "|".join(re.escape(f"{each}{os.sep}") for each in (Path.home(), tempfile.gettempdir())), text
    ):
        sys.exit(f"a path of this machine is left: {text[found.start() :][:80]}")
    return text


if __name__ == "__main__":
    main(*sys.argv[1:])
