"""Enabling and disabling as cases, so that an edit is held to what they did before."""

from collections import Counter
from collections.abc import Iterator

from ...addons.exercise.cases import DISABLING, ENABLING, Case, Kind, Outcome
from ..addons import Installed
from .items import Item


def items(addon: Installed, printed: list[str]) -> Iterator[Item]:
    keys = sorted(f"{trace.name}\n" for trace in addon.added().values() if trace.kind == "keymap item")

    def enabled(case: Case, outcome: Outcome) -> None:
        printed.extend(keys)

    def disable(case: Case, outcome: Outcome) -> None:
        addon.disable()
        left = Counter(trace.kind for trace in addon.added().values())
        printed.extend(f"left behind: {kind} ({count})\n" for kind, count in sorted(left.items()))

    yield Item(Kind.LIFE, ENABLING.name, None, enabled, changes_file=False)
    yield Item(Kind.LIFE, DISABLING.name, None, disable, changes_file=False)
