"""Prepare one model, from a file or from copies of a person's objects, into a folder that the host then delivers."""

from pathlib import Path
from typing import Any

import bpy

from ...core.errors import UsageError
from ...core.text import listed
from ...measure.fbx import Fbx
from ...pipeline.loading import images_of, load
from ...pipeline.model_files import refusal
from ...pipeline.prepare.options import Options
from ...pipeline.prepare.preview import save_preview
from ...pipeline.prepare.run import make_asset, new_report
from ...pipeline.prepare.workbench import empty_file, read_copies


def run(
    name: str,
    source: str,
    folder: str,
    options: dict[str, Any],
    copies: dict[str, Any] | None = None,
    preview: str | None = None,
    stage_file: str | None = None,
    illustrated: bool = True,
) -> dict[str, Any]:
    """`source` is the model's path, or with `copies` only a label. Returns the report.

    `stage_file` is given the name of each stage as it begins.
    """
    chosen, path, file_up = Options(**options), Path(source), "Z"
    report = new_report(name, source, chosen)
    if copies:
        objects, spare = read_copies(copies)
    else:
        model = load(path, need_textures=True)
        objects, spare = model.objects, [action for action in bpy.data.actions if action.use_fake_user]
        if chosen.up or chosen.forward:
            file_up = _up_axis(path)
        home = path.resolve().parent
        # Only text formats can be asked for their companions before the import.
        on_disk = (each for each in images_of(objects) if each.source == "FILE" and not each.packed_file)
        pictures = [Path(bpy.path.abspath(each.filepath, library=each.library)) for each in on_disk]
        named = {each.resolve(): each for each in (*pictures, *model.file.companions)}
        if outside := [each for real, each in named.items() if not real.is_relative_to(home)]:
            report.note(f"These are outside the model's folder, and go into the output: {listed(outside, 20)}.")
        objects = objects + (model.hidden_parts if chosen.keep else [])
        if hidden := {*model.hidden} - {*objects}:
            report.note(f"Hidden from renders, and so left out: {listed(obj.name for obj in hidden)}.")

    def begin(stage: str) -> None:
        if stage_file:
            Path(stage_file).write_text(stage, "utf-8")

    try:
        make_asset(
            objects,
            spare,
            Path(folder),
            chosen,
            report,
            file_up,
            None if copies else path,
            begin,
            empty_file,
            illustrated,
        )
    except UsageError as error:
        raise refusal(Path(name) if copies else path, error) from None
    if preview:
        save_preview(report, Path(folder), Path(preview))
    return report.to_json() | {"pictures": report.pictures}


def _up_axis(path: Path) -> str:
    """The axis of the file that its importer stands upright."""
    suffix = path.suffix.lower()
    if suffix == ".fbx":
        return "Y" if Fbx.read(path).axes[0] == "Y" else "Z"
    return "Y" if suffix in (".glb", ".gltf", ".obj") else "Z"
