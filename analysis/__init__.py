"""Follows a script's values, and the releases on which each line can run, without running it."""
