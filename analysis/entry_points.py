"""Walks the functions that no followed call has covered: Blender's callbacks, and whatever is only named.

Callers come first, so that a helper is known by its arguments and by the guards around its calls.
"""

import ast

from ..api_record import record
from ..api_record.masks import EVERY
from . import conditions, functions, lookup, modules
from .definitions import Function, OwnClass, OwnInstance
from .index import FileIndex
from .state import Frame, Walk
from .values import INFERRED, TAINTED, UNKNOWN, Instance, Value, is_all, is_version_flag, join, only, weakened

_CALLBACKS = frozenset({"poll", "execute", "invoke", "modal", "cancel", "draw", "draw_header", "draw_item"})


def walk_all(walk: Walk) -> None:
    _Schedule(walk).run()


class _Schedule:
    """In order: `register`, Blender's callbacks, what nothing names, and last what only seems to be dead."""

    def __init__(self, walk: Walk) -> None:
        self.walk = walk
        self.entries: set[Function] = set()  # Those that something outside the project may call, on any release.
        self.polled_on: dict[OwnClass, int] = {}
        self.postponed: list[Function] | None = []  # Methods of a class that may be made on some releases only.
        self.dead_classes: set[OwnClass] = set()  # Of those, the ones that only dead code makes.

    def run(self) -> None:
        walk = self.walk
        # What is registered tells the types of the properties that the rest reads. The outermost file ends last.
        for function in reversed(list(walk.functions.values())):
            if function.node.name == "register" and function.owner is None and function.named_on is None:
                self._add_entry(function)
        self._cover_waiting()
        for function in [each for each in walk.functions.values() if _is_callback(each)]:
            if function.owner and function.owner.api_base:
                self._add_entry(function)
        self._cover_waiting()
        done: set[Function] = set()
        while rest := [each for each in walk.functions.values() if each not in done]:
            done.update(rest)
            self._enter_unnamed(rest)
            postponed, self.postponed = self.postponed or [], None
            self.dead_classes |= self._made_in_dead_code(postponed)
            walk.worklist.functions += postponed
            self._cover_waiting()
        self._cover_tainted()
        # Code that seems dead may be run in a way that was not followed, so what it registers counts.
        for function in [each for each in walk.functions.values() if not each.walks]:
            if not function.walks and _may_register(function):
                self._call_dead(function)

    def _cover_tainted(self) -> None:
        """Walk what only tainted code names. A name that no release has is wrong there too."""
        walk, named = self.walk, self.walk.worklist.named_under_taint
        while waiting := [
            each
            for each in walk.functions.values()
            if not each.walks and (each.node.name in named or (each.owner and each.owner.title in named))
        ]:
            for function in waiting:
                if not function.walks:
                    self._call(function, walk.target, is_tainted=True)

    def _call_dead(self, function: Function) -> None:
        """Only for what it registers."""
        counts = {trace: len(trace.failures) for trace in self.walk.module_of}
        self._call(function, self.walk.target, is_tainted=True)
        for trace, count in counts.items():
            del trace.failures[count:]

    def _enter_unnamed(self, rest: list[Function]) -> None:
        """Make entry points of the functions that no walked line names, unless dead code does."""
        index = self.walk.index
        for function in rest:
            name = function.node.name
            is_loose = function.owner is None and function.named_on is None and name != functions.LAMBDA
            if is_loose and name not in index.words:
                self._add_entry(function)
        self._cover_waiting()
        # Constructors first, for the fields. Then from the bottom up, where callers tend to be.
        unnamed = [each for each in reversed(rest) if self._is_unnamed(each)]
        unnamed.sort(key=lambda each: (each.node.name != "__init__", each.node.name in index.words))
        dead = self._names_in_dead_code(unnamed) if unnamed else set()
        for function in unnamed:
            if self._is_unnamed(function) and (function.node.name not in dead or _is_callback(function)):
                self._add_entry(function)
                self._cover_waiting()

    def _is_unnamed(self, function: Function) -> bool:
        if function in self.entries:
            return False
        if function.node.name == functions.LAMBDA:
            return not function.walks  # Having no name, it is called from nowhere else.
        return _is_callback(function) or self._named_on(function) is None

    def _named_on(self, function: Function) -> int | None:
        by_name = self.walk.worklist.members_named_on.get(function.node.name)
        if by_name is None or (function.owner is None and not self._may_be_a_member(function.node.name)):
            return function.named_on
        return by_name | (function.named_on or 0)

    def _may_be_a_member(self, name: str) -> bool:
        """Whether `thing.name` may mean a module's function. It does not if some class has such a method."""
        return name in self.walk.unfollowed_members and not any(
            each.owner for each in self.walk.functions_by_name[name]
        )

    def _names_in_dead_code(self, unnamed: list[Function]) -> set[str]:
        """A function that only such code mentions is as dead as that code."""
        walk = self.walk
        code = _dead_code(walk)
        code += [each.node for each in walk.functions.values() if not each.walks and not self._is_unnamed(each)]
        by_name: dict[str, list[Function]] = {}
        for each in unnamed:
            by_name.setdefault(each.node.name, []).append(each)
        dead: set[str] = set()
        while code:
            words, code = FileIndex(code).words, []
            for word in by_name.keys() & words:
                dead.add(word)
                code += [each.node for each in by_name.pop(word) if not _is_callback(each)]
        return dead

    def _made_in_dead_code(self, postponed: list[Function]) -> set[OwnClass]:
        """Their version test was never walked, which is no reason to run their methods on every release."""
        waiting = {each.owner for each in postponed if each.owner and each.owner.named_on is None}
        if not waiting:
            return set()
        walk = self.walk
        code = _dead_code(walk)
        code += [each.node for each in walk.functions.values() if not each.walks and each.owner not in waiting]
        chosen = FileIndex(code).chosen_by_version
        return {each for each in waiting if each.title in chosen}

    def _add_entry(self, function: Function) -> None:
        self.entries.add(function)
        self._cover(function)

    def _cover_waiting(self) -> None:
        walk = self.walk
        while walk.worklist.functions:
            waiting, walk.worklist.functions = walk.worklist.functions, []
            for function in dict.fromkeys(waiting):
                self._cover(function)

    def _cover(self, function: Function) -> None:
        """Walk a function on those releases that can call it and that no walk has covered yet."""
        walk, name = self.walk, function.node.name
        if self.postponed is not None and function.owner and self._may_yet_be_named(function.owner, function):
            self.postponed.append(function)
            return
        is_entry = function in self.entries
        live = function.defined_on & (EVERY if is_entry else self._named_on(function) or 0)
        has_other_callers = is_entry or function.loose_mentions > 0 or name in walk.unfollowed_members
        if not (function.has_skipped_code and has_other_callers and not function.is_walked_in_general):
            live &= ~function.followed_on
        if live:
            live &= function.trace.reach & (walk.module_of[function.trace].ends_on or EVERY)
        if live and function.owner is not None:
            live &= self._class_reach(function.owner)
            if _needs_poll(function):
                live &= self._polled_on(function.owner, live)
        if live:
            function.is_walked_in_general = True
            self._call(function, live)

    def _may_yet_be_named(self, cls: OwnClass, function: Function) -> bool:
        """As in `Old() if bpy.app.version < (5, 0) else New()`, on a line that has not been walked yet.

        Any other class goes in its turn, since what follows learns from its fields.
        """
        if cls.named_on is not None or cls.api_base:
            return False
        return cls.title in function.trace.index.chosen_by_version

    def _call(self, function: Function, live: int, is_tainted: bool = False) -> Value:
        walk = self.walk
        walk.trace, walk.scope, walk.live = function.trace, function.scope, live
        walk.is_tainted, walk.has_ended, walk.is_future_guard = is_tainted, False, False
        try:
            return functions.call_from_outside(walk, function, _arguments(function, live))
        except RecursionError:
            modules.too_deep(function.trace)
            walk.frame = Frame()
            return UNKNOWN

    def _class_reach(self, cls: OwnClass) -> int:
        """The releases on which the class is named and, if Blender is to make it, registered."""
        registered = cls.api_base and cls.registered_on | self.walk.registry.registers_on
        if_unnamed = 0 if cls in self.dead_classes else EVERY
        return (if_unnamed if cls.named_on is None else cls.named_on) & (registered or EVERY)

    def _polled_on(self, cls: OwnClass, live: int) -> int:
        """Blender calls nothing else of a class whose `poll` is false."""
        if cls not in self.polled_on:
            self.polled_on[cls] = EVERY
            poll = next((each.members["poll"][0][0] for each in cls.lineage if "poll" in each.members), None)
            if isinstance(poll, Function) and poll.defined_on & live and "poll" not in cls.overridden:
                if poll.defined_on & ~poll.followed_on or not poll.results:
                    self._call(poll, live)
                result = join(value for value, _ in poll.results.values())
                outcome = conditions.truth(result, live)
                if outcome.known is None and not outcome.is_tainted:
                    self.polled_on[cls] = outcome.yes | ~live
        return self.polled_on[cls]


