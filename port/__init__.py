"""Mending findings: what `port` and `lint --fix` write, and how it gets into the files."""
