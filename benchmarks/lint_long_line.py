"""Lint's cost on one very long line. It exits with 1 if ten times the length costs over thirty times the time."""

import sys
import tempfile
import time
from pathlib import Path

from witness.lint.options import Options
from witness.lint.paths import lint_paths


def seconds(names: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "long.py")
        script.write_text(f"import ops; all = [{', '.join(f'ops.N{n}' for n in range(names))}]", "utf-8")
        started = time.process_time()
        lint_paths([script], 0, Options())
        return time.process_time() - started


def main() -> int:
    short, long = (min(seconds(names) for _ in range(3)) for names in (2_000, 20_000))
    print(f"2,000 names: {short:.3f} s; 20,000: {long:.3f} s ({long / short:.1f} times)")
    return int(long > 30 * short)


if __name__ == "__main__":
    sys.exit(main())
