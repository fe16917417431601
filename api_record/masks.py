"""Sets of releases as the bits of an integer, the oldest release lowest."""

import re
from collections.abc import Callable, Iterable, Sequence

from ..core.errors import UsageError
from ..core.versions import PYTHON_OF, RELEASES, Version, VersionRange

EVERY = (1 << len(RELEASES)) - 1
NEWEST = 1 << len(RELEASES) - 1
# The next major release. Nothing is known of it but what the newest one marks for removal, so no walk has this bit.
NEXT_MAJOR = Version((RELEASES[-1][0] + 1, 0))
FORECAST = NEWEST << 1
OLDEST_PYTHON = Version(PYTHON_OF[RELEASES[0]])
ON_OLDEST_PYTHON = sum(1 << place for place, each in enumerate(RELEASES) if PYTHON_OF[each] == PYTHON_OF[RELEASES[0]])
_WITH_FORECAST = (*RELEASES, NEXT_MAJOR)


def union(masks: Iterable[int]) -> int:
    whole = 0
    for mask in masks:
        whole |= mask
    return whole


def mask_where(holds: Callable[[Version], bool]) -> int:
    return sum(1 << place for place, release in enumerate(RELEASES) if holds(release))


def mask_of(text: str) -> int:
    """The known releases in a range such as `4.2-5.0` or `>=4.5`."""
    return mask_where(VersionRange(text).__contains__)


def mask_for(version: Sequence[int]) -> int:
    """The known release that stands for a Blender: the latest that is no newer, or else the oldest."""
    return 1 << max(sum(release <= Version(version).release for release in RELEASES) - 1, 0)


def target_mask(text: str) -> int:
    """As `mask_of`, for what a person wrote."""
    try:
        mask = mask_of(text)
    except ValueError as error:
        raise UsageError(str(error)) from None
    if not mask:
        raise UsageError(f"no known Blender is in {text}: Witness knows {RELEASES[0]} to {RELEASES[-1]}")
    return mask


def target_with_forecast(text: str) -> int:
    """As `target_mask`, with FORECAST if the range spells the next major release out. `>=4.5` does not."""
    try:
        is_reached = NEXT_MAJOR in VersionRange(text)
    except ValueError as error:
        raise UsageError(str(error)) from None
    if is_reached and any(int(major) >= NEXT_MAJOR[0] for major in re.findall(r"(\d+)\.\d", text)):
        return (mask_of(text) or NEWEST) | FORECAST
    return target_mask(text)


def releases_of(mask: int) -> list[Version]:
    return [release for place, release in enumerate(_WITH_FORECAST) if mask >> place & 1]


def labels_of(mask: int) -> list[str]:
    """As text, for JSON and for menus."""
    return [str(release) for release in releases_of(mask)]


def spans(mask: int) -> str:
    """`4.2-4.5, 5.2`"""
    runs: list[list[str]] = []
    for place, release in enumerate(_WITH_FORECAST):
        if mask >> place & 1 and (mask >= 0 or release in RELEASES):
            if place and mask >> (place - 1) & 1:
                runs[-1][1:] = [str(release)]
            else:
                runs.append([str(release)])
    return ", ".join("-".join(run) for run in runs)
