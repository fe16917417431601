"""The time that `prepare` takes on the models of models.py, side by side with 0.2.0 and gltfpack.

    WITNESS_MODELS=FOLDER python benchmarks/prepare_speed.py [developed-on | set-aside]

Each command runs once for each model, from its start to its end. It exits with 1 if the median is over half that of
0.2.0, or the character with 76 clips takes over a third of its CPU time.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from witness.benchmarks.clones import RELEASE_0_2_0, checked_out
from witness.benchmarks.models import listed_models, packing, preparing
from witness.core.paths import PACKAGE_ROOT

MANY_CLIPS = "Knight"


def timed(command: list[str]) -> tuple[tuple[float, float], str]:
    """Seconds on the clock and of CPU, and what it printed."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    start, used = time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    return (time.perf_counter() - start, sum(os.times()[2:4]) - used), done.stdout


def main(chosen: str | None = None) -> int:
    rows: dict[str, list[tuple[float, float]]] = {}
    with checked_out(PACKAGE_ROOT, RELEASE_0_2_0, ["."]) as release, tempfile.TemporaryDirectory() as out:
        for name, model, blender in listed_models(chosen):
            commands = [preparing(root, model, blender, Path(out, root.name)) for root in (PACKAGE_ROOT, release)]
            for command in () if rows else commands:  # Python compiles each once.
                timed(command)
            times, printed = zip(*map(timed, commands), strict=True)
            reports = [json.loads(each)["assets"][0] for each in printed]
            if all(each["status"] != "error" for each in reports):
                rows[name] = [*times, timed(packing(model, reports[0], peer := Path(out, "peer.glb")))[0]]
                rows[name][2] = rows[name][2] if peer.exists() else (np.nan, np.nan)
                peer.unlink(missing_ok=True)
                print(f"{name}:", *(f"{wall:.2f} s ({cpu:.2f} of CPU)" for wall, cpu in rows[name]), flush=True)
    (ours, old, peers), (our_cpu, old_cpu, _) = np.nanmedian(list(rows.values()), axis=0).T
    print(f"\nThe median of {len(rows)}: {ours:.2f} s, 0.2.0 {old:.2f} s ({ours / old:.0%}), gltfpack {peers:.2f} s")
    print(f"Of CPU: {our_cpu:.2f} s, 0.2.0 {old_cpu:.2f} s ({our_cpu / old_cpu:.0%})")
    missed = ours > old / 2
    if MANY_CLIPS in rows:
        (_, our_cpu), (_, old_cpu), _ = rows[MANY_CLIPS]
        print(f"{MANY_CLIPS}: {our_cpu:.1f} s of CPU, 0.2.0 {old_cpu:.1f} s ({our_cpu / old_cpu:.0%})")
        missed |= our_cpu > old_cpu / 3
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
