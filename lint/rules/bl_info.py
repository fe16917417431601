"""`bl_info` with no manifest beside it."""

import ast
import os
from collections.abc import Iterator

from ...analysis.project import MANIFEST
from ...analysis.trace import Site, Trace, last_name
from ..rule import Rule, Violation


def check(trace: Trace) -> Iterator[Violation]:
    for node in trace.tree.body:
        is_info = isinstance(node, ast.Assign) and last_name(node.targets[0]) == "bl_info"
        if is_info and not (trace.path and os.path.isfile(trace.path.with_name(MANIFEST))):
            site = Site(node, trace.tree, (), trace.target, ())
            yield Violation(
                site, "This add-on has bl_info and no manifest", f"Put a {MANIFEST} beside its __init__.py."
            )


RULE = Rule(
    name="bl-info",
    severity="warning",
    is_advice=True,
    summary="Describe an add-on in blender_manifest.toml, not in `bl_info` alone.",
    reason="""
        Since 4.2 an add-on is an extension, and `bl_info` is not read from one. Without a manifest it installs only
        as a legacy add-on, and the Extensions Platform refuses it.
    """,
    bad="""
        bl_info = {"name": "Tally", "blender": (4, 2, 0), "category": "Object"}


        def register():
            print("Tally is on")
    """,
    good="""
        # The name, the versions and the licence are in blender_manifest.toml, beside this file.
        def register():
            print("Tally is on")
    """,
    check=check,
)
