"""Read an installed add-on, without running it."""

import gc
from pathlib import Path
from typing import Any

from ...addons.installed.listing import Installed
from ...addons.installed.reading import Reading, read


def run(addon: dict[str, Any], kept_in: str) -> Reading:
    reading = read(Installed(**addon), Path(kept_in))
    if not reading["cached"]:
        gc.collect()
    return reading
