"""The time to render every still: stills.py [NAME ...] [options of `witness gallery`].

It fails unless all are drawn in under 40 minutes, and weigh at most 8 MB.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from witness.core.versions import DEFAULT_RELEASE

ROOT = Path(__file__).resolve().parent.parent
MOST_MINUTES, MOST_MEGABYTES = 40, 8
TUNED_ON = str(DEFAULT_RELEASE)


def gallery(site: str, *options: str) -> tuple[float, str]:
    """The seconds by the clock, and what was printed. The committed reports spare it the matrix's checks."""
    reports = [ROOT / "docs" / "matrix" / f"{command}.json" for command in ("run", "falsify")]
    command = [sys.executable, ROOT / "__main__.py", "gallery", *options, "--out", site, "--blender", TUNED_ON]
    started = time.perf_counter()
    done = subprocess.run([*map(str, command), "--reports", *reports], capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return time.perf_counter() - started, done.stdout


def main(*options: str) -> int:
    with tempfile.TemporaryDirectory() as site:
        seconds, progress = gallery(site, *options, "--redraw")
        spent = os.times()
        again, _ = gallery(site, *options)
        sizes = [still.stat().st_size for still in Path(site, "stills").glob("*.webp")]
    drawn = sorted((float(took), name) for name, took in re.findall(r"drawn +(\S+) +\(([\d.]+) s\)", progress))
    if not drawn:
        sys.exit("No still was drawn.")
    processor, megabytes = spent.children_user + spent.children_system, sum(sizes) / 1e6
    print(f"{len(drawn)} stills in {seconds / 60:.1f} minutes on {os.cpu_count()} cores (under {MOST_MINUTES})")
    if processor:  # Windows does not count a child's.
        print(f"{processor / len(drawn):.1f} processor seconds each, the check included")
    print("Slowest:", ", ".join(f"{name} {took:.1f} s" for took, name in drawn[:-4:-1]))
    print(f"{megabytes:.2f} MB (at most {MOST_MEGABYTES})")
    print(f"The site again, with nothing changed: {again:.1f} s")
    return int(seconds >= MOST_MINUTES * 60 or megabytes > MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
