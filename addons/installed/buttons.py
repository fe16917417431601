"""From a line of an add-on to the buttons, panels and menus that lead to it."""

import ast
from collections import defaultdict
from functools import cached_property

from ...analysis.definitions import Function, OwnClass
from ...analysis.program import Program
from ...analysis.trace import Trace
from ...analysis.values import Const
from ...api_record import record

_CALLED_BY_BLENDER = ("__init__", "poll", "execute", "invoke", "modal", "draw", "draw_header")
_SUFFIXES = {"Operator": "", "Panel": " (panel)", "Menu": " (menu)"}


class Buttons:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._in_file: dict[Trace, list[Function]] = defaultdict(list)
        self._labels: dict[Function, set[str]] = defaultdict(set)
        for function in program.functions.values():
            self._in_file[function.trace].append(function)
        for trace in program.module_of:
            for cls in (atom for site in trace.sites[ast.ClassDef] for atom in trace.atoms(site.node)):
                if isinstance(cls, OwnClass) and (label := _label_of(cls)):
                    for method in (_member(cls, name) for name in _CALLED_BY_BLENDER):
                        if isinstance(method, Function):
                            self._labels[method].add(label)

    def leading_to(self, trace: Trace, line: int) -> list[str]:
        seen, waiting = set[Function](), self._around(trace, line)
        while waiting:
            if (function := waiting.pop()) not in seen:
                seen.add(function)
                waiting += filter(None, map(self._program.functions.get, function.named_in))
                waiting += self._unseen_callers(function)
        return sorted({label for function in seen for label in self._labels.get(function, ())})

    def is_unused(self, trace: Trace, line: int) -> bool:
        """Whether the line is in a plain function that nothing mentions."""
        outermost = min(self._around(trace, line), key=lambda each: each.node.lineno, default=None)
        if outermost is None or outermost.owner or outermost.named_in or outermost.node.decorator_list:
            return False
        name = outermost.node.name
        return name.isidentifier() and "register" not in name and name not in self._program.index.words

    def _unseen_callers(self, function: Function) -> set[Function]:
        """Where the linter lost sight of a call, a method is known by its name."""
        name = function.node.name
        is_meant = function.owner and name in self._program.unfollowed_members and not _is_common(name)
        return self._readers[name] if is_meant else set()

    @cached_property
    def _readers(self) -> dict[str, set[Function]]:
        """The functions that read each attribute."""
        readers = defaultdict(set)
        for function in self._program.functions.values():
            for node in ast.walk(function.node):
                if isinstance(node, ast.Attribute):
                    readers[node.attr].add(function)
        return readers

    def _around(self, trace: Trace, line: int) -> list[Function]:
        return [each for each in self._in_file[trace] if each.node.lineno <= line <= (each.node.end_lineno or 0)]


def _is_common(name: str) -> bool:
    """Whether a call by this name is as likely to be of Blender's or Python's method."""
    return bool(record.owners_of(name)) or any(hasattr(each, name) for each in (dict, list, set, str))


def _member(cls: OwnClass, name: str) -> object:
    return next((each.members[name][0][0] for each in cls.lineage if name in each.members), None)


def _label_of(cls: OwnClass) -> str:
    """Empty for a class that is no button, or only the base of some."""
    label = _member(cls, "bl_label")
    if cls.api_base not in _SUFFIXES or label is None:
        return ""
    text = label.value.strip() if isinstance(label, Const) and isinstance(label.value, str) else ""
    return (text or cls.title) + _SUFFIXES[cls.api_base]
