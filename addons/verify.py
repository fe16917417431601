"""Verifying a port: `compare`, on a copy, before anything is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..core.errors import UsageError
from ..core.launch import Blender
from ..lint.formats import counted
from ..port.staging import staged_copy
from ..port.writing import Revisions
from ..runner.pool import Pool
from .compare.compare import compare, subject
from .compare.comparison import Comparison, Difference
from .compare.formats import lines_of
from .compare.settings import CompareOptions
from .source import MANIFEST


@dataclass
class Verification:
    """`harm` is what the port changed on a Blender where the original did right. With any, it is not to be written."""

    comparison: Comparison
    harm: list[Difference]
    lines: list[str]


def verify(
    path: Path, files: Revisions, blenders: Sequence[Blender], pool: Pool, options: CompareOptions
) -> Verification:
    original = subject(path)[0]
    # With --extension, a single file becomes a folder.
    ported = next((each.parent for each in files if each.name == MANIFEST), original)
    with staged_copy(ported, files) as copy:
        comparison = compare(
            copy.path if files else original, original, blenders, pool, replace(options, home=original)
        )
    harm = [each for each in comparison.differences if each.changed_by == "edit"]
    if not (comparison.cases or comparison.differences):
        raise UsageError(f"nothing could be compared, so nothing was written. {' '.join(comparison.report.remarks)}")
    lines = [*map(copy.as_original, lines_of(comparison))]
    if harm:
        lines.append(f"Nothing was written, since the port itself makes {counted(len(harm), 'difference')}.")
    return Verification(comparison, harm, lines)
