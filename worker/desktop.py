"""Where a background Blender or a wheel differs from the Blender that people use, and how to close the gap."""

import re
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from types import ModuleType
from typing import Any

import bpy

from ..core.errors import Skip
from ..render_probe.opengl import require_opengl

_IMPORTS_GPU = re.compile(rb"^\s*(import\s[\w\s,.]*?\b|from\s+)(gpu|gpu_extras|blf)\b", re.MULTILINE)
_HAS_NO_WINDOW = bpy.app.background
_gpu_started = False


def restrict_registration() -> None:
    """In a wheel, the module that hides the context from `register` hides it from a second copy of `bpy`."""
    state: Any = __import__("_bpy_restrict_state" if bpy.app.version >= (5, 0) else "bpy_restrict_state")
    state._bpy = bpy


def viewport() -> dict[str, Any]:
    """The context that the search menu gives an operator in the 3D Viewport."""
    window = bpy.context.window_manager.windows[0]
    area = next((area for area in window.screen.areas if area.type == "VIEW_3D"), window.screen.areas[0])
    return {"window": window, "area": area, "region": next(each for each in area.regions if each.type == "WINDOW")}


def in_viewport() -> AbstractContextManager[object]:
    """Where there is a window, code runs as from its 3D Viewport. In the background it gets what Blender gives."""
    return nullcontext() if _HAS_NO_WINDOW else bpy.context.temp_override(**viewport())


def start_gpu_for(installed: Path, known_to_work: bool = False) -> None:
    """Unlock `gpu` for an add-on that imports it. On a machine without OpenGL it stays locked."""
    global _gpu_started
    files = installed.rglob("*.py") if installed.is_dir() else [installed]
    if (
        _gpu_started
        or not _HAS_NO_WINDOW
        or not any(_IMPORTS_GPU.search(file.read_bytes()) for file in files if file.is_file())
    ):
        return
    try:
        if not known_to_work:
            require_opengl("The gpu module")
    except Skip as reason:
        print(reason)
        return
    if bpy.app.version >= (5, 2):
        import gpu

        gpu.init()
    else:
        _render_a_few_pixels()
    _gpu_started = True


def gpu_started() -> bool:
    return _gpu_started


def _render_a_few_pixels() -> None:
    images = set(bpy.data.images)
    scene, lens = bpy.data.scenes.new("GPU"), bpy.data.cameras.new("GPU")
    scene.camera = bpy.data.objects.new("GPU", lens)
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "OFF"
    scene.render.resolution_x = scene.render.resolution_y = 4
    bpy.ops.render.render(scene=scene.name)
    bpy.data.batch_remove([scene.camera, lens, scene, *(set(bpy.data.images) - images)])


def pose_as_window(installed: Path) -> None:
    """Have the default keymap, and tell the add-on that this is no background Blender, so that it skips nothing."""
    keyconfigs = bpy.context.window_manager.keyconfigs
    if sum(len(keymap.keymap_items) for keymap in keyconfigs.default.keymaps) < 1000:
        bpy.utils.keyconfig_init()
    bpy.app = sys.modules["bpy.app"] = _App(bpy.app, str(installed))


class _App(ModuleType):
    """`bpy.app`, which cannot be written to. Blender's own Python still learns the truth."""

    def __init__(self, real: Any, installed: str) -> None:
        super().__init__("bpy.app")
        vars(self).update(_real=real, _installed=installed)

    @property
    def background(self) -> bool:
        return not sys._getframe(1).f_code.co_filename.startswith(self._installed)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._real, name, value)

    def __dir__(self) -> list[str]:
        return dir(self._real)
