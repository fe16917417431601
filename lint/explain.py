"""From a name that a release lacks to words: what is wrong, and what to write."""

import difflib
import re
from typing import NamedTuple

from ..analysis import hints, lookup
from ..analysis.trace import Miss
from ..api_record import record, replacements
from ..api_record.masks import EVERY, LABELS, spans
from ..core.versions import RELEASES

_NOWHERE = f" (and on every other version from {LABELS[0]} to {LABELS[-1]})"
MAY_BE_REGISTERED = "Remove it; if another add-on registers it, list it as `known` in [tool.witness.lint]."
_ADVICE = {
    "read-only": "Change it through the function or the data that it follows from.",
    "value-shape": "Assign a value of that sort: round a float, and give a colour socket (red, green, blue, alpha).",
    "matrix-product": "Use @, as in obj.matrix_world @ vertex.co.",
    "modifier-input": "From 5.2, getattr(modifier.properties.inputs, identifier).value; before, modifier[identifier].",
}


class Explanation(NamedTuple):
    subject: str
    message: str
    replacement: str
    other_spelling: str = ""
    witness: str = ""
    idiom: str = ""


def listed_for(miss: Miss) -> replacements.Replacement | None:
    if miss.rule == "import" and not miss.owner:
        return replacements.find(*replacements.Key.parse(miss.name))
    return replacements.find("" if miss.rule == "node-type" else miss.owner, miss.slot, miss.name)


def is_misspelt(miss: Miss) -> bool:
    """Whether a name that is there is very like it."""
    return bool(nearest(miss.name, list(neighbours(miss)), 0.85))


def explain(miss: Miss) -> Explanation:
    listed = listed_for(miss)
    subject = subject_of(miss)
    if miss.problem:
        message = f"{subject} {miss.problem}" + ("" if miss.fails == EVERY else f" on {spans(miss.fails)}")
    elif miss.known:
        message = f"{subject} is missing on {spans(miss.fails)} (it is in {spans(miss.known)})"
    else:
        message = f"{subject} is missing on {spans(miss.fails)}" + ("" if miss.fails == EVERY else _NOWHERE)
    if listed is None:
        return Explanation(subject, message, _advice(miss))
    entry = listed.entry
    is_renamed = bool(listed.other) and len(entry.renamed) > 1
    advice = f"Its other spelling is {listed.other}. {entry.write}" if is_renamed else entry.write
    return Explanation(subject, message, advice, listed.other, entry.witness, entry.idiom)


def subject_of(miss: Miss) -> str:
    owner = "Object.data" if miss.owner == "ObjectData" else miss.owner
    if miss.rule == "enum-item":
        return f'The item "{miss.name}" of {owner}.{miss.slot}'
    if miss.rule == "keyword":
        return f"The argument {miss.name} of {owner}.{miss.slot}" if miss.name else f"{owner}.{miss.slot}"
    if miss.rule == "socket":
        key = miss.name if miss.raises == "IndexError" else f'"{miss.name}"'
        return f"{owner}.{miss.slot}[{key}]"
    if miss.rule == "node-type":
        return f"The node {miss.name}" + (f" of a {owner}" if owner in hints.NODE_TREES else "")
    return f"{owner}.{miss.name}" if owner else f"The module {miss.name}" if miss.rule == "import" else miss.name


def _advice(miss: Miss) -> str:
    if miss.rule in _ADVICE:
        return _ADVICE[miss.rule]
    if miss.problem:
        return f"See `witness api {miss.owner}.{miss.slot}` for its arguments."
    offered = {name: mask for name, mask in neighbours(miss).items() if mask & miss.fails and name != record.ANY_ITEM}
    sentences = []
    if socket := _as_socket(miss):
        sentences.append(f'On {spans(miss.fails)} it is a socket: inputs["{socket}"].default_value.')
    elif miss.known and (came := nearest(miss.name, [name for name in offered if miss.known & ~offered[name]], 0.7)):
        sentences.append(
            f"{spans(offered[came[0]])} {'has' if offered[came[0]].bit_count() == 1 else 'have'} {came[0]}."
        )
    elif not miss.known and (near := nearest(miss.name, list(offered), 0.7)):
        sentences.append(f"Did you mean {near[0]}?")
    elif miss.rule in ("enum-item", "socket", "keyword") and 0 < len(offered) <= 12:
        sentences.append(f"There {'is' if len(offered) == 1 else 'are'}: {', '.join(offered)}.")
    if miss.known:
        sentences.append(f"Use {miss.name} only under `if {version_test(miss.known)}:`.")
    elif not sentences:
        sentences.append(MAY_BE_REGISTERED)
    return " ".join(sentences)


def nearest(name: str, names: list[str], cutoff: float, count: int = 1) -> list[str]:
    def telling(text: str) -> str:
        return re.sub(r"^[A-Z][a-z]+Node(?=.)", "", text).lower()  # All nodes would be alike by their prefix.

    by_part = {telling(each): each for each in sorted(names, key=lambda each: each[:6] == name[:6])}
    return [by_part[each] for each in difflib.get_close_matches(telling(name), by_part, count, cutoff)]


def version_test(mask: int) -> str:
    """Python that is true on these releases."""
    tests = []
    for run in re.finditer("1+", f"{mask:0{len(RELEASES)}b}"[::-1]):
        first, after = run.span()
        if first and after == len(RELEASES):
            tests.append(f"bpy.app.version >= {RELEASES[first]}")
        elif after < len(RELEASES):
            tests.append(f"{f'{RELEASES[first]} <= ' if first else ''}bpy.app.version < {RELEASES[after]}")
    return " or ".join(tests) or "True"


def _as_socket(miss: Miss) -> str:
    """Many options of nodes became inputs of the same name."""
    sockets = record.items(miss.owner, "inputs") if miss.rule == "attribute" else {}
    wanted = miss.name.removeprefix("use_").replace("_", " ")
    names = [name for name, mask in sockets.items() if not miss.fails & ~mask]
    found = [name for name in names if name.lower() == wanted] or [n for n in names if wanted.endswith(f" {n.lower()}")]
    return found[0] if found else ""


def neighbours(miss: Miss) -> dict[str, int]:
    """The names that could stand in its place, with their releases."""
    if miss.rule in ("enum-item", "socket"):
        return record.items(miss.owner, miss.slot)
    found: dict[str, int] = {}
    if miss.rule == "keyword":
        for form in record.members(miss.owner, miss.slot):
            for name in record.parameters(form.signature):
                found[name] = found.get(name, 0) | form.mask
    elif miss.rule == "node-type":
        for tree in (miss.owner,) if miss.owner in hints.NODE_TREES else hints.NODE_TREES:
            found |= record.items(tree, "nodes")
    elif miss.owner in ("", "bpy.types"):
        found = {name: record.exists(name) for name in nearest(miss.name, record.names(), 0.7, 5)}
    else:
        for owner in lookup.family(miss.owner) if miss.owner == "ObjectData" else (miss.owner,):
            found |= {name: record.mask_of_members(record.members(owner, name)) for name in record.member_names(owner)}
    return found
