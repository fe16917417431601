"""A prepared asset for the terminal."""

from collections.abc import Sequence
from pathlib import Path

from ..pipeline.prepare.report import PrepareReport

_COUNTED = {"pass": "passed", "fail": "failed", "error": "not prepared"}


def asset_text(report: PrepareReport, status: str, source: Path, folder: Path, *, verbose: bool, strict: bool) -> str:
    size = " x ".join(f"{round(side, 4):.3g}" for side in report.size)
    lines = [f"{status.upper()} {source} -> {folder}  ({report.source_triangles:,} triangles; {size} m)"]
    lines += [f"  LOD{lod.level}  {lod.triangles:,} triangles, error {lod.max_error:.2f}%" for lod in report.lods]
    lines += [f"  {'ok  ' if g.ok else 'FAIL'}  {g}" for g in report.gates if verbose or g.detail or not g.ok]
    lines += [f"  note  {note}" for note in report.notes]
    # A name that the engine takes for an order changes what arrives, so it is always shown.
    shown = [f for f in report.findings if verbose or strict or f["check"] == "engine-names"]
    lines += [f"  {f['severity']}  {f['file']}: {f['object']}: {f['message']}" for f in shown]
    return "\n".join("".join(each if each.isprintable() else ascii(each)[1:-1] for each in line) for line in lines)


def summary(statuses: Sequence[str]) -> str:
    return ", ".join(f"{statuses.count(status)} {word}" for status, word in _COUNTED.items())
