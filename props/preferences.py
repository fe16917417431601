"""The add-on's preferences."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import CollectionProperty, FloatProperty, IntProperty, StringProperty

from ..core.paths import ROOT_PACKAGE
from ..runner.checks import Conditions
from ..runner.protocol import DEFAULT_TIMEOUT


class WitnessFolder(bpy.types.PropertyGroup):
    path: StringProperty(name="Folder", description="A folder of your own witnesses", subtype="DIR_PATH")


class WitnessBlender(bpy.types.PropertyGroup):
    path: StringProperty(
        name="Blender",
        description="An executable, a Python with bpy, or a version that the witness command has fetched",
        subtype="FILE_PATH",
    )


class WitnessPreferences(bpy.types.AddonPreferences):
    bl_idname = ROOT_PACKAGE

    folders: CollectionProperty(type=WitnessFolder)
    blenders: CollectionProperty(type=WitnessBlender)
    addon: StringProperty(
        name="Add-on Under Test",
        description="A folder, zip or file that is enabled for your own witnesses, in a throw-away profile",
        subtype="FILE_PATH",
    )
    own_addon: StringProperty(
        name="My Add-on", description="The folder of the add-on that you develop", subtype="DIR_PATH"
    )
    timeout: FloatProperty(
        name="Timeout", description="Seconds that one check may take", default=DEFAULT_TIMEOUT, min=1, max=1e6
    )
    workers: IntProperty(
        name="Workers", description="Checks at once; 0 is one for each core, up to four", min=0, max=64
    )

    def draw(self, context: Any) -> None:
        layout = self.layout
        folders = self._draw_list("folders", "Your Own Witnesses")
        folders.prop(self, "addon")
        folders.operator("witness_ui.reload", icon="FILE_REFRESH")
        self._draw_list("blenders", "Other Blenders to Check On")
        row = layout.row()
        row.prop(self, "timeout")
        row.prop(self, "workers")

    def _draw_list(self, collection: str, title: str) -> bpy.types.UILayout:
        box = self.layout.box()
        header = box.row()
        header.label(text=title)
        header.operator("witness_ui.add_path", text="", icon="ADD").collection = collection
        for index, item in enumerate(getattr(self, collection)):
            row = box.row(align=True)
            row.prop(item, "path", text="")
            remove = row.operator("witness_ui.remove_path", text="", icon="X")
            remove.collection, remove.index = collection, index
        return box


def current() -> WitnessPreferences | None:
    """None while the add-on is loaded without being listed in the preferences, as `--addons` does."""
    addon = bpy.context.preferences.addons.get(ROOT_PACKAGE)
    return addon.preferences if addon else None


def own_folders() -> list[Path]:
    preferences = current()
    return [_absolute(item.path) for item in preferences.folders if item.path] if preferences else []


def own_addon() -> Path | None:
    preferences = current()
    return _absolute(preferences.own_addon) if preferences and preferences.own_addon else None


def other_blenders() -> list[str]:
    preferences = current()
    paths = [item.path for item in preferences.blenders if item.path] if preferences else []
    return list(dict.fromkeys(str(_absolute(path)) if path.startswith("//") else path for path in paths))


def conditions(with_addon: bool = False) -> Conditions:
    preferences = current()
    if preferences is None:
        return Conditions()
    addon = str(_absolute(preferences.addon)) if with_addon and preferences.addon else None
    return Conditions(timeout=preferences.timeout, addon=addon)


def _absolute(path: str) -> Path:
    # While add-ons register, `bpy.data` is closed and `//` has no file to be relative to.
    is_relative = path.startswith("//") and hasattr(bpy.data, "filepath")
    return Path(bpy.path.abspath(path) if is_relative else path).expanduser().resolve()
