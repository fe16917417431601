"""Copies of the open file. The file itself, its name and whether it counts as saved stay as they are."""

import tempfile
import time
from pathlib import Path
from typing import Any

import bpy

from .mailbox import RefusalError

_RECOVERIES_KEPT = 20
_INTERFACE = (bpy.types.WindowManager, bpy.types.Screen, bpy.types.WorkSpace, bpy.types.Library)


def save_recovery(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        own = Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M%S-"), dir=folder))
        path = own / (Path(bpy.data.filepath).name or "untitled.blend")
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
        for old in sorted(folder.glob("????-??-??-*/*.blend"))[:-_RECOVERIES_KEPT]:
            old.unlink()
            old.parent.rmdir()
    except (OSError, RuntimeError) as error:
        raise RefusalError(f"No recovery copy could be saved, so nothing was run: {error}") from None
    return path


def save(path: Path) -> dict[str, Any]:
    """For `load`. Unlike an ordinary save, it keeps what nothing uses yet, and calls no handler."""
    for obj in bpy.context.objects_in_mode if bpy.context.mode.startswith("EDIT") else ():
        obj.update_from_editmode()
    blocks = {each for each in bpy.data.user_map() if not (each.library or isinstance(each, _INTERFACE))}
    bpy.data.libraries.write(str(path), blocks, path_remap="ABSOLUTE")
    return {"scene": bpy.context.scene.name, "view_layer": bpy.context.view_layer.name}


def load(path: str, scene: str, view_layer: str) -> None:
    bpy.ops.wm.open_mainfile(filepath=path, load_ui=False, use_scripts=False)
    window = bpy.context.window_manager.windows[0]
    window.scene = bpy.data.scenes[scene]
    window.view_layer = window.scene.view_layers[view_layer]
