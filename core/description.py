"""A witness as plain data, for the processes that cannot or should not import it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from .errors import UsageError, suggestion
from .versions import VersionRange

Value = bool | int | float | str
FIRST_GATE_CODE = 3

# What a Blender property of each kind can hold.
_LARGEST = {"int": 2**31 - 1, "float": 3.4e38}
_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "1": True}
_SWITCH_WORDS |= {"false": False, "no": False, "off": False, "0": False}


def dashed(name: str) -> str:
    return name.replace("_", "-")


def underscored(name: str) -> str:
    return name.replace("-", "_")


@dataclass(frozen=True)
class ParamInfo:
    name: str
    kind: str
    default: Value
    help: str = ""
    min: float | None = None
    max: float | None = None
    choices: Sequence[str] = ()

    def parse(self, text: str) -> Value:
        """The value that `text` spells, or a UsageError that says what is allowed."""
        value = self._convert(text)
        if value is None:
            raise UsageError(f"{dashed(self.name)} must be {self.allowed()}, not {text!r}")
        return value

    def _convert(self, text: str) -> Value | None:
        if self.choices:
            matches = [choice for choice in self.choices if choice.lower() == text.lower()]
            return text if text in matches else next(iter(matches), None)
        if self.kind == "str":
            return text
        if self.kind == "bool":
            return _SWITCH_WORDS.get(text.lower())
        try:
            number = int(text) if self.kind == "int" else float(text)
        except ValueError:
            return None
        low = -math.inf if self.min is None else self.min
        high = math.inf if self.max is None else self.max
        return number if low <= number <= high and abs(number) <= _LARGEST[self.kind] else None

    def allowed(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        noun = {"bool": "true or false", "str": "text", "int": "a whole number", "float": "a number"}[self.kind]
        if self.min is not None and self.max is not None:
            return f"{noun} from {self.min} to {self.max}"
        if self.min is not None:
            return f"{noun} of at least {self.min}"
        return noun if self.max is None else f"{noun} of at most {self.max}"

    def extremes(self) -> list[Value]:
        """The ends of the range, or the other choices."""
        ends: Sequence[Value | None] = (True, False) if self.kind == "bool" else self.choices or (self.min, self.max)
        return [value for value in ends if value is not None and value != self.default]


@dataclass(frozen=True)
class Scope:
    """Where a gate or a falsifier applies: a range of versions, and values of parameters."""

    versions: str = ""
    when: Mapping[str, Sequence[Value]] = field(default_factory=dict)

    def covers(self, version: Sequence[int], params: Mapping[str, Value]) -> bool:
        return version in VersionRange(self.versions) and all(
            params[name] in values for name, values in self.when.items()
        )

    def __str__(self) -> str:
        parts = [f"on {self.versions}"] if self.versions else []
        parts += [f"with {dashed(name)} {' or '.join(map(str, values))}" for name, values in self.when.items()]
        return " ".join(parts)


@dataclass(frozen=True)
class GateInfo:
    name: str
    text: str
    code: int
    bound: str
    sentinel: bool
    scope: Scope


@dataclass(frozen=True)
class FalsifierInfo:
    name: str
    text: str
    trips: str
    scope: Scope
    sides: Mapping[str, str] = field(default_factory=dict)

    def by_version(self) -> list[tuple[str, str]]:
        """Each range of versions on which it is a mistake that it is not elsewhere, and that mistake."""
        return list(self.sides.items()) or ([(self.scope.versions, self.text)] if self.scope.versions else [])


@dataclass(frozen=True)
class WitnessInfo:
    """`problem` is set, and little else, for a file that could not be loaded."""

    name: str
    path: str
    line: int = 1
    claim: str = ""
    lesson: str = ""
    tags: Sequence[str] = ()
    versions: str = ""
    versions_reason: str = ""
    params: Sequence[ParamInfo] = ()
    gates: Sequence[GateInfo] = ()
    falsifiers: Sequence[FalsifierInfo] = ()
    has_stage: bool = False
    still: str = ""
    problem: str = ""

    @property
    def still_code(self) -> int:
        """The exit code for a still that was not written."""
        return FIRST_GATE_CODE + len(self.gates)

    def all_text(self) -> str:
        """What a filter looks through."""
        texts = [self.name, self.claim, self.lesson, self.still, *self.tags, *(gate.text for gate in self.gates)]
        return " ".join(
            [*texts, *(text for each in self.falsifiers for text in (each.name, each.text, *each.sides.values()))]
        )

    def with_defaults(self, params: Mapping[str, Value]) -> dict[str, Value]:
        return {param.name: params.get(param.name, param.default) for param in self.params}

    def without_defaults(self, params: Mapping[str, Value]) -> dict[str, Value]:
        return {p.name: params[p.name] for p in self.params if params.get(p.name, p.default) != p.default}

    def param(self, name: str) -> ParamInfo:
        known = {dashed(param.name): param for param in self.params}
        if dashed(name) not in known:
            raise UsageError(f"{self.name} has no parameter {name!r}{suggestion(dashed(name), known)}")
        return known[dashed(name)]

    def falsifier(self, name: str) -> FalsifierInfo:
        known = {falsifier.name: falsifier for falsifier in self.falsifiers}
        if dashed(name) not in known:
            raise UsageError(f"{self.name} has no falsifier {name!r}{suggestion(dashed(name), known)}")
        return known[dashed(name)]

    def scopes_of(self, falsifier: FalsifierInfo) -> list[Scope]:
        """A falsifier applies only where the gate that it trips does."""
        return [falsifier.scope, *(gate.scope for gate in self.gates if gate.name == falsifier.trips)]

    def params_for(self, falsifier: FalsifierInfo, params: Mapping[str, Value]) -> dict[str, Value]:
        """`params`, with whatever else the falsifier needs set in order to apply."""
        needed = {name: values[0] for scope in self.scopes_of(falsifier) for name, values in scope.when.items()}
        return self.without_defaults({**needed, **params})

    def falsifiers_on(self, version: Sequence[int], params: Mapping[str, Value]) -> list[FalsifierInfo]:
        return [
            falsifier
            for falsifier in self.falsifiers
            if all(
                scope.covers(version, self.with_defaults(self.params_for(falsifier, params)))
                for scope in self.scopes_of(falsifier)
            )
        ]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "WitnessInfo":
        parts: dict[str, Any] = {
            "params": [ParamInfo(**param) for param in data["params"]],
            "gates": [GateInfo(**{**gate, "scope": Scope(**gate["scope"])}) for gate in data["gates"]],
            "falsifiers": [FalsifierInfo(**{**each, "scope": Scope(**each["scope"])}) for each in data["falsifiers"]],
        }
        return cls(**{**data, **parts})
