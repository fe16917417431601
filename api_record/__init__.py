"""What each Blender has and does, and what replaced what."""
