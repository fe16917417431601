"""A temporary copy of an add-on with a port applied, so that it can be run before anything is written."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..core.errors import UsageError
from .writing import Revisions


class StagedCopy(NamedTuple):
    path: Path
    original: Path

    def as_original(self, text: str) -> str:
        """A message about the copy, with the person's own paths in it."""
        return text.replace(str(self.path), str(self.original)).replace(self.path.as_posix(), self.original.as_posix())


@contextmanager
def staged_copy(addon: Path, files: Revisions) -> Iterator[StagedCopy]:
    """`addon` is its folder or its one file, or a folder that `files` would make. The copy has the same name.

    It holds no links, so nothing that is done to it reaches the original. A UsageError in the block names the original.
    """
    addon = addon.resolve()
    new = {path.resolve(): revision.new for path, revision in files.items()}
    with tempfile.TemporaryDirectory(prefix="witness-", ignore_cleanup_errors=True) as folder:
        copy = StagedCopy(Path(folder).resolve() / addon.name, addon)
        try:
            _copy(addon, copy.path, new, (copy.path.parent,))
            for path, data in new.items():
                if path.is_relative_to(addon) and not path.exists():
                    (target := copy.path / path.relative_to(addon)).parent.mkdir(parents=True, exist_ok=True)
                    target.write_bytes(data)
        except OSError as error:
            raise UsageError(f"cannot make a copy of the add-on: {error.filename}: {error.strerror}") from None
        try:
            yield copy
        except UsageError as error:
            raise UsageError(copy.as_original(str(error))) from None


def _copy(source: Path, target: Path, new: dict[Path, bytes], entered: tuple[Path, ...]) -> None:
    """`entered` is the folders that a link must not lead back into."""
    real = Path(os.path.realpath(source))
    if real in new:
        target.write_bytes(new[real])
    elif os.path.isfile(real):
        shutil.copy(real, target)
    elif os.path.isdir(real) and real not in entered:
        target.mkdir()
        for each in real.iterdir():
            if each.name not in (".git", "__pycache__") and not os.path.exists(each / "pyvenv.cfg"):
                _copy(each, target / each.name, new, (*entered, real))
