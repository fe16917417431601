"""Say which Blender this is."""

import bpy

from ...core.versions import Version


def run() -> str:
    return str(Version(bpy.app.version))
