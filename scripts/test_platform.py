"""The tests that need no window, browser or Debian, on whatever system this Python runs on.

They are the catalogue with its falsifiers, the command, fault, lint and port tests, and one of `prepare`. Needs
`pip install -e ".[quick]"` and `npm ci --prefix tests`.
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WITNESS = [sys.executable, str(ROOT / "__main__.py")]
FOLDERS = ("core", "cli", "runner", "lint", "port")
PREPARE = (
    "tests/pipeline/test_prepare_command.py"
    "::test_a_second_run_replaces_only_its_own_files_and_a_failed_gate_is_exit_code_one"
)
STAGES = {
    "checks": [*WITNESS, "run"],
    "falsifiers": [*WITNESS, "falsify", "--skip-tag", "showcase"],
    "commands, faults, lint, port and prepare": [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-rfEs",
        *(f"tests/{name}" for name in FOLDERS),
        PREPARE,
    ],
}


def main() -> int:
    failed = []
    for name, command in STAGES.items():
        print(f"== {name}", flush=True)
        if subprocess.run(command, cwd=ROOT, check=False).returncode:
            failed.append(name)
    print(f"Failed: {'; '.join(failed)}" if failed else "All tests passed.")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
