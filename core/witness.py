"""The class that every witness derives from."""

import inspect
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, NoReturn, TypeVar
from weakref import WeakKeyDictionary

from .description import FIRST_GATE_CODE, WitnessInfo
from .errors import DeclarationError, Skip
from .falsifiers import Falsifier
from .gates import Gate, Reading
from .params import Param
from .versions import VersionRange

T = TypeVar("T")
Readings = Iterator[Reading]

# A parameter becomes a property of an operator, where these names are taken.
_OPERATOR_NAMES = {"falsifier", "show_stage", "layout", "options", "properties", "report", "macros", "has_reports"}
_OPERATOR_NAMES |= {"rna_type", "execute", "invoke", "modal", "cancel", "draw", "poll", "check", "description"}
_LONGEST_NAME = 52  # Blender allows an operator's id 63 characters, WITNESS_OT_ included.
_MOST_GATES = 120  # Exit codes from 126 up belong to the shell.
_defined: WeakKeyDictionary[ModuleType, list[type["Witness"]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Needs:
    """The Blenders that have the feature at all. Any other skips the witness, giving `reason`."""

    versions: str
    reason: str


class Witness:
    """A small program that builds a scene, measures it and proves one contract.

    The docstring's first paragraph is the claim and the rest is the lesson. Declare `Param`, `Gate` and
    `Falsifier` attributes, build the scene in `stage`, and yield readings from `measure`, which receives
    what `stage` returned. A base for other witnesses is declared with `abstract=True`.
    """

    name: ClassVar[str] = ""
    tags: ClassVar[tuple[str, ...]] = ()
    needs: ClassVar[Needs | None] = None
    # What the still shows, in a sentence: its alt text. Empty where the point cannot be seen.
    still: ClassVar[str] = ""
    # A .blend file to start from in place of the empty one, relative to the witness's own file.
    blend_file: ClassVar[str | Path | None] = None

    measure: Callable[..., Iterable[Reading] | None]

    _abstract: ClassVar[bool] = True
    _line: ClassVar[int] = 1

    def __init_subclass__(cls, abstract: bool = False) -> None:
        cls._abstract = abstract
        if "name" not in vars(cls):
            cls.name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_", "-", cls.__name__).lower()
        frame = inspect.currentframe()
        cls._line = frame.f_back.f_lineno if frame and frame.f_back else 1
        if not abstract:
            _validate(cls)
            if module := sys.modules.get(cls.__module__):
                _defined.setdefault(module, []).append(cls)

    def __init__(self, check: Any) -> None:
        self._check = check

    def stage(self) -> Any:
        """Build the scene. Optional: a witness with nothing to show does all its work in `measure`."""

    def dress(self, readings: Mapping[str, Any]) -> Any:
        """Arrange the scene for its still, and perhaps return a `Shot`.

        `readings` has each gate's value by its name. `measure` may have reloaded the file, so find data by name.
        """

    @property
    def blender(self) -> tuple[int, ...]:
        """The version of the running Blender."""
        return tuple(self._check.version)

    @property
    def mistake(self) -> str | None:
        """The chosen falsifier's name, with dashes, for where a table reads better than a chain of ifs."""
        return self._check.falsifier

    @property
    def folder(self) -> Path:
        """An empty folder that is removed after the check."""
        return Path(self._check.folder)

    def on(self, versions: str) -> bool:
        """Whether the running Blender is in a range such as `>=5.0`."""
        return self.blender in VersionRange(versions)

    def cleanup(self, undo: Callable[..., object], *arguments: object) -> None:
        """Call `undo(*arguments)` when the check ends, however it ends; the last added runs first."""
        self._check.cleanups.callback(undo, *arguments)

    def skip(self, reason: str) -> NoReturn:
        """End the check because this build or machine lacks something. For versions, declare `needs`."""
        raise Skip(reason)


def defined_in(module: ModuleType) -> list[type[Witness]]:
    """Every witness that a module has made, whether or not a name still leads to it."""
    return _defined.get(module, [])


def declared(witness: type[Witness], kind: type[T]) -> list[T]:
    """The attributes of one kind, in the order of declaration, those of base classes first."""
    attributes: dict[str, object] = {}
    for base in reversed(witness.__mro__):
        attributes.update(vars(base))
    return [value for value in attributes.values() if isinstance(value, kind)]


def describe(witness: type[Witness], path: Path) -> WitnessInfo:
    claim, _, lesson = inspect.cleandoc(witness.__doc__ or "").partition("\n\n")
    return WitnessInfo(
        name=witness.name,
        path=str(path),
        line=witness._line,
        claim=" ".join(claim.split()),
        lesson=lesson,
        tags=witness.tags,
        versions=witness.needs.versions if witness.needs else "",
        versions_reason=witness.needs.reason if witness.needs else "",
        params=[param.describe() for param in declared(witness, Param)],
        gates=[gate.describe(code) for code, gate in enumerate(declared(witness, Gate), FIRST_GATE_CODE)],
        falsifiers=[falsifier.describe() for falsifier in declared(witness, Falsifier)],
        has_stage=witness.stage is not Witness.stage or witness.blend_file is not None,
        still=witness.still,
    )


def _validate(witness: type[Witness]) -> None:
    """Raise while the class statement is on the stack, so that the error names its file and line."""

    def refuse(why: str) -> NoReturn:
        raise DeclarationError(f"{witness.__name__} {why}")

    for name, value in vars(witness).items():
        if not isinstance(value, Param | Gate | Falsifier):
            continue
        taken = hasattr(Witness, name) or name == "measure" or name.startswith("_")
        if taken or (isinstance(value, Param) and (name in _OPERATOR_NAMES or name.startswith("bl_"))):
            refuse(f"cannot call a {type(value).__name__} {name!r}: the name is taken")
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", witness.name) or len(witness.name) > _LONGEST_NAME:
        refuse(f"needs a `name` of at most {_LONGEST_NAME} small letters, digits and dashes, not {witness.name!r}")
    if not (witness.__doc__ or "").strip():
        refuse("needs a docstring that states its claim")
    if not isinstance(witness.tags, tuple | list) or not all(isinstance(tag, str) and tag for tag in witness.tags):
        refuse(f"needs its tags as a tuple of strings, not {witness.tags!r}")
    if not isinstance(witness.needs, Needs | None):
        refuse('must declare its versions as needs = Needs(">=5.0", "the reason")')
    if not callable(getattr(witness, "measure", None)):
        refuse("needs a measure method")

    gates = declared(witness, Gate)
    if not 0 < len(gates) <= _MOST_GATES:
        refuse(f"needs from 1 to {_MOST_GATES} gates")
    for falsifier in declared(witness, Falsifier):
        if falsifier.trips.name not in {gate.name for gate in gates}:
            refuse(f"has no gate for the falsifier {falsifier.name} to trip")
    try:
        VersionRange(describe(witness, Path()).versions)
    except ValueError as error:
        refuse(f"is declared wrongly: {error}")
