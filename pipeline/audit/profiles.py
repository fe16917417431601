"""The built-in profiles, and reading a person's own."""

import math
import os
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from ...core.errors import UsageError, suggestion
from ...core.toml_file import check_keys, read_toml
from .checks import CHECKS
from .profile import ERROR, OFF, WARNING, Limits, Profile

ORIGINS = ("near", "base", "centre")


def _all(severity: str, names: str) -> dict[str, str]:
    return {CHECKS[name].name: severity for name in names.split()}


_BROKEN = _all(
    ERROR,
    """non-finite-vertices inward-winding missing-uvs missing-textures too-many-weights unnormalised-weights
    collider-triangles collider-shape""",
) | _all(OFF, "overlapping-uvs")  # Tiling, mirroring and trim sheets all share texels.
_PRINT = _all(
    ERROR, "non-finite-vertices open-edges overshared-edges duplicate-faces mixed-winding inward-winding"
) | _all(
    OFF,
    """ngons origin implausible-scale missing-uvs degenerate-uvs overlapping-uvs lightmap-overlap lightmap-margin
    too-many-weights unnormalised-weights missing-textures oversized-textures empty-material-slots default-names
    material-budget split-outputs needless-blend""",
)
_GAME = Limits(max_triangles=100_000, max_materials=8)
PROFILES = {
    "general": Profile("general", severities=_BROKEN),
    "unity": Profile("unity", "unity", _GAME, _BROKEN),
    "godot": Profile("godot", "godot", _GAME, _BROKEN),
    "unreal": Profile("unreal", "unreal", _GAME, _BROKEN),
    "print": Profile(
        "print", limits=Limits(max_triangles=5_000_000), severities=_PRINT, chosen=("open-edges", "inward-winding")
    ),
}
# A built-in limit is a guess, so passing it warns. One that a person set is an error.
_CHECK_OF_LIMIT = {
    "max_triangles": "triangle-budget",
    "max_materials": "material-budget",
    "max_colliders": "collider-budget",
    "max_collider_triangles": "collider-triangles",
    "max_texture": "oversized-textures",
    "max_weights": "too-many-weights",
    "min_size": "implausible-scale",
    "max_size": "implausible-scale",
    "lightmap_margin": "lightmap-margin",
    "origin": "origin",
}


def load_profile(name: str) -> Profile:
    """A built-in profile by its name, or a TOML file by its path."""
    if name.lower() in PROFILES:
        return PROFILES[name.lower()]
    if name.lower().endswith(".toml") or os.path.isfile(name):
        return profile_from(read_toml(Path(name)), name)
    hint = suggestion(name, PROFILES) or f"; give {', '.join(PROFILES)} or a .toml file"
    raise UsageError(f"no profile is called {name!r}{hint}")


def profile_from(table: Mapping[str, Any], name: str) -> Profile:
    """From what a profile's file holds: `extends`, `limits` and `severities`."""
    limit_names = [each.name for each in fields(Limits)]
    for key in table:
        if home := "limits" if key in limit_names else "severities" if key in CHECKS else "":
            raise UsageError(f"{name}: {key} belongs under [{home}]")
    check_keys(table, ("extends", "limits", "severities"), name)
    base = PROFILES[_choice(table.get("extends", "general"), tuple(PROFILES), f"{name}: extends")]
    given = {
        key: _limit(key, value, f"{name}: limits.{key}")
        for key, value in _section(table, "limits", limit_names, name).items()
    }
    limits = replace(base.limits, **given)
    if limits.min_size > limits.max_size:
        raise UsageError(f"{name}: min_size ({limits.min_size:g}) is above max_size ({limits.max_size:g})")
    chosen = {_CHECK_OF_LIMIT[key]: ERROR for key in given if key in _CHECK_OF_LIMIT}
    for key, value in _section(table, "severities", list(CHECKS), name).items():
        chosen[key] = _choice(value, (ERROR, WARNING, OFF), f"{name}: severities.{key}")
    return Profile(
        name, base.engine, limits, {**base.severities, **chosen}, tuple(dict.fromkeys([*base.chosen, *chosen]))
    )


def _section(table: Mapping[str, Any], section: str, known: list[str], where: str) -> dict[str, Any]:
    found = table.get(section, {})
    if not isinstance(found, dict):
        raise UsageError(f"{where}: {section} must be a table, written [{section}]")
    check_keys(found, known, f"{where}: [{section}]")
    return found


def _choice(value: object, choices: tuple[str, ...], where: str) -> str:
    word = value.strip().lower().replace("center", "centre") if isinstance(value, str) else ""
    if word not in choices:
        raise UsageError(f"{where} must be one of {', '.join(choices)}, not {value!r}")
    return word


def _limit(key: str, value: Any, where: str) -> Any:
    if key == "origin":
        return _choice(value, ORIGINS, where)
    kind = type(getattr(Limits, key))
    least = 1 if key in ("max_weights", "lightmap_size") else 0
    most = 0.01 if key == "merge_distance" else 1e15
    if type(value) not in (int, float) or not least <= value <= most or (kind is int and value != math.floor(value)):
        wanted = "a whole number" if kind is int else "a number"
        bounds = f"from {least} to {most:g}" if most < 1 else f"of {least} or more"
        raise UsageError(f"{where} must be {wanted} {bounds}, not {value!r}")
    return kind(value)
