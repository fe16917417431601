"""In a project's folder, store the sidebar's badges: stored.py CHECKOUT [--open]. It runs in a `bpy` wheel.

It writes how they, the settings and the profile then read to as-read.json. With `--open` it stores no badges.
"""

import json
import os
import runpy
import sys
from dataclasses import asdict
from pathlib import Path

import bpy  # noqa: F401


def main(checkout: str, *options: str) -> None:
    runpy.run_path(os.path.join(checkout, "__main__.py"))["load_package"]()
    from witness.core import settings
    from witness.pipeline.audit.profiles import load_profile
    from witness.props.board import HERE, board
    from witness.reports import json_report

    os.environ["WITNESS_CACHE"] = "badges"
    board.load()
    if "--open" not in options:
        board.versions["another"] = "4.5.0"
        for result in json_report.read(Path("reports/run.json")).results():
            board.record(HERE, result)
            board.record("another", result)
        board.save()
    read = {
        "badges": {f"{blender}/{name}": result.status for (blender, name), result in board.results.items()},
        "settings": asdict(settings.load(Path.cwd())),
        "studio": asdict(settings.load(Path("studio"))),
        "profile": asdict(load_profile("profile.toml")),
    }
    Path("as-read.json").write_text(json.dumps(read, indent=1, default=Path.as_posix) + "\n", "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
    os._exit(0)  # A wheel can hang as the interpreter exits.
