"""`witness link`"""

import argparse
import io
import subprocess
import tempfile
import zipfile
from pathlib import Path

from ...core.errors import UsageError
from ...core.paths import PACKAGE_ROOT, require_writable, write_whole
from ...runner import blenders
from ..invocation import Invocation, Parser

_SOURCE = PACKAGE_ROOT / "link"
_TIMEOUT = 300


def configure(parser: Parser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    install = actions.add_parser("install", help="build Witness Link, and install and enable it in a Blender")
    install.add_argument("--blender", help="its executable (default: WITNESS_BLENDER, else the one on PATH)")
    build = actions.add_parser("build", help="only write its zip, for Install from Disk")
    build.add_argument("zip", nargs="?", type=Path, default=Path("witness_link.zip"), metavar="FILE")


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    if not (_SOURCE / "blender_manifest.toml").is_file():
        raise UsageError(
            "the link is not in the extension's zip: in a copy of Witness's source, pip install \".[mcp]\""
        )
    if arguments.action == "build":
        if arguments.zip.suffix.lower() != ".zip":
            raise UsageError(f"{arguments.zip} must end in .zip")
        require_writable(arguments.zip)
        write_whole(arguments.zip, _zipped())
        print(f"Wrote {arguments.zip}")
        return 0
    (blender,) = blenders.with_windows([arguments.blender] if arguments.blender else [], "the link")
    with tempfile.TemporaryDirectory(prefix="witness-") as folder:
        (archive := Path(folder, "witness_link.zip")).write_bytes(_zipped())
        command = [
            str(blender.program),
            "--command",
            "extension",
            "install-file",
            "-r",
            "user_default",
            "-e",
            str(archive),
        ]
        try:
            done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=_TIMEOUT)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise UsageError(f"cannot run {blender}: {error}") from None
    if done.returncode or "nstalled" not in done.stdout:
        said = (done.stdout + done.stderr).strip().splitlines()[-3:]
        raise UsageError(f"{blender} did not install the link: {' '.join(said) or 'it said nothing'}")
    print(
        "Witness Link is installed, and off. Start Blender anew, press N in the 3D Viewport, and choose the Link tab."
    )
    return 0


def _zipped() -> bytes:
    files = [*sorted(_SOURCE.glob("*.py")), _SOURCE / "blender_manifest.toml", *PACKAGE_ROOT.glob("LICENSE")]
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
        for file in files:
            packed.write(file, file.name)
    return buffer.getvalue()