def _dead_code(walk: Walk) -> list[ast.AST]:
    return [each for _, block in walk.worklist.dead_code.values() for each in block]


def _may_register(function: Function) -> bool:
    return any(each.endswith(("Property", "bl_idname", "setattr")) for each in FileIndex(function.node.body).names)


def _needs_poll(method: Function) -> bool:
    """Blender makes no operator whose `poll` is false, so none of its methods runs, whichever class calls it."""
    name, owner = method.node.name, method.owner
    is_of_instance = not {"classmethod", "staticmethod"} & set(method.decorators) and method.property_of is None
    return name != "poll" and (name in _CALLBACKS or (is_of_instance and bool(owner and owner.api_base == "Operator")))


def _signature_in_api(function: Function) -> str:
    base = function.owner.api_base if function.owner else ""
    forms = record.members(base, function.node.name) if base else ()
    return forms[-1].signature if forms and forms[-1].style == "rna" else ""


def _is_callback(function: Function) -> bool:
    """Whether Blender or Python calls it, though no line does."""
    name = function.node.name
    if function.owner is None:
        return False
    if name in ("__init__", "register", "unregister"):
        return bool(function.owner.api_base) or (name == "__init__" and not function.walks)
    return name in _CALLBACKS or (name.startswith("__") and name.endswith("__")) or bool(_signature_in_api(function))


def _arguments(function: Function, live: int) -> dict[str, Value]:
    """What Blender passes, or else what the calls that were seen have in common."""
    given: list[Value] = []
    if function.owner is not None and "staticmethod" not in function.decorators:
        given = [only(function.owner) if "classmethod" in function.decorators else function.owner.instance]
        given += [lookup.of_type(each.type) for each in record.parameters(_signature_in_api(function)).values()]
    elif function.property_of is not None and function.positional[:1] == ["self"]:
        given = [function.property_of]
    arguments = dict(zip(function.positional, given, strict=False))
    for name in function.parameters[len(arguments) :] if function.arguments_seen else ():
        values = [each[name] for each in function.arguments_seen]
        if any(is_version_flag(each, live) for each in values):
            arguments[name] = TAINTED
        elif typed := [each for each in values if is_all(each, (Instance, OwnInstance))]:
            arguments[name] = weakened(join(typed), INFERRED)
    return arguments
