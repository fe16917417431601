"""Whether a missed name is an error, a warning or nothing, once the whole project is known.

A name that a release removed all but proves the type that it is asked of. One that no release ever had is more often
a wrong inference than a mistake, so it needs a proved type.
"""

import ast
import re
from functools import reduce
from operator import or_
from typing import NamedTuple

from ..analysis import hints, lookup, tested
from ..analysis.registry import ANY
from ..analysis.state import Walk
from ..analysis.trace import Miss, Trace, last_name, path_of
from ..analysis.values import DECLARED, GUESSED, INFERRED, PROVED, UNKNOWN
from ..api_record import record, replacements
from ..api_record.masks import EVERY, NEWEST
from .explain import is_misspelt, listed_for
from .findings import Severity
from .places import chain_of

# Any add-on may register properties on these.
_REGISTRABLE = frozenset({"ID", "Bone", "EditBone", "PoseBone", "ViewLayer", "Node", "Strip", "Sequence", "Context"})
_BY_NAME_ALONE = ("attribute", "ui-name", "socket")


class Judgement(NamedTuple):
    """Without a severity, the rule's own stands. `reason` is why it is less than certain, or how the type is known."""

    fails: int
    severity: Severity | None = None
    reason: str = ""


def judge(walk: Walk, trace: Trace, miss: Miss) -> Judgement | None:
    fails = miss.fails & trace.reach & ~_provided_on(walk, miss) & _possible_on(miss)
    was_real = bool(miss.known) or listed_for(miss) is not None
    if not fails or (miss.is_open and not was_real) or _is_a_fallback(trace, miss):
        return None
    if miss.evidence is GUESSED:
        return _judge_guess(walk, trace, miss, fails) if was_real or miss.problem else None
    if miss.is_by_usage:
        return Judgement(fails, None, "the type is inferred from how the value is used")
    if miss.problem.startswith(("takes the type", "holds the type")) and _is_told_apart(trace, miss):
        return None
    if miss.rule == "value-shape" and miss.name == "default_value" and _is_socket_tested(trace, miss):
        return None
    if was_real or miss.problem:
        is_own = miss.evidence is not PROVED and miss.rule == "attribute" and walk.declares(miss.name)
        return None if is_own and not miss.known else Judgement(fails)
    return _judge_unheard_of(walk, trace, miss, fails)


def _is_a_fallback(trace: Trace, miss: Miss) -> bool:
    """Under a test that was not decided, and that asks where the name has moved, or for what replaced it."""
    if miss.rule != "attribute" or not (miss.known or listed_for(miss)):
        return False
    for each in tested.expressions_tested(trace, miss.scope, miss.node):
        match each:
            case ast.Call(ast.Name("hasattr"), [_, ast.Constant(miss.name)]) if miss.known:
                if trace.values.get(each, UNKNOWN) is UNKNOWN:
                    return True
            case ast.Call(ast.Name("getattr"), [_, ast.Constant(str(asked)), _]) if not miss.known:
                if replacements.recommends(miss.name, asked):
                    return True
    return False


def _is_socket_tested(trace: Trace, miss: Miss) -> bool:
    """As by `socket.type == "RGBA"` or `len(socket.default_value) == 4`."""
    path = path_of(getattr(miss.node, "value", None))
    telling = {f"{path}.{name}" for name in ("type", "bl_idname", "default_value")} if path else set()
    return any(path_of(each) in telling for each in tested.expressions_tested(trace, miss.scope, miss.node))


def _possible_on(miss: Miss) -> int:
    """Code for a type that is still to come, such as a new node, is not reached where nothing is of that type."""
    if miss.rule not in ("attribute", "ui-name") or not miss.known & NEWEST or record.members(miss.owner, miss.name):
        return EVERY
    return reduce(or_, map(record.exists, record.declaring(lookup.family(miss.owner), miss.name)), 0) or EVERY


def _provided_on(walk: Walk, miss: Miss) -> int:
    registry = walk.registry
    if miss.owner.startswith("bpy.ops.") and miss.rule in ("operator", "ui-name") and miss.owner.count(".") == 2:
        return EVERY * registry.has_identifier(f"{miss.owner[8:]}.{miss.name}")
    if miss.rule == "node-type" or (miss.rule == "enum-item" and not miss.known):  # An engine, or a tree's type.
        return EVERY * (
            miss.name in registry.identifiers or (miss.rule == "node-type" and registry.has_identifier(miss.name))
        )
    if miss.rule in ("attribute", "ui-name", "import") and miss.owner:
        return registry.provided_on(miss.owner, miss.name, bool(miss.known))
    return 0


