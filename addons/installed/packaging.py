"""What an add-on's manifest, wheels and compiled modules rule out."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from ...api_record.masks import spans
from ...core.folders import files_under
from ...core.versions import PYTHON_OF, RELEASES, Version
from ...lint.findings import Finding
from .. import wheel_coverage
from ..source import MANIFEST, AddonSource

_COMPILED = re.compile(r"(\w+)\.(?:cpython-|cp)3(\d+)[\w-]*\.(?:so|pyd)")


def findings_of(source: AddonSource) -> Iterator[tuple[Finding, int]]:
    """Each with the releases on which Blender refuses to enable the add-on for it."""
    if source.is_extension:  # Of a legacy add-on's version, Blender only warns.
        claimed = source.claimed_releases()
        if mask := _releases(lambda release: release not in claimed):
            advice = "Test it there, then widen blender_version_min or blender_version_max."
            yield (
                Finding(MANIFEST, 1, 1, "manifest", "error", mask, f"Its manifest rules out {spans(mask)}", advice),
                mask,
            )
        yield from _of_wheels(source)
    yield from ((each, 0) for each in _of_compiled_modules(source.path))


def compiled_modules(folder: Path) -> list[Path]:
    return files_under(folder, (".so", ".pyd"), links=True) if folder.is_dir() else []


def _of_wheels(source: AddonSource) -> Iterator[tuple[Finding, int]]:
    listed, platform = source.declaration().get("wheels", []), wheel_coverage.this_platform()
    projects = wheel_coverage.by_project(map(str, listed if isinstance(listed, list) else ()))
    lacking = {
        project: _releases(lambda release: not any(each.runs_on(PYTHON_OF[release]) for each in here))
        for project, wheels in projects.items()
        if (here := [each for each in wheels if each.installs_on(platform)])
    }
    # Blender asks only that some compiled wheel be for its Python.
    compiled = [each for wheels in projects.values() for each in wheels if each.abis != ["none"]]
    refused = _releases(lambda release: not any(each.runs_on(PYTHON_OF[release]) for each in compiled))
    for project, mask in lacking.items():
        if mask:
            yield _cannot_load(MANIFEST, f"The bundled wheel of {project}", mask), mask & refused


def _of_compiled_modules(folder: Path) -> Iterator[Finding]:
    """One finding for all of them, since a bundled package has many."""
    pythons: dict[Path, set[str]] = defaultdict(set)
    for path in compiled_modules(folder):
        if found := _COMPILED.fullmatch(path.name):
            pythons[Path(found[1])].add(f"3.{found[2]}")
    by_mask = {_releases(lambda release: PYTHON_OF[release] not in has): name for name, has in pythons.items()}  # noqa: B023
    for mask, name in by_mask.items():
        if mask:
            yield _cannot_load(str(name), f"The compiled module {name}", mask)


def _cannot_load(path: str, subject: str, mask: int) -> Finding:
    pythons = dict.fromkeys(PYTHON_OF[each] for place, each in enumerate(RELEASES) if mask >> place & 1)
    message = f"{subject} is built for another Python, and cannot be loaded on {spans(mask)}"
    return Finding(
        path, 1, 1, "wheel", "error", mask, message, f"Bundle a build for Python {' and '.join(pythons)}.", subject
    )


def _releases(holds: Callable[[Version], bool]) -> int:
    return sum(1 << place for place, release in enumerate(RELEASES) if holds(release))
