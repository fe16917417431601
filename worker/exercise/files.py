"""What a person would pick in a file browser: a place in the scratch folder, or something to import."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from ..guard import Guard

NEEDS_A_FILE = "it needs a file to read (give one under exercise.arguments)"
_READS = re.compile(r"import|load|open|read|append", re.IGNORECASE)
_WRITES = re.compile(r"export|save|write", re.IGNORECASE)


def reads_a_file(cls: Any) -> bool:
    bases, name = [base.__name__ for base in cls.__mro__], cls.bl_idname
    if "ImportHelper" in bases or "ExportHelper" in bases:
        return "ImportHelper" in bases and not _WRITES.search(name.partition(".")[2])
    return bool(_READS.search(name)) and not _WRITES.search(name)


class Files:
    """An importer is given what one of the add-on's exporters wrote, which is kept in `kept`.

    With `given`, it gets what is there instead, so that every side reads the same file.
    """

    def __init__(self, scratch: Path, kept: Path, given: Path | None, guard: Guard) -> None:
        self._scratch, self._kept, self._exports, self._guard = scratch, kept, given or kept, guard
        self.given: set[str] = set()  # The arguments that the person's settings gave.
        self.chosen: Path | None = None
        self.on_input: Callable[[Path], object] = lambda path: None

    def choose(self, operator: Any, in_browser: bool) -> None:
        """A browser replaces what `invoke` suggested. Without one, only an empty path is filled in."""
        declared = operator.properties.bl_rna.properties
        names = [name for name in ("filepath", "directory", "filename") if name in declared]
        names = [name for name in names if declared[name].type == "STRING"]
        if not names or self.given & set(names) or (not in_browser and any(getattr(operator, each) for each in names)):
            return
        suffixes = re.findall(r"\*(\.\w+)", str(getattr(operator, "filter_glob", "")))
        suffixes = [*filter(None, [getattr(operator, "filename_ext", "")]), *suffixes]
        path = self._scratch / f"chosen{suffixes[0] if suffixes else Path(getattr(operator, 'filepath', '')).suffix}"
        if reads_a_file(type(operator)):
            path = self._to_import(suffixes, bool(getattr(operator, "filter_image", False)))
            self.on_input(path)
        self.chosen = path
        values = {"filepath": str(path), "directory": f"{path.parent}/", "filename": path.name}
        for name in names:
            setattr(operator, name, values[name])
        if "files" in declared and declared["files"].type == "COLLECTION" and not operator.files:
            operator.files.add().name = path.name

    def keep_export(self) -> None:
        path = self.chosen
        if path and path.suffix and path.is_file() and not (kept := self._kept / f"export{path.suffix}").exists():
            shutil.copy(path, kept)

    def _to_import(self, suffixes: list[str], takes_images: bool) -> Path:
        for suffix in suffixes:
            if (kept := self._exports / f"export{suffix}").exists():
                return Path(shutil.copy(kept, self._scratch))
        if not (takes_images or ".png" in suffixes):
            self._guard.stop(NEEDS_A_FILE)
        image = bpy.data.images.new("chosen", 8, 8)
        image.save(filepath=str(self._scratch / "chosen.png"))
        bpy.data.images.remove(image)
        return self._scratch / "chosen.png"
