"""`witness lint`"""

import argparse
import gc
import os
import sys
import textwrap
from dataclasses import replace
from pathlib import Path

from ...analysis.sources import UnreadableError, decode
from ...api_record.masks import EVERY, target_with_forecast
from ...core.errors import UsageError
from ...core.tally import Tally
from ...lint import baseline, formats
from ...lint.findings import LintReport
from ...lint.linter import unreadable
from ...lint.options import ALL_ADVICE, Options, require_rules, rules_named
from ...lint.paths import lint_paths, lint_source, options_for
from ...lint.rule import Rule
from ...lint.rules import all_rules
from ...port.fixers import offer_rewrites
from ...reports import github
from .. import outputs
from ..conclusion import conclude
from ..invocation import Invocation, Parser

STANDARD_INPUT = "-"
_FILE_FORMATS = ("json", "sarif")


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a file, a folder, or - for standard input")
    add("--target", metavar="RANGE", help="such as 4.5, 4.5-6.0 or '>=5.0' (default: the add-on's own range, else all)")
    add("--strict", action="store_true", help="exit 1 for a warning too")
    add("--fix", action="store_true", help="rewrite names that have one spelling that works on the whole target")
    add(
        "--select",
        action="append",
        default=[],
        metavar="RULE",
        help=f"also give this advice on speed or tidiness, or with '{ALL_ADVICE}' all of it (repeatable)",
    )
    add("--ignore", action="append", default=[], metavar="RULE", help="leave out this rule (repeatable)")
    add("--baseline", type=Path, metavar="FILE", help="report only the findings that this file does not list")
    add("--write-baseline", action="store_true", help="record the present findings in the baseline")
    add("--format", choices=("text", *_FILE_FORMATS, "github"), default="text", help="of standard output")
    for name in _FILE_FORMATS:
        add(
            f"--{name}",
            nargs="?",
            const=outputs.STANDARD_OUTPUT,
            metavar="FILE",
            help=f"write {name.upper()} (default: to standard output)",
        )
    add("--stdin-name", type=Path, metavar="PATH", help="the file that standard input stands for")
    add("--verbose", action="store_true", help="list the lines that went unchecked, and why")
    add("--rules", action="store_true", help="list the rules")
    add("--explain", metavar="RULE", help="show a rule's reason and examples")


def run(arguments: argparse.Namespace, invocation: Invocation) -> int:
    if arguments.rules or arguments.explain is not None:
        print(_listing() if arguments.rules else _explanation(arguments.explain))
        return 0
    names, targets = _inputs_and_outputs(arguments)
    paths = [Path(name) for name in names if name != STANDARD_INPUT]
    target = target_with_forecast(arguments.target) if arguments.target is not None else 0
    selected, ignored = rules_named(arguments.select), rules_named(arguments.ignore)
    options = options_for(paths or [arguments.stdin_name or Path()])
    ignored += tuple(name for name in options.ignore if name not in selected)  # The command line has the last word.
    options = replace(options, select=options.select + selected, ignore=ignored)
    options = replace(options, baseline=arguments.baseline or options.baseline)
    _require_baseline(options.baseline, arguments.write_baseline, paths, targets)

    is_piping = arguments.fix and STANDARD_INPUT in names
    if is_piping and (outputs.STANDARD_OUTPUT in targets.values() or arguments.format == "github"):
        raise UsageError("with --fix, standard input is written to standard output, so the report needs a file")
    tally = Tally()
    gc.disable()
    report = _lint_files(paths, target, options, tally, arguments.fix)
    gc.freeze()  # The process is about to end, and collecting the syntax trees would take a tenth of its time.
    gc.enable()
    if STANDARD_INPUT in names:
        report.add(_lint_input(arguments.stdin_name, target, options, arguments.fix))
    tally.checked = report.files
    if tally.is_empty:
        raise UsageError("; ".join(tally.gaps or [f"no Python file is left in {', '.join(names)}", *tally.left_out]))

    if options.baseline is not None:
        if arguments.write_baseline:
            tally.require_no_gaps()  # Or what the baseline lists for an unread folder would be lost.
            outputs.write(str(options.baseline), baseline.render(report, options.baseline, paths))
        baseline.apply(report, options.baseline)
    tally.failure = int(bool(report.findings if arguments.strict or options.strict else report.count("error")))
    if arguments.verbose:
        is_taken = is_piping or outputs.STANDARD_OUTPUT in targets.values()
        (sys.stderr if is_taken else sys.stdout).write(github.disarmed(formats.gaps(report)))
    _write(report, targets, arguments.format, is_piping)
    return conclude(tally)


