"""`check-addon --operators` on real add-ons, whose git clones are in the folder that WITNESS_ADDONS names.

This runs their code. It exits with 1 if a figure misses its bound, or a failure has no label.
"""

import json
import os
import re
import subprocess
import sys
import time
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

from witness.benchmarks.lint import ROOT

BLENDERS = ("4.5", "5.2")
STEPS = ("draw", "callbacks", "operators")


def check(folder: Path) -> tuple[dict[str, Any], float]:
    command = [sys.executable, str(ROOT / "__main__.py"), "check-addon", str(folder), "--operators", "--json", "-"]
    started = time.perf_counter()
    done = subprocess.run([*command, *(f"--blender={each}" for each in BLENDERS)], capture_output=True, check=False)
    if not done.stdout:
        sys.exit(done.stderr.decode(errors="replace"))
    return json.loads(done.stdout), time.perf_counter() - started


def main() -> int:
    if "WITNESS_ADDONS" not in os.environ:
        sys.exit("set WITNESS_ADDONS to the folder that holds the add-ons' clones")
    totals: Counter[str] = Counter()
    is_met = True
    for addon in tomllib.loads(Path(__file__).with_name("exercise_labels.toml").read_text("utf-8"))["addon"]:
        report, seconds = check(Path(os.environ["WITNESS_ADDONS"], addon["folder"]))
        results = [each for run in report["runs"] for each in run["results"] if each["witness"] in STEPS]
        faults = {each.partition(": ")[0]: each for result in results for each in result["faults"]}
        counts = Counter({label: len(faults.keys() & addon.get(label, [])) for label in ("true", "false")})
        reached = next((each for each in report["notes"] if each.startswith("Reached")), "")
        for part, whole, kind in re.findall(r"(\d+) of (\d+) (panel|operator)", reached):
            counts.update({kind: int(part), f"all {kind}": int(whole)})
        totals += counts
        print(
            f"{addon['folder']}: {seconds:.0f} s, {counts['true']} true, {counts['false']} false. {reached}", flush=True
        )
        for place in sorted(faults.keys() - {*addon.get("true", ()), *addon.get("false", ())}):
            print(f"    unlabelled {faults[place]}")
            is_met = False
        if "broken_by_5" in addon:
            newly = " ".join(each for each in faults.values() if "but works on" in each)
            found = len(set(re.findall(addon["broken_by_5"]["names"], newly)))
            print(f"    {found} operators work on {BLENDERS[0]} and raise on {BLENDERS[1]}")
            is_met &= found >= addon["broken_by_5"]["at_least"] and seconds <= 90
    totals["all true"] = totals["true"] + totals["false"]
    for key, title, bound in (("true", "True failures", 0.9), ("panel", "Panels", 0.8), ("operator", "Operators", 0.6)):
        print(f"{title}: {totals[key]} of {totals[f'all {key}']} ({totals[key] / totals[f'all {key}']:.0%})")
        is_met &= totals[key] >= bound * totals[f"all {key}"]
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
