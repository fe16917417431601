"""The command line. It imports with the standard library alone."""

from ..core.paths import COMPAT_FOLDER

__path__.append(str(COMPAT_FOLDER / "cli"))
