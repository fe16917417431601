"""Open pairs of results in this Blender, whose own versioning translates an older one's, and say where they differ."""

import faulthandler
import hashlib
import json
import pickle
import warnings
from itertools import islice
from pathlib import Path
from typing import Any

import bpy

from ...addons.compare.mismatch import Mismatch
from ...link import footprint
from .. import addons
from ..compare import rna
from ..compare.recording import SavedFile
from ..compare.values import Tree, mismatches
from ..definitions import definitions
from ..guard import Guard

_MOST_MISMATCHES = 2000
_PATIENCE = 600.0


def run(addon: str | None, has_gpu: bool | None, pairs: list[list[str]], answers: str) -> None:
    """Appends a line to `answers` for each pair. The add-on is enabled, so that its own properties are read too."""
    registered = _enable(Path(addon), has_gpu) if addon else ""
    reader = hashlib.sha256(f"{bpy.app.version_string} {bpy.app.build_hash} {registered}".encode()).hexdigest()[:12]
    warnings.simplefilter("ignore")
    for expected, got in pairs:
        faulthandler.dump_traceback_later(_PATIENCE, exit=True, file=2)
        found = mismatches(_read(Path(expected), reader), _read(Path(got)))
        listed = list(islice(found, _MOST_MISMATCHES))
        if rest := list(found):  # Or those before, if they were all accepted or the scene's own, would hide these.
            digest = hashlib.sha256(repr(rest).encode()).hexdigest()[:8]
            listed.append(
                Mismatch((f"the rest of the file ({len(rest):,} values)",), "one thing", f"another ({digest})")
            )
        with open(answers, "a", encoding="utf-8") as file:
            file.write(json.dumps(listed) + "\n")


def _enable(path: Path, has_gpu: bool | None) -> str:
    """Returns a description of the properties that it registers, on which a reading depends."""
    addon = addons.build_and_install(path)
    addon.enable_guarded(Guard(), has_gpu)
    added = addon.added()
    for trace in footprint.callbacks().values():  # They would change a file as it opens.
        trace.remove()
    classes = {key[0] if isinstance(key, tuple) else key for key in added}
    return repr(
        sorted(
            (cls.__name__, name, keyword, _stable(value))
            for cls in classes
            if isinstance(cls, type) and not issubclass(cls, bpy.types.Operator)
            for name, keywords in definitions(cls).items()
            for keyword, value in keywords.items()
        )
    )


def _stable(value: Any) -> str:
    return getattr(value, "__qualname__", "function") if callable(value) else repr(value)


def _read(result: Path, kept_for: str = "") -> Tree:
    """With `kept_for`, the reading is kept beside the result for that reader's next time."""
    kept = result.with_suffix(f".{kept_for}.reading")
    if kept_for and kept.exists():
        return dict(pickle.loads(kept.read_bytes()))
    live: Tree = pickle.loads(result.with_suffix(".reading").read_bytes())
    live |= {key: _file(result.with_name(str(name))) for key, name in live.items() if isinstance(name, SavedFile)}
    if not result.with_suffix(".blend").exists():
        return live
    # In the order in which a mismatch tells most: what was set comes before what that evaluates to.
    reading = _file(result.with_suffix(".blend")) | live
    if kept_for:
        kept.write_bytes(pickle.dumps(reading))
    return reading


def _file(path: Path) -> Tree:
    bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
    return rna.read_file()
