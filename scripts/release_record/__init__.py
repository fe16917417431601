"""What `record_release.py` runs inside a `bpy` wheel, on the code of a release."""
