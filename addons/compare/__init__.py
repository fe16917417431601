"""Holding an add-on or a script, on every Blender, to what its original did on the oldest."""