def _lint_files(paths: list[Path], target: int, options: Options, tally: Tally, fix: bool) -> LintReport:
    if not fix:
        return lint_paths(paths, target, options, tally, offer_rewrites)
    from ...port import project, writing

    fixed = project.port_paths(paths, target, options, tally, only_renames=True)
    if note := writing.write(fixed.files):
        print(note, file=sys.stderr)
    return fixed.report


def _inputs_and_outputs(arguments: argparse.Namespace) -> tuple[list[str], dict[str, str]]:
    names = list(arguments.paths)
    targets = {name: target for name in _FILE_FORMATS if (target := getattr(arguments, name)) is not None}
    for name, target in targets.items():
        # In `lint --json script.py`, the script is what to lint.
        if (target.lower().endswith(".py") and os.path.isfile(target)) or (os.path.isdir(target) and not names):
            names.insert(0, target)
            targets[name] = outputs.STANDARD_OUTPUT
    if arguments.format in _FILE_FORMATS:  # With `--format json --json FILE`, it goes to the file.
        targets.setdefault(arguments.format, outputs.STANDARD_OUTPUT)
    if not names or "" in names:
        raise UsageError("name a file or a folder to lint, or - for standard input")
    places = [os.path.realpath(each) for each in targets.values()]
    places += [os.path.realpath(outputs.STANDARD_OUTPUT)] if arguments.format == "github" else []
    if len(set(places)) < len(places):
        raise UsageError("two reports cannot be written to the same place")
    for target in targets.values():
        outputs.require_target(target, map(Path, names))
    return names, targets


def _require_baseline(file: Path | None, is_written: bool, paths: list[Path], targets: dict[str, str]) -> None:
    """Before any work, since --fix changes files."""
    if file is None:
        if is_written:
            raise UsageError("--write-baseline needs --baseline FILE")
        return
    for target in targets.values():
        outputs.require_target(target, [file])
    if is_written:
        outputs.require_target(str(file.absolute()), paths)
        baseline.render(LintReport(), file, paths)
    else:
        baseline.apply(LintReport(), file)


def _lint_input(path: Path | None, target: int, options: Options, fix: bool) -> LintReport:
    name, data = str(path or "<stdin>"), sys.stdin.buffer.read()
    try:
        if not fix:
            return lint_source(decode(data), name, path, target, options, offer_rewrites)
        from ...port.project import port_source

        source, fixed = port_source(decode(data), name, path, target, options, only_renames=True)
        report = fixed.report
        data = source.original.encode(source.encoding) if report.fixed else data
    except UnreadableError as error:
        mask = target or options.target or EVERY
        report = LintReport([unreadable(name, error, mask)], mask, files=1)
    if fix:
        sys.stdout.buffer.write(data)
    return report


def _annotations(report: LintReport) -> str:
    return "".join(
        github.annotation(
            each.severity, f"{formats.headline(each)}\n{each.replacement}", each.path, each.line, each.rule
        )
        + "\n"
        for each in report.findings
    )


def _write(report: LintReport, targets: dict[str, str], style: str, is_piping: bool) -> None:
    for name, target in targets.items():
        if name == "sarif":
            from ...lint import sarif
        outputs.write(target, sarif.render(report) if name == "sarif" else formats.as_json(report))
    if outputs.STANDARD_OUTPUT in targets.values():
        print(formats.summary(report), file=sys.stderr)
    elif style == "github":
        print(_annotations(report) + formats.summary(report))
    elif is_piping:
        sys.stderr.write(formats.text(report))
    else:
        sys.stdout.write((_annotations(report) if github.in_actions() else "") + github.disarmed(formats.text(report)))


def _sort_of(rule: Rule) -> str:
    return ALL_ADVICE if rule.is_advice else rule.severity


def _listing() -> str:
    return "\n".join(f"{rule.name:<24} {_sort_of(rule):<8} {rule.summary}" for rule in all_rules().values())


def _explanation(name: str) -> str:
    require_rules((name,))
    rule = all_rules()[name]
    parts = [f"{rule.name} ({_sort_of(rule)}): {rule.summary}", textwrap.fill(rule.reason, 100)]
    parts += [f'These are the __init__.py of an extension with the id "{rule.extension}".'] if rule.extension else []
    parts += [
        f"{title}:\n{textwrap.indent(code, '    ').rstrip()}" for title, code in (("Not", rule.bad), ("But", rule.good))
    ]
    return "\n\n".join(parts + ([f"Proof: witness show {rule.witness}"] if rule.witness else []))
