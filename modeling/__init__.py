"""Shapes and scenery, so that a witness's own file holds only its point."""

from ..core.paths import COMPAT_FOLDER

__path__.append(str(COMPAT_FOLDER / "modeling"))
