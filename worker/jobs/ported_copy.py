"""Write a ported copy of an installed add-on."""

from pathlib import Path

from ...addons.installed import ported_copy


def run(path: str, target: int, archive: str) -> dict[str, int]:
    ported = ported_copy.save(Path(path), target, Path(archive))
    return {"mended": len(ported.mended), "left": ported_copy.faults_left(Path(path), target, ported)}
