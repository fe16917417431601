"""What a port left, as Markdown for the person or the coding assistant who is to finish it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..analysis.sources import UnreadableError, decode
from ..api_record.masks import EVERY, spans
from ..core.errors import UsageError
from ..core.text import printable
from ..guides.narrowing import narrowed
from ..guides.snippets import find_snippet
from ..lint import formats
from ..lint.findings import Finding
from ..lint.formats import counted
from ..port.report import Ported, example_for
from ..reports.commands import SHELL
from ..search.index import the_index
from .compare.comparison import Comparison, Difference, span_text
from .compare.pairing import OUTCOME
from .exercise.cases import Fault, Kind
from .verify import Verification

_MOST_GUESSES = 3
_NOT_RUN = (
    "Nothing was run, so this list has only what reading the code shows. The command below also finds what raises or "
    "silently differs."
)
_SILENT = (
    "Nothing raises. If the add-on leaves this value to Blender's default, set it. If only Blender's own output "
    "differs, list the start of the sentence under `accept` in the `[compare]` table of `witness.toml`."
)


@dataclass
class _Cause:
    """`title` is plain text. `advice` is what to write, and `idiom` names the snippet that does it."""

    title: str
    findings: list[Finding] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    advice: str = ""
    example: str = ""
    idiom: str = ""


@dataclass
class Brief:
    """`home` is where the port lies, and `command` the `compare` that says when it is done.

    Lines are numbered as they are with the port applied, whether or not it `is_written`.
    """

    ported: Ported
    verification: Verification | None
    home: Path
    command: str
    is_written: bool

    def __post_init__(self) -> None:
        self._comparison: Comparison | None = self.verification.comparison if self.verification else None
        self._folder = self.home.parent if self.home.is_file() else self.home
        self._new = {path.resolve(): revision.new for path, revision in self.ported.files.items()}
        self._lines: dict[Path, list[str]] = {}
        self._scripts: list[str] = []

    def text(self) -> str:
        causes = self._causes()
        musts = [each for each in causes if each.differences or each.findings[0].severity == "error"]
        doubts = [each for each in causes if each not in musts]
        blocks = [f"# Finishing the port of {self.home.name}", *self._state(len(musts))]
        blocks += _section("To mend", [b for number, each in enumerate(musts, 1) for b in self._told(each, number)])
        blocks += _section("To check", [*self._checks(), *(block for each in doubts for block in self._told(each))])
        blocks += _section("Not yet proved", [*self._unproved()])
        blocks += _section("Done when", [*self._done_when()])
        blocks += _section("Idioms", [*self._idioms(causes)])
        scripts = [f"### Script {number}\n\n{_fenced(each)}" for number, each in enumerate(self._scripts, 1)]
        blocks += _section("Scripts", scripts)
        return "".join(f"{printable(line)}\n" for line in "\n\n".join(blocks).split("\n"))

    def _state(self, left: int) -> Iterator[str]:
        mended = counted(len(self.ported.mended), "finding")
        yield (
            f"`witness port` mended {mended} for Blender {spans(self.ported.report.target)}, and left "
            f"{counted(left, 'cause')} to mend. Files are in `{self._folder}`."
        )
        if not self.is_written and self.ported.files:
            if self.verification and self.verification.harm:
                yield "The port itself makes a difference, so nothing was written. To go on, leave out `--verify`."
            else:
                yield "Apply the patch first: the line numbers below are those after it."
        yield self._comparison.summary if self._comparison else _NOT_RUN

    def _causes(self) -> list[_Cause]:
        """A difference joins the finding on its line. What a run showed comes first."""
        causes: list[_Cause] = []
        at: dict[tuple[Path, int], _Cause] = {}
        for findings in formats.by_cause(self.ported.report.findings):
            first = findings[0]
            example = "" if first.idiom else example_for(first.replacement)
            causes.append(_Cause(formats.headline(first), findings, [], first.replacement, example, first.idiom))
            for finding in findings:
                at.setdefault((Path(finding.path).resolve(), finding.line), causes[-1])
        alike: dict[object, _Cause] = {}
        for each in self._comparison.differences if self._comparison else ():
            key = each.got if _fault_of(each) else each.sentence
            cause = at.get(((self._folder / each.path).resolve(), each.line)) or alike.get(key)
            if not (cause := cause or self._foretelling(each, causes)):
                causes.append(cause := _cause_of(each))
            cause.differences.append(each)
            alike.setdefault(key, cause)
        return sorted(causes, key=lambda each: not each.differences)

    def _foretelling(self, difference: Difference, causes: Sequence[_Cause]) -> _Cause | None:
        """The finding on a line that ran whose rule names what differs, as `shape-key-value` does."""
        words, lines = _words(difference.what), difference.pair.outcome.lines
        ran = {((self._folder / file).resolve(), number) for file, own in lines.items() for number in own}
        for cause in causes:
            for each in cause.findings:
                if len(words & set(each.rule.split("-"))) > 1 and (Path(each.path).resolve(), each.line) in ran:
                    return cause
        return None

    def _told(self, cause: _Cause, number: int = 0) -> Iterator[str]:
        yield f"### {f'{number}. ' if number else ''}{_plain(cause.title)}"
        places = [(Path(each.path), each.line) for each in cause.findings]
        places += [(self._folder / each.path, each.line) for each in cause.differences if _fault_of(each) and each.path]
        guesses = (place for each in cause.differences for place in self._likeliest(each))
        lines = [self._line(*each) for each in places] or [self._line(*each, "Perhaps ") for each in guesses]
        yield "\n".join(dict.fromkeys(lines))
        for each in cause.differences:
            yield " ".join(map(_plain, [f"{each.sentence}.", *each.details, self._script_of(each)])).strip()
        for dropped in self.verification.dropped if self.verification else ():
            if not {e.subject for e in dropped.mended}.isdisjoint(each.subject for each in cause.findings):
                yield f"Port's own rewrite was dropped, since with it {_plain(dropped.difference.sentence)}."
        if cause.advice:
            idiom = f" See the idiom `{cause.idiom}` below." if cause.idiom else ""
            yield f"{_plain(cause.advice)}{idiom}"
        if cause.example:
            yield _fenced(cause.example)

    def _likeliest(self, difference: Difference) -> list[tuple[Path, int]]:
        """Where nothing raised: of the lines that ran, those with most words of what differs, and compare's guess."""
        words, shared = _words(difference.what), Counter[tuple[Path, int]]()
        for file, numbers in difference.pair.outcome.lines.items():
            for number in numbers:
                shared[self._folder / file, number] = len(words & _words(self._code_at(self._folder / file, number)))
        likely = [place for place, count in shared.most_common(_MOST_GUESSES) if count > 1]
        is_worth_naming = difference.path and (not likely or difference.changed_by == "edit")
        return [(self._folder / difference.path, difference.line), *likely] if is_worth_naming else likely

    def _code_at(self, path: Path, number: int) -> str:
        if path not in self._lines:
            self._lines[path] = []
            with suppress(OSError, UnreadableError):
                self._lines[path] = decode(self._new.get(path.resolve()) or path.read_bytes()).text.split("\n")
        return "".join(self._lines[path][number - 1 : number]).strip()

    def _line(self, path: Path, number: int, start: str = "") -> str:
        whole, folder, code = path.resolve(), self._folder.resolve(), self._code_at(path, number)
        name = whole.relative_to(folder).as_posix() if whole.is_relative_to(folder) else path
        return f"- {start}{_code(f'{name}:{number}')}{f': {_code(code)}' if code else ''}"

    def _script_of(self, difference: Difference) -> str:
        if difference.pair.case.kind == Kind.SCRIPT or not (script := difference.script):
            return ""
        if script not in self._scripts:
            self._scripts.append(script)
        return f"Script {self._scripts.index(script) + 1}, at the end, shows it."

    def _checks(self) -> Iterator[str]:
        lines = defaultdict(list)
        for each in self.ported.checks:
            lines[each.message].append(self._line(Path(each.path), each.line))
        for message, own in lines.items():
            yield from ("### A rewrite of port's", "\n".join(own), _plain(message))
        if self._comparison and self._comparison.still_raising:
            yield "### Raises, as the original does"
            yield "The port is done without these. Tell the add-on's author of them."
            yield "\n".join(f"- {_plain(each)}" for each in self._comparison.still_raising)

    def _unproved(self) -> Iterator[str]:
        if not self._comparison:
            return
        if not_run := self._comparison.coverage.not_run:
            yield "No stable case ran these changed lines. Those behind an exception may run once it is mended."
            yield "\n".join(f"- {_code(file)}: {', '.join(map(span_text, own))}" for file, own in not_run.items())
        if others := [*self._comparison.unstable, *self._comparison.report.gaps]:
            yield "\n".join(f"- {_plain(each)}" for each in others)

    def _done_when(self) -> Iterator[str]:
        if self._comparison and self._comparison.verdict == "same":
            yield "Nothing differs, and every changed line has run. After any further edit, run:"
        else:
            yield "Mend all of the above in one go, keeping what each line does on the older Blender. Then run:"
        yield _fenced(self.command, SHELL)
        yield (
            'It is done when the last line starts with "The same as". After "Partly proved", add steps that reach the '
            "listed lines to a `--use` script, unless nothing calls them or they need a window. Keep to this "
            "command, since it names the original from before the port."
        )

    def _idioms(self, causes: Sequence[_Cause]) -> Iterator[str]:
        for name in dict.fromkeys(each.idiom for each in causes if each.idiom):
            with suppress(UsageError):
                code = narrowed(find_snippet(name).source, self.ported.report.target & EVERY)
                yield f"### `{name}`\n\n{_fenced(code)}"


