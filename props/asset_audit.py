"""`WindowManager.witness_audit`: the Asset panel's profile, and its latest audit. Neither is saved in a .blend."""

from dataclasses import dataclass, field
from typing import Any

import bpy
from bpy.props import EnumProperty, PointerProperty, StringProperty

from ..core.errors import UsageError
from ..pipeline.audit.findings import Audit
from ..pipeline.audit.profile import Profile
from ..pipeline.audit.profiles import PROFILES, load_profile


@dataclass
class Shown:
    """`objects` are the names of those audited. A `stale` audit is from before an undo."""

    audit: Audit | None = None
    profile: Profile = PROFILES["general"]
    objects: list[str] = field(default_factory=list)
    stale: bool = False

    def clear(self, *_: Any) -> None:
        vars(self).update(vars(Shown()))


shown = Shown()


def _forget(settings: Any, context: Any) -> None:
    shown.clear()


class WITNESS_PG_audit(bpy.types.PropertyGroup):
    profile: EnumProperty(
        name="Profile",
        description="The limits, and what counts as an error",
        items=[
            ("general", "General", "For any use"),
            ("unity", "Unity", "For Unity, with its names for LODs"),
            ("godot", "Godot", "For Godot, with the names that its importer takes for orders"),
            ("unreal", "Unreal", "For Unreal, with its names for colliders and sockets"),
            ("print", "3D Print", "The surface must be closed; UVs and materials do not matter"),
            ("file", "From File", "A profile of your own, in a .toml file"),
        ],
        update=_forget,
    )
    profile_file: StringProperty(name="File", description="A profile in TOML", subtype="FILE_PATH", update=_forget)

    def chosen(self) -> Profile:
        if self.profile != "file":
            return PROFILES[self.profile]
        if not self.profile_file:
            raise UsageError("choose the profile's file")
        return load_profile(bpy.path.abspath(self.profile_file))


def register() -> None:
    bpy.types.WindowManager.witness_audit = PointerProperty(type=WITNESS_PG_audit)


def unregister() -> None:
    del bpy.types.WindowManager.witness_audit
    shown.clear()
