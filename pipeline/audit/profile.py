"""What a profile is: the limits, and the severity of each check."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

ERROR, WARNING, OFF = "error", "warning", "off"


@dataclass(frozen=True)
class Limits:
    """Sizes are the longest side, in metres. `merge_distance` is a share of the mesh's diagonal."""

    max_triangles: int = 1_000_000
    max_materials: int = 32
    max_colliders: int = 32
    max_collider_triangles: int = 255
    max_texture: int = 4096
    max_weights: int = 4
    min_size: float = 0.01
    max_size: float = 100.0
    merge_distance: float = 1e-6
    lightmap_size: int = 512
    lightmap_margin: float = 2.0
    origin: str = "near"


@dataclass(frozen=True)
class Profile:
    """A check that `severities` leaves out is a warning. `engine` says whose naming rules apply."""

    name: str
    engine: str = ""
    limits: Limits = field(default_factory=Limits)
    severities: Mapping[str, str] = field(default_factory=dict)
    # The checks whose severity was chosen. It holds even for the milder cases, and for what is usually meant.
    chosen: tuple[str, ...] = ()

    def severity(self, check: str, mild: bool = False) -> str:
        severity = self.severities.get(check, WARNING)
        return WARNING if mild and severity == ERROR and check not in self.chosen else severity

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Profile":
        """From what `dataclasses.asdict` gave."""
        nested: dict[str, Any] = {"limits": Limits(**data["limits"]), "chosen": tuple(data["chosen"])}
        return cls(**data | nested)
