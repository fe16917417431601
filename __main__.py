"""The headless entry of a checkout, and the script that every worker starts from.

python __main__.py run ...
blender --background --python __main__.py -- run ...
"""

import importlib
import importlib.util
import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PACKAGE = "witness"


def load_package() -> None:
    """Import this folder as `witness`, whatever the folder is called."""
    # Left on the path, `core` or `measure` would shadow a person's modules of the same name.
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != ROOT]
    spec = importlib.util.spec_from_file_location(PACKAGE, ROOT / "__init__.py")
    assert spec is not None and spec.loader is not None
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[PACKAGE])


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        print("witness: needs Python 3.11 or newer, or Blender 4.2 or newer", file=sys.stderr)
        sys.exit(2)
    if not __package__:
        load_package()

    blender = getattr(getattr(sys.modules.get("bpy"), "app", None), "binary_path", "")
    script = os.path.join(ROOT, "__main__.py")
    if blender:
        arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
        program = [blender, "--background", "--python", script, "--"]
    else:
        arguments = sys.argv[1:]
        program = [sys.executable, "-m", PACKAGE] if __package__ else [sys.executable, script]

    if arguments[:1] == ["--worker"]:
        if "--bare" in arguments:
            importlib.import_module(f"{PACKAGE}.worker.bare").trim_start()
        importlib.import_module(f"{PACKAGE}.worker.loop").start(Path(arguments[1]))
        return
    # Blender exits 0 after a script that raises, so the code is always set here.
    sys.exit(importlib.import_module(f"{PACKAGE}.cli.main").main(arguments, program))


if __name__ == "__main__":
    main()
