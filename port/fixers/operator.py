"""`bpy.ops.import_mesh.stl` becomes `bpy.ops.wm.stl_import`, or whatever else replacements.toml has for it."""

from ..recipes import follow_recipe

fix = follow_recipe
