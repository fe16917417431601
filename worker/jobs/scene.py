"""Answer a scene tool in the MCP server's background Blender, which keeps its file from one job to the next."""

import os
from pathlib import Path
from typing import Any

import bpy

from ...link import copies, history, mailbox, tools

_is_started = False


def run(tool: str, arguments: dict[str, Any], request: str, folder: str) -> dict[str, Any]:
    global _is_started
    note = Path(request).with_name("saved.json")
    os.chdir(folder)
    remark = {}
    if not _is_started:
        _come_back(note)
        _is_started = True
        if note.exists():
            remark["restarted"] = "This Blender was started anew from a copy. Earlier runs' registrations are gone."
    answer = tools.answer(tool, arguments, Path(request), history.Host(reload=lambda: _come_back(note)))
    if tool in ("run", "undo") and "error" not in answer:
        saved, path = mailbox.read(note), Path(request).with_suffix(".blend")
        mailbox.send(note, copies.save(path, "NONE") | {"path": str(path), "original": bpy.data.filepath})
        if saved:
            os.unlink(saved["path"])
            Path(saved["path"]).with_suffix(mailbox.PIXELS_SUFFIX).unlink(missing_ok=True)
    return answer | remark


def _come_back(note: Path) -> None:
    if saved := mailbox.read(note):
        copies.load(**saved)
    else:
        bpy.ops.wm.read_homefile(use_factory_startup=True)
