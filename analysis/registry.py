"""What a project adds to Blender, as the walk meets it: properties, polyfills, operators and nodes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from ..api_record import record
from ..api_record.masks import EVERY
from .values import UNKNOWN, Value, join

ANY = "*"  # A type or a name that could not be followed.


@cache
def _related(owner: str) -> frozenset[str]:
    return frozenset((*record.lineage(owner), *record.descendants("ID" if owner == "ObjectData" else owner)))


class Registry:
    """`known` is what other add-ons register, as `Scene.name`, `family.operator`, or a bare name."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self.attributes: dict[str, dict[str, int]] = defaultdict(dict)  # By name and type, the releases.
        self.properties: dict[str, dict[str, Value]] = defaultdict(dict)  # Those from `bpy.props`, with what they hold.
        self.computed: set[str] = set()  # The names of the properties that have their own `get` or `set`.
        self.identifiers = set(known)  # Each `bl_idname`, and each class's name.
        self.has_unknown_identifier = False
        self.members: set[str] = set()  # Of its own classes and command lines.
        self.stored: set[str] = set()  # Attributes that it assigns to on something that could not be followed.
        self.registers_on = 0  # The releases on which it registers a class that could not be followed.
        self._patterns: dict[str, re.Pattern[str]] = {}
        for each in self.identifiers:
            owner, _, name = each.rpartition(".")
            self.add(owner or ANY, name, EVERY)

    def add(self, owner: str, name: str, on: int, held: Value | None = None) -> None:
        owners = self.attributes[name]
        owners[owner] = owners.get(owner, 0) | on
        if held is not None:
            self.properties[name][owner] = join((self.properties[name].get(owner, ()), held))

    def add_pattern(self, parts: list[str]) -> None:
        """A `bl_idname` of which only these parts are known."""
        if len("".join(parts)) > 2:
            pattern = r"[\w.]*".join(map(re.escape, parts))
            self._patterns[pattern] = re.compile(pattern)
        else:
            self.has_unknown_identifier = True

    def provided_on(self, owner: str, name: str, is_blenders: bool) -> int:
        """Where it may put this attribute on a type. One that some Blender has counts only where it plainly does."""
        if owner == "bpy.types" and not is_blenders and ("_OT_" in name or self.has_identifier(name)):
            return EVERY
        related, mask = _related(owner), 0
        owners = self.attributes.get(name, {})
        for each in related.intersection(owners):
            mask |= owners[each] if is_blenders else EVERY
        if is_blenders or "." in owner or owner.islower():
            return mask
        return EVERY if ANY in owners or not related.isdisjoint(self.attributes.get(ANY, ())) else mask

    def registers(self, owner: str, name: str) -> bool:
        """Whether it plainly gives this type, or a base of it, such a property."""
        return name in self.properties and not self.properties[name].keys().isdisjoint(record.lineage(owner))

    def held_by(self, owner: str, name: str) -> Value:
        """What a registered pointer or collection gives."""
        related = _related(owner)
        return join([held for each, held in self.properties.get(name, {}).items() if each in related] or [UNKNOWN])

    def has_identifier(self, text: str) -> bool:
        return text in self.identifiers or any(pattern.fullmatch(text) for pattern in self._patterns.values())
