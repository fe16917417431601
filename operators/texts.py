"""Showing a file or a text of ours in the Text Editor."""

from pathlib import Path
from typing import Any

import bpy

from ..core.paths import PACKAGE_ROOT

MARK = "witness_source"  # A text's custom property, which says where it came from.


def show_file(context: Any, path: Path, line: int = 1, code: str | None = None) -> None:
    """Never through the system's own opener: on Windows that would run a .py file. `code` stands in for its own."""
    if context.preferences.filepaths.text_editor:
        bpy.ops.text.jump_to_file_at_point(filepath=str(path), line=line - 1, column=0)
        return
    text = next(
        (each for each in bpy.data.texts if str(path) in (each.get(MARK), bpy.path.abspath(each.filepath))), None
    )
    if text is None:
        # Our own files open as a copy, so that a save cannot reach the install folder.
        text = _marked(bpy.data.texts.load(str(path), internal=path.is_relative_to(PACKAGE_ROOT)), str(path))
        if code is not None:
            text.from_string(code)
    editor = show_text(context, text, line)
    if editor and text.is_modified and not text.is_dirty:  # On disk, so its lines are no longer the fault's.
        with context.temp_override(**editor):
            bpy.ops.text.reload()
        show_text(context, text, line)


def show_generated(context: Any, name: str, content: str) -> None:
    """In place of the last text of that name that we made."""
    text = next((each for each in bpy.data.texts if each.get(MARK) == name), None) or _marked(
        bpy.data.texts.new(name), name
    )
    text.from_string(content)
    show_text(context, text)


def show_text(context: Any, text: Any, line: int = 1) -> dict[str, Any]:
    """Returns the editor, as a context."""
    text.cursor_set(min(max(line, 1), len(text.lines)) - 1)
    windows = context.window_manager.windows
    if bpy.app.background or not windows:
        return {}
    editors = ((window, area) for window in windows for area in window.screen.areas if area.type == "TEXT_EDITOR")
    window, area = next(editors, (None, None))
    if area is None:
        home = context.window or windows[0]  # A timer has none.
        with context.temp_override(window=home, area=max(home.screen.areas, key=lambda each: each.width * each.height)):
            bpy.ops.wm.window_new()
        window, area = windows[-1], windows[-1].screen.areas[0]
        area.type = "TEXT_EDITOR"
    area.spaces.active.text = text
    area.spaces.active.top = max(line - 3, 0)
    area.tag_redraw()
    return {"window": window, "area": area}


def _marked(text: Any, source: str) -> Any:
    text[MARK] = source
    text.use_fake_user = False  # Once no editor shows it, it is not saved with the file.
    return text
