"""Taking chance out of a case where that can be done, and bringing it out where it cannot."""

import random
import sys
import tempfile
import uuid
from pathlib import Path
from types import ModuleType
from typing import Any

import bmesh
import numpy as np

_ballast: list[Any] = []


def seed(temporary: Path) -> None:
    """`temporary` becomes the folder for temporary files, whose names then are the same in every run."""
    random.seed(0)
    np.random.seed(0)
    tempfile.tempdir = str(temporary)
    tempfile._get_candidate_names().rng.seed(0)  # type: ignore[attr-defined]
    numbers = random.Random(0)
    uuid.uuid4 = lambda: uuid.UUID(int=numbers.getrandbits(128), version=4)


def counters_of(package: str) -> dict[tuple[ModuleType, str], int]:
    """The whole numbers in an add-on's modules. One that counts up, as for ids, would tie a case to all before it."""
    modules = [each for name, each in sys.modules.items() if package and f"{name}.".startswith(f"{package}.")]
    return {(module, name): value for module in modules for name, value in vars(module).items() if type(value) is int}


def shift_addresses(times: int) -> None:
    """A set of bmesh elements, or of most objects, is ordered by their addresses, which one run after another would
    reuse. Code that depends on that order has to differ between repeats, or it would be taken for stable."""
    for _ in range(times):
        mesh = bmesh.new()
        bmesh.ops.create_cube(mesh)
        _ballast.append((mesh, [object() for _ in range(len(_ballast) % 7 + 1)], bytearray(4000 + 272 * len(_ballast))))
