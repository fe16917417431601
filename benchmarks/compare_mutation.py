"""Judging `compare` by mutation: how many of the changes that were planted in real add-ons does it report?"""

import ast
import random
import shutil
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from witness.addons.compare.compare import compare
from witness.addons.compare.comparison import Comparison
from witness.addons.compare.settings import CompareOptions, plan_and_accepted
from witness.addons.exercise.cases import Case, Kind, Outcome
from witness.addons.exercise.rounds import Round, Side, play
from witness.benchmarks.compare_addons import LABELS, OLD, copy_of, empty_cache, use_scripts
from witness.benchmarks.mutants import KINDS, Mutant, mutants_of, plant
from witness.runner import blenders
from witness.runner.pool import Pool

SEED = 1
MOST_MUTANTS = 16
MOST_COPIES = {"io_scene_cast": 12, "retarget": 12, "jedi": 6, "io_anim_bvh": 8}  # Of a slow one, three.
_ACTING = (Kind.OPERATOR, Kind.UPDATE, Kind.SCRIPT)

# Each mutant, with the operators, panels and scripts that run its line or come after one that does.
Copy = dict[Mutant, set[tuple[str, str]]]


def mutation(names: Sequence[str]) -> bool:
    labels = tomllib.loads(LABELS.read_text("utf-8"))["survivors"]
    totals: Counter[str] = Counter()
    for name in names:
        counts: Counter[str] = Counter()
        for mutant, fate, evidence in _fates(name):
            if not fate:
                known = labels.get(name, {})
                fate = next((each for each in known if mutant.name in known[each]), "unlabelled")
            counts[fate] += 1
            print(f"  {fate}: {mutant.name}: {ast.unparse(mutant.statement)} -> {mutant.code}\n      {evidence}")
        print(f"{name}: {dict(counts)}")
        totals += counts
    reported = totals["silent"] + totals["raises"]
    print(f"Reported: {reported} of {reported + totals['missed']}. Of {totals.total()} mutants: {dict(totals)}")
    return reported >= 9 * totals["missed"] and not totals["unlabelled"]


def _fates(name: str) -> Iterator[tuple[Mutant, str, str]]:
    """A mutant that is reported is `silent` or `raises`. A survivor comes with the items that ran its line."""
    options, (blender,) = CompareOptions(use_scripts(name)), blenders.resolve([OLD])
    with copy_of(name) as original, empty_cache():
        with Pool(1) as pool:
            traced = Round(Side(original, blender, OLD), pool.new_folder("round"), traces=True)
            play(pool, plan_and_accepted(original, False, options)[0], [traced])
        for number, mutants in enumerate(_copies(original, traced.outcomes, MOST_COPIES.get(name, 3))):
            folder = Path(shutil.copytree(original, original.parent / str(number) / original.name))
            plant(folder, mutants)
            with Pool(1) as pool:
                comparison = compare(folder, original, [blender], pool, options)
            for mutant, items in mutants.items():
                ran_in = sorted(each for _, each in items)
                unstable = [each for each in comparison.unstable if each.startswith(tuple(ran_in))]
                yield (
                    mutant,
                    *(_report(mutant, comparison, traced.outcomes) or ("", f"ran in {ran_in}; unstable: {unstable}")),
                )


def _copies(original: Path, outcomes: dict[Case, Outcome], most: int) -> list[Copy]:
    """The kinds take turns. A mutant goes into the first copy in which it shares no item with another, if any."""
    chance = random.Random(SEED)
    acting = [outcome for case, outcome in outcomes.items() if case.kind in _ACTING and outcome.works]
    mutants = [each for each in mutants_of(original, chance) if any(_ran(each, outcome) for outcome in acting)]
    chance.shuffle(mutants)
    turns = zip_longest(*([each for each in mutants if each.kind == kind] for kind in KINDS))
    copies: list[Copy] = [{} for _ in range(most)]
    taken: set[ast.stmt] = set()
    for mutant in (each for turn in turns for each in turn if each):
        cases = {case.key for case, outcome in outcomes.items() if _ran(mutant, outcome)}
        items = {case.item for case in outcomes if case.key in cases or case.after in cases}
        free = [each for each in copies if all(map(items.isdisjoint, each.values()))]
        if free and mutant.statement not in taken and len(taken) < MOST_MUTANTS:
            free[0][mutant] = items
            taken.add(mutant.statement)
    return [each for each in copies if each]


def _ran(mutant: Mutant, outcome: Outcome) -> bool:
    return mutant.statement.lineno in outcome.lines.get(mutant.file, ())


def _report(mutant: Mutant, comparison: Comparison, outcomes: dict[Case, Outcome]) -> tuple[str, str] | None:
    """Only a difference in a case that ran its line counts. `outcomes` are the original's."""
    for difference in comparison.differences:
        if pairs := [each for each in difference.pairs if _ran(mutant, outcomes.get(each.case, each.outcome))]:
            fate = "raises" if any(each.fault for each in pairs) else "silent"
            return fate, f"{difference.path}:{difference.line}: {difference.sentence}"
    return None
