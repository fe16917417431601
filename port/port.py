"""Porting one project: its texts before and after, and what was mended."""

import ast
import itertools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..analysis.project import Project, absolute
from ..analysis.sources import Source, UnreadableError, decode, parse_for
from ..lint.findings import Finding, LintReport
from ..lint.linter import lint_project
from . import helpers
from .edits import Change, Splice, newline_of, spliced
from .layout import Layout
from .rounds import Attempt, Rounds, Sources
from .writing import Revision

_RUNS_ALONE = re.compile(r"(?m)^if __name__ *== *.__main__.")


@dataclass
class Ported:
    """`files` has each file that changes. `report` is what is left, and `unmoved` its findings with
    the lines that they have in the files as they are now."""

    files: dict[Path, Revision] = field(default_factory=dict)
    mended: list[Finding] = field(default_factory=list)
    report: LintReport = field(default_factory=LintReport)
    unmoved: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, other: "Ported") -> None:
        self.files |= other.files
        self.mended += other.mended
        self.unmoved += other.unmoved
        self.notes += other.notes
        self.report.add(other.report)


class Originals:
    """Files as they were at the one moment when they were read, by what findings call each."""

    def __init__(self, names: Iterable[str]) -> None:
        self.sources: Sources = {}
        self._bytes: dict[str, bytes] = {}
        for name in names:
            with suppress(OSError, UnreadableError):  # The linter reports it.
                self.add(name, Path(name).read_bytes())

    def add(self, name: str, data: bytes) -> None:
        self.sources[name], self._bytes[name] = decode(data), data

    def revised(self, sources: Sources) -> dict[Path, Revision]:
        changed = {name: source for name, source in sources.items() if source != self.sources[name]}
        return {
            Path(name): Revision(self._bytes.get(name), source.original.encode(source.encoding))
            for name, source in changed.items()
        }


def port_project(project: Project, files: list[Path], target: int, disabled: Collection[str] = ()) -> Ported:
    """Nothing is written."""
    names = {absolute(each): str(each) for each in files}
    originals = Originals(names.values())
    home = _helper_module(project, names, originals)

    def lint(sources: Sources) -> LintReport:
        known = {path: name for path, name in names.items() if name != home or sources[name] != blank}
        project.set_texts({path: sources[name].text for path, name in known.items() if name in sources})
        return lint_project(project, dict(known.items()), target, disabled)

    def support(sources: Sources, attempt: Attempt) -> dict[str, list[Splice]]:
        return _support(project, sources, attempt, home)

    blank = None if os.path.exists(home) else originals.sources.get(home)
    start = _with_lost_helpers(originals.sources, home)
    rounds = Rounds(start, lint(start), lint, lambda finding: finding.change, support=support)
    rounds.run()
    rounds.mended.sort(key=lambda each: (each.path, each.line, each.column))
    unmoved = list(map(rounds.as_at_first, rounds.report.findings))
    ported = Ported(originals.revised(rounds.sources), rounds.mended, rounds.report, unmoved)
    if start != originals.sources:
        ported.notes.append(f"The add-on imports helpers that {home} lacked, so it gets them again.")
    return ported


def port_text(
    project: Project, source: Source, name: str, lint: Callable[[Sources], LintReport], only: Finding | None
) -> tuple[Source, Ported]:
    """One text, which gets its helpers written into it. With `only`, no other finding is mended."""

    def change_of(finding: Finding) -> Change | None:
        is_chosen = only is None or (not rounds.mended and _place(finding) == _place(only))
        return finding.change if is_chosen else None

    def support(sources: Sources, attempt: Attempt) -> dict[str, list[Splice]]:
        return _support(project, sources, attempt, "")

    rounds: Rounds = Rounds({name: source}, lint({name: source}), lint, change_of, support=support)
    rounds.run()
    return rounds.sources[name], Ported(mended=rounds.mended, report=rounds.report)


def _place(finding: Finding) -> tuple[int, int, str]:
    return finding.line, finding.column, finding.rule


def _helper_module(project: Project, names: dict[Path, str], originals: Originals) -> str:
    """Its name, or nothing outside a package. It joins `names` and `originals`, as it is or as it would begin."""
    if project.root is None or not (project.root / "__init__.py").is_file():
        return ""
    first, spelled = next(iter(names.items()))
    for number in itertools.count(1):
        path = project.root / (f"{helpers.MODULE}_{number}.py" if number > 1 else f"{helpers.MODULE}.py")
        name = names.get(path) or os.path.normpath(Path(spelled).parent / os.path.relpath(path, first.parent))
        if not os.path.lexists(path):
            newline = newline_of(next((each.original for each in originals.sources.values()), ""))
            originals.sources[name] = Source(helpers.HEADING.replace("\n", newline))
            break
        with suppress(OSError, UnreadableError):
            source = decode(data := path.read_bytes())
            if helpers.MARK in source.original and parse_for(source.text, None):
                originals.add(name, data)
                break
    names[path] = name
    return name


def _with_lost_helpers(sources: Sources, home: str) -> Sources:
    """A new file is easily left out of a commit, and then `from .blender_compat import each_fcurve` finds nothing."""
    called = set[str]()
    for name, source in sources.items():
        if home and f".{Path(home).stem} import" in source.original:
            with suppress(UnreadableError):
                called |= helpers.imported_from(_layout(source), _relative_module(home, name))
    if lost := called and called - _layout(sources[home]).bound_names:
        return sources | {home: spliced(sources[home], helpers.appended(_layout(sources[home]), lost))[0]}
    return sources


def _relative_module(home: str, importer: str) -> str:
    """Such as `..blender_compat`."""
    return "." * len(absolute(Path(importer)).relative_to(absolute(Path(home)).parent).parts) + Path(home).stem


def _support(project: Project, sources: Sources, attempt: Attempt, home: str) -> dict[str, list[Splice]]:
    by_file = defaultdict(list)
    for finding, change in attempt:
        if change.helpers or change.imports:
            by_file[finding.path].append(change)
    splices, shared = {}, set[str]()
    for name, changes in by_file.items():
        layout, line = _layout(sources[name]), min(line for change in changes for line in change.lines)
        called = {each for change in changes for each in change.helpers}
        imports = {each for change in changes for each in change.imports}
        if home and name != home and _runs_in_package(project, absolute(Path(name)), layout):
            splices[name] = helpers.imported(layout, line, _relative_module(home, name), called, imports)
            shared |= called
        else:
            splices[name] = helpers.inlined(layout, line, called, imports)
    if shared:
        splices[home] = splices.get(home, []) + helpers.appended(_layout(sources[home]), shared)
    return splices


def _layout(source: Source) -> Layout:
    return Layout(source.text, parse_for(source.text, None)[0])


def _runs_in_package(project: Project, path: Path, layout: Layout) -> bool:
    """A test or a script that lies in an add-on's folder cannot import relatively."""
    if any(isinstance(node, ast.ImportFrom) and node.level for node in layout.parents):
        return True
    assert project.root is not None
    if path == project.root / "__init__.py" or project.is_imported_as_a_part(path):
        return True
    folders = path.relative_to(project.root).parents
    is_in_packages = all((project.root / each / "__init__.py").is_file() for each in folders)
    is_test = any(part.startswith("test") for part in path.relative_to(project.root).parts)
    # What is neither imported by name nor registers anything may be run by another Blender.
    has_classes = any(isinstance(node, ast.ClassDef) for node in layout.tree.body)
    return is_in_packages and has_classes and not is_test and not _RUNS_ALONE.search(layout.source)
