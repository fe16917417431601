"""A Blender as something to start: an executable, or a Python that can import the `bpy` wheel."""

import sys
from dataclasses import dataclass, field
from pathlib import Path

from .versions import Version


@dataclass(frozen=True)
class Blender:
    """`spec` is how a person named it after `--blender`; empty for the default.

    `version` is what it must turn out to be, where it was asked for by version.
    """

    program: Path
    is_python: bool
    spec: str = field(default="", compare=False)
    version: Version = field(default_factory=Version, compare=False)
    has_window: bool = False

    def __str__(self) -> str:
        return self.spec or str(self.program)

    def command(self, script: Path, *arguments: str) -> list[str]:
        """The command that runs a script from factory settings, in the background unless it `has_window`."""
        if self.is_python:
            return [str(self.program), str(script), *arguments]
        window = ["--no-window-focus", "--window-geometry", "0", "0", "1280", "800"]
        options = [
            *(window if self.has_window else ["--background"]),
            "--factory-startup",
            "-noaudio",
            "--python-exit-code",
            "1",
        ]
        return [str(self.program), *options, "--python", str(script), "--", *arguments]


def running_blender() -> Blender | None:
    """The Blender that this code runs in, if any."""
    bpy = sys.modules.get("bpy")
    if bpy is None:
        return None
    # A wheel has no executable of its own.
    return Blender(Path(bpy.app.binary_path or sys.executable), is_python=not bpy.app.binary_path)
