"""The line to which a difference is put down, where that can be told."""

import re
from collections.abc import Mapping, Sequence

from ..statements import Statement
from .mismatch import Mismatch


def culprit(
    mismatch: Mismatch, statements: Sequence[Statement], lines: Mapping[str, list[int]], is_edited: bool
) -> Statement | None:
    """Of the statements that ran these lines, a changed one before any other, and one that names the value first."""
    numbers = {file: set(each) for file, each in lines.items()}
    ran = [each for each in statements if each.ran_in(numbers)]
    # A call says more than the new helper that it calls.
    changed = sorted((each for each in ran if each.is_changed and is_edited), key=lambda each: each.is_in_new_file)
    for step in reversed((mismatch.place[1:] or mismatch.place)[-2:]):
        words = set(re.findall(r"\w+", step))
        if naming := next((each for each in changed or ran if each.uses & words), None):
            return naming
    # Among changes all over a long run, the first would be a mere guess.
    functions = {(each.file, each.scope) for each in changed if not each.is_in_new_file}
    return changed[0] if changed and len(functions) <= 1 else None
