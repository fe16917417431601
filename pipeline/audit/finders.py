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
        if hit and (hit := narrowed(asset, where, check, hit)).count:
            yield where, hit


def narrowed(asset: Asset, subject: Subject, check: str, hit: Hit) -> Hit:
    """Without what was done on purpose, unless the profile names the check."""
    unmeant = CHECKS[check].unmeant
    return unmeant(asset, subject, hit) if hit.count and unmeant and check not in asset.profile.chosen else hit
