"""What shows a difference to the eye: a picture of each result, and both .blend files."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from ...core.errors import UsageError
from ...runner.pool import Pool
from ...runner.protocol import Job
from .comparison import Difference
from .settings import CompareOptions

_MOST_DRAWN = 24


def gather(differences: Sequence[Difference], pool: Pool, options: CompareOptions) -> None:
    saved = [
        (each, files)
        for each in differences
        if (files := [path for path in _results(each) if path.exists()]) and (len(files) == 2 or each.pair.fault)
    ]
    for each, files in saved if options.keep else ():
        assert options.keep is not None
        each.files = _keep(files, options.keep, re.sub(r"[^\w.-]+", "-", each.case)[:80])
    if options.pictures:
        _draw([(each, files) for each, files in saved if len(files) == 2][:_MOST_DRAWN], pool)


def _results(difference: Difference) -> list[Path]:
    return [run.result(case).with_suffix(".blend") for run, case in (difference.pair.expected, difference.pair.got)]


def _keep(files: list[Path], folder: Path, name: str) -> list[str]:
    """Under names that are free, since a person may have worked on the last run's."""
    for number in range(1, 10_000):
        targets = [folder / f"{name}{f'-{number}' if number > 1 else ''}.{role}.blend" for role in ("expected", "got")]
        if not any(each.exists() for each in targets):
            break
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return [str(shutil.copyfile(file, target)) for file, target in zip(files, targets, strict=False)]
    except OSError as error:
        raise UsageError(f"cannot keep the results in {folder}: {error.strerror}") from None


def _draw(saved: list[tuple[Difference, list[Path]]], pool: Pool) -> None:
    """Each by the Blender that made it. The second is seen from where the first was, so it waits for that."""
    folder = pool.new_folder("pictures")
    views: list[object] = [None] * len(saved)
    for role in (0, 1):
        tickets = []
        for index, (each, files) in enumerate(saved):
            frame = re.search(r"frame (-?\d+)", " ".join([each.what, *each.also]))
            given = {"file": str(files[role]), "png": str(folder / f"{index}-{role}.png"), "view": views[index]}
            job = Job("picture", given | {"frame": frame and int(frame[1])}, confined=True)
            tickets.append(pool.submit((each.pair.expected, each.pair.got)[role][0].side.blender, job))
        pool.wait(tickets)
        views = [each.reply and each.reply.data for each in tickets]
    for index, (each, _) in enumerate(saved):
        pictures = [folder / f"{index}-{role}.png" for role in (0, 1)]
        if all(map(Path.exists, pictures)):
            each.pictures = [path.read_bytes() for path in pictures]
