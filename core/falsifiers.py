"""Falsifiers: the mistakes that prove a gate can fail."""

from collections.abc import Mapping
from typing import Any, Self, overload

from .description import FalsifierInfo, dashed
from .errors import DeclarationError
from .gates import Gate
from .params import When, scope_of


class Falsifier:
    """A mistake that must fail the gate it `trips`. On a running witness it reads as True when chosen.

    One that makes another mistake on each side of a change names them in `sides`, by their ranges of versions.
    """

    def __init__(
        self,
        text: str,
        *,
        trips: Gate,
        versions: str = "",
        when: When | None = None,
        sides: Mapping[str, str] | None = None,
    ) -> None:
        if not isinstance(trips, Gate):
            raise DeclarationError(f"the falsifier {text!r} must trip a Gate, not {trips!r}")
        self.name = ""
        self.text = text
        self.trips = trips
        self._where = (versions, when)
        self._sides = dict(sides or {})
        for each in self._sides:
            scope_of(each, None)

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = dashed(name)

    @overload
    def __get__(self, witness: None, owner: type) -> Self: ...
    @overload
    def __get__(self, witness: object, owner: type) -> bool: ...
    def __get__(self, witness: Any, owner: type) -> Any:
        return self if witness is None else witness._check.falsifier == self.name

    def describe(self) -> FalsifierInfo:
        return FalsifierInfo(self.name, self.text, self.trips.name, scope_of(*self._where), self._sides)
