"""`witness mcp`"""

import argparse
import gc
import importlib.util
import json
import os
import signal
import sys

from ...core.errors import UsageError
from ...core.launch import running_blender
from ...core.paths import PACKAGE_ROOT
from ..invocation import Invocation, Parser


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add("--config", action="store_true", help="print what to paste into a client, and exit")
    add("--blender", default="", help="the background Blender: an executable, a Python with bpy, or a version")
    add("--link-folder", default="", metavar="DIR", help="where linked Blenders are found (default: ~/.witness-link)")


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    if running_blender() or not (PACKAGE_ROOT / "bridge").is_dir():
        raise UsageError('the MCP server runs outside Blender: in a copy of Witness\'s source, pip install ".[mcp]"')
    if not all(map(importlib.util.find_spec, ("mcp", "mcp_types", "psutil"))):
        raise UsageError('the MCP server needs its extra: in a copy of Witness\'s source, pip install ".[mcp]"')
    from ...link import mailbox

    if arguments.config:
        print(json.dumps({"mcpServers": {"witness": _config(arguments)}}, indent=2))
        return 0
    gc.disable()  # Importing the SDK is most of the start, and makes many objects and no garbage.
    from ...bridge.server import serve

    gc.freeze()
    gc.enable()
    for number in (signal.SIGINT, signal.SIGTERM):  # The SDK's reader would hold it up. The janitors tidy up.
        signal.signal(number, signal.SIG_DFL)
    serve(mailbox.folder(arguments.link_folder), arguments.blender)
    return 0


def _config(arguments: argparse.Namespace) -> dict[str, object]:
    """With whole paths and our variables, since a client has neither this shell's PATH nor its folder."""
    blender = os.path.abspath(arguments.blender) if os.path.exists(arguments.blender) else arguments.blender
    options = {"--blender": blender, "--link-folder": arguments.link_folder and os.path.abspath(arguments.link_folder)}
    words = [word for flag, value in options.items() if value for word in (flag, value)]
    names = ("WITNESS_CACHE", "WITNESS_BLENDER", "WITNESS_LINK_FOLDER", "XDG_CACHE_HOME")
    variables = {name: os.environ[name] for name in names if name in os.environ}
    entry: dict[str, object] = {"command": sys.executable, "args": [str(PACKAGE_ROOT / "__main__.py"), "mcp", *words]}
    return entry | ({"env": variables} if variables else {})
