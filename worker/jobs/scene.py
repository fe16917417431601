"""Answer a scene tool in the MCP server's background Blender, which keeps its file from one job to the next."""

import os
from pathlib import Path
from typing import Any

import bpy

from ...link import copies, mailbox, tools

_is_started = False


def run(tool: str, arguments: dict[str, Any], request: str, folder: str) -> dict[str, Any]:
    global _is_started
    note = Path(request).with_name("saved.json")
    os.chdir(folder)
    if not _is_started:
        _come_back(note)
        _is_started = True
    answer = tools.answer(tool, arguments, Path(request), is_live=False)
    if "error" in answer and _is_worth_reloading(answer.get("not_put_back", {})):
        _come_back(note)
        del answer["not_put_back"]
        answer["note"] = "Undo did not put the scene back, so the open file is now a copy from before this call."
    elif tool in ("run", "undo") and "error" not in answer:
        saved, path = mailbox.read(note), Path(request).with_suffix(".blend")
        mailbox.send(note, copies.save(path) | {"path": str(path)})
        if saved:
            os.unlink(saved["path"])
    return answer


def _is_worth_reloading(left: dict[str, Any]) -> bool:
    """As after the code has opened another file. A copy holds neither preferences nor unsaved pixels."""
    changed = [names for block, names in left.get("changed", {}).items() if block != "preferences"]
    return bool(left.keys() - {"changed"}) or any(names != ["pixels"] for names in changed)


def _come_back(note: Path) -> None:
    if saved := mailbox.read(note):
        copies.load(**saved)
    else:
        bpy.ops.wm.read_homefile(use_factory_startup=True)
