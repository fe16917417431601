"""From the mismatches of every case to the differences that stand: stable, not accepted, and one for each cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ...runner.pool import Pool
from ..exercise.cases import Case, Kind
from ..exercise.plan import Plan
from ..exercise.rounds import Round, Side, play
from ..statements import Statement
from .comparison import Difference, title_of
from .mismatch import Mismatch
from .pairing import OUTCOME, Pair, settle

# A toss of a coin passes for a stable difference once in 2 ** (2 * _REPEATS + 1) times.
_REPEATS = 5
_SLOW_REPEATS = 2  # For a slow case, and for one that needs a worker to itself.
_SLOW_SECONDS = 1.0
_EXAMPLES_OF_A_SORT = 2
_MOST_EXAMPLES = 6
_MOST_ALSO = 3
_FORM = {
    *(("node ", name) for name in ("location", "width", "height", "select")),
    *(("the slot", name) for name in ("identifier", "name_display", "select")),
    (".layer", "name"),
    (".nodes", "active node"),
}

# An item on one side: the mismatches of its cases share their causes.
_Group = tuple[Round, str, str]


@dataclass
class Findings:
    """`proved` are the pairs that were compared and were stable. `quiet` are lines on differences of form."""

    differences: list[Difference] = field(default_factory=list)
    unstable: list[str] = field(default_factory=list)
    quiet: list[str] = field(default_factory=list)
    accepted: Counter[str] = field(default_factory=Counter)
    pairs: list[Pair] = field(default_factory=list)
    proved: list[Pair] = field(default_factory=list)


class Finder:
    """Holds each candidate to the baseline. `accept` are patterns of differences that a person has accepted."""

    def __init__(
        self, pool: Pool, plan: Plan, baseline: Round, statements: Sequence[Statement], accept: Sequence[str] = ()
    ) -> None:
        self._pool, self._plan, self._baseline, self._statements = pool, plan, baseline, statements
        self._accept = {each: re.compile(".*".join(map(re.escape, each.split("*")))) for each in accept}
        self._found = Findings()
        self._known: dict[Case, set[tuple[str, ...]]] = defaultdict(set)  # The sorts that a script has shown so far.

    def find(self, candidates: Sequence[Round], only_silent: bool = False) -> Findings:
        """With `only_silent`, a case that raises on either side is left out."""
        found, baseline = self._found, self._baseline
        cases = [case for case in baseline.outcomes if case.kind in self._plan.recorded]
        found.pairs = [Pair((baseline, case), (each, case), each.side) for each in candidates for case in cases]
        if only_silent:
            found.pairs = [each for each in found.pairs if all(_is_silent(*run) for run in (each.expected, each.got))]
        settle(self._pool, found.pairs)
        groups = self._groups()
        examples = {group: _examples(pairs) for group, pairs in groups.items()}
        repeats = self._repeat([pair for pairs in examples.values() for pair in pairs])
        doubtful: set[Pair] = set()
        for group, pairs in groups.items():
            unsteady = {_owner(each) for pair in examples[group] for each in repeats[pair].unsteady}
            standing = [(pair, each) for pair in examples[group] for each in pair.mismatches]
            standing = [(pair, each) for pair, each in standing if unsteady.isdisjoint((_owner(each), OUTCOME))]
            for pair, mismatches in self._causes(standing):
                self._add(
                    self._difference(pair, mismatches, repeats[pair]), pairs if pair is standing[0][0] else [pair]
                )
            if unsteady:
                shown = next(pair for pair in examples[group] if repeats[pair].unsteady)
                found.unstable.append(
                    f"{title_of(shown.case)}: {repeats[shown].unsteady[0].what} differs from run to run"
                )
                doubtful.update(pairs)
        found.unstable = list(dict.fromkeys(found.unstable))
        found.proved = [pair for pair in found.pairs if pair.is_compared and pair not in doubtful]
        return found

    def _causes(self, standing: list[tuple[Pair, Mismatch]]) -> Iterator[tuple[Pair, list[Mismatch]]]:
        """An item's first mismatch with those beside it, and each further line that raises.

        A script does many things, so what it raises, and what differs on an older Blender already, hide nothing else.
        """
        if not standing:
            return
        pair = standing[0][0]
        own = [each for other, each in standing if other is pair]
        if pair.case.kind != Kind.SCRIPT:
            yield pair, own
        else:
            known = self._known[pair.case]
            parts = defaultdict(list)
            for each in own:
                parts[each.place == OUTCOME, each.sort in known].append(each)
            known.update(each.sort for each in own)
            yield from ((pair, part) for part in parts.values())
        for other, each in standing:
            if each.place == OUTCOME and other.fault and other is not pair and each.got != own[0].got:
                yield other, [each]

    def _groups(self) -> dict[_Group, list[Pair]]:
        """The pairs that differ, less what follows from the scene or from an earlier step."""
        by_case = {(pair.got[0], pair.case): pair for pair in self._found.pairs}
        inherited = {key: set(pair.mismatches) for key, pair in by_case.items()}
        groups: dict[_Group, list[Pair]] = defaultdict(list)
        for (side, case), pair in by_case.items():
            is_same_blender = side.side.blender == self._baseline.side.blender
            if case.after and (earlier := by_case.get((side, Case.from_key(case.after)))) and earlier.mismatches:
                pair.mismatches, pair.is_compared = [], False
            elif case.kind != Kind.SCENE:
                of_scene = inherited.get((side, Case(Kind.SCENE, case.scene, case.scene)), set())
                pair.mismatches = [each for each in pair.mismatches if each not in of_scene]
            elif not is_same_blender:  # That is how Blender opens an older file, and none of the add-on's doing.
                pair.mismatches = [each for each in pair.mismatches if each.place == OUTCOME]
            if quiet := [each for each in pair.mismatches if each.quiet or (_is_form(each) and not is_same_blender)]:
                self._found.quiet.append(f"{case.name} ({quiet[0].what})")
            pair.mismatches = [
                each for each in pair.mismatches if each not in quiet and not self._is_accepted(case, each)
            ]
            if pair.mismatches:
                groups[side, case.kind, "" if case.kind == Kind.SCENE else case.name].append(pair)
        return groups

    def _is_accepted(self, case: Case, mismatch: Mismatch) -> bool:
        texts = (f"{case.name}: {mismatch.what}", f"{title_of(case)}: {mismatch.what}")
        matching = [name for name, pattern in self._accept.items() if any(map(pattern.match, texts))]
        self._found.accepted.update(matching)
        return bool(matching)

    def _repeat(self, pairs: Sequence[Pair]) -> "dict[Pair, _Repeats]":
        """Run these again on both sides, each in a fresh worker, and the original on each newer Blender."""
        baseline, rounds = self._baseline, dict[tuple[Side, bool], Round]()

        def again(side: Side, cases: list[Case], is_control: bool = False) -> list[tuple[Round, Case]]:
            if (side, is_control) not in rounds:
                rounds[side, is_control] = baseline.replayed(side, [], self._pool)
            each = rounds[side, is_control]
            each.cases = sorted({*(each.cases or ()), *cases}, key=_turn)
            return [(each, case) for case in cases]

        repeats: dict[Pair, _Repeats] = {}
        for pair in pairs:
            side, is_slow = pair.got[0].side, pair.outcome.seconds > _SLOW_SECONDS
            count = _SLOW_REPEATS if is_slow or pair.case.kind in (Kind.SCRIPT, Kind.LIFE) else _REPEATS
            cases = [replace(pair.case, repeat=number + 1) for number in range(count)]
            repeats[pair] = _Repeats(
                [Pair(pair.expected, run, side) for run in again(baseline.side, cases)],
                [Pair(pair.got, run, side) for run in again(side, cases)],
            )
            if side.path != baseline.side.path and side.blender != baseline.side.blender:
                (run,) = again(replace(side, path=baseline.side.path), [pair.case], is_control=True)
                repeats[pair].control = Pair(pair.expected, run, side)
        play(self._pool, self._plan, list(rounds.values()))
        settle(self._pool, [each for one in repeats.values() for each in one.pairs])
        return repeats

    def _difference(self, pair: Pair, mismatches: list[Mismatch], repeats: "_Repeats") -> Difference:
        first, side, baseline = mismatches[0], pair.got[0].side, self._baseline.side
        if side.blender == baseline.blender:
            changed_by = "edit"
        elif repeats.control is None:
            changed_by = "blender"
        else:
            changed_by = _changed_by(first, repeats.control)
        file, line = self._place_of(pair, first, repeats, changed_by)
        return Difference(
            title_of(pair.case),
            side.title,
            first.what,
            first.expected,
            first.got,
            file,
            line,
            baseline.title,
            changed_by,
            also=[each.what for each in mismatches[1 : 1 + _MOST_ALSO]],
            more=max(0, len(mismatches) - 1 - _MOST_ALSO),
            pair=pair,
            sort=first.sort,
        )

    def _place_of(self, pair: Pair, mismatch: Mismatch, repeats: "_Repeats", changed_by: str) -> tuple[str, int]:
        """The line that raised; else, of those that ran, one that names the value, a changed one first."""
        if pair.fault and mismatch.place == OUTCOME:
            return pair.fault.file, pair.fault.line
        traced = (each.outcome.lines for each in repeats.of_candidate if each.got[1] in each.got[0].outcomes)
        lines = {file: set(numbers) for file, numbers in next(traced, pair.outcome.lines).items()}
        ran = [each for each in self._statements if each.ran_in(lines)]
        changed = [each for each in ran if each.is_changed and changed_by != "blender"]
        changed.sort(key=lambda each: each.is_in_new_file)  # A call says more than the new helper that it calls.
        words = [set(re.findall(r"\w+", step)) for step in reversed((mismatch.place[1:] or mismatch.place)[-2:])]
        for among in (changed, ran) if len(changed) != 1 else ():
            if naming := next((found for step in words if (found := [e for e in among if e.uses & step])), None):
                return naming[0].file, naming[0].line
            if among is changed and changed:
                break
        # Among changes all over a long run, the first would be a mere guess.
        is_told = len({(each.file, each.scope) for each in changed if not each.is_in_new_file}) <= 1
        return (
            (changed[0].file, changed[0].line)
            if changed and is_told
            else (pair.outcome.place[0], pair.outcome.place[1])
        )

    def _add(self, new: Difference, pairs: Iterable[Pair]) -> None:
        """To an earlier entry, if that has the same cause."""
        entry = next((old for old in self._found.differences if _has_one_cause(old, new)), new)
        if entry is new:
            self._found.differences.append(new)
        entry.pairs += pairs


def _has_one_cause(old: Difference, new: Difference) -> bool:
    is_one_item = old.pair.case.item == new.pair.case.item
    if old.sort == new.sort != OUTCOME and (old.expected, old.got) == (new.expected, new.got):
        return True
    if (old.path, old.line) != (new.path, new.line):
        return False
    if new.pair.case.kind == Kind.SCRIPT:
        return old.sort == new.sort
    is_at_a_line = new.pair.fault is not None or [new.path, new.line] != list(new.pair.outcome.place)
    return (is_at_a_line or is_one_item) and (old.sort == new.sort or old.changed_by == new.changed_by == "edit")


@dataclass
class _Repeats:
    """Each side's first run of a case against its later ones. `control` holds the original, on the candidate's Blender,
    to the baseline."""

    of_baseline: list[Pair]
    of_candidate: list[Pair]
    control: Pair | None = None

    @property
    def pairs(self) -> list[Pair]:
        return [*self.of_baseline, *self.of_candidate, *filter(None, [self.control])]

    @property
    def unsteady(self) -> list[Mismatch]:
        found = [each for pair in (*self.of_baseline, *self.of_candidate) for each in pair.mismatches if not each.quiet]
        # One that raised is no standard, so that its repeats are held to it here.
        first = self.of_candidate[0].expected
        ends = {each.outcome.end for each in self.of_candidate if each.got[1] in each.got[0].outcomes}
        return found + ([Mismatch(OUTCOME, "", "")] if ends - {first[0].outcomes[first[1]].end} else [])


def _examples(pairs: list[Pair]) -> list[Pair]:
    """The few cases that are run again, so that each sort of mismatch is in some. The plainest come first."""
    chosen: list[Pair] = []
    counts: Counter[object] = Counter()
    for pair in sorted(
        pairs,
        key=lambda each: (not each.fault, each.case.is_searched and len(each.case.setting), each.case.variant != ""),
    ):
        sorts = {(each.sort, each.got if pair.fault else "") for each in pair.mismatches}
        if len(chosen) < _MOST_EXAMPLES and any(counts[each] < _EXAMPLES_OF_A_SORT for each in sorts):
            chosen.append(pair)
            counts.update(sorts)
    return chosen


def _is_silent(run: Round, case: Case) -> bool:
    return case in run.outcomes and run.outcomes[case].reached and not run.outcomes[case].faults


def _owner(mismatch: Mismatch) -> tuple[str, ...]:
    """What is not to be trusted if this is unstable: its whole data-block, or one line of a text."""
    return mismatch.place if mismatch.place[-1].startswith("line ") else mismatch.sort[:1]


def _is_form(mismatch: Mismatch) -> bool:
    """What Blender itself lays out or names, which changes between versions with no harm."""
    return mismatch.sort[-2:] in _FORM


def _changed_by(mismatch: Mismatch, control: Pair) -> str:
    """Empty where the original does not run on that Blender, or does a third thing."""
    if mismatch in control.mismatches:
        return "blender"
    is_as_before = all(each.place not in (OUTCOME, mismatch.place) for each in control.mismatches)
    return "edit" if control.is_compared and is_as_before else ""


def _turn(case: Case) -> tuple[bool, int, str]:
    """A case that uses up its worker comes last, and a case's repeats lie apart."""
    return case.kind in (Kind.SCRIPT, Kind.LIFE), case.repeat, case.key
