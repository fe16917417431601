"""`inputs["Sheen"]` becomes `inputs["Sheen Weight"]`, or whatever else replacements.toml has for it."""

from ..recipes import follow_recipe

fix = follow_recipe
