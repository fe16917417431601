"""What the runner and the checks cost: catalogue.py [VERSION].

It fails unless a warm worker adds at most 50 ms to a check, light-link-studio takes at most 0.5 s warm, no check
takes over 3 s, and the whole run takes at most 25 s and is 6 times faster than `--isolate --jobs 1`.
"""

import json
import runpy
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
REPEATS = 21


def warm(version: str, name: str) -> tuple[float, float]:
    """Median seconds from asking to the answer, and of those the ones spent outside the witness."""
    from witness.runner import blenders, catalogue
    from witness.runner.checks import Conditions, Request
    from witness.runner.pool import Pool

    blender = blenders.resolve([version])[0]
    path = next((ROOT / "witnesses").rglob(f"{name.replace('-', '_')}.py"))
    samples = []
    with Pool(1) as pool:
        request = Request(catalogue.describe_on_workers(pool, [blender], [path], None)[0])
        for _ in range(REPEATS + 1):
            started = time.perf_counter()
            result = request.result_from(pool.call(blender, request.check_job(Conditions())))
            whole = time.perf_counter() - started
            assert result.status == "pass", result.message
            samples.append((whole, whole - result.seconds))
    whole, added = map(statistics.median, zip(*samples[1:], strict=True))
    return whole, added


def whole_run(version: str, *options: str) -> tuple[float, list[dict[str, Any]]]:
    command = [sys.executable, str(ROOT / "__main__.py"), "run", "--skip-tag", "showcase", "--blender", version]
    started = time.perf_counter()
    done = subprocess.run([*command, *options, "--json", "-"], capture_output=True, check=True)
    return time.perf_counter() - started, json.loads(done.stdout)["runs"][0]["results"]


def main(version: str = "") -> int:
    from witness.core.versions import DEFAULT_RELEASE

    version = version or str(DEFAULT_RELEASE)
    _, added = warm(version, "wave-displace")
    light_link, _ = warm(version, "light-link-studio")
    whole_run(version)  # Fills the cache of descriptions, and the disk's.
    pooled, results = whole_run(version, "--jobs", "2")
    isolated, _ = whole_run(version, "--isolate", "--jobs", "1")
    results.sort(key=lambda result: -result["seconds"])
    print(f"Blender {version}")
    print(f"A warm worker adds {added * 1e3:.0f} ms to a check (at most 50)")
    print(f"light-link-studio, warm: {light_link:.2f} s (at most 0.5)")
    print(f"{len(results)} checks on two workers: {pooled:.1f} s (at most 25)")
    print(f"With --isolate --jobs 1: {isolated:.1f} s, {isolated / pooled:.1f} times as long (at least 6)")
    print("Slowest (at most 3 s):", ", ".join(f"{each['witness']} {each['seconds']:.2f}" for each in results[:5]))
    return int(added > 0.05 or light_link > 0.5 or pooled > 25 or isolated < 6 * pooled or results[0]["seconds"] > 3)


if __name__ == "__main__":
    runpy.run_path(str(ROOT / "__main__.py"))["load_package"]()
    sys.exit(main(*sys.argv[1:]))
