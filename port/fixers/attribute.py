"""`action.fcurves` becomes `each_fcurve(action)`, or whatever else replacements.toml has for the name."""

from ..recipes import follow_recipe

fix = follow_recipe
