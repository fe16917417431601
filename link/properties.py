"""The one setting. Whether the link is on is no setting, so that it is off at every start."""

from typing import Any

import bpy


class LinkPreferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    folder: bpy.props.StringProperty(
        name="Folder",
        description="Where requests arrive; empty for ~/.witness-link. Give the server the same with --link-folder",
        subtype="DIR_PATH",
    )

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "folder")


def chosen_folder(context: Any) -> str:
    addon = context.preferences.addons.get(__package__)
    return bpy.path.abspath(addon.preferences.folder) if addon else ""
