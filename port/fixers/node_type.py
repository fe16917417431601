"""`nodes.new("ShaderNodeSeparateRGB")` makes the node that replacements.toml has in its place."""

from ..recipes import follow_recipe

fix = follow_recipe
