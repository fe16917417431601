"""Does the engine show what went in? A model is read into a `Scene`, and two scenes are compared part by part.

glTF is read by its specification, and never by Blender's importer. Pictures are drawn with numpy.
"""
