"""Ports files and folders, without writing them."""

import gc
import tempfile
from dataclasses import replace
from pathlib import Path

from ..addons.source import MANIFEST, AddonSource
from ..analysis.project import Project, absolute
from ..analysis.sources import Source
from ..core.errors import UsageError
from ..core.tally import Tally
from ..lint.findings import Finding, LintReport
from ..lint.linter import lint_project
from ..lint.options import Options, manifest_target
from ..lint.paths import linter_of_text, no_automatic_collection, projects_in
from . import extension, fixes
from .port import Originals, Ported, port_project, port_text
from .writing import Revision


def port_paths(paths: list[Path], target: int, options: Options, tally: Tally | None = None) -> Ported:
    """The arguments are those of `lint_paths`."""
    ported = Ported()
    with no_automatic_collection():
        for project, files, mask in projects_in(paths, target, options, tally):
            if ported.report.files:
                gc.collect()  # What the project before it left.
            ported.add(port_project(project, files, mask, options.ignore))
    return ported


def fix_paths(paths: list[Path], target: int, options: Options, tally: Tally | None = None) -> Ported:
    """The same for `lint --fix`, which only renames."""
    fixed = Ported(report=LintReport(target=target or options.target))
    with no_automatic_collection():
        for project, files, mask in projects_in(paths, target, options, tally):
            if fixed.report.files:
                gc.collect()
            fixed.add(_fix_project(project, files, mask, options))
    return fixed


def _fix_project(project: Project, files: list[Path], target: int, options: Options) -> Ported:
    paths = {str(each): absolute(each) for each in files}

    def lint(sources: fixes.Sources) -> LintReport:
        project.set_texts({paths[name]: source.text for name, source in sources.items()})
        return lint_project(project, {path: name for name, path in paths.items()}, target, options.ignore)

    originals = Originals(paths)
    sources, report = fixes.fix(originals.sources, lint(originals.sources), lint)
    return Ported(originals.revised(sources), report=report)


def port_source(
    source: Source, name: str, path: Path | None, target: int, options: Options, only: Finding | None = None
) -> tuple[Source, Ported]:
    """The arguments are those of `lint_source`."""
    project, lint = linter_of_text(name, path, target, options)
    with no_automatic_collection():
        return port_text(project, source, name, lint, only)


def port_to_extension(path: Path, target: int, options: Options, tally: Tally | None = None) -> Ported:
    """A folder gets a manifest. A single file stays as it is, and gets a folder beside it."""
    source = AddonSource.find(path)
    if source.is_zip:
        raise UsageError(f"{path} is a zip; give the folder that it unpacks to")
    folder = path if path.is_dir() else path.parent
    if source.is_extension:
        return port_paths([folder], target, options, tally)
    if source.path.is_dir():
        return _with_manifest(source, folder, target, options, tally)
    if (folder := path.with_suffix("")).exists():
        raise UsageError(f"the extension would be the folder {folder}, which exists")
    with tempfile.TemporaryDirectory(prefix="witness-") as name:
        (staged := Path(name, folder.name)).mkdir()
        (entry := staged / "__init__.py").write_bytes(code := path.read_bytes())
        ported = _with_manifest(source, staged, target, options, tally)
        files = {entry: Revision(None, code)} | ported.files
    ported.files = {folder / each.relative_to(staged): Revision(None, new) for each, (_, new) in files.items()}
    ported.mended, ported.unmoved = ([replace(e, path=str(path)) for e in f] for f in (ported.mended, ported.unmoved))
    for finding in ported.report.findings:
        finding.path = str(folder / Path(finding.path).relative_to(staged))
    ported.notes.insert(0, f"The extension is the new folder {folder}. {path} is as it was.")
    return ported


def _with_manifest(source: AddonSource, folder: Path, target: int, options: Options, tally: Tally | None) -> Ported:
    target = target or options.target or manifest_target(absolute(folder))
    manifest, notes = extension.manifest_for(source, target)
    ported = Ported({folder / MANIFEST: Revision(None, extension.as_toml(manifest))}, notes=notes)
    with no_automatic_collection():
        for project, files, _ in projects_in([folder], target, options, tally):
            if project.root == absolute(folder):
                project.manifest = manifest
            ported.add(port_project(project, files, target, (*options.ignore, "bl-info")))
    return ported
