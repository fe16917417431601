"""Mending findings: what `port` and `lint --fix` write, and how it gets into the files.

A fixer turns one finding into a `Rewrite`; rounds.py applies those and lints again; writing.py saves the result.
"""
