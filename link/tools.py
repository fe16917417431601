"""The scene tools, as the link and a server's background Blender both answer them."""

import traceback
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import bpy

from . import copies, describing, history, looking, running
from .mailbox import RefusalError


def answer(tool: str, arguments: dict[str, Any], request: Path, host: history.Host) -> dict[str, Any]:
    """An answer with `error` is a refusal or a failure. Files that go with it lie beside `request`."""
    try:
        with _in_viewport():
            match tool:
                case "status":
                    return describing.status()
                case "scene":
                    return describing.scene(**arguments)
                case "look":
                    return looking.look(**arguments)
                case "copy":
                    return copies.save(request.with_suffix(".blend"), "ABSOLUTE")
                case "run":
                    return running.run(**arguments, cancel_file=request.with_suffix(".cancel"), host=host)
                case "undo":
                    return history.take_back()
        raise RefusalError(f"This link has no tool called {tool}; run `witness link install` again.")
    except RefusalError as refusal:
        return {"error": str(refusal)}
    except Exception as error:  # The timer must live on.
        return {"error": f"The link failed: {error!r}", "traceback": traceback.format_exc()}


def _in_viewport() -> AbstractContextManager[object]:
    """A timer has no area, and many operators need one. The largest 3D Viewport stands in."""
    windows = [] if bpy.app.background else bpy.context.window_manager.windows
    places = [(window, area) for window in windows for area in window.screen.areas if area.type == "VIEW_3D"]
    if not places:
        return bpy.context.temp_override(window=windows[0]) if windows else nullcontext()
    window, area = max(places, key=lambda each: each[1].width * each[1].height)
    region = next(each for each in area.regions if each.type == "WINDOW")
    return bpy.context.temp_override(window=window, area=area, region=region)
