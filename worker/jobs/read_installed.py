"""Read an installed add-on, without running it."""

import gc
from typing import Any

from ...addons.installed.listing import Installed
from ...addons.installed.reading import Reading, read


def run(addon: dict[str, Any], known: str | None) -> Reading | None:
    if reading := read(Installed(**addon), known):
        gc.collect()
    return reading
