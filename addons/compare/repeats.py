"""Running again the cases that differ, which tells what is stable and whose doing it is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...runner.pool import Pool
from ..exercise.cases import Case, Kind
from ..exercise.plan import Plan
from ..exercise.rounds import Round, Side, play
from .mismatch import Mismatch
from .pairing import OUTCOME, Pair, settle

# A toss of a coin passes for a stable difference once in 2 ** (2 * _REPEATS + 1) times.
_REPEATS = 5
_SLOW_REPEATS = 2  # For a slow case, and for one that needs a worker to itself.
_SLOW_SECONDS = 1.0
_EXAMPLES_OF_A_SORT = 2
_MOST_EXAMPLES = 6


@dataclass
class Repeats:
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

    def changed_by(self, mismatch: Mismatch) -> str:
        """Blender or the edit. Empty where the original does not run on that Blender, or does a third thing."""
        first = self.of_candidate[0].expected[0].side
        if self.control is None:
            return "edit" if first.blender == self.of_baseline[0].expected[0].side.blender else "blender"
        if mismatch in self.control.mismatches:
            return "blender"
        is_as_before = all(each.place not in (OUTCOME, mismatch.place) for each in self.control.mismatches)
        return "edit" if self.control.is_compared and is_as_before else ""

    @property
    def lines(self) -> dict[str, list[int]]:
        """Those that the candidate ran."""
        return next((each.outcome.lines for each in self.of_candidate if each.got[1] in each.got[0].outcomes), {})


def examples_of(pairs: list[Pair]) -> list[Pair]:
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


def repeat(pool: Pool, plan: Plan, baseline: Round, pairs: Sequence[Pair]) -> dict[Pair, Repeats]:
    """Run these again on both sides, each in a fresh worker, and the original on each newer Blender."""
    rounds: dict[tuple[Side, bool], Round] = {}

    def again(side: Side, cases: list[Case], is_control: bool = False) -> list[tuple[Round, Case]]:
        if (side, is_control) not in rounds:
            rounds[side, is_control] = baseline.replayed(side, [], pool)
        each = rounds[side, is_control]
        each.cases = sorted({*(each.cases or ()), *cases}, key=_turn)
        return [(each, case) for case in cases]

    repeats: dict[Pair, Repeats] = {}
    for pair in pairs:
        side, is_slow = pair.got[0].side, pair.outcome.seconds > _SLOW_SECONDS
        count = _SLOW_REPEATS if is_slow or pair.case.kind in (Kind.SCRIPT, Kind.LIFE) else _REPEATS
        cases = [replace(pair.case, repeat=number + 1) for number in range(count)]
        repeats[pair] = Repeats(
            [Pair(pair.expected, run, side) for run in again(baseline.side, cases)],
            [Pair(pair.got, run, side) for run in again(side, cases)],
        )
        if side.path != baseline.side.path and side.blender != baseline.side.blender:
            (run,) = again(replace(side, path=baseline.side.path), [pair.case], is_control=True)
            repeats[pair].control = Pair(pair.expected, run, side)
    play(pool, plan, list(rounds.values()))
    settle(pool, [each for one in repeats.values() for each in one.pairs])
    return repeats


def _turn(case: Case) -> tuple[bool, int, str]:
    """A case that uses up its worker comes last, and a case's repeats lie apart."""
    return case.kind in (Kind.SCRIPT, Kind.LIFE), case.repeat, case.key
