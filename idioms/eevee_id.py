"""The identifier of the EEVEE render engine."""

import bpy


def eevee_id() -> str:
    """The value for `scene.render.engine`. The other era's spelling raises TypeError."""
    # The rewritten EEVEE was "Next" from 4.2 to 4.5, and took the old name back in 5.0.
    return "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"


def engine_id(name: str) -> str:
    """The same for a name that may be any engine's, such as one from a settings file."""
    return eevee_id() if name in ("BLENDER_EEVEE", "BLENDER_EEVEE_NEXT") else name
