"""Running a check's finder. The report counts what it gives, Select selects that, and Fix repairs that."""

from itertools import chain

from .asset import Asset
from .checks import CHECKS
from .subject import Hit, Hits, Subject


def find_in_mesh(subject: Subject, check: str) -> Hit | None:
    """None if the check is not one that a mesh of this kind answers by itself."""
    entry = CHECKS[check]
    return entry.in_mesh(subject) if entry.in_mesh and entry.mesh_kind in ("", subject.role.kind) else None


def find(asset: Asset, check: str) -> Hits:
    entry = CHECKS[check]
    in_meshes = ((subject, find_in_mesh(subject, check)) for subject in asset.subjects)
    for where, hit in chain(in_meshes, entry.in_asset(asset) if entry.in_asset else ()):
        if hit and hit.count and entry.unmeant and check not in asset.profile.chosen:
            hit = entry.unmeant(asset, where, hit)
        if hit and hit.count:
            yield where, hit
