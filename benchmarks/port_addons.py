"""`port` on real add-ons, whose git clones are in the folder that WITNESS_ADDONS names. The clones are only read.

A line counts if lint_labels/ calls its error true, and is mended if `port` changed something for it and leaves no error
on it. It exits with 1 if under 80% are mended, a file gets a new error, or a second run changes anything.
"""

import argparse
import json
import os
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

from witness.benchmarks.clones import checked_out
from witness.benchmarks.lint_addons import LABELS_FOLDER, Place, place_of, places, share
from witness.core.paths import PACKAGE_ROOT

TARGET = ">=4.2"


def witness(folder: Path, *arguments: str) -> dict[str, Any]:
    report = folder.parent / "report.json"
    command = [sys.executable, str(PACKAGE_ROOT), *arguments, "--target", TARGET, "--json", str(report)]
    environment = os.environ | {"WITNESS_CACHE": str(folder.parent)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
    if done.returncode > 1 or b"Traceback (most" in done.stderr:
        sys.exit(done.stderr.decode(errors="replace"))
    return dict(json.loads(report.read_text("utf-8")))


def errors(findings: list[dict[str, Any]]) -> dict[Place, dict[str, Any]]:
    return {place_of(each): each for each in findings if each["severity"] == "error"}


def kinds(findings: list[dict[str, Any]]) -> set[tuple[str, str]]:
    """A node is the same error whether or not the linter can tell its kind of tree."""
    found = (each for each in findings if each["severity"] == "error")
    return {(each["path"], (each["subject"] or each["message"]).partition(" of a ")[0]) for each in found}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--set", choices=("developed-on", "set-aside"), default="developed-on")
    chosen = parser.parse_args().set
    if "WITNESS_ADDONS" not in os.environ:
        parser.error("set WITNESS_ADDONS to the folder that holds the add-ons' clones")
    totals: Counter[str] = Counter()
    causes: Counter[str] = Counter()
    for addon in tomllib.loads((LABELS_FOLDER / f"{chosen}.toml").read_text("utf-8"))["addon"]:
        if not (true := places(addon.get("true", {}))):
            continue
        name, inside = addon["repository"].partition("/")[2], addon["folder"]
        with checked_out(Path(os.environ["WITNESS_ADDONS"], name), addon["commit"]) as folder:
            before = witness(folder, "lint", inside)["findings"]
            report = witness(folder, "port", inside, "--diff")
            witness(folder, "port", inside)
            again = witness(folder, "port", inside, "--diff")["files"]
        left = errors(report["findings"])
        mended = (true & errors(report["mended"]).keys()) - left.keys()
        counts = Counter(
            true=len(true), mended=len(mended), new=len(kinds(report["findings"]) - kinds(before)), again=len(again)
        )
        causes.update((left.get(each) or {}).get("subject") or "another cause" for each in true - mended)
        totals += counts
        print(f"{name}: {share(len(mended), len(true))}, {counts['new']} new, {len(again)} changed again", flush=True)
    print("Left:", ", ".join(f"{cause} ({count})" for cause, count in causes.most_common(12)))
    print(f"Mended {share(totals['mended'], totals['true'])}; {totals['new']} new; {totals['again']} changed again")
    return int(totals["mended"] < 0.8 * totals["true"] or bool(totals["new"] or totals["again"]))


if __name__ == "__main__":
    sys.exit(main())
