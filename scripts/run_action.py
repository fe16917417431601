"""The composite action's script: each line of COMMANDS as a Witness command on BLENDER. No shell sees them.

With --python it names the Python that BLENDER's wheel needs, as a step's output.
"""

import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

ENTRY = Path(__file__).resolve().parent.parent / "__main__.py"
NEED_NO_BLENDER = ("lint", "api", "report", "diff", "new", "guides")


def wheel_python(blender: str) -> str:
    """Of a range, the first release counts. A path needs no wheel, so any Python does."""
    runpy.run_path(str(ENTRY))["load_package"]()
    from witness.core.versions import DEFAULT_RELEASE, Version, python_of

    named = re.match(r"[<>= ]*(\d+\.\d+)", blender)
    return python_of(Version(named[1]) if named else DEFAULT_RELEASE)


def main() -> int:
    if sys.argv[1:] == ["--python"]:
        print(f"python={wheel_python(os.environ['BLENDER'])}")
        return 0
    commands = [words for line in os.environ["COMMANDS"].splitlines() if (words := shlex.split(line, comments=True))]
    if not commands:
        print("::error::The input `commands` is empty, so nothing was checked")
        return 2
    codes = []
    for name, *arguments in commands:
        blender = [] if name in NEED_NO_BLENDER else ["--blender", os.environ["BLENDER"]]
        print(f"witness {shlex.join([name, *blender, *arguments])}", flush=True)
        codes.append(subprocess.run([sys.executable, ENTRY, name, *blender, *arguments], check=False).returncode)
    return next((code for code in codes if code), 0)


if __name__ == "__main__":
    sys.exit(main())
