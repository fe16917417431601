"""Running a check's finder. The report counts what it gives, Select selects that, and Fix repairs that."""

from .asset import Asset
from .checks import CHECKS
from .find_placement import Hits
from .subject import Hit, Subject


def find_in_mesh(subject: Subject, check: str) -> Hit | None:
    """None if the check is not one that a mesh of this kind answers by itself."""
    entry = CHECKS[check]
    return entry.in_mesh(subject) if entry.in_mesh and entry.mesh_kind in ("", subject.role.kind) else None


def find(asset: Asset, check: str) -> Hits:
    for subject in asset.subjects:
        if (hit := find_in_mesh(subject, check)) and hit.count:
            yield subject, hit
    if in_asset := CHECKS[check].in_asset:
        yield from ((where, hit) for where, hit in in_asset(asset) if hit.count)
