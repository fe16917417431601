"""Check an add-on for the sidebar, which cannot wait. The add-on itself runs in confined workers of this one's."""

import os
from pathlib import Path
from typing import Any

from ...addons.check import CheckOptions, check
from ...addons.source import AddonSource
from ...runner import blenders
from ...runner.pool import Pool


def run(path: str, operators: list[str], blender: str, timeout: float) -> dict[str, Any]:
    source = AddonSource.find(Path(path))
    os.chdir(source.folder)
    with Pool() as pool:
        return check(source, blenders.resolve([blender]), pool, CheckOptions(operators, timeout=timeout)).to_json()
