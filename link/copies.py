"""Copies of the open file. The file itself, its name and whether it counts as saved stay as they are."""

import os
import shutil
import struct
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from . import fingerprint, pixels
from .fingerprint import Fingerprint
from .mailbox import PIXELS_SUFFIX, RefusalError

_RECOVERIES_KEPT = 20
_INTERFACE = (bpy.types.WindowManager, bpy.types.Screen, bpy.types.WorkSpace, bpy.types.Library)
_PATH_OFFSET, _PATH_SIZE = 80, 1024  # Of `filepath` in Blender's struct FileGlobal.


class Recovery:
    """Two copies of a person's file in a folder of their own: from before the first run, and before the latest."""

    def __init__(self, folder: Path) -> None:
        self._held: Fingerprint | None = None
        try:
            folder.mkdir(mode=0o700, exist_ok=True)
            own = Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M%S-"), dir=folder))
            self.first = own / (Path(bpy.data.filepath).name or "untitled.blend")
            bpy.ops.wm.save_as_mainfile(filepath=str(self.first), copy=True)
            folders = sorted({each.parent for each in folder.glob("????-??-??-*/*.blend")}, key=os.path.getmtime)
            for old in folders[:-_RECOVERIES_KEPT]:
                shutil.rmtree(old)
        except (OSError, RuntimeError) as error:
            raise _not_saved(error) from None

    def save_latest(self, now: Fingerprint) -> None:
        if self._held is not None and fingerprint.differences(self._held, now):
            try:
                self.first.parent.mkdir(mode=0o700, exist_ok=True)
                _write(self.first.with_stem(f"{self.first.stem}-latest"), "ABSOLUTE")
            except (OSError, RuntimeError) as error:
                raise _not_saved(error) from None
        self._held = now


def _not_saved(error: Exception) -> RefusalError:
    return RefusalError(f"No recovery copy could be saved, so nothing was run: {error}")


def save(path: Path, path_remap: str) -> dict[str, Any]:
    """For `load`. Unsaved pixels go into a file beside it."""
    _write(path, path_remap)
    if unsaved := pixels.unsaved():
        np.savez(path.with_suffix(PIXELS_SUFFIX), np.array(list(unsaved)), *unsaved.values())
    return {"scene": bpy.context.scene.name, "view_layer": bpy.context.view_layer.name}


def _write(path: Path, path_remap: str) -> None:
    """Unlike an ordinary save, it keeps what nothing uses yet, and calls no handler."""
    for obj in bpy.context.objects_in_mode if bpy.context.mode.startswith("EDIT") else ():
        obj.update_from_editmode()
    blocks = {each for each in bpy.data.user_map() if not (each.library or isinstance(each, _INTERFACE))}
    bpy.data.libraries.write(str(path), blocks, path_remap=path_remap)


def load(path: str, scene: str, view_layer: str, original: str | None = None) -> None:
    """With `original`, the copy counts as that file, so that a save and a relative path go where they did.

    An empty one means an unsaved file.
    """
    if original is None:
        bpy.ops.wm.open_mainfile(filepath=path, load_ui=False, use_scripts=False)
    else:
        if original and _mark_as_auto_save(Path(path), original):
            bpy.ops.wm.recover_auto_save(filepath=path, use_scripts=False)
        if not original or bpy.data.filepath != original:  # With no name, a plain save fails and says so.
            bpy.ops.wm.read_homefile(filepath=path, load_ui=False)
    window = bpy.context.window_manager.windows[0]
    window.scene = bpy.data.scenes[scene]
    window.view_layer = window.scene.view_layers[view_layer]
    if (beside := Path(path).with_suffix(PIXELS_SUFFIX)).exists():
        with np.load(beside) as arrays:
            names, *values = (arrays[f"arr_{index}"] for index in range(len(arrays)))
        pixels.put_back(dict(zip(names.tolist(), values, strict=True)))


def _mark_as_auto_save(path: Path, original: str) -> bool:
    """Write the original's path where an auto-save has it. Python can neither ask for one nor set the open path."""
    name = os.fsencode(original).ljust(_PATH_SIZE, b"\0")
    with open(path, "r+b") as file:
        is_wide = file.read(9) == b"BLENDER17"  # The file header and the block headers from 5.0.
        block = struct.Struct("<4s12xq8x" if is_wide else "<4si16x")
        file.seek(17 if is_wide else 12)
        while len(header := file.read(block.size)) == block.size:
            code, size = block.unpack(header)
            if code == b"GLOB" and size >= _PATH_OFFSET + len(name):
                file.seek(_PATH_OFFSET, os.SEEK_CUR)
                file.write(name)
                return True
            file.seek(max(size, 0), os.SEEK_CUR)
    return False
