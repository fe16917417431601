"""Auditing objects that are in the scene."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .asset import Asset, Source
from .checks import CHECKS
from .finders import find
from .findings import Audit, AuditFinding
from .profile import ERROR, OFF, Profile
from .profiles import load_profile
from .repairs import can_repair
from .subject import Hit, Subject


@dataclass(frozen=True)
class Located:
    """A finding with the elements behind it."""

    finding: AuditFinding
    subject: Subject | None
    hit: Hit


def audit_objects(objects: Iterable[Any], profile: Profile | str = "general", source: Source | None = None) -> Audit:
    """Judge these objects as one asset, in Object Mode, and change nothing. `.errors` is empty if it passes.

    Pass the empties too, and the LODs and colliders: their names tell what they are.
    """
    asset = Asset(objects, load_profile(profile) if isinstance(profile, str) else profile, source or Source())
    return summarise(asset, locate(asset))


def locate(asset: Asset, with_repairs: bool = True) -> list[Located]:
    """Errors first, and then in the order of the checks."""
    found = []
    for check in (name for name in CHECKS if asset.profile.severity(name) != OFF):
        for where, hit in find(asset, check):
            subject, obj = (where, where.obj) if isinstance(where, Subject) else (None, where)
            severity, fixable = (
                asset.profile.severity(check, hit.mild),
                with_repairs and can_repair(asset, check, obj, hit),
            )
            finding = AuditFinding(check, obj.name if obj else "", hit.count, severity, hit.detail, hit.domain, fixable)
            found.append(Located(finding, subject, hit))
    return sorted(found, key=lambda each: each.finding.severity != ERROR)


def summarise(asset: Asset, found: list[Located]) -> Audit:
    return Audit(
        triangles=asset.triangles,
        materials=len(asset.materials),
        colliders=asset.collider_count,
        size=[float(f"{side:.7g}") for side in asset.size],
        findings=[each.finding for each in found],
    )
