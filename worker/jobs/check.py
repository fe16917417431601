"""Check one witness, through its operator."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import bpy

from ...core.check import Check
from ...core.description import Value, underscored
from ...core.diagnostics import Diagnostic
from ...core.results import Result
from ...link import footprint
from ...operators.witness_operator import NO_FALSIFIER, Settings, make_operator
from ...render_probe import pictures
from ..checking import LoadedWitness


def run(
    path: str,
    name: str,
    params: dict[str, Value],
    falsifier: str | None,
    force: bool,
    with_pictures: bool,
    still: str | None,
    draft: bool,
) -> dict[str, Any]:
    loaded = LoadedWitness(path, name)
    results: list[Result] = []
    steps: list[Callable[[Check], object]] = [Check.stage_and_measure]
    refusals: list[str] = []
    if still:
        from ..stills import render_still

        steps.append(lambda check: refusals.extend(render_still(check, Path(still), draft)))

    def check_in_place(operator: Any, context: Any, settings: Settings) -> set[str]:
        results.append(loaded.run(settings.params, settings.falsifier, force, *steps))
        return {"FINISHED"}

    pictures.forget()
    with footprint.registered_unseen(make_operator(loaded.info, check_in_place)):
        getattr(bpy.ops.witness, underscored(name))(**params, falsifier=falsifier or NO_FALSIFIER)
    results[0].pictures = pictures.kept() if with_pictures else []
    results[0].diagnostics += map(Diagnostic, refusals)
    return asdict(results[0])
