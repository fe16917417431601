"""Rewrites that must follow a node through the function that makes it."""

import ast
import re
from collections.abc import Iterator, Mapping

from ..analysis.trace import last_name
from ..api_record import record
from . import names
from .spot import Spot, as_a, need


def swap(spot: Spot, other: str, sockets: Mapping[str, str]) -> None:
    """Another type of node. `sockets` has, as `outputs.R = "Red"`, those that it names otherwise."""
    failure = spot.missed
    tree = failure.owner if failure.owner in record.NODE_TREES else f"{failure.name.partition('Node')[0]}NodeTree"
    versions = record.items(tree, "nodes").get(other, 0)
    need(not spot.fails & ~versions)
    if spot.target & ~versions:
        versions &= ~failure.known  # The two are alike but not the same, so the old one stays wherever it works.
    names.respell_text(spot, failure.written, failure.name, other, versions)
    uses = list(_uses(spot, spot.node))
    for use in uses:
        side = spot.parent(use)
        key = getattr(spot.parent(side), "slice", None) if isinstance(side, ast.Attribute) else None
        if isinstance(key, ast.Constant):
            if new := sockets.get(f"{last_name(side)}.{key.value!s}"):
                names.respell_text(spot, key, str(key.value), new, versions)
        elif not isinstance(side, ast.Attribute | ast.Expr):
            _require_unasked(spot, sockets)
        else:
            need(not sockets or last_name(side) not in ("inputs", "outputs"))


def new_group_socket(spot: Spot, side: str) -> None:
    """`tree.inputs.new(type, name)`, through the tree's interface."""
    sockets, layout = as_a(ast.Attribute, spot.node), spot.layout
    call = as_a(ast.Call, spot.parent(function := as_a(ast.Attribute, spot.parent())))
    given = dict(zip(("type", "name"), call.args, strict=False)) | {str(e.arg): e.value for e in call.keywords}
    need(function.attr == "new" and given.keys() == {"type", "name"})
    need(not any(isinstance(each, ast.Starred) for each in call.args))
    parts = {key: layout.argument(value) for key, value in given.items()}
    template = f'{{owner}}.interface.new_socket({{name}}, in_out="{side}", socket_type={{type}})'
    spot.replace(call, spot.code(template, owner=layout.operand(sockets.value), **parts))


def index_first_input(spot: Spot) -> None:
    """From 5.0 a File Output's socket is renamed along with its file."""
    owner = as_a(ast.Attribute, spot.node).value
    uses = spot.trace.reads(spot.scope, owner.id) if isinstance(owner, ast.Name) else []
    if any(last_name(spot.parent(spot.parent(use))) in ("new", "clear") for use in uses):
        return
    for use in uses:
        key = getattr(spot.parent(spot.parent(use)), "slice", None)
        is_image = isinstance(key, ast.Constant) and key.value == "Image"
        if key and is_image and last_name(spot.parent(use)) == "inputs" and key not in spot.claimed:
            spot.replace(key, "0")
            spot.claimed.add(key)


def _uses(spot: Spot, made: ast.AST) -> Iterator[ast.AST]:
    """The call itself, or each use of its variable until that is given something else."""
    holder = spot.parent(made)
    targets = [holder.target] if isinstance(holder, ast.AnnAssign) else getattr(holder, "targets", [])
    if holder is None or len(targets) != 1 or not isinstance(targets[0], ast.Name):
        yield made
        return
    variable, layout = targets[0], spot.layout
    uses = [each for each in layout.names[variable.id] if spot.scope in layout.around(each) and each is not variable]
    stores = [each for each in uses if isinstance(each.ctx, ast.Store)]
    end = min((layout.start(each) for each in stores if layout.start(each) > layout.start(variable)), default=None)
    block = layout.block_of(holder)
    for use in uses:
        if layout.start(variable) < layout.start(use) and (end is None or layout.start(use) < end):
            need(not stores or layout.start(use) < layout.end(block[-1]))  # Or it may be another branch's node.
            yield use


def _require_unasked(spot: Spot, sockets: Mapping[str, str]) -> None:
    """The node is handed on, so any code that asks for a socket by its old name may mean this one."""
    for key in sockets:
        side, _, name = key.partition(".")
        need(not spot.trace.project.mentions(rf"{side}(\[|\.get\()\s*[\"']{re.escape(name)}[\"']"))
