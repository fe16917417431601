"""Assets: reading models, auditing them, and preparing them for a game engine."""

from ..core.paths import COMPAT_FOLDER

__path__.append(str(COMPAT_FOLDER / "pipeline"))
