"""On which releases some line names a function, a class or a method. Elsewhere nothing can call it."""

from .definitions import Function, OwnClass
from .state import Walk
from .values import Value


def note(walk: Walk, value: Value) -> None:
    """A line names these functions or classes, as `handlers.append(on_load)` does, so they may run on its releases."""
    for atom, mask in value:
        if atom.__class__ is Function:
            of_function(walk, atom, mask)
        elif atom.__class__ is OwnClass and not walk.frame.is_in_annotation:
            _of_class(walk, atom, mask)


def _live(walk: Walk, name: str) -> int:
    """The releases on which the present line is known to name it."""
    if walk.is_tainted and walk.live:
        walk.worklist.named_under_taint.add(name)
    return 0 if walk.is_tainted else walk.live


def of_function(walk: Walk, function: Function, mask: int) -> None:
    live = _live(walk, function.node.name) & mask
    function.loose_mentions += 1
    function.named_in.add(walk.scope.node)
    before = function.named_on or 0
    function.named_on = before | live
    if live & ~before or function.has_skipped_code:
        walk.worklist.functions.append(function)


def _of_class(walk: Walk, cls: OwnClass, mask: int) -> None:
    live = _live(walk, cls.title) & mask
    before = cls.named_on
    cls.named_on = (before or 0) | live
    if before is None or live & ~before:
        walk.worklist.functions += [
            each for each in cls.methods if each.walks or each.node.name in walk.worklist.members_named_on
        ]


def of_member(walk: Walk, name: str, is_followed: bool) -> None:
    """Any class's method of this name may be the one that is meant."""
    live = _live(walk, name)
    before = walk.worklist.members_named_on.get(name)
    if before is None or live & ~before or not (is_followed or name in walk.unfollowed_members):
        walk.worklist.members_named_on[name] = (before or 0) | live
        if not is_followed:
            walk.unfollowed_members.add(name)
        walk.worklist.functions += walk.functions_by_name.get(name, ())