def _judge_unheard_of(walk: Walk, trace: Trace, miss: Miss, fails: int) -> Judgement | None:
    if miss.evidence is INFERRED or hints.NOT_IN_THE_RECORD.fullmatch(f"{miss.owner}.{miss.name}"):
        return None
    is_member = miss.rule in ("attribute", "ui-name") and not miss.owner.startswith("bpy.ops.")
    if is_member and _may_be_added(walk, miss):
        return None
    if miss.rule in _BY_NAME_ALONE and _may_be_of_another_type(trace, miss):
        return None
    if miss.evidence is DECLARED and miss.rule in _BY_NAME_ALONE:
        # If another type or a class of the project's has it, the annotation is the likelier mistake.
        siblings = set(lookup.family(parent)) if (parent := _kind_of(miss.owner)) else set()
        owners = record.owners_of(miss.name)
        is_anothers = miss.rule == "socket" or (bool(owners) and siblings.isdisjoint(owners))
        if (is_member and walk.declares(miss.name)) or (is_anothers and not is_misspelt(miss)):
            return None
        return Judgement(fails, "warning", "the type is only declared, by an annotation")
    if walk.project.root is not None and not is_misspelt(miss):
        is_registrable = miss.owner == "ObjectData" or not _REGISTRABLE.isdisjoint(record.lineage(miss.owner))
        if is_member and is_registrable and not record.owners_of(miss.name):
            return Judgement(fails, "warning", "another add-on may register it")
    if miss.rule == "operator" and walk.registry.has_unknown_identifier and not is_misspelt(miss):
        return None  # A `bl_idname` that could not be followed may be this one.
    return Judgement(fails)


def _kind_of(owner: str) -> str:
    """Light for SunLight."""
    parent = (*record.lineage(owner), "", "")[1]
    return "" if parent in ("ID", "bpy_struct") or parent.endswith("Node") else parent


def _may_be_added(walk: Walk, miss: Miss) -> bool:
    """By code that could not be followed all the way."""
    if miss.name in walk.registry.stored and not record.owners_of(miss.name) and not miss.owner.islower():
        return True
    if "." in miss.owner or miss.owner.islower():
        return False
    if last_name(miss.node) == "getattr" and walk.project.root is not None:
        return not is_misspelt(miss)  # Such names are often registered in a loop.
    return ANY in walk.registry.attributes.get(ANY, ()) and walk.index.is_quoted(miss.name)


def _may_be_of_another_type(trace: Trace, miss: Miss) -> bool:
    if miss.rule != "socket" and not record.owners_of(miss.name):
        return False
    owner = getattr(miss.node, "value", None)
    if tested.root_of(owner) in ("", "bpy", "context"):
        return False
    if _is_told_apart(trace, miss):
        return True
    if owner is None or miss.rule != "socket":
        return tested.is_type_tested(trace, miss.scope, miss.node, owner)
    is_counted = any(ast.dump(owner) in ast.dump(each) for each in tested.tests_over(trace, miss.scope, miss.node))
    return is_counted or tested.is_type_tested(trace, miss.scope, miss.node, getattr(owner, "value", None))


def _is_told_apart(trace: Trace, miss: Miss) -> bool:
    """A function may take several types, which it or its callers tell apart by tests that are not followed."""
    if miss.call is None or not (isinstance(miss.scope, ast.FunctionDef) and miss.scope.args.args):
        return False
    places = [(trace, miss.scope, miss.node), *((each.trace, each.scope, each.node) for each in chain_of(miss.call))]
    return any(next(tested.tests_over(*each), None) for each in places)


def _judge_guess(walk: Walk, trace: Trace, miss: Miss, fails: int) -> Judgement | None:
    """A type that was guessed from a name is no longer a guess once it is asked for something that only it had."""
    is_for_blender = "bpy" in trace.source or (walk.project.root is not None and miss.rule != "modifier-input")
    owner = getattr(miss.node, "value", None)
    if not is_for_blender or miss.rule == "modifier-input" or miss.owner == hints.UV_OF_LOOP:
        is_borne_out = is_for_blender
    elif miss.rule == "socket":  # Any node group may have such an input.
        holder = last_name(getattr(owner, "value", None))
        is_borne_out = bool(re.search("bsdf|principled", holder, re.IGNORECASE)) or "Group" not in trace.source
    elif not walk.declares(miss.name):
        is_borne_out = bool(miss.known) or "_" in miss.name
    elif miss.rule == "attribute" and (isinstance(owner, ast.Name) or not miss.known):
        return None  # It is as likely one of the project's own classes.
    else:
        is_borne_out = False
    return Judgement(fails, None if is_borne_out else "warning", "the type is guessed from a name")