def _fault_of(difference: Difference) -> Fault | None:
    """A script may both raise and leave another result, which are two differences."""
    return difference.pair.fault if difference.sort == OUTCOME else None


def _cause_of(difference: Difference) -> _Cause:
    if not (fault := _fault_of(difference)):
        advice = _SILENT if difference.changed_by != "edit" and difference.sort != OUTCOME else ""
        return _Cause(
            f"{difference.what[:1].upper()}{difference.what[1:]} differs", advice=difference.known_change or advice
        )
    known = next((each.advice for each in the_index().explain(fault.message) if each.advice), None)
    if known is None:
        return _Cause(fault.message)
    return _Cause(fault.message, [], [], known.write, "" if known.snippet else known.example, known.snippet)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{3,}", text.lower())) - {"the"}


def _section(title: str, blocks: list[str]) -> list[str]:
    return [f"## {title}", *filter(None, blocks)] if blocks else []


def _plain(text: str) -> str:
    """On one line, so that nothing that an add-on says can pass for a heading of the brief."""
    return " ".join(text.split())


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(each) + 1 for each in re.findall("`+", text))])


def _code(text: str) -> str:
    return f"{_ticks(text, 1)} {text} {_ticks(text, 1)}" if "`" in text else f"`{text}`"


def _fenced(code: str, language: str = "python") -> str:
    return f"{_ticks(code, 3)}{language}\n{code.strip()}\n{_ticks(code, 3)}"
